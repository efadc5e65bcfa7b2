"""Loops and games as authors write them, against figures worked out apart from the engine."""

from fractions import Fraction
from functools import cache

import pytest

import rulewright
from rulewright.base import limits

PACK = """
effect bust:
  track gold = 0
  while yes:
    let face = d6
    if face == 1: gold = 0
    if face in [1, 6]: stop
    gold += face
  give gold
effect robbed:
  track gold = 0
  until d10 == 1:
    if d6 == 1: gold = 0
    else: gold += d4
  give gold
effect throws:
  track n = 0
  until d3 == 1:
    track got = 0
    while got < 3:
      n += 1
      got += d2
  give n
effect streak:
  track run = 0
  track flips = 0
  until run == 4:
    flips += 1
    run = if d2 == 1 then run + 1 else 0
  give flips
effect coupons:
  track seen = 0
  track boxes = 0
  until seen == 12:
    boxes += 1
    if d12 > seen: seen += 1
  give boxes
effect wait:
  track n = 1
  while d3 > 1: n += 1
  give n
effect waits:
  track n = 0
  repeat 4: n += wait()
  give n
effect trap:
  track n = 0
  let door = d3
  while door == 1 or d2 == 1: n += 1
  give n
effect last_seen:
  track n = 0
  track last = 0
  while d6 > 1:
    n += 1
    if d2 == 1: last = n
  give last
effect pig:
  track points = 0
  while yes:
    let face = d6
    points = if face == 1 then 0 else points + face
    if face == 1: stop
    ask more: bool = yes
    if not more: stop
  give points
effect debts:
  track owed = 0
  until d3 == 1:
    owed += d4
    ask settle: bool = no
    if settle: owed = 3
  give owed
effect loot:
  track gold = 0
  track silver = 0
  until d2 == 1:
    if d3 == 1: gold += d4
    else: silver += d6 - 1
  give 10 * gold + silver
effect voyage:
  track days = 0
  track gold = 0
  until d2 == 1:
    ask hire: bool = no
    days += if hire then 1 else d4
    if hire: gold += 2
  give 2 * days + gold
effect luck:
  track rerolls = 2
  track score = 0
  repeat 12:
    track face = d6
    while rerolls > 0:
      ask spend: bool = no
      if not spend: stop
      rerolls -= 1
      face = d6
    score += face
  give score
effect brawl:
  track a: 0..9 = 9
  track b: 0..9 = 9
  track ogre: 0..20 = 20
  while ogre > 0 and a + b > 0:
    if a > 0: ogre -= d6 - 1
    if b > 0: ogre -= d4 - 1
    if ogre > 0:
      if a >= b: a -= d8 - 1
      else: b -= d8 - 1
  give ogre == 0
"""


@pytest.fixture(scope="module")
def pack():
    return rulewright.loads(PACK)


@pytest.mark.parametrize(
    ("rule", "mean", "value", "chance"),
    [
        ("bust", Fraction(7, 2), 0, Fraction(2, 3)),
        ("robbed", Fraction(15, 2), 1, Fraction(3, 4) * Fraction(1, 4) * Fraction(1, 4)),
        ("throws", Fraction(9, 2), 2, Fraction(2, 9) * Fraction(3, 4)),
        ("streak", 30, 5, Fraction(1, 32)),
        ("coupons", sum(Fraction(12, n) for n in range(1, 13)), 12, Fraction(479001600, 12**12)),
        ("waits", 12, 5, 4 * Fraction(2, 3**5)),
        ("loot", 10, 0, Fraction(1, 2) / (1 - Fraction(1, 18))),
        ("trap", 1, 2, Fraction(1, 12)),
    ],
)
def test_a_count_with_no_bound(pack, rule, mean, value, chance):
    found = pack.odds(rule)
    assert (found.mean, found[value]) == (mean, chance)
    assert 0 < found.beyond < Fraction(1, 10**6) <= found.beyond + found[max(found)]


def test_a_value_that_is_beyond_is_not_said_to_be_impossible(pack):
    found = pack.odds("wait")
    assert (found[0], found.at_least(max(found) + 1)) == (0, found.beyond)
    with pytest.raises(KeyError, match="beyond"):
        found[100]
    with pytest.raises(ValueError, match="value >= 100"):
        found.at_least(100)


def test_a_count_may_be_beyond_at_both_ends(pack):
    found = pack.odds("if d4 == 1 then wait() else -wait()")
    assert (found.at_least(0), found.at_least(-1)) == (Fraction(1, 4), Fraction(1, 2))


def test_a_copy_of_a_count_does_not_grow_with_it(pack, monkeypatch):
    monkeypatch.setattr(limits, "ODDS_WORK", 100_000)
    with pytest.raises(rulewright.TooMuchWork, match="each value of `n`"):
        pack.odds("last_seen")


def test_best_play_may_hang_on_a_count_with_no_bound(pack):
    @cache
    def worth(points):
        return points if points > 20 else sum(worth(points + n) for n in range(2, 7)) / Fraction(6)

    pig = pack.odds("pig", best="value")
    assert pig.mean == worth(0)
    assert {one.facts["points"] for one in pig.decisions if one.answer} == set(range(2, 21))
    assert [one.facts["points"] for one in pig.decisions if len(one.as_good) > 1] == [20]
    # One turn leaves 1, 2, 3 or 3; a second leaves 2 once in 16, and 3 otherwise.
    debts = pack.odds("debts", least="value")
    assert (debts[1], debts[2], max(debts)) == (
        Fraction(1, 18),
        Fraction(1, 18) + Fraction(1, 108),
        3,
    )


def test_the_least_sum_of_two_costs(pack):
    voyage = pack.odds("voyage", least="value")
    assert (voyage.mean, voyage[8]) == (4, Fraction(1, 8))


def test_a_score_that_nothing_tests_is_no_part_of_the_state(pack):
    @cache
    def worth(turns, rerolls):
        again = worth(turns, rerolls - 1) if rerolls else 0
        kept = [face + worth(turns - 1, rerolls) for face in range(1, 7) if turns]
        return Fraction(sum(max(one, again) for one in kept), 6)

    luck = pack.odds("luck", best="value")
    assert (luck.mean, luck.beyond, min(luck), max(luck)) == (worth(12, 2), 0, 12, 72)
    assert len(luck.decisions) == 12 * 2 * 6


def test_the_rolls_of_a_round_are_not_multiplied_out(pack, monkeypatch):
    @cache
    def won(a, b, ogre):
        if ogre <= 0 or a + b == 0:
            return ogre <= 0
        after = [
            (max(a - hit * (a >= b), 0), max(b - hit * (a < b), 0), ogre - one - other)
            for one in range(6 if a else 1)
            for other in range(4 if b else 1)
            for hit in range(8)
        ]
        return sum(won(*state) for state in after if state != (a, b, ogre)) / (len(after) - 1)

    monkeypatch.setattr(limits, "ODDS_WORK", 650_000)
    assert float(pack.odds("brawl")[True]) == pytest.approx(won(9, 9, 20), rel=1e-12)


@pytest.mark.parametrize(("sides", "offer"), [(10, 20), (100, 200)])
def test_a_player_sees_how_far_a_finished_count_went(sides, offer):
    found = rulewright.loads(
        f"effect it:\n  track n = 0\n  while d{sides} > 1: n += 1\n"
        f"  ask keep: bool = no\n  give if keep then n else {offer}"
    ).odds("it", best="value")
    # What it goes past the offer by is like the count itself.
    assert found.mean == offer + Fraction(sides - 1, sides) ** offer * (sides - 1)
    assert min(one.facts["n"] for one in found.decisions if one.answer) == offer + 1


@pytest.mark.parametrize(
    ("use", "mean"),
    [
        ("if n < 3 then n * n else 0", Fraction(1, 3) + 4 * Fraction(2, 9)),
        ("if n < 3 then [5, 9][n] otherwise 0 else 0", Fraction(5, 3) + 2),
        ("if n < 3 then sum(dice(n, 3)) else 0", Fraction(2, 3) + 4 * Fraction(2, 9)),
        ("below", Fraction(2, 3) * (Fraction(2, 3) + Fraction(4, 9) + Fraction(8, 27))),
    ],
)
def test_a_count_may_be_put_to_any_use_behind_a_test(use, mean):
    pack = rulewright.loads(
        f"{PACK}effect it:\n  let n = wait()\n  track below = 0\n"
        f"  each x in faces(2d3):\n    if n > x: below += 1\n  give {use}"
    )
    assert pack.odds("it").mean == mean
    with pytest.raises(rulewright.TooMuchWork, match="each value of a count"):
        pack.odds("it", of="n * n")


def test_every_other_turn_of_a_loop_with_no_bound(pack):
    turns = rulewright.loads(
        "effect it:\n  track turn = 0\n  track lead = 0\n  while lead == 0:\n    turn += 1\n"
        "    if d3 == 1: lead = if turn % 2 == 1 then 1 else -1\n  give [lead, turn % 2]"
    ).odds("it")
    assert dict(turns) == {(1, 1): Fraction(3, 5), (-1, 0): Fraction(2, 5)}
    assert pack.odds("(wait() + 1) % 2")[0] == Fraction(3, 5)


def test_a_count_may_grow_by_another_track():
    pack = rulewright.loads(
        "effect it:\n  track left = 2\n  track thrown = 0\n  while left > 0:\n"
        "    thrown += left\n    if d6 == 6: left -= 1\n  give thrown"
    )
    assert pack.odds("it").mean == 2 * 6 + 6
