"""What a view must note of each face, so that the dice themselves can be forgotten."""

from __future__ import annotations

from bisect import insort
from collections.abc import Callable
from functools import lru_cache
from operator import add, concat, mul
from typing import Any, NamedTuple

from rulewright.odds.dice.views import Kind, ascending


class Notes(NamedTuple):
    """Faces come in order, up or down. Each makes a `mark`, given how many dice show it, and
    `join` adds that to the note so far."""

    start: Any
    mark: Callable[[Any, int], Any]
    join: Callable[[Any, Any], Any]
    finish: Callable[[Any], Any] = lambda note: note


def greater(one: Any, other: Any) -> Any:
    return other if one is None or (other is not None and other > one) else one


def lesser(one: Any, other: Any) -> Any:
    return other if one is None or (other is not None and other < one) else one


def _dice(_: Any, dice: int) -> int:
    return dice


def _shown(face: Any, dice: int) -> Any:
    return face if dice else None


@lru_cache(4096)
def _with_set(sizes: tuple[int, ...], dice: int) -> tuple[int, ...]:
    if not dice:
        return sizes
    insort(more := [*sizes], dice)
    return tuple(more)


def _with_run(note: tuple[int, int, int], face: int | None) -> tuple[int, int, int]:
    last, run, best = note
    if face is None:
        return 0, 0, best
    run = run + 1 if abs(face - last) == 1 else 1
    return face, run, run if run > best else best


_NOTES = {
    "total": Notes(0, mul, add),
    "rank": Notes(None, _shown, lesser),
    "matches": Notes(0, _dice, max),
    "sets": Notes((), _dice, _with_set, lambda sizes: sizes[::-1]),
    "straight": Notes((0, 0, 0), _shown, _with_run, lambda note: note[-1]),
    "distinct": Notes((), lambda face, dice: (face,) if dice else (), concat, ascending),
    "sorted": Notes((), lambda face, dice: (face,) * dice, concat, ascending),
}


def notes_for(kind: Kind, detail: Any) -> Notes:
    """A rank notes the first die from its end, so those before it must be left out."""
    if kind == "total" and detail:
        return Notes(0, lambda face, dice: dice * detail(face), add)
    return Notes(None, _shown, greater) if kind == "rank" and detail < 0 else _NOTES[kind]
