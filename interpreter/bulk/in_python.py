"""How the referee steps through a game of bulk play."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from random import Random

from chitlang.dsl.diagnostics import ChitError
from chitlang.dsl.values import key
from chitlang.interpreter.bulk import choosing, seats
from chitlang.interpreter.bulk.luck import below
from chitlang.interpreter.bulk.orders import Played
from chitlang.interpreter.bulk.planning import has_more_to_try, planned
from chitlang.interpreter.game import Game
from chitlang.interpreter.play.blame import Blaming
from chitlang.interpreter.play.decisions import Option
from chitlang.interpreter.runtime.faults import FaultError
from chitlang.interpreter.runtime.pauses import Asking, Rolling

Bot = Callable[[Game, Random], Option]


class BrokenGameError(ChitError):
    """With the game as it stood, and any answer that it could not take."""

    def __init__(self, error: ChitError, game: Game, attempt: Option | str | None) -> None:
        super().__init__(*error.args)
        self.error, self.game, self.attempt = error, game, attempt

    def __str__(self) -> str:
        return str(self.error)


def play(
    game: Game,
    keys: tuple[int, int],
    most: int,
    names: Sequence[str],
    bots: Sequence[Bot],
    picks: list[tuple[seats.Pick, ...]],
) -> Played:
    """The game's dice are manual."""
    table = *keys, most, [partial(_choice, game, *each) for each in zip(names, bots, strict=True)]
    rolls = decisions = 0
    moves: list[int] = []
    while pending := (state := game.state).pending:
        try:
            if type(pending) is Rolling:
                place, rolls, moves = choosing.roll(pending, table, rolls, moves)
            else:
                place, decisions, picks, moves = choosing.choice(
                    state, table, decisions, picks, moves
                )
        except ChitError as error:
            raise BrokenGameError(error, game, None) from None
        answer(game, place)
    sight = game.sight(None)
    factions = [sight.text("title", player) for player in sight.all_of("Player")]
    unused = [pick[0] for each in picks for pick in each]
    return Played(game.winners, decisions, game.state.payoffs, factions, unused, moves)


def _choice(game: Game, name: str, bot: Bot, luck: int) -> int:
    asking: Asking = game.state.pending
    if name == "random":
        return below(luck, seats.count_options(asking))
    if name in ("greedy", "planner"):
        # A glance can put a thing where no rule could. The bot has a slower way that cannot.
        with suppress(FaultError), Blaming(game.state.scratch()) as state:
            place = seats.greedy(state, luck)
            if name == "greedy" or not has_more_to_try(game.state, place):
                return place
            if not game.keeps_secrets:
                return planned(game.state, place, luck)
    assert game.decision
    chosen = game.decision.parts_of(bot(game, Random(luck)))
    options = ((group.name, each) for group in asking.groups for each in group.subjects)
    return next(n for n, each in enumerate(options) if key(each) == key(chosen))


def answer(game: Game, place: int) -> None:
    """Any lot among options that look alike falls to the one that was meant."""
    pending = game.state.pending
    wanted = seats.answer_at(pending, place)
    if decision := game.decision:
        group, subject = seats.option_at(pending, place)
        _choose(game, decision.option_for(group.name, subject))
        if not (type(pending := game.state.pending) is Rolling and pending.is_lot):
            return
        place = pending.outcomes.index(wanted)
    _choose(game, pending.ids[place])


def _choose(game: Game, attempt: Option | str) -> None:
    try:
        game.choose(attempt)
    except ChitError as error:
        raise BrokenGameError(error, game, attempt) from None
