"""Taking a world through the steps of a plan."""

from __future__ import annotations

import operator
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache, partial
from itertools import compress
from typing import Any, TypeAlias

from rulewright.odds.dice.heaps import Die
from rulewright.odds.dice.weights import Spread, gathered, reduced
from rulewright.odds.engine import columns, sums
from rulewright.odds.engine.columns import QUICK, Fault
from rulewright.odds.engine.counts import Count, Counting, Undecided
from rulewright.odds.engine.world import Gone, Row, Table, World
from rulewright.odds.plan import steps
from rulewright.odds.plan.dataflow import Const, Node, held_in
from rulewright.odds.plan.graph import SELECT
from rulewright.odds.plan.steps import Block, Step
from rulewright.odds.plan.wholes import SHORTCUTS
from rulewright.odds.work import Work
from rulewright.values.refusals import Refusal

Run: TypeAlias = Callable[[Block, World], None]
_STEP_COST = 25
_MANY_PAIRS = 200  # of two tables, from which it pays not to join them
_ADDITIONS = (operator.add, operator.sub)
_NOTHING = Spread((), (), 1)


class Runner:
    """Runs all but loops and questions, which are its subclass's."""

    def __init__(self, work: Work, counting: Counting) -> None:
        self.work, self.counting = work, counting
        self.reasons: dict[str, Refusal] = {}
        self.calls: tuple[Step, ...] = ()  # those that are being run in their caller's world
        self._has_faults = False
        self._ended: dict[tuple[Block, Row], World | None] = {}
        self._spreads: dict[Block, dict[Row, Spread]] = {}
        self._spent: dict[Block, int] = defaultdict(int)
        self._closures: dict[tuple[Step, Row], Any] = {}
        self.actions: dict[type, Callable[[Any, World], None]] = {
            steps.Compute: self._compute,
            steps.Roll: self._roll,
            steps.Branch: self._branch,
            steps.Call: self._call,
            steps.Close: self._close,
            steps.Refuse: self._refuse,
            steps.Demand: self._demand,
            steps.Load: sums.load,
            steps.Unload: sums.unload,
        }

    def run(self, block: Block, world: World) -> None:
        self.work.charge(_STEP_COST * (1 + len(block.steps)))
        if block.unused:
            world.drop(block.unused)
        for step in block.steps:
            if world.sums and type(step) is not steps.Compute:
                is_local = type(step) in (steps.Roll, steps.Call) and not (
                    type(step) is steps.Call and step.body.asks
                )
                sums.add_up(step.reads if is_local else [*world.sums], world)
            self.actions[type(step)](step, world)
        if world.sums:
            sums.add_up([*world.sums], world)

    def note(self, refusal: Refusal | Undecided) -> None:
        if isinstance(refusal, Undecided):
            raise refusal
        self.reasons.setdefault(str(refusal), refusal)

    def _refuse(self, step: steps.Refuse, _: World) -> None:
        self.note(step.refusal)
        raise Gone

    def _demand(self, step: steps.Demand, world: World) -> None:
        self.demand(step.reads, world)
        world.drop(step.drops)

    def demand(self, slots: Iterable[Node], world: World, exactly: bool = False) -> None:
        """Refuses where any is a `Fault`. With `exactly`, none may be a `Count`."""
        for slot in slots if self._has_faults or (exactly and self.counting.is_used) else ():
            table = world.home(slot)
            values = table.columns[slot] if table else [world.known.get(slot)]
            for count in held_in(tuple(values), Count) if exactly else ():
                count.decides()
            if Fault in set(map(type, values)):
                for fault in {value for value in values if type(value) is Fault}:
                    self.note(fault.refusal)
                if not table:
                    raise Gone
                sound = [type(value) is not Fault for value in values]
                part = world.take([slot]).part(lambda whole, sound=sound: [*compress(whole, sound)])  # type: ignore[misc]
                world.place(part.columns, part.weights, part.merged)

    # Operations

    def _compute(self, step: steps.Compute, world: World) -> None:
        known, table = world.known, None
        given: list[Any] = []
        varies = []
        for slot in step.reads:
            if slot in known:
                given.append(known[slot])
                varies.append(False)
            elif type(slot) is Const:
                given.append(slot.value)
                varies.append(False)
            elif (table := table or world.home(slot)) and slot in table.columns:
                given.append(table.columns[slot])
                varies.append(True)
            else:
                self._across_tables(step, world)
                return
        if table is None:
            known[step.op] = self._once(step, given)
        else:
            found = self._for_all(step, given, varies)
            world.tables.remove(table)
            world.place({**table.columns, step.op: found}, table.weights, table.merged, step.drops)
        if step.drops:
            world.drop(step.drops)

    def _across_tables(self, step: steps.Compute, world: World) -> None:
        if step.op.function in _ADDITIONS and sums.put_off(step, world):
            return
        sums.add_up(step.reads, world)
        if self._without_joining(step, world):
            world.drop(step.drops)
            return
        table = world.take(step.reads)
        world.place(table.columns.copy(), table.weights, table.merged)
        self._compute(step, world)

    def _once(self, step: steps.Compute, values: list[Any]) -> Any:
        op = step.op
        if op.function in QUICK and not (op.checked or self._has_faults or self.counting.is_used):
            with suppress(ZeroDivisionError):
                return op.function(*values)
        found = columns.with_care(op, *values)
        self._has_faults |= type(found) is Fault
        if type(found) is tuple or type(found) is str:
            self.work.charge(len(found) // (1 if type(found) is tuple else 16))
        return found

    def _for_all(self, step: steps.Compute, given: list[Any], varies: list[bool]) -> Any:
        if not (self._has_faults or self.counting.is_used) or not self._needs_care(given, varies):
            try:
                return columns.for_all(step.op, given, varies, self.work)
            except (Refusal, ZeroDivisionError):
                self._has_faults = True
        found = columns.by_distinct(partial(columns.with_care, step.op), given, varies, self.work)
        self.work.charge(2 * len(found))
        self._has_faults = self._has_faults or Fault in set(map(type, found))
        return found

    def _needs_care(self, given: list[Any], varies: list[bool]) -> bool:
        kinds = [
            set(map(type, one if is_ else [one])) for one, is_ in zip(given, varies, strict=True)
        ]
        odd = {Fault, Count, tuple} if self.counting.is_used else {Fault}
        return not all(map(odd.isdisjoint, kinds))

    def _without_joining(self, step: steps.Compute, world: World) -> bool:
        """Some operations on independent values need not try every pair."""
        op = step.op
        if len(world.tables) < 2 or (op.label != SELECT and op.function not in SHORTCUTS):
            return False
        tables = [table for table in dict.fromkeys(map(world.home, step.reads)) if table]
        if len(tables) < 2 or len(tables[-1].weights) * len(tables[-2].weights) < _MANY_PAIRS:
            return False
        if op.label == SELECT:
            if len(tables) > 2:
                sums.add_up([*world.sums], world)
                world.mix(self.selections(step, world))
            return len(tables) > 2
        if any(len(table.columns) > 1 for table in tables) or len(step.drops) < 2:
            return False
        if any(set(map(type, *table.columns.values())) != {int} for table in tables):
            return False
        left, right = map(world.alone, step.reads)
        found = SHORTCUTS[op.function](left, right, self.work)
        world.place({op: found}, found.values(), True)
        return True

    def selections(self, step: steps.Compute, world: World) -> list[World]:
        """A world for each value that is selected. It uses this one up."""
        cases = world.split(step.reads[0])
        for place, case in cases.items():
            chosen = Const(place) if type(place) is Fault else step.reads[1 + place]  # type: ignore[operator]
            case.bind(step.targets, [chosen], step.drops)
        return [*cases.values()]

    # Dice

    def _roll(self, step: steps.Roll, world: World) -> None:
        def kernel(values: Row) -> Spread:
            self.work.charge(_STEP_COST)
            try:
                return step.draw.kernel(*values)
            except Refusal as refusal:
                self.note(refusal)
                return _NOTHING

        self.demand(step.reads, world, exactly=True)
        if (values := world.values(step.reads)) is None:
            self._by_cases(step, world, world.take(step.reads, merged=True), kernel)
            return
        found = kernel(tuple(values))
        world.out_of *= found.out_of
        world.place(dict(zip(step.targets, found.columns, strict=False)), found.weights, True)
        world.drop(step.drops)

    def _by_cases(
        self, step: Step, world: World, table: Table, spread: Callable[[Row], Spread]
    ) -> None:
        varying = [slot for slot in step.reads if slot in table.columns]
        cases = table.columns[varying[0]] if len(varying) == 1 else [*world.rows(table, varying)]
        distinct = dict.fromkeys(cases)
        parts = [distinct] if len(varying) == 1 else zip(*distinct, strict=True)
        rows = world.rows(Table(dict(zip(varying, parts, strict=True)), distinct), step.reads)  # type: ignore[arg-type]
        spreads = dict(zip(distinct, map(spread, rows), strict=True))
        world.expand(table, cases, spreads, step.targets, step.drops)
        world.drop(step.drops)

    def _close(self, step: steps.Close, world: World) -> None:
        def result(known: dict[Node, Any]) -> Spread:
            self.run(step.body, inner := World(self.work, known))
            self.demand(step.body.results, inner, exactly=True)
            return inner.spread(step.body.results)

        def closed(values: Row) -> Spread:
            if (step, values) not in self._closures:
                known, made = dict(zip(step.reads, values, strict=True)), _NOTHING
                try:
                    if given := step.parameter:
                        made = cache(
                            lambda item: next(iter(result({**known, given: item}).columns[0]))
                        )  # type: ignore[assignment]
                    else:
                        (faces,), weights, _ = result(known)
                        made = Die(reduced(gathered(faces, weights)))  # type: ignore[assignment]
                    made = Spread([[made]], [1], 1)
                except Gone:
                    pass
                self._closures[step, values] = made
            return self._closures[step, values]  # type: ignore[no-any-return]

        self.demand(step.reads, world, exactly=True)
        self._by_cases(step, world, world.take(step.reads, merged=True), closed)

    # Branches and calls

    def _branch(self, step: steps.Branch, world: World) -> None:
        world.mix(self.arms(step, world, self.run))
        world.drop(step.drops)

    def arms(self, step: steps.Branch, world: World, run: Run) -> list[World]:
        """The worlds that come out of them. It uses this one up."""
        self.demand([step.place], world)
        ended = []
        for place, case in world.split(step.place).items():
            arm = step.arms[place]  # type: ignore[call-overload]
            try:
                run(arm, case)
                self.demand(arm.results, case)
            except Gone:
                continue
            case.bind(step.targets, arm.results, arm.spent)
            ended.append(case)
        if not ended:
            raise Gone
        return ended

    def _call(self, step: steps.Call, world: World) -> None:
        """Once for each case, and remembered; or, while that seems dearer, on all at once."""
        body = step.body
        if not body.asks:
            if (values := world.values(step.reads)) is not None:
                if (ended := self._end_of(body, tuple(values))) is None:
                    raise Gone
                world.install(ended, step.targets, body.results)
                world.drop(step.drops)
                return
            if self._are_cases_cheaper(step, world):
                table = world.take(step.reads, merged=True)
                self._by_cases(step, world, table, partial(self._spread_of, body))
                return
        self.in_place(step, world, self.run)

    def in_place(self, step: steps.Call, world: World, run: Run) -> None:
        body, before, outer = step.body, self.work.done, self.calls
        world.bind(body.reads, step.reads, [slot for slot in step.drops if slot in step.reads])
        self.calls += (step,)
        try:
            run(body, world)
        finally:
            self.calls = outer
            self._spent[body] += self.work.done - before
        world.bind(step.targets, body.results, body.spent)
        world.drop(step.drops)

    def _are_cases_cheaper(self, step: steps.Call, world: World) -> bool:
        if not step.name:
            return True
        cases, each = 1, _STEP_COST * (4 + 2 * len(step.body.steps))
        allowed = (self._spent[step.body] + each) // each + len(self._spreads.get(step.body, ()))
        for table in {table: None for table in map(world.home, step.reads) if table}:
            read = [table.columns[slot] for slot in step.reads if slot in table.columns]
            if len(read) > 1 and max([len(set(column)) for column in read]) > allowed:
                return False
            self.work.charge(len(table.weights) * len(read) // 8)
            cases *= len(set(zip(*read, strict=True) if len(read) > 1 else read[0]))
        return cases <= allowed and len(step.targets) < 8

    def _end_of(self, body: Block, values: Row) -> World | None:
        if (body, values) not in self._ended:
            world: World | None = World(self.work, dict(zip(body.reads, values, strict=True)))
            try:
                self.run(body, world)  # type: ignore[arg-type]
                world.settle()  # type: ignore[union-attr]
            except Gone:
                world = None
            self._ended[body, values] = world
        return self._ended[body, values]

    def _spread_of(self, body: Block, values: Row) -> Spread:
        known = self._spreads.setdefault(body, {})
        if (found := known.get(values)) is None:
            ended = self._end_of(body, values)
            found = known[values] = ended.copy().spread(body.results) if ended else _NOTHING
        return found
