"""One import, from its files to rule text."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from chitlang.dsl import limits, types
from chitlang.dsl.checking.census import Census
from chitlang.dsl.diagnostics import ChitError, suggestion
from chitlang.dsl.syntax import declarations as d
from chitlang.interpreter.porting import lookups, pictures, sheet_files, sheets, tiled, tiled_files
from chitlang.interpreter.porting.boards import Board
from chitlang.interpreter.porting.cells import SheetError, about
from chitlang.interpreter.porting.draft import Draft
from chitlang.interpreter.porting.game_things import Corrections
from chitlang.interpreter.porting.names import field_name, kind_name, slug, spelt
from chitlang.interpreter.porting.new_things import Things, loose_things
from chitlang.interpreter.porting.pictures import Picture
from chitlang.interpreter.porting.rosters import Roster, roster_of

Writer = Callable[[], list[str]]


def is_a_map(file: Path) -> bool:
    return file.suffix.lower() in tiled_files.SUFFIXES


def find(census: Census, what: str) -> types.Kind | lookups.GameTable:
    tables = {name: t for name, t in census.linked.terms.items() if isinstance(t, d.Lookup)}
    if what in tables:
        return lookups.GameTable(census, tables[what])
    if kind := census.kinds.by_name.get(what) or census.kinds.named_like(slug(what)):
        return kind
    hint = suggestion(what, [*census.kinds.by_name, *tables])
    listing = f"Its tables are: {', '.join(sorted(tables))}." * bool(tables)
    raise ChitError(f"The game has no kind or table `{what}`. {hint or listing}".strip())


def imported(files: Sequence[tuple[Path, str]], draft: Draft) -> dict[Path, list[str]]:
    """Lines for each file, given with what it holds. Sheets of one kind go with the first."""
    found = {}
    for file, writer in list(_writers(files, draft)):
        with about(str(file)):
            draft.uses.clear()
            body = writer()
            loose = [line for kind in list(draft.loose) for line in loose_things(kind, draft)]
            found[file] = [*(f"use {part}" for part in sorted(draft.uses)), *loose, "", *body]
    wishes = draft.wishes
    for wish in (*wishes.columns, *wishes.named, *wishes.text, *wishes.hexsides):
        if spelt(heading := wish.partition("=")[0]) not in draft.headings:
            raise SheetError(
                f"The column `{heading}` is none of: {', '.join(sorted(draft.headings))}."
            )
    return found


def as_text(lines: Sequence[str]) -> str:
    uses = sorted({line for line in lines if line.startswith("use ")})
    heading = [line for line in lines if line.startswith(("mod ", "game "))]
    rest = [line for line in lines if not line.startswith(("use ", "mod ", "game "))]
    text = re.sub(r"\n{3,}", "\n\n", "\n".join([*heading, "", *uses, "", *rest])).strip() + "\n"
    if len(text.encode()) > limits.FILE_BYTES:
        raise SheetError(f"The rule file would be over its limit of {limits.FILE_BYTES:,} bytes.")
    return text


def _writers(files: Sequence[tuple[Path, str]], draft: Draft) -> Iterator[tuple[Path, Writer]]:
    """Everything is read and named before any is written, since one file may mention another's."""
    rosters: dict[tuple[str, bool], list[tuple[Path, Roster]]] = defaultdict(list)
    boards: dict[Path, Picture] = {}
    tables: dict[Path, Writer] = {}
    for file, what in files:
        with about(str(file)):
            if is_a_map(file):
                boards[file] = tiled.read(file, draft)
                continue
            if file.suffix.lower() not in sheet_files.SUFFIXES:
                raise SheetError("It is not a .csv, .xlsx, .tmx or .tmj file. Save it as one.")
            sheet = sheets.read(file, draft.wishes, draft.report)
            known = find(draft.census, what) if draft.is_mod and what else None
            kind = (
                known.name
                if isinstance(known, types.Kind)
                else what
                if what.isalnum()
                else kind_name(what)
            )
            if isinstance(known, lookups.GameTable):
                tables[file] = partial(known.corrected, sheet, draft)
            elif what[:1].islower() and not known:
                tables[file] = partial(lookups.declared, sheet, field_name(what), draft)
            elif what and pictures.is_a_grid(sheet, kind):
                boards[file] = pictures.from_grid(sheet, kind, draft)
            elif draft.is_mod:
                tables[file] = partial(_corrections, roster_of(sheet, draft), what and kind, draft)
            else:
                roster = roster_of(sheet, draft)
                rosters[kind, "at" in roster.columns].append((file, roster))
    if boards:
        yield _board(boards, draft)
    for (kind, _), group in sorted(rosters.items(), key=lambda each: each[0][1]):
        with about(str(group[0][0])):
            yield group[0][0], Things(kind, [roster for _, roster in group], draft).lines
    yield from tables.items()


def _corrections(roster: Roster, kind: str, draft: Draft) -> list[str]:
    return Corrections(roster, draft, kind).lines()


def _board(drawn: dict[Path, Picture], draft: Draft) -> tuple[Path, Writer]:
    """Several grids of one size are the layers of one board."""
    (first, whole), *others = drawn.items()
    for file, picture in others:
        if is_a_map(file) or picture.size != whole.size:
            raise SheetError(
                f"A game has one board, and this is not a layer of `{first}`.", str(file)
            )
        whole.layers |= picture.layers
    with about(str(first)):
        return first, Board(whole, draft, str(first)).lines
