"""A designer's questions: side by side, free names, averages, and best play as a table."""

import csv
import json
import random
from fractions import Fraction
from itertools import product

import pytest

import rulewright as library
from rulewright.odds.play_tables import play_tables
from rulewright.odds.result import Decision, percent
from rulewright.wording.vocabulary import Words

PACK = """
setting edge: 0..5 = 2
enum Stance: Low, High
entity Hero:
  health: 0..9 = 5
check strike(skill: 0..5 = 1):
  roll d6 + skill
  pass when total >= 6
check parry(guard: 0..5 = 0):
  roll d4 + guard
  pass when total >= 4
table trap(who: Hero):
  | d4  | Trap  | Kind: Stance |
  | 1-3 | Click | Low          |
  | 4   | Darts | High         |
      who.health -= d2
formula roll = 1
effect throw(tries: 0..5 = 1, cost: 0..5 = 0):
  track face = d6
  repeat tries:
    ask retry "Roll again?": bool = no
    if not retry: stop
    face = d6 - cost
  ask double "Double {face}?": bool = no
  give if double then 2 * face else face
"""


@pytest.fixture
def odds(rulewright, tmp_path):
    (tmp_path / "game.rules").write_text(PACK)

    def run(*words, status=0):
        done = rulewright("odds", *words)
        assert done.exit_code == status, done.output
        return json.loads(done.output) if "--json" in words and not status else done.output

    return run


def test_dice_side_by_side(odds):
    found = odds("2d6", "d12", "3d4", "--json")["rules"]
    assert [(one["rule"], one["cases"][0]["mean"]) for one in found] == [
        ("2d6", "7"),
        ("d12", "13/2"),
        ("3d4", "15/2"),
    ]
    rows = list(csv.DictReader(odds("d2", "d4", "--csv").splitlines()))
    assert [(row["rule"], row["exact"]) for row in rows] == [("d2", "1/2")] * 2 + [
        ("d4", "1/4")
    ] * 4


def test_each_input_goes_to_the_rules_that_take_it(odds):
    strike, parry = odds("game.rules", "strike", "parry", "skill=0,2", "guard=1", "--json")["rules"]
    assert [case["odds"]["true"] for case in strike["cases"]] == ["1/6", "1/2"]
    assert [case["odds"]["true"] for case in parry["cases"]] == ["1/2", "1/2"]
    assert "no input `skil`" in odds("game.rules", "strike", "parry", "skil=1", status=1)


@pytest.mark.parametrize(
    ("words", "means"),
    [
        (["count((n)d6, 6) > 0", "n=1..2"], ["1/6", "11/36"]),
        (["d6 + extra", "extra=d4,2d6"], ["6", "21/2"]),
        (["if big then d8 else d4", "big=no,yes"], ["5/2", "9/2"]),
        (["d2 * share", "share=1/2,2"], ["3/4", "3"]),
        (["game.rules", "strike(edge).total"], ["11/2"]),
        (["game.rules", "strike(edge).total", "--set", "edge=4"], ["15/2"]),
        (["game.rules", "roll() + d2"], ["5/2"]),
        (["game.rules", "trap(who).row.kind == kind", "who={}", "kind=low,high"], ["3/4", "1/4"]),
        (["game.rules", "who.health + d2", "who.health=1..2"], ["5/2", "7/2"]),
    ],
)
def test_expressions_with_free_names(odds, words, means):
    assert [case["mean"] for case in odds(*words, "--mean", "--json")["cases"]] == means


def test_a_grid_of_averages(odds):
    lines = odds("(n)d6 + b", "n=1..2", "b=0..2", "--mean").splitlines()
    assert [line.split() for line in lines[2:]] == [
        ["1", "3.5", "4.5", "5.5"],
        ["2", "7", "8", "9"],
    ]


def test_the_nearest_cases(odds):
    cases = odds("count((n)d6, 6) > 0", "n=1..10", "--near", "65%", "--json")["cases"]
    assert [case["inputs"]["n"] for case in cases] == [6, 5, 7, 8, 4]
    assert odds("(n)d6", "n=1..9", "--near", "15", "--csv").splitlines()[1] == "4,14.0,14"


@pytest.mark.parametrize("sample", [[], ["--sample", "400"]])
def test_things_of_different_types_together(odds, sample):
    of = "[row.trap, row.kind, who.health, total > 3]"
    (case,) = odds("game.rules", "trap", "--of", of, "--json", *sample)["cases"]
    wanted = {
        '["Click", "low", 5, false]': "3/4",
        '["Darts", "high", 3, true]': "1/8",
        '["Darts", "high", 4, true]': "1/8",
    }
    assert case["odds"].keys() == wanted.keys()
    assert sample or case["odds"] == wanted


@pytest.mark.parametrize(
    "words",
    [
        ["2d6", "d12", "3d4"],
        ["(n)d6 > b", "n=1..3", "b=1..9"],
        ["(n)d6", "(n)d8", "n=1..3", "--mean"],
        ["(n)d6", "n=1..9", "--near", "10"],
    ],
)
def test_plots(odds, words, tmp_path):
    odds(*words, "--plot", "p.svg")
    assert "<svg" in (tmp_path / "p.svg").read_text()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["(n)d6"], "`n`"),
        (["(n)d6", "n=lots"], "cannot tell what `n` is"),
        (["d6", "n=1..2"], "`n` is given a value, but is not in `d6`"),
        (["d6", "--near", "65%"], "these results are numbers"),
        (["d6 > 2", "--near", "65"], "is no chance"),
        (["d6", "--near", "1,000"], "write `1000` or `1.000`"),
        (["d6", "--near", "1e999999999"], "is no number"),
        (["game.rules", "strik"], "did you mean `strike`"),
        (["game.rules", "trap", "--mean"], "no average"),
        (["game.rules", "trap", "--best", "value"], "needs a number or a test"),
        (["game.rules", "throw", "--best", "value", "--for", "rety"], "did you mean `retry`"),
        (["game.rules", "throw", "--for", "retry"], "add `--best"),
        (["game.rules", "throw", "--best", "value", "--least", "value"], "choose one"),
    ],
)
def test_mistakes(odds, words, message):
    assert message in odds(*words, status=1)


def test_best_play_for_some_questions_and_of_something_else(odds):
    def case(*words):
        return odds("game.rules", "throw", *words, "--json")["cases"][0]

    assert case("--best", "value")["mean"] == "17/2"
    assert case("--best", "value", "--for", "retry")["mean"] == "17/4"
    assert case("--least", "value")["mean"] == "11/4"
    assert case("--best", "value", "--of", "face == 6")["odds"]["true"] == "1/4"


def test_the_table_spans_the_sweep(odds):
    retry, double = odds("game.rules", "throw", "cost=0..1", "--best", "value", "--json")["play"]
    assert retry["rows"] == [
        {"when": {"cost + face": {"at_most": 3}}, "answers": [True]},
        {"when": {}, "answers": [False]},
    ]
    assert (double["name"], double["words"]) == ("double", "Double …?")


def decision(facts, answer, as_good=None):
    return Decision("q", "Go?", facts, answer, False, (True, False), as_good or (answer,))


def test_a_table_gives_every_decision_its_answer():
    for seed in range(150):
        rng = random.Random(seed)
        weights, limit = [rng.randint(-2, 2) for _ in range(3)], rng.randint(-3, 6)
        decisions = [
            decision(
                dict(zip("abcd", state, strict=True)),
                (sum(w * n for w, n in zip(weights, state, strict=False)) > limit)
                ^ (state[3] == "x" and seed % 3 == 0),
            )
            for state in product(range(4), range(3), range(3), "xyz")
            if rng.random() < 0.7
        ]
        (table,) = play_tables(decisions)
        assert all(table.answers(one.facts) == (one.answer,) for one in decisions), seed


def test_a_table_drops_what_does_not_matter_and_adds_what_goes_together():
    decisions = [
        decision({"bank": bank, "points": points, "mood": mood}, bank + points >= 7)
        for bank, points, mood in product(range(6), range(6), "xy")
    ]
    (table,) = play_tables(decisions)
    assert table.labels(Words()) == ["Bank + points"]
    assert table.in_words(Words()) == [["≥7", "Yes"], ["Otherwise", "No"]]


def test_a_hand_is_told_by_its_commonest_item():
    pack = library.loads("""
effect turn:
  let hand = faces(4d3)
  ask keep: 1..3 = 3
  let kept = [face for face in hand where face == keep]
  give matches(kept + faces((4 - size(kept))d3)) == 4
""")
    (table,) = pack.odds("turn", best="value").play
    assert table.labels(Words()) == ["Commonest in hand"]
    assert table.in_words(Words()) == [["1", "1"], ["2", "2"], ["Otherwise", "3"]]


def test_the_library(tmp_path):
    pack = library.loads(PACK)
    assert pack.odds("strike(n).total", {"n": 3}).mean == Fraction(13, 2)
    assert pack.odds("throw", best="value", only=["retry"]).mean == Fraction(17, 4)
    found = pack.survey(["strike", "parry"], {"guard": 1}, over={"skill": range(3)})
    assert [one.mean for one in found.answers] == [
        Fraction(sixths, 6) for sixths in (1, 3, 2, 3, 3, 3)
    ]
    assert found.means().to_csv().splitlines()[0] == "skill,rule,chance,exact"
    pack.plot(found, tmp_path / "p.png")
    assert (tmp_path / "p.png").read_bytes().startswith(b"\x89PNG")


def test_a_sheet_prints_the_best_play(rulewright, tmp_path):
    line = 'odds throw cost=0..1 "When to stop" best value + 0 "your score"'
    (tmp_path / "game.rules").write_text(f"{PACK}sheet one:\n  show throw\n  {line}\n")
    assert rulewright("build", "game.rules", "--to", "md").exit_code == 0
    text = " ".join((tmp_path / "generated/game.md").read_text().split())
    assert "When to stop" in text and "| ≤3 | Yes |" in text
    assert "make your score highest" in text


@pytest.mark.parametrize(
    ("line", "message"),
    [("odds strike best total", "asks nothing"), ("odds throw best valu", "`value`")],
)
def test_a_sheets_mistakes(line, message):
    with pytest.raises(library.PackError, match=message):
        library.loads(f"{PACK}sheet one:\n  {line}\n")


def test_yes_is_not_1_beside_numbers(odds):
    lines = [line.split()[:3] for line in odds("d2 - 1", "d4 > 3").splitlines()[2:]]
    assert sorted(lines) == [
        ["0", "50.00%", "0%"],
        ["1", "50.00%", "0%"],
        ["no", "0%", "75.00%"],
        ["yes", "0%", "25.00%"],
    ]


@pytest.mark.parametrize(
    ("words", "status", "advice"),
    [
        (["d20 + b", "b=1-3"], 1, "`b=1..3`"),
        (["-d6 + 7"], 2, '"(-d6 + 7)"'),
        (["if adv then d6 else d4", "adv=all"], 1, "`adv=yes,no`"),
        (["sets(5d6)[2]", "--mean"], 1, "`otherwise 0`"),
        (["d20 >= dc"], 1, "`dc=3`"),
        (["nd6", "n=1..3"], 1, "`(n)d6`"),
        (["2d6", "+", "1"], 2, '"2d6 + 1"'),
        (["game.rules", "strike().total", "+", "1"], 2, '"strike().total + 1"'),
        (["gaem", "strike", "skill=1"], 1, "no pack `gaem`"),
    ],
)
def test_a_slip_is_told_what_to_type(odds, words, status, advice):
    assert advice in odds(*words, status=status)


def test_an_expression_may_have_all_its_dice_in_free_names(odds):
    cases = odds("x + 1", "x=d6,2d4", "--json")["cases"]
    assert [case["mean"] for case in cases] == ["9/2", "6"]


def test_best_play_calls_the_present_value_by_its_name(odds, tmp_path):
    (tmp_path / "dig.rules").write_text(
        "effect dig:\n  track loot = 0\n  while yes:\n    let die = d3\n"
        "    if die == 1:\n      loot = 0\n      stop\n    loot += die\n"
        "    ask more: bool = no\n    if not more or loot >= 12: stop\n  give loot\n"
    )
    (table,) = odds("dig.rules", "dig", "--best", "value", "--json")["play"]
    assert table["rows"][0] == {"when": {"loot": {"at_most": 4}}, "answers": [True]}


def test_a_grid_says_what_a_limit_cut_off(rulewright, tmp_path):
    echo = "effect echo(n: 1..2):\n  limit 2\n  if d2 <= n: echo(n)\n  give d2 == 1\n"
    (tmp_path / "echo.rules").write_text(f"{echo}sheet one:\n  odds echo n=1\n")
    assert rulewright("build", "echo.rules", "--to", "md").exit_code == 0
    assert "In up to 25% of rolls" in (tmp_path / "generated/echo.md").read_text()


def test_what_only_another_side_lists_is_rare_and_not_impossible():
    pack = library.loads(
        "effect wait(n: 2..9):\n  track k = 1\n  while dice(1, n) > 1: k += 1\n  give k"
    )
    lines = pack.survey("wait", over={"n": [2, 9]}).chart(in_full=True).lines()
    chances = {line.label: line.chances for line in lines}
    assert (chances["50"][0], percent(chances["50"][0])) == (0, "<0.01%")
    assert chances["50"][1] == Fraction(8, 9) ** 49 / 9


def test_figures_say_how_many_rolls_were_refused(odds):
    assert "Refused: 50.00% of rolls. A mean omits them." in odds("d6 / (d2 - 1)", "--mean")
    assert "They count against a chance" in odds("d6 / (d2 - 1) > 3", "--mean")


def advice(body, **more):
    pack = library.loads(f"entity Hero:\n  hp: 0..9 = 3\neffect it(who: Hero):\n  {body}")
    (table,) = pack.survey("it", best="value", **more).play()
    return [table.labels(Words()), *table.in_words(Words())]


def test_a_fact_has_the_name_that_it_had_at_the_question():
    body = "let potion = d6\n  ask drink: bool = no\n  if drink: hp = potion\n  give hp"
    assert advice(f"track hp = 3\n  {body}") == [["Potion"], ["≥4", "Yes"], ["Otherwise", "No"]]


def test_a_swept_field_that_has_changed_is_told_as_it_stands():
    body = "who.hp -= d2\n  ask rest: bool = no\n  if rest: who.hp = 3\n  give who.hp"
    assert advice(body, over={"who.hp": [3, 4, 5]}) == [["Hp"], ["≤2", "Yes"], ["Otherwise", "No"]]


def test_an_answer_may_rest_on_the_options_alone():
    found = advice("let pile = d2\n  ask n in 0..pile = 0\n  give n")
    assert found == [["The options"], ["0, 1", "1"], ["Otherwise", "2"]]


def test_a_hand_is_told_in_full_if_it_matters_which_of_its_commonest_is_meant():
    body = "let hand = draw([1, 2, 5], 2)\n  ask one in hand = hand[1] otherwise 1"
    assert advice(f"{body}\n  give -one")[0] == ["Hand"]
