"""Names for the expressions that a test can narrow: none changes, unless a `track` does."""

from __future__ import annotations

from collections.abc import Hashable
from typing import TypeAlias

from rulewright.model import expressions as ex
from rulewright.values.types import NONE, Optional

Path: TypeAlias = tuple[Hashable, ...]


def path(expression: ex.Expression) -> Path | None:
    """Equal for two expressions that must have the same value. None if it rolls or may change."""
    match expression:  # the proof asks this of every node, and patterns that capture are slow
        case ex.Variable():
            return "let", expression.name
        case ex.Constant():
            return "constant", expression.value, expression.type
        case ex.Result():
            return _of(expression.outcome, "result", expression.name)
        case ex.RowCell():
            return _of(expression.outcome, "cell", expression.column)
        case ex.Kept():
            return _of(expression.outcome, "let", expression.name)
        case ex.Attribute():
            return _of(expression.member, "attribute", expression.name)
        case ex.FieldOf() if expression.steady:
            which = path(expression.member) if expression.member else ()
            owner, name = path(expression.entity), expression.name
            return None if which is None else ("field", name, owner, which, expression.stored)
        case ex.Present():
            return path(expression.value)
        case ex.Apply() if not expression.function.rolls:
            parts = tuple(map(path, expression.arguments))
            return None if None in parts else (expression.function.name, *parts)
    return None


def goes_through(found: Hashable, part: Path) -> bool:
    return found == part or (type(found) is tuple and any(goes_through(one, part) for one in found))


def reads(found: Hashable, variable: str) -> bool:
    return goes_through(found, ("let", variable))


def _of(owner: ex.Expression | None, kind: str, name: str) -> Path | None:
    if owner is None:
        return kind, name
    return (kind, name, root) if (root := path(owner)) else None


def present_if(condition: ex.Expression, holds: bool) -> set[Path]:
    """What cannot be `none` where the condition holds, or where it does not."""
    match condition:
        case ex.Logic(operator, left, right):
            a, b = present_if(left, holds), present_if(right, holds)
            return a | b if holds == (operator == "and") else a & b
        case ex.Apply(function, (operand,)) if function.name == "not":
            return present_if(operand, not holds)
        case ex.Apply(function, (left, right)) if function.name in ("==", "!="):
            equal = holds == (function.name == "==")
            return {
                found
                for one, other in ((left, right), (right, left))
                if (not isinstance(other.type, Optional) if equal else other.type == NONE)
                and (found := path(one))
            }
    return set()
