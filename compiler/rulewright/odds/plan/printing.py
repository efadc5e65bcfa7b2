"""A plan as text, for snapshots and for whoever changes the engine; and a slot in words."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from rulewright.odds.dice import views
from rulewright.odds.dice.heaps import Heap
from rulewright.odds.plan import items as it
from rulewright.odds.plan import steps
from rulewright.odds.plan.dataflow import Carried, Const, Draw, Node, Op, Output
from rulewright.odds.plan.graph import SELECT
from rulewright.odds.plan.steps import Block, Step
from rulewright.odds.result import EARLIER
from rulewright.values.plain import as_code


def in_words(node: Node, variables: Mapping[str, Node], depth: int = 4) -> str:
    """As the author might have written it. What a variable held earlier gets a mark."""
    holders = [name for name, held in variables.items() if held is node and type(node) is not Const]
    if isinstance(node.name, str) and (node.name in holders or not holders):
        return node.name + EARLIER * (variables.get(node.name, node) is not node)
    if holders:
        return holders[0]
    if isinstance(node, Const):
        return _value(node.value)
    if isinstance(node.name, Node):
        return in_words(node.name, variables, depth)
    if isinstance(node, it.View):
        found = in_words(node.items, variables, depth)
        for function, number in node.keeps:
            found = f"{function}({found}, {in_words(number, variables, depth)})"
        if node.kind == "total" and node.detail.region.depth < 0 and node.detail.value is None:
            return found  # a pool stands for its sum
        return _view(node.kind, node.detail.value if isinstance(node.detail, Const) else ..., found)
    if isinstance(node, it.Rolled):
        return "d".join([in_words(one, variables, depth - 1) for one in node.inputs])
    if isinstance(node, Output) and isinstance(node.owner, Draw) and not node.owner.inputs:
        return node.owner.label
    if isinstance(node, Carried):
        return str(node.key) or "a value so far"
    if not isinstance(node, Op) or not depth:
        return "a roll"
    parts = [in_words(one, variables, depth - 1) for one in node.inputs]
    if node.label == SELECT and len(parts) == 3:
        return f"(if {parts[0]} then {parts[2]} else {parts[1]})"
    if len(parts) == 2 and not node.label[:1].isalpha():
        return f" {node.label} ".join(parts) if depth == 4 else f"({f' {node.label} '.join(parts)})"
    return f"{node.label}({', '.join(parts)})"


def _view(kind: str, detail: Any, pool: str) -> str:
    if isinstance(detail, views.Among):
        return f"count({pool}, {_value(detail.faces)})"
    if isinstance(detail, views.Unless):
        return f"{_view(kind, detail.score, pool)} but for {_value(detail.faces)}"
    if isinstance(detail, views.Combined):
        terms = [f"{times} * {_view(kind, score, pool)}" for score, times in detail.terms]
        return " + ".join([term.removeprefix("1 * ") for term in terms])
    if kind == "total":
        return f"{'size' if detail is views.one else 'sum' if detail is None else 'score'}({pool})"
    if kind in ("rank", "item"):
        return f"{f'sorted({pool})' if kind == 'rank' else pool}[{detail}]"
    return pool if kind == "order" else f"{kind}({pool})"


def _value(value: Any) -> str:
    match value:
        case range(start=low, stop=past):
            return f"{low if low > -(10**15) else ''}..{past - 1 if past < 10**15 else ''}"
        case views.View(kind, detail, keeps):
            kept = "".join([f" {function} {number}" for function, number in keeps])
            return _view(kind, detail, f"·{kept}")
        case Heap(die, size, dealt, explodes):
            return f"{size}{' of ' if dealt else 'd'}{len(die.weights)}{'!' * bool(explodes)}"
        case (only,):
            return _value(only)
        case tuple():
            return f"[{', '.join(map(_value, value))}]"
    return as_code(value)


def printed(plan: Block) -> str:
    printer = _Printer()
    found = list(printer.block("question", plan))
    for block, name in printer.routines:
        found += printer.block(f"{name}({printer.slots(block.reads)})", block)
    return "\n".join(found)


class _Printer:
    def __init__(self) -> None:
        self._names: dict[Node, str] = {}
        self.routines: list[tuple[Block, str]] = []

    def slots(self, nodes: Iterable[Node]) -> str:
        return ", ".join(map(self._slot, nodes))

    def _slot(self, node: Node) -> str:
        if isinstance(node, Const):
            return _value(node.value)
        own = node.name if isinstance(node.name, str) else ""
        return self._names.setdefault(node, f"{own}%{len(self._names) + 1}")

    def block(self, head: str, block: Block) -> Iterator[str]:
        yield f"{head}:"
        yield from (f"  {line}" for step in block.steps for line in self._step(step))
        yield from [f"  give {self.slots(block.results)}"] * bool(block.results)

    def _step(self, step: Step) -> Iterator[str]:
        reads = self.slots(step.reads)
        sets = f"{self.slots(step.targets)} = " if step.targets else ""
        match step:
            case steps.Compute():
                yield f"{sets}{step.op.label}({reads})"
            case steps.Roll():
                yield f"{sets}roll {step.draw.label}" + f"({reads})" * bool(reads)
            case steps.Branch():
                yield f"{sets}branch on {self._slot(step.place)}"
                for at, arm in enumerate(step.arms):
                    yield from (f"  {line}" for line in self.block(str(at), arm))
            case steps.Call(name=""):
                yield from self.block(f"{sets}apart({reads})", step.body)
            case steps.Call():
                names = dict(self.routines)
                if step.body not in names:
                    self.routines.append((step.body, f"{step.name} {len(names) + 1}"))
                yield f"{sets}call {dict(self.routines)[step.body]}({reads})"
            case steps.Close(parameter=given):
                head = f"function of {self._slot(given)}" if given else "die"
                yield from self.block(sets + head, step.body)
            case steps.Loop():
                how = f"repeat {self._slot(step.count)}" if step.count else "loop"
                firsts = [
                    f" {self.slots([one])} from {self.slots([first])}"
                    for one, first in step.carried.items()
                ]
                yield from self.block(sets + how + ",".join(firsts), step.body)
            case steps.Ask():
                yield f"{sets}ask({reads})"
            case steps.Refuse():
                yield f"refuse {step.refusal}"
            case _:
                yield f"{type(step).__name__.lower()} {reads}".strip()
