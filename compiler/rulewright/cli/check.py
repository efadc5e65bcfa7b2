"""`rulewright check`."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

import click

from rulewright.base.diagnostics import RulewrightError
from rulewright.check import Checked
from rulewright.cli import common
from rulewright.project import files, loader
from rulewright.project.targets import broken_files


@click.command()
@common.pack_argument
@click.option("--json", "as_json", is_flag=True, help="Print the findings as JSON.")
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.option("--watch", is_flag=True, help="Check again whenever a file is saved, until Ctrl-C.")
@common.set_option
def command(pack: str, as_json: bool, strict: bool, watch: bool, settings: dict[str, str]) -> None:
    """Find every gap, overlap and other mistake in a pack.

    \b
    Examples:
      rulewright check weather.rules
      rulewright check my_game --strict --set max_level=12
      rulewright check my_game --watch
    """
    checked = _with_files(common.check(pack, settings))
    _report(checked, as_json)
    if watch:
        _watch(pack, settings, checked, as_json)
    elif checked.errors or (strict and checked.diagnostics):
        raise click.exceptions.Exit(1)


def _with_files(checked: Checked) -> Checked:
    """Only here and for a sheet are pictures and fonts opened: rolls and odds do without them."""
    return replace(checked, diagnostics=(*checked.diagnostics, *broken_files(checked.unworded)))


def _report(checked: Checked, as_json: bool) -> None:
    if as_json:
        common.say_json({"diagnostics": [found.to_json() for found in checked.diagnostics]})
        return
    common.show_findings(checked.diagnostics)
    errors = len(checked.errors)
    counts = [(errors, "error"), (len(checked.diagnostics) - errors, "warning")]
    if summary := " and ".join(common.counted(count, noun) for count, noun in counts if count):
        common.tell(f"{summary}; `rulewright explain {checked.diagnostics[0].code}` says more")
    else:
        rules = common.counted(len(checked.unworded.rules), "rule")
        common.say(
            f"{click.style('ok', fg='green', bold=True)}: {rules}, and every roll has exactly one"
            " result"
        )


def _watch(pack: str, settings: dict[str, str], checked: Checked, as_json: bool) -> None:
    import watchfiles

    common.tell("Watching for changes. Ctrl-C stops.")
    while True:
        folders = _folders(checked)
        for _ in watchfiles.watch(
            *folders, watch_filter=lambda _, path: path.endswith(loader.SUFFIX), recursive=False
        ):
            if not as_json:
                click.clear()
            try:
                checked = _with_files(loader.check(pack, settings))
            except RulewrightError as error:
                common.show_error(error)
                continue
            _report(checked, as_json)
            if _folders(checked) != folders:  # an `extends` has changed
                break


def _folders(checked: Checked) -> set[Path]:
    """Editors save by replacing a file, so it is the folders that are watched."""
    return {files.real(file.source.path).parent for file in checked.files}
