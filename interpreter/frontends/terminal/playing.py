"""The commands that play: play, resume and replay."""

import sys
from collections.abc import Sequence
from pathlib import Path
from shlex import quote

import click

from chitlang.dsl.diagnostics import ChitError
from chitlang.dsl.loading.files import shipped_games
from chitlang.interpreter.bots import DEFAULT_BOT, HUMAN, is_seat
from chitlang.interpreter.frontends.terminal import common
from chitlang.interpreter.frontends.terminal.screen import Screen
from chitlang.interpreter.frontends.terminal.session import Session
from chitlang.interpreter.game import Game
from chitlang.interpreter.play import files, saves
from chitlang.interpreter.play.setup import settle
from chitlang.interpreter.rules import Rules, load, replayed, rules_in


@click.command()
@common.game_argument
@common.mod_option
@common.setup_options
@common.seats_option
@click.option(
    "--dice",
    type=click.Choice(["seeded", "manual"]),
    default="seeded",
    help="With manual, you roll real dice and type them in.",
)
@click.option("--save", type=common.PATH, help="A new file to keep the game in.")
@common.reporting
def play(
    game: str,
    mods: Sequence[str],
    scenario: str | None,
    players: int | None,
    seats: list[str],
    seed: int | None,
    options: dict[str, str],
    dice: str,
    save: Path | None,
    as_json: bool,
) -> None:
    """Play a game: you against the computer, or with no terminal the computer alone."""
    rules = load(game, mods)
    if players is None:
        players = max(len(seats), settle(rules.program, scenario, None, {}).players)
    started = rules.start(
        scenario, players, seed, options, "manual" if dice == "manual" else "seeded"
    )
    seats = common.filled(seats or [HUMAN if _has_terminal() else DEFAULT_BOT], players)
    name = rules.program.rulebook.game
    if save or HUMAN in seats or dice == "manual":
        save = _claim(save, name)
    _sit_down(started, seats, save, name, as_json)


@click.command()
@click.argument("file", type=common.PATH, required=False)
@common.seats_option
@click.option(
    "--rules",
    "other_rules",
    metavar="current|GAME",
    help="Replay under today's rules, as far as they agree, and go on in a new file.",
)
@common.mod_option
@click.option(
    "--save", type=common.PATH, help="Go on in this new file, and leave the old one as it is."
)
@common.reporting
def resume(
    file: Path | None,
    seats: list[str],
    other_rules: str | None,
    mods: Sequence[str],
    save: Path | None,
    as_json: bool,
) -> None:
    """Go on with a saved game, or with no FILE the one that you played last."""
    if mods and not other_rules:
        raise click.UsageError("A save holds its own mods. To change them, add --rules current.")
    file = file or _latest_save()
    saved = saves.read(file)
    screen = Screen(common.console(errors=as_json))
    if other_rules:
        rules = _current_rules(saved, other_rules, mods, screen)
        game, fault = replayed(rules, saved, file, bearing=ChitError)
    else:
        game, fault = replayed(rules_in(saved, file), saved, file)
    if fault:
        common.show_error(fault, screen.console)
        screen.say("Play goes on from just before that, in a new file.")
    remembered = [seat if is_seat(seat) else DEFAULT_BOT for seat in saved.seats]
    seats = seats or remembered[: game.players] or [HUMAN if _has_terminal() else DEFAULT_BOT]
    seats = common.filled(seats, game.players)
    target = _claim(save, saved.setup.game) if save or other_rules or fault else file
    _sit_down(game, seats, target, saved.setup.game, as_json)


@click.command()
@click.argument("file", type=common.PATH)
@common.reporting
def replay(file: Path, as_json: bool) -> None:
    """Tell a saved game from the start, as an onlooker saw it. The file is not changed."""
    saved = saves.read(file)
    game, fault = replayed(rules_in(saved, file), saved, file)
    screen = Screen(common.console())
    if not as_json:
        screen.log(game.log())
    if fault:
        raise fault
    game.check_invariants()
    if as_json:
        _print_outcome(game)
    elif game.over:
        screen.result(game)
    else:
        screen.say(f"The game is not over. Go on with: chit resume {quote(str(file))}")


def _has_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def _sit_down(game: Game, seats: list[str], save: Path | None, name: str, as_json: bool) -> None:
    screen = Screen(common.console(errors=as_json))
    screen.console.quiet = as_json and HUMAN not in seats and not game.chance
    table = Session(game, seats, screen, save)
    if HUMAN in seats:
        screen.say(f"{game.title}. Type `help` at any prompt.", "bold")
    try:
        table.play()
    except KeyboardInterrupt:
        screen.say("")
    finally:
        if not table.game.over:
            table.save = table.save or _claim(None, name)
            table.keep()
            farewell = f"The game is saved. Go on with: chit resume {quote(str(table.save))}"
            Screen(common.console(errors=True)).say(farewell)
    if as_json:
        _print_outcome(table.game)


def _print_outcome(game: Game) -> None:
    outcome = {"over": game.over, "winners": game.winners, "decisions": game.decisions}
    common.print_json({**outcome, "digest": game.digest()})


def _latest_save() -> Path:
    if not (found := list((folder := files.saves_folder()).glob("*.json"))):
        raise ChitError(f"There is no saved game in {folder}. Name the file to resume.")
    return max(found, key=lambda file: file.stat().st_mtime)


def _claim(wanted: Path | None, game: str) -> Path:
    if not wanted:
        return files.new_save(files.saves_folder(), game)
    if not files.claim(wanted):
        hint = f"Go on with it by `chit resume {quote(str(wanted))}`, or name a new file."
        raise ChitError(f"`{wanted}` already exists. {hint}")
    return wanted


def _current_rules(saved: saves.Save, game: str, mods: Sequence[str], screen: Screen) -> Rules:
    if game == "current":
        game = saved.setup.game
        if not all(f.name.startswith("rulesets/") for f in saved.rules if f.role == "game") or (
            game not in shipped_games()
        ):
            raise ChitError(f"`{game}` is not a shipped game. Give its folder: --rules FOLDER")
    if (old_mods := [file.name for file in saved.rules if file.role == "mod"]) and not mods:
        screen.say(f"Playing without {', '.join(old_mods)}. To keep a mod, give it with --mod.")
    return load(game, mods, examples=bool(saved.setup.position))
