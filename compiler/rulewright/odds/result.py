"""The answer to a question, as the library gives it."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Collection, ItemsView, Iterator, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cached_property, partial
from itertools import chain
from typing import Any, NamedTuple

from rulewright.model.pack import Entity
from rulewright.odds.beyond import Beyond, may_be, unlisted
from rulewright.odds.dice.weights import gathered
from rulewright.values.plain import Duration, Json, Member, Value, to_json, words
from rulewright.wording.answers import Naming

_DIGITS = re.compile(r"(\d+)")
EARLIER = "′"  # after the name of a fact that its variable no longer holds
OPTIONS = "the options"  # a fact, if they vary and have no name
UNLISTED = Fraction(0)  # counts for nothing in a chart, but is `beyond` and not impossible


class Snapshot(NamedTuple):
    """An entity as a result: its JSON, as text, and a few words for it."""

    json: str
    label: str

    def __str__(self) -> str:
        return self.label


def snapshot(kind: Entity, data: dict[str, Any]) -> Snapshot:
    """From an entity's JSON. It is labelled by what differs from a new one of its kind."""
    notable = [str(data["id"])] * (data["id"] is not None)
    for name, field in kind.stored.items():
        usual = to_json(field.default.value) if field.default else ...
        entries = data[name].items() if field.per else [(name, data[name])]
        notable += [f"{key} {json.dumps(value)}" for key, value in entries if value != usual]
    notable += data["conditions"]
    return Snapshot(json.dumps(data, ensure_ascii=False), f"{kind.label}({', '.join(notable)})")


class Decision(NamedTuple):
    """The best answer to one question, when things stand as `facts` has them by their names."""

    name: str
    words: str
    facts: dict[str, Value]
    answer: Value
    usual: Value
    options: tuple[Value, ...]
    as_good: tuple[Value, ...]  # the answer, and any that tie with it


class Outcome(NamedTuple):
    """One line of the odds: its `name` in JSON and CSV, and its `label` for people."""

    value: Any
    name: str
    label: str
    chance: Fraction


class Distribution(Mapping[Any, Fraction]):
    """Each value that can come up, in order, with its chance as a `Fraction`.

    Values are plain: `7`, `True`, `"Storm"`, a member's slug, `"3 days"`, `None`, or a tuple for
    a list. Looking up one that cannot come up gives 0, but the odds of a table's keys know
    no other values, and one that may be `beyond` is a `KeyError` too. The chances, `refused` and
    `beyond` add up to 1.
    """

    def __init__(
        self,
        weights: Mapping[Any, int],
        out_of: int,
        naming: Callable[[], Naming] = Naming,
        reasons: tuple[str, ...] = (),
        samples: int | None = None,
        cut_off: int = 0,
        beyond: Beyond | None = None,
        decisions: Callable[[], Sequence[Decision]] = tuple,
    ) -> None:
        self._cut_off, self._beyond = cut_off, beyond or Beyond({})
        self._find_decisions = decisions
        self._weights = weights
        self._out_of = out_of
        self._find_naming = naming
        self.reasons = reasons
        """Why rolls may be refused."""
        self.samples = samples
        """None if the odds are exact, or else the number of rolls that they are estimated from."""

    @cached_property
    def decisions(self) -> Sequence[Decision]:
        """With best play, the answer to each question in each state that it can be asked in."""
        return self._find_decisions()

    @cached_property
    def _naming(self) -> Naming:
        return self._find_naming()

    @cached_property
    def _plain(self) -> Mapping[Any, int]:
        weights = self._weights
        if _are_whole(weights):
            values = sorted(weights)
            return weights if values == [*weights] else {one: weights[one] for one in values}
        return {_plain(value): weights[value] for value in in_order(weights, self)}

    def items(self) -> ItemsView[Any, Fraction]:
        weights = self._plain.values()
        chances = {weight: Fraction(weight, self._out_of) for weight in set(weights)}
        return dict(zip(self._plain, map(chances.__getitem__, weights), strict=True)).items()

    def __getitem__(self, value: Any) -> Fraction:
        weight = self._plain.get(_plain(value), 0)
        if not weight and is_beyond(self, value):
            raise KeyError(f"{unlisted(value)}, as in of='value == …'")
        if not weight and (keys := self._naming.labels) and value not in keys:
            raise KeyError(
                f"{value!r} is no row's key, such as {next(iter(keys))!r};"
                ' for other odds, give of="value" or of="total"'
            )
        return Fraction(weight, self._out_of)

    def __reduce__(self) -> tuple[Any, ...]:
        naming = partial(Naming, *self._naming)
        more = (
            self.reasons,
            self.samples,
            self._cut_off,
            self._beyond,
            partial(tuple, self.decisions),
        )
        return type(self), (dict(self._weights), self._out_of, naming, *more)

    def __contains__(self, value: object) -> bool:
        return _plain(value) in self._plain

    def __iter__(self) -> Iterator[Any]:
        return iter(self._plain)

    def __len__(self) -> int:
        return len(self._weights)

    def get(self, value: Any, /, default: Any = None) -> Any:
        return (
            Fraction(weight, self._out_of)
            if (weight := self._plain.get(_plain(value)))
            else default
        )

    def __repr__(self) -> str:
        lines = [f"{value!r}: {exactly(chance)}" for value, chance in self.items()]
        shares = "".join([f", {name}={share}" for name, share in self._shares().items()])
        return f"Odds({{{', '.join(lines)}}}{shares})"

    def _shares(self) -> dict[str, str]:
        shares = {"refused": self.refused, "beyond": self.beyond, "cut_off": self.cut_off}
        return {name: exactly(share) for name, share in shares.items() if share}

    @cached_property
    def refused(self) -> Fraction:
        """The share of rolls that a resolver would refuse."""
        return 1 - Fraction(sum(self._weights.values()) + self._beyond.weight, self._out_of)

    @property
    def cut_off(self) -> Fraction:
        """The chance that a `limit` left some call unmade. Those rolls still have their values."""
        return Fraction(self._cut_off, self._out_of)

    @property
    def beyond(self) -> Fraction:
        """For a count with no bound, the chance of the values that are too rare to be listed."""
        return Fraction(self._beyond.weight, self._out_of)

    @cached_property
    def mean(self) -> Fraction | None:
        """Over the rolls that are not refused. None unless every value is a number."""
        if not self._weights or any(type(value) not in (int, Fraction) for value in self._weights):
            return None
        tops = [value.numerator * weight for value, weight in self._weights.items()]
        by_bottom = gathered([value.denominator for value in self._weights], tops)
        total = sum([Fraction(top, bottom) for bottom, top in by_bottom.items()])
        counted = sum(self._weights.values()) + self._beyond.weight
        return Fraction(total + self._beyond.total, counted)

    def at_least(self, number: int | Fraction) -> Fraction:
        """The chance of this number or a greater one."""
        weights = self._weights.items()
        found = sum(w for value, w in weights if type(value) in (int, Fraction) and value >= number)
        return Fraction(found + self._beyond.at_least(number), self._out_of)

    def to_json(self) -> dict[str, Any]:
        """As one case of `rulewright odds --json` has them."""
        data: dict[str, Any] = {"odds": {o.name: exactly(o.chance) for o in outcomes(self)}}
        data |= self._shares()
        if self.mean is not None:
            data["mean"] = exactly(self.mean)
        if self.samples:
            errors = {o.name: margin_of_error(o.chance, self.samples) for o in outcomes(self)}
            data["estimate"] = {"samples": self.samples, "error": errors}
        return data


# The rest is for the compiler's own tables and charts, and no part of the library.


def outcomes(odds: Distribution) -> list[Outcome]:
    return [
        Outcome(
            value, _name(value), label_of(odds, value), Fraction(odds._weights[value], odds._out_of)
        )
        for value in in_order(odds._weights, odds)
    ]


def in_order(values: Collection[Any], odds: Distribution) -> list[Any]:
    kinds = set(map(type, values))
    if kinds == {bool} or _are_whole(values):
        return sorted(values, reverse=bool in kinds)
    if kinds <= {int, Fraction}:
        return sorted(values, key=lambda value: (float(value), value))  # few need the slow test
    places = odds._naming.places if str in kinds else {}
    last = max(places.values(), default=0) + 1
    return sorted(values, key=lambda value: (places.get(value, last), natural_order(value)))


def _are_whole(values: Collection[Any]) -> bool:
    """Whether all are whole numbers, or all are lists of them."""
    kinds = set(map(type, values))
    return (set(map(type, chain.from_iterable(values))) if kinds == {tuple} else kinds) <= {int}


def is_beyond(odds: Distribution, value: Any) -> bool:
    return any(may_be(_plain(shape), _plain(value)) for shape in odds._beyond.shapes)


def label_of(odds: Distribution, value: Any) -> str:
    return odds._naming.labels.get(value) or words(value) or "(nothing)"


def weights_of(odds: Distribution) -> Mapping[Any, int]:
    return odds._weights


def out_of(odds: Distribution) -> int:
    return odds._out_of


def naming_of(odds: Distribution) -> Naming:
    return odds._naming


def margin_of_error(share: Fraction, samples: int) -> float:
    """How far the 95% Wilson interval reaches from a share that was seen in so many rolls."""
    z, p = 1.96, float(share)
    spread = z * (p * (1 - p) / samples + (z / samples / 2) ** 2) ** 0.5
    return float(f"{(spread + abs(0.5 - p) * z * z / samples) / (1 + z * z / samples):.2g}")


def exactly(number: Fraction) -> str:
    """`str` refuses numbers of more than 4,300 digits, and `Decimal` does not."""
    top, bottom = Decimal(number.numerator), Decimal(number.denominator)
    return str(top) if bottom == 1 else f"{top}/{bottom}"


def percent(chance: Fraction, places: int = 2) -> str:
    """Never rounds a possible thing to 0% or an uncertain one to 100%."""
    least = 10.0**-places
    if chance in (0, 1) and chance is not UNLISTED:
        return f"{100 * chance}%"
    if 100 * chance < least / 2:
        return f"<{least:.{places}f}%"
    if 100 * (1 - chance) <= least / 2:
        return f">{100 - least:.{places}f}%"
    return f"{float(100 * chance):.{places}f}%"


def natural_order(value: Any) -> Any:
    """Numbers ascend, `yes` is before `no`, "9 coins" is before "10 coins", and `none` is last."""
    match value:
        case None:
            return (1,)
        case bool():
            return (0, not value)
        case str():
            return (0, [(len(run) * (at % 2), run) for at, run in enumerate(_DIGITS.split(value))])
        case Duration():
            return (0, value.length)
        case Snapshot():
            return natural_order(value.label)
        case tuple():
            return (0, [natural_order(item) for item in value])
    return (0, value)


def _plain(value: Any) -> Any:
    if type(value) in (int, bool):
        return value
    match value:
        case Member():
            return value.slug
        case Duration():
            return words(value)
        case Snapshot():
            return value.json
        case tuple() | list():
            return tuple(map(_plain, value))
    return getattr(value, "_slug", value)


def _json(value: Any) -> Json:
    if isinstance(value, Snapshot):
        return json.loads(value.json)  # type: ignore[no-any-return]
    return [_json(item) for item in value] if isinstance(value, tuple) else to_json(value)


def _name(value: Any) -> str:
    if type(value) is int:
        return str(value)
    data = _json(value)
    return data if isinstance(data, str) else json.dumps(data, ensure_ascii=False)
