"""The loop of bulk play, as the referee runs it. `in_machine.py` plays the same games."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from random import Random

from chitlang.dsl.diagnostics import ChitError
from chitlang.dsl.values import key
from chitlang.interpreter.bulk import seats
from chitlang.interpreter.bulk.in_machine import BOTS
from chitlang.interpreter.bulk.luck import below, mixed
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


def why_in_python(game: Game, bot: str) -> str:
    """Empty if machine code can play for it, and keep to what it may see."""
    if bot not in BOTS:
        return f"Python plays for `{bot}`."
    is_blind = bot != "random" and game.keeps_secrets and not game.program.has_goals
    return f"With secrets and no goals, `{bot}` thinks in Python." * is_blind


def play(
    game: Game,
    keys: tuple[int, int],
    most: int,
    names: Sequence[str],
    bots: Sequence[Bot],
    picks: list[tuple[seats.Pick, ...]],
) -> Played:
    """The game's dice are manual."""
    rolls = decisions = 0
    moves: list[int] = []
    while pending := game.state.pending:
        try:
            if type(pending) is Rolling:
                place, size = seats.thrown(pending, mixed(*keys, 2 * rolls)), 0
                rolls += 1
            else:
                seat, place, size = pending.player.serial - 1, 0, seats.count_options(pending)
                if picks[seat] and (found := seats.picked(pending, picks[seat])):
                    place = found[0]
                    picks[seat] = tuple(each for each in picks[seat] if each is not found[1])
                elif size > 1:
                    place = _choice(game, names[seat], bots[seat], mixed(*keys, 2 * decisions + 1))
                if (decisions := decisions + (size > 1)) > most:
                    raise ChitError(f"The game was still going after {most:,} decisions.")
        except ChitError as error:
            raise BrokenGameError(error, game, None) from None
        moves += place, size
        answer(game, place)
    sight = game.sight(None)
    factions = [sight.text("title", player) for player in sight.all_of("Player")]
    unused = [pick[0] for each in picks for pick in each]
    return Played(game.winners, decisions, game.state.payoffs, factions, unused, moves)


def _choice(game: Game, name: str, bot: Bot, luck: int) -> int:
    asking: Asking = game.state.pending
    if name == "random":
        return below(luck, seats.count_options(asking))
    if name in ("greedy", "planner") and not why_in_python(game, name):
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
