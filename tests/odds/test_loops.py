"""Loops and counts with no bound, against figures that were worked out apart from the engine."""

from fractions import Fraction

import pytest

import rulewright
from rulewright import odds
from rulewright.base import limits
from rulewright.check import check_text

WAIT = """
entity Log:
  days: 0.. = 0
effect tick(log: Log):
  log.days += 1
effect wait(log: Log):
  track tries = 1
  track coins = 0
  while d6 < 6:
    tries += 1
    coins += d2 - 1
    tick(log)
  give tries
effect nested:
  track throws = 0
  until d2 == 1:
    while d3 > 1: throws += 1
  give throws
effect spending:
  track gold = 10
  until d2 == 1: gold -= 2
  give gold
effect tiring:
  track tries = 0
  while d2 == 1 or (tries < 2 and d2 == 1): tries += 1
  give tries
"""


@pytest.fixture(scope="module")
def pack():
    return rulewright.loads(WAIT)


def test_a_count_is_listed_until_a_millionth_is_left(pack):
    tries = pack.odds("wait")
    assert dict(tries) == {n: Fraction(5, 6) ** (n - 1) / 6 for n in range(1, 77)}
    assert (tries.beyond, tries.mean, tries.refused) == (Fraction(5, 6) ** 76, 6, 0)
    assert tries.beyond < Fraction(1, 10**6) <= tries.beyond + tries[76]


@pytest.mark.parametrize(
    ("rule", "of", "mean"),
    [
        ("wait", "log.days", 5),
        ("wait", "coins", Fraction(5, 2)),
        ("wait", "10 - 2 * tries", -2),
        ("wait", "tries / 4 + d2", 3),
        ("wait", "tries + coins", Fraction(17, 2)),
        ("wait", "tries + tries", 12),
        ("wait", "min(tries, 2)", Fraction(11, 6)),
        ("wait", "if tries > 40 then tries else 0", 46 * Fraction(5, 6) ** 40),
        ("nested", None, 2),
        ("spending", None, 8),
        ("spending", "max(gold, 8)", 9),
        ("tiring", None, Fraction(3, 4) + 2 * Fraction(9, 16)),
    ],
)
def test_the_mean_of_a_count_is_exact(pack, rule, of, mean):
    assert pack.odds(rule, of=of).mean == mean


def test_a_count_is_compared_far_past_what_is_listed(pack):
    assert pack.odds("wait", of="tries > 200")[True] == Fraction(5, 6) ** 200
    assert pack.odds("wait", of="tries > 1 and coins == 0")[True] == Fraction(5, 42)


@pytest.mark.parametrize("of", ["round_down(tries / 2)", "tries * tries", '"{tries}"', "(tries)d2"])
def test_any_other_use_of_a_count_is_refused(pack, of):
    with pytest.raises(rulewright.TooMuchWork, match="no bound"):
        pack.odds("wait", of=of)


def test_a_state_with_no_bound_is_named(monkeypatch):
    monkeypatch.setattr(limits, "ODDS_WORK", 100_000)
    pack = rulewright.loads("effect it:\n  track x = 0\n  until d3 > 1: x += dF\n  give x > 1")
    with pytest.raises(rulewright.TooMuchWork, match="each value of `x`"):
        pack.odds("it")


def test_pig_holding_at_20_is_as_neller_published():
    pack = rulewright.loads(
        "effect turn:\n  track held = 0\n  until held >= 20:\n    let face = d6\n"
        "    held = if face == 1 then 0 else held + face\n    if face == 1: stop\n  give held"
    )
    assert round(float(pack.odds("turn")[0]), 6) == 0.624541


def test_a_walk_between_two_walls_and_a_roll_that_never_ends():
    pack = rulewright.loads(
        "effect walk:\n  track at: 0..9 = 3\n  while at in 1..8: at += 2 * d2 - 3\n  give at\n"
        "effect trap:\n  let door = d3\n  while door == 1 and d2 > 0:\n    let _ = d2\n  give door"
    )
    assert pack.odds("walk") == {0: Fraction(2, 3), 9: Fraction(1, 3)}
    trap = pack.odds("trap")
    assert (trap.refused, trap.reasons) == (Fraction(1, 3), ("the roll never ends",))


def test_many_turns_that_only_add_are_doubled(monkeypatch):
    monkeypatch.setattr(limits, "ODDS_WORK", 100_000)
    pack = rulewright.loads(
        "effect it:\n  track n = 5\n  repeat 1000:\n"
        "    if d6 > 4: n += 2\n    else: n -= 1\n  give n"
    )
    assert (pack.odds("it").mean, pack.odds("it")[2005]) == (5, Fraction(1, 3**1000))


def test_the_least_mean_cost_to_finish():
    model = check_text(
        "effect it:\n  track cost = 0\n  track done = no\n  until done:\n"
        "    ask dear: bool = no\n    cost += if dear then 2 else 1\n"
        "    done = d6 > (if dear then 2 else 5)\n  give cost"
    ).model
    best = odds.Solver(model, model.rules["it"], play=odds.Play(least=True)).solve({})
    assert (best.mean, {one.answer for one in best.decisions}) == (3, {True})
    assert odds.solve(model, model.rules["it"], {}).mean == 6


def test_a_limit_that_cuts_a_chain_off_is_no_outcome():
    pack = rulewright.loads("effect echo:\n  limit 3\n  if d2 == 1: echo()\n  give 1")
    found = pack.odds("echo")
    assert found.to_json() == {"odds": {"1": "1"}, "cut_off": "1/8", "mean": "1"}
    assert abs(pack.odds("echo", sample=800).cut_off - found.cut_off) < 0.05


def test_a_choice_is_told_by_what_the_author_named():
    model = check_text(
        "effect it:\n  track loot = 0\n  while yes:\n    let r = 2d6\n"
        "    if r == 7:\n      loot = 0\n      stop\n    loot += r\n"
        "    ask more: bool = yes\n    if not more or loot >= 50: stop\n  give loot"
    ).model
    decisions = odds.Solver(model, model.rules["it"], play=odds.Play()).solve({}).decisions
    assert {name for one in decisions for name in one.facts} == {"loot"}
    # Going on risks a sixth of the loot for 35/6 more.
    assert all(
        one.answer == (one.facts["loot"] <= 35) for one in decisions if one.facts["loot"] < 50
    )
