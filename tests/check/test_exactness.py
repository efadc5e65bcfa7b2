"""The checker finds a gap or an overlap exactly when trying every roll does."""

import random
from itertools import product

import pytest

from random_packs.every_roll import every_roll
from rulewright.check import check_text
from rulewright.run import running
from rulewright.run.running import caller


class Roll:
    """A random roll that mentions each of its inputs once, and has few enough dice to try."""

    def __init__(self, rng):
        self.rng, self.inputs, self.dice_left = rng, {}, 4
        self.text = self.number(3)

    def input(self, low=-2):
        name, start = f"n{len(self.inputs)}", self.rng.randint(low, low + 2)
        self.inputs[name] = range(start, start + self.rng.randint(1, 3))
        return name

    def pool(self):
        pick = self.rng.choice
        count = self.rng.randint(1, min(3, self.dice_left))
        self.dice_left -= count
        sides = pick("234")
        if count == 2 and self.rng.random() < 0.4:
            return pick(["d66", f"join(d2, d{sides})", f"reroll(d{sides}, {pick(['1', '2..'])})"])
        if count == 1:
            return pick([f"d{sides}", "dF", "d6"])
        return f"{count}d{sides}{pick(['', '', 'kh', 'kl2', 'dl', 'dh'])}"

    def leaf(self):
        pick = self.rng.choice
        if self.dice_left and self.rng.random() < 0.6:
            forms = [
                "{}",
                "{}",
                "{}",
                "count({}, 2..)",
                "count({}, 1)",
                "matches({})",
                "lowest({})",
            ]
            return pick(forms).format(self.pool())
        if len(self.inputs) < 2 and self.rng.random() < 0.7:
            return self.input()
        return str(self.rng.randint(1, 5))

    def number(self, depth):
        if depth == 0 or self.rng.random() < 0.2:
            return self.leaf()
        form = self.rng.choice(
            [
                *["({} + {})", "({} + {})", "({} - {})", "({} * {})", "max({}, {})", "min({}, {})"],
                *["({} % 3)", "({} % -4)", "abs({})", "(-{})", "clamp({}, 0, 4)", "(3 * {})"],
                *["round_up({} / 2)", "round_down({} / 3)", "round({} * 1.5)", "twice({})"],
                *["(if {} > 1 then {} else 9)", "(if {} in 0..2 then 7 else {})"],
            ]
        )
        return form.format(*(self.number(depth - 1) for _ in range(form.count("{}"))))

    @property
    def head(self):
        bounds = (f"{name}: {each[0]}..{each[-1]}" for name, each in self.inputs.items())
        inputs = f"({', '.join(bounds)})" if self.inputs else ""
        return f"formula twice(n: int) = 2 * n\n{{}} it{inputs}:\n  roll {self.text}\n"

    def totals(self):
        model = check_text(self.head.format("check")).model
        module, found = running.load(model), set()
        for values in product(*self.inputs.values()):
            inputs = dict(zip(self.inputs, values, strict=True))
            seen = every_roll(module, caller(module, model.rules["it"], inputs), most=10_000)
            assert not seen.untried and not seen.refused
            found |= set(map(int, seen.values))
        return found


def random_keys(rng, totals):
    """Runs that cover the totals, with perhaps one end moved by one."""
    values = sorted(totals)
    cuts = sorted({0, len(values), *(rng.randrange(len(values)) for _ in range(4))})
    keys = [[values[start], values[end - 1]] for start, end in zip(cuts, cuts[1:], strict=False)]  # noqa: RUF007
    for _ in range(rng.randint(0, 2)):
        key = rng.choice(keys)
        key[rng.randrange(2)] += rng.choice([-1, 1])
        key.sort()
    return keys


@pytest.mark.parametrize("seed", range(150))
def test_findings_are_those_of_trying_every_roll(seed):
    rng = random.Random(seed)
    roll = Roll(rng)
    totals = roll.totals()

    def codes(keys):
        rows = "".join(f"  | {low}..{high} | x |\n" for low, high in keys)
        checked = check_text(f"{roll.head.format('table')}  | Roll | Result |\n{rows}")
        return {found.code for found in checked.diagnostics}

    assert codes([(total, total) for total in totals]) == set(), roll.text
    for _ in range(3):
        keys = random_keys(rng, totals)
        rows_of = [sum(low <= total <= high for low, high in keys) for total in totals]
        wanted = {
            "gap": 0 in rows_of,
            "overlap": max(rows_of) > 1,
            "unreachable": any(not totals & set(range(low, high + 1)) for low, high in keys),
        }
        assert codes(keys) == {code for code, found in wanted.items() if found}, (roll.text, keys)
