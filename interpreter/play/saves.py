"""The save format: the rules' text, the set-up, and every choice and die by its id.

Each part carries a checksum that covers the parts before it, so the first altered one can be named.
"""

import json
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache, reduce
from pathlib import Path
from typing import Any, Literal
from zlib import crc32

from attrs import evolve, field, frozen
from cattrs import BaseValidationError, Converter, transform_error
from cattrs.v import format_exception

from chitlang.dsl import limits
from chitlang.dsl.diagnostics import ChitError
from chitlang.dsl.loading.files import Location
from chitlang.dsl.rulebook import Module, Role, Rulebook
from chitlang.dsl.source import Source, decode
from chitlang.interpreter.play.migrations import FORMAT, LANGUAGE, Entry, in_todays_language


class SaveError(ChitError):
    """A save cannot be made or read. The file is left as it was."""


@frozen
class SavedSetup:
    game: str
    scenario: str
    players: int
    options: dict[str, Any]
    """Each is a text, or a list of such."""
    seed: str
    """Text, since many readers of JSON would round so long a number."""
    dice: Literal["seeded", "manual"]
    position: str
    picks: list[str]
    inherited_dice: int = 0
    """How many of the first dice come from a game that was numbered, or ruled, otherwise."""
    checks_laws: bool = False
    """Set by the fuzzer, where the game ends by breaking a law. Play does not check them."""


@frozen
class SavedFile:
    name: str
    role: Role
    uses: list[str]
    text: str | None
    """In an amendment, none for a file that is as it was."""
    depth: int = field(default=0, kw_only=True)
    check: str


@frozen
class SavedMove:
    by: str
    """A seat counted from 1, or one of the words in `play/record.py`."""
    id: str
    position: str = field(default="", kw_only=True)
    """Every so often, a check of the position that it leads to."""
    rules: list[SavedFile] = field(factory=list, kw_only=True)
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
        """As it was at the start."""
        return _rulebook(self.rules, Rulebook(self.setup.game, (), bool(self.setup.position)))

    @property
    def entries(self) -> Iterator[Entry]:
        rulebook = evolve(self.rulebook, with_examples=False)
        for move in self.moves:
            rulebook = _rulebook(move.rules, rulebook) if move.rules else rulebook
            yield Entry(move.by, move.id, move.position, rulebook if move.rules else None)


def _rulebook(files: list[SavedFile], earlier: Rulebook) -> Rulebook:
    texts = {module.source.name: module.source.text for module in earlier.modules}
    sources = (Source(f.name, texts.get(f.name, "") if f.text is None else f.text) for f in files)
    modules = (
        Module(s, f.role, tuple(f.uses), f.depth) for s, f in zip(sources, files, strict=True)
    )
    return evolve(earlier, modules=tuple(modules))


_IN_WORDS: dict[type, str] = {str: "text", int: "a whole number", bool: "true or false"}


def _exactly(value: Any, wanted: type) -> Any:
    """Left to itself, cattrs would read "false" as true and 1.9 as 1."""
    if type(value) is not wanted:
        raise TypeError(f"expected {_IN_WORDS[wanted]}")
    return value


_converter = Converter(forbid_extra_keys=True, omit_if_default=True)
_converter.register_structure_hook(bool, _exactly)
_converter.register_structure_hook(int, _exactly)
_converter.register_structure_hook(str, _exactly)


def _checksum(earlier: int, *parts: str) -> int:
    return crc32("\n".join(parts).encode(errors="replace"), earlier)


def _setup_checksum(setup: SavedSetup) -> int:
    return _checksum(0, json.dumps(_converter.unstructure(setup), sort_keys=True))


def _file_checksum(earlier: int, file: SavedFile) -> int:
    role = f"{file.role} {file.depth}" if file.depth else file.role
    return _checksum(earlier, file.name, role, *file.uses, file.text or "")


def _files(rulebook: Rulebook, earlier: Rulebook | None, check: int) -> tuple[list[SavedFile], int]:
    files, known = [], {module.source for module in earlier.modules} if earlier else set()
    for module in rulebook.modules:
        text = None if module.source in known else module.source.text
        file = SavedFile(
            module.source.name, module.role, [*module.uses], text, "", depth=module.depth
        )
        check = _file_checksum(check, file)
        files.append(evolve(file, check=f"{check:08x}"))
    return files, check


def for_play(rulebook: Rulebook) -> Rulebook:
    modules = tuple(module for module in rulebook.modules if module.role != "examples")
    return Rulebook(rulebook.game, modules)


@lru_cache(maxsize=4)
def _rule_lines(rulebook: Rulebook, check: int) -> tuple[str, int]:
    files, check = _files(rulebook, None, check)
    return ",\n".join(json.dumps(_converter.unstructure(file)) for file in files), check


@lru_cache(maxsize=100_000)
def _move_line(move: Entry, check: int, in_force: Rulebook | None) -> tuple[str, int]:
    files, check = _files(for_play(move.rules), in_force, check) if move.rules else ([], check)
    check = _move_checksum(check, move)
    saved = SavedMove(move.by, str(move.id), f"{check:08x}", position=move.position, rules=files)
    return json.dumps(_converter.unstructure(saved)), check


def _move_checksum(earlier: int, move: Entry | SavedMove) -> int:
    return _checksum(earlier, move.by, move.id + move.position)


def as_text(
    rulebook: Rulebook, setup: SavedSetup, seats: Iterable[str], moves: Iterable[Entry]
) -> str:
    """One entry a line. The lines are cached, since play saves after every decision."""
    check = _setup_checksum(setup)
    empty = Save(FORMAT, LANGUAGE, setup, f"{check:08x}", list(seats), [], [])
    heading = json.dumps(_converter.unstructure(empty)).removesuffix(', "rules": [], "moves": []}')
    rules, check = _rule_lines(
        rulebook := rulebook if setup.position else for_play(rulebook), check
    )
    lines = []
    for move in moves:
        line, check = _move_line(move, check, move.rules and rulebook)
        rulebook = move.rules or rulebook
        lines.append(line)
    return "\n".join([f'{heading}, "rules": [', rules, '], "moves": [', ",\n".join(lines), "]}\n"])


def read(path: Location) -> Save:
    return structured(_read_json(path), path)


def structured(document: object, path: Location) -> Save:
    if not isinstance(document, dict) or "format" not in document:
        raise SaveError(f"`{path}` is not a chitlang save: it has no `format` entry.")
    for entry, known in (("format", FORMAT), ("language", LANGUAGE)):
        if type(version := document.get(entry)) is int and not 1 <= version <= known:
            raise SaveError(
                f"`{path}` has {entry} {version}, and this chitlang reads 1 to {known}."
            )
    try:
        save = _converter.structure(document, Save)
    except BaseValidationError as error:
        problem, _, where = transform_error(error, format_exception=_problem)[0].rpartition(" @ ")
        raise damaged(
            path, where.removeprefix("$").lstrip(".") or "the top level", problem
        ) from None
    for where in _altered(save):
        raise damaged(path, where, "it has been changed since it was saved")
    if not re.fullmatch(r"-?[0-9]{1,4300}", save.setup.seed):  # Python reads no longer number.
        raise damaged(path, "setup", "the seed is not a whole number")

    def migrated(files: list[SavedFile]) -> list[SavedFile]:
        return [
            evolve(f, text=f.text and in_todays_language(f.name, f.text, save.language))
            for f in files
        ]

    moves = [
        evolve(move, rules=migrated(move.rules)) if move.rules else move for move in save.moves
    ]
    return evolve(save, language=LANGUAGE, rules=migrated(save.rules), moves=moves)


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
    check = _setup_checksum(save.setup)
    if save.setup_check != f"{check:08x}":
        yield "setup"
    for index, file in enumerate(save.rules):
        check = _file_checksum(check, file)
        if file.check != f"{check:08x}":
            yield f"rules[{index}] (`{file.name}`)"
    for index, move in enumerate(save.moves):
        check = _move_checksum(reduce(_file_checksum, move.rules, check), move)
        if move.check != f"{check:08x}":
            yield f"moves[{index}] (`{move.id}`)"


def damaged(path: Location, entry: str, problem: str) -> SaveError:
    return SaveError(
        f"`{path}` is damaged at {entry}: {problem.rstrip('.')}. It was left as it is."
    )
