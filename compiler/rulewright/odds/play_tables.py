"""Best play as a player can use it: the answer, by the few things that it depends on."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import combinations, islice, permutations, product
from statistics import multimode
from typing import Any, NamedTuple, TypeAlias

from rulewright.odds.result import EARLIER, OPTIONS, Decision, natural_order
from rulewright.values.names import default_label
from rulewright.values.plain import Json, Value, to_json
from rulewright.wording.values import number, sentence, value_words
from rulewright.wording.vocabulary import Words

_MOST_ORDERS = 24
_MOST_HANDS = 4  # in one line
_MOST_COMPARED = 40  # of the earlier lines, for one that a value can share
_MOST_TRIED = 400_000  # states, over all the arrangements that are tried for one table
_FILLED_IN = re.compile(r"\{[^{}]*\}")
_COUNT = re.compile(r"count\((\w+), ([-\d.]+)\)")

_Column: TypeAlias = tuple[str, ...]  # a fact, or several that are added up
_Answers: TypeAlias = dict[tuple[Any, ...], tuple[Value, ...]]


class Run(NamedTuple):
    low: int | Fraction | None
    high: int | Fraction | None


Test: TypeAlias = Run | list[Value] | None  # None takes any value


class Line(NamedTuple):
    tests: tuple[Test, ...]
    answers: tuple[Value, ...]  # several only if the choice rests on something with no name


class PlayTable(NamedTuple):
    """The first line whose tests all hold has the answer. The last tests nothing."""

    name: str
    words: str
    columns: tuple[_Column, ...]
    lines: list[Line]
    facts: tuple[str, ...]  # all that a player knows, whether it matters or not

    def answers(self, facts: Mapping[str, Value]) -> tuple[Value, ...]:
        values = [_value(column, facts) for column in self.columns]
        return next(line.answers for line in self.lines if all(map(_holds, line.tests, values)))

    def labels(self, words: Words, known: Mapping[str, str] | None = None) -> list[str]:
        def label(fact: str) -> str:
            if fact.endswith(EARLIER):
                return label(fact.removesuffix(EARLIER)) + EARLIER
            if counted := _COUNT.fullmatch(fact):
                return words("count", label(counted[1]), _faces(fact))
            if commonest := re.fullmatch(r"commonest\((?:sorted\((.+)\)|(.+))\)", fact):
                return words("commonest", label(commonest[1] or commonest[2]))
            if not all(part.isidentifier() for part in re.split("[. ]", fact)):
                return fact
            field = fact.rpartition(".")[2]
            is_alone = sum(n.rpartition(".")[2] == field for c in self.columns for n in c) == 1
            return default_label(field if is_alone else fact.replace(".", " ")).lower()

        def added(column: _Column) -> str:
            faces = _faces(column[0])
            every_pool = {fact for fact in self.facts if faces and _faces(fact) == faces}
            if set(column) == every_pool:
                return words("showing", faces)
            return " + ".join((known or {}).get(fact) or label(fact) for fact in column)

        return [sentence(added(column)) for column in self.columns]

    def in_words(self, words: Words) -> list[list[str]]:
        rows = [
            [
                *(_test_words(test, words) for test in line.tests),
                f" {words('or')} ".join(value_words(one, words) for one in line.answers),
            ]
            for line in self.lines
        ]
        if self.columns:
            rows[-1][:-1] = [words("otherwise"), *[""] * (len(self.columns) - 1)]
        return rows

    def to_json(self) -> dict[str, Json]:
        def test(one: Run | list[Value]) -> Json:
            if isinstance(one, list):
                return to_json(tuple(one))
            ends = {"at_least": one.low, "at_most": one.high}
            return {name: to_json(end) for name, end in ends.items() if end is not None}

        rows: list[Json] = [
            {
                "when": {
                    " + ".join(column): test(one)
                    for column, one in zip(self.columns, line.tests, strict=True)
                    if one is not None
                },
                "answers": to_json(line.answers),
            }
            for line in self.lines
        ]
        return {"name": self.name, "words": self.words, "rows": rows}


def swept_tables(
    cases: Sequence[tuple[Mapping[str, Value], Sequence[Decision]]],
) -> list[PlayTable]:
    """Over all the cases of a sweep, each given as its swept inputs and its decisions."""
    changed = {
        name
        for point, decisions in cases
        for one in decisions
        for name, value in point.items()
        if one.facts.get(name, value) != value
    }
    names = {name: name + EARLIER * (name in changed) for point, _ in cases for name in point}
    return play_tables(
        (
            one._replace(facts=one.facts | {names[name]: value for name, value in point.items()})
            for point, decisions in cases
            for one in decisions
        ),
        [name for name in names if name not in changed],
    )


def play_tables(decisions: Iterable[Decision], kept: Sequence[str] = ()) -> list[PlayTable]:
    """One for each question. Of facts that tell the same, those that are `kept` are preferred."""
    asked: dict[tuple[str, str], list[Decision]] = {}
    for decision in decisions:
        words = _FILLED_IN.sub("…", decision.words)
        asked.setdefault((decision.name, words), []).append(decision)
    return [
        PlayTable(*question, *_shortest(_by_commonest(each, kept), kept), _facts(each))
        for question, each in asked.items()
    ]


def _facts(decisions: list[Decision]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for one in decisions for name in one.facts))


def _faces(fact: str) -> str:
    """Those that it counts, if it is a count of dice."""
    faces = counted[2] if (counted := _COUNT.fullmatch(fact)) else ""
    return re.sub(r"\.\.$", "+", faces).replace("..", "–")


def _by_commonest(decisions: list[Decision], kept: Sequence[str]) -> list[Decision]:
    """A hand has too many values to print. Its commonest item will do if that never costs anything.

    Any of several commonest must do. Of answers that tie, this may take another than the usual one.
    """
    needed = [name for (name,) in _needed(decisions, kept)]
    hands = [name for name in needed if type(decisions[0].facts.get(name)) is tuple]
    if not hands or OPTIONS in hands:
        return decisions
    good: dict[tuple[Any, ...], list[Value]] = {}
    briefs = []
    for one in decisions:
        facts = {name: one.facts.get(name) for name in needed}
        held = [hand if isinstance(hand := facts.pop(name), tuple) else () for name in hands]
        for items in product(*[multimode(hand) or [None] for hand in held]):
            brief = facts | {f"commonest({n})": item for n, item in zip(hands, items, strict=True)}
            so_far = good.setdefault(tuple(brief.values()), [one.answer, *one.as_good])
            so_far[:] = [answer for answer in so_far if answer in one.as_good]
            if not so_far:
                return decisions
            briefs.append(one._replace(facts=brief))
    return [one._replace(answer=good[tuple(one.facts.values())][0]) for one in briefs]


def _shortest(
    decisions: list[Decision], kept: Sequence[str]
) -> tuple[tuple[_Column, ...], list[Line]]:
    needed = _needed(decisions, kept)
    tried: list[tuple[tuple[_Column, ...], list[Line]]] = []
    for columns in islice(_arrangements(needed, decisions), 1 + _MOST_TRIED // len(decisions)):
        answers = _answers(columns, decisions)
        if not tried or all(len(each) == 1 for each in answers.values()):
            tried.append((columns, _with_a_default(list(_lines(answers)), len(columns))))
    return min(tried, key=lambda table: (len(table[1]), len(table[0])))


def _needed(decisions: list[Decision], kept: Sequence[str]) -> list[_Column]:
    """Leaves out each fact that the answer can do without, starting with those hardest to read."""
    values = {name: [one.facts.get(name) for one in decisions] for name in _facts(decisions)}
    varied = [name for name, each in values.items() if len(set(each)) > 1]
    given = [one.answer for one in decisions]
    needed: list[_Column] = [(name,) for name in varied]

    def doubts(columns: list[_Column]) -> int:
        states = [*zip(*[values[name] for (name,) in columns], strict=True)] or [()] * len(given)
        answers = Counter([state for state, _ in set(zip(states, given, strict=True))])
        return sum(map(answers.__getitem__, states))

    def worth(name: str) -> tuple[bool, bool, bool, int]:
        is_always_there = all(name in one.facts for one in decisions)
        is_plain = name.isidentifier() or bool(_COUNT.fullmatch(name))
        return is_always_there, name in kept, is_plain, -len(name)

    least = doubts(needed)
    for name in sorted(varied, key=worth):
        if doubts(fewer := [column for column in needed if column != (name,)]) == least:
            needed = fewer
    return needed


def _arrangements(
    needed: list[_Column], decisions: list[Decision]
) -> Iterator[tuple[_Column, ...]]:
    """The columns in several orders, and with any two numbers added up."""
    numbers = [c for c in needed if all(type(one.facts.get(c[0])) is int for one in decisions)]
    summed = (
        [a + b if column == a else column for column in needed if column != b]
        for a, b in combinations(numbers, 2)
    )
    for columns in (needed, *summed):
        yield from islice(permutations(columns), _MOST_ORDERS)


def _value(column: _Column, facts: Mapping[str, Any]) -> Any:
    return facts.get(column[0]) if len(column) == 1 else sum(facts[name] for name in column)


def _state(columns: Sequence[_Column], decision: Decision) -> tuple[Any, ...]:
    return tuple([_value(column, decision.facts) for column in columns])


def _answers(columns: Sequence[_Column], decisions: list[Decision]) -> _Answers:
    found: _Answers = {}
    for decision in decisions:
        so_far = found.setdefault(state := _state(columns, decision), (decision.answer,))
        if decision.answer not in so_far:
            found[state] = tuple(sorted((*so_far, decision.answer), key=natural_order))
    return found


def _lines(answers: _Answers) -> Iterator[Line]:
    """Values of the first column share a line where they agree in all that can come up."""
    state, answer = next(iter(answers.items()))
    if all(other == answer for other in answers.values()):
        yield Line((None,) * len(state), answer)
        return
    by_value: dict[Any, _Answers] = {}
    for state, answer in answers.items():
        by_value.setdefault(state[0], {})[state[1:]] = answer
    are_numbers = all(type(value) in (int, Fraction) for value in by_value)
    groups: list[tuple[list[Any], _Answers]] = []
    for value in sorted(by_value, key=natural_order):
        own = by_value[value]
        for values, theirs in groups[-1 if are_numbers else -_MOST_COMPARED :]:
            is_full = type(value) is tuple and len(values) == _MOST_HANDS
            if not is_full and all(
                theirs.get(state, answer) == answer for state, answer in own.items()
            ):
                values.append(value)
                theirs |= own
                break
        else:
            groups.append(([value], own))
    for place, (values, rest) in enumerate(groups):
        test: Test = values if len(groups) > 1 else None
        if test and are_numbers:
            is_lowest, is_highest = place == 0, place == len(groups) - 1
            is_one = len(values) == 1
            test = Run(
                None if is_lowest and not is_one else values[0],
                None if is_highest and not is_one else values[-1],
            )
        yield from (Line((test, *line.tests), line.answers) for line in _lines(rest))


def _with_a_default(lines: list[Line], width: int) -> list[Line]:
    """The answer that takes the most lines is left for last, where it needs only one."""
    answers = [line.answers for line in lines]
    counts = Counter(answers)
    usual = max(reversed(answers), key=lambda one: (counts[one], one[0] is False))
    return [*(line for line in lines if line.answers != usual), Line((None,) * width, usual)]


def _holds(test: Test, value: Any) -> bool:
    if isinstance(test, Run):
        return (test.low is None or test.low <= value) and (test.high is None or value <= test.high)
    return test is None or value in test


def _test_words(test: Test, words: Words) -> str:
    match test:
        case Run(low, high) if low is not None and high is not None:
            if low == high:
                return number(low)
            return (
                f"{number(low)}–{number(high)}"
                if low >= 0
                else words("to", number(low), number(high))
            )
        case Run(low, high):
            return f"≤{number(high or 0)}" if low is None else f"≥{number(low)}"
        case list():
            between = "; " if any(type(value) is tuple for value in test) else ", "
            return between.join(value_words(value, words) for value in test)
    return words("any_value")
