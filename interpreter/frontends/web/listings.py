"""What the start page says of a game's scenarios, and of a save."""

from contextlib import suppress
from datetime import datetime
from pathlib import Path

from chitlang.dsl import types
from chitlang.dsl.diagnostics import ChitError
from chitlang.dsl.options import options_by_scenario
from chitlang.dsl.program import Program, Scenario
from chitlang.dsl.things import Field
from chitlang.dsl.values import plain_id
from chitlang.interpreter.frontends.drawing.looks import Data
from chitlang.interpreter.frontends.web import seatings
from chitlang.interpreter.play import saves
from chitlang.interpreter.play.setup import choices_for, opening_state, settle
from chitlang.interpreter.rules import Rules
from chitlang.interpreter.secrecy.sight import Sight


def of_rules(rules: Rules) -> Data:
    options = options_by_scenario(program := rules.program)
    scenarios = [
        {
            "name": scenario.name,
            "title": scenario.about.summary or scenario.name,
            "introduction": _introduction(rules, scenario),
            "players": list(scenario.players),
            "options": [_option(program, scenario, each) for each in options[scenario.name]],
        }
        for scenario in program.scenarios.values()
    ]
    return {"title": program.title, "has_goals": program.has_goals, "scenarios": scenarios}


def _introduction(rules: Rules, scenario: Scenario) -> str:
    with suppress(ChitError):
        if rules.program.has_guidance:
            setup = settle(rules.program, scenario.name, None, {})
            return Sight(opening_state(rules.engine, setup, None), None).words("introduction")
    return ""


def _option(program: Program, scenario: Scenario, field: Field) -> Data:
    return {
        "name": field.name,
        "title": field.about.summary or program.in_words(field.name),
        "is_switch": field.type == types.YES_NO,
        "choices": [[name, program.in_words(name)] for name in choices_for(program, field)],
        "value": plain_id(scenario.options.get(field.name, field.default)),
    }


def of_save(file: Path) -> Data | None:
    with suppress(ChitError, OSError):
        saved, seating = saves.read(file), seatings.read(file)
        # A game that has gone on at the terminal has left the table's notes behind.
        notes = seating if seating and seating.seats == saved.seats else None
        return {
            "name": file.name,
            "game": saved.setup.game,
            "scenario": (notes and notes.scenario) or saved.setup.scenario,
            "mods": [Path(each.name).stem for each in saved.rules if each.role == "mod"],
            "seats": saved.seats,
            "sides": notes.sides if notes else [],
            "progress": notes.progress if notes else "",
            "moves": len(saved.moves),
            "when": f"{datetime.fromtimestamp(file.stat().st_mtime):%Y-%m-%d %H:%M}",
        }
    return None
