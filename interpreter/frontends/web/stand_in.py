"""Answers for computer players, and for people where they need not be asked."""

from contextlib import suppress

from chitlang.dsl.diagnostics import ChitError
from chitlang.interpreter.bots import DEFAULT_BOT, HUMAN, answer, bot_named
from chitlang.interpreter.frontends.web import standing_orders
from chitlang.interpreter.frontends.web.seatings import Seating
from chitlang.interpreter.frontends.web.workers import Workers
from chitlang.interpreter.game import Game
from chitlang.interpreter.play.decisions import Option

_MOST_BY_HABIT = 200


class StandIn:
    """For one table. Wherever a game is `own`, it is as `for_seat` gives it."""

    def __init__(self, workers: Workers, table_name: str) -> None:
        self._workers, self._table_name = workers, table_name
        self.held: Game | None = None
        """A game that has just been gone back to. Its people are asked, whatever their habits."""
        self.delegated: set[int] = set()
        """The seats that it sets up for."""
        self.skips_bot = False
        self.by_habit = 0
        """How many in a row, since a default may lead back to its own question for ever."""

    def answers_for(self, own: Game, seating: Seating, seat: int) -> bool:
        return bool(
            seating.seats[seat] != HUMAN
            or self.unasked(own, seating, seat)
            or (seat in self.delegated and own.sight(None).is_setting_up())
            or (not self.held and standing_orders.is_handed_over(own, seating.wishes[seat]))
        )

    def unasked(self, own: Game, seating: Seating, seat: int) -> Option | None:
        """The only answer; or a person's default, by habit or where it can hardly matter."""
        decision, habits, held = own.decision, seating.habits[seat], self.held
        assert decision
        if len(decision.options) == 1:
            return decision.options[0]
        if (held and own.moment is held.moment_of(seat)) or self.by_habit >= _MOST_BY_HABIT:
            return None
        is_habit = habits and standing_orders.kind_of_choice(own) in habits
        is_habit = is_habit and standing_orders.may_be_habit(own)
        return decision.default if is_habit or is_trifle(own, seating, seat) else None

    def after_answer(self, game: Game, seating: Seating, seat: int) -> Game:
        """A copy, with any forced answers that follow."""
        (later := game.clone()).choose(self._answer(game, seating, seat))
        while later.decision and len(later.decision.options) == 1:
            later.choose(later.decision.options[0])
        return later

    def _answer(self, game: Game, seating: Seating, seat: int) -> Option:
        own, who = game.for_seat(seat), seating.seats[seat]
        decision, usual = own.decision, self.unasked(own, seating, seat)
        assert decision
        self.by_habit += bool(usual) and len(decision.options) > 1
        if usual or self.skips_bot:
            return usual or decision.default or decision.options[0]
        if who == "random":  # It does not think, so it is not worth sending away.
            return answer(bot_named(who), own)
        id_ = self._workers.run("thinking", self._table_name, _thought, game, seat, who)
        return next(option for option in decision.options if option.id == id_)


def is_trifle(own: Game, seating: Seating, seat: int) -> bool:
    with suppress(ChitError):
        is_spared = seating.seats[seat] == HUMAN and not seating.wishes[seat].asks_all
        return is_spared and standing_orders.hardly_matters(own)
    return False


def _thought(game: Game, seat: int, who: str) -> str:
    return answer(bot_named(DEFAULT_BOT if who == HUMAN else who), game.for_seat(seat)).id
