"""Entities. Each is known in advance, and each of its fields is followed as a variable is."""

from __future__ import annotations

import operator
from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import cached_property, partial
from itertools import product
from typing import Any, Final, Literal, NamedTuple

from rulewright.core import instructions as core
from rulewright.core.program import Program
from rulewright.inputs.json_forms import Individual
from rulewright.model.pack import Entity, Field
from rulewright.model.rules import Rule
from rulewright.odds.dice.heaps import Bag
from rulewright.odds.plan.dataflow import (
    Const,
    Node,
    Op,
    Output,
    Parameter,
    Routine,
    Switch,
    held_in,
    reach,
)
from rulewright.odds.plan.flow import Flow, nothing
from rulewright.odds.plan.graph import NO, NONE, YES, ZERO, together
from rulewright.odds.result import snapshot
from rulewright.odds.work import TooMuchWork
from rulewright.values.plain import Duration, Member, to_json
from rulewright.values.refusals import Refusal
from rulewright.values.types import Type, Whole, innermost

ABSENT: Final = "absent"  # the timer of a condition that an entity does not have
AGES: Final = "time passed"
_MOST_IDS = 200


class Who:
    """One individual. `home` is the routine that makes it, unless it has an id or was given.

    One that was given has a `number` below 0.
    """

    def __init__(self, kind: Entity, name: str, number: int, home: Routine | None = None) -> None:
        self.kind, self.name, self.number, self.home = kind, name, number, home
        self.given: dict[tuple[Any, ...], Any] = {}  # by all but the first part of a `Cell`

    def __lt__(self, other: Who) -> bool:
        return self.number < other.number

    def __repr__(self) -> str:
        return self.name


class Cell(NamedTuple):
    """Whether a condition is held is apart from its timer, as few questions care about that."""

    who: Who | None
    sort: Literal["field", "has", "timer", "age", "first", "cut off"]
    name: str = ""
    part: Member | int | None = None  # of a `per` field, or the base unit of an age

    def __str__(self) -> str:
        if self.sort == "field":
            return f"{self.who}.{self.name}" + (f"[{self.part.slug}]" if self.part else "")  # type: ignore[union-attr]
        if self.sort == "has":
            return f"{self.who} has {self.name}"
        return f"{self.sort} of {self.who}'s {self.name}" if self.who else self.sort


CUT_OFF: Final = Cell(None, "cut off")  # whether a `limit` has left a call unmade
_UNSET: Final = {"has": False, "timer": ABSENT, "age": 0, "cut off": False}


def bound(node: Node, type_: Type) -> Node:
    if isinstance(ends := innermost(type_), Whole):
        node.low = node.low if ends.low is None else ends.low
        node.high = node.high if ends.high is None else ends.high
    return node


class Entities(Flow):
    def __init__(self, program: Program, asked: Rule, bag: Bag) -> None:
        super().__init__(bag)
        self.program, self.pack, self._asked = program, program.pack, asked
        self.root = self.routine = Routine("", bag.work)
        self._given: dict[Individual, Who] = {}
        self._by_id: dict[tuple[str, str], Who] = {}
        self._firsts: dict[str, Hashable] = {}  # what each id was given as
        self._candidates: dict[Node, list[Who]] = {}

    def run_block(self, routine: core.Routine, who: Who) -> None:
        raise NotImplementedError

    def given(self, value: Any, name: str) -> Any:
        """An input, with a `Who` for each entity."""
        if type(value) is tuple:
            return tuple([self.given(one, f"{name}[{at}]") for at, one in enumerate(value, 1)])
        if not isinstance(value, Individual):
            return value
        if value not in self._given:
            who = self._given[value] = Who(value.kind, name, -len(self._given) - 1)
            who.given = {("field", *place): held for place, held in value.fields.items()}
            who.given["field", "id", None] = value.id
            for condition, timer in value.conditions.items():
                who.given |= {("has", condition, None): True, ("timer", condition, None): timer}
            who.given |= {("age", of, unit.index): age for (of, unit), age in value.ages.items()}
            if value.id is not None:
                self._by_id[value.kind.name, value.id] = who
                first = [value.fields[place] for place in self._places(value.kind)]
                self._firsts[value.id] = (value.kind.name, *first, *value.conditions)
        return self._given[value]

    def initial(self, key: Hashable) -> Node | None:
        if type(key) is not Cell:
            return None
        who, routine = key.who, self.routine
        field = who.kind.stored.get(key.name) if who and key.sort == "field" else None
        if routine is not self.root and not (who and self._is_known_inside(who, key.name)):
            if key not in routine.parameters:
                new = routine.parameters[key] = self.add(Parameter(), region=routine.body)
                new.number, new.after, new.name, new.owner = 0, 0, str(key), who or key
                bound(new, field.type) if field else None
            return routine.parameters[key]
        if who and key[1:] in who.given:
            return self.const(who.given[key[1:]])
        if key.sort == "first":
            return self.const(self._firsts.get(key.name))
        return self.const(field.default.value if field and field.default else _UNSET.get(key.sort))

    def _is_known_inside(self, who: Who, name: str) -> bool:
        """Whether a field or a condition starts each call of this routine with the same value."""
        if who.home is self.routine or name == "id":
            return True
        return who.number < 0 and (who.kind.name, name) not in self._changed

    @cached_property
    def _changed(self) -> set[tuple[str, str]]:
        changes = self.program.effects.of(self._asked.body).changes
        return {(one.entity, one.name) for one in changes}

    def outlasts(self, key: Hashable, start: int) -> bool:
        if type(key) is Cell:
            return not (key.who and key.who.home and key.who.number > start)
        return key in self.held

    def candidates(self, node: Node) -> list[Who]:
        """All that it may hold, and perhaps more."""
        if node not in self._candidates:
            found: dict[Who, None] = {}
            waiting = [node]
            seen: set[Node] = set()
            while waiting:
                for one in reach([waiting.pop()]).keys() - seen:
                    seen.add(one)
                    if isinstance(one, Const):
                        found |= dict.fromkeys(held_in(one.value, Who))
                    elif isinstance(one, Parameter):
                        found |= dict.fromkeys(one.entities)
                    elif isinstance(one, Output):
                        waiting += [inner for inner in one.values if inner not in seen]
            self.bag.work.charge(len(seen))
            self._candidates[node] = sorted(found)
        return self._candidates[node]

    def by_cases(self, node: Node, values: list[Any], action: Callable[[Any], Node | None]) -> Node:
        """Traces the action once for each value that the node may have."""
        if isinstance(node, Const):
            return action(node.value) or NONE
        if not values:
            raise Refusal("there is no such entity")
        places = {value: at for at, value in enumerate(values)}
        place = self.op("which", lambda v: places.get(v, 0), node, bounds=(0, len(values) - 1))
        return self.branch(place, [partial(action, value) for value in values])

    def on(self, entity: Node, kind: str, action: Callable[[Who], Node | None]) -> Node:
        if isinstance(entity, Const):
            return action(entity.value) or NONE
        whos = [who for who in self.candidates(entity) if who.kind.name == kind]
        return self.by_cases(entity, whos, action)

    def on_field(
        self,
        entity: Node,
        kind: str,
        name: str,
        member: Node,
        action: Callable[[Cell], Node | None],
    ) -> Node:
        field = self.pack.entities[kind].stored.get(name)
        members = self._members(field) if field else []

        def on_who(who: Who) -> Node:
            return self.by_cases(member, members, lambda m: action(Cell(who, "field", name, m)))

        return self.on(entity, kind, on_who)

    def _members(self, field: Field) -> list[Member | None]:
        return [*self.pack.enums[field.per].members] if field.per else [None]

    def _places(self, kind: Entity) -> list[tuple[str, Member | None]]:
        return [(name, m) for name, field in kind.stored.items() for m in self._members(field)]

    def make(self, kind: Entity, given: Mapping[tuple[str, Member | None], Node]) -> Node:
        cells = {
            (name, member): given.get((name, member)) or given.get((name, None))
            for name, member in self._places(kind)
        }

        def fill(who: Who) -> Node:
            for place, value in cells.items():
                self.set(Cell(who, "field", *place), value) if value else None
            return self.const(who)

        def with_id(own_id: str | None) -> Node:
            if own_id is None:
                return fill(Who(kind, kind.name, self.add(Node()).number, self.routine))
            if (who := self._by_id.get((kind.name, own_id))) is None:
                who = self._by_id[kind.name, own_id] = Who(kind, own_id, self.add(Node()).number)
                who.given["field", "id", None] = own_id
            usual = {name: field.default for name, field in kind.stored.items()}
            values = [value or self.const(usual[name].value) for (name, _), value in cells.items()]  # type: ignore[union-attr]
            ours = self.op("made", together, self.const(kind.name), *values)
            first = self.get(key := Cell(None, "first", own_id))
            differs = Refusal(f'`{self.rule}`: two entities have the id "{own_id}" but differ')
            self.branch(
                self.op("==", operator.is_, first, NONE),
                [
                    lambda: self.require(self.op("==", operator.eq, first, ours), differs),
                    lambda: self.set(key, ours) or fill(who),  # type: ignore[func-returns-value]
                ],
            )
            return self.const(who)

        own_id = given.get(("id", None), NONE)
        return self.by_cases(own_id, self._possible(own_id), with_id)

    def _possible(self, node: Node) -> list[Any]:
        found: Iterable[Any]
        if isinstance(node, Const):
            found = [node.value]
        elif node.high - node.low < _MOST_IDS:
            found = range(int(node.low), int(node.high) + 1)
        elif isinstance(node, Op) and node.label in ("<", "<=", ">", ">=", "==", "!=", "not"):
            found = [False, True]
        elif isinstance(node, Op) and len(node.inputs) < 4:
            found = [node.function(*row) for row in product(*map(self._possible, node.inputs))]
        elif isinstance(node, Output) and isinstance(node.owner, Switch):
            found = [value for inner in node.values for value in self._possible(inner)]
        else:
            found = range(_MOST_IDS + 1)
        if len(found := list(dict.fromkeys(found))) > _MOST_IDS:
            raise TooMuchWork("exact odds cannot tell in advance which ids these entities have")
        return found

    # Conditions and time

    def has(self, who: Who, conditions: Iterable[str]) -> Node:
        found: Node = NO
        for condition in conditions:
            found = self.select(self.get(Cell(who, "has", condition)), [found, YES], here=True)
        return found

    def gain(self, who: Who, condition: str, duration: Node) -> None:
        timer = Cell(who, "timer", condition)
        self.set(timer, self.op("longer", _longer, self.get(timer), duration, here=True))
        self.set(Cell(who, "has", condition), YES)

    def lose(self, who: Who, conditions: Iterable[str]) -> None:
        for condition in conditions:
            self.set(Cell(who, "has", condition), NO)
            self.set(Cell(who, "timer", condition), self.const(ABSENT))
            for base in self._aging(condition):
                self.set(Cell(who, "age", condition, base), ZERO)

    def _aging(self, condition: str) -> list[int]:
        beats = self.program.clock(condition).beats
        return sorted({beat.unit.base for beat in beats if beat.unit.size > 1})

    def pass_time(self, who: Who, base: int) -> None:
        """One step, as `core.Advance` has it."""
        conditions = [condition.name for condition in self.pack.conditions_on(who.kind.name)]
        for name, at_first in [(name, self.get(Cell(who, "has", name))) for name in conditions]:
            if at_first is not NO:
                still = self.select(at_first, [NO, self.get(Cell(who, "has", name))], here=True)
                self.when(still, partial(self._grow_older, who, name, base))

    def _grow_older(self, who: Who, name: str, base: int) -> None:
        clock, age = self.program.clock(name), Cell(who, "age", name, base)
        if (period := clock.period(base)) > 1:
            older = self.whole("+", self.get(age), self.const(1), here=True)
            self.set(age, self.whole("%", older, self.const(period), here=True))
        now = self.get(age) if period > 1 else ZERO
        for at, beat in enumerate(beat for beat in clock.beats if beat.unit.base == base):
            is_due = self.whole("==", self.whole("%", now, self.const(beat.unit.size)), ZERO)
            has = self.get(Cell(who, "has", name)) if at else YES
            self.when(self.select(is_due, [NO, has]), partial(self.run_block, beat.routine, who))
        timer, unit = Cell(who, "timer", name), self.const(self.pack.units[base])
        self.set(
            timer, left := self.op("count down", _counted_down, self.get(timer), unit, here=True)
        )

        def end() -> None:
            self.lose(who, [name])
            self.run_block(clock.ending, who) if clock.ending else None

        self.branch(self.op("has run out", _has_run_out, left, unit, here=True), [nothing, end])

    # Results

    def as_they_stand(self, value: Node, kind: Entity) -> Node:
        """The value with a `Snapshot` in the place of each entity."""
        conditions = [condition.name for condition in self.pack.conditions_on(kind.name)]
        cells = [
            cell
            for who in self.candidates(value)
            if who.kind is kind
            for cell in (
                *[Cell(who, "field", *place) for place in [("id", None), *self._places(kind)]],
                *[Cell(who, "timer", name) for name in conditions],
                *[
                    Cell(who, "age", name, base)
                    for name in conditions
                    for base in self._aging(name)
                ],
            )
        ]

        def shown(held: Any, *values: Any) -> Any:
            if not isinstance(held, Who):
                return held and tuple([shown(item, *values) for item in held])
            self.bag.work.charge(8 * len(cells))
            own = [(cell, one) for cell, one in zip(cells, values, strict=True) if cell.who is held]
            return snapshot(kind, self._as_json(own))

        return self.op("as it stands", shown, value, *map(self.get, cells))

    def _as_json(self, cells: list[tuple[Cell, Any]]) -> dict[str, Any]:
        data: dict[str, Any] = {}
        for (_, sort, name, part), value in cells:
            if sort == "field" and isinstance(part, Member):
                data.setdefault(name, {})[part.slug] = to_json(value)
            elif sort == "field":
                data[name] = to_json(value)
        timers = [(cell.name, one) for cell, one in cells if cell.sort == "timer" and one != ABSENT]
        data["conditions"] = {name: to_json(self._as_saved(timer)) for name, timer in timers}
        for (_, sort, name, part), value in cells:
            if sort == "age" and isinstance(part, int) and value:
                data.setdefault(AGES, {}).setdefault(name, {})[self.pack.units[part].slug] = value
        return data

    def _as_saved(self, timer: Duration | None) -> Duration | None:
        if timer is None or timer.unit is None or not timer.amount:
            return timer
        base, steps = timer.length
        fitting = [unit for unit in self.pack.units if unit.base == base and not steps % unit.size]
        unit = max(fitting, key=lambda unit: unit.size)
        return Duration(steps // unit.size, unit)


def _longer(timer: Duration | str | None, gained: Duration | None) -> Duration | None:
    def length(duration: Duration | None) -> tuple[float, int]:
        return (float("inf"), -1) if duration is None else duration.length

    return gained if isinstance(timer, str) else max(timer, gained, key=length)


def _counted_down(timer: Duration | str | None, base: Member) -> Duration | str | None:
    if isinstance(timer, Duration) and timer.length[0] == base.index:
        return Duration(max(timer.length[1] - 1, 0), base)
    return timer


def _has_run_out(timer: Duration | str | None, base: Member) -> bool:
    if not isinstance(timer, Duration) or timer.unit is None:
        return False
    return timer.amount == 0 or timer.length[0] < base.index
