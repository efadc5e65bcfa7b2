"""What a piece of a pack may do, by itself and through all that it sets off.

This is the one answer to "does it roll, ask, read or change anything?"
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import Flag, auto
from typing import Literal, NamedTuple, TypeAlias

from rulewright.base.records import record
from rulewright.model import expressions as ex
from rulewright.model import statements as st
from rulewright.model.pack import Pack
from rulewright.model.walk import walk
from rulewright.values.types import EntityType, OutcomeType, innermost


class May(Flag):
    NOTHING = 0
    ROLL = auto()
    ASK = auto()
    REFUSE = auto()  # for a reason other than a limit on size or steps
    LOOP = auto()  # for a number of turns that is not known at the start: `while`, `until`
    MAKE = auto()  # an entity
    ADVANCE = auto()
    BE_CUT_OFF = auto()  # by a rule's `limit`


class Access(NamedTuple):
    """A stored field or a condition of an entity.

    `holder` is the name from outside that led to the entity, or None for one that was made inside.
    """

    holder: str | None
    entity: str
    kind: Literal["field", "condition"]
    name: str


@record
class Effects:
    may: May
    reads: frozenset[Access]
    changes: frozenset[Access]
    names: frozenset[str]  # the variables from outside that it reads; a rule's are its inputs
    assigns: frozenset[str]  # the `track`s from outside that it changes

    @property
    def rolls(self) -> bool:
        return May.ROLL in self.may

    @property
    def is_pure(self) -> bool:
        """Whether it gives the same each time, while nothing else changes."""
        return not (self.changes or self.may & (May.ROLL | May.ASK | May.BE_CUT_OFF))


class Callee(NamedTuple):
    """A rule, the reading of an entity's field, or time passing for an entity."""

    kind: Literal["rule", "field", "time"]
    name: str
    field: str = ""


_Holders: TypeAlias = frozenset[str | None]
_MADE: _Holders = frozenset([None])


@dataclass
class _Summary:
    may: May = May.NOTHING
    reads: set[Access] = field(default_factory=set)
    changes: set[Access] = field(default_factory=set)
    names: set[str] = field(default_factory=set)
    assigns: set[str] = field(default_factory=set)
    # Each with the holders of the entities that it is given, by the callee's names for them.
    calls: set[tuple[Callee, tuple[tuple[str, _Holders], ...]]] = field(default_factory=set)

    def take_in(self, summaries: Mapping[Callee, _Summary]) -> bool:
        """Adds what its callees do. Gives whether that was news."""
        before = self.may, len(self.reads), len(self.changes)
        for callee, given in self.calls:
            theirs, holders = summaries[callee], dict(given)
            self.may |= theirs.may
            for ours, accesses in ((self.reads, theirs.reads), (self.changes, theirs.changes)):
                ours |= {
                    Access(holder, *access[1:])
                    for access in accesses
                    for holder in holders.get(access.holder or "", _MADE)
                }
        return before != (self.may, len(self.reads), len(self.changes))

    def frozen(self) -> Effects:
        parts = self.reads, self.changes
        reads, changes = map(frozenset, parts)
        return Effects(self.may, reads, changes, frozenset(self.names), frozenset(self.assigns))


class Analysis:
    """Works on a pack with mistakes too: what is not there does nothing."""

    def __init__(self, pack: Pack) -> None:
        self.pack = pack
        self._known: dict[Callee, _Summary] = {}

    def of(self, root: object) -> Effects:
        """Of any node of the model, or a tuple of them."""
        summary = _Scan(self.pack, root).summary
        self._settle(callee for callee, _ in summary.calls)
        summary.take_in(self._known)
        return summary.frozen()

    def of_rule(self, name: str) -> Effects:
        self._settle([callee := Callee("rule", name)])
        return self._known[callee].frozen()

    def reached(self, root: object) -> set[Callee]:
        """All that it may set off, however indirectly."""
        waiting = [callee for callee, _ in _Scan(self.pack, root).summary.calls]
        self._settle(waiting)
        found: set[Callee] = set()
        while waiting:
            if (callee := waiting.pop()) not in found:
                found.add(callee)
                waiting += [next_ for next_, _ in self._known[callee].calls]
        return found

    def _settle(self, wanted: Iterable[Callee]) -> None:
        """Without recursion, since a chain of calls may be thousands long."""
        callers: dict[Callee, list[Callee]] = {}
        new, waiting = [], list(wanted)
        while waiting:
            if (callee := waiting.pop()) not in self._known:
                summary = self._known[callee] = self._own(callee)
                new.append(callee)
                for next_, _ in summary.calls:
                    callers.setdefault(next_, []).append(callee)
                    waiting.append(next_)
        stale = dict.fromkeys(new)
        while stale:
            callee, _ = stale.popitem()
            if self._known[callee].take_in(self._known):
                stale |= dict.fromkeys(callers.get(callee, ()))

    def _own(self, callee: Callee) -> _Summary:
        pack = self.pack
        if callee.kind == "rule":
            rule = pack.rules.get(callee.name)
            summary = _Scan(pack, rule.body if rule else ()).summary
            summary.may |= May.BE_CUT_OFF if rule and rule.limit is not None else May.NOTHING
            return summary
        if callee.kind == "field":
            changes = pack.adjustments.get((callee.name, callee.field), [])
            computed = pack.entities[callee.name].computed.get(callee.field)
            summary = _Scan(pack, (computed, *(change for _, change in changes))).summary
            touched = [condition for condition, _ in changes]
        else:
            touched = pack.conditions_on(callee.name)
            summary = _Scan(pack, tuple((one.each, one.when_it_ends) for one in touched)).summary
        accesses = {Access("self", callee.name, "condition", one.name) for one in touched}
        summary.reads |= accesses
        summary.changes |= accesses if callee.kind == "time" else set()
        return summary


class _Scan:
    """What some code does itself. Each name is met where it is bound before it is met in use."""

    def __init__(self, pack: Pack, root: object) -> None:
        self.pack, self.summary = pack, _Summary()
        self._bound: dict[str, _Holders] = {}
        for node in walk(root):
            if type(node) not in _INERT:
                self._visit(node)

    def _visit(self, node: object) -> None:
        summary = self.summary
        match node:
            case ex.Variable(name):
                if name not in self._bound:
                    summary.names.add(name)
            case ex.Apply(function, _, span):
                if function.rolls:
                    summary.may |= May.ROLL
                self._unless_proved(span)
            case ex.Dice():
                summary.may |= May.ROLL
                self._unless_proved(node.span)
            case ex.Argument():
                self._unless_proved(node.span)
            case ex.Call(rule, arguments):
                given = ((one.name, self._holders(one.value)) for one in arguments)
                summary.calls.add((Callee("rule", rule), tuple(g for g in given if g[1])))
            case ex.FieldOf():
                self._read(node)
            case ex.Has(entity, conditions):
                summary.reads.update(self._accesses(entity, "condition", *conditions))
            case ex.NewEntity():
                summary.may |= May.MAKE
            case (
                st.Let(name, source)
                | st.Track(name, _, source)
                | st.Each(source, name)
                | ex.Comprehension(source, name)
                | ex.IfPresent(source, name)
            ):
                self._bound[name] = self._holders(source)
            case st.Ask(name):
                self._bound[name] = frozenset()
                summary.may |= May.ASK | May.REFUSE
            case st.Assign(name) if name not in self._bound:
                summary.assigns.add(name)
                summary.names |= set() if node.operator == "=" else {name}
            case st.While():
                summary.may |= May.LOOP
            case st.Require():
                summary.may |= May.REFUSE
            case st.Change(entity, name, _, operator):
                summary.changes.update(changed := list(self._accesses(entity, "field", name)))
                summary.reads.update(changed if operator != "=" else ())
            case st.Gain(entity, condition):
                summary.changes.update(self._accesses(entity, "condition", condition))
            case st.Lose(entity, conditions):
                summary.changes.update(self._accesses(entity, "condition", *conditions))
            case st.Advance(entity, duration):
                may_be_permanent = not isinstance(duration, ex.Lasting)
                summary.may |= May.ADVANCE | (May.REFUSE if may_be_permanent else May.NOTHING)
                self._sets_off(Callee("time", str(entity.type)), entity)

    def _unless_proved(self, span: object) -> None:
        if span in self.pack.unproved:
            self.summary.may |= May.REFUSE

    def _read(self, node: ex.FieldOf) -> None:
        kind = str(innermost(node.entity.type))
        is_computed = kind in self.pack.entities and node.name in self.pack.entities[kind].computed
        if not is_computed:
            self.summary.reads.update(self._accesses(node.entity, "field", node.name))
        if is_computed or (not node.stored and (kind, node.name) in self.pack.adjustments):
            self._sets_off(Callee("field", kind, node.name), node.entity)

    def _sets_off(self, callee: Callee, entity: ex.Expression) -> None:
        self.summary.calls.add((callee, (("self", self._holders(entity)),)))

    def _accesses(
        self, entity: ex.Expression, kind: Literal["field", "condition"], *names: str
    ) -> Iterator[Access]:
        type_ = str(innermost(entity.type))
        return (Access(who, type_, kind, name) for who in self._holders(entity) for name in names)

    def _holders(self, node: ex.Expression) -> _Holders:
        """The names from outside whose entities it may give."""
        if not _may_hold_entities(node):
            return frozenset()
        found: set[str | None] = set()
        own: set[str] = set()
        for part in walk(node):
            match part:
                case ex.Comprehension(_, name) | ex.IfPresent(_, name):
                    own.add(name)
                case ex.Variable(name) if name not in own and _may_hold_entities(part):
                    found |= self._bound.get(name, {name})
                case ex.NewEntity() | ex.Call() | ex.Result(None) | ex.RowCell(None):
                    found |= _MADE if _may_hold_entities(part) else set()
        return frozenset(found)


# Most of a pack, and not worth trying against every case.
_INERT = {ex.Constant, ex.Written, ex.Result, ex.RowCell, ex.Logic, ex.Template, st.Cell, st.Row}


def _may_hold_entities(node: ex.Expression) -> bool:
    return isinstance(innermost(node.type), EntityType | OutcomeType)
