"""Going through a pool face by face, carrying only what will be asked of it.

At each face, the only thing decided is how many dice of each heap show it. A view keeps a short
note of the faces so far, and rolls with the same notes and the same dice left are one state.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress, count, repeat
from math import inf, prod
from operator import ne
from typing import Any, TypeAlias

from rulewright.odds.dice.heaps import Bag, Die, Heap, Heaps, Left, partings
from rulewright.odds.dice.notes import notes_for
from rulewright.odds.dice.views import DROPPED, View, ascending
from rulewright.odds.dice.weights import Weights, gathered, sum_of
from rulewright.odds.work import heft

Windows: TypeAlias = tuple[tuple[int, int], ...]  # the dice that each view passes over, and takes
States: TypeAlias = dict[tuple[Left, Windows], Weights[Any]]


def walk(bag: Bag, pool: Heaps, views: Sequence[View]) -> Weights[tuple[Any, ...]]:
    heaps, starts = _plain(bag, pool, _deepest(views))
    falling = _is_nearer_the_top(views, sum([heap.size for heap in pool]))
    faces = ascending({face for heap in heaps for face in heap.die.weights})
    faces = faces[::-1] if falling else faces
    each = [[heap.die.weights.get(face, 0) for face in faces] for heap in heaps]
    unseen, alike = [heap.die.total for heap in heaps], _alike(heaps, each)
    walker = _Walker(bag, heaps, views)
    states = walker.first(starts, falling)
    for at, weights in enumerate(zip(*each, strict=True)):
        for kept, other in alike.get(at, ()):
            states = _as_one(states, kept, other)
        unseen = [before - weight for before, weight in zip(unseen, weights, strict=True)]
        states = walker.past(states, faces[at], weights, unseen)
    return walker.found()


class _Walker:
    """With one view, a note is that view's. With more, it is a row of theirs."""

    def __init__(self, bag: Bag, heaps: Heaps, views: Sequence[View]) -> None:
        self.work, self.heaps, self.views = bag.work, heaps, views
        self.notes = [notes_for(view.kind, view.detail) for view in views]
        self.full: Windows = ((0, 0),) * len(views)
        self.done: Weights[Any] = {}
        size, rolls = sum([heap.size for heap in heaps]), 1
        for heap in heaps:
            rolls *= heap.ways(heap.die.total, heap.size)
        long_notes = sum([view.kind in ("sorted", "sets", "distinct") for view in views])
        self.cost = heft(rolls, 0) ** 2 + len(views) // 2 + long_notes * min(2 + size // 8, 6)

    def first(self, starts: Weights[Left], falling: bool) -> States:
        states: States = {}
        note = tuple([one.start for one in self.notes]) if self.notes[1:] else self.notes[0].start
        for left, ways in starts.items():
            size = sum(left)
            ends = [view.window(size) for view in self.views]
            windows = tuple([(a if falling or not b else size - b, b - a) for a, b in ends])
            if windows != self.full:
                states[left, windows] = {note: ways}
            elif rolls := prod(map(Heap.ways, self.heaps, [h.die.total for h in self.heaps], left)):
                self.done[note] = self.done.get(note, 0) + ways * rolls
        return states

    def past(self, states: States, face: Any, weights: Sequence[int], unseen: list[int]) -> States:
        found: States = {}
        moves: dict[tuple[Windows, int], tuple[Windows, list[tuple[int, Any, Any]]]] = {}
        is_one, full, done = not self.notes[1:], self.full, self.done
        for (left, windows), notes in states.items():
            ways_on = partings(self.work, self.heaps, weights, unseen, left, max(map(sum, windows)))
            self.work.charge(len(ways_on) * (4 + len(notes) * self.cost))
            columns: list[Iterable[Any]] = [notes] if is_one else [*zip(*notes, strict=True)]
            for dice, rest, ways, _ in ways_on:
                if (move := moves.get((windows, dice))) is None:
                    move = moves[windows, dice] = self._move(windows, face, dice)
                after, marks = move
                marked = columns.copy()
                for at, join, mark in marks:
                    marked[at] = map(join, marked[at], mark)
                held = done if after == full else found.setdefault((rest, after), {})
                rows, so_far = marked[0] if is_one else zip(*marked), held.get  # noqa: B905
                for note, weight in zip(rows, notes.values()):  # noqa: B905
                    held[note] = so_far(note, 0) + weight * ways
        self.work.fits(self.cost * (len(done) + sum(map(len, found.values()))) // 2)
        return found

    def _move(
        self, windows: Windows, face: Any, dice: int
    ) -> tuple[Windows, list[tuple[int, Any, Iterator[Any]]]]:
        after: list[tuple[int, int]] = []
        marks: list[tuple[int, Any, Iterator[Any]]] = []
        for at, (skip, take) in enumerate(windows):
            taken = 0 if dice <= skip else dice - skip if dice - skip < take else take
            after.append((skip - dice if dice < skip else 0, take - taken))
            if taken or (take and self.views[at].kind == "straight"):
                notes = self.notes[at]
                marks.append((at, notes.join, repeat(notes.mark(face, taken))))
        return tuple(after), marks

    def found(self) -> Weights[tuple[Any, ...]]:
        self.work.charge(2 * len(self.done) * self.cost)
        columns = zip(*self.done, strict=True) if self.notes[1:] else [self.done]
        finished = [map(one.finish, each) for one, each in zip(self.notes, columns, strict=True)]
        return gathered(zip(*finished, strict=True), self.done.values())


def _alike(heaps: Heaps, weights: list[list[int]]) -> dict[int, list[tuple[int, int]]]:
    """By the face from which it holds, the heaps whose dice can no longer be told apart.

    Below 11, a d12 that has shown no face is a d10.
    """
    found = defaultdict(list)
    rolled = [at for at, heap in enumerate(heaps) if not heap.dealt]
    for place, other in enumerate(rolled[1:], 1):
        at, kept = min([(_agree_from(weights[one], weights[other]), one) for one in rolled[:place]])
        found[at].append((kept, other))
    return found


def _agree_from(ours: list[int], theirs: list[int]) -> int:
    return max(compress(count(1), map(ne, ours, theirs)), default=0)


def _as_one(states: States, kept: int, other: int) -> States:
    found: States = {}
    for (left, windows), notes in states.items():
        sizes = [*left]
        sizes[kept], sizes[other] = left[kept] + left[other], 0
        if (held := found.setdefault((tuple(sizes), windows), notes)) is not notes:
            for note, weight in notes.items():
                held[note] = held.get(note, 0) + weight
    return found


def _is_nearer_the_top(views: Sequence[View], size: int) -> bool:
    windows = [window for view in views if (window := view.window(size))[1]] or [(0, 0)]
    return max([end for _, end in windows]) <= size - min([start for start, _ in windows])


def _deepest(views: Sequence[View]) -> float:
    """How many of the highest dice the views look at, however large the pool."""
    found = []
    for kind, detail, keeps in views:
        if keeps:
            found.append(max(keeps[0][1], 0) if keeps[0][0] == "highest" else inf)
        else:
            found.append(-detail if kind == "rank" and detail < 0 else inf)
    return max(found)


def _up_to(deepest: int, sizes: Weights[Left], hot: int, cold: int) -> Weights[Left]:
    """With enough dice on a heap's top face, no other die of the heap is looked at."""
    found = {left: ways for left, ways in sizes.items() if left[0] < deepest}
    more = [w * hot ** (a - deepest) * cold**b for (a, b), w in sizes.items() if a >= deepest]
    return found | {(deepest, 0): sum(more)}


def _plain(bag: Bag, pool: Heaps, deepest: float) -> tuple[Heaps, Weights[Left]]:
    """Given how many dice explode, stay or are dropped, each sort is a heap of plain dice."""
    heaps: list[Heap] = []
    starts: Weights[Left] = {(): 1}
    for heap in pool:
        sizes: Weights[Left] = {(heap.size,): 1}
        if heap.explodes:
            faces = heap.die.weights
            hot = Die({face: w for face, w in faces.items() if face in heap.explodes})
            cold = Die({face: w for face, w in faces.items() if face not in heap.explodes})
            most, base = heap.explosions + 1, heap.size + 1
            # Both counts ride in one number. Runs that end early make up for the dice not rolled.
            run = {n * base + 1: heap.die.total ** (most - n - 1) for n in range(most)}
            run = (run if cold.total else {}) | {most * base: 1}
            runs = sum_of(heap.size, run if hot.total else {1: 1}, bag.work)
            sizes = {divmod(code, base): ways for code, ways in runs.items()}
            if deepest < most * heap.size and [*hot.weights] == [max(faces)]:
                sizes = _up_to(int(deepest), sizes, hot.total, cold.total)
            heaps += [Heap(hot, heap.size * most), Heap(cold, heap.size)]
        elif dropped := heap.die.weights.get(DROPPED):
            die = Die({face: w for face, w in heap.die.weights.items() if face is not DROPPED})
            sizes = {(heap.size - n,): w for n, w in enumerate(heap.shares(dropped, heap.size))}
            heaps.append(heap._replace(die=die))
        else:
            heaps.append(heap)
        bag.work.hold(4 * len(starts) * len(sizes))
        starts = {a + b: v * w for a, v in starts.items() for b, w in sizes.items()}
    return tuple(heaps), starts
