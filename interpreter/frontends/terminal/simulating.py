"""`chit sim`."""

import secrets
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from shlex import quote
from typing import Any

import click
from attrs import evolve

from chitlang.dsl.diagnostics import ChitError
from chitlang.interpreter.analysis.balance import (
    FEWEST_TO_COMPARE,
    Balance,
    changes,
    is_settled,
    verdict,
)
from chitlang.interpreter.analysis.matches import Match, Plan, play_all
from chitlang.interpreter.bots import bot_named
from chitlang.interpreter.frontends import report
from chitlang.interpreter.frontends.terminal import common
from chitlang.interpreter.frontends.terminal.screen import Screen
from chitlang.interpreter.play import files
from chitlang.interpreter.play.setup import settle
from chitlang.interpreter.porting import sheet_files
from chitlang.interpreter.rules import load

_MOST_SAVED, _RULES_SHOWN = 10, 8
_STAGES = tuple(100 * 2**n for n in range(9))
"""The numbers of games at which a comparison may stop."""


@click.command()
@common.game_argument
@common.mod_option
@common.setup_options
@common.seats_option
@click.option(
    "--games", type=click.IntRange(1), help="The default is 100, or as many as --compare needs."
)
@click.option("--picks", metavar="ID,ID", help="What each seat takes when first offered it.")
@click.option("--rotate", is_flag=True, help="Move the players on a seat after each game.")
@click.option("--compare", metavar="MOD", help="Play the same games again with this mod too.")
@click.option(
    "--difference",
    type=click.FloatRange(1, 100),
    default=5,
    show_default=True,
    metavar="POINTS",
    help="The least change in a share of wins that --compare must not miss.",
)
@click.option("--report", "page", type=common.PATH, help="Write a new HTML file, with charts.")
@click.option("--csv", "sheet", type=common.PATH, help="Write a new CSV file, with every game.")
@click.option(
    "--traced",
    type=click.IntRange(0),
    default=10,
    show_default=True,
    help="In how many of the games to count the rules that fire, and the actions.",
)
@click.option("--workers", type=click.IntRange(1), help="The default is one for each core.")
@click.option("--scheduler", metavar="ADDRESS", help="Play on this Dask cluster.")
@click.option(
    "--out", type=common.PATH, default="sim-faults", help="Where games that fault are saved."
)
@common.reporting
def sim(
    game: str,
    mods: Sequence[str],
    scenario: str | None,
    players: int | None,
    seed: int | None,
    options: dict[str, str],
    seats: list[str],
    games: int | None,
    picks: str | None,
    rotate: bool,
    compare: str | None,
    difference: float,
    page: Path | None,
    sheet: Path | None,
    traced: int,
    workers: int | None,
    scheduler: str | None,
    out: Path,
    as_json: bool,
) -> None:
    """Have the computer play itself many times, and report who wins. Ctrl-C keeps what is done."""
    if compare and games and games < FEWEST_TO_COMPARE:
        click.echo(f"It takes {FEWEST_TO_COMPARE} games to compare. Playing {games}.", err=True)
    programs = {"As given": load(game, mods).program}
    if compare:
        programs[f"With {Path(compare).stem}"] = load(game, [*mods, compare]).program
    wishes = [tuple(filter(None, each.strip().split("+"))) for each in (picks or "").split(",")]
    usual = settle(programs["As given"], scenario, None, {})
    players = players or max(len(seats), len(wishes), usual.players)
    for program in programs.values():
        settle(program, scenario, players, options)
    seats = common.filled(seats, players)
    for name in seats:
        bot_named(name, timed=False)
    if len(wishes) > players:
        raise click.UsageError(f"--picks names {len(wishes)} seats, for a game of {players}.")
    for file in (each for each in (page, sheet) if each and each.exists()):
        raise ChitError(f"`{file}` already exists. Name a new file.")
    seed = secrets.randbits(32) if seed is None else seed
    padded = (*wishes, *[()] * (players - len(wishes)))
    rulebook = programs["As given"].rulebook
    plan = Plan(rulebook, scenario, options, seed, tuple(seats), padded, rotate, traced)
    plans = [evolve(plan, rulebook=program.rulebook) for program in programs.values()]

    stages = _STAGES if compare and not games else (games or _STAGES[0],)
    played: list[list[Match]] = [[] for _ in plans]

    def so_far() -> dict[str, Balance]:
        pairs = zip(programs.items(), played, strict=True)
        return {name: Balance(p, players, each, len(stages)) for (name, p), each in pairs}

    with common.progress() as bar, suppress(KeyboardInterrupt):
        task = bar.add_task("Playing")
        for done, goal in pairwise((0, *stages)):
            bar.update(task, total=goal * len(plans))
            for version, match in play_all(plans, range(done, goal), workers, scheduler):
                played[version].append(match)
                bar.advance(task)
            is_broken = any(match.fault for each in played for match in each)
            if (
                is_broken
                or not compare
                or is_settled(changes(*so_far().values()), difference / 100)
            ):
                break
    versions = so_far()
    faults = _kept([match for each in versions.values() for match in each.faults], out, plan)
    setting = f"{usual.scenario.name}, {', '.join(seats)}, --seed {seed}."
    if as_json:
        _print_data(versions, seed, faults)
    else:
        _tell(screen := Screen(common.console()), versions, setting, faults)
        if slow := [
            (p, m) for p, each in zip(plans, played, strict=True) for m in each if m.is_slow
        ]:
            cause = (
                slow[0][0].why_slow() or "They held what machine code cannot, or came near a limit."
            )
            screen.say(f"{len(slow)} games were played the slow way. {cause}")
    if page:
        title = programs["As given"].title
        files.write_new(page, report.as_page(title, setting, versions).encode())
    if sheet:
        files.write_new(sheet, sheet_files.written(report.as_rows(versions), sheet.suffix))
    if faults:
        raise SystemExit(1)


def _kept(faults: list[Match], folder: Path, plan: Plan) -> list[dict[str, Any]]:
    kept = []
    for number, match in enumerate(faults):
        file = None
        if match.save and number < _MOST_SAVED:
            file = files.claim_numbered(folder, plan.rulebook.game, ".json")
            files.write_private(file, match.save.encode())
        kept.append({"game": match.number + 1, "message": match.fault, "save": file and str(file)})
    return kept


def _print_data(versions: Mapping[str, Balance], seed: int, faults: list[dict[str, Any]]) -> None:
    first, *others = versions.values()
    data = {**first.as_data(), "seed": seed, "faults": faults}
    for other in others:
        found = changes(first, other)
        differences = [
            {"group": c.group, "name": c.name, **c.estimate._asdict()}
            | {"more_than_noise": c.estimate.excludes_zero}
            for c in found
        ]
        data["compare"] = {
            **other.as_data(),
            "changes": differences,
            "verdict": verdict(first, other),
        }
    common.print_json(data)


def _tell(
    screen: Screen, versions: Mapping[str, Balance], setting: str, faults: list[dict[str, Any]]
) -> None:
    for name, balance in versions.items():
        screen.say(
            f"{name}: " * (len(versions) > 1) + f"{balance.games} games of {setting}", "bold"
        )
        width = max(len(tally.name) for tally in balance.tallies)
        for tally in balance.tallies:
            share = "{:4.0%}  ({:.0%} to {:.0%})".format(*tally.share)
            screen.say(f"  {tally.name:{width}}  {share}  {tally.wins} of {tally.games}")
        if shared := sum(len(match.winners) > 1 for match in balance.matches):
            screen.say(f"  In {shared} games the win was shared, and counts for each winner.")
        if balance.payoffs:
            screen.say(f"  Mean payoffs: {', '.join(f'{each:+.2f}' for each in balance.payoffs)}")
        screen.say(
            "  Length: {least} to {most} decisions, median {median}".format(**balance.length)
        )
        if balance.rules:
            commonest = (f"{r.name} {r.times:.1f}" for r in balance.rules[:_RULES_SHOWN] if r.games)
            silent = [rule.name for rule in balance.rules if not rule.games]
            named = f": {', '.join(silent)}" * (0 < len(silent) <= _RULES_SHOWN)
            screen.say(f"  Rules fired most, in a game: {', '.join(commonest)}")
            share = f"{len(silent)} of {len(balance.rules)}"
            screen.say(f"  {share} never fired in {balance.traced} games{named}.")
        if actions := sorted(
            (balance.new_actions or balance.actions).items(), key=lambda each: -each[1].offered
        ):
            told = (f"{name} {each.taken} of {each.offered}" for name, each in actions)
            screen.say(f"  Actions taken, of the times offered: {', '.join(told)}")
        if len(balance.endings) > 1 or balance.endings.keys() & {r.name for r in balance.rules}:
            told = (f"{name} {times}" for name, times in balance.endings.most_common())
            screen.say(f"  Of {balance.traced} games, ended by: {', '.join(told)}")
        if unused := sorted({pick for match in balance.matches for pick in match.unused_picks}):
            screen.say(f"  In some games these picks were never offered: {', '.join(unused)}")
    if len(versions) > 1:
        screen.say(verdict(*versions.values()), "bold")
    for fault in faults[:_MOST_SAVED]:
        screen.say(f"\nGame {fault['game']} ended in a fault, and is not counted.", "bold")
        common.show_error(fault["message"], screen.console)
        if fault["save"]:
            screen.say(f"To see it again: chit replay {quote(fault['save'])}")
    if faults[_MOST_SAVED:]:
        screen.say(f"So did {len(faults) - _MOST_SAVED} more.")
