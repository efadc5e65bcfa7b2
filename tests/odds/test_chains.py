"""Chains and best play, held to plain elimination and to trying every policy."""

import random
from fractions import Fraction
from itertools import product

import pytest

from rulewright.odds.chains import Chain, Tally
from rulewright.odds.policy import Count, Unbounded, best_play


def free(_):
    pass


def by_elimination(moves, gains):
    """From state 0: for each end, its chance and the count's mean times that chance."""
    rows = {
        state: {
            to: (Fraction(weight, sum(row.values())), Fraction(gain, sum(row.values())))
            for to, weight in row.items()
            for gain in [gains.get(state, {}).get(to, 0)]
        }
        for state, row in moves.items()
    }
    rows["start"] = {0: (Fraction(1), Fraction(0))}

    def then(a, b):
        return a[0] * b[0], a[0] * b[1] + a[1] * b[0]

    for state in moves:
        row = rows.pop(state)
        stay, gain = row.pop(state, (0, 0))
        rounds = (1 / Fraction(1 - stay), gain / Fraction(1 - stay) ** 2) if stay < 1 else (0, 0)
        for other in rows.values():
            into = other.pop(state, None)
            for to, move in row.items() if into else ():
                way, old = then(then(into, rounds), move), other.get(to, (0, 0))
                other[to] = old[0] + way[0], old[1] + way[1]
    return rows["start"]


def some_moves(rng, states, targets):
    moves = {
        state: {to: rng.randint(1, 6) for to in rng.sample(targets, rng.randint(1, 3))}
        for state in states
    }
    gains = {
        state: {to: weight * rng.randint(1, 2) for to, weight in row.items() if rng.random() < 0.3}
        for state, row in moves.items()
    }
    return moves, gains


def numbered(moves, gains, ends):
    """As a list, with the ends after the states, and one more state for each move that gains."""
    numbers = {state: at for at, state in enumerate([*sorted(moves), *ends])}
    found, added = [{} for _ in numbers], {}
    for state, row in moves.items():
        for to, weight in row.items():
            if gain := gains.get(state, {}).get(to):
                added[len(found)] = gain // weight
                found.append({numbers[to]: 1})
            found[state][len(found) - 1 if gain else numbers[to]] = weight
    return found, added, numbers


@pytest.mark.parametrize("horizon", [0, 3])
def test_random_chains(horizon):
    never_ending = 0
    for seed in range(200):
        rng = random.Random(seed)
        states = range(rng.randint(1, 9))
        moves, gains = some_moves(rng, states, [*states, "a", "b"])
        wanted = by_elimination(moves, gains)
        listed, added, numbers = numbered(moves, gains, "ab")
        tally = Tally(1, {state: (gain,) for state, gain in added.items()}, horizon)
        found, scale, _ = Chain(listed, free).ends({0: 1}, tally)
        for name in "ab":
            own = [end for end in found if end.state == numbers[name]]
            chance = sum(end.weight for end in own)
            count = sum(end.counts[0] * end.weight + end.excess[0] for end in own)
            assert (Fraction(chance, scale), Fraction(count, scale)) == wanted.get(name, (0, 0))
        never_ending += sum(end.weight for end in found) < scale
    assert never_ending > 10


def test_the_gamblers_ruin():
    moves = [{purse + 1: 1, purse - 1: 2} if 0 < purse < 600 else {} for purse in range(601)]
    found, scale, _ = Chain(moves, free).ends({500: 1}, Tally())
    (won,) = [end.weight for end in found if end.state == 600]
    assert Fraction(won, scale) == Fraction(2**500 - 1, 2**600 - 1)


def score(moves, gains, options, ends, policy):
    taken = {state: {options[state][place]: 1} for state, place in policy.items()}
    finished = [
        (chance, chance * ends[end] + count)
        for end, (chance, count) in by_elimination(moves | taken, gains).items()
        if ends[end] is not None
    ]
    return sum(chance for chance, _ in finished), sum(value for _, value in finished)


@pytest.mark.parametrize("costs", [False, True])
def test_best_play_is_the_best_of_every_policy(costs):
    for seed in range(200):
        rng = random.Random(seed)
        states = list(range(rng.randint(2, 7)))
        ends = {"a": rng.randint(-3, 3), "b": Fraction(rng.randint(-9, 9), 2), "c": None}
        targets = [*states, *list(ends)[: rng.randint(2, 3)]]
        options = {state: rng.sample(targets, 2) for state in states if rng.random() < 0.5}
        moves, gains = some_moves(rng, [one for one in states if one not in options], targets)
        gains = {at: {to: -gain for to, gain in row.items()} for at, row in gains.items() if costs}
        offered = {state: dict.fromkeys(row, 1) for state, row in options.items()}
        listed, added, numbers = numbered(moves | offered, gains, ends)
        values = {numbers[end]: value for end, value in ends.items() if value is not None}
        counts = [Count(range(len(listed)), added, dict.fromkeys(values, 1))] * costs
        play = best_play(listed, states, options, values, counts, free)
        places = {at: list(listed[at]).index(to) for at, to in play.choices.items()}
        every = (dict(zip(options, p, strict=True)) for p in product((0, 1), repeat=len(options)))
        best = max(score(moves, gains, options, ends, policy) for policy in every)
        assert score(moves, gains, options, ends, places) == best, seed


def test_a_tie_goes_to_the_first_option_unless_that_never_ends():
    moves = [{1: 1, 2: 1}, {0: 1, 3: 1}, {3: 1}, {}]
    play = best_play(moves, [0], [0, 1], {3: 1}, [], free)
    assert play.ties == {0: [1, 2], 1: [0, 3]}
    assert play.choices in ({0: 1, 1: 3}, {0: 2, 1: 0})
    moves[1] = {3: 1, 0: 1}
    assert best_play(moves, [0], [0, 1], {3: 1}, [], free).choices == {0: 1, 1: 3}


def test_a_mean_with_no_top_is_refused():
    count = Count({0, 1, 2}, {1: 1}, {2: 1})
    with pytest.raises(Unbounded):
        best_play([{2: 1, 1: 1}, {0: 1}, {}], [0], [0], {2: 0}, [count], free)
