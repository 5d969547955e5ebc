"""The commands that look at rules without playing them: list, check and why."""

from collections.abc import Sequence
from pathlib import Path

import click

from chitlang.dsl.checking.dead_clauses import dead_clauses
from chitlang.dsl.checking.early_clauses import early_clauses
from chitlang.dsl.diagnostics import ChitError
from chitlang.dsl.loading.catalogue import (
    shipped_games,
    shipped_mods,
    shipped_systems,
    system_of,
    system_title,
)
from chitlang.dsl.values import plain_id
from chitlang.interpreter.frontends.drawing.names import unknown_drawings
from chitlang.interpreter.frontends.terminal import common
from chitlang.interpreter.frontends.terminal.screen import Screen
from chitlang.interpreter.play import saves
from chitlang.interpreter.resuming import replayed
from chitlang.interpreter.rules import load


@click.command("list")
@common.reporting
def list_games(as_json: bool) -> None:
    """Show the shipped games, with their scenarios, options and mods; and the systems."""
    programs = {name: load(name).program for name in shipped_games()}
    if as_json:
        common.print_json(
            [
                {
                    "name": name,
                    "title": program.title,
                    "system": system_of(program.rulebook),
                    "mods": list(shipped_mods(name)),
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
        system = system_of(program.rulebook)
        screen.say(f"{name}: {program.title}" + f", on {system}" * bool(system), "bold")
        for scenario in program.scenarios.values():
            seats = " to ".join(map(str, sorted({scenario.players[0], scenario.players[-1]})))
            own = "".join(f", {n}={plain_id(value)}" for n, value in scenario.options.items())
            about = f"{scenario.about.summary}, {seats} players{own}"
            screen.say(f"  --scenario {scenario.name}: {about}")
        for field in program.fields:
            if field.is_option:
                screen.say(f"  --set {field.name}={plain_id(field.default)}: {field.about.summary}")
        for mod, title in shipped_mods(name).items():
            screen.say(f"  --mod {mod}: {title}")
    screen.say("Systems, for `chit new game NAME --system SYSTEM`", "bold")
    for name in shipped_systems():
        screen.say(f"  {name}: {system_title(name)}")


@click.command()
@common.game_argument
@common.mod_option
@common.reporting
def check(game: str, mods: Sequence[str], as_json: bool) -> None:
    """Find every mistake in a game's rules that can be found without playing."""
    program = load(game, mods, examples=True).program
    # The rules must stand without their examples too.
    plain = load(game, mods)
    dead, undrawn = dead_clauses(plain.program), unknown_drawings(plain.engine)
    late = early_clauses(plain.program)
    if as_json:
        warnings = [
            {**common.as_data(each), "severity": "warning"} for each in (*dead, *late, *undrawn)
        ]
        common.print_json({"diagnostics": [], "warnings": warnings})
        return
    screen = Screen(common.console())
    for each in (*dead, *late, *undrawn):
        common.show_error(f"warning:{str(each).removeprefix('error:')}\n", screen.console)
    buts = [f"{len(dead)} clause{'s' * (len(dead) > 1)} can never apply"] * bool(dead)
    buts += [f"{len(late)} clause{'s' * (len(late) > 1)} may come too late"] * bool(late)
    buts += [f"{len(undrawn)} name{'s' * (len(undrawn) > 1)} cannot be drawn"] * bool(undrawn)
    screen.say(f"{program.title}: no mistakes found{', but ' * bool(buts)}{' and '.join(buts)}.")


@click.command(context_settings={"ignore_unknown_options": True})  # So that -1 is a figure.
@click.argument("file", type=common.PATH)
@click.argument("question", nargs=-1)
@click.option(
    "--player", type=int, help="Ask as this seat, from 1. The default is whoever is to play."
)
@click.option("--referee", is_flag=True, help="Ask as one who sees every secret.")
@common.reporting
def why(
    file: Path, question: Sequence[str], player: int | None, referee: bool, as_json: bool
) -> None:
    """Explain something about a saved game.

    \b
    chit why FILE not OPTION        every rule that forbids it
    chit why FILE NAME THING ...    how a value or a permission is worked out
    chit why FILE ways EVENT        every way into it, and what each is exempt from
    chit why FILE WORDS             what led to that line of the log
    """
    saved = saves.read(file)
    game = replayed(saved, file).game
    if player is not None and not 1 <= player <= game.players:
        raise ChitError(f"There is no player {player}: the seats are 1 to {game.players}.")
    to_play = game.decision.player if game.decision else 0
    seat = player - 1 if player else None if referee or game.over else to_play
    answer = game.why(" ".join(question), seat)
    if as_json:
        common.print_json(answer.as_data())
    else:
        Screen(common.console()).explanation(answer)
