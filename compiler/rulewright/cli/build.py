"""`rulewright build`."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from rulewright.base.diagnostics import RulewrightError, WordError, listed
from rulewright.cli import common
from rulewright.cli.sheet_options import sheet_flags, sheet_options
from rulewright.project.building import build
from rulewright.project.outputs import Outputs
from rulewright.project.targets import TARGETS, USUAL, named


def _targets(
    _context: click.Context, _parameter: click.Parameter, lists: tuple[str, ...]
) -> list[str]:
    try:
        return named(lists)
    except WordError as error:
        raise click.BadParameter(str(error)) from None


@click.command()
@common.pack_argument
@click.option(
    "-o",
    "--output",
    "folder",
    type=click.Path(path_type=Path),
    default="generated",
    show_default=True,
    metavar="DIR",
    help="The folder to write in.",
)
@click.option(
    "--to",
    "targets",
    multiple=True,
    callback=_targets,
    metavar="TARGETS",
    help=f"Any of {', '.join(TARGETS)}, with commas.  [default: {','.join(USUAL)}]",
)
@click.option(
    "--check",
    "only_check",
    is_flag=True,
    help="Write nothing, and fail if an output is stale, missing or left over.",
)
@click.option("--force", is_flag=True, help="Overwrite edited outputs, and any other files.")
@common.set_option
@sheet_flags
def command(
    pack: str,
    folder: Path,
    targets: list[str],
    only_check: bool,
    force: bool,
    settings: dict[str, str],
    **flags: Any,
) -> None:
    """Write resolvers and sheets.

    \b
    Examples:
      rulewright build my_game                   generated/my_game.py and my_game.pdf
      rulewright build my_game --to js,html -o site
      rulewright build our_table --to pdf --changes --paper a5
    """
    checked = common.load(pack, settings)
    common.show_findings(checked.diagnostics)
    names = targets or USUAL
    has_sheets = any(TARGETS[name].is_sheet for name in names)
    remarks: list[str] = []
    with common.working("Building") as doing:
        options = (
            sheet_options(**flags, progress=doing, remark=remarks.append) if has_sheets else None
        )

        def announced() -> Iterator[str]:
            for name in names:
                doing(f"Building {name}")
                yield name

        outputs = build(checked, folder, announced(), options)
    if only_check:
        _compare(outputs)
        return
    outputs.write(force)
    leftovers = outputs.remove_leftovers()
    for path in outputs.contents:
        common.say(f"wrote {path}")
        if path.suffix == ".py":
            _tell_how_to_import(checked.model.name, path.stem)
    for remark in remarks:
        common.tell(common.harmless(remark))
    for path, is_removed in leftovers.items():
        if is_removed:
            common.say(f"removed {path}, which the pack no longer makes")
        else:
            common.tell(f"The pack no longer makes {path}; it is edited or read-only, so it stays.")


def _tell_how_to_import(pack: str, module: str) -> None:
    if not module.isidentifier():
        common.tell(
            f"Python's `import` cannot name `{module}`. Load it with"
            f' `importlib.import_module("{module}")`, or give the pack a name that starts with a'
            " letter."
        )
    elif module != pack:
        common.tell(f"Python could not import the pack as `{pack}`, so its module is `{module}`.")


def _compare(outputs: Outputs) -> None:
    spare = [path for path, is_spare in outputs.leftovers().items() if is_spare]
    faults = [
        f"{listed(f'`{path}`' for path in paths)} {'is' if len(paths) == 1 else 'are'} {fault}"
        for paths, fault in ((outputs.stale(), "stale or missing"), (spare, "left over"))
        if paths
    ]
    if faults:
        raise RulewrightError(f"{'; '.join(faults)}", "build again without `--check`")
    common.say(f"up to date: {', '.join(map(str, outputs.contents))}")
