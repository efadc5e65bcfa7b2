"""Giving an expression of the tree its meaning and its type."""

from __future__ import annotations

from fractions import Fraction
from typing import assert_never

from rulewright.check.bodies import attributes, calls, lookup, names, operators
from rulewright.check.bodies.conversions import summed, thrown, thrown_throughout
from rulewright.check.bodies.holding import held, plain, value_of
from rulewright.check.bodies.loops import filtered, items_of
from rulewright.check.bodies.operands import (
    printable,
    together,
    typed,
    unified,
    whole_range,
    written,
)
from rulewright.check.bodies.scope import SPOILT, Scope, spoilt
from rulewright.check.namespace import Namespace
from rulewright.check.narrowing import present_if
from rulewright.check.report import quoted
from rulewright.model import expressions as ex
from rulewright.syntax import tree
from rulewright.values.plain import PERMANENT
from rulewright.values.types import (
    BOOL,
    DURATION,
    NONE,
    NUMBER,
    POOL,
    TEXT,
    WHOLE,
    ListType,
    Type,
)

_KEEPING = {"kh": "highest", "kl": "lowest", "dh": "drop_highest", "dl": "drop_lowest"}
_EXPLODING = {"!": "explode", "!!": "compound"}


def scope_of(pack: Namespace, owner: str) -> Scope:
    """What the top of a declaration sees."""
    return Scope(pack, owner, _expression)


def template(
    node: tree.Text, scope: Scope, in_row: bool = False
) -> tuple[ex.Expression, list[str | ex.Written | tree.Mark]]:
    """Text, and its parts as people see them, which have the footnote marks too."""
    shown = [
        _printed(part, scope, in_row) if isinstance(part, tree.Worded) else part
        for part in node.parts
    ]
    pieces = [part for part in shown if not isinstance(part, tree.Mark)]
    if len(pieces) < len(shown):
        if pieces and isinstance(pieces[-1], str):
            pieces[-1] = pieces[-1].rstrip()
        if pieces and isinstance(pieces[0], str):
            pieces[0] = pieces[0].lstrip()
    words = [part for part in pieces if isinstance(part, str)]
    if len(words) == len(pieces):
        return ex.Constant("".join(words), type=TEXT), shown
    return ex.Template(tuple(pieces), type=TEXT), shown


def _printed(part: tree.Worded, scope: Scope, in_row: bool) -> ex.Written:
    node = part.expression
    is_does = in_row and isinstance(node, tree.Name) and node.text == "does"
    if is_does and scope.is_bare(node) and "does" not in scope.pack.enums_by_member:
        return ex.Does(ex.Constant("", type=TEXT), "does")
    if isinstance(node, tree.Call) and scope.pack.has_limit(node.name.text):
        call = calls.rule_call(node, scope, needs_outcome=False)
        scope.pack.printed_calls += [call] if call else []
        return written(part, ex.CallWords(call, type=TEXT) if call else SPOILT)
    found = thrown_throughout(plain(node, scope), node.span)
    return written(part, found if printable(found.type, node.span, scope) else SPOILT)


def _expression(node: tree.Expression, scope: Scope, near: Type | None) -> ex.Expression:
    match node:
        case tree.Name():
            return names.name(node, scope, near)
        case tree.Constant(value=constant):
            kinds: dict[type, Type] = {bool: BOOL, int: WHOLE, Fraction: NUMBER}
            return ex.Constant(constant, type=kinds.get(type(constant), NONE))
        case tree.Permanent():
            return ex.Constant(PERMANENT, type=DURATION)
        case tree.Text():
            return template(node, scope)[0]
        case tree.Dice():
            return _dice(node, scope)
        case tree.Unary():
            return operators.unary(node, scope)
        case tree.Binary():
            return operators.binary(node, scope, near)
        case tree.Has():
            return attributes.has(node, scope)
        case tree.Range():
            return _range(node, scope, near)
        case tree.Conditional():
            return _conditional(node, scope, near)
        case tree.Timed() if not lookup.is_unit(node.unit, scope) and scope.report.habit(
            node.unit.span
        ):
            return SPOILT
        case tree.Timed():
            amount = typed(node.amount, WHOLE, "a duration", scope)
            if spoilt(amount) and not lookup.is_unit(node.unit, scope):
                return SPOILT  # two words side by side are one mistake, and no duration
            unit = lookup.unit(node.unit, scope)
            return (
                ex.Lasting(amount, unit, type=DURATION) if unit and not spoilt(amount) else SPOILT
            )
        case tree.Attribute() | tree.Index():
            return attributes.part(node, scope)
        case tree.Call():
            return calls.call(node, scope, near)
        case tree.ListOf():
            return _list(node, scope, near)
        case tree.Comprehension():
            return _comprehension(node, scope, near)
        case tree.PerMember():
            message = "braces like these only give a `per` field of a new entity"
            return scope.fault("type", node.span, message, "a list is written in `[` and `]`")
        case _:
            assert_never(node)


def _dice(node: tree.Dice, scope: Scope) -> ex.Expression:
    def whole(number: int) -> ex.Expression:
        return ex.Constant(number, type=WHOLE)

    count = typed(node.count, WHOLE, "the number of dice", scope) if node.count else whole(1)
    if spoilt(count):
        return SPOILT
    sides = whole(node.sides) if isinstance(node.sides, int) else node.sides
    pool: ex.Expression = ex.Dice(count, sides, node.span, type=POOL)
    if node.explode:
        pool = operators.apply(_EXPLODING[node.explode], [(pool, node.span)], node.span, scope)
    if node.keep:
        arguments = [(pool, node.span), (whole(node.kept), node.span)]
        pool = operators.apply(_KEEPING[node.keep], arguments, node.span, scope)
    return pool


def _range(node: tree.Range, scope: Scope, near: Type | None) -> ex.Expression:
    if members := lookup.member_range(node, scope, near):
        return members
    if node.low and node.high:
        return whole_range(node, scope)
    message = f"{quoted(node.span)} has no end, so it cannot be a list"
    return scope.fault("type", node.span, message, "give both ends, as in `1..6`")


def _conditional(node: tree.Conditional, scope: Scope, near: Type | None) -> ex.Expression:
    condition = typed(node.condition, BOOL, "`if`", scope)
    branches = [(node.then, True), (node.otherwise, False)]
    found: dict[bool, ex.Expression] = {}
    for branch, holds in sorted(branches, key=lambda pair: scope.is_bare(pair[0])):
        found[holds] = held(branch, scope.knowing(present_if(condition, holds)), near)
        near = near or found[holds].type
    pieces = [(found[holds], branch.span) for branch, holds in branches]
    if found[True].type != found[False].type:
        pieces = [(thrown(value_of(part, span, scope), span), span) for part, span in pieces]
    both, type_ = unified(pieces, "the two sides of an `if`", scope)
    return (
        ex.Conditional(condition, *both, type=type_) if both and not spoilt(condition) else SPOILT
    )


def _list(node: tree.ListOf, scope: Scope, near: Type | None) -> ex.Expression:
    found = zip(together(node.items, scope, near), node.items, strict=True)
    pieces = [(summed(item, written.span), written.span) for item, written in found]
    items, type_ = unified(pieces, "the items of a list", scope)
    return ex.ListOf(tuple(items), type=ListType(type_)) if len(items) == len(pieces) else SPOILT


def _comprehension(node: tree.Comprehension, scope: Scope, near: Type | None) -> ex.Expression:
    items, type_ = items_of(node.items, scope)
    inside, where = filtered(node.where, scope.bind(node.variable, type_))
    item = plain(node.item, inside, near)
    if spoilt(items, where, item):
        return SPOILT
    return ex.Comprehension(items, node.variable.text, where, item, type=ListType(item.type))
