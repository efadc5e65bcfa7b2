"""What a passage's code comes to, as a list of things that a player could be told."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import NamedTuple

from rulewright.base.records import record
from rulewright.model import expressions as e
from rulewright.model import statements as st
from rulewright.model.pack import Condition, Pack
from rulewright.model.rules import Rule
from rulewright.values.names import default_label
from rulewright.wording.deeds import Teller
from rulewright.wording.passages import Passage, is_code
from rulewright.wording.phrases import Phraser
from rulewright.wording.vocabulary import Words

_ACTORS = (st.Row, st.Modifier, st.Footnote, Condition)


class Fact(NamedTuple):
    words: str
    spelt: set[str]  # the settings, formulas, effects and conditions that the words spell out
    is_printed: bool  # whether a sheet shows it unasked
    is_does: bool


@record
class Reader:
    """Reads the passages of one pack. If it is `literal`, no print words can mislead it."""

    pack: Pack
    words: Words
    literal: bool = False
    hidden: Collection[object] = ()

    def teller(self, rule: Rule | None = None) -> Teller:
        return Teller(Phraser(self.pack, self.words, rule, literal=self.literal), self.hidden)

    def does(self, passage: Passage, teller: Teller) -> str:
        match node := passage.node:
            case st.Row() | st.Modifier() | st.Footnote():
                return teller.line(teller.row(node.body, getattr(node, "again", None)))
            case Condition():
                return teller.line(teller.condition(node))
        return ""

    def facts(self, passage: Passage, tells_does: bool) -> list[Fact]:
        """The same number for every reader of one passage."""
        teller, found, acts = self.teller(passage.rule), [], isinstance(passage.node, _ACTORS)
        for place, (said, is_printed) in enumerate(self._facts(passage, teller, tells_does)):
            found.append(Fact(said, teller.phraser.spelt, is_printed, place == 0 and acts))
            teller.phraser.spelt = set()
        return found

    def _facts(
        self, passage: Passage, teller: Teller, tells_does: bool
    ) -> Iterator[tuple[str, bool]]:
        say, phraser, node = self.words, teller.phraser, passage.node

        def named(label: str, value: e.Expression) -> str:
            return f"{label} {say('is')} {phraser.phrase(value).text}"

        if isinstance(node, _ACTORS):
            yield self.does(passage, teller) or say("nothing"), tells_does
        for cell, column in passage.cells:
            for part in cell.shown:
                if isinstance(part, e.Written) and is_code(part):
                    yield named(column.label, part.expression), not column.hidden
        if passage.test:
            yield phraser.phrase(passage.test.expression).text, True
        if isinstance(node, st.Modifier):
            yield say("only_if", phraser.phrase(node.when).text), False
        for let in passage.lets:
            is_aside = let.name in phraser.names
            yield "" if is_aside else named(default_label(let.name), let.value), is_aside
        if isinstance(node, Rule):
            for step in node.body:
                is_shown = isinstance(step, st.Roll | st.PassWhen)
                yield teller.line(teller.body(node.body, [step])), is_shown
            yield from (
                (named(i.label, i.default), False)
                for i in node.inputs
                if i.default and not i.by_name_only
            )
            yield from [(say("deep", str(node.limit)), False)] if node.limit else []
