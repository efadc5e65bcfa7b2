"""Settling how each pool is rolled, once all the views that a question takes of it are known.

A pool whose parts nothing else looks at is rolled in one step that gives all its views. Any other
hands its views down to its parts, so the pools are taken from the last made to the first.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from heapq import heappop, heappush
from operator import add, mul, sub
from typing import Any

from rulewright.odds.dice import heaps, looking, views
from rulewright.odds.plan import items as it
from rulewright.odds.plan import rerolls, tallies
from rulewright.odds.plan.dataflow import Closure, Const, Node, Op, reach
from rulewright.odds.plan.graph import NONE
from rulewright.odds.plan.items import Items, View
from rulewright.odds.plan.pools import Pools
from rulewright.odds.plan.showing import MANY_COUNTS, Showing
from rulewright.values import lists

_MANY_NODES = 2**16


class _Late(Exception):
    """A view turned out to be wanted after its pool was settled."""


def definitions(graph: Pools, roots: Sequence[Node], asks: bool) -> dict[Node, Node]:
    """For each view that the roots lead to, the node that takes its place."""
    known: list[Node] = []
    while True:
        try:
            return _Viewing(graph, asks).settle([*roots, *known])
        except _Late as late:
            known += late.args


class _Viewing:
    def __init__(self, graph: Pools, asks: bool) -> None:
        self.graph, self.asks = graph, asks
        self.found: dict[Node, Node] = {}
        self._seen: set[Node] = set()
        self._readers: dict[Node, list[Node]] = defaultdict(list)  # a root reads itself twice
        self._views: dict[Node, list[View]] = defaultdict(list)
        self._waiting: list[tuple[int, int, Items]] = []
        self._settled: set[Node] = set()
        # When a view is first wanted. Those that another is put in terms of share out its turn.
        self._turns: dict[Node, tuple[float, float]] = {}

    def settle(self, roots: Iterable[Node]) -> dict[Node, Node]:
        self._mark(roots)
        while self._waiting:
            items = heappop(self._waiting)[-1]
            self._settle(items, self._views[items])
            self._settled.add(items)
        return self.found

    def _mark(self, roots: Iterable[Node], start: float = 0, length: float = 1) -> None:
        waiting, seen, readers = list(roots), self._seen, self._readers
        for root in waiting:
            readers[root] += root, root
        while waiting:
            if (node := waiting.pop()) in seen:
                continue
            seen.add(node)
            if type(node) is View:
                if node.items in self._settled:
                    raise _Late(node)
                if not self._views[node.items]:
                    heappush(self._waiting, (-node.items.number, -node.number, node.items))
                self._views[node.items].append(node)
                self._turns[node] = min((node.number, 1), (start + node.number * length, length))
            elif isinstance(node, Items) and node.settled:
                continue  # it is not yet known which form of it is wanted
            for source in node.sources():
                waiting.append(source)
                readers[source].append(node)

    def _define(self, view: Node, node: Node) -> None:
        self.found[view] = node
        if not isinstance(node, Const):
            node.name = node.name or view
        start, length = self._turns[view]
        self._mark([node], start, length / _MANY_NODES)

    def _define_all(self, found: dict[View, Node]) -> None:
        for view, node in found.items():
            self._define(view, node)

    def _settle(self, items: Items, wanted: list[View]) -> None:
        """`wanted` grows as it goes, when one view is put in terms of another."""
        graph, done = self.graph, 0
        if type(items) is it.Joined and (hand := self._one_hand(items)):
            self._define_all({v: graph.view(hand, v.kind, v.detail, v.keeps) for v in wanted})
            return
        if any(view.kind == "item" for view in wanted):
            if self._is_own(items):
                self._one_by_one(items, wanted)
                return
            self._mark([graph.plain(items)])
        if 1 < len(wanted) < MANY_COUNTS and not self.asks:
            self._combine(items, wanted)
        rolls = isinstance(items, it.Rolled | it.Dealt | it.RolledOn)
        in_order = any(view.kind == "order" for view in wanted)
        is_own = self._is_own(items) and not (in_order and _is_made_of_others(items))
        if not rolls and all(view.is_plain_total for view in wanted):
            is_own = False  # a total is that of its parts, which are better apart
        if not rolls and not is_own:
            self._from_parts(items, wanted)
            return
        if is_own and (wanted[2:] or type(items) is it.Dealt) and self._by_degrees(items, wanted):
            return
        if (
            not (is_own or in_order)
            and isinstance(items, it.RolledOn)
            and items.function != "compound"
        ):
            self._define_all(rerolls.handed_down(graph, items, wanted))
            return
        direct = [view for view in wanted if all(self._is_ready(p, items) for p in view.parameters)]
        late = [view for view in wanted if view not in direct] if len(direct) < len(wanted) else []
        if late and is_own and self._in_two_looks(items, direct, late):
            return
        if late or in_order or not is_own:
            direct = [graph.view(items, "order" if in_order else "sorted")]  # type: ignore[list-item]
            self._mark(direct)
        self._roll(items, direct, is_own)
        while done < len(wanted):
            if (view := wanted[done]) not in self.found:
                self._define(view, self._from(view, direct[0]))
            done += 1

    def _one_hand(self, items: it.Joined) -> Items | None:
        """Hands that are drawn one after another, and only looked at together, are one hand."""
        graph, hands = self.graph, sorted(items.inputs, key=lambda part: part.number)
        if not all(type(hand) is it.Dealt and it.are_together(hand, items) for hand in hands):
            return None
        rests = [hand.inputs[0] for hand in hands[1:]]
        if not all(it.is_rest(r) and r.inputs[1] is h for r, h in zip(rests, hands, strict=False)):
            return None
        own = {*hands, *[one for one in reach(rests, it.is_rest) if it.is_rest(one)]}
        if any(
            reader not in own and reader is not items for o in own for reader in self._readers[o]
        ):
            return None
        self._settled |= {*hands}
        count = graph.total([graph.size(graph.items(hand)) for hand in hands])
        hand = graph.dealt(graph.items(hands[0].inputs[0]), count)
        hand.region, hand.number, hand.after = items.region, hands[-1].number, items.after
        return hand

    def _combine(self, items: Items, wanted: list[View]) -> None:
        """Totals that are only added together, as hits less botches are, are one total."""
        for view in [*wanted]:
            whole: Node = view
            terms = {view: 1}
            while len(readers := self._readers[whole]) == 1 and (
                more := self._terms(readers[0], wanted)
            ):
                whole, terms = readers[0], more
            if len(terms) > 1:
                wanted[:] = [one for one in wanted if one not in terms]
                self._seen.difference_update(reach(whole.inputs, lambda one: type(one) is Op))
                score = views.Combined(tuple([(v.detail.value, n) for v, n in terms.items()]))
                self._turns[whole] = self._turns[view]
                self._define(whole, self.graph.view(items, "total", self.graph.const(score)))

    def _terms(self, node: Node, wanted: list[View]) -> dict[View, int]:
        """The totals that it is a sum of, each so many times, if nothing else reads them."""
        if type(node) is View:
            is_term = node in wanted and node.is_plain_total and type(node.detail) is Const
            return {node: 1} if is_term else {}
        if type(node) is not Op or node.checked or node.function not in (add, sub, mul):
            return {}
        parts = list(zip(node.inputs, (1, -1 if node.function is sub else 1), strict=True))
        if node.function is mul:
            pairs = node.inputs, node.inputs[::-1]
            parts = [(a, b.value) for a, b in pairs if type(b) is Const and type(b.value) is int]
        found: dict[View, int] = {}
        for part, times in parts:
            if self._readers[part][1:] or not (terms := self._terms(part, wanted)):
                return {}
            found |= {view: times * own for view, own in terms.items()}
        return found

    def _from_parts(self, items: Items, wanted: list[View]) -> None:
        graph = self.graph
        for view in wanted:
            found = graph.define(view)
            if not found and not _is_own_count(view) and (faces := _few_faces(items, wanted)):
                tally = {face: graph.count_of(items, face) for face in tallies.counted(view, faces)}
                found = tallies.tallied(graph, view, tally)
            self._define(view, found or graph.from_all_items(view))

    def _in_two_looks(self, items: Items, direct: list[View], late: list[View]) -> bool:
        """A view that must wait for the others is rolled after them, given what they showed."""
        graph, view = self.graph, late[0]
        if late[1:] or self.asks or view.region.depth > items.region.depth:
            return False
        faces = len(it.faces_of(items) or range(it.FEW_FACES))
        if any(one.needs_every_roll for one in direct) or not tallies.has_many_rolls(items, faces):
            return False
        if direct:
            self._roll(items, direct, True)
        inputs = self._heaps(items), *map(graph.described, [view, *direct]), *direct
        kernel = partial(looking.look_again, graph.bag)
        self._define(view, graph.draw("look again", kernel, *inputs, like=_last_rolled(items))[0])
        return True

    def _one_by_one(self, items: Items, wanted: list[View]) -> None:
        graph = self.graph
        one = graph.op("one", heaps.one_of, self._heaps(items))
        self._settled.discard(items)
        face, kernel = graph.const(views.View("rank", 1)), partial(looking.look, graph.bag)
        dice = [
            graph.draw("look", kernel, one, face, like=items)[0] for _ in range(int(items.most))
        ]
        for rolled in dice:
            rolled.low, rolled.high = items.low, items.high
        together = graph.joined([graph.single(rolled) for rolled in dice])
        for view in wanted:
            if view.kind == "item" and isinstance(view.detail, Const):
                self._define(view, lists.item(tuple(dice), view.detail.value) or NONE)  # type: ignore[arg-type]
            else:
                self._define(view, graph.view(together, view.kind, view.detail, view.keeps))

    def _from(self, view: View, whole: View) -> Node:
        return self.graph.op("view", views.View.of, self.graph.described(view), whole)

    def _is_own(self, items: Items, whole: Items | None = None) -> bool:
        """Whether it can be described as heaps, because nothing else looks at its parts."""
        if whole and (self._readers[items][1:] or not it.are_together(items, whole)):
            return False
        match items:
            case it.Rolled() | it.Dealt():
                return True
            case it.Joined():
                return all(self._is_own(self.graph.items(part), items) for part in items.inputs)
            case it.RolledOn(function="explode"):
                return type(items.source) is it.Rolled and self._is_own(items.source, items)
            case it.RolledOn() | it.Mapped():
                return not _explodes(items.source) and self._is_own(items.source, items)
        return False

    def _is_ready(self, node: Node, pool: Items) -> bool:
        """Whether the roll of the pool can wait for it."""
        if node.region.depth > pool.region.depth or node.after > pool.after or node is pool:
            return False
        if node.number < pool.number:
            return True
        if isinstance(node, it.Rolled | it.RolledOn) and self._readers[node][1:]:
            return False  # it might be waiting for this pool in its turn
        sources = node.captures() if isinstance(node, Closure) else node.inputs
        is_simple = isinstance(node, Op | Closure | View | it.Rolled | it.Made)
        return is_simple and all(self._is_ready(source, pool) for source in sources)

    def _heaps(self, items: Node) -> Node:
        graph, bag = self.graph, self.graph.bag
        self._settled.add(items)
        match items:
            case it.Rolled():
                return graph.op("dice", partial(heaps.rolled, bag), *items.inputs, key="dice")
            case it.Dealt(inputs=(deck, count)):
                cards = graph.view(graph.items(deck), "sorted")
                return graph.op("hand", partial(heaps.dealt, bag), cards, count, key="hand")
            case it.Joined():
                return graph.op("join", heaps.joined, *map(self._heaps, items.inputs))
            case it.RolledOn(function="explode", inputs=(source, _, faces)):
                explosions = graph.const(items.explosions)
                return graph.op("explode", heaps.exploded, self._heaps(source), faces, explosions)
        label = items.function if isinstance(items, it.RolledOn) else "mapped"
        change = heaps.CHANGES.get(label, heaps.relabelled)
        source, *how = items.inputs
        return graph.op(label, partial(heaps.changed, bag, change), self._heaps(source), *how)

    def _roll(self, items: Items, wanted: list[View], is_own: bool) -> None:
        graph, bag = self.graph, self.graph.bag
        if is_own:
            inputs = [self._heaps(items), *map(graph.described, wanted)]
            self._settled.discard(items)
            label, kernel = "look", partial(looking.look, bag)
        else:
            assert isinstance(items, it.RolledOn)
            inputs = [graph.view(items.source, wanted[0].kind), *items.inputs[1:]]
            label = items.function
            kernel = partial(looking.roll_on, bag, label, wanted[0].kind == "order")
        outputs = graph.draw(label, kernel, *inputs, outputs=len(wanted), like=_last_rolled(items))
        for view, output in zip(wanted, outputs, strict=True):
            self._define(view, output)

    def _by_degrees(self, items: Items, wanted: list[View]) -> bool:
        if _has_unknown_size(items) or any(view.needs_every_roll for view in wanted):
            return False
        # A view that must wait would keep every count apart until then.
        waits = not all(self._is_ready(one, items) for view in wanted for one in view.parameters)
        if waits and not tallies.has_many_rolls(
            items, len(it.faces_of(items) or range(it.FEW_FACES))
        ):
            return False
        turns = {view: self._turns[view][0] for view in wanted}
        showing = Showing(self.graph, _last_rolled(items), turns, self.asks)
        found = None
        if type(items) is it.Dealt and it.is_rest(items.inputs[0]):
            found = showing.dealt(items, faces) if (faces := _few_faces(items, wanted)) else None
        if not found and wanted[2:]:
            found = showing.rolled(items, partial(self._heaps, items))
        self._define_all(found or {})
        return bool(found)


def _few_faces(items: Items, wanted: list[View]) -> Sequence[Any] | None:
    """Its faces in the order to take them, if that is the way to these views."""
    if _explodes(items) or any(view.needs_every_roll for view in wanted):
        return None
    faces = it.faces_of(items)
    is_better = faces and tallies.has_many_rolls(items, len(faces))
    return tallies.in_order(faces, wanted) if faces and is_better else None


def _is_own_count(view: View) -> bool:
    """Whether a tally of its items would be made of views like it."""
    return view.is_count and not isinstance(view.items, it.Distinct | it.Without)


def _is_made_of_others(items: Items) -> bool:
    return not isinstance(items, it.Rolled | it.Dealt)


def _last_rolled(items: Node) -> Node:
    if isinstance(items, it.Joined):
        return max(map(_last_rolled, items.inputs), key=lambda part: part.number)
    return _last_rolled(items.source) if isinstance(items, it.Mapped) else items


def _explodes(items: Node) -> bool:
    if isinstance(items, it.RolledOn) and items.function == "explode":
        return True
    return isinstance(items, it.Made | it.Joined) and any(map(_explodes, items.inputs))


def _has_unknown_size(items: Node) -> bool:
    if _explodes(items) or (isinstance(items, it.Mapped) and items.filters):
        return True
    return isinstance(items, it.Made | it.Joined) and any(map(_has_unknown_size, items.inputs))
