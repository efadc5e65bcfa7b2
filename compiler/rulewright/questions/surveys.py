"""One question put to several subjects, over every case of a sweep."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

from rulewright.base.diagnostics import RulewrightError, WordError, spelling_hint
from rulewright.base.limits import SWEEP_CASES
from rulewright.check import Checked
from rulewright.inputs.arguments import Inputs, points
from rulewright.inputs.input_names import read_pairs
from rulewright.model.effects import Analysis
from rulewright.model.pack import Pack
from rulewright.model.rules import Rule
from rulewright.model.statements import Ask
from rulewright.model.walk import find
from rulewright.odds import Odds, Play
from rulewright.odds.chart import Case, Chart, figure, is_test, point_words
from rulewright.odds.play_tables import PlayTable, swept_tables
from rulewright.odds.result import exactly
from rulewright.odds.spreadsheet import as_csv
from rulewright.questions import question
from rulewright.questions.subjects import Subject, subject
from rulewright.values.plain import Json, Step

NEAREST = 5
_NUMBERS_OR_NONE = (int, Fraction, type(None))

Read: TypeAlias = Callable[[Pack, Rule, Sequence[str]], Inputs]
WorkOut: TypeAlias = Callable[[Pack, Rule, Sequence[Mapping[str, Json]], Play | None], list[Odds]]


class Asked(NamedTuple):
    """What is asked of each subject, in the words of the flags."""

    of: str | None = None
    best: str | None = None
    least: str | None = None
    only: Collection[str] | None = None

    @property
    def goal(self) -> str | None:
        return self.least if self.best is None else self.best

    def play(self, model: Pack, asking: Rule) -> Play | None:
        if self.best is not None and self.least is not None:
            raise RulewrightError("choose one of `--best` and `--least`")
        if self.goal is None:
            if self.only:
                raise RulewrightError("`--for` needs something to aim at", "add `--best value`")
            return None
        reached = [one.name for one in Analysis(model).reached(asking) if one.kind == "rule"]
        bodies = (asking, *map(model.rules.get, reached), *model.conditions.values())
        names = dict.fromkeys(ask.name for ask in find(bodies, Ask))
        for name in self.only or ():
            if name not in names:
                hint = spelling_hint(name, names) if names else "it has no `ask`"
                raise WordError(f"{asking.label} has no question called `{name}`", hint)
        return Play(self.least is not None, frozenset(self.only) if self.only else None)


class Answer(NamedTuple):
    subject: str
    point: Mapping[str, Step]  # the inputs that are swept
    inputs: Mapping[str, Json]
    odds: Odds

    @property
    def mean(self) -> Fraction | None:
        """For a test, the chance that it holds."""
        return figure(self.odds)


@dataclass(frozen=True)
class Survey:
    """An `Answer` for each subject at each point of the sweep, point by point."""

    title: str
    subjects: tuple[str, ...]
    answers: tuple[Answer, ...]
    only_means: bool = False
    is_ranked: bool = False

    def means(self) -> Survey:
        """The same, to be shown as one figure for each answer."""
        if not self.chart().has_figures:
            if all(type(one) in _NUMBERS_OR_NONE for each in self.answers for one in each.odds):
                raise RulewrightError(
                    "these results have no average, since some are `none`",
                    "say what those count as, by ending the expression or `--of` in `otherwise 0`",
                )
            raise RulewrightError(
                "these results have no average, since they are neither numbers nor yes and no",
                'say what to count, as in `--of value`, `--of total` or `--of "total >= 10"`',
            )
        return replace(self, only_means=True)

    def near(self, target: Fraction | float | str, count: int = NEAREST) -> Survey:
        """The answers whose mean is closest to a number, or to a chance such as "65%"."""
        if re.search(r"[1-9]\d*,\d{3}\b", text := str(target).strip()):
            hint = f"write `{text.replace(',', '')}` or `{text.replace(',', '.')}`"
            raise RulewrightError(f"the comma in `{text}` may be read in two ways", hint)
        text = text.replace("−", "-").replace(",", ".")
        try:
            wanted = Fraction(text.removesuffix("%")[:40].replace("e", "?"))
        except (ValueError, ZeroDivisionError):
            raise RulewrightError(f"`{target}` is no number", "write `65%` or `7.5`") from None
        known = [(one, mean) for one in self.means().answers if (mean := one.mean) is not None]
        are_chances = all(is_test(one.odds) for one, _ in known)
        if text.endswith("%") and not are_chances:
            hint = 'give a mean, or a test such as `--of "value >= 10"`'
            raise RulewrightError(f"{text} is a chance, but these results are numbers", hint)
        wanted /= 100 if text.endswith("%") else 1
        if are_chances and not 0 <= wanted <= 1:
            raise RulewrightError(f"{text} is no chance", "write it from `0%` to `100%`")
        ranked = sorted(known, key=lambda pair: abs(pair[1] - wanted))
        nearest = tuple(one for one, _ in ranked[:count])
        return Survey(f"{self.title}, nearest to {text}", self.subjects, nearest, True, True)

    def chart(self, in_full: bool = False) -> Chart:
        sides = self.subjects if len(self.subjects) > 1 else ()
        if self.is_ranked:  # then the subject is one more thing that was tried
            named = [{"rule": one.subject} if sides else {} for one in self.answers]
            pairs = zip(named, self.answers, strict=True)
            return Chart(
                self.title, [Case({**name, **one.point}, [one.odds]) for name, one in pairs]
            )
        step = len(self.subjects)
        groups = (self.answers[at : at + step] for at in range(0, len(self.answers), step))
        cases = [Case(group[0].point, [one.odds for one in group]) for group in groups]
        return Chart(self.title, cases, sides, in_full)

    def play(self, subject: str | None = None) -> list[PlayTable]:
        """The best play over the whole sweep, of the first subject unless another is named."""
        own = [one for one in self.answers if one.subject == (subject or self.subjects[0])]
        return swept_tables([(one.point, one.odds.decisions) for one in own])

    def to_json(self) -> dict[str, Any]:
        """As `rulewright odds --json` prints it."""
        each = [self._json_of(subject) for subject in dict.fromkeys(self.subjects)]
        return each[0] if len(self.subjects) == 1 else {"rules": each}

    def to_csv(self) -> str:
        return as_csv(self.chart(), self.only_means)

    def _json_of(self, subject: str) -> dict[str, Any]:
        cases = []
        for rank, one in enumerate(self.answers, 1):
            if one.subject == subject:
                case = {"inputs": one.inputs, **one.odds.to_json()}
                case |= (
                    {"mean": exactly(one.mean)} if self.only_means and one.mean is not None else {}
                )
                cases.append(case | {"rank": rank} if self.is_ranked else case)
        tables = [table.to_json() for table in self.play(subject)]
        return {"rule": subject, "cases": cases, **({"play": tables} if tables else {})}


def survey(
    pack: Checked | None,
    texts: Sequence[str],
    words: Sequence[str],
    asked: Asked,
    read: Read,
    work_out: WorkOut,
) -> Survey:
    """Each of the `name=value` words goes to the subjects that take it."""
    given = read_pairs(words)
    subjects = [subject(pack, text, given) for text in dict.fromkeys(texts)]
    strays = [name for name in given if not any(one.takes(name) for one in subjects)]
    if strays and not (pack and any(one.text in pack.model.rules for one in subjects)):
        raise RulewrightError(
            f"`{strays[0]}` is given a value, but is not in `{subjects[0].text}`",
            f"use it there, as in `d6 + {strays[0]}`, or leave it out",
        )
    inputs = [read(one.checked.model, one.rule, _words_for(one, given, strays)) for one in subjects]
    sweeps = _sweeps(given, inputs)
    every = points(sweeps)
    columns = [
        _answers(one, own, every, asked, work_out)
        for one, own in zip(subjects, inputs, strict=True)
    ]
    title = " | ".join(one.rule.label for one in subjects)
    title += f": {asked.of or asked.goal}" if asked.of or asked.goal else ""
    title += f" ({point_words(every[0])})" if len(every) == 1 and sweeps else ""
    if asked.goal is not None:
        title += f", playing for the {'least' if asked.best is None else 'best'}"
        title += f" {asked.goal}" if asked.of else ""
    answers = tuple(answer for row in zip(*columns, strict=True) for answer in row)
    return Survey(title, tuple(one.text for one in subjects), answers)


def _words_for(one: Subject, given: Mapping[str, str], strays: Collection[str]) -> list[str]:
    """With those that nobody takes, which are then refused by name."""
    return [f"{name}={text}" for name, text in given.items() if one.takes(name) or name in strays]


def _sweeps(given: Mapping[str, str], inputs: Sequence[Inputs]) -> dict[str, list[Step]]:
    sweeps: dict[str, list[Step]] = {}
    for own in inputs:
        for name, steps in own.sweeps.items():
            if sweeps.setdefault(name, steps) != steps:
                raise RulewrightError(
                    f"`{name}={given[name]}` means other values to each rule", "name the values"
                )
    if math.prod(map(len, sweeps.values())) > SWEEP_CASES:
        raise RulewrightError(f"a sweep may have at most {SWEEP_CASES:,} cases; narrow its ranges")
    return sweeps


def _answers(
    one: Subject, inputs: Inputs, every: list[dict[str, Step]], asked: Asked, work_out: WorkOut
) -> list[Answer]:
    """A subject that lacks a swept input is worked out once for all of its values."""
    model, asking = one.checked.model, question(one.checked, one.rule.name, asked.of, asked.goal)
    own, cases = zip(*inputs.cases(), strict=True)
    found = work_out(model, asking, cases, asked.play(model, asking))
    known = {tuple(point.values()): (cases[at], found[at]) for at, point in enumerate(own)}
    return [
        Answer(one.text, point, *known[tuple(point[name] for name in inputs.sweeps)])
        for point in every
    ]
