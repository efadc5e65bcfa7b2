"""Who calls whom: the order to check rules in, and circles of calls."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from rulewright.base.diagnostics import Diagnostic, Label, listed
from rulewright.base.graphs import connected_parts
from rulewright.check.namespace import Namespace, Use
from rulewright.syntax import tree

Graph = Mapping[str, Sequence[str]]


def _parts(graph: Graph) -> list[list[str]]:
    """The sets of names that can all reach each other, each after all that it leads to."""
    names, places = list(graph), {name: at for at, name in enumerate(graph)}
    numbered = [[places[one] for one in targets] for targets in graph.values()]
    found = connected_parts(numbered, range(len(numbered)))
    return [[names[at] for at in reversed(part)] for part in found]


def callees_first(pack: Namespace) -> list[str]:
    """The rules, by what looks like a call in their text. Only speed and depth depend on it."""
    rules = pack.declarations(tree.Rule)
    graph = {
        name: [
            word for word in re.findall(r"\b(\w++)\s*\(", pack.entries[name].text) if word in rules
        ]
        for name in rules
    }
    limited = {name for name in rules if pack.has_limit(name)}
    graph = {name: [word for word in words if word not in limited] for name, words in graph.items()}
    return [name for part in _parts(graph) for name in part]


def reaching(uses: Iterable[Use], targets: Iterable[str]) -> set[str]:
    """The targets, and all that use one of them however indirectly."""
    users: dict[str, list[str]] = {}
    for use in uses:
        users.setdefault(use.used, []).append(use.user)
    found = set(waiting := list(targets))
    for name in waiting:
        new = set(users.get(name, ())) - found
        waiting += new
        found |= new
    return found


def _circles(uses: Sequence[Use]) -> Iterator[list[Use]]:
    """The uses within each set of rules that can all reach each other."""
    graph: dict[str, list[str]] = {name: [] for use in uses for name in (use.user, use.used)}
    for use in uses:
        graph[use.user].append(use.used)
    home = {name: part[0] for part in _parts(graph) for name in part}
    inside: dict[str, list[Use]] = {}
    for use in uses:
        if home[use.user] == home[use.used]:
            inside.setdefault(home[use.user], []).append(use)
    return iter(inside.values())


def check_circles(pack: Namespace) -> None:
    limited = {name for name in pack.declarations(tree.Rule) if pack.has_limit(name)}
    # A rule whose `limit` line could not be read is given the benefit of the doubt.
    bounded = limited | pack.doubts.parts
    for circle in _circles([use for use in pack.uses if use.used not in bounded]):
        circle.sort(key=lambda use: (use.span.source.path, use.span.start))
        names = list(dict.fromkeys(use.user for use in circle))
        pack.doubts.circles.update(names)
        who = listed(f"`{name}`" for name in names)
        message = (
            f"{who} {'calls itself' if len(names) == 1 else 'call each other'}, perhaps without end"
        )
        hint = (
            f"add a line such as `limit 3` to `{names[0]}`: at most that many calls of it are then"
            " open at once"
        )
        if any("." in name for name in names):
            message, hint = (
                f"{who} {'is' if len(names) == 1 else 'are'} worked out in a circle",
                "break the circle",
            )
        labels = tuple(Label(use.span, f"`{use.user}` uses `{use.used}`") for use in circle[:4])
        pack.report.add(Diagnostic("cycle", circle[0].span, message, hint, labels))
    for circle in _circles(pack.uses):
        for use in circle:
            if use.used in limited and use.needs_outcome:
                message = (
                    f"the `limit` of `{use.used}` may stop this call, which would then have no"
                    " outcome"
                )
                hint = (
                    "inside its circle, call it on a line of its own, or as the whole of a `{…}` in"
                    " text"
                )
                pack.report.fault("cycle", use.span, message, hint)
