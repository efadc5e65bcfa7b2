"""The schemas of values: as a resolver takes them, and as it gives them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias, assert_never
from urllib.parse import quote

from rulewright.base import limits
from rulewright.model.pack import Pack
from rulewright.values.types import (
    Basic,
    EntityType,
    EnumType,
    ListType,
    Optional,
    OutcomeType,
    Type,
    Whole,
)

Schema: TypeAlias = dict[str, Any]

INTEGER: Schema = {"type": "integer"}
STRING: Schema = {"type": "string"}
NULL: Schema = {"type": "null"}
NEVER: Schema = {"not": {}}
_TERM = "([0-9]{0,5}[dD](0*[1-9][0-9]{0,9}|%)|[0-9]{1,16})"
# A d66 is digits, so it is no plain die. Not every validator's patterns can look ahead.
_NO_DIGIT_DICE: Schema = {"not": STRING | {"pattern": "[dD]666?([^0-9]|$)"}}


def ref(name: str) -> Schema:
    return {"$ref": f"#/$defs/{quote(name)}"}


def either(*schemas: Schema) -> Schema:
    return {"anyOf": list(schemas)}


def one_of(values: Iterable[str]) -> Schema:
    return {"enum": listed} if (listed := list(values)) else NEVER


def array(item: Schema) -> Schema:
    return {"type": "array", "items": item}


def record(always: Mapping[str, Schema], perhaps: Mapping[str, Schema] | None = None) -> Schema:
    """An object with these keys and no others."""
    return {
        "type": "object",
        "properties": {**always, **(perhaps or {})},
        **({"required": list(always)} if always else {}),
        "additionalProperties": False,
    }


def taken(type_: Type) -> Schema:
    match type_:
        case Whole(low, high):
            least = -limits.LARGEST_NUMBER if low is None else low
            most = limits.LARGEST_NUMBER if high is None else high
            return INTEGER | {"minimum": least, "maximum": most}
        case Basic.NUMBER | Basic.DURATION | Basic.DICE:
            return ref(f"value.{type_}.input")
        case Basic.TEXT:
            return STRING | {"maxLength": limits.TEXT_LENGTH}
        case EntityType(name):
            return ref(f"{name}.input")
        case ListType(item):
            return array(taken(item)) | {"maxItems": limits.LIST_LENGTH}
        case Optional(inner):
            return either(taken(inner), NULL)
    return given(type_)


def given(type_: Type) -> Schema:
    match type_:
        case Whole(low, high):
            bounds = {"minimum": low, "maximum": high}
            return INTEGER | {name: bound for name, bound in bounds.items() if bound is not None}
        case Basic.POOL:
            return INTEGER
        case Basic.BOOL:
            return {"type": "boolean"}
        case Basic.TEXT:
            return STRING
        case Basic.NOTHING:
            return NEVER
        case Basic.NUMBER | Basic.DURATION | Basic.DICE:
            return ref(f"value.{type_}.output")
        case EnumType(name) | EntityType(name):
            return ref(name)
        case OutcomeType(rule):
            return ref(f"{rule}.call")
        case ListType(item):
            return array(given(item))
        case Optional(inner):
            return either(given(inner), NULL)
    assert_never(type_)


def definitions(pack: Pack) -> dict[str, Schema]:
    """Each name has two dots, and so is none of the pack's."""
    units = [unit.slug for unit in pack.units]
    length = record({"amount": taken(Whole(0)), "unit": one_of(units)})
    in_words = [_text(f"[0-9]{{1,16}} ({'|'.join(map(re.escape, units))})s?")] if units else []
    largest = {"minimum": -limits.LARGEST_NUMBER, "maximum": limits.LARGEST_NUMBER}
    return {
        "value.number.output": either(INTEGER, _text("-?[0-9]+/[0-9]+")),
        "value.number.input": either(
            {"type": "number", **largest},
            _text(r"-?([0-9]+(/0*[1-9][0-9]*)?|[0-9]*\.[0-9]+)") | {"maxLength": 59},
        ),
        "value.duration.output": either({"const": "permanent"}, length),
        "value.duration.input": either(ref("value.duration.output"), *in_words),
        "value.dice.output": _text("-?([0-9]*d)?[0-9]+([-+]([0-9]*d)?[0-9]+)*"),
        "value.dice.input": either(
            taken(Whole()), _text(f" *([-+−–] *)?{_TERM}( *[-+−–] *{_TERM})* *") | _NO_DIGIT_DICE
        ),
    }


def _text(pattern: str) -> Schema:
    return STRING | {"pattern": f"^{pattern}$"}
