"""Gathers the rule files in force for a game: its own, its mods and those that they use."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from os.path import realpath
from pathlib import Path

from chitlang.dsl import limits
from chitlang.dsl.diagnostics import (
    Diagnostic,
    Label,
    Report,
    RulesError,
    mistake,
    refusal,
    suggestion,
)
from chitlang.dsl.loading.files import (
    RULESETS,
    STDLIB,
    SUFFIX,
    Location,
    is_file,
    read_text,
    shipped_games,
    source_name,
)
from chitlang.dsl.loading.parse_cache import parse
from chitlang.dsl.rulebook import Module, Role, Rulebook
from chitlang.dsl.source import Source
from chitlang.dsl.syntax.declarations import GameTitle, ModTitle, Named, Use
from chitlang.dsl.syntax.expressions import Node

Drafts = Mapping[Path, str]
"""Text to use in place of what is saved, by each file's resolved path."""
_MODS = "mods"
_EXAMPLES = "examples"


def shipped_mods(game: str) -> dict[str, str]:
    """Each one's title, by its name."""
    files = sorted((RULESETS / game / _MODS).glob(f"*{SUFFIX}"))
    return {f.stem: d.title for f in files for d in _declarations(f) if isinstance(d, ModTitle)}


@cache
def library_homes() -> dict[str, str]:
    """For each name that the library declares, what to write after `use` to get it."""
    return {
        declaration.name.text: file.stem
        for file in STDLIB.glob(f"*{SUFFIX}")
        for declaration in _declarations(file)
        if isinstance(declaration, Named)
    }


def gather(game: Location, mods: Sequence[Location] = (), with_examples: bool = False) -> Rulebook:
    """Read a game (a shipped name, a folder or one file), its mods and the library they use.

    A mod's file stands for its game with that mod.
    """
    file = Path(game)
    declarations = _declarations(file) if _is_there(file) and is_file(file) else ()
    if any(isinstance(each, ModTitle) for each in declarations):
        game, mods = game_of(file)[0], [game, *mods]
    report = Report()
    rulebook = gather_all_there_is(game, mods, with_examples, report, {})
    report.raise_if_any()
    return rulebook


def with_mods(rulebook: Rulebook, mods: Sequence[Location]) -> Rulebook:
    """Rules in force, and some mods. Each replaces any with its file's name or its title."""
    reader = _Reader(rulebook.game, report := Report(), {})
    reader.home = RULESETS / rulebook.game
    for mod in mods:
        with _noting_trouble(report):
            reader.read(file := _mod_file(mod, reader.home), "mod", file.parent)
    report.raise_if_any()

    def marks(module: Module) -> set[str]:
        titles = (d.title for d in parse(module.source)[0].declarations if isinstance(d, ModTitle))
        return {module.source.name, *titles} if module.role == "mod" else set()

    taken = set[str]().union(*map(marks, reader.modules.values()))
    kept = (module for module in rulebook.modules if not marks(module) & taken)
    modules = {module.source.name: module for module in (*reader.modules.values(), *kept)}
    return Rulebook(rulebook.game, tuple(modules[name] for name in sorted(modules)))


def gather_all_there_is(
    game: Location, mods: Sequence[Location], with_examples: bool, report: Report, drafts: Drafts
) -> Rulebook:
    """The same, less what is missing or unreadable, which goes in the report."""
    home = RULESETS / game if game in shipped_games() else Path(game)
    reader = _Reader(_real(home).name.removesuffix(SUFFIX), report, drafts)
    reader.read(STDLIB / f"prelude{SUFFIX}", "library", STDLIB)
    with _noting_trouble(report):
        is_one_file = is_file(home) or _real(home) in drafts
        folder = reader.home = home.parent if is_one_file else home
        for file in [home] if is_one_file else _game_files(home):
            role: Role = "game" if file.parent == folder else "examples"
            with _noting_trouble(report):
                if role == "game" or with_examples:
                    reader.read(_inside(folder, file), role, folder)
        for mod in mods:
            with _noting_trouble(report):
                file = Path(mod) if Path(mod) in drafts else _mod_file(mod, folder)
                reader.read(file, "mod", file.parent)
    modules = sorted(reader.modules.values(), key=lambda module: module.source.name)
    return Rulebook(reader.game, tuple(modules), with_examples)


@contextmanager
def _noting_trouble(report: Report) -> Iterator[None]:
    try:
        with report.collecting():
            yield
    except OSError as error:
        report.add(refusal(f"Cannot read `{error.filename}`: {error.strerror}"))


def _mod_file(mod: Location, folder: Path) -> Path:
    beside_game = folder / _MODS / f"{mod}{SUFFIX}"
    if is_file(beside_game):
        return _inside(folder, beside_game)
    if not is_file(Path(mod)):
        known = (path.stem for path in (folder / _MODS).glob(f"*{SUFFIX}"))
        raise refusal(f"There is no mod `{mod}`", suggestion(str(mod), known))
    return Path(mod)


def game_of(file: Path, drafts: Drafts | None = None) -> tuple[Location, list[Location]]:
    """The game and mods that a file is part of. A `game` line marks a folder as one game."""
    for declaration in _declarations(file, drafts):
        if isinstance(declaration, ModTitle):
            name = declaration.game.text
            around = (folder for folder in file.resolve().parents if folder.name == name)
            beside = (file.with_name(name), file.with_name(name + SUFFIX))
            return next((path for path in (*around, *beside) if _is_there(path)), name), [file]
    folder = file.parent.parent if file.parent.name == _EXAMPLES else file.parent
    siblings = (each for path in folder.glob(f"*{SUFFIX}") for each in _declarations(path, drafts))
    return folder if sum(isinstance(each, GameTitle) for each in siblings) == 1 else file, []


def _declarations(file: Path, drafts: Drafts | None = None) -> tuple[Node, ...]:
    return parse(_source(file, source_name(file), drafts or {}))[0].declarations


def _source(file: Path, name: str, drafts: Drafts) -> Source:
    draft = drafts.get(_real(file))
    return Source(name, read_text(file)) if draft is None else Source(name, draft, is_draft=True)


def _game_files(home: Path) -> list[Path]:
    found = sorted(
        file
        for pattern in ("*", f"{_EXAMPLES}/*")
        for file in home.glob(pattern)
        if file.suffix.lower() == SUFFIX and not file.name.startswith(".") and file.is_file()
    )
    if found:
        return found
    if home.is_dir():
        raise refusal(f"The folder `{home}` holds no {SUFFIX} files")
    hint = suggestion(str(home), shipped_games()) or "`chit list` shows the shipped games."
    raise refusal(f"There is no game `{home}`", hint)


def _is_there(path: Path) -> bool:
    with suppress(OSError):
        return path.exists()
    return False


def _real(path: Path) -> Path:
    """Unlike `Path.resolve` before Python 3.13, this bears a loop of links."""
    return Path(realpath(path))


def _inside(folder: Path, file: Path, use: Use | None = None) -> Path:
    if _real(file).is_relative_to(_real(folder)):
        return file
    labels = (Label(use.span, "this leaves the folder"),) if use else ()
    hint = "A rule file may use only the library and files in its own folder."
    raise RulesError([Diagnostic(f"`{file.name}` lies outside the folder", labels, hint)])


class _Reader:
    def __init__(self, game: str, report: Report, drafts: Drafts) -> None:
        self.game, self.report, self._drafts = game, report, drafts
        self.home = Path()
        self.modules: dict[Path, Module] = {}
        self._names: dict[Path, str] = {}

    def read(self, first: Path, role: Role, folder: Path) -> None:
        waiting = [(first, role, folder)]
        while waiting:
            file, role, folder = waiting.pop()
            if file.resolve() in self.modules:
                continue
            if len(self.modules) == limits.FILES:
                raise refusal("Too many files", f"The limit is {limits.FILES} rule files.")
            source = _source(file, self._name(file), self._drafts)
            used = list(self._used_files(source, file, role, folder))
            names = tuple(self._name(path) for path, *_ in used)
            self.modules[file.resolve()] = Module(source, role, names)
            waiting += used

    def _name(self, file: Path) -> str:
        return self._names.setdefault(file.resolve(), source_name(file))

    def _used_files(
        self, source: Source, file: Path, role: Role, folder: Path
    ) -> Iterator[tuple[Path, Role, Path]]:
        for declaration in parse(source)[0].declarations:
            with self.report.collecting():
                if isinstance(declaration, ModTitle) and declaration.game.text != self.game:
                    cause = f"this mod is not for `{self.game}`"
                    raise mistake("A mod for another game", declaration.game.span, cause)
                if isinstance(declaration, Use):
                    yield self._find(declaration, file.parent, role, folder)

    def _find(self, use: Use, beside: Path, role: Role, folder: Path) -> tuple[Path, Role, Path]:
        """A bare name is a part of the library, or for a mod one of the game's own mods."""
        homes: list[tuple[Path, Role, Path]] = [(STDLIB, "library", STDLIB)]
        if use.is_path:
            homes = [(beside, role, folder)]
        elif role == "mod":
            homes += [(self.home / _MODS, role, self.home)]
        name = use.target if use.is_path else use.target + SUFFIX
        for home, its_role, bounds in homes:
            file = _inside(bounds, home / name, use)
            if file.suffix.lower() == SUFFIX and is_file(file):
                return file, its_role, bounds
        known = (path for home, *_ in homes for path in home.glob(f"*{SUFFIX}"))
        hint = suggestion(use.target, (path.name if use.is_path else path.stem for path in known))
        if is_file(beside / name) and not use.is_path:
            hint = f'For a file of your own, write `use "{name}"`.'
        cause = "there is no such rule file" if use.is_path else "the library has no such part"
        raise mistake(
            "Nothing to use", use.span, cause + ", nor is it a mod" * (len(homes) > 1), hint=hint
        )
