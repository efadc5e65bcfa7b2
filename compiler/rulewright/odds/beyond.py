"""The values of a count with no bound that are too rare to be listed."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

from rulewright.odds.dice.weights import Weights, mapped
from rulewright.odds.engine.counts import RARE, Count, Counting
from rulewright.odds.plan.dataflow import held_in


@dataclass(frozen=True)
class Past:
    """Some number from `edge` on, upwards or downwards."""

    edge: int | Fraction
    is_above: bool

    def holds(self, value: Any) -> bool:
        is_number = type(value) in (int, Fraction)
        return is_number and (value >= self.edge if self.is_above else value <= self.edge)


class Beyond(NamedTuple):
    shapes: Mapping[Any, int]  # the weights of values, in which a `Past` may stand for a number
    total: int | Fraction = 0  # of each number times its weight

    @property
    def weight(self) -> int:
        return sum(self.shapes.values())

    def at_least(self, number: int | Fraction) -> int:
        """The weight of this number and greater ones."""
        found = 0
        for shape, weight in self.shapes.items():
            if type(shape) is Past:
                if shape.holds(number) and not (shape.is_above and number == shape.edge):
                    raise ValueError(f"{unlisted(number)}, as in of='value >= {number}'")
                found += weight * (shape.edge >= number)
            elif type(shape) in (int, Fraction):
                found += weight * (shape >= number)
        return found


def unlisted(value: object) -> str:
    return f"{value!r} is among the rare values that are `beyond`; ask for the comparison"


def may_be(shape: Any, value: Any) -> bool:
    if type(shape) is Past:
        return shape.holds(value)
    if type(shape) is tuple and type(value) is tuple:
        return len(shape) == len(value) and all(map(may_be, shape, value))
    return type(value) is not Count and bool(shape == value)


def taken_from(weights: Weights[Any], out_of: int, counting: Counting) -> Beyond | None:
    """Takes out the values of a count that has no bound, and any that they might be."""
    rest = {
        value: w for value, w in weights.items() if next(held_in(value, Count), None) is not None
    }
    if not rest:
        return None
    shapes = {_shape(value) for value in rest}
    rest |= {v: w for v, w in weights.items() if any(may_be(shape, v) for shape in shapes)}
    if (weight := sum(rest.values())) * RARE >= out_of:
        counting.list_more()
    signs = {count.scale > 0 for value in rest for count in held_in(value, Count)}
    listed = [value for value in weights if value not in rest]
    are_numbers = all(type(value) in (int, Fraction, Count) for value in weights)
    for value in sorted(listed, reverse=True in signs) if are_numbers and len(signs) == 1 else ():
        if (weight + weights[value]) * RARE >= out_of:
            break
        weight += rest.setdefault(value, weights[value])
    for value in rest:
        del weights[value]
    means = [
        w * (v.least + (v.mean or 0) if type(v) is Count else v)
        for v, w in rest.items()
        if are_numbers
    ]
    return Beyond(mapped(rest, _shape), sum(means))


def _shape(value: Any) -> Any:
    if type(value) is Count:
        return Past(value.least, value.scale > 0)
    return tuple(map(_shape, value)) if type(value) is tuple else value
