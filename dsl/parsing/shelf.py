"""Keeps parsed files in the user's cache folder, so that a large game starts quickly."""

import pickle
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from tempfile import NamedTemporaryFile
from time import time
from typing import TypeVar

from platformdirs import user_cache_path

from chitlang.dsl.source import Source

Parsed = TypeVar("Parsed")
_SMALLEST_KEPT = 1_000
_SECONDS_KEPT = 7 * 24 * 60 * 60


@cache
def _front_end() -> bytes:
    """A change to any of the code that makes a tree leaves the old ones behind."""
    package = Path(__file__).parent.parent
    files = sorted(each for pattern in ("*.py", "*.lark") for each in package.rglob(pattern))
    return sha256(b"".join(file.read_bytes() for file in files)).digest()


def shelved(source: Source, parse: Callable[[Source], Parsed]) -> Parsed:
    if len(source.text) < _SMALLEST_KEPT:
        return parse(source)
    key = sha256(_front_end() + ascii((source.name, source.text)).encode()).hexdigest()
    folder = user_cache_path("chitlang") / "parsed"
    with suppress(OSError, pickle.UnpicklingError, EOFError):
        found: Parsed = pickle.loads((folder / key).read_bytes())
        return found
    parsed = parse(source)
    with suppress(OSError, RecursionError):
        _put(pickle.dumps(parsed), folder / key)
    return parsed


def _put(data: bytes, path: Path) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with NamedTemporaryFile(dir=path.parent, delete=False) as draft:
        draft.write(data)
    Path(draft.name).replace(path)
    _clear_out(path.parent)


@cache
def _clear_out(folder: Path) -> None:
    for file in folder.iterdir():
        if file.stat().st_mtime < time() - _SECONDS_KEPT:
            file.unlink(missing_ok=True)
