"""Best play. The whole roll is one game of states, which is solved once they are all known."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable
from contextlib import suppress
from functools import partial
from itertools import islice, repeat
from math import floor, inf
from operator import is_not, itemgetter
from typing import Any, NamedTuple

from rulewright.base.diagnostics import RulewrightError
from rulewright.odds import policy
from rulewright.odds.dice.weights import Spread
from rulewright.odds.engine.counts import Count, Counter, Counting, least_of
from rulewright.odds.engine.loops import NEVER_ENDS, Looper
from rulewright.odds.engine.states import ORIGIN, Site, States, substituted
from rulewright.odds.engine.world import Gone, Row, World
from rulewright.odds.plan import dataflow, steps
from rulewright.odds.plan.printing import in_words
from rulewright.odds.plan.steps import Block
from rulewright.odds.result import EARLIER, OPTIONS, Decision
from rulewright.odds.work import Work


class _Question(NamedTuple):
    """As it is asked in a batch of states."""

    step: steps.Ask
    site: Site
    rows: dict[int, Row]
    offers: list[tuple[Any, Row]]  # for each state the usual answer, and the options as written
    options: list[Row]  # the usual answer first
    answered: range  # the state after each of those


class Player(Looper):
    """A player knows all that was rolled, so a state is every slot that is still needed."""

    def __init__(self, work: Work, counting: Counting) -> None:
        super().__init__(work, counting)
        self.actions[steps.Ask] = self._ask
        self.states = self.game = States(work, counting)
        self._counters: dict[Hashable, Counter] = {}
        self._rests: dict[Hashable, Counter] = {}  # of the counts that were done before an `ask`
        self._questions: list[_Question] = []
        self._answered = range(0)  # since the last turn began

    def head(self, step: steps.Loop, world: World) -> None:
        keys = {one: (one.key, step) if step.count else one.key for one in step.growing}
        keys = {one: key for one, key in keys.items() if key not in self.counting.plain}
        # Each way round needs one state, and the answers that were just given will do.
        answered, self._answered = self._answered, range(0)
        origins = table.columns[ORIGIN] if (table := world.home(ORIGIN)) else ()
        if not keys and origins and min(origins) in answered and max(origins) in answered:
            return
        game = self.game
        game.arrive(world, site := game.site((self.calls, step, "head"), world))
        counters = {
            site.slots.index(one): self._counters.setdefault(
                key, Counter(key, is_score=bool(step.count))
            )
            for one, key in keys.items()
        }
        world.become(game.leaving(site.slots, game.counted(site, counters)))

    def _ask(self, step: steps.Ask, world: World) -> None:
        self.demand(step.reads, world, exactly=True)
        game = self.game
        game.arrive(world, site := game.site((self.calls, step), world))
        game.note_counts(rows := self._as_seen(site))
        given, usual = [
            map(itemgetter(site.slots.index(one)), rows.values())
            if one in site.slots
            else repeat(one.value, len(rows))
            for one in step.reads
        ]
        offers = [*zip(usual, given, strict=True)]
        known = {(first, rest): (*dict.fromkeys([first, *rest]),) for first, rest in set(offers)}
        options = [*map(known.__getitem__, offers)]
        self.work.fits(sum(map(len, options)))
        self._answered = answered = game.fresh(sum(map(len, options)))
        self._questions.append(_Question(step, site, rows, offers, options, answered))
        after = [(*row, one) for row, own in zip(rows.values(), options) for one in own]  # noqa: B905
        world.become(game.leaving([*site.slots, step.node], dict(zip(answered, after))))  # noqa: B905
        world.drop(step.drops)

    def _as_seen(self, site: Site) -> dict[int, Row]:
        """The new states. A player sees how far a count went, so its mean cannot stand for it.

        It becomes an unknown of its own, and the best answers must hold for each value of that.
        """
        if not self.counting.is_used:
            return site.taken()
        found: dict[int, Row] = {}
        while new := site.taken():
            for number, row in new.items():
                state = [self._unknown(number, *one) for one in zip(site.slots, row, strict=True)]
                if any(map(is_not, state, row)):
                    self.game.moves[number] = {site[tuple(state)]: 1}
                    self.game.note_counts({number: row})
                else:
                    found[number] = row
        return found

    def _unknown(self, state: int, slot: dataflow.Node, value: Any) -> Any:
        done = next((one for one in dataflow.held_in(value, Count) if one.mean is not None), None)
        if done is None:
            return value
        if done is not value or done.of:
            done.decides(in_play=True)
        if (counter := self._rests.get(key := (slot, abs(done.mean)))) is None:
            counter = self._rests[key] = Counter(key)
            counter.rest = self.counting.count(0, 1, None, abs(done.mean))
        self.game.gains[counter][state] = abs(done.mean)
        return self.counting.count(done.least, 1 if done.scale > 0 else -1, counter, None)

    def play(self, plan: Block, least: bool) -> tuple[Spread, Callable[[], list[Decision]]]:
        """The plan's last result is the goal. Gives the others, and how to play."""
        game, ends = self.game, Site(self.game, plan.results)
        (start,) = game.fresh(1)
        with suppress(Gone):
            self.run(plan, world := game.leaving([], {start: ()}))
            self.demand(plan.results, world)
            game.arrive(world, ends)
        game.note_counts(rows := ends.taken())
        game.close()
        # Most answers lead straight to another state, and are no state of their own.
        moves, targets = game.moves, {}
        for question in self._questions:
            after = iter(
                [next(iter(moves[s])) if len(moves[s]) == 1 else s for s in question.answered]
            )
            for state, options in zip(question.rows, question.options, strict=True):
                targets[state] = own = [*islice(after, len(options))]
                moves[state] = dict.fromkeys(own, 1)
        counters = game.kept_counts(self._counters.values())
        goals = {state: row[-1] for state, row in rows.items() if row[-1] is not None}
        best = self._best(start, targets, goals, [*counters, *self._rests.values()], least)
        for state, target in best.choices.items():
            moves[state] = {target: 1}
        if any(type(row[0]) is Count for row in rows.values()):
            self.counting.farthest = inf
        found, scale, is_endless = game.ends({start: 1}, counters)
        if is_endless:
            self.note(NEVER_ENDS)
        rests = {counter: counter.rest for counter in self._rests.values()}
        results = [substituted(rows[end][:-1], grown | rests) for end, grown, _ in found]
        spread = Spread([*zip(*results, strict=True)], [weight for _, _, weight in found], scale)
        return spread, partial(_decisions, self._questions, targets, best)

    def _best(
        self,
        start: int,
        choices: Collection[int],
        goals: dict[int, Any],
        counters: list[Counter],
        least: bool,
    ) -> policy.Play:
        game, sign = self.game, -1 if least else 1
        counted = {state: goal for state, goal in goals.items() if type(goal) is Count}
        goals |= {state: goal.least + (goal.mean or 0) for state, goal in counted.items()}
        counts = [
            policy.Count(
                game.holds[counter],
                game.gains[counter],
                {state: sign * goal.scale for state, goal in counted.items() if goal.of is counter},
            )
            for counter in counters
        ]
        values = {state: sign * goal for state, goal in goals.items()}
        try:
            return policy.best_play(game.moves, [start], choices, values, counts, self.work.charge)
        except policy.Depends as depends:
            if rest := counters[depends.place].rest:
                if depends.by is None:
                    rest.decides()
                self.counting.look_further(floor(depends.by) + 2)
            key = counters[depends.place].key
            if depends.by is None or counters[depends.place].is_score:
                self.counting.give_up(key)
            # One more than it takes, so that a player's table shows where the answer has changed.
            self.counting.raise_threshold(key, floor(depends.by) + 2)
        except policy.Unbounded:
            way = "low" if least else "high"
            raise RulewrightError(
                f"there is no best play: going on longer makes the mean as {way} as one likes"
            ) from None


def _decisions(
    questions: list[_Question], targets: dict[int, list[int]], best: policy.Play
) -> list[Decision]:
    facts: dict[int, dict[str, int]] = {}
    found = []
    for step, site, rows, offers, every_options, _ in questions:
        if id(site) not in facts:
            facts[id(site)] = _facts(step, site)
        node = step.node
        constants = {
            name: held.value
            for name, held in node.variables.items()
            if type(held) is dataflow.Const and _is_plain(held.value)
        }
        for (state, row), (_, given), options in zip(
            rows.items(), offers, every_options, strict=True
        ):
            if len(options) > 1:
                leads = [*zip(options, targets[state], strict=True)]
                found.append(
                    Decision(
                        node.question,
                        node.words,
                        constants
                        | {name: least_of(row[at]) for name, at in facts[id(site)].items()},
                        options[targets[state].index(best.choices[state])],
                        options[0],
                        tuple(dict.fromkeys(given)),
                        tuple([option for option, to in leads if to in best.ties[state]]),
                    )
                )
    return found


def _facts(step: steps.Ask, site: Site) -> dict[str, int]:
    """The place of each slot by its name. Of two that are called alike, the older gets a mark.

    What is best for the least that a count can be is best for all that it can be.
    """
    found: dict[str, int] = {}
    for at, slot in reversed([*enumerate(site.slots)]):
        name = in_words(slot, step.node.variables)
        is_named = isinstance(slot.name, str) or name in step.node.variables
        if slot in step.drops and not is_named:  # it is only the options, or the usual answer
            name = OPTIONS if slot is step.reads[0] else ""
        if not name or type(slot) is dataflow.Closure:
            continue
        values = {row[at] for row in site}
        if all(type(one) is Count for one in values) or not all(
            map(_is_plain, map(least_of, values))
        ):
            continue
        while name in found and any(
            least_of(row[at]) != least_of(row[found[name]]) for row in site
        ):
            name += EARLIER
        found.setdefault(name, at)
    return dict(reversed(found.items()))


def _is_plain(value: Any) -> bool:
    if type(value) is tuple:
        return all(map(_is_plain, value))
    return type(value).__module__ in ("builtins", "fractions", "rulewright.values.plain")
