"""Pools and lists as the way in which they were made, and the views that are taken of them.

No pool is a value of the plan. Only its views are, so it is rolled no further than they need.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import inf
from typing import Any, TypeAlias

from rulewright.odds.dice.views import DROPPED, Among, Kind, Table, ascending
from rulewright.odds.plan.dataflow import Const, Node, Switch

Keeps: TypeAlias = tuple[tuple[str, Node], ...]
FEW_FACES = 200


class Items(Node):
    """It is `settled` if it has no dice of its own, so that its views can be made at once."""

    most: float = inf  # items
    settled = False
    are_whole = False  # whether its bounds are known to be of the items themselves


class Plain(Items):
    """A list that is a value, as it stands and in ascending order. Either may never be needed."""

    settled = True

    def __init__(self, in_order: Node, ascending: Node | None, sides: Node | None = None) -> None:
        self.in_order, self.ascending, self.sides = in_order, ascending, sides


class Single(Items):
    """Its input is its one item."""

    settled = True


class Repeated(Items):
    """Its inputs are an item, and how many of it there are."""

    settled = True


class Span(Items):
    """The numbers from its first input to its second."""

    settled = True


class Rolled(Items):
    """Its inputs are a count, and a die's sides or the closure that gives each item."""


class Dealt(Items):
    """Its inputs are a deck, and how many are drawn."""


class Joined(Items):
    """Its inputs one after another, unless `reordered` gives the same items in their true order."""

    reordered: Callable[[], Items] | None = None


class Chosen(Items):
    """The part that the arm taken gave."""

    def __init__(self, switch: Switch, parts: Sequence[Items]) -> None:
        self.switch, self.parts = switch, parts


class Passed(Items):
    """Comes out of a call or a loop. `bring` does the same for any node inside."""

    def __init__(self, inner: Items, bring: Callable[[Node], Node]) -> None:
        self.inner, self.bring = inner, bring


class Made(Items):
    """Is made from one other, which is its first input."""

    def __init__(self, source: Items) -> None:
        self.source = source


class Kept(Made):
    """Its second input is the function's number."""

    function: str


class Numbers(Made):
    """A list that stands for a pool. It has no dice to roll again."""


class Sorted(Made):
    falling = False


class Mapped(Made):
    """Its second input is a function, which may drop items if it `filters`."""

    filters = False


class Distinct(Made):
    pass


class Without(Made):
    """Its second input is the items that are taken out."""


class RolledOn(Made):
    """`reroll`, `compound` or `explode`, of dice that are alike. Then come the sides and faces."""

    function: str
    explosions: int


class View(Node):
    """What `dice.views.View` says, with nodes in the place of its values."""

    def __init__(self, items: Items, kind: Kind, detail: Node, keeps: Keeps) -> None:
        self.items, self.kind, self.detail, self.keeps = items, kind, detail, keeps

    @property
    def parameters(self) -> tuple[Node, ...]:
        return self.inputs[1:]

    @property
    def is_whole(self) -> bool:
        return self.kind in ("order", "sorted") and not self.keeps

    @property
    def needs_every_roll(self) -> bool:
        return self.kind == "order" or self.is_whole

    @property
    def is_plain_total(self) -> bool:
        return self.kind == "total" and not self.keeps

    @property
    def is_count(self) -> bool:
        """Whether it is how many items are among some faces that are known in advance."""
        return type(self.detail) is Const and type(self.detail.value) is Among and not self.keeps


def are_together(part: Node, whole: Node) -> bool:
    return part.region is whole.region and part.after == whole.after


def faces_of(items: Node) -> Sequence[Any] | None:
    """All that its items may be, in order, if that is known and they are few."""
    found: Sequence[Any] | None = None
    match items:
        case (
            Plain(in_order=Const(value=values)) | Mapped(inputs=(_, Const(value=Table() as values)))
        ):
            if len(values := {*(values or ())} - {DROPPED}) <= FEW_FACES:
                found = ascending(values)
        case Items(are_whole=True) if 0 <= items.high - items.low < FEW_FACES:
            found = range(int(items.low), int(items.high) + 1)
        case Dealt(inputs=(source, _)) | Passed(inner=source):
            found = faces_of(source)
        case Kept() | Numbers() | Sorted() | Distinct() | Without():
            found = faces_of(items.source)
        case Joined(inputs=parts) | Chosen(parts=parts):
            each: list[Any] = [*map(faces_of, parts)]
            if None not in each and len(values := set().union(*each)) <= FEW_FACES:
                found = ascending(values)
    return found


def is_rest(items: Node) -> bool:
    """Whether it is what is left of a deck once a hand has been drawn from it."""
    if type(items) is not Without or type(hand := items.inputs[1]) is not Dealt:
        return False
    return _are_same(hand.inputs[0], items.source)


def _are_same(one: Node, other: Node) -> bool:
    if type(one) is type(other) is Without:
        return all(map(_are_same, one.inputs, other.inputs))
    if type(one) is type(other) is Plain:
        return _are_same(one.inputs[0], other.inputs[0])
    return one is other or (type(one) is type(other) is Const and one.value == other.value)
