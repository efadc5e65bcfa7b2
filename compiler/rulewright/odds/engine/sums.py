"""Sums of independent numbers, left as their parts until the sum itself is needed.

By then other sums of the same dice have usually been begun, such as successes and banes. All are
added up together as the digits of one number, with no table of every combination.
"""

from __future__ import annotations

import operator
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import reduce
from math import prod
from typing import Any

from rulewright.base import limits
from rulewright.odds.dice.heaps import rolls_of
from rulewright.odds.dice.weights import Packing, Places, Weights, add_all, gathered
from rulewright.odds.engine.world import Columns, Row, Table, World
from rulewright.odds.plan.dataflow import Node
from rulewright.odds.plan.steps import Compute, Load, Unload

_MOST_PARTS = 16


def put_off(step: Compute, world: World) -> bool:
    """Takes an addition or a subtraction, if it is of whole numbers in several tables."""
    by_table: dict[Table, list[Collection[Any]]] = defaultdict(list)
    offset = 0
    sides = [world.sums.get(slot) or [slot] for slot in step.reads]
    if len({table for side in sides for table in map(world.home, side) if table}) < 2:
        return False
    for side, negates in zip(sides, (False, step.op.function is operator.sub), strict=True):
        for part in side:
            table = world.home(part)
            column = table.columns[part] if table else world.values([part]) or ()
            if set(map(type, column)) != {int}:
                return False
            world.work.charge(10 + len(column) // 4)
            column = [*map(operator.neg, column)] if negates else column
            if table:
                by_table[table].append(column)
            else:
                offset += sum(column)
    columns = [reduce(_added, each) for each in by_table.values()]
    if step.op.checked and (
        abs(offset) + sum([max(max(one), -min(one)) for one in columns]) > limits.LARGEST_NUMBER
    ):
        return False
    if offset:
        columns[0] = [value + offset for value in columns[0]]
    world.sums[step.op] = parts = [Node() for _ in columns]
    for table, part, column in zip(by_table, parts, columns, strict=True):
        at = world.tables.index(table)
        world.tables[at] = Table({**table.columns, part: column}, table.weights, table.merged)
    world.drop(step.drops)
    if len(parts) > _MOST_PARTS:
        add_up([step.op], world)
    return True


def add_up(slots: Iterable[Node], world: World) -> None:
    """Makes plain slots of any of these that are still in parts."""
    for slot in slots:
        if slot in world.sums:
            _add_independent(slot, world)
            parts = world.sums.pop(slot)
            table = world.take(parts)
            total = reduce(_added, [world.column(table, part) for part in parts])
            world.place({**table.columns, slot: total}, table.weights, table.merged, parts)
            world.drop(parts)


def _add_independent(slot: Node, world: World) -> None:
    """Makes one table of all those that hold a part of the slot and nothing but parts."""
    owners = {part: total for total, parts in world.sums.items() for part in parts}
    homes = dict.fromkeys(map(world.home, world.sums[slot]))
    tables = [table for table in homes if table and table.columns.keys() <= owners.keys()]
    if len(tables) < 2:
        return
    totals = list({owners[part]: None for table in tables for part in table.columns})
    each = []
    for table in tables:
        world.tables.remove(table)
        world.work.charge(20 + len(table.weights) * (1 + len(totals)) // 2)
        own: Columns = {}
        for part, column in table.columns.items():
            world.sums[total := owners[part]].remove(part)
            own[total] = _added(own[total], column) if total in own else column
        each.append([own.get(total) or [0] * len(table.weights) for total in totals])
    places = Places([(sum(map(min, one)), sum(map(max, one))) for one in zip(*each, strict=True)])
    found = add_all(
        [
            gathered(places.codes(one), table.weights)
            for one, table in zip(each, tables, strict=True)
        ],
        world.work,
    )
    world.work.charge(len(found) * len(totals) // 2)
    parts = [Node() for _ in totals]
    for total, part in zip(totals, parts, strict=True):
        world.sums[total].append(part)
    world.place(dict(zip(parts, places.columns(found), strict=True)), found.values(), True)


def load(step: Load, world: World) -> None:
    term, *pools = step.reads
    table = world.home(term)
    if not table or set(map(type, column := table.columns[term])) != {int}:
        world.bind(step.targets, [term], step.drops)
        return
    end, bits = min(column) if step.is_added else max(column), 8 * _room(pools, world)[1]
    shifts = {value: abs(value - end) * bits for value in set(column)}
    size = len(column) * (table.heft() + max(shifts.values()) // 256)
    world.work.fits(size // 20)
    world.work.charge(size // 12)
    weights = [*map(operator.lshift, table.weights, map(shifts.__getitem__, column))]
    # The weights only grow longer, and each later term's dice will multiply them all.
    world.work.expect(step.later // 2 * len(weights) * max(weights).bit_length() * bits >> 18)
    world.tables.remove(table)
    world.place(table.columns.copy(), weights, table.merged, step.drops)
    world.known[step.targets[0]] = end
    world.drop(step.drops)


def unload(step: Unload, world: World) -> None:
    total, *pools = step.reads
    rolls, width = _room(pools, world)
    slots = [*{total: None} | {slot: None for table in world.tables for slot in table.columns}]
    columns, weights, out_of = world.spread(slots)
    found: Weights[Row] = {}
    for value, *others, weight in zip(*columns, weights, strict=True):
        packed = weight * rolls // out_of
        packing = Packing(packed.bit_length() // (8 * width) + 1, 8 * width - 1, 0, world.work)
        for more, ways in packing.unpack(packed, 0).items():
            row = value + more if type(value) is int else value, *others
            found[row] = found.get(row, 0) + ways
    world.drop(slots)
    world.weight, world.out_of = 1, rolls
    world.place(dict(zip(slots, zip(*found, strict=True), strict=True)), found.values(), True)
    world.drop(step.drops)


def _room(pools: list[Node], world: World) -> tuple[int, int]:
    """The ways to roll them all, which every chance is a share of, and the bytes that hold it."""
    rolls = prod([rolls_of(heaps) for heaps in world.values(pools) or ()])
    return rolls, rolls.bit_length() // 8 + 1


def _added(first: Collection[int], second: Collection[int]) -> Collection[int]:
    return [*map(operator.add, first, second)]
