"""`rulewright roll`: resolve a rule through its generated Python."""

from __future__ import annotations

import csv
import re
from collections.abc import Sequence
from typing import Any

import click

from rulewright.base.diagnostics import RulewrightError
from rulewright.base.limits import LARGEST_NUMBER
from rulewright.cli import asking, common, inputs
from rulewright.inputs.input_names import read_pairs
from rulewright.model.effects import Analysis, May
from rulewright.questions.subjects import subject
from rulewright.run import running

_FACE = re.compile(r"[-+]?[0-9]{1,16}")


def _faces(
    _context: click.Context, _parameter: click.Parameter, text: str | None
) -> list[int] | None:
    if text is None:
        return None
    faces = text.replace("−", "-").replace(",", " ").split()
    if not all(map(_FACE.fullmatch, faces)):
        raise click.BadParameter(
            f"give whole numbers with commas between, such as 3,4, not `{text}`"
        )
    return [int(face) for face in faces]


def _answers(
    _context: click.Context, _parameter: click.Parameter, text: str | None
) -> list[object] | None:
    """Words stay words: the resolver knows its options' slugs and labels."""
    if text is None:
        return None
    words = [word.strip() for word in next(csv.reader([text], skipinitialspace=True), [])]
    plain: dict[str, object] = {"yes": True, "true": True, "no": False, "false": False}
    numbers = {word: word.replace("−", "-") for word in words}
    return [
        int(numbers[word]) if _FACE.fullmatch(numbers[word]) else plain.get(word.lower(), word)
        for word in words
    ]


@click.command()
@common.pack_argument
@click.argument("words", nargs=-1, metavar="[RULE] [NAME=VALUE]...")
@click.option(
    "--seed",
    type=click.IntRange(0, LARGEST_NUMBER),
    metavar="N",
    help="Roll the same dice each time.",
)
@click.option(
    "--dice", "faces", callback=_faces, metavar="3,4", help="The faces that you rolled, in order."
)
@click.option(
    "--answers",
    callback=_answers,
    metavar="yes,2",
    help="Your answers to the rule's questions, in order.",
)
@click.option(
    "--times",
    type=click.IntRange(1),
    default=1,
    metavar="N",
    help="Roll N times, each from the same inputs.",
)
@click.option(
    "--save", is_flag=True, help="Write each entity back to its @file, creating it if need be."
)
@click.option("--json", "as_json", is_flag=True, help="Print each outcome as one line of JSON.")
@common.set_option
def command(
    pack: str,
    words: tuple[str, ...],
    seed: int | None,
    faces: list[int] | None,
    answers: list[object] | None,
    times: int,
    save: bool,
    as_json: bool,
    settings: dict[str, str],
) -> None:
    """Roll a rule, or plain dice, and explain the result.

    A RULE may be any expression. An input is NAME=VALUE. An entity is JSON, @FILE, or its fields
    one by one.
    In a terminal, a rule that asks waits for your answer; in a script it takes the usual one.

    \b
    Examples:
      rulewright roll "2d6+3"
      rulewright roll my_game attack skill=3
      rulewright roll my_game attack skill=3 --dice 4,5
      rulewright roll my_game stunt pool=4 --answers yes
      rulewright roll my_game ambush who.health=2 party=@ada.json,@bo.json --save
    """
    if seed is not None and faces is not None:
        raise click.UsageError("give --seed or --dice, not both")
    if faces is not None:
        _refuse_stray_faces(faces, words)
    if save and times > 1:
        raise click.UsageError("--save keeps the result of one roll, so it cannot go with --times")
    texts, pairs = inputs.parted(words)
    base, (text, *strays) = inputs.pack_and_subjects(pack, texts, pairs, settings)
    _, checked, found = subject(base, text, read_pairs(pairs))
    files = inputs.Files(create=save)
    given = inputs.read(checked.model, found, [*strays, *pairs], files=files)
    if save and not files.contents:
        raise click.UsageError("--save writes to the files given as inputs, such as who=@hero.json")
    if save:
        files.require_distinct()
    with common.working("Building the resolver"):
        module = running.load(checked.model)
    dice = module.Dice(seed=seed, faces=faces, answers=answers)
    may_ask = May.ASK in Analysis(checked.model).of(found).may
    is_asking = may_ask and answers is None and not as_json and asking.is_possible()
    roll = (running.starter if is_asking else running.caller)(module, found, given.values)
    is_given = (faces, answers) != (None, None)
    with running.refusals(module):
        outcomes = (asking.played(roll(dice)) if is_asking else roll(dice) for _ in range(times))
        # Given faces and answers must fit as a whole before anything is printed or saved.
        for outcome in _using_all(list(outcomes), dice) if is_given else outcomes:
            shown = outcome.to_json() if as_json else outcome.explain()
            saved = files.save(given.values, outcome.to_json()["after"]) if save else []
            if as_json:
                common.say_json(shown)
            else:
                common.say(_styled(shown))
            if saved:
                common.tell(f"saved {', '.join(saved)}")


def _refuse_stray_faces(faces: list[int], words: Sequence[str]) -> None:
    """The shell splits `--dice 4 2` in two."""
    parts = (part for word in words if "=" not in word for part in word.split(","))
    if strays := list(filter(_FACE.fullmatch, parts)):
        together = ",".join([*map(str, faces), *strays])
        raise click.UsageError(f"put commas between the faces, and no spaces: --dice {together}")


def _using_all(outcomes: list[Any], dice: Any) -> list[Any]:
    running.require_all_answers_used(dice)
    if unused := dice.unused:
        used = sum(len(outcome.dice) for outcome in outcomes)
        rolled = "1 die was" if used == 1 else f"{used} dice were"
        throws = [
            t for outcome in outcomes for t in outcome._history() if type(t) is tuple and t[1]
        ]
        last = f", the last a d{throws[-1][0]}" if throws else ""
        left = ", ".join(map(str, unused))
        raise RulewrightError(f"too many faces: {rolled} rolled{last}, which leaves {left}")
    return outcomes


def _styled(explanation: str) -> str:
    first, *rest = common.harmless(explanation).split("\n")
    working, arrow, result = first.partition(" → ")
    return "\n".join([working + arrow + (result and click.style(result, bold=True)), *rest])
