"""Making the sum of a loop's counts a count of its own.

Counts with no bound are listed value by value, so two of them take a table of every pair. If only
their sum is asked for, one list will do.
"""

from __future__ import annotations

from collections.abc import Sequence
from operator import add
from typing import TypeAlias

from rulewright.odds.plan.dataflow import Call, Carried, Const, Loop, Node, Op, Output, Switch
from rulewright.odds.plan.graph import NONE, SELECT, ZERO, Graph

Terms: TypeAlias = Sequence[tuple[Node, Node]]  # each value after its factor


def as_one_count(graph: Graph, *parts: Node) -> Node | None:
    """Their sum, if each is a multiple of something that one and the same loop only adds to."""
    terms: list[tuple[Node, Node]] = []
    for part in parts:
        factors = part.inputs if type(part) is Op and part.label == "*" else (graph.const(1), part)
        factor, value = factors if type(factors[0]) is Const else factors[::-1]
        if type(value) is not Output or type(factor) is not Const or factor.low <= 0:
            return None
        terms.append((factor, value))
    return _inside(graph, terms)


def _inside(graph: Graph, terms: Terms) -> Node | None:
    owners = {value.owner if type(value) is Output else None for _, value in terms}
    if len(owners) > 1 or not (owner := owners.pop()):
        return None
    factors = [factor for factor, _ in terms]
    arms = zip(*[value.values for _, value in terms], strict=True)  # type: ignore[attr-defined]
    each = [[*zip(factors, values, strict=True)] for values in arms]
    if type(owner) is Loop:
        return _carried(graph, owner, each[0])
    found = [_inside(graph, arm) for arm in each] if type(owner) in (Switch, Call) else []
    if not any(found):
        return None
    return graph.output(owner, *[a or _sum(graph, b) for a, b in zip(found, each, strict=True)])


def _carried(graph: Graph, loop: Loop, terms: Terms) -> Node | None:
    firsts, gains, names, tested = [], [], [], loop.tested()
    for factor, last in terms:
        one = next((one for one in loop.carried if one.following is last), None)
        if not one or one in tested or not (gain := _gain(graph, one, last, {})) or gain.low < 0:
            return None
        firsts.append((factor, one.first))
        gains.append((factor, gain))
        names.append(str(one.key))
    total = graph.add(Carried(_sum(graph, firsts), " + ".join(names)), region=loop.body)
    total.following = graph.whole("+", total, _sum(graph, gains))
    total.join(loop.carried)
    return graph.output(loop, total.following)


def _gain(graph: Graph, first: Node, last: Node, known: dict[Node, Node | None]) -> Node | None:
    """What was added to `first` to make `last`, if that is all that was done on any way there."""

    def each(ways: Sequence[Node]) -> list[Node]:
        found = [*filter(None, [_gain(graph, first, way, known) for way in ways])]
        return found if len(found) == len(ways) else []

    if last is first or last is NONE:
        return ZERO
    if last not in known:
        known[last] = None
        if type(last) is Op and last.function is add:
            for base, added in (last.inputs, last.inputs[::-1]):
                if gain := _gain(graph, first, base, known):
                    known[last] = graph.whole("+", gain, added)
        elif type(last) is Op and last.label == SELECT and (gains := each(last.inputs[1:])):
            known[last] = graph.select(last.inputs[0], gains)
        elif type(last) is Output and type(last.owner) is Switch and (gains := each(last.values)):
            known[last] = graph.output(last.owner, *gains)
    return known[last]


def _sum(graph: Graph, terms: Terms) -> Node:
    total: Node = ZERO
    for factor, value in terms:
        if value is NONE:
            return NONE  # from an arm that is refused
        total = graph.whole(
            "+", total, value if factor.low == 1 else graph.whole("*", factor, value)
        )
    return total
