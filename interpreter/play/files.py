"""Writes files whole, and makes a new one without writing over one that is there."""

import os
from contextlib import closing, suppress
from datetime import datetime
from itertools import count
from os.path import lexists, realpath
from pathlib import Path
from tempfile import NamedTemporaryFile
from zlib import crc32

import platformdirs
from filelock import FileLock, Timeout

from chitlang.dsl import limits
from chitlang.dsl.diagnostics import ChitError
from chitlang.dsl.loading.files import Location

_LONGEST_NAME = 60


def write_private(path: Location, data: bytes) -> None:
    """The new text takes the old one's place in one step, so a kill leaves one or the other."""
    target = Path(path).resolve()
    try:
        with NamedTemporaryFile(
            "wb", dir=target.parent, prefix=_drafts_of(target), delete=False
        ) as draft:
            try:
                draft.write(data)
                draft.flush()
                os.fsync(draft.fileno())
                draft.close()
                Path(draft.name).replace(target)
            finally:
                Path(draft.name).unlink(missing_ok=True)
    except OSError as error:
        raise ChitError(f"Cannot write `{path}`: {error.strerror}.") from None


def _drafts_of(path: Path) -> str:
    return f".saving-{crc32(os.fsencode(path.name)):08x}-"


def claim(path: Path) -> bool:
    """Create an empty file, unless there is one."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(exist_ok=False)
    except OSError as error:
        if not path.exists():
            raise ChitError(f"Cannot write `{path}`: {error.strerror}.") from None
        return False
    return True


def claim_numbered(folder: Path, stem: str, suffix: str) -> Path:
    return next(filter(claim, (folder / f"{stem}-{number}{suffix}" for number in count(1))))


def write_new(path: Path, data: bytes) -> None:
    if not claim(path):
        raise ChitError(f"`{path}` already exists. Name a new file.")
    rewrite(path, data)


def rewrite(path: Path, data: bytes) -> None:
    """Unlike a save, which holds secrets, the file stays as open to others as it was."""
    if not os.access(path, os.W_OK):
        raise ChitError(f"Cannot write `{path}`: it is read-only.")
    mode = path.stat().st_mode
    write_private(path, data)
    path.chmod(mode)


def saves_folder() -> Path:
    return platformdirs.user_data_path("chitlang") / "saves"


class InUseError(ChitError):
    """Another program is writing to that save."""


class SaveFile:
    """The sole right to write one save. It lasts until it is closed, or the process ends."""

    def __init__(self, path: Location) -> None:
        self.path, real = Path(path), Path(realpath(path))
        lock = real.with_name(f".{real.name[:_LONGEST_NAME]}.lock")
        self._lock = FileLock(lock, blocking=False, thread_local=False)
        try:
            real.parent.stat()  # The lock would make a folder that was only mistyped.
            self._lock.acquire()
            for litter in real.parent.glob(f"{_drafts_of(real)}*"):
                litter.unlink()
        except Timeout:
            raise InUseError(
                f"`{path}` is in use by another chitlang. Stop that one first."
            ) from None
        except OSError as error:
            raise ChitError(f"Cannot write `{path}`: {error.strerror}.") from None

    def write(self, text: str) -> None:
        if len(data := text.encode()) > limits.SAVE_BYTES:
            most = f"the limit is {limits.SAVE_BYTES:,} bytes"
            raise ChitError(
                f"Cannot write `{self.path}`: {most}, and this game takes {len(data):,}."
            )
        write_private(self.path, data)

    def close(self) -> None:
        # This is safe, since filelock notices a file that goes while it is being locked.
        if self._lock.is_locked:
            with suppress(OSError):
                Path(self._lock.lock_file).unlink()
        self._lock.release()


def held(path: Path) -> closing[SaveFile]:
    """To be taken before a save is read, or another program could write in between."""
    try:
        path.stat()
    except OSError as error:
        raise ChitError(f"Cannot read `{path}`: {error.strerror}.") from None
    return closing(SaveFile(path))


def unused_save(path: Path) -> SaveFile | None:
    """No file appears until there is a game to put in it."""
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
    with suppress(InUseError):
        if not lexists(path):
            file = SaveFile(path)
            if not lexists(path):
                return file
            file.close()
    return None


def new_save(folder: Path, game: str) -> SaveFile:
    stem = f"{Path(game).name}-{datetime.now():%Y-%m-%d}"
    return next(filter(None, (unused_save(folder / f"{stem}-{n}.json") for n in count(1))))
