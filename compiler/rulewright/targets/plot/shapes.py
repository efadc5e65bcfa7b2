"""Laying a chart out as boxes, lines and words."""

from __future__ import annotations

import math
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from rulewright.odds.chart import Chart, Line, decimal, figure, figure_words, point_words
from rulewright.odds.result import percent

WIDTH = 460.0
# Okabe and Ito's colours, which people with any colour blindness can tell apart.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
# From dark blue through green to orange, so that neighbours in a series look alike.
_SERIES = ((44, 32, 120), (0, 114, 178), (0, 158, 115), (230, 159, 0), (200, 50, 20))
_TINTS = ((238, 245, 250), (110, 175, 215), (0, 70, 125))
_GRID = "#dddddd"
_LEFT, _TOP, _BOTTOM = 30.0, 10.0, 220.0
_LETTER = 4.4  # a generous width, at the size of the labels
_MOST_CURVES = 24


@dataclass
class _Canvas:
    height: float = _BOTTOM + 30
    shapes: list[dict[str, Any]] = field(default_factory=list)
    legend: list[dict[str, Any]] = field(default_factory=list)

    def box(self, x: float, y: float, width: float, height: float, colour: str) -> None:
        self.shapes.append({"kind": "box", "at": (x, y), "size": (width, height), "colour": colour})

    def line(self, points: Sequence[tuple[float, float]], pen: dict[str, Any]) -> None:
        self.shapes.append({"kind": "line", "points": points, **pen})

    def words(
        self, x: float, y: float, words: str, align: str = "centre", colour: str = "#222"
    ) -> None:
        self.shapes.append(
            {"kind": "words", "at": (x, y), "words": words, "align": align, "colour": colour}
        )


def _pen(colour: str, thickness: float) -> dict[str, Any]:
    return {"colour": colour, "thickness": thickness}


def drawing(chart: Chart, figures: bool = False) -> dict[str, Any]:
    """With `figures`, or over two swept inputs, it has only each case's mean or chance."""
    canvas, lines, notes = _Canvas(), chart.lines(), chart.notes
    is_spread = chart.is_numeric and len(lines) > 8
    is_plane = len(chart.cases[0].point) == 2 and len(chart.cases) > 1 and not chart.sides
    if is_plane and chart.has_figures:
        _plane(canvas, chart)
    elif figures:
        _means(canvas, chart)
    elif len(chart.cases) > 1 and is_spread:
        is_tangle = bool(chart.sides) or len(chart.cases) > _MOST_CURVES
        if is_tangle:
            _means(canvas, chart)
        else:
            _curves(canvas, chart, lines)
    elif len(chart.cases) > 1:
        _stacks(canvas, chart, lines)
    else:
        (_columns if chart.is_numeric else _bars)(canvas, lines)
        canvas.legend = _side_legend(chart)
        if chart.is_numeric:
            notes = [chart.means, *notes]
    return {"title": chart.title, "width": WIDTH, "notes": notes, **vars(canvas)}


def _side_legend(chart: Chart) -> list[dict[str, Any]]:
    pairs = zip(chart.sides, _colours(len(chart.sides)), strict=True)
    return [{"words": _short(side), **_pen(colour, 6)} for side, colour in pairs]


def _short(label: str, most: int = 48) -> str:
    return label if len(label) <= most else textwrap.wrap(label, most - 1)[0] + "…"


def _bars(canvas: _Canvas, lines: list[Line]) -> None:
    left = 6 + _LETTER * max(len(_short(line.label)) for line in lines)
    longest = max(max(line.chances) for line in lines)
    y = 0.0
    for line in lines:
        canvas.words(left - 6, y + 6 * len(line.chances), _short(line.label), "right")
        for chance, colour in zip(line.chances, _colours(len(line.chances)), strict=True):
            length = (WIDTH - left - 36) * float(chance / longest)
            canvas.box(left, y, length, 11, colour)
            canvas.words(left + length + 4, y + 5.5, percent(chance, 1), "left")
            y += 12
        y += 4
    canvas.height = y


def _axes(canvas: _Canvas, highest: Fraction, labels: Sequence[str], caption: str = "") -> float:
    """Rules the plot and labels its places. Gives the height of a chance of 1."""
    _, top = _rules(canvas, Fraction(), 100 * highest, "%")
    _places(canvas, labels, caption)
    return 100 * (_BOTTOM - _TOP) / top


def _rules(canvas: _Canvas, low: Fraction, high: Fraction, unit: str = "") -> tuple[float, float]:
    """Rules the plot at round figures. Gives those of its bottom and its top."""
    steps = (step * Fraction(10) ** power for power in range(-7, 17) for step in (1, 2, 5))
    step = next(step for step in steps if (high - low or 1) / step <= 6)
    first = math.floor(low / step)
    last = max(first + 1, math.ceil(high / step))
    for rule in range(first, last + 1):
        y = _BOTTOM - (_BOTTOM - _TOP) * (rule - first) / (last - first)
        canvas.line([(_LEFT, y), (WIDTH, y)], _pen(_GRID if rule else "#555555", 0.5))
        canvas.words(_LEFT - 4, y, f"{float(step * rule):g}{unit}", "right")
    return float(step * first), float(step * last)


def _places(canvas: _Canvas, labels: Sequence[str], caption: str) -> None:
    widest = 6 + _LETTER * sorted(map(len, labels))[max(0, len(labels) - 3)]
    every = math.ceil(widest * len(labels) / (WIDTH - _LEFT))
    taken = -math.inf
    for at in range(0, len(labels), every):
        x, reach = _x(at, len(labels)), _LETTER * len(labels[at]) / 2
        if x - reach > taken:
            canvas.words(x, _BOTTOM + 9, labels[at])
            taken = x + reach
    canvas.words((_LEFT + WIDTH) / 2, _BOTTOM + 23, caption)
    canvas.height -= 0 if caption else 14


def _x(place: int, places: int) -> float:
    return _LEFT + (WIDTH - _LEFT) * (place + 0.5) / places


def _tick(line: Line) -> str:
    label = line.label
    if label.endswith(" or less"):
        return f"≤{label.removesuffix(' or less')}"
    return label.replace(" or more", "+").replace(" to ", " to " if "-" in label else "–")


def _columns(canvas: _Canvas, lines: list[Line]) -> None:
    scale = _axes(canvas, max(max(line.chances) for line in lines), [_tick(n) for n in lines])
    sides = len(lines[0].chances)
    width = 0.8 * (WIDTH - _LEFT) / max(len(lines), 5) / sides
    for at, line in enumerate(lines):
        for side, chance in enumerate(line.chances):
            x, height = _x(at, len(lines)) + width * (side - sides / 2), scale * float(chance)
            canvas.box(x, _BOTTOM - height, width, height, _colours(sides)[side])
            if width > 18:
                canvas.words(x + width / 2, _BOTTOM - height - 6, percent(chance, 1))


def _colours(count: int) -> Sequence[str]:
    return _COLOURS[:count] if count < 7 else [_shade(at / (count - 1)) for at in range(count)]


def _curves(canvas: _Canvas, chart: Chart, lines: list[Line]) -> None:
    """For a spread of numbers: a line for each case."""
    scale = _axes(canvas, max(max(line.chances) for line in lines), [_tick(n) for n in lines])
    for at, (case, colour) in enumerate(zip(chart.cases, _colours(len(chart.cases)), strict=True)):
        canvas.legend.append({"words": point_words(case.point), **_pen(colour, 2)})
        heights = [_BOTTOM - scale * float(line.chances[at]) for line in lines]
        canvas.line([(_x(n, len(lines)), y) for n, y in enumerate(heights)], _pen(colour, 1.6))


def _means(canvas: _Canvas, chart: Chart) -> None:
    """The figure of each case, in a line for each side."""
    unit, scale = ("%", 100) if chart.figure_name == "Chance" else ("", 1)
    means = [scale * mean for odds in chart.odds if (mean := figure(odds)) is not None]
    low, high = _rules(canvas, min(Fraction(), *means), max(Fraction(), *means), unit)
    caption = ", by ".join(filter(None, [chart.figure_name, ", ".join(chart.cases[0].point)]))
    _places(canvas, [", ".join(case.steps) for case in chart.cases], caption)
    canvas.legend = _side_legend(chart)
    for side, colour in enumerate(_colours(len(chart.sides) or 1)):
        path = [
            (
                _x(at, len(chart.cases)),
                _BOTTOM - (_BOTTOM - _TOP) * (scale * mean - low) / (high - low),
            )
            for at, case in enumerate(chart.cases)
            if (mean := figure(case.odds[side])) is not None
        ]
        if len(path) > 1:
            canvas.line(path, _pen(colour, 1.6))
        for x, y in path:
            canvas.box(x - 2, y - 2, 4, 4, colour)


def _plane(canvas: _Canvas, chart: Chart) -> None:
    """Over two inputs: the first goes down and the second across, darker where more."""
    down, across = (list(dict.fromkeys(case.steps[at] for case in chart.cases)) for at in (0, 1))
    names, found = list(chart.cases[0].point), [figure(odds) for odds in chart.odds]
    known = [one for one in found if one is not None]
    low, high = (0, 1) if chart.figure_name == "Chance" else (min(known), max(known))
    left = 8 + _LETTER * max(len(_short(label, 24)) for label in (names[0], *down))
    width, height, top = min(60, (WIDTH - left) / len(across)), max(4, min(20, 480 / len(down))), 28
    canvas.words(left + width * len(across) / 2, 5, names[1], colour="#555555")
    canvas.words(left - 6, top - 8, _short(names[0], 24), "right", "#555555")
    longest = 4 + _LETTER * max(len(_short(label, 12)) for label in across)
    for at in range(0, len(across), math.ceil(longest / width)):
        canvas.words(left + width * (at + 0.5), top - 8, _short(across[at], 12))
    for at in range(0, len(down), math.ceil(10 / height)):
        canvas.words(left - 6, top + height * (at + 0.5), _short(down[at], 24), "right")
    written = [figure_words(odds) for odds in chart.odds]
    has_room = height >= 11 and width >= _LETTER * max(map(len, written))
    for case, one, words in zip(chart.cases, found, written, strict=True):
        x, y = left + width * across.index(case.steps[1]), top + height * down.index(case.steps[0])
        depth = 0.0 if one is None else float((one - low) / (high - low or 1))
        canvas.box(x, y, width - 0.6, height - 0.6, _shade(depth, _TINTS))
        if has_room:
            canvas.words(
                x + width / 2, y + height / 2, words, colour="#fff" if depth > 0.6 else "#222"
            )
    ends = [
        percent(Fraction(end), 0) if chart.figure_name == "Chance" else decimal(Fraction(end))
        for end in (low, high)
    ]
    canvas.legend = [
        {"words": f"{chart.figure_name} {end}", **_pen(_shade(depth, _TINTS), 6)}
        for depth, end in enumerate(ends)
    ]
    canvas.height = top + height * len(down)


def _stacks(canvas: _Canvas, chart: Chart, lines: list[Line]) -> None:
    """For any other sweep: a column for each case, shared out among the outcomes."""
    sides, points = len(chart.sides) or 1, [case.point for case in chart.cases]
    caption = ", ".join(points[0]) + f" ({' beside '.join(chart.sides)})" * bool(chart.sides)
    scale = _axes(canvas, Fraction(1), [", ".join(case.steps) for case in chart.cases], caption)
    width = 0.85 * (WIDTH - _LEFT) / max(len(points), 4) / sides
    tops = [_BOTTOM] * len(chart.odds)
    for line, colour in zip(lines, _colours(len(lines)), strict=True):
        canvas.legend.append({"words": _short(line.label, 30), **_pen(colour, 6)})
        for at, chance in enumerate(line.chances):
            if not (height := scale * float(chance)):
                continue
            x = _x(at // sides, len(points)) + width * (at % sides - sides / 2)
            tops[at] -= height
            canvas.box(x, tops[at], 0.96 * width, max(height - 0.5, height / 2), colour)
            if height > 11 and width > 22:
                canvas.words(
                    x + width / 2, tops[at] + height / 2, percent(chance, 0), colour="#fff"
                )


def _shade(share: float, stops: Sequence[tuple[int, int, int]] = _SERIES) -> str:
    place = min(int(share * (len(stops) - 1)), len(stops) - 2)
    part = share * (len(stops) - 1) - place
    mixed = (round(a + (b - a) * part) for a, b in zip(*stops[place : place + 2], strict=True))
    return "#" + "".join(f"{channel:02x}" for channel in mixed)
