"""A rule's inputs from the command line, and the `@file`s that they name."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

import click

from rulewright.base.diagnostics import RulewrightError, listed
from rulewright.base.limits import FILE_BYTES
from rulewright.check import Checked
from rulewright.cli import common
from rulewright.inputs import arguments
from rulewright.inputs.arguments import Inputs as Inputs
from rulewright.model.pack import Pack
from rulewright.model.rules import Rule
from rulewright.project import files as disk
from rulewright.project import loader
from rulewright.questions.subjects import names_in
from rulewright.values.names import default_label
from rulewright.values.plain import Json

_INPUT = re.compile(r"[^\s=<>!()\"]+=(?!=)")
_LIKE_DICE = re.compile(r"(?<![^\W\d])[dD](\d|%|F\b)|^\s*[-+]?\d|[(\[]")


class _Saved(dict[str, Json]):
    """An entity from a file. Explanations call it by the file's name if it has no other."""

    _title: str


class Files:
    """Reads each file once, however it is spelled, so that one file is one individual."""

    def __init__(self, *, create: bool = False) -> None:
        self.create = create  # whether a missing file is a new entity
        self.contents: dict[Path, Json] = {}
        self._names: dict[Path, str] = {}
        self._as_read: dict[Path, bytes] = {}

    def open(self, name: str, new: Json) -> Json:
        path = disk.real(os.path.expanduser(name))
        if path not in self.contents:
            held = self._read(Path(os.path.expanduser(name)), new)
            if isinstance(held, dict):
                held = _Saved(held)
                held._title = default_label(Path(name).stem or name)
            self.contents[path], self._names[path] = held, name
        return self.contents[path]

    def require_distinct(self) -> None:
        """Two entities with one `id` are one individual, so saving would make each the other."""
        homes: dict[str, str] = {}
        for path, held in self.contents.items():
            name = self._names[path]
            for entity in held if isinstance(held, list) else [held]:
                if not (isinstance(entity, dict) and isinstance(own := entity.get("id"), str)):
                    continue
                if own in homes:
                    both = f"two in {name}" if homes[own] == name else f"{homes[own]} and {name}"
                    raise RulewrightError(
                        f'{both} both have the `id` "{own}", which would make them one individual,'
                        " so nothing was rolled",
                        "give each an `id` of its own",
                    )
                homes[own] = name

    def save(self, given: Mapping[str, Json], after: Mapping[str, Json]) -> list[str]:
        """Writes every file that holds entities, or none of them. Gives their names."""
        new: dict[int, Json] = {}
        pairs = [(given.get(name), state) for name, state in after.items()]
        for before, state in pairs:
            if isinstance(before, list) and isinstance(state, list):
                pairs += zip(before, state, strict=True)
            elif isinstance(before, dict):
                new[id(before)] = state

        def updated(held: Json) -> Json:
            return list(map(updated, held)) if isinstance(held, list) else new.get(id(held), held)

        written = {
            path: (json.dumps(updated(held), ensure_ascii=False, indent=2) + "\n").encode(
                errors="backslashreplace"
            )
            for path, held in self.contents.items()
            if id(held) in new or updated(held) != held
        }
        for path in written:
            if (disk.read(path) if disk.is_file(path) else None) != self._as_read.get(path):
                raise RulewrightError(
                    f"{self._names[path]} changed during the roll, so nothing was saved",
                    "roll again",
                )
        disk.write_all(written)
        return [self._names[path] for path in written]

    def _read(self, path: Path, new: Json) -> Json:
        if not disk.exists(disk.real(path)):
            if self.create and new is not None:
                return new
            raise RulewrightError(f"there is no file {path}; `roll --save` would create it")
        contents = self._as_read[disk.real(path)] = disk.read(path, FILE_BYTES + 1)
        if len(contents) > FILE_BYTES:
            raise RulewrightError(f"{path} is larger than {FILE_BYTES:,} bytes")
        return arguments.parse_json(contents, str(path), "mend the file")


def parted(words: Sequence[str]) -> tuple[list[str], list[str]]:
    """The rules or expressions among a command's words, and the `name=value`s."""
    given = [word for word in words if _INPUT.match(word)]
    return [word for word in words if word not in given], given


def pack_and_subjects(
    pack: str, texts: list[str], given: list[str], settings: dict[str, str]
) -> tuple[Checked | None, list[str]]:
    """What stands for the pack may be an expression, such as `2d6+3`, and then there is none."""
    refuse_unquoted([pack, *texts])
    if is_dice(pack, settings, given):
        return None, [pack, *texts]
    checked = common.load(pack, settings)
    if not texts:
        raise no_rule_named(checked)
    return checked, texts


def is_dice(pack: str, settings: dict[str, str], given: Sequence[str] = ()) -> bool:
    """Whether what stands for the pack is an expression. Raises if it is neither.

    It is one if it has dice, or uses a name that is `given` a value.
    """
    names = {re.split("[.=]", word)[0] for word in given}
    uses_one = not names.isdisjoint(names_in(pack))
    try:
        loader.locate(pack)
    except RulewrightError:
        if settings or pack.endswith(loader.SUFFIX) or not (uses_one or _LIKE_DICE.search(pack)):
            raise
        return True
    return False


def refuse_unquoted(words: Sequence[str]) -> None:
    """The shell splits `2d6 + 1` in three."""
    if any(word in ("+", "-", "/") for word in words):
        whole = " ".join(word for word in words if "=" not in word)
        whole = whole if _LIKE_DICE.search(words[0]) else whole.partition(" ")[2]
        raise click.UsageError(f'put what has spaces in quotes: "{whole}"')


def no_rule_named(checked: Checked) -> click.UsageError:
    names = listed((f"`{name}`" for name in checked.model.rules), "or")
    return click.UsageError(f"name a rule after the pack: {names or 'but it has none yet'}")


def read(
    model: Pack,
    rule: Rule,
    words: Sequence[str],
    *,
    sweeps: bool = False,
    files: Files | None = None,
) -> Inputs:
    for word in words:
        if "=" not in word[1:]:
            raise click.UsageError(f"write an input as name=value, not `{word}`")
    return arguments.read(model, rule, words, sweeps=sweeps, opener=(files or Files()).open)
