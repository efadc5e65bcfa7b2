"""What a sheet says: a player's words, and never code."""

from pathlib import Path

import pytest

from rulewright.targets.sheet.blocks import Paragraph, Style, characters
from rulewright.values.functions import FUNCTIONS
from rulewright.wording.page import PAGE_WORDS
from rulewright.wording.vocabulary import WORDS
from sheets.printing import document, grid, markdown, titles, words

WORLD = """
time Round, Day
setting target: 1..20 = 8
enum Size:
  | Size  | Bulk: int |
  | Small | 1         |
  | Large | 3         |
entity Hero:
  cbt "CBT": 0..9 = 1
  edge: 0..3 per Size = 0
condition hurt on Hero
formula half(n: int) = round_up(n / 2)
formula luck(n: int) "Lady Luck" = n + 1
"""
INPUTS = 'who: Hero, size: Size, hit_dice: 1..5, rof "RoF": 1..4, brave: bool, crew: list of Hero'


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("2d6 + who.cbt - 1", "2D6 + CBT − 1"),
        ("d66", "D66"),
        ("straight(5d6)", "Longest run in 5D6"),
        ("sorted(3d20)[2] otherwise 0", "Item 2 of 3D20 from lowest to highest"),
        ("sets(5d6)[1] otherwise 0", "First of sizes of the matching sets in 5D6"),
        ("faces(3d6)[-rof] otherwise 0", "Item RoF from the end of 3D6"),
        ("size(distinct(5d6))", "Number of 5D6 without repeats"),
        ("sum(draw(1..10, 3))", "Sum of 3 drawn from 1–10"),
        ("sum([d6 for i in 1..3] - [1])", "Sum of (D6 for each of 1–3) without 1"),
        ("if rof in [1, 4] then d4 else d6", "D4 if RoF is 1 or 4, otherwise D6"),
        ("4dF + -2", "4DF + −2"),
        ("d% * (hit_dice + 1)", "D100 × (Hit dice + 1)"),
        ("4d6kh3", "Highest 3 of 4D6"),
        ("4d6dl", "4D6 without the lowest"),
        ("rof + highest((hit_dice)d10)", "RoF + (highest of Hit dice × D10)"),
        ("count(5d6, 5..)", "Dice showing 5 or more in 5D6"),
        ("d6!", "D6 exploding"),
        ("explode(2d10, 8..10)", "2D10 exploding on 8–10"),
        ("reroll(3d6, 1)", "3D6 rerolling 1"),
        ("abs(d10 - d10)", "Difference between D10 and D10"),
        ("max(d6 - rof, 0)", "D6 − RoF, at least 0"),
        ("min(d6, d8, rof)", "Lowest of D6, D8 and RoF"),
        ("d6 + half(who.cbt)", "D6 + (½ CBT rounded up)"),
        ("d6 + luck(rof)", "D6 + Lady Luck"),
        ("d6 + target", "D6 + 8"),
        ("d6 + size.bulk", "D6 + Size’s Bulk"),
        ("d6 + who.edge[small]", "D6 + Small Edge"),
        (
            "if brave and size == large then d8 else d6",
            "D8 if Brave and Size is Large, otherwise D6",
        ),
        (
            "if who has hurt or rof in 2..3 then d4 else d6",
            "D4 if Hurt or RoF is 2–3, otherwise D6",
        ),
        ("d6 + size([m for m in crew where m.cbt >= 2])", "D6 + (number of Crew where CBT ≥ 2)"),
        ('count(5d6, 6) "Count sixes"', "Count sixes"),
    ],
)
def test_a_roll_prints_in_words(code, said):
    (block,) = document(f"{WORLD}check c({INPUTS}):\n  roll {code}\n", show=["c"]).blocks
    assert words(block.parts[0].text) == f"Roll: {said}"


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ('capital("owl")', "Owl"),
        ('capital(an("owl"))', "An owl"),
        ("an(Beast.owl)", "an Owl"),
        ('an(capital("owl"))', "an Owl"),
        ('listed(["salt", "rope", "salt"])', "salt ×2 and rope"),
        ('capital(counted(d4, "heron"))', "D4 herons"),
        ("capital(an(bird()))", "A **Bird**"),
        ('capital("the {d4} winds")', "The D4 winds"),
    ],
)
def test_the_functions_for_sentences_print_as_they_roll(code, said):
    pack = f"enum Beast: Owl\ntable bird:\n  - tern\ntable t:\n  - See: {{{code}}}.\n"
    assert f"See: {said}." in markdown(pack)


def test_every_function_has_words():
    spelt_out = {"in", "not", "join", "capital", "listed"}
    assert {name for name in FUNCTIONS if name.isidentifier()} - spelt_out <= set(WORDS)


def test_the_manual_lists_every_word():
    guide = Path(__file__).parents[2] / "docs" / "reference" / "words.md"
    text = guide.read_text(encoding="utf-8")
    ours = {name: said for name, said in WORDS.items() if name not in PAGE_WORDS}
    assert [name for name, said in ours.items() if f"`{name}` | {said} |" not in text] == []


def test_a_short_let_is_spelt_out_where_it_is_used():
    pack = "check c(skill: 1..5):\n  let pool = (skill)d6\n  roll count(pool, 6)\n"
    assert "Dice showing 6 in Skill × D6" in markdown(pack)


def test_lets_that_double_do_not_make_endless_words():
    lets = "".join(f"  let n{k + 1} = n{k} + n{k}\n" for k in range(40))
    assert len(markdown(f"check c(n0: 0..0):\n{lets}  roll d6 + n40\n")) < 1200


def test_keys_cells_and_footnotes():
    (block,) = document(
        """
        time Day
        table loot(bonus: -9..9):
          page 12-13
          roll d20 + bonus
          | Roll    | Find            | Share: number | Lasts: duration | (Code: int) | Mod: int |
          | ..-4    | Dust[^x]        | 1/2           | -               | 1           | -1       |
          | -3..-1  | {2d6} coins     | 1.5           | d6 days         | 2           | +2       |
          | 0-6, 9  | **Rope.** Long  | 0.15          | 1 day           | 3           | 0        |
          | 15+     | Gold[^y][^x]    | 2             | permanent       | 4           | 7 "7+"   |
          | else    | Nothing         | NA            | -               | 5           | bonus    |
          [^x]: Worthless.
          [^y]: Heavy.
        """
    ).blocks
    assert grid(block) == [
        ["Roll", "Find", "Share", "Lasts", "Mod"],
        ["≤−4", "Dusta", "½", "–", "−1"],
        ["−3 to −1", "2D6 coins", "1½", "D6 days", "+2"],
        ["0–6, 9", "Rope. Long", "0.15", "1 day", "0"],
        ["15+", "Goldb,a", "2", "Permanent", "7+"],
        ["Otherwise", "Nothing", "NA", "–", "Bonus"],
    ]
    assert (words(block.roll), block.page) == ("D20 + Bonus", "p.\u00a012–13")
    notes = [(note.bullet, words(note.text)) for note in block.parts[1:]]
    assert notes == [("a", "Worthless."), ("b", "Heavy.")]
    rows = block.parts[0].rows
    assert rows[2].cells[1].text[0].style is Style.LEAD
    assert [(row.rule, row.key) for row in rows[3:]] == [("loot", "15+"), ("loot", "else")]


def test_a_header_that_is_the_roll_is_not_printed_as_code():
    pack = "table t(hit_dice: 0..1):\n  | d6 + hit_dice | R |\n  | 1+ | x |\n"
    (block,) = document(pack).blocks
    assert (grid(block)[0], words(block.roll)) == (["Roll", "R"], "D6 + Hit dice")


def test_percentile_keys_keep_their_zeros_and_weights_become_ranges():
    percent, weighted = document(
        """
        table percent:
          | d%    | R |
          | 01-05 | a |
          | 06-00 | b |
        table weighted:
          | Weight | R |
          | 3      | a |
          | 1      | b |
        """
    ).blocks
    assert [row[0] for row in grid(percent)] == ["D100", "01–05", "06–00"]
    assert [row[0] for row in grid(weighted)] == ["D4", "1–3", "4"]


def test_modifiers_have_signs_and_no_when():
    (block,) = document(
        """
        modifiers fire(turns: 0..3 = 0):
          | Factor    | Modifier | When      |
          | Aimed     | 2        |           |
          | Dark      | -2       |           |
          | Each turn | turns    | turns > 0 |
        """
    ).blocks
    assert grid(block) == [
        ["Factor", "Modifier"],
        ["Aimed", "+2"],
        ["Dark", "−2"],
        ["Each turn", "+Turns"],
    ]


def test_a_two_way_table_names_what_goes_across():
    (block,) = document(
        """
        enum Gait: On foot, Mounted
        table pace(my_gait: Gait):
          roll d2
          across my_gait: int
          | Roll | on_foot | Mounted |
          | 1-2  | 3       | 6       |
        """
    ).blocks
    assert grid(block)[0] == ["Roll", "On foot", "Mounted"]
    assert words(block.parts[0].across) == "My gait"


def test_checks_that_follow_one_another_share_a_table():
    (block,) = document(
        """
        check hit(skill: 0..5, guard: 0..5):
          > Once a turn.
          roll skill + d10 vs guard + d10
          pass when margin > 0
        check save:
          roll 2d6
          pass when total >= 8
        """
    ).blocks
    assert grid(block) == [
        ["Check", "Roll", "Against", "Passes when"],
        ["Hit", "Skill + D10", "Guard + D10", "Higher"],
        ["Save", "2D6", "–", "8 or more"],
    ]
    assert words(block.parts[0].rows[0].detail) == "Once a turn."


CONDITIONS = """
entity Hero:
  hp: 0..9 = 9
condition dazed on Hero:
  > Lose a turn.
effect hurt(who: Hero):
  who.hp -= 1
table wound(who: Hero):
  | d2  | Result |
  | 1-2 | Ouch   |
      who gains dazed
condition silent on Hero
condition prone on Hero:
  > Crawl.
"""


def test_conditions_share_one_table_and_statements_are_not_printed():
    sheet = document(CONDITIONS)
    assert titles(sheet) == ["Conditions", "Wound"]
    assert grid(sheet.blocks[0])[1:] == [["Dazed", "Lose a turn."], ["Prone", "Crawl."]]
    assert "gains" not in markdown(CONDITIONS)
    assert titles(document(CONDITIONS, hide=["conditions"])) == ["Wound"]


def test_a_call_in_a_cell_names_its_table():
    pack = "table a:\n  | d1 | R |\n  | 1 | See {b_c()} |\ntable b_c:\n  | d1 | R |\n  | 1 | x |\n"
    _, run = document(pack).blocks[0].parts[0].rows[0].cells[1].text
    assert (run.text, run.rule) == ("B c", "b_c")


def test_prose_keeps_its_lists_styles_and_tables():
    (block,) = document(
        """
        note rest:
          > Take *one*:
          >
          > 1. Sleep<br>well
          >    - or <b>not</b>
          | Hours | Heals |
          | 8     | All   |
        """
    ).blocks
    told = [(p.bullet, p.depth, words(p.text)) for p in block.parts if isinstance(p, Paragraph)]
    assert told == [("", 0, "Take one:"), ("1.", 1, "Sleep\nwell"), ("•", 2, "or <b>not</b>")]
    assert grid(block) == [["Hours", "Heals"], ["8", "All"]]


def test_a_french_pack_prints_in_french():
    text = markdown(
        """
        check tir(adresse: 0..5):
          roll 2d6 + adresse
          pass when total >= 8
        table suite:
          roll d6
          | Dé   | Suite |
          | 1    | Rien  |
          | else | Tout  |
        sheet aide:
          word roll "Jet"
          word passes "Réussi sur"
          word or_more "{0} ou plus"
          word otherwise "Sinon"
        """
    )
    assert "**Jet:** 2D6 + Adresse<br>**Réussi sur:** 8 ou plus" in text and "| Sinon" in text


def test_markdown_has_no_formula_comment_or_mark_for_a_wiki_to_find():
    text = markdown("table fee:\n  - $5 to $6, %%5% off%% for ==kin==\n")
    assert r"\$5 to \$6, \%\%5% off\%\% for \=\=kin\=\=" in text


def test_markdown():
    pack = r"""
    game "Night *Shift*"
    section "Sky"
    > Look up.
    table weather:
      | 2d6 | Weather                              |
      | 2-4 | **Storm.** a \| b[^1]                |
      | 5+  | <img src=x> [map](https://a.example) |
      [^1]: Wet.
    """
    assert markdown(pack).splitlines() == [
        r"# Night \*Shift\*",
        "",
        "## Sky",
        "",
        "Look up.",
        "",
        "### Weather",
        "",
        "**2D6**",
        "",
        "| 2D6 | Weather                                  |",
        "| :-: | ---------------------------------------- |",
        r"| 2–4 | **Storm.** a \| b<sup>a</sup>            |",
        r"| 5+  | \<img src=x\> [map](<https://a.example>) |",
        "",
        "<sup>a</sup> Wet.",
        "",
        "<!-- Generated by rulewright -->",
    ]


@pytest.mark.parametrize(
    ("cell", "printed"),
    [
        ("2d4*10 sp and 1d4*100 cp", "2d4*10 sp and 1d4*100 cp"),
        ("{d4}*10 sp and (n+1)*STR cp", "D4*10 sp and (n+1)*STR cp"),
        ("*2d4* sp and **10**", "2d4 sp and 10"),
    ],
)
def test_a_star_between_figures_multiplies(cell, printed):
    pack = f"table t:\n  | d2 | Loot |\n  | 1-2 | {cell} |\n"
    (table,) = document(pack).blocks[0].parts
    assert characters(table.rows[0].cells[1].text) == printed
