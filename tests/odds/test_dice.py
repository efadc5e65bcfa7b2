"""Each way of looking at a pool gives what trying every roll does."""

from collections import Counter
from fractions import Fraction
from itertools import combinations, combinations_with_replacement, permutations, product
from math import prod

import pytest

from rulewright.base import limits
from rulewright.odds.dice import degrees, heaps, looking, weights
from rulewright.odds.dice.heaps import Bag, Die, Heap
from rulewright.odds.dice.views import DROPPED, Among, View
from rulewright.odds.work import Work

LOADED, GAPPY = Die({1: 3, 2: 1, 3: 2, 4: 1}), Die({-2: 1, 0: 2, 1: 1, 5: 1})
DECK = Die({1: 2, 2: 3, 3: 1, 5: 2})
POOLS = {
    "like": (Heap(LOADED, 5),),
    "one": (Heap(GAPPY, 1),),
    "mixed": (Heap(LOADED, 2), Heap(GAPPY, 3)),
    "alike from a face down": tuple(Heap(Die(dict.fromkeys(range(n), 1)), 2) for n in (3, 5, 2)),
    "filtered": (Heap(Die({DROPPED: 2, 1: 1, 3: 2}), 3), Heap(Die({DROPPED: 2, 2: 3}), 2, True)),
    "hand": (Heap(DECK, 4, dealt=True),),
    "hand and dice": (Heap(DECK, 2, dealt=True), Heap(GAPPY, 2)),
    "exploding": (Heap(LOADED, 2, explodes=(4,), explosions=2),),
    "exploding twice": (Heap(LOADED, 1, False, (4,), 3), Heap(GAPPY, 1, False, (5,), 3)),
    "exploding in the middle": (Heap(GAPPY, 2, explodes=(0, 1), explosions=2), Heap(LOADED, 1)),
}
KEEPS = [(), (("highest", 2),), (("lowest", 3),), (("drop_lowest", 1), ("drop_highest", 1))]
VIEWS = [
    View(kind, detail, keeps)
    for kind, detail in [
        *[("total", score) for score in (None, Among((1, 3)), lambda face: Fraction(face, 2))],
        *[("rank", place) for place in (1, -1, -2, 9)],
        *[(kind, None) for kind in ("matches", "sets", "straight", "distinct", "sorted")],
    ]
    for keeps in KEEPS
]


def runs(heap, explosions):
    for face, weight in heap.die.weights.items():
        chance = Fraction(weight, heap.die.total)
        following = (
            runs(heap, explosions - 1) if explosions and face in heap.explodes else [((), 1)]
        )
        yield from (((face, *rest), chance * more) for rest, more in following)


def together(parts):
    return [(sum((f for f, _ in each), ()), prod(c for _, c in each)) for each in product(*parts)]


def every_roll(pool):
    def of(heap):
        if not heap.dealt:
            return together([list(runs(heap, heap.explosions))] * heap.size)
        hands = list(combinations(Counter(heap.die.weights).elements(), heap.size))
        return [(hand, Fraction(1, len(hands))) for hand in hands]

    found = Counter()
    for faces, chance in together(map(of, pool)):
        found[tuple(sorted(face for face in faces if face is not DROPPED))] += chance
    return found


def tallied(pairs):
    found = Counter()
    for value, chance in pairs:
        found[value] += chance
    return found


def chances(spread):
    shares = [Fraction(weight, spread.out_of) for weight in spread.weights]
    return tallied(zip(zip(*spread.columns, strict=True), shares, strict=True))


@pytest.fixture
def bag():
    return Bag(Work())


@pytest.mark.parametrize("name", POOLS)
def test_views_alone_and_in_pairs(name, bag):
    rolls = every_roll(POOLS[name])
    pairs = [*zip(VIEWS, VIEWS[4:], strict=False), *zip(VIEWS, VIEWS[::-1], strict=True)]
    for views in [*zip(VIEWS, strict=True), *pairs]:
        tried = tallied((tuple(v.of(roll) for v in views), c) for roll, c in rolls.items())
        assert chances(looking.look(bag, POOLS[name], *views)) == tried, views


def test_a_hand_in_the_order_dealt(bag):
    hands = list(permutations(Counter(DECK.weights).elements(), 3))
    tried = tallied(((hand,), Fraction(1, len(hands))) for hand in hands)
    assert chances(looking.look(bag, (Heap(DECK, 3, dealt=True),), View("order"))) == tried


def by_degrees(steps):
    states = {((), None): Fraction(1)}
    for step in steps:
        states = tallied(
            (((*seen, answer), rest), chance * share)
            for (seen, left), chance in states.items()
            for (answer, rest), share in chances(step(left)).items()
        )
    return tallied((seen, chance) for (seen, _), chance in states.items())


@pytest.mark.parametrize("name", ["like", "mixed", "hand", "hand and dice"])
def test_a_pool_shown_a_little_at_a_time(name, bag):
    pool, rolls = POOLS[name], every_roll(POOLS[name])
    groups = [(2,), (1, 5), (3,)]
    steps = [
        lambda left, at=at: degrees.next_count(bag, pool, sum(groups[:at], ()), groups[at], left)
        for at in range(3)
    ]
    counts = ((tuple(sum(f in g for f in roll) for g in groups), c) for roll, c in rolls.items())
    assert by_degrees(steps) == tallied(counts)
    for falling in (False, True):
        ranks = (((*sorted(r, reverse=falling), None, None)[:6], c) for r, c in rolls.items())
        step = lambda left, falling=falling: degrees.next_rank(bag, pool, falling, left)  # noqa: E731
        assert by_degrees([step] * 6) == tallied(ranks)


def test_a_compounded_die(bag, monkeypatch):
    monkeypatch.setattr(limits, "EXPLOSIONS", 3)
    d4 = Heap(heaps.fresh(bag, 4), 1, explodes=(1, 4))
    die = heaps.compounded(bag, d4.die, 4, (1, 4))
    tried = tallied((sum(run), chance) for run, chance in runs(d4, 3))
    assert {face: Fraction(w, die.total) for face, w in die.weights.items()} == tried


@pytest.mark.parametrize(
    "each",
    [
        [LOADED.weights] * 7,
        [GAPPY.weights, LOADED.weights, {0: 1, 1000: 2}],
        [dict.fromkeys(range(-40, 40), 3), dict.fromkeys(range(70), 1), LOADED.weights],
    ],
)
def test_many_numbers_add_up(each):
    tried = Counter()
    for row in product(*[one.items() for one in each]):
        tried[sum(value for value, _ in row)] += prod(weight for _, weight in row)
    assert weights.add_all(each, Work()) == tried


@pytest.mark.parametrize(
    "faces",
    [
        dict.fromkeys(range(-3, 20), 1),
        {**dict.fromkeys(range(1, 6), 6), **dict.fromkeys(range(7, 14), 1), 14: 2, 20: 2},
    ],
)
@pytest.mark.parametrize("kept", [1, 2, 3])
def test_the_highest_of_dice_with_rows_of_equal_faces(faces, kept):
    tried = Counter()
    for roll in combinations_with_replacement(faces, 4):
        tried[sum(roll[-kept:])] += len({*permutations(roll)}) * prod(map(faces.get, roll))
    assert weights.sum_of_highest(kept, 4, faces, Work()) == tried


@pytest.mark.parametrize("sides", [3, 6])
def test_runs_of_explosions_add_up(sides, bag):
    run = heaps.compounded(bag, heaps.fresh(bag, sides), sides, (sides,)).weights
    tried = run
    for _ in range(2):
        tried = tallied((a + b, v * w) for a, v in tried.items() for b, w in run.items())
    assert weights.sum_of(3, run, Work()) == tried
