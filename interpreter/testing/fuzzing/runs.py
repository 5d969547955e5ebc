"""Plays one game under checks, and keeps a record that any rules can try again."""

from collections.abc import Callable, Sequence
from copy import copy
from random import Random
from typing import Any, NamedTuple

from attrs import evolve, frozen

from chitlang.dsl.diagnostics import Diagnostic, Label
from chitlang.dsl.values import Items, Value, id_among
from chitlang.interpreter.game import Game
from chitlang.interpreter.play import history
from chitlang.interpreter.play.decisions import Decision, Option
from chitlang.interpreter.play.history import Moment
from chitlang.interpreter.play.saves import SavedSetup
from chitlang.interpreter.play.scripts import Picker
from chitlang.interpreter.play.setup import Setup, as_saved
from chitlang.interpreter.rules import Rules
from chitlang.interpreter.runtime.faults import FaultError
from chitlang.interpreter.runtime.pauses import Rolling
from chitlang.interpreter.runtime.state import State
from chitlang.interpreter.runtime.things import seat
from chitlang.interpreter.testing.fuzzing.coverage import Coverage, FuzzProbe

OURS = "This is a fault in chitlang, not in the rules. Please report it, with the save."
NAMES_MATTER = "Renaming the pieces changes the outcome"


class Answer(NamedTuple):
    id: str
    seat: int | None
    place: str
    """Where in the rules it was asked for."""
    is_forced: bool = False


@frozen
class Record:
    setup: SavedSetup
    answers: tuple[Answer, ...]

    @property
    def choices(self) -> list[Answer]:
        return [each for each in self.answers if each.seat is not None and not each.is_forced]


@frozen
class Failure:
    diagnostic: Diagnostic
    record: Record
    check: "Check | None"
    """The check that found it, if play itself did not."""
    fired: frozenset[str]
    fired_last: frozenset[str]

    @property
    def breaks_a_law(self) -> bool:
        return self.check is None and self.diagnostic.title.startswith("The invariant")

    @property
    def signature(self) -> tuple[Any, ...]:
        """Equal for two sightings of one fault."""
        # Each caller that goes round a law, or picks by name, is a fault of its own.
        by_caller = self.breaks_a_law or self.diagnostic.title == NAMES_MATTER
        spans = [label.span for label in self.diagnostic.labels[: 1 + by_caller]]
        is_loop = FaultError(self.diagnostic).is_runaway
        return ("loop",) if is_loop else (self.diagnostic.title, *map(str, spans))


Check = Callable[["Run", Moment], Diagnostic | None]
"""Looks at the moment just reached."""
Chooser = Callable[[Decision, str], Option | None]
"""None stops the game there."""


def place_of(state: State) -> str:
    return f"{state.frames[-1].routine}:{state.frames[-1].point}" if state.frames else ""


class Run:
    def __init__(self, rules: Rules, setup: Setup, coverage: Coverage | None = None) -> None:
        self.probe = FuzzProbe(rules.probe.knocked_out if rules.probe else frozenset(), coverage)
        self.rules, self.setup = Rules(rules.engine, self.probe), setup
        self.answers: list[Answer] = []
        self.fired: set[str] = set()
        self.moment: Moment | None = None
        self.choices = 0
        self.has_own_dice = True
        """Whether they all follow from its seed."""
        self._fired_last: frozenset[str] = frozenset()

    def fork(self) -> "Run":
        """The same so far, to be played on with other dice."""
        assert self.moment
        twin = copy(self)
        twin.answers, twin.fired = self.answers.copy(), self.fired.copy()
        return twin

    def game(self, moment: Moment) -> Game:
        return Game(self.rules.program, self.setup, moment)

    def random(self) -> Random:
        """For a check: the same at the same point of the same game."""
        return Random(f"{self.setup.seed}/{self.choices}")

    def play(
        self,
        chooser: Chooser,
        checks: Callable[["Run"], Sequence[Check]],
        dice: history.Dice | None = None,
        picker: Picker | None = None,
    ) -> Failure | None:
        """From where it stands, if it has begun. Raises UnfitError if it cannot begin."""
        self.has_own_dice = dice is None
        thrown = dice or history.seeded(self.setup.seed)

        def rolled(rolling: Rolling, number: int) -> str | None:
            self.answers.append(
                Answer(outcome := thrown(rolling, number) or "", None, str(rolling.site.span))
            )
            return outcome

        def picked(name: str, items: Items) -> Value:
            assert picker
            item = picker(name, items)
            self.setup = evolve(self.setup, picks=(*self.setup.picks, id_among(items, item)))
            return item

        self.probe.begin_move()
        try:
            self.moment = self.moment or self.rules.begin(self.setup, rolled, picker and picked)
            while not (failure := self._checked(self.moment, checks(self))):
                if not (following := self._step(self.moment, chooser, rolled)):
                    return None
                self.moment = following
        except FaultError as fault:
            self._note_fired()
            return self._failure(fault.diagnostic, None)
        return failure

    def _step(self, moment: Moment, chooser: Chooser, dice: history.Dice) -> Moment | None:
        if not (asking := moment.state.pending):
            return None
        decision, place = Decision(moment.state), place_of(moment.state)
        option = decision.options[0] if asking.is_forced else chooser(decision, place)
        if not option:
            return None
        self.choices += not asking.is_forced
        self.answers.append(Answer(option.id, seat(asking.player), place, asking.is_forced))
        self.probe.begin_move(asking.is_forced)
        return history.advance(moment, option, dice, decision)

    def _note_fired(self) -> None:
        self._fired_last = frozenset(self.probe.lately)
        self.fired |= self._fired_last

    def _checked(self, moment: Moment, checks: Sequence[Check]) -> Failure | None:
        self._note_fired()
        scenario = self.setup.scenario
        if self.choices > scenario.most_decisions:
            span = (scenario.length or scenario).span
            label = Label(span, f"it was still going after {self.choices - 1:,} decisions")
            return self._failure(Diagnostic("The game runs on too long", (label,)), None)
        for check in checks:
            if diagnostic := check(self, moment):
                return self._failure(diagnostic, check)
        self.fired |= self.probe.lately
        return None

    def _failure(self, diagnostic: Diagnostic, check: Check | None) -> Failure:
        record = Record(as_saved(self.rules.program, self.setup), tuple(self.answers))
        return Failure(diagnostic, record, check, frozenset(self.fired), self._fired_last)
