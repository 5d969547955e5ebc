"""`chit bundle`."""

from collections.abc import Sequence
from pathlib import Path

import click

from chitlang.dsl.diagnostics import ChitError
from chitlang.dsl.loading.bundles import bundled
from chitlang.dsl.loading.catalogue import shipped_games, shipped_mods
from chitlang.dsl.loading.files import SUFFIX, is_file
from chitlang.dsl.rulebook import Rulebook
from chitlang.interpreter.frontends.terminal import common
from chitlang.interpreter.frontends.terminal.starting import title_for
from chitlang.interpreter.play import files, saves
from chitlang.interpreter.rules import load


@click.command()
@click.argument("mods", metavar="MOD...|SAVE", nargs=-1, required=True)
@click.option("--out", type=common.PATH, default="bundle.chit", help="A new file to write.")
@common.reporting
def bundle(mods: Sequence[str], out: Path, as_json: bool) -> None:
    """Put some mods and all that they use, or the mods inside a save, in one file to hand on."""
    is_a_save = not mods[1:] and is_file(Path(mods[0])) and not mods[0].lower().endswith(SUFFIX)
    rulebook = _last_in_force(mods[0]) if is_a_save else _checked(mods)
    number = sum(module.role == "mod" for module in rulebook.modules)
    if not number:
        raise ChitError(f"There is no mod in `{mods[0]}`.")
    files.write_new(out, bundled(rulebook, title_for(out)).encode())
    remark = f"It holds {number} mod{'s' * (number > 1)}, for {rulebook.game}."
    has_art = any("stdlib/art.chit" in m.uses for m in rulebook.modules if m.role == "mod")
    common.announce(out, remark + " Send any images beside it." * has_art, as_json)


def _last_in_force(file: str) -> Rulebook:
    save = saves.read(file)
    return next((move.rules for move in [*save.entries][::-1] if move.rules), save.rulebook)


def _checked(mods: Sequence[str]) -> Rulebook:
    """The first that is a file says which game they are for."""
    if first := next((mod for mod in mods if is_file(Path(mod))), None):
        return load(first, [mod for mod in mods if mod != first]).program.rulebook
    if game := next((g for g in shipped_games() if shipped_mods(g).keys() >= set(mods)), None):
        return load(game, mods).program.rulebook
    raise ChitError(f"There is no file `{mods[0]}`, and no game is shipped with all these mods.")
