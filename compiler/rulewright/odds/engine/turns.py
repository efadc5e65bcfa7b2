"""The turns of a counted loop that keeps coming back to the same few states.

Its body is run once for each state. After that a turn only moves weights from state to state.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from math import gcd, lcm

from rulewright.base.graphs import Numbering
from rulewright.odds.dice.weights import Weights, gathered
from rulewright.odds.engine.world import Gone, Row, World
from rulewright.odds.plan import steps
from rulewright.odds.plan.dataflow import Node
from rulewright.odds.work import Work

_FEW_STATES = 500
_ORIGIN = Node()


class Turns:
    """`turn` runs the body, with no states gathered, and gives the world that goes on."""

    def __init__(self, step: steps.Loop, turn: Callable[[World], World | None]) -> None:
        self.step, self.turn, self.slots = step, turn, [*step.carried]
        self._states: Numbering[Row] = Numbering()
        self._moves: dict[int, list[tuple[int, int]]] = {}
        self._out_of = 1  # of all the moves
        self._done = 0  # the work, at the start of the last turn

    def would_pay(self, world: World) -> bool:
        """Whether most of the states that the world is in were met before, and stand alone."""
        last_turn, self._done = world.work.done - self._done, world.work.done
        tables = {world.home(slot) for slot in self.slots} - {None}
        if len(tables) != 1 or world.values(self.step.captures) is None:
            return False
        (table,) = tables
        if not table or len(table.weights) > _FEW_STATES or table.columns.keys() - self.slots:
            return False
        if (met := len(self._states)) > 20 * _FEW_STATES:
            return False  # so they never will
        states = {*map(self._states.__getitem__, world.rows(table, self.slots))}
        if 3 * (len(self._states) - met) > len(states):
            return False
        # A turn that only adds many-sided dice is cheaper as it is.
        self._learn({sample := sorted(states)[len(states) // 2]}, world)
        return len(states) * len(self._moves[sample]) < last_turn

    def skip(self, world: World, turns: list[tuple[int, int]]) -> None:
        """Leaves one turn to take, which is the last or else counts only if it stops the loop.

        Each of `turns`, from the last, has the weights of its being the last and of its not being.
        """
        table = world.take(self.slots)
        states = map(self._states.__getitem__, world.rows(table, self.slots))
        going, out_of = gathered(states, table.weights), 1
        begun: Weights[Row] = {}
        can_stop, then = world.values(self.step.body.results[:1]) != [True], 1
        for last, later in reversed(turns):
            if last or can_stop:
                factor, then = out_of // then, out_of
                world.work.charge((len(begun) + len(going)) * (1 + (out_of.bit_length() >> 10)))
                begun = {row: weight * factor for row, weight in begun.items()}
            for left, share in (1, last), (2, later * can_stop):
                for state, weight in going.items() if share else ():
                    row = left, *self._states.states[state]
                    begun[row] = begun.get(row, 0) + weight * share
            if later:
                self._learn(going, world)
                going, out_of = self._after(going, out_of, world.work)
        world.drop(slots := [self.step.left, *self.slots])
        world.out_of *= out_of
        world.place(dict(zip(slots, zip(*begun, strict=True), strict=False)), begun.values(), True)

    def _learn(self, states: Iterable[int], outer: World) -> None:
        if not (new := [state for state in states if state not in self._moves]):
            return
        captured = zip(self.step.captures, outer.values(self.step.captures) or (), strict=True)
        world = World(outer.work, {**dict(captured), self.step.left: 2})
        columns = zip(*map(self._states.states.__getitem__, new), strict=True)
        world.place(
            {_ORIGIN: new, **dict(zip(self.slots, columns, strict=True))}, [1] * len(new), True
        )
        self._moves |= {state: [] for state in new}
        with suppress(Gone):
            if going := self.turn(world):
                (origins, *ends), weights, out_of = going.spread([_ORIGIN, *self.slots])
                if (factor := lcm(self._out_of, out_of) // self._out_of) > 1:
                    self._out_of *= factor
                    outer.work.charge(sum(map(len, self._moves.values())))
                    for moves in self._moves.values():
                        moves[:] = [(to, weight * factor) for to, weight in moves]
                for origin, *row, weight in zip(origins, *ends, weights, strict=True):
                    move = self._states[tuple(row)], weight * (self._out_of // out_of)
                    self._moves[origin].append(move)

    def _after(self, going: Weights[int], out_of: int, work: Work) -> tuple[Weights[int], int]:
        each = [*map(self._moves.__getitem__, going)]
        work.charge(10 + (len(each) + sum(map(len, each))) * (1 + (out_of.bit_length() >> 10)))
        found: Weights[int] = {}
        for moves, weight in zip(each, going.values(), strict=True):
            for to, share in moves:
                found[to] = found.get(to, 0) + weight * share
        if (common := gcd(self._out_of, *found.values())) > 1:
            found = {state: weight // common for state, weight in found.items()}
        return found, out_of * (self._out_of // common)
