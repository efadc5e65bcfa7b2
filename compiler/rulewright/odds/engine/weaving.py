"""Cascades, in which branch after branch would tie every entity into one table.

When that is seen to happen, the plan is run again with each thread in a table of its own. Where
arms would be mixed, their moves are noted instead, and `networks` works out where they all lead.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from itertools import groupby
from typing import Any, Final

from rulewright.base.graphs import Numbering
from rulewright.odds import networks
from rulewright.odds.engine.loops import Looper
from rulewright.odds.engine.running import Run
from rulewright.odds.engine.world import Row, Table, World
from rulewright.odds.networks import Edge, Junction, Moves
from rulewright.odds.plan import steps
from rulewright.odds.plan.dataflow import Node
from rulewright.odds.plan.steps import Block, Step
from rulewright.odds.plan.threads import Threads

_CROWD = 4_000  # rows in one table, from which weaving is worth its cost
_MANY_THREADS = 3
_MOST_FORKS = 2_000  # weaving goes through every call; a plain run remembers those that recur
_JUNCTION: Final = Node()  # the slot that says which one a world last left


class _Tangled(Exception):
    """One table holds many threads, and many rows."""


class Weaver(Looper):
    _plan: Block | None = None  # while it may yet be woven

    def answer(self, plan: Block) -> World:
        """Raises `Gone` if every roll is refused."""
        self._plan = plan
        try:
            self.run(plan, world := World(self.work, {}))
        except _Tangled:
            cascade, self._plan = _cascade(plan), None
            self._chains.clear()  # one may have been stopped half way
            world = _Loom(self, self._threads).weave(cascade)
            self.run(_as_block(plan.steps[len(cascade) :]), world)
        self.demand(plan.results, world)
        return world

    @cached_property
    def _threads(self) -> Threads:
        return Threads(_cascade(self._plan) if self._plan else ())

    def in_place(self, step: steps.Call, world: World, run: Run) -> None:
        for table in world.tables if self._plan else ():
            if len(table.weights) >= _CROWD and self._would_weave(step, table):
                raise _Tangled
        super().in_place(step, world, run)

    def _would_weave(self, step: steps.Call, table: Table) -> bool:
        threads = self._threads
        is_tangled = step in threads.shared and len(threads.of(table.columns)) >= _MANY_THREADS
        return is_tangled and threads.forks <= _MOST_FORKS


def _cascade(plan: Block) -> list[Step]:
    """Its steps as far as the last call. Those after it are free to read all threads together."""
    ends = [at for at, step in enumerate(plan.steps, 1) if _calls(step)]
    return plan.steps[: max(ends, default=0)]


def _calls(step: Step) -> bool:
    inner = (one for block in step.blocks for one in block.steps)
    return type(step) is steps.Call or any(map(_calls, inner))


def _as_block(part: Sequence[Step]) -> Block:
    return Block([*part], (), (), False)


class _Loom:
    """Each thread's table has a slot that says which of its states at the junction a row is from.

    It has every state that the thread can be in, whatever the others are in.
    """

    def __init__(self, runner: Looper, threads: Threads) -> None:
        self.runner, self.work, self.threads = runner, runner.work, threads
        self.junctions = [Junction({}, [])]
        self._numbers: Numbering[Node] = Numbering()  # of the threads
        self._origins: dict[int, Node] = defaultdict(Node)

    def weave(self, cascade: Sequence[Step]) -> World:
        self._run(_as_block(cascade), world := World(self.work, {_JUNCTION: 0}))
        last = self._meet([world])
        found, out_of = networks.ends(self.junctions, len(self._numbers), self.work)
        self.work.hold(len(found), out_of, len(self._numbers))
        columns: dict[Node, Any] = {}
        for thread, (slots, rows) in last.items():
            held = [rows[states[thread]] for states in found]
            columns |= zip(slots, zip(*held, strict=True), strict=False)
        world = World(self.work, {})
        world.place(columns, found.values(), True)
        world.scale(1, out_of)
        return world

    def _run(self, block: Block, world: World) -> None:
        world.drop(block.unused)
        for are_shared, run in groupby(block.steps, self.threads.shared.__contains__):
            if not are_shared:
                self.runner.run(_as_block([*run]), world)
            for step in run if are_shared else ():
                match step:
                    case steps.Call():
                        self.runner.in_place(step, world, self._run)
                    case steps.Branch():
                        self._go_on(world, self.runner.arms(step, world, self._run))
                    case steps.Compute():
                        self._go_on(world, self.runner.selections(step, world))
                world.drop(step.drops)

    def _go_on(self, world: World, arms: list[World]) -> None:
        world.become(self._leaving(self._meet(arms)) if arms[1:] else arms[0])

    def _meet(self, worlds: list[World]) -> dict[int, tuple[list[Node], list[Row]]]:
        """Makes a junction of them. Gives each thread's slots there, and its states."""
        slots: dict[int, list[Node]] = defaultdict(list)
        origins = {_JUNCTION, *self._origins.values()}
        for slot in worlds[0].slots():
            if slot not in origins:
                slots[self._numbers[self.threads.thread(slot)]].append(slot)
        states: dict[int, Numbering[Row]] = defaultdict(Numbering)
        for world in worlds:
            source = self.junctions[world.known[_JUNCTION]]
            world.known |= {self._origins[new]: 0 for new in slots.keys() - source.sizes.keys()}
            moves = {
                thread: self._moves(world, thread, slots.get(thread, []), states[thread])
                for thread in source.sizes | slots
            }
            share = Fraction(world.weight, world.out_of)
            source.edges.append(Edge(len(self.junctions), share, moves))
        self.junctions.append(Junction({thread: len(states[thread]) for thread in slots}, []))
        return {thread: (own, states[thread].states) for thread, own in slots.items()}

    def _moves(self, world: World, thread: int, slots: list[Node], states: Numbering[Row]) -> Moves:
        origin = self._origins[thread]
        table = world.take([origin, *slots])
        self.work.hold(30 + len(table.weights) * (4 + len(slots)) // 8)
        targets = [*map(states.__getitem__, world.rows(table, slots))]
        return Moves(world.column(table, origin), targets, table.weights)

    def _leaving(self, states: dict[int, tuple[list[Node], list[Row]]]) -> World:
        world = World(self.work, {_JUNCTION: len(self.junctions) - 1})
        for thread, (slots, rows) in states.items():
            columns: dict[Node, Any] = dict(zip(slots, zip(*rows, strict=True), strict=True))
            world.place(columns | {self._origins[thread]: range(len(rows))}, [1] * len(rows), False)
        world.settle()
        return world
