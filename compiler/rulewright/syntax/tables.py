"""Lark's parser for a grammar, as plain data that is kept in the user's cache folder.

Working it out takes as long as checking a game, and Lark's own cache is ten times as slow to read.
"""

from __future__ import annotations

import marshal
import os
import sys
import zlib
from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, TypedDict, cast

import platformdirs

if TYPE_CHECKING:
    from lark.grammar import Rule

# How many symbols make which rule; the name of its branch; which of the symbols are the branch's
# parts, with None for what was left out of `[…]`; and whether a lone part stands for the branch.
Reduction: TypeAlias = tuple[int, str, str, tuple[int | None, ...], bool]
# A state to go to, the name of a rule that only passes its one part on, or a reduction.
Move: TypeAlias = int | str | Reduction

_LAYOUT = 1  # of `Tables`, so that an older cache is not taken for this one


class Tables(TypedDict):
    patterns: dict[str, str]  # of each terminal
    literals: dict[str, str]  # the terminal of each keyword and punctuation mark
    moves: dict[int, dict[str, Move]]  # what each terminal or rule leads to, in each state
    starts: dict[str, int]
    ends: dict[str, int]


def tables_for(grammar: str, starts: Sequence[str]) -> Tables:
    made_from = repr((_LAYOUT, grammar, starts)).encode()
    path = _cached(f"tables-{zlib.crc32(made_from):08x}.{sys.implementation.cache_tag}")
    if path:
        with suppress(OSError, EOFError, ValueError, TypeError):
            return cast(Tables, marshal.loads(path.read_bytes()))
    tables = _worked_out(grammar, starts)
    if path:
        with suppress(OSError):  # whole or not at all, since another process may be reading
            draft = path.with_suffix(f".{os.getpid()}")
            draft.write_bytes(marshal.dumps(tables))  # type: ignore[arg-type]
            draft.replace(path)
    return tables


def _cached(name: str) -> Path | None:
    """What is read there is trusted, so it is where only this user can write, or nowhere."""
    try:
        folder = platformdirs.user_cache_path("rulewright", appauthor=False, ensure_exists=True)
    except (OSError, RuntimeError):
        return None
    return folder / name


def _worked_out(grammar: str, starts: Sequence[str]) -> Tables:
    from lark import Lark  # importing it would be a tenth of every `check`

    parser = Lark(grammar, parser="lalr", lexer="basic", start=list(starts))
    table: Any = parser.parse_interactive("", starts[0]).parser_state.parse_conf
    terminals = {_plain(one.name): one.pattern for one in parser.terminals}
    move = cache(lambda to: to if isinstance(to, int) else _move(to, terminals))
    return {
        "patterns": {name: one.to_regexp() for name, one in terminals.items()},
        "literals": {_plain(t.value): name for name, t in terminals.items() if t.type == "str"},
        "moves": {
            state: {_plain(symbol): move(to) for symbol, (_, to) in moves.items()}
            for state, moves in table.states.items()
        },
        "starts": table.parse_table.start_states,
        "ends": table.parse_table.end_states,
    }


def _move(rule: Rule, written: Collection[str]) -> Move:
    """A branch has the parts that Lark would give it, less terminals that are only declared."""
    symbols, origin = iter(enumerate(rule.expansion)), _plain(rule.origin.name)
    assert rule.expansion, "no rule of the grammar is empty"
    parts: list[int | None] = []
    for is_left_out in rule.options.empty_indices or [False] * len(rule.expansion):
        if is_left_out:
            parts.append(None)
            continue
        place, symbol = next(symbols)
        if not symbol.is_term or (symbol.name in written and not symbol.filter_out):  # type: ignore[attr-defined]
            parts.append(place)
    yields = rule.options.expand1 and not rule.alias
    if yields and parts == [0] and len(rule.expansion) == 1 and rule.expansion[0].name[0] != "_":
        return origin
    return len(rule.expansion), origin, _plain(rule.alias or origin), tuple(parts), yields


def _plain(name: str) -> str:
    """Lark's names may be tokens. One copy of each keeps the file small and look-ups quick."""
    return sys.intern(str(name))
