"""The commands that test rules: test and fuzz."""

import secrets
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from shlex import quote
from typing import TYPE_CHECKING, Any

import click
from attrs import asdict

from chitlang.interpreter import files, saves
from chitlang.interpreter.explaining.answers import Reference
from chitlang.interpreter.rules import load
from chitlang.interpreter.setup import settle
from chitlang.interpreter.terminal import common
from chitlang.interpreter.terminal.screen import Screen
from chitlang.interpreter.testing import examples, mutation
from chitlang.interpreter.testing.suspects import Suspects

if TYPE_CHECKING:
    from chitlang.interpreter.fuzzing.reports import Finding

_GAMES, _MINUTES = 50, 5
_MOST_NAMED = 40
_IF_MEANT = """\
If a change is meant, the mod can `replace example "Its title":` or `repeal example "Its title"`.
To accept them all, it can `repeal changed examples`.
"""
_only_option = click.option(
    "--only", multiple=True, metavar="TEXT", help="Keep to files with this in their names."
)


@click.command()
@common.game_argument
@common.mod_option
@click.option("--mutate", is_flag=True, help="Also list what can be knocked out unnoticed.")
@_only_option
@common.reporting
def test(game: str, mods: Sequence[str], mutate: bool, only: Sequence[str], as_json: bool) -> None:
    """Run a game's examples, and list the rules that none of them fires."""
    rules = load(game, mods, examples=True)
    wanted = examples.in_files(rules.program, only)
    results, suspects = examples.run_examples(rules, wanted), Suspects(rules)
    failures = [
        (
            each.example,
            each.failure,
            suspects.changing(each.example, set(map(examples.rule_of, each.fired))),
        )
        for each in results
        if each.failure
    ]
    passed = len(results) - len(failures)
    repealed = [example.name for example, _, changes in failures if suspects.accept(changes)]
    failures = [failure for failure in failures if failure[0].name not in repealed]
    unfired = examples.unfired(rules.program, {key for each in results for key in each.fired})
    unfired = [name for name in unfired if wanted(rules.program.rules[name].span)]
    unpinned = None
    if mutate:
        with common.progress() as bar:
            unpinned = mutation.unpinned(
                rules,
                results,
                lambda mutants: bar.track(
                    [each for each in mutants if wanted(each.span)], description="Knocking out"
                ),
            )
    if as_json:
        common.print_json(
            {
                "passed": passed,
                "failed": len(failures),
                "repealed": repealed,
                "failures": [
                    {
                        "example": example.name,
                        **common.as_data(why),
                        "changed_by": list(map(asdict, changes)),
                    }
                    for example, why, changes in failures
                ],
                "rules": len(examples.own_rules(rules.program)),
                "citations": examples.citations(rules.program),
                "unfired": unfired,
                "unpinned": unpinned and [mutant.name for mutant in unpinned],
            }
        )
    else:
        screen = Screen(common.console())
        for example, why, changes in failures:
            screen.say(f"{'Changed' if changes else 'Failed'}: {example}", "bold")
            _name_rules(screen, "By", changes)
            common.show_error(why, screen.console)
            screen.say("")
        if any(changes for *_, changes in failures):
            screen.say(_IF_MEANT)
        if repealed:
            screen.say(f"{len(repealed)} of the game's examples are changed, as the mod accepts.")
        if not results:
            screen.say("There is no example" + " in those files" * bool(only) + ".")
        if unfired:
            screen.say(f"No example fires: {', '.join(unfired)}")
        for mutant in unpinned or ():
            screen.say(f"No example notices the loss of {mutant.name}, at {mutant.span}")
            screen.say(f"    {mutant.span.source.lines[mutant.span.line - 1].strip()}", "dim")
        if unpinned == []:
            screen.say("The loss of any rule, clause, step or event is noticed.")
        screen.say(f"{passed} passed, {len(failures)} failed.", "bold")
    if failures:
        raise SystemExit(1)


def _name_rules(screen: Screen, lead: str, rules: Sequence[Reference]) -> None:
    for rule in rules:
        screen.say(f"{lead} {rule}" + f": {rule.summary}" * bool(rule.summary))


@click.command()
@common.game_argument
@common.mod_option
@common.setup_options
@click.option("--games", type=click.IntRange(1), help="How many whole games to play.")
@click.option("--minutes", type=click.FloatRange(0, min_open=True), help="When to stop.")
@_only_option
@click.option(
    "--out",
    type=click.Path(path_type=Path),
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
    # Hypothesis is slow to import, and play has no use for it.
    from chitlang.interpreter.fuzzing.campaign import Campaign

    rules = load(game, mods, examples=True)
    setup = settle(rules.program, scenario, players if scenario else None, options)
    scenario = scenario and setup.scenario.name
    if games is None and minutes is None:
        games, minutes = _GAMES, _MINUTES
    seed = secrets.randbits(32) if seed is None else seed
    search = Campaign(rules, seed, only, scenario=scenario, players=players, options=options)

    def tally() -> str:
        return (
            f"{search.games} games and {search.positions} positions, {search.decisions:,} decisions"
        )

    with common.progress() as bar, suppress(KeyboardInterrupt):
        task = bar.add_task("", total=games)
        search.run(
            games,
            minutes and minutes * 60,
            lambda: bar.update(task, completed=search.games, description=tally()),
        )
    kept = [(each, _keep(each, out, rules.program.rulebook.game)) for each in search.findings]
    if as_json:
        counts = {
            name: getattr(search, name)
            for name in ("games", "positions", "decisions", "unfinished")
        }
        failures = [_as_data(each, file) for each, file in kept]
        common.print_json({**counts, "seed": seed, "failures": failures, "unfired": search.unfired})
    else:
        screen = Screen(common.console())
        for each, file in kept:
            _tell(screen, each, file)
        program = rules.program
        modded = [n for n in search.unfired if program.rules[n].span.source.name in program.mods]
        if others := [name for name in search.unfired if name not in modded]:
            more = f", and {len(others) - _MOST_NAMED} more" * (len(others) > _MOST_NAMED)
            screen.say(f"Never fired: {', '.join(others[:_MOST_NAMED])}{more}")
        if modded:
            screen.say(f"Never fired, so not tested, in the mods: {', '.join(modded)}", "bold")
            screen.say("A `position` in which they come into play would test them.")
        if search.unfired and not search.declared:
            screen.say("Every game began from the set-up. A `position` would reach further.")
        if search.unfinished:
            screen.say("Time ran out in the middle of the last game.")
        faults = f"{len(kept) or 'no'} fault{'s' * (len(kept) != 1)}"
        screen.say(f"{tally()}, with --seed {seed}: {faults}.", "bold")
    if kept:
        raise SystemExit(1)


def _keep(finding: "Finding", folder: Path, game: str) -> Path | None:
    if not finding.save:
        return None
    saves.write(finding.save.encode(), file := files.claim_numbered(folder, game, ".json"))
    if finding.example and files.claim(example := file.with_suffix(".txt")):
        saves.write(finding.example.encode(), example)
    return file


def _as_data(finding: "Finding", file: Path | None) -> dict[str, Any]:
    return {
        **common.as_data(finding.diagnostic),
        "guilty": list(map(asdict, finding.guilty)),
        "story": finding.story,
        "decisions": finding.decisions,
        "save": file and str(file),
        "example": finding.example or None,
    }


def _tell(screen: Screen, finding: "Finding", file: Path | None) -> None:
    for line in finding.story:
        screen.say(line)
    common.show_error(finding.diagnostic, screen.console)
    _name_rules(screen, "It does not happen without", finding.guilty)
    if file:
        screen.say(f"To see it again: chit replay {quote(str(file))}")
    if finding.example:
        screen.say(f"As an example, to paste in:\n\n{finding.example}")
    screen.say("")
