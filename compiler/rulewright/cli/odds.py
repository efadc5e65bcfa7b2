"""`rulewright odds`: the exact odds of rules, or of expressions."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

import click

from rulewright.base.diagnostics import listed
from rulewright.check import Checked, check_text
from rulewright.cli import charts, common, inputs
from rulewright.model.pack import Pack
from rulewright.model.rules import Rule
from rulewright.odds import Odds, Play, Solver, TooMuchWork
from rulewright.odds.chart import Chart
from rulewright.questions.surveys import Asked, Survey, survey

_PICTURES = (".svg", ".png", ".pdf")


def picture_path(
    _context: click.Context, _parameter: click.Parameter, path: Path | None
) -> Path | None:
    if path and path.suffix.lower() not in _PICTURES:
        raise click.BadParameter(f"its name must end in {listed(_PICTURES, 'or')}")
    return path


@click.command()
@common.pack_argument
@click.argument("words", nargs=-1, metavar="[RULE]... [NAME=VALUE]...")
@click.option("--of", metavar="EXPR", help="What to count, as the end of the rule sees it.")
@click.option("--best", metavar="EXPR", help="Answer questions so that its mean is highest.")
@click.option("--least", metavar="EXPR", help="Answer questions so that its mean is lowest.")
@click.option("--for", "only", metavar="NAMES", help="Solve only these questions: push,hold.")
@click.option("--mean", is_flag=True, help="Give only the average, or the chance, of each case.")
@click.option("--near", metavar="65%", help="List the cases closest to this chance or average.")
@click.option("--all", "in_full", is_flag=True, help="Give every outcome and every play a line.")
@click.option("--json", "as_json", is_flag=True, help="Print exact fractions as JSON.")
@click.option("--csv", "as_csv", is_flag=True, help="Print a table for a spreadsheet.")
@click.option(
    "--plot",
    type=click.Path(path_type=Path),
    metavar="FILE",
    callback=picture_path,
    help="Also draw the odds, as .svg, .png or .pdf.",
)
@click.option("--force", is_flag=True, help="Let --plot overwrite any file.")
@click.option(
    "--sample", type=click.IntRange(1, 10**9), metavar="N", help="Estimate from N rolls instead."
)
@click.option(
    "--seed", type=click.IntRange(0, 2**53 - 1), metavar="N", help="For --sample. [default: 0]"
)
@common.set_option
def command(
    pack: str,
    words: tuple[str, ...],
    of: str | None,
    best: str | None,
    least: str | None,
    only: str | None,
    mean: bool,
    near: str | None,
    in_full: bool,
    as_json: bool,
    as_csv: bool,
    plot: Path | None,
    force: bool,
    sample: int | None,
    seed: int | None,
    settings: dict[str, str],
) -> None:
    """Work out the exact odds of a rule, or of some dice.

    A RULE may be any expression, and several are set side by side. NAME=0..9, NAME=short,long and
    NAME=all sweep an input. Without --of, a table gives the odds of its rows and any other rule
    those of its value.

    \b
    Examples:
      rulewright odds "2d6" "d12" "3d4"
      rulewright odds "count((n)d6, 6) > 0" n=1..10 --near 65%
      rulewright odds my_game attack skill=0..9 guard=0..3 --mean
      rulewright odds my_game trap who=@hero.json --of who.health
      rulewright odds my_game attack skill=3 --of margin --plot margin.png
      rulewright odds my_game stunt --best passed
      rulewright odds "2000d2000" --sample 1000
    """
    if as_json and as_csv:
        raise click.UsageError("choose one of --json and --csv")
    if seed is not None and sample is None:
        raise click.UsageError("--seed is for --sample; exact odds roll no dice")
    if sample and (best, least) != (None, None):
        raise click.UsageError("best play is worked out exactly, so it cannot go with --sample")
    texts, given = inputs.parted(words)
    checked, texts = inputs.pack_and_subjects(pack, texts, given, settings)
    found = survey(
        checked,
        texts,
        given,
        Asked(of, best, least, re.findall(r"[^\s,]+", only or "")),
        partial(inputs.read, sweeps=True),
        partial(work_out, sample=sample, seed=seed or 0),
    )
    found = found.near(near) if near is not None else found.means() if mean else found
    if plot:
        game = checked or check_text("", "dice")
        save_plot(found.chart(in_full), game, plot, force, found.only_means)
    if as_json:
        common.say_json(found.to_json())
    elif as_csv:
        click.echo(common.harmless(found.to_csv()), nl=False)
    else:
        _show(found, in_full)


def _show(found: Survey, in_full: bool) -> None:
    console, chart = common.console(), found.chart(in_full)
    charts.show(console, chart, "list" if found.is_ranked else "grid" if found.only_means else None)
    for subject in found.subjects:
        tables = found.play(subject)
        if chart.sides:
            tables = [table._replace(words=f"{subject}: {table.words}") for table in tables]
        charts.show_play(console, tables, in_full)


def work_out(
    model: Pack,
    question: Rule,
    cases: Sequence[Mapping[str, object]],
    play: Play | None = None,
    *,
    sample: int | None = None,
    seed: int = 0,
) -> list[Odds]:
    """The odds for each case, with progress on a terminal."""
    with common.working("Rolling" if sample else "Working out the odds") as show:
        if not sample:
            return _exactly(model, question, cases, play, show)
        from rulewright.run.sampling import estimate

        return estimate(model, question, cases, sample, seed, lambda p: show(f"Rolling: {p:.0%}"))


def _exactly(
    model: Pack,
    question: Rule,
    cases: Sequence[Mapping[str, object]],
    play: Play | None,
    show: Callable[[str], None],
) -> list[Odds]:
    found: list[Odds] = []

    def progress(used: float) -> None:
        case = f" (case {len(found) + 1} of {len(cases)})" * (len(cases) > 1)
        show(f"Working out the odds{case}: {used:.0%} of the limit on work")

    try:
        solver = Solver(model, question, progress, play)
        for case in cases:
            found.append(solver.solve(case))
            progress(0)
    except TooMuchWork as error:
        hint = "add `--sample 10000` to estimate them from that many rolls, or ask about less"
        hint = "ask about less, or solve fewer questions with `--for`" if play else hint
        raise TooMuchWork(error.message, hint) from None
    return found


def save_plot(
    chart: Chart, checked: Checked, path: Path, force: bool, figures: bool = False
) -> None:
    from rulewright.project.outputs import Outputs
    from rulewright.targets import plot

    outputs = Outputs(checked)
    outputs.add("plot", {path: plot.render(chart, path.suffix[1:].lower(), figures)})
    outputs.write(force)
    common.tell(f"wrote {common.harmless(str(path))}")
