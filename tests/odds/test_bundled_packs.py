"""Every rule of the bundled games has exact odds for the inputs that its examples give it, and
they are those of its generated resolver."""

import json
from collections import Counter
from dataclasses import replace
from fractions import Fraction

import pytest

from against_resolver import resolver
from random_packs.every_roll import differences, every_roll, name_of
from rulewright import odds, questions
from rulewright.model.expressions import Call, Chance, Comprehension, Written
from rulewright.model.statements import Each, Give, Let
from rulewright.model.walk import find
from rulewright.project import loader
from rulewright.run import examples, running
from rulewright.values.types import NUMBER, EntityType, Whole


def calls_in_examples(model, monkeypatch):
    """Each rule with its JSON inputs, found by asking for its `chance` just before it is called."""
    seen, real = [], odds.chance

    def note(model, question, inputs):
        if (name := question.step(Give).value.words) is None:
            return real(model, question, inputs)
        seen.append((model.rules[name], inputs))
        return Fraction()

    def noting(example):
        body = []
        for step in example.body:
            inner = set(map(id, find(tuple(find(step, Comprehension)), Call)))
            for call in find(step, Call):
                if id(call) in inner or isinstance(step, Each):
                    continue  # its arguments may read the loop's variable
                asking = Chance(
                    Written(call, "", call.rule), call.arguments, call.span, type=NUMBER
                )
                body.append(Let(f"{len(body)}noted", asking))
            body.append(step)
        return replace(example, body=tuple(body))

    monkeypatch.setattr(odds, "chance", note)
    reports = examples.run(replace(model, examples=tuple(map(noting, model.examples))))
    assert [report.title for report in reports if not report.passed] == []
    return seen


def questions_about(model, rule):
    """Its own value, and what becomes of the first number of each entity that it is given."""
    if rule.value:
        yield None
    for given in rule.inputs:
        if isinstance(given.type, EntityType):
            fields = model.entities[given.type.name].stored.values()
            first = next(f for f in fields if isinstance(f.type, Whole) and not f.per)
            yield f"{given.name}.{first.name}"
    if not rule.value:
        yield "yes"


def assert_likely(found, module, call, rolls=100):
    """Where there are too many rolls to try: no count is five standard errors and two rolls out."""
    counts = Counter()
    for seed in range(rolls):
        try:
            counts[name_of(call(module.Dice(seed=seed)))] += 1
        except module.RulesError:
            counts[None] += 1
    chances = {**found.to_json()["odds"], None: found.refused}
    for name in {*chances, *counts}:
        chance = float(Fraction(chances.get(name, 0)))
        leeway = 5 * (rolls * chance * (1 - chance)) ** 0.5 + 2 * (0 < chance < 1)
        assert abs(counts[name] - rolls * chance) <= leeway, name


@pytest.mark.parametrize("name", ["alien", "scrappers", "cav", "tidewrack"])
def test_the_odds_of_every_rule_are_its_resolvers(name, monkeypatch):
    checked = loader.check(name)
    seen = calls_in_examples(checked.model, monkeypatch)
    # An example's own `chance` is exact odds already.
    asked = tuple(c.question for e in checked.model.examples for c in find(e.body, Chance))
    covered = {rule.name for rule, _ in seen} | {call.rule for call in find(asked, Call)}
    assert covered == checked.model.rules.keys()
    made = {
        (rule.name, of): replace(
            questions.question(checked, rule.name, of), name=f"{rule.name}_asked_{at}"
        )
        for rule in checked.model.rules.values()
        for at, of in enumerate(questions_about(checked.model, rule))
    }
    module = resolver(checked.model, made.values())
    for rule, inputs in {(r.name, json.dumps(i)): (r, i) for r, i in seen}.values():
        for of in questions_about(checked.model, rule):
            found = odds.solve(checked.model, made[rule.name, of], inputs)
            # The example made this call, so some roll of it is allowed.
            assert sum(found.values()) > 0, (rule.name, of)
            call = running.caller(module, made[rule.name, of], inputs)
            tried = every_roll(module, call, most=120)
            assert not list(differences(found, tried)), (rule.name, inputs, of)
            if tried.untried:
                assert_likely(found, module, call)
