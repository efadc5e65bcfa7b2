"""Tracing expressions."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from fractions import Fraction
from functools import partial, reduce
from math import inf
from typing import Any, NamedTuple

from rulewright.base import limits
from rulewright.core import instructions as core
from rulewright.core.evaluation import operation, range_of
from rulewright.inputs.json_forms import is_within_bounds
from rulewright.model import expressions as ex
from rulewright.odds.dice import heaps, looking, views
from rulewright.odds.dice.weights import Weights, spread
from rulewright.odds.plan import items as it
from rulewright.odds.plan import rerolls, wholes
from rulewright.odds.plan.counted_sums import as_one_count
from rulewright.odds.plan.dataflow import Const, Demand, Node, Outcome
from rulewright.odds.plan.entities import Entities
from rulewright.odds.plan.graph import NO, NONE, YES, ZERO, hull
from rulewright.odds.plan.items import Items
from rulewright.odds.plan.parts import Parts
from rulewright.odds.plan.remainders import carried_remainder
from rulewright.values import functions
from rulewright.values.plain import words
from rulewright.values.refusals import Refusal
from rulewright.values.types import (
    BOOL,
    NUMBER,
    POOL,
    EntityType,
    ListType,
    Optional,
    Type,
    Whole,
    innermost,
    present,
)

MANY_ROLLS = 4


class Frame:
    """One call of a routine."""

    def __init__(self, routine: core.Routine) -> None:
        self.routine = routine
        self.barred: Node | None = None  # in a call of `Again`, the rows that earlier ones hit


class Local(NamedTuple):
    frame: Frame
    name: str

    def __str__(self) -> str:
        return "" if self.name[0].isdigit() else self.name.removeprefix(".")


def name_of(slot: ex.Variable | ex.Result | ex.RowCell | ex.Kept) -> str:
    if isinstance(slot, ex.RowCell):
        return f".row.{slot.column}"
    return f".{slot.name}" if isinstance(slot, ex.Result) else slot.name


def holds_entities(type_: Type) -> bool:
    return isinstance(innermost(type_), EntityType)


class Expressions(Entities):
    parts: Parts
    frame: Frame
    depth = 0  # of calls

    def call(self, node: ex.Call, unmade: Node | None = None) -> Node:
        """Gives an `Outcome`, or `unmade` if the rule is at its limit."""
        raise NotImplementedError

    def enter(self, routine: core.Routine, arguments: Sequence[Node]) -> Outcome:
        raise NotImplementedError

    def comprehension(self, node: ex.Comprehension) -> Node:
        raise NotImplementedError

    def bind(self, name: str, value: Node | None) -> Node | None:
        self.set(Local(self.frame, name), value or NONE, declares=True)
        return None

    def value(self, node: ex.Expression) -> Node:
        """Any value but a pool or an outcome, as one node."""
        return self.plain(self.trace(node))

    def as_type(self, node: ex.Expression, type_: Type) -> Node:
        """Only what is sure to be a list is followed as one."""
        value = self.trace(node)
        if isinstance(type_, ListType):
            return self.items(value)
        return self.plain(value) if isinstance(type_, Optional) else value

    def trace(self, node: ex.Expression) -> Node:
        match node:
            case ex.Constant(value):
                return self.const(value)
            case ex.Apply():
                return self._apply(node)
            case ex.Variable() | ex.Result(None) | ex.RowCell(None):
                return self.get(Local(self.frame, name_of(node)))
            case ex.Dice(count, sides, span):
                number = self.trace(count)
                die = self.const(sides) if isinstance(sides, str) else self.trace(sides)
                is_large = limits.DICE < number.high < inf or limits.SIDES < die.high < inf
                if is_large or span in self.pack.unproved or type(number) is type(die) is Const:
                    self._demand(self.op("allow", heaps.allow, number, die, here=True))
                return self.rolled(number, self.guarded(die))
            case ex.Result(call) | ex.RowCell(call) | ex.Kept(call):
                outcome = call and self.trace(call)
                assert isinstance(outcome, Outcome)
                return outcome.part(name_of(node))
            case ex.Call():
                return self.call(node)
            case ex.CallWords(call):
                label = self.const(f"[{self.program.rule(call.rule).label}]")
                if isinstance(found := self.call(call, label), Outcome):
                    return self.op("words", words, self.plain(found.part(".value")), here=True)
                return found
            case ex.FieldOf():
                return self._field(node)
            case ex.Has(entity, conditions):
                has = partial(self.has, conditions=conditions)
                return self.on(self.trace(entity), str(present(entity.type)), has)
            case ex.NewEntity(name, arguments):
                kind = self.pack.entities[name]
                given = {(one.name, one.member): self.value(one.value) for one in arguments}
                for one in (one for one in arguments if one.name in kind.stored):
                    self.check(one, given[one.name, one.member], kind.stored[one.name].type, name)
                return self.make(kind, given)
            case ex.Logic(word, left, right):
                rest = partial(self.trace, right)
                if word == "and":
                    return self.branch(self.trace(left), [lambda: NO, rest])
                return self.branch(self.trace(left), [rest, lambda: YES])
            case ex.Conditional(test, then, otherwise):
                sides_ = [partial(self.as_type, side, node.type) for side in (otherwise, then)]
                return self.branch(self.trace(test), sides_)
            case ex.Otherwise(maybe, fallback):
                held = self.value(maybe)
                instead = partial(self.as_type, fallback, node.type)
                found = self.branch(is_none := self._is_none(held), [lambda: held, instead])
                is_bare = found is held and is_none is not NO  # as the fallback is refused
                return self._present(found) if is_bare else found
            case ex.IfPresent(maybe, variable, then):
                held = self.value(maybe)

                def with_it() -> Node:
                    self.bind(variable, self._present(held))
                    return self.value(then)

                return self.branch(self._is_none(held), [with_it, lambda: NONE])
            case ex.Present(maybe):
                return self._present(self.trace(maybe))
            case ex.ListOf(items):
                is_pool = len(items) >= MANY_ROLLS and type(innermost(node.type)) is Whole
                if is_pool and all(len(self.parts.of(item) or ()) > 1 for item in items):
                    return self.joined([*map(self._own_die, items)])
                return self.joined([self.single(self.trace(item)) for item in items])
            case ex.Range(low, high) if low and high:
                numbers = self.span(self.trace(low), self.trace(high))
                return self.plain(numbers) if numbers.region.depth < 0 else numbers
            case ex.Comprehension():
                return self.comprehension(node)
        return self._operation(node)

    def _operation(self, node: ex.Expression, given: Sequence[Node] = ()) -> Node:
        found = operation(node, self.pack.enums.get)
        assert found, "only examples have `chance`"
        inputs = [self.plain(one) for one in given] or [self.value(one) for one in found.operands]
        label, key, bounds = type(node).__name__.lower(), id(node), hull([])
        function = found.function
        if isinstance(node, ex.Apply):
            label = node.function.name
            if node.function.evaluate is Fraction:  # neither this nor a test can pass a limit
                function = Fraction
            elif node.arguments[0].type is NUMBER:
                function = wholes.COMPARISONS.get(label, function)
            self.risks += node.function.grows or node.function.divides or label in ("power", "dice")
        elif isinstance(node, ex.Attribute):
            label, members = f".{node.name}", self.pack.enums[str(node.member.type)].members
            if isinstance(node.type, Whole) and not isinstance(inputs[0], Const):
                bounds = hull([self.const(found.function(member)) for member in members])
        return self.op(label, function, *inputs, bounds=bounds, key=key, here=True)

    def _demand(self, node: Node) -> Node:
        if not isinstance(node, Const):
            self.effect(self.add(Demand(), node))
        return node

    def _is_none(self, node: Node) -> Node:
        is_rank = type(node) is it.View and node.kind == "rank" and not node.keeps
        if is_rank and self.size(node.items).low >= abs(node.detail.value):  # type: ignore[attr-defined]
            return NO
        return self.op("is", operator.is_, node, NONE, here=True)

    def _present(self, node: Node) -> Node:
        """Guards what is worked out ahead of the test that shows that it is not `none`."""
        if isinstance(node, Items):
            return node
        return self.op("present", _present, node, bounds=hull([node]), here=True)

    def check(self, argument: ex.Argument, value: Node, type_: Type, owner: str) -> None:
        ends = innermost(type_)
        if not isinstance(ends, Whole) or (ends.low is None and ends.high is None):
            return
        if isinstance(value, Const) or argument.span in self.pack.unproved or not self.depth:
            fits = partial(is_within_bounds, type_=type_)
            refusal = Refusal(f"`{argument.name}` of `{owner}` must be {type_}")
            self.require(self.op("fits", fits, self.plain(value), here=True), refusal)

    def _field(self, node: ex.FieldOf) -> Node:
        entity, kind = self.trace(node.entity), str(present(node.entity.type))
        member = self.trace(node.member) if node.member else NONE
        if reader := self.program.reading(node):
            given = [member] if node.member else []
            return self.on(
                entity,
                kind,
                lambda who: self.enter(reader, [self.const(who), *given]).part(".value"),
            )
        return self.on_field(entity, kind, node.name, member, self.get)

    # Functions

    def _apply(self, node: ex.Apply) -> Node:
        function, arguments = node.function, node.arguments
        name, first = function.name, arguments[0]
        if node.type is not POOL and (odds := self.parts.of(node)):
            return self._part(node, odds)
        if first.type is POOL:
            return self._of_items(node, self.items(self.trace(first)))
        if applied := wholes.applied(node):
            node, found = applied, self._of_wholes(name, [*map(self.trace, applied.arguments)])
        elif name == "not":
            return self.negation(self.trace(first))
        elif name == "throw":
            self.risks += 1
            return self.draw(name, partial(looking.throw, self.bag), self.trace(first))[0]
        elif name == "in":
            item, among = self.value(first), self.trace(arguments[1])
            if isinstance(among, Items) and among.region.depth >= 0:
                return self.whole(">", self._count(among, self.plain(self.single(item))), ZERO)
            return self._operation(node, [item, among])
        elif isinstance(function.parameters[0], ListType | functions.Open) and name in _OF_LISTS:
            if isinstance(first.type, ListType) and name not in ("==", "!="):
                return self._of_items(node, self.items(self.trace(first)))
            found = self._operation(node)
        else:
            found = self._operation(node)
        return self._demand(found) if node.span in self.pack.unproved else found

    def _part(self, node: ex.Apply, odds: Weights[Any]) -> Node:
        if len(odds) == 1:
            return self.const(*odds)
        (rolled,) = self.draw(node.span.text, partial(spread, odds))
        if node.type is not BOOL:
            rolled.low, rolled.high = min(odds), max(odds)
        return rolled

    def _own_die(self, part: ex.Expression) -> Items:
        """A list of independent parts is a mixed pool."""
        odds = self.parts.of(part) or {}
        found = self.rolled(self.const(1), self.const(heaps.Die(odds)))
        found.low, found.high, found.name = min(odds), max(odds), "a roll"
        return found

    def _of_wholes(self, name: str, values: list[Node]) -> Node:
        whole = partial(self.whole, here=True)
        if name == "clamp":
            return whole("max", values[1], whole("min", values[0], values[2]))
        if len(values) == 1:
            return whole(name, *[ZERO] * (name == "-"), *values)
        if name == "+" and (count := as_one_count(self, *values)):
            return count
        is_fixed = type(values[1]) is Const and values[1].low > 1
        if name == "%" and is_fixed and (rest := carried_remainder(self, *values)):
            return rest
        return reduce(partial(whole, name), values)

    def _faces(self, node: ex.Expression) -> Node:
        if isinstance(node, ex.Range):
            ends = [self.trace(end) if end else NONE for end in (node.low, node.high)]
            return self.op("..", range_of, *ends)
        return self.value(node)

    def _count(self, items: Items, faces: Node) -> Node:
        return self.view(items, "total", self.op("among", views.Among, self.guarded(faces)))

    def _of_items(self, node: ex.Apply, items: Items) -> Node:
        name, rest = node.function.name, node.arguments[1:]
        match name:
            case "sum":
                found = self.view(items, "total")
                if node.type is NUMBER:
                    return self.op("as fraction", Fraction, found, checked=True, here=True)
                if max(-found.low, found.high) <= limits.LARGEST_NUMBER:
                    return found
                return self.op("+", operator.pos, found, checked=True, here=True)
            case "count" if node.function.parameters[1] is functions.ANY:
                return self._count(items, self.plain(self.single(self.trace(rest[0]))))
            case "count":
                return self._count(items, self._faces(rest[0]))
            case "highest" | "lowest" | "drop_highest" | "drop_lowest":
                number = self.guarded(self.trace(rest[0])) if rest else self.const(1)
                return self.kept(items, name, number)
            case "reroll" | "explode" | "compound":
                faces = self.guarded(self._faces(rest[0])) if rest else None
                for numbers in [part for part, sides in rerolls.strands(self, items) if not sides]:
                    found = self._count(numbers, faces or self.const((0,)))
                    refusal = Refusal(f"`{self.rule}`: only dice can be rolled again")
                    self.require(self.whole("==", found, ZERO), refusal)
                return rerolls.rolled_on(self, items, name, faces)
            case "faces" | "as pool":
                return self.as_pool(items) if name == "as pool" else items
            case "join" | "+":
                both = [items, self.items(self.trace(rest[0]))]
                if name == "+" and limits.LIST_LENGTH < items.most + both[1].most < inf:
                    return self._operation(node, both)
                return self.joined(both)
            case "size":
                return self.size(items)
            case "any" | "all":
                others = self._count(items, self.const((name == "any",)))
                return self.whole(">" if name == "any" else "==", others, ZERO, here=True)
            case "min" | "max":
                return self.view(items, "rank", self.const(1 if name == "min" else -1))
            case "matches" | "sets" | "straight":
                return self.view(items, name)
            case "item":
                return self.item(items, self.trace(rest[0]))
            case "sorted":
                return self.sorted(items)
            case "reversed" if isinstance(items, it.Sorted):
                return self.sorted(items.source, not items.falling)
            case "pick":
                (picked,) = self.draw(name, looking.pick, self.view(items, "sorted"))
                picked.low, picked.high = items.low, items.high
                return picked
            case "draw":
                return self.dealt(items, self.trace(rest[0]))
            case "distinct":
                return self.distinct(items)
            case "-":
                return self.without(items, self.items(self.trace(rest[0])))
        return self.items(self._operation(node, [items]), self.view(items, "sorted"))  # `reversed`


_OF_LISTS = {
    *("sum", "size", "any", "all", "min", "max", "count", "matches", "sets", "straight", "item"),
    *("sorted", "reversed", "distinct", "pick", "draw", "+", "-", "as pool"),
}


def _present(value: Any) -> Any:
    return if_there(value is not None, value)


def if_there(is_there: bool, value: Any) -> Any:
    if not is_there:
        raise Refusal("a value is `none`")
    return value
