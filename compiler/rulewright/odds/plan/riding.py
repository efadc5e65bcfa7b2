"""Letting a running sum ride in the weights while pools are shown a little at a time.

Nothing reads such a sum until it is done, yet as a column it would multiply the possibilities by
its number of values. So each weight becomes a polynomial in it, packed into one number.
"""

from __future__ import annotations

import operator
from collections import Counter
from collections.abc import Sequence
from typing import TypeAlias

from rulewright.odds.dice.degrees import next_counts, next_rank
from rulewright.odds.dice.looking import look
from rulewright.odds.plan.dataflow import Const, Node
from rulewright.odds.plan.steps import Compute, Load, Roll, Step, Unload

_MANY_TERMS, _WIDEST_SUM = 4, 2_000
_SHOWINGS = (next_counts, next_rank)
Terms: TypeAlias = list[tuple[Compute, Node, bool]]  # where each is read, and whether it is added


def longest_sum(ordered: list[Step], results: Sequence[Node]) -> tuple[Node, Terms] | None:
    """If it is long, and pools are shown beside it."""
    shown = [step for step in ordered if type(step) is Roll and step.draw.method in _SHOWINGS]
    sums = _sums(ordered, results) if len(shown) >= _MANY_TERMS else {}
    # A bare count is as good as known from the dice that are left, so it keeps few rows apart.
    counts = {slot for step in shown if step.draw.method is next_counts for slot in step.targets}
    sums = {root: terms for root, terms in sums.items() if {one for _, one, _ in terms} - counts}
    found = max(sums.items(), key=lambda one: len(one[1]), default=None)
    return found if found and len(found[1]) >= _MANY_TERMS else None


def with_a_sum_riding(part: list[Step], results: Sequence[Node]) -> list[Step]:
    """`part` is rolls and operations that will be run in a world of their own."""
    made = {slot: step for step in part for slot in step.targets}
    rolls = [step for step in part if type(step) is Roll]
    # The size of the weights must be known in advance, from the number of ways to roll the pools.
    if any(one.draw.method not in (look, *_SHOWINGS) or one.reads[0] in made for one in rolls):
        return part
    if not (found := longest_sum(part, results)):
        return part
    root, terms = found
    firsts = [one for one in rolls if one.draw.method is look or made.keys().isdisjoint(one.reads)]
    pools = [step.reads[0] for step in firsts]
    added: dict[Step, list[Step]] = {step: [step] for step in part}
    for reader, slot, is_added in terms:
        added[made[slot]].append(Load(slot, pools, rest := Node(), is_added))
        (reads := [*reader.reads])[reads.index(slot)] = rest
        reader.reads = reads
    added[made[root]].append(Unload([root, *pools], ()))
    ordered = [one for each in added.values() for one in each]
    for later, load in enumerate([step for step in ordered[::-1] if type(step) is Load]):
        load.later = later
    return ordered


def _sums(part: list[Step], results: Sequence[Node]) -> dict[Node, Terms]:
    readers = Counter([*results, *[slot for step in part for slot in step.reads]])
    found: dict[Node, Terms] = {}
    for step in part:
        is_sum = type(step) is Compute and step.op.function in (operator.add, operator.sub)
        if isinstance(step, Compute) and is_sum and step.op.high - step.op.low <= _WIDEST_SUM:
            terms = found[step.op] = []
            for slot, sign in zip(
                step.reads, (True, step.op.function is operator.add), strict=True
            ):
                if slot in found and readers[slot] == 1:
                    terms += [(where, one, sign == own) for where, one, own in found.pop(slot)]
                elif type(slot) is not Const:
                    terms.append((step, slot, sign))
    return found
