"""One measurement in a process of its own: `python trials.py TRIAL [ARGUMENT…]` prints it as JSON.

Each trial imports only what it measures, as some of them run where rulewright is not installed.
"""

import json
import os
import sys
import time
import warnings
from bisect import bisect_left
from fractions import Fraction
from pathlib import Path
from statistics import median

import by_hand
from by_hand import KEYS, RESULTS, TOPS

# CPU time is fair on a busy machine, but Windows counts it in steps of 16 ms.
clock = time.perf_counter if os.name == "nt" else time.process_time

STANDARD_CASES = {
    "small_pool": "4d6kh3",
    "large_pool": "30d10kh5",
    "opposed": "highest(5d20) > highest(5d20)",
    "rerolled": "count(reroll(20d6, 1), 4..)",
    "exploding": "3d6!",
    "hundred": "100d6",
    "halved": "round_down(8d6 / 2)",
}
ROLLS = 20_000
EDITS = 31


def _first_answer(solve, weights):
    """The time to a distribution and one chance from it, and the whole answer to compare."""
    start = clock()
    answer = solve()
    answer[next(iter(answer))]
    seconds = clock() - start
    counts = weights(answer)
    total = sum(counts.values())
    chances = {int(value): str(Fraction(count) / total) for value, count in counts.items() if count}
    return {"seconds": seconds, "answer": sorted(chances.items())}


def rulewright_odds(case):
    import rulewright
    import rulewright.odds

    pack = rulewright.loads(f"formula {case} = {STANDARD_CASES[case]}")
    return _first_answer(lambda: pack.odds(case), dict)


def icepool_odds(case):
    from icepool import d

    solve = {
        "small_pool": lambda: d(6).highest(4, 3),
        "large_pool": lambda: d(10).highest(30, 5),
        "opposed": lambda: d(20).highest(5) > d(20).highest(5),
        "rerolled": lambda: 20 @ (d(6).reroll([1], depth=1) >= 4),
        "exploding": lambda: 3 @ d(6).explode(depth=20),
        "hundred": lambda: 100 @ d(6),
        "halved": lambda: (8 @ d(6)) // 2,
    }
    return _first_answer(solve[case], dict)


def dyce_odds(case):
    from dyce import H, P, expand, explode_n

    warnings.simplefilter("ignore")  # that some of these are experimental

    def best(count, sides, kept):
        return (count @ P(sides)).at(slice(-kept, None))

    def rerolled():
        die = expand(lambda rolled: H(6) if rolled.outcome == 1 else rolled.outcome, H(6))
        return 20 @ die.ge(4)

    solve = {
        "small_pool": lambda: best(4, 6, 3),
        "large_pool": lambda: best(30, 10, 5),
        "opposed": lambda: best(5, 20, 1).gt(best(5, 20, 1)),
        "rerolled": rerolled,
        "exploding": lambda: 3 @ explode_n(H(6), n=20),
        "hundred": lambda: 100 @ H(6),
        "halved": lambda: (8 @ H(6)) // 2,
    }
    return _first_answer(solve[case], dict)


RESOLVED = """\
check stunt(pool: 1..10):
  roll count((pool)d6, 6)
  pass when total > 0
table reaction(bonus: -3..3 = 0):
  roll 2d6 + bonus
  | Roll | Result |
""" + "".join(f"  | {key} | {result} |\n" for key, result in zip(KEYS, RESULTS, strict=True))
GIVEN = {"reaction": 1, "stunt": 6}


def _each_roll(roll, given=1, rolls=ROLLS):
    rounds = []
    for _ in range(7):
        start = clock()
        for _ in range(rolls):
            roll(given)
        rounds.append(clock() - start)
    return {"seconds": min(rounds) / rolls}


def rulewright_roll(rule):
    import rulewright

    return _each_roll(getattr(rulewright.loads(RESOLVED).module, rule), GIVEN[rule])


def by_hand_roll(rule):
    return _each_roll(getattr(by_hand, rule), GIVEN[rule])


def javascript_roll(rule, way):
    import subprocess
    import tempfile

    import rulewright

    with tempfile.TemporaryDirectory() as folder:
        built = rulewright.loads(RESOLVED).build(folder, "js")[0]
        module = [built.rename(built.with_suffix(".mjs"))] if way == "generated" else []
        script = Path(__file__).with_name("rolls.mjs")
        return json.loads(subprocess.check_output(["node", script, rule, *module]))


def panic_roll(way):
    """With the mean stress afterwards, to show that both play one game."""
    import rulewright

    game = rulewright.load("alien").module if way == "generated" else by_hand
    who, *crew = (game.Character(stress=6) for _ in range(4))
    ends = [game.panic(who, crew).after for _ in range(ROLLS)]
    mean = sum((end.who if way == "generated" else end[0]).stress for end in ends) / len(ends)
    del ends
    return _each_roll(lambda _: game.panic(who, crew), rolls=ROLLS // 10) | {"mean": mean}


def d20_roll():
    import d20

    def roll(bonus):
        rolled = d20.roll(f"2d6+{bonus}")
        return rolled, RESULTS[bisect_left(TOPS, rolled.total)]

    return _each_roll(roll)


def _whole_answer(solve, chances):
    start = clock()
    answer = solve()
    seconds = clock() - start
    found = {str([*v] if hasattr(v, "__len__") else int(v)): c for v, c in chances(answer) if c}
    return {"seconds": seconds, "answer": {name: str(chance) for name, chance in found.items()}}


def rulewright_problem(name):
    from hard_problems import PROBLEMS

    import rulewright

    pack = rulewright.loads(PROBLEMS[name][0])
    return _whole_answer(lambda: pack.odds("it").items(), list)


def icepool_problem(name):
    import icepool
    from hard_problems import PROBLEMS

    def chances(die):
        return [(value, Fraction(ways, die.denominator())) for value, ways in die.items()]

    return _whole_answer(lambda: PROBLEMS[name][1](icepool), chances)


def rulewright_game(name):
    from games import GAMES

    from rulewright import odds
    from rulewright.check import check_text

    model, play = check_text(GAMES[name].rules).model, odds.Play() if GAMES[name].best else None
    start = clock()
    chance = odds.Solver(model, model.rules["it"], play=play).solve({})[True]
    return {"seconds": clock() - start, "answer": str(chance)}


def storm_game(name):
    import tempfile

    import stormpy
    from games import GAMES

    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "game.prism")).write_text(GAMES[name].model, encoding="utf-8")
        program = stormpy.parse_prism_program(str(file))
    asked = stormpy.parse_properties(f'P{"max" * GAMES[name].best}=? [F "won"]', program)
    start = clock()
    model = stormpy.build_model[stormpy.Rational](program, asked)
    chance = stormpy.model_checking(model, asked[0]).get_value(model.initial_states[0])
    return {"seconds": clock() - start, "answer": str(chance)}


def refusal(place):
    from hard_problems import TOO_HARD

    import rulewright

    try:
        rulewright.loads(TOO_HARD[int(place)]).odds("it")
    except rulewright.TooMuchWork:
        return {}
    raise AssertionError("it was answered")


def panic_odds(size):
    import rulewright
    import rulewright.odds

    pack = rulewright.load("alien")
    inputs = {"who": {"stress": 6}, "crew": [{"stress": 6} for _ in range(int(size) - 1)]}
    start = clock()
    mean = pack.odds("panic", inputs, of="who.stress").mean
    return {"seconds": clock() - start, "mean": float(mean)}


def panic_rolls(size, count):
    import rulewright

    alien = rulewright.load("alien").module
    who, *crew = (alien.Character(stress=6) for _ in range(int(size)))
    dice, total = alien.Dice(seed=1), 0
    start = clock()
    for _ in range(int(count)):
        total += alien.panic(who, crew, dice=dice).after.who.stress
    return {"seconds": clock() - start, "mean": total / int(count)}


def sheet(game, paper, folder):
    """Leaves the finished Typst source in the folder."""
    from rulewright.targets.sheet.font_files import font_folder
    from sheets.printing import bundled, fullness, printed

    done = printed(bundled(game), paper=paper)
    Path(folder, f"{game}.typ").write_text(done.source.typst, encoding="utf-8")
    Path(folder, f"{game}.typ.json").write_text(done.source.data, encoding="utf-8")
    pages = done.layout.pages
    shape = f"{len(pages)} p., {pages[0][0].size} pt, {fullness(done.layout):.0%} full"
    return {"shape": shape, "fonts": str(font_folder())}


def findings():
    """The median time from an edit to its findings, through the language server and without."""
    from editor.lsp_client import Editor
    from rulewright.project import loader

    def size(path):
        return sum(file.stat().st_size for file in loader.rule_files(path) or [path])

    def timed(work, *arguments, **named):
        start = time.perf_counter()
        work(*arguments, **named)
        return time.perf_counter() - start

    pack = max(loader.bundled().values(), key=size)
    file = max(loader.rule_files(pack), key=size)
    editor, served, direct = Editor(), [], []
    for edit in range(EDITS):
        text = f"{file.read_text(encoding='utf-8')}# edit {edit}\n"
        served.append(timed(editor.type, file.as_uri(), text))
        direct.append(timed(loader.check, pack, unsaved={file: text}))
    editor.quit()
    return {"seconds": median(served), "direct": {"seconds": median(direct)}, "pack": pack.name}


def whole_process(*arguments):
    """The time and peak memory of another Python. Only the time is known on Windows."""
    import subprocess

    start = time.perf_counter()
    subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
    if os.name == "nt":
        return {"seconds": time.perf_counter() - start, "megabytes": None}
    import resource

    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    unit = 1 if sys.platform == "darwin" else 1024
    return {"seconds": used.ru_utime + used.ru_stime, "megabytes": used.ru_maxrss * unit / 1e6}


if __name__ == "__main__":
    sys.path.append(str(Path(__file__).parents[1]))  # for the tests' helpers
    print(json.dumps(globals()[sys.argv[1]](*sys.argv[2:])))
