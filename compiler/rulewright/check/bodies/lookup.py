"""Finding a member, a unit of time or a condition by its name."""

from __future__ import annotations

from rulewright.base.diagnostics import listed
from rulewright.check.bodies import operands
from rulewright.check.bodies.scope import SPOILT, Scope, spoilt
from rulewright.model import expressions as ex
from rulewright.syntax import tree
from rulewright.values.names import slug
from rulewright.values.plain import Member
from rulewright.values.types import EnumType, ListType, Type


def circular(node: tree.Name, scope: Scope) -> ex.Expression:
    message = f"`{node.text}` is worked out from itself"
    return scope.fault("cycle", node.span, message, "give it a value that does not depend on it")


def find_member(enum: str, text: str, scope: Scope) -> Member | None:
    """By its label or its slug, in any letter case."""
    members = scope.pack.members(enum)
    labelled = [one for one in members.values() if one.label.casefold() == text.casefold()]
    labelled.sort(key=lambda one: one.label != text)
    # `B+` must not quietly pass for `B`, so only what is between the words is forgiven.
    words = text.strip("*")
    loose = members.get(slug(words)) if words[:1].isalnum() and words[-1].isalnum() else None
    return next(iter(labelled), members.get(text, loose))


def member(enum: str, node: tree.Name, scope: Scope, by_label: bool = False) -> ex.Expression:
    pack = scope.pack
    exact = None if by_label else pack.members(enum).get(node.text)
    if found := exact or find_member(enum, node.text, scope):
        scope.report.refer(node.span, pack.member_grid(enum).rows[found.index].first.span)
        return ex.Constant(found, type=EnumType(enum))
    if enum not in pack.doubts.parts:
        members = pack.members(enum)
        known = members if node.text == slug(node.text) else [m.label for m in members.values()]
        scope.report.unknown(node, f"`{enum}` has no member `{node.text}`", known)
    return SPOILT


def member_range(node: tree.Range, scope: Scope, near: Type | None) -> ex.Expression | None:
    """`short..long` as the list of those members, or None if it is not a range of members."""
    ends = [end for end in (node.low, node.high) if end]
    if not isinstance(near, EnumType) and not all(_names_member(end, scope) for end in ends):
        return None
    found = operands.together(ends, scope, near)
    values = [
        end.value for end in found if isinstance(end, ex.Constant) and end.type == found[0].type
    ]
    places = [value.index for value in values if isinstance(value, Member)]
    if spoilt(*found):
        return SPOILT
    if len(places) < len(ends):
        message = "a range of members needs members of one enum, by name, at its ends"
        return scope.fault("type", node.span, message, "compare with `>=` and `<=` instead")
    members = tuple(scope.pack.members(str(found[0].type)).values())
    chosen = members[places[0] if node.low else 0 : places[-1] + 1 if node.high else None]
    return ex.Constant(chosen, type=ListType(found[0].type))


def _names_member(node: tree.Expression, scope: Scope) -> bool:
    if isinstance(node, tree.Attribute | tree.Index):
        return enum_named(node.owner, scope) is not None
    return (
        isinstance(node, tree.Name)
        and scope.is_bare(node)
        and node.text in scope.pack.enums_by_member
    )


def is_unit(node: tree.Name, scope: Scope) -> bool:
    return _find_unit(node, scope) is not None


def _find_unit(node: tree.Name, scope: Scope) -> Member | None:
    units = scope.pack.members("time") if scope.pack.declarations(tree.Time) else {}
    word = node.text.lower()
    return next(filter(None, (units.get(word.removesuffix(end)) for end in ("", "s", "es"))), None)


def unit(node: tree.Name, scope: Scope) -> Member | None:
    pack = scope.pack
    units = pack.members("time") if pack.declarations(tree.Time) else {}
    if found := _find_unit(node, scope):
        scope.report.refer(node.span, pack.member_grid("time").rows[found.index].first.span)
        sized = pack.unit(found.slug)
        if sized is None:
            circular(tree.Name(node.span, found.label), scope)
        return sized
    if not pack.lacks("time") and "time" not in pack.doubts.parts:
        hint = None if units else "declare the units, shortest first: `time Round, Turn, Day`"
        scope.report.unknown(node, f"there is no unit of time called `{node.text}`", units, hint)
    return None


def conditions(node: tree.Name, entity: Type, scope: Scope, groups: bool = True) -> tuple[str, ...]:
    """The condition of this name or those of this group; none after a mistake."""
    every = scope.pack.declarations(tree.Condition)
    if (named := every.get(node.text)) and named.entity.text == str(entity):
        scope.report.refer(node.span, named.name.span)
        return (node.text,)
    own = {key: one for key, one in every.items() if one.entity.text == str(entity)}
    group = {
        key: one.group for key, one in own.items() if one.group and one.group.text == node.text
    }
    if group and groups:
        scope.report.refer(node.span, next(iter(group.values())).span)
        return tuple(group)
    if group:
        hint = f"name one of them: {listed((f'`{key}`' for key in group), 'or')}"
        scope.fault("type", node.span, f"`{node.text}` is a group of conditions", hint)
    elif named:
        if named.entity.text in scope.pack.declarations(tree.Entity):
            message = f"`{node.text}` is a condition on `{named.entity.text}`, not on `{entity}`"
            scope.fault("type", node.span, message)
    else:
        known = [*own, *(one.group.text for one in own.values() if one.group and groups)]
        hint = f"declare it: `condition {node.text} on {entity}`"
        scope.pack.unknown(node, f"`{entity}` has no condition `{node.text}`", known, hint)
    return ()


def enum_named(node: tree.Expression, scope: Scope) -> tree.Enum | None:
    if isinstance(node, tree.Name) and scope.is_bare(node):
        return scope.pack.declarations(tree.Enum).get(node.text)
    return None
