"""Following variables and fields through branches and loops, as the nodes that they hold."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cache, partial
from typing import Any, Final, NamedTuple, TypeAlias

from rulewright.odds.dice.heaps import Bag
from rulewright.odds.plan import remainders
from rulewright.odds.plan.dataflow import (
    Carried,
    Const,
    Loop,
    Node,
    Outcome,
    Refuse,
    Region,
    Switch,
)
from rulewright.odds.plan.graph import EMPTY, NO, NONE, YES
from rulewright.odds.plan.items import Items
from rulewright.odds.plan.pools import Pools
from rulewright.values.refusals import Refusal

Action: TypeAlias = Callable[[], Node | None]
_DECLARED: Final = Node()  # what a variable held before the block that it belongs to


class Refused(Refusal):
    """Every way on from here is already refused."""


class Traced(NamedTuple):
    result: Node | None
    changes: dict[Hashable, Node]


def nothing() -> None:
    return None


class Flow(Pools):
    """`held` has the node of each variable and field, by any key whose `str` is its name."""

    def __init__(self, bag: Bag) -> None:
        super().__init__(bag)
        self.held: dict[Hashable, Node] = {}
        self.before: dict[Hashable, Node | None] = {}  # of all that this region has set
        self.leaving: Hashable = None  # the key that says whether the nearest loop was left

    def initial(self, key: Hashable) -> Node | None:
        """What is held by a key that has not been set."""
        raise NotImplementedError

    def get(self, key: Hashable) -> Node:
        return self.held.get(key) or self.initial(key) or NONE

    def set(self, key: Hashable, value: Node, declares: bool = False) -> None:
        if declares:
            self.before[key] = _DECLARED
        elif key not in self.before:
            self.before[key] = self.held.get(key)
        self.held[key] = value
        is_new = type(value) is not Const and value.after >= self.last_ask  # to the player
        if is_new and not isinstance(value.name, str) and (name := str(key)):
            value.name = name

    def effect(self, node: Node) -> None:
        self.region.effects.append(node)

    def inside(self, region: Region, action: Action) -> Traced:
        """Traces code in a region of its own, and then takes back all that it set."""
        outer = self.region, self.before
        before: dict[Hashable, Node | None] = {}
        self.region, self.before = region, before
        result = None
        try:
            result = action()
        except Refusal as refusal:
            region.is_refused = True
            if not isinstance(refusal, Refused):
                self.effect(self.add(Refuse(refusal.with_traceback(None))))
        self.region, self.before = outer
        changes = {}
        for key, old in before.items():
            new = self.held.pop(key, None)
            if new and old is not _DECLARED:
                changes[key] = new
                if old:
                    self.held[key] = old
        return Traced(result, {} if region.is_refused else changes)

    def closed(self, node: Node, regions: Iterable[Region], start: int, is_effect: bool) -> None:
        """Notes what is done inside a node that was begun at the number `start`."""
        if self.last_ask > start:
            self.asked(node)
        if is_effect or any(region.effects for region in regions):
            self.effect(node)
        if all(region.is_refused for region in regions):
            raise Refused

    def asked(self, node: Node) -> None:
        """From here on nothing is worked out early, so that what a player knows keeps its names."""
        self.last_ask = node.after = node.number
        self.region.floats = False

    # Branches

    def branch(self, place: Node, actions: Sequence[Action]) -> Node:
        """For `no` the first action, and for `yes` the second."""
        if isinstance(place, Const):
            return actions[place.value]() or NONE
        start = self.count
        regions = [Region(self.region, floats=len(actions) == 2) for _ in actions]
        arms = list(map(self.inside, regions, actions))
        switch = self.add(Switch(regions, start), place)
        self.closed(switch, regions, start, False)
        for key in {key: None for arm in arms for key in arm.changes}:
            old = self.held.get(key) or self.initial(key)
            values = [
                None if region.is_refused else arm.changes.get(key, old)
                for region, arm in zip(regions, arms, strict=True)
            ]
            self.set(key, self._added(switch, old, values) or self._either(switch, values))
        return self._either(switch, [arm.result for arm in arms])

    def when(self, test: Node, action: Action) -> None:
        self.branch(test, [nothing, action])

    def require(self, test: Node, refusal: Refusal) -> None:
        def refuse() -> None:
            raise refusal

        self.branch(test, [refuse, nothing])

    def _added(
        self, switch: Switch, old: Node | None, values: Sequence[Node | None]
    ) -> Node | None:
        """If every arm only adds to a value, then the arms need not know the value."""
        if old is None or type(old) is Const or switch.asks:
            return None
        added = []
        for value in values:
            added.append(value and self.added_to(old, value))
            if value and not added[-1]:
                return None
        return self.whole("+", old, self.merge(switch, added), here=True)

    def _either(self, switch: Switch, values: Sequence[Node | None]) -> Node:
        given = dict.fromkeys(filter(None, values))
        if any(isinstance(value, Outcome) for value in given):
            outcomes: Any = values
            return Outcome(
                cache(lambda key: self._either(switch, [o and o.part(key) for o in outcomes]))
            )
        if len(given) == 1 and next(iter(given)).region.depth <= switch.region.depth:
            return next(iter(given))
        if any(isinstance(value, Items) for value in given):
            return self.chosen(switch, [self.items(value or EMPTY) for value in values])
        return self.merge(switch, values) if given else NONE

    def in_turn(self, actions: Sequence[Action]) -> None:
        """Each action, for as long as the nearest loop is not left."""
        for at, action in enumerate(actions):
            action()
            if (has_left := self.held.get(self.leaving, NO)) is not NO:
                if at + 1 < len(actions):
                    self.branch(has_left, [partial(self._staying, actions[at + 1 :]), nothing])
                return

    def _staying(self, actions: Sequence[Action]) -> None:
        self.set(self.leaving, NO)
        self.in_turn(actions)

    def leavable(self, action: Action) -> Node:
        """Traces code that `leave` may be called in. Gives whether it was."""
        outer, self.leaving = self.leaving, (key := Hidden())
        try:
            self.set(key, NO, declares=True)
            action()
        finally:
            self.leaving = outer
        return self.held[key]

    def leave(self) -> None:
        self.set(self.leaving, YES)

    # Loops

    def loop(self, count: Node | None, turn: Action, carries: Iterable[Hashable] | None) -> None:
        """Takes at least one turn. A turn gives whether there is another.

        `carries` is a first guess at what one turn leaves for the next, or None if nothing stays.
        """
        keys, start, last_ask = dict.fromkeys(carries or ()), self.count, self.last_ask
        carried: dict[Hashable, list[Carried]] = {}

        def one_turn() -> Node | None:
            for key in keys:
                carried[key] = [self.add(Carried(form, key)) for form in self.forms(self.get(key))]
                self.set(key, self.from_forms(carried[key]))
            return turn()

        while True:
            goes_on, changes = self.inside(body := Region(self.region), one_turn)
            more = [key for key in changes if key not in keys and self.outlasts(key, start)]
            if carries is None or not more:
                break
            keys, self.last_ask = keys | dict.fromkeys(more), last_ask
        every: list[Carried] = []
        for key, forms in carried.items():
            last = changes.get(key) or self.from_forms(forms)
            ends = self.forms(self.items(last)) if len(forms) > 1 else [self.plain(last)]
            for form, following in zip(forms, ends, strict=True):
                form.following = following
                form.join(every)
        for form in [*every]:
            remainders.close(self, form)
        node = self.add(Loop(body, goes_on or NO, every), *[count] if count else [])
        self.closed(node, [body], start, count is None)

        def bring(value: Node) -> Node:
            return value if value.region.depth < body.depth else self.output(node, value)

        for key, value in changes.items():
            self.set(key, self.brought(value, bring))

    def outlasts(self, key: Hashable, start: int) -> bool:
        """Whether it was there before the node of this number."""
        return key in self.held

    def forms(self, value: Node) -> list[Node]:
        """A list crosses a border both as it stands and in order. What is not wanted is dropped."""
        if isinstance(value, Items):
            return [self.plain(value), self.view(value, "sorted")]
        return [value]

    def from_forms(self, forms: Sequence[Node]) -> Node:
        return self.items(*forms) if len(forms) > 1 else forms[0]

    def brought(self, value: Node, bring: Callable[[Node], Node]) -> Node:
        """A value from inside a call or a loop, as it is outside."""
        if isinstance(value, Outcome):
            return Outcome(cache(lambda key: self.brought(value.part(key), bring)))
        if value.region.depth < 0:
            return value
        return self.passed(value, bring) if isinstance(value, Items) else bring(value)


class Hidden:
    """A key for something that has no name of the author's."""

    def __init__(self, name: str = "") -> None:
        self.name = name

    def __str__(self) -> str:
        return self.name
