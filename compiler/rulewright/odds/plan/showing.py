"""Planning to show a pool a little at a time.

Many counts of one pool, or many of its dice in order, would together say all there is to say of it.
So each is rolled only when it is first wanted, from what the last one left.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import groupby, islice
from typing import Any, TypeAlias

from rulewright.odds.dice import degrees
from rulewright.odds.dice.weights import Spread
from rulewright.odds.plan.dataflow import Draw, Node, Output
from rulewright.odds.plan.graph import NONE
from rulewright.odds.plan.items import FEW_FACES, Items, View, faces_of
from rulewright.odds.plan.pools import Pools
from rulewright.odds.plan.tallies import tallied

MANY_COUNTS = 4
_FEW_AT_ONCE = 4  # of the counts that are first wanted together
Found: TypeAlias = dict[View, Node]


class Showing:
    """`turns` says when each view is first wanted. The dice belong where `pool` was rolled."""

    def __init__(self, graph: Pools, pool: Node, turns: Mapping[View, float], asks: bool) -> None:
        self.graph, self.pool, self.turns, self.asks = graph, pool, turns, asks
        self.views = sorted(turns, key=turns.__getitem__)

    def rolled(self, items: Items, heaps: Callable[[], Node]) -> Found | None:
        if all(view.kind == "rank" and not view.keeps for view in self.views):
            return self._ranks(heaps)
        counts = [view for view in self.views if view.is_count]
        faces = faces_of(items)
        if len(counts) < MANY_COUNTS or not (places := _places(counts, faces)):
            return None
        # A face is shown for the narrowest count that it is in, so that few are left half done.
        widths = Counter([at for ats in set(places.values()) for at in ats])
        firsts = {face: min(ats, key=widths.__getitem__) for face, ats in places.items()}
        alike = defaultdict(list)  # faces that no count tells apart
        for face in sorted(firsts, key=firsts.__getitem__):
            alike[places[face]].append(face)
        if len(counts) < len(self.views):
            if not faces or len(alike) < max(MANY_COUNTS, len(faces) // 2):
                return None
            is_falling = firsts.get(faces[-1], len(counts)) < firsts.get(faces[0], len(counts))
            groups = [[face] for face in faces[:: -1 if is_falling else 1]]
        elif len(groups := [*alike.values()]) < MANY_COUNTS + any(ats[1:] for ats in alike):
            return None
        graph, described = self.graph, heaps()
        tally: dict[Any, Node] = {}
        left: Node = NONE
        seen: tuple[Any, ...] = ()
        for first, alongside in groupby(groups, lambda group: firsts.get(group[0], 0)):
            while batch := tuple(map(tuple, islice(alongside, _FEW_AT_ONCE))):
                inputs = described, graph.const(seen), graph.const(batch), left
                *shown, left = self._draw(
                    degrees.next_counts, counts[first], *inputs, outputs=len(batch) + 1
                )
                for group, count in zip(batch, shown, strict=True):
                    tally[group[0]], count.low, count.high = count, 0, items.most
                    seen += group
        found = {view: tallied(graph, view, tally) for view in self.views}
        # In a loop or a game, a state might be made between the guess and its check.
        if len(counts) < len(self.views) and not self.asks and self.pool.region is graph.root.body:
            self._guess(found, counts, described)
        return found

    def _guess(self, found: Found, counts: list[View], heaps: Node) -> None:
        """What is known only after the last count, but wanted before them, is guessed first."""
        for view in self.views[: self.views.index(counts[1])]:
            if view.kind in ("matches", "straight", "rank") and not view.keeps:
                (guess,) = self._draw(degrees.guess, view, heaps, self.graph.described(view))
                assert isinstance(guess, Output) and isinstance(guess.owner, Draw)
                check = Draw("check", degrees.check)
                self.graph.derived(check, guess, found[view]).number = self.pool.number
                check.outputs, guess.owner.checks = (), (check,)
                found[view] = guess

    def _ranks(self, heaps: Callable[[], Node]) -> Found | None:
        wanted: dict[int, View] = {view.detail.value: view for view in self.views}
        if min(wanted) < 0 < max(wanted) or max(map(abs, wanted)) > 4 * len(wanted):
            return None
        sign, described = -1 if min(wanted) < 0 else 1, heaps()
        found: Found = {}
        left: Node = NONE
        for place in range(1, max(map(abs, wanted)) + 1):
            first_use = next(view for rank, view in wanted.items() if abs(rank) >= place)
            inputs = described, self.graph.const(sign < 0), left
            face, left = self._draw(degrees.next_rank, first_use, *inputs, outputs=2)
            if view := wanted.get(sign * place):
                found[view] = face
        return found

    def dealt(self, hand: Items, faces: Sequence[Any]) -> Found:
        """A hand from what other hands have left, each face as soon as they have had theirs."""
        graph, deck = self.graph, self.graph.items(hand.inputs[0])
        cards, left, tally = graph.size(deck), graph.size(hand), {}
        for face in faces:
            these = graph.count_of(deck, face)
            (count,) = self._draw(degrees.next_cards, None, these, cards, left)
            tally[face], count.low, count.high = count, 0, hand.most
            cards, left = graph.whole("-", cards, these), graph.whole("-", left, count)
        return {view: tallied(graph, view, tally) for view in self.views}

    def _draw(
        self, step: Callable[..., Spread], view: View | None, *inputs: Node, outputs: int = 1
    ) -> Sequence[Node]:
        label, kernel = step.__name__.replace("_", " "), partial(step, self.graph.bag)
        found = self.graph.draw(label, kernel, *inputs, outputs=outputs, like=self.pool)
        if view and not self.asks:  # a player sees the whole pool at once
            found[0].owner.number = self.turns[view]  # type: ignore[assignment]
        return found


def _places(counts: list[View], faces: Sequence[Any] | None) -> dict[Any, tuple[int, ...]]:
    """For each face, the counts that it is in."""
    found: dict[Any, tuple[int, ...]] = {}
    for at, view in enumerate(counts):
        among = view.detail.value.faces
        if faces is None and among[FEW_FACES:]:
            return {}
        for face in filter(among.__contains__, faces) if faces else dict.fromkeys(among):
            found[face] = (*found.get(face, ()), at)
    return found
