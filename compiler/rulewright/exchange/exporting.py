"""A pack's roll tables in another tool's format, and a list of what that format cannot hold."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, TypeAlias, get_args

from rulewright.base.diagnostics import RulewrightError, listed
from rulewright.exchange import formulas
from rulewright.exchange.credits import credits_of
from rulewright.exchange.flattening import KeyStyle, flatten, is_rolled
from rulewright.exchange.formats import delimited, foundry, obsidian, roll20
from rulewright.exchange.table import Link, Roll, Row, Table
from rulewright.model.effects import Analysis
from rulewright.model.pack import Pack
from rulewright.model.rules import Rule
from rulewright.values.plain import Json
from rulewright.wording.finishing import finished
from rulewright.wording.vocabulary import Words

Format: TypeAlias = Literal["foundry-v12", "foundry-v13", "roll20", "obsidian", "csv"]
FORMATS: dict[str, Format] = {"foundry": "foundry-v13", **{name: name for name in get_args(Format)}}
_STYLES: dict[Format, KeyStyle] = {
    "foundry-v12": "closed",
    "foundry-v13": "closed",
    "roll20": "weights",
    "obsidian": "unsigned",
    "csv": "any",
}


@dataclass
class Exported:
    """`whole` has every table. `parts` has a file for each, where the tool takes them singly."""

    tables: list[Table] = field(default_factory=list)  # their `remarks` say what is lost
    refused: dict[str, str] = field(default_factory=dict)  # why, for each table that is left out
    unrolled: list[str] = field(default_factory=list)  # the rules that are no roll tables
    remarks: list[str] = field(default_factory=list)
    whole: str = ""
    parts: dict[str, str] = field(default_factory=dict)  # by file name

    @property
    def skipped(self) -> list[str]:
        others = [f"{listed(self.unrolled)}: no rows that are rolled for"] if self.unrolled else []
        return [*(f"{name}: {why}" for name, why in self.refused.items()), *others]


def export(
    model: Pack,
    to: Format,
    *,
    inputs_for: Callable[[Rule], Mapping[str, Json]],
    only: Sequence[str] = (),
    note: str | None = None,
) -> Exported:
    """`only` names the tables, which bring those that they call. `note` is Obsidian's file."""
    exported = Exported()
    if to == "roll20" and model.draft:  # players roll these themselves, and read every word
        hidden = {name for sheet in model.sheets for name in sheet.format.hidden}
        model = finished(model.draft, Words(), hidden)
    _add_tables(exported, model, _STYLES[to], inputs_for, only)
    if exported.tables:
        _write(exported, model, to, note or model.name)
    return exported


def _add_tables(
    exported: Exported,
    model: Pack,
    style: KeyStyle,
    inputs_for: Callable[[Rule], Mapping[str, Json]],
    only: Sequence[str],
) -> None:
    analysis = Analysis(model)
    rules = {name: rule for name, rule in model.rules.items() if is_rolled(analysis, rule)}
    exported.unrolled = [name for name in only or model.rules if name not in rules]
    skipped: dict[str, str] = {}
    tables: dict[str, Table] = {}
    waiting = [name for name in only or rules if name in rules]
    while waiting:
        if (name := waiting.pop()) in tables or name not in rules:
            continue
        try:
            tables[name] = flatten(analysis, rules[name], inputs_for(rules[name]), style, rules)
            waiting += [link.ids[0] for link in tables[name].links()]
        except RulewrightError as error:
            skipped[name] = str(error)
            del rules[name]
            # Those that link to it must be flattened again, with its name for the link.
            callers = [n for n, t in tables.items() if any(name in one.ids for one in t.links())]
            waiting += [tables.pop(caller).name for caller in callers]
    exported.tables = [tables[name] for name in model.rules if name in tables]
    exported.refused = {name: skipped[name] for name in model.rules if name in skipped}


def _write(exported: Exported, model: Pack, to: Format, note: str) -> None:
    tables, credits = exported.tables, credits_of(model)
    parts = [p for table in tables for row in table.rows for cell in row.cells for p in cell]
    live = any(isinstance(part, Roll | Link) for part in parts)
    if to != "csv" and any(len(table.columns) > 1 for table in tables):
        exported.remarks.append("A table there has one column, so each row's cells are joined.")
    match to:
        case "csv":
            exported.whole = delimited.write(tables, credits)
            exported.parts = {f"{t.name}.csv": delimited.write([t], credits) for t in tables}
            exported.remarks += [
                "Dice and calls within rows are only words in a spreadsheet."
            ] * live
        case "roll20":
            exported.whole = roll20.write(tables, _kept_back(model))
            exported.parts = {f"{model.name}.txt": exported.whole}
            exported.remarks.append(
                "Roll20 has weights, not dice: the keys are lost, the odds kept."
            )
            if credits or any(table.prose for table in tables):
                exported.remarks.append("Roll20 has no place for prose, footnotes or credits.")
            if live:
                exported.remarks.append("Rolls within rows need Roll20's RecursiveTable script.")
        case "obsidian":
            note = re.sub(r"[\[\]#^|`]", "", note)
            exported.whole = obsidian.write(list(map(_with_ranges, tables)), credits, note)
            exported.parts = {f"{note}.md": exported.whole}
        case "foundry-v12" | "foundry-v13":
            written = {
                table.name: foundry.write(_with_ranges(table), credits, model.name, int(to[-2:]))
                for table in tables
            }
            foundry.point_out_depth(tables)
            every = list(written.values())
            exported.whole = foundry.as_json(every if len(every) > 1 else every[0])
            exported.parts = {f"{name}.json": foundry.as_json(one) for name, one in written.items()}
            if any(isinstance(part, Link) for part in parts):
                exported.remarks.append(
                    "Links between tables need their ids: create them in Foundry with"
                    " RollTable.createDocuments(tables, {keepId: true})."
                )


def _kept_back(model: Pack) -> set[str]:
    """The rules that some sheet leaves out, and so may not be for the players' eyes."""
    found: set[str] = set()
    for format_ in (sheet.format for sheet in model.sheets):
        listed_ = model.rules if format_.entries is None else (*format_.entries, *format_.offered)
        found |= {name for name in model.rules if name in format_.hidden or name not in listed_}
    return found


def _with_ranges(table: Table) -> Table:
    """Weights as ranges on one die of their sum."""
    if table.roll:
        return table
    rows, top = [], 0
    for row in table.rows:
        rows.append(Row(((top + 1, top := top + (row.weight or 0)),), row.cells))
    return replace(table, roll=formulas.die(top), rows=rows)
