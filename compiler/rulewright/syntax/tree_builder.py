"""Turns what the grammar has matched into the tree: one method for each rule of the grammar."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import fields, replace
from functools import partial, partialmethod
from typing import Any, NamedTuple

from rulewright.base import limits
from rulewright.base.diagnostics import Fix, PackError, Source, Span
from rulewright.base.records import record
from rulewright.syntax import grammar, literals, mistakes, tree
from rulewright.syntax.stepping import Token
from rulewright.syntax.tree import Block, Expression, Name, Worded

Key = tuple[int | None, int | None]

MARK = r"\[\^([^\s\[\]]+)\]"
_IN_QUOTES = re.compile(rf"\{{\{{|\}}\}}|[{{}}]|{literals.ESCAPE.pattern}")
_IN_CELL = re.compile(rf"\{{\{{|\}}\}}|[{{}}]|\\\||{MARK}")

# The rules whose parts go straight into a node.
_PLAIN: dict[str, Callable[..., object]] = {
    "set": tree.Set,
    "optional_type": tree.OptionalType,
    "list_type": tree.ListType,
    "roll": tree.Roll,
    "by": tree.By,
    "under": tree.Under,
    "give": tree.Give,
    "limit": tree.Limit,
    "let": tree.Let,
    "track": tree.Track,
    "stop": tree.Stop,
    "gains": tree.Gains,
    "loses": tree.Loses,
    "advance": tree.Advance,
    "expect": tree.Expect,
    "conditional": tree.Conditional,
    "unary": tree.Unary,
    "has": tree.Has,
    "timed": tree.Timed,
    "attribute": tree.Attribute,
    "index": tree.Index,
    "comprehension": tree.Comprehension,
    "argument": tree.Argument,
    "yes": partial(tree.Constant, value=True),
    "no": partial(tree.Constant, value=False),
    "none": partial(tree.Constant, value=None),
    "permanent": tree.Permanent,
    **dict.fromkeys(
        ("kind", "becomes", "or", "and", "in", "otherwise", "to", "group"), lambda _, only: only
    ),
    **dict.fromkeys(("inputs", "shares", "entry", "keys"), lambda _, *items: _present(*items)),
}


@record
class Else(tree.Node):
    """An `else` or `else if`, until it joins the `if` above it."""

    condition: Expression | None
    body: Block


class _Signature(NamedTuple):
    name: Name
    label: str | None
    inputs: tuple[tree.Field, ...]
    shares: tuple[Name, ...]


def parse(span: Span, start: grammar.Start, *, any_case: bool = False) -> grammar.Parsed:
    try:
        return grammar.parse_line(span, start, any_case=any_case)
    except grammar.Stuck as stuck:
        raise PackError(mistakes.explain(stuck)) from None


def read(span: Span, start: grammar.Start, *, any_case: bool = False) -> Any:
    """The node for a piece of source that opens no block. Raises `PackError`."""
    return build(parse(span, start, any_case=any_case))


def build(parsed: grammar.Parsed, body: Block = (), end: int = 0) -> Any:
    """The node for a line whose block ends at `end`. Built leaves first, it needs no stack."""
    source = parsed.rest.source
    builder = _Builder(source, body, end)
    if isinstance(parsed.root, Token):
        return builder.leaf(parsed.root)
    built: list[Any] = []
    for rule, parts, first, last in parsed.branches:
        children = [
            built[part] if isinstance(part, int) else part and builder.leaf(part) for part in parts
        ]
        make = _PLAIN.get(rule) or getattr(builder, rule)
        built.append(make(Span(source, first, last), *children))
    node = built[-1]
    if parsed.tokens[-1].end - parsed.tokens[0].start >= limits.EXPRESSION_DEPTH:
        _hold_depth(node, body)
    return node


def _hold_depth(node: object, body: Block) -> None:
    waiting = [(node, 0)]
    while waiting:
        item, depth = waiting.pop()
        if isinstance(item, tree.Node):
            if item.span.end - item.span.start + depth < limits.EXPRESSION_DEPTH:
                continue  # too short to matter: each level takes a character
            depth += isinstance(item, Expression)
            if depth > limits.EXPRESSION_DEPTH:
                raise grammar.too_deep(item.span)
            waiting += [(getattr(item, part.name), depth) for part in fields(item)[1:]]
        elif isinstance(item, tuple) and item is not body:
            waiting += [(part, depth) for part in item]


def text(span: Span, inside: Span, *, cell: bool) -> tree.Text:
    """The words and `{…}` expressions of a text cell, or of what is inside quotes."""
    source, position = span.source, inside.start
    parts: list[str | Worded | tree.Mark] = []
    plain: list[str] = []
    special = _IN_CELL if cell else _IN_QUOTES
    while found := special.search(source.text, position, inside.end):
        plain.append(source.text[position : found.start()])
        here = Span(source, *found.span())
        if found.group() == "{":
            here = _hole(here._replace(end=inside.end))
            parts += ["".join(plain), read(Span(source, here.start + 1, here.end - 1), "worded")]
            plain.clear()
        elif found.group().startswith("["):
            parts += ["".join(plain), tree.Mark(here, found.group(1))]
            plain.clear()
        else:
            plain.append(found.group()[-1])
        position = here.end
    parts.append("".join(plain) + source.text[position : inside.end])
    return tree.Text(span, tuple(part for part in parts if part != ""))


def _hole(rest: Span) -> Span:
    """From the `{` that `rest` starts with to its `}`."""
    depth = 0
    for token in grammar.scan(rest):
        depth += (token.value == "{") - (token.value == "}")
        if depth == 0:
            return rest._replace(end=grammar.place(token, rest).end)
    hint = "end the expression with `}`, or write `{{` to print a brace"
    raise literals.refusal(rest._replace(end=rest.start + 1), "this `{` is never closed", hint)


def _words(quoted: tree.Word | None) -> str | None:
    return quoted.text if quoted else None


def _present(*items: Any) -> tuple[Any, ...]:
    return tuple(item for item in items if item is not None)


class _Builder:
    def __init__(self, source: Source, body: Block, end: int) -> None:
        self.end = end
        self.source = source
        self.body = body

    def leaf(self, token: Token) -> object:
        span = Span(self.source, token.start, token.end)
        match token.type:
            case "NAME":
                return literals.name(span)
            case "NUMBER":
                return tree.Constant(span, literals.number(span))
            case "DICE":
                return span
            case "MEMBER":
                return tree.Cell(span)
            case "QUOTED" | "WORD" | "PAGES":
                quoted = grammar.pattern("QUOTED").fullmatch(token.value) is not None
                return tree.Word(span, literals.words(span) if quoted else token.value, quoted)
            case _:
                return literals.in_ascii(token.value)

    # Declarations

    def game(self, span: Span, title: tree.Word) -> tree.Game:
        return tree.Game(span, title.text)

    def version(self, span: Span, number: tree.Word) -> tree.Version:
        return tree.Version(span, number)

    def section(self, span: Span, title: tree.Word) -> tree.Section:
        return tree.Section(span, title.text)

    def example(self, span: Span, title: tree.Word) -> tree.Example:
        return tree.Example(self.with_body(span), title.text, self.body)

    def extends(self, span: Span, *packs: tree.Word) -> tree.Extends:
        return tree.Extends(span, packs)

    def replace(self, span: Span, declaration: tree.Named) -> tree.Replace:
        return tree.Replace(self.with_body(span), declaration)

    def remove(self, span: Span, name: Name, part: Name | tree.Word | None) -> tree.Remove:
        if isinstance(part, tree.Word):
            part = Name(part.span, part.text)
        return tree.Remove(span, name, part)

    def signature(self, span: Span, name: Name, inputs: Any, *rest: Any) -> _Signature:
        label, shares, late_label = rest
        return _Signature(name, _one_label(label, late_label), inputs or (), shares or ())

    def rule(self, span: Span, kind: Any, head: _Signature, *first: tree.Line) -> tree.Rule:
        body = (*first, *self.body) if first else self.body
        whole = self.with_body(span)
        return tree.Rule(whole, head.name, head.label, body, kind, head.inputs, head.shares)

    def formula(self, span: Span, head: _Signature, value: Worded, *_: None) -> tree.Rule:
        return self.rule(span, "formula", head, tree.Give(value.span, value))

    def setting(self, span: Span, name: Name, label: tree.Word | None, *rest: Any) -> tree.Setting:
        return tree.Setting(self.with_body(span), name, _words(label), self.body, *rest[:2])

    def condition(self, span: Span, name: Name, *rest: Any) -> tree.Condition:
        label, entity, group, late_label = rest[:4]
        words = _one_label(label, late_label)
        return tree.Condition(self.with_body(span), name, words, self.body, entity, group)

    def named(
        self, span: Span, name: Name, label: tree.Word | None, *, kind: type[tree.Named]
    ) -> tree.Named:
        return kind(self.with_body(span), name, _words(label), self.body)

    amend = partialmethod(named, kind=tree.Amend)
    enum = partialmethod(named, kind=tree.Enum)
    entity = partialmethod(named, kind=tree.Entity)
    note = partialmethod(named, kind=tree.Note)
    sheet = partialmethod(named, kind=tree.Sheet)

    def add(self, span: Span, name: Name) -> tree.Amend:
        return tree.Amend(self.with_body(span), name, None, self.body, adds=True)

    def time(self, span: Span, label: tree.Word | None) -> tree.Named:
        return self.named(span, _time(span), label, kind=tree.Time)

    def units(self, span: Span, members: tree.Members) -> tree.Time:
        return tree.Time(span, _time(span), None, (members,))

    def with_body(self, span: Span) -> Span:
        return span._replace(end=max(span.end, self.end))

    def input(self, span: Span, name: Name, label: tree.Word | None, *rest: Any) -> tree.Field:
        return tree.Field(span, name, _words(label), *rest)

    def computed(self, span: Span, name: Name, label: Any, value: Expression) -> tree.Field:
        return tree.Field(span, name, _words(label), None, None, value)

    def members(self, span: Span, *cells: tree.Cell) -> tree.Members:
        return tree.Members(span, cells)

    def sheet_line(self, span: Span, name: Name, *words: tree.Word) -> tree.SheetLine:
        return tree.SheetLine(span, name, words)

    def page(self, span: Span, pages: tree.Word) -> tree.Page:
        return tree.Page(span, pages.text)

    # Statements

    def across(self, span: Span, value: Worded, type: Any, words: Any) -> tree.Across:
        return tree.Across(span, replace(value, words=words.text) if words else value, type)

    def pass_when(self, span: Span, condition: Worded, results: Any, *_: None) -> tree.PassWhen:
        return tree.PassWhen(span, condition, results, self.body)

    def results(self, span: Span, passing: tree.Word, failing: tree.Word) -> tuple[str, str]:
        return passing.text, failing.text

    def because(self, span: Span, words: tree.Word, condition: Expression | None) -> tree.Because:
        return tree.Because(span, self.text(words.span), condition)

    def ask(self, span: Span, name: Name, question: tree.Word | None, *rest: Any) -> tree.Ask:
        return tree.Ask(span, name, self.text(question.span) if question else None, *rest)

    def change(
        self, span: Span, target: Expression, operator: Any, value: Expression, words: Any
    ) -> tree.Change:
        before = span._replace(start=target.span.end).text
        if operator == "=" and (turned := re.match(r"\s*=([-+])\s", before)):
            meant, start = f"{turned[1]}=", target.span.end + turned.start(1) - 1
            here = Span(span.source, start, start + 2)
            hint = f"write `{meant}` to change the field, or `= {turned[1]}…` to set it"
            fix = Fix(f"Change to {meant}", here, meant)
            raise literals.refusal(here, f"`{here.text}` is the wrong way round", hint, fix)
        return tree.Change(span, target, operator, value, words)

    def if_(self, span: Span, condition: Expression, words: Any) -> tree.If:
        return tree.If(span, ((condition, self.body),), (), words)

    def else_(self, span: Span, condition: Expression | None) -> Else:
        return Else(span, condition, self.body)

    def each(self, span: Span, name: Name, items: Expression, where: Any, words: Any) -> tree.Each:
        return tree.Each(span, name, items, where, self.body, words)

    def repeat(self, span: Span, count: Expression, words: Any) -> tree.Repeat:
        return tree.Repeat(span, count, self.body, words)

    def again(self, span: Span, count: Any, words: Any, distinct: bool = False) -> tree.Again:
        if isinstance(count, tree.Text) and not (words or distinct):  # a bare `again`'s words
            count, words = None, tree.Word(count.span, literals.words(count.span), True)
        return tree.Again(span, count, distinct, words)

    again_distinct = partialmethod(again, distinct=True)

    def worded_call(self, span: Span, call: tree.Call, words: tree.Word) -> tree.Call:
        return replace(call, words=words)

    def while_(self, span: Span, condition: Worded, until: bool = False) -> tree.While:
        return tree.While(span, condition, until, self.body)

    until = partialmethod(while_, until=True)

    def require(self, span: Span, condition: Expression, message: tree.Word) -> tree.Require:
        return tree.Require(span, condition, self.text(message.span))

    def timer(self, span: Span, unit: Name | None = None) -> tree.Timer:
        return tree.Timer(span, unit, self.body)

    ending = timer

    def rolling(self, span: Span, *faces: tuple[int, str]) -> tree.Rolling:
        return tree.Rolling(span, tuple(face for face, _ in faces))

    def answering(self, span: Span, *answers: Expression) -> tree.Answering:
        return tree.Answering(span, answers)

    # Expressions

    def worded(self, span: Span, expression: Expression, words: tree.Word | None) -> Worded:
        return Worded(span, expression, _words(words))

    def binary(self, span: Span, left: Expression, operator: str, right: Expression) -> Expression:
        return tree.Binary(span, operator, left, right)

    def not_(self, span: Span, operand: Expression) -> tree.Unary:
        return tree.Unary(span, "not", operand)

    def not_in(self, span: Span, left: Expression, right: Expression) -> tree.Unary:
        return self.not_(span, self.binary(span, left, "in", right))

    def range(self, span: Span, low: Any, dots: str, high: Any = None) -> tree.Range:
        return tree.Range(span, low, high)

    def range_up_to(self, span: Span, dots: str, high: Expression) -> tree.Range:
        return tree.Range(span, None, high)

    def self_(self, span: Span) -> Name:
        return Name(span, "self")

    def text(self, span: Span, *_: tree.Word) -> tree.Text:
        return text(span, literals.inside_quotes(span), cell=False)

    def dice(self, span: Span, written: Span) -> tree.Dice:
        return literals.dice(span, written, None)

    def counted_dice(self, span: Span, count: Expression, written: Span) -> tree.Dice:
        return literals.dice(span, written, count)

    def list_of(self, span: Span, *items: Expression | None) -> tree.ListOf:
        return tree.ListOf(span, _present(*items))

    def per_member(self, span: Span, *entries: object) -> tree.PerMember:
        return tree.PerMember(span, _present(*entries))

    def call(self, span: Span, name: Name, *arguments: tree.Argument | None) -> tree.Call:
        return tree.Call(span, name, _present(*arguments))

    # Keys. A `whole` keeps its digits, since `00` is 100 in a key and 0 anywhere else.

    def whole(self, span: Span, sign: str | None, number: tree.Constant) -> tuple[int, str]:
        if not isinstance(number.value, int):
            hint = "a die shows whole numbers: 1, 2, 3"
            raise literals.refusal(span, f"`{span.text}` is not a whole number", hint)
        return -number.value if sign == "-" else number.value, span.text

    def exactly(self, span: Span, key: tuple[int, str]) -> Key:
        return key_value(*key), key_value(*key)

    def between(self, span: Span, low: tuple[int, str], _: str, high: tuple[int, str]) -> Key:
        return key_range(span, low, high)

    def at_least(self, span: Span, low: tuple[int, str], _: str) -> Key:
        return key_value(*low), None

    def at_most(self, span: Span, high: tuple[int, str], _: str) -> Key:
        return None, key_value(*high)

    def compared(self, span: Span, operator: str, key: tuple[int, str]) -> Key:
        bound = key_value(*key) + {">": 1, "<": -1}.get(operator, 0)
        return (bound, None) if operator.startswith(">") else (None, bound)


def _time(span: Span) -> Name:
    return Name(span._replace(end=span.start + len("time")), "time")


def _one_label(early: tree.Word | None, late: tree.Word | None) -> str | None:
    if early and late:
        raise literals.refusal(late.span, "this is a second label", "keep one of the two")
    return _words(early or late)


def key_value(value: int, written: str) -> int:
    return {"00": 100, "000": 1000}.get(written, value)


def key_range(span: Span, low: tuple[int, str], high: tuple[int, str]) -> Key:
    first, last = key_value(*low), key_value(*high)
    if first <= last:
        return first, last
    if low[0] == 0 < first:
        hint = f"`{low[1]}` stands for {first}; write `0` if you mean zero"
        raise literals.refusal(span, f"`{span.text}` runs backward", hint)
    forward = f"{high[1]}{'..' if last < 0 else '-'}{low[1]}"
    hint = f"put the lower number first: `{forward}`"
    if high[1] == "0" and first < 10:
        forward = f"{low[1]}-10"
        hint = f"if 0 is the ten of a d10, write `{forward}`"
    fix = Fix(f"Change to {forward}", span, forward)
    raise literals.refusal(span, f"`{span.text}` runs backward", hint, fix)
