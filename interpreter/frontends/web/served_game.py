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
from chitlang.interpreter.bots import DEFAULT_BOT, HUMAN, answer, bot_named
from chitlang.interpreter.frontends import bugs
from chitlang.interpreter.frontends.discretion import as_told
from chitlang.interpreter.frontends.web import standing_orders, views
from chitlang.interpreter.frontends.web.drafts import Answer, Draft, Drafts, is_quiet
from chitlang.interpreter.frontends.web.notices import Notifier
from chitlang.interpreter.frontends.web.seatings import Seating, new_key
from chitlang.interpreter.frontends.web.workers import Workers
from chitlang.interpreter.game import Game
from chitlang.interpreter.play.decisions import IllegalChoiceError, Option
from chitlang.interpreter.play.files import SaveFile
from chitlang.interpreter.play.history import Moment
from chitlang.interpreter.secrecy.previews import Doubts

_MOST_BY_HABIT = 200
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
        self.is_closed = self._is_running = self._is_held = self._skips_bot = False
        self._delegated: set[int] = set()
        self._by_habit = 0
        file.write(game.as_text(seating.seats))
        seating.write(file.path)
        with self.lock:
            self._carry_on()

    @property
    def people(self) -> list[int]:
        return [seat for seat, who in enumerate(self.seating.seats) if who == HUMAN]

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
            own, unasked = self.game.for_seat(seat), partial(self._unasked, seat=seat)
            self._drafts[seat] = Drafts(own, unasked, self._doubts[seat] if is_wary else None)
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
            game = self.game.clone()
            for id_ in (*draft.ids, *draft.rest):
                options = decision.options if (decision := game.decision_of(seat)) else ()
                if not (option := next((each for each in options if each.id == id_), None)):
                    raise IllegalChoiceError(id_, [each.id for each in options])
                game.choose(option)
            _, asked, _, option = draft.steps[-1]
            is_usual = asked.decision and option is asked.decision.default
            if always and asked.decision and is_usual and standing_orders.may_be_habit(asked):
                kind = standing_orders.kind_of_choice(asked)
                self.seating.habits[seat][kind] = asked.decision.prompt
                self._keep_quietly()
            self._by_habit = 0
            self.move_to(game, by=seat)

    def delegate(self, seat: int | None, ticket: str) -> None:
        with self.lock:
            self._delegated.add(self._require_turn(seat, ticket))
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
        is_begun = (previous := own.moment.previous) and is_quiet(own.at(previous), own)
        return bool(is_begun) or self._is_trifle(own, seat)

    def retry(self) -> None:
        """A computer player that failed would only fail again, so it is passed over once."""
        with self.lock:
            self.fault, self._skips_bot = None, bool(self.fault)
            self._carry_on()

    def told(self, error: ChitError, seat: int | None) -> ChitError:
        with suppress(ChitError):
            return as_told(error, self.game, [seat], self.file.path)
        return ChitError("The rules broke down here, and the details could not be written.")

    def move_to(self, game: Game, by: int | None = None, hold: bool = False) -> None:
        """The game is saved before anyone is shown it. With `hold`, no habit answers at once."""
        with self.lock:
            self.file.write(game.as_text(self.seating.seats))
            self.game, self.fault, self._is_held, self._skips_bot = game, None, hold, False
            self._delegated = set() if hold else self._delegated
            self._carry_on(by)

    def _keep_quietly(self) -> None:
        """For what matters too little to fail a move that is already saved."""
        with suppress(ChitError):
            self.seating.write(self.file.path)

    def _carry_on(self, by: int | None = None) -> None:
        seats = [decision.player for decision in self.game.open_decisions]
        self.waiting = [seat for seat in seats if not self._is_automatic(seat)]
        if self.waiting and self.seating.is_shared and not self.game.keeps_secrets:
            self.at_screen = self.waiting[0]
        self._changed()
        self._note_progress()
        self._notify(by)
        if not self._is_running and self._next_automatic() is not None:
            self._is_running = True
            Thread(target=self._play_automatically, daemon=True).start()

    def _note_progress(self) -> None:
        seating = self.seating
        with suppress(ChitError):
            if (now := views.in_brief(self.game)) != (seating.sides, seating.progress):
                seating.sides, seating.progress = now
                self._keep_quietly()

    def _notify(self, by: int | None) -> None:
        """Once, when the game comes to wait for someone after waiting for another person."""
        proposal = self.seating.proposal
        wanted = self.people if self.game.over else proposal.needs if proposal else self.waiting
        for seat in self.people if wanted and self.notifier else ():
            wishes = self.seating.wishes[seat]
            if self.notifier and seat in wanted and seat != by and not wishes.is_told:
                sight = self.game.sight(None)
                name = sight.text("title", sight.all_of("Player")[seat])
                news = "you are asked to agree to a change" if proposal else "it is your turn"
                words = f"{name}: {'the game is over' if self.game.over else news}."
                self.notifier.tell(wishes.contact, self.game.title, words)
            if wishes.is_told != (seat in wanted):
                wishes.is_told = seat in wanted
                self._keep_quietly()

    def _is_automatic(self, seat: int) -> bool:
        own = self.game.for_seat(seat)
        return bool(
            self.seating.seats[seat] != HUMAN
            or self._unasked(own, seat)
            or (seat in self._delegated and own.sight(None).is_setting_up())
            or (
                not self._is_held and standing_orders.is_handed_over(own, self.seating.wishes[seat])
            )
        )

    def _unasked(self, own: Game, seat: int) -> Option | None:
        """The only answer; or a person's default, by habit or where it can hardly matter."""
        decision, habits = own.decision, self.seating.habits[seat]
        assert decision
        if len(decision.options) == 1:
            return decision.options[0]
        # A default that leads back to its own question must not go round for ever.
        is_held = self._is_held and own.moment is self.game.moment_of(seat)
        if is_held or self._by_habit >= _MOST_BY_HABIT:
            return None
        is_habit = habits and standing_orders.kind_of_choice(own) in habits
        is_habit = is_habit and standing_orders.may_be_habit(own)
        return decision.default if is_habit or self._is_trifle(own, seat) else None

    def _is_trifle(self, own: Game, seat: int) -> bool:
        with suppress(ChitError):
            is_spared = seat in self.people and not self.seating.wishes[seat].asks_all
            return is_spared and standing_orders.hardly_matters(own)
        return False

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
                game = self._after_automatic_answer(before.clone(), seat)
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

    def _after_automatic_answer(self, game: Game, seat: int) -> Game:
        game.choose(self._automatic_answer(game, seat))
        while game.decision and len(game.decision.options) == 1:
            game.choose(game.decision.options[0])
        return game

    def _automatic_answer(self, game: Game, seat: int) -> Option:
        own, who = game.for_seat(seat), self.seating.seats[seat]
        decision = own.decision
        assert decision
        with self.lock:
            usual = self._unasked(own, seat)
            self._by_habit += bool(usual) and len(decision.options) > 1
        if usual or self._skips_bot:
            return usual or decision.default or decision.options[0]
        if who == "random":  # It does not think, so it is not worth sending away.
            return answer(bot_named(who), own)
        id_ = self.workers.run("thinking", self.name, _thought, game.clone(), seat, who)
        return next(option for option in decision.options if option.id == id_)


def _thought(game: Game, seat: int, who: str) -> str:
    return answer(bot_named(DEFAULT_BOT if who == HUMAN else who), game.for_seat(seat)).id
