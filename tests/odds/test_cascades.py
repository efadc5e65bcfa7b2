"""Cascades that are woven from threads have the odds of trying every roll."""

import random
from fractions import Fraction

import pytest

import rulewright
from random_packs.every_roll import differences, every_roll
from rulewright.base import limits
from rulewright.odds import networks
from rulewright.odds.engine import weaving

OTHERS = "each other in crew where other != who: "
DEEDS = [
    "who.fear += 1",
    "who.fear -= 1",
    "who.luck -= 1",
    "who.fear += d2 - 1",
    "who gains shaken",
    "who loses shaken",
    "while who.fear > 2: who.fear -= 2",
    'require who.luck > 0 "Out of luck."',
    OTHERS + "other.fear += 1",
    OTHERS + "other.fear = 1",
    OTHERS + "other gains shaken",
    "each other in crew where other != who and other.fear > 1: other.luck -= 1",
    "each other in crew where other != who and not other has shaken: fright(other, crew)",
    OTHERS + "fright(other, crew)",
]
ASKED = [
    "crew[1].fear otherwise 0",
    "sum([one.fear * one.luck for one in crew])",
    "[one has shaken for one in crew]",
]


def cascade(rng):
    rows = [rng.sample(DEEDS, rng.randint(1, 2)) for _ in range(4)]
    rows[rng.randrange(1, 3)].append(DEEDS[-1])
    table = "".join(
        f"  | {key} | Fright |\n" + "".join(f"      {deed}\n" for deed in deeds)
        for key, deeds in zip(["1", "2", "3", "4+"], rows, strict=True)
    )
    return f"""
entity Hand:
  fear: 0..3 = 0
  luck: 0..2 = 2
condition shaken on Hand:
  fear += 1
table fright(who: Hand, crew: list of Hand):
  limit 2
  roll d2 + who.fear
  if total > 3: who loses shaken
  | Roll | Result |
{table}
effect watch(crew: list of Hand):
  each one in crew where one.luck == 2: fright(one, crew)
effect it(crew: list of Hand):
  watch(crew)
  give {rng.choice(ASKED)}
"""


@pytest.fixture
def woven(monkeypatch):
    """Weaves whatever can be, and lists the networks that were solved."""
    monkeypatch.setattr(weaving, "_CROWD", 0)
    monkeypatch.setattr(weaving, "_MANY_THREADS", 1)
    monkeypatch.setattr(weaving.Weaver, "_are_cases_cheaper", lambda *_: False)
    solved, ends = [], networks.ends
    monkeypatch.setattr(networks, "ends", lambda *given: solved.append(given) or ends(*given))
    return solved


def test_random_cascades(woven):
    whole = 0
    for seed in range(10):
        rng = random.Random(seed)
        pack = rulewright.loads(text := cascade(rng))
        crew = [{"fear": rng.randint(0, 2), "luck": luck} for luck in (2, 2, 1)]
        odds = pack.odds("it", {"crew": crew})
        seen = every_roll(pack.module, lambda dice: pack.module.it(crew, dice=dice), 400)  # noqa: B023
        assert not list(differences(odds, seen)), text
        whole += not seen.untried
    assert min(whole, len(woven)) >= 6


def test_a_deep_cascade_is_left_to_the_run_that_remembers_calls(woven):
    text = """entity Hand:
  fear: 0..1 = 0
effect fright(who: Hand, crew: list of Hand):
  limit DEPTH
  if who.fear == 0 and d2 == 1:
    who.fear += 1
    each other in crew where other != who: fright(other, crew)
effect it(crew: list of Hand):
  each one in crew: fright(one, crew)
  give sum([one.fear for one in crew])"""
    for depth in ("2", "12"):
        rulewright.loads(text.replace("DEPTH", depth)).odds("it", {"crew": [{}, {}, {}]})
        assert len(woven) == 1


def panic(size, stress):
    inputs = {"who": {"stress": stress}, "crew": [{"stress": stress} for _ in range(size - 1)]}
    return rulewright.load("alien").odds("panic", inputs, of="who.stress")


def test_weaving_changes_no_chance(request):
    plain = panic(4, 6)
    solved = request.getfixturevalue("woven")
    assert (panic(4, 6).to_json(), len(solved)) == (plain.to_json(), 1)


def test_a_panic_among_five_is_far_within_the_limit(monkeypatch):
    monkeypatch.setattr(limits, "ODDS_WORK", limits.ODDS_WORK // 5)
    assert dict(panic(5, 6)) == panic_by_hand(5, 6)


def panic_by_hand(size, stress):
    """Every state in turn. A friend who is past a Scream, and has had a turn, adds no stress."""

    def roll(states, at):
        for crew, chance in states.items():
            for face in range(1, 7):
                stress, level = crew[at]
                total = min(level + 1 if face + stress < level else face + stress, 15)
                after = [(min(s + (total in (7, 10, 11)), 20), p) for s, p in crew]
                stress += (total in (7, 9, 10)) - (total in (11, 12, 13))
                after[at] = min(stress, 20), total if total == 8 or total >= 10 else level
                yield tuple(after), total in (12, 13, 14), chance

    def spread(states, at, depth, done):
        calm, loud = {}, {}
        for crew, is_loud, chance in roll(states, at):
            crew = tuple(
                (0, 15) if n in done and p > 11 else (s, p) for n, (s, p) in enumerate(crew)
            )
            held = loud if is_loud and depth < 3 else calm
            held[crew] = held.get(crew, 0) + chance
        others = [n for n in (*range(1, size), 0) if n != at] if depth < 3 else []
        for other in others:
            done = range(1, other + 1) if depth == 1 else done
            loud = spread(loud, other, depth + 1, done)
        scale = 6 ** (len(others) * (size if depth == 1 else 1))
        for crew, chance in calm.items():
            loud[crew] = loud.get(crew, 0) + chance * scale
        return loud

    found = {}
    for crew, ways in spread({((stress, 0),) * size: 1}, 0, 1, ()).items():
        found[crew[0][0]] = found.get(crew[0][0], 0) + ways
    return {value: Fraction(ways, sum(found.values())) for value, ways in found.items()}
