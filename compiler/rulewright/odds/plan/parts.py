"""Independent parts: whole numbers and tests that are made of nothing but dice and constants.

Nothing else can look at the dice in `4d6kh3 + 2`, so it is one die of its own. Its odds are folded
as a constant is, once for all the cases of a sweep, and the plan has only what is left.
"""

from __future__ import annotations

import operator
from typing import Any

from rulewright.base import limits
from rulewright.core import instructions as core
from rulewright.core.evaluation import range_of, within_limits
from rulewright.model import expressions as ex
from rulewright.odds.dice import heaps, looking, views
from rulewright.odds.dice import weights as w
from rulewright.odds.dice.heaps import Bag, Heaps, Sides
from rulewright.odds.dice.views import Faces, Keeps
from rulewright.odds.dice.weights import Weights
from rulewright.odds.plan import wholes
from rulewright.odds.work import TooMuchWork, Work
from rulewright.values.refusals import Refusal
from rulewright.values.types import POOL, Whole

_MOST_WORK = 50_000  # for all of them, since the question may turn out not to depend on any
_OF_LISTS: dict[str, Keeps] = {"sum": (), "max": (("highest", 1),), "min": (("lowest", 1),)}


class _Tied(Exception):
    """It is no independent part."""


class Parts:
    def __init__(self) -> None:
        self._bag = Bag(Work(most=_MOST_WORK))
        self._found: dict[int, Weights[Any] | None] = {}

    def of(self, node: ex.Expression) -> Weights[Any] | None:
        """A pool stands for its sum. What may be refused is no part, nor is what is dear."""
        if id(node) not in self._found:
            try:
                self._found[id(node)] = self._odds(node)
            except (_Tied, TooMuchWork, Refusal, ZeroDivisionError):
                self._found[id(node)] = None
        return self._found[id(node)]

    def of_value(self, routine: core.Routine) -> Weights[Any] | None:
        """If it does nothing but give one."""
        only = routine.body[0] if len(routine.body) == 1 else None
        return self.of(only.value) if type(only) is core.Set else None

    def _odds(self, node: ex.Expression) -> Weights[Any] | None:
        if node.type is POOL:
            return self._total(node, None)
        if type(node) is ex.Otherwise:
            return self.of(node.value)  # a part is never `none`
        if type(node) is not ex.Apply:
            return {_number(node): 1}
        name, arguments = node.function.name, node.arguments
        if arguments[0].type is POOL and name in ("sum", "count"):
            return self._total(arguments[0], views.Among(_faces(node)) if name == "count" else None)
        if type(arguments[0]) is ex.Comprehension and name in _OF_LISTS:
            return self._total(arguments[0], None, _OF_LISTS[name])
        if not (applied := wholes.applied(node)) or len(applied.arguments) != 2:
            return None
        left, right = map(self.of, applied.arguments)
        return self._combined(wholes.FUNCTIONS[name], left, right) if left and right else None

    def _combined(self, function: Any, left: Weights[int], right: Weights[int]) -> Weights[Any]:
        work = self._bag.work
        if function in wholes.SHORTCUTS:
            return wholes.SHORTCUTS[function](left, right, work)
        if function in (operator.add, operator.sub):
            found = w.add(left, right if function is operator.add else w.negated(right), work)
        else:
            found = w.combined(left, right, function, work)
        within_limits(max(max(found), -min(found)))
        return found

    def _total(
        self, pool: ex.Expression, score: views.Score, keeps: Keeps = ()
    ) -> Weights[int] | None:
        while isinstance(pool, ex.Apply) and pool.function.name in views.KEEPS:
            number = _number(pool.arguments[1]) if pool.arguments[1:] else 1
            keeps = ((pool.function.name, number), *keeps)
            pool = pool.arguments[0]
        if type(pool) is ex.Apply and pool.function.name == "as pool":
            pool = pool.arguments[0]
        found = self._like_rolls(pool) if type(pool) is ex.Comprehension else self._heaps(pool)[0]
        view = views.View("total", score, keeps)
        return looking.of_like_dice(self._bag, found[0], view) if found else None

    def _like_rolls(self, node: ex.Comprehension) -> Heaps:
        turns = node.items
        if node.where or type(node.item.type) is not Whole or type(turns) is not ex.Range:
            raise _Tied
        size = _number(turns.high) - _number(turns.low) + 1
        if size > limits.LIST_LENGTH or not (each := self.of(node.item)):
            raise _Tied
        within_limits(size * max(max(each), -min(each)))
        return heaps.rolled(self._bag, size, heaps.Die(each))

    def _heaps(self, pool: ex.Expression) -> tuple[Heaps, Sides]:
        if type(pool) is ex.Dice:
            sides: Sides = pool.sides if isinstance(pool.sides, str) else _number(pool.sides)
            return heaps.rolled(self._bag, _number(pool.count), sides), sides
        if type(pool) is not ex.Apply or pool.function.name not in (*heaps.CHANGES, "explode"):
            raise _Tied
        (found, sides), name = self._heaps(first := pool.arguments[0]), pool.function.name
        faces = _faces(pool) if pool.arguments[1:] else heaps.top_face(sides)
        if name == "explode" and type(first) is ex.Dice:
            return heaps.exploded(found, faces, limits.EXPLOSIONS), sides
        if name == "explode" or any(heap.explodes for heap in found):
            raise _Tied
        return heaps.changed(self._bag, heaps.CHANGES[name], found, sides, faces), sides


def _number(node: ex.Expression | None) -> int:
    if type(node) is not ex.Constant or type(node.value) is not int:
        raise _Tied
    return node.value


def _faces(node: ex.Apply) -> Faces:
    faces = node.arguments[1]
    if type(faces) is ex.Range:
        return range_of(*[_number(end) if end else None for end in (faces.low, faces.high)])
    if type(faces) is not ex.ListOf:
        raise _Tied
    return tuple(map(_number, faces.items))
