"""Who is likely to win the battle at a place, and at what cost.

The work is done a little at a time, so that a rough answer comes soon and a stale one is dropped.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import repeat
from random import Random
from time import monotonic
from typing import Any

from attrs import evolve, frozen

from chitlang.dsl import limits
from chitlang.dsl.things import Thing
from chitlang.interpreter.analysis.estimates import Tally
from chitlang.interpreter.analysis.trials import Query, Trials
from chitlang.interpreter.game import Game
from chitlang.interpreter.play.battles import battle_among
from chitlang.interpreter.play.blame import Blaming
from chitlang.interpreter.play.chances import played_one
from chitlang.interpreter.play.decisions import Decision, IllegalChoiceError, Option
from chitlang.interpreter.play.effort import Effort, TooMuchWorkError
from chitlang.interpreter.play.history import stepped
from chitlang.interpreter.play.turns import subject_of_turn
from chitlang.interpreter.runtime.gathering import taking_part
from chitlang.interpreter.runtime.pauses import PASS, Rolling
from chitlang.interpreter.runtime.state import State
from chitlang.interpreter.secrecy import worlds
from chitlang.interpreter.secrecy.sight import Referee, Sight

_SECONDS_A_SLICE, _MOST_SLICES, _SLICES_IN_PYTHON = 0.4, 14, 3
_ENOUGH_WORLDS, _FRUITLESS_WORLDS, _LONGEST_PRELUDE = 150, 3, 300
_IN_PYTHON, _AMONG_SECRETS, _IN_MACHINE = 3, 10, 20
"""Playouts in one world. Among secrets a world is slow to make."""


@frozen
class Forecast:
    subject: str = ""
    attackers: int = 0
    """How many, in the first world where it was fought."""
    defenders: str = ""
    """Who they are, unless that would be a guess."""
    batches: tuple[Counter[str], ...] = ()
    """For each world in which the battle was fought, how often each `reckoning` came about."""
    worlds: int = 0
    slices: int = 0

    @property
    def is_done(self) -> bool:
        enough = _ENOUGH_WORLDS if self.batches else _FRUITLESS_WORLDS
        return self.worlds >= enough or self.slices >= _MOST_SLICES

    def as_data(self) -> dict[str, Any]:
        """Each world counts alike, however often it was played."""
        means = [_means(batch) for batch in self.batches]
        wins, *losses = (sum(column) / len(means) for column in zip(*means, strict=True))
        tally = Tally([{"wins": each[0]} for each in means])
        return {
            "subject": self.subject,
            "attackers": self.attackers,
            "defenders": self.defenders,
            "wins": 100 * wins,
            "interval": tally.intervals()["wins"],
            "losses": losses,
            "fought": 100 * len(self.batches) / self.worlds,
            "trials": sum(batch.total() for batch in self.batches),
        }


def _means(batch: Counter[str]) -> list[float]:
    rows = [
        (won == "yes", int(ours), int(theirs))
        for won, ours, theirs in map(str.split, batch.elements())
    ]
    return [sum(column) / len(rows) for column in zip(*rows, strict=True)]


def enemies_near(sight: Sight, place: Thing) -> set[Thing]:
    """Of a place and its neighbours, those that hold anything which is not the viewer's."""
    near = (place, *place.printed.get("neighbours", ()))
    return {p for p in near if any(sight.player_of(t) != sight.viewer for t in sight.contents(p))}


def extended(
    game: Game,
    seat: int,
    ids: Sequence[str],
    place: Thing | None,
    so_far: Forecast,
    number: int = 0,
) -> Forecast:
    """After these answers, and the `number` that go, if that is still to be asked.

    With no place, it is of the battle that is under way.
    """
    deadline, random = monotonic() + _SECONDS_A_SLICE, Random(so_far.slices)
    targets = enemies_near(game.sight(seat), place) if place else set()
    is_ordering = bool(place and taking_part(game.moment_of(seat).state))
    for world in _worlds(game, seat, random):
        with suppress(IllegalChoiceError, TooMuchWorkError):
            for id_ in ids:
                world = stepped(world, id_)
            with Blaming(world.scratch()) as scratch:
                if is_ordering and not subject_of_turn(scratch):
                    _until_turn(scratch, scratch.players[seat], random)
                found = _until_battle(scratch, place, targets, number, random)
            if found:
                state, in_machine = found[0], so_far.slices >= _SLICES_IN_PYTHON
                batch = _fought(*found, seat, random, in_machine)
                if not so_far.batches:
                    so_far = _described(so_far, Sight(state, seat), found[2])
                so_far = evolve(so_far, batches=(*so_far.batches, batch))
        so_far = evolve(so_far, worlds=so_far.worlds + 1)
        if so_far.is_done or monotonic() > deadline:
            break
    return evolve(so_far, slices=so_far.slices + 1)


def _described(forecast: Forecast, sight: Sight, battle: Thing) -> Forecast:
    attackers, defenders = (sight.listing("side_members", battle, side) for side in (1, 2))
    titles = Counter(sight.text("title", each) for each in defenders)
    told = ", ".join(f"{number} {title}" for title, number in titles.items())
    return evolve(
        forecast,
        subject=sight.text("caption", battle),
        attackers=len(attackers),
        defenders="" if sight.engine.keeps_secrets else told,
    )


def _worlds(game: Game, seat: int, random: Random) -> Iterator[State]:
    moment = game.moment_of(seat)
    if not game.keeps_secrets:
        return repeat(moment.state)
    return (next(guess.states) for guess in worlds.guesses(moment, seat, random))


def _usual(decision: Decision) -> list[Option]:
    passes = (each for each in decision.options if each.id == PASS)
    return [decision.default or next(passes, decision.options[0])]


def _until_turn(state: State, player: Thing, random: Random) -> None:
    """Orders that all write at once are carried out later."""
    for _ in range(_LONGEST_PRELUDE):
        if not state.pending or subject_of_turn(state) is player:
            return
        played_one(state, _usual, random)
    raise TooMuchWorkError


def _until_battle(
    state: State, place: Thing | None, targets: set[Thing], number: int, random: Random
) -> tuple[State, str, Thing] | None:
    """Plays on by the usual choices, but toward the targets, for as long as the turn lasts.

    Where a battle is may be known only after its dice, so the position before them is kept.
    """

    def usual(decision: Decision) -> list[Option]:
        nonlocal number
        if counted := decision.option_numbered(number):
            number = 0
            return [counted]
        subjects = ((each, decision.subject_of(each)) for each in decision.options)
        aimed = [each for each, at in subjects if isinstance(at, Thing) and at in targets]
        return aimed[:1] if aimed and not battle_among(state, state.causes) else _usual(decision)

    turn, unrolled = subject_of_turn(state), dict[Thing, State]()
    for _ in range(_LONGEST_PRELUDE):
        if not state.pending or subject_of_turn(state) is not turn:
            break
        if found := battle_among(state, state.causes):
            if isinstance(state.pending, Rolling) and found[1] not in unrolled:
                unrolled[found[1]] = state.copy()
            if not place or place in _field_of(state, found[1]):
                return unrolled.get(found[1], state), *found
        elif not place:
            break
        played_one(state, usual, random)
    return None


def _field_of(state: State, battle: Thing) -> list[Thing]:
    """Where those who take part stand. Until both sides are known, or dice fall, it is nowhere."""
    sight = Referee(state)
    sides = [sight.listing("side_members", battle, side) for side in (1, 2)]
    is_set = all(sides) or isinstance(state.pending, Rolling)
    return sight.places_of((*sides[0], *sides[1])) if is_set else []


def _fought(
    state: State, name: str, battle: Thing, seat: int, random: Random, in_machine: bool
) -> Counter[str]:
    trials = Trials(Query(through=name, of=("reckoning", (battle,))), seat, None)
    with suppress(TooMuchWorkError):
        if in_machine:
            return Counter(trials.repeated(state, Effort(limits.ODDS_STEPS), random, _IN_MACHINE))
    effort = Effort(limits.ODDS_STEPS)
    times = _AMONG_SECRETS if state.engine.keeps_secrets else _IN_PYTHON
    return Counter(str(trials.played(state, effort, random)) for _ in range(times))
