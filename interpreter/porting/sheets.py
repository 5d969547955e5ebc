"""Reads and writes CSV and xlsx files, as rows of text."""

import csv
import re
import warnings
from collections.abc import Iterator, Sequence
from datetime import date, time, timedelta
from io import BytesIO, StringIO
from pathlib import Path
from typing import Any
from unicodedata import normalize
from zipfile import ZipFile

import clevercsv
import openpyxl
from attrs import frozen
from openpyxl.utils import get_column_letter

from chitlang.dsl import limits
from chitlang.dsl.diagnostics import ChitError
from chitlang.dsl.source import decode

WORKBOOKS = (".xlsx", ".xlsm")
SUFFIXES = (*WORKBOOKS, ".csv", ".tsv", ".txt")
_SNIFFED = 50_000
# A spreadsheet runs a CSV cell that starts like this, unless an apostrophe comes first.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


@frozen
class Cell:
    text: str
    row: int
    column: int
    problem: str = ""
    """Why what the sheet shows here cannot be trusted."""

    def __str__(self) -> str:
        return f"Row {self.row}, column {get_column_letter(self.column)}"

    def refused(self, cause: str) -> "SheetError":
        return SheetError(f"{self}: {cause}")


class SheetError(ChitError):
    """A sheet or a map cannot be understood."""


@frozen
class Sheet:
    header: tuple[Cell, ...]
    rows: tuple[tuple[Cell, ...], ...]


def read(path: Path, tab: str | None) -> Sheet:
    data = read_bytes(path)
    rows = _workbook_rows(data, tab) if path.suffix.lower() in WORKBOOKS else _csv_rows(data)
    filled = [row for row in rows if _width(row)]
    if not filled:
        raise SheetError("It is empty.")
    # Only the header has something above every column, or all but a table's corner.
    most = max(map(_width, filled))
    top = next(n for n, row in enumerate(filled) if _width(row) >= min(most, max(2, most - 1)))
    header, *body = filled[top:]
    used = sorted({cell.column for row in filled[top:] for cell in row if _width([cell])})

    def trimmed(row: list[Cell]) -> tuple[Cell, ...]:
        return tuple(row[n - 1] if n <= len(row) else Cell("", row[0].row, n) for n in used)

    heading = [cell.text for cell in trimmed(header)]
    kept = (row for row in map(trimmed, body) if [cell.text for cell in row] != heading)
    sheet = Sheet(trimmed(header), tuple(kept))
    for cell in (cell for row in (sheet.header, *sheet.rows) for cell in row if cell.problem):
        raise cell.refused(cell.problem)
    if not sheet.rows:
        raise SheetError(f"It has a header in row {header[0].row}, and no rows beneath.")
    return sheet


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as stream:
            data = stream.read(limits.FILE_BYTES + 1)
    except OSError as error:
        raise SheetError(f"It cannot be read: {error.strerror}.") from None
    if len(data) > limits.FILE_BYTES:
        raise SheetError(f"It is too large. The limit is {limits.FILE_BYTES:,} bytes.")
    return data


def _width(row: Sequence[Cell]) -> int:
    return sum(bool(cell.text or cell.problem) for cell in row)


def _tidy(text: str) -> str:
    return " ".join(normalize("NFC", re.sub("[\u200b\ufeff]", "", text)).split())


def _csv_rows(data: bytes) -> list[list[Cell]]:
    try:
        text = decode(data)
        dialect = clevercsv.Sniffer().sniff(text[:_SNIFFED], delimiters=[",", ";", "\t", "|"])
        delimiter = dialect and dialect.delimiter
        lines = list(csv.reader(StringIO(text), delimiter=delimiter or ",", skipinitialspace=True))
    except (UnicodeError, csv.Error, clevercsv.Error) as error:
        raise SheetError(f"It is not a CSV file ({error}).") from None
    _refuse_large(len(lines), max(map(len, lines), default=0))
    return [
        [Cell(_tidy(_unguarded(text)), row, column) for column, text in enumerate(line, start=1)]
        for row, line in enumerate(lines, start=1)
    ]


def _unguarded(text: str) -> str:
    return text.removeprefix("'") if _FORMULA.match(text) else text


def _refuse_large(rows: int, columns: int) -> None:
    if rows * columns > limits.SHEET_CELLS:
        raise SheetError(
            f"It spans {rows:,} rows and {columns:,} columns, and the limit is "
            f"{limits.SHEET_CELLS:,} cells. Delete the rows and columns that are not in use."
        )


def _workbook_rows(data: bytes, tab: str | None) -> Iterator[list[Cell]]:
    values, formulas = (_open(data, data_only) for data_only in (True, False))
    in_use = [s for s in values.worksheets if s.sheet_state == "visible" and s.max_row > 1]
    sheets = [s for s in values.worksheets if s.title.lower() == tab.lower()] if tab else in_use
    if len(sheets) != 1 and (tab or in_use):
        raise SheetError(f"Say which sheet with --sheet: {', '.join(s.title for s in in_use)}.")
    for sheet in sheets:
        _refuse_large(sheet.max_row, sheet.max_column)
        # Cells merged downward all hold the value. Across, they are a title.
        merged = {
            (row, span.min_col): sheet.cell(span.min_row, span.min_col)
            for span in sheet.merged_cells.ranges
            for row in range(span.min_row, span.max_row + 1)
        }
        for row in sheet.iter_rows():
            yield [
                _read_cell(
                    merged.get((cell.row, cell.column), cell),
                    formulas[sheet.title].cell(cell.row, cell.column),
                )
                for cell in row
            ]


def _open(data: bytes, data_only: bool) -> Any:
    try:
        if sum(part.file_size for part in ZipFile(BytesIO(data)).infolist()) <= limits.SAVE_BYTES:
            with warnings.catch_warnings(action="ignore"):
                return openpyxl.load_workbook(BytesIO(data), data_only=data_only)
    except Exception as error:  # A damaged file can fail anywhere in the zip and XML readers.
        raise SheetError(f"It is not an xlsx workbook ({error}).") from None
    raise SheetError(f"It is too large. The limit is {limits.SAVE_BYTES:,} bytes unpacked.")


def _read_cell(cell: Any, as_written: Any) -> Cell:
    value, problem = cell.value, ""
    if isinstance(value, date | time | timedelta):
        problem = "this became a date or a time. Format the column as text, and type it again."
    elif cell.data_type == "e":
        problem = f"the formula here gives {value}."
    elif value is None and as_written.data_type == "f" and cell.data_type == "n":
        problem = "this formula has no saved result. Open the workbook and save it again."
    elif isinstance(value, bool):
        value = "yes" if value else "no"
    elif isinstance(value, float):
        # A fourth place marks it as a decimal, not a thousand written 1.234.
        value = (
            int(value) if value.is_integer() else re.sub(r"\.\d{3}$", r"\g<0>0", f"{value:.12g}")
        )
    text = _tidy("" if value is None else str(value))
    return Cell(text, as_written.row, as_written.column, problem)


def written(rows: Sequence[Sequence[str | int]], suffix: str) -> bytes:
    """Text stays text, even where it looks like a formula."""
    if suffix.lower() not in WORKBOOKS:
        lines = StringIO()
        csv.writer(lines, delimiter="\t" if suffix.lower() == ".tsv" else ",").writerows(
            [f"'{each}" if isinstance(each, str) and _FORMULA.match(each) else each for each in row]
            for row in rows
        )
        return lines.getvalue().encode("utf-8-sig")  # Without the mark, Excel mangles accents.
    book = openpyxl.Workbook()
    sheet = book.worksheets[0]
    for row, values in enumerate(rows, start=1):
        for column, value in enumerate(values, start=1):
            cell = sheet.cell(row, column, None if value == "" else value)
            if value and isinstance(value, str):
                cell.data_type, cell.number_format = "s", "@"
    for column, values in enumerate(zip(*rows, strict=True), start=1):
        longest = max(len(str(value)) for value in values)
        sheet.column_dimensions[get_column_letter(column)].width = min(longest + 2, 50)
    sheet.freeze_panes = "B2"
    book.save(stream := BytesIO())
    return stream.getvalue()
