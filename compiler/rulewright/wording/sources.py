"""What code draws on by name, and which of those differ between two versions of a pack."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeAlias, TypeVar

from rulewright.base.records import record
from rulewright.core.evaluation import Evaluator, NotPlain
from rulewright.model import expressions as e
from rulewright.model import statements as st
from rulewright.model.pack import Condition, Field, Pack, Setting
from rulewright.model.rules import Rule
from rulewright.model.walk import remade, walk
from rulewright.values.plain import Member, words
from rulewright.values.refusals import Refusal
from rulewright.values.types import innermost
from rulewright.wording.facts import Reader
from rulewright.wording.passages import Passage
from rulewright.wording.values import value_words

T = TypeVar("T")
# An attribute of an enum's member is as a setting. It and a computed field have dotted names.
Source: TypeAlias = Setting | Condition | Rule | Field
LONGEST_CLAUSE = 120  # characters; of a longer rule, only what differs is told


@record
class Change:
    name: str
    label: str
    house_rule: str | None
    is_setting: bool
    gone: frozenset[str]  # in words, what no longer holds
    kept: frozenset[int]  # the places, among those that hold now, of those that held before
    old_numbers: frozenset[str]  # that are in those words, and not in the new

    def clause(self, reader: Reader) -> str:
        """What it is in the reader's pack."""
        source, say = sources_of(reader.pack)[self.name], reader.words
        facts = _facts(source, reader)
        if len("".join(facts)) > LONGEST_CLAUSE:
            fresh = [fact for place, fact in enumerate(facts) if place not in self.kept]
            facts = fresh or [say("loses", fact) for fact in sorted(self.gone)] or facts
        said = ", ".join(filter(None, facts)) or say("nothing")
        acts = isinstance(source, Condition) or (
            isinstance(source, Rule) and source.kind != "formula"
        )
        return say("means", self.label, said) if acts else f"{self.label} {say('is')} {said}"


@dataclass
class Sources:
    old: Reader
    new: Reader
    _uses: dict[str, list[str]] = field(default_factory=dict)

    @cached_property
    def changes(self) -> dict[str, Change]:
        """Tables are left out, since each row of one speaks for itself."""
        before = sources_of(self.old.pack)
        return {
            name: self._change(name, before[name], source)
            for name, source in self._present.items()
            if name in before
            and not _has_rows(source)
            and differs(_meaning(before[name]), _meaning(source))
        }

    @cached_property
    def statable(self) -> list[Change]:
        """Each change, and each again as the figure of a formula that is worked out from it."""
        found = list(self.changes.values())
        for name, rule in self.new.pack.rules.items() if found else ():
            was, now = _figure(self.old.pack, name), _figure(self.new.pack, name)
            if numbers := _numbers([was]) - _numbers([now]):
                causes = self.changed_under(rule.body)
                causes += [self.changes[name]] if name in self.changes else []
                found += [replace(one, label=rule.label, old_numbers=numbers) for one in causes]
        return found

    def changed_under(self, code: object, however_far: bool = False) -> list[Change]:
        """Usually not past a table or a check, which is a roll of its own with its own words."""
        reached = dict.fromkeys(_uses(code)) if self.changes else {}
        waiting, found = list(reached), []
        for name in waiting:
            source = self._present.get(name)
            if (
                isinstance(source, Rule)
                and source.kind not in ("formula", "effect")
                and not however_far
            ):
                continue
            found += [self.changes[name]] if name in self.changes else []
            if name not in self._uses:
                self._uses[name] = list(_uses(source))
            further = [one for one in dict.fromkeys(self._uses[name]) if one not in reached]
            reached |= dict.fromkeys(further)
            waiting += further
        return found

    @cached_property
    def _present(self) -> dict[str, Source]:
        return sources_of(self.new.pack)

    def _change(self, name: str, old: Source, new: Source) -> Change:
        was, now = _facts(old, self.old), _facts(new, self.new)
        numbers = _numbers(set(was) - set(now)) - _numbers(set(now) - set(was))
        kept = frozenset(place for place, fact in enumerate(now) if fact in was)
        gone = frozenset(was) - {"", *now}
        return Change(
            name, new.label, new.house_rule, name in self.new.pack.settings, gone, kept, numbers
        )


def sources_of(pack: Pack) -> dict[str, Source]:
    found: dict[str, Source] = {**pack.settings, **pack.conditions, **pack.rules}
    for entity in pack.entities.values():
        for name, one in entity.computed.items():
            found[f"{entity.name}.{name}"] = replace(
                one, house_rule=one.house_rule or entity.house_rule
            )
    for enum in pack.enums.values():
        for row in enum.rows:
            for column in enum.columns:
                found[f"{enum.name}.{row.member.slug}.{column.slug}"] = Setting(
                    name=column.slug,
                    label=f"{row.member.label} {column.label}",
                    span=row.span,
                    house_rule=row.house_rule or enum.house_rule,
                    type=column.type,
                    value=enum.attribute(row.member, column.slug),
                )
    return found


def bare(code: T, settings: Collection[str] | None = None) -> T:
    """With no print words, and no values for these settings, or for any."""

    def stripped(node: Any) -> object:
        match node:
            case e.Constant(setting=str(name)) if settings is None or name in settings:
                return e.Variable(name, type=node.type)
            case e.Written() | st.Told() if node.words is not None:
                return replace(node, words=None)
        return node

    return remade(code, stripped)


def differs(old: object, new: object) -> bool:
    """In more than its print words and the values of settings."""
    return old != new and bare(old) != bare(new)


def _figure(pack: Pack, name: str) -> str:
    """What a formula always gives, if it needs no input, die or call."""
    rule = pack.rules.get(name)
    if rule and rule.kind == "formula" and (give := rule.step(st.Give)):
        with suppress(NotPlain, Refusal):
            return words(Evaluator(pack.enums.get).value(give.value.expression, {}))
    return ""


def _has_rows(source: Source) -> bool:
    return isinstance(source, Rule) and bool(source.step(st.Rows) or source.step(st.Tally))


def _meaning(source: Source) -> object:
    if isinstance(source, Setting):
        return source.value
    return source.computed if isinstance(source, Field) else Passage(source, source).code


def _uses(code: object) -> Iterator[str]:
    for node in walk(code):
        match node:
            case e.Constant(setting=str(name)) | e.Call(name) | st.Gain(_, name):
                yield name
            case e.FieldOf(entity, name):
                yield f"{innermost(entity.type)}.{name}"
            case e.Attribute(e.Constant(Member() as member) as owner, name):
                yield f"{innermost(owner.type)}.{member.slug}.{name}"


def _facts(source: Source, reader: Reader) -> list[str]:
    match source:
        case Setting():
            return [value_words(source.value, reader.words)]
        case Field(computed=value):
            return [reader.teller().phraser.phrase(value).text] if value else []
        case Rule(kind="formula") if give := source.step(st.Give):
            return [reader.teller(source).phraser.written(give.value)]
    facts = reader.facts(Passage(source, source), tells_does=False)
    return [fact.words for fact in facts]


def _numbers(texts: Collection[str]) -> frozenset[str]:
    return frozenset(number for text in texts for number in re.findall(r"\d+", text))
