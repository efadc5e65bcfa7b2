"""The formatter. It changes only the space between things: every word and sign stays as typed."""

from __future__ import annotations

import re
from dataclasses import dataclass
from itertools import groupby

from wcwidth import wcswidth

from rulewright.base.diagnostics import PackError, Source, Span
from rulewright.syntax import grammar, rows, tree
from rulewright.syntax.blocks import Reader
from rulewright.syntax.outline import Line
from rulewright.syntax.stepping import Token

WIDTH = 100
_STEP = 2
_UNDER_ROW = 4  # far enough to stand clear of the row's key
_NARROW = 30  # a column no wider than this is always aligned

_VALUES = {"NAME", "NUMBER", "DICE", "QUOTED", "SELF", "YES", "NO", "NONE", "PERMANENT"}
_OPENING = {"LPAR", "LSQB", "LBRACE"}
_CLOSING = {"RPAR", "RSQB", "RBRACE"}
_SIGNS = {"PLUS", "MINUS"}
_LINE_END = re.compile(r"\r\n?|\n")


@dataclass
class _Printed:
    text: str
    comment: str = ""


def format_source(source: Source) -> str:
    """The same rules, tidily laid out. Raises `PackError` if a line cannot be read."""
    reader = Reader(source)
    if diagnostics := reader.file().diagnostics:
        raise PackError(*diagnostics)
    ending = found.group() if (found := _LINE_END.search(source.text)) else "\n"
    return "".join(line + ending for line in _align_comments(_Formatter(reader).lines()))


class _Formatter:
    def __init__(self, reader: Reader) -> None:
        self.reader = reader
        self.margins = _margins(reader)
        self.rows: dict[int, str] = {}

    def lines(self) -> list[_Printed]:
        margin_at = {line.span.start: margin for line, margin in self.margins.items()}
        for table in self.reader.tables:
            drawn = aligned(table, WIDTH - margin_at[table[-1].span.start])
            self.rows.update(zip((row.span.start for row in table), drawn, strict=True))
        printed: list[_Printed] = []
        above = 0
        for line in self.reader.lines:
            margin = self.margins[line]
            if printed and (line.after_blank or margin == 0 < above):
                printed.append(_Printed(""))
            printed.append(_Printed(" " * margin))
            self.write(line, margin, printed)
            above = margin
        return printed

    def write(self, line: Line, margin: int, printed: list[_Printed]) -> None:
        match line.kind:
            case "comment":
                printed[-1].text += line.span.text
            case "prose":
                printed[-1].text += f"> {rows.prose(line.span).text}".rstrip()
            case "footnote":
                note = rows.footnote(line.span, ())
                printed[-1].text += f"[^{note.name}]: {note.text}".rstrip()
            case "item":
                words = rows.item(line.span, ()).row.cells[0].span.text
                printed[-1].text += f"{line.span.text[0]} {words}".rstrip()
            case "row":
                printed[-1].text += self.rows[line.span.start]
            case "code":
                parsed, inline = self.reader.readings[line]
                _code(parsed.tokens, line.span, margin, printed)
                if inline:
                    printed[-1].text += " "
                    self.write(inline, margin, printed)
                else:
                    end = grammar.place(parsed.tokens[-1], line.span).end
                    _comments(line.span._replace(start=end), margin, printed)


def _margins(reader: Reader) -> dict[Line, int]:
    """How far each line is to be indented."""
    inline = {first for _, first in reader.readings.values()}
    margins: dict[Line, int] = {}
    for line, owner in reader.owners.items():
        if owner is None:
            margins[line] = 0
        elif line in inline:
            margins[line] = margins[owner]
        else:
            margins[line] = margins[owner] + (_STEP if owner.kind == "code" else _UNDER_ROW)
    open_blocks: list[Line] = []
    comments: list[Line] = []
    for below in [*reader.lines, None]:
        if below and below.kind == "comment":
            comments.append(below)
            continue
        # A comment goes with the line below it, unless it was indented into a block above.
        indent, margin = (below.indent, margins[below]) if below else (0, 0)
        for comment in comments:
            inside = (
                margins[line] for line in open_blocks if indent < line.indent <= comment.indent
            )
            margins[comment] = max(inside, default=margin)
        comments.clear()
        if below:
            open_blocks = [*(line for line in open_blocks if line.indent < indent), below]
    return margins


def _code(tokens: list[Token], line: Span, margin: int, printed: list[_Printed]) -> None:
    """Line breaks inside brackets stay where the author put them."""
    depth = 0
    end = line.start
    for index, token in enumerate(tokens):
        span = grammar.place(token, line)
        gap = line._replace(start=end, end=span.start)
        if _LINE_END.search(gap.text):
            _comments(gap, margin + 2 * _STEP * depth, printed)
            inside = depth - (token.type in _CLOSING)
            printed.append(_Printed(" " * (margin + 2 * _STEP * inside)))
        elif index and not _touches(tokens, index):
            printed[-1].text += " "
        printed[-1].text += token.value
        depth += (token.type in _OPENING) - (token.type in _CLOSING)
        end = span.end


def _comments(gap: Span, margin: int, printed: list[_Printed]) -> None:
    beside, *alone = (
        piece[piece.find("#") :] if "#" in piece else "" for piece in _LINE_END.split(gap.text)
    )
    printed[-1].comment = beside.rstrip()
    printed += [_Printed(" " * margin + comment.rstrip()) for comment in alone if comment]


def _touches(tokens: list[Token], index: int) -> bool:
    """Whether a token follows the one before it with no space."""
    left, right = tokens[index - 1], tokens[index]
    if left.type in _OPENING or right.type in _CLOSING or right.type in ("COMMA", "COLON", "QMARK"):
        return True
    if "DOT" in (left.type, right.type) or (left.type, right.type) == ("RPAR", "DICE"):
        return True
    if left.type == "DOTS":
        return right.type in _VALUES | _OPENING | _SIGNS and right.value[0] not in '."'
    if right.type in ("DOTS", "OPEN_DOTS", "LPAR", "LSQB") and _ends_value(left):
        return True
    if left.type in _SIGNS:
        return index < 2 or not _ends_value(tokens[index - 2])
    return _is_fraction(tokens[index - 1 : index + 2]) or _is_fraction(
        tokens[max(index - 2, 0) : index + 1]
    )


def _ends_value(token: Token) -> bool:
    return token.type in _VALUES or token.type in _CLOSING


def _is_fraction(tokens: list[Token]) -> bool:
    """`1/6` is one number to a reader, if it was typed as one."""
    match tokens:
        case [top, bar, bottom] if top.type == bottom.type == "NUMBER" and bar.value == "/":
            return top.end == bar.start and bar.end == bottom.start
    return False


def _align_comments(printed: list[_Printed]) -> list[str]:
    """The comments beside neighbouring lines start in one column."""
    lines = []
    for commented, group in groupby(printed, key=lambda line: bool(line.comment)):
        run = list(group)
        if not commented:
            lines += [line.text for line in run]
            continue
        widths = (_width(line.text) for line in run)
        column = max((width for width in widths if width < WIDTH - _NARROW), default=0)
        lines += [f"{_pad(line.text, column, '<')}  {line.comment}" for line in run]
    return lines


def aligned(table: list[tree.Row], room: int) -> list[str]:
    texts = [[cell.span.text for cell in row.cells] for row in table]
    ruled = [rows.draws_a_line(table, index) for index in range(len(table))]
    sizes: list[set[int]] = [{1} for _ in range(max(map(len, texts)))]
    for cells, is_line in zip(texts, ruled, strict=True):
        for column, text in enumerate([] if is_line else cells):
            sizes[column].add(_width(text))
    widths = _column_widths([sorted(column) for column in sizes], room)
    sides = ["<"] * len(widths)
    if ruled[1:2] == [True]:
        sides[: len(texts[1])] = map(_side, texts[1])
    return [
        "|" + "|".join(map(_dashes, cells, widths)) + "|"
        if is_line
        else "| " + " | ".join(map(_pad, cells, widths, sides)) + " |"
        for cells, is_line in zip(texts, ruled, strict=True)
    ]


def _column_widths(sizes: list[list[int]], room: int) -> list[int]:
    """Each column fits its widest cell, but for cells so long that they must overhang alone."""
    total = sum(column[-1] + 3 for column in sizes) + 1
    wide = [column for column in sizes if column[-1] > _NARROW]
    for size, column in sorted(((size, c) for c in wide for size in c), key=lambda pair: -pair[0]):
        if total <= room or size <= _NARROW:
            break
        total -= column.pop() - column[-1]
    return [column[-1] for column in sizes]


def _side(dashes: str) -> str:
    if not dashes.endswith(":"):
        return "<"
    return "^" if dashes.startswith(":") else ">"


def _dashes(written: str, width: int) -> str:
    first, last = (end if end == ":" else "-" for end in (written[0], written[-1]))
    return first + "-" * width + last


def _pad(text: str, width: int, side: str) -> str:
    return format(text, f"{side}{max(width - _width(text) + len(text), 1)}") if width else text


def _width(text: str) -> int:
    """The columns that it takes on screen: two for an emoji or a CJK letter, none for an accent."""
    width = len(text) if text.isascii() else wcswidth(text)
    return width if width >= 0 else len(text)
