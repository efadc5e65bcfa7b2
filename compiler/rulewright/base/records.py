"""Frozen dataclasses that are quick to declare.

`dataclass` compiles six methods for each class. With the hundreds of kinds of node in the tree, the
model and the core, that would take as long as checking a whole game. A record shares five of them,
and makes its `__init__` when it is first called, from code that is compiled once for each shape.
"""

from collections.abc import Callable
from dataclasses import MISSING, FrozenInstanceError, dataclass, field, fields
from functools import cache
from operator import attrgetter
from types import CodeType, FunctionType
from typing import Any, NoReturn, TypeVar, dataclass_transform

T = TypeVar("T")


def _comparisons(kind: Any) -> dict[str, Callable[..., object]]:
    parts = attrgetter("__class__", *(one.name for one in fields(kind) if one.compare))

    def equal(self: object, other: object) -> bool:
        return self is other or (type(self) is type(other) and parts(self) == parts(other))

    return {"__eq__": equal, "__hash__": lambda self: hash(parts(self))}


def _repr(self: Any) -> str:
    parts = (f"{one.name}={getattr(self, one.name)!r}" for one in fields(self) if one.repr)
    return f"{type(self).__name__}({', '.join(parts)})"


def _refuse(self: Any, name: str, *_: object) -> NoReturn:
    raise FrozenInstanceError(f"cannot change `{name}` of a {type(self).__name__}")


@cache
def _init_code(has_factory: tuple[bool, ...]) -> CodeType:
    """It never touches `__dict__`, so Python keeps the fields small and quick to read."""
    names = [f"_{place}" for place in range(len(has_factory))]
    puts = (
        f"put(self, name{one}, " + f"factory{one}() if {one} is MISSING else " * fresh + f"{one})"
        for one, fresh in zip(names, has_factory, strict=True)
    )
    scope: dict[str, Any] = {}
    body = "; ".join(puts) or "pass"
    exec(f"def __init__(self, {', '.join(names)}): {body}", scope)
    code: CodeType = scope["__init__"].__code__
    return code


def _init_of(kind: Any) -> Callable[..., None]:
    every = sorted(fields(kind), key=lambda one: bool(one.kw_only))
    by_place = sum(not one.kw_only for one in every)
    code = _init_code(tuple(one.default_factory is not MISSING for one in every)).replace(
        co_varnames=("self", *(one.name for one in every)),
        co_argcount=1 + by_place,
        co_kwonlyargcount=len(every) - by_place,
        co_qualname=f"{kind.__qualname__}.__init__",
    )
    scope: dict[str, Any] = {"MISSING": MISSING, "put": object.__setattr__}
    for place, one in enumerate(every):
        scope[f"name_{place}"], scope[f"factory_{place}"] = one.name, one.default_factory
    optional = [one for one in every if not (one.default is one.default_factory is MISSING)]
    init = FunctionType(code, scope)
    init.__defaults__ = tuple(one.default for one in optional if not one.kw_only)
    init.__kwdefaults__ = {one.name: one.default for one in optional if one.kw_only}
    return init


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def record(kind: type[T]) -> type[T]:
    """Means what `@dataclass(frozen=True)` does, for a class with no `__post_init__`."""

    def first_init(self: T, /, *values: object, **named: object) -> None:
        setattr(kind, "__init__", init := _init_of(kind))  # noqa: B010
        init(self, *values, **named)

    kind.__doc__ = kind.__doc__ or kind.__name__  # or `dataclass` would work out a signature
    dataclass(init=False, eq=False, repr=False)(kind)
    shared = {"__repr__": _repr, "__setattr__": _refuse, "__delattr__": _refuse}
    for name, method in {"__init__": first_init, **shared, **_comparisons(kind)}.items():
        setattr(kind, name, method)
    return kind
