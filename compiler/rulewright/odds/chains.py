"""Where a chain of states ends, exactly, however often a state comes round again.

It knows numbered states and whole-number weights, and nothing of rules. An end has no moves.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from heapq import heappop, heappush
from operator import add
from typing import Any, NamedTuple, TypeAlias

from rulewright.base.graphs import connected_parts
from rulewright.odds.equations import (
    Charge,
    Equations,
    Moves,
    Shapes,
    Shares,
    product_cost,
    shape_of,
)

Counts: TypeAlias = tuple[int, ...]


class End(NamedTuple):
    state: int
    counts: Counts
    weight: int
    excess: Counts  # of each count over the horizon, times the weight


class Ends(NamedTuple):
    """What they leave of the starts' weight never ends."""

    found: list[End]
    scale: int  # of their weights to those of the starts
    horizon: float


class Tally(NamedTuple):
    """Counts that are kept beside the state, each up to the horizon.

    A state with `gains` has one move, of weight 1. One that is `afresh` first sets the counts to 0.
    A lone count goes on as far as `farthest`, until less than one roll in `rare` is left.
    """

    size: int = 0
    gains: Mapping[int, Counts] = {}
    horizon: float = 0
    afresh: Collection[int] = ()
    farthest: float = 0
    rare: int = 1


class Chain:
    def __init__(self, moves: Sequence[Moves], charge: Charge) -> None:
        self.moves, self.charge = moves, charge
        self.shapes = Shapes(True, charge)

    def ends(self, starts: Moves, tally: Tally) -> Ends:
        layers = _Layers(self, starts, tally)
        return Ends(layers.ends(), layers.shares.whole, layers.horizon)


class _Flow:
    """The strongly connected parts of a chain, each before those that it leads to."""

    def __init__(self, chain: Chain, roots: Iterable[int], stops: Collection[int] = ()) -> None:
        self._moves, self._charge = moves, charge = list(chain.moves), chain.charge
        for state in stops:
            moves[state] = {}
        self.ends: list[int] = []
        # A state with the weight that leaves it, or else several states and their equations.
        self._steps: list[tuple[int, int, tuple[list[int], Equations] | None]] = []
        spent = 40 + len(moves) // 16
        for part in reversed(connected_parts(moves, roots)):
            if len(part) > 1:
                part.sort()
                own = [*map(moves.__getitem__, part)]
                charge(20 * len(part) + sum(map(len, own)))
                self._steps.append((0, 0, (part, chain.shapes[shape_of(part, own)])))
            elif ways := moves[state := part[0]]:
                self._steps.append((state, sum(ways.values()) - ways.get(state, 0), None))
                spent += 10 + len(ways) // 2
            else:
                self.ends.append(state)
        charge(spent)

    def run(self, shares: Shares, keeps: Collection[int] = ()) -> None:
        """Moves all to the ends. A state that it `keeps` is left with how often it was met."""
        parts, moves, spent, weight = shares.parts, self._moves, 0, 0
        self._charge((len(self._steps) + len(self.ends)) // 3)
        for state, leaving, circle in self._steps:
            if circle:
                part, equations = circle
                if not any(visits := [*map(parts.__getitem__, part)]):
                    continue
                if equations.whole:
                    visits = shares.divided(equations.solved(visits), equations.whole)
                else:
                    visits = [0] * len(part)
                for member, share in zip(part, visits):  # noqa: B905
                    for target, weight in (ways := moves[member]).items():
                        parts[target] += share * weight
                    spent += 6 + len(ways)
                for member, share in zip(part, visits):  # noqa: B905
                    parts[member] = share if member in keeps else 0
            elif share := parts[state]:
                if leaving != 1:
                    share, rest = divmod(share, leaving) if leaving else (0, 0)
                    if rest:
                        (share,) = shares.divided([parts[state]], leaving)
                    spent += 2
                for target, weight in (ways := moves[state]).items():
                    parts[target] += share * weight
                parts[state] = share if state in keeps else 0
                spent += 1 + len(ways)
            else:
                continue
            if spent > 200:
                self._charge(spent * (1 + product_cost(shares.whole, weight)) // 2)
                spent = 0
        self._charge(spent * (1 + product_cost(shares.whole, weight)) // 2)


class _Layers:
    """Solves a chain once for each value of its counts. That is once in all if there are none.

    What is to enter a layer is put aside by those values and a kind: 0 for the chances, and from 1
    for each count's excess. Once the layer is done, what ended in it is there instead.
    """

    def __init__(self, chain: Chain, starts: Moves, tally: Tally) -> None:
        self.chain, self.starts, self.tally = chain, starts, tally
        self.shares = Shares(len(chain.moves), chain.charge)
        self.first = (0,) * tally.size
        self.horizon: Any = max(tally.horizon, tally.farthest) if tally.size == 1 else tally.horizon
        self.waiting, self.met = [self.first], {self.first}
        self.shares.aside[self.first, 0] = dict(starts)
        self.after = {state: next(iter(chain.moves[state])) for state in tally.gains}
        self._flows: dict[Counts, tuple[_Flow, dict[Counts | None, list[int]]]] = {}

    def ends(self) -> list[End]:
        tally, shares, done = self.tally, self.shares, []
        if tally.afresh:
            # How often the counts start afresh does not depend on them, so that is found first.
            self._enter(self.starts)
            _Flow(self.chain, self.starts).run(shares, tally.afresh)
            for state in tally.afresh:
                self._pass_on(self.first, 0, tally.gains[state], [state])
            shares.parts[:] = [0] * len(shares.parts)
        while self.waiting:
            if tally.size and tally.horizon <= self.waiting[0][0] < self.horizon:
                self._stop_if_rare()
            done.append(counts := heappop(self.waiting))
            self._through(counts)
        kinds, aside = range(1, 1 + tally.size), shares.aside
        return [
            End(end, counts, weight, tuple([aside[counts, kind].get(end, 0) for kind in kinds]))
            for counts in done
            for end, weight in aside[counts, 0].items()
        ]

    def _stop_if_rare(self) -> None:
        """Then the next layer is the horizon, and all that waits goes there."""
        aside, (least,) = self.shares.aside, self.waiting[0]
        left = {counts: aside[counts, 0] for counts in self.waiting}
        self.chain.charge(
            (10 + sum(map(len, left.values()))) * product_cost(self.shares.whole) // 2
        )
        rest = sum([sum(entering.values()) for entering in left.values()])
        if rest * self.tally.rare >= sum(self.starts.values()) * self.shares.whole:
            return
        chances, excess = defaultdict[int, int](int), defaultdict[int, int](int)
        for counts, entering in left.items():
            for state, part in entering.items():
                chances[state] += part
                excess[state] += part * (counts[0] - least)
            for state, part in aside[counts, 1].items():
                excess[state] += part
        aside[(least,), 0], aside[(least,), 1] = chances, excess
        self.horizon, self.waiting = least, [(least,)]

    def _enter(self, entering: Moves) -> None:
        for state, weight in entering.items():
            self.shares.parts[state] = weight

    def _through(self, counts: Counts) -> None:
        tally, parts, aside = self.tally, self.shares.parts, self.shares.aside
        full = tuple([at for at, count in enumerate(counts) if count == self.horizon])
        flow, leaving = self._flow(full)
        for kind in (0, *[at + 1 for at in full]):
            self._enter(aside.pop((counts, kind), {}))
            flow.run(self.shares, tally.gains if full and not kind else ())
            for gain, states in leaving.items():
                if gain is None:
                    aside[counts, kind] = {end: parts[end] for end in states if parts[end]}
                    self.chain.charge(
                        25 + 4 * len(aside[counts, kind]) * product_cost(self.shares.whole)
                    )
                else:
                    self._pass_on(counts, kind, gain, states)
            for end in flow.ends:
                parts[end] = 0
            for state, gain in tally.gains.items() if full and not kind else ():
                if visits := parts[state]:
                    parts[state], target = 0, self.after[state]
                    for at in full:
                        excess = aside[counts, at + 1]
                        excess[target] = excess.get(target, 0) + visits * gain[at]

    def _flow(self, full: Counts) -> tuple[_Flow, dict[Counts | None, list[int]]]:
        """It stops where a count that is not full grows. Its ends are given by what they gain."""
        if full not in self._flows:
            size, gains, afresh = self.tally.size, self.tally.gains, self.tally.afresh
            growing = [at for at in range(size) if at not in full]
            stops = [s for s, gain in gains.items() if any(map(gain.__getitem__, growing))]
            flow = _Flow(self.chain, [*self.starts, *self.after.values()], [*stops, *afresh])
            leaving: dict[Counts | None, list[int]] = defaultdict(list)
            for end in flow.ends:
                if end not in afresh:
                    leaving[gains.get(end)].append(end)
            self._flows[full] = flow, leaving
        return self._flows[full]

    def _pass_on(self, counts: Counts, kind: int, gain: Counts, states: list[int]) -> None:
        parts, after, horizon = self.shares.parts, self.after, self.horizon
        if not (states := [*filter(parts.__getitem__, states)]):
            return
        self.chain.charge(12 + len(states) * (1 + product_cost(self.shares.whole)))
        following = reached = tuple(map(add, counts, gain))
        times = [(kind, 1)]
        if max(reached) > horizon:
            following = tuple([min(count, horizon) for count in reached])
            times += [
                (k, n - horizon) for k, n in enumerate(reached, 1) if n > horizon and not kind
            ]
        if following not in self.met:
            self.met.add(following)
            heappush(self.waiting, following)
        for to_kind, factor in times:
            entering = self.shares.aside[following, to_kind]
            for state in states:
                part = parts[state] if factor == 1 else parts[state] * factor
                target = after[state]
                entering[target] = entering[target] + part if target in entering else part
