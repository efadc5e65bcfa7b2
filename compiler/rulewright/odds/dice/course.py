"""The faces of a pool in order, and how its dice may part at each."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate, compress, count
from math import comb
from operator import ne, sub
from typing import TypeAlias

from rulewright.odds.dice.heaps import Heaps
from rulewright.odds.dice.views import DROPPED, ascending
from rulewright.odds.work import Work

Left: TypeAlias = tuple[int, ...]  # the dice of each heap that are yet to show a face
# The dice that show some faces, those then left, the ways for that, and the ways for the rest.
Partings: TypeAlias = list[tuple[int, Left, int, int]]


def partings(
    work: Work, heaps: Heaps, weights: Sequence[int], unseen: Sequence[int], left: Left, most: int
) -> Partings:
    """How the dice that are left may part, between some faces and those that are `unseen`.

    All in which more than `most` dice show the faces are one last parting, whose ways count the
    rest of the dice too.
    """
    found: Partings = [(0, left, 1, 1)]
    rolls = 1
    for at, dice in enumerate(left):
        if not dice:
            continue
        weight, rest, is_dealt = weights[at], unseen[at], heaps[at].dealt
        ways_for, earlier, found = comb if is_dealt else pow, found, []
        rolls *= ways_for(weight + rest, dice)
        tried = len(earlier) * (1 + min(dice, most, weight if is_dealt or not weight else dice))
        work.charge(6 + tried * (3 + ((rolls.bit_length() + 256) ** 2 >> 20)))
        for before, sizes, ways, to_finish in earlier:
            head, tail = sizes[:at], sizes[at + 1 :]
            for shown in range(min(dice, most - before) + 1):
                if more := ways_for(rest, others := dice - shown):
                    found.append((before + shown, (*head, others, *tail), ways, to_finish * more))
                ways = ways * (weight - shown if is_dealt else weight * others) // (shown + 1)
                if not ways:
                    break
    if most < sum(left) and (rolls := rolls - sum([a * b for _, _, a, b in found])):
        found.append((most + 1, (), rolls, 1))
    return found


class Course:
    """Heaps are joined at the face from which they are alike: below 11, a d12 is a d10."""

    def __init__(self, work: Work, heaps: Heaps, falling: bool) -> None:
        self.work, self.heaps = work, heaps
        every = {face for heap in heaps for face in heap.die.weights}
        faces = ascending(every - {DROPPED})[:: -1 if falling else 1]
        self.faces = faces = (*faces, DROPPED) if DROPPED in every else faces
        work.hold(len(faces) * len(heaps) * (2 + len(heaps) // 4))
        each = [[heap.die.weights.get(face, 0) for face in faces] for heap in heaps]
        self._weights = [*zip(*each, strict=True)]
        self._unseen = [
            *zip(*[accumulate(one, sub, initial=sum(one)) for one in each], strict=True)
        ]
        self._joins: dict[int, list[tuple[int, int]]] = {}
        rolled = [at for at, heap in enumerate(heaps) if not heap.dealt]
        for place, other in enumerate(rolled[1:], 1):
            at, kept = min([(_agree_from(each[one], each[other]), one) for one in rolled[:place]])
            self._joins.setdefault(at, []).append((kept, other))

    def partings(self, at: int, left: Left, most: int) -> Partings:
        """At the face in this place."""
        found = partings(self.work, self.heaps, self._weights[at], self._unseen[at + 1], left, most)
        if at + 1 in self._joins:
            return [(n, rest and self.joined(at + 1, rest), a, b) for n, rest, a, b in found]
        return found

    def is_like_the_last(self, at: int) -> bool:
        """Whether dice part at this face as they did at the one before, but for how the rest do."""
        each = zip(self.heaps, self._weights[at], self._unseen[at + 1], strict=True)
        return (
            self._weights[at] == self._weights[at - 1]
            and self._joins.keys().isdisjoint((at, at + 1))
            and all(rest >= (heap.size if heap.dealt else 1) for heap, w, rest in each if w)
        )

    def like(self, at: int) -> int:
        """How many faces in a row after this one leave the dice as many ways to part."""
        first = self._weights[at]
        for later in range(at + 1, len(self.faces)):
            each = zip(
                self.heaps, first, self._weights[later], self._unseen[later + 1], strict=True
            )
            if later in self._joins or any(
                (now < then or rest < heap.size) if heap.dealt else then and not (now and rest)
                for heap, then, now, rest in each
            ):
                return later - at - 1
        return 0

    def joined(self, at: int, left: Left) -> Left:
        sizes = [*left]
        for kept, other in self._joins.get(at, ()):
            sizes[kept], sizes[other] = sizes[kept] + sizes[other], 0
        return tuple(sizes)


def _agree_from(ours: list[int], theirs: list[int]) -> int:
    return max(compress(count(1), map(ne, ours, theirs)), default=0)
