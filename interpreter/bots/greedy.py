"""Takes what the game's goals prefer, with no look ahead."""

from random import Random

from chitlang.dsl import limits
from chitlang.interpreter.bulk import seats
from chitlang.interpreter.game import Game
from chitlang.interpreter.play.blame import Blaming
from chitlang.interpreter.play.chances import by_goals
from chitlang.interpreter.play.decisions import Option, ids_by_place
from chitlang.interpreter.runtime.faults import FaultError

_MOST_FAULTS = 3


def greedy(game: Game, random: Random) -> Option:
    decision = game.decision
    assert decision
    if not game.program.has_goals:
        return _winning_move(game, random) or random.choice(decision.options)
    if not decision.has_goals:
        return random.choice(by_goals(decision))
    try:
        seen = game.glance(random)
        liked = by_goals(seen)
    except FaultError:
        # A glance can put a thing where no rule could. A fault in a true position is the goal's.
        seen = game.imagine(decision.player, random.getrandbits(64)).decision or decision
        liked = by_goals(seen)
    chosen = random.choice(liked)
    return next(real for real, o in zip(decision.options, seen.options, strict=True) if o is chosen)


def _winning_move(game: Game, random: Random) -> Option | None:
    """Tries options as bulk play does, but in an imagined game, and only while they cost little."""
    assert game.decision
    imagined = game.imagine(game.decision.player, luck := random.getrandbits(28)).state
    left = limits.STEPS
    for place in seats.sampled(imagined, luck):
        try:
            with Blaming(imagined.copy()) as trial:
                if seats.wins(trial, place, random.getrandbits(28)):
                    id_ = ids_by_place(imagined)[place]
                    return next((each for each in game.decision.options if each.id == id_), None)
            left -= trial.work - imagined.work
        except FaultError:
            left -= limits.STEPS // _MOST_FAULTS + 1  # It may have used them all.
        if left < 0:
            break
    return None
