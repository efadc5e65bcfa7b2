"""Views in terms of how many items show each face.

Pools that meet, as when one cancels another, can then be shown side by side a face at a time.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from math import comb, prod
from typing import Any

from rulewright.odds.dice.notes import Notes, notes_for
from rulewright.odds.dice.views import KEEPS
from rulewright.odds.plan.dataflow import Const, Node
from rulewright.odds.plan.graph import ZERO
from rulewright.odds.plan.items import (
    FEW_FACES,
    Dealt,
    Items,
    Joined,
    Made,
    RolledOn,
    View,
    faces_of,
)
from rulewright.odds.plan.pools import Pools

_ROLLS_TO_A_FACE = 100  # that can be gone through for the cost of planning it


def has_many_rolls(items: Items, faces: int) -> bool:
    """Whether it pays to take it face by face, rather than as every sorted roll."""
    return _rolls(items) > _ROLLS_TO_A_FACE * faces


def _rolls(items: Node) -> int:
    if isinstance(items, Made | Joined) and type(items) is not RolledOn:
        return prod([_rolls(part) for part in items.inputs if isinstance(part, Items)])
    if items.region.depth < 0 or not isinstance(items, Items):
        return 1
    dice, faces = int(min(items.most, 100)), len(faces_of(items) or range(FEW_FACES))
    return comb(dice + faces, dice) * (_rolls(items.inputs[0]) if type(items) is Dealt else 1)


def in_order(faces: Sequence[Any], views: Iterable[View]) -> Sequence[Any]:
    """From the top, if the first view that keeps or drops dice does so from there."""
    is_falling = next(("highest" in view.keeps[0][0] for view in views if view.keeps), False)
    return faces[::-1] if is_falling else faces


def counted(view: View, faces: Iterable[Any]) -> Iterable[Any]:
    """The faces that make a difference to it."""
    has_score = view.kind == "total" and type(view.detail) is Const and view.detail.value
    return filter(view.detail.value, faces) if has_score and not view.keeps else faces


def tallied(graph: Pools, view: View, tally: Mapping[Any, Node]) -> Node:
    """`tally` has the count of each face, in rising or in falling order."""
    kind, detail, keeps = view.kind, view.detail, view.keeps
    if kind == "rank" and abs(detail.value) > 1:
        before = graph.const(abs(detail.value) - 1)
        keeps += (("drop_highest" if detail.value < 0 else "drop_lowest", before),)
    counts = {face: tally[face] for face in counted(view, tally)}
    for function, number in keeps:
        rest = graph.whole("max", number, ZERO)
        for face in sorted(counts, reverse="highest" in function):
            taken = graph.whole("min", counts[face], rest)
            rest = graph.whole("max", graph.whole("-", rest, taken), ZERO)
            counts[face] = graph.whole("-", counts[face], taken) if KEEPS[function][1] else taken
    if kind == "total":
        parts = [graph.times(detail, graph.const(face), count) for face, count in counts.items()]
        return graph.total([ZERO, *parts])
    notes = notes_for(kind, detail.value)
    note: Node = graph.const(notes.start)
    for face, count in counts.items():
        note = graph.op("noted", partial(_noted, notes, face), note, count)
    return graph.op(kind, notes.finish, note, bounds=(view.low, view.high))


def _noted(notes: Notes, face: Any, note: Any, count: int) -> Any:
    return notes.join(note, notes.mark(face, count))
