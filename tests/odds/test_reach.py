"""Questions that must stay well within the limit on work, and those that must not try."""

from fractions import Fraction
from math import factorial

import pytest

import rulewright
from rulewright import odds
from rulewright.base import limits
from rulewright.check import check_text

HERO = "entity Hero:\n  health: 0..20 = 20\n"


@pytest.fixture(autouse=True)
def a_small_limit(monkeypatch):
    monkeypatch.setattr(limits, "ODDS_WORK", 1_500_000)


@pytest.mark.parametrize(
    ("body", "mean"),
    [
        ("give 1000d6", 3500),
        ("give sum([2d6 for i in 1..40])", 280),
        ("let rolls = [d6 for i in 1..30]\n  give size([r for r in rolls where r > 4])", 10),
        ("".join(f"let v{n} = d20 + 1\n  " for n in range(8)) + "give v0+v1+v2+v3+v4+v5+v6+v7", 92),
        ("give lowest(highest(15d20, 8))", Fraction(21, 2)),
        ("let p = 40d10\n  give count(p, 8..) - count(p, 1)", 8),
        (
            "let p = 15d6\n  let q = reroll(p, 1..5)\n  give count(q, 6) - count(p, 6)",
            Fraction(25, 12),
        ),
        ("let p = 5d6!\n  give size(p) - count(p, 6) - count(p, 1..5)", 0),
        ("let unused = 9000d9000\n  give d6", Fraction(7, 2)),
    ],
)
def test_only_what_is_asked_is_decided(body, mean):
    assert rulewright.loads(f"effect it:\n  {body}").odds("it").mean == mean


def test_a_list_that_a_rule_gives_is_summed_as_it_is_made():
    pack = rulewright.loads("formula many = [2d6 for i in 1..20]\nformula again = many()")
    assert pack.odds("again", of="sum(value) + size(value)").mean == 160


def test_weights_may_be_large():
    pack = rulewright.loads("table it:\n  | Weight | Prize |\n  | 99999999 | No |\n  | 1 | Yes |")
    assert pack.odds("it")["Yes"] == Fraction(1, 10**8)


def test_entities_that_do_not_touch_each_other_stay_apart():
    pack = rulewright.loads(
        f"{HERO}effect blast(crew: list of Hero):\n  each hero in crew: hero.health -= 2d6"
    )
    crew = {"crew": [{} for _ in range(20)]}
    assert pack.odds("blast", crew, of="sum([hero.health for hero in crew])").mean == 260


def test_a_cascade_of_four():
    inputs = {"who": {"stress": 6}, "crew": [{"stress": 6} for _ in range(3)]}
    pack = rulewright.load("alien")
    exact = pack.odds("panic", inputs, of="who.stress")
    rolled = pack.odds("panic", inputs, of="who.stress", sample=500)
    assert all(abs(exact[stress] - rolled[stress]) < 0.07 for stress in range(20))


def chain(length):
    row = "table t{0}:\n  | d2 | Points: int |\n  | 1 | {0} |\n  | 2 | t{1}() |\n"
    return "".join(row.format(n, n + 1) for n in range(length)) + f"formula t{length} = -1"


def test_a_chain_of_300_tables():
    points = rulewright.loads(chain(300)).odds("t0", of="value")
    assert (points[0], points[299], points[-1]) == (Fraction(1, 2), *[Fraction(1, 2**300)] * 2)


def test_calls_past_the_depth_limit_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "CALL_DEPTH", 5)
    points = rulewright.loads(chain(10)).odds("t0", of="value")
    assert (list(points), points.refused) == ([0, 1, 2, 3, 4], Fraction(1, 32))


@pytest.mark.parametrize(
    "value",
    ["9000d9000", "d1000000000", "[d20 for i in 1..12]", '"{d100} {d100} {d100} {d100}"'],
)
def test_too_much_work_is_refused(value):
    with pytest.raises(rulewright.TooMuchWork):
        rulewright.loads(f"formula it = {value}").odds("it")


@pytest.mark.parametrize(
    "value",
    ["sets(100d100)", "sorted(30d20)", "sorted(10d10!)", "400d400!kh200", "sum(draw(1..999, 99))"],
)
def test_a_hopeless_pool_is_refused_long_before_the_limit(value, monkeypatch):
    monkeypatch.setattr(limits, "ODDS_WORK", 15_000_000)
    model, shares = check_text(f"formula it = {value}").model, [0.0]
    with pytest.raises(rulewright.TooMuchWork):
        odds.Solver(model, model.rules["it"], shares.append).solve({})
    assert max(shares) < 0.1


@pytest.mark.parametrize(
    "turn",
    [
        'require d1000 > 1 "No."\n    n += 0 * d2',
        "n = max(n, d100)",
        "if d1000 == 1: n = 1 - n",
        "if d1000 == 1:\n      n = d2\n      stop",
    ],
)
def test_the_length_of_a_chance_counts_as_work(turn):
    pack = rulewright.loads(f"effect it:\n  track n = 0\n  repeat 15000:\n    {turn}\n  give n")
    with pytest.raises(rulewright.TooMuchWork):
        pack.odds("it")


def doubling(first, step):
    lets = "".join(f"let v{n + 1} = {step.replace('V', f'v{n}')}\n  " for n in range(40))
    return f"let v0 = {first}\n  {lets}give v40"


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("give (n)d6", "dice"),
        ("let unused = (n)d6\n  give 1", "dice"),
        ("give dice(1, max(1, n * 2))", "sides"),
        ("repeat n: who.health -= 1\n  give 1", "steps"),
        ("repeat 1000:\n    repeat 1000: who.health -= d2\n  give who.health", "steps"),
        ("limit 5000\n  it(who, n)\n  it(who, n)\n  give 1", "nested"),
        ("give [i for i in 1..min(n, 20000)]", "list"),
        (doubling("d6 + 1", "V * V"), "number"),
        (doubling('"{d6}"', '"{V}{V}"'), "text"),
    ],
)
def test_a_limit_that_every_roll_passes_is_an_error(body, words, monkeypatch):
    monkeypatch.setattr(limits, "LIST_LENGTH", 100)
    pack = rulewright.loads(f"{HERO}effect it(who: Hero, n: int):\n  {body}")
    with pytest.raises(rulewright.RulewrightError, match=f"every roll is refused.*{words}"):
        pack.odds("it", {"n": 10**9})


def test_a_limit_that_some_rolls_pass_is_their_share():
    pack = rulewright.loads("formula it = size((if d4 == 1 then 20000 else 2)d6)")
    assert (dict(pack.odds("it")), pack.odds("it").refused) == ({2: Fraction(3, 4)}, Fraction(1, 4))


def test_a_hundred_timed_conditions_are_not_all_followed():
    conditions = "".join(
        f"condition c{n} on Hero:\n  each turn: self.{'health' if n < 3 else 'luck'} -= 1\n"
        for n in range(100)
    )
    rows = "".join(f"  | {n + 1} | Ill |\n      who gains c{n} for d4 turns\n" for n in range(100))
    pack = rulewright.loads(
        f"time Turn\n{HERO}  luck: int = 0\n{conditions}table curse(who: Hero):\n  | d100 | Is |\n"
        f"{rows}effect it(who: Hero):\n  repeat 3: curse(who)\n  advance who by 4 turns"
    )
    assert pack.odds("it", of="who.health")[20] == Fraction(97, 100) ** 3


@pytest.mark.parametrize(
    ("value", "outcome", "chance"),
    [
        ("straight([c % 13 for c in draw([n for n in 1..52], 5)]) == 5", True, (192, 54145)),
        ("sum(distinct(9d10))", 1, (1, 10**9)),
        ("highest(join(join(5d8!, 4d10!), 3d12), 3)", 3, (1, 8**5 * 10**4 * 12**3)),
        ("sum(faces(8d6) - faces(8d6))", 48, (5**8, 6**16)),
        ("size(distinct(20d20))", 20, (factorial(20), 20**20)),
        ("matches([d4, d6, d8, d10, d12, d20, d20, d20])", 8, (4, 4 * 6 * 8 * 10 * 12 * 20**3)),
        ("highest([f for f in faces(join(9d12, 9d8)) where f > 1], 2)", 0, (1, 96**9)),
        ("highest(explode(reroll(8d10, 1)), 3)", 3, (1, 100**8)),
        ("sets(12d12) == [12]", True, (1, 12**11)),
        ("sum([face * face for face in faces(50d6) where face > 1])", 0, (1, 6**50)),
        ("[d20 for i in 1..30][7] otherwise 0", 7, (1, 20)),
        ("count(30d10, d10..) == 0", True, (sum(n**30 for n in range(10)), 10**31)),
        ("max(draw([n * 2 for n in 1..400], 2)) otherwise 0", 800, (1, 200)),
    ],
)
def test_a_list_is_followed_only_by_what_is_asked_of_it(value, outcome, chance):
    assert rulewright.loads(f"formula it = {value}").odds("it")[outcome] == Fraction(*chance)


@pytest.mark.parametrize(
    ("body", "outcome", "chance"),
    [
        (
            "let p = 12d10\n  give sum([f for f in faces(p) where count(p, f) > 1])",
            120,
            (1, 10**12),
        ),
        ("let p = 20d10\n  give count(p, sum(highest(p)))", 20, (10, 10**20)),
        ("let p = 900d10\n  give count(p, 8..) - count(p, 1)", -900, (1, 10**900)),
        ("let p = 8d6\n  give matches(p) + matches(reroll(p, 1..6))", 16, (36, 6**16)),
        ("let a = draw(1..20, 5)\n  give sum(draw([n for n in 1..20] - a, 5))", 15, (1, 15504)),
    ],
)
def test_a_pool_is_not_seen_whole_for_being_looked_at_twice(body, outcome, chance):
    assert rulewright.loads(f"effect it:\n  {body}").odds("it")[outcome] == Fraction(*chance)
