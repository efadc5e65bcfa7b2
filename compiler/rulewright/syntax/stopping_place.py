"""Where the parser stopped and what stands around it, for `mistakes` to make sense of."""

from __future__ import annotations

from functools import cached_property

from rulewright.base.diagnostics import Diagnostic, Fix, Span
from rulewright.syntax import grammar
from rulewright.syntax.grammar import BRACKETS, Stuck
from rulewright.syntax.stepping import END, Token

# A sound line for each keyword that starts one.
FORMS = {
    "table": 'table weather(season: 0..3) "Label":',
    "check": 'check attack(skill: 0..10) "Label":',
    "effect": "effect rest(who: Character):",
    "modifiers": "modifiers fire(range: Range):",
    "formula": "formula half(n: int) = round_up(n / 2)",
    "setting": "setting max_stress: 1..20 = 10",
    "enum": "enum Size: Small, Large",
    "time": "time Round, Turn, Day",
    "entity": "entity Character:",
    "condition": "condition bleeding on Character:",
    "note": 'note stealth "Stealth":',
    "sheet": 'sheet screen "GM screen":',
    "game": 'game "Night Shift"',
    "version": 'version "1.2.0"',
    "section": 'section "Stress"',
    "example": 'example "A low roll":',
    "extends": 'extends "base.rules"',
    "set": "set max_stress = 12",
    "amend": "amend weather:",
    "add": "add aim:",
    "replace": "replace formula half(n: int) = round_down(n / 2)",
    "remove": "remove weather",
    "roll": "roll 2d6 + skill",
    "by": "by margin",
    "across": "across movement: int",
    "under": "under region",
    "because": 'because "a tie goes to the defender" when margin == 0',
    "pass": "pass when total >= 7",
    "give": "give total * 2",
    "limit": "limit 3",
    "let": "let bonus = d6",
    "track": "track points = 0",
    "ask": 'ask push "Push the roll?": bool = no',
    "if": "if total > 6:",
    "else": "else:",
    "each": "each other in crew:",
    "repeat": "repeat 3:",
    "while": "while points < 20:",
    "until": "until points >= 20:",
    "stop": "stop",
    "require": 'require skill > 0 "Only the trained may try"',
    "again": "again 2",
    "advance": "advance who by 2 days",
    "when": "when it ends:",
    "rolling": "rolling 6, 2",
    "answering": "answering yes, 2",
    "expect": "expect total == 8",
    "page": "page 90",
}
_VALUE_ENDS = ("NAME", "NUMBER", "DICE", "RPAR", "RSQB")


class Slip:
    def __init__(self, stuck: Stuck) -> None:
        self.line, self.start, self.expected = stuck.span, stuck.start, stuck.expected
        self.before, self.found = stuck.tokens, stuck.found
        self.last = stuck.tokens[-1] if stuck.tokens else None
        self.at_end = stuck.found.type == END
        self.here = self.place(self.last if self.at_end and self.last else self.found)

    def place(self, token: Token) -> Span:
        return grammar.place(token, self.line)

    @cached_property
    def tokens(self) -> list[Token]:
        """The whole line, as it looks without the parser."""
        return [token for token in grammar.scan(self.line) if token.type != "COMMENT"]

    @cached_property
    def after(self) -> list[Token]:
        end = self.place(self.found).end
        return [token for token in self.tokens if self.place(token).start >= end]

    @cached_property
    def open_bracket(self) -> Token | None:
        """The innermost bracket that is open where the parser stopped."""
        opened = []
        for token in self.before:
            if token.value in BRACKETS:
                opened.append(token)
            elif opened and token.value in BRACKETS.values():
                opened.pop()
        return opened[-1] if opened else None

    @property
    def first(self) -> str:
        """The line's first word, if lines of its kind start with keywords."""
        is_line = self.start in ("declaration", "statement", "amendment")
        return self.tokens[0].value if is_line and self.tokens else ""

    @property
    def wants_value(self) -> bool:
        return "DICE" in self.expected and "NUMBER" in self.expected

    @property
    def after_value(self) -> bool:
        """Whether the last word that was read follows a whole value."""
        return any(token.type in _VALUE_ENDS for token in self.before[-2:-1])

    @property
    def model(self) -> str:
        """A hint that shows a sound line of this kind."""
        return f"write it like `{FORMS[self.first]}`"

    def say(self, message: str, hint: str, span: Span | None = None) -> Diagnostic:
        return Diagnostic("syntax", span or self.here, message, hint)

    def mend(self, message: str, hint: str, span: Span, text: str) -> Diagnostic:
        fix = Fix(f"Change to `{short(text)}`" if text else "Remove it", span, text)
        return Diagnostic("syntax", span, message, hint, fixes=(fix,))

    def instead(self, span: Span, right: str) -> Diagnostic:
        message = f"`{span.text}` does not work here"
        spaced = right + " " * (span.text == "!")
        return self.mend(message, f"write `{right}`", span, spaced)


def short(text: str) -> str:
    shown = "".join(
        c if c.isprintable() else f"U+{ord(c):04X}" for c in " ".join(text.split())[:41]
    )
    return (shown if len(text) <= 40 else shown[:39] + "…") or "this"
