"""The values that an expression can give, and what each built-in function makes of them.

A member counts as its place in its enum, `no` as 0 and `yes` as 1. The functions here are never
given `EMPTY`: what has no value is not passed to anything.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from typing import Final, TypeAlias

from rulewright.base.records import record
from rulewright.values import numbers, pools
from rulewright.values.numbers import EMPTY, INFINITY, ZERO, NumberSet
from rulewright.values.numbers import add as add
from rulewright.values.numbers import as_fractions as as_fractions
from rulewright.values.numbers import divide as divide
from rulewright.values.numbers import multiply as multiply
from rulewright.values.numbers import negate as negate
from rulewright.values.numbers import power as power
from rulewright.values.numbers import remainder as remainder


@record
class Anything:
    """Any value of a type that no table is keyed by: an entity, a duration, most text."""


@record
class Words:
    """Text out of one column. In a cell, None stands for whatever a `{…}` prints."""

    place: str
    cells: tuple[tuple[str | None, ...], ...]


@record
class Throws:
    """Dice that are not yet rolled."""

    totals: NumberSet


@record
class Maybe:
    """`none`, or one of `inner`. A `T?` that is never `none` needs no `Maybe`."""

    inner: Values


@record
class Lists:
    item: Values
    size: NumberSet
    always: NumberSet = EMPTY  # the whole numbers that are in every one of them
    items: tuple[Values, ...] | None = None  # place by place, where that is known


@dataclass(frozen=True, slots=True, eq=False)
class Outcomes:
    parts: Mapping[tuple[Hashable, ...], Values]  # by kind ("result", "cell" or "let") and name


Values: TypeAlias = NumberSet | Anything | Words | Throws | Maybe | Lists | Outcomes | pools.Pools

ANYTHING: Final = Anything()
NO: Final = ZERO
YES: Final = NumberSet.just(1)
EITHER: Final = NO | YES
SIZES: Final = NumberSet.between(0, None)


def union(a: Values, b: Values) -> Values:
    if a is b or not b:
        return a
    match a, b:
        case NumberSet(runs=()), _:
            return b
        case NumberSet(), NumberSet():
            return (a | b).coarse()
        case (Maybe(), _) | (_, Maybe()):
            return Maybe(union(present(a), present(b)))
        case Lists(), Lists():
            return Lists(union(a.item, b.item), a.size | b.size, a.always & b.always)
        case Throws(), Throws():
            return Throws((a.totals | b.totals).coarse())
        case Outcomes(), Outcomes():
            return Outcomes(
                {
                    k: union(a.parts.get(k, EMPTY), b.parts.get(k, EMPTY))
                    for k in {*a.parts, *b.parts}
                }
            )
    if isinstance(a, pools.Pools) and isinstance(b, pools.Pools):
        return pools.either(a, b)
    return a if a == b else ANYTHING


def union_of(each: Iterable[Values]) -> Values:
    found: Values = EMPTY
    runs: list[numbers.Run] = []  # a table's worth of whole numbers is sorted once, not once a row
    for values in each:
        if isinstance(values, NumberSet) and values.whole:
            runs += values.runs
        else:
            found = union(found, values)
    return union(found, NumberSet.of(runs).coarse())


def present(values: Values) -> Values:
    return values.inner if isinstance(values, Maybe) else values


def as_numbers(values: Values) -> NumberSet:
    """For an expression whose type says that it is a number, a member or a bool."""
    return values if isinstance(values, NumberSet) else numbers.WHOLES


def listing(items: tuple[Values, ...]) -> Lists:
    sure = (item for item in items if isinstance(item, NumberSet) and item.count == 1)
    always = NumberSet.of(item.runs[0] for item in sure if item.whole)
    return Lists(union_of(items), NumberSet.just(len(items)), always, items)


def counting(low: NumberSet, high: NumberSet) -> Lists:
    """The lists `low..high`."""
    sizes = greatest(add(subtract(high, low), YES), ZERO)
    return Lists(
        NumberSet.between(low.low, high.high), sizes, NumberSet.between(low.high, high.low)
    )


def truth(can_hold: object, can_fail: object) -> NumberSet:
    return (EITHER if can_fail else YES) if can_hold else (NO if can_fail else EMPTY)


def either(*_: Values) -> NumberSet:
    return EITHER


def any_text(*_: Values) -> Values:
    return ANYTHING


def negation(a: NumberSet) -> NumberSet:
    return subtract(YES, a)


OPPOSITE: Final = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}
MIRRORED: Final = {"==": "==", "!=": "!=", "<": ">", ">=": "<=", ">": "<", "<=": ">="}


def satisfying(a: Values, operator: str, b: Values) -> Values:
    """The part of `a` for which `a operator b` can hold."""
    if isinstance(a, Maybe):
        inner = satisfying(a.inner, operator, b) if a.inner else EMPTY
        keeps_none = isinstance(b, Maybe) if operator == "==" else present(b)
        return Maybe(inner) if keeps_none else inner
    if isinstance(b, Maybe):
        return a if operator == "!=" else satisfying(a, operator, b.inner)
    if not b:
        return EMPTY
    if not isinstance(a, NumberSet) or not isinstance(b, NumberSet):
        return a
    grain = min(a.grain, b.grain)
    match operator:
        case "==":
            return a & b
        case "!=":
            return a - b if b.count == 1 else a
        case "<" | "<=":
            return a.within(-INFINITY, b.high - grain * (operator == "<"))
    return a.within(b.low + grain * (operator == ">"), INFINITY)


def comparison(operator: str) -> Callable[[Values, Values], NumberSet]:
    return lambda a, b: truth(satisfying(a, operator, b), satisfying(a, OPPOSITE[operator], b))


def subtract(a: NumberSet, b: NumberSet) -> NumberSet:
    return add(a, negate(b))


def absolute(a: NumberSet) -> NumberSet:
    return (a | negate(a)).within(0, INFINITY)


def round_up(a: NumberSet) -> NumberSet:
    return numbers.as_wholes(a, math.ceil)


def round_down(a: NumberSet) -> NumberSet:
    return numbers.as_wholes(a, math.floor)


def round_half_up(a: NumberSet) -> NumberSet:
    return numbers.as_wholes(a, lambda value: math.floor(value + Fraction(1, 2)))


def least(*each: NumberSet) -> NumberSet:
    return reduce(NumberSet.__or__, each).within(-INFINITY, min(one.high for one in each))


def greatest(*each: NumberSet) -> NumberSet:
    return negate(least(*map(negate, each)))


def clamp(value: NumberSet, low: NumberSet, high: NumberSet) -> NumberSet:
    return greatest(low, least(value, high))


def size(lists: Lists) -> NumberSet:
    return lists.size


def total(lists: Lists) -> NumberSet:
    if lists.items is not None:
        return reduce(add, map(as_numbers, lists.items), ZERO)
    return numbers.repeated(as_numbers(lists.item), lists.size)


def one_item(lists: Lists) -> Values:
    return union(lists.item, Maybe(EMPTY)) if 0 in lists.size else lists.item


def joined(a: Lists, b: Lists) -> Lists:
    return Lists(union(a.item, b.item), add(a.size, b.size), a.always | b.always)


def without(a: Lists, b: Lists) -> Lists:
    return Lists(a.item, NumberSet.between(max(0, a.size.low - b.size.high), a.size.high))
