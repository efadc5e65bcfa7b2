"""The choices that make a mean as high as it can be, exactly. It knows nothing of rules.

Finishing comes first: no choice is made that lowers the chance of reaching an end with a value.
Otherwise the least cost of most games would be had by never ending them.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from fractions import Fraction
from math import lcm
from operator import mul
from typing import NamedTuple, TypeAlias

from rulewright.base.graphs import connected_parts
from rulewright.odds.equations import Charge, Moves, Shapes, Shares, product_cost, shape_of

Numbers: TypeAlias = Mapping[int, int | Fraction]  # by state


class Count(NamedTuple):
    """A count with no bound, which is kept beside the state."""

    holders: Collection[int]  # the states in which it still matters how far it has grown
    gains: Numbers  # of states that have one move, of weight 1
    worths: Numbers  # what each step of it adds to the value of an end


class Play(NamedTuple):
    choices: dict[int, int]  # for every choice, the state to go to
    ties: dict[int, list[int]]  # and all that are as good for one move


class Unbounded(Exception):
    """Some way of playing makes the mean as high as one likes."""


class Depends(Exception):
    """The best choice changes as the count at this place grows: if it is known, within `by`."""

    def __init__(self, place: int, by: Fraction | None = None) -> None:
        self.place, self.by = place, by


def best_play(
    moves: Sequence[Moves],
    starts: Iterable[int],
    choices: Collection[int],
    values: Numbers,
    counts: Sequence[Count],
    charge: Charge,
) -> Play:
    """The moves of a choice are its options, and a tie goes to the earliest.

    An end with no value is a refusal. For the least mean, negate the values and the worths.
    """
    game = _Game(moves, choices, charge)
    parts = game.parts(starts)
    if any(part[0] not in values for part in game.closed(parts)):
        game.solve(parts, dict.fromkeys(values, 1))
    # A state is worth so much, and so much more for each step of a count. While the counts are
    # high the second matters most, and the choices that are best then must always be so.
    finishing, earned, slopes = game.open, dict[int, Fraction](), []
    for count in counts:
        held = [moves[at] if at in count.holders else {} for at in range(len(moves))]
        slopes.append(slope := game.solve(game.parts(count.holders, held), count.worths, held))
        for at, gain in count.gains.items():
            (target,) = moves[at]
            earned[at] = earned.get(at, 0) + Fraction(gain * slope.parts[target], slope.whole)
    game.chosen, game.stuck = {}, []
    worth = game.solve(parts, {**values, **earned})
    for place, (count, slope) in enumerate(zip(counts, slopes, strict=True)):
        if any(game.open[at] != finishing[at] for at in game.stuck if at in count.holders):
            raise Depends(place)
        later = []
        for at in finishing.keys() & count.holders:
            for other in finishing[at]:
                steeper = slope.parts[at] - slope.parts[other]
                ahead = worth.parts[other] - worth.parts[at]
                if steeper < 0:
                    raise Depends(place)
                if steeper and ahead >= 0:
                    later.append(Fraction(ahead * slope.whole, steeper * worth.whole))
        if later:
            raise Depends(place, max(later))
    return Play({at: ties[0] for at, ties in game.open.items()} | game.chosen, game.open)


class _Game:
    def __init__(self, moves: Sequence[Moves], choices: Collection[int], charge: Charge) -> None:
        self.moves, self.charge = moves, charge
        self.shapes = Shapes(False, charge)
        self.open = {at: list(moves[at]) for at in choices}  # the options still in the running
        self.chosen: dict[int, int] = {}  # where the first that is open might never end
        self.stuck: list[int] = []  # choices whose open options never end

    def parts(self, roots: Iterable[int], moves: Sequence[Moves] = ()) -> list[list[int]]:
        self.charge(4 * len(self.moves) + sum(map(len, self.moves)) // 3)
        return connected_parts(moves or self.moves, roots)

    def closed(self, parts: list[list[int]]) -> list[list[int]]:
        """Those that cannot be left, the ends among them."""
        moves = self.moves
        return [
            part
            for part in parts
            if next(iter(moves[part[0]]), part[0]) in part
            and all(map(set(part).issuperset, map(moves.__getitem__, part)))
        ]

    def solve(self, parts: list[list[int]], own: Numbers, moves: Sequence[Moves] = ()) -> Shares:
        """Gives every state its best value, and closes the options that fall short of it.

        Its `own` is what a state brings by itself, before it is left.
        """
        moves, options = moves or self.moves, self.open.copy()
        self.open = options
        values = Shares(len(moves), self.charge)
        values.whole = lcm(*{one.denominator for one in own.values()})
        self.charge(10 * len(own) * product_cost(values.whole, values.whole))
        worth, worth_of, spent = values.parts, values.parts.__getitem__, 0
        for at, value in own.items():
            worth[at] = value.numerator * (values.whole // value.denominator)
        for part in parts:
            if not (ways := moves[at := part[0]]):
                continue
            if len(part) > 1 or (at in options and at in ways):
                self._improve(sorted(part), values)
            elif at in options:
                worth[at] = self._keep_best(at, worth)
            else:
                total = sum(map(mul, ways.values(), map(worth_of, ways)))
                leaving = sum(ways.values()) - ways.get(at, 0)
                share, rest = divmod(worth[at] + total, leaving) if leaving else (0, 0)
                worth[at] = values.divided([worth[at] + total], leaving)[0] if rest else share
            if (spent := spent + 7 + len(ways)) > 200:
                self.charge(spent * (1 + product_cost(values.whole)) // 2)
                spent = 0
        return values

    def _keep_best(self, at: int, worth: Sequence[int]) -> int:
        best = max(map(worth.__getitem__, options := self.open[at]))
        self.open[at] = [option for option in options if worth[option] == best]
        return best

    def _improve(self, part: list[int], values: Shares) -> None:
        """Policy iteration, from a way of playing that leaves the part."""
        worth = values.parts
        if (policy := self._leaving(part, self.open)) is None:
            for at in part:
                worth[at] = 0
            self.stuck += filter(self.open.__contains__, part)
            return
        while True:
            found, whole = self._worth(part, policy, values)
            better = {}
            for at, taken in policy.items():
                each = {to: found[to] if to in found else worth[to] * whole for to in self.open[at]}
                self.charge(10 + len(each) * product_cost(values.whole, whole))
                if each[best := max(each, key=each.__getitem__)] > each[taken]:
                    better[at] = best
            if not better:
                break
            policy |= better
        for at, value in zip(part, values.divided([*found.values()], whole), strict=True):
            worth[at] = value
        for at in policy:
            self._keep_best(at, worth)
        if any(self.open[at][0] != taken for at, taken in policy.items()):
            policy = self._leaving(part, self.open) or {}
        self.chosen |= policy

    def _worth(
        self, part: list[int], policy: dict[int, int], values: Shares
    ) -> tuple[dict[int, int], int]:
        """Under this way of playing, and the number that each is still to be divided by."""
        worth, inside = values.parts, set(part)
        moves = [{policy[at]: 1} if at in policy else self.moves[at] for at in part]
        self.charge(40 + (12 * len(part) + 2 * sum(map(len, moves))) * product_cost(values.whole))
        sums = [
            worth[at] + sum([weight * worth[to] for to, weight in ways.items() if to not in inside])
            for at, ways in zip(part, moves, strict=True)
        ]
        if not (equations := self.shapes[shape_of(part, moves)]).whole:
            raise Unbounded  # staying for ever is better than any way out
        return dict(zip(part, equations.solved(sums), strict=True)), equations.whole

    def _leaving(self, part: list[int], options: Mapping[int, list[int]]) -> dict[int, int] | None:
        """Choices under which every state can leave the part: the first, wherever that will do."""
        sources: dict[int, list[tuple[int, int]]] = {at: [] for at in part}
        ways_out: list[tuple[int, int]] = []
        for at in part:
            self.charge(10 + 2 * len(targets := options.get(at) or self.moves[at]))
            for target in targets:
                sources.get(target, ways_out).append((at, target))
        chosen: dict[int, int] = {}
        others: list[tuple[int, int]] = []
        while ways_out or others:
            is_last_resort = not ways_out
            at, target = (ways_out or others).pop()
            if at in chosen:
                continue
            if at in options and target != options[at][0] and not is_last_resort:
                others.append((at, target))
                continue
            chosen[at] = target
            ways_out += sources[at]
        if len(chosen) < len(part):
            return None
        return {at: target for at, target in chosen.items() if at in options}
