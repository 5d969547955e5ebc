"""Plays one game in a terminal: whose answer is wanted, what they have seen, and saving."""

from collections.abc import Sequence
from pathlib import Path
from random import Random

from chitlang.interpreter import ChitError, FaultError
from chitlang.interpreter.bots import HUMAN, answer, bot_named
from chitlang.interpreter.frontends.discretion import as_told
from chitlang.interpreter.frontends.terminal.person import Person, Wish
from chitlang.interpreter.frontends.terminal.screen import Screen
from chitlang.interpreter.game import Game
from chitlang.interpreter.play.decisions import Decision, Option, Outcome


class Session:
    def __init__(self, game: Game, seats: Sequence[str], screen: Screen, save: Path | None) -> None:
        self.game, self.seats, self.save = game, seats, save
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
                raise as_told(fault, self.game, self._people, self.save) from None
            raise

    def _play(self) -> None:
        self.keep()
        while not self.game.over:
            decision = self.game.decision
            if decision and len(decision.options) == 1:
                # Not worth saving: it would answer itself again.
                self.game.choose(decision.options[0])
                continue
            reply = self._answer()
            if reply is Wish.QUIT:
                return
            if isinstance(reply, Wish):
                self._undo()
            else:
                self.game.choose(reply)
            self.keep()
        self.keep()
        self._tell()
        if self._people:
            self._screen.map(self.game, self._viewer, [], key=False)
        self._screen.result(self.game)

    def keep(self) -> None:
        if self.save:
            self.game.save(self.save, self.seats)

    def _answer(self) -> Option | Outcome | Wish:
        game, decision = self.game, self.game.decision
        if chance := game.chance:
            self._tell()
            return self._person.roll(chance, Random())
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
            sight = self.game.sight(None)
            name = sight.text("title", sight.all_of("Player")[seat])
            prompt = f"\nPress Enter to clear the screen for {name}. "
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

    def _undo(self) -> None:
        try:
            self.game = self.game.taken_back(self._people, is_alone=len(self._people) < 2)
        except ChitError as refusal:
            self._screen.say(str(refusal))
            return
        self._lines_read = {
            viewer: min(read, len(self.game.log(viewer)))
            for viewer, read in self._lines_read.items()
        }
        self._screen.say("Taken back.")
