"""Says why a line could not be read, in an author's words.

Each guess looks at where the parser stopped and knows one kind of slip. The first to speak wins.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from itertools import chain, islice

from rulewright.base.diagnostics import Diagnostic, PackError, Source, Span, listed, nearest
from rulewright.syntax import false_starts, grammar, rows
from rulewright.syntax.grammar import BRACKETS, Stuck
from rulewright.syntax.habits import habits_at
from rulewright.syntax.stepping import END
from rulewright.syntax.stopping_place import FORMS, Slip, short

_OTHER_FORMS = {
    "field": "a field is written like `stress: 0..10 = 0`",
    "members": "members are written like `Small, Normal, Large`",
    "sheet_line": "a line of a sheet is written like `show weather, reaction`",
}
# Habits from other languages.
_INSTEAD = {
    "&&": "and",
    "||": "or",
    "&": "and",
    "!": "not",
    "=>": ">=",
    "=<": "<=",
    "<>": "!=",
    "===": "==",
    "++": "+= 1",
    "...": "..",
    "…": "..",
}
_MOST_HABITS = 5
_SIGN_WORDS = {"plus": "+", "minus": "-", "times": "*", "x": "*", "is": "==", "equals": "=="}
_AFTER_VALUES = ("where", "otherwise", "then", "else", "and", "has", "vs")
_DICE_START = re.compile(r"(?<!\w)([0-9]*[dD](?:[0-9]+|%|F))([\w!]*)")
_BOUNDS = re.compile(r"([-−]?[0-9]+)\s*(?:[-–—]|to)\s*([-−]?\w+)")


def explain(stuck: Stuck) -> Diagnostic:
    slip = Slip(stuck)
    return next(filter(None, (guess(slip) for guess in _GUESSES)), None) or _anything_else(slip)


def _key(slip: Slip) -> Diagnostic | None:
    if slip.start != "keys":
        return None
    text = slip.line.text
    message = f"`{short(text)}` is not a number or a range" if text else "this row has no key"
    hint = "write a key like `7`, `1-6`, `15+`, `6-` or `2, 12`"
    return slip.say(message, hint if text else f"{hint}; {rows.ONE_LINE}", slip.line)


def _habit(slip: Slip) -> Diagnostic | None:
    """It is offered only if the line then reads on past it, and past where the parser stopped."""
    source, start, end = slip.line
    stop = slip.place(slip.last or slip.found).through(slip.here)
    found = chain(habits_at(stop), habits_at(slip.line._replace(end=start)))
    for finding in islice(found, _MOST_HABITS):
        (fix,) = finding.fixes
        if start <= fix.span.start and fix.span.end <= end:
            before = source.text[start : fix.span.start] + fix.text
            text = before + source.text[fix.span.end : end]
            passed = len(before) + max(1, slip.here.start - fix.span.end)
            try:
                grammar.parse_line(Span(Source("", text), 0, len(text)), slip.start)
            except Stuck as stuck:
                if stuck.found.type == END or stuck.found.start <= passed:
                    continue
            except PackError:
                continue
            return finding
    return None


def _change(slip: Slip) -> Diagnostic | None:
    """A sum stands where a field should be changed."""
    if slip.found.type not in ("PLUS", "MINUS") or "CHANGE_BY" not in slip.expected:
        return None
    if slip.tokens[0].type == "DICE" or not slip.first.islower() or not slip.after:
        return None
    if slip.after[0].value == slip.found.value:
        return None
    span, right = slip.here, "+=" if slip.found.type == "PLUS" else "-="
    if slip.after[0].value == "=":
        return slip.instead(span.through(slip.place(slip.after[0])), right)
    hint = f"to change the field, write `{right}`"
    return slip.mend(f"`{span.text}` alone changes nothing", hint, span, right)


def _quote(slip: Slip) -> Diagnostic | None:
    for token in slip.tokens:
        if token.type == "UNCLOSED":
            hint = 'end the words with `"` on the same line; inside them, write a quote as `\\"`'
            return slip.say("this quote is never closed", hint, slip.place(token))
    if slip.found.value in ("'", "‘", "’"):
        return slip.say("text goes in double quotes", 'write it like `"Storm"`')
    return None


def _dice(slip: Slip) -> Diagnostic | None:
    stop = slip.place(slip.found).start
    for found in _DICE_START.finditer(slip.line.source.text, slip.line.start, slip.line.end):
        if found.start() <= stop < found.end() and not grammar.pattern("DICE").fullmatch(found[0]):
            return _dice_ending(
                slip, slip.line._replace(start=found.start(), end=found.end()), found
            )
    if slip.found.type == "DICE" and slip.last and slip.last.type in ("NAME", "NUMBER"):
        span = slip.place(slip.last).through(slip.here)
        if slip.found.value[0] in "dD" and "PLUS" in slip.expected:
            count = slip.last.value if slip.last.type == "NUMBER" else f"({slip.last})"
            dice = count + slip.found.value
            return slip.mend(
                "the number of dice goes right before the `d`", f"write `{dice}`", span, dice
            )
    return None


def _dice_ending(slip: Slip, span: Span, found: re.Match[str]) -> Diagnostic:
    pool, ending = found.groups()
    message = f"`{short(span.text)}` is not a way to write dice"
    if kept := re.fullmatch(r"(!*)([kdhl])(\d*)", ending.lower()):
        how = {"k": "kh", "d": "dl", "h": "kh", "l": "kl"}[kept[2]]
        dice = f"{pool}{kept[1]}{how}{kept[3]}"
        hint = f"write `{dice}`: `kh` and `kl` keep the highest or lowest, `dh` and `dl` drop them"
        return slip.mend(message, hint, span, dice)
    if times := re.fullmatch(r"[xX](\d+)", ending):
        dice = f"{pool} * {times[1]}"
        return slip.mend(message, f"to multiply, write `{dice}`", span, dice)
    if ending.startswith("r"):
        return slip.say(message, f"to roll ones again, write `reroll({pool}, 1)`", span)
    return slip.say(message, "dice are written like `3d6`, `4d6kh3`, `d6!` or `4d6!kh3`", span)


def _foreign_sign(slip: Slip) -> Diagnostic | None:
    text, stop = slip.line.source.text, slip.place(slip.found).start
    if "//" in text[max(stop - 1, slip.line.start) : stop + 2]:
        hint = "start a comment with `#`; to divide and round, write `round_down(a / b)`"
        return slip.say("`//` means nothing here", hint)
    for sign in sorted(_INSTEAD, key=len, reverse=True):
        start = text.find(sign, max(stop - len(sign) + 1, slip.line.start), stop + len(sign))
        if sign == "++" and slip.at_end:
            start = text.find(sign, max(stop - 2, slip.line.start), stop)
        if start >= 0 and (sign != "!" or slip.wants_value):
            span = slip.line._replace(start=start, end=start + len(sign))
            return slip.instead(span, _INSTEAD[sign])
    return None


def _reserved_name(slip: Slip) -> Diagnostic | None:
    word = slip.found.value
    is_reserved = word in grammar.reserved() or (slip.found.type == "DICE" and word.isidentifier())
    if not is_reserved or "NAME" not in slip.expected or "PLUS" in slip.expected - {"NAME"}:
        return None
    if slip.start == "statement" and not slip.before:
        return None
    what = "reads as dice" if slip.found.type == "DICE" else "is a reserved word"
    return slip.say(
        f"`{word}` {what}, so it cannot be a name",
        "choose another, such as a longer one with `_` in it",
    )


def _equals(slip: Slip) -> Diagnostic | None:
    if slip.found.value == "=" and "EQUALITY" in slip.expected:
        return slip.mend("`=` cannot compare two values", "to compare, write `==`", slip.here, "==")
    if slip.found.value == "==" and "EQUAL" in slip.expected:
        return slip.mend("`==` only compares", "to give it a value, write `=`", slip.here, "=")
    if (
        slip.found.value == ":"
        and "EQUAL" in slip.expected
        and slip.first in ("formula", "set", "let")
    ):
        return slip.say(f"a `{slip.first}` gives its value after `=`, not `:`", slip.model)
    if slip.found.type in ("ORDER", "EQUALITY") and "AND" in slip.expected:
        return slip.say(
            "two comparisons cannot be chained", "join them with `and`: `1 < n and n < 5`"
        )
    return None


def _range(slip: Slip) -> Diagnostic | None:
    """A row's way to write a range, used in code."""
    pair = [slip.last, slip.found] if "DOTS" in slip.expected else slip.before[-2:]
    if len(pair) < 2 or pair[0] is None or pair[1] is None or pair[0].type != "NUMBER":
        return None
    number, sign = pair[0], pair[1]
    signs = (t for t in slip.before if t.type == "MINUS" and t.end == number.start)
    low = slip.place(next(signs, number)).through(slip.place(number))
    span = low.through(slip.place(sign))
    bounds = _BOUNDS.match(span.source.text, span.start, slip.line.end)
    if bounds and sign is slip.found:
        span, right = span._replace(end=bounds.end()), f"{bounds[1]}..{bounds[2]}"
    elif sign.type in ("PLUS", "MINUS") and number.end == sign.start:
        right = f"{low.text}.." if sign.type == "PLUS" else f"..{low.text}"
    else:
        return None
    message = f"`{short(span.text)}` is a range only in a row's key"
    if sign.type == "PLUS" and any(token.type in ("ORDER", "EQUALITY") for token in slip.before):
        return slip.say(message, f"here, write `>= {low.text}`, or `in {right}`", span)
    return slip.mend(message, f"here, write `{right}`", span, right)


def _bracket(slip: Slip) -> Diagnostic | None:
    found, opened = slip.found.value, slip.open_bracket
    if opened is None:
        if found in BRACKETS.values():
            return slip.say(
                f"this `{found}` closes no bracket", "remove it, or add the opening one"
            )
        return None
    closing = BRACKETS[opened.value]
    if found in BRACKETS.values() and found != closing:
        message = f"this `{found}` does not match the `{opened}` before it"
        return slip.mend(message, f"write `{closing}`", slip.here, closing)
    values = [token.value for token in slip.tokens]
    if values.count(opened.value) > values.count(closing):
        message = f"this `{opened}` is never closed"
        return slip.say(message, f"add the `{closing}` that ends it", slip.place(opened))
    return None


def _colon(slip: Slip) -> Diagnostic | None:
    opens_block = FORMS.get(slip.first, "").endswith(":") or slip.first in ("enum", "replace")
    if "COLON" in slip.expected and opens_block and not slip.open_bracket:
        if slip.at_end:
            hint = "add `:` at the end of the line"
            return slip.mend("this line needs a `:`", hint, slip.here, f"{slip.here.text}:")
        if slip.found.value in ("then", "{", ";"):
            message = f"a block starts with `:`, not `{slip.found}`"
            return slip.say(message, slip.model)
    if slip.found.value == ":" and not slip.open_bracket:
        if slip.first in FORMS and not opens_block and not slip.after:
            hint = "remove it, and line up what follows with this line"
            return slip.mend(
                f"`{slip.first}` starts no block, so it takes no `:`", hint, slip.here, ""
            )
        if (
            len(slip.before) == 1
            and slip.after
            and (slip.first in FORMS or slip.start == "sheet_line")
        ):
            return slip.mend(
                f"`{slip.last}` takes no `:` after it", "remove the `:`", slip.here, ""
            )
    return None


def _name(slip: Slip) -> Diagnostic | None:
    last, found = slip.last, slip.found
    if slip.start == "declaration" and slip.first in FORMS and len(slip.before) == 1:
        if slip.expected == {"QUOTED"} and not slip.at_end:
            return slip.say("these words need quotes", slip.model)
        if "NAME" in slip.expected:
            hint = f"a name is one word that starts with a letter: `{FORMS[slip.first]}`"
            return slip.say(f"this `{slip.first}` needs a name", hint)
    if last is None or last.type != "NAME" or "PLUS" in slip.expected:
        return None
    if "COLON" in slip.expected and "QUOTED" in slip.expected:
        is_input = slip.open_bracket is not None or slip.start == "field"
        if is_input and (slip.at_end or found.value in (",", ")", "=")):
            hint = f"say what it may be, as in `{last}: 0..10` or `{last}: bool`"
            return slip.say(f"`{last}` needs a type", hint, slip.place(last))
        if found.type in ("NAME", "MINUS") and (is_input or len(slip.before) == 2):
            hint = 'join its words with `_`, and give a label in quotes: `hit_points "Hit points"`'
            if slip.first == "enum" or is_input:
                hint = "put a `:` after it, or join its words with `_`"
            if slip.first != "condition":
                return slip.say("a name is one word", hint, slip.place(last).through(slip.here))
    return None


def _value(slip: Slip) -> Diagnostic | None:
    found = slip.found
    if found.type == "OTHER" and (unit := re.fullmatch(r"([0-9]+)([^\W\d]+)", found.value)):
        hint = f"a name starts with a letter; for a time, leave a space: `{unit[1]} {unit[2]}`"
        return slip.say(f"`{short(found.value)}` is neither a number nor a name", hint)
    if found.type == "OTHER":
        return slip.say(
            f"`{short(found.value)}` means nothing here", "remove it, or put it in quotes"
        )
    if found.value == "if" and slip.wants_value:
        return slip.say("this `if` needs brackets", "write `(if … then … else …)`")
    if slip.wants_value and "RSQB" not in slip.expected and END not in slip.expected:
        where = f" after `{short(slip.last.value)}`" if slip.last else " here"
        return slip.say(f"a value is missing{where}", "write a number, dice or a name there")
    if slip.at_end and "ELSE" in slip.expected and any(t.value == "then" for t in slip.before):
        return slip.say("this `if … then` has no `else`", "add `else` and the other value")
    return None


def _between_values(slip: Slip) -> Diagnostic | None:
    """A value has ended, and what follows is no operator."""
    found, last = slip.found, slip.last
    if last is None:
        return None
    if last.value in _SIGN_WORDS and last.type == "NAME" and "OTHERWISE" in slip.expected:
        return slip.instead(slip.place(last), _SIGN_WORDS[last.value])
    if found.type == "TIMES" and "CHANGE_BY" in slip.expected:
        hint = "use `=`, `+=` or `-=`, as in `who.move = who.move * 2`"
        return slip.say(f"a field cannot be changed with `{found}=`", hint)
    if found.value == "?" and slip.after and "PLUS" in slip.expected:
        return slip.say("`?` does not choose a value", "write `if … then … else …`")
    if found.value == "," and re.match(r"\d,\d", slip.line.source.text[slip.here.start - 1 :][:3]):
        return slip.say("a number cannot hold a comma", "write `1000`, or `1.5` for a fraction")
    if slip.open_bracket and "COMMA" in slip.expected and found.type in ("NAME", "NUMBER", "DICE"):
        message = f"a `,` or a sign is missing before `{short(found.value)}`"
        return slip.say(message, "put a `,` between the things in brackets")
    return None


def _part_of_line(slip: Slip) -> Diagnostic | None:
    found, last = slip.found, slip.last
    if slip.start == "amendment" and "GAINS" in slip.expected and found.value in ("=", "+=", "-="):
        hint = "put it under a row; to change the rest of a rule, `replace` the rule"
        return slip.say("an `amend` cannot hold a change of its own", hint, slip.line)
    if slip.first == "pass" and slip.expected == {"WHEN"}:
        if found.value == "if":
            return slip.instead(slip.here, "when")
        return slip.say("`pass` needs `when` after it", slip.model)
    if slip.first == "require" and "QUOTED" in slip.expected and slip.at_end:
        return slip.say("a `require` needs a message, to say why it refuses", slip.model)
    if (
        slip.first == "ask"
        and slip.at_end
        and "IN" in slip.expected
        and "COLON" in slip.expected
        and "EQUAL" not in slip.expected
    ):
        return slip.say("an `ask` must say what the answer may be", slip.model)
    if slip.first == "ask" and slip.at_end and "EQUAL" in slip.expected:
        return slip.say("an `ask` needs its usual answer, after `=`", slip.model)
    if slip.first == "condition" and "ON" in slip.expected:
        return slip.say("a condition must say which entity it is `on`", slip.model)
    if slip.first in ("formula", "setting", "set", "let", "track") and slip.at_end:
        return slip.say(f"this `{slip.first}` has no value", slip.model)
    if found.value == "(" and last and last.type == "QUOTED" and slip.start == "declaration":
        return slip.say("the inputs come before the label", slip.model)
    if last and last.value == "list" and found.value in "[(<":
        return slip.say("a list's type takes no brackets", "write it like `list of int`")
    return None


def _anything_else(slip: Slip) -> Diagnostic:
    message = (
        "this line ends too soon"
        if slip.at_end
        else f"`{short(slip.found.value)}` does not fit here"
    )
    words = sorted(word for word, name in grammar.literals().items() if name in slip.expected)
    if slip.found.type == "NAME" and (
        close := nearest(slip.found.value, filter(str.isalpha, words))
    ):
        return slip.mend(message, f"did you mean `{close}`?", slip.here, close)
    # A misspelt keyword after a value passes for a unit of time, and the next word is blamed.
    last = slip.last if slip.last and slip.last.type == "NAME" and slip.after_value else None
    if last and not slip.at_end and (close := nearest(last.value, _AFTER_VALUES)):
        message = f"`{short(last.value)}` does not fit here"
        return slip.mend(message, f"did you mean `{close}`?", slip.place(last), close)
    if slip.first in FORMS:
        return slip.say(message, slip.model)
    if slip.start in _OTHER_FORMS:
        return slip.say(message, _OTHER_FORMS[slip.start])
    if "PLUS" in slip.expected and not slip.at_end:
        return slip.say(message, "put a sign like `+` between two values, and words in quotes")
    choices = listed((f"`{word}`" for word in words), "or", most=6)
    return slip.say(message, f"{choices} could come next" if choices else "a name comes next")


_GUESSES: tuple[Callable[[Slip], Diagnostic | None], ...] = (
    _key,
    _habit,
    _change,
    *false_starts.GUESSES,
    _quote,
    _dice,
    _foreign_sign,
    _reserved_name,
    _equals,
    _range,
    _bracket,
    _colon,
    _part_of_line,
    _name,
    _value,
    _between_values,
)
