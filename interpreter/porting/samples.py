"""A new game on a system takes what it lacks from that system's sample."""

import re
from collections.abc import Iterator
from pathlib import Path

from attrs import evolve

from chitlang.dsl.checking.checker import check
from chitlang.dsl.diagnostics import ChitError, Diagnostic, RulesError, suggestion
from chitlang.dsl.graphs import reachable
from chitlang.dsl.linking import PRELUDE
from chitlang.dsl.loading.catalogue import shipped_home, shipped_systems
from chitlang.dsl.loading.files import SAMPLE, SUFFIX, path_of
from chitlang.dsl.loading.library import gather
from chitlang.dsl.loading.parse_cache import parse
from chitlang.dsl.rulebook import Module, Rulebook
from chitlang.dsl.source import Source
from chitlang.dsl.syntax import declarations as d
from chitlang.interpreter.porting.cells import SheetError
from chitlang.interpreter.porting.draft import Draft
from chitlang.interpreter.porting.importing import as_text
from chitlang.interpreter.porting.names import slug

Texts = dict[Path, str]
"""Each file's, by its place in a new folder."""
_GAME = Path(f"game{SUFFIX}")


def _with_its_sample(system: str) -> Rulebook:
    is_there = system in shipped_systems() or Path(system).is_dir()
    rulebook = gather(system, with_examples=True) if is_there else None
    if not (rulebook and any(module.depth < 0 for module in rulebook.modules)):
        known = shipped_systems()
        hint = suggestion(system, known) or f"There are: {', '.join(known)}."
        raise ChitError(f"There is no system `{system}`. {hint}")
    return rulebook


def bare(system: str) -> Rulebook:
    """As it lies beneath a game that has nothing yet."""
    rulebook = _with_its_sample(system)
    modules = {m.source.name: m for m in rulebook.modules}
    own = [name for name, m in modules.items() if m.role == "game" and m.depth >= 0]
    kept = (modules[name] for name in sorted(reachable([PRELUDE, *own], lambda n: modules[n].uses)))
    return Rulebook(
        rulebook.game, tuple(evolve(m, depth=m.depth + (m.role == "game")) for m in kept)
    )


def _files(system: str) -> Iterator[tuple[Path, Module]]:
    """By their places in the system's folder."""
    home = shipped_home(system)
    for module in _with_its_sample(system).modules:
        file = path_of(module.source) if home else Path(module.source.name)
        if module.role != "library" and file.is_relative_to(home or system):
            yield file.relative_to(home or system), module


def _copy_of(system: str) -> Texts:
    """A game reads only its own folder, so a system that is not shipped goes in there."""
    if shipped_home(system):
        return {}
    return {bare(system).game / file: module.source.text for file, module in _files(system)}


def sample_on(system: str, title: str) -> Texts:
    texts, line = _copy_of(system), f"game {title} uses {bare(system).game}"
    for file, module in ((file, module) for file, module in _files(system) if module.depth < 0):
        text = module.source.text
        for each in parse(module.source)[0].declarations:
            if isinstance(each, d.GameTitle):
                text = text[: each.span.start] + line + text[each.span.end :]
        texts[file.relative_to(SAMPLE)] = text
    return texts


def game_on(
    system: str, title: str, parts: dict[Path, list[str]], draft: Draft, folder: Path
) -> tuple[Texts, list[Diagnostic]]:
    """And what `check` still finds wanting in it."""
    lines: dict[Path, list[str]] = {}
    for file, part in parts.items():
        name = Path(slug(file.stem).replace("_", "-") or "imported").with_suffix(SUFFIX)
        lines.setdefault(name, []).extend(part)
    given = {
        each.name.text: (file, each)
        for file, part in parts.items()
        for each in parse(Source("", as_text(part)))[0].declarations
        if isinstance(each, d.Lookup)
    }
    borrowed = [
        line for each in _borrowed(system, given, draft) for line in ("", *each.split("\n"))
    ]
    borrowed += _settings(draft)
    lines[_GAME] = [f"game {title} uses {draft.rulebook.game}", *borrowed, *lines.get(_GAME, ())]
    texts = {name: as_text(each) for name, each in lines.items()}
    modules = (
        Module(Source((folder / name).as_posix(), t), "game", ()) for name, t in texts.items()
    )
    try:
        check(Rulebook(folder.name, (*draft.rulebook.modules, *modules)))
    except RulesError as error:
        return texts | _copy_of(system), list(error.diagnostics)
    return texts | _copy_of(system), []


def _borrowed(system: str, given: dict[str, tuple[Path, d.Lookup]], draft: Draft) -> Iterator[str]:
    needs = (need for need in draft.census.linked.needs if isinstance(need, d.NeededDefinition))
    wanted = {need.wanted.name.text: need.wanted for need in needs}
    for _, module in _files(system):
        for each in parse(module.source)[0].declarations if module.depth < 0 else ():
            if isinstance(each, d.Lookup) and (name := each.name.text) in given.keys() & wanted:
                _compare(*given[name], each, wanted[name], draft)
            elif isinstance(each, d.Scenario) or (
                isinstance(each, d.Named) and each.name.text in wanted
            ):
                yield f"# From the system's sample. Make it your own.\n{each.span.text}"


def _compare(file: Path, own: d.Lookup, usual: d.Lookup, wanted: d.Builtin, draft: Draft) -> None:
    """A table made for other dice would check and play, with the wrong results."""
    ends = []
    for table in (own, usual):
        keys = " ".join(row.cells[0].span.text for row in table.rows)
        numbers = [int(each) for each in re.findall("-?[0-9]+", keys)]
        ends.append(f"{min(numbers)} to {max(numbers)}" if numbers else "")
    if all(ends) and ends[0] != ends[1] and not draft.wishes.settings:
        cause = f"Its rows run from {ends[0]}, and those of the system's sample from {ends[1]}."
        hint = "Say which it is with --set NAME=NUMBER."
        raise SheetError(f"{cause} {wanted.about.summary}. {hint}", str(file))


def _settings(draft: Draft) -> Iterator[str]:
    for wish in draft.wishes.settings:
        name, _, number = (part.strip() for part in wish.partition("="))
        if name not in (known := draft.census.linked.terms):
            raise SheetError(f"The system has no value `{name}`. {suggestion(name, known)}".strip())
        if not re.fullmatch("-?[0-9]{1,9}", number):
            raise SheetError(f"`--set {wish}` needs a whole number after the `=`.")
        yield from ("", f"replace value {name} = {number}")
