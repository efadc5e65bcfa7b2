"""Expressions in a player's words. The author's print words always win."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from fractions import Fraction
from typing import NamedTuple, assert_never

from rulewright.core.evaluation import Evaluator, NotPlain
from rulewright.model import expressions as e
from rulewright.model.pack import Pack
from rulewright.model.rules import Rule
from rulewright.model.statements import Each, Give, Let, Repeat, Rows, Track, While
from rulewright.model.walk import find, walk
from rulewright.values import sentences
from rulewright.values.names import default_label
from rulewright.values.refusals import Refusal
from rulewright.values.types import POOL, EntityType, EnumType, ListType, OutcomeType, innermost
from rulewright.wording.values import lasting, number, series, value_words
from rulewright.wording.vocabulary import Words

# A `let` or a formula is spelt out where it is used if it takes no more characters than this.
LONGEST_ASIDE = 48
DEEPEST_ASIDE = 3
# These change how a value is held or written, and a player need not hear of it.
_SILENT = {"as fraction", "as pool", "as dice", "throw", "faces", "listed"}
_SENTENCES = {"an", "capital", "counted", "listed"}
# In "Mobility penalty" or "Sword skill", the member says it all.
_PLAIN_NOUNS = {"bonus", "penalty", "modifier"}
_SIGNS = {"-": "−", "*": "×", "/": "÷", "<=": "≤", ">=": "≥"}


class Grip(IntEnum):
    """How tightly a phrase holds together. One that is too loose for its place gets brackets."""

    CLAUSE = 0
    OR = 1
    AND = 2
    TEST = 3
    WORDY = 4
    SUM = 5
    PRODUCT = 6
    NAME = 7


class Phrase(NamedTuple):
    text: str
    grip: Grip = Grip.NAME

    def within(self, grip: Grip) -> str:
        return self.text if self.grip >= grip else f"({self.text})"


@dataclass
class Phraser:
    """Words for the expressions of one rule, or of none."""

    pack: Pack
    words: Words
    rule: Rule | None = None
    names: dict[str, Phrase] = field(default_factory=dict)
    depth: int = 0
    literal: bool = False  # whether to pass over print words, and say what the code says
    subject: str | None = None  # in a loop over entities, the one that goes without saying
    spelt: set[str] = field(default_factory=set)  # the settings and formulas written out so far
    _behind: dict[str, set[str]] = field(default_factory=dict)  # those in each `let`
    _decided: dict[str, e.Constant] = field(default_factory=dict)  # `let`s that cannot vary

    def __post_init__(self) -> None:
        if self.rule is None:
            return
        self.names = {each.name: Phrase(each.label) for each in self.rule.inputs} | self.names
        for let in self.rule.body:
            if isinstance(let, Let):
                self.learn(let, self.rule.body)

    def learn(self, let: Let, body: object) -> bool:
        """Whether it will be spelt out wherever `body` uses it, and so needs no name."""
        self.names.pop(let.name, None)
        self._decided.pop(let.name, None)
        if isinstance(let.value.type, EntityType) or not _stays_true(let, body):
            return False
        before, self.spelt = self.spelt, set()
        spelt = self.phrase(let.value)
        if isinstance(decided := self.settled(let.value), e.Constant):
            self._decided[let.name] = decided
        if len(spelt.text) <= LONGEST_ASIDE:
            self.names[let.name], self._behind[let.name] = spelt, self.spelt
        self.spelt = before
        return let.name in self.names

    def written(self, written: e.Written) -> str:
        if written.words is None or self.literal:
            return self.phrase(written.expression).text
        return written.words

    def passing(self, written: e.Written) -> str:
        """What passes a check: "10 or more" rather than "total ≥ 10"."""
        match written.expression:
            case _ if written.words is not None and not self.literal:
                return written.words
            case e.Apply(function, (e.Result(None, "total"), bound)) if function.name in (
                ">=",
                "<=",
            ) and not isinstance(bound, e.Result):
                return self.words(
                    "or_more" if function.name == ">=" else "or_less", self.part(bound)
                )
        said = self.phrase(written.expression).text
        total, against, margin = (
            self.words(name).lower() for name in ("total", "against", "margin")
        )
        for sign, name in {
            ">": "higher",
            "≥": "not_lower",
            "<": "lower",
            "≤": "not_higher",
        }.items():
            for test in (f"{total} {sign} {against}", f"{margin} {sign} 0"):
                if said == test or said.startswith(f"{test} {self.words('or')} "):
                    return self.words(name) + said.removeprefix(test)
        return said

    def phrase(self, node: e.Expression) -> Phrase:
        say, part = self.words, self.part
        match node:
            case e.Constant(value, setting):
                self.spelt |= {setting} if setting else set()
                several = isinstance(value, tuple) and len(value) > 1
                return Phrase(value_words(value, say), Grip.WORDY if several else Grip.NAME)
            case e.Variable("who" | "self") if self.is_understood(node, anyway=True):
                return Phrase(say("you"))
            case e.Variable(name):
                self.spelt |= self._behind.get(name, set())
                return self.names.get(name) or Phrase(default_label(name.lstrip("0123456789")))
            case e.Result(None, name):
                return Phrase(say("result" if name in ("key", "value") else name).lower())
            case e.Result(outcome, name):
                assert outcome is not None
                if name in ("key", "value", "total"):
                    return self.phrase(outcome)
                return Phrase(f"{part(outcome)} {say(name).lower()}")
            case e.RowCell(outcome, column):
                return self._cell(outcome, column)
            case e.Kept(_, name):
                return Phrase(default_label(name))
            case e.Attribute(member, name):
                return self._attribute(member, name)
            case e.FieldOf():
                return self._field(node)
            case e.Has(entity, conditions, group):
                label = default_label(group) if group else self.pack.conditions[conditions[0]].label
                alone = self.is_understood(entity)
                return Phrase(label) if alone else self._say("has", entity, label, grip=Grip.TEST)
            case e.NewEntity(entity):
                return Phrase(self.pack.entities[entity].label)
            case e.Call():
                return self._call(node)
            case e.CallWords(call):
                return self._call(call)
            case e.Apply(function, arguments):
                said = self._apply(function.name, arguments)
                return self._as_rolled(node, said) if function.name in _SENTENCES else said
            case e.Dice(count, sides):
                return self._dice(count, sides)
            case e.Range(low, high):
                return Phrase(self._range(low, high), Grip.WORDY)
            case e.Within(value, low, high):
                return Phrase(f"{part(value)} {say('is')} {self._range(low, high)}", Grip.TEST)
            case e.Step(member, steps):
                return Phrase(f"{part(member)} + {part(steps, Grip.PRODUCT)}", Grip.SUM)
            case e.Lasting(amount, unit):
                return Phrase(lasting(part(amount), unit, say), Grip.WORDY)
            case e.Template(parts):
                return Phrase("".join(p if isinstance(p, str) else self.written(p) for p in parts))
            case e.ListOf(items):
                return Phrase(", ".join(map(part, items)) or say("none"), Grip.WORDY)
            case e.Comprehension(items, variable, where, item):
                return self._comprehension(items, variable, where, item)
            case e.Logic() | e.Conditional() if (settled := self.settled(node)) is not node:
                return self.phrase(settled)
            case e.Logic(operator, left, right):
                grip = Grip.AND if operator == "and" else Grip.OR
                # A reader may take the "not" of "not A or B" to cover both.
                is_denied = isinstance(left, e.Apply) and left.function.name == "not"
                first = part(left, Grip.NAME if is_denied else grip)
                return Phrase(f"{first} {say(operator)} {part(right, grip)}", grip)
            case e.Conditional(condition, then, otherwise):
                parts_ = part(then), part(condition, Grip.OR), part(otherwise, Grip.CLAUSE)
                return Phrase(say("if", *parts_), Grip.CLAUSE)
            case e.Otherwise(value, e.Constant(0)) | e.Present(value):
                return self.phrase(value)
            case e.Otherwise(value, fallback):
                return self._say("fallback", value, fallback, grip=Grip.CLAUSE)
            case e.IfPresent(value, variable, then):
                self.names[variable] = self.phrase(value)
                return self.phrase(then)
            case e.Chance():
                return Phrase(say("chance"))
            case _:
                assert_never(node)

    def part(self, node: e.Expression, grip: Grip = Grip.WORDY) -> str:
        return self.phrase(node).within(grip)

    def settled(self, node: e.Expression) -> e.Expression:
        """Without the tests that a setting has already decided."""
        match node:
            case e.Constant(setting=str(setting)):
                self.spelt.add(setting)
            case e.Variable(name) if name in self._decided:
                self.spelt |= self._behind.get(name, set())
                return self._decided[name]
            case e.Apply(function, (only,)) if function.name == "not":
                if isinstance(inner := self.settled(only), e.Constant):
                    return e.Constant(not inner.value, type=node.type)
            case e.Conditional(test, then, otherwise):
                if isinstance(test := self.settled(test), e.Constant):
                    return self.settled(then if test.value else otherwise)
            case e.Logic(operator, left, right):
                left, right = self.settled(left), self.settled(right)
                for known, other in ((left, right), (right, left)):
                    if isinstance(known, e.Constant):
                        return known if known.value == (operator == "or") else other
        return node

    def _say(self, name: str, *parts: e.Expression | str, grip: Grip = Grip.WORDY) -> Phrase:
        texts = (part if isinstance(part, str) else self.part(part) for part in parts)
        return Phrase(re.sub("  +", " ", self.words(name, *texts)).strip(), grip)

    def _apply(self, name: str, arguments: Sequence[e.Expression]) -> Phrase:
        say, part, sign = self.words, self.part, _SIGNS.get(name, name)
        match name, arguments:
            case _, [only] if name in _SILENT:
                return self.phrase(only)
            case "dice", [amount, sides]:
                return self._dice(amount, sides)
            case "+", [left, right] if isinstance(left.type, ListType):
                return Phrase(f"{part(left)} {say('and')} {part(right)}", Grip.WORDY)
            case "-", [left, right] if isinstance(left.type, ListType):
                return self._say("without", left, right)
            case "count", [items, wanted] if items.type is not POOL:
                return self._say("how_often", items, wanted)
            case "item", [items, place]:
                return self._item(items, part(place, Grip.PRODUCT))
            case "capital", [only]:
                text, grip = self.phrase(only)
                return Phrase(sentences.capital(text), grip)
            case "counted", [amount, *things]:
                many = part(amount, Grip.NAME)
                if many != "1" and len(things) == 1:
                    return self._say(name, many, things[0])
                return self._say("amount", many, things[0 if many == "1" else -1])
            case "sum", [only] if only.type is POOL:
                return self.phrase(only)
            case "-", [only]:
                return Phrase("−" + part(only, Grip.PRODUCT), Grip.PRODUCT)
            case "not", [only]:
                return Phrase(f"{say('not')} {part(only)}", Grip.TEST)
            case "+" | "-", [left, right]:
                after = part(right, Grip.SUM if name == "+" else Grip.PRODUCT)
                if after == "0":  # as a setting may make it
                    return self.phrase(left)
                return Phrase(f"{part(left, Grip.SUM)} {sign} {after}", Grip.SUM)
            case "/", [left, right] if (half := self._share(left, right)) is not None:
                return half
            case "*" | "/", [left, right]:
                text = f"{part(left, Grip.PRODUCT)} {sign} {part(right, Grip.NAME)}"
                return Phrase(text, Grip.PRODUCT)
            case "%", [left, right]:
                return self._say("remainder", part(left, Grip.NAME), part(right, Grip.NAME))
            case "==" | "!=", [left, right]:
                verb = say("is" if name == "==" else "is_not")
                return Phrase(f"{part(left)} {verb} {part(right)}", Grip.TEST)
            case "<" | "<=" | ">" | ">=", [left, right]:
                return Phrase(f"{part(left)} {sign} {part(right)}", Grip.TEST)
            case "in", [item, e.ListOf([_, *_] as options)]:
                either = series([*map(part, options)], say, "or")
                return Phrase(f"{part(item)} {say('is')} {either}", Grip.OR)
            case "in", [item, items]:
                return self._say("among", item, items, grip=Grip.TEST)
            case "abs", [e.Apply(function, (left, right))] if function.name == "-":
                return self._say("difference", left, right)
            case "min" | "max", [value, e.Constant() as bound] | [e.Constant() as bound, value]:
                limit = "at_least" if name == "max" else "at_most"
                return self._say(limit, value, bound, grip=Grip.CLAUSE)
            case "min" | "max", _:
                return self._say(name, series([*map(part, arguments)], say))
            case "join", [left, right]:
                return Phrase(f"{part(left)} {say('and')} {part(right)}", Grip.WORDY)
            case "highest" | "lowest" | "drop_highest" | "drop_lowest", [pool, *counts]:
                count = "".join(part(count, Grip.NAME) for count in counts)
                return self._say(name, pool, "" if count == "1" else count)
            case "explode" | "compound", [pool, faces]:
                return self._say("on", self._say(name, pool).text, faces)
        return self._say(name, *arguments)

    def _as_rolled(self, node: e.Expression, said: Phrase) -> Phrase:
        """Text that cannot vary prints just as a roll gives it."""
        if not self.literal and any(one.words is not None for one in find(node, e.Written)):
            return said
        known = {name: constant.value for name, constant in self._decided.items()}
        try:
            return said._replace(text=Evaluator(self.pack.enums.get).value(node, known))
        except (NotPlain, Refusal):
            return said

    def _item(self, items: e.Expression, place: str) -> Phrase:
        if place in ("1", "−1"):
            return self._say("first" if place == "1" else "last", items)
        return self._say("item_back" if place[0] == "−" else "item", items, place.removeprefix("−"))

    def _share(self, top: e.Expression, bottom: e.Expression) -> Phrase | None:
        match top, bottom:
            case e.Constant(int(above)), e.Constant(int(below)) if below:
                return Phrase(number(Fraction(above, below)))
            case _, e.Constant(2):
                return Phrase(f"½ {self.part(top, Grip.NAME)}", Grip.PRODUCT)
        return None

    def _dice(self, count: e.Expression, sides: e.Expression | str) -> Phrase:
        size = sides if isinstance(sides, str) else self.part(sides, Grip.NAME)
        if not (isinstance(sides, str) or size.isdecimal()):
            return self._say("sided", self.part(count, Grip.NAME), size)
        die, many = self.words("d") + size, self.part(count, Grip.NAME)
        if many.isdecimal():
            return Phrase(die if many == "1" else many + die)
        return self._say("dice", many, die, grip=Grip.PRODUCT)

    def _range(self, low: e.Expression | None, high: e.Expression | None) -> str:
        ends = [self.part(end) for end in (low, high) if end is not None]
        if len(ends) == 1:
            return self.words("or_more" if high is None else "or_less", *ends)
        if all(end.isdecimal() for end in ends):
            return "–".join(dict.fromkeys(ends))
        return self.words("to", *ends)

    def _call(self, call: e.Call) -> Phrase:
        """A rule goes by its label, but a short formula with none of its own is spelt out."""
        rule = self.pack.rules[call.rule]
        give = rule.step(Give) if rule.kind == "formula" else None
        if give is None or rule.label != default_label(rule.name) or self.depth >= DEEPEST_ASIDE:
            return Phrase(rule.label)
        if give.value.words is not None and not self.literal:
            return Phrase(give.value.words)
        if len(give.value.source) > 2 * LONGEST_ASIDE:
            return Phrase(rule.label)
        before = set(self.spelt)
        given = {each.name: self.phrase(each.default) for each in rule.inputs if each.default}
        given |= {argument.name: self.phrase(argument.value) for argument in call.arguments}
        inner = Phraser(self.pack, self.words, rule, given, self.depth + 1, self.literal)
        spelt = inner.phrase(give.value.expression)
        if len(spelt.text) > LONGEST_ASIDE:
            self.spelt = before
            return Phrase(rule.label)
        self.spelt |= {rule.name, *inner.spelt}
        return spelt

    def _cell(self, outcome: e.Expression | None, column: str) -> Phrase:
        rule = self.rule
        if outcome is not None and isinstance(outcome.type, OutcomeType):
            rule = self.pack.rules[outcome.type.rule]
            if isinstance(rule.value, e.RowCell) and rule.value.column == column:
                return self.phrase(outcome)
        rows = rule.step(Rows) if rule else None
        labels = {each.slug: each.label for each in rows.columns} if rows else {}
        return Phrase(labels.get(column) or self.words("result").lower())

    def _attribute(self, member: e.Expression, name: str) -> Phrase:
        kind = innermost(member.type)
        assert isinstance(kind, EnumType)
        enum = self.pack.enums.get(kind.name) or self.pack.time
        label = next(c.label for c in enum.columns if c.slug == name) if enum else name
        return self._say("of", member, label, grip=Grip.NAME)

    def field_name(self, entity: e.Expression, name: str, member: e.Expression | None) -> str:
        kind = innermost(entity.type)
        assert isinstance(kind, EntityType)
        found = next(
            (one for one in self.pack.entities[kind.name].fields if one.name == name), None
        )
        label = found.label if found else default_label(name)
        if member is None:
            return label
        noun, enum = label.lower().rpartition(" ")[2], str(member.type).lower()
        if noun in _PLAIN_NOUNS or label.lower() in (enum, f"{enum}s"):
            return self.part(member)
        return self.words("per", self.part(member), label)

    def _field(self, node: e.FieldOf) -> Phrase:
        label = self.field_name(node.entity, node.name, node.member)
        if self.is_understood(node.entity):
            return Phrase(label)
        owner = self.phrase(node.entity).text
        if isinstance(node.entity, e.Variable) and owner == self.words("you"):
            return Phrase(self.words("your", label))
        return self._say("of", node.entity, label, grip=Grip.NAME)

    def is_understood(self, entity: e.Expression, anyway: bool = False) -> bool:
        """Whether "Stress" can only mean this one's; `anyway`, if it could outside any loop."""
        inputs = self.rule.inputs if self.rule else ()
        alike = [each.name for each in inputs if each.type == entity.type]
        if not (isinstance(entity, e.Variable) and isinstance(innermost(entity.type), EntityType)):
            return False
        if self.subject and not anyway:
            return entity.name == self.subject
        if entity.name == "who" and anyway:
            return entity.name not in self.names or self.names["who"].text == default_label("who")
        return entity.name not in alike or (len(alike) == 1 and self.depth == 0)

    def _comprehension(
        self, items: e.Expression, variable: str, where: e.Expression | None, item: e.Expression
    ) -> Phrase:
        among = self.part(items)
        if where is not None:
            among = self.words("where", among, self.part(where, Grip.OR))
        if isinstance(item, e.Variable) and item.name == variable:
            return Phrase(among, Grip.WORDY)
        return self._say("each", item, among, grip=Grip.TEST)


def rolls(node: object) -> bool:
    """Whether it has dice of its own, not counting those of the rules that it calls."""
    each = walk(node)
    return any(isinstance(n, e.Dice) or (isinstance(n, e.Apply) and n.function.rolls) for n in each)


def uses_of(name: str, body: object) -> int:
    return sum(one.name == name for one in find(body, e.Variable))


def _stays_true(let: Let, body: object) -> bool:
    """Spelt out twice, one roll would read as two, and a `track` may have changed meanwhile."""
    steps = body if isinstance(body, tuple) else (body,)
    read = {one.name for one in find(let.value, e.Variable)}
    if any(isinstance(step, Track) and step.name in read for step in steps):
        return False
    if not rolls(let.value):
        return True
    loops = tuple(step.body for step in walk(body) if isinstance(step, Each | Repeat | While))
    return uses_of(let.name, body) <= 1 and not uses_of(let.name, loops)
