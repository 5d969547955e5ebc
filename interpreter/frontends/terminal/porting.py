"""`chit import` and `chit export`."""

from collections.abc import Sequence
from itertools import cycle
from os.path import relpath
from pathlib import Path
from shlex import join, quote
from typing import Any

import click
from attrs import evolve

from chitlang.dsl.checking.checker import census_of
from chitlang.dsl.diagnostics import Diagnostic
from chitlang.dsl.rulebook import Module
from chitlang.dsl.source import Source
from chitlang.dsl.writing import quoted
from chitlang.interpreter.frontends.terminal import common
from chitlang.interpreter.frontends.terminal.screen import Screen
from chitlang.interpreter.frontends.terminal.starting import title_for, write_folder
from chitlang.interpreter.play import files
from chitlang.interpreter.porting import game_things, importing, lookups, samples, sheet_files
from chitlang.interpreter.porting.draft import Draft
from chitlang.interpreter.porting.names import slug
from chitlang.interpreter.porting.wishes import Wishes
from chitlang.interpreter.rules import load, rules_from

_SHIFTS = [f"{parity} {lines}" for lines in ("columns", "rows") for parity in ("even", "odd")]


@click.command("export")
@common.game_argument
@click.argument("what", metavar="KIND|TABLE")
@click.argument("file", type=common.PATH)
@common.mod_option
@common.reporting
def export(game: str, what: str, file: Path, mods: Sequence[str], as_json: bool) -> None:
    """Write all things of a kind, or a table, to a .csv or .xlsx FILE for you to correct."""
    if file.suffix.lower() not in (".csv", ".tsv", ".xlsx"):
        raise click.UsageError("FILE must end in .csv, .tsv or .xlsx.")
    census = census_of(load(game, mods).program.rulebook)
    found = importing.find(census, what)
    rows = (
        found.exported()
        if isinstance(found, lookups.GameTable)
        else game_things.exported(census, found)
    )
    files.write_new(file, sheet_files.written(rows, file.suffix))
    back = join(["chit", "import", str(file), "--for", game, *_flags(mods), "--as", what])
    common.announce(file, f"To turn your corrections into a mod: {back}", as_json)


def _flags(mods: Sequence[str]) -> list[str]:
    return [word for mod in mods for word in ("--mod", mod)]


@click.command("import")
@click.argument("inputs", metavar="FILE...", type=common.PATH, nargs=-1, required=True)
@click.option(
    "--as",
    "whats",
    multiple=True,
    metavar="KIND|TABLE",
    help="What a sheet holds: Unit, say, or results. Give it once, or once for each sheet.",
)
@click.option("--for", "game", metavar="GAME", help="Write a mod of what differs from this game.")
@common.mod_option
@click.option("--system", help="Write a game on this system, into the folder --out.")
@click.option(
    "--set", "settings", multiple=True, metavar="NAME=NUMBER", help="A value of the system's."
)
@click.option("--out", type=common.PATH, help="The default is the first FILE, ending in .chit.")
@click.option("--sheet", help="Which sheet of a workbook.")
@click.option("--header", type=click.IntRange(0), metavar="ROW", help="The headings' row, or 0.")
@click.option("--encoding", help="A CSV file's, such as cp1250.")
@click.option(
    "--column",
    "columns",
    multiple=True,
    metavar="COLUMN=FIELD",
    help="Rename a column or a layer; split a code with FIELD-FIELD; or with none, leave it out.",
)
@click.option(
    "--named",
    multiple=True,
    metavar="COLUMN[=KIND]",
    help="Its words are things: new ones, or those of a KIND.",
)
@click.option("--text", multiple=True, metavar="COLUMN", help="It is text, numbers and all.")
@click.option(
    "--spelling",
    type=click.Choice(["ignored", "matters"]),
    help="Whether DE and De are one thing or two.",
)
@click.option("--corners", nargs=2, metavar="NW SE", help="A map's printed hex numbers.")
@click.option("--row-first", is_flag=True, help="A map's hex numbers give the row first.")
@click.option("--shifted", type=click.Choice(_SHIFTS), default=_SHIFTS[0], help="In a typed grid.")
@click.option("--holes", is_flag=True, help="A hex with no terrain is off the map.")
@click.option("--hexsides", multiple=True, metavar="LAYER", help="Its lines follow hexsides.")
@common.reporting
def import_(
    inputs: Sequence[Path],
    whats: Sequence[str],
    game: str | None,
    mods: Sequence[str],
    system: str | None,
    out: Path | None,
    as_json: bool,
    **wishes: Any,
) -> None:
    """Turn spreadsheets (.csv, .xlsx) and a Tiled hex map (.tmx, .tmj) into rule text."""
    if (game and system) or (mods and not game):
        raise click.UsageError("Give --for GAME, with any --mod; or else --system.")
    is_a_game = bool(system) and not (out and out.suffix.lower() == ".chit")
    if wishes["settings"] and not is_a_game:
        raise click.UsageError("--set is for a new game: give --system, and a folder as --out.")
    given = _paired(inputs, whats, is_needed=not game)
    base = load(game, mods).program.rulebook if game else samples.bare(system) if system else None
    draft = Draft(base, Wishes(**wishes), is_mod=bool(game))
    parts = importing.imported(given, draft)
    lines, to_do = [line for each in parts.values() for line in each], list[Diagnostic]()
    if system and is_a_game:
        out = out or Path("my-game")
        texts, to_do = samples.game_on(system, quoted(title_for(out.resolve())), parts, draft, out)
        write_folder(out, texts)
        remark = f"Now try: chit {'check' if to_do else 'play'} {quote(str(out))}"
    else:
        out, remark = out or inputs[0].with_suffix(".chit"), ""
        if game:
            remark = join(["chit", "play", game, *_flags([*mods, str(out)])])
            is_same = not any(line and not line.startswith("use ") for line in lines)
            remark = _SAME if is_same else f"Play with it: {remark}"
            lines = _as_a_mod(lines, inputs[0], out, mods, draft)
        files.write_new(out, importing.as_text(lines).encode())
    _tell(out, remark, draft, to_do, as_json)


_SAME = "The sheet is the same as the game, so it changes nothing."


def _paired(
    inputs: Sequence[Path], whats: Sequence[str], is_needed: bool
) -> list[tuple[Path, str]]:
    sheets = [file for file in inputs if not importing.is_a_map(file)]
    if len(set(inputs)) < len(inputs):
        raise click.UsageError("Give each file once.")
    if (sheets and is_needed and not whats) or not all(map(slug, whats)):
        raise click.UsageError("Say what the sheet holds: --as Unit, or --as its_table_name.")
    if whats[1:] and len(whats) != len(sheets):
        raise click.UsageError(f"There are {len(sheets)} sheets. Give --as once, or once for each.")
    said = dict(zip(sheets, cycle(whats or [""]), strict=False))
    return [(file, said.get(file, "")) for file in inputs]


def _as_a_mod(
    lines: list[str], first: Path, out: Path, mods: Sequence[str], draft: Draft
) -> list[str]:
    """Checked, with the game."""
    rulebook = draft.rulebook
    # A mod can use only those in its own folder. The rest are given beside it.
    paths = {mod: Path(relpath(mod, out.parent)).as_posix() for mod in mods if Path(mod).is_file()}
    used = [quoted(paths[m]) if m in paths else m for m in mods if paths.get(m, "")[:3] != "../"]
    lines = [f"mod {quoted(f'Figures from {first.name}')} for {rulebook.game}", *lines]
    lines += (f"use {each}" for each in used)
    others = tuple(each.source.name for each in rulebook.modules if each.role == "mod")
    own = Module(Source(out.as_posix(), importing.as_text(lines)), "mod", others)
    rules_from(evolve(rulebook, modules=(*rulebook.modules, own)))
    return lines


def _tell(out: Path, remark: str, draft: Draft, to_do: list[Diagnostic], as_json: bool) -> None:
    if as_json:
        wanting = [*map(common.as_data, to_do)]
        common.print_json({"file": str(out), "read": draft.report.as_data(), "to_do": wanting})
        return
    screen = Screen(common.console())
    for each in to_do:
        common.show_error(f"to do:{str(each).removeprefix('error:')}\n", screen.console)
    for line in draft.report.lines():
        screen.say(line)
    common.announce(out, remark, as_json)
