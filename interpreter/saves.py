"""The save format: the rules' text, the set-up, and every choice and die by its id.

Each part carries a checksum that covers the parts before it, so the first altered one can be named.
"""

import json
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any, Literal
from zlib import crc32

from attrs import frozen
from cattrs import BaseValidationError, Converter, transform_error
from cattrs.v import format_exception

from chitlang.dsl import limits
from chitlang.dsl.diagnostics import ChitError
from chitlang.dsl.library import Location, Module, Role, Rulebook
from chitlang.dsl.source import Source, decode

FORMAT = 1
LANGUAGE = 1


class SaveError(ChitError):
    """A save cannot be read or written. The file is left as it was."""


@frozen
class SavedSetup:
    game: str
    scenario: str
    players: int
    options: dict[str, str]
    seed: str
    """Text, since many readers of JSON would round so long a number."""
    dice: Literal["seeded", "manual"]


@frozen
class SavedFile:
    name: str
    role: Role
    uses: list[str]
    text: str
    check: str


@frozen
class SavedMove:
    by: str
    """`chance`, or a seat counted from 1."""
    id: str
    check: str


@frozen
class Save:
    format: int
    language: int
    setup: SavedSetup
    setup_check: str
    seats: list[str]
    """Who played each seat, for a front end to offer again. It plays no part in the game."""
    rules: list[SavedFile]
    moves: list[SavedMove]

    @property
    def rulebook(self) -> Rulebook:
        modules = (Module(Source(f.name, f.text), f.role, tuple(f.uses)) for f in self.rules)
        return Rulebook(self.setup.game, tuple(modules))


def _exactly(value: Any, wanted: type) -> Any:
    """Left to itself, cattrs would read "false" as true and 1.9 as 1."""
    if type(value) is not wanted:
        raise TypeError(f"expected {'text' if wanted is str else 'a whole number'}")
    return value


_converter = Converter(forbid_extra_keys=True)
_converter.register_structure_hook(int, _exactly)
_converter.register_structure_hook(str, _exactly)


class _Checksum:
    def __init__(self) -> None:
        self._running = 0

    def after(self, *parts: object) -> str:
        text = "\n".join(map(str, parts))
        self._running = crc32(text.encode(errors="replace"), self._running)
        return f"{self._running:08x}"

    def after_setup(self, setup: SavedSetup) -> str:
        return self.after(json.dumps(_converter.unstructure(setup), sort_keys=True))


def compose(
    rulebook: Rulebook, setup: SavedSetup, seats: Iterable[str], moves: Iterable[tuple[str, str]]
) -> Save:
    checksum = _Checksum()
    setup_check = checksum.after_setup(setup)
    files = [
        SavedFile(
            m.source.name,
            m.role,
            list(m.uses),
            m.source.text,
            checksum.after(m.source.name, m.role, *m.uses, m.source.text),
        )
        for m in rulebook.modules
    ]
    entries = [SavedMove(by, id_, checksum.after(by, id_)) for by, id_ in moves]
    return Save(FORMAT, LANGUAGE, setup, setup_check, list(seats), files, entries)


def write(save: Save, path: Location) -> None:
    """The new text takes the old one's place in one step, so a kill leaves one or the other."""
    target = Path(path).resolve()
    # One move a line, so that an error can point at it.
    text = json.dumps(_converter.unstructure(save))
    text = re.sub(r'(?<=[\[ ])(\{"(?:by|name)": ")', r"\n\1", text)
    try:
        with NamedTemporaryFile("wb", dir=target.parent, prefix=".saving-", delete=False) as draft:
            try:
                draft.write(f"{text}\n".encode())
                draft.flush()
                os.fsync(draft.fileno())
                draft.close()
                Path(draft.name).replace(target)
            finally:
                Path(draft.name).unlink(missing_ok=True)
    except OSError as error:
        raise SaveError(f"Cannot write `{path}`: {error.strerror}.") from None


def read(path: Location) -> Save:
    document = _read_json(path)
    if not isinstance(document, dict) or "format" not in document:
        raise SaveError(f"`{path}` is not a chitlang save: it has no `format` entry.")
    for entry, known in (("format", FORMAT), ("language", LANGUAGE)):
        if type(version := document.get(entry)) is int and version != known:
            raise SaveError(f"`{path}` has {entry} {version}, and this chitlang reads {known}.")
    try:
        save = _converter.structure(document, Save)
    except BaseValidationError as error:
        problem, _, where = transform_error(error, format_exception=_problem)[0].rpartition(" @ ")
        raise damaged(path, where.removeprefix("$").lstrip(".") or "the top level", problem) from None
    for where in _altered(save):
        raise damaged(path, where, "it has been changed since it was saved")
    return save


def _problem(error: BaseException, wanted: type | None) -> str:
    ours = isinstance(error, TypeError) and str(error).startswith("expected")
    return str(error) if ours else format_exception(error, wanted)


def _read_json(path: Location) -> Any:
    try:
        with Path(path).open("rb") as stream:
            data = stream.read(limits.SAVE_BYTES + 1)
        if len(data) > limits.SAVE_BYTES:
            raise SaveError(f"`{path}` is too large: the limit is {limits.SAVE_BYTES:,} bytes.")
        return json.loads(decode(data))
    except OSError as error:
        raise SaveError(f"Cannot read `{path}`: {error.strerror}.") from None
    except json.JSONDecodeError as error:
        where = f"{_entry_near(error.doc[: error.pos])} on line {error.lineno}"
        raise damaged(path, where, "the file breaks off there, or is not JSON") from None
    except (ValueError, RecursionError):
        raise SaveError(f"`{path}` is not a chitlang save.") from None


def _entry_near(readable: str) -> str:
    for section, first_key in (("moves", "by"), ("rules", "name")):
        _, heading, entries = readable.rpartition(f'"{section}": [')
        if heading:
            begun = len(re.findall(rf'\{{\s*"{first_key}"', entries))
            finished = len(re.findall(r'"check": "\w+"\s*\}', entries))
            return f"{section}[{min(begun, finished)}]"
    return "the heading"


def _altered(save: Save) -> Iterator[str]:
    fresh = compose(save.rulebook, save.setup, (), ((move.by, move.id) for move in save.moves))
    if fresh.setup_check != save.setup_check:
        yield "setup"
    for index, (file, expected) in enumerate(zip(save.rules, fresh.rules, strict=True)):
        if file != expected:
            yield f"rules[{index}] (`{file.name}`)"
    for index, (move, expected_move) in enumerate(zip(save.moves, fresh.moves, strict=True)):
        if move != expected_move:
            yield f"moves[{index}] (`{move.id}`)"


def damaged(path: Location, entry: str, problem: str) -> SaveError:
    return SaveError(f"`{path}` is damaged at {entry}: {problem.rstrip('.')}. It was left as it is.")
