"""Pools whose dice are rolled again: `reroll`, `compound` and `explode`."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any, TypeAlias

from rulewright.base import limits
from rulewright.odds.dice import heaps, views
from rulewright.odds.plan import items as it
from rulewright.odds.plan.dataflow import Closure, Node
from rulewright.odds.plan.graph import EMPTY, ZERO, hull
from rulewright.odds.plan.items import Items, View
from rulewright.odds.plan.pools import Pools

Strands: TypeAlias = list[tuple[Items, Node | None]]


def rolled_on(graph: Pools, pool: Items, function: str, faces: Node | None) -> Items:
    """With no faces, it is each die's highest."""
    each = strands(graph, pool)
    parts = [
        _rolled_again(graph, part, function, sides, faces or graph.op("top", heaps.top_face, sides))
        if sides
        else part
        for part, sides in each
    ]
    found = graph.joined(parts)
    if function == "explode" and len(parts) > 1 and isinstance(found, it.Joined):
        found.reordered = partial(_explosions_last, graph, each, parts)
    return found


def _rolled_again(
    graph: Pools, source: Items, function: str, sides: Node, faces: Node
) -> it.RolledOn:
    node = it.RolledOn(source)
    node.function, node.explosions, runs = function, limits.EXPLOSIONS, limits.EXPLOSIONS + 1
    node.are_whole = True
    low, high = hull([source, graph.rolled(ZERO, sides)])
    bounds = (min(low, low * runs), high * runs) if function == "compound" else (low, high)
    most = source.most * (runs if function == "explode" else 1)
    return graph.placed(node, most, bounds, source, sides, faces, here=True)


def _explosions_last(graph: Pools, each: Strands, parts: Sequence[Items]) -> Items:
    added = [
        graph.items(graph.op("added", _after, graph.plain(part), graph.size(first)), None, sides)
        for (first, sides), part in zip(each, parts, strict=True)
    ]
    return graph.joined([*[first for first, _ in each], *added])


def strands(graph: Pools, pool: Items) -> Strands:
    """The pool in order, as parts whose dice are all alike, each with their sides."""
    found: Strands = []
    match pool:
        case it.Rolled() | it.RolledOn():
            return [(pool, None if isinstance(pool.inputs[1], Closure) else pool.inputs[1])]
        case it.Plain():
            return [(pool, pool.sides)] if pool.most else []
        case it.Joined():
            parts = pool.reordered().inputs if pool.reordered else pool.inputs
            return [one for part in parts for one in strands(graph, graph.items(part))]
        case it.Passed(inner=inner, bring=bring):
            parts_inside = strands(graph, inner)
            return [(graph.passed(one, bring), of and bring(of)) for one, of in parts_inside]
        case it.Chosen(switch=switch, parts=arms):
            for at, arm in enumerate(arms):
                for part, sides in strands(graph, arm):
                    only = [part if at == n else graph.items(EMPTY) for n in range(len(arms))]
                    there = [sides if at == n else graph.const(1) for n in range(len(arms))]
                    if sides and sides.region.depth > switch.region.depth:
                        sides = graph.merge(switch, there)
                    found.append((graph.chosen(switch, only), sides))
        case it.Kept(source=source, function=function):
            found = strands(graph, source)
            if len({sides for _, sides in found}) > 1:
                rolls = [pool.inputs[1], *[graph.plain(part) for part, _ in found]]
                shares = [partial(_share, function, at) for at in range(len(found))]
                return [
                    (graph.items(graph.op("kept", share, *rolls), None, sides), sides)
                    for share, (_, sides) in zip(shares, found, strict=True)
                ]
        case _:
            return [(pool, None)]
    return [(pool, found[0][1])] if len({sides for _, sides in found}) == 1 else found


def handed_down(graph: Pools, items: it.RolledOn, wanted: Sequence[View]) -> dict[View, Node]:
    """After a reroll or an explosion, a pool is the dice that stay and so many new ones."""
    source, (_, sides, faces), explodes = items.source, items.inputs, items.function == "explode"
    count = graph.view(source, "total", graph.op("among", views.Among, faces))
    outer, graph.region = (graph.region, graph.last_ask), items.region
    graph.last_ask = items.after
    new = graph.rolled(count, sides)
    if explodes:
        new = more = _rolled_again(graph, new, "explode", sides, faces)
        more.explosions = items.explosions - 1
    graph.region, graph.last_ask = outer
    # Beside the first roll, so that each part of a mixed pool is done before any are joined.
    is_near = type(source) is it.Rolled and it.are_together(source, items)
    is_near &= faces.number < source.number  # or the new dice would have to be rolled whole
    new.number = source.number if is_near else items.number
    found, both = {}, None
    for view in wanted:
        if view.is_plain_total:
            score = (
                view.detail if explodes else graph.op("unless", views.unless, faces, view.detail)
            )
            parts = graph.view(source, "total", score), graph.view(new, "total", view.detail)
            found[view] = graph.total(parts)
        else:
            both = both or graph.joined(
                [source if explodes else _staying(graph, source, faces), new]
            )
            found[view] = graph.view(both, view.kind, view.detail, view.keeps)
    return found


def _staying(graph: Pools, source: Items, faces: Node) -> Items:
    change = graph.op("staying", views.staying, faces, graph.const(it.faces_of(source)))
    return graph.mapped(source, change, (source.low, source.high), True)


def _share(function: str, at: int, number: int, *parts: tuple[int, ...]) -> tuple[int, ...]:
    """What is kept of one part of a pool."""
    start, faces = sum(map(len, parts[:at])), sum(parts, ())
    places = views.kept_places(faces, function, number)
    return tuple([faces[place] for place in places if 0 <= place - start < len(parts[at])])


def _after(items: tuple[Any, ...], count: int) -> tuple[Any, ...]:
    return items[count:]
