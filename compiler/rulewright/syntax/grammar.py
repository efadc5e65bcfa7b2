"""Runs one line through `rules.lark`.

Lark's own lexers choose between a keyword and a name by the word alone, or by one lookahead. Here
the parser is fed by hand, so that a line which fails with a keyword is tried again with a name:
`limit 3` is a step, and `limit -= 1` changes a field.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Literal, TypeAlias

from rulewright.base import limits
from rulewright.base.diagnostics import Diagnostic, PackError, Span
from rulewright.base.records import record
from rulewright.syntax.stepping import END, Branch, Parser, Part, Token
from rulewright.syntax.tables import Tables, tables_for

Start: TypeAlias = Literal[
    "declaration",
    "statement",
    "field",
    "members",
    "amendment",
    "sheet_line",
    "expression",
    "worded",
    "type",
    "keys",
]
BLOCKS: dict[str, Start] = {
    "STATEMENT_BLOCK": "statement",
    "FIELD_BLOCK": "field",
    "MEMBERS_BLOCK": "members",
    "AMENDMENT_BLOCK": "amendment",
    "SHEET_LINE_BLOCK": "sheet_line",
}
BRACKETS = {"(": ")", "[": "]", "{": "}"}

_STARTS = [*BLOCKS.values(), "declaration", "expression", "worded", "type", "keys"]
# In the order in which they are tried: `d6` is no name, and `-=` no minus.
_TOKENS = (
    *("COMMENT", "DICE", "OPEN_DOTS", "DOTS", "NUMBER", "NAME", "QUOTED"),
    *("CHANGE_BY", "EQUALITY", "ORDER", "PLUS", "MINUS", "TIMES"),
)
_DEPTHS = {**dict.fromkeys(BRACKETS, 1), **dict.fromkeys(BRACKETS.values(), -1)}
_FREE_TEXT = ("MEMBER", "WORD", "PAGES")
_CONSTANTS = ("yes", "no", "none", "permanent")
# `page gains wounded` is about an entity, though it could be read as a page reference.
_GAINS = re.compile(r"\w+\s+(gains|loses)\s+\w+\s*($|#|for\b)")
# `under(1)` calls a rule of that name. If there is none, the checker reads it as the keyword.
_CALL = re.compile(r"(under|answering)\s*\(")
_MOST_RETRIES = 4
_MOST_TOKENS = 5 * limits.LIST_LENGTH


@cache
def _tables() -> Tables:
    path = Path(import_module("rulewright.grammar").__path__[0], "rules.lark")
    return tables_for(path.read_text(encoding="utf-8"), [*_STARTS, "reserved", "markdown"])


@cache
def pattern(terminal: str) -> re.Pattern[str]:
    """One of the grammar's terminals."""
    return re.compile(_tables()["patterns"][terminal])


@cache
def literals() -> dict[str, str]:
    """The terminal of each keyword and punctuation mark."""
    return _tables()["literals"]


def keywords() -> frozenset[str]:
    return frozenset(filter(str.isalpha, literals()))


@cache
def first_words(start: str) -> frozenset[str]:
    """The keywords that can begin a rule of the grammar."""
    choices = Parser(_tables(), start).choices
    return frozenset(word for word in keywords() if literals()[word] in choices)


def reserved() -> frozenset[str]:
    return first_words("reserved")


@cache
def _scanner() -> re.Pattern[str]:
    """Matches any space, and then a token in a group of its kind, or else the end."""
    patterns = _tables()["patterns"]
    known = "|".join(f"(?P<{name}>{patterns[name]})" for name in _TOKENS)
    unknown = r'(?P<UNCLOSED>["“”„][^\r\n]*)|(?P<OTHER>\w+|.)'
    return re.compile(rf"(?:{patterns['SPACE']})?(?:{known}|{unknown}|\Z)", re.DOTALL)


def scan(span: Span) -> Iterator[Token]:
    """The tokens of a span, comments too, as they look without the parser: each word is a NAME."""
    for found in _scanner().finditer(span.source.text, span.start, span.end):
        if kind := found.lastgroup:
            yield Token(kind, found[kind], found.start(kind), found.end())


def signs(span: Span) -> list[str]:
    """The text of each token but comments. It is quicker than `scan`."""
    every = _scanner().finditer(span.source.text, span.start, span.end)
    return [found[kind] for found in every if (kind := found.lastgroup) and kind != "COMMENT"]


def place(token: Token, within: Span) -> Span:
    return Span(within.source, token.start, token.end)


@record
class Parsed:
    """A line up to its block. If it opens one, `block` reads that, from `rest` on."""

    branches: list[Branch]
    root: Part
    tokens: list[Token]
    block: Start | None
    rest: Span


@dataclass
class Stuck(Exception):
    """The grammar has no way on from `tokens` with `found`."""

    span: Span
    start: Start
    tokens: list[Token]
    found: Token
    expected: frozenset[str]


def parse_line(span: Span, start: Start, *, any_case: bool = False) -> Parsed:
    """Raises `Stuck`, or `PackError` past a limit. `any_case` lets a cell say `Yes` or `NONE`."""
    subject = _GAINS.match(span.source.text, span.start, span.end)
    if _CALL.match(span.source.text, span.start, span.end):
        with suppress(Stuck):
            return _Attempt(span, start, any_case, as_name=span.start).run()
    attempt = _Attempt(span, start, any_case, as_name=span.start if subject else None)
    try:
        return attempt.run()
    except Stuck as stuck:
        furthest = stuck
    for position in reversed(attempt.doubtful[-_MOST_RETRIES:]):
        try:
            return _Attempt(span, start, any_case, as_name=position).run()
        except Stuck as stuck:
            # One word further proves nothing, since any word after a name passes for a unit.
            if len(stuck.tokens) > len(furthest.tokens) + 1:
                furthest = stuck
    raise furthest


class _Attempt:
    def __init__(self, span: Span, start: Start, any_case: bool, as_name: int | None) -> None:
        self.span = span
        self.start = start
        self.any_case = any_case
        self.as_name = as_name
        self.parser = Parser(_tables(), start)
        self.tokens: list[Token] = []
        self.doubtful: list[int] = []  # where a keyword could have been a name

    def run(self) -> Parsed:
        (source, position, end), parser, tokens = self.span, self.parser, self.tokens
        block, open_brackets = None, 0
        while block is None and (token := self.token_from(position)):
            self.feed(token)
            tokens.append(token)
            position = token.end
            open_brackets += _DEPTHS.get(token.value, 0)
            if open_brackets > limits.EXPRESSION_DEPTH:
                raise too_deep(place(token, self.span))
            if len(tokens) > _MOST_TOKENS:
                raise _too_long(place(token, self.span))
            if token.type == "COLON":
                block = next((name for name in BLOCKS if name in parser.choices), None)
        if block:
            self.feed(Token(block, "", position, position))
        self.feed(Token(END, "", position, position))
        rest = Span(source, position if block else end, end)
        return Parsed(parser.branches, parser.root, tokens, BLOCKS[block] if block else None, rest)

    def feed(self, token: Token) -> None:
        before = self.parser.choices
        if not self.parser.feed(token):
            # The parser closes an expression at any `=`, and so forgets that `==` could come.
            choices = before if token.value == "=" and "EQUALITY" in before else self.parser.choices
            expected = frozenset(filter(str.isupper, choices))
            raise Stuck(self.span, self.start, self.tokens, token, expected)

    def token_from(self, position: int) -> Token | None:
        text, end, choices = self.span.source.text, self.span.end, self.parser.choices
        while (found := _scanner().match(text, position, end)) and (kind := found.lastgroup):
            start, position = found.span(kind)
            if kind == "COMMENT":
                continue
            for free in _FREE_TEXT:
                if free in choices and (words := pattern(free).match(text, start, end)):
                    return Token(free, words[0], start, words.end())
            word = text[start:position]
            return Token(self.kind_of(word, kind, start), word, start, position)
        return None

    def kind_of(self, word: str, kind: str, start: int) -> str:
        if kind == "OTHER":
            return literals().get(word, kind)
        if self.tokens and self.tokens[-1].type == "DOT" and word.isidentifier():
            return "NAME"  # a column may be called `d6` or `for`
        if kind != "NAME":
            return kind
        if self.start == "keys" or (self.any_case and word.lower() in _CONSTANTS):
            word = word.lower()
        if (keyword := literals().get(word)) is None:
            return kind
        if word in reserved():
            return keyword
        if keyword not in self.parser.choices or start == self.as_name:
            return kind
        if kind in self.parser.choices:
            self.doubtful.append(start)
        return keyword


def _too_long(span: Span) -> PackError:
    message = f"this line has more than {_MOST_TOKENS:,} words and signs"
    return PackError(Diagnostic("limit", span, message, "split it into several lines, with `let`"))


def too_deep(span: Span) -> PackError:
    message = f"this goes more than {limits.EXPRESSION_DEPTH} brackets or operators deep"
    hint = "work it out in smaller steps, and name each with `let`"
    return PackError(Diagnostic("limit", span, message, hint))
