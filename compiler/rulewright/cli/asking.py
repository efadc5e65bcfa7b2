"""Putting a rule's questions to the player at a terminal."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from typing import Any

import click

from rulewright.cli import common

_MOST_SHOWN = 20  # options; a longer run of numbers is shown by its ends


def is_possible() -> bool:
    """Never in a script or a pipe, where nobody would answer."""
    return all(stream is not None and stream.isatty() for stream in (sys.stdin, sys.stdout))


def played(rolling: Any) -> Any:
    """The outcome of a resolver's `Rolling`, once the player has answered all that it asks."""
    told: list[str] = []
    while question := rolling.question:
        story = common.harmless(question.so_far).splitlines()
        for place, line in enumerate(story):
            if told[place : place + 1] != [line]:
                common.say(line)
        told = story
        rolling = rolling.reply(_answer(question))
    if told:
        common.say()
    return rolling.outcome


def _answer(question: Any) -> object:
    options: list[Any] = question.options
    labels = [common.harmless(label) for label in question.labels]
    menu = _menu(labels)

    def chosen(typed: str) -> int:
        """Its place, by its words or a start that only they have."""
        wanted = typed.strip().replace("−", "-").casefold()
        folded = [label.replace("−", "-").casefold() for label in labels]
        places = [at for at, label in enumerate(labels) if label == typed.strip()]
        places = places or [at for at, label in enumerate(folded) if label == wanted]
        if not places and not wanted.lstrip("-").isdigit():
            places = [at for at, label in enumerate(folded) if label.startswith(wanted)]
        if len({labels[at] for at in places}) != 1:
            raise click.BadParameter(f"answer with one of {menu}")
        return places[0]

    who = f"{question.who}: " if question.who else ""
    words = click.style(common.harmless(who + question.words), bold=True)
    usual = labels[options.index(question.usual)]
    return options[click.prompt(f"{words} ({menu})", usual, value_proc=chosen, prompt_suffix=" ")]


def _menu(labels: Sequence[str]) -> str:
    if len(labels) > _MOST_SHOWN and all(label.lstrip("-−").isdigit() for label in labels):
        return f"{labels[0]}, {labels[1]} … {labels[-1]}"
    return " / ".join(labels)
