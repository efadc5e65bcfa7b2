"""Going over the model without naming every kind of node."""

from __future__ import annotations

import dataclasses
import operator
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, TypeVar, cast

from rulewright.model import expressions, keys, pack, rules, statements

N = TypeVar("N")
_HOMES = {module.__name__ for module in (expressions, keys, pack, rules, statements)}
_LEAVES = {str, int, bool, type(None)}  # half of all parts, and not worth a call
_FOR_PEOPLE = ("shown", "in_list")  # these repeat other fields
_SKIPPED = {*_FOR_PEOPLE, "span", "type", "source", "function", "question", "draft"}


@cache
def _part_names(kind: type) -> tuple[str, ...]:
    if kind.__module__ not in _HOMES:
        return ()
    return tuple(field.name for field in dataclasses.fields(kind) if field.name not in _SKIPPED)


@cache
def _last_first(kind: type) -> tuple[str, ...]:
    return _part_names(kind)[::-1]


def walk(root: object) -> Iterator[object]:
    """Every node in `root` (a node or a tuple of them), each before its parts."""
    waiting: list[Any] = [root]
    while waiting:
        kind: type = type(node := waiting.pop())
        if kind is tuple:
            waiting += node[::-1]
        elif names := _last_first(kind):
            yield node
            for name in names:
                if type(part := getattr(node, name)) not in _LEAVES:
                    waiting.append(part)


def find(root: object, kind: type[N]) -> Iterator[N]:
    return (node for node in walk(root) if isinstance(node, kind))


def rewrite(root: N, change: Callable[[object], object | None]) -> N:
    """A copy in which each outermost node that `change` gives something for is that instead."""
    if type(root) is tuple:
        return cast(N, tuple(rewrite(item, change) for item in cast(tuple[object, ...], root)))
    names = _part_names(cast(type, type(root)))
    if not names:
        return root
    if (changed := change(root)) is not None:
        return cast(N, changed)
    parts = {name: rewrite(getattr(root, name), change) for name in names}
    return cast(N, dataclasses.replace(cast(Any, root), **parts))


@cache
def _all_part_names(kind: type) -> tuple[str, ...]:
    names = _part_names(kind)
    own = (field.name for field in dataclasses.fields(kind)) if names else ()
    return (*names, *(name for name in own if name in _FOR_PEOPLE))


def remade(root: N, change: Callable[[Any], object]) -> N:
    """With `change` applied to every node from the inside out, also to those only for people."""
    made: N = _remade(root, change)
    return made


def _remade(root: Any, change: Callable[[Any], object]) -> Any:
    kind: type = type(root)
    if kind is tuple:
        new = [item if type(item) in _LEAVES else _remade(item, change) for item in root]
        return root if all(map(operator.is_, root, new)) else tuple(new)
    if not (names := _all_part_names(kind)):
        return root
    changed = {}
    for name in names:
        part = getattr(root, name)
        if type(part) not in _LEAVES and (made := _remade(part, change)) is not part:
            changed[name] = made
    return change(dataclasses.replace(root, **changed) if changed else root)
