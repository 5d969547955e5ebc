"""Finds the rule files in force for a game. Nothing else in the package reads rule files."""

from collections.abc import Iterator, Sequence
from os import PathLike
from pathlib import Path
from typing import Literal

from attrs import frozen

from chitlang.dsl import limits
from chitlang.dsl.diagnostics import Diagnostic, Label, Report, RulesError, mistake, suggestion
from chitlang.dsl.parsing.parser import parse
from chitlang.dsl.source import Source, decode
from chitlang.dsl.syntax.declarations import ModTitle, Use

Role = Literal["library", "game", "mod"]
Location = str | PathLike[str]
_SUFFIX = ".chit"
_MODS = "mods"


@frozen
class Module:
    source: Source
    role: Role
    uses: tuple[str, ...]
    """The names of the sources that this one brings in."""


@frozen
class Rulebook:
    """The full text of the rules in force."""

    game: str
    modules: tuple[Module, ...]


# The rule folders hold no Python, and lie beside this package in a checkout and in a wheel.
STDLIB = Path(__file__).parent.parent / "stdlib"
RULESETS = Path(__file__).parent.parent / "rulesets"


def shipped_games() -> list[str]:
    return sorted({file.parent.name for file in RULESETS.glob(f"*/*{_SUFFIX}")})


def shipped_mods(game: str) -> list[str]:
    return sorted(file.stem for file in (RULESETS / game / _MODS).glob(f"*{_SUFFIX}"))


def gather(game: Location, mods: Sequence[Location] = ()) -> Rulebook:
    """Read a game (a shipped name, a folder or one file), its mods and the library they use."""
    home = RULESETS / game if game in shipped_games() else Path(game)
    name = home.resolve().name.removesuffix(_SUFFIX)
    reader = _Reader(name)
    reader.read(STDLIB / f"prelude{_SUFFIX}", "library", STDLIB)
    folder = home.parent if home.is_file() else home
    for file in _game_files(home):
        with reader.report.collecting():
            reader.read(_inside(folder, file), "game", folder)
    for mod in mods:
        beside_game = folder / _MODS / f"{mod}{_SUFFIX}"
        file = beside_game if beside_game.is_file() else Path(mod)
        with reader.report.collecting():
            if not file.is_file():
                known = (path.stem for path in (folder / _MODS).glob(f"*{_SUFFIX}"))
                raise _missing(f"There is no mod `{mod}`", suggestion(str(mod), known))
            reader.read(file, "mod", file.parent)
    reader.report.raise_if_any()
    return Rulebook(name, tuple(sorted(reader.modules.values(), key=lambda m: m.source.name)))


def _game_files(home: Path) -> list[Path]:
    if home.is_file():
        return [home]
    found = sorted(
        file
        for pattern in ("*", "examples/*")
        for file in home.glob(pattern)
        if file.suffix.lower() == _SUFFIX and not file.name.startswith(".")
    )
    if found:
        return found
    if home.is_dir():
        raise _missing(f"The folder `{home}` holds no {_SUFFIX} files", "")
    hint = suggestion(str(home), shipped_games()) or "`chit list` shows the shipped games."
    raise _missing(f"There is no game `{home}`", hint)


def _missing(title: str, hint: str) -> RulesError:
    return RulesError([Diagnostic(title, hint=hint)])


def _inside(folder: Path, file: Path, use: Use | None = None) -> Path:
    if file.resolve().is_relative_to(folder.resolve()):
        return file
    labels = (Label(use.span, "this leaves the folder"),) if use else ()
    hint = "A rule file may use only the library and files in its own folder."
    raise RulesError([Diagnostic(f"`{file.name}` lies outside the folder", labels, hint)])


class _Reader:
    def __init__(self, game: str) -> None:
        self.game = game
        self.report = Report()
        self.modules: dict[Path, Module] = {}
        self._names: dict[Path, str] = {}

    def read(self, first: Path, role: Role, folder: Path) -> None:
        waiting = [(first, role)]
        while waiting:
            file, role = waiting.pop()
            if file.resolve() in self.modules:
                continue
            if len(self.modules) == limits.FILES:
                raise _missing("Too many files", f"The limit is {limits.FILES} rule files.")
            source = Source(self._name(file), _read_text(file))
            used = list(self._used_files(source, file, role, folder))
            names = tuple(self._name(path) for path, _ in used)
            self.modules[file.resolve()] = Module(source, role, names)
            waiting += used

    def _name(self, file: Path) -> str:
        """As the user gave it, except that shipped files do not show where they are installed."""
        name = file.as_posix()
        for folder in (STDLIB, RULESETS):
            if file.is_relative_to(folder):
                name = f"{folder.name}/{file.relative_to(folder).as_posix()}"
        return self._names.setdefault(file.resolve(), name)

    def _used_files(
        self, source: Source, file: Path, role: Role, folder: Path
    ) -> Iterator[tuple[Path, Role]]:
        for declaration in parse(source)[0].declarations:
            with self.report.collecting():
                if isinstance(declaration, ModTitle) and declaration.game.text != self.game:
                    cause = f"this mod is not for `{self.game}`"
                    raise mistake("A mod for another game", declaration.game.span, cause)
                if isinstance(declaration, Use):
                    found = _find(declaration, file.parent, folder)
                    yield found, role if declaration.is_path else "library"


def _find(use: Use, beside: Path, folder: Path) -> Path:
    if use.is_path:
        file = _inside(folder, beside / use.target, use)
        known = [path.name for path in beside.glob(f"*{_SUFFIX}")]
    else:
        file = STDLIB / f"{use.target}{_SUFFIX}"
        known = [path.stem for path in STDLIB.glob(f"*{_SUFFIX}")]
    if file.suffix.lower() != _SUFFIX or not file.is_file():
        cause = "there is no such rule file" if use.is_path else "the library has no such part"
        raise mistake("Nothing to use", use.span, cause, hint=suggestion(use.target, known))
    return file


def _read_text(file: Path) -> str:
    try:
        with file.open("rb") as stream:
            data = stream.read(limits.FILE_BYTES + 1)
        if len(data) > limits.FILE_BYTES:
            raise _missing(f"`{file}` is too large", f"The limit is {limits.FILE_BYTES:,} bytes.")
        return decode(data)
    except OSError as error:
        raise _missing(f"Cannot read `{file}`: {error.strerror}", "") from None
    except UnicodeError:
        raise _missing(f"`{file}` is not plain text", "Save it as UTF-8.") from None
