"""`chit book`."""

from collections.abc import Sequence
from pathlib import Path

import click

from chitlang.dsl.loading.library import gather
from chitlang.interpreter.frontends.book.binding import bound
from chitlang.interpreter.frontends.terminal import common
from chitlang.interpreter.play import files
from chitlang.interpreter.rules import load


@click.command()
@common.game_argument
@common.mod_option
@click.option("--changes", is_flag=True, help="Give only what the mods alter.")
@click.option("--out", type=common.PATH, help="A new HTML file to write.")
@common.reporting
def book(game: str, mods: Sequence[str], changes: bool, out: Path | None, as_json: bool) -> None:
    """Write the rules in force as one HTML file, with a player aid and counters to print."""
    rules = load(game, mods)
    if changes and not rules.program.mods:
        raise click.UsageError("--changes needs a --mod.")
    page = bound(rules, changes, gather(game, mods, with_examples=True)).encode()
    if out:
        files.write_new(out, page)
    else:
        stem = f"{rules.program.rulebook.game}-{'changes' if changes else 'rules'}"
        files.rewrite(out := files.claim_numbered(Path(), stem, ".html"), page)
    common.announce(out, "Open it in a browser.", as_json)
