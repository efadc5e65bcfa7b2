"""Operators, and choosing among the entries of the table of functions."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import Literal, TypeAlias

from rulewright.base.diagnostics import Span, listed
from rulewright.check.bodies import conversions, lookup
from rulewright.check.bodies.holding import plain, unrolled
from rulewright.check.bodies.operands import together, typed, unified
from rulewright.check.bodies.scope import SPOILT, Scope, spoilt
from rulewright.check.narrowing import present_if
from rulewright.check.report import quoted
from rulewright.model import expressions as ex
from rulewright.syntax import tree
from rulewright.values import types
from rulewright.values.functions import FUNCTIONS, THROW, Function, Open, Parameter
from rulewright.values.types import (
    BOOL,
    NONE,
    NOTHING,
    NUMBER,
    POOL,
    TEXT,
    WHOLE,
    EnumType,
    ListType,
    Optional,
    Type,
)

Operand: TypeAlias = tuple[ex.Expression, Span]
_LISTS = (Open.ANY_LIST, Open.MEMBER_LIST)
_ON_POOLS = {"max": "highest", "min": "lowest"}


def unary(node: tree.Unary, scope: Scope) -> ex.Expression:
    if node.operator == "not":
        operand = typed(node.operand, BOOL, "`not`", scope)
        return apply("not", [(operand, node.operand.span)], node.span, scope)
    operand = plain(node.operand, scope)
    negated = apply("-", [(operand, node.operand.span)], node.span, scope)
    if spoilt(negated):
        return SPOILT
    if node.operator == "+":
        return operand
    if (
        isinstance(operand, ex.Constant)
        and isinstance(operand.value, int | Fraction)
        and not operand.setting
    ):
        return ex.Constant(-operand.value, type=operand.type)
    return negated


def binary(node: tree.Binary, scope: Scope, near: Type | None) -> ex.Expression:
    match node.operator, node.right:
        case "and", _:
            return _logic("and", node, scope)
        case "or", _:
            return _logic("or", node, scope)
        case "otherwise", _:
            return _otherwise(node, scope, near)
        case "in", tree.Range() as ends:
            return _within(node, ends, scope)
        case "==" | "!=", _ if _is_none(node.left) or _is_none(node.right):
            # Asking whether there are dice rolls none.
            sides = [(unrolled(side, scope), side.span) for side in (node.left, node.right)]
            return apply(node.operator, sides, node.span, scope)
    comparing = node.operator not in ("+", "-")
    left, right = together([node.left, node.right], scope, None if comparing else near)
    return combine(
        node.operator, (left, node.left.span), (right, node.right.span), node.span, scope
    )


def _is_none(node: tree.Expression) -> bool:
    return isinstance(node, tree.Constant) and node.value is None


def combine(
    operator: str, left: Operand, right: Operand, span: Span, scope: Scope
) -> ex.Expression:
    if operator not in ("+", "-") or not isinstance(left[0].type, EnumType):
        return apply(operator, [left, right], span, scope)
    steps = conversions.fit(right[0], WHOLE, right[1], f"a step along `{left[0].type}`", scope)
    if operator == "-":
        steps = apply("-", [(steps, right[1])], span, scope)
    return SPOILT if spoilt(steps) else ex.Step(left[0], steps, type=left[0].type)


def _logic(operator: Literal["and", "or"], node: tree.Binary, scope: Scope) -> ex.Expression:
    left = typed(node.left, BOOL, f"`{operator}`", scope)
    after = scope.knowing(present_if(left, operator == "and"))
    right = typed(node.right, BOOL, f"`{operator}`", after)
    return SPOILT if spoilt(left, right) else ex.Logic(operator, left, right, type=BOOL)


def _otherwise(node: tree.Binary, scope: Scope, near: Type | None) -> ex.Expression:
    left, right = together([node.left, node.right], scope, near)
    parts = [(left, node.left.span), (conversions.summed(right, node.right.span), node.right.span)]
    both, type_ = unified(parts, "the two sides of `otherwise`", scope)
    if not both or not isinstance(left.type, Optional):
        return left if both else SPOILT
    return ex.Otherwise(
        *both, type=type_ if isinstance(right.type, Optional) else types.present(type_)
    )


def _within(node: tree.Binary, ends: tree.Range, scope: Scope) -> ex.Expression:
    subject = plain(node.left, scope)
    if members := lookup.member_range(ends, scope, subject.type):
        return apply("in", [(subject, node.left.span), (members, ends.span)], node.span, scope)
    nodes = [node.left, ends.low, ends.high]
    found = [
        subject,
        *(plain(end, scope, subject.type) if end else None for end in nodes[1:]),
    ]
    type_ = NUMBER if any(one and one.type is NUMBER for one in found) else WHOLE
    value, low, high = (
        (
            conversions.fit(one, type_, written.span, "`in` with a range", scope)
            if one and written
            else None
        )
        for one, written in zip(found, nodes, strict=True)
    )
    return (
        ex.Within(value, low, high, type=BOOL) if value and not spoilt(value, low, high) else SPOILT
    )


def apply(name: str, operands: Sequence[Operand], span: Span, scope: Scope) -> ex.Expression:
    if spoilt(*(operand for operand, _ in operands)):
        return SPOILT
    return _resolve(name, operands, span) or _refuse(name, operands, span, scope)


def _resolve(name: str, operands: Sequence[Operand], span: Span) -> ex.Apply | None:
    for function in FUNCTIONS[name]:
        if (shape := _shape(function, [operand.type for operand, _ in operands])) is None:
            continue
        *wanted, result = shape
        arguments = [
            conversions.convert(one, type_, at)
            for (one, at), type_ in zip(operands, wanted, strict=True)
        ]
        if all(arguments):
            return ex.Apply(function, tuple(filter(None, arguments)), span, type=result)
    return None


def _parameters(function: Function, count: int) -> tuple[Parameter, ...] | None:
    extra = count - len(function.parameters)
    if extra < 0 or (extra and not function.repeats):
        return None
    return function.parameters + function.parameters[-1:] * extra


def _shape(function: Function, given: list[Type]) -> list[Type] | None:
    """The types of its parameters and then of its result, once the open ones are settled."""
    parameters = _parameters(function, len(given))
    if parameters is None:
        return None
    whole = (*parameters, function.result)
    if len(closed := [one for one in whole if not isinstance(one, Open)]) == len(whole):
        return closed
    open_types: list[Type] = []
    for parameter, type_ in zip(parameters, given, strict=True):
        if parameter in _LISTS and isinstance(type_, ListType):
            open_types.append(type_.item)
        elif parameter in (Open.ANY, Open.MEMBER):
            open_types.append(WHOLE if type_ is POOL else type_)
    one = conversions.common(open_types)
    if one is None or (
        {Open.MEMBER, Open.MEMBER_LIST} & set(parameters) and not isinstance(one, EnumType)
    ):
        return None
    settled: dict[Open, Type] = {
        **dict.fromkeys((Open.ANY, Open.MEMBER), one),
        **dict.fromkeys(_LISTS, ListType(one)),
        Open.ANY_OR_NONE: types.optional(one),
        Open.FACES: ListType(WHOLE),
    }
    return [settled[p] if isinstance(p, Open) else p for p in whole]


def _refuse(name: str, operands: Sequence[Operand], span: Span, scope: Scope) -> ex.Expression:
    """Say why no entry fits, blaming one operand where mending it would be enough."""
    place = f"`{name}`"
    fitting_count = [f for f in FUNCTIONS[name] if _parameters(f, len(operands)) is not None]
    if not fitting_count:
        counts = sorted({len(f.parameters) for f in FUNCTIONS[name]})
        takes = listed(map(str, counts), "or") + " value" + "s" * (counts != [1])
        return scope.fault("type", span, f"{place} takes {takes}, not {len(operands)}")
    there = [
        (
            (
                ex.Present(one, type=one.type.inner)
                if isinstance(one.type, Optional) and one.type != NONE
                else one
            ),
            at,
        )
        for one, at in operands
    ]
    if _resolve(name, there, span):
        one, at = next(
            old for old, new in zip(operands, there, strict=True) if old[0] is not new[0]
        )
        return conversions.may_be_none(one, at, place, scope)
    given = [one.type for one, _ in operands]
    first = fitting_count[0].parameters
    takes_lists = any(one.parameters[0] in _LISTS for one in fitting_count)
    if (
        first[0] is POOL
        and given[0] is not POOL
        and not (takes_lists and isinstance(given[0], ListType))
    ):
        message = (
            f"{place} needs dice, but {quoted(operands[0][1])} is {conversions.describe(given[0])}"
        )
        hint = (
            "give it the dice alone, as in `3d6`; for numbers and lists there are `max`, `min` and"
            " `size`"
        )
        if isinstance(operands[0][0], ex.Apply) and operands[0][0].function == THROW:
            hint = "a `dice` rolls to one whole number; for a pool, write `dice(n, sides)`"
        return scope.fault("type", operands[0][1], message, hint)
    if len(fitting_count) == 1 and not any(
        isinstance(p, Open) and p is not Open.FACES for p in first
    ):
        for (one, at), type_ in zip(operands, _shape(fitting_count[0], given) or [], strict=False):
            if spoilt(conversions.fit(one, type_, at, place, scope)):
                return SPOILT
    kinds = listed(
        conversions.describe(WHOLE if type_ is POOL and len(given) > 1 else type_)
        for type_ in given
    )
    return scope.fault("type", span, f"{place} cannot be used with {kinds}", _hint(name, given))


def _hint(name: str, given: list[Type]) -> str | None:
    kinds = {types.innermost(type_) for type_ in given} - {NOTHING}
    if given == [POOL] and name in _ON_POOLS:
        return f"for dice, write `{_ON_POOLS[name]}(…)`"
    if TEXT in kinds and any(isinstance(type_, EnumType) for type_ in kinds):
        return "name the member without quotes"
    if kinds == {TEXT} and name == "+":
        return 'join text with braces: `"{first} {second}"`'
    if TEXT in kinds and kinds & {WHOLE, NUMBER, POOL}:
        return "if the text comes from a table, give its column a type in the header: `Points: int`"
    if BOOL in kinds and kinds & {WHOLE, NUMBER, POOL}:
        return (
            "a check stands for whether it passed; its `.total` and `.margin` are numbers, and so"
            " is `if … then 1 else 0`"
        )
    if name in ("+", "-") and any(isinstance(type_, ListType) for type_ in given):
        return "both sides must be lists: one item is written `[item]`"
    return None
