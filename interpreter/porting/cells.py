"""One thing that a porter has typed, and where it was."""

from collections.abc import Iterator
from contextlib import contextmanager

from attrs import frozen
from openpyxl.utils import get_column_letter

from chitlang.dsl.diagnostics import ChitError

DASHES = "-\N{EN DASH}\N{EM DASH}\N{MINUS SIGN}"


class SheetError(ChitError):
    """A sheet or a map cannot be understood."""

    def __init__(self, cause: str, file: str = "") -> None:
        super().__init__(cause)
        self.cause, self.file = cause, file

    def __str__(self) -> str:
        return f"`{self.file}`: {self.cause}" if self.file else self.cause


@contextmanager
def about(file: str) -> Iterator[None]:
    try:
        yield
    except SheetError as error:
        error.file = error.file or file
        raise


@frozen(cache_hash=True)
class Cell:
    text: str
    row: int
    column: int
    file: str = ""
    problem: str = ""
    """Why what the sheet shows here cannot be trusted."""
    is_copy: bool = False
    """It is merged with the cell on its left."""
    part: str = ""
    """In a map, the layer and the object, which stand for a row and a column."""

    @property
    def is_blank(self) -> bool:
        return self.text in ("", *DASHES)

    @property
    def address(self) -> str:
        return self.part or f"{get_column_letter(self.column)}{self.row}"

    def __str__(self) -> str:
        return self.part or f"Row {self.row}, column {get_column_letter(self.column)}"

    def refused(self, cause: str) -> SheetError:
        return SheetError(f"{self}: {cause}", self.file)
