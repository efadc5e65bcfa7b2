"""Running a pack. There is no interpreter: this loads the generated Python and calls it."""

from __future__ import annotations

import hashlib
import linecache
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from types import ModuleType
from typing import Any

from rulewright.base.diagnostics import RulewrightError, spelling_hint
from rulewright.model.pack import Pack
from rulewright.model.rules import Rule
from rulewright.targets import python
from rulewright.targets.python.dialect import parameters, public_names
from rulewright.values.plain import words
from rulewright.values.types import EntityType


def load(model: Pack) -> ModuleType:
    module = load_source(python.generate(model))
    # A rule called `import` is `import_` there, and `caller` has only the module to go by.
    vars(module)["__rules__"] = public_names(model)
    return module


def load_source(source: str) -> ModuleType:
    """The same source is the same module, so its outcomes pickle between processes that load it."""
    name = f"_rulewright_{hashlib.sha256(source.encode()).hexdigest()[:16]}"
    if name not in sys.modules:
        code = compile(source, f"<{name}>", "exec", dont_inherit=True)
        linecache.cache[f"<{name}>"] = (len(source), None, source.splitlines(True), f"<{name}>")
        module = ModuleType(name)
        exec(code, vars(module))
        sys.modules[name] = module
    return sys.modules[name]


def caller(module: ModuleType, rule: Rule, inputs: Mapping[str, object]) -> Callable[[Any], Any]:
    """A function from the module's `Dice` to an outcome. It raises the module's `RulesError`.

    An entity that is left out is made from its defaults.
    """
    function, arguments = _bound(module, rule, inputs)
    return lambda dice: function(**arguments, dice=dice)


def starter(module: ModuleType, rule: Rule, inputs: Mapping[str, object]) -> Callable[[Any], Any]:
    """Like `caller`, but the function gives a `Rolling`, which waits at each question."""
    function, arguments = _bound(module, rule, inputs)
    # A pack that has the name keeps it, and the module's own then comes after it.
    name = next(name for name in reversed(module.__all__) if name.startswith("Rolling"))
    return lambda dice: getattr(module, name).start(function, **arguments, dice=dice)


def _bound(
    module: ModuleType, rule: Rule, inputs: Mapping[str, object]
) -> tuple[Callable[..., Any], dict[str, object]]:
    names = parameters(given.name for given in rule.inputs)
    for name in inputs.keys() - names:
        hint = spelling_hint(name, names)
        raise RulewrightError(
            f"`{rule.name}` has no input `{name}`" + (f"; {hint}" if hint else "")
        )
    arguments = {names[name]: value for name, value in inputs.items()}
    for given in rule.inputs:
        if given.name not in inputs and given.default is None:
            if not isinstance(given.type, EntityType):
                raise RulewrightError(
                    f"`{rule.name}` needs its input `{given.name}` ({given.type})"
                )
            arguments[names[given.name]] = {}
    return getattr(module, vars(module)["__rules__"][rule.name]), arguments


def call(module: ModuleType, rule: Rule, inputs: Mapping[str, object], dice: object = None) -> Any:
    """The outcome. A refusal is a `RulewrightError`."""
    with refusals(module):
        return caller(module, rule, inputs)(dice)


def require_all_answers_used(dice: Any) -> None:
    if unused := dice.unused_answers:
        left = ", ".join(words(one) if type(one) is bool else str(one) for one in unused)
        raise RulewrightError(f"too many answers: no question took {left}")


@contextmanager
def refusals(module: ModuleType) -> Iterator[None]:
    """Turns the module's own `RulesError` into ours."""
    try:
        yield
    except module.RulesError as refusal:
        raise RulewrightError(str(refusal)) from None
