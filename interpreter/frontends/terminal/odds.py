"""`chit odds`."""

from collections.abc import Sequence
from pathlib import Path

import click

from chitlang.dsl.diagnostics import ChitError, suggestion
from chitlang.dsl.program import Example, Program
from chitlang.interpreter.analysis.odds import Query, of_example, of_game
from chitlang.interpreter.bulk.machines import obstacle
from chitlang.interpreter.frontends.terminal import common
from chitlang.interpreter.frontends.terminal.person import options_meant
from chitlang.interpreter.frontends.terminal.screen import Screen
from chitlang.interpreter.play import saves
from chitlang.interpreter.play.chances import POLICIES
from chitlang.interpreter.play.decisions import IllegalChoiceError
from chitlang.interpreter.resuming import replayed
from chitlang.interpreter.rules import load


@click.command()
@click.argument("source", metavar="GAME|SAVE")
@common.mod_option
@click.option("--example", metavar="WORDS", help="For a GAME: the example whose title has these.")
@click.option("--after", metavar="OPTION", help="For a SAVE: take this option first.")
@click.option("--through", metavar="NAME", help="What to follow to its end, if not the battle.")
@click.option("--of", metavar="VALUE", help='What to give the odds of, such as "room puchai".')
@click.option(
    "--policy",
    type=click.Choice(list(POLICIES)),
    default="default",
    help="How choices on the way are made.",
)
@common.reporting
def odds(
    source: str,
    mods: Sequence[str],
    example: str | None,
    after: str | None,
    through: str | None,
    of: str | None,
    policy: str,
    as_json: bool,
) -> None:
    """Work out the chances of a battle, from an example or a saved game."""
    query = Query(policy, through, of)
    if example is not None:
        rules = load(source, mods, examples=True)
        program = rules.program
        found = of_example(rules, _example(program, example), query)
    elif mods or not source.lower().endswith(".json"):
        raise click.UsageError(
            "Give a saved game, or a game and --example. A save has its own mods."
        )
    else:
        saved = saves.read(file := Path(source))
        game = replayed(saved, file).game
        program, decision = game.program, game.decision
        meant = options_meant(after.lower(), decision) if after and decision else []
        if after and len(meant) != 1:
            raise IllegalChoiceError(after, [o.id for o in decision.options] if decision else [])
        seat = decision.player if decision else 0
        found = of_game(game, seat, query, meant[0] if meant else None)
    if as_json:
        common.print_json(found.as_data())
    else:
        (screen := Screen(common.console())).odds(found)
        if found.samples and (reason := obstacle(program, None)):
            screen.say(f"The samples were played the slow way. {reason}")


def _example(program: Program, words: str) -> Example:
    titles = {each.about.summary: each for each in program.examples}
    fitting = [words] if words in titles else [t for t in titles if words.lower() in t.lower()]
    if len(fitting) > 1:
        raise ChitError(f"`{words}` fits several examples: {'; '.join(fitting[:6])}")
    if not fitting:
        raise ChitError(
            f"No example has `{words}` in its title. {suggestion(words, titles)}".strip()
        )
    return titles[fitting[0]]
