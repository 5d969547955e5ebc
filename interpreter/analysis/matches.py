"""Plays many seeded games between computer players, on every core or on a cluster."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from hashlib import blake2b
from typing import Any, TypeVar

import joblib
from attrs import Factory, evolve, frozen

from chitlang.dsl.diagnostics import ChitError
from chitlang.dsl.rulebook import Rulebook
from chitlang.interpreter.bots import answer, bot_named
from chitlang.interpreter.game import Game
from chitlang.interpreter.play.decisions import Option
from chitlang.interpreter.play.setup import settle
from chitlang.interpreter.rules import Rules, rules_from

Item = TypeVar("Item")
_SECONDS_TO_CONNECT = _SECONDS_FOR_A_WORKER = 10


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

    def start(self, rules: Rules, number: int) -> Game:
        seed = int.from_bytes(blake2b(f"{self.seed}/{number}".encode(), digest_size=16).digest())
        return rules.start(self.scenario, len(self.bots), seed, self.options)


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


def play(plan: Plan, number: int) -> Match:
    rules, names = rules_from(plan.rulebook), plan.seated(plan.bots, number)
    bots = [bot_named(name, timed=False) for name in names]
    picks = [set(each) for each in plan.seated(plan.picks, number)]
    most = settle(rules.program, plan.scenario, len(names), plan.options).scenario.most_decisions
    game: Game | None = None
    option: Option | None = None
    taken, decisions = [], 0
    try:
        game = plan.start(rules, number)
        while decision := game.decision:
            option, wanted = None, picks[decision.player]
            if decisions > most:
                raise ChitError(f"The game was still going after {most:,} decisions.")
            option = next((o for o in decision.options if o.id in wanted), None) if wanted else None
            option = option or answer(bots[decision.player], game)
            taken.append(option.id)
            wanted.discard(taken[-1])
            decisions += len(decision.options) > 1
            game.choose(option)
        option, sight = None, game.sight(None)
        factions = [sight.text("title", player) for player in sight.all_of("Player")]
        fired = _firings(plan, rules, number, taken) if number < plan.traced else None
    except ChitError as error:
        save = game.as_text(names, option) if game else ""
        return Match(number, names, fault=str(error), save=save)
    unused = sorted(set[str]().union(*picks))
    match = Match(number, names, factions, game.winners, decisions, fired, unused_picks=unused)
    return evolve(match, payoffs=[*map(float, game.state.payoffs)])


def _firings(plan: Plan, rules: Rules, number: int, taken: list[str]) -> dict[str, int]:
    """A rule counts once for each decision after which it fires. The bots' thinking is left out."""
    fired: Counter[str] = Counter()
    lately: set[str] = set()
    game = plan.start(rules.traced(lambda firing: lately.add(firing.rule.name)), number)
    for id_ in taken:
        game.choose(id_)
        fired.update(lately)
        lately.clear()
    return dict(fired)


def _tagged(version: int, plan: Plan, number: int) -> tuple[int, Match]:
    return version, play(plan, number)


def play_all(
    plans: Sequence[Plan], games: int, workers: int | None, scheduler: str | None
) -> Iterator[tuple[int, Match]]:
    """Each match with its plan's place in the list, in the order that they were begun.

    Taking them as they finish would favour short games in a run that is cut off.
    """
    with ExitStack() as stack:
        if scheduler:
            _await_worker(stack.enter_context(_cluster(scheduler)), scheduler)
            stack.enter_context(joblib.parallel_config(backend="dask"))
        jobs = (
            joblib.delayed(_tagged)(version, plan, number)
            for number in range(games)
            for version, plan in enumerate(plans)
        )
        yield from joblib.Parallel(n_jobs=workers or -1, return_as="generator")(jobs)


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
