"""The command that searches for faults by generated play."""

import secrets
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from shlex import quote
from typing import Any

import click
from attrs import asdict

from chitlang.dsl.program import Program
from chitlang.interpreter.frontends.terminal import common
from chitlang.interpreter.frontends.terminal.screen import Screen
from chitlang.interpreter.play import files
from chitlang.interpreter.play.setup import settle
from chitlang.interpreter.rules import load
from chitlang.interpreter.testing.fuzzing.campaign import Campaign
from chitlang.interpreter.testing.fuzzing.pairs import Pairs
from chitlang.interpreter.testing.fuzzing.reports import Finding

_GAMES, _MINUTES = 50, 5
_MOST_NAMED, _MOST_GROUPS, _MOST_IN_A_GROUP = 40, 6, 3


@click.command()
@common.game_argument
@common.mod_option
@common.setup_options
@click.option("--games", type=click.IntRange(1), help="How many whole games to play.")
@click.option("--minutes", type=click.FloatRange(0, min_open=True), help="When to stop.")
@common.only_option
@click.option(
    "--out",
    type=common.PATH,
    default="fuzz-failures",
    show_default=True,
    help="The folder in which failures are saved.",
)
@common.reporting
def fuzz(
    game: str,
    mods: Sequence[str],
    scenario: str | None,
    players: int | None,
    seed: int | None,
    options: dict[str, str],
    games: int | None,
    minutes: float | None,
    only: Sequence[str],
    out: Path,
    as_json: bool,
) -> None:
    """Search for faults in the rules by generated play: by default 50 games, or five minutes."""
    rules = load(game, mods, examples=True)
    setup = settle(rules.program, scenario, players if scenario else None, options)
    scenario = scenario and setup.scenario.name
    if games is None and minutes is None:
        games, minutes = _GAMES, _MINUTES
    seed = secrets.randbits(32) if seed is None else seed
    search = Campaign(rules, seed, only, scenario=scenario, players=players, options=options)

    kept: list[tuple[Finding, Path | None]] = []

    def keep(finding: Finding) -> None:
        kept.append((finding, file := _keep(finding, out, rules.program.rulebook.game)))
        remark = f"Found: {finding.diagnostic.title}." + f" It is kept in {file}." * bool(file)
        Screen(bar.console).say(remark, "dim")

    with common.progress() as bar, suppress(KeyboardInterrupt):
        task = bar.add_task("", total=games)
        search.run(
            games,
            minutes and minutes * 60,
            lambda: bar.update(task, completed=search.games, description=_tally(search)),
            keep,
        )
    if as_json:
        counts = {
            name: getattr(search, name)
            for name in ("games", "positions", "decisions", "unfinished")
        }
        counts["playouts"] = search.playouts.count
        failures = [_as_data(each, file) for each, file in kept]
        missed = {
            "unfired": search.unfired,
            "unexercised": search.unexercised,
            "pairs": len(search.pairs.all),
            "unreached_pairs": [pair._asdict() for pair in search.pairs.unreached],
            "untried_properties": search.untried_properties,
        }
        common.print_json({**counts, "seed": seed, "failures": failures, **missed})
    else:
        screen = Screen(common.console())
        for each, file in kept:
            _tell(screen, each, file)
        _tell_what_was_missed(screen, search, rules.program)
        faults = f"{len(kept) or 'no'} fault{'s' * (len(kept) != 1)}"
        screen.say(f"{_tally(search)}, with --seed {seed}: {faults}.", "bold")
    if kept:
        raise SystemExit(1)


def _tally(search: Campaign) -> str:
    played = f"{search.games} games and {search.positions} positions"
    more = f", {search.playouts.count:,} play-outs" * bool(search.playouts.count)
    return f"{played}{more}, {search.decisions:,} decisions"


def _tell_what_was_missed(screen: Screen, search: Campaign, program: Program) -> None:
    silent = search.unfired
    idle = [name for name in search.unexercised if name not in silent]
    for heading, names in (("Never fired", silent), ("Fired, but changed no result", idle)):
        modded = [name for name in names if program.rules[name].span.source.name in program.mods]
        if others := [name for name in names if name not in modded]:
            screen.say(f"{heading}: {_some(others, _MOST_NAMED)}")
        if modded:
            screen.say(f"{heading}, so not tested, in the mods: {', '.join(modded)}", "bold")
            screen.say("A `position` in which they come into play would test them.")
    _tell_of_pairs(screen, search.pairs)
    if silent and not search.declared:
        screen.say("Every game began from the set-up. A `position` would reach further.")
    if untried := search.untried_properties:
        screen.say(f"Properties that there was no time for: {len(untried)}. `chit test` tries all.")
    if reason := search.playouts.why_slow:
        screen.say(f"Python made the play-outs, so the search was slow. {reason}")
    if search.unfinished:
        screen.say("Time ran out in the middle of the last game.")


def _tell_of_pairs(screen: Screen, pairs: Pairs) -> None:
    if not pairs.unreached:
        return
    total = len(pairs.all)
    screen.say(f"Pairs reached: {total - len(pairs.unreached):,} of {total:,}. Not reached:")
    groups: dict[str, list[str]] = defaultdict(list)
    for pair in pairs.unreached:
        heading = f"{'together on' if pair.specials[1:] else 'in'} {pair.target}"
        groups[heading].append(" with ".join(pair.specials))
    for heading in sorted(groups, key=lambda each: (-len(groups[each]), each))[:_MOST_GROUPS]:
        screen.say(f"  {heading}: {_some(groups[heading], _MOST_IN_A_GROUP)}")
    if len(groups) > _MOST_GROUPS:
        screen.say(f"  and some in {len(groups) - _MOST_GROUPS} more. --json lists them all.")


def _some(names: Sequence[str], most: int) -> str:
    return ", ".join(names[:most]) + f", and {len(names) - most:,} more" * (len(names) > most)


def _keep(finding: Finding, folder: Path, game: str) -> Path | None:
    if not finding.save:
        return None
    files.write_private(file := files.claim_numbered(folder, game, ".json"), finding.save.encode())
    if finding.example and files.claim(example := file.with_suffix(".txt")):
        files.write_private(example, finding.example.encode())
    return file


def _as_data(finding: Finding, file: Path | None) -> dict[str, Any]:
    return {
        **common.as_data(finding.diagnostic),
        "guilty": list(map(asdict, finding.guilty)),
        "story": finding.story,
        "decisions": finding.decisions,
        "save": file and str(file),
        "example": finding.example or None,
    }


def _tell(screen: Screen, finding: Finding, file: Path | None) -> None:
    for line in finding.story:
        screen.say(line)
    common.show_error(finding.diagnostic, screen.console)
    screen.rules("It does not happen without", finding.guilty)
    if file:
        screen.say(f"To see it again: chit replay {quote(str(file))}")
    if finding.example:
        screen.say(f"As an example, to paste in:\n\n{finding.example}")
    screen.say("")
