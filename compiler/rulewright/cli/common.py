"""What the commands share: the PACK argument, `--set`, and ways to speak."""

from __future__ import annotations

import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click
from click.shell_completion import CompletionItem

from rulewright.base.diagnostics import Diagnostic, PackError, RulewrightError
from rulewright.cli import findings
from rulewright.cli.stand_ins import CONTROLS
from rulewright.cli.stand_ins import harmless as harmless

if TYPE_CHECKING:
    from rich.console import Console

    from rulewright.check import Checked

F = TypeVar("F", bound=Callable[..., Any])

_PATIENCE = 1.0  # seconds of silence before work is shown to be going on


def complete_pack(
    _context: click.Context, _parameter: click.Parameter, start: str
) -> list[CompletionItem]:
    from rulewright.project import loader

    names = [CompletionItem(name) for name in loader.bundled() if name.startswith(start)]
    return names if names and start else [CompletionItem(start, type="file")]


def _settings(
    _context: click.Context, _parameter: click.Parameter, pairs: tuple[str, ...]
) -> dict[str, str]:
    for pair in pairs:
        if "=" not in pair:
            raise click.BadParameter(f"write it as name=value, not `{pair}`")
    return {name.strip(): value for name, _, value in (pair.partition("=") for pair in pairs)}


def pack_argument(command: F) -> F:
    return click.argument("pack", shell_complete=complete_pack)(command)


def set_option(command: F) -> F:
    """Gives the command `settings`, a dict."""
    words = "Give a setting another value. May be repeated."
    return click.option(
        "--set", "settings", multiple=True, metavar="NAME=VALUE", callback=_settings, help=words
    )(command)


def load(pack: str, settings: dict[str, str] | None = None) -> Checked:
    """A pack with no errors."""
    return sound(check(pack, settings))


def check(pack: str, settings: dict[str, str] | None = None) -> Checked:
    """A pack, with whatever errors it has."""
    from rulewright.project import loader

    with working("Checking"):
        checked = loader.check(pack, settings)
    for path in loader.misnamed_files(Path(pack)):
        tell(harmless(f"`{path}` is not read: to add it to the pack, take the .txt off its name"))
    return checked


def sound(checked: Checked) -> Checked:
    if checked.errors:
        raise PackError(*checked.errors)
    return checked


def _echo(text: str, err: bool) -> None:
    click.echo(text, err=err, color=False if os.environ.get("NO_COLOR") else None)


def say(text: str = "") -> None:
    """A result. Pass a pack's own words through `harmless` before styling them."""
    _echo(text, err=False)


def tell(text: str = "") -> None:
    """A message."""
    _echo(text, err=True)


def say_json(data: object) -> None:
    """JSON is UTF-8 where the output is, and plain ASCII elsewhere."""
    import json

    utf8 = (getattr(sys.stdout, "encoding", None) or "").lower().replace("-", "") == "utf8"
    text = json.dumps(data, ensure_ascii=not utf8)
    click.echo(CONTROLS.sub(lambda control: f"\\u{ord(control[0]):04x}", text))


def show_findings(found: Iterable[Diagnostic]) -> None:
    for diagnostic in found:
        tell(findings.render(diagnostic, colour=True) + "\n")


def show_error(error: RulewrightError) -> None:
    if isinstance(error, PackError):
        show_findings(error.diagnostics)
    else:
        tell(f"{click.style('error', fg='red', bold=True)}: {harmless(str(error))}")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def console(stderr: bool = False) -> Console:
    """Rich, for tables. Text is never read as markup, and has colour on a terminal only."""
    from rich.console import Console

    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)


@contextmanager
def working(words: str) -> Iterator[Callable[[str], None]]:
    """On a terminal, a line that shows slow work going on. Gives a way to change its words."""
    now, done = [words], threading.Event()

    def show() -> None:
        if not done.wait(_PATIENCE):
            with console(stderr=True).status(words) as status:
                while not done.wait(0.1):
                    status.update(now[0].replace("[", "\\["))

    watcher = threading.Thread(target=show, daemon=True)
    if sys.stderr.isatty():
        watcher.start()
    try:
        yield lambda new: now.__setitem__(0, new)
    finally:
        done.set()
        if watcher.is_alive():
            watcher.join()
