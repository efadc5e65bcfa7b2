"""Distributions as whole-number weights, and fast ways to add them up.

A distribution of numbers is a polynomial. Packed into one big integer, with a fixed number of
bytes for each weight, polynomials are multiplied by Python's own arithmetic.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import reduce
from itertools import accumulate, compress, product, starmap
from math import comb, gcd, log2, prod
from operator import mul
from struct import iter_unpack
from typing import Any, NamedTuple, TypeAlias, TypeVar

from rulewright.odds.work import Work, heft

T = TypeVar("T")
U = TypeVar("U")
Weights: TypeAlias = dict[T, int]  # each above 0; a value's chance is its share of their sum
Shortcut: TypeAlias = Callable[[Weights[int], Weights[int], Work], Weights[Any]]


_LONGEST_ROW = 16


class Spread(NamedTuple):
    """Several values together, a column for each. What falls short of `out_of` is refused."""

    columns: Sequence[Collection[Any]]
    weights: Collection[int]
    out_of: int


def spread(weights: Weights[Any]) -> Spread:
    return Spread((weights,), weights.values(), sum(weights.values()))


def spread_rows(rows: Weights[tuple[Any, ...]]) -> Spread:
    return Spread(list(zip(*rows, strict=True)), rows.values(), sum(rows.values()))


def gathered(values: Iterable[T], weights: Iterable[int]) -> Weights[T]:
    """Adds up the weights of equal values."""
    found: Weights[T] = {}
    so_far = found.get
    for value, weight in zip(values, weights, strict=True):
        found[value] = so_far(value, 0) + weight
    return found


def mapped(weights: Weights[T], change: Callable[[T], U]) -> Weights[U]:
    return gathered(map(change, weights), weights.values())


def reduced(weights: Weights[T]) -> Weights[T]:
    common = gcd(*weights.values())
    return weights if common == 1 else {value: w // common for value, w in weights.items()}


def combined(
    left: Weights[T], right: Weights[U], join: Callable[[T, U], Any], work: Work, width: int = 1
) -> Weights[Any]:
    """Any function of two independent values, by trying every pair."""
    work.hold(len(left) * len(right), sum(left.values()) * sum(right.values()), width)
    values = starmap(join, product(left, right))
    return gathered(values, starmap(mul, product(left.values(), right.values())))


def binomial(count: int, hit: int, miss: int, work: Work) -> list[int]:
    """The weights of 0 to `count` hits."""
    weight = miss**count
    work.hold(count + 1, weight)
    weights = [weight]
    for hits in range(count):
        weight = weight * (count - hits) * hit // ((hits + 1) * miss)
        weights.append(weight)
    return weights


def add(left: Weights[int], right: Weights[int], work: Work) -> Weights[int]:
    """The sum of two independent numbers."""
    pairs = len(left) * len(right)
    if len(left) == 1:
        ((value, weight),) = left.items()
        work.hold(pairs, weight)
        return {value + other: weight * w for other, w in right.items()}
    low, other_low = min(left), min(right)
    length = max(left) - low + max(right) - other_low + 1
    total = sum(left.values()) * sum(right.values())
    if pairs < 4 * length + 40:
        work.hold(pairs, total)
        sums = [a + b for a in left for b in right]
        return gathered(sums, [v * w for v in left.values() for w in right.values()])
    packing = Packing(length, total.bit_length(), 1, work)
    return packing.unpack(packing.pack(left, low) * packing.pack(right, other_low), low + other_low)


def add_all(each: Sequence[Weights[int]], work: Work) -> Weights[int]:
    """The sum of many independent numbers. One with few values is so many shifts of the rest."""
    first, *others = each = sorted(each, key=len, reverse=True)
    length = 1 + sum([max(one) - min(one) for one in each])
    if len(others) < 2 or length > min(prod(map(len, each)), 64 * sum(map(len, each)) ** 2):
        return reduce(lambda a, b: add(a, b, work), others, first)
    bits = prod([sum(one.values()) for one in each]).bit_length()
    packing = Packing(length, bits, 0, work)
    packed, step = packing.pack(first, min(first)), 8 * packing.width
    for one in others:
        low, so_far = min(one), packed.bit_length()
        if len(one) < 64:
            work.charge(len(one) * (2 + so_far // 1500 * heft(max(one.values()) ** 16, 0)))
            packed = sum([packed * weight << step * (value - low) for value, weight in one.items()])
        else:
            work.charge(_multiplying(so_far // step + max(one) - low, bits))
            packed *= packing.pack(one, low)
    return packing.unpack(packed, sum(map(min, each)))


def negated(weights: Weights[int]) -> Weights[int]:
    return {-value: weight for value, weight in weights.items()}


def _rising(
    left: Weights[int], right: Weights[int], work: Work
) -> Iterator[tuple[int, int, int, int, int]]:
    """Each value, with its weight on either side and the weight below it on either side."""
    bits = max(left.values()).bit_length() + max(right.values()).bit_length()
    work.charge((len(left) + len(right)) * (1 + bits // 512))
    left_below = right_below = 0
    for value in sorted(left.keys() | right.keys()):
        ours, theirs = left.get(value, 0), right.get(value, 0)
        yield value, ours, theirs, left_below, right_below
        left_below += ours
        right_below += theirs


def compare(
    test: Callable[..., Any], left: Weights[int], right: Weights[int], work: Work
) -> Weights[bool]:
    """A comparison of two independent numbers, with one look at each value."""
    less = equal = more = 0
    for _, ours, theirs, left_below, right_below in _rising(left, right, work):
        less += theirs * left_below
        equal += ours * theirs
        more += ours * right_below
    found = gathered([test(0, 1), test(0, 0), test(1, 0)], [less, equal, more])
    return {holds: weight for holds, weight in found.items() if weight}


def greater(left: Weights[int], right: Weights[int], work: Work) -> Weights[int]:
    return {
        value: weight
        for value, ours, theirs, left_below, right_below in _rising(left, right, work)
        if (weight := ours * (right_below + theirs) + theirs * left_below)
    }


def lesser(left: Weights[int], right: Weights[int], work: Work) -> Weights[int]:
    return negated(greater(negated(left), negated(right), work))


def sum_of(count: int, each: Weights[int], work: Work) -> Weights[int]:
    """The sum of `count` independent numbers that are all distributed alike."""
    if count < 2:
        return each if count else {0: 1}
    low, high = min(each), max(each)
    if low == high:
        return {count * low: 1}
    stride = 1 if low + 1 in each else gcd(*[value - low for value in each])
    sums = range(count * low, count * high + 1, stride)
    total = sum(each.values())
    bits = int(count * log2(total)) + 2
    is_even = total == len(each) == (high - low) // stride + 1
    if not is_even and 2 < len(each) < 64 and 4 * comb(count + len(each) - 1, count) < len(sums):
        found = each  # most sums in the range cannot come up
        for _ in range(count - 1):
            found = add(found, each, work)
        return found
    work.hold(len(sums) * (1 + bits // 1024))
    if len(each) == 2:
        return dict(zip(sums, binomial(count, each[high], each[low], work)))  # noqa: B905
    if is_even:
        return dict(zip(sums, _even_sums(count, total)))  # noqa: B905
    recurring = len(sums) * len(each) * (1 + bits // 1024) // 3
    rows = _rows(sorted(each.items())) if stride == 1 and len(each) > _LONGEST_ROW else []
    by_rows = count * len(rows) * (2 + len(sums) * bits * (total.bit_length() + 90) // 400_000)
    if rows and by_rows < min(recurring, _multiplying(len(sums), bits)):
        work.charge(by_rows)
        packing, packed = Packing(len(sums), bits, 0, work), 1
        step, lengths = 8 * packing.width, {length for _, length, _ in rows}
        for _ in range(count):
            runs = {length: _shifted_along(packed, length, step) for length in lengths}
            packed = sum(runs[length] * w << step * (at - low) for at, length, w in rows)
        return packing.unpack(packed, sums[0])
    if _multiplying(len(sums), bits) < recurring:
        packing = Packing(len(sums), bits, 1, work)
        return packing.unpack(packing.pack(each, low, stride) ** count, sums[0], stride)
    work.charge(recurring)
    weights = _uneven_sums(count, [((at - low) // stride, w) for at, w in sorted(each.items())])
    return dict(compress(zip(sums, weights, strict=True), weights))


def _even_sums(count: int, sides: int) -> list[int]:
    """A recurrence that comes of differentiating ((1 - x^sides) / (1 - x))^count."""
    last = count * (sides - 1)
    ways = [0] * sides + [1]  # after a margin, so that looking back finds zeros
    now, before, near, far = 1, 0, -sides * (count + 1), last + sides + 1
    for k in range(1, last // 2 + 1):
        now = ((k + count - 1) * now + (k + near) * (back := ways[k]) + (far - k) * before) // k
        ways.append(now)
        before = back
    half = ways[sides:]
    return half + half[: (last + 1) // 2][::-1]


def _uneven_sums(count: int, steps: list[tuple[int, int]]) -> list[int]:
    """J. C. P. Miller's recurrence for the power of a polynomial."""
    (_, first), *rest = steps
    widest = rest[-1][0]
    ways = [0] * widest + [first**count]
    terms = [(-step, (count + 1) * step * weight, weight) for step, weight in rest]
    for k in range(1, count * widest + 1):
        ways.append(sum([(a - k * b) * ways[back] for back, a, b in terms]) // (k * first))
    return ways[widest:]


def sum_of_highest(kept: int, count: int, each: Weights[int], work: Work) -> Weights[int]:
    """The sum of the highest `kept` of `count` numbers, with 0 < `kept` < `count`.

    Each face is taken in turn, from the bottom, as the lowest that is kept. Fewer than `kept` dice
    are then above it, and those are free. So the sums so far are a polynomial in "one die above",
    which the binomial theorem takes past one more face with no product of two long numbers.
    Faces in a row that are equally likely are passed by the sums below them all at once.
    """
    faces, below = sorted(each.items()), 0
    bits = int(count * log2(sum(each.values()))) + 2
    work.hold(len(faces) * kept * (1 + bits // 1024))
    if kept == 1:
        found, up_to = {}, 0
        for face, weight in faces:
            below += weight
            found[face] = -up_to + (up_to := below**count)
        return found
    low, rows = faces[0][0], _rows(faces)
    packing = Packing(kept * (faces[-1][0] - low) + 1, bits, 0, work)
    step, sums = 8 * packing.width, [0] * kept  # by the dice that are above
    passes = [
        (n * n // 2 + n.bit_length() * (at - low)) * (weight.bit_length() // 30 + 2)
        for at, n, weight in rows
    ]
    work.charge(kept * kept * (len(faces) + (sum(passes) * (kept + 6) * step >> 15)))
    for first, length, weight in rows:
        own = [0] * kept
        for face in range(length):
            _pass(own, weight, step * face, 1, step)
            for higher, ways in enumerate(_ways_to_fill(kept, count, weight, below)):
                own[higher] += comb(count, higher) * ways << step * face * (kept - higher)
            below += weight
        _pass(sums, weight, shift := step * (first - low), length, step)
        sums = [old + (own[at] << shift * (kept - at)) for at, old in enumerate(sums)]
    return packing.unpack(sums[0], kept * low)


def _rows(faces: list[tuple[int, int]]) -> list[list[int]]:
    """The first face, the length and the weight of each row of equally likely faces."""
    rows = [[faces[0][0], 0, faces[0][1]]]
    for face, weight in faces:
        row = rows[-1]
        if weight == row[2] and face == row[0] + row[1] and row[1] < _LONGEST_ROW:
            row[1] += 1
        else:
            rows.append([face, 1, weight])
    return rows


def _pass(sums: list[int], weight: int, shift: int, faces: int, step: int) -> None:
    """Each die that was above may show one of so many faces, or be above those too."""
    for least in range(len(sums) - 1 if shift else 0):
        for higher in range(len(sums) - 1, least, -1):
            one = sums[higher] if weight == 1 else sums[higher] * weight
            sums[higher - 1] += (_shifted_along(one, faces, step) if faces > 1 else one) << shift


def _shifted_along(packed: int, faces: int, step: int) -> int:
    """Times the polynomial of so many equal faces in a row, by doubling."""
    found = packed
    for bit in range(faces.bit_length() - 2, -1, -1):
        found += found << step * (faces >> bit + 1)
        if faces >> bit & 1:
            found = packed + (found << step)
    return found


def _ways_to_fill(kept: int, count: int, equal: int, below: int) -> list[int]:
    """By the dice above a face, the ways for the others to show it at least as often as needed."""
    dropped, up_to = count - kept, equal + below
    spoilt = below ** (dropped + 1)
    found = [ways := up_to ** (dropped + 1) - spoilt]
    for dice in range(dropped + 1, count):
        # One more die spoils only the rolls in which exactly `dropped` were already below.
        spoilt *= equal
        found.append(ways := ways * up_to - comb(dice, dropped) * spoilt)
    return found[::-1]


class Places:
    """Several numbers as the digits of one, so that they add up together.

    It is given, for each, the least and the most that any sum of them can be.
    """

    def __init__(self, bounds: Iterable[tuple[int, int]]) -> None:
        self._bounds = [(low, high - low + 1) for low, high in bounds]
        self._worths = list(accumulate([size for _, size in self._bounds[:-1]], mul, initial=1))

    def codes(self, columns: Sequence[Collection[int]]) -> Collection[int]:
        found = columns[0]
        for worth, column in zip(self._worths[1:], columns[1:], strict=True):
            found = [code + worth * number for code, number in zip(found, column, strict=True)]
        return found

    def columns(self, codes: Collection[int]) -> list[Collection[int]]:
        if len(self._bounds) == 1:
            return [codes]
        least = sum(map(mul, [low for low, _ in self._bounds], self._worths))
        codes = [code - least for code in codes]
        places = zip(self._worths, self._bounds, strict=True)
        return [[code // worth % size + low for code in codes] for worth, (low, size) in places]


def _multiplying(length: int, bits: int) -> int:
    """The work of Karatsuba's method on packed polynomials."""
    return length + 2 * int((length * bits / 1040) ** 1.585)


class Packing:
    """Polynomials of up to `length` weights, each of up to `bits` bits."""

    def __init__(self, length: int, bits: int, products: int, work: Work) -> None:
        self.length = length
        self.width = bits // 8 + 1
        work.hold(length * (1 + bits // 1024))
        work.charge(products * _multiplying(length, bits))

    def pack(self, weights: Weights[int], low: int, stride: int = 1) -> int:
        get, width, values = weights.get, self.width, range(low, max(weights) + 1, stride)
        return int.from_bytes(b"".join([get(at, 0).to_bytes(width) for at in values[::-1]]))

    def unpack(self, packed: int, low: int, stride: int = 1) -> Weights[int]:
        pieces = iter_unpack(f"{self.width}s", packed.to_bytes(self.length * self.width))
        weights = [*starmap(int.from_bytes, pieces)][::-1]
        values = range(low, low + stride * self.length, stride)
        return dict(compress(zip(values, weights), weights))  # noqa: B905
