"""Tracing calls: in place, or once for all the calls that are alike."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Sequence
from functools import partial
from typing import Any, NamedTuple

from rulewright.base import limits
from rulewright.core import instructions as core
from rulewright.core.program import Program
from rulewright.model import expressions as ex
from rulewright.model.effects import May
from rulewright.model.rules import Rule
from rulewright.odds.dice.heaps import Bag
from rulewright.odds.plan.dataflow import Call, Const, Node, Outcome, Parameter, Routine
from rulewright.odds.plan.entities import CUT_OFF, Cell, Who, bound
from rulewright.odds.plan.expressions import Frame, Local, holds_entities
from rulewright.odds.plan.flow import Traced
from rulewright.odds.plan.graph import NONE, YES
from rulewright.odds.plan.items import Items
from rulewright.odds.plan.lists import Lists
from rulewright.values.refusals import PastLimit
from rulewright.values.types import POOL, ListType, OutcomeType, Whole

_CALL_COST = 200
_MOST_COPIES = 64  # of one small routine, that are traced where they are called
_MOST_VERSIONS = 32  # of one routine, for different constants


class _Shared(NamedTuple):
    """A routine that was traced apart from its callers."""

    routine: Routine
    traced: Traced
    height: int  # how much deeper its own calls go
    asks: bool
    risks: int
    rolls: int


class _Known(NamedTuple):
    """Entities, which are the same for a routine whichever node holds them."""

    value: Any


class Calls(Lists):
    def __init__(self, program: Program, asked: Rule, bag: Bag) -> None:
        super().__init__(program, asked, bag)
        self._open: dict[str, int] = {}  # the calls of each rule that has a `limit`
        self._shared: dict[Hashable, _Shared] = {}
        self._copies: dict[str, int] = defaultdict(int)
        self._deepest = 0
        self._certain_turns = 1

    def block(self, block: core.Block, is_top: bool = False) -> None:
        raise NotImplementedError

    def call(self, node: ex.Call, unmade: Node | None = None) -> Node:
        routine = self.program.rule(node.rule)
        types = {one.name: one.type for one in routine.inputs}
        given = {one.name: self.as_type(one.value, types[one.name]) for one in node.arguments}
        for one in node.arguments:
            self.check(one, given[one.name], types[one.name], node.rule)
        if unmade and routine.limit is not None and self._open.get(node.rule, 0) >= routine.limit:
            self.set(CUT_OFF, YES)
            return unmade
        arguments = [
            given.get(one.name) or self.const(one.default and one.default.value)
            for one in routine.inputs
        ]
        return self.enter(routine, arguments)

    def run_block(self, routine: core.Routine, who: Who) -> None:
        self.enter(routine, [self.const(who)])

    def enter(
        self, routine: core.Routine, arguments: Sequence[Node], barred: Node | None = None
    ) -> Outcome:
        is_small = routine.kind in ("formula", "reader")
        has_dice = any(isinstance(one, Items) and not one.settled for one in arguments)
        if is_small or has_dice or _gives_dice(routine):
            self._copies[routine.name] += 1
            is_small = self._copies[routine.name] <= _MOST_COPIES
        if is_small or self.depth <= 0 or self._gives_new_entities(routine):
            return self._in_place(routine, arguments, barred)
        return self._apart(routine, [*arguments, *[barred] * bool(barred)])  # type: ignore[list-item]

    def _gives_new_entities(self, routine: core.Routine) -> bool:
        """Then each call needs its own."""
        return (
            routine.name in self.pack.rules
            and any(holds_entities(s.type) or type(s.type) is OutcomeType for s in routine.outcome)
            and May.MAKE in self.program.effects.of_rule(routine.name).may
        )

    def _in_place(
        self, routine: core.Routine, arguments: Sequence[Node], barred: Node | None
    ) -> Outcome:
        outer = getattr(self, "frame", None), self.rule, self.leaving, self.depth, self._open
        frame = self.frame = Frame(routine)
        frame.barred, self.leaving, self.depth = barred, None, self.depth + 1
        self._deepest = max(self._deepest, self.depth)
        if routine.kind not in ("reader", "block") and (self.depth or not self.rule):
            self.rule = routine.name
        if routine.limit is not None and not barred:
            self._open = {**self._open, routine.name: self._open.get(routine.name, 0) + 1}
        try:
            if self.depth > limits.CALL_DEPTH:
                raise PastLimit(f"calls are nested past the limit of {limits.CALL_DEPTH}")
            for one, value in zip(routine.inputs, arguments, strict=True):
                self.bind(one.name, value)
            self._body(routine, barred)
        finally:
            self.frame, self.rule, self.leaving, self.depth, self._open = outer  # type: ignore[assignment]
        parts: dict[Hashable, Node] = {}
        for key in [key for key in self.before if type(key) is Local and key.frame is frame]:
            parts[key.name] = self.held.pop(key, NONE)
            del self.before[key]
        return Outcome(lambda name: parts.get(name, NONE))

    def _body(self, routine: core.Routine, barred: Node | None) -> None:
        body = partial(self.block, routine.body, is_top=True)
        restarts = routine.headings or routine.kind in ("table", "check")
        if barred or (restarts and any(map(_restarts, routine.body))):
            self.loop(None, lambda: self.leavable(body), None)
        else:
            body()

    def _apart(self, source: core.Routine, arguments: list[Node]) -> Outcome:
        is_general = self._copies[f"{source.name} apart"] > _MOST_VERSIONS
        forms = [self.forms(one) for one in arguments]

        def known(at: int) -> Hashable:
            first = forms[at][0]
            are_entities = at < len(source.inputs) and holds_entities(source.inputs[at].type)
            if isinstance(first, Const) and (are_entities or not is_general):
                return _Known(first.value) if are_entities else first
            return len(forms[at]), *(self.candidates(first) if are_entities else ())

        knowns = list(map(known, range(len(forms))))
        key = (source.name, *knowns, frozenset(self._open.items()))
        shared = self._shared.get(key)
        if shared is None or self.depth + shared.height > limits.CALL_DEPTH:
            shared = self._shared.get((key, self.depth)) or self._trace_apart(source, knowns)
            is_cut_short = self.depth + shared.height > limits.CALL_DEPTH
            self._shared[(key, self.depth) if is_cut_short else key] = shared
        routine, start = shared.routine, self.count
        self._deepest = max(self._deepest, self.depth + shared.height)
        self.risks, self.rolls = self.risks + shared.risks, self.rolls + shared.rolls
        given = {
            parameter: self.get(place) if type(place) is Cell else forms[place[0]][place[1]]  # type: ignore[index]
            for place, parameter in routine.parameters.items()
        }
        self.bag.work.charge(_CALL_COST + 4 * len(given) + 16 * len(shared.traced.changes))
        call = self.add(Call(routine, given))
        self.asked(call) if shared.asks else None
        self.closed(call, [routine.body], start, False)

        def bring(value: Node) -> Node:
            if type(value) is Const or type(value) is Parameter:
                return given[value] if type(value) is Parameter else value
            return self.output(call, value)

        for place, value in shared.traced.changes.items():
            if not (isinstance(place, Cell) and place.who and place.who.home is routine):
                before = routine.parameters.get(place)
                if before and not call.asks and (added := self.added_to(before, value)):
                    self.set(place, self.whole("+", given[before], bring(added), here=True))
                else:
                    self.set(place, bring(value))
        return self.brought(shared.traced.result or NONE, bring)  # type: ignore[return-value]

    def _trace_apart(self, source: core.Routine, knowns: list[Any]) -> _Shared:
        self._copies[f"{source.name} apart"] += 1
        outer = self.routine, self.held, self.turns, self._certain_turns, self.last_ask
        before = self._deepest, self.risks, self.rolls
        routine = self.routine = Routine(source.name, self.bag.work)
        self.held, self.turns, self._certain_turns, self.last_ask = {}, 1, 1, 0
        self._deepest = self.depth

        def argument(at: int, known: Any) -> Node:
            if isinstance(known, Const | _Known):
                return known if isinstance(known, Const) else self.const(known.value)
            for form in range(known[0]):
                parameter = routine.parameters[at, form] = self.add(Parameter())
                parameter.entities = known[1:]
                bound(parameter, source.inputs[at].type) if at < len(source.inputs) else None
            return self.from_forms([routine.parameters[at, form] for form in range(known[0])])

        def body() -> Node:
            given, count = [argument(*one) for one in enumerate(knowns)], len(source.inputs)
            return self._in_place(source, given[:count], given[-1] if given[count:] else None)

        traced = self.inside(routine.body, body)
        height, asks = self._deepest - self.depth, bool(self.last_ask)
        shared = _Shared(
            routine, traced, height, asks, self.risks - before[1], self.rolls - before[2]
        )
        self.routine, self.held, self.turns, self._certain_turns, self.last_ask = outer
        self._deepest, self.risks, self.rolls = before
        return shared._replace(risks=int(shared.risks > 0), rolls=int(shared.rolls > 0))


def _gives_dice(routine: core.Routine) -> bool:
    """Then its caller may want to see them a little at a time."""
    types = [slot.type for slot in routine.outcome if type(slot) is ex.Result]
    return routine.kind == "effect" and any(
        one is POOL or (type(one) is ListType and type(one.item) is Whole) for one in types
    )


def _restarts(node: core.Instruction) -> bool:
    return isinstance(node, core.Restart) or (
        isinstance(node, core.Choose)
        and any(_restarts(one) for arm in node.arms for one in arm.body)
    )
