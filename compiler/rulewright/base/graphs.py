"""Graphs whose nodes are numbers."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterable, Sequence
from typing import TypeVar

S = TypeVar("S", bound=Hashable)


class Numbering(dict[S, int]):
    """Gives each new state the next number. Going over `states` meets those added meanwhile."""

    def __init__(self) -> None:
        self.states: list[S] = []

    def __missing__(self, state: S) -> int:
        self[state] = number = len(self.states)
        self.states.append(state)
        return number


def reached(targets: Sequence[Iterable[int]], roots: Iterable[int]) -> set[int]:
    """The roots, and all that they lead to."""
    found, new = set[int](), set(roots)
    while new:
        found |= new
        new = set[int]().union(*map(targets.__getitem__, new)) - found
    return found


def connected_parts(targets: Sequence[Collection[int]], roots: Iterable[int]) -> list[list[int]]:
    """The strongly connected parts that are reached, each after all that it leads to.

    It is Tarjan's method, without recursion.
    """
    done = len(targets) + 1
    low = [0] * len(targets)  # 0 until it is met, and `done` once it is in a part
    parts: list[list[int]] = []
    stack: list[int] = []
    path = []
    node, height, least, rest = -1, 0, 0, iter(roots)
    while True:
        for target in rest:
            if (theirs := low[target]) < least or not theirs:
                if not theirs:
                    path.append((node, height, least, rest))
                    stack.append(node := target)
                    low[node] = height = least = len(stack)
                    rest = iter(targets[node])
                    break
                least = theirs
        else:
            if not path:
                return parts
            if least < height:
                low[node] = theirs = least
                node, height, least, rest = path.pop()
                least = min(least, theirs)
                continue
            parts.append(part := stack[height - 1 :])
            del stack[height - 1 :]
            for member in part:
                low[member] = done
            node, height, least, rest = path.pop()
