"""The odds are those of feeding every possible roll to the generated Python."""

from fractions import Fraction

import pytest

from against_resolver import compare, pool_rules
from rulewright.odds.plan import tallies

POOLS = [
    ("let p = 4d3", "count(p, 1) * 100 + p"),
    ("let p = join(2d3, d4)", "[count(p, 2..) - 2 * count(p, 1), sum(reroll(p, 1)) - count(p, 3)]"),
    ("let p = 3d3\n  let q = reroll(p, 2)", "[count(p, 1) - p, count(q, 1) * 2 + count(q, 3)]"),
    ("let p = 4d3", "p * 100 + count(p, 2..) * 10 + matches(p)"),
    ("let p = 3d4\n  let q = highest(p, 2)", "[sum(p), sum(q), count(q, 3..), count(p, 1)]"),
    ("let p = 3d3\n  let q = reroll(p, 1)", "[sum(p), count(q, 1), sum(lowest(q))]"),
    ("let p = 2d3\n  let q = join(p, p)", "[sum(q), count(p, 3), sum(highest(q, 3))]"),
    ("let p = 2d3\n  let q = reroll(join(p, p), 1)", "[sum(q), sum(p)]"),
    ("let p = join(d2, d4)", "sum(reroll(highest(p), 2))"),
    ("let p = join(d4, d2)", "sum(reroll(highest(p), 2))"),
    ("let p = join(join(d4, d2), d4)", "sum(reroll(lowest(p, 2), 1..2))"),
    ("let p = 5d3", "sum(lowest(highest(p, 3)))"),
    ("let p = 5d3", "[count(highest(lowest(p, 4), 2), 3), sum(highest(p))]"),
    ("let p = 4d3dl", "count(p, 2..) * 10 + size(p)"),
    ("let p = 3d3\n  let q = if p > 5 then reroll(p, 3) else join(p, d2)", "[sum(q), count(p, 3)]"),
    ("let p = (d3)d3", "[size(p), count(p, d3..)]"),
    ("let p = d66", "count(p, 11..23) + sum(highest(2dF))"),
]
EXPLODING = [
    ("let p = d4\n  let q = explode(p)", "[sum(p), size(q), sum(q)]"),
    ("let p = 2d4\n  let q = compound(p)", "[count(p, 4), sum(highest(q))]"),
    ("let p = 2d4!kh2", "p"),
    ("let p = join(explode(dF), d2)", "[count(p, -1), size(p), sum(p)]"),
    ("let p = 2d4!", "[count(p, 1), sum(p), sum(lowest(p))]"),
    ("let p = explode(join(d3, d2), 2)", "sum(reroll(lowest(p), 1))"),
    ("let p = explode(d6, [1, 6])", "count(p, 6) - count(p, 1)"),
    ("let p = reroll(d4!!, 5..)", "p"),
]


def test_pools_that_are_looked_at_more_than_once():
    assert not any(compare(*pool_rules(POOLS), most=5000))


def test_exploding_pools():
    assert max(compare(*pool_rules(EXPLODING), most=900)) < Fraction(1, 100)


LISTS = [
    ("let n = d2", "(max([sum([d2 + 1 for a in 1..2]) for b in 0..2]) otherwise 0) * n"),
    ("let n = min([d3 for a in 2..1])", "drop_lowest([2d2 - d2 for a in 1..3]) + (n otherwise 7)"),
    ("let xs = [d2, d3, 2d2 - 1, d4]", "sets(xs) + [sum(highest(xs, 2))]"),
    ("let xs = [d2, d3, 2d2 - 1, d2]", "[x * 2 for x in xs where x > 1] + [xs[2] otherwise 0]"),
    ("let p = reroll(3d3, 1)", "[faces(p)[2], faces(p)[4], sum(p)]"),
    ("let p = 3d2\n  let q = reroll(p, 1)", "[faces(q)[2], faces(p)[2], sum(q)]"),
    ("let xs = [d2, d2]", "sum([sum([d2 for x in xs]) for shot in 1..2])"),
    ("let xs = [d3, d3]", "sum([size([x for x in xs where d2 == 1]) for k in 1..2])"),
    ("let xs = [d2, d2]", "sum([sum([pick([x, 5]) otherwise 0 for x in xs]) for k in 1..2])"),
    ("let n = d3 - 1\n  let xs = [d3, d3]", "if n > 0 then sum([x % n for x in xs]) else 0"),
    ("let xs = [d3 - 1, d3 - 1]", "if min(xs) == 0 then 0 else sum([6 / x for x in xs])"),
    (
        "let n = if d2 == 1 then none else 2\n  let xs = [d3, d3]",
        "if n != none then sum([x + n for x in xs]) else 0",
    ),
    (
        'let n = if d2 == 1 then none else 2\n  let xs = [d3, d3]\n  require n != none "No."',
        "sum([x + n for x in xs])",
    ),
]


def test_a_list_made_from_another_keeps_its_place_in_loops_and_tests():
    text, asked = pool_rules(LISTS)
    assert not any(compare(text, asked[::2], most=5000))


HALF = "let deck = [1, 1, 2, 3, 5]\n  let a = draw(deck, 2)\n  let b = draw(deck - a, d2)"
COUNTS = "sum([count(p, f) * count(p, f) * f for f in 1..4])"
PAIRS = "let a = sorted(join(2d2, 2d3))\n  let b = sorted("
BY_FACES = [
    ("let xs = faces(3d3) - faces(2d4)", "[sum(xs), size(xs), count(xs, 2..), matches(xs)]"),
    ("let xs = faces(3d3) - faces(2d2)", "[max(xs), min(xs), sorted(xs)[2], sorted(xs)[-2]]"),
    ("let xs = faces(4d3) - [1, 3]", "[sum(highest(xs, d3 - 1)), sum(lowest(drop_lowest(xs), 2))]"),
    ("let xs = faces(3d3) - faces(highest(3d2, 2))", "sets(xs) + [straight(xs)]"),
    ("let xs = faces(3d3) - faces(2d3)", "xs + [sum(xs)]"),
    ("let xs = distinct(join(3d4, d6))", "[sum(xs), size(xs), sum(highest(xs, 2))]"),
    ("let p = 4d4", "sum([f for f in faces(p) where count(p, f) >= 2])"),
    ("let p = 4d4", "[f * count(p, f) for f in distinct(p)]"),
    ("let p = 3d3\n  let q = 2d4", "max([f / 2 for f in faces(p) where count(q, f..) == 0])"),
    ("let p = 4d4\n  let w = matches(p)", "[f for f in 1..4 where count(p, f) == w] + [w]"),
    (
        "let p = 3d5\n  let w = max(faces(p))\n  let s = straight(p)",
        f"{COUNTS} * s - (w otherwise 0)",
    ),
    ("let p = join(2d4, d5)", f"[{COUNTS}, sum(p), sum(highest(p, 2)), count(p, d4..)]"),
    ("let p = 3d3\n  let q = reroll(p, 2..)", "[matches(p), straight(q), sum(highest(q, 2))]"),
    ("let p = 3d3\n  let q = reroll(p, ..d2)", "sets(q) + sorted(q) + [sum(p)]"),
    ("let p = 4d4", "count(p, sum(highest(p))..)"),
    ("let p = 3d3\n  let q = 2d4", "[count(p, sum(lowest(q))..), count(q, ..sum(highest(p)))]"),
    ("let xs = [f for f in faces(join(3d4, d6)) where f > 2]", "[min(xs), max(xs), sets(xs)[1]]"),
    ("let xs = [f % 3 for f in faces(4d4) where f > 1]", "sum(drop_highest(xs))"),
    ("let h = draw(0..7, 3)", "[matches([c % 2 for c in h]), straight([c % 4 for c in h])]"),
    (
        "let xs = [if d3 == 1 then none else d3 for i in 1..3]",
        "[count(xs, n) for n in [none, 1, 2, 3]]",
    ),
    (HALF, "faces(highest(b, 1)) + [max(a) otherwise 0]"),
    (f"{PAIRS}highest(4d3, 3))", "sum([(a[i] otherwise 0) - (b[i] otherwise 0) for i in 1..4])"),
    (f"{PAIRS}3d2)", "[a[1], size([i for i in 1..4 where a[-i] == b[-i]])]"),
    ("let p = 4d4", "count(p, 1) - (count(p, 2) - count(p, 3)) - min(count(p, 4), 2) + d3"),
    ("let p = 4d4", "if count(p, 4) > 0 then 0 else sum([6 % (4 - count(p, f)) for f in 1..4])"),
    (HALF, "[sum(a), sum(b), matches(a + b)]"),
    (f"{HALF}\n  let c = draw(deck - a - b, 2)", "[max(a), count(b, 1), straight(c), size(c)]"),
]


@pytest.mark.parametrize("rolls_to_a_face", [0, 10**9])
def test_pools_that_are_taken_face_by_face_or_whole(rolls_to_a_face, monkeypatch):
    monkeypatch.setattr(tallies, "_ROLLS_TO_A_FACE", rolls_to_a_face)
    text, asked = pool_rules(BY_FACES)
    assert not any(compare(text, asked[::2], most=5000))


STATE = """
entity Foe:
  health: 0..9 = 3

formula spawn = Foe(health = d3)

effect hurt(who: Foe):
  who.health -= d2

effect pair:
  let first = spawn()
  let second = spawn()
  hurt(first)
  give [first.health, second.health, if first == second then 1 else 0]

effect stray(crew: list of Foe):
  repeat d2:
    let victim = pick(crew)
    if victim != none: hurt(victim)
  each foe in [f for f in crew where f.health > 1]: hurt(foe)
  give crew

effect named:
  let foe = Foe(id = "a")
  hurt(Foe(id = "a"))
  give foe.health

effect either(who: Foe):
  let target = if d2 == 1 then who else spawn()
  hurt(target)
  give target
"""


def test_entities_that_are_made_picked_or_given_back():
    twice = {"health": 2}
    asked = [
        ("pair", {}, None),
        ("named", {}, None),
        ("stray", {"crew": [twice, {}, twice]}, None),
        ("stray", {"crew": [{}, {"id": "b"}]}, "[f.health for f in crew]"),
        ("either", {}, None),
        ("either", {}, "[who.health, target.health]"),
    ]
    assert not any(compare(STATE, asked, most=5000))
