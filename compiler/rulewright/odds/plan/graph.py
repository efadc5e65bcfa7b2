"""Making nodes. What is constant is worked out at once, and what is alike is made only once."""

from __future__ import annotations

import operator
from collections.abc import Callable, Hashable, Sequence
from functools import reduce
from math import inf
from typing import Any, Final, TypeVar, cast

from rulewright.base import limits
from rulewright.core.evaluation import range_of, within_limits
from rulewright.odds.dice.heaps import Bag
from rulewright.odds.dice.weights import Spread
from rulewright.odds.plan.dataflow import NOWHERE, Const, Draw, Node, Op, Output, Region, Switch
from rulewright.odds.plan.wholes import ARITHMETIC, COMPARISONS, Bounds
from rulewright.values.plain import Duration
from rulewright.values.refusals import PastLimit, Refusal

N = TypeVar("N", bound=Node)

SELECT: Final = "select"
NONE, NO, YES, ZERO, EMPTY = _COMMON = [Const(value) for value in (None, False, True, 0, ())]
_NODE_COST = 25
_ANY: Final = (-inf, inf)


def together(*values: Any) -> tuple[Any, ...]:
    return values


def _same(value: Any) -> Any:
    return value


def _select(place: int, *values: Any) -> Any:
    return values[place]


_NEVER_FAIL = {
    *COMPARISONS.values(),
    *(operator.add, operator.sub, operator.mul, operator.not_, operator.is_, operator.getitem),
    *(min, max, range_of, together, _select),
}


def worded(error: Exception, rule: str) -> Refusal:
    if isinstance(error, PastLimit):
        return error
    if isinstance(error, ZeroDivisionError) or str(error) == "divides by 0":
        return Refusal(f"`{rule}` divides by 0")
    return Refusal(f"`{rule}`: {error}")


class Graph:
    def __init__(self, bag: Bag) -> None:
        self.bag = bag
        self.region = NOWHERE
        self.rule = ""  # for the words of a refusal
        self.count = self.last_ask = 0
        self.risks = 0  # how often something that may be refused has been wanted
        self.rolls = 0  # and something that rolls
        self.made: dict[Hashable, Any] = {}
        self._constants = {(type(node.value), node.value): node for node in _COMMON}

    def add(self, node: N, *inputs: Node, region: Region | None = None) -> N:
        self.count = node.number = self.count + 1
        node.region, node.after = region or self.region, self.last_ask
        if inputs:
            node.inputs = inputs
        if not self.count & 63:
            self.bag.work.charge(64 * _NODE_COST)
        return node

    def derived(self, node: N, *inputs: Node) -> N:
        """Placed as early and as far out as its inputs allow."""
        region, after = NOWHERE, 0
        for one in inputs:
            region = one.region if one.region.depth > region.depth else region
            after = max(after, one.after)
            if one.may_be_fault:
                node.may_be_fault = True
        self.add(node, *inputs, region=region).after = after
        return node

    def const(self, value: Any) -> Const:
        kind = type(value)  # lists and durations can be equal and still print differently
        key = (kind, id(value) if value and kind in (tuple, Duration) else value)
        if (found := self._constants.get(key)) is None:
            found = self._constants[key] = Const(value)
        return found

    def op(
        self,
        label: str,
        function: Callable[..., Any],
        *inputs: Node,
        bounds: Bounds = _ANY,
        key: Hashable = None,
        checked: bool = False,
        here: bool = False,
    ) -> Node:
        """`here` is for what the author wrote: it stays after an `ask`, and inside a loop."""
        for one in inputs:
            if type(one) is not Const:
                break
        else:
            try:
                value = function(*[one.value for one in inputs])
            except (Refusal, ZeroDivisionError) as error:
                raise worded(error, self.rule) from None
            size = len(value) if type(value) in (tuple, str) else 0
            self.bag.work.charge(_NODE_COST + size // 2)
            return self.const(within_limits(value) if checked else value)
        pin = self.region if here else NOWHERE
        while pin.floats and pin.outer:
            pin = pin.outer
        self.risks += checked
        key = (key or function, inputs, pin, here and self.last_ask)
        if (node := self.made.get(key)) is None:
            node = self.made[key] = self.derived(Op(label, function, checked, self.rule), *inputs)
            node.low, node.high = bounds
            if here:
                node.after = self.last_ask
                node.region = pin if pin.depth > node.region.depth else node.region
        if node.region is not self.region and (checked or function not in _NEVER_FAIL):
            node.may_be_fault = True
        return node

    def guarded(self, node: Node) -> Node:
        """Keeps a value that may be a fault behind its tests, since a roll refuses at once."""
        if not node.may_be_fault or node.region is self.region:
            return node
        found = self.add(Op("guarded", _same, False, self.rule), node)
        found.low, found.high = node.low, node.high
        return found

    def whole(self, name: str, *inputs: Node, here: bool = False) -> Node:
        """A function of whole numbers, left out wherever their bounds settle it."""
        a, b = inputs[0], inputs[-1]
        if test := COMPARISONS.get(name):
            if a.high < b.low or b.high < a.low:
                return self.const(test(a.low, b.low))
            if name not in ("==", "!=") and test(a.low, b.high) == test(a.high, b.low):
                return self.const(test(a.low, b.high))
            return self.op(name, test, a, b, here=here)
        if name in ("+", "-") and b is ZERO:
            return a
        if name == "+" and a is ZERO:
            return b
        if name in ("min", "max") and (a.high <= b.low or b.high <= a.low):
            return a if (a.high <= b.low) == (name == "min") else b
        function, bounding = ARITHMETIC[name]
        low, high = bounding(*inputs)
        far = limits.LARGEST_NUMBER
        checked = name in ("+", "-", "*") and not -far <= low <= high <= far
        self.risks += name in ("%", "round_down", "round_up") and b.low <= 0 <= b.high
        bounds = (-inf if low < -far else min(low, far), inf if high > far else max(high, -far))
        return self.op(name, function, *inputs, bounds=bounds, checked=checked, here=here)

    def added_to(self, base: Node | None, node: Node) -> Node | None:
        """What was added to `base` to make the node, if that is all that was done to it."""
        terms: list[tuple[str, Node]] = []
        is_checked = False
        while node is not base:
            if (
                not base
                or type(node) is not Op
                or node.function not in (operator.add, operator.sub)
            ):
                return None
            first, second = node.inputs
            if second is base and node.label == "+":
                first, second = second, first
            terms.append((node.label, second))
            is_checked, node = is_checked or node.checked, first
        signs = {
            (one.low >= 0) == (sign == "+") if one.low * one.high >= 0 else None
            for sign, one in terms
        }
        if is_checked and terms[1:] and (signs - {True} and signs - {False}):
            return None  # a part of the sum might pass the limit though the whole does not
        return reduce(
            lambda total, term: self.whole(term[0], total, term[1]), terms[::-1], cast(Node, ZERO)
        )

    def negation(self, test: Node) -> Node:
        if type(test) is Op and test.function is operator.not_:
            return test.inputs[0]
        return self.op("not", operator.not_, test, here=True)

    def select(self, place: Node, values: Sequence[Node], here: bool = False) -> Node:
        """For `no` the first value, and for `yes` the second."""
        if isinstance(place, Const):
            return values[place.value]  # type: ignore[no-any-return]
        distinct = dict.fromkeys(values)
        if len(distinct) == 1:
            return values[0]
        if values == [NO, YES] and not isinstance(place.low, int):
            return place
        if all(type(one) is Const for one in distinct):
            table = self.const(tuple([one.value for one in values]))
            table = self.made.setdefault(tuple(values), table)
            return self.op(
                "look up", operator.getitem, table, place, bounds=hull(values), here=here
            )
        if len(distinct) < len(values):
            places = {one: self.const(at) for at, one in enumerate(distinct)}
            place, values = self.select(place, [places[one] for one in values]), list(distinct)
        return self.op(SELECT, _select, place, *values, bounds=hull(values), here=here)

    def merge(self, switch: Switch, values: Sequence[Node | None]) -> Node:
        """The value that the arm taken gave. None is for an arm whose value is never read."""
        given = dict.fromkeys([one for one in values if one])
        outside = all(one.region.depth <= switch.region.depth for one in given)
        if outside and not switch.asks and sum([type(one) is not Const for one in given]) < 4:
            stand_in = next(iter(given))
            found = self.select(switch.inputs[0], [one or stand_in for one in values])
            if found.number > switch.number:
                found.after = max(found.after, switch.after)
            return found
        return self.output(switch, *[one or NONE for one in values], bounds=hull(list(given)))

    def output(self, owner: Node, *values: Node, bounds: Bounds | None = None) -> Node:
        if (node := self.made.get(key := (owner, values))) is None:
            node = self.made[key] = self.derived(Output(owner, values), owner)
            node.low, node.high = bounds or hull(values)
        return node

    def draw(
        self,
        label: str,
        kernel: Callable[..., Spread],
        *inputs: Node,
        outputs: int = 1,
        like: Node | None = None,
    ) -> tuple[Output, ...]:
        """Rolls here and now, or else where and when `like` was made."""
        node = self.add(Draw(label, kernel), *inputs, region=like.region if like else None)
        self.rolls += 1
        if like:
            node.number, node.after = like.number, like.after
        node.outputs = tuple([self.derived(Output(node, ()), node) for _ in range(outputs)])
        return node.outputs


def hull(nodes: Sequence[Node]) -> Bounds:
    """`none` is left out, as it is never used as a number."""
    if nodes := [node for node in nodes if node is not NONE]:
        return min([node.low for node in nodes]), max([node.high for node in nodes])
    return _ANY
