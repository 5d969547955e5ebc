"""The commands that look at rules without playing them: list, check and test."""

from collections.abc import Sequence

import click

from chitlang.dsl.library import shipped_games, shipped_mods
from chitlang.interpreter.rules import load
from chitlang.interpreter.runtime.text import plain_id
from chitlang.interpreter.terminal import common
from chitlang.interpreter.terminal.screen import Screen
from chitlang.interpreter.testing import examples


@click.command("list")
@common.reporting
def list_games(as_json: bool) -> None:
    """Show the shipped games, with their scenarios, options and mods."""
    programs = {name: load(name).program for name in shipped_games()}
    if as_json:
        common.print_json(
            [
                {
                    "name": name,
                    "title": program.title,
                    "mods": shipped_mods(name),
                    "scenarios": [
                        {"name": each.name, "players": list(each.players)}
                        for each in program.scenarios.values()
                    ],
                    "options": [field.name for field in program.fields if field.is_option],
                }
                for name, program in programs.items()
            ]
        )
        return
    screen = Screen(common.console())
    for name, program in programs.items():
        screen.say(f"{name}: {program.title}", "bold")
        for scenario in program.scenarios.values():
            seats = " to ".join(map(str, sorted({scenario.players[0], scenario.players[-1]})))
            screen.say(f"  --scenario {scenario.name}: {scenario.about.summary}, {seats} players")
        for field in program.fields:
            if field.is_option:
                screen.say(f"  --set {field.name}={plain_id(field.default)}: {field.about.summary}")
        for mod in shipped_mods(name):
            screen.say(f"  --mod {mod}")


@click.command()
@common.game_argument
@common.mod_option
@common.reporting
def check(game: str, mods: Sequence[str], as_json: bool) -> None:
    """Find every mistake in a game's rules that can be found without playing."""
    program = load(game, mods).program
    if as_json:
        common.print_json({"diagnostics": []})
    else:
        Screen(common.console()).say(f"{program.title}: no mistakes found.")


@click.command()
@common.game_argument
@common.mod_option
@common.reporting
def test(game: str, mods: Sequence[str], as_json: bool) -> None:
    """Run a game's examples, and list the rules that none of them fires."""
    rules = load(game, mods)
    results = examples.run_examples(rules)
    failures = [(result.example, result.failure) for result in results if result.failure]
    passed, unfired = len(results) - len(failures), examples.unfired(rules.program, results)
    if as_json:
        common.print_json(
            {
                "passed": passed,
                "failed": len(failures),
                "failures": [{"example": e.name, **common.as_data(why)} for e, why in failures],
                "rules": len(examples.own_rules(rules.program)),
                "citations": examples.citations(rules.program),
                "unfired": unfired,
                "unpinned": None,
            }
        )
    else:
        screen = Screen(common.console())
        for example, why in failures:
            screen.say(f"Failed: {example}", "bold")
            common.show_error(f"{why}\n", screen.console)
        if unfired:
            screen.say(f"No example fires: {', '.join(unfired)}")
        screen.say(f"{passed} passed, {len(failures)} failed.", "bold")
    if failures:
        raise SystemExit(1)
