"""What people type who know a rule book, AnyDice or Roll20. Each hint must give text that works."""

import pytest

from rulewright.check import check_text

TABLES = "table loot:\n  - salt\ntable wild_magic:\n  - frogs\n"
VALUES = {
    "4d6 drop lowest": "4d6dl1",
    "4d6, dropping the lowest die": "4d6dl1",
    "5d6 drop two highest": "5d6dh2",
    "4d6 keep highest 3": "4d6kh3",
    "4d6 keep 3": "4d6kh3",
    "d20 with advantage": "2d20kh1",
    "1d20 + n with disadvantage": "2d20kl1 + n",
    "d20 advantage": "2d20kh1",
    "adv(d20)": "2d20kh1",
    "highest 2 of 4d6": "highest(4d6, 2)",
    "the worst of 3d6": "lowest(3d6, 1)",
    "[lowest 1 of 2d20]": "lowest(2d20, 1)",
    "{2d20}kh1": "2d20kh1",
    "{d6, d8}kh1": "max(d6, d8)",
    "1@4d6": "highest(4d6)",
    "3@4d6": "(sorted(4d6)[-3] otherwise 0)",
    "[explode d6]": "d6!",
    "d6 exploding": "d6!",
    "d6x": "d6!",
    "2d10 explode on 9+": "explode(2d10, 9..)",
    "2d6ro<2": "reroll(2d6, ..2)",
    "4d6 reroll 1s": "reroll(4d6, 1)",
    "6d6cs>4": "count(6d6, 5..)",
    "6d6cs>=5": "count(6d6, 5..)",
    "[count {5,6} in 4d6]": "count(4d6, [5, 6])",
    "sum of 3d6": "3d6",
    "roll(2d6)": "2d6",
    "d{1,1,2}": "(pick([1, 1, 2]) otherwise 0)",
    "{1,2,3}": "[1, 2, 3]",
    "d(n + 1)": "dice(1, n + 1)",
    "2dn": "dice(2, n)",
    "three d6": "3d6",
    "d6 per n": "(n)d6",
    "random(1, 6)": "d6",
    "1t[wild-magic]": "wild_magic()",
    "2^3": "power(2, 3)",
    "n ** 2": "power(n, 2)",
    "n * 2 / 3 rounded down": "round_down(n * 2 / 3)",
    "n / 2 (round up)": "round_up(n / 2)",
    "half n": "round_down(n / 2)",
    "d6 - 2 (minimum 1)": "max(d6 - 2, 1)",
    "2 * d6 max 10": "min(2 * d6, 10)",
    "n mod 2": "n % 2",
    "2(n + 1)": "2 * (n + 1)",
    "30%": "d100 <= 30",
    "d100 <= 30%": "d100 <= 30",
    "@{n}": "n",
    "n between 1 and 3": "n in 1..3",
    "d20 beats 12": "d20 > 12",
    "d6 is at least 4": "d6 >= 4",
    "n + 1 if n > 1 else 0": "(if n > 1 then n + 1 else 0)",
}
LINES = {
    'give "{roll on loot}"': 'give "{loot()}"',
    'give "{roll on the Wild Magic table}"': 'give "{wild_magic()}"',
    'give "{roll twice on loot}"': 'give "{listed([loot(), loot()])}"',
    "give floor(n / 2)": "give round_down(n / 2)",
    "roll on loot": "loot()",
    "roll d6 on loot": "loot()",
    "roll twice on loot": "repeat 2: loot()",
    "output 3d6": "give 3d6",
    "X: 3d6 + 1": "let X = 3d6 + 1",
    "repeat until d6 == 6: loot()": "until d6 == 6: loot()",
    "repeat until n > d6: loot()": "until n > d6: loot()",
    "repeat while (n > d6): loot()": "while (n > d6): loot()",
    "repeat until not n > d6: loot()": "until not n > d6: loot()",
    "repeat until max(n, d6) > 5: loot()": "until max(n, d6) > 5: loot()",
    "repeat until -n < d6 - 9: loot()": "until -n < d6 - 9: loot()",
    "repeat until [n] == [d6]: loot()": "until [n] == [d6]: loot()",
    "repeat until n > d6 or n == 1: loot()": "until n > d6 or n == 1: loot()",
    "repeat 3 times: loot()": "repeat 3: loot()",
    "loop N over {1..3} {\n    loot()": "each N in 1..3:\n    loot()",
    "unless n > 1: loot()": "if not (n > 1): loot()",
    "repeat 2: break": "repeat 2: stop",
    'ask "Push?"': 'ask answer "Push?": bool = no',
    "let x = 1\n  x += 1": "track x = 1\n  x += 1",
    "track x = 1\n  x *= 2": "track x = 1\n  x = x * 2",
    "track x = 1\n  x++": "track x = 1\n  x += 1",
}
STEPS = {
    "roll d20 >= 10": "roll d20\n  pass when total >= 10",
    "roll (d20 + n) < 10": "roll (d20 + n)\n  pass when total < 10",
    "/r 1d20+5": "roll 1d20+5",
    "roll d20 + n vs DC 15": "roll d20 + n vs 15",
    "roll d20 against 12": "roll d20 vs 12",
    "roll d6\n  succeed if total > 3": "roll d6\n  pass when total > 3",
    "roll d6\n  fail when total < 3": "roll d6\n  pass when not (total < 3)",
}
ROWS = {"reroll": "again", "roll twice": "again 2"}
FILES = {
    'output 3d6 named "Stat"': "formula result = 3d6",
    "STAT: 4d6kh3": "formula STAT = 4d6kh3",
}
CASES = {
    "effect f(n: 1..9):\n  give %s": VALUES,
    "effect f(n: 1..9):\n  %s": LINES,
    "check f(n: 1..9):\n  %s": STEPS,
    "table f:\n  | d3 | A |\n  | 1-2 | a |\n  | 3 | b |\n      %s": ROWS,
    "table f:\n  - owl\n  %s": {"* wild boar": "- wild boar", "-boar": "- boar"},
    "%s": FILES,
}


@pytest.mark.parametrize(
    ("frame", "typed", "meant"),
    [pytest.param(frame, *case, id=case[0]) for frame in CASES for case in CASES[frame].items()],
)
def test_the_hint_gives_text_that_works(frame, typed, meant):
    text = f"{TABLES}{frame % typed}\n"
    (found,) = check_text(text).errors
    (fix,) = found.fixes
    mended = text[: fix.span.start] + fix.text + text[fix.span.end :]
    assert mended == f"{TABLES}{frame % meant}\n"
    assert all(line.strip() in found.hint for line in fix.text.splitlines())
    assert check_text(mended).errors == ()


def test_a_habit_takes_no_meaning_away():
    text = (
        "time Advantage\nformula half(n: int) = n\nformula f = [d20 advantage, half(2) advantage]\n"
    )
    assert check_text(text).diagnostics == ()


def test_two_words_side_by_side_are_one_mistake():
    (found,) = check_text("formula f(skill: 0..9) = twice skill\n").errors
    assert found.span.text == "twice"
