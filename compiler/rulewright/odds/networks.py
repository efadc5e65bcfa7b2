"""Where threads end that go their own ways, but all along one path that any of them may steer.

It knows states and whole-number weights, and nothing of rules. One thread has few states, and their
combinations are very many. So the network is first gone through backwards, to find for each thread
the states that have the same future (a bisimulation). Only what is left of them is combined.
"""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Sequence
from fractions import Fraction
from math import lcm, prod
from typing import NamedTuple, TypeAlias

from rulewright.base.graphs import Numbering
from rulewright.odds.dice.weights import Weights, gathered
from rulewright.odds.work import Work, heft

States: TypeAlias = tuple[int, ...]  # one for each thread
_Moved: TypeAlias = tuple[tuple[int, int], ...]  # the states that one leads to, with their weights
_Future: TypeAlias = tuple[_Moved, ...]  # of a state, along each edge
_Halves: TypeAlias = dict[States, Weights[States]]
_Relation: TypeAlias = tuple[tuple[tuple[int, int], int], ...]  # weights by a source and a target


class Moves(NamedTuple):
    """What one thread does along an edge. It cannot take the edge from a state that is left out."""

    sources: Collection[int]
    targets: Collection[int]
    weights: Collection[int]


class Edge(NamedTuple):
    """Its chance is `share` times the weight of each thread's move. Other threads stay at 0."""

    to: int
    share: Fraction
    moves: dict[int, Moves]


class Junction(NamedTuple):
    sizes: dict[int, int]  # how many states each thread has here, if not just one
    edges: list[Edge]


_STAYS = Moves((0,), (0,), (1,))
_END = ((0, Fraction(0)),)  # the shape of the last junction, which is not that of a dead end


def ends(junctions: Sequence[Junction], threads: int, work: Work) -> tuple[Weights[States], int]:
    """From the first junction to the last, with what the weights are out of. No edge leads back."""
    for thread in junctions[-1].sizes:
        if max([junction.sizes.get(thread, 1) for junction in junctions]) == 2:
            junctions = _split_by(thread, junctions)
            break
    return _Quotient(junctions, threads, work).ends()


def _split_by(flag: int, junctions: Sequence[Junction]) -> list[Junction]:
    """Doubles each junction, for a thread of two states. In one, far less may matter."""
    found, last = [], 2 * (len(junctions) - 1)
    for sizes, edges in junctions[:-1]:
        halves = [Junction(sizes | {flag: 1}, []) for _ in range(2)]
        for to, share, moves in edges:
            for source, target, weight in zip(*moves.get(flag, _STAYS), strict=True):
                is_last = 2 * to == last
                own = {flag: Moves((0,), (target,), (1,)) if is_last else _STAYS}
                place = last if is_last else 2 * to + target
                halves[source].edges.append(Edge(place, share * weight, moves | own))
        found += halves
    return [*found, junctions[-1]]


class _Way(NamedTuple):
    """An edge to a shape, with the number of each thread's relation."""

    to: int
    share: Fraction
    relations: tuple[int, ...]


class _Quotient:
    """Junctions whose edges lead alike are one shape, and states with one future are one state."""

    def __init__(self, junctions: Sequence[Junction], threads: int, work: Work) -> None:
        self.work, self.threads = work, range(threads)
        self.shapes: Numbering[tuple[tuple[int, Fraction], ...]] = Numbering()
        self.futures: dict[int, list[Numbering[_Future]]] = defaultdict(
            lambda: [Numbering() for _ in self.threads]
        )
        self._relations: Numbering[_Relation] = Numbering()
        last = [range(junctions[-1].sizes.get(thread, 1)) for thread in self.threads]
        # Of each junction: its shape, and for each thread what its states are there.
        self._places: dict[int, tuple[int, Sequence[Sequence[int]]]] = {
            len(junctions) - 1: (self.shapes[_END], last)
        }
        for at in reversed(range(len(junctions) - 1)):
            self._places[at] = self._place(junctions[at])

    def _place(self, junction: Junction) -> tuple[int, list[list[int]]]:
        known: dict[Hashable, int] = {}

        def relation(moves: Moves, states: Sequence[int]) -> int:
            if (key := (id(moves), id(states))) not in known:
                pairs = zip(moves.sources, map(states.__getitem__, moves.targets), strict=True)
                known[key] = self._relation(pairs, moves.weights)
            return known[key]

        ways = []
        for to, share, moves in junction.edges:
            shape, states = self._places[to]
            relations = [relation(moves.get(at, _STAYS), states[at]) for at in self.threads]
            ways.append(_Way(shape, share, tuple(relations)))
        for thread in self.threads:
            ways = self._merged(ways, thread)
        shape = self.shapes[tuple([way[:2] for way in ways])]
        found = []
        for thread, numbers in enumerate(self.futures[shape]):
            size = junction.sizes.get(thread, 1)
            self.work.charge(10 + size * (1 + len(ways)))
            each = [_by_source(self._relations.states[way.relations[thread]]) for way in ways]
            futures = [tuple([moved.get(state, ()) for moved in each]) for state in range(size)]
            found.append([*map(numbers.__getitem__, futures)])
        return shape, found

    def _relation(self, pairs: Iterable[tuple[int, int]], weights: Collection[int]) -> int:
        self.work.charge(10 + 2 * len(weights))
        return self._relations[tuple(sorted(gathered(pairs, weights).items()))]

    def _merged(self, ways: list[_Way], thread: int) -> list[_Way]:
        """Edges that no other thread can tell apart are only this thread's own dice."""
        self.work.charge(len(ways) * (4 + len(self.threads) // 8))
        alike: dict[Hashable, list[_Way]] = defaultdict(list)
        for way in ways:
            alike[way.to, way.relations[:thread], way.relations[thread + 1 :]].append(way)
        return [self._sum(group, thread) if group[1:] else group[0] for group in alike.values()]

    def _sum(self, ways: list[_Way], thread: int) -> _Way:
        common = lcm(*[way.share.denominator for way in ways])
        pairs, weights = [], []
        for _, share, relations in ways:
            scale = share.numerator * (common // share.denominator)
            for pair, weight in self._relations.states[relations[thread]]:
                pairs.append(pair)
                weights.append(weight * scale)
        added = [*ways[0].relations]
        added[thread] = self._relation(pairs, weights)
        return _Way(ways[0].to, Fraction(1, common), tuple(added))

    def ends(self) -> tuple[Weights[States], int]:
        """Takes all the threads forwards together.

        They are held as two halves, since a half has few combinations, and its moves are kept.
        """
        work, (first, states) = self.work, self._places[0]
        start, half = tuple([one[0] for one in states]), len(self.threads) // 2
        out_of = {first: 1}
        for shape in range(first, 0, -1):
            for to, share in self.shapes.states[shape] if shape in out_of else ():
                out_of[to] = lcm(out_of.get(to, 1), out_of[shape] * share.denominator)
        held: dict[int, _Halves] = defaultdict(lambda: defaultdict(dict))
        held[first][start[:half]][start[half:]] = 1
        shapes = sorted(out_of.keys() - {0}, reverse=True)
        rooms = sorted(map(self._room, shapes))
        for shape in shapes:
            here = held.pop(shape, {})
            # Those to come that have as much room will hold about as many.
            del rooms[at := bisect_left(rooms, self._room(shape))]
            work.expect(sum(map(len, here.values())) * (len(rooms) - at))
            for edge, (to, share) in enumerate(self.shapes.states[shape]):
                each = [[one[edge] for one in numbers.states] for numbers in self.futures[shape]]
                scale = int(share * out_of[to] / out_of[shape])
                halves = _Together(each[:half], scale, work), _Together(each[half:], 1, work)
                self._move(here, held[to], *halves, heft(out_of[to], len(self.threads)))
        found = {a + b: w for a, weights in held[0].items() for b, w in weights.items()}
        return found, out_of.get(0, 1)

    def _room(self, shape: int) -> int:
        return prod(map(len, self.futures[shape]))

    def _move(
        self, here: _Halves, there: _Halves, lefts: _Together, rights: _Together, cost: int
    ) -> None:
        size = sum(map(len, there.values()))
        for left, weights in here.items():
            if not (new_lefts := lefts[left]):
                continue
            each = [*map(rights.__getitem__, weights)]
            self.work.charge(6 + len(each) // 2 + cost * len(new_lefts) * sum(map(len, each)))
            for new_left, factor in new_lefts:
                size -= len(found := there[new_left])
                for moves, weight in zip(each, weights.values(), strict=True):
                    for right, ways in moves:
                        found[right] = found.get(right, 0) + weight * ways * factor
                size += len(found)
                self.work.fits(cost * size)


def _by_source(relation: _Relation) -> dict[int, _Moved]:
    found = defaultdict(list)
    for (source, target), weight in relation:
        found[source].append((target, weight))
    return dict(zip(found, map(tuple, found.values()), strict=True))


class _Together(dict[States, list[tuple[States, int]]]):
    """The moves of several threads along one edge, from those of each by its state."""

    def __init__(self, each: list[list[_Moved]], scale: int, work: Work) -> None:
        self._each, self._work, self[()] = each, work, [((), scale)]

    def __missing__(self, states: States) -> list[tuple[States, int]]:
        before, own = self[states[:-1]], self._each[len(states) - 1][states[-1]]
        self._work.charge(3 + 3 * len(before) * len(own))
        found = self[states] = [((*rest, to), ways * w) for rest, ways in before for to, w in own]
        return found
