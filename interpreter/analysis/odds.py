"""The odds of whatever is under way in a position: a battle, or any other part of the rules."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import accumulate, count, islice
from random import Random

from attrs import evolve

from chitlang.dsl import limits
from chitlang.dsl.diagnostics import ChitError
from chitlang.dsl.program import Example
from chitlang.interpreter.analysis.estimates import Odds, Tally, in_order
from chitlang.interpreter.analysis.sampling import Sampler
from chitlang.interpreter.analysis.trials import Query, Trials
from chitlang.interpreter.game import Game
from chitlang.interpreter.play import chains
from chitlang.interpreter.play.blame import Blaming
from chitlang.interpreter.play.decisions import Option
from chitlang.interpreter.play.effort import Effort, TooMuchWorkError
from chitlang.interpreter.play.scripts import run_script
from chitlang.interpreter.play.setup import for_example, opening_state
from chitlang.interpreter.rules import Rules
from chitlang.interpreter.runtime.probe import Probe
from chitlang.interpreter.runtime.state import State
from chitlang.interpreter.secrecy import worlds
from chitlang.interpreter.secrecy.imagination import Imaginings

__all__ = ["NoContestError", "Odds", "Query", "of_example", "of_game"]

# A guess replays history, and what that costs could tell of a secret. So guesses are rationed by
# the size of the game and the length of the player's log, and dealing again is charged by size.
_FEWEST_GUESSES, _MOST_GUESSES, _THINGS_GUESSED = 4, 200, 25_000
_LINES_GUESSED, _FEWEST_FOR_LENGTH, _DEALING_COST = 4_000, 40, 20
_SECRET_CHOICES = "Another player's secret choice is taken to be any option, each as likely."
_FORGETFUL = (
    "Estimated from the position alone. What is hidden matters here, and no deal was found that "
    "fits all that the player has seen, so someone who remembers the game may know better."
)
_FINISHED = "Play has finished here, so nothing is left to chance."


class NoContestError(ChitError):
    """Nothing that has an outcome is under way."""


def of_game(game: Game, player: int, query: Query, after: Option | None = None) -> Odds:
    """As a player could work them out, and after an option if one is given."""
    if game.over:
        raise NoContestError(_FINISHED)
    trials = Trials(query, player, after.id if after else None)
    if listed := worlds.possible_worlds(game.moment_of(player), player):
        return _settled(trials, lambda: _of_listed(trials, listed))
    return _settled(trials, lambda: _of_guessed(trials, game, player))


class _FirstDieError(Exception):
    pass


class _Stopper(Probe[State]):
    def throwing(self, state: State) -> None:
        raise _FirstDieError


def of_example(rules: Rules, example: Example, query: Query) -> Odds:
    """From where the example first names a die, or else from its end."""
    traced = Rules(rules.engine, _Stopper())
    state = opening_state(traced.engine, for_example(rules.program, example), traced.probe)
    with suppress(_FirstDieError), Blaming(state):
        run_script(state, example, lambda name, items: items[0])
    if not state.pending:
        raise NoContestError(_FINISHED)
    trials, world = Trials(query, None, None), rules.engine.adopt(state, None)
    return _settled(trials, lambda: _of_listed(trials, [(world, Fraction(1))]))


def _settled(trials: Trials, work_out: Callable[[], Odds]) -> Odds:
    found = work_out()
    while trials.sentry.has_missed_any():
        trials.captions.clear()
        found = work_out()
    if found.through:
        return found
    through = trials.query.through
    trouble = f"`{through}` is not under way" if through else "No battle is under way"
    names = ", ".join(trials.under_way)
    raise NoContestError(f"{trouble}." + f" Give --through one of: {names}." * bool(names))


def _of_listed(trials: Trials, listed: Sequence[tuple[State, Fraction]]) -> Odds:
    deals = len(listed) * (len(listed) > 1)
    over = f", over the {deals:,} ways that what is hidden could be" * bool(deals)
    choices = f" {_SECRET_CHOICES}" * bool(deals)
    with suppress(TooMuchWorkError):
        effort, total = Effort(trials.query.steps), chains.Shares()
        for world, odds in listed:
            chains.add(total, trials.solved(world, effort).items(), odds, effort)
        return _told(trials, in_order(total), f"Exact{over}.{choices}", deals)
    random, bounds = Random(trials.query.seed), [*accumulate(float(odds) for _, odds in listed)]
    sampler = Sampler(trials, random, 0)
    sampler.take_singly(random.choices(listed, cum_weights=bounds)[0][0] for _ in count())
    basis = f"Sampled {sampler.samples:,} times{over}, with 95% intervals.{choices}"
    return _estimated(trials, sampler, basis, deals)


def _of_guessed(trials: Trials, game: Game, player: int) -> Odds:
    guesses = worlds.guesses(game.moment_of(player), player, Random(trials.query.seed))
    things, lines = len(game.program.things) or 1, len(game.log(player)) or 1
    usual = min(_THINGS_GUESSED // things, max(_FEWEST_FOR_LENGTH, _LINES_GUESSED // lines))
    affordable = usual * trials.query.steps // limits.ODDS_STEPS
    number = min(max(_FEWEST_GUESSES, affordable), _MOST_GUESSES, trials.query.samples)
    sampler = Sampler(trials, Random(f"dice {trials.query.seed}"), _DEALING_COST * things)
    batches, remembers = _best_of(guesses, number)
    sampler.take_batches(batches)
    if not remembers and sampler.rests_on_secrets(batches):
        return _unbounded(_estimated(trials, sampler, _FORGETFUL, len(sampler.batches)))
    deals, played = len(sampler.batches), sampler.samples - sampler.solved - sampler.compared
    done = {
        f"{sampler.solved:,} deals solved": sampler.solved,
        f"{sampler.compared:,} deals matched with a solved one": sampler.compared,
        f"{played:,} playouts": played,
    }
    agreed = ", which all gave the same odds" * sampler.are_alike
    basis = (
        f"Estimated from {' and '.join(filter(done.get, done))}, in {deals} guesses at what is "
        f"hidden{agreed}. The 95% intervals allow for a guess unlike any of these."
    )
    return _estimated(trials, sampler, basis, deals)


def _best_of(guesses: Iterator[Imaginings], number: int) -> tuple[list[Iterator[State]], bool]:
    """Those that fit all that the player has seen, if there are any; and whether there are."""
    made = list(islice(guesses, number))
    fitting = [each.states for each in made if each.remembers]
    return fitting or [each.states for each in made], bool(fitting)


def _unbounded(odds: Odds) -> Odds:
    return evolve(odds, intervals=dict.fromkeys(odds.intervals, (0.0, 100.0)), anything_else=100.0)


def _estimated(trials: Trials, sampler: Sampler, basis: str, deals: int) -> Odds:
    tally = Tally(sampler.batches)
    return evolve(
        _told(trials, tally.outcomes(), basis, deals),
        samples=sampler.samples,
        intervals=tally.intervals(),
        anything_else=tally.anything_else(),
    )


def _told(trials: Trials, outcomes: dict[str, Fraction], basis: str, deals: int) -> Odds:
    through, captions = " or ".join(sorted(trials.captions)), set().union(*trials.captions.values())
    subject = captions.pop() if len(captions) == 1 else ""
    return Odds(through, trials.query.policy, subject, outcomes, basis, deals)
