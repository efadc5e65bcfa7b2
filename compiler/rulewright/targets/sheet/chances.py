"""Exact odds on a sheet: a column beside a table's rows, or a grid over a rule's inputs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import product
from typing import Any

from rulewright.base.diagnostics import RulewrightError, WordError
from rulewright.base.limits import GRID_OUTCOMES
from rulewright.inputs.input_names import put
from rulewright.inputs.sweeps import Sweep, is_summable, read_odds
from rulewright.model.expressions import FieldOf, Variable
from rulewright.model.pack import Pack
from rulewright.model.rules import Rule
from rulewright.model.sheets import Aim, Format, Odds
from rulewright.model.statements import Give, Roll, Rows
from rulewright.model.walk import walk
from rulewright.odds import Play, Solver, row_chances
from rulewright.odds.play_tables import swept_tables
from rulewright.odds.result import Distribution, natural_order, outcomes, percent
from rulewright.targets.sheet import prose
from rulewright.targets.sheet.blocks import (
    Block,
    Cell,
    Column,
    Paragraph,
    Row,
    Style,
    Table,
    Text,
    characters,
    plain,
    styled,
)
from rulewright.targets.sheet.panels import Panels
from rulewright.targets.sheet.tables import DASH, LONGEST_NAME
from rulewright.values.plain import Value, to_json
from rulewright.values.types import BOOL, EntityType
from rulewright.wording.phrases import Phraser
from rulewright.wording.values import run_words, value_words
from rulewright.wording.vocabulary import Words

TAIL = Fraction(1, 100)


@dataclass(frozen=True)
class _Question:
    asked: Odds
    rule: Rule
    held: list[Sweep]
    swept: list[Sweep]

    @property
    def is_column(self) -> bool:
        return not (self.swept or self.asked.aim) and self.rule.step(Rows) is not None

    @property
    def passes(self) -> bool:
        """Whether its one figure is the chance of passing."""
        return self.rule.value is not None and self.rule.value.type is BOOL

    def inputs(self, *point: Value) -> dict[str, Any]:
        """In their JSON forms, at one point of the sweep."""
        inputs: dict[str, Any] = {}
        values = (*point, *(sweep.values[0] for sweep in self.held))
        for sweep, value in zip(self.swept + self.held, values, strict=True):
            put(inputs, sweep.path, to_json(value))
        return inputs


class Chances:
    def __init__(self, pack: Pack, format_: Format, words: Words) -> None:
        self._pack, self._words = pack, words
        self._solvers: dict[str, Solver] = {}
        self._cut_off = Fraction()  # the most in any cell of the grid that is being made
        self._questions = [self._question(asked) for asked in format_.odds]
        named = {question.rule.name for question in self._questions if question.is_column}
        for rule in pack.rules.values() if format_.all_odds else ():
            if rule.name not in named and rule.step(Roll) and rule.step(Rows):
                self._questions += self._unasked(rule)

    def with_columns(self, block: Block) -> Block:
        for question in self._about(block.rule):
            if question.is_column:
                block = self._with_column(block, question)
        return block

    def grids(self, name: str) -> Iterator[Block]:
        for question in self._about(name):
            if question.asked.aim:
                with _named(question):
                    yield from self._plays(question, question.asked.aim)
            elif not question.is_column:
                self._cut_off = Fraction()
                with _named(question):
                    table = self._grid(question)
                title = question.asked.title or self._words("odds", question.rule.label)
                notes = self._assumed(question.held)
                if self._cut_off:
                    share = characters(self._percent(self._cut_off, 0))
                    notes.append(Paragraph(prose.label(self._words("cut_off", share)), note=True))
                averages = len(question.swept) == 2 and table.columns[-1].role == "text"
                roll = prose.label(self._words("average")) if averages else ()
                yield Block(prose.label(title), (table, *notes), roll=roll)

    def _plays(self, question: _Question, aim: Aim) -> Iterator[Block]:
        """A block for each question that the rule asks."""
        solver, words = Solver(self._pack, aim.question, play=Play(aim.least)), self._words
        labels = {".".join(sweep.path): sweep.label for sweep in question.swept}
        cases = [
            (dict(zip(labels, point, strict=True)), solver.solve(question.inputs(*point)).decisions)
            for point in product(*(sweep.values for sweep in question.swept))
        ]
        goal = aim.question.step(Give)
        assert goal is not None
        aimed = aim.words or Phraser(self._pack, words, question.rule).written(goal.value)
        note = Paragraph(
            prose.label(words("aim_low" if aim.least else "aim_high", aimed)), note=True
        )
        for play in swept_tables(cases):
            if len(play.lines) > GRID_OUTCOMES:
                raise RulewrightError(
                    f"its best play has {len(play.lines)} lines, and {GRID_OUTCOMES} can be printed"
                )
            heads = [*play.labels(words, labels), play.words]
            table = Table(
                tuple(Column(prose.label(head), centred=True) for head in heads),
                tuple(
                    Row(tuple(Cell(prose.label(c)) for c in row)) for row in play.in_words(words)
                ),
            )
            title = prose.label(question.asked.title or words("best_play"))
            yield Block(title, (table, note, *self._assumed(question.held)))

    def _solve(self, question: _Question, point: Sequence[Value]) -> Distribution:
        """With one solver for each rule, so that the cells of a grid share their work."""
        if (name := question.rule.name) not in self._solvers:
            self._solvers[name] = Solver(self._pack, question.rule)
        odds = self._solvers[name].solve(question.inputs(*point))
        self._cut_off = max(self._cut_off, odds.cut_off)
        return odds

    def _about(self, name: str | None) -> list[_Question]:
        return [question for question in self._questions if question.rule.name == name]

    def _question(self, asked: Odds) -> _Question:
        rule, sweeps = read_odds(asked.rule, asked.inputs, self._pack)
        held = [sweep for sweep in sweeps if len(sweep.values) == 1]
        return _Question(asked, rule, held, [sweep for sweep in sweeps if sweep not in held])

    def _unasked(self, rule: Rule) -> list[_Question]:
        """A column for a table whose inputs all have defaults."""
        try:
            question = self._question(Odds(rule.name, ()))
        except WordError:
            return []
        return [question] if question.is_column else []

    def _with_column(self, block: Block, question: _Question) -> Block:
        with _named(question):
            chances = row_chances(self._pack, question.rule, question.inputs())
        most = max(chances, default=0) or 1
        header = prose.label(question.asked.title or self._words("chance"))
        place = max(at for at, part in enumerate(block.parts) if isinstance(part, Table))
        table = block.parts[place]
        assert isinstance(table, Table)
        rows = (
            replace(row, cells=(*row.cells, Cell(self._percent(chance, 1), float(chance / most))))
            for row, chance in zip(table.rows, chances, strict=True)
        )
        table = replace(table, columns=(*table.columns, Column(header, "chance")), rows=tuple(rows))
        notes = self._assumed([*question.held, *self._defaults(question)])
        return replace(
            block, parts=(*block.parts[:place], table, *block.parts[place + 1 :], *notes)
        )

    def _defaults(self, question: _Question) -> Iterator[Sweep]:
        """The inputs and fields that the roll reads and the sheet left as they come."""
        rule, seen = question.rule, {sweep.path for sweep in question.held}
        inputs = {each.name: each for each in rule.inputs}
        path: tuple[str, ...]
        for node in walk(rule.step(Roll)):
            match node:
                case Variable(name) if name in inputs:
                    path, label, default = (name,), inputs[name].label, inputs[name].default
                case FieldOf(Variable(name, type=EntityType(kind)), field, None) if name in inputs:
                    if (stored := self._pack.entities[kind].stored.get(field)) is None:
                        continue
                    path, label, default = (name, field), stored.label, stored.default
                case _:
                    continue
            if default is not None and path not in seen:
                seen.add(path)
                yield Sweep(path, label, (default.value,))

    def _grid(self, question: _Question) -> Table:
        rule, swept, passes = question.rule, question.swept, question.passes
        if len(swept) == 2:
            down, across = swept
            rows = [
                [Cell(self._value(one)), *(self._figure(question, one, b) for b in across.values)]
                for one in down.values
            ]
            return self._table(prose.label(down.label), across, rows, passes)
        points = [(value,) for value in swept[0].values] if swept else [()]
        across_ = swept[0] if swept else None
        if rule.step(Rows) and not passes:
            header, rows = self._by_row(question, points)
            return self._table(header, across_, rows, True)
        if swept and is_summable(rule):
            rows = [[Cell(self._value(*point)), self._figure(question, *point)] for point in points]
            return self._table(prose.label(swept[0].label), None, rows, passes)
        rows = self._by_outcome(question, points)
        return self._table(prose.label(self._words("result")), across_, rows, True)

    def _table(
        self, first: Text, across: Sweep | None, rows: list[list[Cell]], odds: bool
    ) -> Table:
        """With nothing to go across, there is one column of chances, or else of averages."""
        columns = [Column(first, "key", prose.is_narrow([row[0].text for row in rows]))]
        if across:
            columns += [
                Column(self._value(v), "heat" if odds else "text", True) for v in across.values
            ]
        elif odds:
            columns.append(Column(prose.label(self._words("chance")), "chance"))
        else:
            columns.append(Column(prose.label(self._words("average")), centred=True))
        label = prose.label(across.label) if across else ()
        return Table(tuple(columns), tuple(Row(tuple(row)) for row in rows), label)

    def _figure(self, question: _Question, *point: Value) -> Cell:
        odds = self._solve(question, point)
        if question.passes:
            return self._share(odds[True]) if odds.refused < 1 else Cell(plain(DASH), 0.0)
        if odds.mean is None:
            return Cell(plain(DASH))
        digits = f"{float(odds.mean):.1f}".replace("-0.0", "0.0").replace("-", "−")
        return Cell(prose.label(digits.replace(".", self._words("point"))))

    def _by_row(self, question: _Question, points: Sequence[Any]) -> tuple[Text, list[list[Cell]]]:
        """Each row goes by its key and, if they are brief, its first words."""
        parts = Panels(self._pack, self._words).alone(question.rule).parts
        table = [part for part in parts if isinstance(part, Table)][-1]
        columns = [row_chances(self._pack, question.rule, question.inputs(*p)) for p in points]
        written = question.rule.step(Rows)
        if written and 1 < (keys := len(written.under)) < len(table.columns):
            # No one column's keys stand for the row, so it goes by its words alone.
            return table.columns[keys].header, [
                [Cell(row.cells[keys].text), *map(self._share, chances)]
                for row, *chances in zip(table.rows, *columns, strict=True)
            ]
        names = [
            _name(row.cells[1].text) if row.cells[1:] and not row.detail else ""
            for row in table.rows
        ]
        if table.across or not all(names) or table.columns[1].centred:
            names = [""] * len(names)
        rows = []
        for row, name, *chances in zip(table.rows, names, *columns, strict=True):
            key = plain(characters(row.cells[0].text))
            first = prose.joined([key, styled(plain(name), Style.LEAD)], "\u2002")
            rows.append([Cell(first), *map(self._share, chances)])
        return plain(characters(table.columns[0].header)), rows

    def _by_outcome(self, question: _Question, points: Sequence[Any]) -> list[list[Cell]]:
        found = [outcomes(self._solve(question, p)) for p in points]
        columns = [{outcome.value: outcome.chance for outcome in each} for each in found]
        values = sorted({value for column in columns for value in column}, key=natural_order)
        names = {value: self._value(value) for value in values}
        # Exploding dice have a long tail, which shares the last row.
        while len(values) > 2 and type(values[-1]) is int and type(values[-2]) is int:
            if any(each.get(values[-2], 0) + each.get(values[-1], 0) >= TAIL for each in columns):
                break
            last = values.pop()
            names[values[-1]] = plain(run_words(values[-1], None, self._words))
            for column in columns:
                column[values[-1]] = column.get(values[-1], Fraction()) + column.get(last, 0)
        if len(values) > GRID_OUTCOMES:
            raise RulewrightError(
                f"it has {len(values)} results, and {GRID_OUTCOMES} can be printed"
            )
        return [
            [Cell(names[v]), *(self._share(column.get(v, Fraction())) for column in columns)]
            for v in values
        ]

    def _share(self, chance: Fraction) -> Cell:
        return Cell(self._percent(chance, 0), float(chance))

    def _percent(self, chance: Fraction, places: int) -> Text:
        # Halves round up, as a reader would round them.
        nudged = chance + Fraction(1, 10**12) if 0 < chance < Fraction(999, 1000) else chance
        figure = percent(nudged, places).removesuffix("%").replace(".", self._words("point"))
        return prose.label(self._words("percent", figure) if chance else DASH)

    def _value(self, value: Value) -> Text:
        return prose.label(value_words(value, self._words))

    def _assumed(self, held: Sequence[Sweep]) -> list[Paragraph]:
        say = self._words
        told = (
            f"{sweep.label} {say('is')} {value_words(value, say)}"
            for sweep in held
            for value in sweep.values
        )
        words = self._words("assuming", ", ".join(told))
        return [Paragraph(prose.label(words), note=True)] if held else []


def _name(text: Text) -> str:
    words = text[0].text if text and Style.LEAD in text[0].style else characters(text)
    return words.rstrip(".: ") if len(words) <= LONGEST_NAME else ""


@contextmanager
def _named(question: _Question) -> Iterator[None]:
    try:
        yield
    except RulewrightError as error:
        span, name = question.asked.span, question.rule.name
        place = f"{span.source.path}:{span.line}: " if span else ""
        raise RulewrightError(f"{place}the odds of `{name}` cannot be printed: {error}") from error
