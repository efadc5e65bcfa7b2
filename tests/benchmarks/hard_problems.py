"""Dice problems of the kind that people bring to icepool, each as rules and as icepool solves it.

Every pack's rule is `it`. The other side is given the `icepool` module.
"""

from functools import reduce

# Each face as (successes, advantages, triumphs, despairs), less failures and threats.
SYMBOL_DICE = [
    "0000 1000 1000 2000 0100 0100 1100 0200",
    "0000 1000 1000 2000 2000 0100 1100 1100 1100 0200 0200 1010",
    "0000 a000 b000 0a00 0a00 0a00 0b00 aa00",
    "0000 a000 a000 b000 b000 0a00 0a00 aa00 aa00 0b00 0b00 a001",
]
SYMBOLS = [[["ba012".index(c) - 2 for c in face] for face in die.split()] for die in SYMBOL_DICE]


def _symbol_rules():
    lines = []
    for number, die in enumerate(SYMBOLS):
        lines += [f"table die_{number}:", f"  | d{len(die)} | A: int | B: int | C: int | D: int |"]
        lines += [f"  | {' | '.join(map(str, [at, *face]))} |" for at, face in enumerate(die, 1)]
    lines += ["effect it:", *[f"  track {name} = 0" for name in "abcd"]]
    for number in range(len(SYMBOLS)):
        lines += ["  repeat 3:", f"    let face = die_{number}()"]
        lines += [f"    {name} += face.row.{name}" for name in "abcd"]
    return "\n".join([*lines, "  give [a, b, c, d]"])


def _symbols(ice):
    dice = [3 @ ice.Die([ice.Vector(face) for face in die]) for die in SYMBOLS]
    return reduce(lambda a, b: a + b, dice)


def _cancelling(ice):
    class Best(ice.MultisetEvaluator):
        def next_state(self, best, order, face, ours, theirs):
            spare = ours - theirs
            return max(best or 0, face + (spare - 1) * (face == 6) if spare > 0 else 0)

    return Best()(ice.d6.pool(11), ice.d6.pool(11))


def _pairs(ice):
    class Won(ice.MultisetEvaluator):
        def initial_state(self, order, *_):
            if order != ice.Order.Descending:
                raise ice.UnsupportedOrder
            return 0, 0

        def next_state(self, state, order, face, ours, theirs):
            won, unpaired = state
            won += min(theirs, max(unpaired, 0)) - min(ours, max(-unpaired, 0))
            return won, unpaired + ours - theirs

        def final_outcome(self, state, *_):
            return state[0]

    return Won()(ice.d6.pool(12), ice.d6.pool(11))


def _pushed(ice):
    def hits(face):
        return (face >= 6) + (face >= 10)

    def both_rolls(sides):
        def from_first(first):
            last = ice.d(sides) if 1 < first < 6 else ice.Die([first])
            return last.map(lambda face: ice.Vector([hits(first), hits(face), int(face == 1)]))

        return ice.d(sides).map(from_first)

    pool = 8 @ both_rolls(6) + 2 @ both_rolls(8) + 2 @ both_rolls(10)
    return pool.map(lambda first, *last: last if first < 3 else (first, 0), star=True)


def _volley(ice):
    hits = 40 @ ice.d6.reroll([1], depth=1).map({1: 0, 2: 0, 3: 1, 4: 1, 5: 1, 6: 2})
    unsaved = (hits @ (ice.d6 > 3)) @ (ice.d6 < 4)
    wounds = [ice.Die([0])]
    while len(wounds) <= unsaved.max_outcome():
        wounds.append(wounds[-1].map(lambda n, more: min(n + more, n - n % 3 + 3, 30), ice.d(3)))
    return unsaved.map(lambda count: wounds[count]) // 3


PROBLEMS = {
    "the best total of twelve characters": (
        "formula it = max([sum([3d6 for score in 1..6]) for character in 1..12]) otherwise 0",
        lambda ice: (6 @ (3 @ ice.d6)).highest(12),
    ),
    "the best six of twelve 3d6": (
        "formula it = highest([3d6 for score in 1..12], 6)",
        lambda ice: (3 @ ice.d6).highest(12, 6),
    ),
    "11d6 cancelled by 11d6": (
        """effect it:
  let ours = 11d6
  let theirs = 11d6
  let left = [face for face in 1..6 where count(ours, face) > count(theirs, face)]
  give (max(left) otherwise 0) + max(0, count(ours, 6) - count(theirs, 6) - 1)""",
        _cancelling,
    ),
    "a straight in 10d10, by a loop": (
        """effect it:
  let dice = 10d10
  track length = 0
  track longest = 0
  each face in 1..10:
    length = if count(dice, face) == 0 then 0 else length + 1
    longest = max(longest, length)
  give longest""",
        lambda ice: ice.d10.pool(10).largest_straight(),
    ),
    "the sets in 10d10": (
        "effect it:\n  let sizes = sets(10d10)\n  give [count(sizes, n) for n in 2..10]",
        lambda ice: (
            ice.d10.pool(10)
            .keep_counts(">=", 2)
            .all_counts()
            .map(lambda sizes: tuple(map(sizes.count, range(2, 11))), star=False)
        ),
    ),
    "the best two of five mixed dice": (
        """effect it:
  let best = highest(join(join(d6, 2d8), join(d10, d12)), 2)
  give best - count(best, 1)""",
        lambda ice: ice.Pool([ice.d(n).map({1: 0}) for n in (6, 8, 8, 10, 12)]).highest(2).sum(),
    ),
    "a straight in five cards": (
        "formula it = straight(draw([card % 13 for card in 1..52], 5)) == 5",
        lambda ice: ice.Deck(range(13), times=4).deal(5).largest_straight() == 5,
    ),
    "a pushed pool of mixed dice": (
        """effect it:
  let first = join(join(2d10, 2d8), 8d6)
  let last = reroll(first, 2..5)
  let hits = count(first, 6..) + count(first, 10..)
  give if hits < 3 then [count(last, 6..) + count(last, 10..), count(last, 1)] else [hits, 0]""",
        _pushed,
    ),
    "`10d10!!kh5`": (
        "formula it = 10d10!!kh5",
        lambda ice: ice.d10.explode(depth=20).highest(10, 5),
    ),
    "12d6 paired with 11d6": (
        """effect it:
  let ours = reversed(sorted(12d6))
  let theirs = reversed(sorted(11d6))
  give sum([clamp((ours[n] otherwise 0) - (theirs[n] otherwise 0), -1, 1) for n in 1..11])""",
        _pairs,
    ),
    "twelve symbol dice": (_symbol_rules(), _symbols),
    "forty shots at ten models": (
        """effect it:
  track slain: 0..10 = 0
  track wounds = 0
  let shots = reroll(40d6, 1)
  let wounding = count((count(shots, 3..6) + count(shots, 6))d6, 4..6)
  repeat count((wounding)d6, 1..3):
    wounds += d3
    if wounds >= 3:
      slain += 1
      wounds = 0
  give slain""",
        _volley,
    ),
}

# Each must be refused, and soon.
TOO_HARD = [
    "formula it = 400d400!kh200",
    "formula it = [d20 * d20 for n in 1..9]",
    "formula it = sets(100d100)",
    "formula it = sorted(30d20)",
    "effect it:\n  track at = 0\n  until at == 5000: at += dF\n  give at",
    "effect it:\n  track x = 0\n  until d3 > 1: x += dF\n  give if x < 2 then 0 else x",
    "effect it:\n  track n = 0\n  while d10000 > 1: n += 1\n  give n",
    'effect it:\n  track t = "a"\n  while d6 > 1: t = "{t}{d2}"\n  give t',
]
