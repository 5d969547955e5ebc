"""How far a player may go back."""

from contextlib import suppress

from chitlang.dsl.diagnostics import ChitError
from chitlang.interpreter.game import Game
from chitlang.interpreter.play.history import Moment

_GUESSES = 3


def last_choice(game: Game, seat: int, is_solo: bool) -> list[Moment]:
    """The moments that an undo would take back, latest first; none, if it is not allowed.

    Against other people, it goes back past neither a die nor another's choice.
    """
    moment, undone = game.moment, []
    while moment.previous and moment.moves[0].seat is not None:
        undone.append(moment)
        before, chooser = moment.previous, moment.moves[0].seat
        is_real = not before.state.pending.is_forced
        if not is_solo and (moment.moves[1:] or (is_real and chooser != seat)):
            break
        if is_real and chooser == seat:
            return undone
        moment = before
    return []


def taught_a_secret(game: Game, seat: int, undone: list[Moment]) -> bool:
    before = game.at(undone[-1].previous or undone[-1])
    was_hidden = set(before.sight(seat).hidden())
    if any(was_hidden - set(game.at(moment).sight(seat).hidden()) for moment in undone):
        return True
    lines = game.sight(seat).lines()[len(before.log(seat)) :]
    if not any(entry.site.reveals or entry.text is None for _, entry in lines):
        return False
    # A line that reveals only the player's own secrets reads the same whatever the others are.
    with suppress(ChitError):
        for seed in range(_GUESSES):
            guess = before.imagine(seat, seed)
            for moment in reversed(undone):
                guess.choose(moment.moves[0].id)
            if guess.log(seat) != game.log(seat):
                return True
        return False
    return True
