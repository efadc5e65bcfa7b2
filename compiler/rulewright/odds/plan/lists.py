"""Going over a list: item by item, as a loop, or as one change to all its items."""

from __future__ import annotations

import operator
from collections.abc import Callable, Hashable, Sequence
from functools import partial
from math import inf
from typing import Any, TypeAlias

from rulewright.base import limits
from rulewright.core.evaluation import within_limits
from rulewright.model import expressions as ex
from rulewright.model.walk import find
from rulewright.odds.dice import views
from rulewright.odds.plan import items as it
from rulewright.odds.plan.dataflow import Closure, Const, Node, Op, Parameter, Region, reach
from rulewright.odds.plan.entities import Cell
from rulewright.odds.plan.expressions import MANY_ROLLS, Expressions, holds_entities, if_there
from rulewright.odds.plan.flow import Action, Hidden
from rulewright.odds.plan.graph import EMPTY, NO, YES, ZERO, hull
from rulewright.odds.plan.items import Items
from rulewright.odds.plan.wholes import Bounds
from rulewright.odds.work import TooMuchWork
from rulewright.values.refusals import Refusal
from rulewright.values.types import Whole

# Traces an item in some form, or gives something else where the test leaves it out.
Kept: TypeAlias = Callable[[Node, Callable[[Node], Node]], Node]

# A loop is written out turn by turn if it has so few, as then each item is known.
_FEW_TURNS, _FEW_UNCERTAIN_TURNS, _FEW_IN_ALL = 300, 12, 5_000
_MANY_CONSTANTS = 16
_SAFE_SUM = limits.LARGEST_NUMBER // 2  # so that adding to it is seen not to pass the limit


class Lists(Expressions):
    turns = 1  # of all the loops around here that are written out

    def turns_of(self, items: Items, most: float = _FEW_TURNS) -> list[tuple[Node, Action]] | None:
        """Each item with whether the list has it, or None if there are too many."""
        if items.most > most:
            return None
        if isinstance(items, it.Single):
            return [(YES, lambda: items.inputs[0])]
        if isinstance(items, it.Joined) and not items.reordered:
            parts = [self.turns_of(self.items(part), most) for part in items.inputs]
            if None not in parts:
                return [turn for part in parts for turn in part or ()]
        if isinstance(items, it.Chosen) and len(items.parts) == 2 and not items.parts[0].most:
            only = items.parts[1]
            if only.most == 1 and only.region.depth <= items.region.depth and only.settled:
                test, turns = items.switch.inputs[0], self.turns_of(only) or []
                return [(self.select(test, [NO, has]), one) for has, one in turns]
        size = self.size(items)
        if size.low < items.most > _FEW_UNCERTAIN_TURNS and most == _FEW_TURNS:
            return None

        def item(place: int, has: Node) -> Node:
            if isinstance(items, it.Span):
                return self.whole("+", items.inputs[0], self.const(place))
            found = self.item(items, self.const(place + 1))
            if has is YES:
                return found
            return self.op("present", if_there, has, found, bounds=hull([found]), here=True)

        places = range(int(max(min(items.most, size.high), 0)))
        tests = [self.whole(">", size, self.const(at)) for at in places]
        return [(has, partial(item, at, has)) for at, has in enumerate(tests)]

    def each(
        self, items: Items, name: str, body: Action, carries: Sequence[Hashable], are_entities: bool
    ) -> None:
        def turn(has: Node, item: Action) -> None:
            self.when(has, lambda: self.bind(name, item()) or body())

        is_pool = items.most > 1 and not (are_entities or self._has_own_items(items))
        if is_pool and carries and self._as_totals(items, name, body, carries):
            return
        if (turns := self._written_out(items, are_entities)) is not None:
            self.so_often(len(turns), lambda: self.in_turn([partial(turn, *t) for t in turns]))
            return
        is_span, rest = isinstance(items, it.Span), Hidden(f"the next {name}")
        self.set(rest, items.inputs[0] if is_span else self.plain(items), declares=True)

        def next_turn() -> Node | None:
            item = left = self.get(rest)
            if is_span:
                self.set(rest, self.op("next", _next, left, here=True))
            else:
                item = self.op(
                    "first", operator.itemgetter(0), left, bounds=hull([items]), here=True
                )
                self.set(
                    rest, self.op("rest", operator.itemgetter(slice(1, None)), left, here=True)
                )
            self.bind(name, item)
            return body()

        self.repeat(self.size(items), next_turn, [rest, *carries])

    def _as_totals(self, items: Items, name: str, body: Action, keys: Sequence[Hashable]) -> bool:
        """If a turn only adds to these numbers, by its item alone, each gains one total."""
        before = {key: self.get(key) for key in keys}
        totals: dict[Hashable, Node] = {}
        only_adds = True

        def added(key: Hashable, _: Node, form: Callable[[Node], Node]) -> Node:
            nonlocal only_adds
            first, starts = self.count, {one: self.add(Parameter()) for one in keys}
            for one, start in starts.items():
                start.low, start.high = -_SAFE_SUM, _SAFE_SUM
                self.set(one, start)
            term = self.leavable(body) is NO and self.added_to(starts[key], self.get(key))
            read = reach([term], lambda one: one.number > first) if term else {}
            # A closure cannot take in a count that has no bound.
            is_open = any(0 < one.number <= first and one.high == inf for one in read)
            only_adds &= bool(term) and not is_open and read.keys().isdisjoint(starts.values())
            for one, old in before.items():
                self.set(one, old)
            return form(term if term and only_adds else ZERO)

        for key, old in before.items():
            found = self._as_one_change(name, items, partial(added, key), False)
            if not (only_adds and found):
                return False
            if not _magnitude(old) + items.most * _magnitude(found) <= _SAFE_SUM:
                return False
            if _magnitude(found):  # or it is left as it is, and may be no number
                totals[key] = self.view(self.items(found), "total")
        for key, total in totals.items():
            self.set(key, self.whole("+", before[key], total, here=True))
        return True

    def _written_out(self, items: Items, must: bool) -> list[tuple[Node, Action]] | None:
        if must:
            return self.turns_of(items, limits.LIST_LENGTH)
        return self.turns_of(items) if items.most * self.turns <= _FEW_IN_ALL else None

    def so_often(self, turns: int, action: Action) -> None:
        outer, self.turns = self.turns, self.turns * max(turns, 1)
        try:
            self.leavable(action)
        finally:
            self.turns = outer

    def repeat(self, count: Node, body: Action, carries: Sequence[Hashable]) -> None:
        def turn() -> Node:
            return self.negation(self.leavable(body))

        self.when(self.whole(">", count, ZERO), lambda: self.loop(count, turn, carries))

    def comprehension(self, node: ex.Comprehension) -> Node:
        items, name = self.items(self.trace(node.items)), node.variable
        are_entities = holds_entities(node.item.type) or holds_entities(node.items.type)

        def kept(otherwise: Node, form: Callable[[Node], Node]) -> Node:
            test = self.trace(node.where) if node.where else YES
            return self.branch(test, [lambda: otherwise, lambda: form(self.trace(node.item))])

        if items.most > 1 and not are_entities:
            found_now: Node | None = None
            if not node.where and all(one.name != name for one in find(node.item, ex.Variable)):
                if die := self._closure(None, lambda: self.value(node.item)):
                    found_now = self.rolled(self.size(items), die)
            elif not self._has_own_items(items) or items.most > _MANY_CONSTANTS:
                found_now = self._as_one_change(name, items, kept, bool(node.where))
            found_now = found_now or self._as_mixed_pool(node, items)
            if isinstance(found_now, Items):
                found_now.are_whole = isinstance(node.item.type, Whole)
            if found_now:
                return found_now

        def part() -> Items:
            return self.items(kept(EMPTY, self.single))

        def turn(has: Node, item: Action) -> Node:
            return self.branch(has, [lambda: EMPTY, lambda: self.bind(name, item()) or part()])

        if (turns := self._written_out(items, are_entities)) is not None:
            found: list[Node] = []
            self.so_often(len(turns), lambda: found.extend([turn(*one) for one in turns]))
            return self.joined([self.items(one) for one in found])
        if are_entities:
            raise TooMuchWork("exact odds cannot follow a list of entities of any length")
        self.set(so_far := Hidden(), self.items(EMPTY), declares=True)

        def add() -> None:
            new = part()
            self.set(so_far, self.joined([self.items(self.get(so_far)), new]))

        self.each(items, name, add, [so_far], False)
        return self.get(so_far)

    def _as_mixed_pool(self, node: ex.Comprehension, items: Items) -> Items | None:
        """If it makes a roll for each of some constants, and reads nothing else."""
        is_fixed = items.region.depth < 0 and items.most >= MANY_ROLLS and not node.where
        if not (is_fixed and isinstance(node.item.type, Whole) and any(find(node.item, ex.Dice))):
            return None

        def roll(item: Action) -> Node:
            return self.bind(node.variable, item()) or self.value(node.item)

        parts = []
        for _, item in self._written_out(items, False) or ():
            die = self._closure(None, partial(roll, item))
            if not die or any(one.region.depth >= 0 for one in die.captures()):
                return None
            parts.append(self.rolled(self.const(1), die))
        return self.joined(parts) if parts else None

    def _as_one_change(self, name: str, items: Items, kept: Kept, filters: bool) -> Node | None:
        """The list as one change to all its items, if that neither rolls nor may be refused."""
        bounds: list[Bounds] = []

        def form(item: Node) -> Node:
            bounds.append(hull([item]))
            return self.plain(item)

        dropped = self.const(views.DROPPED)
        if not (change := self._closure((name, items), lambda: kept(dropped, form))):
            return None
        nodes = sorted(reach(change.inputs), key=lambda one: one.number)
        is_known = isinstance(items, it.Plain) and type(items.in_order) is Const
        if is_known and (results := self._for_constants(change, nodes, items.inputs[0].value)):
            return self.const(within_limits(tuple([r for r in results if r is not views.DROPPED])))
        if not bounds or self._has_own_items(items):
            return None
        faces = it.faces_of(items)
        if faces and (results := self._for_constants(change, nodes, faces)):
            table = self.const(views.Table(dict(zip(faces, results, strict=True))))
            return self.mapped(items, table, bounds[0], views.DROPPED in results)
        mapped = self.mapped(items, change, bounds[0], filters)
        asks_of_a_pool = any(
            type(one) is it.View and one.region.depth >= change.body.depth for one in nodes
        )
        if not (faces and asks_of_a_pool and len(faces) * self.turns <= _FEW_IN_ALL):
            return mapped

        # For each face, what it asks is known in advance, so the pool need not be seen whole.
        def part(face: Any) -> Items:
            self.bind(name, self.const(face))
            return self.items(kept(EMPTY, partial(self.repeated, self.count_of(items, face))))

        parts: list[Items] = []
        self.so_often(len(faces), lambda: parts.extend(map(part, faces)))
        if not isinstance(found := self.joined(parts), it.Joined):
            return mapped
        found.reordered, found.most = lambda: mapped, items.most
        return found

    def _for_constants(
        self, change: Closure, nodes: list[Node], values: Sequence[Any]
    ) -> Sequence[Any] | None:
        """Puts them through each operation all at once, if it reads nothing else."""
        if not all(type(node) in (Op, Const) or node is change.parameter for node in nodes):
            return None
        self.bag.work.charge(len(nodes) * len(values))
        columns: dict[Node, Sequence[Any]] = {}
        for node in nodes:
            if type(node) is Op:
                try:
                    columns[node] = [*map(node.function, *map(columns.__getitem__, node.inputs))]
                except (Refusal, ZeroDivisionError):
                    return None  # perhaps only for an item that a test would have passed over
            else:
                columns[node] = values if node is change.parameter else [node.value] * len(values)
        return columns[change.result]

    def _has_own_items(self, items: Node) -> bool:
        """Whether each of its items is a node already, or as good as."""
        if isinstance(items, it.Joined | it.Chosen):
            parts = items.parts if isinstance(items, it.Chosen) else items.inputs
            return all(map(self._has_own_items, parts))
        is_known = isinstance(items, it.Single | it.Span) or items.region.depth < 0
        return is_known and self.items(items).most <= _FEW_TURNS

    def _closure(self, given: tuple[str, Items] | None, code: Action) -> Closure | None:
        """None if the code does more than give a value, or if it is given one and also rolls."""
        body, parameter, start = Region(self.region), None, self.count
        before = self.risks, self.last_ask, self.rolls
        if given:
            parameter = self.add(Parameter(), region=body)
            parameter.low, parameter.high, parameter.after = given[1].low, given[1].high, 0

        def bound() -> Node | None:
            self.bind(given[0], parameter) if given and parameter else None
            return code()

        result, changes = self.inside(body, bound)
        after = self.risks, self.last_ask, self.rolls if given else before[2]
        self.last_ask = before[1]
        keys = [key for key, new in changes.items() if new is not self.held.get(key)]
        changed = [key for key in keys if not isinstance(key, Cell) or self.outlasts(key, start)]
        if after != before or changed or body.effects or not result:
            return None
        closure = Closure(body, parameter, result)
        self.derived(closure, *closure.captures()).inputs = (result,)
        # What it reads may be fit for it only behind the tests around here.
        closure.region = self.routine.body if closure.region.depth < 0 else self.region
        closure.may_be_fault = False
        return closure


def _magnitude(node: Node) -> float:
    return max(abs(node.low), abs(node.high))


def _next(number: int) -> int:
    return within_limits(number) + 1  # type: ignore[no-any-return]
