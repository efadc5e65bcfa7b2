"""Odds for a terminal: one thing, or several side by side."""

from __future__ import annotations

import re
from collections.abc import Sequence
from fractions import Fraction
from typing import Literal

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from rulewright.odds.chart import Chart, Line, decimal, figure_words
from rulewright.odds.play_tables import PlayTable
from rulewright.odds.result import percent
from rulewright.wording.vocabulary import Words

_COLOURS = ("cyan", "magenta", "green", "yellow", "blue", "red")
_EIGHTHS = " ▏▎▍▌▋▊▉"
_LONGEST_BAR = 40
_LONGEST_LABEL = 44
_MOST_PLAYS = 40
_GAP = "  "

Cells = Sequence[str | Text]


def show(console: Console, chart: Chart, figures: Literal["grid", "list"] | None = None) -> None:
    """A bar chart for one case, and one table for a sweep; or only the `figures` of the cases."""
    console.print(Text(_one_line(chart.title), style="bold"), soft_wrap=True)
    if figures:
        lines = _figures(chart, console.width, figures == "grid")
    elif len(chart.cases) > 1 or len(chart.sides) > len(_COLOURS):
        lines = _sweep(chart, console.width)
    else:
        lines = _bars(chart, console)
    for line in lines:
        console.print(line, soft_wrap=True)
    for note in (*chart.notes_on_figures, *chart.notes) if figures else chart.notes:
        console.print(Text(_one_line(note), style="yellow"), soft_wrap=True)


def _one_line(text: str) -> str:
    """A pack's words cannot move the cursor."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]+", " ", text)


def short_label(text: str, most: int = _LONGEST_LABEL) -> Text:
    label = Text(_one_line(text))
    label.truncate(most, overflow="ellipsis")
    return label


def aligned(header: Cells, rows: Sequence[Cells], lefts: Sequence[int] = (0,)) -> list[Text]:
    table = [[Text(cell, style="dim") if isinstance(cell, str) else cell for cell in header]]
    table += [[Text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows]
    widths = [max(cell_len(row[at].plain) for row in table) for at in range(len(header))]
    lines = []
    for row in table:
        line = Text()
        for at, (cell, width) in enumerate(zip(row, widths, strict=True)):
            room = " " * (width - cell_len(cell.plain))
            line += (
                Text.assemble(_GAP, cell, room) if at in lefts else Text.assemble(_GAP, room, cell)
            )
        line.rstrip()
        lines.append(line)
    return lines


def _keys_lined_up(lines: Sequence[Line]) -> list[str]:
    """Two spaces part a key from its row's words."""
    parts = [line.label.partition("  ") for line in lines]
    width = max((len(key) for key, gap, _ in parts if gap and len(key) < 8), default=0)
    return [f"{key:<{width}}{gap}{words}" if gap else key for key, gap, words in parts]


def _bars(chart: Chart, console: Console) -> list[Text]:
    lines, compared = chart.lines(), len(chart.odds) > 1
    at_least = chart.is_numeric and not compared
    sides = [short_label(side, 20).plain for side in chart.sides]
    header = ["", *(sides or ["Chance"]), *["At least"] * at_least, *["Change"] * chart.is_change]
    rows: list[list[str | Text]] = []
    left = 1 - chart.odds[0].refused
    for line, label in zip(lines, _keys_lined_up(lines), strict=True):
        row: list[str | Text] = [short_label(label, max(console.width - 40, 16))]
        row += [percent(chance) for chance in line.chances]
        if at_least:
            row.append("" if line.number is None else percent(left))
            left -= line.chances[0]
        rows.append(row + [change_in(line)] * chart.is_change)
    room = console.width - max(line.cell_len for line in aligned(header, rows)) - 1
    length = max(1, min(_LONGEST_BAR, room) // len(chart.odds) - len(_GAP))
    longest = max(max(line.chances) for line in lines)
    smooth = console.encoding.startswith("utf")
    for row, line in zip(rows, lines, strict=True):
        for chance, colour in zip(line.chances, _COLOURS, strict=False):
            row.append(Text(_bar(length * chance / longest, smooth), style=colour))
    bars = range(len(header), len(header) + len(chart.odds))
    table = aligned([*header, *(sides or [""])], rows, [0, *bars])
    if chart.is_numeric:
        table.append(Text(_one_line(chart.means)))
    return table


def _bar(length: Fraction, smooth: bool) -> str:
    whole, eighths = divmod(round(8 * length), 8)
    return ("█" * whole + _EIGHTHS[eighths]).rstrip() if smooth else "#" * round(length)


def change_in(line: Line) -> Text:
    change = line.chances[-1] - line.chances[0]
    if not change:
        return Text()
    return Text(f"{float(100 * change):+.2f}", style="green" if change > 0 else "red")


def _sweep(chart: Chart, width: int) -> list[Text]:
    """Whichever of cases and outcomes are fewer go across. Too many are continued below."""
    lines = chart.lines()
    names = list(chart.cases[0].point)
    points = [
        [*case.steps, *([pack] if pack else [])]
        for case in chart.cases
        for pack in chart.sides or [""]
    ]
    grid = [[percent(chance, 1) for chance in line.chances] for line in lines]
    grid = [["·" if cell == "0%" else cell for cell in row] for row in grid]
    labels = _keys_lined_up(lines)
    if chart.is_numeric:
        labels.append("Mean")
        grid.append([decimal(odds.mean) for odds in chart.odds])
    across = [short_label(re.sub("  +", ": ", label, count=1), 24) for label in labels]
    fits = sum(max(label.cell_len, 6) + len(_GAP) for label in across) + 16 <= width
    if fits or len(points) > 2 * len(lines):
        heads: list[str | Text] = [*names, *[""] * bool(chart.sides)]
        rows = [[*point, *cells] for point, *cells in zip(points, *grid, strict=True)]
        return _in_parts([*heads, *(label.plain for label in across)], rows, len(heads), width)
    turned: list[Cells] = [
        [short_label(label), *cells] for label, cells in zip(labels, grid, strict=True)
    ]
    return _in_parts(
        [f"{', '.join(names)} =" if names else "", *(", ".join(point) for point in points)],
        turned,
        1,
        width,
    )


def _figures(chart: Chart, width: int, as_grid: bool) -> list[Text]:
    """In a grid, the last swept input goes across, unless there are sides to go across."""
    names, cases = list(chart.cases[0].point), chart.cases
    if as_grid and len(names) > 1 and not chart.sides:
        across = list(dict.fromkeys(case.steps[-1] for case in cases))
        lines = (cases[at : at + len(across)] for at in range(0, len(cases), len(across)))
        rows = [[*row[0].steps[:-1], *(figure_words(c.odds[0]) for c in row)] for row in lines]
        header = [*names[:-2], f"{names[-2]} \\ {names[-1]}", *across]
        return _in_parts(header, rows, len(names) - 1, width)
    heads = [short_label(side, 24).plain for side in chart.sides] or [chart.figure_name]
    rows = [[*case.steps, *map(figure_words, case.odds)] for case in cases]
    return _in_parts([*names, *heads], rows, len(names), width)


def show_play(console: Console, tables: Sequence[PlayTable], in_full: bool) -> None:
    for table in tables:
        console.print()
        console.print(Text(_one_line(f"Best play: {table.words}"), style="bold"), soft_wrap=True)
        rows = [[*map(_one_line, row)] for row in table.in_words(Words())]
        hidden = 0 if in_full or len(rows) <= _MOST_PLAYS + 1 else len(rows) - _MOST_PLAYS
        header = [*map(_one_line, table.labels(Words())), "Answer"]
        shown = rows[: len(rows) - hidden]
        for line in aligned(header, shown, range(len(header))):
            console.print(line, soft_wrap=True)
        if hidden:
            console.print(Text(f"{_GAP}and {hidden:,} more lines; `--all` shows them", style="dim"))


def _in_parts(header: Cells, rows: Sequence[Cells], fixed: int, width: int) -> list[Text]:
    """The first `fixed` columns are in every part."""
    widths = [
        len(_GAP) + max(cell_len(str(row[at])) for row in (header, *rows))
        for at in range(len(header))
    ]
    parts: list[list[int]] = []
    for at in range(fixed, len(header)):
        if not parts or sum(widths[other] for other in parts[-1]) + widths[at] > width:
            parts.append(list(range(fixed)))
        parts[-1].append(at)
    lines: list[Text] = []
    for part in parts:
        lines += [Text()] * bool(lines)
        cut = [[row[at] for at in part] for row in rows]
        lines += aligned([header[at] for at in part], cut, range(fixed))
    return lines
