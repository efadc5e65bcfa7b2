"""From a question and its inputs to the odds."""

from __future__ import annotations

import gc
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from typing import NamedTuple

from rulewright.base import limits
from rulewright.base.diagnostics import RulewrightError
from rulewright.core import instructions as core
from rulewright.core.program import Program
from rulewright.inputs.json_forms import read_inputs
from rulewright.model.pack import Pack
from rulewright.model.rules import GOAL, Rule
from rulewright.odds import beyond
from rulewright.odds.dice.heaps import Bag
from rulewright.odds.dice.weights import Spread, gathered
from rulewright.odds.engine.counts import Counting, Retry
from rulewright.odds.engine.loops import Looper
from rulewright.odds.engine.playing import Player
from rulewright.odds.engine.weaving import Weaver
from rulewright.odds.engine.world import Gone
from rulewright.odds.notebook import Odds
from rulewright.odds.plan.graph import NO
from rulewright.odds.plan.parts import Parts
from rulewright.odds.plan.scheduling import Planner
from rulewright.odds.plan.steps import Block
from rulewright.odds.plan.tracing import Tracer
from rulewright.odds.result import Decision
from rulewright.odds.work import Progress, TooMuchWork, Work
from rulewright.values.refusals import PastLimit
from rulewright.values.types import BOOL, TEXT, ListType
from rulewright.wording.answers import naming, subject

_FRAMES = 100 * limits.CALL_DEPTH


class Play(NamedTuple):
    """Answer so that the goal's mean is highest, or `least`: all questions, or `only` these."""

    least: bool = False
    only: frozenset[str] | None = None


class Solver:
    """Answers one question for any inputs. The cases of a sweep share what it knows of dice."""

    def __init__(
        self,
        model: Pack,
        question: Rule,
        progress: Progress | None = None,
        play: Play | None = None,
    ) -> None:
        if question.value is None:
            raise RulewrightError(
                f"`{question.name}` gives no value, so say what to look at: "
                "`--of` takes a `let`, or a field such as `who.health`"
            )
        self._model, self._question, self._play = model, question, play
        self._program = Program.of(model)
        self._progress, self._parts = progress, Parts()
        is_own = model.rules.get(question.name) is question
        self.routine = (
            self._program.rule(question.name) if is_own else self._program.lower(question)
        )
        self.part = ".value"  # of the routine's outcome

    @cached_property
    def _bag(self) -> Bag:
        return Bag(Work(self._progress))

    def plan(self, given: Mapping[str, object]) -> Block:
        """Its results are the value, whether a call was cut off, and for best play the goal."""
        play, parts = self._play, [self.part]
        inputs = read_inputs(self._model, subject(self._model, self._question), given)
        solves: Callable[[str], bool] | None = None
        if play:
            solves = bool if play.only is None else play.only.__contains__
            parts.append(GOAL if GOAL in self._question.lets else self.part)
        tracer = Tracer(self._program, self._question, self._bag, self._parts, solves)
        value, *goal, cut_off = tracer.question(self.routine, inputs, parts)
        return Planner(tracer).plan(tracer.root, [value, cut_off, *goal])

    def solve(self, given: Mapping[str, object]) -> Odds:
        if not (given or self.routine.inputs) and (odds := self._parts.of_value(self.routine)):
            return Odds(odds, sum(odds.values()), partial(naming, self._model, self._question))
        self._bag.work.start_over()
        counting = Counting(self._bag.work, self._question.value.type is not BOOL)  # type: ignore[union-attr]
        # A call between rules is many calls in Python, and rules may nest far. Nor is it worth
        # looking for circles of garbage among millions of rows, which have none.
        frames, collects = sys.getrecursionlimit(), gc.isenabled()
        sys.setrecursionlimit(max(frames, _FRAMES))
        gc.disable()
        try:
            plan = self.plan(given)
            while True:
                with suppress(Retry):
                    return self._run(plan, counting)
        except TooMuchWork:
            if counting.deciding:
                names = " and ".join(sorted({f"`{key}`" for key in counting.deciding}))
                raise TooMuchWork(
                    "the exact odds are past the limit on work: they depend on each value of"
                    f" {names}, which may have no bound"
                ) from None
            raise
        except RecursionError:
            raise TooMuchWork("the rules call one another too deeply for exact odds") from None
        finally:
            sys.setrecursionlimit(frames)
            if collects:
                gc.enable()

    def _run(self, plan: Block, counting: Counting) -> Odds:
        counting.is_used = False
        work, found = self._bag.work, Spread((), (), 1)
        decisions: Callable[[], Sequence[Decision]] = tuple
        runner: Looper
        if self._play and plan.asks:
            runner = Player(work, counting)
            found, decisions = runner.play(plan, self._play.least)
        else:
            runner = Weaver(work, counting)
            with suppress(Gone):
                found = runner.answer(plan).spread(plan.results[:2])
        reasons = list(runner.reasons.values())
        if not found.weights and reasons and all(isinstance(one, PastLimit) for one in reasons):
            raise RulewrightError(f"every roll is refused: {reasons[0]}")
        values, cut = found.columns or ((), ())
        weights = gathered(values, found.weights)
        if (gives := self._question.value.type) is TEXT or isinstance(gives, ListType):  # type: ignore[union-attr]
            work.fits(8 * len(weights))  # putting them in order takes far more room
        rare = beyond.taken_from(weights, found.out_of, counting) if counting.is_used else None
        is_whole = sum(found.weights) == found.out_of
        return Odds(
            weights,
            found.out_of,
            partial(naming, self._model, self._question),
            () if is_whole else tuple(runner.reasons),
            cut_off=sum([w for w, is_cut in zip(found.weights, cut, strict=True) if is_cut])
            if plan.results[1:2] != [NO]
            else 0,
            beyond=rare,
            decisions=decisions,
        )


def rows_only(routine: core.Routine) -> core.Routine:
    """The routine as far as it takes to know the row that stands."""

    def bare(node: core.Instruction) -> core.Instruction:
        if not isinstance(node, core.Choose):
            return node
        kept = (core.Restart,) if node.key else (object,)
        arms = [
            replace(arm, body=tuple([bare(one) for one in arm.body if isinstance(one, kept)]))
            for arm in node.arms
        ]
        return replace(node, arms=tuple(arms))

    last = max(at for at, one in enumerate(routine.body) if isinstance(one, core.Choose))
    return replace(routine, body=(*routine.body[:last], bare(routine.body[last])))


def rows_in(routine: core.Routine) -> int:
    choices = (one for one in core.everything_in(routine.body) if isinstance(one, core.Choose))
    return next(len(choice.arms) for choice in choices if choice.key)
