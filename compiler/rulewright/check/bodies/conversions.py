"""Making a value of one type stand where another is wanted, or saying why it cannot."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction

from rulewright.base.diagnostics import Span
from rulewright.check.bodies.scope import SPOILT, Scope, spoilt
from rulewright.check.report import quoted, short
from rulewright.model import expressions as ex
from rulewright.model.walk import find
from rulewright.values import types
from rulewright.values.functions import AS_DICE, AS_FRACTION, POOL_SUM, THROW, Function
from rulewright.values.types import (
    BOOL,
    DICE,
    DURATION,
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
    Whole,
)

_WORDS: dict[Type, str] = {
    WHOLE: "a whole number",
    NUMBER: "a fraction",
    BOOL: "yes or no",
    TEXT: "text",
    DURATION: "a duration",
    DICE: "dice",
    POOL: "a roll of dice",
    NONE: "`none`",
    ListType(NOTHING): "an empty list",
}


def describe(type_: Type) -> str:
    type_ = types.unbounded(type_)
    if type_ in _WORDS:
        return _WORDS[type_]
    if isinstance(type_, Optional):
        return f"{describe(type_.inner)} or `none`"
    return f"{'an' if str(type_)[0] in 'AEIOUaeiou' else 'a'} `{type_}`"


def summed(value: ex.Expression, span: Span) -> ex.Expression:
    """A pool stands for its sum anywhere but in a `let`, a `give` and the functions on pools."""
    return ex.Apply(POOL_SUM, (value,), span, type=WHOLE) if value.type is POOL else value


def thrown(value: ex.Expression, span: Span) -> ex.Expression:
    """A `dice` rolls wherever no `dice` is wanted."""
    if types.present(value.type) is not DICE:
        return value
    return convert(value, WHOLE if value.type is DICE else Optional(WHOLE), span) or SPOILT


def thrown_throughout(value: ex.Expression, span: Span) -> ex.Expression:
    """Those in a list too."""

    def rolled(type_: Type) -> Type:
        match type_:
            case ListType(inner) | Optional(inner):
                return type(type_)(rolled(inner))
        return WHOLE if type_ is DICE else type_

    return convert(value, rolled(value.type), span) or SPOILT


def common(each: Iterable[Type]) -> Type | None:
    """The one type that all of these fit."""
    found: Type | None = NOTHING
    for type_ in each:
        found = found and _common(found, type_)
    return found


def _common(a: Type, b: Type) -> Type | None:
    if a == b or b is NOTHING:
        return a
    if a is NOTHING:
        return b
    if isinstance(a, Optional) or isinstance(b, Optional):
        inner = _common(types.present(a), types.present(b))
        return inner and Optional(WHOLE if inner is POOL else inner)
    if isinstance(a, ListType) and isinstance(b, ListType):
        item = _common(a.item, b.item)
        return item and ListType(item)
    if {a, b} <= {POOL, WHOLE, NUMBER}:
        return NUMBER if NUMBER in (a, b) else WHOLE
    return None


def convert(value: ex.Expression, wanted: Type, span: Span) -> ex.Expression | None:
    if value.type is wanted:
        return value
    wanted = types.unbounded(wanted)
    if _fits_as_it_is(value.type, wanted):
        return value
    match value.type, wanted:
        case types.Basic.POOL, _:
            return convert(summed(value, span), wanted, span)
        case types.Basic.DICE, _:
            return convert(ex.Apply(THROW, (value,), span, type=WHOLE), wanted, span)
        case Whole(), types.Basic.DICE:
            return applied(AS_DICE, (value,), span)
        case Whole(), types.Basic.NUMBER:
            if isinstance(value, ex.Constant) and isinstance(value.value, int):
                return ex.Constant(Fraction(value.value), value.setting, type=NUMBER)
            return ex.Apply(AS_FRACTION, (value,), span, type=NUMBER)
        case Optional(inner), Optional(target):
            held = made_up(value, inner)
            then = convert(held, target, span)
            return then and ex.IfPresent(value, held.name, then, type=wanted)
        case _, Optional(target):
            return convert(value, target, span)
        case ListType(), ListType(target) if isinstance(value, ex.ListOf):
            items = [convert(item, target, span) for item in value.items]
            return ex.ListOf(tuple(filter(None, items)), type=wanted) if all(items) else None
        case ListType(inner), ListType(target):
            held = made_up(value, inner)
            item = convert(held, target, span)
            return item and ex.Comprehension(value, held.name, None, item, type=wanted)
    return None


def applied(function: Function, arguments: tuple[ex.Expression, ...], span: Span) -> ex.Expression:
    """One of the functions that make a `dice`. What is written out in full is a constant."""
    values = [one.value for one in arguments if isinstance(one, ex.Constant) and not one.setting]
    if function.evaluate and len(values) == len(arguments):
        return ex.Constant(function.evaluate(*values), type=DICE)
    return ex.Apply(function, arguments, span, type=DICE)


def _fits_as_it_is(found: Type, wanted: Type) -> bool:
    match found, wanted:
        case (Optional(inner), Optional(target)) | (ListType(inner), ListType(target)):
            return _fits_as_it_is(inner, target)
        case _, Optional(target):
            return _fits_as_it_is(found, target)
    return found == wanted or found is NOTHING


def made_up(source: ex.Expression, type_: Type) -> ex.Variable:
    """A variable to hold `source` or its items, named apart from any that is in it."""
    made = [v.name for v in find(source, ex.Variable) if v.name[0].isdigit()]
    return ex.Variable(f"{len(made)}item", type=type_)


def fit(value: ex.Expression, wanted: Type, span: Span, place: str, scope: Scope) -> ex.Expression:
    """`value` as a `wanted`. `place` says what wants it, as in "`roll`" or "the input `n`"."""
    if spoilt(value) or wanted is NOTHING:
        return SPOILT
    if converted := convert(value, wanted, span):
        return converted
    found = describe(WHOLE if value.type is POOL else value.type)
    if isinstance(value.type, Optional) and value.type != NONE:
        inner = ex.Present(value, type=value.type.inner)
        if convert(inner, wanted, span):
            return may_be_none(value, span, place, scope)
    message = f"{place} needs {describe(wanted)}, but {quoted(span)} is {found}"
    return scope.fault("type", span, message, _hint(value.type, types.present(wanted), span))


def may_be_none(value: ex.Expression, span: Span, place: str, scope: Scope) -> ex.Expression:
    examples: dict[Type, str] = {WHOLE: "0", NUMBER: "0", BOOL: "no", TEXT: '""'}
    fallback = examples.get(types.present(value.type), "…")
    hint = f"say what to use instead, as in `{short(span)} otherwise {fallback}`, or "
    if isinstance(value, ex.FieldOf | ex.Apply) or any(find(value, ex.Call)):
        hint += "hold it in a `let` and test that with `!= none`"
    else:
        hint += f"test `{short(span)} != none` first"
    return scope.fault(
        "type", span, f"{quoted(span)} may be `none`, which {place} cannot use", hint
    )


def _hint(found: Type, wanted: Type, span: Span) -> str | None:
    text = short(span)
    found = types.present(found)
    if found is NUMBER and isinstance(wanted, Whole):
        return f"say how it rounds: `round_down({text})`, `round_up({text})` or `round({text})`"
    if wanted is BOOL and found in (WHOLE, NUMBER, POOL):
        return f"compare it with something, as in `{text} > 0`"
    if found is BOOL and (isinstance(wanted, Whole) or wanted is NUMBER):
        return f"say what it is worth: `if {text} then 1 else 0`"
    if wanted is DURATION and found in (WHOLE, POOL):
        return f"add a unit of time, as in `{text} turns`"
    if wanted is TEXT:
        return f'put it in quotes and braces: `"{{{text}}}"`'
    if found is TEXT and isinstance(wanted, EnumType):
        return f"name the member without quotes, or write `{wanted}[{text}]`"
    if found is TEXT and (isinstance(wanted, Whole) or wanted is NUMBER):
        return "if it comes from a table, give its column a type in the header: `Points: int`"
    if isinstance(wanted, ListType) and not isinstance(found, ListType):
        return f"a list of one is written `[{text}]`"
    return None
