"""`roll` at a real terminal."""

import json
import os
import select
import subprocess
import sys

import pytest

pty = pytest.importorskip("pty")

PACK = """
enum Door: Left, Lower, Right
entity Hero:
  stress: 0..9 = 0
check stunt(who: Hero):
  let first = 2d6
  ask push "Push the roll?": bool = count(first, 6) == 0
  if push: who.stress += 1
  roll count(if push then reroll(first, 1..5) else first, 6)
  pass when total > 0
effect maze:
  ask door "Which door?": Door = right
  ask steps "How far?": 1..50 = 3
  give "{door} {steps}"
"""


@pytest.fixture
def at_terminal(tmp_path):
    (tmp_path / "game.rules").write_text(PACK)

    def run(*words, types=()):
        """Types each line once a prompt waits for it. Gives the exit status and the screen."""
        ours, theirs = pty.openpty()
        command = [sys.executable, "-m", "rulewright", "roll", "game.rules", *words]
        ends = dict.fromkeys(["stdin", "stdout", "stderr"], theirs)
        process = subprocess.Popen(command, cwd=tmp_path, **ends)
        os.close(theirs)
        screen, waiting, typed = "", list(types), 0
        try:
            while select.select([ours], [], [], 60)[0] and (more := os.read(ours, 4096)):
                screen += more.decode()
                if waiting and screen.count("] ") > typed:
                    typed += 1
                    os.write(ours, waiting.pop(0).encode())
        except OSError:  # how Linux says that the other end has closed
            pass
        finally:
            os.close(ours)
        return process.wait(10), screen

    return run


def test_a_push_shows_the_dice_first_and_has_the_usual_answer_ready(at_terminal):
    status, screen = at_terminal("stunt", "--dice", "2,3,6,1", types=["\n"])
    before, _, after = screen.partition("Push the roll?")
    assert status == 0
    assert "2, 3" in before and "6, 1" not in before
    assert "[yes]" in after and "Stress 0 → 1" in after


def test_a_wrong_or_unclear_answer_is_asked_for_again(at_terminal):
    status, screen = at_terminal("maze", types=["l\n", "LOW\n", "51\n", "5\n"])
    assert status == 0
    assert "answer with one of Left / Lower / Right" in screen
    assert "Lower 5" in screen


def test_a_seed_gives_the_same_roll_as_in_a_script(at_terminal, rulewright):
    _, screen = at_terminal("stunt", "--seed", "4", types=["y\n"])
    scripted = rulewright("roll", "game.rules", "stunt", "--seed", "4", "--answers", "yes").output
    assert scripted.partition(" → ")[0] in screen


def test_giving_up_saves_nothing(at_terminal, tmp_path):
    (hero := tmp_path / "hero.json").write_text('{"stress": 2}')
    status, _ = at_terminal("stunt", "who=@hero.json", "--save", types=["\x04"])
    assert status == 1
    assert hero.read_text() == '{"stress": 2}'


def test_json_never_asks(at_terminal):
    status, screen = at_terminal("maze", "--json")
    assert status == 0
    assert json.loads(screen[screen.index("{") :])["answers"] == ["right", 3]


@pytest.mark.parametrize(("faces", "types"), [("2", []), ("2,3", ["y\n"])])
def test_faces_that_run_out_are_refused(at_terminal, tmp_path, faces, types):
    status, screen = at_terminal("stunt", "who=@hero.json", "--save", "--dice", faces, types=types)
    assert status == 1
    assert "too few faces: die" in screen
    assert not (tmp_path / "hero.json").exists()
