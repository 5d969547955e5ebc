"""Loads rules, and starts games under them."""

import secrets
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import count
from typing import Any, Literal

from chitlang.dsl.checking.checker import check
from chitlang.dsl.diagnostics import ChitError, RulesError, suggestion
from chitlang.dsl.loading.files import Location
from chitlang.dsl.loading.library import gather, with_mods
from chitlang.dsl.program import Program
from chitlang.dsl.rulebook import Rulebook
from chitlang.dsl.values import Items, Value, id_among, ids_of
from chitlang.interpreter.bulk.orders import Lineup, Playouts
from chitlang.interpreter.compiler.building import building
from chitlang.interpreter.compiler.engine import Engine
from chitlang.interpreter.compiler.python.writing import Mode
from chitlang.interpreter.game import Game, dice_for
from chitlang.interpreter.play import history, rounds
from chitlang.interpreter.play.saves import for_play
from chitlang.interpreter.play.scripts import Picker, UnfitError, run_script
from chitlang.interpreter.play.setup import Setup, SetupError, opening_state, settle
from chitlang.interpreter.runtime import machine
from chitlang.interpreter.runtime.probe import Listener, Probe
from chitlang.interpreter.runtime.state import State


class Rules:
    """A checked game, ready to be played any number of times."""

    def __init__(self, engine: Engine, probe: Probe[State] | None = None) -> None:
        self.engine, self.probe = engine.in_mode(Mode.TRACED if probe else Mode.PLAIN), probe
        self.program = engine.program
        self._last_start: tuple[object, Setup, history.Moment] | None = None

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
        usual, opening = self._usual_start(scenario, players, options or {})
        seed = secrets.randbits(128) if seed is None else int(seed)
        setup = Setup(usual.scenario, usual.players, usual.options, seed, dice == "manual")
        thrown = dice_for(setup)
        return Game(self.program, setup, rounds.settled(history.begin(opening, thrown), thrown))

    def playouts(
        self,
        games: int,
        seed: int,
        seats: Sequence[str] = (),
        scenario: str | None = None,
        players: int | None = None,
        options: Mapping[str, Any] | None = None,
    ) -> Playouts:
        """Many games between computer players. A seat that is not named plays at random."""
        from chitlang.interpreter.series import Series  # Slow to load, and most play needs none.

        if not (isinstance(games, int) and games >= 0 and isinstance(seed, int)):
            raise SetupError("The number of games and the seed are whole numbers.")
        usual = settle(self.program, scenario, players, options or {}).players
        players = players or max(usual, len(seats))
        if len(seats) > players:
            raise SetupError(f"{len(seats)} seats are named, for a game of {players}.")
        opening = self.start(scenario, players, 0, options, dice="manual")
        bots = (*seats, *["random"] * (players - len(seats)))
        return Series(opening, seed, [Lineup(bots, ((),) * players)]).tally(games)

    def _usual_start(
        self, scenario: str | None, players: int | None, options: Mapping[str, Any]
    ) -> tuple[Setup, history.Moment]:
        """All that comes before the first die is the same each time, so the last one is kept."""
        asked = repr((scenario, players, options)) if options else (scenario, players)
        last = self._last_start
        if self.probe or not last or last[0] != asked:
            setup = settle(self.program, scenario, players, options)
            last = self._last_start = asked, setup, self._opening(setup, None)
        last[2].state.share_answers(self.engine.memo.count)
        return last[1], last[2]

    def begin(
        self, setup: Setup, dice: history.Dice, picker: Picker | None = None
    ) -> history.Moment:
        return history.begin(self._opening(setup, picker), dice)

    def _opening(self, setup: Setup, picker: Picker | None) -> history.Moment:
        """A position's picks are the set-up's, unless a picker makes them."""
        made = list(setup.picks)

        def start(state: State) -> None:
            places = count()

            def pick(name: str, items: Items) -> Value:
                if (place := next(places)) == len(made) and picker:
                    made.append(id_among(items, picker(name, items)))
                for id_, item in zip(ids_of(items), items, strict=True):
                    if [id_] == made[place : place + 1]:
                        return item
                raise UnfitError

            if setup.position:
                run_script(state, setup.position, pick)
            else:
                machine.start(
                    state, lambda: state.engine.function(setup.scenario.routine)(state, 0)
                )

        return history.opening(opening_state(self.engine, setup, self.probe), start)

    def traced(self, listener: Listener) -> "Rules":
        """The same rules, telling the listener of each clause and step as it takes effect."""
        return Rules(self.engine, Probe(listener, (self.probe or Probe()).knocked_out))

    def without(self, *names: str) -> "Rules":
        """The same, less some rules or steps by name, or clauses by key. Nothing is reread."""
        program, probe = self.program, self.probe or Probe()
        for name in names:
            if name.partition("/")[0] not in program.rules and name not in program.occasions:
                hint = suggestion(name, program.rules)
                raise ChitError(f"There is no rule `{name}`. {hint}".strip())
        return Rules(self.engine, Probe(probe.listener, probe.knocked_out | {*names}))


@lru_cache(maxsize=16)
@building()
def _engine(rulebook: Rulebook) -> Engine:
    return Engine(check(rulebook))


def rules_from(rulebook: Rulebook) -> Rules:
    return Rules(_engine(rulebook))


@building()
def load(game: Location, mods: Sequence[Location] = (), examples: bool = False) -> Rules:
    """A game is a shipped name, a folder or one file. A mod is a shipped name or a file.

    Examples, properties and positions are read only if asked for.
    """
    rules = rules_from(gather(game, mods, examples))
    if rules.program.lints:
        raise RulesError(rules.program.lints)
    return rules


@building()
def load_onto(program: Program, mods: Sequence[Location]) -> Rules:
    """Rules that may be known only from a save, with more mods. Only those are linted."""
    rules = rules_from(with_mods(for_play(program.rulebook), mods))
    if lints := [each for each in rules.program.lints if each not in program.lints]:
        raise RulesError(lints)
    return rules
