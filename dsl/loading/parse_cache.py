"""Keeps parsed files in the user's cache folder, so that a large game starts quickly."""

import pickle
from contextlib import suppress
from functools import cache, lru_cache
from hashlib import sha256
from pathlib import Path
from tempfile import NamedTemporaryFile
from time import time

from platformdirs import user_cache_path

from chitlang.dsl import limits
from chitlang.dsl.parsing.parser import Parsed, parse_file
from chitlang.dsl.source import Source

_DRAFTS_KEPT = 16
_SMALLEST_KEPT = 1_000
_SECONDS_KEPT = 7 * 24 * 60 * 60


@cache
def _front_end() -> bytes:
    """A change to any of the code that makes a tree leaves the old ones behind."""
    package = Path(__file__).parent.parent
    files = sorted(each for pattern in ("*.py", "*.lark") for each in package.rglob(pattern))
    return sha256(b"".join(file.read_bytes() for file in files)).digest()


def parse(source: Source) -> Parsed:
    return _parse_draft(source) if source.is_draft else _parse_saved(source)


_parse_draft = lru_cache(maxsize=_DRAFTS_KEPT)(parse_file)


@lru_cache(maxsize=limits.FILES)
def _parse_saved(source: Source) -> Parsed:
    if len(source.text) < _SMALLEST_KEPT:
        return parse_file(source)
    key = sha256(_front_end() + ascii((source.name, source.text)).encode()).hexdigest()
    folder = user_cache_path("chitlang") / "parsed"
    with suppress(OSError, pickle.UnpicklingError, EOFError):
        found: Parsed = pickle.loads((folder / key).read_bytes())
        return found
    parsed = parse_file(source)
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
