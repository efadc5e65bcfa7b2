"""The language, as text with holes. `writer.py` says how they are filled."""

# Parts of the language that a run may do without, to narrow down a fault. `{uses …}` marks them.
FEATURES = ("loops", "choices", "dice", "lists", "sentences", "under", "sizes")

TIMES = [
    "time Round, Turn, Day",
    "{uses sizes}time Round, Turn, Day = {2|3} turns",
    "{uses sizes}time Round, Turn = {2|(edge + 1)} rounds, Day{| = 2 turns}",
]
WEAPONS = """\
enum Weapon:
  | Weapon | Damage: dice |
  | Knife  | d2           |
  | Flail  | d3 - d2 + 1  |
  | Fist   | 1            |
"""
PRELUDE = """\
setting edge: 0..2 = 1

enum Size:
  | Size   | Bulk: int | Reach: int |
  | Small  | 1         | -          |
  | Medium | 2         | 1          |
  | Large  | 4         | 3          |

entity Hero:
  health: 0..5 = 3
  nerve: -2..2 = 0
  knack: 0..3 per Size = 1
  hidden: bool = no
  marks: list of int = []
  hurt = health < 3
"""
CONDITIONS = {"dazed": " as shaken", "afraid": " as shaken", "burning": ""}
SIZES = ["small", "medium", "large"]
UNITS = ["round", "turn", "day"]

# Each input's type, and the kind of expression that it is.
INPUTS = {
    "n": ("0..3", "int"),
    "shift": ("int", "int"),
    "flag": ("bool", "bool"),
    "size": ("Size", "size"),
    "spare": ("int?", "maybe"),
    "deck": ("list of int", "ints"),
    "harm": ("dice", "dice"),
    "who": ("Hero", "hero"),
    "crew": ("list of Hero", "heroes"),
}

# Every kind of expression has forms that need little or nothing under them.
LEAVES = {
    "int": [
        "{0|1|2|3|edge}",
        "{$hero}.{health|nerve|knack[small]}",
        "({fresh} + 0)",
        "sum({$ints})",
        "({$int} * 4000000000000000 % 7)",  # past the limit on numbers from 3 up
        "{spend 2}({$dice} + 0)",
    ],
    "number": ["({int} / {2|3})"],
    "bool": [
        "({int} {<|>=|>|==|!=} {int})",
        "({spend}d2 == 1)",
        "{$hero}.{hurt|hidden}",
        "({$hero} has {dazed|afraid|burning|shaken})",
    ],
    "size": ["Size.{small|medium|large}"],
    "maybe": ["{size}.reach"],
    "ints": [
        "[{1, 2, 2|0, 3}]",
        "{$hero}.marks",
        "{spend 2}[d{2|3} for {unused} in 1..2]",
    ],
    "text": ['"{é|a b} {{{int}}}"'],
    "duration": ["{1|2} {rounds|turns|days}", "{1 round|2 turns|permanent}"],
    "hero": ["{$hero}", "{call hero}", "Hero()", 'Hero(id = "{a|a|a|a|b|first}")'],
    "heroes": ["[{hero}, {hero}]"],
    "pool": ["{fresh}", "{may roll}{no_dice}(0)d2"],
    "dice": ["{$dice}", "{d2|d3|2d2 - 1|2|d2 - d2}", "Weapon.{knife|flail|fist}.damage"],
    "faces": ["{1|2|3|2..|..2|2..3|[1, 3]}"],
}

BRANCHES = {
    "int": [
        "({int} {+|+|-|*} {int})",
        "({pool} + {int})",
        "{sum|matches|size}({pool})",
        "count({pool}, {faces})",
        "{min|max}({int}, {int})",
        "abs({int})",
        "clamp({int}, 0, 2)",
        "{round|round_up|round_down}({number})",
        "({int} % {2|3|-2})",
        "{sum|size}({ints})",
        "sum({comprehension int})",
        "(if {bool} then sum({comprehension int}) else {int})",
        "({maybe} otherwise {int})",
        "{size}.bulk",
        "{hero}.health",
        "{$hero}.knack[{size}]",
        "stored({$hero}.nerve)",
        "(if {some maybe} != none then {same} + {int} else {int})",
        "(if {some maybe} != none then count({$pool}, {same}..) else {int})",
        "(if {some int} > 1 then sum(highest({$pool}, 3 % ({same} - 1) + 1)) else 0)",
        "(if {some int} {<|>=|!=} {1|2} then {same} * 2 else {same} - 3)",
        "{uses dice}{spend 2}((Weapon.knife + {int}).damage + 0)",
        "{uses lists}{straight|matches}({ints})",
        "{uses lists}straight({pool})",
        "{uses lists}count({ints}, {faces})",
        "{uses lists}count({comprehension size}, Size.{small|large})",
        "{uses lists}sum({highest|lowest|drop_highest|drop_lowest}({ints}{, 2|}))",
        "{uses lists}power(clamp({int}, -2, 3), {0|2|3})",
        "{uses lists}power(2, ({int} + {unknown}) % 4 - {0|0|1})",
    ],
    "number": [
        "({int} / {2|3})",
        "({number} {+|-|*} {number})",
        "(6 / (({int} + {unknown}) % 3))",
        "{uses lists}power({number}, 2)",
    ],
    "bool": [
        "({int} {<|>=|>|==|!=} {int})",
        "({int} {<|>=|>|==|!=} {int})",
        "({bool} {and|or} {bool})",
        "(not {bool})",
        "({int} in 1..2)",
        "({int} in {ints})",
        "({size} < {size})",
        "({maybe} {==|!=} none)",
        "{any|all}({comprehension bool})",
        "({hero} == {hero})",
        "({call hero} == {call hero})",
        "({duration} {<|==|>=} {duration})",
        "{uses lists}(sets({pool}) == {[2, 1]|[2]|[1, 1]})",
    ],
    "size": ["(Size.{small|medium|large} + {int})"],
    "maybe": [
        "{min|max}({ints})",
        "{spend}pick({ints})",
        "(if {bool} then {int} else none)",
        "{uses lists}{ints}[{1|2|-1|-2}]",
        "{uses lists}{ints}[{int} + {unknown} - 1]",
        "{uses lists}sorted({pool})[{1|2|-1}]",
    ],
    "ints": [
        "[{int}, {int}]",
        "({ints} {+|-} {ints})",
        "{comprehension int}",
        "{uses lists}{faces|sorted|distinct|sets}({pool})",
        "{uses lists}{sorted|reversed|distinct|sets}({ints})",
        "{uses lists}{spend 2}draw({ints}, {1|2|2|5})",
        "{uses lists}{spend 2}draw({[1, 2, 2, 3]|1..4}, clamp({int}, -1, 2))",
    ],
    "text": [
        "{uses sentences}{an|capital}({text})",
        "{uses sentences}an({size})",
        '{uses sentences}counted({int}, "ox"{|, "oxen"})',
        "{uses sentences}listed({ints})",
        "{uses sentences}listed([{text}, {text}])",
        '{spend 2}"took {{{$dice}}}"',
        *(f'"{{é|a b}} {{{{{{{kind}}}}}}}"' for kind in ("bool", "size", "number", "ints")),
        '"for {{{duration}}}"',
    ],
    "dice": ["({dice} {+|-} {dice})"],
    "duration": ["({int}) {rounds|turns|days}"],
    "hero": [
        "Hero(health = clamp({int}, 0, 5))",
        "({spend}pick({$heroes}) otherwise {hero})",
    ],
    "pool": [
        "{fresh}",
        "{highest|lowest|drop_highest|drop_lowest}({pool}{, 2|, 1|})",
        "join({pool}, {pool})",
        "{spend 2}reroll({pool}, {faces})",
        "{spend 3}{explode|compound}({pool}{|, 1})",
    ],
}

FRESH_DICE = [
    "{spend}d{2|3|3|4|F}",
    "{spend}d{2|3|4|6}",
    "{spend 2}2d{2|3|4|F}{|||kh|kl|dh}",
    "{spend 3}3d{2|3}{|||kh2|kl|dl}",
    "{spend 2}(min({$int}, 2))d3",
    "{spend}dice(1, clamp({$int}, 2, 3))",
]

# What a loop goes over, by the kind of its items.
LOOPS = {
    "int": ["1..2", "1..clamp({int}, 0, 2)", "{ints}"],
    "hero": ["{$heroes}"],
}

# Most rules begin by rolling something that they go on to look at.
OPENINGS = [
    "{let pool}",
    "{spend 2}let {named ints} = [d{2|3|4} for {unused} in 1..2]",
    "{uses loops}{track int}",
    "{uses loops}{track int 0..4}\n{track ints}",
    # A count with no bound, which only questions read, and a walk that comes round again.
    "{uses loops}{nests}{spend}{counter count}\n"
    "until d3 > 1:\n  {same} += {1|2|d2|-1|d3}{halve}{turn}",
    "{uses loops}{nests}{spend}{counter}\nwhile {same} in 0..1:\n  {same} += dF{halve}{turn}",
    "{uses choices}{let pool}\n{ask bool bool}\n{follows}",
    "{uses choices}{let int}\n{ask int 0..2}\n{follows}",
]

# And many end by going over it.
ENDINGS = {
    "int": ["{int}", "(if {bool} then sum({comprehension int}) else {int})", "{$int} + {$int}"],
    **{kind: [f"{{{kind}}}"] for kind in ("pool", "bool", "text", "maybe", "duration")},
}

STATEMENTS = [
    *OPENINGS,
    *(f"{{let {kind}}}" for kind in ("int", "bool", "ints", "maybe", "hero")),
    "{do}",
    "{let_outcome}",
    "{$hero}.{health|nerve} {+=|-=|=} {int}",
    "{$hero}.health -= {1|2}",
    "{$hero}.knack[{size}] {+=|-=|=} {int}",
    "{$hero}.hidden = {bool}",
    "{$hero}.marks += [2]",
    "{$hero} gains {dazed|afraid|burning}",
    "{$hero} gains {dazed|afraid|burning} for {duration}",
    "{$hero} loses {dazed|afraid|burning|shaken}",
    "{may advance}{spend 2}advance {$hero} by {1|2} {rounds|turns|days}",
    'require {bool} or {bool} or ({unknown} == 0) "Not now."',
    "{nests}{each}",
    "{nests}repeat clamp({int}, 0, 2):{halve}{turn}",
    "{nests}if {bool}:{block}",
    "{nests}if {bool}:{block}\nelse:{block}",
    "{nests}if {bool}:{block}\nelse if {bool}:{block}\nelse:{block}",
    *(f"{{uses loops}}{{track {kind}}}" for kind in ("int -1..3", "bool", "size", "maybe int?")),
    *(f"{{tracked {kind}}} = {{{kind}}}" for kind in ("int", "bool", "size", "maybe", "ints")),
    *["{tracked int} {+=|+=|-=} {int}"] * 3,
    "{tracked int} += {spend}d{2|3}",
    "{tracked ints} += [{int}]",
    "{uses loops}{may stop}if {bool}: stop",
    # These all end, sooner or later.
    "{uses loops}{nests}{counter}\nwhile {same} < clamp({int}, 0, 2):{counting}{halve}{turn}",
    "{uses loops}{nests}{counter}\nuntil {same} >= 2 or {bool}:{counting}{halve}{turn}",
    "{uses loops}{nests}{spend 2}until d{2|3} > 1:{halve}{turn}",
    "{uses loops}{nests}{spend 2}while yes:{halve}{turn}\n  if d3 > 1: stop",
    *(f"{{uses choices}}{{ask {kind}}}" for kind in ("bool bool", "int 0..2", "size Size")),
    "{uses choices}{ask int}\n{follows}",
    "{uses choices}{may stop}{ask bool bool}\nif {same}: stop",
    "{uses choices}{ask bool bool}\nif {same}: {tracked int} = {int}",
    "{uses choices}{ask text}",
]

ADJUSTMENTS = [
    "nerve -= 1",
    "health = round_down(health / 2)",
    "knack[small] += 2",
    "hidden = yes",
    "if health > 2: nerve = 2",
]
