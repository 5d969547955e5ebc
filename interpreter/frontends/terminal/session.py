"""Plays one game in a terminal: whose answer is wanted, what they have seen, and saving."""

from itertools import takewhile
from operator import eq
from random import Random

from chitlang.interpreter import ChitError, FaultError
from chitlang.interpreter.bots import HUMAN, answer, bot_named
from chitlang.interpreter.frontends.corrections import Correction, keep_copy
from chitlang.interpreter.frontends.discretion import as_told
from chitlang.interpreter.frontends.terminal.common import show_error
from chitlang.interpreter.frontends.terminal.person import Person, Wish
from chitlang.interpreter.frontends.terminal.screen import Screen
from chitlang.interpreter.game import Game
from chitlang.interpreter.play.decisions import Decision, Option, Outcome
from chitlang.interpreter.play.files import SaveFile


class Session:
    def __init__(self, game: Game, seats: list[str], screen: Screen, save: SaveFile | None) -> None:
        self.game, self.seats, self.save = game, seats, save
        self.is_saved, self._trouble = False, ""
        self._screen, self._person = screen, Person(screen)
        self._people = [seat for seat, who in enumerate(seats) if who == HUMAN]
        self._secrets_on_screen = False
        self._viewer = self._people[0] if len(self._people) == 1 else None
        self._lines_read: dict[int | None, int] = {}

    def play(self) -> None:
        """Until the game ends or a person quits."""
        try:
            self._play()
        except FaultError as fault:
            if self.save and self._people:
                raise as_told(fault, self.game, self._people, self.save.path) from None
            raise

    def _play(self) -> None:
        self._try_to_keep()
        while not self.game.over:
            decision = self.game.decision
            if decision and len(decision.options) == 1:
                # Not worth saving: it would answer itself again.
                self.game.choose(decision.options[0])
                self.is_saved &= not self.game.over
                continue
            reply = self._answer()
            if reply is Wish.QUIT:
                return
            before = self.game.clone()
            if isinstance(reply, Wish):
                self._undo()
            elif isinstance(reply, Correction):
                self._correct(reply)
            else:
                self.game.choose(reply)
            self.is_saved &= (
                before.moment is self.game.moment and before.decisions == self.game.decisions
            )
            self._try_to_keep()
        self._tell()
        if self._people:
            self._screen.map(self.game, self._viewer, [], key=False)
        self._screen.result(self.game)

    def keep(self) -> None:
        if self.save and not self.is_saved:
            self.save.write(self.game.as_text(self.seats))
            self.is_saved = True

    def _try_to_keep(self) -> None:
        """A full disk need not end the game. It is tried again after each answer."""
        try:
            self.keep()
            self._trouble = ""
        except ChitError as error:
            if self._trouble != str(error):
                self._screen.say(f"{error} Play goes on, unsaved for now.", "bold red")
            self._trouble = str(error)

    def _answer(self) -> Option | Outcome | Wish | Correction:
        game, decision = self.game, self.game.decision
        if chance := game.chance:
            self._tell()
            return self._person.roll(game, chance, Random())
        assert decision
        if self.seats[decision.player] != HUMAN:
            return answer(bot_named(self.seats[decision.player]), game)
        if len(self._people) > 1 and not self._hand_over(decision):
            return Wish.QUIT
        self._tell()
        return self._person.decide(game, decision)

    def _tell(self) -> None:
        lines = self.game.log(self._viewer)
        self._screen.log(lines[self._lines_read.get(self._viewer, 0) :])
        self._lines_read[self._viewer] = len(lines)

    def _hand_over(self, decision: Decision) -> bool:
        """Where people share a screen and have secrets, each waits for the last to look away."""
        seat = decision.player
        is_private = decision.secret or self._knows_more(seat)
        if seat != self._viewer and (is_private or self._secrets_on_screen):
            if self._secrets_on_screen:
                self._tell()
            prompt = f"\nPress Enter to clear the screen for {self._name(seat)}. "
            if self._person.read(prompt) in ("q", "quit"):
                return False
            self._screen.console.clear()
            self._screen.forget_map()
            self._secrets_on_screen = False
        elif seat != self._viewer:
            self._lines_read[seat] = self._lines_read.get(self._viewer, 0)
        self._viewer = seat
        self._secrets_on_screen |= is_private
        return True

    def _knows_more(self, seat: int) -> bool:
        def knowledge(viewer: int | None) -> object:
            sight = self.game.sight(viewer)
            return sight.things(), sight.variables(), self.game.log(viewer)

        return self.game.keeps_secrets and knowledge(seat) != knowledge(None)

    def _name(self, seat: int) -> str:
        sight = self.game.sight(None)
        return sight.text("title", sight.all_of("Player")[seat])

    def _undo(self) -> None:
        try:
            self._go_to(self.game.taken_back(self._people, is_alone=len(self._people) < 2))
        except ChitError as refusal:
            self._screen.say(str(refusal))
        else:
            self._screen.say("Taken back.")

    def _correct(self, correction: Correction) -> None:
        game, is_alone = self.game, len(self._people) < 2
        others = () if is_alone else (seat for seat in self._people if seat != correction.seat)
        try:
            told = correction.told_to(game, None, is_alone)
            for name in map(self._name, others):
                if self._person.read(f"{told}. Does {name} agree? (yes or no) ") not in (
                    "y",
                    "yes",
                ):
                    raise ChitError("The game stays as it is.")
            corrected = correction.made(game, is_alone)
            if correction.sort != "edit" and self.save:
                copy = keep_copy(game, self.seats, self.save.path)
                self._screen.say(f"Gone back. The game as it stood is kept in {copy}.")
        except ChitError as error:
            told_error = as_told(error, game, self._people, self.save.path) if self.save else error
            show_error(told_error, self._screen.console)
        else:
            self._go_to(corrected)

    def _go_to(self, game: Game) -> None:
        """Of the lines that have been read, only those that still stand count."""
        for viewer, read in self._lines_read.items():
            same = takewhile(bool, map(eq, game.log(viewer), self.game.log(viewer)))
            self._lines_read[viewer] = min(read, sum(same))
        self.game = game
