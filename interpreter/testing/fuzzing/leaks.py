"""Makes two games that differ only in what one player cannot see, for the twin-game check."""

from collections.abc import Iterator
from contextlib import suppress
from random import Random

from chitlang.dsl.diagnostics import Diagnostic
from chitlang.interpreter.game import Game
from chitlang.interpreter.play.decisions import IllegalChoiceError
from chitlang.interpreter.play.history import Moment, Move, advance, by_hand
from chitlang.interpreter.runtime.faults import FaultError
from chitlang.interpreter.runtime.walking import things_in
from chitlang.interpreter.secrecy.evidence import answers_at
from chitlang.interpreter.testing.fuzzing.runs import Run
from chitlang.interpreter.testing.fuzzing.twins import Twins

_MOST_MOVES, _MOST_SEATS = 4, 2


def moves_keep_secrets(run: Run, moment: Moment) -> Diagnostic | None:
    return leak_from_moves(run.game(moment), run.random(), is_thorough=False)


def deals_keep_secrets(run: Run, moment: Moment) -> Diagnostic | None:
    return leak_from_deal(run.game(moment), run.random(), is_thorough=False)


def answers_keep_secrets(run: Run, moment: Moment) -> Diagnostic | None:
    game, random = run.game(moment), run.random()
    return leak_from_moves(game, random, is_thorough=True) or leak_from_deal(game, random, True)


def leak_from_deal(game: Game, random: Random, is_thorough: bool) -> Diagnostic | None:
    """In the twin, hidden things have changed places. Mostly it is for the player who is asked."""
    is_theirs = game.decision and random.random() < 0.75
    seat = game.decision.player if game.decision and is_theirs else random.randrange(game.players)
    # A fault in a game that never happened may come of the tampering, and is no finding.
    with suppress(FaultError, IllegalChoiceError):
        return Twins(game, seat, random, is_thorough).after_redealing()
    return None


def leak_from_moves(game: Game, random: Random, is_thorough: bool) -> Diagnostic | None:
    """In the twin, one of the moves that have just been made went otherwise."""
    places = [place for place, move in enumerate(game.moment.moves) if may_be_secret(game, move)]
    for place in random.sample(places, min(len(places), 1 if is_thorough else _MOST_MOVES)):
        with suppress(FaultError, IllegalChoiceError):
            for leak in filter(None, _forks(game, place, random, is_thorough)):
                return leak
    return None


def may_be_secret(game: Game, move: Move) -> bool:
    if not (move.trace and move.trace.ways > 1):
        return False
    answer, concealable = move.trace.answer, game.state.engine.concealable
    return move.is_secret or any(not t.kinds.isdisjoint(concealable) for t in things_in(answer))


def _forks(
    game: Game, place: int, random: Random, is_thorough: bool
) -> Iterator[Diagnostic | None]:
    before, made = game.moment.previous, game.moment.moves[place]
    assert before
    for move in game.moment.moves[:place]:
        before = advance(before, move.id, by_hand)
    other = random.choice([id_ for id_, _ in answers_at(before.state) if id_ != made.id])
    seats = [seat for seat in range(game.players) if seat != made.seat]
    for seat in random.sample(seats, min(len(seats), 1 if is_thorough else _MOST_SEATS)):
        yield Twins(game.at(before), seat, random, is_thorough).after_answering(made.id, other)
