"""A new game on a system starts as a copy of that system's sample."""

from pathlib import Path

from chitlang.dsl.diagnostics import ChitError, suggestion
from chitlang.dsl.loading.catalogue import shipped_home, shipped_systems
from chitlang.dsl.loading.files import SAMPLE, path_of
from chitlang.dsl.loading.library import gather
from chitlang.dsl.loading.parse_cache import parse
from chitlang.dsl.rulebook import Rulebook
from chitlang.dsl.syntax.declarations import GameTitle


def system_named(system: str) -> Rulebook:
    """With its sample game."""
    is_there = system in shipped_systems() or Path(system).is_dir()
    rulebook = gather(system, with_examples=True) if is_there else None
    if not (rulebook and any(module.depth < 0 for module in rulebook.modules)):
        hint = (
            suggestion(system, shipped_systems()) or f"There are: {', '.join(shipped_systems())}."
        )
        raise ChitError(f"There is no system `{system}`. {hint}")
    return rulebook


def sample_on(system: str, title: str) -> dict[Path, str]:
    """Each file's text, by its place in the new folder. A system that is not shipped comes too."""
    rulebook, texts = system_named(system), {}
    home = shipped_home(system) or Path(system)
    for module in rulebook.modules:
        source = module.source
        file = path_of(source) if shipped_home(system) else Path(source.name)
        if not file.is_relative_to(home):
            continue
        if not shipped_home(system):
            texts[rulebook.game / file.relative_to(home)] = source.text
        if module.depth < 0:
            text = source.text
            for each in parse(source)[0].declarations:
                if isinstance(each, GameTitle):
                    line = f"game {title} uses {rulebook.game}"
                    text = text[: each.span.start] + line + text[each.span.end :]
            texts[file.relative_to(home / SAMPLE)] = text
    return texts
