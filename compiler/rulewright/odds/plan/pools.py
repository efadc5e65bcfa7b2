"""Making pools and lists, and taking views of them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial, reduce
from itertools import groupby
from math import inf
from operator import concat, mul
from typing import Any, TypeVar

from rulewright.core.evaluation import numbers, within_limits
from rulewright.odds.dice import notes, views
from rulewright.odds.dice.views import DROPPED, Kind, after, ascending
from rulewright.odds.plan import items as it
from rulewright.odds.plan.dataflow import Closure, Const, Node, Op, Routine, Switch
from rulewright.odds.plan.graph import EMPTY, NONE, ZERO, Graph, hull, together
from rulewright.odds.plan.items import Items, Keeps, View
from rulewright.odds.plan.wholes import Bounds
from rulewright.values import lists

T = TypeVar("T", bound=Items)
_FACES = {"F": (-1, 1), "66": (11, 66), "666": (111, 666)}


class Pools(Graph):
    root: Routine  # the question's own

    # Making them

    def placed(self, node: T, most: float, bounds: Bounds, *inputs: Node, here: bool = False) -> T:
        self.add(node, *inputs) if here else self.derived(node, *inputs)
        node.most, (node.low, node.high) = most, bounds
        self.rolls += here
        return node

    def _from(self, node: it.Made, *inputs: Node) -> None:
        source = node.source
        self.placed(node, source.most, (source.low, source.high), source, *inputs)
        node.settled = source.settled

    def items(self, value: Node, ascending: Node | None = None, sides: Node | None = None) -> Items:
        if isinstance(value, Items):
            return value
        most, bounds = inf, (value.low, value.high)
        if isinstance(value, Const):
            most = len(value.value or ())
            is_whole = most and set(map(type, value.value)) == {int}
            bounds = (min(value.value), max(value.value)) if is_whole else bounds
            bounds = bounds if most else (inf, -inf)
        inputs = filter(None, (value, ascending))
        return self.placed(it.Plain(value, ascending, sides), most, bounds, *inputs)

    def plain(self, value: Node) -> Node:
        return self.view(value, "order") if isinstance(value, Items) else value

    def single(self, item: Node) -> Items:
        item = self.plain(item)
        return self.placed(it.Single(), 1, (item.low, item.high), item)

    def repeated(self, count: Node, item: Node) -> Items:
        item = self.plain(item)
        return self.placed(it.Repeated(), count.high, (item.low, item.high), item, count)

    def span(self, low: Node, high: Node) -> Items:
        return self.placed(it.Span(), high.high - low.low + 1, (low.low, high.high), low, high)

    def rolled(self, count: Node, die: Node) -> Items:
        if isinstance(die, Closure):
            bounds = (die.result.low, die.result.high)
        else:
            bounds = _FACES.get(die.value if isinstance(die, Const) else "", (1, die.high))
        node = self.placed(it.Rolled(), max(count.high, 0), bounds, count, die, here=True)
        node.are_whole = True
        return node

    def dealt(self, deck: Items, count: Node) -> Items:
        most = max(min(deck.most, count.high), 0)
        bounds = deck.low, deck.high
        if deck.settled and deck.region.depth >= 0:  # so that nothing keeps it in order too
            deck = self.items(cards := self.view(deck, "sorted"), cards)
        return self.placed(it.Dealt(), most, bounds, deck, count, here=True)

    def joined(self, parts: Sequence[Items]) -> Items:
        found: list[Items] = []
        for are_known, run in groupby(parts, _is_known_list):
            if not are_known:
                found += run
            elif known := [item for part in run for item in _known_items(part)]:
                found.append(self.items(self.const(within_limits(tuple(known)))))
        if len(found) < 2:
            return found[0] if found else self.items(EMPTY)
        node = self.placed(it.Joined(), sum([part.most for part in found]), hull(found), *found)
        node.settled = all(part.settled for part in found)
        return node

    def chosen(self, switch: Switch, parts: Sequence[Items]) -> Items:
        node = self.placed(
            it.Chosen(switch, parts), max(p.most for p in parts), hull(parts), switch
        )
        node.inputs, node.settled = (switch, *parts), all(part.settled for part in parts)
        return node

    def passed(self, inner: Items, bring: Callable[[Node], Node]) -> Items:
        node = self.placed(it.Passed(inner, bring), inner.most, hull([inner]), bring(inner))
        node.settled = inner.settled
        return node

    def kept(self, source: Items, function: str, number: Node) -> Items:
        if type(source) is it.Joined and not source.reordered and not views.KEEPS[function][1]:
            parts = [self._uncut(self.items(part), function, number) for part in source.inputs]
            source = source if (*parts,) == source.inputs else self.joined(parts)
        self._from(node := it.Kept(source), number)
        node.function = function
        if not views.KEEPS[function][1]:
            node.most = max(min(source.most, number.high), 0)
        return node

    def _uncut(self, part: Items, function: str, number: Node) -> Items:
        """Dice that a part drops may as well stay, if they could not be among so many kept."""
        if type(part) is not it.Kept or views.KEEPS[part.function][0] != views.KEEPS[function][0]:
            return part
        return part.source if self.size(part).low >= number.high else part

    def as_pool(self, source: Items) -> Items:
        self._from(node := it.Numbers(source))
        return node

    def sorted(self, source: Items, falling: bool = False) -> Items:
        self._from(node := it.Sorted(source))
        node.falling = falling
        return node

    def distinct(self, source: Items) -> Items:
        self._from(node := it.Distinct(source))
        return self._as_value(node) if node.settled else node

    def without(self, source: Items, taken: Items) -> Items:
        self._from(node := it.Without(source), taken)
        node.settled &= taken.settled
        return self._as_value(node) if node.settled else node

    def _as_value(self, items: Items) -> Items:
        return self.items(self.plain(items), self.view(items, "sorted"))

    def mapped(self, source: Items, change: Node, bounds: Bounds, filters: bool) -> Items:
        self._from(node := it.Mapped(source), change)
        node.filters, (node.low, node.high) = filters, bounds
        return node

    # Views

    def size(self, items: Items) -> Node:
        return self.view(items, "total", self.const(views.one))

    def count_of(self, items: Items, face: Any) -> Node:
        if type(items) is it.Distinct:
            return self.whole("min", self.count_of(items.source, face), self.const(1))
        if type(items) is it.Without:
            counts = [self.count_of(self.items(one), face) for one in items.inputs]
            return self.whole("max", self.whole("-", *counts), ZERO)
        return self.view(items, "total", self.const(views.Among((face,))))

    def item(self, items: Items, place: Node) -> Node:
        if isinstance(items, it.Sorted) and isinstance(place, Const):
            rank = self.const(-place.value if items.falling else place.value)
            return self.view(items.source, "rank", rank) if place.value else NONE
        first = items
        while isinstance(first, it.RolledOn) and first.function != "explode":
            first = first.source
        if isinstance(first, it.Rolled) and type(first.inputs[0]) is type(place) is Const:
            return self.view(items, "item", place)
        return self.op("item", lists.item, self.plain(items), place, bounds=hull([items]))

    def view(self, items: Items, kind: Kind, detail: Node = NONE, keeps: Keeps = ()) -> Node:
        if (found := self.made.get(key := (items, kind, detail, keeps))) is None:
            found = self._at_once(items, kind, detail, keeps)
            if found is None:
                view = View(items, kind, detail, keeps)
                self.add(view, items, detail, *[n for _, n in keeps], region=items.region)
                view.region = max([one.region for one in view.inputs], key=lambda one: one.depth)
                view.after = max([one.after for one in view.inputs])
                view.may_be_fault = any(one.may_be_fault for one in view.inputs)
                view.low, view.high = _bounds(view)
                found = (self.define(view) or self.from_all_items(view)) if items.settled else view
            self.made[key] = found
        return found

    def _at_once(self, items: Items, kind: Kind, detail: Node, keeps: Keeps) -> Node | None:
        """A view that is only some other view, whatever else is asked of the pool."""
        if type(items) is it.Kept:
            return self.view(
                items.source, kind, detail, ((items.function, items.inputs[1]), *keeps)
            )
        if type(items) is it.Numbers:
            return self.view(items.source, kind, detail, keeps)
        if type(items) is it.Sorted:
            if kind != "order":
                return self.view(items.source, kind, detail, keeps)
            found = self.view(items.source, "sorted")
            found = self.op("reversed", _reversed, found) if items.falling else found
            return self.view(self.items(found), kind, detail, keeps)
        if kind == "rank" and keeps and all(type(number) is Const for _, number in keeps):
            if type(size := self.size(items)) is not Const:
                return None
            known = tuple([(function, number.value) for function, number in keeps])
            start, end = views.View(kind, detail.value, known).window(size.value)
            rank = -end if detail.value < 0 else size.value - start
            return self.view(items, kind, self.const(rank)) if end else NONE
        if detail is not self.const(views.one):
            return None
        if keeps:
            (function, number), size = keeps[-1], self.view(items, kind, detail, keeps[:-1])
            kept = partial(views.how_many_kept, function)
            return self.op("kept", kept, number, size, bounds=(0, size.high), key=function)
        match items:
            case it.Plain(in_order=Const()):
                return self.const(items.most)
            case it.Rolled():
                return self.whole("max", items.inputs[0], ZERO)
            case it.Span():
                low, high = items.inputs
                return self.whole(
                    "max", self.whole("-", high, self.whole("-", low, self.const(1))), ZERO
                )
            case it.Dealt():
                deck = self.size(self.items(items.inputs[0]))
                return self.whole("min", self.whole("max", items.inputs[1], ZERO), deck)
            case it.Without(source=source, inputs=(_, it.Dealt() as hand)) if it.is_rest(items):
                return self.whole("-", self.size(source), self.size(hand))
            case it.RolledOn(function="reroll" | "compound") | it.Mapped(filters=False):
                return self.size(items.source)
            case it.Joined():
                return self.total([self.size(self.items(part)) for part in items.inputs])
        return None

    def define(self, view: View) -> Node | None:
        """The view in terms of views of the pool's parts."""
        items, kind, detail, keeps = view.items, view.kind, view.detail, view.keeps
        is_whole = view.is_whole
        match items:
            case it.Chosen(switch=switch, parts=parts):
                outside = all(part.region.depth <= switch.region.depth for part in parts)
                if outside and items.settled and not switch.asks:
                    each = [self.view(part, kind, detail, keeps) for part in parts]
                    return self.select(switch.inputs[0], each)
                if all(_is_older(one, switch) for one in view.parameters):
                    return self.merge(switch, [self.view(p, kind, detail, keeps) for p in parts])
            case it.Passed() if all(isinstance(one, Const) for one in view.parameters):
                return items.bring(self.view(items.inner, kind, detail, keeps))
            case it.Joined():
                return self._of_parts(view, items)
            case it.Mapped(source=source):
                if view.is_plain_total and type(source) is not it.Plain:
                    return self.view(source, kind, self.op("after", after, items.inputs[1], detail))
                if is_whole:
                    change = partial(_mapped, kind == "sorted")
                    return self.op("mapped", change, items.inputs[1], self.view(source, kind))
            case it.Single(inputs=(item,)):
                if view.is_plain_total:
                    return self.times(detail, item, self.const(1))
                if is_whole:
                    return self._list([item])
                if _is_an_end(view):
                    return item
            case it.Repeated(inputs=(item, count)):
                if view.is_plain_total:
                    return self.times(detail, item, count)
                if is_whole:
                    return self.op("repeated", mul, self._list([item]), count)
                if _is_an_end(view):
                    return self.select(self.whole(">", count, ZERO), [NONE, item])
            case it.Distinct(source=source) if is_whole:
                if kind == "sorted":
                    return self.view(source, "distinct")
                return self.op("distinct", lists.distinct, self.plain(source))
            case it.Without(source=source, inputs=(_, taken)) if is_whole:
                both = self.view(source, kind), self.view(self.items(taken), "sorted")
                return self.op("without", lists.without, *both)
            case it.Span() if is_whole:
                return self.op("..", numbers, *items.inputs)
            case it.Plain() if is_whole:
                if kind == "order":
                    return items.in_order
                return items.ascending or self.op("sorted", ascending, items.in_order)
        return None

    def from_all_items(self, view: View) -> Node:
        items = view.items
        is_at_hand = isinstance(items, it.Plain) and not items.ascending
        found = self.view(items, "order" if view.kind == "order" or is_at_hand else "sorted")
        found = self.op("view", views.View.of, self.described(view), found, bounds=_bounds(view))
        if not isinstance(found, Const):
            found.name = found.name or view
        return found

    def described(self, view: View) -> Node:
        names = tuple([name for name, _ in view.keeps])
        return self.op(
            "", partial(_view, view.kind, names), *view.parameters, key=(view.kind, names)
        )

    def total(self, numbers: Sequence[Node]) -> Node:
        return reduce(lambda a, b: self.whole("+", a, b), numbers)

    def times(self, score: Node, item: Node, count: Node) -> Node:
        """What so many of one item add to a total."""
        if score is not NONE:
            item = self.op("score", _scored, score, item, bounds=_scores(score, item))
        if item is self.const(1) or count is self.const(1):
            return count if item is self.const(1) else item
        low, high = _most(count.high, item.low, item.high)
        return ZERO if item is ZERO else self.op("*", mul, item, count, bounds=(low, high))

    def _each(self, part: Items) -> Sequence[Node]:
        return part.inputs if type(part) is it.Single else [*map(self.const, part.inputs[0].value)]

    def _list(self, items: Sequence[Node]) -> Node:
        may_nest = any(
            item.high == inf or (type(item) is Op and item.label == "list") for item in items
        )
        return self.op("list", together, *items, checked=may_nest, bounds=hull(items))

    def _of_parts(self, view: View, items: it.Joined) -> Node | None:
        parts = [self.items(part) for part in items.inputs]
        if view.is_plain_total:
            return self.total([self.view(part, "total", view.detail) for part in parts])
        if view.kind == "order":
            if view.keeps:
                return None
            if items.reordered:
                return self.plain(items.reordered())
            if all(type(part) is it.Single or _is_known_list(part) for part in parts):
                return self._list([item for part in parts for item in self._each(part)])
            return reduce(partial(self.op, "+", concat, checked=True), map(self.plain, parts))
        if _is_an_end(view):
            better = notes.notes_for("rank", view.detail.value).join
            ends = [self.view(part, "rank", view.detail) for part in parts]
            return reduce(partial(self.op, better.__name__, better, bounds=_bounds(view)), ends)
        # If only the few at one end matter, the others are dropped as the parts are put together.
        few = view.keeps[:1] if view.keeps and not views.KEEPS[view.keeps[0][0]][1] else ()
        if view.kind == "rank" and not view.keeps and isinstance(rank := view.detail, Const):
            few = (("highest" if rank.value < 0 else "lowest", self.const(abs(rank.value))),)
        if view.kind == "sorted" and view.keeps == few:
            merge = partial(self.op, "merged", _merged, self.described(view))
            return reduce(merge, [self.view(part, "sorted", NONE, few) for part in parts])
        if not few:
            return None
        best = self.view(items, "sorted", NONE, few)
        return self.op("view", views.View.of, self.described(view), best, bounds=_bounds(view))


def _is_an_end(view: View) -> bool:
    """Whether it is the highest item or the lowest."""
    return view.kind == "rank" and not view.keeps and abs(view.detail.value) == 1


def _is_known_list(part: Items) -> bool:
    is_list = type(part) is it.Single or (type(part) is it.Plain and not part.sides)
    return is_list and type(part.inputs[0]) is Const


def _known_items(part: Items) -> Sequence[Any]:
    value = part.inputs[0].value
    return [value] if type(part) is it.Single else value


def _is_older(node: Node, switch: Switch) -> bool:
    """Whether the switch's arms could have read it."""
    if node.region.depth > switch.region.depth or node.after > switch.after:
        return False
    if node.number <= switch.start:
        return True
    sources = node.captures() if isinstance(node, Closure) else node.inputs
    return isinstance(node, Op | Closure) and all(_is_older(one, switch) for one in sources)


def _bounds(view: View) -> Bounds:
    items, score = view.items, view.detail
    if view.kind in ("matches", "straight"):
        return 0, items.most
    if view.kind != "total":
        return (1, items.most) if view.kind == "sets" else (items.low, items.high)
    low, high = _most(items.most, *_scores(score, items))
    if type(items) is it.Rolled and score is NONE and not view.keeps and items.low > 0:
        low = items.low * max(items.inputs[0].low, 0)
    return low, high


def _scores(score: Node, items: Node) -> Bounds:
    if isinstance(score, Const) and (score.value is views.one or type(score.value) is views.Among):
        return 0, 1
    if score is NONE:
        return items.low, items.high
    return (0, 1) if isinstance(score, Op) and score.label == "among" else (-inf, inf)


def _most(count: float, low: float, high: float) -> Bounds:
    """Of the sum of up to so many numbers."""
    return (low * count if count and low < 0 else 0, high * count if count and high > 0 else 0)


def _view(kind: Kind, names: tuple[str, ...], detail: Any, *numbers: int) -> views.View:
    return views.View(kind, detail, tuple(zip(names, numbers, strict=True)))


def _merged(view: views.View, first: tuple[Any, ...], second: tuple[Any, ...]) -> Any:
    if not view.keeps:
        return ascending(first + second)
    ((name, number),), items = view.keeps, tuple(sorted(first + second))
    return () if number < 1 else items[-number:] if name == "highest" else items[:number]


def _mapped(is_sorted: bool, change: Callable[[Any], Any], items: tuple[Any, ...]) -> Any:
    found = [item for item in map(change, items) if item is not DROPPED]
    return ascending(found) if is_sorted else tuple(found)


def _scored(score: Callable[[Any], Any], item: Any) -> Any:
    return score(item)


def _reversed(items: tuple[Any, ...]) -> tuple[Any, ...]:
    return items[::-1]
