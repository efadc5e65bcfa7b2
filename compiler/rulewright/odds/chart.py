"""What a table, a chart or a plot of odds shows, whatever draws it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby, islice
from operator import truediv
from typing import Any, NamedTuple

from rulewright.odds.result import (
    UNLISTED,
    Distribution,
    in_order,
    is_beyond,
    label_of,
    margin_of_error,
    out_of,
    percent,
    weights_of,
)
from rulewright.values.plain import Step, words

_MOST_NUMBERS = 100
_MOST_WORDS = 120
_TAIL = 2000  # one roll in so many


class Case(NamedTuple):
    point: Mapping[str, Step]  # the inputs that are swept
    odds: Sequence[Distribution]  # one for each side

    @property
    def steps(self) -> list[str]:
        return [words(step) for step in self.point.values()]


class Line(NamedTuple):
    """An outcome, or several that are shown together, with a chance for each of `Chart.odds`."""

    label: str
    chances: list[Fraction]
    number: Fraction | None = None  # the least that it holds


class _Row(NamedTuple):
    value: Any
    weights: list[int]


_Group = tuple[str, list[_Row]]  # its label is for more than one row


@dataclass(frozen=True)
class Chart:
    """`sides` names what is set side by side, such as ("Old", "New"), if anything is."""

    title: str
    cases: Sequence[Case]
    sides: Sequence[str] = ()
    in_full: bool = False  # no outcomes are shown together
    is_change: bool = False  # its sides are one thing, before and after

    @property
    def odds(self) -> list[Distribution]:
        return [odds for case in self.cases for odds in case.odds]

    @property
    def is_numeric(self) -> bool:
        return any(self.odds) and all(odds.mean is not None for odds in self.odds if odds)

    @property
    def has_figures(self) -> bool:
        return any(self.odds) and all(figure(odds) is not None for odds in self.odds if odds)

    @property
    def figure_name(self) -> str:
        return "Chance" if all(is_test(odds) for odds in self.odds if odds) else "Mean"

    @property
    def means(self) -> str:
        """Of a single case, in a line."""
        means = [decimal(odds.mean) or "none" for odds in self.odds]
        if self.is_change or not self.sides:
            return f"Mean {' → '.join(means)}"
        return "Mean " + ", ".join(f"{m} for {s}" for m, s in zip(means, self.sides, strict=True))

    @property
    def notes(self) -> list[str]:
        notes = [f"Refused: {reason}" for odds in self.odds for reason in odds.reasons]
        if cut_off := max(odds.cut_off for odds in self.odds):
            share = "up to " * (len({odds.cut_off for odds in self.odds}) > 1) + percent(cut_off)
            notes.append(
                f"Cut off: in {share} of rolls a `limit` left a call unmade. "
                "They count as they stood then."
            )
        if samples := self.odds[0].samples:
            seen = [chance for odds in self.odds for chance in odds.values()]
            error = max(margin_of_error(chance, samples) for chance in [*seen, Fraction()])
            notes.append(
                f"Estimated from {samples:,} rolls: each chance is within ±{100 * error:.2g} "
                "percentage points, 19 times in 20."
            )
        return list(dict.fromkeys(notes))

    @property
    def notes_on_figures(self) -> list[str]:
        """For where no line shows the refused rolls."""
        if not any(shares := {odds.refused for odds in self.odds}):
            return []
        share = "up to " * (len(shares) > 1) + percent(max(shares))
        how = "They count against a chance" if self.figure_name == "Chance" else "A mean omits them"
        return [f"Refused: {share} of rolls. {how}."]

    def lines(self) -> list[Line]:
        """There may be a million outcomes, so they stay whole weights until they are grouped."""
        numeric, found = self.is_numeric, self._rows()
        if self.in_full or len(found) < 2:
            groups = [("", [row]) for row in found]
        else:
            totals = [out_of(odds) for odds in self.odds]
            groups = _fewer_numbers(found, totals) if numeric else _fewer_words(found, totals)
        lines = [
            Line(
                self._label(rows[0]) if len(rows) == 1 else label,
                [_chance(rows, at, odds) for at, odds in enumerate(self.odds)],
                rows[0].value if numeric else None,
            )
            for label, rows in groups
        ]
        if any(odds.beyond for odds in self.odds):
            lines.append(Line("beyond", [odds.beyond for odds in self.odds]))
        if any(odds.refused for odds in self.odds):
            lines.append(Line("refused", [odds.refused for odds in self.odds]))
        return lines

    def _rows(self) -> list[_Row]:
        each = [weights_of(odds) for odds in self.odds]
        if len({type(value) is bool for weights in each for value in islice(weights, 1)}) > 1:
            # To Python `yes` is 1 and `no` is 0, so beside numbers they go by their words.
            each = [{words(v) if type(v) is bool else v: w for v, w in x.items()} for x in each]
        try:
            every = in_order({v: None for weights in each for v in weights}, self.odds[-1])
        except TypeError:  # the sides are of different types
            sides = (in_order(weights, odds) for weights, odds in zip(each, self.odds, strict=True))
            every = list({value: None for side in sides for value in side})
        return [_Row(value, [weights.get(value, 0) for weights in each]) for value in every]

    def _label(self, row: _Row) -> str:
        """A key's words may differ from one pack to the other."""
        seen = [odds for odds, weight in zip(self.odds, row.weights, strict=True) if weight]
        first, *others = dict.fromkeys(label_of(odds, row.value) for odds in seen)
        between = " → " if self.is_change else " / "
        return between.join([first, *(label.removeprefix(f"{row.value}  ") for label in others)])


def _chance(rows: list[_Row], at: int, odds: Distribution) -> Fraction:
    weight = sum(row.weights[at] for row in rows)
    if not weight and odds.beyond and any(is_beyond(odds, row.value) for row in rows):
        return UNLISTED
    return Fraction(weight, out_of(odds))


def figure(odds: Distribution) -> Fraction | None:
    """The one number that stands for the odds: the chance of `yes`, or the mean."""
    return odds[True] if is_test(odds) else odds.mean


def is_test(odds: Distribution) -> bool:
    return {type(value) for value in weights_of(odds)} == {bool}


def figure_words(odds: Distribution) -> str:
    return percent(odds[True], 1) if is_test(odds) else decimal(odds.mean) or "·"


def decimal(number: Fraction | None) -> str:
    return "" if number is None else f"{float(number):,.2f}".rstrip("0").rstrip(".")


def point_words(point: Mapping[str, Step]) -> str:
    return " ".join(f"{name}={words(step)}" for name, step in point.items())


def _tail(rows: list[_Row], totals: list[int]) -> int:
    """How many of the first rows hardly ever come up, if that is enough to be worth hiding."""
    left = [total // _TAIL for total in totals]
    for count, row in enumerate(rows):
        left = [room - weight for room, weight in zip(left, row.weights, strict=True)]
        if min(left) < 0:
            return count if count > 4 else 0
    return 0


def _fewer_numbers(rows: list[_Row], totals: list[int]) -> list[_Group]:
    start, end = _tail(rows, totals), len(rows) - _tail(rows[::-1], totals)
    if start >= end:
        start, end = 0, len(rows)
    low, middle, high = rows[:start], rows[start:end], rows[end:]
    runs = [[row] for row in middle]
    if len(middle) > _MOST_NUMBERS:
        over, under = _round_width(middle[-1].value - middle[0].value).as_integer_ratio()
        runs = [list(run) for _, run in groupby(middle, lambda row: row.value * under // over)]
    return [
        *([(f"{low[-1].value} or less", low)] if low else []),
        *[(f"{run[0].value} to {run[-1].value}", run) for run in runs],
        *([(f"{high[0].value} or more", high)] if high else []),
    ]


def _round_width(span: Fraction | int) -> Fraction:
    widths = (Fraction(10) ** power * step for power in range(-16, 17) for step in (1, 2, 5))
    return next(width for width in widths if span / width <= _MOST_NUMBERS // 2)


def _fewer_words(rows: list[_Row], totals: list[int]) -> list[_Group]:
    if len(rows) <= _MOST_WORDS:
        return [("", [row]) for row in rows]
    by_chance = sorted(
        range(len(rows)), key=lambda at: -max(map(truediv, rows[at].weights, totals))
    )
    shown, rest = sorted(by_chance[: _MOST_WORDS // 2]), by_chance[_MOST_WORDS // 2 :]
    others = f"({len(rest):,} others)", [rows[at] for at in rest]
    return [*(("", [rows[at]]) for at in shown), others]
