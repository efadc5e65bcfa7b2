"""Showing a pool a little at a time.

That pays when much is asked of it, and each answer is used before the next is wanted. Each step
gives an answer and what is left, from what was left before.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import comb
from operator import mul
from typing import Any

from rulewright.odds.dice.heaps import Bag, Heaps, Left, partings, remembered
from rulewright.odds.dice.looking import look
from rulewright.odds.dice.views import Faces, View, ascending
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
    found = partings(bag.work, heaps, *_weighed(bag, heaps, seen, faces), left)
    counts, rests, ways, to_finish = zip(*found, strict=True)
    weights = [*map(mul, ways, to_finish)]
    return Spread((counts, [*map(bag.numbers.__getitem__, rests)]), weights, sum(weights))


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

    What is left is its face, how many dice have shown that face, and the dice that there were
    before them. From half way it takes fewer states to say at once how many more tie with it.
    """
    whole = tuple([heap.size for heap in heaps])
    last_face, shown, left = (None, 0, whole) if last is None else bag.numbers.states[last]
    if shown < 0 or not any(left):
        face = last_face if shown < 0 else None
        return spread_rows({(face, bag.numbers[face, min(shown + 1, 0), left]): 1})
    faces = ascending({face for heap in heaps for face in heap.die.weights})
    faces = faces[::-1] if falling else faces
    faces = faces[0 if last is None else faces.index(last_face) + (not shown) :]
    is_early = not heaps[1:] and 2 * (sum(whole) - sum(left) + shown + 1) <= sum(whole)
    found: Weights[tuple[Any, ...]] = {}

    def go_on(faces: Sequence[Any], left: Left, shown: int, scale: int) -> None:
        unseen = [sum([heap.die.weights.get(face, 0) for face in faces]) for heap in heaps]
        for at, face in enumerate(faces[:1] if shown else faces):
            weights = [heap.die.weights.get(face, 0) for heap in heaps]
            unseen = [before - weight for before, weight in zip(unseen, weights, strict=True)]
            for dice, rest, ways, to_finish in partings(bag.work, heaps, weights, unseen, left):
                if (more := dice - shown) > 0:
                    state = (face, shown + 1, left) if is_early else (face, 1 - more, rest)
                    row = face, bag.numbers[state]
                    found[row] = found.get(row, 0) + scale * ways * to_finish
                elif shown and not more:
                    go_on(faces[at + 1 :], rest, 0, ways)

    go_on(faces, left, shown, 1)
    return spread_rows(found)
