"""What the game tells a new player: how to play, and about each scenario."""

from collections.abc import Sequence
from functools import partial
from itertools import groupby
from typing import Any

from attrs import frozen

from chitlang.dsl.program import Scenario
from chitlang.dsl.values import plain_id
from chitlang.interpreter import FaultError
from chitlang.interpreter.compiler.engine import Engine
from chitlang.interpreter.play.setup import opening_state, settle
from chitlang.interpreter.secrecy.sight import Sight


@frozen
class Introduction:
    scenario: Scenario
    players: str
    text: str
    how_to_win: tuple[tuple[str, str], ...]
    """Each wording, after the numbers of players that it is for, if there are several."""
    settings: tuple[tuple[str, str], ...]
    """The options to which it gives a default of its own."""


@frozen
class Lesson:
    heading: str
    text: str


def lessons(engine: Engine) -> list[Lesson]:
    first = next(iter(engine.program.scenarios.values()))
    paragraphs = _said(engine, first, "how_to_play", first.players[0]) or []
    return [Lesson(*each.partition(". ")[::2]) for each in paragraphs]


def introductions(engine: Engine) -> list[Introduction]:
    return [_introduction(engine, each) for each in engine.program.scenarios.values()]


def _in_words(players: Sequence[int]) -> str:
    lowest = f"{players[0]} to " if players[1:] else ""
    return f"{lowest}{players[-1]} player{'s' * (players[-1] > 1)}"


def _said(engine: Engine, scenario: Scenario, question: str, players: int) -> Any:
    """To an onlooker, before any set-up."""
    state = opening_state(engine, settle(engine.program, scenario.name, players, {}), None)
    try:
        return Sight(state, None).look(question) if engine.program.has_guidance else ""
    except FaultError:  # It may speak of what the set-up brings.
        return ""


def _introduction(engine: Engine, scenario: Scenario) -> Introduction:
    said = partial(_said, engine, scenario)
    runs = [(text, [*run]) for text, run in groupby(scenario.players, partial(said, "how_to_win"))]
    ways = tuple((_in_words(run) if runs[1:] else "", text) for text, run in runs if text)
    options = (f for f in engine.program.fields if f.is_option and f.name in scenario.options)
    settings = tuple(
        (each.about.summary or each.name, plain_id(scenario.options[each.name])) for each in options
    )
    text = said("introduction", scenario.players[0])
    return Introduction(scenario, _in_words(scenario.players), text, ways, settings)
