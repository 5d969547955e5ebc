"""Feeds the moves of a save to a game, and says where the two part."""

from collections import deque

from chitlang.dsl.loading.files import Location
from chitlang.interpreter.play import history, migrations
from chitlang.interpreter.play.migrations import Entry
from chitlang.interpreter.play.saves import Save, SaveError
from chitlang.interpreter.runtime.pauses import Asking, Rolling
from chitlang.interpreter.runtime.things import seat


def mover(seat: int | None) -> str:
    return "chance" if seat is None else str(seat + 1)


class Replay:
    def __init__(self, save: Save, path: Location, dice: history.Dice, is_checked: bool) -> None:
        """`dice` serve once the save has run out. Under other rules, positions may differ."""
        self._save, self._path, self._dice, self._is_checked = save, path, dice, is_checked
        self.remaining = deque(Entry(move.by, move.id, move.position) for move in save.moves)
        self._last = Entry("", "")
        self._agreed = "the start"

    def dice(self, rolling: Rolling, number: int) -> str | None:
        if self.remaining and self._save.setup.dice == "seeded":
            return self._outcome(rolling)
        return self._dice(rolling, number)

    def step(self, moment: history.Moment) -> history.Moment:
        if isinstance(pending := moment.state.pending, Asking):
            migrations.update_choice(self._save.format, moment.state, self.remaining)
            answer = self._take(seat(pending.player))
        else:
            answer = self._outcome(pending) if pending else self.remaining.popleft().id
        return self.checked(history.advance(moment, answer, self.dice))

    def checked(self, moment: history.Moment) -> history.Moment:
        if self._is_checked and self._last.position:
            if self._last.position != moment.check:
                cause = f"the position is not the one saved, though it was at {self._agreed}."
                raise self.differs(f"{cause} This is a bug in chitlang: please report it.")
            self._agreed = self._place
        return moment

    def _outcome(self, rolling: Rolling) -> str:
        migrations.update_outcome(self._save.format, rolling, self.remaining)
        return self._take(None)

    def _take(self, asked_of: int | None) -> str:
        move = self._last = self.remaining.popleft()
        if move.by != mover(asked_of):
            raise self.differs(f"`{move.id}` is by {move.by}, but the rules ask {mover(asked_of)}")
        return move.id

    @property
    def _place(self) -> str:
        return f"moves[{len(self._save.moves) - len(self.remaining) - 1}]"

    def differs(self, problem: str) -> SaveError:
        return SaveError(f"`{self._path}` parts from the rules at {self._place}: {problem}")
