"""The games, systems and mods that are shipped, and what a game is built on."""

from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from chitlang.dsl.loading.files import (
    MODS,
    RULESETS,
    STDLIB,
    SUFFIX,
    SYSTEMS,
    read_text,
    source_name,
)
from chitlang.dsl.loading.parse_cache import parse
from chitlang.dsl.rulebook import Rulebook
from chitlang.dsl.source import Source
from chitlang.dsl.syntax.declarations import Base, GameTitle, ModTitle, Named
from chitlang.dsl.syntax.expressions import Node


def shipped_games() -> list[str]:
    return sorted({file.parent.name for file in RULESETS.glob(f"*/*{SUFFIX}")})


def shipped_systems() -> list[str]:
    return sorted({file.parent.name for file in SYSTEMS.glob(f"*/*{SUFFIX}")})


def shipped_home(name: object) -> Path | None:
    """The folder of a shipped game or system."""
    homes = (RULESETS, shipped_games()), (SYSTEMS, shipped_systems())
    return next((folder / str(name) for folder, names in homes if name in names), None)


def shipped_text(name: str) -> str | None:
    """Of a shipped mod, by its source's name."""
    files = (*RULESETS.glob(f"*/{MODS}/*{SUFFIX}"), *SYSTEMS.glob(f"*/{MODS}/*{SUFFIX}"))
    return next((read_text(file) for file in files if source_name(file) == name), None)


def system_title(name: str) -> str:
    files = (SYSTEMS / name).glob(f"*{SUFFIX}")
    return next(each.title for file in files for each in _in(file) if isinstance(each, GameTitle))


def shipped_mods(name: str) -> dict[str, str]:
    """Each one's title, by its name. Those for what a game is built on are among them."""
    if not (home := shipped_home(name)):
        return {}
    base = next(_bases(each for file in home.glob(f"*{SUFFIX}") for each in _in(file)), None)
    files = sorted((home / MODS).glob(f"*{SUFFIX}"))
    own = {f.stem: d.title for f in files for d in _in(f) if isinstance(d, ModTitle)}
    return dict(sorted(((shipped_mods(base.name.text) if base else {}) | own).items()))


def bases_of(rulebook: Rulebook) -> list[Base]:
    """What a game is built on, then what that is built on, and so on."""
    modules = sorted((m for m in rulebook.modules if m.role == "game"), key=lambda m: m.depth)
    return list(_bases(each for m in modules for each in parse(m.source)[0].declarations))


def system_of(rulebook: Rulebook) -> str | None:
    return next((base.name.text for base in bases_of(rulebook) if base.is_system), None)


@cache
def library_homes() -> dict[str, str]:
    """For each name that the library declares, what to write after `use` to get it."""
    return {
        declaration.name.text: file.stem
        for file in sorted(STDLIB.glob(f"*{SUFFIX}"))
        for declaration in _in(file)
        if isinstance(declaration, Named)
    }


def _bases(declarations: Iterable[Node]) -> Iterator[Base]:
    return (each.base for each in declarations if isinstance(each, GameTitle) and each.base)


def _in(file: Path) -> tuple[Node, ...]:
    return parse(Source(source_name(file), read_text(file)))[0].declarations
