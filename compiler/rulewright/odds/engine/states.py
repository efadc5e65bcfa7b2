"""The states of a loop or a game, and the moves between them, gathered as the plan is run.

A world on its way from one state to the next has a slot that says which state it came from, so all
the states that are new are taken through the steps together.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import repeat
from math import floor, inf, lcm
from typing import Any, Final, NamedTuple, TypeAlias

from rulewright.base.graphs import connected_parts, reached
from rulewright.odds.chains import Chain, Tally
from rulewright.odds.dice.weights import Weights
from rulewright.odds.engine.counts import RARE, Count, Counter, Counting, Number, least_of
from rulewright.odds.engine.world import Gone, Row, World
from rulewright.odds.plan.dataflow import Node, held_in
from rulewright.odds.work import Work

ORIGIN: Final = Node()
LOST: Final = 0  # the state of a roll that is refused
Grown: TypeAlias = dict[Counter, Any]
_STATE_COST, _BATCH_COST = 10, 150
_SLOW_VALUES: dict[type, int] = {Fraction: 80, str: 25}  # to work out and to look up, for a state
_FEW_ROWS = 200  # which it never pays to regroup
_MANY_ROWS = 50_000  # from which it pays to see first that there is room for their states


class Ended(NamedTuple):
    ends: list[tuple[int, Grown, int]]  # each with how far the counts have grown, and its weight
    scale: int  # of those weights to the weights of the starts
    is_endless: bool  # for some rolls


class Site(dict[Row, int]):
    """One place in the plan, and its slots. It numbers the states that are met there."""

    def __init__(self, states: States, slots: Sequence[Node]) -> None:
        self._moves, self.slots = states.moves, slots
        self.new: dict[int, Row] = {}

    def __missing__(self, row: Row) -> int:
        self[row] = number = len(self._moves)
        self._moves.append({})
        self.new[number] = row
        return number

    def taken(self) -> dict[int, Row]:
        new, self.new = self.new, {}
        return new


class States:
    def __init__(self, work: Work, counting: Counting) -> None:
        self.work, self.counting = work, counting
        self.moves: list[Weights[int]] = [{}]
        self.gains: dict[Counter, dict[int, Number]] = defaultdict(dict)  # of states that only add
        self.holds: dict[Counter, set[int]] = defaultdict(set)  # the states that have each count
        self.restarted: set[Counter] = set()  # those that may be set afresh once they have grown
        self._out_of: dict[int, int] = {}  # of each state whose moves are still being gathered
        self._missing: Weights[int] = defaultdict(int)  # of their chances, by denominator
        self._farthest = inf  # that a count can be listed, for the others that are added to it
        self._chain = Chain(self.moves, work.charge)
        self._sites: dict[Hashable, Site] = {}
        self._rows_tried: dict[Hashable, int] = {}  # where it did not pay to regroup
        self._below: dict[Counter, set[Any]] = defaultdict(set)  # values, of their thresholds

    def fresh(self, count: int) -> range:
        self.work.charge(3 * count)
        self.moves += [{} for _ in range(count)]
        return range(len(self.moves) - count, len(self.moves))

    def site(self, place: Hashable, world: World) -> Site:
        """Its states are every slot that is still needed."""
        if place not in self._sites:
            slots = [slot for slot in world.slots() if slot is not ORIGIN]
            self._sites[place] = Site(self, sorted(slots, key=lambda one: (one.number, id(one))))
        return self._sites[place]

    def leaving(self, slots: Sequence[Node], rows: Mapping[int, Row]) -> World:
        """A world of these states, each of them certain."""
        if not rows:
            raise Gone
        self.work.fits(len(rows) * (_STATE_COST + len(slots)) // 4)
        self.work.charge(_BATCH_COST + len(rows) * (1 + len(slots) // 2))
        self._out_of |= dict.fromkeys(rows, 1)
        self._missing[1] += len(rows)
        self.note_counts(rows)
        world = World(self.work, {})
        columns: dict[Node, Any] = {ORIGIN: [*rows]}
        for slot, column in zip(slots, zip(*rows.values(), strict=True), strict=True):
            if column[0] is column[-1] and len(set(column)) == 1:
                world.known[slot] = column[0]
            else:
                columns[slot] = column
        world.place(columns, [1] * len(rows), True)
        return world

    def arrive(self, world: World, site: Site) -> None:
        """Notes the moves that the world has made. It uses the world up."""
        wanted = {ORIGIN, *site.slots}
        world.drop([slot for slot in world.slots() if slot not in wanted])
        table = world.take([ORIGIN, *site.slots])
        size, known = len(table.weights), len(self.moves)
        self.work.charge(_BATCH_COST + size * (table.heft() + len(site.slots) + 6) // 6)
        kinds = [type(next(iter(column))) for column in table.columns.values()]
        each = _STATE_COST + sum([_SLOW_VALUES.get(kind, 0) for kind in kinds])
        if size > _MANY_ROWS:
            new = max([len(set(world.column(table, slot))) for slot in site.slots], default=0)
            self.work.expect((new - len(site)) * (each + _STATE_COST))
        origins, moves, totals = world.column(table, ORIGIN), self.moves, self._out_of
        had = {*map(totals.__getitem__, distinct := set(origins))}
        common = lcm(world.out_of, *had)
        if had != {common}:
            for origin in filter(moves.__getitem__, distinct):
                if (factor := common // totals[origin]) > 1:
                    moves[origin] = {to: weight * factor for to, weight in moves[origin].items()}
            totals |= dict.fromkeys(distinct, common)
        self._missing[world.out_of] -= sum(table.weights) * world.weight
        weights: Iterable[int] = table.weights
        if (scale := world.weight * (common // world.out_of)) > 1:
            weights = map(scale.__mul__, weights)
        targets = map(site.__getitem__, world.rows(table, site.slots))
        for own, target, weight in zip(map(moves.__getitem__, origins), targets, weights):  # noqa: B905
            own[target] = own[target] + weight if target in own else weight
        self.work.charge((len(moves) - known) * each)

    def regroup(self, place: Hashable, world: World) -> None:
        """Before more dice: if many states have come to stand alike, they go on as one."""
        if len(world.tables) != 1 or world.sums or ORIGIN not in world.tables[0].columns:
            return
        if place not in self._sites:
            size = len(world.tables[0].weights)
            if size < 4 * self._rows_tried.get(place, _FEW_ROWS // 4):
                return
            self._rows_tried[place] = size
            columns = dict(world.tables[0].columns)
            self.work.charge(size * world.tables[0].heft() // 3)
            apart = len(set(zip(*columns.values(), strict=True)))
            del columns[ORIGIN]
            if 2 * len(set(zip(*columns.values(), strict=True))) > apart:
                return
        self.arrive(world, site := self.site(place, world))
        world.become(self.leaving(site.slots, site.taken()))

    # Counts

    def counted(self, site: Site, counters: Mapping[int, Counter]) -> dict[int, Row]:
        """The new states of a loop's head. One whose counts have grown only leads to another."""
        found: dict[int, Row] = {}
        while new := site.taken():
            self.work.charge(len(new) * len(counters))
            grown = {
                number: row
                for at, counter in counters.items()
                for number, row in new.items()
                if row[at] not in self._below[counter]
            }
            for number, row in grown.items():
                self.work.charge(25 * len(counters))
                state = list(row)
                for at, counter in counters.items():
                    state[at] = self._from_threshold(number, row, at, counter)
                if any(state[at] is not row[at] for at in counters):
                    self.moves[number] = {site[tuple(state)]: 1}
                    self.note_counts({number: new.pop(number)})
            found |= new
        return found

    def _from_threshold(self, number: int, row: Row, at: int, counter: Counter) -> Any:
        """The value that the state goes on with. It notes what the count gains for that."""
        counting, value = self.counting, row[at]
        if type(value) not in (int, Fraction, Count):
            counting.give_up(counter.key)
        is_count = type(value) is Count
        least = least_of(value)
        threshold = counting.thresholds.setdefault(counter.key, least)
        sign = counting.sign(counter.key)
        past = sign * (least - threshold)
        if is_count and value.of and (value.of is not counter or value.scale != sign):
            counting.give_up(value.of.key if value.of.is_score else counter.key)
        if is_count and (past < 0 or sign * value.scale < 0):
            counting.turn_round(counter.key)
        if past < 0 or value is (start := counting.count(threshold, sign, counter, None)):
            self._below[counter].add(value)
            return value
        is_rough = is_count and value.mean is not None  # another loop's count, past its horizon
        is_copied = any(one.of is counter for one in held_in(row[:at] + row[at + 1 :], Count))
        if is_copied or (is_rough and past < counting.horizon):
            counting.give_up(counter.key)
        if is_rough:
            self._farthest = min(self._farthest, floor(past))
        self.gains[counter][number] = past + (sign * value.mean if is_rough else 0)
        return start

    def note_counts(self, rows: Mapping[int, Row]) -> None:
        for number, row in rows.items() if self.counting.is_used else ():
            for count in held_in(row, Count):
                if count.of:
                    self.holds[count.of].add(number)
        self.work.charge(8 * len(rows) * self.counting.is_used)

    def close(self) -> None:
        """Once all the moves are known."""
        moves = self.moves
        missing = sum([Fraction(part, whole) for whole, part in self._missing.items()])
        for origin, out_of in self._out_of.items() if missing else ():
            if lost := out_of - sum(moves[origin].values()):
                moves[origin][LOST] = lost
        self._out_of.clear()
        self._missing.clear()

    def kept_counts(self, counters: Iterable[Counter]) -> list[Counter]:
        """Those that states have. Any that cannot be kept beside the state is given up.

        So is one that grows on no way round, as it has few values and may be tested anywhere.
        """
        held = [counter for counter in counters if self.holds[counter]]
        plain = []
        for counter in held:
            holds, gains = self.holds[counter], self.gains[counter]
            self.work.charge(len(self.moves) * 12 + sum(map(len, self.moves)))
            moves = [ways if state in holds else {} for state, ways in enumerate(self.moves)]
            parts = connected_parts(moves, holds)
            circles = [set(p) for p in parts if len(p) > 1 and any(map(gains.get, p))]
            for circle in circles:
                if all(map(circle.issuperset, map(moves.__getitem__, circle))):
                    gains.update(dict.fromkeys(circle & gains.keys(), 0))  # it never ends
            if not holds.isdisjoint(reached(self.moves, {part[0] for part in parts} - holds)):
                self.restarted.add(counter)
            if counter.is_score:
                if circles or self._farthest < inf or not all(one.is_score for one in held):
                    plain.append(counter.key)
                    continue
            elif not circles and not counter.goes_on:
                plain.append(counter.here)
                continue
            if counter in self.restarted and len(held) > 1:
                plain.append(counter.key)
        if plain:
            self.counting.give_up(*plain)
        return held

    def ends(self, starts: Weights[int], counters: Sequence[Counter]) -> Ended:
        met: Collection[int] = reached(self.moves, starts) if counters else ()
        gains = [self.gains[counter] for counter in counters]
        per = lcm(*{gain.denominator for own in gains for gain in own.values()})
        adding = {state for own in gains for state in own if state in met}
        self.work.charge(4 * len(met) + 10 * len(adding))
        tally = Tally(
            len(counters),
            {state: tuple([int(own.get(state, 0) * per) for own in gains]) for state in adding},
            inf if any(one.is_score for one in counters) else self.counting.horizon * per,
            {s for c in counters if c in self.restarted for s in adding - self.holds[c]},
            min(self._farthest, self.counting.farthest) * per,
            2 * RARE,
        )

        def value(count: int, excess: int, weight: int) -> Any:
            grown = Fraction(count, per) if count % per else count // per
            if count < horizon:
                return grown
            return self.counting.count(grown, 1, None, Fraction(excess, per * weight))

        found, scale, horizon = self._chain.ends(starts, tally)
        if horizon < inf:
            self.counting.seen = max(self.counting.seen, int(horizon // per))
        self.work.hold(len(found) * (1 + 2 * len(counters)), scale)
        self.work.charge(len(found) * 20 * len(counters))
        ends = [
            (state, dict(zip(counters, map(value, counts, excess, repeat(weight)))), weight)  # noqa: B905
            for state, counts, weight, excess in found
            if state != LOST
        ]
        return Ended(ends, scale, sum([end.weight for end in found]) < scale * sum(starts.values()))


def substituted(value: Any, grown: Grown) -> Any:
    """The value once it is known how far its counts have grown."""
    if type(value) is tuple:
        return tuple([substituted(item, grown) for item in value])
    if type(value) is not Count or value.of not in grown:
        return value
    rest = value.least
    if value.mean is not None:
        rest = value.counting.count(value.least, value.scale, None, value.mean)  # type: ignore[assignment]
    return grown[value.of] * value.scale + rest
