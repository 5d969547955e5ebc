"""Several mods in one file. Each is a part, which `use` finds as though it were a file."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from chitlang.dsl.loading.catalogue import shipped_text
from chitlang.dsl.loading.files import SUFFIX
from chitlang.dsl.loading.parse_cache import parse
from chitlang.dsl.rulebook import Module, Rulebook
from chitlang.dsl.syntax.declarations import Use
from chitlang.dsl.values import numbered
from chitlang.dsl.writing import quoted

_MARK = "#### part: "
_PART = re.compile(rf"(?m)^{_MARK}([\w-]+\{SUFFIX}) *$")
_NOTE = "# A bundle of mods. Give this file to --mod, or to `chit play`, like any other mod."


def split(text: str) -> tuple[str, dict[str, str]]:
    """What comes first, and then each part by its name. A part's lines keep their numbers."""
    marks = list(_PART.finditer(text))
    ends = [*(mark.start() for mark in marks), len(text)]
    parts = {
        mark[1]: "\n" * text.count("\n", 0, mark.end()) + text[mark.end() : end]
        for mark, end in zip(marks, ends[1:], strict=True)
    }
    return text[: ends[0]], parts


def bundled(rulebook: Rulebook, title: str) -> str:
    """A shipped mod that is as it was shipped is only named."""
    mods = {m.source.name: m for m in rulebook.modules if m.role == "mod"}
    own = [m for name, m in mods.items() if shipped_text(name) != m.source.text]
    stems = (re.sub(r"[^\w-]+", "-", PurePosixPath(m.source.name).stem) for m in own)
    parts = {m.source.name: _part_name(stem) for m, stem in zip(own, numbered(stems), strict=True)}
    lines = {name: f"use {PurePosixPath(name).stem}" for name in mods}
    lines |= {name: f"use {quoted(part)}" for name, part in parts.items()}
    used = {name for module in mods.values() for name in module.uses}
    tops = [lines[name] for name in mods if name not in used] or [*lines.values()]
    texts = (
        f"{_MARK}{parts[m.source.name]}\n{''.join(_rewritten(m, lines)).strip()}\n" for m in own
    )
    opening = f"mod {quoted(title)} for {rulebook.game}\n\n{_NOTE}\n" + "\n".join(tops) + "\n"
    return "\n".join([opening, *texts])


def _part_name(stem: str) -> str:
    return re.sub(r"[^\w-]", "-", stem) + SUFFIX


def _rewritten(module: Module, lines: dict[str, str]) -> Iterator[str]:
    """Each `use` names a part, and no comment can pass for the start of one."""
    text, reached = module.source.text, 0
    uses = (each for each in parse(module.source)[0].declarations if isinstance(each, Use))
    for use, name in zip(uses, module.uses, strict=True):
        yield text[reached : use.span.start].replace(_MARK, "# part: ")
        typed = use.span.text.rstrip()
        yield lines.get(name, typed)
        reached = use.span.start + len(typed)
    yield text[reached:].replace(_MARK, "# part: ")
