"""Opens a saved game, by playing it again."""

from collections.abc import Iterator
from contextlib import suppress
from copy import copy
from functools import partial
from typing import NamedTuple

from attrs import evolve

from chitlang.dsl.diagnostics import ChitError, RulesError
from chitlang.dsl.loading.files import Location
from chitlang.dsl.rulebook import Rulebook
from chitlang.interpreter.compiler.building import building
from chitlang.interpreter.compiler.engine import Engine
from chitlang.interpreter.game import Game, dice_for
from chitlang.interpreter.play import saves
from chitlang.interpreter.play.amendments import Amendment
from chitlang.interpreter.play.decisions import IllegalChoiceError
from chitlang.interpreter.play.differences import difference
from chitlang.interpreter.play.history import RefusedError
from chitlang.interpreter.play.replaying import Replay
from chitlang.interpreter.play.rounds import Standing, main_line
from chitlang.interpreter.play.scripts import UnfitError
from chitlang.interpreter.play.setup import SetupError, from_saved
from chitlang.interpreter.rules import Rules, rules_from
from chitlang.interpreter.runtime.faults import FaultError
from chitlang.interpreter.runtime.probe import Probe


class Replayed(NamedTuple):
    game: Game
    trouble: ChitError | None
    """Why it goes no further, if it stops short."""
    stray_dice: list[int]
    """Those that did not come from the seed, counted from 1."""


def resume(path: Location) -> Game:
    """Open a saved game, under the rules that it was played with."""
    game, trouble, _ = replayed(saves.read(path), path)
    if trouble:
        raise trouble
    return game


@building()
def replayed(save: saves.Save, path: Location, other: Rules | None = None) -> Replayed:
    """A save from `chit fuzz` may end in a fault. Other rules stop at a step that differs."""
    run = Run(save, path, other)
    reached, trouble = None, None
    try:
        for reached in run.compared_with(Run(save, path, None)) if other else run:  # noqa: B007
            pass
    except ChitError as error:
        if not (reached and (other or isinstance(error, FaultError))):
            raise
        trouble = error
    assert reached
    setup, strays = run.setup, run.replay.stray_dice
    if strays and (other or save.format < 2):
        setup = evolve(setup, inherited_dice=min(strays[-1], main_line(reached).rolls))
    strays = [each for each in strays if each > setup.inherited_dice]
    return Replayed(Game(run.rules.program, setup, reached), trouble, strays)


def _engine_for(path: Location, rulebook: Rulebook) -> Engine:
    if not any(module.source.name == "stdlib/prelude.chit" for module in rulebook.modules):
        raise saves.damaged(path, "rules", "the standard library is missing")
    try:
        return rules_from(rulebook).engine
    except RulesError as error:
        raise saves.damaged(path, "rules", error.diagnostics[0].message) from None


class Run:
    """One playing of a save, under its own rules or others."""

    def __init__(self, save: saves.Save, path: Location, other: Rules | None) -> None:
        own, self._path = partial(_engine_for, path), path
        self.rules = other or Rules(own(save.rulebook))
        if save.setup.checks_laws:
            probe = copy(self.rules.probe) or Probe()
            probe.checks_laws = True
            self.rules = Rules(self.rules.engine, probe)
        try:
            self.setup = evolve(from_saved(self.rules.program, save.setup), seats=tuple(save.seats))
        except SetupError as error:
            raise saves.damaged(path, "setup", str(error)) from None
        self.replay = Replay(save, path, dice_for(self.setup), None if other else own)

    def __iter__(self) -> Iterator[Standing]:
        """The game at its start, and after each answer or change."""
        replay = self.replay
        try:
            yield (standing := replay.settled(self.rules.begin(self.setup, replay.dice)))
            while replay.remaining:
                yield (standing := replay.step(standing))
        except (IllegalChoiceError, RulesError, RefusedError) as error:
            raise replay.differs(getattr(error, "reason", str(error))) from None
        except UnfitError:
            cause = "starts from a position that these rules lack"
            raise saves.SaveError(f"`{self._path}` {cause}.") from None

    def compared_with(self, original: "Run") -> Iterator[Standing]:
        """Where the original rules broke down, there is nothing to compare with."""
        olds, was, now = iter(original), None, None
        for standing in self:
            before, now = now, main_line(standing).state
            with suppress(FaultError, StopIteration):
                old = main_line(next(olds))
                earlier, was = was, old.state
                is_amended = isinstance(old.change, Amendment) and before is now
                if not is_amended and (differs := difference((earlier, was), (before, now))):
                    raise self.replay.differs(differs)
            yield standing
