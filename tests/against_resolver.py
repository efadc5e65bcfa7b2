"""Holding the odds of a pack's rules to those of feeding its generated Python every roll."""

from dataclasses import replace

from random_packs.every_roll import differences, every_roll
from rulewright import odds, questions
from rulewright.check import check_text
from rulewright.run import running


def resolver(model, questions):
    return running.load(replace(model, contents=(*model.contents, *questions)))


def compare(text, asked, most):
    """Gives the chance left untried for each of the (rule, inputs, of) that are `asked`."""
    checked = check_text(text)
    assert not checked.errors
    made = [
        replace(questions.question(checked, rule, of), name=f"question_{number}")
        for number, (rule, _, of) in enumerate(asked)
    ]
    module, untried = resolver(checked.model, made), []
    for question, (rule, inputs, of) in zip(made, asked, strict=True):
        seen = every_roll(module, running.caller(module, question, inputs), most)
        found = [*differences(odds.solve(checked.model, question, inputs), seen)]
        assert not found, f"{rule} --of {of}: {found}"
        untried.append(seen.untried)
    return untried


def pool_rules(cases):
    rules = [f"effect r{at}:\n  {lets}\n  give {value}\n" for at, (lets, value) in enumerate(cases)]
    # Each is asked at its own end, and again from outside through the outcome's pools.
    asked = [(f"r{at}", {}, of) for at, (_, value) in enumerate(cases) for of in (None, value)]
    return "".join(rules), asked
