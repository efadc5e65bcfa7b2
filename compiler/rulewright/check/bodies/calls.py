"""Calls: of a rule, of a function, or of an entity to make a new one."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from rulewright.base.diagnostics import Diagnostic, Fix, Span, listed
from rulewright.check.bodies import chance, conversions, holding, lookup, operands, operators
from rulewright.check.bodies.scope import SPOILT, Scope, spoilt
from rulewright.check.report import quoted
from rulewright.model import expressions as ex
from rulewright.model.pack import Field
from rulewright.syntax import tree
from rulewright.values import types
from rulewright.values.functions import AS_POOL, FUNCTIONS, POOL_FACES, Open
from rulewright.values.plain import Member
from rulewright.values.types import NOTHING, POOL, TEXT, WHOLE, EnumType, ListType, Type

# These look like functions but are not given plain values. The number is how many they take.
FORMS = {"dice": 2, "stored": 1, "chance": 1}
_CALLED_HERE = {"floor": "round_down", "ceil": "round_up", "ceiling": "round_up", "len": "size"}
_CALLED_HERE |= {"length": "size", "unique": "distinct", "choice": "pick"}
_TAKE_FACES = ("sorted", "reversed", "distinct", "sets", "straight", "draw", "listed")
_TAKE_LISTS = ("highest", "lowest", "drop_highest", "drop_lowest")
_ROLL_AGAIN = ("reroll", "explode", "compound")


def call(node: tree.Call, scope: Scope, near: Type | None) -> ex.Expression:
    pack, name = scope.pack, node.name.text
    if name in pack.declarations(tree.Rule):
        made = rule_call(node, scope, needs_outcome=True)
        return made if made and pack.rule(name) else SPOILT
    if name in pack.declarations(tree.Entity):
        return _new_entity(node, scope)
    if name in FUNCTIONS or name in FORMS:
        if named := next((argument.name for argument in node.arguments if argument.name), None):
            message = f"`{name}` takes its values in order, without names"
            return scope.fault("type", named.span, message, f"take out `{named.text} =`")
        arguments = [argument.value for argument in node.arguments]
        return (
            _form(node, arguments, scope)
            if name in FORMS
            else _function(node, arguments, scope, near)
        )
    known = [*pack.declarations(tree.Rule), *pack.declarations(tree.Entity)]
    known += [word for word in (*FUNCTIONS, *FORMS) if word.isidentifier()]
    message = f"there is no rule or function called `{name}`"
    if meant := _CALLED_HERE.get(name.lower()):
        fix = Fix(f"Change to `{meant}`", node.name.span, meant)
        hint = f"write `{meant}`"
        scope.report.add(Diagnostic("unknown-name", node.name.span, message, hint, fixes=(fix,)))
    elif not (scope.report.habit(node.span) or scope.report.habit(node.name.span)):
        hint = "declare it as a `table`, `check`, `effect`, `modifiers` or `formula`"
        pack.unknown(node.name, message, known, hint)
    for argument in node.arguments:
        holding.value(argument.value, scope, NOTHING)
    return SPOILT


def _function(
    node: tree.Call, nodes: list[tree.Expression], scope: Scope, near: Type | None
) -> ex.Expression:
    name = node.name.text
    if len(nodes) == 2 and any(Open.FACES in entry.parameters for entry in FUNCTIONS[name]):
        among = holding.value(nodes[0], scope)
        found = [among, _sought(nodes[1], among.type, scope)]
    else:
        found = operands.together(nodes, scope, near)
    if found:
        found[0] = _first_argument(name, found[0], nodes[0].span, scope)
    placed = [(one, written.span) for one, written in zip(found, nodes, strict=True)]
    return operators.apply(name, placed, node.span, scope)


def _first_argument(name: str, given: ex.Expression, span: Span, scope: Scope) -> ex.Expression:
    """Some functions take a pool as a list, a list as a pool, or a member as its label."""
    if given.type is POOL and name in _TAKE_FACES:
        return ex.Apply(POOL_FACES, (given,), span, type=ListType(WHOLE))
    if isinstance(given.type, ListType) and name in _TAKE_LISTS:
        numbers = conversions.fit(given, ListType(WHOLE), span, f"`{name}`", scope)
        return SPOILT if spoilt(numbers) else ex.Apply(AS_POOL, (numbers,), span, type=POOL)
    if name in _ROLL_AGAIN and _is_from_a_list(given):
        message = f"`{name}` needs dice to roll again, but {quoted(span)} holds only numbers"
        return scope.fault("type", span, message, f"`{name}` the dice before they go into a list")
    if isinstance(given.type, EnumType) and name in ("an", "capital"):
        return ex.Template((ex.Written(given, span.text),), type=TEXT)
    if name == "listed" and not operands.printable(given.type, span, scope):
        return SPOILT
    # Only what picks from a list of `dice`, or orders it anew, leaves them unrolled.
    if types.innermost(given.type) is types.DICE and name not in (
        "pick",
        "draw",
        "reversed",
        "size",
    ):
        return conversions.thrown_throughout(given, span)
    return given


def _is_from_a_list(pool: ex.Expression) -> bool:
    if not isinstance(pool, ex.Apply) or pool.type is not POOL:
        return False
    return pool.function == AS_POOL or any(map(_is_from_a_list, pool.arguments))


def _sought(node: tree.Expression, among: Type, scope: Scope) -> ex.Expression:
    """The faces to look for in a pool, or the items in a list."""
    if isinstance(among, ListType) and among.item not in (WHOLE, types.DICE):
        return holding.plain(node, scope, among.item)
    if isinstance(node, tree.Range):
        return operands.whole_range(node, scope)
    faces = holding.plain(node, scope)
    if isinstance(faces.type, ListType):
        return faces
    face = conversions.fit(faces, WHOLE, node.span, "a face", scope)
    return SPOILT if spoilt(face) else ex.ListOf((face,), type=ListType(WHOLE))


def _form(node: tree.Call, nodes: list[tree.Expression], scope: Scope) -> ex.Expression:
    name = node.name.text
    if len(nodes) != FORMS[name]:
        takes = f"{FORMS[name]} value{'s' * (FORMS[name] > 1)}"
        return scope.fault("type", node.span, f"`{name}` takes {takes}, not {len(nodes)}")
    if name == "chance":
        return chance.chance(node, nodes[0], scope)
    if name == "dice":
        count, sides = (operands.typed(one, WHOLE, "`dice`", scope) for one in nodes)
        return SPOILT if spoilt(count, sides) else ex.Dice(count, sides, node.span, type=POOL)
    field = holding.unrolled(nodes[0], scope)
    if isinstance(field, ex.FieldOf) and not is_computed(field, scope):
        return replace(field, stored=True)
    message = "`stored` needs a field of an entity that is not computed"
    return (
        SPOILT
        if spoilt(field)
        else scope.fault("type", node.span, message, "as in `stored(who.move)`")
    )


def is_computed(field: ex.FieldOf, scope: Scope) -> bool:
    declared = scope.pack.fields(str(field.entity.type)).get(field.name)
    return declared is not None and declared.type is None


def rule_call(node: tree.Call, scope: Scope, needs_outcome: bool) -> ex.Call | None:
    pack, name = scope.pack, node.name.text
    scope.report.refer(node.name.span, pack.entries[name].declaration.name.span)
    pack.note_use(scope.owner, name, node.span, needs_outcome)
    if (found := pack.inputs(name)) is None:
        lookup.circular(node.name, scope)
        return None
    inputs = {one.name: one for one in found}
    by_position = [one.name for one in found if not one.by_name_only]
    places = {one.name: one.span for one in found}
    given, excused = _matched(node, by_position, places, "input", scope)
    arguments = []
    for key, written in given.items():
        value = operands.typed(written, inputs[key].type, f"the input `{key}` of `{name}`", scope)
        arguments.append(ex.Argument(key, value, written.span))
    for key in inputs if name in scope.shares else ():
        if key not in given and (shared := scope.names.get(key)):
            value = holding.narrowed(shared.expression, scope)
            value = conversions.fit(
                value, inputs[key].type, shared.span, f"the input `{key}` of `{name}`", scope
            )
            arguments.append(ex.Argument(key, value, node.span))
    have = {argument.name for argument in arguments}
    if not excused:
        _require(
            node, [key for key, one in inputs.items() if key not in have and not one.default], scope
        )
    if scope.adjusting and any(
        isinstance(types.innermost(a.value.type), types.EntityType) for a in arguments
    ):
        message = "a condition works on stored values, so it cannot pass `self` to a rule"
        scope.fault("type", node.span, message, "pass the fields that the rule needs")
    return ex.Call(name, tuple(arguments), node.span, type=types.OutcomeType(name))


def _matched(
    node: tree.Call, by_position: Sequence[str], places: Mapping[str, Span], kind: str, scope: Scope
) -> tuple[dict[str, tree.Expression], bool]:
    """What was written for each name, and whether a mistake explains any that are missing."""
    given: dict[str, tree.Expression] = {}
    callee, excused = node.name.text, node.name.text in scope.pack.doubts.parts
    for place, argument in enumerate(node.arguments):
        name = argument.name
        if name is None and any(earlier.name for earlier in node.arguments[:place]):
            message = "a value without a name cannot follow one with a name"
            scope.fault("type", argument.span, message, "name this one too, or move it forward")
            excused = True
        elif name is None and place >= len(by_position):
            takes = listed(f"`{key}`" for key in by_position) or "nothing"
            rest = [key for key in places if key not in by_position]
            hint = f"the others go by name, as in `{rest[0]} = …`" if rest else "take out this one"
            scope.fault(
                "type",
                argument.span,
                f"this is one value too many: in order, `{callee}` takes {takes}",
                hint,
            )
            return given, True
        elif name and name.text not in places:
            if callee not in scope.pack.doubts.parts:
                scope.report.unknown(name, f"`{callee}` has no {kind} `{name.text}`", places)
            excused = True
        elif (key := name.text if name else by_position[place]) in given:
            scope.report.duplicate(
                argument.span, given[key].span, f"`{key}` is given twice", "keep one of them"
            )
        else:
            given[key] = argument.value
            if name:
                scope.report.refer(name.span, places[key])
    return given, excused


def _require(node: tree.Call, missing: list[str], scope: Scope) -> None:
    if missing:
        message = f"`{node.name.text}` needs {listed(f'`{key}`' for key in missing)}"
        scope.fault(
            "type", node.span, message, f"give it, as in `{node.name.text}({missing[0]} = …)`"
        )


def _new_entity(node: tree.Call, scope: Scope) -> ex.Expression:
    pack, name = scope.pack, node.name.text
    declared = pack.entries[name].declaration.name.span
    scope.report.refer(node.name.span, declared)
    stored = (pack.field(name, key) for key, line in pack.fields(name).items() if line.type)
    fields = {field.name: field for field in stored if field}
    places = {key: field.span for key, field in fields.items()}
    given, excused = _matched(
        node, list(fields), {**places, "id": node.span}, "stored field", scope
    )
    arguments: list[ex.Argument] = []
    for key, written in given.items():
        if key in fields and fields[key].per:
            arguments += _entries(fields[key], written, scope)
        else:
            wanted = fields[key].type if key in fields else types.Optional(TEXT)
            arguments.append(
                ex.Argument(
                    key,
                    operands.typed(written, wanted, f"the field `{key}`", scope),
                    written.span,
                )
            )
    if not excused:
        _require(
            node,
            [key for key, field in fields.items() if key not in given and not field.default],
            scope,
        )
    return ex.NewEntity(name, tuple(arguments), type=types.EntityType(name))


def _entries(field: Field, node: tree.Expression, scope: Scope) -> Iterator[ex.Argument]:
    enum = str(field.per)
    members = scope.pack.members(enum)
    if not isinstance(node, tree.PerMember):
        hint = f"write `{field.name} = {{{next(iter(members), '…')}: …}}`"
        scope.fault("type", node.span, f"there is one `{field.name}` for each `{enum}`", hint)
        return
    seen: dict[str, Span] = {}
    for key, written in node.entries:
        if isinstance(key, tree.Name):
            which = lookup.member(enum, key, scope)
        else:
            which = operands.typed(key, EnumType(enum), f"`{field.name}`", scope)
        value = operands.typed(written, field.type, f"the field `{field.name}`", scope)
        if not isinstance(which, ex.Constant):
            scope.fault("type", key.span, f"this must be a member of `{enum}`, by name")
        elif isinstance(which.value, Member):
            if first := seen.get(which.value.slug):
                scope.report.duplicate(
                    key.span, first, f"`{which.value.slug}` is given twice", "keep one of them"
                )
            seen[which.value.slug] = key.span
            yield ex.Argument(field.name, value, written.span, which.value)
    missing = [f"`{key}`" for key in members if key not in seen]
    if missing and not field.default and len(seen) == len(node.entries):
        message = f"`{field.name}` has no default, so it also needs {listed(missing)}"
        scope.fault("type", node.span, message)
