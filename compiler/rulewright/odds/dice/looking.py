"""The odds of several views of one pool, by the cheapest way that serves them all."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from fractions import Fraction
from math import lcm
from operator import concat, pos
from typing import Any

from rulewright.base import limits
from rulewright.odds.dice import weights as w
from rulewright.odds.dice.heaps import (
    Bag,
    Die,
    Heap,
    Heaps,
    Sides,
    allow,
    compounded,
    fresh,
    remembered,
    rerolled,
    run_scores,
)
from rulewright.odds.dice.views import DROPPED, Faces, Score, View, ascending
from rulewright.odds.dice.walk import walk
from rulewright.odds.dice.weights import Spread, Weights
from rulewright.values.plain import Unrolled

_SUM = View("total")


@remembered
def look(bag: Bag, heaps: Heaps, *views: View) -> Spread:
    if len(heaps) == len(views) == 1 and (found := of_like_dice(bag, heaps[0], views[0])):
        return w.spread(found)
    if not heaps or any(view.kind == "order" for view in views):
        rolls = _in_order(bag, heaps)
        bag.work.charge(len(rolls) * sum([1 + 8 * (view.kind != "order") for view in views]))
        return w.spread_rows(w.mapped(rolls, lambda roll: tuple([v.of(roll) for v in views])))
    is_whole = not any(DROPPED in heap.die.weights for heap in heaps)
    if is_whole and all(view.kind == "total" and not view.keeps for view in views):
        return _totals(bag, heaps, views)
    return w.spread_rows(walk(bag, heaps, views))


def look_again(bag: Bag, heaps: Heaps, view: View, *seen: Any) -> Spread:
    """One more view. Then come the views that were taken before, and then what they showed."""
    views, values = seen[: len(seen) // 2], seen[len(seen) // 2 :]
    return w.spread(_by_others(bag, heaps, view, *views)[values])


@remembered
def _by_others(bag: Bag, heaps: Heaps, *views: View) -> dict[tuple[Any, ...], Weights[Any]]:
    columns, weights, _ = look(bag, heaps, *views)
    found: dict[tuple[Any, ...], Weights[Any]] = defaultdict(dict)
    for row, weight in zip(zip(*columns, strict=True), weights, strict=True):
        found[row[1:]][row[0]] = weight
    return found


def of_like_dice(bag: Bag, heap: Heap, view: View) -> Weights[int] | None:
    """A total in whole numbers, or the sum of the highest or the lowest dice."""
    kind, score, keeps = view
    if heap.dealt or kind not in ("rank", "total"):
        return None
    if kind == "total" and not keeps:
        each = _scored(bag, heap.die, heap.explodes, heap.explosions, score)
        return each and w.sum_of(heap.size, each, bag.work)
    faces = heap.die.weights
    if heap.explodes or (kind == "total" and score) or set(map(type, faces)) != {int}:
        return None
    start, end = view.window(heap.size)
    if end - start == heap.size:
        return w.sum_of(heap.size, faces, bag.work)
    if start == 0 < end:
        return w.sum_of_highest(end, heap.size, faces, bag.work)
    if end == heap.size:
        return w.negated(w.sum_of_highest(end - start, heap.size, w.negated(faces), bag.work))
    return None


def _totals(bag: Bag, heaps: Heaps, views: Sequence[View]) -> Spread:
    faces = list({face: None for heap in heaps for face in heap.die.weights})
    bag.work.hold(2 * len(faces) * len(views))
    scores = [list(map(view.detail, faces)) if view.detail else faces for view in views]
    most = sum([heap.size * (heap.explosions + 1) for heap in heaps])

    def added(codes: Collection[int]) -> Weights[int]:
        code = dict(zip(faces, codes, strict=True)).__getitem__
        return w.add_all([_total(bag, heap, code) for heap in heaps], bag.work)

    return summed(scores, most, added)


@remembered
def _scored(bag: Bag, die: Die, explodes: Faces, explosions: int, score: Score) -> Weights[int]:
    """What one die and its explosions add to a total. Empty unless it is a whole number."""
    bag.work.charge(2 * len(die.weights))
    if explodes:
        found = run_scores(bag, die, die, explosions, explodes, score or pos)
    else:
        found = w.mapped(die.weights, score) if score else die.weights
    return w.reduced(found) if set(map(type, found)) == {int} else {}


def summed(
    columns: Sequence[Sequence[Any]], most: int, added: Callable[[Collection[int]], Weights[int]]
) -> Spread:
    """Sums of up to `most` rows of numbers. `added` is given each row as one whole number."""
    scales = [lcm(*[number.denominator for number in column]) for column in columns]
    whole = [
        [int(n * scale) for n in column] for column, scale in zip(columns, scales, strict=True)
    ]
    places = w.Places([(most * min(0, *column), most * max(0, *column)) for column in whole])
    sums = added(places.codes(whole))
    found = places.columns(sums)
    exact = [
        column if scale == 1 else [Fraction(number, scale) for number in column]
        for column, scale in zip(found, scales, strict=True)
    ]
    return Spread(exact, sums.values(), sum(sums.values()))


def _total(bag: Bag, heap: Heap, score: Callable[[Any], int]) -> Weights[int]:
    if heap.dealt:
        hands = walk(bag, (heap._replace(die=Die(w.mapped(heap.die.weights, score))),), [_SUM])
        return {total: ways for (total,), ways in hands.items()}
    each = _scored(bag, heap.die, heap.explodes, heap.explosions, score)
    return w.sum_of(heap.size, each, bag.work)


def _in_order(bag: Bag, heaps: Heaps) -> Weights[tuple[Any, ...]]:
    """Every roll of one heap that does not explode."""
    rolls: Weights[tuple[Any, ...]] = {(): 1}
    for die, size, is_dealt, _, _ in heaps:
        if not is_dealt:
            bag.work.fits(len(die.weights) ** min(size, 64) * (2 + size // 4))
        for _ in range(size):
            bag.work.hold(len(rolls) * len(die.weights) * (2 + size // 4))
            rolls = {
                (*roll, face): ways * left
                for roll, ways in rolls.items()
                for face, weight in die.weights.items()
                if (left := weight - roll.count(face) if is_dealt else weight)
            }
    return rolls


def pick(items: tuple[Any, ...]) -> Spread:
    return w.spread(w.gathered(items, [1] * len(items)) or {None: 1})


@remembered
def throw(bag: Bag, dice: Unrolled) -> Spread:
    found = {dice.plus: 1}
    for count, sides in dice.groups:
        allow(abs(count), sides)
        group = w.sum_of(abs(count), fresh(bag, sides).weights, bag.work)
        found = w.add(found, group if count > 0 else w.negated(group), bag.work)
    return w.spread(found)


@remembered
def roll_on(
    bag: Bag, how: str, in_order: bool, shown: tuple[int, ...], sides: Sides, faces: Faces
) -> Spread:
    """What `reroll`, `compound` or `explode` makes of dice whose faces are all known."""
    rolls: Weights[tuple[int, ...]] = {shown if how == "explode" else (): 1}
    join = concat if in_order else lambda a, b: ascending(a + b)
    own: Weights[tuple[int, ...]]
    for face in shown:
        if how == "explode":
            own = _runs(bag, sides, faces) if face in faces else {(): 1}
        elif face in faces:
            die = (rerolled if how == "reroll" else compounded)(bag, Die({face: 1}), sides, faces)
            own = {(new,): weight for new, weight in die.weights.items()}
        else:
            own = {(face,): 1}
        rolls = w.combined(rolls, own, join, bag.work, 48 + 4 * len(next(iter(rolls))))
    return w.spread(rolls)


@remembered
def _runs(bag: Bag, sides: Sides, faces: Faces) -> Weights[tuple[int, ...]]:
    """The dice that follow one that explodes."""
    die = fresh(bag, sides)
    runs: Weights[tuple[int, ...]] = {(face,): 1 for face in die.weights}
    hot = {(face,): 1 for face in die.weights if face in faces}
    for _ in range(limits.EXPLOSIONS - 1):
        ended = {(face,): sum(runs.values()) for face in die.weights if face not in faces}
        runs = w.combined(hot, runs, concat, bag.work, 96) | ended
    return runs
