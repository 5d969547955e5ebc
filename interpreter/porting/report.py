"""What an import read in each file, and all that it left out."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from attrs import Factory, define

from chitlang.interpreter.porting.cells import Cell

_QUOTED = 12


@define
class Account:
    """Of one file."""

    read: str = ""
    rows: int = 0
    encoding: str = ""
    """If it was not Unicode."""
    sample: str = ""
    """A word by which to judge the encoding."""
    columns: dict[str, str] = Factory(dict)
    left_out: dict[str, list[Cell]] = Factory(lambda: defaultdict(list))
    """By the reason."""
    notes: dict[str, None] = Factory(dict)


class Report:
    def __init__(self) -> None:
        self.accounts: dict[str, Account] = defaultdict(Account)

    def leave_out(self, cells: Iterable[Cell], reason: str) -> None:
        for cell in cells:
            if (cell.text or cell.problem) and not cell.is_copy:
                self.accounts[cell.file].left_out[reason].append(cell)

    def note(self, cell: Cell, words: str) -> None:
        self.accounts[cell.file].notes[words] = None

    def typed(self, heading: Cell, reading: str) -> None:
        self.accounts[heading.file].columns[heading.text] = reading

    def lines(self) -> Iterator[str]:
        for file, account in self.accounts.items():
            yield (
                f"Read {file}: {account.read}"
                + f", in {account.encoding}" * bool(account.encoding)
                + "."
            )
            if account.encoding:
                yield f"  If `{account.sample}` is wrong, add --encoding, such as mac-roman."
            yield from (f"  {heading}: {reading}" for heading, reading in account.columns.items())
            yield from (f"  {note}" for note in account.notes)
            for reason, cells in account.left_out.items():
                quoted = (f"{cell.address} `{cell.text[:60]}`" for cell in cells[:_QUOTED])
                listed = ", ".join([*quoted, *(cell.address for cell in cells[_QUOTED:])])
                yield f"  Left out, {reason}: {listed}"

    def as_data(self) -> list[dict[str, Any]]:
        return [
            {
                "file": file,
                "rows": account.rows,
                "encoding": account.encoding or None,
                "columns": account.columns,
                "notes": [*account.notes],
                "left_out": [
                    {"where": cell.address, "text": cell.text, "why": reason}
                    for reason, cells in account.left_out.items()
                    for cell in cells
                ],
            }
            for file, account in self.accounts.items()
        ]
