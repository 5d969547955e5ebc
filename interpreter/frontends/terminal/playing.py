"""The commands that play: play, resume and replay."""

import sys
from collections.abc import Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from shlex import quote

import click

from chitlang.dsl.diagnostics import ChitError
from chitlang.dsl.loading.catalogue import shipped_games
from chitlang.interpreter.bots import DEFAULT_BOT, HUMAN, is_seat
from chitlang.interpreter.frontends.discretion import as_told, may_be_told
from chitlang.interpreter.frontends.terminal import common
from chitlang.interpreter.frontends.terminal.screen import Screen
from chitlang.interpreter.frontends.terminal.session import Session
from chitlang.interpreter.game import Game
from chitlang.interpreter.play import files, saves
from chitlang.interpreter.play.amendments import remarks
from chitlang.interpreter.play.setup import settle
from chitlang.interpreter.resuming import replayed
from chitlang.interpreter.rules import Rules, load, load_onto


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
    file = _claim(save, name) if save or HUMAN in seats or dice == "manual" else None
    _sit_down(started, seats, file, as_json)


@click.command()
@click.argument("file", type=common.PATH, required=False)
@common.seats_option
@click.option(
    "--rules",
    "other_rules",
    metavar="current|GAME",
    help="Today's rules. The game is replayed under them as far as they agree, into a new file.",
)
@common.mod_option
@click.option(
    "--from-now", is_flag=True, help="Put the --mod or --rules in force from here, with no replay."
)
@click.option(
    "--save", type=common.PATH, help="Go on in this new file, and leave the old one as it is."
)
@common.reporting
def resume(
    file: Path | None,
    seats: list[str],
    other_rules: str | None,
    mods: Sequence[str],
    from_now: bool,
    save: Path | None,
    as_json: bool,
) -> None:
    """Go on with a saved game, or with no FILE the one that you played last."""
    if mods and not (other_rules or from_now):
        raise click.UsageError(
            "A save holds its own mods. Add --from-now to bring this one in from here, "
            "or --rules current to replay the game with it."
        )
    if from_now and not (mods or other_rules):
        raise click.UsageError("--from-now needs the new rules: give --mod or --rules.")
    file, screen = file or _latest_save(), Screen(common.console(errors=as_json))
    is_replayed = other_rules and not from_now
    with ExitStack() as held:
        target = None if save or is_replayed else held.enter_context(files.held(file))
        saved = saves.read(file)
        rules = _current_rules(saved, other_rules, mods, screen) if other_rules else None
        game, fault, _ = replayed(saved, file, rules if is_replayed else None)
        if fault:
            common.show_error(fault, screen.console)
            screen.say("Play goes on from just before that, in a new file.")
        if from_now:
            _amend(game, rules or load_onto(game.program, mods), file, screen)
        if fault or not target:
            held.close()
            target = _claim(save, saved.setup.game)
        remembered = [seat if is_seat(seat) else DEFAULT_BOT for seat in saved.seats]
        is_unchanged = target.path == file and not from_now and seats in ([], remembered)
        # Nobody has said that the computer may play this game out, over its only copy.
        usual = [HUMAN] if _has_terminal() else [DEFAULT_BOT] if save else [HUMAN] * game.players
        seats = common.filled(seats or remembered[: game.players] or usual, game.players)
        _sit_down(game, seats, target, as_json, is_unchanged)


def _amend(game: Game, rules: Rules, file: Path, screen: Screen) -> None:
    old = game.program
    if rules.program.rulebook.modules == old.rulebook.modules and not game.finishing:
        screen.say("Those rules are in force already.")
        return
    try:
        game.amend(rules)
    except ChitError as error:
        raise as_told(error, game, [None], file) from None
    if remark := remarks(old, game.program):
        screen.say(remark)
    if game.finishing and may_be_told(game, [None]):
        screen.say(f"What is under way finishes as it began: {', '.join(game.finishing)}.")


@click.command()
@click.argument("file", type=common.PATH)
@click.option("--seed-hash", metavar="HASH", help="The one shown at the start. It has to match.")
@common.reporting
def replay(file: Path, seed_hash: str | None, as_json: bool) -> None:
    """Tell a saved game as an onlooker saw it, and check its dice. The file is not changed."""
    saved = saves.read(file)
    game, fault, stray_dice = replayed(saved, file)
    screen = Screen(common.console())
    if not as_json:
        screen.log(game.log())
    if fault:
        raise fault
    game.check_invariants()
    verdict = _audit(game, stray_dice, seed_hash)
    if as_json:
        _print_outcome(game)
    elif game.over:
        screen.say(verdict, "dim")
        screen.result(game)
    else:
        screen.say(f"The game is not over. Go on with: chit resume {quote(str(file))}")


def _audit(game: Game, stray_dice: list[int], promised: str | None) -> str:
    if promised is not None and promised.strip().lower() != game.seed_hash:
        raise ChitError(f"This game's seed has the hash {game.seed_hash}, and not {promised}.")
    if stray_dice:
        others = f" Nor did {len(stray_dice) - 1:,} later ones." * bool(stray_dice[1:])
        raise ChitError(f"Die number {stray_dice[0]:,} did not come from the game's seed.{others}")
    if not game.seed_hash:
        return "The dice were typed in, so they cannot be checked."
    inherited = game.inherited_dice
    unchecked = f" The first {inherited:,} came from an earlier game, and cannot be checked."
    checked = f"All {game.moment.rolls - inherited:,} dice and draws follow from the seed"
    return f"{checked} {game.seed}, whose hash is {game.seed_hash}." + unchecked * bool(inherited)


def _has_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def _sit_down(
    game: Game, seats: list[str], save: files.SaveFile | None, as_json: bool, is_saved: bool = False
) -> None:
    screen = Screen(common.console(errors=as_json))
    screen.console.quiet = as_json and HUMAN not in seats and not game.chance
    table = Session(game, seats, screen, save)
    table.is_saved = is_saved
    if HUMAN in seats:
        screen.say(f"{game.title}. Type `help` at any prompt.", "bold")
    if HUMAN in seats and game.seed_hash:
        screen.say(f"The hash of the dice's seed is {game.seed_hash}.", "dim")
    try:
        table.play()
    except KeyboardInterrupt:
        screen.say("")
    finally:
        _leave(table)
    if as_json:
        _print_outcome(table.game)


def _leave(table: Session) -> None:
    """If the game's own file cannot be written, it goes among the other saves."""
    name, screen = table.game.program.rulebook.game, Screen(common.console(errors=True))
    table.save = table.save or (None if table.game.over else _claim(None, name))
    if not table.save:
        return
    with closing(table.save):
        try:
            table.keep()
        except ChitError as error:
            with closing(spare := _claim(None, name)):
                spare.write(table.game.as_text(table.seats))
            raise ChitError(f"{error} The game is saved in `{spare.path}` instead.") from None
    if not table.game.over:
        screen.say(f"The game is saved. Go on with: chit resume {quote(str(table.save.path))}")


def _print_outcome(game: Game) -> None:
    outcome = {"over": game.over, "winners": game.winners, "decisions": game.decisions}
    common.print_json({**outcome, "digest": game.digest()})


def _latest_save() -> Path:
    if not (found := list((folder := files.saves_folder()).glob("*.json"))):
        raise ChitError(f"There is no saved game in {folder}. Name the file to resume.")
    return max(found, key=lambda file: file.stat().st_mtime)


def _claim(wanted: Path | None, game: str) -> files.SaveFile:
    if not wanted:
        return files.new_save(files.saves_folder(), game)
    if not (file := files.unused_save(wanted)):
        hint = f"Go on with it by `chit resume {quote(str(wanted))}`, or name a new file."
        raise ChitError(f"`{wanted}` already exists. {hint}")
    return file


def _current_rules(saved: saves.Save, game: str, mods: Sequence[str], screen: Screen) -> Rules:
    if game == "current":
        game = saved.setup.game
        if not all(f.name.startswith("rulesets/") for f in saved.rules if f.role == "game") or (
            game not in shipped_games()
        ):
            raise ChitError(f"`{game}` is not a shipped game. Give its folder: --rules FOLDER")
    files_in_force = [saved.rules, *(move.rules for move in saved.moves if move.rules)][-1]
    if (old_mods := [file.name for file in files_in_force if file.role == "mod"]) and not mods:
        screen.say(f"Playing without {', '.join(old_mods)}. To keep a mod, give it with --mod.")
    return load(game, mods, examples=bool(saved.setup.position))
