"""Finds the table in a sheet: its headings and its rows, among titles, notes and totals."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from attrs import frozen
from openpyxl.utils import get_column_letter

from chitlang.interpreter.porting import sheet_files
from chitlang.interpreter.porting.cells import Cell, SheetError
from chitlang.interpreter.porting.names import slug
from chitlang.interpreter.porting.report import Report
from chitlang.interpreter.porting.wishes import Wishes

Row = Sequence[Cell]


@frozen
class Sheet:
    header: Row
    rows: Sequence[Row]

    @property
    def has_headings(self) -> bool:
        return self.header[0].row > 0


def read(path: Path, wishes: Wishes, report: Report) -> Sheet:
    filled = [row for row in sheet_files.rows_in(path, wishes, report) if _used(row)]
    if not filled:
        raise SheetError("It is empty.")
    if wishes.header == 0:
        columns = range(1, max(map(len, filled)) + 1)
        header: Row = [Cell(get_column_letter(n), 0, n, str(path)) for n in columns]
        body: Sequence[Row] = filled
    else:
        top = _top(filled, wishes.header)
        report.leave_out((cell for row in filled[:top] for cell in row), "above the headings")
        header, body = filled[top], _without_asides(filled[top], filled[top + 1 :], report)
    if not body:
        raise SheetError(f"It has a header in row {header[0].row}, and no rows beneath.")
    headed = _used(header) if wishes.header != 0 else set[int]().union(*map(_used, body))
    kept = headed | _usual(body)
    strays = (cell for row in body for cell in row if cell.column not in kept)
    report.leave_out(strays, "under no heading")

    def trimmed(row: Row) -> Row:
        file, number = row[0].file, row[0].row
        return [row[n - 1] if n <= len(row) else Cell("", number, n, file) for n in sorted(kept)]

    sheet = Sheet(trimmed(header), [trimmed(row) for row in body if _used(row) & kept])
    _refuse_untrusted(sheet, wishes)
    account = report.accounts[str(path)]
    account.rows = len(sheet.rows)
    account.read = f"{account.rows} row{'s' * (account.rows != 1)}"
    return sheet


def _used(row: Row) -> set[int]:
    return {cell.column for cell in row if (cell.text or cell.problem) and not cell.is_copy}


def _usual(rows: Sequence[Row]) -> set[int]:
    """The columns that most rows have something in."""
    counts = Counter(column for row in rows for column in _used(row))
    return {column for column, count in counts.items() if 2 * count > len(rows)}


def _top(filled: Sequence[Row], wanted: int | None) -> int:
    """The headings have something above every usual column, but perhaps a table's corner."""
    if wanted:
        if found := [n for n, row in enumerate(filled) if row[0].row == wanted]:
            return found[0]
        raise SheetError(f"Row {wanted} is empty, so it cannot hold the headings.")
    usual = set(sorted(_usual(filled))[1:])
    top = next((n for n, row in enumerate(filled) if usual <= _used(row)), 0)
    for n in reversed(range(min(top + 2, len(filled)))):
        is_wide = len(_used(filled[n])) > 1 or not usual
        if is_wide and any(slug(cell.text) in ("name", "id") for cell in filled[n]):
            return n
    for row in filled[top + 1 : top + 2]:
        is_wordy = not any(cell.text[:1].isdigit() for cell in row)
        if is_wordy and len(_used(row)) > len(_used(filled[top])) + 1:
            rows = f"Row {filled[top][0].row} or row {row[0].row}"
            raise SheetError(f"{rows} could hold the headings. Say which with --header.")
    return top


def _without_asides(header: Row, rows: Sequence[Row], report: Report) -> list[Row]:
    headings, body, is_wide = [cell.text for cell in header], [], len(_used(header)) > 2
    labels = [row[0].text for row in rows if len(_used(row)) > 1]
    has_capitals, are_figures = any(map(str.isupper, labels)), all(t[:1].isdigit() for t in labels)
    for row, below in zip(rows, [*rows[1:], ()], strict=False):
        is_banner = len(_used(row)) == 1 and sum(c.is_copy for c in row) >= len(_used(header)) - 1
        if [cell.text for cell in row] == headings:
            report.leave_out(row, "the headings again")
        elif (is_wide and is_banner) or "".join(cell.text for cell in row) == "```":
            report.leave_out(row, "a title")
        elif is_wide and labels and _is_remark(row, below, has_capitals, are_figures):
            report.leave_out(row, "a title or a note")
        else:
            body.append(row)
    # Lines of one cell each, set off by a gap at the foot of a wide table.
    full = max((n for n, row in enumerate(body) if len(_used(row)) > 1), default=len(body))
    gaps = (n for n in range(full + 1, len(body)) if body[n][0].row > body[n - 1][0].row + 1)
    is_spaced = 0 < full < len(body) and body[full][0].row > body[full - 1][0].row + 1
    end = next(gaps, len(body)) if is_wide and not is_spaced else len(body)
    report.leave_out((cell for row in body[end:] for cell in row), "a note below the table")
    body = body[:end]
    if body[1:] and slug(body[-1][min(_used(body[-1])) - 1].text) in ("total", "totals", "sum"):
        report.leave_out(body.pop(), "a row of totals")
    return body


def _is_remark(row: Row, below: Row, has_capitals: bool, are_figures: bool) -> bool:
    """A line by itself that is a footnote, heads a section, or is words among the keys."""
    text = row[0].text
    return _used(row) == {1} and bool(
        re.search(r"^[*†‡]|^notes?\b.*:|:$", text.lower())
        or (text.isupper() and not has_capitals and re.search(r"[^\W\d]{4}", text))
        or (are_figures and re.search(r"([^\W\d]{2} .*){3}", text[:200]))
        or (not text.isdigit() and any(cell.text.lower() == text.lower() for cell in below[1:]))
    )


def _refuse_untrusted(sheet: Sheet, wishes: Wishes) -> None:
    as_typed = {*map(slug, wishes.text), *(slug(c[:-1]) for c in wishes.columns if c[-1:] == "=")}
    for row in (sheet.header, *sheet.rows):
        for heading, cell in zip(sheet.header, row, strict=True):
            if cell.problem == sheet_files.DATE and heading is not cell:
                if slug(heading.text) not in as_typed:
                    raise cell.refused(
                        f"{cell.problem} To keep dates, add --text {slug(heading.text)}."
                    )
            elif cell.problem:
                raise cell.refused(cell.problem)
