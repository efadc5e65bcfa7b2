"""Loops: turn by turn if they have a count, and otherwise as a chain of states."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from fractions import Fraction
from functools import partial
from math import inf
from typing import Any

from rulewright.odds.dice import looking
from rulewright.odds.dice.weights import Spread, Weights, gathered, reduced, sum_of
from rulewright.odds.engine.counts import Count, Counter, Counting, Retry, least_of
from rulewright.odds.engine.running import Runner
from rulewright.odds.engine.states import Site, States, substituted
from rulewright.odds.engine.turns import Turns
from rulewright.odds.engine.world import Columns, Gone, Row, Table, World
from rulewright.odds.plan import steps
from rulewright.odds.plan.dataflow import Node
from rulewright.odds.work import Work
from rulewright.values.refusals import Refusal

_MANY_TURNS = 8  # from which it pays to see whether they can be doubled
NEVER_ENDS = Refusal("the roll never ends")


class Looper(Runner):
    def __init__(self, work: Work, counting: Counting) -> None:
        super().__init__(work, counting)
        self.actions[steps.Loop] = self._loop
        for kind in (steps.Roll, steps.Call, steps.Loop):
            self.actions[kind] = partial(self._regrouped, self.actions[kind])
        self.states: States | None = None  # those that are being gathered
        self._chains: dict[steps.Loop, _Chain] = {}

    def _regrouped(self, action: Callable[[Any, World], None], step: Any, world: World) -> None:
        if self.states and (type(step) is steps.Roll or not step.body.asks):
            self.states.regroup((self.calls, step), world)
        action(step, world)

    @contextmanager
    def gathering(self, states: States | None) -> Iterator[None]:
        outer, self.states = self.states, states
        try:
            yield
        finally:
            self.states = outer

    def _loop(self, step: steps.Loop, world: World) -> None:
        self.demand([*filter(None, [step.count]), *step.carried.values()], world)
        if step.count:
            self.demand([step.count], world, exactly=True)
            try:
                if self._doubled(step, world):
                    return
            except Retry:
                if step not in self.counting.plain:
                    raise
                self._chains.clear()  # the trial may have stopped half way through one
        targets, sources = [*step.carried], [*step.carried.values()]
        if step.count:
            targets, sources = [*targets, step.left], [*sources, step.count]  # type: ignore[list-item]
        world.bind(targets, sources, step.begun)
        if step.count or step.body.asks:
            self._turn_by_turn(step, world)
        else:
            if step not in self._chains:
                self._chains[step] = _Chain(self, step)
            self._chains[step].solve(world)
        world.drop(step.drops)

    def head(self, step: steps.Loop, world: World) -> None:
        """What is done before each turn of a loop that asks."""
        raise NotImplementedError

    def _turn_by_turn(self, step: steps.Loop, world: World) -> None:
        ended: list[World] = []
        turns = self._turns_apart(step, world)
        going: World | None = world.copy()
        is_long = (
            not step.body.asks
            and len(turns or range(world.known.get(step.left, 0))) > 2 * _MANY_TURNS
        )
        quick = Turns(step, lambda one: self._turn_alone(step, one)[0]) if is_long else None
        # A state must say how many turns are left.
        with suppress(Gone), self.gathering(None if turns else self.states):
            while going:
                if step.body.asks:
                    self.head(step, going)
                if quick and quick.would_pay(going):
                    left = going.known.get(step.left, 0)
                    self.work.expect(_MANY_TURNS * left)
                    quick.skip(going, turns or [(1, 0), *[(0, 1)] * (left - 1)])
                    done, going = self._turn_alone(step, going)[1], None
                else:
                    going, done = self.turn(step, going, turns.pop() if turns else None)
                for one in done:
                    one.drop([*step.drops, step.left])
                ended += done
        world.mix(ended)

    def _turn_alone(self, step: steps.Loop, world: World) -> tuple[World | None, list[World]]:
        with self.gathering(None):
            return self.turn(step, world)

    def _turns_apart(self, step: steps.Loop, world: World) -> list[tuple[int, int]] | None:
        """If the number of turns is tied to nothing else, it need not be followed as a slot.

        Gives for each turn, from the last, the weights of its being the last and of its not being.
        """
        table = world.home(step.left)
        if table is None or len(table.columns) > 1 or step.body.asks:
            return None
        counts, found, later = world.alone(step.left), [], 0
        self.work.hold(max(counts))
        for turns in range(max(counts), 0, -1):
            found.append((counts.get(turns, 0), later))
            later += counts.get(turns, 0)
        return found

    def turn(
        self, step: steps.Loop, world: World, shares: tuple[int, int] | None = None
    ) -> tuple[World | None, list[World]]:
        """The world that goes on, with its next values, and those that are done."""
        body, carried = step.body, [*step.carried]
        self.run(body, world)
        self.demand(body.results[:1], world)
        cases = world.split(body.results[0])
        going, done = cases.get(True), [cases[False]] if False in cases else []
        if shares:
            for one in done:
                one.scale(sum(shares))
            if going and shares[0]:
                done.append(going.copy())
                done[-1].scale(shares[0])
            going = going if shares[1] else None
        elif going and step.count:
            going, last = _counted_down(going, step.left)
            done += filter(None, [last])
        following, results = body.results[1 : 1 + len(carried)], body.results[1 + len(carried) :]
        handed = [self._hand_on(one, step.targets, results, body.spent) for one in done]
        going = going and self._hand_on(going, carried, following, body.spent)
        return going, [*filter(None, handed)]

    def _hand_on(
        self, world: World, targets: Sequence[Node], sources: Sequence[Node], spent: Sequence[Node]
    ) -> World | None:
        try:
            self.demand(sources, world)
        except Gone:
            return None
        world.bind(targets, sources, spent)
        return world

    def _doubled(self, step: steps.Loop, world: World) -> bool:
        """If every turn only adds to what it carries, the turns are a sum of like numbers."""
        body, carried = step.body, [*step.carried]
        if body.asks or not body.results or step in self.counting.plain or carried != step.growing:
            return False
        known = world.values([step.count, body.results[0], *step.carried.values(), *step.captures])  # type: ignore[list-item]
        following, results = body.results[1 : 1 + len(carried)], body.results[1 + len(carried) :]
        if not known or known[0] < _MANY_TURNS or not known[1] or not {*results} <= {*following}:
            return False
        turns, firsts, captured = known[0], known[2 : 2 + len(carried)], known[2 + len(carried) :]
        counters = [Counter(step, is_score=True) for _ in carried]
        starts = [self.counting.count(0, 1, counter, None) for counter in counters]
        trial = World(
            self.work, dict(zip([*carried, *step.captures], [*starts, *captured], strict=True))
        )
        self.run(body, trial)
        self.demand(following, trial)
        columns, weights, out_of = trial.spread(following)
        for column, counter, first in zip(columns, counters, firsts, strict=True):
            if isinstance(first, tuple | str) or not all(
                type(one) is Count and (one.of, one.scale, one.mean) == (counter, 1, None)
                for one in column
            ):
                self.counting.give_up(step)
        added = [[one.least for one in column] for column in columns]
        found = Spread([], [1], 1)
        if added:
            found = looking.summed(
                added,
                turns,
                lambda codes: sum_of(turns, reduced(gathered(codes, weights)), self.work),
            )
        sums = {
            slot: [first + one for one in column]
            for slot, first, column in zip(following, firsts, found.columns, strict=True)
        }
        world.scale(1, found.out_of)
        if sum(weights) != out_of:
            self.work.charge((turns * out_of.bit_length()) ** 2 >> 16)  # to reduce such a chance
            world.scale(*(Fraction(sum(weights), out_of) ** turns).as_integer_ratio())
        world.place(
            dict(zip(step.targets, map(sums.__getitem__, results), strict=True)),
            found.weights,
            False,
        )
        world.drop(step.drops)
        return True


def _counted_down(world: World, left: Node) -> tuple[World | None, World | None]:
    """The world that has turns left, and the one that has none."""
    if left in world.known:
        world.known[left] -= 1
        return (world, None) if world.known[left] else (None, world)
    table, more = world.take([left]), Node()
    fewer = [turns - 1 for turns in table.columns[left]]
    world.place(
        {**table.columns, left: fewer, more: [*map(bool, fewer)]}, table.weights, table.merged
    )
    cases = world.split(more)
    for case in cases.values():
        case.drop([more])
    return cases.get(True), cases.get(False)


class _Chain:
    """The states of one loop that does not ask. They serve each time that the loop is come to."""

    def __init__(self, runner: Looper, step: steps.Loop) -> None:
        self.runner, self.step = runner, step
        self.slots = [*step.carried, *step.captures]
        self.states = States(runner.work, runner.counting)
        self.heads, self.exits = Site(self.states, self.slots), Site(self.states, step.targets)
        self.rows: dict[int, Row] = {}  # of the ends
        self.counters = {
            at: Counter(one.key, step)
            for at, one in enumerate(step.carried)
            if one in step.growing and runner.counting.plain.isdisjoint([one.key, (one.key, step)])
        }
        self._spreads: dict[Any, Spread] = {}

    def solve(self, world: World) -> None:
        step, table = self.step, world.take(self.slots, merged=True)
        # What else is in the table stays as it is, but is tied to where the loop starts.
        kept = [
            slot for slot in table.columns if slot not in step.carried and slot not in step.drops
        ]
        groups: dict[Row, dict[Row, Weights[int]]] = defaultdict(lambda: defaultdict(dict))
        each = zip(
            world.rows(table, kept), world.rows(table, self.slots), table.weights, strict=True
        )
        self.runner.work.charge(10 * len(table.weights))
        for at, counter in self.counters.items():
            firsts = [least_of(one) for one in world.column(table, self.slots[at])]
            if numbers := [one for one in firsts if type(one) in (int, Fraction)]:
                self.runner.counting.thresholds.setdefault(counter.key, min(numbers))
        for others, row, weight in each:
            offsets, start = self._start(row)
            starts = groups[others][offsets]
            starts[start] = starts.get(start, 0) + weight
        counters = self._explore()
        rows = [(others, *one) for others, group in groups.items() for one in group.items()]
        spreads = [self._spread(starts, offsets, counters) for _, offsets, starts in rows]
        columns: Columns = dict(zip(kept, zip(*[row[0] for row in rows], strict=True), strict=True))
        weights = [sum(starts.values()) for _, _, starts in rows]
        world.expand(
            Table(columns, weights), range(len(rows)), dict(enumerate(spreads)), step.targets, ()
        )
        world.drop([*step.carried])

    def _start(self, row: Row) -> tuple[Row, int]:
        """A count that another loop is still adding to is left out until this one is done."""
        state = list(row)
        offsets: list[Any] = []
        for at, counter in self.counters.items():
            offsets.append(0)
            if type(count := row[at]) is Count:
                counter.goes_on |= not (count.of and count.of.is_score)
                state[at] = self.runner.counting.thresholds[counter.key]
                offsets[-1] = (count - state[at]) * self.runner.counting.sign(counter.key)
                if offsets[-1].scale < 0 or offsets[-1].least < 0:
                    self.runner.counting.give_up(counter.key)
        return tuple(offsets), self.heads[tuple(state)]

    def _explore(self) -> list[Counter]:
        states, step = self.states, self.step
        self.runner.counting.deciding = {
            one.key for one in step.carried if str(one.key) and one.following.high == inf
        } & self.runner.counting.plain
        while rows := states.counted(self.heads, self.counters):
            with suppress(Gone), self.runner.gathering(states):
                going, done = self.runner.turn(step, states.leaving(self.slots, rows))
                for one in done:
                    states.arrive(one, self.exits)
                if going:
                    states.arrive(going, self.heads)
        self.runner.counting.deciding = set()
        states.note_counts(rows := self.exits.taken())
        self.rows |= rows
        states.close()
        return states.kept_counts(self.counters.values())

    def _spread(self, starts: Weights[int], offsets: Row, counters: list[Counter]) -> Spread:
        starts = reduced(starts)
        if (key := (offsets, *starts.items())) not in self._spreads:
            shift = dict(zip(self.counters.values(), offsets, strict=True))
            for counter in self.states.restarted:
                if type(shift[counter]) is Count:
                    shift[counter].decides()
            ends, scale, is_endless = self.states.ends(starts, counters)
            if is_endless:
                self.runner.note(NEVER_ENDS)
            rows = [
                substituted(self.rows[end], {c: shift[c] + value for c, value in grown.items()})
                if grown
                else self.rows[end]
                for end, grown, _ in ends
            ]
            weights = [weight for _, _, weight in ends]
            self._spreads[key] = Spread(
                [*zip(*rows, strict=True)], weights, scale * sum(starts.values())
            )
        return self._spreads[key]
