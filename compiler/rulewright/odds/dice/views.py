"""The things that can be asked of a pool or a list, and their answers for one that is rolled."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Final, Literal, NamedTuple, TypeAlias

from rulewright.values import lists

Faces: TypeAlias = range | tuple[Any, ...]
Score: TypeAlias = Any  # a function that gives what an item adds to a total, or None for the item
Keeps: TypeAlias = tuple[tuple[str, int], ...]  # functions such as `highest`, each with its number
Kind: TypeAlias = Literal[
    "total", "item", "rank", "matches", "sets", "straight", "distinct", "sorted", "order"
]

DROPPED: Final = object()  # what a list's `where` makes of an item that it leaves out
# Whether each keeps the high dice, and whether its number is of those that it drops.
KEEPS: Final = {
    "highest": (True, False),
    "lowest": (False, False),
    "drop_highest": (False, True),
    "drop_lowest": (True, True),
}


def one(_: Any) -> int:
    return 1


class Among(NamedTuple):
    faces: Faces

    def __call__(self, face: Any) -> int:
        return int(face in self.faces)


class Table:
    """A change to items that has been worked out for each. Going over it gives the results."""

    def __init__(self, results: dict[Any, Any]) -> None:
        self.results = results

    def __call__(self, face: Any) -> Any:
        return self.results[face]

    def __iter__(self) -> Iterator[Any]:
        return iter(self.results.values())


class Unless(NamedTuple):
    """A score, but nothing for these faces."""

    faces: Faces
    score: Score

    def __call__(self, face: Any) -> Any:
        return 0 if face in self.faces else self.score(face) if self.score else face


class Combined(NamedTuple):
    """Several scores, each so many times."""

    terms: tuple[tuple[Score, int], ...]

    def __call__(self, face: Any) -> Any:
        return sum([times * (score(face) if score else face) for score, times in self.terms])


class After(NamedTuple):
    """The score of what an item is changed into."""

    change: Callable[[Any], Any]
    score: Score

    def __call__(self, face: Any) -> Any:
        item = self.change(face)
        return 0 if item is DROPPED else self.score(item) if self.score else item


def after(change: Callable[[Any], Any], score: Score) -> Score:
    if type(change) is Table and type(score) is Among:
        results = change.results.items()
        return Among(tuple([face for face, to in results if to is not DROPPED and score(to)]))
    return After(change, score)


def staying(faces: Faces, known: Sequence[Any] | None) -> Callable[[Any], Any]:
    """Drops these faces, from all that are `known` if there are few."""

    def change(face: Any) -> Any:
        return DROPPED if face in faces else face

    return Table({face: change(face) for face in known}) if known else change


def unless(faces: Faces, score: Score) -> Score:
    if isinstance(score, Among | Combined):
        suspects = score.faces if isinstance(score, Among) and faces[100:] else faces
        if not suspects[100:] and not any(face in faces and score(face) for face in suspects):
            return score
    if type(score) is Among and not score.faces[100:]:
        return Among(tuple([face for face in score.faces if face not in faces]))
    return Unless(faces, score)


class View(NamedTuple):
    """`detail` is a total's score, or a rank's place: 1 is the lowest and -1 the highest."""

    kind: Kind
    detail: Any = None
    keeps: Keeps = ()

    def of(self, items: tuple[Any, ...]) -> Any:
        for name, number in self.keeps:
            items = tuple([items[place] for place in kept_places(items, name, number)])
        match self.kind:
            case "total" if type(self.detail) is Among:
                return sum(map(self.detail.faces.__contains__, items))
            case "total":
                return sum(map(self.detail, items) if self.detail else items)
            case "item":
                return lists.item(items, self.detail)
            case "rank":
                return lists.item(ascending(items), self.detail)
            case "matches":
                return lists.matches(items)
            case "sets":
                return lists.sets(items)
            case "straight":
                return lists.straight(items)
            case "distinct":
                return ascending(set(items))
            case "sorted":
                return ascending(items)
        return items

    def window(self, size: int) -> tuple[int, int]:
        """The dice that it looks at, by their places among so many from the highest down."""
        start, end = 0, size
        for name, number in self.keeps:
            kept = how_many_kept(name, number, end - start)
            start, end = (start, start + kept) if KEEPS[name][0] else (end - kept, end)
        if self.kind == "rank":
            at = end - self.detail if self.detail > 0 else start - self.detail - 1
            start, end = (at, at + 1) if start <= at < end else (0, 0)
        return (start, end) if start < end else (0, 0)


def how_many_kept(name: str, number: int, size: int) -> int:
    return max(0, min(size, size - number if KEEPS[name][1] else number))


def kept_places(items: Sequence[Any], name: str, number: int) -> list[int]:
    """Of equal faces the earlier is kept."""
    best_first = sorted(range(len(items)), key=items.__getitem__, reverse=KEEPS[name][0])
    return sorted(best_first[: how_many_kept(name, number, len(items))])


def ascending(items: Iterable[Any]) -> tuple[Any, ...]:
    """Values that have no order of their own, such as `none`, get one that is always the same."""
    items = list(items)
    try:
        items.sort()
    except TypeError:
        items.sort(key=repr)
    return tuple(items)
