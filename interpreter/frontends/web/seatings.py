"""What is kept beside a save, so that its table comes back as it was."""

import json
import secrets
from contextlib import suppress
from pathlib import Path

import cattrs
from attrs import Factory, define

from chitlang.interpreter.play import files

SUFFIX = ".table"


def new_key() -> str:
    return secrets.token_urlsafe(16)


def is_same_key(given: str, key: str) -> bool:
    return secrets.compare_digest(given.encode(), key.encode())


@define
class Seating:
    seats: list[str]
    is_shared: bool
    """Whether the people share one screen, rather than each having a link."""
    game: str = ""
    """Where the rules came from, if that is known, so that edits to them can be noticed."""
    mods: list[str] = Factory(list)
    host_key: str = Factory(new_key)
    book_key: str = Factory(new_key)
    """Opens the rules alone, so it may stand in an address."""
    seat_keys: list[str] = Factory(lambda self: [new_key() for _ in self.seats], takes_self=True)
    habits: list[dict[str, str]] = Factory(lambda self: [{} for _ in self.seats], takes_self=True)
    """For each seat, the kinds of choice left on their default, each with a prompt to name it."""

    def admits(self, key: str) -> bool:
        return any(is_same_key(key, each) for each in (self.host_key, *self.seat_keys))

    def with_new_keys(self) -> "Seating":
        return Seating(self.seats, self.is_shared, self.game, self.mods, habits=self.habits)

    def write(self, save: Path) -> None:
        files.write_private(beside(save), json.dumps(cattrs.unstructure(self)).encode())


def beside(save: Path) -> Path:
    return save.with_name(save.name + SUFFIX)


def read(save: Path) -> Seating | None:
    with suppress(OSError, ValueError, cattrs.BaseValidationError):
        return cattrs.structure(json.loads(beside(save).read_bytes()), Seating)
    return None
