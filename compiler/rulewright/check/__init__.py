"""From text to the checked model: house rules, names, types, bounds and coverage."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import field, replace
from functools import cached_property, partial

from rulewright.base.diagnostics import Diagnostic, PackError, RulewrightError, Source, Span
from rulewright.base.records import record
from rulewright.check.assembly import assemble
from rulewright.check.declarations.on_demand import Declarations
from rulewright.check.house.blame import blamed
from rulewright.check.house.layers import Fetch, Layer, PackText, stack
from rulewright.check.house.merging import Merged
from rulewright.check.namespace import Namespace
from rulewright.check.report import Reference, Report, is_whole
from rulewright.check.words import wording_of
from rulewright.inputs.input_names import find_rule
from rulewright.model.pack import Pack
from rulewright.model.rules import Rule
from rulewright.syntax import parse, parse_expression, tree
from rulewright.values.names import default_label

__all__ = ["Checked", "PackText", "check_expression", "check_pack", "check_text"]


@record
class Checked:
    """`model` is safe to run only if there are no errors."""

    unworded: Pack  # `model` before its words are filled in, which `check` has no need of
    diagnostics: tuple[Diagnostic, ...]
    references: tuple[Reference, ...]
    files: tuple[tree.File, ...]  # of the packs under it first, then its own
    names: Namespace | None = field(repr=False)  # for checking a question against the pack
    finish: Callable[[], Pack] | None = field(repr=False, compare=False)

    @cached_property
    def model(self) -> Pack:
        return self.finish() if self.finish else self.unworded

    @property
    def errors(self) -> tuple[Diagnostic, ...]:
        return tuple(found for found in self.diagnostics if found.level == "error")

    @property
    def is_whole(self) -> bool:
        return is_whole(self.diagnostics)

    def rule(self, name: str) -> Rule:
        return find_rule(self.model, name)


def check_pack(
    text: PackText, fetch: Fetch, settings: Mapping[str, object] | None = None
) -> Checked:
    """Faults in the text are diagnostics, never exceptions."""
    report = Report()
    return _check(stack(text, fetch, report), text, settings or {}, report)


def check_text(text: str, name: str = "pack") -> Checked:
    """One file's text, which extends nothing."""

    def fetch(base: str, _: Source) -> PackText:
        raise RulewrightError(f"`{base}` cannot be found from here", "save the pack in a file")

    return check_pack(PackText(name, name, (Source(f"{name}.rules", text),)), fetch)


def check_expression(
    text: str, inputs: Sequence[str] = (), base: Checked | None = None
) -> tuple[Checked, str]:
    """A pack, `base` or else an empty one, with one more formula that gives this; and its name.

    Each input is as it would be declared: `n: 1..6`. Raises if the expression cannot be read.
    """
    source, names = Source("dice", text), base.names if base else None
    span, name = Span(source, 0, len(text)), "roll"
    while names and name in names.entries:
        name += "_"
    head = parse(Source("inputs", f"formula f({', '.join(inputs)}) = 0" if inputs else ""))
    if head.diagnostics:
        raise PackError(*head.diagnostics)
    given = next((one.inputs for one in head.declarations if isinstance(one, tree.Rule)), ())
    give = tree.Give(span, tree.Worded(span, parse_expression(source), None))
    formula = tree.Rule(span, tree.Name(span, name), text, (give,), "formula", given, ())
    top = names.merged.top if names else Layer(PackText("dice", "dice", (source,)), ())
    top = replace(top, files=(*top.files, tree.File(source, (formula,), ())))
    return _check(top, top.text, names.overrides if names else {}, Report()), name


def _check(
    top: Layer | None, text: PackText, settings: Mapping[str, object], report: Report
) -> Checked:
    """`top` is None if a pack under it cannot be had, and then the text is only parsed."""
    model, names, finish = _empty(text.name), None, None
    if top:
        files = tuple(file for layer in (*top.below, top) for file in layer.files)
        unreadable = len(report.diagnostics)
        names = Declarations(Merged(top, report), settings)
        assembled = _assembled(names)
        alone = partial(_findings_alone, settings=settings)
        report.add(*blamed(report.take_from(unreadable), names.merged, settings, alone))
        if assembled:
            model, finish = assembled, wording_of(assembled, names)
    else:
        files = tuple(map(parse, text.sources))
    places = {file.source: place for place, file in enumerate(files)}
    once = {(found.code, found.span, found.message): found for found in report.diagnostics}
    ordered = sorted(once.values(), key=lambda d: (places.get(d.span.source, -1), d.span.start))
    references = tuple(dict.fromkeys(report.references))
    return Checked(model, tuple(ordered), references, files, names, finish)


def _assembled(names: Namespace) -> Pack | None:
    try:
        return assemble(names)
    except PackError as error:
        names.report.add(*error.diagnostics)
        return None


def _findings_alone(layer: Layer, settings: Mapping[str, object]) -> list[Diagnostic]:
    """With the same settings from outside, so that what they cause is no house rule's fault."""
    report = Report()
    _assembled(Declarations(Merged(layer, report), settings))
    return report.diagnostics


def _empty(name: str) -> Pack:
    title = default_label(name)
    return Pack(name=name, title=title, prose="", contents=(), time=None, sheets=(), examples=())
