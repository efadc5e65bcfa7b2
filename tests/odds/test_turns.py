"""Counted loops that come back to the same states give what going turn by turn by hand does."""

from collections import Counter
from fractions import Fraction

import pytest

import rulewright
from rulewright.base import limits

LOOP = """effect it:
  track at: 0..6 = 0
  track laps: 0..3 = 0
  let bonus = d2
  repeat {turns}:
    at += d3 - 1
    if at >= 5:
      laps += 1
      at = d2 - 1
    {ending}
  give [at, laps, bonus]"""


@pytest.mark.parametrize("turns", ["20", "15 + d6", "15 + d2 * bonus"])
@pytest.mark.parametrize("ending", ["at += 0", "if at == 4: stop", 'require at != 4 "No."'])
def test_many_turns_over_few_states(turns, ending):
    lengths = {"20": [20], "15 + d6": range(16, 22)}
    expected = Counter()
    for bonus in (1, 2):
        counts = lengths.get(turns, [15 + bonus, 15 + 2 * bonus])
        going = {(0, 0): Fraction(1, 2 * len(counts))}
        for turn in range(1, max(counts) + 1):
            going, before = Counter(), going
            for (at, laps), chance in before.items():
                for to in range(at, at + 3):
                    for restart in (0, 1):
                        going[(to, laps) if to < 5 else (restart, min(laps + 1, 3))] += chance / 6
            for state in [state for state in going if state[0] == 4 and "4" in ending]:
                stopped = going.pop(state) * sum(count >= turn for count in counts)
                expected[*state, bonus] += stopped if "stop" in ending else 0
            for state in going if turn in counts else ():
                expected[*state, bonus] += going[state]
    odds = rulewright.loads(LOOP.format(turns=turns, ending=ending)).odds("it")
    assert dict(odds) == +expected


def test_a_long_loop_takes_little_work(monkeypatch):
    monkeypatch.setattr(limits, "ODDS_WORK", 200_000)
    text = "effect it:\n  track at = 0\n  repeat 2000: at = (at + d6) % 6\n  give at"
    assert rulewright.loads(text).odds("it")[0] == Fraction(1, 6)
