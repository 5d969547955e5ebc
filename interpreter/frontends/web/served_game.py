"""One game in play: who may answer, the computer's turns, and saving.

Each table has a lock and a thread of its own, so a slow one holds up no other.
"""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from copy import deepcopy
from functools import partial
from threading import RLock, Thread

from chitlang.dsl.diagnostics import ChitError
from chitlang.interpreter.frontends import bugs
from chitlang.interpreter.frontends.discretion import as_told
from chitlang.interpreter.frontends.web import standing_orders, views
from chitlang.interpreter.frontends.web.drafts import Answer, Draft, Drafts, is_quiet, played
from chitlang.interpreter.frontends.web.notices import Notifier
from chitlang.interpreter.frontends.web.seatings import Seating, new_key
from chitlang.interpreter.frontends.web.stand_in import StandIn, is_trifle
from chitlang.interpreter.frontends.web.workers import Workers
from chitlang.interpreter.game import Game
from chitlang.interpreter.play.files import SaveFile
from chitlang.interpreter.play.history import Moment
from chitlang.interpreter.secrecy.previews import Doubts

_SECONDS_TO_RETRY = 1


class StaleError(ChitError):
    """The click was about a decision that has gone by, or that is another's."""


class ServedGame:
    def __init__(
        self,
        game: Game,
        seating: Seating,
        file: SaveFile,
        pace: float,
        notifier: Notifier | None,
        workers: Workers,
    ) -> None:
        self.game, self.seating, self.file = game, seating, file
        self.workers, self.name = workers, new_key()
        self._pace, self.notifier = pace, notifier
        self.lock = RLock()
        self.version = 0
        """Changes with every change. No page is told it."""
        self.listeners: set[Callable[[], object]] = set()
        """Each is called when it does."""
        self._drafts: dict[int, Drafts] = {}
        self._doubts = [Doubts(seat) for seat in range(game.players)]
        self._tickets: dict[int | None, tuple[Moment, str]] = {}
        self.fault: ChitError | None = None
        self.at_screen: int | None = self.people[0] if len(self.people) == 1 else None
        """Of people who share a screen, the one who is looking."""
        self.waiting: list[int] = []
        """The people whose answer is wanted."""
        self.is_closed = self._is_running = False
        self._stand_in = StandIn(workers, self.name)
        file.write(game.as_text(seating.seats))
        seating.write(file.path)
        with self.lock:
            self._carry_on()

    @property
    def people(self) -> list[int]:
        return self.seating.people

    def ticket(self, seat: int | None) -> str:
        """An answer must quote it. It counts nothing, and lasts while others answer at once."""
        moment = self.game.moment_of(seat)
        if seat not in self._tickets or self._tickets[seat][0] is not moment:
            self._tickets[seat] = moment, new_key()
        return self._tickets[seat][1]

    def _require_turn(self, seat: int | None, ticket: str) -> int:
        if self.seating.proposal:
            raise ChitError("Play waits until the change that has been asked for is settled.")
        if seat is None or ticket != self.ticket(seat) or seat not in self.waiting:
            raise StaleError("That choice is not yours to make now.")
        return seat

    def drafts(self, seat: int) -> Drafts:
        """Only under the lock, and for a seat that is waited for."""
        if seat not in self._drafts:
            is_wary = self.game.keeps_secrets and len(self.people) > 1
            unasked = partial(self._stand_in.unasked, seating=self.seating, seat=seat)
            doubts = self._doubts[seat] if is_wary else None
            self._drafts[seat] = Drafts(self.game.for_seat(seat), unasked, doubts)
        return self._drafts[seat]

    def draft(self, seat: int | None, ticket: str, answers: Sequence[Answer]) -> Draft:
        with self.lock:
            return self.drafts(self._require_turn(seat, ticket)).filled_in(answers)

    def choose(
        self, seat: int | None, ticket: str, answers: Sequence[Answer], always: bool = False
    ) -> None:
        with self.lock:
            draft = self.drafts(seat := self._require_turn(seat, ticket)).after(answers)
            if draft.is_stuck or not (draft.ids or draft.rest):
                raise ChitError("That is not a whole choice.")
            game = played(self.game, seat, draft)
            _, asked, _, option = draft.steps[-1]
            is_usual = asked.decision and option is asked.decision.default
            if always and asked.decision and is_usual and standing_orders.may_be_habit(asked):
                kind = standing_orders.kind_of_choice(asked)
                self.seating.habits[seat][kind] = asked.decision.prompt
                self._keep_quietly()
            self._stand_in.by_habit = 0
            self.move_to(game, by=seat)

    def delegate(self, seat: int | None, ticket: str) -> None:
        with self.lock:
            self._stand_in.delegated.add(self._require_turn(seat, ticket))
            self._carry_on()

    @contextmanager
    def reseating(self) -> Iterator[Seating]:
        """Round any change to the seating. If it cannot be written, it has not happened."""
        with self.lock:
            earlier = deepcopy(self.seating)
            try:
                yield self.seating
                self.seating.write(self.file.path)
            except ChitError:
                self.seating = earlier
                raise
            finally:
                self._carry_on()

    def take_screen(self) -> None:
        with self.lock:
            self.at_screen = next(iter(self.waiting), self.at_screen)
            self._changed()

    def close(self) -> None:
        with self.lock:
            self.is_closed = True
            self.file.close()
            self._changed()

    def _changed(self) -> None:
        self.version, self._drafts = self.version + 1, {}
        for listener in [*self.listeners]:
            listener()

    def _at_screen_with(self, seat: int) -> list[int]:
        return self.people if self.seating.is_shared else [seat]

    def can_undo(self, seat: int | None) -> bool:
        if seat is None or seat not in self.people or self.seating.proposal:
            return False
        return self.game.may_take_back(self._at_screen_with(seat), len(self.people) == 1)

    def undo(self, seat: int | None, ticket: str) -> None:
        with self.lock:
            if ticket != self.ticket(seat) or seat is None or not self.can_undo(seat):
                raise StaleError("There is nothing to undo.")
            going_back = self._at_screen_with(seat), len(self.people) == 1
            earlier = self.game.taken_back(*going_back)
            with suppress(ChitError):
                while self._is_within_a_gesture(earlier, seat):
                    earlier = earlier.taken_back(*going_back)
            self.move_to(earlier, by=seat, hold=True)

    def _is_within_a_gesture(self, game: Game, seat: int) -> bool:
        own = game.for_seat(seat)
        # To take one's part in a round is a change, and no answer of one's own.
        previous = None if own.moment.change else own.moment.previous
        is_begun = previous and is_quiet(own.at(previous), own)
        return bool(is_begun) or is_trifle(own, self.seating, seat)

    def retry(self) -> None:
        """A computer player that failed would only fail again, so it is passed over once."""
        with self.lock:
            self.fault, self._stand_in.skips_bot = None, bool(self.fault)
            self._carry_on()

    def told(self, error: ChitError, seat: int | None) -> ChitError:
        with suppress(ChitError):
            return as_told(error, self.game, [seat], self.file.path)
        return ChitError("The rules broke down here, and the details could not be written.")

    def move_to(self, game: Game, by: int | None = None, hold: bool = False) -> None:
        """The game is saved before anyone is shown it. With `hold`, no habit answers at once."""
        with self.lock:
            self.file.write(game.as_text(self.seating.seats))
            self.game, self.fault, stand_in = game, None, self._stand_in
            stand_in.held, stand_in.skips_bot = game if hold else None, False
            stand_in.delegated = set() if hold else stand_in.delegated
            self._carry_on(by)

    def _keep_quietly(self) -> None:
        """For what matters too little to fail a move that is already saved."""
        with suppress(ChitError):
            self.seating.write(self.file.path)

    def _carry_on(self, by: int | None = None) -> None:
        game, seating = self.game, self.seating
        self.waiting = [
            seat
            for seat in (decision.player for decision in game.open_decisions)
            if not self._stand_in.answers_for(game.for_seat(seat), seating, seat)
        ]
        if self.waiting and self.seating.is_shared and not self.game.keeps_secrets:
            self.at_screen = self.waiting[0]
        self._changed()
        self._note_progress()
        if self.notifier and self.notifier.tell_of_turns(game, seating, self.waiting, by):
            self._keep_quietly()
        if not self._is_running and self._next_automatic() is not None:
            self._is_running = True
            Thread(target=self._play_automatically, daemon=True).start()

    def _note_progress(self) -> None:
        seating = self.seating
        with suppress(ChitError):
            if (now := views.in_brief(self.game)) != (seating.sides, seating.progress):
                seating.sides, seating.progress = now
                seating.scenario = self.game.scenario.about.summary
                self._keep_quietly()

    def _next_automatic(self) -> int | None:
        """While people consider a change, the game that they are asked about stands still."""
        seats = (
            each.player for each in self.game.open_decisions if each.player not in self.waiting
        )
        return None if self.is_closed or self.fault or self.seating.proposal else next(seats, None)

    def _play_automatically(self) -> None:
        while True:
            with self.lock:
                if (seat := self._next_automatic()) is None:
                    self._is_running = False
                    return
                before = self.game
            # Thinking and running the rules happen outside the lock, on a copy.
            try:
                game = self._stand_in.after_answer(before, self.seating, seat)
            except Exception as error:
                told = error if isinstance(error, ChitError) else ChitError(bugs.for_players(error))
                self._report(before, told)
                continue
            while not self._has_kept(before, game):
                time.sleep(_SECONDS_TO_RETRY)
            if game.state.log is not before.state.log and not self.waiting:
                time.sleep(self._pace)

    def _report(self, game: Game, fault: ChitError) -> None:
        with self.lock:
            if self.game is game:
                self.fault = fault
                self._changed()

    def _has_kept(self, before: Game, game: Game) -> bool:
        """Or has no more need to."""
        try:
            with self.lock:
                if self.game is before and not (self.is_closed or self.seating.proposal):
                    self.move_to(game)
        except ChitError as error:
            self._report(before, ChitError(f"{error} Play goes on as soon as that is mended."))
            return False
        return True
