"""What is kept beside a save, so that its table comes back as it was."""

import json
import secrets
from contextlib import suppress
from pathlib import Path

import cattrs
from attrs import Factory, define

from chitlang.interpreter.bots import HUMAN
from chitlang.interpreter.frontends.corrections import Correction
from chitlang.interpreter.play import files

SUFFIX = ".table"
REFEREE = -1


def new_key() -> str:
    return secrets.token_urlsafe(16)


def is_same_key(given: str, key: str) -> bool:
    return secrets.compare_digest(given.encode(), key.encode())


@define
class Wishes:
    """What one person has asked of the table."""

    is_away: bool = False
    """If so, the computer makes their choices in other players' turns."""
    kept_back: list[str] = Factory(list)
    """The steps in which they are asked all the same."""
    asks_all: bool = False
    """If so, they are asked even what the rules say can hardly matter."""
    lines_read: int = 0
    contact: str = ""
    """The name under which they are told of their turn."""
    is_told: bool = False


@define
class Proposal:
    """A correction, or new rules, waiting for people to agree."""

    by: int | None
    needs: list[int]
    correction: Correction | None = None
    rules: str = ""
    """A fingerprint, since the files may be edited again before all have agreed."""
    from_start: bool = False
    report: str = ""
    mark: str = Factory(new_key)
    """An answer quotes it, so that nobody agrees to a proposal that has taken another's place."""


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
    wishes: list[Wishes] = Factory(lambda self: [Wishes() for _ in self.seats], takes_self=True)
    invitation_key: str = Factory(new_key)
    referee_key: str = Factory(new_key)
    has_referee: bool = False
    vacant: list[int] = Factory(list)
    """Seats, or REFEREE. A place's key is shown once, to whoever takes it."""
    host_seat: int | None = None
    proposal: Proposal | None = None
    verdict: tuple[str, int] = ("", 0)
    """Why the last proposal came to nothing, and how long the public log then was."""
    sides: list[str] = Factory(list)
    scenario: str = ""
    progress: str = ""
    """These three tell the save apart on the start page, where it is not played through."""

    @property
    def people(self) -> list[int]:
        return [seat for seat, who in enumerate(self.seats) if who == HUMAN]

    def key_of(self, place: int) -> str:
        return self.referee_key if place == REFEREE else self.seat_keys[place]

    def admits(self, key: str) -> bool:
        keys = self.host_key, self.invitation_key, self.referee_key, *self.seat_keys
        return any(is_same_key(key, each) for each in keys)

    def invite(self, place: int) -> None:
        """Whoever had the place loses it."""
        if place == REFEREE:
            self.referee_key = new_key()
        else:
            self.seat_keys[place] = new_key()
        self.vacant = sorted({*self.vacant, place})
        self.host_seat = None if self.host_seat == place else self.host_seat

    def with_new_keys(self) -> "Seating":
        vacant = [] if self.is_shared else self.people
        return Seating(
            self.seats, self.is_shared, self.game, self.mods, habits=self.habits, vacant=vacant
        )

    def write(self, save: Path) -> None:
        files.write_private(beside(save), json.dumps(cattrs.unstructure(self)).encode())


def beside(save: Path) -> Path:
    return save.with_name(save.name + SUFFIX)


def read(save: Path) -> Seating | None:
    with suppress(OSError, ValueError, cattrs.BaseValidationError):
        return cattrs.structure(json.loads(beside(save).read_bytes()), Seating)
    return None
