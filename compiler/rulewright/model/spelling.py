"""Expressions written back as code, in one spelling.

Two are spelt alike exactly when their author wrote the same thing. What the checker filled in
is left out: a setting's value, a member's place, a conversion, an input that `with` passes on.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from enum import IntEnum
from typing import assert_never

from rulewright.base.records import record
from rulewright.model import expressions as ex
from rulewright.model import statements as st
from rulewright.model.pack import Pack
from rulewright.values.functions import AS_DICE, AS_FRACTION, AS_POOL, ITEM, POOL_SUM, THROW
from rulewright.values.plain import as_code
from rulewright.values.types import EnumType, ListType


class _Binds(IntEnum):
    IF, OR, AND, NOT, TEST, RANGE, SUM, PRODUCT, OTHERWISE, SIGN, UNIT, ATOM = range(12)


_OPERATORS = {
    "or": _Binds.OR,
    "and": _Binds.AND,
    **dict.fromkeys(["==", "!=", "<", "<=", ">", ">=", "in"], _Binds.TEST),
    **dict.fromkeys("+-", _Binds.SUM),
    **dict.fromkeys("*/%", _Binds.PRODUCT),
    "otherwise": _Binds.OTHERWISE,
}
_Spelt = tuple[str, _Binds]


@record
class Speller:
    model: Pack
    passed_on: frozenset[str] = frozenset()  # the inputs that the rule has from `with`

    def __call__(self, node: ex.Expression, within: _Binds = _Binds.IF) -> str:
        text, binds = self._spelt(node)
        return f"({text})" if binds < within else text

    def written(self, node: ex.Written) -> str:
        return self(node.expression) + (f' "{node.words}"' if node.words else "")

    def text(self, parts: Iterable[str | ex.Written | st.Mark]) -> str:
        return "".join(map(self._piece, parts))

    def _piece(self, part: str | ex.Written | st.Mark) -> str:
        if isinstance(part, st.Mark):
            return f"[^{part.footnote}]"
        return part if isinstance(part, str) else f"{{{self.written(part)}}}"

    def _spelt(self, node: ex.Expression) -> _Spelt:
        match node:
            case ex.Constant():
                return self._constant(node)
            case ex.Apply():
                return self._applied(node)
            case ex.Logic(operator, left, right):
                return self._binary(left, operator, right)
            case ex.Otherwise(value, fallback):
                return self._binary(value, "otherwise", fallback)
            case ex.Step(member, steps):
                return self._binary(member, "+", steps)
            case ex.Conditional(condition, then, otherwise):
                return f"if {self(condition)} then {self(then)} else {self(otherwise)}", _Binds.IF
            case ex.Has(entity, conditions, group):
                return f"{self(entity, _Binds.RANGE)} has {group or conditions[0]}", _Binds.TEST
            case ex.Within(value, low, high):
                return f"{self(value, _Binds.RANGE)} in {self._range(low, high)}", _Binds.TEST
            case ex.Range(low, high):
                return self._range(low, high), _Binds.RANGE
            case ex.Lasting(amount, unit):
                count = self(amount, _Binds.ATOM)
                return f"{count} {unit.slug}{'s' * (count != '1')}", _Binds.UNIT
            case ex.IfPresent(value, variable, then):
                text, binds = self._spelt(then)
                return text.replace(variable, self(value, _Binds.ATOM), 1), binds
            case ex.Present(inner) | ex.CallWords(inner) | ex.Result(ex.Call() as inner, "value"):
                return self._spelt(inner)
            case ex.Variable(name) | ex.Result(None, name):
                text = name
            case ex.Result(owner, name) | ex.Kept(owner, name) | ex.Attribute(owner, name):
                text = self.field(owner, name)
            case ex.RowCell(outcome, column):
                text = self.field(outcome, f"row.{column}")
            case ex.FieldOf(entity, name, member, stored):
                text = self.field(entity, name, member)
                text = f"stored({text})" if stored else text
            case ex.NewEntity(name, arguments) | ex.Call(name, arguments):
                text = f"{name}({', '.join(self._arguments(name, arguments))})"
            case ex.Dice(count, sides):
                text = self._dice(count, sides)
            case ex.Template(parts):
                text = f'"{self.text(parts)}"'
            case ex.ListOf(items):
                text = f"[{', '.join(map(self, items))}]"
            case ex.Comprehension(items, variable, where, item):
                text = f"[{self(item)} for {self.loop(variable, items, where)}]"
            case ex.Chance():
                text = "chance(…)"
            case _:
                assert_never(node)
        return text, _Binds.ATOM

    def _constant(self, node: ex.Constant) -> _Spelt:
        match node.type:
            case _ if node.setting:
                return node.setting, _Binds.ATOM
            case ListType(EnumType(name)) if enum := self.model.enums.get(name):
                if node.value == enum.members:
                    return name, _Binds.ATOM
        return as_code(node.value), _Binds.ATOM

    def _applied(self, node: ex.Apply) -> _Spelt:
        name, (first, *others) = node.function.name, node.arguments
        if node.function in (POOL_SUM, AS_FRACTION, AS_POOL, AS_DICE, THROW):
            return self._spelt(first)
        if node.function is ITEM:
            return f"{self(first, _Binds.ATOM)}[{self(others[0])}]", _Binds.ATOM
        if name == "not":
            return f"not {self(first, _Binds.NOT)}", _Binds.NOT
        if name not in _OPERATORS:
            return f"{name}({', '.join(map(self, node.arguments))})", _Binds.ATOM
        if others:
            return self._binary(first, name, others[0])
        return name + self(first, _Binds.SIGN), _Binds.SIGN

    def _binary(self, left: ex.Expression, operator: str, right: ex.Expression) -> _Spelt:
        binds = _OPERATORS[operator]
        return f"{self(left, binds)} {operator} {self(right, _Binds(binds + 1))}", binds

    def _range(self, *ends: ex.Expression | None) -> str:
        return "..".join(self(end, _Binds.SUM) if end else "" for end in ends)

    def field(
        self, owner: ex.Expression | None, name: str, member: ex.Expression | None = None
    ) -> str:
        entry = f"[{self(member)}]" if member else ""
        return (f"{self(owner, _Binds.ATOM)}.{name}" if owner else name) + entry

    def loop(self, variable: str, items: ex.Expression, where: ex.Expression | None) -> str:
        return f"{variable} in {self(items)}" + (f" where {self(where)}" if where else "")

    def _dice(self, count: ex.Expression, sides: ex.Expression | str) -> str:
        many, kind = self(count), sides if isinstance(sides, str) else self(sides)
        if not isinstance(sides, str) and (not kind.isdigit() or kind in ("66", "666")):
            return f"dice({many}, {kind})"
        return f"{'' if many == '1' else many if many.isdigit() else f'({many})'}d{kind}"

    def _arguments(self, callee: str, arguments: Iterable[ex.Argument]) -> Iterator[str]:
        rule = self.model.rules.get(callee)
        by_place = [one.name for one in rule.inputs if not one.by_name_only] if rule else []
        for place, argument in enumerate(arguments):
            name, value = argument.name, self(argument.value)
            if name == value and name in self.passed_on:
                continue
            name += f"[{argument.member.slug}]" if argument.member else ""
            yield value if by_place[place : place + 1] == [name] else f"{name} = {value}"
