"""Every value that a roll works out, as a node that leads to the values it is made from.

A node is also the slot that holds its value while the plan runs. Nothing is ever set twice: a
variable or a field that changes is a different node each time.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from math import inf
from typing import Any

from rulewright.odds.dice.weights import Spread
from rulewright.odds.work import Work
from rulewright.values.refusals import Refusal


class Region:
    """The inside of a routine, an arm or a loop: nodes that are worked out together or not at all.

    If it `floats`, an operation is placed outside it whenever its operands are there.
    """

    def __init__(self, outer: Region | None, floats: bool = False) -> None:
        self.outer, self.floats = outer, floats
        self.depth: int = outer.depth + 1 if outer else 0
        self.effects: list[Node] = []  # what must be run even if no value of it is wanted
        self.is_refused = False  # whenever it is run


NOWHERE = Region(None)
NOWHERE.depth = -1


class Node:
    number = 0  # in order of making
    after = 0  # the number of the last node before it that asks the player
    region = NOWHERE
    inputs: tuple[Node, ...] = ()
    low: float = -inf  # bounds, for a whole number or the items of a list of them
    high: float = inf
    may_be_fault = False  # as it is worked out ahead of a test around it
    value: Any  # only a `Const` has one
    name: str | Node | None = None  # the author's, or a node that says better what this one is

    @property
    def asks(self) -> bool:
        """Then what goes in and out is left as the author has it, for a player's table."""
        return self.after == self.number

    def sources(self) -> Iterable[Node]:
        """All that must be worked out for it."""
        return self.inputs


class Const(Node):
    def __init__(self, value: Any) -> None:
        self.value = value
        if type(value) is int:
            self.low = self.high = value


class Op(Node):
    """A function of its inputs. If it is `checked`, its result may pass the limit on numbers."""

    def __init__(self, label: str, function: Callable[..., Any], checked: bool, rule: str) -> None:
        self.label, self.function, self.checked, self.rule = label, function, checked, rule


class Parameter(Node):
    """Is given to a routine or a closure. `entities` are those that it may hold."""

    entities: Sequence[Any] = ()
    owner: Hashable = None  # the entity, if it stands for a part of one


class Draw(Node):
    """Rolls dice. `kernel` gives the odds of its `outputs` from the values of its inputs."""

    outputs: tuple[Output, ...]

    def __init__(self, label: str, kernel: Callable[..., Spread]) -> None:
        self.label, self.kernel = label, kernel
        self.method = getattr(kernel, "func", kernel)  # before anything was bound to it
        self.checks: tuple[Node, ...] = ()  # later steps, without which its odds would be wrong

    def sources(self) -> Iterable[Node]:
        return self.inputs + self.checks


class Refuse(Node):
    def __init__(self, refusal: Refusal) -> None:
        self.refusal = refusal


class Demand(Node):
    """Refuses the roll if its input could not be worked out."""


class Ask(Node):
    """The player's answer. Its inputs are the options and the usual answer."""

    def __init__(self, question: str, words: str, variables: dict[str, Node]) -> None:
        self.question, self.words, self.variables = question, words, variables


class Switch(Node):
    """Runs the arm whose place is its input. `start` is the number at which its arms began."""

    def __init__(self, arms: Sequence[Region], start: int) -> None:
        self.arms, self.start = arms, start

    def sources(self) -> Iterable[Node]:
        return [*self.inputs, *[effect for arm in self.arms for effect in arm.effects]]


class Carried(Node):
    """A value at the start of a turn: `first`, and then the `following` of the turn before."""

    following: Node

    def __init__(self, first: Node, key: Hashable) -> None:
        self.first, self.key = first, key
        self.together: list[Carried] = []  # all that its loop carries, once that is closed
        self.remainders: dict[Node, Carried] = {}  # by what it is divided by

    def join(self, together: list[Carried]) -> None:
        self.together = together
        together.append(self)

    def sources(self) -> Iterable[Node]:
        return (self.first, self.following) if self.together else (self.first,)


class Loop(Node):
    """Takes a turn, and then another while `goes_on`. Its input, if any, is the most turns."""

    def __init__(self, body: Region, goes_on: Node, carried: list[Carried]) -> None:
        self.body, self.goes_on, self.carried = body, goes_on, carried

    def tested(self) -> dict[Node, None]:
        """All that its going on depends on, but for what a player goes by."""
        return reach([self.goes_on], lambda node: type(node) is not Ask)

    def sources(self) -> Iterable[Node]:
        return *self.inputs, self.goes_on, *self.body.effects


class Closure(Node):
    """Code as a value: a function of `parameter`, or with none the die that its `result` is."""

    def __init__(self, body: Region, parameter: Parameter | None, result: Node) -> None:
        self.body, self.parameter, self.result = body, parameter, result
        self.inputs = (result,)

    def captures(self) -> list[Node]:
        inside = reach(self.inputs, lambda node: node.region.depth >= self.body.depth)
        return [node for node in inside if node.region.depth < self.body.depth]


class Routine:
    """A rule, traced once for all the calls that are alike in what is known of them in advance."""

    def __init__(self, name: str, work: Work) -> None:
        self.name, self.body, self._work = name, Region(None), work
        self.parameters: dict[Hashable, Parameter] = {}  # by an input's name, or by a field
        self._needs: dict[Node | None, list[Parameter]] = {}

    def needs(self, result: Node | None) -> list[Parameter]:
        """What one of its values depends on, or with None what its effects do."""
        if result not in self._needs:
            found = reach([result] if result else self.body.effects) if self.parameters else {}
            self._work.charge(len(found) * (3 + len(self.parameters) // 32))
            self._needs[result] = [one for one in self.parameters.values() if one in found]
        return self._needs[result]


class Call(Node):
    def __init__(self, routine: Routine, arguments: dict[Parameter, Node]) -> None:
        self.routine, self.arguments = routine, arguments

    def sources(self) -> Iterable[Node]:
        return map(self.arguments.__getitem__, self.routine.needs(None))


class Output(Node):
    """One value that comes out of `owner`. Inside, it is one of `values` for each arm."""

    def __init__(self, owner: Node, values: Sequence[Node]) -> None:
        self.owner, self.values = owner, values

    def sources(self) -> Iterable[Node]:
        if type(owner := self.owner) is Call:
            return owner, *map(owner.arguments.__getitem__, owner.routine.needs(self.values[0]))
        return owner, *self.values


class Outcome(Node):
    """What a call gives. It is no value of the plan: only its parts are."""

    def __init__(self, part: Callable[[Hashable], Node]) -> None:
        self.part = part


def reach(roots: Iterable[Node], enters: Callable[[Node], bool] | None = None) -> dict[Node, None]:
    found = dict.fromkeys(roots)
    waiting = list(found)
    while waiting:
        if enters is None or enters(waiting[-1]):
            for source in waiting.pop().sources():
                if source not in found:
                    found[source] = None
                    waiting.append(source)
        else:
            waiting.pop()
    return found


def held_in(value: Any, kind: type) -> Iterator[Any]:
    """The value if it is of this kind, or else those that are in it as a list."""
    if type(value) is kind:
        yield value
    elif type(value) is tuple:
        for item in value:
            if type(item) is kind:
                yield item
            elif type(item) is tuple:
                yield from held_in(item, kind)
