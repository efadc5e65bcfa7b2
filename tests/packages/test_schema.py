"""The schema accepts what resolvers give, and takes just the inputs that they take."""

import json
import random
from contextlib import suppress
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from random_packs import random_pack
from resolvers.test_hosts import played
from resolving import JavaScript, Python, needs_node
from rulewright.packages import schema
from rulewright.project import loader

LANGUAGE = Path(__file__).parents[1] / "language"
GAME = """\
game "Camp"
version "2.1"
time Turn, Day = 4 turns
enum Skill: Climb, Swim
entity Héros:
  health: 0..10 = 6
  bonus: 0..3 per Skill = 0
entity Beast:
  size: 1..5
  wits: int per Skill
condition sick on Héros:
  each day: self.health -= 1
effect rest(who: Héros, time: duration = 1 turn):
  advance who by time
formula whole(n: 1..6) = n
formula part(n: number = 1) = n
formula flag(n: bool = no) = n
formula words(n: text? = none) = n
formula skills(n: list of Skill = []) = n
formula thrown(n: dice = d6) = n
formula bulk(n: Beast) = n.size
"""
VALUES = [
    *(0, 1, 6, 7, -1, 2**53, 0.5, True, None, "", "1", "1/2", "1/0", "-.5", "climb", "Climb"),
    *("2d6+1", "D%", " d4 − 2 ", "d0", "2d", "d6*2", "permanent", "3 turns", "1 day", "3 weeks"),
    *("d66", "2D666", "d6+d66-1", "d066", "d660", "d6666", "66d6", "d6+66"),
    *([], ["swim"], ["fly"], [1], {}, {"amount": 2, "unit": "day"}, {"amount": -1, "unit": "day"}),
    *({"amount": 2}, {"health": 10}, {"health": 11}, {"luck": 1}, {"id": "Ada"}, {"id": 3}),
    *({"bonus": 2}, {"bonus": {"swim": 3}}, {"bonus": {"swim": 4}}, {"bonus": {"fly": 1}}),
    *({"conditions": {"sick": left}} for left in (None, "2 days", "soon", 3)),
    *({"conditions": None}, {"conditions": {"well": None}}, {"conditions": ["sick"]}),
    *(
        {"conditions": {"sick": None}, "time passed": {"sick": ages}}
        for ages in ({"turn": 1}, {"turn": -1}, {"week": 1})
    ),
    *({"size": 2, "wits": wits} for wits in (1, {"swim": 1}, {"swim": 1, "climb": 2})),
    {"size": 2},
]


class Schema:
    def __init__(self, model):
        [data] = schema.render(model).values()
        self.data = json.loads(data)
        self.requests = Draft202012Validator(self.data)

    def of(self, name):
        return Draft202012Validator({"$defs": self.data["$defs"], **self.data["$defs"][name]})


@pytest.fixture(scope="module")
def camp():
    return loader.loads(GAME).model


def outcomes():
    """Those of random packs are saved and resumed at each throw, and answered at random."""
    chance = random.Random(0)
    for seed in range(14):
        pack = random_pack(seed)
        python = Python(loader.loads(pack.text).model)
        held = Schema(python.model)
        for trial in pack.trials:
            held.requests.validate({"rule": trial.rule, "inputs": trial.inputs})
            with suppress(python.module.RulesError):  # these rules refuse some rolls
                yield held, played(python, trial.rule, trial.inputs, chance)[0]
    for name in ("choices", "values", "pools", "state", "tables", "time", "names", "house_rule"):
        python = Python(loader.check(LANGUAGE / f"{name}.rules").model)
        held = Schema(python.model)
        for rule in python.model.rules:
            if held.of(f"{rule}.inputs").is_valid({}):
                [answer] = python.rolls(rule, {}, [{"seed": 1}])
                yield from [(held, answer["json"])] if "json" in answer else []


def test_it_accepts_every_real_outcome():
    keys = []
    for held, outcome in outcomes():
        held.of(f"{outcome['rule']}.outcome").validate(outcome)
        keys += [key for key, value in outcome.items() if value not in ([], {})]
    assert keys.count("rule") > 100
    assert {"row_number", "applied", "answers", "effects", "calls", "after", "margin"} <= {*keys}


@needs_node
def test_it_takes_just_the_inputs_that_a_resolver_takes(camp):
    script, held, taken = JavaScript(camp), Schema(camp), 0
    for name, rule in camp.rules.items():
        tried = [{one.name: value} for one in rule.inputs for value in VALUES]
        for inputs in [{}, {"other": 1}, *tried]:
            [answer] = script.rolls(name, inputs, [{"seed": 1}])
            is_taken = "json" in answer or "cannot advance" in answer["refused"]
            assert held.requests.is_valid({"rule": name, "inputs": inputs}) == is_taken, inputs
            if "json" in answer:
                taken += 1
                held.of(f"{name}.outcome").validate(answer["json"])
    assert taken > 40


def test_it_is_a_schema_that_rejects_a_spoilt_outcome(camp):
    held = Schema(camp)
    Draft202012Validator.check_schema(held.data)
    assert held.data["title"] == "Camp 2.1.0"
    assert not held.requests.is_valid({"rule": "nap", "inputs": {}})
    inputs = {"who": {"conditions": {"sick": None}}, "time": "5 turns"}
    outcome = Python(camp).rolls("rest", inputs, [{}])[0]["json"]
    who, [effect] = outcome["after"]["who"], outcome["effects"]
    assert "time passed" in who
    held.of("Héros").validate(who)
    held.of("rest.outcome").validate(outcome)
    for change in (
        {"rule": "whole"},
        {"dice": ["6"]},
        {"total": 3},
        {"after": {}},
        {"after": {"who": who | {"health": 11}}},
        {"effects": [effect | {"kind": "gain"}]},
        {"calls": [{"rule": "whole"}]},
    ):
        assert not held.of("rest.outcome").is_valid(outcome | change), change
