"""Every way that things may stand at one point of a plan, with its chance.

A slot is either known, or a column of a table of possibilities. Tables are independent of one
another, and are joined only when one step reads from both, so six rolls that are added up never
make one table of all six.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from itertools import chain, compress, count, repeat
from math import gcd, lcm
from operator import itemgetter, mul, not_
from typing import Any, TypeAlias

from rulewright.odds.dice.weights import Spread, Weights, gathered
from rulewright.odds.equations import product_cost
from rulewright.odds.plan.dataflow import Const, Node
from rulewright.odds.work import Work

Row: TypeAlias = tuple[Any, ...]
Columns: TypeAlias = dict[Node, Collection[Any]]


class Gone(Exception):
    """No possibility is left in this world."""


class Table:
    """Never changed once made, so worlds share it. Until it is `merged`, rows may be alike."""

    __slots__ = ("columns", "merged", "weights")

    def __init__(self, columns: Columns, weights: Collection[int], merged: bool = False) -> None:
        self.columns, self.weights, self.merged = columns, weights, merged

    def part(self, take: Callable[[Collection[Any]], Collection[Any]]) -> Table:
        columns = {slot: take(column) for slot, column in self.columns.items()}
        return Table(columns, take(self.weights), self.merged)

    def times(self, other: Table) -> Table:
        ours, theirs = len(self.weights), len(other.weights)
        if ours < theirs:
            return other.times(self)
        columns: Columns = {slot: [*column] * theirs for slot, column in self.columns.items()}
        for slot, column in other.columns.items():
            columns[slot] = [*chain.from_iterable([[value] * ours for value in column])]
        weights: list[int] = []
        for weight in other.weights:
            weights += self.weights if weight == 1 else [weight * w for w in self.weights]
        return Table(columns, weights, True)

    def is_like(self, other: Table) -> bool:
        return (
            self.weights is other.weights
            and self.columns.keys() == other.columns.keys()
            and all(column is other.columns[slot] for slot, column in self.columns.items())
        )

    def heft(self) -> int:
        """How many quarters of a unit of work it takes to look at one row."""
        found = 3 + next(iter(self.weights)).bit_length() // 256
        for column in self.columns.values():
            first = next(iter(column))
            found += 1 if type(first) is int or type(first) is bool else _heft(first)
        return found


def _heft(value: Any) -> int:
    if type(value) is tuple:
        return 1 + len(value) * (_heft(value[0]) if value else 0) // 2
    return 1 + len(value) // 64 if type(value) is str else 1 if value is None else 5


_CERTAIN = Table({}, [1], True)


class World:
    """A possibility's chance is the product of its rows' weights, times `weight / out_of`."""

    __slots__ = ("known", "out_of", "sums", "tables", "weight", "work")

    def __init__(self, work: Work, known: dict[Node, Any]) -> None:
        self.work, self.known = work, known
        self.tables: list[Table] = []
        self.sums: dict[
            Node, list[Node]
        ] = {}  # slots that are still in parts, each in its own slot
        self.weight = self.out_of = 1

    def copy(self) -> World:
        other = World(self.work, self.known.copy())
        other.tables, other.weight, other.out_of = self.tables.copy(), self.weight, self.out_of
        return other

    def become(self, other: World) -> None:
        self.known, self.tables = other.known, other.tables
        self.weight, self.out_of = other.weight, other.out_of

    def scale(self, weight: int, out_of: int = 1) -> None:
        """Cancels crosswise, which is quick while either side is short."""
        ours, theirs = self._common(self.weight, out_of), self._common(weight, self.out_of)
        self.weight = self.weight // ours * (weight // theirs)
        self.out_of = self.out_of // theirs * (out_of // ours)

    def _common(self, first: int, *others: int) -> int:
        if others and (first > _LONG or others[0] > _LONG):
            self.work.charge(2 * product_cost(first, others[0]))
        return gcd(first, *others)

    # Slots

    def values(self, slots: Iterable[Node]) -> list[Any] | None:
        """Their values, if all are known."""
        known, found = self.known, []
        for slot in slots:
            if slot in known:
                found.append(known[slot])
            elif type(slot) is Const:
                found.append(slot.value)
            else:
                return None
        return found

    def home(self, slot: Node) -> Table | None:
        for table in self.tables:
            if slot in table.columns:
                return table
        return None

    def column(self, table: Table, slot: Node) -> Collection[Any]:
        if (found := table.columns.get(slot)) is not None:
            return found
        return [slot.value if type(slot) is Const else self.known[slot]] * len(table.weights)

    def rows(self, table: Table, slots: Sequence[Node]) -> Iterable[Row]:
        columns = [self.column(table, slot) for slot in slots]
        return zip(*columns, strict=True) if columns else repeat((), len(table.weights))

    def slots(self) -> list[Node]:
        return [*self.known, *[slot for table in self.tables for slot in table.columns]]

    def drop(self, slots: Iterable[Node]) -> None:
        for slot in slots:
            if slot in self.known:
                del self.known[slot]
            elif slot in self.sums:
                self.drop(self.sums.pop(slot))
            elif table := self.home(slot):
                self.tables.remove(table)
                self.place(table.columns.copy(), table.weights, table.merged, slots)

    def place(
        self, columns: Columns, weights: Collection[int], merged: bool, drops: Iterable[Node] = ()
    ) -> None:
        """Adds a table. The columns become its own."""
        for slot in drops:
            if columns.pop(slot, None) is not None:
                merged = False
        if len(weights) > 1 and columns:
            self.tables.append(Table(columns, weights, merged))
        elif weights:
            self.known |= {slot: next(iter(column)) for slot, column in columns.items()}
            self.scale(sum(weights))
        else:
            raise Gone

    def bind(self, targets: Sequence[Node], sources: Sequence[Node], drops: Sequence[Node]) -> None:
        """Gives each target its source's value, all at once, as `drops` are dropped."""
        known: dict[Node, Any] = {}
        moved: dict[Table, Columns] = {}
        for target, source in zip(targets, sources, strict=True):
            if source in self.known or type(source) is Const:
                known[target] = source.value if type(source) is Const else self.known[source]
            elif table := self.home(source):
                moved.setdefault(table, {})[target] = table.columns[source]
        for table, new in moved.items():
            self.tables.remove(table)
            columns = table.columns.copy()
            lost = [columns.pop(slot) for slot in drops if slot in columns]
            moved[table] = columns | new
            if table.merged and lost:
                kept = set(map(id, moved[table].values()))
                moved[table][_UNMERGED] = () if all(id(one) in kept for one in lost) else (0,)
        self.drop(drops)
        self.known |= known
        for table, columns in moved.items():
            merged = table.merged and not columns.pop(_UNMERGED, ())
            self.tables.append(Table(columns, table.weights, merged))

    # Tables

    def take(self, slots: Iterable[Node], merged: bool = False) -> Table:
        """Takes out the tables of these slots, joined. Some of the slots may become known."""
        found = []
        for slot in slots:
            if slot not in self.known and (table := self.home(slot)):
                self.tables.remove(table)
                found.append(table)
        if len(found) == 1 and not merged:
            return found[0]
        joined = _CERTAIN
        for table in map(self._merged, found):
            if joined is not _CERTAIN and table is not _CERTAIN:
                size = len(joined.weights) * len(table.weights) * (joined.heft() + table.heft())
                self.work.fits(size // 10)
                self.work.charge(size // 24)
                joined = joined.times(table)
            elif table is not _CERTAIN:
                joined = table
        return joined

    def _merged(self, table: Table) -> Table:
        """Rows that are alike become one, and a column that has only one value becomes known."""
        if table.merged:
            return table
        self.work.charge(len(table.weights) * table.heft() // 6 + 10)
        if len(table.columns) == 1:
            ((slot, column),) = table.columns.items()
            found = gathered(column, table.weights)
            columns: Columns = {slot: found}
            weights: Collection[int] = found.values()
        else:
            # Each row is hashed once, and its weight goes to the first row that is like it.
            firsts: dict[Row, int] = {}
            rows = zip(*table.columns.values(), strict=True)
            totals = [0] * len(table.weights)
            for first, weight in zip(map(firsts.setdefault, rows, count()), table.weights):  # noqa: B905
                totals[first] += weight
            columns, weights = table.columns.copy(), table.weights
            if len(firsts) < len(totals):
                columns = {slot: [*compress(column, totals)] for slot, column in columns.items()}
                weights = [*filter(None, totals)]
        if (common := self._common(*weights)) > 1:
            weights = [weight // common for weight in weights]
            self.scale(common)
        for slot, column in list(columns.items()):
            first = next(iter(column))
            if first is next(reversed(column)) and len(set(column)) == 1:  # type: ignore[call-overload]
                self.known[slot] = first
                del columns[slot]
        return Table(columns, weights, True) if columns else _CERTAIN

    def spread(self, slots: Sequence[Node]) -> Spread:
        """These slots together. It uses the world up."""
        wanted = set(slots)
        self.drop([slot for table in self.tables for slot in table.columns if slot not in wanted])
        table = self.take(slots, merged=True)
        weights = table.weights if self.weight == 1 else [w * self.weight for w in table.weights]
        return Spread([self.column(table, slot) for slot in slots], weights, self.out_of)

    def alone(self, slot: Node) -> Weights[Any]:
        """Takes out a slot that is the only column of its table."""
        table = self.take([slot])
        if table.merged:
            return dict(zip(table.columns[slot], table.weights, strict=True))
        self.work.charge(len(table.weights))
        return gathered(table.columns[slot], table.weights)

    def install(self, other: World, targets: Sequence[Node], sources: Sequence[Node]) -> None:
        """Copies in the results of another world, as independent as they were."""
        for target, source in zip(targets, sources, strict=True):
            if (found := other.values([source])) is not None:
                self.known[target] = found[0]
        for table in other.tables:
            pairs = zip(targets, sources, strict=True)
            columns = {target: table.columns[s] for target, s in pairs if s in table.columns}
            self.place(columns, table.weights, table.merged)
        self.scale(other.weight, other.out_of)

    def settle(self) -> None:
        """Merges every table, for a world that will be used often."""
        self.tables = [table for table in map(self._merged, self.tables) if table is not _CERTAIN]

    def expand(
        self,
        table: Table,
        cases: Collection[Hashable],
        spreads: Mapping[Any, Spread],
        targets: Sequence[Node],
        drops: Sequence[Node],
    ) -> None:
        """Puts back a table that was taken, with each row followed by the spread of its case."""
        common = lcm(*{spread.out_of for spread in spreads.values()})
        scaled = {
            case: [*map((common // out_of).__mul__, weights)]
            for case, (_, weights, out_of) in spreads.items()
        }
        shares = [*map(scaled.__getitem__, cases)]
        counts = [*map(len, shares)]
        size = sum(counts) * (table.heft() + 3 + len(targets) + common.bit_length() // 256)
        self.work.fits(size // 10)
        self.work.charge(size // 20 + 2 * len(counts) + len(spreads) * (4 + len(targets)))
        if not size:
            raise Gone
        if size > _MANY_CELLS:  # long weights are multiplied here, and divided when rows are merged
            bits = max(table.weights).bit_length()
            self.work.fits(sum(counts) * bits >> 11)
            self.work.charge(sum(counts) * bits * (common.bit_length() + 90) >> 18)
        repeated = _taker([*chain.from_iterable(map(repeat, count(), counts))])
        kept = [slot for slot in table.columns if slot not in drops]
        columns: Columns = {slot: repeated([*table.columns[slot]]) for slot in kept}
        for at, target in enumerate(targets):
            each = {case: one.columns[at] if one.weights else () for case, one in spreads.items()}
            columns[target] = [*chain.from_iterable(map(each.__getitem__, cases))]
        self.out_of *= common
        weights = [*map(mul, repeated([*table.weights]), chain.from_iterable(shares))]
        self.place(columns, weights, table.merged and len(kept) == len(table.columns), drops)

    # Branches

    def split(self, slot: Node) -> dict[Hashable, World]:
        """Uses this world up, to give one for each value of the slot."""
        if (known := self.values([slot])) is not None:
            return {known[0]: self}
        table = self.take([slot])
        column = table.columns[slot]
        values = set(column)
        takes: dict[Hashable, Callable[[Collection[Any]], Collection[Any]]]
        if len(values) == 1:
            takes = {values.pop(): lambda whole: whole}
        elif values == {False, True}:
            others = [*map(not_, column)]
            takes = {
                False: lambda whole: [*compress(whole, others)],
                True: lambda whole: [*compress(whole, column)],
            }
        else:
            places = defaultdict(list)
            for at, value in enumerate(column):
                places[value].append(at)
            table = table.part(list)
            takes = {value: _taker(rows) for value, rows in places.items()}
        self.work.charge(len(column) * (2 + len(table.columns)) // 8)
        self.work.charge(len(takes) * (20 + 2 * len(table.columns) + len(self.known) // 8))
        found = {}
        for value, take in takes.items():
            world = found[value] = self.copy()
            columns = {one: take(held) for one, held in table.columns.items() if one is not slot}
            world.known[slot] = value
            world.place(columns, take(table.weights), table.merged)
        return found

    def mix(self, worlds: Sequence[World]) -> None:
        """Becomes all of these worlds together. What they all agree on stays out of the mixture."""
        if not worlds:
            raise Gone
        first, *others = worlds
        if not others:
            self.become(first)
            return
        self.work.charge(len(worlds) * (30 + len(first.known) // 2))
        shared = [
            table
            for table in first.tables
            if all(any(map(table.is_like, world.tables)) for world in others)
        ]
        known = {
            slot: value
            for slot, value in first.known.items()
            if all(_are_same(world.known.get(slot, slot), value) for world in others)
        }
        agreed = {*known, *[slot for table in shared for slot in table.columns]}
        slots = [slot for slot in first.slots() if slot not in agreed]
        tables = [world.take(slots) for world in worlds]
        common = lcm(*{world.out_of for world in worlds})
        scales = [world.weight * (common // world.out_of) for world in worlds]
        least = self._common(*scales)
        size = sum([len(table.weights) * (table.heft() + len(slots)) for table in tables])
        self.work.fits(size // 20)
        self.work.charge(size // 32 + len(worlds) * len(slots) + (common.bit_length() >> 6))
        weights: list[int] = []
        for table, scale in zip(tables, scales, strict=True):
            weights += (
                table.weights if scale == least else map((scale // least).__mul__, table.weights)
            )
        columns: Columns = {
            slot: [*chain.from_iterable(map(World.column, worlds, tables, repeat(slot)))]
            for slot in slots
        }
        self.known, self.tables, self.weight, self.out_of = known, shared, 1, common
        self.scale(least)
        self.place(columns, weights, False)


_UNMERGED = Node()
_MANY_CELLS = 2_000
_LONG = 2**1000


def _taker(rows: list[int]) -> Callable[[Any], Collection[Any]]:
    return itemgetter(*rows) if len(rows) > 1 else itemgetter(slice(rows[0], rows[0] + 1))


def _are_same(one: Any, other: Any) -> bool:
    return one is other or (type(one) is type(other) in (int, str) and one == other)
