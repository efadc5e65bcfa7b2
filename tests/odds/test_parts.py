"""Folding an independent part changes no chance."""

import random
from fractions import Fraction

import pytest

import rulewright
from rulewright.check import check_text
from rulewright.core.program import Program
from rulewright.odds.plan import parts


def pool(rng, depth=2):
    found = f"{rng.randint(0, 3)}d{rng.choice([1, 2, 3, 4, 'F'])}"
    for _ in range(rng.randint(0, depth)):
        name = rng.choice(["highest", "lowest", "drop_lowest", "reroll", "explode", "compound"])
        more = [", 1", ", 3..", ", [1, 3]"] if "est" not in name else [", 0", ", 2", ", 5"]
        found = f"{name}({found}{rng.choice(more + [''] * (name != 'reroll'))})"
    return found


def number(rng, depth=2):
    if not depth or rng.random() < 0.3:
        return rng.choice([f"sum({pool(rng)})", f"count({pool(rng)}, 2..)", str(rng.randint(0, 3))])
    form = rng.choice(["(A + B)", "(A - B)", "A * B", "min(A, B)", "max(A, B)", "round_up(A / B)"])
    return form.replace("A", number(rng, depth - 1)).replace("B", number(rng, 0))


def folded(expression):
    checked = check_text(f"formula it = {expression}")
    return not checked.errors and parts.Parts().of_value(Program.of(checked.model).rule("it"))


def test_random_parts_have_the_odds_of_their_plans(monkeypatch):
    rng = random.Random(0)
    every = [number(rng) + rng.choice(["", " > 2", " != d3", " % 3"]) for _ in range(300)]
    found = {expression: odds for expression in every if (odds := folded(expression))}
    monkeypatch.setattr(parts.Parts, "of", lambda *_: None)
    for expression, odds in found.items():
        chances = {value: Fraction(ways, sum(odds.values())) for value, ways in odds.items()}
        assert dict(rulewright.loads("").odds(expression)) == chances, expression
    assert len(found) > 80


@pytest.mark.parametrize(
    ("expression", "refused"),
    [("round_down(6 / (d3 - 1))", Fraction(1, 3)), ("d2 * 3000000000 * 3000000", Fraction(1, 2))],
)
def test_what_may_be_refused_is_planned(expression, refused):
    assert rulewright.loads("").odds(expression).refused == refused


def test_parts_that_nothing_depends_on_cost_little(monkeypatch):
    monkeypatch.setattr(rulewright.base.limits, "ODDS_WORK", 100_000)
    unused = "".join(f"  let _v{n} = {200 + n}d20 + 1\n" for n in range(100))
    assert rulewright.loads(f"effect it:\n{unused}  give 2d6 + 1").odds("it").mean == 8
