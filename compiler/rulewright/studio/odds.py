"""The odds of a rule or of some dice, beside those of the game if it is a house rule."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from rulewright import questions
from rulewright.base.diagnostics import PackError, RulewrightError
from rulewright.check import Checked
from rulewright.compare import shifts
from rulewright.compare.cases import Side, compared
from rulewright.inputs import arguments
from rulewright.model.effects import Analysis, May
from rulewright.odds import Odds, Play, Solver, TooMuchWork
from rulewright.odds.chart import Case, Chart, decimal
from rulewright.odds.play_tables import swept_tables
from rulewright.odds.result import UNLISTED, percent
from rulewright.odds.work import Progress
from rulewright.questions.subjects import subject
from rulewright.run.sampling import estimate
from rulewright.studio.desk import Desk, Json
from rulewright.studio.knobs import Knob, as_words, knobs
from rulewright.values.plain import Step, words
from rulewright.wording.vocabulary import Words

ROLLS = 10_000  # for an estimate
_MOST_PLAYS = 100  # lines of best play


def odds(
    desk: Desk,
    rule: str | None = None,
    dice: str = "",
    inputs: Mapping[str, str] | None = None,
    vary: str | None = None,
    of: str = "",
    sample: bool = False,
    play: str = "",
) -> Json:
    """The knobs come even with a fault, since turning one may mend it. `play` is best or least."""
    _, checked, asked = subject(desk.sound if rule else None, rule or dice, {})
    chosen = knobs(checked.model, asked, inputs or {})
    asks = May.ASK in Analysis(checked.model).of_rule(asked.name).may
    found: Json = {"knobs": [knob.to_json() for knob in chosen], "asks": asks}

    def progress(used: float) -> None:
        desk.progress(f"Working out the odds: {used:.0%}")

    question = Question(asked.name, chosen, vary, of.strip() or None, progress, sample)
    if asks and play:
        question = replace(question, sample=False, play=Play(least=play == "least"))
    try:
        return found | {"chart": question.drawn(checked, desk.base if rule else None)}
    except TooMuchWork:
        note = "these odds are too much work to give exactly"
        return found | {"note": note, "canSample": not question.play}
    except PackError as error:
        message, hint = error.diagnostics[0].message, error.diagnostics[0].hint
    except RulewrightError as error:
        message, hint = error.message, error.hint
    note = "; ".join(filter(None, [message, hint]))
    return found | {"note": note.replace("`--of`", "“Count”").replace("`--of ", "`")}


@dataclass(frozen=True)
class Question:
    rule: str
    knobs: list[Knob]
    vary: str | None
    of: str | None
    progress: Progress
    sample: bool = False
    play: Play | None = None

    def drawn(self, now: Checked, before: Checked | None) -> Json:
        given, new = as_words(self.knobs, self.vary), self._side(now)
        if before and not before.errors and self.rule in before.model.rules:
            cases = compared(self._side(before), new, given, _read, self._work_out)
            pair, answers = shifts.chart("", cases), [(case.point, case.new) for case in cases]
            if any(line.chances[::2] != line.chances[1::2] for line in pair.lines()):
                return self._json(pair) | {"plays": _plays(answers)}
        else:
            points, values = zip(*_read(new, given).cases(), strict=True)
            answers = list(zip(points, self._work_out(new, values), strict=True))
        alone = Chart("", [Case(point, [one]) for point, one in answers])
        return self._json(alone) | {"plays": _plays(answers)}

    def _side(self, checked: Checked) -> Side:
        goal = (self.of or "value") if self.play else None
        question = questions.question(checked, self.rule, self.of, goal)
        return Side(checked.model, checked.rule(self.rule), question)

    def _work_out(self, side: Side, cases: Sequence[Mapping[str, object]]) -> list[Odds]:
        if self.sample:
            return estimate(side.model, side.question, cases, ROLLS, 0, self.progress)
        solver = Solver(side.model, side.question, self.progress, self.play)
        return [solver.solve(case) for case in cases]

    def _json(self, chart: Chart) -> Json:
        """Each case has a figure for now, and one for before if the two differ anywhere."""
        sides = len(chart.sides) or 1
        by_path = {knob.path: knob for knob in self.knobs}

        def in_cases(figures: Sequence[object]) -> list[Json]:
            return [
                {"now": figures[at + sides - 1], "was": figures[at] if sides > 1 else None}
                for at in range(0, len(figures), sides)
            ]

        def step(path: str, word: str) -> str:
            return dict(by_path[path].choices).get(word, word) if path in by_path else word

        swept = [by_path[path].label for path in chart.cases[0].point if path in by_path]
        return {
            "across": ", ".join(swept),
            "cases": [
                ", ".join(step(path, words(value)) for path, value in case.point.items())
                for case in chart.cases
            ],
            "lines": [
                {"label": line.label, "cells": in_cases([*map(figure, line.chances)])}
                for line in chart.lines()
            ],
            "means": in_cases([decimal(one.mean) for one in chart.odds]) * chart.is_numeric,
            "notes": chart.notes,
            "shifts": sides > 1,
        }


def _plays(answers: Sequence[tuple[Mapping[str, Step], Odds]]) -> list[Json]:
    return [
        {
            "question": table.words,
            "header": [*table.labels(Words()), "Answer"],
            "rows": [*map(list, table.in_words(Words()))][:_MOST_PLAYS],
            "count": len(table.lines),
        }
        for table in swept_tables([(point, one.decisions) for point, one in answers])
    ]


def figure(chance: Fraction) -> Json:
    exact = str(chance) if chance.denominator < 10**9 and chance is not UNLISTED else None
    return {"text": percent(chance, 1), "share": float(chance), "exact": exact}


def _read(side: Side, given: Sequence[str]) -> arguments.Inputs:
    return arguments.read(side.model, side.rule, given, sweeps=True)


def impatient(used: float) -> None:
    """For odds that nobody asked for, which must not hold up the next edit."""
    if used > 0.01:
        raise TooMuchWork
