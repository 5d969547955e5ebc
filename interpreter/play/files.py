"""Writes files whole, and makes a new one without writing over one that is there."""

import os
from datetime import datetime
from itertools import count
from pathlib import Path
from tempfile import NamedTemporaryFile

import platformdirs

from chitlang.dsl.diagnostics import ChitError
from chitlang.dsl.loading.files import Location


def write_private(path: Location, data: bytes) -> None:
    """The new text takes the old one's place in one step, so a kill leaves one or the other."""
    target = Path(path).resolve()
    try:
        with NamedTemporaryFile("wb", dir=target.parent, prefix=".saving-", delete=False) as draft:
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


def new_save(folder: Path, game: str) -> Path:
    return claim_numbered(folder, f"{Path(game).name}-{datetime.now():%Y-%m-%d}", ".json")
