"""What a plan moves, merges or leaves out never changes a chance."""

import pytest

import rulewright
from against_resolver import compare, pool_rules

GUARDS = [
    "if k > 1:\n    let x = 3 % (k - 1) + 1\n    b += USE",
    "let x = if k == 1 then none else k\n  if x != none: b += USE",
    "let x = k - 1\n  if x > 0: b += USE",
    "each x in distinct(2d2):\n    if k > 1: b += USE",
]
USES = [
    "count(p, x..)",
    "sum(highest(p, x))",
    "sum(reroll(p, x))",
    "size([y for y in faces(p) where y > x])",
    "sum([dice(1, x) + x for i in 1..2])",
    "sum([y + x for y in draw([1, 2, 3], 2)])",
]


def agree(cases):
    text, asked = pool_rules(cases)
    return not any(compare(text, asked[::2], most=5000))


@pytest.mark.parametrize("guard", GUARDS)
def test_dice_are_not_looked_at_by_a_value_that_a_test_rules_out(guard):
    start = "let p = 2d3\n  let k = d2\n  track b = 0\n  "
    assert agree([(start + guard.replace("USE", use), "b") for use in USES])


@pytest.mark.parametrize(
    "turn",
    [
        "if x == 3: a += 2\n    else: b -= x * k",
        "a += b\n    b += 1",
        "a = max(a, x)",
        "if a < 2: a += x",
        "capped += x - 2",
        "a += 6 % (x - 1)",
        "a += 1\n    if x == 2: stop",
        "b += count(p, x)",
    ],
)
def test_a_loop_over_a_pool_is_a_total_only_if_it_just_adds(turn):
    start = "let p = 3d3\n  let k = d2\n  track a = k\n  track b = 0\n  track capped: 0..2 = 1"
    assert agree([(f"{start}\n  each x in faces(p):\n    {turn}", "[a, b, capped]")])


def test_hands_are_one_only_if_they_are_seen_together():
    hands = "let deck = [1, 1, 2, 3, 5]\n  let a = draw(deck, d2)\n  let b = draw(deck - a, 2)"
    asked = ["matches(a + b)", "[sum(b + a), sum(a)]", "(a + b)[1]", "[sum(a + b), sum(deck - a)]"]
    assert agree([(hands, value) for value in asked])


def test_keeping_from_what_was_kept():
    parts = ["highest(3d2, 2)", "highest(3d2)", "lowest(3d2, 2)", "drop_lowest(3d2)"]
    assert agree([(f"let p = highest(join({part}, d3), 2)", "faces(p)") for part in parts])


def test_a_roll_for_each_of_some_constants():
    rolls = "let xs = [dice(1, s) + s for s in [2, 2, 3, 4]]"
    assert agree([(rolls, "sum(highest(xs, 2))"), (rolls, "[xs[3], matches(xs)]")])


def test_a_count_that_gains_the_sum_of_a_list():
    loop = "track a = 0\n  track b = 1\n  repeat d2:\n    b += d2\n    a += sum(highest([d2, b]))"
    assert agree([(loop, "a + b")])


def test_a_table_or_a_range_that_a_test_rules_out():
    table = "table pair(v: 2..3):\n  by v\n  | V | N: int |\n  | 2 | 1 |\n  | 3 | 2 |\n"
    start = "let p = 2d3\n  let k = d3\n  let z = if k == 1 then 2000000 else k\n  track b = 0"
    uses = ["sum(pair(k))", "sum(1..z) - 2"]
    text, asked = pool_rules([(f"{start}\n  if k > 1: b += count(p, ({x})..)", "b") for x in uses])
    assert not any(compare(f"{table}  give [row.n, 1]\n{text}", asked[::2], most=5000))


def test_a_loop_over_a_pool_may_change_what_the_rule_made():
    hero = "entity Hero:\n  hp: int = 5\neffect hit(who: Hero, n: int):\n  who.hp -= n\n  give n\n"
    loops = [
        "track b = 0\n  each x in faces(2d3):\n    b += x\n    h.hp -= x",
        "let hits = [hit(h, x) for x in faces(2d3)]",
        "let hits = [hit(h, 1) + d2 for x in 1..4]",
    ]
    text, asked = pool_rules([(f"let h = Hero()\n  {loop}", "h.hp") for loop in loops])
    assert not any(compare(hero + text, asked[::2], most=5000))


def test_a_loop_over_a_pool_leaves_alone_what_it_never_sets():
    loop = "\n  each x in faces(2d3):\n    if x > 3: a = "
    maybe = f"track a = if d2 == 1 then none else 1{loop}2"
    assert agree([(maybe, "a"), (f"track a = [1]{loop}[2]", "a")])


def test_a_player_sees_hands_that_are_put_together_later():
    pack = rulewright.loads(
        "effect it:\n  let deck = [1, 2, 3, 5]\n  let a = draw(deck, 1)\n"
        "  let b = draw(deck - a, 1)\n  ask keep: bool = no\n  give if keep then sum(a + b) else 5"
    )
    assert pack.odds("it", best="value").mean == (5 + 5 + 5 + 6 + 7 + 8) / 6


@pytest.mark.parametrize(
    "turn",
    [
        "n += d2\n    if n % 3 == 0: m += 1",
        "if (n - m) % 2 == 0: n -= d3\n    else: m += n % 3",
        "n = if d2 == 1 then 2 * n else n + 1\n    m += (n % 4) % 3",
        "m += (last otherwise 0) % 2\n    last = (last otherwise n) + d2",
        "repeat d2:\n      n += 1\n      m += n % 2",
    ],
)
def test_a_remainder_is_carried_round_a_loop(turn):
    start = "track n = d2 - 3\n  track m = 0\n  track last: int? = none"
    assert agree([(f"{start}\n  repeat 3:\n    {turn}", "[m, n % 3, (n + m) % 2]")])


def test_two_counts_of_an_inner_loop_are_added_while_the_outer_one_goes_on():
    inner = "repeat d2:\n      a += 1\n      b += d2\n      if d2 > n: stop"
    turn = f"track a = 0\n    track b = 0\n    {inner}\n    n += a + b"
    assert agree([(f"track n = 0\n  repeat d2:\n    {turn}", "n")])
    inner = "track i = 0\n    while i <= min(n, 1):\n      i += 1\n      a += 1\n      b += d2"
    turn = f"track a = 0\n    track b = 0\n    {inner}\n    n += a + b"
    assert agree([(f"track n = 0\n  repeat d2:\n    {turn}", "n")])


def test_a_fallback_that_is_always_refused():
    never = 'effect never(n: int):\n  require n > 0 "No."\n  give n\n'
    text, asked = pool_rules(
        [("let x = if d2 == 1 then none else d3", "(x otherwise never(0)) - 2")]
    )
    assert not any(compare(never + text, asked[::2], most=100))
