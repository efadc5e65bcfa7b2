"""What a question is about: a rule by its name, or an expression with free names."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from rulewright.base.diagnostics import Diagnostic, PackError, RulewrightError
from rulewright.check import Checked, check_expression
from rulewright.inputs.plain_dice import read_dice
from rulewright.model.pack import Pack
from rulewright.model.rules import Rule
from rulewright.values.names import slug

_WHOLES = re.compile(r"[-+]?\d{1,15}(\s*(,|\.\.)\s*[-+]?\d{1,15})*")
_DASHED = re.compile(r"([-+]?\d+) *(?:[-–]|to) *([-+]?\d+)")
_WORDS = re.compile(r"\w+(?:[ '’-]\w+)+")
_NUMBER = re.compile(r"[-+]?\d*[./]?\d+")


class Subject(NamedTuple):
    text: str  # as it was asked for
    checked: Checked
    rule: Rule

    def takes(self, name: str) -> bool:
        return any(one.name == _root(name) for one in self.rule.inputs)


def subject(pack: Checked | None, text: str, given: Mapping[str, str]) -> Subject:
    """`given` has the words for each input, which tell the type of a free name."""
    if pack and _is_for_a_rule(text, pack.model, given):
        return Subject(text, pack, pack.rule(text))
    mentioned = names_in(text)
    free = dict.fromkeys(root for name in given if (root := _root(name)) in mentioned)
    inputs = [f"{name}: {_type_of(name, given, pack.model if pack else None)}" for name in free]
    checked, name = check_expression(text, inputs, pack)
    if checked.errors:
        raise PackError(*map(_for_a_free_name, checked.errors))
    return Subject(text, checked, checked.rule(name))


def names_in(text: str) -> set[str]:
    """With the `n` of `nd6`, so that the checker can say how that is written."""
    words = re.findall(r"(?<![\w.])[^\W\d]\w*", text)
    return {*words, *(re.sub(r"(?<=.)d\d+$", "", word) for word in words)}


def _for_a_free_name(found: Diagnostic) -> Diagnostic:
    """An expression has nowhere to declare an input."""
    name = found.span.text
    if found.code != "unknown-name" or f"`({name}: int)`" not in (found.hint or ""):
        return found
    return replace(found, hint=f"give it a value after the expression: `{name}=3` or `{name}=1..6`")


def _root(name: str) -> str:
    return name.partition(".")[0]


def _is_for_a_rule(text: str, model: Pack, given: Mapping[str, str]) -> bool:
    """A rule's name, that name as words, or a single word that is nothing else and so a slip."""
    if text in model.rules or (_WORDS.fullmatch(text) and slug(text) in model.rules):
        return True
    is_word = bool(re.fullmatch(r"[^\W\d][\w-]*", text)) and not re.match(r"[dD][\dF]", text)
    return is_word and text not in model.settings and text not in given


def _type_of(name: str, given: Mapping[str, str], model: Pack | None) -> str:
    found = list(_types(name, given, model))
    if not found and given.get(name, "").strip() == "all":
        hint = f"list its values, as in `{name}=yes,no` or `{name}=1..6`"
        raise RulewrightError(f"cannot tell what `{name}=all` is all of", hint)
    if len(found) != 1:
        doubt = f"it may be {' or '.join(found)}" if found else "no type has such a value"
        raise RulewrightError(
            f"cannot tell what `{name}` is: {doubt}",
            "give it numbers, `yes` and `no`, dice, members or fields; or declare it in a formula",
        )
    return found[0]


def _types(name: str, given: Mapping[str, str], model: Pack | None) -> Iterator[str]:
    text = given.get(name, "{").strip().replace("−", "-")
    parts = [part.strip() for part in text.split(",")]
    if text[:1] in "{@":
        fields = {other.split(".")[1] for other in given if other.startswith(f"{name}.")}
        for entity in model.entities.values() if model else ():
            if fields <= {*entity.stored, "id", "conditions"}:
                yield entity.name
    elif _WHOLES.fullmatch(text):
        numbers = [int(number) for number in re.findall(r"[-+]?\d+", text)]
        yield f"{min(numbers)}..{max(numbers)}"
    elif all(map(_NUMBER.fullmatch, parts)):
        yield "number"
    elif {part.lower() for part in parts} <= {"yes", "no", "true", "false"}:
        yield "bool"
    elif span := _DASHED.fullmatch(text):  # as dice, `1-3` would come to -2
        hint = f"for each number from one to the other, write `{name}={span[1]}..{span[2]}`"
        raise RulewrightError(f"`{name}` cannot be `{text}`", hint)
    elif all(read_dice(part) is not None for part in parts):
        yield "dice"
    else:
        for enum in model.enums.values() if model else ():
            words = {word.casefold() for one in enum.members for word in (one.slug, one.label)}
            is_all = text == "all" and name.replace("_", "") == enum.name.lower()
            if is_all or {part.casefold() for part in parts} <= words:
                yield enum.name
