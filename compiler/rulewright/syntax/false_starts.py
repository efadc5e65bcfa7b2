"""Guesses at a line that goes wrong from its first word: what was it meant to be?"""

from __future__ import annotations

import re

from rulewright.base.diagnostics import Diagnostic, nearest
from rulewright.syntax import grammar, rows
from rulewright.syntax.stopping_place import FORMS, Slip, short

# Habits from other languages.
_INSTEAD = {
    "elif": "else if",
    "elseif": "else if",
    "return": "give",
    "for": "each",
    "foreach": "each",
    "var": "let",
    "const": "let",
    "def": "formula",
    "function": "formula",
    "import": "extends",
    "include": "extends",
}
# Not compiled here, since a sound pack never needs them.
_SENTENCE = r"[^\W\d]+,? [^|=\r\n]*\w\.|[^\W\d_]+( [^\W\d_]+){3,}"
_BULLETED = r"(?:[*+] +|-)([^\W\d].*)"
_LISTED = r"([0-9]+(?:[-–][0-9]+|\+)?)[.:)]? +([^\W\d].*)"


def _wrapped(slip: Slip) -> Diagnostic | None:
    """Words follow a row that no pipe has closed."""
    source, text = slip.line.source, slip.line.text
    start = source.line_starts[max(slip.line.line - 2, 0)]
    above = source.text[start : slip.line.start].strip()
    if not slip.first or not above.startswith("|") or above.endswith("|"):
        return None
    is_code = slip.first in FORMS or re.search(r"[=(]|\w\.\w|^\w+ (gain|lose)", text)
    if text.endswith("|") or not is_code:
        return slip.say(*rows.WRAPPED, slip.line)
    return None


def _pasted(slip: Slip) -> Diagnostic | None:
    text = slip.line.text
    if text.startswith("{\\rtf"):
        hint = "save it as plain text (in TextEdit: Format, then Make Plain Text)"
        return slip.say("this file is saved as rich text", hint)
    if slip.start not in ("declaration", "statement") or slip.first in FORMS or "|" in text:
        return None
    listed_item = re.fullmatch(_LISTED, text)
    cells = listed_item.groups() if listed_item else text.split("\t")
    if len(cells) < 2:
        return None
    row = f"| {' | '.join(cells)} |"
    hint = f"write it with pipes, `{short(row)}`; `rulewright import` converts whole tables"
    return slip.mend("this looks like a row", hint, slip.line, row)


def _sentence(slip: Slip) -> Diagnostic | None:
    text = slip.line.text
    if not slip.first[:1].isupper() or not re.fullmatch(_SENTENCE, text):
        return None
    hint = "to print them, start the line with `>`; for a comment, with `#`"
    return slip.mend("these words are not a rule", hint, slip.line, f"> {text}")


def _first_word(slip: Slip) -> Diagnostic | None:
    """The line starts with no keyword of its place, and is no call or change either."""
    word, known = slip.first, grammar.first_words(slip.start)
    if not word.isidentifier() or word in known or len(slip.before) > 1:
        return None
    span = slip.place(slip.tokens[0])
    if word in _INSTEAD and _INSTEAD[word].split()[0] in known:
        return slip.instead(span, _INSTEAD[word])
    if slip.start != "declaration" and word in grammar.first_words("declaration") and slip.after:
        hint = "start it at the left margin, with no indentation"
        return slip.say(f"a `{word}` cannot stand inside another block", hint, span)
    if slip.start == "declaration" and word in grammar.first_words("statement"):
        hint = "indent it under a `table`, a `check` or an `effect`"
        return slip.say(f"`{word}` belongs inside a rule", hint, span)
    if (close := nearest(word, known - grammar.reserved() | known & {"if", "else"})) and (
        len(word) <= len(close) + 2
    ):
        return slip.mend(
            f"a line cannot start with `{word}`", f"did you mean `{close}`?", span, close
        )
    return None


def _statement(slip: Slip) -> Diagnostic | None:
    if slip.start not in ("declaration", "statement") or len(slip.before) > 1:
        return None
    if slip.first in grammar.first_words(slip.start) or slip.line.text.startswith("//"):
        return None
    if "|" in slip.line.text:
        return slip.say("this looks like a row", "start it with `|`", slip.line)
    if slip.start == "statement" and (item := re.fullmatch(_BULLETED, slip.line.text)):
        hint = f"start it with a dash and a space: `- {short(item[1])}`"
        return slip.mend("this looks like a line of a list", hint, slip.line, f"- {item[1]}")
    if slip.start == "statement" and slip.tokens and slip.tokens[0].type == "DICE":
        return slip.say(
            "dice cannot stand alone", f"write `roll {short(slip.line.text)}`", slip.line
        )
    if slip.start == "statement" and slip.at_end and slip.first.isidentifier():
        hint = f"to call a rule, add brackets: `{slip.first}()`; for words to print, start with `>`"
        return slip.say(f"`{slip.first}` does nothing alone", hint)
    starts = (
        "`table`, `check` or `formula`" if slip.start == "declaration" else "`roll`, `let` or `if`"
    )
    hint = f"start it with a word like {starts}; or with `>` if it is to be printed, `#` if not"
    return slip.say("this line is not part of the language", hint, slip.line)


GUESSES = (_wrapped, _pasted, _sentence, _first_word, _statement)
