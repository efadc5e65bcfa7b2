"""Gathers what `wording` needs to make a pack's words follow its rules."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import partial

from rulewright.base.diagnostics import PackError, Source, Span
from rulewright.check import circles
from rulewright.check.assembly import outline
from rulewright.check.bodies import constants, holding
from rulewright.check.bodies.expressions import scope_of
from rulewright.check.bodies.scope import spoilt
from rulewright.check.declarations.on_demand import Declarations
from rulewright.check.house.merging import Merged
from rulewright.check.namespace import Namespace
from rulewright.check.report import Report, is_whole
from rulewright.model import expressions as ex
from rulewright.model.pack import Braced, Draft, Pack
from rulewright.model.walk import find
from rulewright.syntax import tree_builder
from rulewright.wording.braces import BRACES, DOES
from rulewright.wording.finishing import finished
from rulewright.wording.vocabulary import Words


def wording_of(model: Pack, pack: Namespace) -> Callable[[], Pack] | None:
    """A way to get the pack with its words filled in. That finds no fault, so it can wait."""
    top = pack.merged.top
    sources = [source for layer in (*top.below, top) for source in layer.text.sources]
    found = dict(_constants(sources, pack))  # even if it is broken, for an editor to follow
    if not is_whole(pack.report.diagnostics):
        return None
    return partial(_worded, model, pack, found, sources)


def _worded(model: Pack, pack: Namespace, found: dict[str, Braced], sources: list[Source]) -> Pack:
    draft = Draft((*_earlier(pack), model), found)
    has_does = any(re.search(rf"\{{\s*{DOES}\s*\}}", source.text) for source in sources)
    return finished(draft, Words()) if draft.versions[1:] or draft.constants or has_does else model


def _earlier(pack: Namespace) -> Iterator[Pack]:
    """Each pack under it, and itself without `--set`. One that cannot stand alone tells nothing."""
    top = pack.merged.top
    for layer in (*top.below, top) if pack.overrides else top.below:
        report = Report()
        try:
            names = Declarations(Merged(layer, report), {})
            version = outline(names, circles.callees_first(names))
        except PackError:
            continue
        if all(found.level != "error" for found in report.diagnostics):
            yield version


def _constants(sources: list[Source], pack: Namespace) -> Iterator[tuple[str, Braced]]:
    """Tries all braces that name something of the pack and were not already read as code."""
    read = {(use.source, use.start) for use, _ in pack.report.references}
    for source in sources:
        for found in BRACES.finditer(source.text):
            span = Span(source, *found.span(1 if found[1] else 2))
            names = {span.start + word.start(): word[0] for word in re.finditer(r"\w+", span.text)}
            is_ours = any(
                one in pack.entries or one in pack.enums_by_member for one in names.values()
            )
            is_code = any((source, start) in read for start in names)
            if is_ours and not is_code and (constant := _constant(span, pack)):
                yield span.text.strip(), constant


def _constant(span: Span, pack: Namespace) -> Braced | None:
    """What is no constant is only words, so it leaves no finding behind."""
    report, scope = pack.report, scope_of(pack, "")
    findings, references = len(report.diagnostics), len(report.references)
    try:
        found = holding.unrolled(tree_builder.read(span, "expression"), scope)
    except PackError:
        return None
    value = constants.folded(found, found.type, span, "", scope)
    if report.take_from(findings) or spoilt(value):
        del report.references[references:]
        return None
    settings = (one.setting for one in find(found, ex.Constant))
    return Braced(value.value, frozenset(filter(None, settings)))
