"""One game in play: who may answer, the computer's turns, and saving.

Each table has a lock and a thread of its own, so a slow one holds up no other.
"""

import time
from pathlib import Path
from threading import RLock, Thread

from chitlang.dsl.diagnostics import ChitError
from chitlang.interpreter.bots import DEFAULT_BOT, HUMAN, answer, bot_named
from chitlang.interpreter.frontends import bugs
from chitlang.interpreter.frontends.discretion import as_told
from chitlang.interpreter.frontends.web.seatings import Seating, new_key
from chitlang.interpreter.game import Game
from chitlang.interpreter.play.blame import paused_at
from chitlang.interpreter.play.decisions import Option

_MOST_BY_HABIT = 200


class StaleError(ChitError):
    """The click was about a decision that has gone by, or that is another's."""


class ServedGame:
    def __init__(self, game: Game, seating: Seating, save: Path, pace: float) -> None:
        self.game, self.seating, self.save, self._pace = game, seating, save, pace
        self.lock = RLock()
        self.ticket = new_key()
        """Changes with every change, and an answer must quote it. It counts nothing."""
        self.fault: ChitError | None = None
        self.at_screen: int | None = self.people[0] if len(self.people) == 1 else None
        """Of people who share a screen, the one who is looking."""
        self.is_closed = self._is_running = False
        self._delegated: set[int] = set()
        self._by_habit = 0
        self._is_held = False
        seating.write(save)
        self.move_to(game)

    @property
    def people(self) -> list[int]:
        return [seat for seat, who in enumerate(self.seating.seats) if who == HUMAN]

    @property
    def waits_for(self) -> int | None:
        """The person whose answer is wanted."""
        decision = self.game.decision
        return decision.player if decision and not self._is_automatic() else None

    @property
    def is_setting_up(self) -> bool:
        """The game has a sequence of play, and it has not begun."""
        has_steps = any(each.steps for each in self.game.program.occasions.values())
        return has_steps and not self.game.sight(None).steps()

    @property
    def kind_of_choice(self) -> str:
        """Where it is asked in the game's own files, and in any picker of the library."""
        program, spans = self.game.program, paused_at(self.game.state)
        own = next((span for span in spans if not program.is_library(span)), "")
        return f"{own} {spans[0] if spans else ''}"

    def _is_automatic(self) -> bool:
        decision = self.game.decision
        assert decision
        return (
            len(decision.options) == 1
            or self.seating.seats[decision.player] != HUMAN
            or (decision.player in self._delegated and self.is_setting_up)
            or self._follows_habit()
        )

    def _follows_habit(self) -> bool:
        """A default that leads back to its own question must not go round for ever."""
        decision = self.game.decision
        assert decision
        habits = self.seating.habits[decision.player]
        is_free = not self._is_held and self._by_habit < _MOST_BY_HABIT
        return bool(habits and is_free and decision.default and self.kind_of_choice in habits)

    def _require_turn(self, seat: int | None, ticket: str) -> None:
        if ticket != self.ticket or seat is None or seat != self.waits_for:
            raise StaleError("That choice is not yours to make now.")

    def choose(self, seat: int | None, ticket: str, option: str, always: bool) -> None:
        with self.lock:
            self._require_turn(seat, ticket)
            decision, kind, game = self.game.decision, self.kind_of_choice, self.game.clone()
            assert decision
            game.choose(option)
            if always and decision.default and decision.default.id == option:
                self.seating.habits[decision.player][kind] = decision.prompt
                self.seating.write(self.save)
            self._by_habit = 0
            self.move_to(game)

    def delegate(self, seat: int | None, ticket: str) -> None:
        with self.lock:
            self._require_turn(seat, ticket)
            self._delegated.add(seat or 0)
            self.move_to(self.game)

    def drop_habit(self, seat: int, kind: str) -> None:
        with self.lock:
            self.seating.habits[seat].pop(kind, None)
            self.seating.write(self.save)
            self.ticket = new_key()

    def take_screen(self) -> None:
        with self.lock:
            self.at_screen, self.ticket = self.waits_for, new_key()

    def _at_screen_with(self, seat: int) -> list[int]:
        return self.people if self.seating.is_shared else [seat]

    def can_undo(self, seat: int | None) -> bool:
        if seat is None or seat not in self.people:
            return False
        return self.game.may_take_back(self._at_screen_with(seat), len(self.people) == 1)

    def undo(self, seat: int | None, ticket: str) -> None:
        with self.lock:
            if ticket != self.ticket or seat is None or not self.can_undo(seat):
                raise StaleError("There is nothing to undo.")
            earlier = self.game.taken_back(self._at_screen_with(seat), len(self.people) == 1)
            self._delegated.discard(seat)
            self.move_to(earlier, hold=True)

    def told(self, error: ChitError, seat: int | None) -> ChitError:
        return as_told(error, self.game, [seat], self.save)

    def move_to(self, game: Game, hold: bool = False) -> None:
        """The game is saved before anyone is shown it. With `hold`, no habit answers at once."""
        with self.lock:
            game.save(self.save, self.seating.seats)
            self.game, self.ticket, self.fault, self._is_held = game, new_key(), None, hold
            self._carry_on()

    def _carry_on(self) -> None:
        if not self._is_running and not self.game.over and self._is_automatic():
            self._is_running = True
            Thread(target=self._play_automatically, daemon=True).start()
        elif self.seating.is_shared and not self.game.keeps_secrets and self.waits_for is not None:
            self.at_screen = self.waits_for

    def _play_automatically(self) -> None:
        while True:
            with self.lock:
                if self.is_closed or self.fault or self.game.over or not self._is_automatic():
                    self._is_running = False
                    return
                before, is_habit = self.game, self._follows_habit()
                self._by_habit += is_habit
            # Thinking and running the rules happen outside the lock, on a copy.
            game = before.clone()
            try:
                game.choose(self._automatic_answer(game, is_habit))
                while game.decision and len(game.decision.options) == 1:
                    game.choose(game.decision.options[0])
                with self.lock:
                    if self.game is before and not self.is_closed:
                        self.move_to(game)
            except Exception as error:
                told = error if isinstance(error, ChitError) else ChitError(bugs.for_players(error))
                with self.lock:
                    if self.game is before:
                        self.fault, self.ticket = told, new_key()
            if game.state.log is not before.state.log and self.waits_for is None:
                time.sleep(self._pace)

    def _automatic_answer(self, game: Game, is_habit: bool) -> Option:
        decision = game.decision
        assert decision
        if is_habit and decision.default:
            return decision.default
        who = self.seating.seats[decision.player]
        return answer(bot_named(DEFAULT_BOT if who == HUMAN else who), game)
