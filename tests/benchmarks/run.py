"""Measures rulewright beside other ways of doing the same work, and prints a Markdown table.

`d20` pins an old Lark that would overwrite ours, so it, `dyce` and Storm are installed, once, in an
environment of their own.
"""

import argparse
import json
import os
import platform
import shutil
import subprocess
import sys
import tempfile
import venv
from itertools import product
from pathlib import Path
from statistics import geometric_mean

import in_a_browser
from games import GAMES
from hard_problems import PROBLEMS, TOO_HARD
from platformdirs import user_cache_path
from trials import STANDARD_CASES

RIVALS = ["d20==1.1.2", "dyce==0.7.0"]
STORM = ["stormpy==2.0.0"]
TRIALS = Path(__file__).with_name("trials.py")
WAYS = ("generated", "by hand")
MILLION = 1_000_000
COMPILE = (
    "import sys, typst; typst.compile(sys.argv[1], sys.argv[1] + '.pdf', "
    "font_paths=[sys.argv[2]], ignore_system_fonts=True, "
    # Without this input the source would measure every cell, which a build does not.
    "sys_inputs={'sheet': open(sys.argv[1] + '.json', encoding='utf-8').read()})"
)


def trial(*arguments, python=sys.executable):
    """Something to measure in a new process."""

    def run():
        return json.loads(subprocess.check_output([python, TRIALS, *map(str, arguments)]))

    return run


def in_turns(count, *trials):
    """Of so many rounds, the one with the median ratio of its first two times.

    The trials take turns, so that a slow spell of the machine falls on each of them.
    """
    rounds = [[run() for run in trials] for _ in range(count)]
    return sorted(rounds, key=lambda runs: runs[0]["seconds"] / runs[1]["seconds"])[count // 2]


def rival_python(folder, rivals=RIVALS):
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not python.exists():
        venv.create(folder, with_pip=True)
    subprocess.run([python, "-m", "pip", "install", "-q", *rivals], check=True, capture_output=True)
    return python


def took(seconds):
    units = ((1, "s"), (1e-3, "ms"), (1e-6, "µs"))
    size, unit = next((pair for pair in units if seconds >= pair[0]), units[-1])
    return f"{seconds / size:.3g} {unit}"


def times(ratio):
    return f"{ratio:.0f}×" if ratio >= 10 else f"{ratio:.1f}×"


def faster(work, ours, rival, theirs):
    beside = f"{rival}: {took(theirs['seconds'])}"
    return (
        work,
        took(ours["seconds"]),
        beside,
        f"{times(theirs['seconds'] / ours['seconds'])} as fast",
    )


def slower(work, ours, rival, theirs):
    ratio = f"{times(ours['seconds'] / theirs['seconds'])} the time"
    return work, took(ours["seconds"]), f"{rival}: {took(theirs['seconds'])}", ratio


def odds(options):
    python, ratios = rival_python(options.rivals), {"icepool": [], "dyce": []}
    for case, expression in STANDARD_CASES.items():
        ours, *others = in_turns(
            options.rounds,
            trial("rulewright_odds", case),
            trial("icepool_odds", case),
            trial("dyce_odds", case, python=python),
        )
        theirs = dict(zip(ratios, others, strict=True))
        for name, run in theirs.items():
            assert run["answer"] == ours["answer"], f"{name} disagrees about {expression}"
            ratios[name].append(run["seconds"] / ours["seconds"])
        yield (
            f"Odds of `{expression}`",
            took(ours["seconds"]),
            ", ".join(f"{name}: {took(run['seconds'])}" for name, run in theirs.items()),
            ", ".join(times(each[-1]) for each in ratios.values()) + " as fast",
        )
    means = ", ".join(times(geometric_mean(each)) for each in ratios.values())
    yield "Those seven, geometric mean", "", ", ".join(ratios), f"{means} as fast"


def races(options, kind, names, rival, python=sys.executable):
    ratios = []
    for name in names:
        ours, theirs = in_turns(
            options.rounds,
            trial(f"rulewright_{kind}", name),
            trial(f"{rival.lower()}_{kind}", name, python=python),
        )
        assert ours["answer"] == theirs["answer"], f"{rival} disagrees about {name}"
        ratios.append(theirs["seconds"] / ours["seconds"])
        yield faster(f"Odds of {name}", ours, rival, theirs)
    mean = f"{times(geometric_mean(ratios))} as fast"
    yield f"Those {len(ratios)}, geometric mean", "", rival, mean


def problems(options):
    yield from races(options, "problem", PROBLEMS, "icepool")


def games(options):
    yield from races(options, "game", GAMES, "Storm", rival_python(options.rivals, STORM))


def refusals(_options):
    runs = [trial("whole_process", TRIALS, "refusal", at)() for at in range(len(TOO_HARD))]
    memory = max(run["megabytes"] or 0 for run in runs)
    worst = took(max(run["seconds"] for run in runs)) + f", {memory:.0f} MB" * bool(memory)
    yield f"The worst of {len(runs)} refusals, whole process", worst, "", ""


def resolver(options):
    ours, by_hand, d20 = in_turns(
        options.rounds,
        trial("rulewright_roll", "reaction"),
        trial("by_hand_roll", "reaction"),
        trial("d20_roll", python=rival_python(options.rivals)),
    )
    work = "Roll 2d6 + bonus on a 12-row table"
    yield faster(work, ours, "`randint`, `bisect` and a `NamedTuple`", by_hand)
    yield faster("The same", ours, "`d20` and `bisect`", d20)
    pool = "Count the sixes in a pool of six dice"
    ways = (trial(name, "stunt") for name in ("rulewright_roll", "by_hand_roll"))
    ours, by_hand = in_turns(options.rounds, *ways)
    yield faster(pool, ours, "`randint` and a `NamedTuple`", by_hand)
    ours, by_hand = in_turns(options.rounds, *(trial("panic_roll", way) for way in WAYS))
    assert abs(ours["mean"] - by_hand["mean"]) < 0.1
    yield faster("Roll ALIEN's panic chain, four crew", ours, "frozen dataclasses", by_hand)
    for rule, words in (("reaction", work), ("stunt", pool)) if shutil.which("node") else ():
        ways = (trial("javascript_roll", rule, way) for way in WAYS)
        ours, by_hand = in_turns(options.rounds, *ways)
        yield faster(f"{words}, in JavaScript", ours, "a checked input and the same JSON", by_hand)


def cascade(options):
    for size in (4, 6):
        rolls = trial("panic_rolls", size, options.rolls)
        ours, rolled = in_turns(1, trial("panic_odds", size), rolls)
        assert abs(ours["mean"] - rolled["mean"]) < 6 / options.rolls**0.5
        rolled["seconds"] *= MILLION / options.rolls
        scaled = f" (scaled from {options.rolls:,})" * (options.rolls != MILLION)
        work = f"Odds of stress after an ALIEN panic chain, {size} crew at stress 6"
        yield faster(work, ours, f"a million rolls of the resolver{scaled}", rolled)


def startup(options):
    floor = "import lark, jinja2, click"
    check = trial("whole_process", "-m", "rulewright", "check", "alien")
    ours, alone = in_turns(3 * options.rounds, check, trial("whole_process", "-c", floor))
    yield slower("`rulewright check alien`, whole process", ours, f"`{floor}`", alone)


def sheets(options):
    for game, paper in product(("alien", "scrappers", "cav"), ("a4", "letter")):
        with tempfile.TemporaryDirectory() as folder:
            made = trial("sheet", game, paper, folder)()
            build = ("-m", "rulewright", "build", game, "--paper", paper, "-o", folder)
            ours, alone = in_turns(
                options.rounds,
                trial("whole_process", *build),
                trial("whole_process", "-c", COMPILE, Path(folder, f"{game}.typ"), made["fonts"]),
            )
        work = f"`rulewright build {game}`, {paper.capitalize()}: {made['shape']}"
        yield slower(work, ours, "Typst alone", alone)


def editor(_options):
    found = trial("findings")()
    work = f"Findings for `{found['pack']}` through the language server"
    yield slower(work, found, "checking it in-process", found["direct"])


def write_nested_tables(folder, tables, files):
    """Tables of 100 rows. Every fifth row rolls on a later table, and every seventh has dice."""
    texts = [""] * files
    for table in range(tables):
        lines = [f'table table_{table} "Table {table}":', "  | d100 | Find | Worth: int |"]
        for row in range(1, 101):
            words = f"Thing {row} from table {table}"
            if row % 5 == 0 and (later := table + row // 5) < tables:
                words += f", with {{table_{later}()}}"
            lines.append(f"  | {row} | {words} | {'2d6 * 10' if row % 7 == 0 else row} |")
        texts[table * files // tables] += "\n".join(lines) + "\n\n"
    folder.mkdir()
    for number, text in enumerate(texts):
        (folder / f"part_{number:02}.rules").write_text(text, encoding="utf-8")


def booklet(_options):
    def tables(count):
        for table in range(count):
            yield f"table t{table}:\n  | d12 | Result |"
            for row in range(1, 13):
                call = f" and {{t{table + 1}()}}" * (
                    row == 12 and table % 10 != 9 and table + 1 < count
                )
                yield f"  | {row} | Thing {row} from table {table}{call} |"

    with tempfile.TemporaryDirectory() as folder:
        builds = []
        for count in (500, 125):
            pack = Path(folder, f"book_{count}.rules")
            pack.write_text("\n".join(tables(count)) + "\n", encoding="utf-8")
            build = ("-m", "rulewright", "build", pack, "--booklet", "--to", "pdf", "-o", folder)
            builds.append(trial("whole_process", *build))
        large, small = in_turns(1, *builds)
    yield slower("A booklet of 500 d12 tables", large, "125 tables", small)
    yield from peak_memory(large, "125 tables", small)


def peak_memory(large, beside, small):
    if large["megabytes"]:
        yield (
            "The same, peak memory",
            f"{large['megabytes']:.0f} MB",
            f"{beside}: {small['megabytes']:.0f} MB",
            f"{times(large['megabytes'] / small['megabytes'])} the memory",
        )


def scale(_options):
    with tempfile.TemporaryDirectory() as folder:
        builds = []
        for tables, files in ((300, 40), (30, 4)):
            write_nested_tables(pack := Path(folder, f"tables_{tables}"), tables, files)
            build = ("-m", "rulewright", "build", pack, "--to", "python", "-o", folder)
            builds.append(trial("whole_process", *build))
        large, small = in_turns(3, *builds)
        use = f"import sys; sys.path[0] = {folder!r}; import tables_300; tables_300.table_0()"
        trial("whole_process", "-c", use)()
    yield slower("Check and build 300 nested d100 tables in 40 files", large, "30 tables", small)
    yield from peak_memory(large, "30 tables", small)


def studio(options):
    if not in_a_browser.IS_BUILT:
        print("The studio is not built, so it is not measured.", file=sys.stderr)
        return
    usable, checked = in_a_browser.downloads()
    yield "Studio: download before the editor and a sheet", f"{usable / 1e3:.0f} KB gzipped", "", ""
    yield "Studio: download before the first check", f"{checked / 1e6:.2f} MB gzipped", "", ""
    *edits, block = in_a_browser.in_use(options.rounds)
    for pack, times_ in zip(("one table", "ALIEN"), edits, strict=True):
        ours, native = ({"seconds": seconds} for seconds in times_)
        yield slower(
            f"Studio: an edit to findings and sheet, {pack}", ours, "native Python", native
        )
    longest = took(block) if block else "under 50 ms"
    yield "Studio: longest block of the main thread, 500 tables", longest, "", ""


def main():
    parts = {
        part.__name__: part
        for part in (
            odds,
            problems,
            games,
            refusals,
            resolver,
            cascade,
            startup,
            editor,
            sheets,
            booklet,
            scale,
            studio,
        )
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--rounds", type=int, default=9, help="to take the median of")
    parser.add_argument("--rolls", type=int, default=MILLION, help="of the panic chain")
    parser.add_argument("--rivals", type=Path, default=user_cache_path("rulewright") / "rivals")
    options = parser.parse_args()
    sys.stdout.reconfigure(encoding="utf-8", line_buffering=True)
    system = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
    print(f"Python {platform.python_version()} on {system}.\n")
    print("| Work | rulewright | Beside | Ratio |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as bytecode:
        # Start-up is measured with compiled modules, as after an install, whatever the shell says.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = bytecode
        for name in options.only:
            for row in parts[name](options):
                print(f"| {' | '.join(row)} |")


if __name__ == "__main__":
    main()
