"""A plan: steps that read and fill slots, and say which slots are then no longer needed."""

from __future__ import annotations

from collections.abc import Sequence

from rulewright.odds.plan import dataflow
from rulewright.odds.plan.dataflow import Node

Slots = Sequence[Node]


class Step:
    drops: Slots = ()

    def __init__(self, reads: Slots, targets: Slots) -> None:
        self.reads, self.targets = reads, targets

    @property
    def blocks(self) -> Sequence[Block]:
        return ()


class Block:
    """`reads` are what it takes from outside. If `is_refused`, it has no results."""

    def __init__(self, steps: list[Step], results: Slots, reads: Slots, asks: bool) -> None:
        self.steps, self.results, self.reads, self.asks = steps, results, reads, asks
        self.unused: Slots = ()  # dropped before it starts
        self.spent: Slots = ()  # results that are dropped once they are handed on


class Compute(Step):
    def __init__(self, op: dataflow.Op, reads: Slots) -> None:
        self.op, self.reads, self.targets = op, reads, (op,)


class Roll(Step):
    def __init__(self, draw: dataflow.Draw, reads: Slots) -> None:
        self.draw, self.reads, self.targets = draw, reads, draw.outputs


class Refuse(Step):
    def __init__(self, node: dataflow.Refuse) -> None:
        self.refusal, self.reads, self.targets = node.refusal, (), ()


class Demand(Step):
    """Refuses where what it reads could not be worked out."""


class Load(Step):
    """Moves a term of a sum into the weights, and leaves the rest. It also reads every pool."""

    later = 0  # terms

    def __init__(self, term: Node, pools: Slots, rest: Node, is_added: bool) -> None:
        self.reads, self.targets, self.is_added = [term, *pools], (rest,), is_added


class Unload(Step):
    """Adds what is in the weights to the sum, which it reads before the pools."""


class Ask(Step):
    """It reads the options and the usual answer."""

    def __init__(self, node: dataflow.Ask, reads: Slots) -> None:
        self.node, self.reads, self.targets = node, reads, (node,)


class Branch(Step):
    def __init__(self, place: Node, arms: list[Block], targets: Slots) -> None:
        self.place, self.arms, self.targets = place, arms, targets
        self.reads = [*{place: None, **{slot: None for arm in arms for slot in arm.reads}}]

    @property
    def blocks(self) -> Sequence[Block]:
        return self.arms


class Call(Step):
    """Gives what it reads to the slots that `body` reads.

    With no `name`, the body is an independent part of the caller's own steps.
    """

    def __init__(self, name: str, body: Block, reads: Slots, targets: Slots) -> None:
        self.name, self.body, self.reads, self.targets = name, body, reads, targets


class Close(Step):
    """Makes a value of its body: a function of `parameter`, or with none a die."""

    def __init__(self, node: dataflow.Closure, body: Block) -> None:
        self.parameter, self.body, self.targets = node.parameter, body, (node,)
        self.reads = [slot for slot in body.reads if slot is not node.parameter]


class Loop(Step):
    """The body's results are whether it goes on, the next `carried`, and the `targets`.

    `growing` are the carried values that a turn may only add to. `left` holds the turns left.
    """

    def __init__(
        self, count: Node | None, carried: dict[dataflow.Carried, Node], body: Block, targets: Slots
    ) -> None:
        self.count, self.carried, self.body, self.targets = count, carried, body, targets
        self.captures = [slot for slot in body.reads if slot not in carried]
        self.reads = [*filter(None, [count]), *carried.values(), *self.captures]
        self.growing: list[dataflow.Carried] = []
        self.left = Node()
        self.left.name = "turns left"
        self.begun: Slots = ()  # dropped once the first turn has its values

    @property
    def blocks(self) -> Sequence[Block]:
        return (self.body,)
