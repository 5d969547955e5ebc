"""The odds of whatever is under way in a position: a battle, or any other part of the rules."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import cycle, islice
from random import Random
from typing import Any

from attrs import frozen

from chitlang.dsl import limits
from chitlang.dsl.diagnostics import ChitError, suggestion
from chitlang.dsl.program import Example
from chitlang.dsl.things import Thing, natural_order
from chitlang.dsl.values import Items
from chitlang.interpreter.analysis.intervals import independent_trials, share
from chitlang.interpreter.explaining.questions import Reader
from chitlang.interpreter.game import Game
from chitlang.interpreter.play import chances
from chitlang.interpreter.play.blame import Blaming
from chitlang.interpreter.play.decisions import Decision, Option
from chitlang.interpreter.play.scripts import run_script
from chitlang.interpreter.play.setup import for_example, opening_state
from chitlang.interpreter.rules import Rules
from chitlang.interpreter.runtime import machine
from chitlang.interpreter.runtime.occasions import rest_of
from chitlang.interpreter.runtime.pauses import Asking, Rolling
from chitlang.interpreter.runtime.position import digest
from chitlang.interpreter.runtime.probe import Probe
from chitlang.interpreter.runtime.state import State
from chitlang.interpreter.secrecy.sight import sight_of

SAMPLES = 2_000
# A deal costs about as much as the game has things.
_FEWEST_DEALS, _MOST_DEALS, _THINGS_DEALT = 4, 200, 10_000
_LONGEST_PRELUDE = 12


class NoContestError(ChitError):
    """Nothing that has an outcome is under way."""


@frozen
class Query:
    policy: str = "default"
    through: str | None = None
    """The procedure, event, sequence or step to follow to its end. By default, the contest."""
    of: str | None = None
    """A value to give the odds of, as `why` names one. By default, the contest's `outcome`."""
    most_positions: int = limits.ODDS_POSITIONS
    samples: int = SAMPLES


@frozen
class Odds:
    through: str
    policy: str
    outcomes: dict[str, Fraction]
    samples: int = 0
    """None were needed, if the odds are exact."""
    deals: int = 0
    """How many ways the secrets were dealt."""
    subject: str = ""
    weight: int = 0
    """How many independent samples these are worth: those of one deal are alike."""

    def as_data(self) -> dict[str, Any]:
        outcomes = [
            {"outcome": name, "odds": str(odds), "percent": round(100 * float(odds), 2)}
            | ({"interval": self.interval(odds)} if self.samples else {})
            for name, odds in self.outcomes.items()
        ]
        facts = {"through": self.through, "policy": self.policy, "exact": not self.samples}
        return {**facts, "samples": self.samples, "deals": self.deals, "outcomes": outcomes}

    def interval(self, odds: Fraction) -> list[float]:
        _, *ends = share(odds * self.weight, self.weight)
        return [round(100 * end, 1) for end in ends]

    @property
    def method(self) -> str:
        how = f"Sampled {self.samples:,} times, with 95% intervals" if self.samples else "Exact"
        secrets = f" What is hidden was guessed {self.deals} ways." * bool(self.deals)
        return f"{how}, to the end of {self.through}, with {self.policy} choices.{secrets}"


def of_game(game: Game, player: int, query: Query, after: Option | None = None) -> Odds:
    """As a player could work them out: from imagined games, and after an option if one is given."""
    affordable = _THINGS_DEALT // max(1, len(game.program.things))
    number = max(_FEWEST_DEALS, min(affordable, _MOST_DEALS)) if game.keeps_secrets else 1
    deals = [game.imagine(player, seed).state for seed in range(number)]
    if after:
        deals = [_leading_up(deal, after, query) for deal in deals]
    return _of_states(deals, player, query, whole=False)


def _leading_up(deal: State, option: Option, query: Query) -> State:
    """The choices that stand between an option and its contest are made by the policy."""
    with Blaming(deal.copy()) as state:
        player = state.pending.player
        machine.resume(state, Decision(state).answer(option.id)[1])
        for _ in range(_LONGEST_PRELUDE):
            is_theirs = isinstance(state.pending, Asking) and state.pending.player is player
            if not is_theirs or _contest(state):
                break
            chances.played_one(state, chances.POLICIES[query.policy], Random(0))
    return state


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
    return _of_states([rules.engine.adopt(state, None)], None, query, whole=True)


def _of_states(deals: Sequence[State], seat: int | None, query: Query, whole: bool) -> Odds:
    if not deals[0].pending:
        raise NoContestError("Play has finished here, so nothing is left to chance.")
    policy = chances.POLICIES[query.policy]
    through, cases = "", []
    for deal in deals:
        with Blaming(deal.copy()) as state:
            through, subject = _cut_short(state, query.through, whole)
            cases.append((state, _judge(state, seat, query.of, subject)))
    about = sight_of(cases[-1][0], seat).text("caption", subject) if subject else ""
    guesses = len(deals) * (len(deals) > 1)
    with Blaming(cases[0][0]):
        solved = (chances.exact_odds(s, policy, j, query.most_positions) for s, j in cases)
        if (first := next(solved)) and all(other == first for other in solved):
            return Odds(through, query.policy, _in_order(first), 0, guesses, about)
        random = Random(digest(deals[0]))
        tallies: list[Counter[Hashable]] = [Counter() for _ in cases]
        for (state, judge), tally in islice(cycle(zip(cases, tallies, strict=True)), query.samples):
            tally[chances.played_out(state, policy, judge, random)] += 1
    seen = sum(tallies, Counter())
    sampled = _in_order({name: Fraction(times, query.samples) for name, times in seen.items()})
    weight = independent_trials([each for each in tallies if each])
    return Odds(through, query.policy, sampled, query.samples, guesses, about, weight)


def _in_order(odds: dict[Hashable, Fraction]) -> dict[str, Fraction]:
    names = sorted(odds, key=lambda name: (-odds[name], natural_order(str(name))))
    return {str(name): odds[name] for name in names}


def _contest(state: State) -> tuple[str, Thing | None] | None:
    """The outermost event or sequence that is about something with an `outcome`."""
    program, outcome = state.engine.program, state.engine.function("outcome")
    if not program.is_set("outcome"):
        return _rolling_in(state)
    for cause in (each for each in state.causes if each.name in program.occasions):
        for subject in cause.arguments:
            if isinstance(subject, Thing) and outcome(state, 0, subject):
                return cause.name, subject
    return None


def _rolling_in(state: State) -> tuple[str, None] | None:
    """A game that names no outcomes has its events, or else the procedure that is rolling."""
    program = state.engine.program
    names = [cause.name for cause in state.causes if cause.is_event]
    if isinstance(state.pending, Rolling):
        routines = (program.routines.get(frame.routine) for frame in reversed(state.frames))
        own = (each for each in routines if each and not program.is_library(each.entry.span))
        names += (each.name for each in own if each.name.isidentifier())
    return (names[0], None) if names else None


def _cut_short(state: State, through: str | None, whole: bool) -> tuple[str, Thing | None]:
    """Drops all that would follow, so that play finishes when this does."""
    contest, subject = _contest(state) or (None, None)
    name, known = through or contest, state.engine.program
    for number, frame in enumerate(state.frames):
        rest = rest_of(frame.variables, name or "") if frame.routine == "@agenda" else None
        if rest or frame.routine == name:
            state.frames = (
                frame._replace(variables=rest or frame.variables),
                *state.frames[number + 1 :],
            )
            return name or "", subject
    if whole and not through:
        return "the example's play", subject
    routines = (frame.routine for frame in state.frames if frame.routine.isidentifier())
    names = [*(each.name for each in state.causes if each.name in known.occasions), *routines]
    trouble = f"`{through}` is not under way" if through else "No battle is under way"
    raise NoContestError(f"{trouble}. Give --through one of: {', '.join(dict.fromkeys(names))}.")


def _judge(
    start: State, seat: int | None, of: str | None, subject: Thing | None
) -> Callable[[State], str]:
    if not (of or subject):
        return lambda state: "; ".join(_changes(start, state, seat)) or "Nothing changes"
    name = "outcome"
    arguments: Items = (subject,)
    if of:
        name, *words = of.replace("(", " ").replace(")", " ").replace(",", " ").split() or [""]
        if not (asked := start.engine.program.questions.get(name)):
            hint = suggestion(name, start.engine.program.questions)
            raise ChitError(f"There is no value `{name}`. {hint}".strip())
        arguments = Reader(start, seat).arguments(name, asked.parameters, words)

    def judge(state: State) -> str:
        return sight_of(state, seat).say(state.engine.function(name)(state, 0, *arguments))

    return judge


def _changes(start: State, state: State, seat: int | None) -> Iterator[str]:
    sight, before = sight_of(state, seat), sight_of(start, seat)
    gone = (thing for thing in state.gone - start.gone if thing.serial <= start.serial)
    yield from sorted(f"{before.say(thing)} is gone" for thing in gone)
    yield from sorted(f"{sight.say(thing)} appears" for thing in {*state.made} - {*start.made})
    for field in (each for each in state.engine.program.fields if not each.listed):
        old, new = start.columns[field.slot], state.columns[field.slot]
        things = () if old is new else old.keys() | new.keys()
        yield from sorted(
            f"{before.say(thing) + ': ' if thing else ''}{field.name} is {sight.say(value)}"
            for thing in things
            if (value := state.read(field, thing)) != start.read(field, thing)
            and (not thing or (thing.serial <= start.serial and thing not in state.gone))
            and sight.sees_field(field, thing)
        )
