"""Loads rules, and starts or resumes games under them."""

import secrets
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, Literal

from attrs import evolve

from chitlang.dsl.checking.checker import check
from chitlang.dsl.diagnostics import ChitError, RulesError, suggestion
from chitlang.dsl.library import Location, Rulebook, gather
from chitlang.interpreter import history, saves
from chitlang.interpreter.decisions import IllegalChoiceError
from chitlang.interpreter.engine import Engine, Listener
from chitlang.interpreter.game import Game, dice_for, mover
from chitlang.interpreter.runtime.pauses import Asking, Rolling
from chitlang.interpreter.runtime.things import seat
from chitlang.interpreter.setup import Setup, SetupError, opening_state, settle


class Rules:
    """A checked game, ready to be played any number of times."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self.program = engine.program

    def start(
        self,
        scenario: str | None = None,
        players: int | None = None,
        seed: int | None = None,
        options: Mapping[str, Any] | None = None,
        dice: Literal["seeded", "manual"] = "seeded",
    ) -> Game:
        if dice not in ("seeded", "manual"):
            raise SetupError(f"Dice are `seeded` or `manual`, not `{dice}`.")
        if seed is not None and not isinstance(seed, int):
            raise SetupError(f"A seed is a whole number, not `{seed}`.")
        setup = evolve(
            settle(self.program, scenario, players, options or {}),
            seed=secrets.randbits(128) if seed is None else int(seed),
            manual_dice=dice == "manual",
        )
        return Game(self.engine, setup, self._begin(setup, dice_for(setup)))

    def _begin(self, setup: Setup, dice: history.Dice) -> history.Moment:
        return history.begin(opening_state(self.engine, setup), setup.scenario.routine, dice)

    def traced(self, listener: Listener) -> "Rules":
        """The same rules, telling the listener of each rule as it takes effect."""
        return Rules(Engine(self.program, self.engine.knocked_out, listener))

    def without(self, *names: str) -> "Rules":
        """The same rules less some, by name, or less single clauses, by key. Nothing is reread."""
        known = {*self.program.rules, *(clause.key for clause in self.program.clauses)}
        for name in names:
            if name not in known:
                raise ChitError(f"There is no rule `{name}`. {suggestion(name, known)}".strip())
        return Rules(Engine(self.program, self.engine.knocked_out | {*names}, self.engine.listener))

    def replay(self, save: saves.Save, path: Location) -> Iterator[Game]:
        """The saved game at its start, and after each answer. The last is where it was left."""
        heading = save.setup
        try:
            setup = settle(self.program, heading.scenario, heading.players, heading.options)
            setup = evolve(setup, seed=int(heading.seed), manual_dice=heading.dice == "manual")
        except (SetupError, ValueError) as error:
            raise saves.damaged(path, "setup", str(error)) from None
        remaining = deque(save.moves)

        def dice(rolling: Rolling, number: int) -> str | None:
            if remaining and not setup.manual_dice:
                return take(None)
            return dice_for(setup)(rolling, number)

        def take(asked_of: int | None) -> str:
            move = remaining.popleft()
            if move.by != mover(asked_of):
                raise differs(f"`{move.id}` is by {move.by}, but the rules ask {mover(asked_of)}")
            return move.id

        def differs(problem: str) -> saves.SaveError:
            entry = f"moves[{len(save.moves) - len(remaining) - 1}]"
            return saves.SaveError(f"`{path}` parts from the rules at {entry}: {problem}")

        try:
            moment = self._begin(setup, dice)
            yield Game(self.engine, setup, moment)
            while remaining:
                pending = moment.state.pending
                asked_of = seat(pending.player) if isinstance(pending, Asking) else None
                answer = take(asked_of) if pending else remaining.popleft().id
                moment = history.advance(moment, answer, dice)
                yield Game(self.engine, setup, moment)
        except IllegalChoiceError as error:
            raise differs(str(error)) from None


@lru_cache(maxsize=8)
def _engine(rulebook: Rulebook) -> Engine:
    return Engine(check(rulebook))


def load(game: Location, mods: Sequence[Location] = ()) -> Rules:
    """A game is a shipped name, a folder or one file. A mod is a shipped name or a file."""
    return Rules(_engine(gather(game, mods)))


def rules_in(save: saves.Save, path: Location) -> Rules:
    if not any(file.name == "stdlib/prelude.chit" for file in save.rules):
        raise saves.damaged(path, "rules", "the standard library is missing")
    try:
        return Rules(_engine(save.rulebook))
    except RulesError as error:
        raise saves.damaged(path, "rules", error.diagnostics[0].message) from None


def resume(path: Location) -> Game:
    """Open a saved game, under the rules that it was played with."""
    save = saves.read(path)
    return deque(rules_in(save, path).replay(save, path), maxlen=1)[0]
