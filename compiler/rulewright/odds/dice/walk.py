"""Going through a pool face by face, carrying only what will be asked of it.

At each face, the only thing decided is how many dice of each heap show it. A view keeps a short
note of the faces so far, and rolls with the same notes and the same dice left are one state.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import repeat
from math import comb, inf, prod
from typing import Any, TypeAlias

from rulewright.odds.dice.course import Course, Left, partings
from rulewright.odds.dice.heaps import Bag, Die, Heap, Heaps
from rulewright.odds.dice.notes import notes_for
from rulewright.odds.dice.views import DROPPED, View
from rulewright.odds.dice.weights import Weights, gathered, sum_of
from rulewright.odds.work import Work

_MUCH_WORK = 20_000
Windows: TypeAlias = tuple[tuple[int, int], ...]  # the dice that each view passes over, and takes
State: TypeAlias = tuple[Left, Windows]
States: TypeAlias = dict[State, Weights[Any]]  # each with the weights of its notes
Takes: TypeAlias = list[tuple[int, Any, Any, int]]  # a view, its `mark` and `join`, and its dice
Move: TypeAlias = tuple[State | None, int, Takes]  # to None if no more dice are wanted


def walk(bag: Bag, pool: Heaps, views: Sequence[View]) -> Weights[tuple[Any, ...]]:
    falling = _is_nearer_the_top(views, sum([heap.size for heap in pool]))
    heaps, starts = _plain(bag, pool, views, falling)
    walker = _Walker(bag.work, heaps, views, falling)
    states = walker.first(starts)
    for at in range(len(walker.course.faces)):
        states = walker.past(at, states)
    return walker.found()


class _Walker:
    """With one view, a note is that view's. With more, it is a row of theirs."""

    def __init__(self, work: Work, heaps: Heaps, views: Sequence[View], falling: bool) -> None:
        self.work, self.heaps, self.views, self.falling = work, heaps, views, falling
        self.course = Course(work, heaps, self.falling)
        self.notes = [notes_for(view.kind, view.detail) for view in views]
        self.full: Windows = ((0, 0),) * len(views)
        self.done: Weights[Any] = {}
        self._has_windows = any(view.keeps or view.kind == "rank" for view in views)
        self._moves: dict[State, list[Move]] = {}
        self._takes: dict[tuple[Windows, int], tuple[Windows, Takes]] = {}
        longest = [self._longest(view, sum([heap.size for heap in heaps])) for view in views]
        self.cost = 1 + len(views) // 2 + sum([2 + items // 8 for items in longest if items])

    def _longest(self, view: View, size: int) -> int:
        """How many items its note may have."""
        start, end = view.window(size)
        if view.kind in ("sets", "distinct"):
            return min(end - start, len(self.course.faces))
        return end - start if view.kind == "sorted" else 0

    def first(self, starts: Weights[Left]) -> States:
        states: States = {}
        note = tuple([one.start for one in self.notes]) if self.notes[1:] else self.notes[0].start
        by_size: dict[int, Windows] = {}
        for left, ways in starts.items():
            if (windows := by_size.get(size := sum(left))) is None:
                ends = [view.window(size) for view in self.views]
                each = [(a if self.falling or not b else size - b, b - a) for a, b in ends]
                windows = by_size[size] = tuple(each)
            if windows == self.full:
                held = self.done
                ways *= prod(map(Heap.ways, self.heaps, [h.die.total for h in self.heaps], left))
            else:
                held = states.setdefault((self.course.joined(0, left), windows), {})
            if ways:
                held[note] = held.get(note, 0) + ways
        for at, view in enumerate(self.views):
            if view.kind == "sorted":
                self.work.fits(self.cost * self._fewest_rolls(states, at) // 2)
        return states

    def _fewest_rolls(self, states: States, view: int) -> int:
        """That a view of the dice themselves tells apart, however the other heaps fall."""
        by_length: dict[int, int] = {}
        for left, windows in states:
            taken = windows[view][1]
            for heap, dice in zip(self.heaps, left, strict=True):
                free = max(dice - sum(left) + taken, 0)
                choices = len(heap.die.weights) + (free - dice if heap.dealt else free - 1)
                by_length[taken] = max(by_length.get(taken, 0), comb(max(choices, 0), free))
        return sum(by_length.values())

    def past(self, at: int, states: States) -> States:
        found: States = {}
        face, is_one = self.course.faces[at], not self.notes[1:]
        for notes, moves in zip(states.values(), self._moves_at(at, states), strict=True):
            columns: list[Iterable[Any]] = [notes] if is_one else [*zip(*notes, strict=True)]
            weights = notes.values()
            for state, ways, takes in moves:
                marked = columns.copy()
                for view, mark, join, taken in takes if face is not DROPPED else ():
                    marked[view] = map(join, marked[view], repeat(mark(face, taken)))
                held = found.setdefault(state, {}) if state else self.done
                for note, weight in zip(marked[0] if is_one else zip(*marked), weights):  # noqa: B905
                    held[note] = held.get(note, 0) + weight * ways
        self.work.fits(self.cost * (len(self.done) + sum(map(len, found.values()))) // 2)
        return found

    def _moves_at(self, at: int, states: States) -> list[list[Move]]:
        """Those of each state, with the work of making them charged."""
        each, before, cost, much = [], self.work.done, 0, _MUCH_WORK
        if self._has_windows or not self.course.is_like_the_last(at):
            self._moves = {}
        for state, notes in states.items():
            if (moves := self._moves.get(state)) is None:
                left, windows = state
                moves = self._moves[state] = []
                for dice, rest, ways, _ in self.course.partings(
                    at, left, max(map(sum, windows)) - 1
                ):
                    after, takes = self._takes.get((windows, dice)) or self._taken(windows, dice)
                    moves.append(((rest, after) if rest else None, ways, takes))
            each.append(moves)
            if moves:
                bits = next(iter(notes.values())).bit_length() * (moves[-1][1].bit_length() + 99)
                cost += len(moves) * (4 + len(notes) * (self.cost + (bits >> 18)))
            if cost > much:
                # Each state lasts through the faces that are like this one, and more join it.
                self.work.expect(cost + (cost + self.work.done - before) * self.course.like(at))
                much = cost + cost // 8
        self.work.charge(cost)
        return each

    def _taken(self, windows: Windows, dice: int) -> tuple[Windows, Takes]:
        """The windows after so many dice, and what the views make of them."""
        after, takes = [], []
        for at, (skip, take) in enumerate(windows):
            taken = max(0, min(dice - skip, take))
            after.append((max(skip - dice, 0), take - taken))
            if taken or (take and self.views[at].kind == "straight"):
                takes.append((at, self.notes[at].mark, self.notes[at].join, taken))
        return self._takes.setdefault((windows, dice), (tuple(after), takes))

    def found(self) -> Weights[tuple[Any, ...]]:
        self.work.charge(2 * len(self.done) * self.cost)
        columns = zip(*self.done, strict=True) if self.notes[1:] else [self.done]
        finished = [map(one.finish, each) for one, each in zip(self.notes, columns, strict=True)]
        return gathered(zip(*finished, strict=True), self.done.values())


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


def _needs_size(view: View, falling: bool) -> bool:
    """If not, items that are dropped may as well come last, and fill its window with nothing."""
    from_the_top = ["highest" in function for function, _ in view.keeps]
    from_the_top += [view.detail < 0] if view.kind == "rank" else []
    return from_the_top not in ([], [falling])


def _exploded(work: Work, heap: Heap, hot: Die, cold: Die, deepest: float) -> Weights[Left]:
    """How many dice explode and how many do not. With `deepest` that do, no others matter."""
    most = heap.explosions + 1
    found: Weights[Left] = {}
    work.fits(int(min(heap.size * heap.size * most // 2, deepest * deepest)))
    for endless in range(min(heap.size, int(min(deepest, most * heap.size)) // most) + 1):
        ended, choices = heap.size - endless, comb(heap.size, endless)
        for more, ways in sum_of(ended, dict.fromkeys(range(most), 1), work).items():
            if (dice := endless * most + more) < deepest:
                found[dice, ended] = ways * choices
    # Those that roll fewer dice make up for the ones not rolled.
    longest = max(map(sum, found), default=0)
    work.hold(4 * len(found), rolls := heap.die.total**longest)
    found = {left: ways * heap.die.total ** (longest - sum(left)) for left, ways in found.items()}
    if deepest > most * heap.size:
        return found
    rest = rolls - sum([w * hot.total**a * cold.total**b for (a, b), w in found.items()])
    scale = hot.total ** int(deepest)
    return {left: ways * scale for left, ways in found.items()} | {(int(deepest), 0): rest}


def _plain(
    bag: Bag, pool: Heaps, views: Sequence[View], falling: bool
) -> tuple[Heaps, Weights[Left]]:
    """Given how many dice explode, stay or are dropped, each sort is a heap of plain dice."""
    heaps: list[Heap] = []
    starts: Weights[Left] = {(): 1}
    for heap in pool:
        sizes: Weights[Left] = {(heap.size,): 1}
        faces = heap.die.weights
        if heap.explodes and heap.die.weight_of(heap.explodes):
            hot = Die({face: w for face, w in faces.items() if face in heap.explodes})
            cold = Die({face: w for face, w in faces.items() if face not in heap.explodes})
            is_top = [*hot.weights] == [max(faces)]
            sizes = _exploded(bag.work, heap, hot, cold, _deepest(views) if is_top else inf)
            heaps += [Heap(hot, heap.size * (heap.explosions + 1)), Heap(cold, heap.size)]
        elif (dropped := faces.get(DROPPED)) and any(_needs_size(v, falling) for v in views):
            die = Die({face: w for face, w in faces.items() if face is not DROPPED})
            parts = partings(bag.work, (heap,), [dropped], [die.total], (heap.size,), heap.size)
            sizes = {rest: ways for _, rest, ways, _ in parts}
            heaps.append(heap._replace(die=die))
        else:
            heaps.append(heap)
        bag.work.hold(4 * len(starts) * len(sizes))
        starts = {a + b: v * w for a, v in starts.items() for b, w in sizes.items()}
    return tuple(heaps), starts
