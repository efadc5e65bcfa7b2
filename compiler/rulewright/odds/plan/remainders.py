"""Carrying the remainder of a count round a loop, as in `if round % 3 == 0`.

The count has no bound, but its remainder has few values, and follows from the one before.
"""

from __future__ import annotations

from math import inf
from operator import add, sub

from rulewright.odds.plan.dataflow import Carried, Node, Op, Output
from rulewright.odds.plan.graph import SELECT, Graph


def carried_remainder(graph: Graph, node: Node, by: Node) -> Node | None:
    """`node % by`, if the node is made by adding to something that a loop carries."""
    if (key := ("remainder", node, by)) not in graph.made:
        graph.made[key] = None if node.high - node.low < inf else _moved_in(graph, node, by)
    return graph.made[key]  # type: ignore[no-any-return]


def close(graph: Graph, carried: Carried) -> None:
    """Says what follows each of its remainders, once that is known of itself."""
    for by, one in [*carried.remainders.items()]:
        if not one.together:
            one.join(carried.together)
            graph.made["remainder", carried, by] = one
            one.following = _remainder(graph, carried.following, by)


def _moved_in(graph: Graph, node: Node, by: Node) -> Node | None:
    if type(node) is Carried:
        one = Carried(_remainder(graph, node.first, by), f"{node.key} % {by.value}")
        one.number, one.after, one.region = node.number, node.after, node.region
        one.low, one.high = 0, by.high - 1
        node.remainders[by] = one
        if node.together:
            close(graph, node)
        return one
    is_sum = type(node) is Op and node.function in (add, sub)
    is_choice = type(node) is Op and node.label == SELECT
    parts = node.values if type(node) is Output else node.inputs[is_choice:]
    if not (is_sum or is_choice or type(node) is Output) or not any(
        carried_remainder(graph, part, by) for part in parts
    ):
        return None
    parts = [_remainder(graph, part, by) for part in parts]
    if isinstance(node, Output):
        return graph.output(node.owner, *parts)
    if isinstance(node, Op) and is_sum:
        return graph.whole("%", graph.whole(node.label, *parts), by)
    return graph.select(node.inputs[0], parts)


def _remainder(graph: Graph, node: Node, by: Node) -> Node:
    if 0 <= node.low <= node.high < by.low:
        return node
    found = carried_remainder(graph, node, by)
    return found or graph.op("%", _unless_none, node, by, bounds=(0, by.high - 1))


def _unless_none(value: int | None, by: int) -> int | None:
    return value and value % by
