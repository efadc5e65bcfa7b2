"""Exact arithmetic for chains: many fractions over one denominator, and sparse linear equations."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from heapq import heapify, heappop, heappush
from math import gcd, lcm
from typing import TypeAlias

Charge: TypeAlias = Callable[[int], None]  # told of work before it is done; it may raise
Moves: TypeAlias = Mapping[int, int]  # the weight of each state that may follow one
# For each state of a part: the weight of all its moves, and those that stay in it, by their places.
Shape: TypeAlias = tuple[tuple[int, tuple[tuple[int, int], ...]], ...]


def _area(bits: int, other: int) -> int:
    return (bits + 90) * (other + 90) >> 17


def product_cost(number: int, other: int = 0) -> int:
    """How many products of small numbers the product of these two is like."""
    return 1 + _area(number.bit_length(), other.bit_length())


class Shares:
    """Fractions as whole numbers over one denominator, so that no sum needs a `gcd`."""

    def __init__(self, size: int, charge: Charge) -> None:
        self.parts, self.whole = [0] * size, 1
        self.aside: dict[Hashable, dict[int, int]] = defaultdict(dict)  # more parts, for later
        self._charge = charge
        self._taken: dict[int, tuple[int, int]] = {}  # for each divisor: what of it, and how often
        charge(size // 32)

    def divided(self, parts: Sequence[int], divisor: int) -> list[int]:
        """Each of them over the divisor. The denominator may grow for it, and all parts with it."""
        found = []
        for part in parts:
            quotient, rest = divmod(part, divisor)
            if rest:
                lacking = divisor // (shared := gcd(divisor, *parts))
                more = self._grow(divisor, lacking) // lacking
                return [part // shared * more for part in parts]
            found.append(quotient)
        return found

    def _grow(self, divisor: int, lacking: int) -> int:
        # What has been lacking will be again, so take more of it each time.
        before, taken = self._taken.get(divisor, (1, 0))
        base = lcm(before, lacking)
        power = 1 + max(taken // 3, 60 // base.bit_length())
        self._taken[divisor] = base, taken + power
        factor: int = base**power
        held = len(self.parts) - self.parts.count(0) + sum(map(len, self.aside.values()))
        self._charge(
            len(self.parts) // 4
            + 2 * len(self.aside)
            + held * (2 * product_cost(self.whole, factor) - 1) // 2
        )
        self.parts[:] = [part * factor for part in self.parts]
        for parts in self.aside.values():
            for at in parts:
                parts[at] *= factor
        self.whole *= factor
        return factor


def shape_of(part: Sequence[int], moves: Iterable[Moves]) -> Shape:
    places = dict(zip(part, range(len(part)), strict=True))
    return tuple(
        [
            (sum(own.values()), tuple([(places[to], own[to]) for to in own if to in places]))
            for own in moves
        ]
    )


class Equations:
    """Those of a part of a chain, eliminated once so that they can be solved for any sums.

    The unknowns are what each state is worth, given what its moves out of the part bring. Or,
    `forward`, they are how often it is met over its total weight, given what comes in.
    """

    def __init__(self, shape: Shape, forward: bool, charge: Charge) -> None:
        self._charge = charge
        self._rows = rows = [{at: total} for at, (total, _) in enumerate(shape)]
        for at, (_, inside) in enumerate(shape):
            charge(20 + 5 * len(inside))
            for to, weight in inside:
                row, unknown = (rows[to], at) if forward else (rows[at], to)
                row[unknown] = row.get(unknown, 0) - weight
        self._taken: list[tuple[int, int, int, int, int]] = []  # multiples of one row from another
        self._pivots: list[tuple[int, int]] = []
        self.whole = 1  # the determinant. It is 0 if some state cannot leave the part.
        self._eliminate()
        factors = [pivot for _, pivot in self._pivots]
        factors += [one for _, ours, _, held, common in self._taken for one in (ours, held, common)]
        factors += [weight for row in rows for weight in row.values()]
        self._products = len(factors)  # that each solution takes
        self._bits = sum(map(int.bit_length, factors)) // len(factors)

    def _eliminate(self) -> None:
        """The unknown that makes least new work goes first, which keeps sparse equations sparse."""
        rows = self._rows
        scales = [1] * len(rows)  # that keep each row in whole numbers
        users: list[set[int]] = [set() for _ in rows]
        for at, row in enumerate(rows):
            for unknown in row.keys() - {at}:
                users[unknown].add(at)
        waiting = [(len(users[at]) * len(row), at) for at, row in enumerate(rows)]
        heapify(waiting)
        while waiting:
            thought, at = heappop(waiting)
            if (cost := len(users[at]) * len(row := rows[at])) > thought:
                heappush(waiting, (cost, at))
                continue
            self._pivots.append((at, pivot := row.pop(at)))
            self._charge(15 + 2 * product_cost(self.whole, pivot))
            self.whole = self.whole * pivot // scales[at]
            if not pivot:
                return
            for unknown in row:
                users[unknown].discard(at)
            for user in users[at]:
                theirs = rows[user]
                each = product_cost(theirs[user], pivot)
                self._charge(15 + (len(row) + len(theirs) + 4) * (1 + 2 * each))
                shared = gcd(pivot, held := theirs.pop(at))
                ours, held = pivot // shared, held // shared
                new = {unknown: weight * ours for unknown, weight in theirs.items()}
                for unknown, weight in row.items():
                    if unknown not in new:
                        users[unknown].add(user)
                    new[unknown] = new.get(unknown, 0) - weight * held
                if (common := gcd(scales[user] * ours, *new.values())) > 1:
                    new = {unknown: weight // common for unknown, weight in new.items()}
                rows[user], scales[user] = new, scales[user] * ours // common
                self._taken.append((user, ours, at, held, common))
        self._pivots.reverse()

    def solved(self, sums: Sequence[int]) -> list[int]:
        """The unknowns times `whole`. They are whole numbers, so every division comes out."""
        whole, rows = self.whole, self._rows
        found = [one * whole for one in sums]
        self._charge(10 + self._products * (1 + _area(max(map(int.bit_length, found)), self._bits)))
        for user, ours, at, held, common in self._taken:
            found[user] = (found[user] * ours - found[at] * held) // common
        for at, pivot in self._pivots:
            total = found[at]
            for unknown, weight in rows[at].items():
                total -= weight * found[unknown]
            found[at] = total // pivot
        return found


class Shapes(dict[Shape, Equations]):
    """Most parts of a large chain are alike, and share their equations."""

    def __init__(self, forward: bool, charge: Charge) -> None:
        self._forward, self._charge = forward, charge

    def __missing__(self, shape: Shape) -> Equations:
        self[shape] = found = Equations(shape, self._forward, self._charge)
        return found
