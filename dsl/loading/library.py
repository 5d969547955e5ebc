"""Gathers the rule files in force for a game: its own, what it is built on, and its mods."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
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
from chitlang.dsl.loading.bundles import split
from chitlang.dsl.loading.catalogue import bases_of, shipped_games, shipped_home, shipped_systems
from chitlang.dsl.loading.files import (
    EXAMPLES,
    MODS,
    SAMPLE,
    STDLIB,
    SUFFIX,
    Location,
    is_file,
    read_text,
    source_name,
)
from chitlang.dsl.loading.parse_cache import parse
from chitlang.dsl.rulebook import Module, Role, Rulebook
from chitlang.dsl.source import Source
from chitlang.dsl.syntax.declarations import Base, GameTitle, ModTitle, Use
from chitlang.dsl.syntax.expressions import Node

Drafts = Mapping[Path, str]
"""Text to use in place of what is saved, by each file's resolved path."""
_SCRIPTS = f"scripts{SUFFIX}"


def gather(game: Location, mods: Sequence[Location] = (), with_examples: bool = False) -> Rulebook:
    """Read a game (a shipped name, a folder or one file), its mods and the library they use.

    A mod's file stands for its game with that mod, and a system for its sample game.
    """
    if _is_a_mod(file := Path(game)):
        game, mods = game_of(file)[0], [game, *mods]
    report = Report()
    rulebook = gather_all_there_is(game, mods, with_examples, report, {})
    report.raise_if_any()
    return rulebook


def with_mods(rulebook: Rulebook, mods: Sequence[Location]) -> Rulebook:
    """Rules in force, and some mods. Each replaces any with its file's name or its title."""
    reader = _Reader(report := Report(), {})
    reader.names = [rulebook.game, *(base.name.text for base in bases_of(rulebook))]
    reader.homes = [*filter(None, map(shipped_home, reader.names))]
    reader.read_mods(mods)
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
    reader = _Reader(report, drafts, with_examples)
    reader.read(STDLIB / f"prelude{SUFFIX}", "library", STDLIB)
    with _noting_trouble(report):
        reader.read_game(shipped_home(game) or Path(game))
        reader.read_mods(mods)
    modules = sorted(reader.modules.values(), key=lambda module: module.source.name)
    return Rulebook(reader.names[0], tuple(modules), with_examples)


@contextmanager
def _noting_trouble(report: Report) -> Iterator[None]:
    try:
        with report.collecting():
            yield
    except OSError as error:
        report.add(refusal(f"Cannot read `{error.filename}`: {error.strerror}"))


def _mod_file(mod: Location, homes: Sequence[Path]) -> Path:
    for home in homes:
        if is_file(beside_game := home / MODS / f"{mod}{SUFFIX}"):
            return _inside(home, beside_game)
    if not is_file(Path(mod)):
        known = (path.stem for home in homes for path in (home / MODS).glob(f"*{SUFFIX}"))
        raise refusal(f"There is no mod `{mod}`", suggestion(str(mod), known))
    return Path(mod)


def game_of(file: Path, drafts: Drafts | None = None) -> tuple[Location, list[Location]]:
    """The game and mods that a file is part of. A `game` line marks a folder as one game."""
    for declaration in _declarations(file, drafts):
        if isinstance(declaration, ModTitle):
            name = declaration.game.text
            around = (folder for folder in file.resolve().parents if folder.name == name)
            beside = (file.with_name(name), file.with_name(name + SUFFIX))
            homes = (path for path in (*around, *beside) if _is_there(path))
            return next((path for path in homes if not _is_a_mod(path)), name), [file]
    folder = file.parent.parent if file.parent.name == EXAMPLES else file.parent
    if folder.name == SAMPLE and any(each.is_system for each in _titles(folder.parent, drafts)):
        return folder.parent, []
    return folder if len(_titles(folder, drafts)) == 1 else file, []


def _is_a_mod(file: Path) -> bool:
    declarations = _declarations(file) if _is_there(file) and is_file(file) else ()
    return any(isinstance(each, ModTitle) for each in declarations)


def _titles(folder: Path, drafts: Drafts | None) -> list[GameTitle]:
    found = (each for path in folder.glob(f"*{SUFFIX}") for each in _declarations(path, drafts))
    return [each for each in found if isinstance(each, GameTitle)]


def _declarations(file: Path, drafts: Drafts | None = None) -> tuple[Node, ...]:
    return parse(_source(file, source_name(file), drafts or {}))[0].declarations


def _source(file: Path, name: str, drafts: Drafts) -> Source:
    draft = drafts.get(_real(file))
    return Source(name, read_text(file)) if draft is None else Source(name, draft, is_draft=True)


def _game_files(home: Path) -> list[Path]:
    found = sorted(
        file
        for pattern in ("*", f"{EXAMPLES}/*")
        for file in home.glob(pattern)
        if file.suffix.lower() == SUFFIX and not file.name.startswith(".") and file.is_file()
    )
    if found:
        return found
    if home.is_dir():
        raise refusal(f"The folder `{home}` holds no {SUFFIX} files")
    hint = suggestion(str(home), [*shipped_games(), *shipped_systems()])
    hint = hint or "`chit list` shows the shipped games."
    raise refusal(f"There is no game `{home}`", hint)


def _is_there(path: Path) -> bool:
    with suppress(OSError):
        return path.exists()
    return False


def _real(path: Path) -> Path:
    """Unlike `Path.resolve` before Python 3.13, this bears a loop of links."""
    return Path(realpath(path))


def _inside(folder: Path, file: Path, use: Node | None = None) -> Path:
    if _real(file).is_relative_to(_real(folder)):
        return file
    labels = (Label(use.span, "this leaves the folder"),) if use else ()
    hint = "A rule file may use only the library and files in its own folder."
    raise RulesError([Diagnostic(f"`{file.name}` lies outside the folder", labels, hint)])


class _Reader:
    def __init__(self, report: Report, drafts: Drafts, with_examples: bool = False) -> None:
        self.report, self._drafts, self._with_examples = report, drafts, with_examples
        self.names: list[str] = []
        """The game's, then that of what it is built on, and so on."""
        self.homes: list[Path] = []
        """Their folders, where mods are looked for."""
        self.modules: dict[Path, Module] = {}
        self._names: dict[Path, str] = {}
        self._begun: set[Path] = set()
        self._parts: dict[Path, str] = {}
        """Of bundles, each as though its bundle were a folder."""

    def read_game(self, home: Path, depth: int = 0, wanted: Base | None = None) -> None:
        """And what it is built on."""
        self.names.append(_real(home).name.removesuffix(SUFFIX))
        self._begun.add(_real(home))
        folder = home.parent if self._is_one_file(home) else home
        self.homes.append(folder)
        title = self._read_folder(home, depth)
        if wanted and wanted.is_system != bool(title and title.is_system):
            sort, word = ("game", "extends") if wanted.is_system else ("system", "uses")
            hint = f"Write `{word} {wanted.name.text}`."
            raise mistake("Wrong word", wanted.name.span, f"this is a {sort}", hint=hint)
        if title and title.is_system and not depth:
            self._read_sample(folder, title)
        if title and title.base:
            self.read_game(self._home_of(title.base, folder), depth + 1, title.base)

    def _is_one_file(self, home: Path) -> bool:
        return is_file(home) or _real(home) in self._drafts

    def _read_folder(self, home: Path, depth: int) -> GameTitle | None:
        folder = home.parent if self._is_one_file(home) else home
        files = [home] if folder != home else _game_files(home)
        own = [file for file in files if file.parent == folder]
        title = self._title_among(folder, own)
        is_system = bool(title and title.is_system)
        for file in files:
            is_shared = is_system and file == folder / _SCRIPTS
            role: Role = "game" if file in own and not is_shared else "examples"
            # A system's examples are set on its sample's map, and mean nothing in another game.
            is_tested = self._with_examples and (is_shared or not (is_system and depth > 0))
            with _noting_trouble(self.report):
                if role == "game" or is_tested:
                    self.read(_inside(folder, file), role, folder, depth)
        return title

    def _title_among(self, folder: Path, files: list[Path]) -> GameTitle | None:
        titles: list[GameTitle] = []
        for file in files:
            with _noting_trouble(self.report):
                found = _declarations(_inside(folder, file), self._drafts)
                titles += (each for each in found if isinstance(each, GameTitle))
        title = max(titles, key=lambda each: bool(each.base), default=None)
        if title and (rival := next((t for t in titles if t.base and t is not title), None)):
            other = Label(title.span, "and so does this")
            raise mistake("Two games in one", rival.span, "this says what it is built on", other)
        return title

    def _read_sample(self, folder: Path, system: GameTitle) -> None:
        name = self.names[0]
        if not (folder / SAMPLE).is_dir():
            cause = "a system is checked and tested on a small game"
            hint = (
                f'Put one in a folder `{SAMPLE}` beside this, starting: game "Sample" uses {name}'
            )
            raise mistake("This system has no sample game", system.span, cause, hint=hint)
        title = self._read_folder(_inside(folder, folder / SAMPLE), -1)
        if not (title and title.base and title.base.is_system and title.base.name.text == name):
            cause = f'its sample has to start: game "Sample" uses {name}'
            raise mistake("The sample is not on this system", (title or system).span, cause)

    def _home_of(self, base: Base, folder: Path) -> Path:
        """One in the game's own folder comes before a shipped one of the same name."""
        name = base.name.text
        inner, beside = folder / name, folder / (name + SUFFIX)
        own = [_inside(folder, each, base.name) for each in (inner, beside) if _is_there(each)]
        # The game's own `nations.chit`, or its folder of pictures, is no system.
        homes = [*(each for each in own if self._has_a_title(each)), shipped_home(name)]
        if home := next((each for each in homes if each and _real(each) not in self._begun), None):
            return home
        if any(homes):
            raise mistake("Built on itself", base.name.span, "this leads back to the same rules")
        sort, known = ("system", shipped_systems()) if base.is_system else ("game", shipped_games())
        hint = suggestion(name, known) or (
            f"These are shipped: {', '.join(known)}. Put one of your own in this game's folder."
        )
        raise mistake(f"Unknown {sort}", base.name.span, f"there is no {sort} `{name}`", hint=hint)

    def _has_a_title(self, home: Path) -> bool:
        files = [home] if is_file(home) else sorted(home.glob(f"*{SUFFIX}"))
        return bool(self._title_among(home if files != [home] else home.parent, files))

    def read_mods(self, mods: Sequence[Location]) -> None:
        for mod in mods:
            with _noting_trouble(self.report):
                file = Path(mod) if Path(mod) in self._drafts else _mod_file(mod, self.homes)
                self.read(file, "mod", file.parent)

    def read(self, first: Path, role: Role, folder: Path, depth: int = 0) -> None:
        waiting = [(first, role, folder)]
        while waiting:
            file, role, folder = waiting.pop()
            if file.resolve() in self.modules:
                continue
            if len(self.modules) == limits.FILES:
                raise refusal("Too many files", f"The limit is {limits.FILES} rule files.")
            source = self._source(file, role)
            used = list(self._used_files(source, file, role, folder))
            names = tuple(self._name(path) for path, *_ in used)
            self.modules[file.resolve()] = Module(source, role, names, depth * (role != "library"))
            waiting += used

    def _source(self, file: Path, role: Role) -> Source:
        if file in self._parts:
            return Source(self._name(file), self._parts[file])
        draft = self._drafts.get(_real(file))
        text = read_text(file) if draft is None else draft
        if role == "mod":
            text, parts = split(text)
            self._parts |= {file / name: part for name, part in parts.items()}
        return Source(self._name(file), text, is_draft=draft is not None)

    def _name(self, file: Path) -> str:
        return self._names.setdefault(file.resolve(), source_name(file))

    def _used_files(
        self, source: Source, file: Path, role: Role, folder: Path
    ) -> Iterator[tuple[Path, Role, Path]]:
        for declaration in parse(source)[0].declarations:
            with self.report.collecting():
                if isinstance(declaration, ModTitle) and declaration.game.text not in self.names:
                    cause = f"this mod is not for `{self.names[0]}`"
                    raise mistake("A mod for another game", declaration.game.span, cause)
                if isinstance(declaration, Use):
                    near = (each / declaration.target for each in (file, file.parent))
                    parts = ((each, role, folder) for each in near if each in self._parts)
                    yield next(parts, None) or self._find(declaration, file.parent, role, folder)

    def _find(self, use: Use, beside: Path, role: Role, folder: Path) -> tuple[Path, Role, Path]:
        """A bare name is a part of the library, or for a mod one of the game's own mods."""
        homes: list[tuple[Path, Role, Path]] = [(STDLIB, "library", STDLIB)]
        if use.is_path:
            homes = [(beside, role, folder)]
        elif role == "mod":
            homes += [(home / MODS, role, home) for home in self.homes]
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
