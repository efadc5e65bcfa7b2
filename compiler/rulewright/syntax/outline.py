"""Finds a file's lines, and which are indented under which, without reading them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from rulewright.base.diagnostics import Source, Span
from rulewright.syntax import grammar

Kind: TypeAlias = Literal["code", "prose", "row", "item", "footnote", "comment"]

_TAB = 4
_MARKDOWN: dict[str, tuple[Kind, str]] = {
    "|": ("row", "ROW"),
    **dict.fromkeys("-–—•", ("item", "ITEM")),
    ">": ("prose", "PROSE"),
    "[": ("footnote", "FOOTNOTE"),
    "#": ("comment", "COMMENT"),
}
_WORD = re.compile(r"\w*")
# What can only be a declaration, however it is indented.
_DECLARATION = re.compile(r"(table|check|effect|modifiers|formula|enum|entity) +\w+ *[(:=]")
_BRACKET = re.compile(r"[][(){}]")


@dataclass(eq=False, slots=True)
class Line:
    """A line without its indentation, with the lines that an open bracket joins to it."""

    kind: Kind
    span: Span
    indent: int
    after_blank: bool
    first_word: str
    children: list[Line] = field(default_factory=list)

    @property
    def end(self) -> int:
        """Where the last line under it ends."""
        last = self
        while last.children:
            last = last.children[-1]
        return last.span.end

    def ends_in_colon(self) -> bool:
        if self.kind != "code":
            return False
        return grammar.signs(self.span)[-1:] == [":"]


def lines(source: Source) -> list[Line]:
    """Every line that is not blank, in order."""
    written = list(_written_lines(source))
    closed_on = _closing_lines(written)
    joined: list[Line] = []
    last = -1
    for number, line in enumerate(written):
        if number > last:
            joined.append(line)
        else:
            joined[-1].span = joined[-1].span.through(line.span)
        last = max(last, closed_on.get(number, number))
    return joined


def nest(flat: list[Line]) -> list[Line]:
    """The outermost lines, each with those under it as its children. Comments are left out."""
    outermost: list[Line] = []
    path: list[Line] = []
    for line in flat:
        if line.kind == "comment":
            continue
        if path and _DECLARATION.match(line.span.source.text, line.span.start, line.span.end):
            path.clear()
        while path and path[-1].indent >= line.indent:
            path.pop()
        if not path and outermost and _has_slipped_out(line, outermost[-1]):
            path.append(outermost[-1])
        (path[-1].children if path else outermost).append(line)
        path.append(line)
    return outermost


def inline(rest: Span, indent: int) -> Line | None:
    """What follows the `:` on the same line, if that is more than a comment."""
    line = _line(rest, after_blank=False)
    if line is None or line.kind == "comment":
        return None
    line.indent = indent
    return line


def _written_lines(source: Source) -> Iterator[Line]:
    after_blank = False
    starts = source.line_starts
    for start, end in zip(starts, [*starts[1:], len(source.text)], strict=True):
        if line := _line(Span(source, start, end), after_blank):
            yield line
        after_blank = line is None


def _line(span: Span, after_blank: bool) -> Line | None:
    if not (whole := span.text.rstrip()):
        return None
    space = grammar.pattern("SPACE").match(whole)
    margin = space[0] if space else ""
    if not (text := whole[len(margin) :]):
        return None
    kind, terminal = _MARKDOWN.get(text[0], ("code", ""))
    if terminal and not grammar.pattern(terminal).match(text):
        kind = "code"
    span = Span(span.source, span.start + len(margin), span.start + len(whole))
    word = _WORD.match(text)
    return Line(kind, span, len(margin.expandtabs(_TAB)), after_blank, word[0] if word else "")


def _closing_lines(written: list[Line]) -> dict[int, int]:
    """For each line that opens a bracket, the last line that closes one of them.

    A bracket that is never closed joins nothing, so that the rest of the file is still read.
    """
    closed_on: dict[int, int] = {}
    opened_on: list[int] = []
    for number, line in enumerate(written):
        if opened_on and _starts_afresh(line):
            opened_on.clear()
        if line.kind == "comment" or not (opened_on or line.kind == "code"):
            continue
        if not _BRACKET.search(line.span.source.text, line.span.start, line.span.end):
            continue
        for sign in grammar.signs(line.span):
            if sign in grammar.BRACKETS:
                opened_on.append(number)
            elif opened_on and sign in grammar.BRACKETS.values():
                closed_on[opened_on.pop()] = number
        if opened_on and line.ends_in_colon():
            opened_on.clear()
    return closed_on


def _starts_afresh(line: Line) -> bool:
    return line.kind in ("row", "footnote") or (line.indent == 0 and declares(line))


def declares(line: Line) -> bool:
    """Whether it begins as only a declaration can: `table weather`, not `table: int`."""
    if line.first_word not in grammar.first_words("declaration"):
        return False
    return re.match(r"\w+\s+[\w\"“]", line.span.text) is not None


def _has_slipped_out(line: Line, above: Line) -> bool:
    """Whether a line at the margin was meant to be in the block above it."""
    if line.first_word in grammar.first_words("declaration"):
        return False
    if line.kind == "prose":
        return not above.children and above.ends_in_colon()
    if above.children and above.children[-1].indent <= above.indent:
        return True
    if line.kind == "code" and line.first_word not in grammar.first_words("statement"):
        return not above.children and above.ends_in_colon()
    return bool(above.children) or above.ends_in_colon()
