"""Reads and writes CSV and xlsx files, as rows of text."""

import csv
import re
import warnings
from collections.abc import Iterator, Sequence
from datetime import date, time, timedelta
from decimal import Decimal
from io import BytesIO, StringIO
from pathlib import Path
from typing import Any
from unicodedata import normalize
from zipfile import ZipFile

import clevercsv
import openpyxl
from attrs import evolve
from openpyxl.utils import get_column_letter, range_boundaries

from chitlang.dsl import limits
from chitlang.dsl.source import decode, encoding_of
from chitlang.interpreter.porting.cells import Cell, SheetError
from chitlang.interpreter.porting.report import Report
from chitlang.interpreter.porting.wishes import Wishes

WORKBOOKS = (".xlsx", ".xlsm")
SUFFIXES = (*WORKBOOKS, ".csv", ".tsv", ".txt")
DATE = "this became a date or a time. Format the column as text, and type it again."
_SNIFFED = 50_000
# A spreadsheet runs a CSV cell that starts like this, unless an apostrophe comes first.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_MONTH = (
    "(jan|feb|m[aä]r|mrz|apr|ma[yi]|ju[nl]|aug|sep|o[ck]t|nov|de[cz]"
    "|janv|févr|mars|avr|juin|juil|août|sept|déc|ene|abr|ago|dic)"
)
# What a spreadsheet writes for 1-2, 1/2, 3:2 or 3-2-4, once it has taken them for dates or times.
_DATE = re.compile(
    rf"\d\d?[-./] ?{_MONTH}\.?([-./ ]\d{{2,4}})?|{_MONTH}[-.]\d\d?|\d{{4}}[-/.]\d\d[-/.]\d\d( .*)?"
    r"|\d\d?[-/.]\d\d?[-/.](19|20)\d\d( .*)?|0\d[/.]\d\d[/.]\d\d|\d\d?:\d\d:\d\d( [ap]m)?",
    re.IGNORECASE,
)
# chardet cannot tell a Mac's `René` from Windows' `RenŽ`, but no word has a capital there.
_MAC_LETTER = re.compile(rb"[a-z][\x88-\x90\x9d\x9f]|[A-Z][\x87-\x90\x9d\x9f][a-z]")
_ERROR = re.compile(r"#(REF!|DIV/0!|VALUE!|NAME\?|NUM!|N/A)")
_IN_BRACKETS = re.compile(r'["\\]?\("?[#0]+["\\]?\)"?')
_RANGES = re.compile(rb"<(?:\w+:)?(?:mergeCell|hyperlink) [^>]*?ref=[\"']([^\"']*)")


def rows_in(path: Path, wishes: Wishes, report: Report) -> list[list[Cell]]:
    data, account = read_bytes(path), report.accounts[str(path)]
    if path.suffix.lower() in WORKBOOKS:
        return list(_workbook_rows(data, str(path), wishes.sheet, report))
    try:
        encoding = wishes.encoding or encoding_of(data)
        if encoding in ("cp1252", "cp1251") and not wishes.encoding and _MAC_LETTER.search(data):
            encoding = "mac-roman"
        lines = _csv_lines(text := decode(data, encoding), str(path))
    except LookupError:
        raise SheetError(f"There is no encoding `{wishes.encoding}`. Try cp1252.") from None
    except (UnicodeError, clevercsv.Error) as error:
        raise SheetError(f"It is not a CSV file ({error}).") from None
    if not encoding.lower().startswith("utf") and (odd := re.search(r"[^\0-\x7f]\w{0,20}", text)):
        before = re.split(r"\W", text[max(0, odd.start() - 20) : odd.start()])[-1]
        account.encoding, account.sample = encoding, before + odd[0]
    _refuse_large(len(lines), max(map(len, lines), default=0))
    return [
        [_typed_cell(text, row, column, str(path)) for column, text in enumerate(line, start=1)]
        for row, line in enumerate(lines, start=1)
    ]


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as stream:
            data = stream.read(limits.FILE_BYTES + 1)
    except OSError as error:
        raise SheetError(f"It cannot be read: {error.strerror}.") from None
    if len(data) > limits.FILE_BYTES:
        raise SheetError(f"It is too large. The limit is {limits.FILE_BYTES:,} bytes.")
    return data


def tidy(text: str) -> str:
    return " ".join(normalize("NFC", re.sub("[\u200b\ufeff]", "", text)).split())


def _csv_lines(text: str, file: str) -> list[list[str]]:
    dialect = clevercsv.Sniffer().sniff(text[:_SNIFFED], delimiters=[",", ";", "\t", "|"])
    delimiter = (dialect and dialect.delimiter) or ","
    typed, lines, reached = StringIO(text + "\n\n").readlines(), list[list[str]](), 0
    reader = csv.reader(typed, delimiter=delimiter, skipinitialspace=True)
    try:
        for line in reader:
            record, reached = typed[reached : reader.line_num], reader.line_num
            if record[1:] and _has_stray_quote(record, delimiter, lines[-1] if lines else []):
                column = next(n for n, each in enumerate(line, start=1) if "\n" in each)
                cause = 'a quote opens here and runs on into the next rows. Write `"` as `""`.'
                raise Cell("", len(lines) + 1, column, file).refused(cause)
            lines.append(line)
    except csv.Error as error:
        raise SheetError(f"Row {len(lines) + 1}: this is not CSV ({error}).") from None
    return lines


def _has_stray_quote(record: list[str], delimiter: str, above: list[str]) -> bool:
    """A cell may hold line breaks, but not if it is badly closed, or each line is a whole row."""
    try:
        list(csv.reader(record, delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error:
        return True
    return len(above) > 1 and {line.count(delimiter) + 1 for line in record} == {len(above)}


def _typed_cell(text: str, row: int, column: int, file: str) -> Cell:
    text = tidy(text.removeprefix("'") if _FORMULA.match(text) else text)
    problem = f"the formula here gives {text}." if _ERROR.fullmatch(text) else ""
    return Cell(text, row, column, file, DATE if _DATE.fullmatch(text) else problem)


def _refuse_large(rows: int, columns: int) -> None:
    if rows * columns > limits.SHEET_CELLS:
        raise SheetError(
            f"It spans {rows:,} rows and {columns:,} columns, and the limit is "
            f"{limits.SHEET_CELLS:,} cells. Delete the rows and columns that are not in use."
        )


def _workbook_rows(data: bytes, file: str, tab: str | None, report: Report) -> Iterator[list[Cell]]:
    values, formulas = (_open(data, data_only) for data_only in (True, False))
    in_use = [s for s in values.worksheets if s.sheet_state == "visible" and s.max_row > 1]
    sheets = [s for s in values.worksheets if s.title.lower() == tab.lower()] if tab else in_use
    if len(sheets) != 1 and (tab or in_use):
        raise SheetError(f"Say which sheet with --sheet: {', '.join(s.title for s in in_use)}.")
    others = (s for s in values.worksheets if s not in sheets and (s.max_row > 1 or s["A1"].value))
    report.leave_out((Cell(s.title, 1, 1, file, part="sheet") for s in others), "not the one read")
    for sheet in sheets:
        _refuse_large(height := sheet.max_row, width := sheet.max_column)
        written = formulas[sheet.title]
        merged = {
            place: (span.min_row, span.min_col)
            for span in sheet.merged_cells.ranges
            for place in span.cells
        }
        for row in range(1, height + 1):
            cells = []
            for column in range(1, width + 1):
                home = merged.get((row, column), (row, column))
                text, problem = _shown(sheet.cell(*home), written.cell(*home))
                cells.append(Cell(text, row, column, file, problem, is_copy=home[1] != column))
                if comment := home == (row, column) and sheet.cell(*home).comment:
                    report.leave_out([evolve(cells[-1], text=tidy(comment.text))], "a comment")
            yield cells


def _open(data: bytes, data_only: bool) -> Any:
    try:
        parts = ZipFile(BytesIO(data))
        if sum(part.file_size for part in parts.infolist()) > limits.SAVE_BYTES:
            raise SheetError(f"It is too large. The limit is {limits.SAVE_BYTES:,} bytes unpacked.")
        _refuse_vast_ranges(parts)
        with warnings.catch_warnings(action="ignore"):
            return openpyxl.load_workbook(BytesIO(data), data_only=data_only)
    except SheetError:
        raise
    except Exception as error:  # A damaged file can fail anywhere in the zip and XML readers.
        raise SheetError(f"It is not an xlsx workbook ({error}).") from None


def _refuse_vast_ranges(parts: ZipFile) -> None:
    """openpyxl makes an object for each cell of a merged range, even of a whole column."""
    cells = 0
    for found in (each for name in parts.namelist() for each in _RANGES.findall(parts.read(name))):
        left, top, right, bottom = range_boundaries(found.decode())
        cells += ((right or 2**14) - (left or 1) + 1) * ((bottom or 2**20) - (top or 1) + 1)
        if cells > limits.SHEET_CELLS:
            cause = f"The range {found.decode()} is merged, and the limit is"
            raise SheetError(f"{cause} {limits.SHEET_CELLS:,} such cells. Unmerge it.")


def _shown(cell: Any, as_written: Any) -> tuple[str, str]:
    """The cell's text, and any problem with it."""
    value, problem = cell.value, ""
    if isinstance(value, date | time | timedelta):
        value, problem = str(value).removesuffix(" 00:00:00"), DATE
    elif cell.data_type == "e":
        problem = f"the formula here gives {value}."
    elif value is None and as_written.data_type == "f" and cell.data_type == "n":
        problem = "this formula has no saved result. Open the workbook and save it again."
    elif isinstance(value, bool):
        value = "yes" if value else "no"
    elif isinstance(value, float):
        # A fourth place marks it as a decimal, not a thousand written 1.234.
        decimal = re.sub(r"\.\d{3}$", r"\g<0>0", f"{Decimal(f'{value:.15g}'):f}")
        value = int(value) if value.is_integer() else decimal
    if cell.data_type == "n" and value is not None and _IN_BRACKETS.fullmatch(cell.number_format):
        value = f"({value})"
    return tidy("" if value is None else str(value)), problem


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
