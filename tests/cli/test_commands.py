"""`check`, `build`, `list` and `explain`, and what every command does with a faulty file."""

import errno
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from rulewright.cli import COMMANDS

TIDE = """\
setting bonus: 0..2 = 0
table tide(moon: 0..1 = 0) "Marée":
  roll d4 + moon + bonus
  | Roll | Tide      |
  | 1-2  | Basse     |
  | 3-5  | Haute → ½ |
"""


@pytest.fixture
def tide(rulewright):
    Path("tide.rules").write_text(TIDE, "utf-8")
    return Path("tide.rules")


def process(*words, **options):
    command = [sys.executable, "-m", "rulewright", *words]
    return subprocess.run(command, **{"capture_output": True, "check": False, **options})


@pytest.mark.parametrize("name", COMMANDS)
def test_help_has_examples(rulewright, name):
    said = rulewright(name, "--help").output
    assert f"  rulewright {name}" in said
    assert COMMANDS[name] in " ".join(said.split())


def test_wrong_usage_exits_2_with_the_nearest_spelling(rulewright, tide):
    for words, nearest in [(["chek"], "`check`"), (["build", tide, "--to", "pyton"], "`python`")]:
        done = rulewright(*words)
        assert (done.exit_code, nearest in done.stderr) == (2, True)


def test_version(rulewright):
    assert rulewright("--version").output.startswith("rulewright 1.")


def test_a_setting_is_checked_with_its_new_value(rulewright, tide):
    assert rulewright("check", tide).exit_code == 0
    done = rulewright("check", tide, "--set", "bonus=1", "--json")
    [found] = json.loads(done.stdout)["diagnostics"]
    assert (done.exit_code, found["code"], found["line"], found["column"]) == (1, "gap", 2, 7)
    assert "`moon` is 1" in found["message"]
    assert "did you mean `bonus`" in rulewright("check", tide, "--set", "bonsu=1").stderr


def test_only_strict_fails_on_a_warning(rulewright, tide):
    tide.write_text(TIDE + "  | 9 | Never |\n", "utf-8")
    assert rulewright("check", tide).exit_code == 0
    assert rulewright("check", tide, "--strict").exit_code == 1


def test_list_works_despite_a_gap(rulewright, tide):
    [rule] = json.loads(rulewright("list", tide, "--json", "--set", "bonus=2").stdout)["rules"]
    assert rule["roll"] == "d4 + moon + bonus"
    assert rule["rows"][1] == {"key": "3-5", "cells": ["Haute → ½"]}
    assert "moon: 0..1 = 0" in rulewright("list", tide).stdout


CAMP = """\
enum Ground: Road, Salt marsh
entity Scout:
  grit: 0..3 = 1
  pace = grit * 2
condition soaked on Scout as weathered
setting bonus: 0..2 = 0
table ford(who: Scout):
  | d4  | Result |
  | 1-3 | Dry    |
  | 4   | Wet    |
      who gains soaked
formula other = 1
"""


def test_list_names_members_fields_and_conditions(rulewright):
    Path("camp.rules").write_text(CAMP, "utf-8")
    assert rulewright("list", "camp.rules").stdout.split("\n\n")[-3:] == [
        "enum Ground: Ground\n    road, salt_marsh",
        "entity Scout: Scout\n    grit: 0..3 = 1, pace (computed)",
        "conditions on Scout: as weathered\n    soaked\n",
    ]


@pytest.mark.parametrize(
    ("name", "lines", "change"),
    [
        ("ford", slice(6, 11), "amend ford:\n  | d4 | Result |\n  | 1 | Damp |"),
        ("bonus", slice(5, 6), "set bonus = 1"),
        ("Ground", slice(0, 1), "remove Ground.road"),
        ("other", slice(11, 12), "replace formula other = 2"),
    ],
)
def test_list_quotes_a_declaration_and_its_house_rules(rulewright, name, lines, change):
    Path("camp.rules").write_text(CAMP, "utf-8", newline="\r\n")
    Path("ours.rules").write_text(f'extends "camp.rules"\n{change}\n', "utf-8")
    assert rulewright("list", "ours.rules", name).stdout.splitlines() == [
        f"# camp.rules:{lines.start + 1}",
        *CAMP.splitlines()[lines],
        "",
        "# ours.rules:2",
        *change.splitlines(),
    ]


def test_list_gives_one_rule_as_data(rulewright):
    Path("camp.rules").write_text(CAMP, "utf-8")
    whole = json.loads(rulewright("list", "camp.rules", "--json").stdout)
    for name, wanted in (("ford", whole["rules"][0]), ("bonus", whole["settings"][0])):
        assert json.loads(rulewright("list", "camp.rules", name, "--json").stdout) == wanted
    assert "leave out `--json`" in rulewright("list", "camp.rules", "Scout", "--json").stderr
    assert "did you mean `ford`" in rulewright("list", "camp.rules", "fort").stderr


def test_explain(rulewright):
    assert "no row has" in rulewright("explain", "gap").stdout
    assert "did you mean `overlap`" in rulewright("explain", "overlaps").stderr


def test_build_leaves_a_users_file_and_writes_nothing(rulewright, tide):
    Path("tide.md").write_text("My notes")
    done = rulewright("build", tide, "-o", ".", "--to", "python,md")
    assert (done.exit_code, "--force" in done.stderr) == (1, True)
    assert (Path("tide.md").read_text(), Path("tide.py").exists()) == ("My notes", False)
    assert rulewright("build", tide, "-o", ".", "--to", "md", "--force").exit_code == 0


@pytest.mark.parametrize(
    ("fault", "status", "words"),
    [
        (OSError(errno.ENOSPC, "No space left on device"), 1, "No space left"),
        (PermissionError(errno.EACCES, "Permission denied"), 1, "Permission denied"),
        (KeyboardInterrupt(), 130, "stopped"),
    ],
)
def test_a_failed_write_leaves_earlier_outputs_whole(
    rulewright, tide, monkeypatch, fault, status, words
):
    build = ["build", tide, "--to", "python,md"]
    rulewright(*build)
    before = {path: path.read_bytes() for path in Path("generated").iterdir()}
    tide.write_text(TIDE.replace("Basse", "Low"), "utf-8")
    writes = iter([None, fault])

    def fsync(_):
        if error := next(writes):
            raise error

    monkeypatch.setattr(os, "fsync", fsync)
    done = rulewright(*build)
    assert (done.exit_code, len(done.stderr.splitlines())) == (status, 1)
    assert words in done.stderr
    assert {path: path.read_bytes() for path in Path("generated").iterdir()} == before


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_files_as_people_save_them(rulewright, tide, encoding, line_end):
    tide.write_bytes(TIDE.replace("\n", line_end).encode(encoding))
    done = rulewright("roll", tide, "tide", "--dice", 4, "--json")
    assert json.loads(done.stdout)["value"] == "Haute → ½"


@pytest.mark.parametrize(("encoding", "words"), [("cp1252", "line 2"), ("utf-16-le", "UTF-8")])
def test_an_encoding_is_never_guessed(rulewright, tide, encoding, words):
    tide.write_bytes(TIDE.encode(encoding, "replace"))
    done = rulewright("check", tide)
    assert (done.exit_code, words in done.stderr) == (1, True)


@pytest.mark.parametrize("name", ["random", "2d6 tables", "Forêt noire", "class", "typing"])
def test_any_name_gives_a_module_that_imports(rulewright, tide, name):
    folder = Path("mes règles", name)
    folder.mkdir(parents=True)
    tide.rename(folder / "ma table.rules")
    built = rulewright("build", folder, "--to", "python")
    assert built.exit_code == 0
    assert ("importlib.import_module" in built.stderr) == (name == "2d6 tables")
    [module] = Path("generated").iterdir()
    script = f"m = __import__({module.stem!a}); print(m.tide(dice=m.Dice(faces=[1])).value)"
    done = subprocess.run(
        [sys.executable, "-c", script], cwd="generated", capture_output=True, check=True
    )
    assert done.stdout.strip() == b"Basse"


def test_a_pack_reads_only_rules_files(rulewright, tide):
    Path("secret.txt").write_text("the password")
    Path("nosy.rules").write_text('extends "secret.txt"\n')
    done = rulewright("check", "nosy.rules")
    assert (done.exit_code, "password" in done.output) == (1, False)
    try:
        Path("link.rules").symlink_to("secret.txt")
    except OSError:
        pytest.skip("this system makes no links")
    assert "password" not in rulewright("check", ".").output


def test_a_packs_text_cannot_drive_the_terminal(rulewright, tide):
    tide.write_text(
        TIDE.replace("Basse", "\x1b]0;title\x07").replace("Marée", "\x1b]0;x\x07"), "utf-8"
    )
    for words in (
        ["list"],
        ["roll", "tide", "--dice", 1],
        ["odds", "tide"],
        ["check", "--set", "bonus=1"],
    ):
        assert "\x1b" not in rulewright(words[0], tide, *words[1:]).output


def test_a_console_that_is_not_utf8(tide):
    environment = {**os.environ, "PYTHONIOENCODING": "cp1252"}
    assert (
        "Haute -> ½".encode("cp1252")
        in process("roll", tide, "tide", "--dice", "4", env=environment).stdout
    )
    done = process("roll", tide, "tide", "--dice", "4", "--json", env=environment)
    assert json.loads(done.stdout)["value"] == "Haute → ½"


def test_a_closed_pipe_is_no_traceback(tide):
    command = [sys.executable, "-m", "rulewright", "roll", tide, "tide", "--times", "100000"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as running:
        assert b"D4" in running.stdout.readline()
        running.stdout.close()
        assert len(running.stderr.readlines()) <= 1


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="this system has no always-full device")
def test_output_to_a_full_disk_gives_one_line(tide):
    with open("/dev/full", "w") as full:
        done = process("list", tide, capture_output=False, stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (1, b"error: No space left on device\n")


def test_watch_checks_again_on_a_save(rulewright, tide, monkeypatch):
    def watch(*folders, **_):
        assert folders == (Path.cwd(),)
        tide.write_text(TIDE.replace("3-5", "3-4"), "utf-8")
        yield {"a change"}
        raise KeyboardInterrupt

    monkeypatch.setattr("watchfiles.watch", watch)
    done = rulewright("check", tide, "--watch")
    assert done.stdout.startswith("ok")
    assert "no row for a roll of 5" in done.stderr


def test_a_pack_that_is_not_found_gets_the_likely_cause(rulewright, tide):
    Path("my_game").mkdir()
    shutil.copy(tide, "my_game/tides.rules.txt")
    assert "without the .txt" in rulewright("check", "my_game").stderr
    shutil.copy(tide, "my_game")
    assert "tides.rules.txt` is not read" in rulewright("check", "my_game").stderr
    assert "did you mean `my_game`" in rulewright("check", "mygame").stderr


@pytest.mark.parametrize(
    ("words", "value"),
    [
        (["game.rules", "2d6"], 7),
        (["game.rules", "2d6 + bonus", "--set", "bonus=5"], 12),
        (["game.rules", "double_up(n) + d6", "n=10"], 37),
        (["game.rules", "Double up", "n=1", "--dice", "3"], 6),
        (["(n)d6", "n=2"], 7),
    ],
)
def test_roll_takes_the_expressions_that_odds_takes(rulewright, tmp_path, words, value):
    text = "setting bonus = 1\nformula double_up(n: int) = 3 * n + d6\n"
    (tmp_path / "game.rules").write_text(text)
    assert (
        json.loads(rulewright("roll", "--dice", "3,4", "--json", *words).output)["value"] == value
    )
