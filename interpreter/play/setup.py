"""What is settled before play: the scenario, the players, the options and the dice."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from attrs import evolve, frozen

from chitlang.dsl import types
from chitlang.dsl.diagnostics import ChitError, suggestion
from chitlang.dsl.program import Example, Program, Scenario, as_typed
from chitlang.dsl.things import Field, Thing
from chitlang.dsl.values import Value, plain_id, plain_values, type_of
from chitlang.interpreter.compiler.engine import Engine
from chitlang.interpreter.play.saves import SavedSetup
from chitlang.interpreter.runtime.probe import Probe
from chitlang.interpreter.runtime.state import State
from chitlang.interpreter.runtime.things import admit

_MOST_LISTED = 20


class SetupError(ChitError):
    """The game cannot be started as asked."""


@frozen
class Setup:
    scenario: Scenario
    players: int
    options: Mapping[str, Value]
    seed: int = 0
    manual_dice: bool = False
    position: Example | None = None
    """A generated position to start from, in place of the scenario's own set-up."""
    picks: tuple[str, ...] = ()
    inherited_dice: int = 0
    seats: tuple[str, ...] = ()
    """Who played each, as a save had it."""


def settle(
    program: Program, scenario: str | None, players: int | None, options: Mapping[str, Any]
) -> Setup:
    """An option may be given as its value, or as the text that a person would type."""
    name = next(iter(program.scenarios)) if scenario is None else as_typed(scenario)
    if name not in program.scenarios:
        raise _unknown("scenario", name, list(program.scenarios))
    chosen = program.scenarios[name]
    seats = chosen.players
    if players is not None and players not in seats:
        allowed = f"{seats[0]} to {seats[-1]}" if len(seats) > 1 else seats[0]
        raise SetupError(f"The scenario `{name}` is for {allowed} players, not {players}.")
    known = {field.name: field for field in program.fields if field.is_option}
    values = {name: field.default for name, field in known.items()} | dict(chosen.options)
    for option, given in options.items():
        if option not in known:
            raise _unknown("option", option, list(known))
        values[option] = _option_value(program, known[option], given)
    return Setup(chosen, players or seats[0], values)


def _unknown(what: str, name: str, known: list[str]) -> SetupError:
    others = f"This game has: {', '.join(known)}." if known else "This game has none."
    return SetupError(f"There is no {what} `{name}`. {suggestion(name, known) or others}")


def choices_for(program: Program, option: Field) -> list[str]:
    """The things that it can be, if they are few."""
    things = [t.name for t in program.things.values() if types.fits(t.type, option.type)]
    return things if len(things) < _MOST_LISTED else []


def _option_value(program: Program, option: Field, given: Any) -> Any:
    for reading in _readings(program, given, option.type):
        if types.fits(type_of(reading), option.type):
            return reading
    things = choices_for(program, option)
    wanted = f"one of: {', '.join(things)}" if things else types.a(option.type)
    raise SetupError(f"The option `{option.name}` cannot be `{given}`. It is {wanted}.")


def _readings(program: Program, given: Any, wanted: types.Type) -> list[Any]:
    if isinstance(wanted, types.ListOf) and isinstance(given, str | list | tuple):
        parts = given if not isinstance(given, str) else [] if given == "none" else given.split("+")
        items = [_readings(program, part, wanted.item) for part in parts]
        fitting = [[r for r in each if types.fits(type_of(r), wanted.item)] for each in items]
        return [tuple(each[0] for each in fitting)] if all(fitting) else []
    if not isinstance(given, str):
        return [given] if given is None or isinstance(given, int | Fraction | Thing) else []
    word = given.strip().lower()
    things = [program.things[word]] if word in program.things else []
    return [*things, *plain_values(word), given]


def _as_text(value: Value) -> object:
    return list(map(_as_text, value)) if isinstance(value, tuple) else plain_id(value)


def as_saved(program: Program, setup: Setup) -> SavedSetup:
    return SavedSetup(
        program.rulebook.game,
        setup.scenario.name,
        setup.players,
        {name: _as_text(value) for name, value in sorted(setup.options.items())},
        str(setup.seed),
        "manual" if setup.manual_dice else "seeded",
        setup.position.name if setup.position else "",
        list(setup.picks),
        setup.inherited_dice,
    )


def from_saved(program: Program, saved: SavedSetup) -> Setup:
    positions = {each.name: each for each in program.examples if each.sort == "position"}
    if saved.position and saved.position not in positions:
        raise _unknown("position", saved.position, list(positions))
    return evolve(
        settle(program, saved.scenario, saved.players, saved.options),
        seed=int(saved.seed),
        manual_dice=saved.dice == "manual",
        position=positions.get(saved.position),
        picks=tuple(saved.picks),
        inherited_dice=saved.inherited_dice,
    )


def for_example(program: Program, example: Example) -> Setup:
    setup = settle(program, example.scenario.name, example.players, {})
    return evolve(setup, options={**setup.options, **example.options})


def opening_state(engine: Engine, setup: Setup, probe: Probe[State] | None) -> State:
    program = engine.program
    state = State(engine, setup.scenario.name, engine.opening_columns, engine.opening_absent)
    state.probe = probe
    for field in program.fields:
        if field.is_option:
            state.store(field, None, setup.options[field.name])
    for seat in range(1, setup.players + 1):
        printed = program.player.printed | {"seat": seat}
        name, title = f"player_{seat}", f"Player {seat}"
        player = evolve(program.player, name=name, title=title, printed=printed, serial=seat)
        admit(state, player.settle())
    return state
