"""Working out an operation for every row of a table."""

from __future__ import annotations

import operator
from collections.abc import Callable, Collection, Sequence
from fractions import Fraction
from itertools import repeat
from typing import Any

from rulewright.base import limits
from rulewright.core.evaluation import within_limits
from rulewright.odds.dice import notes
from rulewright.odds.engine.counts import OPERATIONS, Count, Undecided
from rulewright.odds.plan.dataflow import Op, held_in
from rulewright.odds.plan.graph import SELECT, together, worded
from rulewright.odds.plan.wholes import COMPARISONS
from rulewright.odds.work import Work
from rulewright.values.refusals import Refusal

QUICK = {
    *COMPARISONS.values(),
    *(operator.add, operator.sub, operator.mul, operator.mod, operator.floordiv),
    *(operator.not_, operator.is_, operator.is_not, operator.pos, operator.getitem, abs, len),
    *(notes.greater, notes.lesser, Fraction),
}
_FRACTION_COST = 4


class Fault:
    """A value that could not be worked out.

    Operations are done ahead of the tests around them, so the roll is refused only if it is used.
    """

    def __init__(self, refusal: Refusal | Undecided) -> None:
        self.refusal = refusal


def for_all(op: Op, given: Sequence[Any], varies: Sequence[bool], work: Work) -> Collection[Any]:
    """Each of `given` is a column if it `varies`. Raises whatever the operation does."""
    function, size = op.function, len(given[varies.index(True)])
    columns = [one if is_ else repeat(one) for one, is_ in zip(given, varies)]  # noqa: B905
    found: Collection[Any]
    if function in QUICK:
        is_slow = function is Fraction or type(next(iter(columns[0]))) is Fraction
        work.charge(size * _FRACTION_COST if is_slow else size // 4)
        found = [*map(function, *columns)]
    elif function is together and not op.checked:
        work.charge(size * len(given) // 4)
        found = [*zip(*columns)]  # noqa: B905
    elif op.label == SELECT and len(given) == 3:
        work.charge(size // 4)
        found = [yes if test else no for test, no, yes in zip(*columns)]  # noqa: B905
    elif function in (min, max):
        work.charge(size // 4)
        pairs = zip(*columns)  # noqa: B905
        found = (
            [a if a < b else b for a, b in pairs]
            if function is min
            else [b if a < b else a for a, b in pairs]
        )
    else:
        return by_distinct(checking(op), given, varies, work)
    if (
        op.checked
        and not -limits.LARGEST_NUMBER <= min(found) <= max(found) <= limits.LARGEST_NUMBER
    ):
        raise Refusal
    return found


def by_distinct(
    function: Callable[..., Any], given: Sequence[Any], varies: Sequence[bool], work: Work
) -> Collection[Any]:
    varying = [one for one, is_ in zip(given, varies, strict=True) if is_]
    keys = varying[0] if len(varying) == 1 else [*zip(*varying, strict=True)]
    work.charge(len(keys) * (1 + len(varying)) // 4)
    distinct = dict.fromkeys(keys)
    parts = iter([distinct] if len(varying) == 1 else zip(*distinct, strict=True))
    columns = [next(parts) if is_ else repeat(one) for one, is_ in zip(given, varies, strict=True)]
    first = function(
        *[next(iter(one)) if is_ else one for one, is_ in zip(given, varies, strict=True)]
    )
    sample = [first, *[next(iter(one)) for one in varying]]
    each = 4 + sum(map(_length, sample))
    work.fits(len(distinct) * each // 8)
    work.charge(len(distinct) * (each + _FRACTION_COST * [*map(type, sample)].count(Fraction)))
    found = [*map(function, *columns)]
    if len(found) == len(keys):
        return found
    return [*map(dict(zip(distinct, found, strict=True)).__getitem__, keys)]


def _length(value: Any) -> int:
    return len(value) // (2 if type(value) is tuple else 16) if type(value) in (tuple, str) else 0


def checking(op: Op) -> Callable[..., Any]:
    function = op.function
    return (lambda *values: within_limits(function(*values))) if op.checked else function


def with_care(op: Op, *values: Any) -> Any:
    """For values that may be a `Fault` or a `Count`, and an operation that may fail."""
    if op.label == SELECT:
        return values[0] if type(values[0]) is Fault else op.function(*values)
    function = op.function
    for value in values:
        if type(value) is Fault:
            return value
    try:
        for count in held_in(values, Count):
            is_list = not any(count is value for value in values)
            if op.label not in OPERATIONS or (is_list and op.label not in ("+", "list", "is")):
                count.decides()
            function = OPERATIONS[op.label] or function
        return within_limits(function(*values)) if op.checked else function(*values)
    except Undecided as error:
        return Fault(error.with_traceback(None))
    except (Refusal, ZeroDivisionError) as error:
        return Fault(worded(error, op.rule).with_traceback(None))
