import dataclasses
import os
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest

from rulewright import syntax
from rulewright.base import limits
from rulewright.base.diagnostics import PackError, Source
from rulewright.syntax import grammar, tree
from rulewright.values.names import RESERVED

EVERYTHING = (Path(__file__).parent / "everything.rules").read_text(encoding="utf-8")


def parse(text):
    return syntax.parse(Source("pack.rules", text))


def clean(text):
    file = parse(text)
    assert file.diagnostics == ()
    return file.declarations


def body(*lines):
    (rule,) = clean("effect e:\n" + "".join(f"  {line}\n" for line in lines))
    return rule.body


def expression(text):
    return syntax.parse_expression(Source("expression", text))


def nodes(item):
    if isinstance(item, tree.Node):
        yield item
        for field in dataclasses.fields(item)[1:]:
            yield from nodes(getattr(item, field.name))
    elif isinstance(item, tuple):
        for part in item:
            yield from nodes(part)


def bracketed(node):
    match node:
        case tree.Binary(_, operator, left, right):
            return f"({bracketed(left)} {operator} {bracketed(right)})"
        case tree.Unary(_, operator, operand):
            return f"({operator} {bracketed(operand)})"
        case tree.Range(_, low, high):
            return f"({bracketed(low)}..{bracketed(high)})"
        case tree.Timed(_, amount, unit):
            return f"({bracketed(amount)} {unit.text})"
    return node.span.text if node else ""


def test_one_file_reaches_every_kind_of_node():
    house = 'extends "a", "b"\nset x = 1\namend t: A\nreplace formula f = permanent\nremove t.a\n'
    found = {type(node) for node in nodes(clean(EVERYTHING) + clean(house))}
    kinds = {kind for kind in vars(tree).values() if isinstance(kind, type)}
    missing = {kind for kind in kinds if issubclass(kind, tree.Node)} - found
    assert missing == {tree.Node, tree.Named, tree.Unreadable, tree.Mark}


@pytest.mark.parametrize(
    ("text", "read_as"),
    [
        ("a or b and not c == d", "(a or (b and (not (c == d))))"),
        ("a - b - c * d % e", "((a - b) - ((c * d) % e))"),
        ("n otherwise 0 + 10", "((n otherwise 0) + 10)"),
        ("2 * n otherwise -1", "(2 * (n otherwise (- 1)))"),
        ("x in 1..n + 1", "(x in (1..(n + 1)))"),
        ("x in ..3 or x in 5..", "((x in (..3)) or (x in (5..)))"),
        ("x not in y", "(not (x in y))"),
        ("-(d6 + 1) days", "(- ((d6 + 1) days))"),
        ("d6!=3", "(d6 != 3)"),
        ("d6!==3", "(d6! == 3)"),
        ("d% % 2", "(d% % 2)"),
        ("1 − 2 × 3 ≥ 4", "((1 - (2 * 3)) >= 4)"),
    ],
)
def test_precedence(text, read_as):
    assert bracketed(expression(text)) == read_as


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("d6", (None, 6, "", "", 1)),
        ("2D6", ("2", 6, "", "", 1)),
        ("d%", (None, 100, "", "", 1)),
        ("d66", (None, "66", "", "", 1)),
        ("4dF", ("4", "F", "", "", 1)),
        ("4d6!kh3", ("4", 6, "!", "kh", 3)),
        ("3d8!!dl", ("3", 8, "!!", "dl", 1)),
        ("(n + 1)d10", ("n + 1", 10, "", "", 1)),
    ],
)
def test_dice(text, parts):
    dice = expression(text)
    count = dice.count and dice.count.span.text
    assert (count, dice.sides, dice.explode, dice.keep, dice.kept) == parts


@pytest.mark.parametrize(
    ("text", "value"),
    [("007", 7), (".5", Fraction(1, 2)), ("1.25", Fraction(5, 4)), ("1⅓", Fraction(4, 3))],
)
def test_numbers(text, value):
    assert expression(text).value == value


@pytest.mark.parametrize("name", ["d6_table", "dice", "côte", "शक्ति", "体力", "true", "range"])
def test_names(name):
    assert expression(name).text == name


def test_a_name_is_the_same_however_its_accent_was_typed():
    assert expression("e\u0301tat").text == "état"


@pytest.mark.parametrize("word", sorted(grammar.keywords() - RESERVED))
def test_a_keyword_is_a_name_wherever_a_name_can_stand(word):
    text = (
        f"entity E:\n  {word}: int\ncondition c on E:\n  {word} -= 1\n"
        f"effect {word}({word}: E):\n  {word}.{word} += {word}\n  {word} gains c\n"
    )
    entity, condition, effect = clean(text)
    assert entity.body[0].name.text == condition.body[0].target.text == effect.name.text == word
    assert [type(line) for line in effect.body] == [tree.Change, tree.Gains]


def test_the_grammar_and_the_model_reserve_the_same_words():
    assert grammar.reserved() == RESERVED


def test_any_word_may_follow_a_dot():
    assert [expression(f"row.{word}").name.text for word in ("d6", "for")] == ["d6", "for"]


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        (r'"6\" # {{x}}"', ['6" # {x}']),
        ("“Curly”", ["Curly"]),
        ('"He said “no”"', ["He said “no”"]),
        ('"a {if x then "b" else "}"} c"', ["a ", 'if x then "b" else "}"', " c"]),
        (r'"{x otherwise \"b\"}"', [r"x otherwise \"b\""]),
    ],
)
def test_quoted_text(text, parts):
    found = expression(text).parts
    assert [part if isinstance(part, str) else part.span.text for part in found] == parts


def test_words_after_an_open_range_are_not_its_bound():
    (line,) = body('require n in 1.. "Too few"')
    assert (line.condition.right.high, line.message.parts) == (None, ("Too few",))


def test_a_label_may_stand_before_or_after_with_and_on():
    text = 'check a "A" with m:\n  roll d6\ncheck b with m "B":\n  roll d6\n'
    text += 'condition c "C" on E as g\ncondition d on E as g "D"\ntime "T": Turn\n'
    assert [declaration.label for declaration in clean(text)] == ["A", "B", "C", "D", "T"]


def test_members_are_split_at_commas_outside_quotes():
    (enum,) = clean('enum E: a "1, 2", 6", 12" # inches\n  Odd (one, 2:1\n')
    cells = [cell.text for cell in enum.body[0].cells]
    assert cells == ['a "1, 2"', '6"', '12"', "Odd (one", "2:1"]


@pytest.mark.parametrize(
    ("line", "kind"),
    [
        ("Extreme, Point blank (1:2)", tree.Members),
        ("roll d8", tree.Roll),
        ("limit 2", tree.Limit),
        ("limit: 0..3", tree.Field),
        ("tired = fear > 2", tree.Field),
        ("| a |", tree.Table),
    ],
)
def test_amend_takes_any_body(line, kind):
    for text in (f"amend x: {line}", f"amend x:\n  {line}"):
        assert [type(found) for found in clean(text)[0].body] == [kind]


def test_rows():
    (table,) = body("| a | b \\| c # d |", "|:-:|---|", "| - | - |", "", "| 1 | |", "| 2 | x")
    cells = [[cell.text for cell in row.cells] for row in (table.header, *table.rows)]
    assert cells == [["a", "b | c # d"], ["-", "-"], ["1", ""], ["2", "x"]]


def test_a_blank_line_parts_the_tables_of_a_note():
    (note,) = clean("note n:\n  | a |\n  | 1 |\n\n  | b |\n  | 2 |\n")
    assert [table.header.cells[0].text for table in note.body] == ["a", "b"]


def test_prose_keeps_its_paragraphs():
    (prose,) = body("> One # two", ">", ">   three (", "", ">four")
    assert prose.text == "One # two\n\n  three (\n\nfour"


def test_else_joins_its_if():
    (line,) = body("if a: x()", "else if b:", "  y()", "else: z()")
    calls = [block[0].name.text for _, block in line.branches] + [line.otherwise[0].name.text]
    assert calls == ["x", "y", "z"]


def test_a_sheet_line_is_any_words():
    (sheet,) = clean('sheet s:\n  accent "#7a1f3d", n=-1..3 # why\n  cards\n')
    assert [[(w.text, w.quoted) for w in line.words] for line in sheet.body] == [
        [("#7a1f3d", True), ("n=-1..3", False)],
        [],
    ]


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_spans_are_true_under_any_line_ending(ending):
    text = "formula\u00a0f(\na: int) = 2\n\ntable t:\n\t| 🎲 | é |\n"
    formula, table = clean(text.replace("\n", ending))
    cell = table.body[0].header.cells[1]
    assert (formula.inputs[0].span.line, cell.span.line, cell.span.column) == (2, 5, 8)


def test_each_bad_line_is_one_finding_and_keeps_its_name():
    file = parse(
        "tabel one:\n  roll d6 +\n"
        "formula two(n: int = n\n"
        "effect three:\n  let x = * 2\n  if x = 1: y()\n  else: z()\n  give x\n"
        "entity Four:\n  hp: 0-3\n"
    )
    assert [found.line for found in file.diagnostics] == [1, 2, 3, 5, 6, 10]
    broken = [node for node in nodes(file.declarations) if isinstance(node, tree.Unreadable)]
    assert [(node.keyword, node.name and node.name.text) for node in broken] == [
        ("table", "one"),
        ("formula", "two"),
        ("let", "x"),
        ("if", None),
        ("hp", "hp"),
    ]


@pytest.mark.parametrize(
    "value",
    [
        "(" * 20_000 + "1" + ")" * 20_000,
        "+".join(["1"] * 20_000),
        "-" * 5_000 + "1",
        "a" + ".b" * 5_000,
        '"{' + "+".join(["1"] * 80) + '}"' + " + 1" * 80,
        "9" * 10_000,
        "d" + "9" * 10_000,
        str(limits.LARGEST_NUMBER + 1),
    ],
    ids=["brackets", "sum", "signs", "fields", "in text", "numeral", "sides", "just over"],
)
def test_limits_on_a_line(value):
    file = parse(f"formula f = {value}\nformula g = 1\n")
    assert [found.code for found in file.diagnostics] == ["limit"]
    assert [node.name.text for node in file.declarations] == ["f", "g"]


def test_an_expression_may_reach_the_limit():
    assert expression("+".join(["1"] * limits.EXPRESSION_DEPTH)).operator == "+"
    with pytest.raises(PackError, match="limit"):
        expression("+".join(["1"] * (limits.EXPRESSION_DEPTH + 1)))


@pytest.mark.parametrize(
    "text",
    [
        "effect e:\n" + "".join(" " * n + "if yes:\n" for n in range(1, 1500)),
        "effect e: " + "if yes: " * 1500 + "e()",
    ],
    ids=["indented", "on one line"],
)
def test_limit_on_blocks(text):
    assert [found.code for found in parse(text).diagnostics] == ["limit"]


@pytest.mark.skipif(sys.platform != "linux", reason="it moves the cache by a Linux variable")
def test_the_grammar_cache_is_optional(tmp_path):
    def parses(cache):
        code = "from rulewright.syntax import *; from rulewright.base.diagnostics import Source;"
        code += "print(parse_expression(Source('', 'd8')).sides)"
        environment = {**os.environ, "XDG_CACHE_HOME": str(cache)}
        done = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True)
        return done.stdout.strip() == b"8" and not done.stderr

    assert parses(tmp_path)
    (saved,) = (tmp_path / "rulewright").iterdir()
    saved.write_bytes(saved.read_bytes()[:500])
    assert parses(tmp_path)
    assert parses(saved / "under a file")


def test_check_loads_no_library_that_it_has_no_use_for():
    grammar.keywords()  # so that the parser's tables are in the cache
    command = [sys.executable, "-X", "importtime", "-m", "rulewright", "check", "alien"]
    told = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition(" ")[2] for line in told.splitlines()}
    assert "click" in loaded
    assert loaded.isdisjoint({"lark", "jinja2", "PIL", "typst", "rich", "rulewright.odds"})
