"""The public library: a checked pack, and what the commands do with one."""

from __future__ import annotations

import json
import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property, partial
from itertools import islice
from pathlib import Path
from types import ModuleType
from typing import Any

from rulewright import questions
from rulewright.base.diagnostics import (
    Diagnostic,
    PackError,
    RulewrightError,
    WordError,
    spelling_hint,
)
from rulewright.base.limits import SWEEP_CASES
from rulewright.check import Checked
from rulewright.inputs import arguments
from rulewright.model import listing
from rulewright.model.pack import Pack as Model
from rulewright.model.rules import Rule
from rulewright.odds import Odds, Play, Solver
from rulewright.project import building, loader
from rulewright.project import targets as registry
from rulewright.questions.subjects import subject
from rulewright.questions.surveys import Asked, Survey, survey


def load(path: str | os.PathLike[str], *, settings: Mapping[str, object] | None = None) -> Pack:
    """A `.rules` file, a folder of them, or a bundled pack. Raises `PackError` if it has errors."""
    return Pack(loader.check(path, settings))


def loads(text: str, *, name: str = "pack", settings: Mapping[str, object] | None = None) -> Pack:
    """A pack from its text. It can extend the bundled packs, and reads no other file."""
    return Pack(loader.loads(text, name, settings))


def _only(given: Iterable[str], known: Collection[str], fault: str) -> None:
    for word in given:
        if word not in known:
            raise WordError(f"{fault} `{word}`", spelling_hint(word, known))


def _as_word(value: object) -> str:
    """An input in its JSON form, as it would be typed on the command line."""
    return value if isinstance(value, str) else json.dumps(value, default=str).strip('"')


def _as_words(inputs: Mapping[str, object]) -> dict[str, str]:
    return {name: _as_word(value) for name, value in inputs.items()}


def _work_out(
    model: Model,
    question: Rule,
    cases: Sequence[Mapping[str, object]],
    play: Play | None,
    sample: int | None,
    seed: int,
) -> list[Odds]:
    if sample is None:
        return list(map(Solver(model, question, play=play).solve, cases))
    if play:
        raise RulewrightError("best play is worked out exactly, so it cannot be sampled")
    from rulewright.run import sampling

    return sampling.estimate(model, question, cases, sample, seed)


class Pack:
    """A pack with no errors. Make one with `load` or `loads`.

    Inputs are given as a mapping of their JSON forms. Every method raises `RulewrightError` for a
    bad rule name, input or option.
    """

    def __init__(self, checked: Checked) -> None:
        if checked.errors:
            raise PackError(*checked.diagnostics)
        self._checked = checked
        self._model = checked.model

    def __repr__(self) -> str:
        return f"<Pack {self.name!r} with {len(self.rules)} rules>"

    @property
    def name(self) -> str:
        return self._model.name

    @property
    def title(self) -> str:
        return self._model.title

    @property
    def rules(self) -> tuple[str, ...]:
        return tuple(self._model.rules)

    @property
    def diagnostics(self) -> tuple[Diagnostic, ...]:
        """Its warnings."""
        return self._checked.diagnostics

    @cached_property
    def module(self) -> ModuleType:
        """Its generated Python, loaded."""
        from rulewright.run import running

        return running.load(self._model)

    def to_json(self) -> dict[str, Any]:
        """Its rules and settings, as `rulewright list --json` prints them."""
        return listing.describe(self._model)

    def roll(
        self,
        rule: str,
        inputs: Mapping[str, object] | None = None,
        *,
        seed: int | None = None,
        faces: Iterable[int] | None = None,
        answers: Iterable[object] | None = None,
    ) -> Any:
        """The outcome of one call of the resolver. It must use all `faces` and `answers`."""
        from rulewright.run import running

        given = None if faces is None else list(faces)
        with running.refusals(self.module):
            dice = self.module.Dice(seed=seed, faces=given, answers=answers)
        outcome = running.call(self.module, self._checked.rule(rule), inputs or {}, dice)
        running.require_all_answers_used(dice)
        if given and dice.unused:
            raise RulewrightError(
                f"`{rule}` used only {len(outcome.dice)} of the {len(given)} faces"
            )
        return outcome

    def odds(
        self,
        rule: str,
        inputs: Mapping[str, object] | None = None,
        *,
        of: str | None = None,
        best: str | None = None,
        least: str | None = None,
        only: Collection[str] | None = None,
        sample: int | None = None,
        seed: int = 0,
    ) -> Odds:
        """Of a rule or an expression: exact, or with `sample` an estimate from so many rolls.

        May raise `TooMuchWork`.
        """
        given, asked = inputs or {}, Asked(of, best, least, only)
        checked = self._checked
        if rule not in self._model.rules:
            _, checked, found = subject(checked, rule, _as_words(given))
            rule = found.name
        model, question = checked.model, questions.question(checked, rule, of, asked.goal)
        return _work_out(model, question, [given], asked.play(model, question), sample, seed)[0]

    def survey(
        self,
        subjects: str | Iterable[str],
        inputs: Mapping[str, object] | None = None,
        *,
        over: Mapping[str, Iterable[object]] | None = None,
        of: str | None = None,
        best: str | None = None,
        least: str | None = None,
        only: Collection[str] | None = None,
        sample: int | None = None,
        seed: int = 0,
    ) -> Survey:
        """The odds of each rule or expression, for every mix of the values in `over`."""
        given = _as_words(inputs or {})
        for name, values in (over or {}).items():
            given[name] = ",".join(map(_as_word, islice(values, SWEEP_CASES + 1)))
        if not (texts := [subjects] if isinstance(subjects, str) else list(subjects)):
            raise RulewrightError("a survey needs a rule or an expression")
        return survey(
            self._checked,
            texts,
            [f"{name}={text}" for name, text in given.items()],
            Asked(of, best, least, only),
            partial(arguments.read, sweeps=True),
            partial(_work_out, sample=sample, seed=seed),
        )

    def plot(self, found: Survey, path: str | os.PathLike[str], *, force: bool = False) -> None:
        """Draw a survey as `.svg`, `.png` or `.pdf`."""
        from rulewright.project.outputs import Outputs
        from rulewright.targets import plot

        _only([kind := Path(path).suffix[1:].lower()], plot.FORMATS, "a plot cannot be a")
        outputs = Outputs(self._checked)
        outputs.add("plot", {Path(path): plot.render(found.chart(), kind, found.only_means)})
        outputs.write(force)

    def test(self) -> dict[str, list[str]]:
        """Run the examples. Gives the faults of each that fails, by its title."""
        from rulewright.run import examples

        failed: dict[str, list[str]] = {}
        for report in examples.run(self._model):
            for fault in report.faults:
                failed.setdefault(report.title, []).append(str(fault))
        return failed

    def diff(self, new: Pack | str | os.PathLike[str]) -> dict[str, Any]:
        """What `new` changes, as `rulewright diff --json` lists it. For the odds, ask each pack."""
        from rulewright import compare

        other = new if isinstance(new, Pack) else load(new)
        return compare.compare(self._model, other._model).to_json()

    def build(
        self,
        folder: str | os.PathLike[str] = "generated",
        to: str | Iterable[str] = registry.USUAL,
        *,
        force: bool = False,
        **sheet: Any,
    ) -> list[Path]:
        """Write the targets, all or none. `sheet` takes `build`'s sheet flags: `paper="a5"`."""
        from rulewright.targets.sheet import Options

        names = registry.named([to] if isinstance(to, str) else to)
        outputs = building.build(self._checked, Path(folder), names, Options.from_flags(**sheet))
        outputs.write(force)
        outputs.remove_leftovers()
        return list(outputs.contents)

    def export(self, to: str, inputs: Mapping[str, Any] | None = None) -> tuple[str, list[str]]:
        """Its roll tables in another tool's format, and a list of what that format loses."""
        from rulewright.exchange.exporting import FORMATS, export

        given, rules = inputs or {}, self._model.rules.values()
        _only([to], FORMATS, "there is no format")
        _only(given, [one.name for rule in rules for one in rule.inputs], "no rule has an input")

        def inputs_for(rule: Rule) -> dict[str, Any]:
            return {one.name: given[one.name] for one in rule.inputs if one.name in given}

        done = export(self._model, FORMATS[to], inputs_for=inputs_for)
        remarks = [f"{table.name}: {remark}" for table in done.tables for remark in table.remarks]
        return done.whole, [*done.skipped, *remarks, *done.remarks]
