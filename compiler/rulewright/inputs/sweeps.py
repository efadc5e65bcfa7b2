"""The values that a swept input takes, and the inputs of a sheet's `odds` line."""

from __future__ import annotations

import re
from collections.abc import Sequence
from fractions import Fraction

from rulewright.base.diagnostics import WordError, listed, spelling_hint
from rulewright.base.limits import GRID_VALUES
from rulewright.base.records import record
from rulewright.inputs.input_names import Place, find_place, find_rule, read_pairs
from rulewright.inputs.json_forms import is_within_bounds
from rulewright.inputs.plain_dice import read_dice
from rulewright.model.pack import Pack
from rulewright.model.rules import Rule
from rulewright.model.statements import Rows
from rulewright.values.plain import Value
from rulewright.values.types import (
    BOOL,
    DICE,
    NUMBER,
    WHOLE,
    EntityType,
    EnumType,
    Optional,
    Type,
    Whole,
    present,
    unbounded,
)

_WHOLE = r"[-+]?[0-9]{1,30}"


@record
class Sweep:
    """An input or a field of one. With a single value it is held still."""

    path: tuple[str, ...]
    label: str
    values: tuple[Value, ...]


def read_odds(name: str, inputs: Sequence[str], model: Pack) -> tuple[Rule, list[Sweep]]:
    """An input that has no default and is left out takes every value that it can."""
    rule = find_rule(model, name)
    if rule.value is None and not rule.step(Rows):
        raise WordError(f"`{name}` gives no result to have odds", "name a table or a check", "type")
    given = read_pairs(words.replace("−", "-") for words in inputs)
    for each in rule.inputs:
        if each.default is None and not isinstance(each.type, EntityType):
            given.setdefault(each.name, "all")
    sweeps = [_sweep(rule, path, text, model) for path, text in given.items()]
    _check_shape(rule, [".".join(sweep.path) for sweep in sweeps if len(sweep.values) > 1])
    return rule, sweeps


def is_summable(rule: Rule) -> bool:
    """Whether one figure stands for its odds: the chance of passing, or an average."""
    return rule.value is not None and unbounded(rule.value.type) in (BOOL, WHOLE, NUMBER)


def _check_shape(rule: Rule, swept: list[str]) -> None:
    most = 2 if is_summable(rule) else 1
    if len(swept) > most:
        room = "one input" if most == 1 else "two inputs"
        raise WordError(
            f"the odds of `{rule.name}` can be printed over {room}, "
            f"and here {listed(f'`{name}`' for name in swept)} vary",
            f"give `{swept[-1]}` a single value",
            "bounds",
        )


def _sweep(rule: Rule, name: str, text: str, model: Pack) -> Sweep:
    place = find_place(model, rule, name)
    type_ = place.type
    if not can_sweep(type_):
        hint = "a sheet can give numbers, `yes`, `no` and members; give this input a default"
        raise WordError(f"`{name}` is {present(type_)}, which a sheet cannot give", hint, "type")
    values = swept(name, text, type_, model, GRID_VALUES)
    if len(values) > GRID_VALUES or not all(is_within_bounds(value, type_) for value in values):
        hint = f"it is `{type_}`, and a grid has room for {GRID_VALUES} values"
        raise WordError(f"`{name}` cannot take `{text}`", hint, "bounds")
    return Sweep(tuple(name.split(".")), _label(place, rule), values)


def _label(place: Place, rule: Rule) -> str:
    """A field goes by its own label, unless the rule takes several of its entity."""
    if place.member or not place.field:
        return (place.member or place.input).label
    label = place.field.label
    if sum(each.type == place.input.type for each in rule.inputs) == 1:
        return label
    return f"{place.input.label} {label.lower() if label.istitle() else label}"


def can_sweep(type_: Type) -> bool:
    return isinstance(present(type_), Whole | EnumType) or present(type_) in (BOOL, NUMBER, DICE)


def named_by(text: str, type_: Type, model: Pack) -> list[Value]:
    """The one value that these words name, if any. A member goes by its slug or its label."""
    named: dict[str, Value] = dict.fromkeys(("none", "null")) if isinstance(type_, Optional) else {}
    if isinstance(enum := present(type_), EnumType):
        members = model.enums[enum.name].members
        named |= {member.label.casefold(): member for member in members}
        named |= {member.slug: member for member in members}
    elif present(type_) is BOOL:
        named |= {"yes": True, "true": True, "no": False, "false": False}
    return [named[word] for word in (text, text.strip().casefold()) if word in named][:1]


def swept(name: str, text: str, type_: Type, model: Pack, most: int) -> tuple[Value, ...]:
    """The values of `1..6`, `2,4,6`, `short,long` or `all`. A long range stops just past `most`."""
    parts = (_values(name, part.strip(), type_, model, most) for part in text.split(","))
    return tuple(dict.fromkeys(value for part in parts for value in part))


def _values(name: str, text: str, type_: Type, model: Pack, most: int) -> Sequence[Value]:
    if named := named_by(text, type_, model):
        return named
    type_ = present(type_)
    choices: dict[str, Value] = {"no": False, "yes": True} if type_ is BOOL else {}
    if isinstance(type_, EnumType):
        choices = {member.slug: member for member in model.enums[type_.name].members}
    if choices:
        if text == "all":
            return list(choices.values())
        raise WordError(f"`{name}` cannot be `{text}`", spelling_hint(text, [*choices, "all"]))
    if type_ is DICE:
        if (dice := read_dice(text)) is None:
            hint = f"write `{name}=2d6+1`, or `{name}=d4,d6,d8` for each of several"
            raise WordError(f"`{name}` needs dice, not `{text}`", hint)
        return [dice]
    if found := re.fullmatch(rf"({_WHOLE})(?:\.\.({_WHOLE}))?", text):
        low, high = int(found[1]), int(found[2] or found[1])
        if low > high:
            raise WordError(f"`{name}` runs backward", f"write `{high}..{low}`", "bounds")
        return range(low, high + 1)[: most + 1]
    if type_ is NUMBER and re.fullmatch(rf"{_WHOLE}(/[1-9]|\.)[0-9]{{0,9}}|-?\.[0-9]{{1,9}}", text):
        return [Fraction(text)]
    if text == "all" and isinstance(type_, Whole) and None not in (type_.low, type_.high):
        every = range(type_.low or 0, (type_.high or 0) + 1)
        if len(every[: most + 1]) <= most:
            return every
    raise WordError(
        f"`{name}` needs numbers", f"write `{name}=3`, `{name}=1..6` or `{name}=2,4,6`", "bounds"
    )
