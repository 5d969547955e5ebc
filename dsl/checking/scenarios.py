"""Checks scenarios, and the examples that are set in them."""

from collections.abc import Iterable
from typing import Any

from attrs import evolve

from chitlang.dsl import limits
from chitlang.dsl.checking.census import Census
from chitlang.dsl.checking.definitions import SCRIPT, Definitions, entry
from chitlang.dsl.diagnostics import mistake, refusal
from chitlang.dsl.program import PICKER, Example, Scenario, as_typed
from chitlang.dsl.source import Source
from chitlang.dsl.syntax import declarations as d
from chitlang.dsl.syntax import expressions as x
from chitlang.dsl.syntax.statements import ForAny

_DEFAULT_SCENARIO = "basic"


def check_scenarios(census: Census, definitions: Definitions) -> dict[str, Scenario]:
    """The first is the default: the one named `basic`, or else the first by name."""
    linked, found = census.linked, {}
    if not (linked.scenarios or linked.has_syntax_errors):
        hint = 'Add one, starting: scenario basic "The basic game":'
        linked.report.add(refusal("This game has no scenario", hint))
    for name in sorted(linked.scenarios, key=lambda name: (name != _DEFAULT_SCENARIO, name)):
        with linked.report.collecting():
            found[as_typed(name)] = _scenario(linked.scenarios[name], census, definitions)
    return found


def _scenario(written: d.Scenario, census: Census, definitions: Definitions) -> Scenario:
    linked, name = census.linked, written.name
    bodies = [written, *(each for each in linked.extensions if each.name == name)]
    members = [member for body in bodies for member in body.members]
    for member in members:
        if isinstance(member, d.Field | d.InPlay):
            raise mistake("Out of place", member.span, "this belongs in a kind")
    seats = [member for member in members if isinstance(member, d.Players)]
    plays = [member for member in members if isinstance(member, d.MainPlay)]
    if not (seats and plays):
        cause = "a scenario has a line such as `players 2 to 4`, and a `play:` block"
        raise mistake("Unfinished scenario", name.span, cause)
    players = linked.prevailing(seats, "Two numbers of players")
    if not 1 <= players.fewest <= players.most <= limits.PLAYERS:
        raise mistake("Impossible table", players.span, f"a game seats 1 to {limits.PLAYERS}")
    body = linked.prevailing(plays, "Two ways to play").body
    routine = definitions.add(f"scenario {name.text}", entry(written), (), body)
    options = _options((each for each in members if isinstance(each, x.Setting)), census)
    seating = range(players.fewest, players.most + 1)
    lengths = [member for member in members if isinstance(member, d.Lasts)]
    length = linked.prevailing(lengths, "Two lengths") if lengths else None
    typed = as_typed(name.text)
    return Scenario(typed, written.about, name.span, seating, routine, options, length)


def _options(settings: Iterable[x.Setting], census: Census) -> dict[str, Any]:
    known = {name: field for name, field in census.kinds.variables.items() if field.is_option}
    rivals: dict[str, list[x.Setting]] = {}
    for setting in settings:
        if isinstance(census.linked.terms.get(setting.name.text), d.Value):
            hint = 'Set it in a rule here, under a line such as: rule its_name "What it does":'
            raise mistake("Not an option", setting.name.span, "this is a value", hint=hint)
        if setting.name.text not in known:
            raise census.linked.unknown(setting.name, "option", known)
        rivals.setdefault(setting.name.text, []).append(setting)
    return {
        name: census.constants.of(
            census.linked.prevailing(given, f"Two settings of `{name}`").value, known[name].type
        )
        for name, given in rivals.items()
    }


def check_examples(
    census: Census, definitions: Definitions, scenarios: dict[str, Scenario], only: Source | None
) -> tuple[Example, ...]:
    linked, found = census.linked, []
    wanted_ones = (each for each in linked.examples.values() if only in (None, each.span.source))
    for written in sorted(wanted_ones, key=lambda e: (e.span.source.name, e.span.start)):
        name = f"{written.word} {written.name.text}"
        picks = tuple(each.span for each in written.body if isinstance(each, ForAny))
        picks = () if written.word == "example" else picks
        routine = definitions.add(
            name, entry(written, name), (), written.body, evolve(SCRIPT, picks=picks)
        )
        definitions.routines[name] = evolve(definitions.routines[name], parameters=(PICKER.name,))
        given = written.given or d.Given(written.span, None, None, ())
        if given.scenario and given.scenario.text in linked.removed:
            continue
        with linked.report.collecting():
            chosen = given.scenario and linked.find(linked.scenarios, given.scenario, "scenario")
            wanted = as_typed(chosen.name.text) if chosen else next(iter(scenarios), "")
            scenario = scenarios.get(wanted)
            if not scenario:
                continue  # Its errors are already reported.
            if given.players is not None and given.players not in scenario.players:
                cause = f"`{scenario.name}` is not for {given.players} players"
                raise mistake("Impossible table", given.span, cause)
            found.append(
                Example(
                    name=written.about.summary,
                    about=written.about,
                    span=written.name.span,
                    sort=written.word,
                    whole=written.span,
                    body_start=written.body[0].span.start,
                    picks=picks,
                    scenario=scenario,
                    players=given.players,
                    options=_options(given.options, census),
                    routine=routine,
                )
            )
    return tuple(found)
