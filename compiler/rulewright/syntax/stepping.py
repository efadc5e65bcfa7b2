"""Steps through Lark's tables one token at a time.

Lark's interactive parser does the same, but a lone name climbs a dozen rules of precedence, and it
builds and places a value at each. Here such a rule only changes the state.
"""

from __future__ import annotations

from collections.abc import Collection
from typing import Any, TypeAlias, cast

from rulewright.syntax.tables import Reduction, Tables

END = "$END"


class Token:
    __slots__ = ("end", "start", "type", "value")

    def __init__(self, type: str, value: str, start: int, end: int) -> None:
        self.type = type
        self.value = value
        self.start = start
        self.end = end

    def __str__(self) -> str:
        return self.value


# A token, the number of an earlier branch, or None for what was left out.
Part: TypeAlias = Token | int | None
# The name of a rule of the grammar, its parts, and where it starts and ends.
Branch: TypeAlias = tuple[str, list[Part], int, int]


class Parser:
    def __init__(self, tables: Tables, start: str) -> None:
        self._moves = cast("dict[int, dict[str, Any]]", tables["moves"])
        self._end = self._moves[tables["ends"][start]]
        self._states = [self._moves[tables["starts"][start]]]
        self._values: list[Part | list[Part]] = []  # a list is that of a rule like `_commas`
        self._starts: list[int] = []  # of each value, in the source
        self._reached = 0
        # The terminals and rules that could come next, and some that `feed` would refuse.
        self.choices: Collection[str] = self._states[0]
        self.branches: list[Branch] = []  # each after its parts

    @property
    def root(self) -> Part:
        """The whole, once `END` has been fed."""
        root = self._values[-1]
        assert not isinstance(root, list)
        return root

    def feed(self, token: Token) -> bool:
        """False if the token does not fit."""
        moves, states, kind = self._moves, self._states, token.type
        state = states.pop()
        while (move := state.get(kind)) is not None:
            if type(move) is int:
                self.choices = after = moves[move]
                states += state, after
                self._values.append(token)
                self._starts.append(token.start)
                self._reached = token.end
                return True
            state = moves[states[-1][move] if type(move) is str else self._reduce(move)]
        states.append(state)
        self.choices = state
        return state is self._end and kind == END

    def _reduce(self, reduction: Reduction) -> int:
        """Gives the next state. A branch that only passes through brackets keeps its own place."""
        size, rule, name, places, yields = reduction
        values = self._values
        parts: list[Part] = []
        first = len(values) - size
        for place in places:
            value = None if place is None else values[first + place]
            if not isinstance(value, list):
                parts.append(value)
            elif parts:
                parts += value
            else:
                parts = value  # not copied, or a long list would take quadratic time
        if rule[0] == "_":
            values[first:] = [parts]
        elif yields and len(parts) == 1:
            values[first:] = parts
        else:
            values[first:] = [len(self.branches)]
            self.branches.append((name, parts, self._starts[first], self._reached))
        del self._starts[first + 1 :], self._states[first + 1 :]
        state: int = self._states[first][rule]
        return state
