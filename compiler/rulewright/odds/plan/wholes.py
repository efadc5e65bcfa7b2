"""Functions of whole numbers, which the odds know more of than their values."""

from __future__ import annotations

import operator
from collections.abc import Callable
from functools import partial
from typing import Any, Final

from rulewright.model import expressions as ex
from rulewright.odds.dice import weights
from rulewright.odds.plan.dataflow import Node
from rulewright.values.types import Whole

Bounds = tuple[float, float]


def _products(a: Node, b: Node) -> Bounds:
    ends = [x * y if x and y else 0 for x in (a.low, a.high) for y in (b.low, b.high)]
    return min(ends), max(ends)


def _within(a: Node, *_: Node) -> Bounds:
    return -(far := max(-a.low, a.high)), far


def _quotients(a: Node, b: Node) -> Bounds:
    return (0, a.high) if min(a.low, b.low) >= 0 else _within(a)


# Each with the bounds of what it gives.
ARITHMETIC: Final[dict[str, tuple[Callable[..., int], Callable[..., Bounds]]]] = {
    "+": (operator.add, lambda a, b: (a.low + b.low, a.high + b.high)),
    "-": (operator.sub, lambda a, b: (a.low - b.high, a.high - b.low)),
    "*": (operator.mul, _products),
    "min": (min, lambda a, b: (min(a.low, b.low), min(a.high, b.high))),
    "max": (max, lambda a, b: (max(a.low, b.low), max(a.high, b.high))),
    "abs": (abs, lambda a: (0, max(-a.low, a.high))),
    "%": (operator.mod, lambda a, b: (0, b.high - 1) if b.low > 0 else _within(b)),
    "round_down": (operator.floordiv, _quotients),
    "round_up": (lambda a, b: -(-a // b), _quotients),
}
COMPARISONS: Final = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}
FUNCTIONS: Final = {name: function for name, (function, _) in ARITHMETIC.items()} | COMPARISONS
# Ways to apply a function to two independent numbers without trying every pair.
SHORTCUTS: Final[dict[Any, weights.Shortcut]] = {
    max: weights.greater,
    min: weights.lesser,
    **{test: partial(weights.compare, test) for test in COMPARISONS.values()},
}


def applied(node: ex.Apply) -> ex.Apply | None:
    """The node, if its arguments are whole. For a quotient that is rounded, the division."""
    name, first = node.function.name, node.arguments[0]
    if name in ("round_down", "round_up"):
        if type(first) is not ex.Apply or first.function.name != "/":
            return None
        node = first
    elif name not in FUNCTIONS and name != "clamp":
        return None
    for one in node.arguments:
        if type(one.type) is not Whole:
            return None
    return node
