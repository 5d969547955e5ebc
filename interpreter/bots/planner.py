"""Follows the goals, and looks ahead where a house rule offers something that they do not know."""

from contextlib import suppress
from random import Random

from chitlang.interpreter.bots.greedy import greedy
from chitlang.interpreter.bulk import look_ahead
from chitlang.interpreter.bulk.look_ahead import Novelties
from chitlang.interpreter.bulk.planning import novelties_of, planned
from chitlang.interpreter.game import Game
from chitlang.interpreter.play.blame import Blaming
from chitlang.interpreter.play.decisions import Option, ids_by_place
from chitlang.interpreter.runtime.faults import FaultError
from chitlang.interpreter.runtime.pauses import PASS, Asking

_REMEMBERED = 20


def planner(game: Game, random: Random) -> Option:
    decision, instinct = game.decision, greedy(game, random)
    assert decision
    with suppress(FaultError):
        if (novelties := novelties_of(game.program)) and _is_worth_a_look(
            game, novelties, instinct
        ):
            world = game.imagine(decision.player, random.getrandbits(64)).state
            ids = ids_by_place(world)
            best = ids[planned(world, ids.index(instinct.id), random.getrandbits(28))]
            return next(option for option in decision.options if option.id == best)
    return instinct


def _is_worth_a_look(game: Game, novelties: Novelties, instinct: Option) -> bool:
    """To imagine a game is slow. So what it has just declined waits until it would pass."""
    state = game.state
    with Blaming(state.scratch()) as scratch:
        places = look_ahead.untaught(scratch, novelties)
    if not (places and game.keeps_secrets) or instinct.id == PASS:
        return bool(places)
    ids = ids_by_place(state)
    recent = game.moment.recent(_REMEMBERED)
    for moment, after in zip(recent[-2::-1], recent[::-1], strict=False):
        was = moment.state
        is_same = isinstance(was.pending, Asking) and was.frames[-1][:2] == state.frames[-1][:2]
        if is_same and was.pending.player is state.pending.player and was.causes == state.causes:
            is_taught = instinct.id not in (ids[place] for place in places)
            return not is_taught or after.moves[0].id in (ids[place] for place in places)
    return True
