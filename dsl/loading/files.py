"""Where rule files lie, what they are called, and how one is read."""

from errno import ELOOP, ENOENT, ENOTDIR
from functools import lru_cache
from os import PathLike
from pathlib import Path
from stat import S_ISREG
from unicodedata import normalize

from chitlang.dsl import limits
from chitlang.dsl.diagnostics import refusal
from chitlang.dsl.source import Source, decode

Location = str | PathLike[str]
SUFFIX = ".chit"
# The rule folders hold no Python, and lie beside this package in a checkout and in a wheel.
STDLIB = Path(__file__).parents[2] / "stdlib"
RULESETS = Path(__file__).parents[2] / "rulesets"
SYSTEMS = RULESETS / "systems"
# Folders that a game or a system may have.
MODS, EXAMPLES, SAMPLE, STARTS = "mods", "examples", "sample", "starts"
_ABSENT = (ENOENT, ENOTDIR, ELOOP)
_decoded = lru_cache(maxsize=200)(decode)  # The editor reads a whole game at each keystroke.


def source_name(file: Path) -> str:
    """As the user gave it, except that shipped files do not show where they are installed."""
    for folder in (STDLIB, RULESETS):
        if file.is_relative_to(folder):
            return f"{folder.name}/{file.relative_to(folder).as_posix()}"
    return file.as_posix()


def path_of(source: Source) -> Path:
    """For a source whose name is a shipped file's, or a whole path."""
    return STDLIB.parent / source.name


def is_file(path: Path) -> bool:
    """Unlike `Path.is_file` from Python 3.14 on, this raises where it cannot tell."""
    try:
        return S_ISREG(path.stat().st_mode)
    except OSError as error:
        if error.errno not in _ABSENT:
            raise
        return False
    except ValueError:  # The name holds a character that no file's can.
        return False


def read_text(file: Path) -> str:
    # An accent may be saved as a character of its own, which would end a name.
    return normalize("NFC", read_as_typed(file))


def read_as_typed(file: Path) -> str:
    try:
        with file.open("rb") as stream:
            data = stream.read(limits.FILE_BYTES + 1)
        if len(data) > limits.FILE_BYTES:
            raise refusal(f"`{file}` is too large", f"The limit is {limits.FILE_BYTES:,} bytes.")
        return _decoded(data)
    except OSError as error:
        raise refusal(f"Cannot read `{file}`: {error.strerror}") from None
    except UnicodeError:
        raise refusal(f"`{file}` is not plain text", "Save it as UTF-8.") from None
