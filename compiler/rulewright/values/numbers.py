"""Sets of numbers, and arithmetic on them.

The sets are exact while they are small. One that grows too large is widened, never narrowed, and
from the outside in: tables are keyed near zero, so that is where exactness counts.
"""

from __future__ import annotations

import math
import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import islice
from operator import itemgetter
from typing import Final, TypeAlias

from rulewright.base.limits import LARGEST_NUMBER

Bound: TypeAlias = int | Fraction | float  # the only floats are the two infinities
Run: TypeAlias = tuple[Bound, Bound]

INFINITY: Final = math.inf
MOST_RUNS: Final = 4096
_MOST_PAIRS: Final = 40_000
_NEAR_ZERO: Final = 256  # how many values of a huge set are taken one by one
_WIDEST_MASK: Final = 100_000
# No two fractions that a resolver accepts are this close, so it turns `<` into `<=`.
_HAIR: Final = Fraction(1, 2 * LARGEST_NUMBER**2)


@dataclass(frozen=True, slots=True)
class NumberSet:
    """Sorted, separate runs with both ends included: of whole numbers, or of all fractions."""

    runs: tuple[Run, ...]
    whole: bool = True

    @staticmethod
    def of(runs: Iterable[Run], whole: bool = True) -> NumberSet:
        merged: list[Run] = []
        for low, high in sorted([_tamed(low, high) for low, high in runs if low <= high]):
            if not merged or low > merged[-1][1] + whole:
                merged.append((low, high))
            elif high > merged[-1][1]:
                merged[-1] = merged[-1][0], high
        return NumberSet(tuple(merged), whole)

    @staticmethod
    @lru_cache(maxsize=1024, typed=True)  # a pack has few bounds, and the proof meets them often
    def between(low: Bound | None, high: Bound | None) -> NumberSet:
        return NumberSet.of(
            [(-INFINITY if low is None else low, INFINITY if high is None else high)]
        )

    @staticmethod
    def just(*values: int) -> NumberSet:
        if len(values) == 1:
            return NumberSet.between(values[0], values[0])
        return NumberSet.of((value, value) for value in values)

    @property
    def low(self) -> Bound:
        return self.runs[0][0]

    @property
    def high(self) -> Bound:
        return self.runs[-1][1]

    @property
    def count(self) -> Bound:
        if self.whole or all(low == high for low, high in self.runs):
            return sum(high - low + 1 for low, high in self.runs)
        return INFINITY

    @property
    def grain(self) -> Bound:
        return 1 if self.whole else _HAIR

    def __bool__(self) -> bool:
        return bool(self.runs)

    def __iter__(self) -> Iterator[int]:
        for low, high in self.runs:
            yield from range(int(low), int(high) + 1)

    def __contains__(self, value: Bound) -> bool:
        return bool(self.within(value, value))

    def within(self, low: Bound, high: Bound) -> NumberSet:
        if self.whole and (type(low) is Fraction or type(high) is Fraction):
            low, high = rounded(low, math.ceil), rounded(high, math.floor)
        runs = self.runs
        if runs and low <= runs[0][0] and runs[-1][1] <= high:
            return self
        inside = []
        place = bisect_left(runs, low, key=itemgetter(1))
        while low <= high and place < len(runs) and runs[place][0] <= high:
            start, end = runs[place]
            inside.append((max(start, low), min(end, high)))
            place += 1
        return NumberSet(tuple(inside), self.whole)

    def __or__(self, other: NumberSet) -> NumberSet:
        return NumberSet.of(self.runs + other.runs, self.whole and other.whole)

    def __and__(self, other: NumberSet) -> NumberSet:
        if len(other.runs) == 1:
            return self.within(*other.runs[0])
        return NumberSet.of((r for run in other.runs for r in self.within(*run).runs), self.whole)

    def __sub__(self, other: NumberSet) -> NumberSet:
        step = min(self.grain, other.grain)
        starts = [-INFINITY, *(high + step for _, high in other.runs if high < INFINITY)]
        ends = [*(low - step for low, _ in other.runs), INFINITY]
        between = (run for run in zip(starts, ends, strict=False) if run[1] > -INFINITY)
        return NumberSet.of([r for run in between for r in self.within(*run).runs], self.whole)

    def coarse(self, most: int = MOST_RUNS) -> NumberSet:
        """A superset in at most `most` runs."""
        if len(self.runs) <= most:
            return self
        middle = bisect_left(self.runs, 0, key=itemgetter(1))
        first = max(0, min(middle - most // 2, len(self.runs) - most))
        kept = list(self.runs[first : first + most])
        kept[0] = self.low, kept[0][1]
        kept[-1] = kept[-1][0], self.high
        return NumberSet(tuple(kept), self.whole)

    def from_zero(self) -> Iterator[int]:
        """Its whole numbers, upward from zero and then downward."""
        for low, high in self.within(0, LARGEST_NUMBER).runs:
            yield from range(int(low), int(high) + 1)
        for low, high in reversed(self.within(-LARGEST_NUMBER, -1).runs):
            yield from range(int(high), int(low) - 1, -1)

    def pieces(self, most: int) -> list[Run]:
        """About `most` runs that cover the set, as many as can be of one value each."""
        if not self.whole:
            return list(self.coarse(most).runs)
        if self.count <= most:
            return [(value, value) for value in self]
        each_way = min(most, _NEAR_ZERO) // 2
        near = [
            *islice(self.within(0, INFINITY).from_zero(), each_way),
            *islice(self.within(-INFINITY, -1).from_zero(), each_way),
        ]
        rest = (self - NumberSet.just(*near)).coarse(each_way)
        return [*((value, value) for value in near), *rest.runs]


EMPTY: Final = NumberSet(())
ZERO: Final = NumberSet(((0, 0),))
WHOLES: Final = NumberSet(((-INFINITY, INFINITY),))
FRACTIONS: Final = NumberSet(((-INFINITY, INFINITY),), whole=False)


def rounded(bound: Bound, way: Callable[[int | Fraction], int]) -> Bound:
    return bound if isinstance(bound, float) else way(bound)


def _tamed(low: Bound, high: Bound) -> Run:
    """Widen ends that have grown past any number a resolver accepts."""
    if type(low) is Fraction and low.denominator.bit_length() > 256:
        low = math.floor(low)
    if type(high) is Fraction and high.denominator.bit_length() > 256:
        high = math.ceil(high)
    if low < -LARGEST_NUMBER:
        low, high = -INFINITY, max(high, -LARGEST_NUMBER)
    if high > LARGEST_NUMBER:
        low, high = min(low, LARGEST_NUMBER), INFINITY
    return low, high


def negate(a: NumberSet) -> NumberSet:
    return NumberSet(tuple((-high, -low) for low, high in reversed(a.runs)), a.whole)


def add(a: NumberSet, b: NumberSet) -> NumberSet:
    whole = a.whole and b.whole
    if len(a.runs) * len(b.runs) > MOST_RUNS:
        if whole and a.high - a.low + b.high - b.low < _WIDEST_MASK:
            return _add_as_masks(a, b).coarse()
        a, b = (
            a.coarse(max(64, MOST_RUNS // len(b.runs))),
            b.coarse(max(64, MOST_RUNS // len(a.runs))),
        )
    return NumberSet.of(((p + r, q + s) for p, q in a.runs for r, s in b.runs), whole)


def _add_as_masks(a: NumberSet, b: NumberSet) -> NumberSet:
    """One bit for each value, so that adding a value is one shift."""
    mask = sum(((1 << int(high - low + 1)) - 1) << int(low - a.low) for low, high in a.runs)
    sums = 0
    for low, high in b.runs:
        smeared, width = mask, 1
        while (more := min(width, int(high - low + 1) - width)) > 0:
            smeared |= smeared << more
            width += more
        sums |= smeared << int(low - b.low)
    base = a.low + b.low
    ones = re.finditer("1+", f"{sums:b}"[::-1])
    return NumberSet.of((base + run.start(), base + run.end() - 1) for run in ones)


def repeated(each: NumberSet, times: NumberSet) -> NumberSet:
    """The sums of `times` values from `each`."""
    sums = EMPTY
    for fewest, most in times.coarse(16).runs:
        more = _any_number_of(each) if most == INFINITY else _sums(each | ZERO, int(most - fewest))
        sums |= add(_sums(each, int(fewest)), more)
    return sums.coarse()


def _any_number_of(each: NumberSet) -> NumberSet:
    """Exact for a few values, and everything beyond the least that more of them can add up to."""
    few = 32 if each.whole else 2
    above, below = each.within(each.grain, INFINITY), each.within(-INFINITY, -each.grain)
    if above and below:
        return WHOLES if each.whole else FRACTIONS
    beyond = (
        [(above.low * few, INFINITY)] if above else [(-INFINITY, below.high * few)] if below else []
    )
    return _sums(each | ZERO, few) | NumberSet.of(beyond, each.whole)


def _sums(each: NumberSet, times: int) -> NumberSet:
    if len(each.runs) == 1 and times:
        return NumberSet.of([(each.low * times, each.high * times)], each.whole)
    total = ZERO
    for digit in f"{times:b}":
        total = add(total, total)
        if digit == "1":
            total = add(total, each)
        if times > MOST_RUNS or not each.whole:  # many doublings, or slow ones
            total = total.coarse(32)
    return total


def _pairwise(
    a: NumberSet, b: NumberSet, whole: bool, on: Callable[[Run, Run], list[Run]]
) -> NumberSet:
    budget = _MOST_PAIRS if whole else MOST_RUNS
    even = math.isqrt(budget)
    left = a.pieces(min(MOST_RUNS, max(even, int(budget // max(1, b.count)))))
    right = b.pieces(min(MOST_RUNS, max(even, budget // max(1, len(left)))))
    return NumberSet.of((run for x in left for y in right for run in on(x, y)), whole).coarse()


def _product(x: Run, y: Run) -> list[Run]:
    corners = [p * q if p and q else 0 for p in {*x} for q in {*y}]
    return [(min(corners), max(corners))]


def multiply(a: NumberSet, b: NumberSet) -> NumberSet:
    return _pairwise(a, b, a.whole and b.whole, _product)


def divide(a: NumberSet, b: NumberSet) -> NumberSet:
    def inverse(bound: Bound) -> Fraction:
        return 1 / Fraction(max(-LARGEST_NUMBER, min(bound, LARGEST_NUMBER)))

    def quotient(x: Run, y: Run) -> list[Run]:
        if y[0] < 0 < y[1]:  # widening has closed the gap at zero
            return list(FRACTIONS.runs)
        return _product(x, (inverse(y[1]), inverse(y[0])))

    return _pairwise(a, b - ZERO, False, quotient)


def remainder(a: NumberSet, b: NumberSet) -> NumberSet:
    whole = a.whole and b.whole
    grain = 1 if whole else _HAIR

    def left_over(x: Run, y: Run) -> list[Run]:
        first, last = min(0, y[0] + grain), max(0, y[1] - grain)
        if y[0] != y[1] or x[1] - x[0] >= max(y[0], -y[0]):
            return [(first, last)]
        low, high = x[0] % y[0], x[1] % y[0]
        return [(low, high)] if low <= high else [(low, last), (first, high)]

    return _pairwise(a, b - ZERO, whole, left_over)


def power(base: NumberSet, powers: NumberSet) -> NumberSet:
    """Only -1, 0 and 1 stay within the limit past the 53rd power, and then they take turns."""
    most = LARGEST_NUMBER.bit_length()
    pairs = [(run, n) for n in powers.within(0, most) for run in base.pieces(_NEAR_ZERO)]
    if powers.high > most:
        pairs += [(run, n) for run in (base & NumberSet.just(-1, 0, 1)).pieces(3) for n in (1, 2)]
    each = ([low**n, high**n, *[0] * (low < 0 < high)] if n else [1] for (low, high), n in pairs)
    return NumberSet.of(((min(ends), max(ends)) for ends in each), base.whole).coarse()


def as_fractions(a: NumberSet) -> NumberSet:
    return NumberSet.of(a.pieces(MOST_RUNS // 4), whole=False)


def as_wholes(a: NumberSet, way: Callable[[int | Fraction], int]) -> NumberSet:
    return NumberSet.of((rounded(low, way), rounded(high, way)) for low, high in a.runs)
