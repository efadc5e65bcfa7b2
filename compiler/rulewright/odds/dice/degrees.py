"""Showing a pool a little at a time.

That pays when much is asked of it, and each answer is used before the next is wanted. Each step
gives an answer and what is left, from what was left before.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import repeat
from math import comb
from operator import mul
from typing import Any

from rulewright.odds.dice.course import Course, Left, Partings, partings
from rulewright.odds.dice.heaps import Bag, Heaps, remembered
from rulewright.odds.dice.looking import look
from rulewright.odds.dice.views import Faces, View
from rulewright.odds.dice.weights import Spread, Weights, spread_rows


@remembered
def _weighed(bag: Bag, heaps: Heaps, seen: Faces, faces: Faces) -> tuple[list[int], list[int]]:
    """For each heap, the weight of these faces and of those still to come."""
    dice, shown = [heap.die for heap in heaps], (*seen, *faces)
    bag.work.charge(len(dice) * len(shown))
    return [die.weight_of(faces) for die in dice], [d.total - d.weight_of(shown) for d in dice]


@remembered
def next_count(bag: Bag, heaps: Heaps, seen: Faces, faces: Faces, last: int | None) -> Spread:
    """How many dice show these faces, of those that show none that were `seen`."""
    left = tuple([heap.size for heap in heaps]) if last is None else bag.numbers.states[last]
    found = partings(bag.work, heaps, *_weighed(bag, heaps, seen, faces), left, sum(left))
    counts, rests, ways, to_finish = zip(*found, strict=True)
    weights = [*map(mul, ways, to_finish)]
    return Spread((counts, [*map(bag.numbers.__getitem__, rests)]), weights, sum(weights))


@remembered
def next_counts(
    bag: Bag, heaps: Heaps, seen: Faces, groups: Sequence[Faces], last: int | None
) -> Spread:
    """`next_count` for several groups of faces at once."""
    first = next_count(bag, heaps, seen, groups[0], last)
    if not groups[1:]:
        return first
    rows: Weights[tuple[Any, ...]] = {}
    seen = (*seen, *groups[0])
    later = [next_counts(bag, heaps, seen, groups[1:], left) for left in first.columns[1]]
    for count, ways, rest in zip(first.columns[0], first.weights, later, strict=True):
        bag.work.hold(len(rest.weights) * len(groups), ways)
        # The ways for `count` include those for the dice that it leaves.
        shares = [ways * weight // rest.out_of for weight in rest.weights]
        for row, share in zip(zip(repeat(count), *rest.columns), shares):  # noqa: B905
            rows[row] = rows.get(row, 0) + share
    return spread_rows(rows)


def next_cards(bag: Bag, these: int, deck: int, hand: int) -> Spread:
    """How many of these cards of a deck are in a hand."""
    counts = range(max(hand - deck + these, 0), min(hand, these) + 1)
    bag.work.hold(4 * len(counts), hands := comb(deck, hand))
    return Spread((counts,), [comb(these, n) * comb(deck - these, hand - n) for n in counts], hands)


def guess(bag: Bag, heaps: Heaps, view: View) -> Spread:
    """Each value that the view may have, as if it were certain, until `check` finds it out."""
    (values,), _, _ = look(bag, heaps, view)
    return Spread((values,), [1] * len(values), 1)


def check(guessed: Any, found: Any) -> Spread:
    return Spread((), [1] if guessed == found else (), 1)


@remembered
def next_rank(bag: Bag, heaps: Heaps, falling: bool, last: int | None) -> Spread:
    """The next die in order.

    What is left is the place of its face, how many dice have shown that face, and the dice that
    there were before them. From half way it takes fewer states to say at once how many more tie
    with it, which is a number below 0.
    """
    course, whole = _course(bag, heaps, falling), tuple([heap.size for heap in heaps])
    at, shown, left = (0, 0, course.joined(0, whole)) if last is None else bag.numbers.states[last]
    if shown < 0 or not any(left):
        face = course.faces[at - 1] if shown < 0 else None
        return Spread(([face], [bag.numbers[at, min(shown + 1, 0), left]]), [1], 1)
    is_early = 2 * (sum(whole) - sum(left) + shown + 1) <= sum(whole)
    return spread_rows(_next_die(bag, course, at, left, shown, is_early))


@remembered
def _course(bag: Bag, heaps: Heaps, falling: bool) -> Course:
    return Course(bag.work, heaps, falling)


@remembered
def _next_die(
    bag: Bag, course: Course, at: int, left: Left, shown: int, is_early: bool
) -> Weights[tuple[Any, ...]]:
    """Given that at least `shown` of these dice have the face in this place."""
    found: Weights[tuple[Any, ...]] = {}
    while True:
        passed = None  # what is left if no more show it
        bag.work.charge(2 * len(ways_on := _partings(bag, course, at, left)))
        for dice, rest, ways, to_finish in ways_on:
            if (more := dice - shown) > 0:
                state = (
                    (at, shown + 1, left) if is_early and ways_on[1:] else (at + 1, 1 - more, rest)
                )
                row = course.faces[at], bag.numbers[state]
                found[row] = found.get(row, 0) + ways * to_finish
            elif shown and not more and any(rest):
                later = _next_die(bag, course, at + 1, rest, 0, is_early)
                bag.work.hold(len(later), ways)
                for row, weight in later.items():
                    found[row] = found.get(row, 0) + ways * weight
            elif not dice and not shown:
                passed = rest
        if not passed:
            return found
        at, left = at + 1, passed


@remembered
def _partings(bag: Bag, course: Course, at: int, left: Left) -> Partings:
    return course.partings(at, left, sum(left))
