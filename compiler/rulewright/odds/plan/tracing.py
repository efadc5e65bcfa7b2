"""Tracing the core's instructions, with the question's inputs known."""

from __future__ import annotations

import operator
from bisect import bisect_right
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from functools import partial
from typing import Any, Final, assert_never

from rulewright.base import limits
from rulewright.core import instructions as core
from rulewright.core.evaluation import within_limits
from rulewright.core.program import Program
from rulewright.model import expressions as ex
from rulewright.model.effects import May
from rulewright.model.keys import Choices, Else, Numbers
from rulewright.model.rules import Rule
from rulewright.odds.dice.heaps import Bag
from rulewright.odds.dice.weights import spread
from rulewright.odds.plan.calls import Calls
from rulewright.odds.plan.dataflow import Ask, Const, Node
from rulewright.odds.plan.entities import CUT_OFF, Who
from rulewright.odds.plan.expressions import Local, holds_entities, name_of
from rulewright.odds.plan.flow import Hidden
from rulewright.odds.plan.graph import EMPTY, NO, NONE, YES, hull
from rulewright.odds.plan.parts import Parts
from rulewright.values.plain import Duration, words
from rulewright.values.refusals import PastLimit, Refusal
from rulewright.values.types import BOOL, POOL, EnumType, Whole, innermost, present

ROW: Final = "0row"  # a further part of an outcome: the place of the row that was hit
_FEW_REPEATS = 4  # are written out
_INSTRUCTION_COST = 60


class Tracer(Calls):
    """`solves` says of a question's name whether its answer is left open."""

    def __init__(
        self,
        program: Program,
        asked: Rule,
        bag: Bag,
        parts: Parts,
        solves: Callable[[str], bool] | None,
    ) -> None:
        super().__init__(program, asked, bag)
        self.parts, self._solves = parts, solves

    def question(
        self, routine: core.Routine, inputs: Mapping[str, Any], parts: Sequence[str]
    ) -> list[Node]:
        """These parts of its outcome, and last whether a call was cut off."""
        found: list[Node] = []
        given = [self.const(self.given(inputs[one.name], one.name)) for one in routine.inputs]
        types = {name_of(slot): slot.type for slot in routine.outcome}

        def ask() -> None:
            self.depth = 0 if routine.name in self.pack.rules else -1
            outcome = self._in_place(routine, given, None)
            for name in parts:
                value = outcome.part(name)
                value = self.view(self.items(value), "total") if types.get(name) is POOL else value
                found.append(value := self.plain(value))
                if name in types and holds_entities(types[name]):
                    kind = self.pack.entities[str(innermost(types[name]))]
                    found[-1] = self.as_they_stand(value, kind)
            found.append(self.get(CUT_OFF))

        self.inside(self.root.body, ask)
        return found if not self.root.body.is_refused else [*[NONE] * len(parts), NO]

    def block(self, block: core.Block, is_top: bool = False) -> None:
        self.bag.work.charge(_INSTRUCTION_COST * len(block))
        if self.leaving is None:
            for one in block:
                self._instruction(one, is_top)
        else:
            self.in_turn([partial(self._instruction, one, is_top) for one in block])

    def _instruction(self, node: core.Instruction, is_top: bool) -> None:
        match node:
            case core.Set(explains=True):
                pass  # it is only for the words of an explanation
            case core.Set(slot, value, declares):
                key = Local(self.frame, name_of(slot))
                self.set(key, self.as_type(value, slot.type), bool(declares) and not is_top)
            case core.Fill(cells, across):
                fills = [partial(self._fill, head.slot, cell.expression) for head, cell in cells]
                self.branch(self.trace(across.place), fills) if across else self.in_turn(fills)
            case core.Branch(cases, otherwise):
                tests = [(case.test, partial(self.block, case.body)) for case in cases]
                self._first_that_holds(tests, partial(self.block, otherwise))
            case core.Choose():
                self._choose(node)
            case core.Do(call):
                self.call(call, NONE)
            case core.Store(entity, field, member, value):
                who, part = self.trace(entity), self.trace(member) if member else NONE
                store = partial(self.set, value=self.value(value))
                self.on_field(who, str(present(entity.type)), field, part, store)
            case core.For():
                self._for(node)
            case core.While(test, body):

                def turn() -> Node:
                    has_left = self.leavable(partial(self.block, body))
                    return self.branch(has_left, [partial(self.trace, test), lambda: NO])

                self.when(self.trace(test), lambda: self.loop(None, turn, self._tracks(body)))
            case core.Stop() | core.Restart():
                self.leave()
            case core.Again():
                self._again(node)
            case core.Ask():
                self._ask(node, is_top)
            case core.Refuse(message):
                raise Refusal(f"`{self.rule}`: {_as_written(message)}")
            case core.Gain(entity, condition, duration):
                who = self.trace(entity)
                gain = partial(self.gain, condition=condition, duration=self.trace(duration))
                self.on(who, str(present(entity.type)), gain)
            case core.Lose(entity, conditions):
                lose = partial(self.lose, conditions=conditions)
                self.on(self.trace(entity), str(present(entity.type)), lose)
            case core.Advance():
                self._advance(node)
            case _:
                assert_never(node)

    def _fill(self, slot: ex.RowCell, value: ex.Expression) -> None:
        self.set(Local(self.frame, name_of(slot)), self.as_type(value, slot.type))

    def _first_that_holds(
        self,
        cases: Sequence[tuple[ex.Expression, Callable[[], None]]],
        otherwise: Callable[[], None],
    ) -> None:
        for at, (test, action) in enumerate(cases):
            if (holds := self.trace(test)) is not NO:
                rest = partial(self._first_that_holds, cases[at + 1 :], otherwise)
                self.branch(holds, [rest, action])
                return
        otherwise()

    def _choose(self, node: core.Choose) -> None:
        def miss() -> None:
            raise Refusal(f"`{self.rule}` has no row for its roll")

        arms: list[Callable[[], None]] = [partial(self._arm, node, arm) for arm in node.arms]
        keys = [arm.key.match for arm in node.arms]
        rest = next((at for at, key in enumerate(keys) if isinstance(key, Else)), len(arms))
        if node.subject is None:
            tests = [(one.key.condition, arm) for one, arm in zip(node.arms, arms, strict=True)]
            self._first_that_holds([(t, arm) for t, arm in tests if t], [*arms, miss][rest])
            return
        if node.axis.by == "weight":
            place = self._by_weight(node.subject, keys)
        else:
            subject = self.trace(node.subject)
            place = self.op("row", _chooser(keys, rest), subject, bounds=(0, len(arms)), here=True)
        if not isinstance(place, Const) and rest == len(arms):
            # The proof has shown that there is a row, except in a pack that has not been proved.
            place = self.op(
                "row", partial(_below, len(arms)), place, bounds=(0, rest - 1), here=True
            )
        self.branch(place, [*arms, miss] if isinstance(place, Const) else arms)

    def _by_weight(self, total: core.Slot, keys: Sequence[Any]) -> Node:
        """Draws the row, and only then the face within it, as weights may run into millions."""
        runs = [key.runs[0] for key in keys]
        shares = [high - low + 1 for low, high in runs]
        (place,) = self.draw("row by weight", partial(spread, dict(enumerate(shares))))
        place.low, place.high = 0, len(runs) - 1
        below = self.select(place, [self.const(low - 1) for low, _ in runs])
        die = self.rolled(self.const(1), self.select(place, list(map(self.const, shares))))
        self.set(Local(self.frame, name_of(total)), self.total([below, self.view(die, "total")]))
        return place

    def _arm(self, node: core.Choose, arm: core.Arm) -> None:
        frame = self.frame
        if node.key and arm.row:
            self.set(Local(frame, ".key"), self.const(arm.key.text))
            self.set(Local(frame, ROW), row := self.const(arm.row.place))
            if frame.barred:
                is_barred = self.op("in", operator.contains, frame.barred, row)
                self.branch(
                    YES if arm.rolls_again else is_barred,
                    [partial(self.block, arm.body), self.leave],
                )
                return
        self.block(arm.body)

    def _tracks(self, body: core.Block) -> list[Hashable]:
        sets = [one for one in core.everything_in(body) if isinstance(one, core.Set)]
        declared = {name_of(one.slot) for one in sets if one.declares}
        keys = [Local(self.frame, name_of(one.slot)) for one in sets]
        return [key for key in keys if key.name not in declared and key in self.held]

    def _for(self, node: core.For) -> None:
        body, carries = partial(self.block, node.body), self._tracks(node.body)
        if node.variable is None:
            self._repeat(self.trace(node.turns), body, carries, node.body)
            return
        if isinstance(ends := node.turns, ex.Range) and ends.low and ends.high:
            items = self.span(self.trace(ends.low), self.trace(ends.high))
        else:
            items = self.items(self.trace(node.turns))
        self.each(items, node.variable.name, body, carries, holds_entities(node.variable.type))

    def _repeat(
        self, count: Node, body: Callable[[], None], carries: list[Hashable], code: core.Block = ()
    ) -> None:
        outer = self._certain_turns
        if not any(isinstance(one, core.Stop) for one in core.everything_in(code)):
            self._certain_turns *= int(max(count.low, 1))
        try:
            if self._certain_turns > limits.STEPS:
                raise PastLimit(f"the roll is past the limit of {limits.STEPS:,} steps")
            if (
                isinstance(count, Const)
                and count.value * self.turns <= _FEW_REPEATS
                and not (self._solves and self._may_ask(code))
            ):
                self.so_often(count.value, lambda: self.in_turn([body] * count.value))
            else:
                self.repeat(count, body, carries)
        finally:
            self._certain_turns = outer

    def _may_ask(self, code: core.Block) -> bool:
        """Then the turns are not written out, so that a player is told how many are left."""
        every = list(core.everything_in(code))
        operands = tuple([operand for one in every for operand in core.operands(one)])
        is_own = any(isinstance(one, core.Ask) for one in every)
        return is_own or May.ASK in self.program.effects.of(operands).may

    def _again(self, node: core.Again) -> None:
        frame, barred, texts = self.frame, Hidden(), Hidden()
        count = self.trace(node.count)
        inputs = [self.get(Local(frame, one.name)) for one in frame.routine.inputs]
        self.set(barred, self.const(frozenset()), declares=True)
        self.set(texts, EMPTY, declares=True)

        def once_more() -> None:
            outcome = self.enter(frame.routine, inputs, self.get(barred))
            if node.distinct:
                self.set(barred, self.op("with", _with, self.get(barred), outcome.part(ROW)))
            if node.texts:
                text = self.plain(self.single(outcome.part(".value")))
                self.set(texts, self.op("+", operator.concat, self.get(texts), text, checked=True))

        self._repeat(count, once_more, [barred, texts])
        if node.texts:
            joined = self.op("joined", _joined, self.get(texts), here=True)
            self.set(Local(frame, node.texts.name), joined)

    def _ask(self, node: core.Ask, is_top: bool) -> None:
        self.trace(node.words)
        options, answer = self.value(node.options), self.value(node.usual)
        name = node.slot.name
        if not (isinstance(options, Const) and self._covers(options.value, answer, node.slot)):
            refusal = Refusal(f"`{self.rule}`: the usual answer to `{name}` is not an option")
            self.require(self.op("in", operator.contains, options, answer, here=True), refusal)
        if self._solves and self._solves(name):
            held = {str(key): value for key, value in self.held.items() if str(key)}
            answer = self.add(Ask(name, _as_written(node.words), held), options, answer)
            answer.low, answer.high = hull([self.items(options)])
            self.asked(answer)
        self.set(Local(self.frame, name), answer, not is_top)

    def _covers(self, options: Collection[Any], usual: Node, slot: ex.Variable) -> bool:
        if slot.type is BOOL or isinstance(slot.type, EnumType):
            members = 2 if slot.type is BOOL else len(self.pack.enums[str(slot.type)].members)
            return len(set(options)) == members
        if not isinstance(slot.type, Whole) or usual.high - usual.low >= len(options):
            return False
        return set(options).issuperset(range(int(usual.low), int(usual.high) + 1))

    def _advance(self, node: core.Advance) -> None:
        entity, duration = self.trace(node.entity), self.trace(node.duration)
        if isinstance(node.duration, ex.Lasting):
            base: Node = self.const(node.duration.unit.base)
        else:
            base = self.op("unit", _base_of, duration, here=True)
            refusal = Refusal(f"`{self.rule}`: time cannot advance by `permanent`")
            self.require(self.op("is not", operator.is_not, base, NONE, here=True), refusal)
        steps = self.op("steps", _steps_of, duration, bounds=(0, float("inf")), here=True)
        bases = sorted({unit.base for unit in self.pack.units})

        def advance(who: Who, base: int) -> None:
            step = partial(self.pass_time, who, base)
            step() if steps is self.const(1) else self._repeat(steps, step, [])

        kind = str(present(node.entity.type))
        self.on(entity, kind, lambda who: self.by_cases(base, bases, partial(advance, who)))


def _chooser(keys: Sequence[Any], otherwise: int) -> Callable[[Any], int]:
    """From a value to the place of the first key that matches it."""
    named: dict[Any, int] = {}
    runs = []
    for place, key in enumerate(keys):
        if isinstance(key, Choices):
            named = dict.fromkeys(key.values, place) | named
        elif isinstance(key, Numbers):
            runs += [(low, None if high is None else high + 1, place) for low, high in key.runs]
    if not runs:
        return lambda value: named.get(value, otherwise)
    edges = sorted({edge for *ends, _ in runs for edge in ends if edge is not None})
    places = [otherwise] * (len(edges) + 1)
    for low, past, place in reversed(runs):
        start = 0 if low is None else bisect_right(edges, low)
        end = len(places) if past is None else bisect_right(edges, past)
        places[start:end] = [place] * (end - start)
    return lambda value: places[bisect_right(edges, value)]


def _below(rows: int, place: int) -> int:
    if place >= rows:
        raise Refusal("no row has the roll")
    return place


def _with(rows: frozenset[int], row: int) -> frozenset[int]:
    return rows | {row}


def _joined(texts: tuple[str, ...]) -> Any:
    return within_limits("; ".join(map(words, texts)))


def _base_of(duration: Duration) -> int | None:
    return duration.unit.base if duration.unit else None


def _steps_of(duration: Duration) -> int:
    return duration.length[1]


def _as_written(text: ex.Expression) -> str:
    if isinstance(text, ex.Template):
        return "".join(p if isinstance(p, str) else f"{{{p.source}}}" for p in text.parts)
    return str(text.value) if isinstance(text, ex.Constant) else ""
