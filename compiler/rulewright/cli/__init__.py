"""The command line: arguments in, words out. Each command is a module, loaded when it is used."""

from __future__ import annotations

import atexit
import errno
import gc
import io
import keyword
import os
import sys
from importlib import import_module
from typing import Any

import click
from click.shell_completion import CompletionItem

from rulewright.base.diagnostics import RulewrightError, spelling_hint
from rulewright.cli import common
from rulewright.cli.stand_ins import HANDLER

# With the first line of each one's help, so that listing them loads none.
COMMANDS = {
    "new": "Start a pack, in a new folder called NAME.",
    "check": "Find every gap, overlap and other mistake in a pack.",
    "build": "Write resolvers and sheets.",
    "roll": "Roll a rule, or plain dice, and explain the result.",
    "odds": "Work out the exact odds of a rule, or of some dice.",
    "test": "Run a pack's examples through its generated Python.",
    "diff": "Show what a house rule changes, in rows and in odds.",
    "list": "List what a pack holds, or the bundled packs.",
    "import": "Turn roll tables from other tools into rules, and check them.",
    "export": "Write a pack's roll tables for another tool, and list what that tool cannot hold.",
    "fmt": "Align tables, and even out spacing and indentation.",
    "serve": "Preview the sheet in a browser, and follow every save.",
    "lsp": "Run the language server, for an editor to start.",
    "explain": "Say what a kind of finding means, and how to mend it.",
}
_INTERRUPTED = 130


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*COMMANDS]  # once its command is loaded, `list` here is that module

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([*COMMANDS.items()])

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        names = (name for name in COMMANDS if name.startswith(incomplete))
        options = click.Command.shell_complete(self, ctx, incomplete)
        return [*(CompletionItem(name, help=COMMANDS[name]) for name in names), *options]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = import_module(f"{__name__}.{cmd_name}{'_' * keyword.iskeyword(cmd_name)}")
        command: click.Command = module.command
        command.name = cmd_name
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in COMMANDS and not args[0].startswith("-") and not ctx.resilient_parsing:
            ctx.fail(f"there is no command `{args[0]}`; {spelling_hint(args[0], COMMANDS)}")
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except RulewrightError as error:
            common.show_error(error)
        except click.NoSuchOption as error:
            if ctx.invoked_subcommand in ("odds", "roll") and error.option_name[1] != "-":
                hint = 'If it starts an expression, add brackets: "(-d6 + 7)".'
                raise click.UsageError(f"{error.format_message()} {hint}", error.ctx) from None
            raise
        except KeyboardInterrupt:
            common.tell("stopped")
            raise click.exceptions.Exit(_INTERRUPTED) from None
        except MemoryError:
            common.show_error(RulewrightError("there is not enough memory for this"))
        except OSError as error:
            if error.errno == errno.EPIPE:
                raise  # the reader has all that it wants, and click leaves quietly
            _drop_unwritten_output()
            place = f"`{error.filename}`: " if error.filename else ""
            common.show_error(RulewrightError(f"{place}{error.strerror or error}"))
        raise click.exceptions.Exit(1)


def _drop_unwritten_output() -> None:
    """Or Python would try it again as it exits, and print a second error."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="rulewright", message="rulewright %(version)s")
def app() -> None:
    """Check tabletop game rules, work out their odds, and build resolvers and sheets from them.

    A PACK is a .rules file, a folder of them, or the name of a bundled pack.

    \b
    Examples:
      rulewright new my_game         start a pack
      rulewright check my_game       find gaps, overlaps and other mistakes
      rulewright build my_game       write a Python resolver and a PDF sheet
      rulewright odds "4d6kh3"       exact odds, with no pack
      rulewright list                the bundled packs
    """


def main() -> None:
    # A console that cannot show a character gets a stand-in for it, not a traceback.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=HANDLER)
    gc.set_threshold(500_000)  # a compiler makes many objects, and almost no garbage in circles
    atexit.register(gc.freeze)  # nor is there any need to look for it on the way out
    app(prog_name="rulewright")
