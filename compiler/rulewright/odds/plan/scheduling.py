"""From the nodes that a question needs to steps in order.

Dice are rolled where the rule rolls them. All else is worked out as soon as it can be, so that what
it was made from can be forgotten, and possibilities merge early.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from math import inf

from rulewright.odds.plan import dataflow, riding, steps
from rulewright.odds.plan.dataflow import Const, Node, Op, Output, Region, Routine
from rulewright.odds.plan.graph import NONE, SELECT
from rulewright.odds.plan.pools import Pools
from rulewright.odds.plan.steps import Block, Step
from rulewright.odds.plan.viewing import definitions

_STEP_COST = 30
_FEW_RESULTS = 4  # of a part that is worth setting apart


class Planner:
    def __init__(self, graph: Pools) -> None:
        self.graph = graph
        self._plans: dict[tuple[Routine, tuple[Node, ...]], Block] = {}

    def plan(self, routine: Routine, wanted: Sequence[Node]) -> Block:
        if (block := self._plans.get(key := (routine, tuple(wanted)))) is None:
            block = self._plans[key] = _Schedule(self, routine, wanted).block
            _release(block, set())
        return block


class _Schedule:
    def __init__(self, planner: Planner, routine: Routine, wanted: Sequence[Node]) -> None:
        self.planner = planner
        roots = [*routine.body.effects, *wanted]
        self._defined = definitions(planner.graph, roots, bool(planner.graph.last_ask))
        self._members: dict[Region, list[Node]] = defaultdict(list)
        self._outputs: dict[Node, list[Output]] = defaultdict(list)
        seen: set[Node] = set()
        while roots:
            if (node := self._real(roots.pop())) not in seen:
                seen.add(node)
                roots += node.sources()
                if type(node) is Output:
                    self._outputs[node.owner].append(node)
                else:
                    self._members[node.region].append(node)
        planner.graph.bag.work.charge(_STEP_COST * len(seen))
        self.block = self._block(routine.body, wanted, bool(routine.name))

    def _real(self, node: Node) -> Node:
        while node in self._defined:
            node = self._defined[node]
        return node

    def _block(self, region: Region, results: Iterable[Node], repeats: bool) -> Block:
        made: dict[Node, tuple[Node, Step]] = {}  # by each slot that a step fills
        found = []
        for node in sorted(self._members[region], key=_number):
            if step := self._step(node, repeats):
                found.append((node, step))
                made |= dict.fromkeys(step.targets, found[-1])
        times: dict[Step, tuple[int, bool]] = {}

        def time(node: Node, step: Step) -> tuple[int, bool]:
            if step not in times:
                is_pure = type(step) in (steps.Compute, steps.Close)
                sources = [made[slot] for slot in step.reads if slot in made]
                own = (node.after if is_pure else node.number, False)
                found = max([own, *[time(*source) for source in sources]])
                # Using a sum waits for the other sums that can be begun, to add them all at once.
                waits = is_pure and not _is_sum(node) and any(_is_sum(one) for one, _ in sources)
                times[step] = (found[0], found[1] or waits)
            return times[step]

        for node, step in found:
            time(node, step)
        ordered = sorted(times, key=times.__getitem__)
        results = [] if region.is_refused else list(map(self._real, results))
        asks = any(map(_asks, ordered))
        if not asks and (repeats or (ordered[12:] and riding.longest_sum(ordered, results))):
            ordered = _with_parts_apart(ordered, results)
        return Block(ordered, results, _taken(ordered, results), asks)

    def _step(self, node: Node, repeats: bool) -> Step | None:
        reads = list(map(self._real, node.inputs))
        outputs = sorted(self._outputs[node], key=_number) if node in self._outputs else []
        match node:
            case Op():
                return steps.Compute(node, reads)
            case dataflow.Draw():
                return steps.Roll(node, reads)
            case dataflow.Switch():
                arms = [
                    self._block(arm, [output.values[at] for output in outputs], repeats)
                    for at, arm in enumerate(node.arms)
                ]
                return steps.Branch(reads[0], arms, outputs)
            case dataflow.Call(routine=routine, arguments=arguments):
                body = self.planner.plan(routine, [output.values[0] for output in outputs])
                given = [self._real(arguments[slot]) for slot in body.reads]  # type: ignore[index]
                return steps.Call(routine.name, body, given, outputs)
            case dataflow.Loop():
                return self._loop(node, reads, outputs)
            case dataflow.Closure():
                _release(body := self._block(node.body, [node.result], False), set())
                return steps.Close(node, body)
            case dataflow.Ask():
                return steps.Ask(node, reads)
            case dataflow.Refuse():
                return steps.Refuse(node)
            case dataflow.Demand():
                return steps.Demand(reads, ())
        return None  # a constant, or a slot that is filled from outside

    def _loop(self, node: dataflow.Loop, reads: list[Node], outputs: list[Output]) -> Step:
        members = sorted(self._members[node.body], key=_number)
        carried = {
            one: self._real(one.first) for one in members if isinstance(one, dataflow.Carried)
        }
        results = [
            node.goes_on,
            *[one.following for one in carried],
            *[o.values[0] for o in outputs],
        ]
        step = steps.Loop(
            next(iter(reads), None), carried, self._block(node.body, results, True), outputs
        )
        tested = node.tested()
        for one in carried:
            ways = self._ways(one.following, one, {})
            # One that may be set afresh is seldom without bound if the loop's end hangs on it.
            if "added" in ways and ("set" not in ways or one not in tested):
                step.growing.append(one)
        return step

    def _ways(self, node: Node, first: Node, known: dict[Node, set[str]]) -> set[str]:
        """Whether it may be `first` "kept" as it is, with something "added", or else "set"."""
        if (node := self._real(node)) is first or node.high - node.low < inf:
            return {"kept" if node is first else "set"}
        if node not in known:
            either: Sequence[Node] = ()  # it is one of these
            made_of: Sequence[Node] = ()
            if isinstance(node, Op) and node.label == SELECT:
                either = node.inputs[1:]
            elif isinstance(node, Op) and node.label in ("+", "-", "max"):
                made_of = node.inputs
            elif isinstance(node, Output) and isinstance(node.owner, dataflow.Switch):
                either = [value for value in node.values if value is not NONE]
            elif isinstance(node, Output) and isinstance(node.owner, dataflow.Loop):
                either = node.values
            elif isinstance(node, Output) and isinstance(node.owner, dataflow.Call):
                made_of = list(node.sources())[1:]
            elif isinstance(node, dataflow.Carried) and node.region.depth > first.region.depth:
                either = [node.first]
            each = [self._ways(part, first, known) for part in either]
            for part in made_of:
                if (ways := self._ways(part, first, known)) != {"set"}:
                    each.append(ways | {"added"})
            known[node] = set().union(*each) or {"set"}
        return known[node]


def _number(node: Node) -> int:
    return node.number


def _is_sum(node: Node) -> bool:
    return type(node) is Op and node.label in ("+", "-")


def _asks(step: Step) -> bool:
    if type(step) is steps.Call:
        return step.body.asks
    return type(step) is steps.Ask or any(block.asks for block in step.blocks)


def _taken(ordered: list[Step], results: Sequence[Node]) -> list[Node]:
    read = dict.fromkeys([*[slot for step in ordered for slot in step.reads], *results])
    filled = {slot for step in ordered for slot in step.targets}
    return [slot for slot in read if slot not in filled and type(slot) is not Const]


def _with_parts_apart(ordered: list[Step], results: Sequence[Node]) -> list[Step]:
    """Sets apart dice, with all that is made of them alone.

    Such a part is worked out once for each number of dice, however many states lead to that number.
    """
    if not any(type(step) is steps.Roll for step in ordered):
        return ordered
    part_of: dict[Node, list[Step]] = {}
    rolled: set[Node] = set()  # all that is not settled by the start of the block
    for step in ordered:
        reads = [slot for slot in step.reads if type(slot) is not Const]
        if type(step) is steps.Compute:
            if rolled.isdisjoint(reads):
                continue
        elif type(step) is steps.Roll:
            reads = [slot for slot in reads if slot in rolled]
        rolled.update(step.targets)
        if type(step) in (steps.Roll, steps.Compute) and all(slot in part_of for slot in reads):
            parts = {id(part_of[slot]): part_of[slot] for slot in reads}
            whole = [*[one for part in parts.values() for one in part], step]
            part_of |= {slot: whole for one in whole for slot in one.targets}
    for part in {id(part): part for part in part_of.values() if len(part) > 1}.values():
        members = set(part)
        others = [step for step in ordered if step not in members]
        wanted = {*results, *[slot for step in others for slot in step.reads]}
        given = [slot for step in part for slot in step.targets if slot in wanted]
        if len(given) <= _FEW_RESULTS:
            inner = riding.with_a_sum_riding([step for step in ordered if step in members], given)
            _release(body := Block(inner, given, _taken(inner, given), False), set())
            others.insert(ordered.index(inner[0]), steps.Call("", body, body.reads, given))
            ordered = others
    return ordered


def _release(block: Block, needed: set[Node]) -> None:
    """Works out what is dropped where, given the slots that are `needed` after the block."""
    block.spent = [
        s for s in dict.fromkeys(block.results) if s not in needed and type(s) is not Const
    ]
    live = {*needed, *block.results}
    for step in reversed(block.steps):
        unread = [slot for slot in step.targets if slot not in live]
        live.difference_update(step.targets)
        last = [s for s in dict.fromkeys(step.reads) if s not in live and type(s) is not Const]
        step.drops = last + unread
        if type(step) is steps.Branch:
            for arm in step.arms:
                _release(arm, live)
                arm.unused = [slot for slot in last if slot not in arm.reads]
        elif type(step) is steps.Loop:
            _release(step.body, {*live, *step.captures})
            step.body.unused = [one for one in step.carried if one not in step.body.reads]
            step.begun = [slot for slot in last if slot not in step.captures]
        live.update(step.reads)
