"""Plays many seeded games between computer players, on every core or on a cluster."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from typing import Any, TypeVar

import joblib
from attrs import Factory, evolve, frozen

from chitlang.dsl.diagnostics import ChitError
from chitlang.dsl.rulebook import Rulebook
from chitlang.interpreter.analysis.actions import action_names
from chitlang.interpreter.bulk.in_python import BrokenGameError, answer
from chitlang.interpreter.bulk.orders import Lineup
from chitlang.interpreter.game import Game
from chitlang.interpreter.rules import Rules, rules_from
from chitlang.interpreter.runtime.pauses import Rolling
from chitlang.interpreter.runtime.probe import Probe
from chitlang.interpreter.runtime.state import State
from chitlang.interpreter.series import FEWEST_TO_COMPILE, Series

Item = TypeVar("Item")
_SECONDS_TO_CONNECT = _SECONDS_FOR_A_WORKER = 10
_LARGEST_BATCH = 2_000


@frozen
class Plan:
    rulebook: Rulebook
    scenario: str | None
    options: Mapping[str, str]
    seed: int
    bots: tuple[str, ...]
    picks: tuple[tuple[str, ...], ...]
    """For each bot, options to take the first time that they are offered."""
    rotates: bool
    traced: int
    """How many of the games are replayed to count the rules that fire, which is slow."""

    def seated(self, each: Sequence[Item], number: int) -> list[Item]:
        shift = number % len(each) * self.rotates
        return [*each[shift:], *each[:shift]]

    def opening(self, rules: Rules) -> Game:
        return rules.start(self.scenario, len(self.bots), 0, self.options, dice="manual")

    def series(self, rules: Rules) -> Series:
        turns = range(len(self.bots) if self.rotates else 1)
        lineups = [
            Lineup((*self.seated(self.bots, n),), (*self.seated(self.picks, n),)) for n in turns
        ]
        return Series(self.opening(rules), self.seed, lineups)

    def why_slow(self) -> str:
        return self.series(rules_from(self.rulebook)).why_slow


@frozen
class Match:
    number: int
    bots: Sequence[str]
    factions: Sequence[str] = ()
    winners: Sequence[int] = ()
    decisions: int = 0
    """Those with two or more options."""
    fired: Mapping[str, int] | None = None
    fault: str = ""
    save: str = ""
    unused_picks: Sequence[str] = Factory(list)
    payoffs: Sequence[float] = ()
    """Only where the rules state them."""
    is_slow: bool = False
    """Machine code was tried, and Python had to play it."""
    offered: Mapping[str, int] = Factory(dict)
    taken: Mapping[str, int] = Factory(dict)
    """Of each action, in a game whose rules were counted too."""
    ended_by: str = ""
    """In such a game, the rule that ended it, or else the scenario."""


def play(plan: Plan, numbers: range, is_compiled: bool) -> list[Match]:
    rules = rules_from(plan.rulebook)
    try:
        series = plan.series(rules)
    except ChitError as error:
        return [
            Match(number, plan.seated(plan.bots, number), fault=str(error)) for number in numbers
        ]
    return [_match(plan, rules, series, number, is_compiled) for number in numbers]


def _match(plan: Plan, rules: Rules, series: Series, number: int, is_compiled: bool) -> Match:
    names, is_traced = plan.seated(plan.bots, number), number < plan.traced
    try:
        quick = series.in_machine(number, is_traced) if is_compiled else None
        played = quick or series.in_python(number)
        traced = _traced(plan, rules, played.moves) if is_traced else {}
    except BrokenGameError as broken:
        save = broken.game.as_text(names, broken.attempt)
        return Match(number, names, fault=str(broken), save=save)
    except ChitError as error:
        return Match(number, names, fault=str(error))
    match = Match(number, names, played.factions, played.winners, played.decisions, **traced)
    unused, payoffs = sorted(set(played.unused_picks)), [*map(float, played.payoffs)]
    return evolve(match, unused_picks=unused, payoffs=payoffs, is_slow=is_compiled and not quick)


class _Tracer(Probe[State]):
    ended_by = ""

    def game_ending(self, state: State) -> None:
        names = (cause.name for cause in reversed(state.causes))
        self.ended_by = next((name for name in names if name in state.engine.program.rules), "")


def _traced(plan: Plan, rules: Rules, moves: Sequence[int]) -> dict[str, Any]:
    """A rule counts once for each decision after which it fires. The bots' thinking is left out."""
    fired, offered, taken = Counter[str](), Counter[str](), Counter[str]()
    lately: set[str] = set()
    tracer = _Tracer(lambda firing: lately.add(firing.rule.name))
    game = plan.opening(Rules(rules.engine, tracer))
    for place, size in zip(moves[::2], moves[1::2], strict=True):
        if size > 1:
            names = action_names(game.state)
            offered.update(set(filter(None, names)))
            taken.update(filter(None, [names[place]]))
        answer(game, place)
        if type(game.state.pending) is not Rolling:
            fired.update(lately)
            lately.clear()
    return {
        "fired": fired,
        "offered": offered,
        "taken": taken,
        "ended_by": tracer.ended_by or game.scenario.name,
    }


def _tagged(version: int, plan: Plan, numbers: range, is_compiled: bool) -> list[tuple[int, Match]]:
    return [(version, match) for match in play(plan, numbers, is_compiled)]


def _batches(games: range) -> Iterator[range]:
    """They grow, so that a run which is cut off loses little of its work."""
    done = games.start
    while done < games.stop:
        yield range(done, done := min(games.stop, done + min(1 + done // 10, _LARGEST_BATCH)))


def play_all(
    plans: Sequence[Plan], games: range, workers: int | None, scheduler: str | None
) -> Iterator[tuple[int, Match]]:
    """Each match with its plan's place in the list, in the order that they were begun.

    Taking them as they finish would favour short games in a run that is cut off.
    """
    with ExitStack() as stack:
        if scheduler:
            _await_worker(stack.enter_context(_cluster(scheduler)), scheduler)
            stack.enter_context(joblib.parallel_config(backend="dask"))
        jobs = (
            joblib.delayed(_tagged)(version, plan, numbers, games.stop >= FEWEST_TO_COMPILE)
            for numbers in _batches(games)
            for version, plan in enumerate(plans)
        )
        for batch in joblib.Parallel(n_jobs=workers or -1, return_as="generator")(jobs):
            yield from batch


def _await_worker(client: Any, address: str) -> None:
    """By giving it something to do, since a cluster may start its workers on demand."""
    try:
        if not client.nthreads():
            client.submit(int, pure=False).result(timeout=_SECONDS_FOR_A_WORKER)
    except TimeoutError:
        hint = f"Start one with `dask worker {address}`."
        raise ChitError(f"The Dask scheduler at `{address}` has no workers. {hint}") from None


def _cluster(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise ChitError(
            "A cluster needs Dask: install chitlang with its `cluster` extra."
        ) from None
    try:
        return Client(address, timeout=_SECONDS_TO_CONNECT)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise ChitError(f"No Dask scheduler answers at `{address}`: {error}") from None
