"""A count that grows without bound, such as rounds fought, as a number that is not fully known.

It is `least` plus something that is not below 0. So it can be added to, scaled, and compared with
what is less than `least`. Anything else raises `Retry`, and the question is tried another way.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Hashable
from fractions import Fraction
from functools import partialmethod
from math import inf
from typing import Any, NoReturn, TypeAlias

from rulewright.odds.equations import product_cost
from rulewright.odds.work import TooMuchWork, Work

Number: TypeAlias = int | Fraction
RARE = 1_000_000  # values of a count are listed until less than one roll in so many is left
_FIRST_HORIZON, _FIRST_LISTING = 16, 64
_MOST_RAISES = 4  # of one threshold, before it is taken that it is compared with no constant
_EACH_VALUE = (
    "the question depends on each value of a count that has no bound; such a count can only be"
    " added to, scaled, and compared with a number"
)
_ONE_IN_PLAY = (
    "best play can follow only one count that has no bound, and only as far as it is added to,"
    " scaled, and compared with a number"
)


class Retry(Exception):
    """What is assumed of the counts was changed, so the question must be run again."""


class Undecided(TooMuchWork):
    """A finished count is put to a use that takes each of its values."""


class Counting:
    """What is assumed of the values that loops may only add to, each by its key."""

    def __init__(self, work: Work, is_for_numbers: bool) -> None:
        self.work = work
        self.plain: set[Hashable] = set()  # those that are followed value by value after all
        self.thresholds: dict[Hashable, Number] = {}  # below which one is followed so
        self.shrinking: set[Hashable] = set()  # those that go down, so are followed above it
        self.horizon = _FIRST_HORIZON  # how far past that its values are told apart, at least
        # And how far at most, until the rest is rare. A yes or a no seldom needs that.
        self.farthest: float = _FIRST_LISTING * is_for_numbers
        self.seen = 0  # the farthest that any has gone for that
        self.is_used = False
        self.deciding: set[Hashable] = set()  # those of `plain` in the loop that is being explored
        self._raises: dict[Hashable, int] = {}
        self._made: dict[Hashable, Count] = {}

    def count(self, least: Number, scale: Number, of: Counter | None, mean: Number | None) -> Count:
        self.is_used = True
        self.work.charge(
            12 if mean is None else 30 + 3 * product_cost(mean.denominator, mean.denominator)
        )
        key = (least, scale, of, mean and mean.as_integer_ratio())
        if (found := self._made.get(key)) is None:
            found = self._made[key] = Count(self, least, scale, of, mean)
        return found

    def give_up(self, *keys: Hashable) -> NoReturn:
        self.plain.update(keys)
        raise Retry

    def sign(self, key: Hashable) -> int:
        return -1 if key in self.shrinking else 1

    def turn_round(self, key: Hashable) -> NoReturn:
        if key in self.shrinking or key in self._raises:
            self.give_up(key)
        self.shrinking.add(key)
        raise Retry

    def raise_threshold(self, key: Hashable, by: Number) -> NoReturn:
        self._raises[key] = self._raises.get(key, 0) + 1
        if self._raises[key] > _MOST_RAISES or key not in self.thresholds or key in self.shrinking:
            self.give_up(key)
        self.thresholds[key] += by
        raise Retry

    def look_further(self, by: int) -> NoReturn:
        self.horizon = max(self.horizon, self.seen) + by
        raise Retry

    def list_more(self) -> NoReturn:
        was_cut_short, self.farthest = self.seen >= self.farthest, inf
        self.look_further(0 if was_cut_short else max(self.horizon, self.seen) // 2)


class Counter:
    """One count, while its loop runs. Its `Count`s share the one unknown that it has grown by."""

    def __init__(self, key: Hashable, loop: Hashable = None, is_score: bool = False) -> None:
        self.key = key
        self.here = (key, loop) if loop else key  # for giving it up in this loop alone
        self.goes_on = False  # from a count that already has no bound
        self.is_score = is_score  # of so many turns. It has a bound, and any test gives it up.
        self.rest: Count | None = None  # if its loop is done: by how much it passed the horizon


class Count:
    """`least`, plus `scale` times what `of` has grown by, plus something else with this `mean`.

    With a `scale` below 0, `least` is the most that it can be.
    """

    __slots__ = ("counting", "least", "mean", "of", "scale")
    __hash__ = object.__hash__

    def __init__(
        self,
        counting: Counting,
        least: Number,
        scale: Number,
        of: Counter | None,
        mean: Number | None,
    ) -> None:
        self.counting, self.least, self.scale, self.of, self.mean = counting, least, scale, of, mean

    @property
    def running(self) -> Counter | None:
        """Its counter, unless that loop is done."""
        return None if self.of and self.of.rest else self.of

    def decides(self, *_: Any, in_play: bool = False) -> NoReturn:
        if counter := self.running:
            self.counting.give_up(counter.key)
        raise Undecided(_ONE_IN_PLAY if in_play or self.of else _EACH_VALUE)

    def __add__(self, other: Any) -> Count:
        if not isinstance(other, Count):
            return self.counting.count(self.least + other, self.scale, self.of, self.mean)
        ours, theirs = (self, other) if self.of else (other, self)
        if theirs.of not in (None, ours.of) or self.scale * other.scale < 0:
            (theirs if theirs.of else ours).decides()  # what is added may well have a bound
        means = [one.mean for one in (self, other) if one.mean is not None]
        scale = ours.scale + (theirs.scale if theirs.of else 0)
        return self.counting.count(
            self.least + other.least, scale, ours.of, sum(means) if means else None
        )

    def __mul__(self, other: Any) -> Any:
        if isinstance(other, Count):
            (self if self.of else other).decides()
        mean = self.mean and self.mean * other
        return other and self.counting.count(self.least * other, self.scale * other, self.of, mean)

    def __neg__(self) -> Any:
        return self * -1

    def __pos__(self) -> Count:
        return self

    def __sub__(self, other: Any) -> Any:
        return self + -other

    def __rsub__(self, other: Any) -> Any:
        return -self + other

    def __truediv__(self, other: Any) -> Any:
        return self.decides() if isinstance(other, Count) else self * (1 / Fraction(other))

    def _compare(self, test: Callable[[Any, Any], bool], other: Any) -> bool:
        if isinstance(other, Count):
            (self if self.of else other).decides()
        if self.of and self.of.is_score:
            self.decides()
        if not isinstance(other, int | Fraction):
            return test is operator.ne
        short, far = (other - self.least) // self.scale, self.least + self.scale
        if short < 0 or (other == self.least and test(other, other) == test(far, other)):
            return test(self.least, other)
        if counter := self.running:
            self.counting.raise_threshold(counter.key, short + 1)
        return self.counting.look_further(short + 1)

    __radd__, __rmul__ = __add__, __mul__
    __lt__, __le__ = partialmethod(_compare, operator.lt), partialmethod(_compare, operator.le)
    __gt__, __ge__ = partialmethod(_compare, operator.gt), partialmethod(_compare, operator.ge)
    __eq__ = partialmethod(_compare, operator.eq)
    __ne__ = partialmethod(_compare, operator.ne)
    __rtruediv__ = decides


def least_of(value: Any) -> Any:
    return value.least if type(value) is Count else value


# The operations that may be given a `Count`. One that is None is its own function.
OPERATIONS: dict[str, Callable[..., Any] | None] = {
    **dict.fromkeys(["+", "-", "*", "<", "<=", ">", ">=", "==", "!=", "min", "max", "is"]),
    **dict.fromkeys(["select", "row", "within", "fits", "present", "list"]),
    "/": operator.truediv,
    "as fraction": operator.pos,
}
