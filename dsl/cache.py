"""Keeps what is slow to make in the user's cache folder. What is damaged there is made again."""

import sys
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from tempfile import NamedTemporaryFile
from time import time

import lark
from platformdirs import user_cache_path

_SECONDS_KEPT = 7 * 24 * 60 * 60


def fetch(*key: str) -> bytes | None:
    path = _path(key)
    with suppress(OSError):
        seal, _, data = path.read_bytes().partition(b"\n")
        if seal == _seal(path, data):
            return data
    return None


def keep(data: bytes, *key: str) -> None:
    path = _path(key)
    with suppress(OSError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with NamedTemporaryFile(dir=path.parent, delete=False) as draft:
            draft.write(_seal(path, data) + b"\n" + data)
        Path(draft.name).replace(path)
        _clear_out(path.parent)


def _path(key: tuple[str, ...]) -> Path:
    whole = key, version_of(Path(__file__).parent), lark.__version__, sys.version
    return user_cache_path("chitlang") / "parsed" / sha256(ascii(whole).encode()).hexdigest()


def _seal(path: Path, data: bytes) -> bytes:
    return sha256(path.name.encode() + data).hexdigest().encode()


@cache
def version_of(package: Path) -> str:
    """For a key, so that a change to any of the code leaves behind what it made."""
    files = sorted(each for pattern in ("*.py", "*.lark") for each in package.rglob(pattern))
    return sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


@cache
def _clear_out(folder: Path) -> None:
    for file in folder.iterdir():
        if file.stat().st_mtime < time() - _SECONDS_KEPT:
            file.unlink(missing_ok=True)
