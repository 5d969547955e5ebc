"""Takes what the game's goals prefer, with no look ahead."""

from random import Random

from chitlang.dsl import limits
from chitlang.interpreter.game import Game
from chitlang.interpreter.play.chances import by_goals
from chitlang.interpreter.play.decisions import Option
from chitlang.interpreter.runtime.faults import FaultError

_MOST_TRIED = 30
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
    """With no goals, defaults would mostly pass, so it plays at random until it can win."""
    decision = game.decision
    assert decision
    imagined = game.imagine(decision.player, random.getrandbits(64))
    left = limits.STEPS
    for option in random.sample(decision.options, min(len(decision.options), _MOST_TRIED)):
        try:
            (trial := imagined.clone()).choose(option.id)
        except FaultError:
            left -= limits.STEPS // _MOST_FAULTS + 1  # It may have used them all.
        else:
            if decision.player in trial.winners:
                return option
            left -= trial.state.work - imagined.state.work
        if left < 0:
            break
    return None
