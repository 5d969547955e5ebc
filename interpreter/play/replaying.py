"""Feeds the moves of a save to a game, and says where the two part."""

from collections import deque
from collections.abc import Callable

from chitlang.dsl.loading.files import Location
from chitlang.dsl.rulebook import Rulebook
from chitlang.interpreter.compiler.engine import Engine
from chitlang.interpreter.play import history, migrations, rounds
from chitlang.interpreter.play.amendments import Amendment
from chitlang.interpreter.play.closing import GoFirst
from chitlang.interpreter.play.migrations import Entry
from chitlang.interpreter.play.record import AMENDMENT, CHANGES, mover
from chitlang.interpreter.play.rounds import Round, Standing
from chitlang.interpreter.play.saves import Save, SaveError, damaged
from chitlang.interpreter.runtime.gathering import GATHER
from chitlang.interpreter.runtime.pauses import Asking, Rolling
from chitlang.interpreter.runtime.things import seat

Compiler = Callable[[Rulebook], Engine]


class PartingError(SaveError):
    def __init__(self, where: str, problem: str) -> None:
        super().__init__(f"{where}: {problem}")
        self.problem = problem


class Replay:
    def __init__(
        self, save: Save, path: Location, dice: history.Dice, own: Compiler | None
    ) -> None:
        """`dice` serve once the save has run out.

        Under its own rules it needs a compiler, for its amendments. Under others those are left
        out, and the checks of the position are too.
        """
        self._save, self._path, self._dice, self._own = save, path, dice, own
        self.remaining = deque(save.entries)
        self._last = Entry("", "")
        self._agreed = "the start"
        self.stray_dice: list[int] = []
        """Those that the seed would not have given, counted from 1."""

    def dice(self, rolling: Rolling, number: int) -> str | None:
        due = self._dice(rolling, number)
        if not (self.remaining and due is not None):
            return due
        if (outcome := self._outcome(rolling)) != due:
            self.stray_dice.append(number + 1)
        return outcome

    def step(self, standing: Standing) -> Standing:
        by = self.remaining[0].by
        if by in CHANGES or by == AMENDMENT:
            standing = self._changed(standing)
        elif isinstance(standing, Round):
            chooser = next((each for each in standing.waiting if mover(each) == by), None)
            chooser = standing.waiting[0] if chooser is None else chooser
            standing = standing.with_answer(chooser, self._take(chooser))
        else:
            standing = history.advance(standing, self._answer(standing), self.dice)
        return self.settled(standing)

    def _answer(self, moment: history.Moment) -> str:
        if isinstance(pending := moment.state.pending, Asking):
            migrations.update_choice(self._save.format, moment.state, self.remaining)
            return self._take(seat(pending.player))
        return self._outcome(pending) if pending else self.remaining.popleft().id

    def _changed(self, standing: Standing) -> Standing:
        move = self._last = self.remaining.popleft()
        if not rounds.main_line(standing).state.pending:
            raise self.differs("the game is over")
        if move.by != AMENDMENT:
            return rounds.changed(standing, CHANGES[move.by](move.id), self.dice)
        if not move.rules:
            raise damaged(self._path, self._place, "the amendment has no rules")
        if not self._own:
            return standing
        return rounds.changed(standing, Amendment(self._own(move.rules), move.id), self.dice)

    def settled(self, standing: Standing) -> Standing:
        """A tool, such as the fuzzer, may have taken the players one after another."""
        self._check(rounds.main_line(standing))
        following = self.remaining[0] if self.remaining else Entry("", "")
        is_in_turn = CHANGES.get(following.by) is GoFirst or following.id.startswith(GATHER)
        return standing if is_in_turn else rounds.settled(standing, self.dice)

    def _check(self, moment: history.Moment) -> None:
        if self._own and self._last.position:
            if self._last.position != moment.check:
                cause = f"the position is not the one saved, though it was at {self._agreed}."
                raise self.differs(f"{cause} This is a bug in chitlang: please report it.")
            self._agreed = self._place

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
        done = len(self._save.moves) - len(self.remaining)
        return f"moves[{done - 1}]" if done > 0 else "the start"

    def differs(self, problem: str) -> PartingError:
        return PartingError(f"`{self._path}` parts from the rules at {self._place}", problem)
