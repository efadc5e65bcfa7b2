"""Threads: sets of slots that no step reads together, though a test of one may change another.

In a cascade each entity is one. Its own dice choose the row, and the row touches all the others.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence

from rulewright.odds.plan import steps
from rulewright.odds.plan.dataflow import Const, Node, Parameter
from rulewright.odds.plan.graph import SELECT
from rulewright.odds.plan.steps import Block, Step


class Threads:
    """`shared` are the branches, selections and calls that touch more than one thread."""

    def __init__(self, plan: Sequence[Step]) -> None:
        self._parents: dict[Node, Node] = {}
        self._bodies: dict[Block, set[Node]] = {}
        self._touched: dict[Step, set[Node]] = {}
        self._through(plan)
        self.shared = {step for step, slots in self._touched.items() if len(self.of(slots)) > 1}
        self._forks: dict[Step, int] = {}
        self.forks = sum(map(self._forks_in, plan))  # were every call written out

    def _forks_in(self, step: Step) -> int:
        if step in self.shared and step not in self._forks:
            blocks = [step.body] if type(step) is steps.Call else step.blocks
            inner = sum([self._forks_in(one) for block in blocks for one in block.steps])
            self._forks[step] = inner + (type(step) is not steps.Call)
        return self._forks.get(step, 0)

    def thread(self, slot: Node) -> Node:
        """One of its slots, and the same for all."""
        while (parent := self._parents.get(slot, slot)) is not slot:
            self._parents[slot] = slot = self._parents.get(parent, parent)
        return slot

    def of(self, slots: Iterable[Node]) -> set[Node]:
        return {self.thread(slot) for slot in slots if type(slot) is not Const}

    def _owner(self, slot: Node) -> Hashable:
        thread = self.thread(slot)
        return thread.owner if type(thread) is Parameter else None

    def _tie(self, *slots: Node) -> None:
        if threads := sorted(self.of(slots), key=lambda one: (not self._owner(one), one.number)):
            self._parents |= dict.fromkeys(threads, threads[0])

    def _through(self, plan: Sequence[Step]) -> set[Node]:
        """Gives the threads that it touches."""
        found: set[Node] = set()
        for step in plan:
            own, inside = [*step.reads, *step.targets], set()
            if type(step) is steps.Branch:
                for arm in step.arms:
                    inside |= self._through(arm.steps)
                    self._pair(step.targets, arm.results)
            elif type(step) is steps.Call and step.name and len(self._body(step.body)) > 1:
                inside = self._body(step.body)
                self._pair(step.body.reads, step.reads)
                self._pair(step.targets, step.body.results)
            elif type(step) is steps.Compute and step.op.label == SELECT:
                self._tie(*own[1:])
                if len({*map(self._owner, (own[0], step.op))} - {None}) < 2:
                    self._tie(*own)
            else:
                self._tie(*own)
            found |= self._touched.setdefault(step, self.of([*own, *inside]))
        return found

    def _pair(self, targets: Sequence[Node], sources: Sequence[Node]) -> None:
        for target, source in zip(targets, sources, strict=False):  # a refusal has no sources
            self._tie(target, source)

    def _body(self, body: Block) -> set[Node]:
        """A routine that is all one thread stays apart from its callers, and so ties none."""
        if body not in self._bodies:
            self._bodies[body] = self.of([*self._through(body.steps), *body.reads, *body.results])
        return self._bodies[body]
