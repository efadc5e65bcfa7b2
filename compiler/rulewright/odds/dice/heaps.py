"""A pool before it is rolled: heaps of like dice."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from functools import wraps
from itertools import product
from math import comb, prod
from typing import Any, Concatenate, NamedTuple, ParamSpec, TypeAlias, TypeVar, cast

from rulewright.base import limits
from rulewright.base.graphs import Numbering
from rulewright.odds.dice.views import Faces
from rulewright.odds.dice.weights import Weights, gathered, mapped, reduced
from rulewright.odds.work import Work
from rulewright.values.refusals import PastLimit

P = ParamSpec("P")
R = TypeVar("R")
Sides: TypeAlias = int | str  # or "F", "66", "666"


class Die:
    """The weight of each face. A face may be any value, as a list of like rolls is a pool too."""

    __slots__ = ("total", "weights")

    def __init__(self, weights: Weights[Any]) -> None:
        self.weights, self.total = weights, sum(weights.values())

    def __repr__(self) -> str:
        return f"a die of {len(self.weights)} faces"

    def weight_of(self, faces: Faces) -> int:
        wanted = set(faces) if type(faces) is tuple else faces
        return sum([weight for face, weight in self.weights.items() if face in wanted])


class Heap(NamedTuple):
    """If it is `dealt`, its die is a deck and has the number of each card."""

    die: Die
    size: int
    dealt: bool = False
    explodes: Faces = ()
    explosions: int = 0  # the most dice that one can add

    def ways(self, weight: int, dice: int) -> int:
        """For so many of its dice all to be among faces of this weight."""
        return comb(weight, dice) if self.dealt else cast(int, weight**dice)


Heaps: TypeAlias = tuple[Heap, ...]


def rolls_of(heaps: Heaps) -> int:
    """The chance of anything that they may show is a whole number out of this."""
    return prod([one.ways(one.die.total, one.size * (one.explosions + 1)) for one in heaps])


class Bag:
    """What has been worked out about the dice of one question."""

    def __init__(self, work: Work) -> None:
        self.work = work
        self.numbers: Numbering[Any] = Numbering()  # for what is left of pools, which hash faster
        self.memory: dict[Hashable, Any] = {}


def remembered(method: Callable[Concatenate[Bag, P], R]) -> Callable[Concatenate[Bag, P], R]:
    """Keeps a function's results in the bag that is its first argument."""

    @wraps(method)
    def recall(bag: Bag, /, *arguments: Any) -> Any:
        if (found := bag.memory.get(key := (method, arguments))) is None:
            found = bag.memory[key] = method(bag, *arguments)  # type: ignore[call-arg]
        return found

    return cast(Any, recall)  # type: ignore[no-any-return]


def allow(count: int, sides: Sides) -> None:
    if isinstance(sides, int) and not 1 <= sides <= limits.SIDES:
        raise PastLimit(f"a die must have 1 to {limits.SIDES:,} sides, not {sides:,}")
    if count > limits.DICE:
        raise PastLimit(f"a pool is past the limit of {limits.DICE:,} dice")


def top_face(sides: Sides) -> Faces:
    return (1 if sides == "F" else int(sides),)


@remembered
def fresh(bag: Bag, sides: Sides) -> Die:
    if isinstance(sides, int):
        bag.work.hold(2 * sides)
        return Die(dict.fromkeys(range(1, sides + 1), 1))
    if sides == "F":
        return Die({-1: 1, 0: 1, 1: 1})
    return Die({int("".join(face)): 1 for face in product("123456", repeat=len(sides))})


def rolled(bag: Bag, count: int, die: Sides | Die) -> Heaps:
    if not isinstance(die, Die):
        allow(count, die)
    return (Heap(die if isinstance(die, Die) else fresh(bag, die), count),) if count > 0 else ()


@remembered
def dealt(bag: Bag, deck: tuple[Any, ...], count: int) -> Heaps:
    bag.work.charge(len(deck))
    count = min(count, len(deck))
    return (Heap(Die(gathered(deck, [1] * len(deck))), count, True),) if count > 0 else ()


def joined(*pools: Heaps) -> Heaps:
    found: dict[Hashable, Heap] = {}
    for heap in (heap for pool in pools for heap in pool):
        alike = found.get(key := len(found) if heap.dealt else heap._replace(size=0))
        found[key] = heap._replace(size=heap.size + alike.size) if alike else heap
    return tuple(found.values())


def one_of(heaps: Heaps) -> Heaps:
    return tuple([Heap(heap.die, 1) for heap in heaps])


def exploded(heaps: Heaps, faces: Faces, explosions: int) -> Heaps:
    return tuple([Heap(heap.die, heap.size, False, faces, explosions) for heap in heaps])


def changed(bag: Bag, change: Callable[..., Die], heaps: Heaps, *how: Any) -> Heaps:
    return tuple([Heap(change(bag, heap.die, *how), *heap[1:]) for heap in heaps])


@remembered
def relabelled(bag: Bag, die: Die, change: Callable[[Any], Any]) -> Die:
    bag.work.charge(len(die.weights))
    return Die(mapped(die.weights, change))


@remembered
def rerolled(bag: Bag, die: Die, sides: Sides, faces: Faces) -> Die:
    again, new = die.weight_of(faces), fresh(bag, sides)
    bag.work.charge(len(die.weights) + new.total)
    weights = {face: w * new.total for face, w in die.weights.items() if face not in faces}
    for face in new.weights if again else ():
        weights[face] = weights.get(face, 0) + again
    return Die(reduced(weights))


@remembered
def compounded(bag: Bag, die: Die, sides: Sides, faces: Faces) -> Die:
    return Die(reduced(run_scores(bag, die, fresh(bag, sides), limits.EXPLOSIONS, faces, int)))


def run_scores(
    bag: Bag, first: Die, later: Die, more: int, faces: Faces, score: Callable[[Any], int]
) -> Weights[int]:
    """The score of a die and of so many more, up to the first that shows none of the faces."""
    found: Weights[int] = {}
    going, so_far, to_come = {0: 1}, found.get, later.total**more
    for die, dice in ((first, 1), (later, more)):
        hot: Weights[int] = {}
        cold: Weights[int] = {}
        for face, weight in die.weights.items():
            side, value = hot if face in faces else cold, score(face)
            side[value] = side.get(value, 0) + weight
        for _ in range(dice):
            bag.work.hold(len(going) * len(die.weights), to_come)
            earlier, going = going, {}
            for total, ways in earlier.items():
                for value, weight in hot.items():
                    going[total + value] = going.get(total + value, 0) + ways * weight
                ways *= to_come
                for value, weight in cold.items():
                    found[total + value] = so_far(total + value, 0) + ways * weight
            to_come //= later.total
    for total, ways in going.items():
        found[total] = so_far(total, 0) + ways
    return found


CHANGES: dict[str, Callable[..., Die]] = {"reroll": rerolled, "compound": compounded}
