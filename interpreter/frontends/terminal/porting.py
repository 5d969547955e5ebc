"""`chit import` and `chit export`."""

import re
from collections.abc import Sequence
from pathlib import Path
from shlex import quote

import click
from attrs import evolve

from chitlang.dsl import types
from chitlang.dsl.checking.census import Census
from chitlang.dsl.checking.checker import census_of
from chitlang.dsl.diagnostics import ChitError, suggestion
from chitlang.dsl.rulebook import Module, Rulebook
from chitlang.dsl.source import Source
from chitlang.dsl.syntax import declarations as d
from chitlang.dsl.writing import quoted
from chitlang.interpreter.frontends.terminal import common
from chitlang.interpreter.play import files
from chitlang.interpreter.porting import game_things, lookups, new_things, sheets
from chitlang.interpreter.porting.columns import Columns
from chitlang.interpreter.porting.names import field_name, kind_name, slug
from chitlang.interpreter.porting.tiled import TiledMap
from chitlang.interpreter.rules import load, rules_from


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
    found = _find(census, what)
    rows = (
        found.exported()
        if isinstance(found, lookups.GameTable)
        else game_things.exported(census, found)
    )
    files.write_new(file, sheets.written(rows, file.suffix))
    back = f"chit import {quote(str(file))} --for {quote(game)} --as {what}"
    common.announce(file, f"To turn your corrections into a mod: {back}", as_json)


@click.command("import")
@click.argument("file", type=common.PATH)
@click.option("--as", "what", metavar="KIND|TABLE", help="What it holds: Unit, say, or results.")
@click.option("--for", "game", metavar="GAME", help="Write a mod of what differs from this game.")
@common.mod_option
@click.option(
    "--out", type=common.PATH, help="The file to write. The default is FILE, ending in .chit."
)
@click.option("--sheet", help="Which sheet of a workbook.")
@click.option(
    "--named",
    multiple=True,
    metavar="COLUMN[=KIND]",
    help="Its words are things: new ones, or those of a KIND.",
)
@click.option("--text", multiple=True, metavar="COLUMN", help="It is text, numbers and all.")
@click.option("--corners", nargs=2, metavar="NW SE", help="A map's printed hex numbers.")
@click.option("--row-first", is_flag=True, help="A map's hex numbers give the row first.")
@common.reporting
def import_(
    file: Path,
    what: str | None,
    game: str | None,
    mods: Sequence[str],
    out: Path | None,
    sheet: str | None,
    named: Sequence[str],
    text: Sequence[str],
    corners: tuple[str, str] | None,
    row_first: bool,
    as_json: bool,
) -> None:
    """Turn a spreadsheet (.csv, .xlsx) or a Tiled hex map (.tmx) into a rule file."""
    is_map, out = file.suffix.lower() == ".tmx", out or file.with_suffix(".chit")
    if not is_map and file.suffix.lower() not in sheets.SUFFIXES:
        raise ChitError(f"`{file}` is not a .csv, .xlsx or .tmx file. Save it as one of those.")
    if not (is_map or what or game):
        raise click.UsageError("Say what the sheet holds: --as Unit, or --as its_table_name.")
    rulebook = load(game, mods).program.rulebook if game else None
    census = rulebook and census_of(rulebook)
    try:
        if is_map:
            tiled = TiledMap(file, corners, row_first)
            lines = tiled.in_place_of(census) if census else tiled.declared()
        elif census:
            lines = _corrections(sheets.read(file, sheet), census, what)
        else:
            lines = _declarations(sheets.read(file, sheet), what or "", Columns(named, text))
    except sheets.SheetError as error:
        raise ChitError(f"`{file}`: {error}") from None
    renamed = sorted({*re.findall(r"^ +(printed_\w+):", "\n".join(lines), re.MULTILINE)})
    remark = f"Headings that the language has a use for became: {', '.join(renamed)}." * bool(
        renamed
    )
    if rulebook:
        remark = f"Play with it: chit play {quote(game or '')} --mod {quote(str(out))}"
        remark = remark if lines else "The sheet is the same as the game, so it changes nothing."
        used = (f"use {quoted(Path(m).name) if Path(m).is_file() else m}" for m in mods)
        lines = [f"mod {quoted(f'Figures from {file.name}')} for {rulebook.game}", *used, *lines]
    written = re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip() + "\n"
    if rulebook:
        _check_mod(rulebook, Source(out.as_posix(), written))
    files.write_new(out, written.encode())
    common.announce(out, remark, as_json)


def _find(census: Census, what: str) -> types.Kind | lookups.GameTable:
    tables = {name: t for name, t in census.linked.terms.items() if isinstance(t, d.Lookup)}
    if what in tables:
        return lookups.GameTable(census, tables[what])
    if kind := census.kinds.by_name.get(what) or census.kinds.named_like(slug(what)):
        return kind
    hint = suggestion(what, [*census.kinds.by_name, *tables])
    listing = f"Its tables are: {', '.join(sorted(tables))}." * bool(tables)
    raise ChitError(f"The game has no kind or table `{what}`. {hint or listing}".strip())


def _corrections(sheet: sheets.Sheet, census: Census, what: str | None) -> list[str]:
    found = _find(census, what) if what else None
    if isinstance(found, lookups.GameTable):
        return found.corrected(sheet)
    return game_things.Corrections(sheet, census, found).lines()


def _declarations(sheet: sheets.Sheet, what: str, columns: Columns) -> list[str]:
    if what[0].isupper():
        return new_things.declared(sheet, what if what.isalnum() else kind_name(what), columns)
    return lookups.declared(sheet, field_name(what), columns)


def _check_mod(rulebook: Rulebook, source: Source) -> None:
    others = tuple(each.source.name for each in rulebook.modules if each.role == "mod")
    rules_from(evolve(rulebook, modules=(*rulebook.modules, Module(source, "mod", others))))
