"""What a body may ask of the pack's declarations. `declarations/on_demand.py` answers."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from typing import Any, TypeVar, cast

from rulewright.base.diagnostics import Diagnostic, PackError, Span
from rulewright.base.records import record
from rulewright.check.house.grid import Grid
from rulewright.check.house.keyed_rows import Keyed
from rulewright.check.house.merging import Merged
from rulewright.model.expressions import Call
from rulewright.model.pack import Enum, Field, Setting
from rulewright.model.rules import Input, Rule
from rulewright.model.statements import Ask, While
from rulewright.syntax import tree
from rulewright.values.names import slug
from rulewright.values.plain import Member

T = TypeVar("T")
N = TypeVar("N", bound=tree.Named)
_UNDER_WAY = object()


@record
class Use:
    """A rule, a computed field or a condition calls or reads another."""

    user: str
    used: str
    span: Span
    needs_outcome: bool


class Namespace(ABC):
    def __init__(self, merged: Merged, overrides: Mapping[str, object]) -> None:
        self.merged = merged
        self.report = merged.report
        self.entries = merged.entries
        self.overrides = overrides
        self.uses: list[Use] = []
        self.doubts = merged.report.doubts
        self.trimmed: set[Span] = set()  # rows that gave some of their keys to a house rule
        self.keyed_rows: dict[str, list[Keyed]] = {}  # by table, as house rules leave them
        self.unproved: set[Span] = set()
        self.headers: dict[tuple[str, str], Span] = {}  # by declaration and column
        self.printed_calls: list[Call] = []  # of rules with a limit, in a `{…}`
        # What can only be judged once the effects of every rule are known.
        self.asks: list[Ask] = []
        self.loops: list[While] = []  # with no `stop`, and no mistake
        self._known: dict[tuple[str, ...], Any] = {}
        self._by_kind: dict[type, dict[str, Any]] = {}
        self._unreadable = {line.name.text for line in merged.unreadable if line.name}

    def declarations(self, kind: type[N]) -> dict[str, N]:
        if kind not in self._by_kind:
            each = (entry.declaration for entry in self.entries.values())
            self._by_kind[kind] = {one.name.text: one for one in each if isinstance(one, kind)}
        return self._by_kind[kind]

    def unknown(
        self, name: tree.Name, message: str, known: Iterable[str], hint: str | None = None
    ) -> None:
        if name.text not in self._unreadable:
            self.report.unknown(name, message, known, hint)

    def note_use(self, user: str, used: str, span: Span, needs_outcome: bool) -> None:
        self.uses.append(Use(user, used, span, needs_outcome))

    @contextmanager
    def guard(self, span: Span) -> Iterator[None]:
        """Declarations may lean on one another without limit, but Python's stack has one."""
        try:
            yield
        except RecursionError:
            message = "this is worked out through too many other declarations"
            raise PackError(
                Diagnostic("limit", span, message, "shorten the chain that it depends on")
            ) from None

    def may_have_lost(self, name: str, *around: str | None) -> bool:
        """Whether the name may stand in an enum, or in a line near by, that could not be read."""
        spans = [line.span for line in self.merged.unreadable if line.keyword == "enum"]
        texts = [_with_block(span) for span in spans]
        for owner in self.doubts.parts & self.entries.keys():
            declaration = self.entries[owner].declaration
            if isinstance(declaration, tree.Enum):
                texts.append(self.entries[owner].text)
            elif owner in around and isinstance(declaration, tree.Rule) and declaration.shares:
                return True
            elif owner in around:
                texts += [
                    line.name.text
                    for line in declaration.body
                    if isinstance(line, tree.Unreadable) and line.name
                ]
        return any(f"_{name.lower()}_" in f"_{slug(text)}_" for text in texts)

    def lacks(self, keyword: str) -> bool:
        """Whether a declaration of this kind could not be read."""
        return any(line.keyword == keyword for line in self.merged.unreadable)

    @cached_property
    def enums_by_member(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for enum in self.declarations(tree.Enum):
            for member in self.members(enum):
                found.setdefault(member, []).append(enum)
        return found

    @abstractmethod
    def member_grid(self, enum: str) -> Grid: ...

    @abstractmethod
    def members(self, enum: str) -> dict[str, Member]: ...

    @abstractmethod
    def fields(self, entity: str) -> dict[str, tree.Field]: ...

    # Each of these is None if it is asked for while it is being worked out.

    @abstractmethod
    def unit(self, slug: str) -> Member | None: ...

    @abstractmethod
    def enum(self, name: str) -> Enum | None: ...

    @abstractmethod
    def setting(self, name: str) -> Setting | None: ...

    @abstractmethod
    def inputs(self, rule: str) -> tuple[Input, ...] | None: ...

    @abstractmethod
    def rule(self, name: str) -> Rule | None: ...

    @abstractmethod
    def modifier_grid(self, rule: str) -> Grid | None: ...

    @abstractmethod
    def field(self, entity: str, name: str) -> Field | None: ...

    def has_limit(self, name: str) -> bool:
        rule = self.declarations(tree.Rule).get(name)
        return rule is not None and any(isinstance(line, tree.Limit) for line in rule.body)

    def _once(self, key: tuple[str, ...], work: Callable[[], T]) -> T | None:
        if key not in self._known:
            self._known[key] = _UNDER_WAY
            self._known[key] = work()
        found = self._known[key]
        return None if found is _UNDER_WAY else cast(T, found)


def _with_block(line: Span) -> str:
    """A line at the margin, and all that is indented under it."""
    return re.split(r"\n(?=[^\s#|])", line.source.text[line.start :], maxsplit=1)[0]
