"""The types of the language. `str()` of a type is how an author writes it."""

from __future__ import annotations

from enum import Enum
from typing import Final, TypeAlias

from rulewright.base.records import record


@record
class Whole:
    """Bounds are promises only on inputs, fields and settings. An expression's type has none."""

    low: int | None = None
    high: int | None = None

    def holds(self, value: object) -> bool:
        if not isinstance(value, int):
            return False
        return (self.low is None or self.low <= value) and (self.high is None or value <= self.high)

    def __str__(self) -> str:
        if self.low is None and self.high is None:
            return "int"
        return f"{'' if self.low is None else self.low}..{'' if self.high is None else self.high}"


class Basic(Enum):
    NUMBER = "number"
    BOOL = "bool"
    TEXT = "text"
    DURATION = "duration"
    DICE = "dice"  # not yet rolled
    POOL = "pool"
    NOTHING = "nothing"  # has no values: `[]` is a list of it and `none` an optional one

    def __str__(self) -> str:
        return self.value


@record
class EnumType:
    name: str

    def __str__(self) -> str:
        return self.name


@record
class EntityType:
    name: str

    def __str__(self) -> str:
        return self.name


@record
class OutcomeType:
    """What a call gives. Only a `let` holds one: it is never optional or in a list."""

    rule: str

    def __str__(self) -> str:
        return f"outcome of {self.rule}"


@record
class ListType:
    item: Type

    def __str__(self) -> str:
        return f"list of {self.item}"


@record
class Optional:
    inner: Type  # never optional itself

    def __str__(self) -> str:
        return "none" if self.inner is Basic.NOTHING else f"{self.inner}?"


Type: TypeAlias = Whole | Basic | EnumType | EntityType | OutcomeType | ListType | Optional

WHOLE: Final = Whole()
NUMBER: Final = Basic.NUMBER
BOOL: Final = Basic.BOOL
TEXT: Final = Basic.TEXT
DURATION: Final = Basic.DURATION
DICE: Final = Basic.DICE
POOL: Final = Basic.POOL
NOTHING: Final = Basic.NOTHING
NONE: Final = Optional(NOTHING)


def optional(type_: Type) -> Optional:
    return type_ if isinstance(type_, Optional) else Optional(type_)


def present(type_: Type) -> Type:
    return type_.inner if isinstance(type_, Optional) else type_


def unbounded(type_: Type) -> Type:
    match type_:
        case Whole():
            return WHOLE
        case ListType(item):
            return ListType(unbounded(item))
        case Optional(inner):
            return Optional(unbounded(inner))
    return type_


def innermost(type_: Type) -> Type:
    """What is left under every `list of` and `?`."""
    while isinstance(type_, (ListType, Optional)):
        type_ = type_.item if isinstance(type_, ListType) else type_.inner
    return type_
