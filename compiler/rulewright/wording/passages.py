"""Each place where an author's words stand for code: a row, a footnote or a paragraph."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any, TypeAlias

from rulewright.base.records import record
from rulewright.model import expressions as e
from rulewright.model import statements as st
from rulewright.model.keys import Key, When
from rulewright.model.pack import Condition, Enum, MemberRow, Note, Section
from rulewright.model.rules import Declared, Rule
from rulewright.model.walk import find, walk
from rulewright.values.types import TEXT

Node: TypeAlias = st.Row | st.Modifier | MemberRow | st.Footnote | Declared | Section


@record
class Passage:
    """`node` is a part of `item`, or for its paragraph the item itself."""

    item: Declared | Section
    node: Node
    columns: tuple[st.Column, ...] = ()

    @property
    def rule(self) -> Rule | None:
        return self.item if isinstance(self.item, Rule) else None

    @property
    def cells(self) -> list[tuple[st.Cell, st.Column]]:
        return list(zip(getattr(self.node, "cells", ()), self.columns, strict=False))

    @property
    def test(self) -> e.Written | None:
        """What chooses a `When` row."""
        match self.node:
            case st.Row(Key(match=When(condition))):
                return condition
        return None

    @cached_property
    def own_code(self) -> tuple[object, ...]:
        """Without the code of the passages inside it."""
        match node := self.node:
            case st.Row() | st.Modifier() | MemberRow():
                shown = [part for cell in node.cells for part in cell.shown if is_code(part)]
                more = (getattr(node, name, None) for name in ("when", "body", "again"))
                return (self.test, *shown, *more)
            case st.Footnote():
                return node.body
            case Rule():
                steps = (step for step in node.body if not isinstance(step, st.Rows | st.Tally))
                table = node.step(st.Rows)
                rolls = [column.roll for column in table.under] if table else []
                return (*(one.default for one in node.inputs), *steps, *rolls)
            case Condition():
                return (node.adjustments, node.each, node.when_it_ends)
        return ()

    @cached_property
    def lets(self) -> list[st.Let]:
        """Those of its rule that a row's code leans on."""
        if self.node is self.item or self.rule is None:
            return []
        return needed_by(self.own_code, [one for one in self.rule.body if isinstance(one, st.Let)])

    @property
    def code(self) -> tuple[object, ...]:
        return (*self.own_code, *self.lets)

    @cached_property
    def prose(self) -> tuple[str, ...]:
        """The author's words, but for print words."""
        match node := self.node:
            case st.Row() | st.Modifier() | MemberRow():
                shown = (part for cell, one in self.cells if not one.hidden for part in cell.shown)
                name = (
                    node.member.label if isinstance(node, MemberRow) else getattr(node, "label", "")
                )
                return (name, *(part for part in shown if isinstance(part, str)))
            case st.Footnote():
                return (node.text,)
            case Note():
                tables = (part for part in node.parts if not isinstance(part, str))
                cells = (c for table in tables for row in table.rows for c in row)
                pieces = (*node.parts, *(piece for cell in cells for piece in cell))
                notes = (note.text for note in find(node.parts, st.Footnote))
                return (*(piece for piece in pieces if isinstance(piece, str)), *notes)
        return (node.prose,)

    @cached_property
    def print_words(self) -> tuple[str, ...]:
        worded = (one for one in walk(self.own_code) if isinstance(one, e.Written | st.Told))
        return tuple(one.words for one in worded if one.words)

    @property
    def settings_in_words(self) -> set[str]:
        """Those that its cells print in the midst of their words."""
        cells = (cell for cell, one in self.cells if one.type is TEXT and not one.hidden)
        shown = (part for cell in cells for part in cell.shown if isinstance(part, e.Written))
        code = tuple(part for part in shown if part.words is None)
        return {one.setting for one in find(code, e.Constant) if one.setting}

    @property
    def has_does(self) -> bool:
        return any(isinstance(part, e.Does) for cell, _ in self.cells for part in cell.shown)

    @property
    def marks(self) -> Iterator[Hashable]:
        """What it is known by from one version of a pack to the next, the surest first."""
        node, words = self.node, (*self.prose, *self.print_words)
        if isinstance(node, st.Row | st.Modifier | MemberRow):
            yield (node.key.text if isinstance(node, st.Row) else "", words)
            yield node.span  # a row that a house rule took some keys from
            yield from [words] if any(words) else []  # or that it moved
        elif isinstance(node, st.Footnote):
            yield ("footnote", node.text)
        elif any(self.prose):
            yield ("prose", self.prose)
        else:  # with no prose, its rows and print words speak for it
            yield from (("words", one) for one in self.print_words)
            inner = (one for one in passages(self.item) if one.node is not self.item)
            yield from (("row", one.prose) for one in inner)
            yield from [("bare",)] if isinstance(node, Condition) else []


def is_code(part: object) -> bool:
    return isinstance(part, e.Written) and not isinstance(part, e.Does)


def needed_by(code: object, bindings: list[Any]) -> list[Any]:
    """Those of these `let`s, answers and `track`s that the code leans on, in their order."""
    names, needed = {one.name for one in find(code, e.Variable)}, []
    for binding in reversed(bindings if names else []):
        if binding.name in names:
            names |= {one.name for one in find(binding, e.Variable)}
            needed.append(binding)
    return needed[::-1]


def passages(item: Declared | Section) -> Iterator[Passage]:
    yield Passage(item, item)
    if table := _table(item):
        yield from (Passage(item, row, table.columns) for row in table.rows)
        yield from (Passage(item, note) for note in table.footnotes)


def each_changed(item: Declared | Section, change: Callable[[Passage], Any]) -> Any:
    """With what `change` gives for each passage in its place."""
    new, *inner = map(change, passages(item))
    if (table := _table(item)) is None:
        return new
    count = len(table.rows)
    parts: dict[str, Any] = {"rows": tuple(inner[:count]), "footnotes": tuple(inner[count:])}
    if isinstance(new, Enum):
        return replace(new, **parts)
    body = (
        replace(one, **parts) if isinstance(one, st.Rows | st.Tally) else one for one in new.body
    )
    return replace(new, body=tuple(body))


def _table(item: object) -> st.Rows | st.Tally | Enum | None:
    if isinstance(item, Rule):
        return item.step(st.Rows) or item.step(st.Tally)
    return item if isinstance(item, Enum) else None
