"""Writes into a mod the examples that it is meant to change."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from chitlang.dsl.diagnostics import ChitError
from chitlang.dsl.graphs import reachable
from chitlang.dsl.loading.files import is_file, read_as_typed
from chitlang.dsl.loading.parse_cache import parse
from chitlang.dsl.program import Program
from chitlang.dsl.source import Source, encode_like
from chitlang.dsl.syntax import declarations as d
from chitlang.dsl.writing import quoted
from chitlang.interpreter.explaining.answers import Reference
from chitlang.interpreter.play import files

_HEADING = "# The game's examples that this mod is meant to change"


def accept(program: Program, changed: Mapping[str, Sequence[Reference]]) -> dict[str, list[str]]:
    """Gives the titles, by the file that each went in. Nothing is written unless all can be."""
    by_file: dict[str, list[str]] = defaultdict(list)
    for title, changes in changed.items():
        by_file[_home_for(program, {change.file for change in changes})].append(title)
    texts = {(file := Path(name)): _with(file, titles) for name, titles in by_file.items()}
    for file, data in texts.items():
        files.rewrite(file, data)
    return by_file


def _home_for(program: Program, blamed: set[str]) -> str:
    """The mod that makes the change; or one's own that uses it, if that is shipped or several."""
    uses = {m.source.name: m.uses for m in program.rulebook.modules if m.role == "mod"}
    own = [name for name in uses if is_file(Path(name))]
    covering = [name for name in own if blamed <= reachable([name], lambda n: uses.get(n, ()))]
    covering.sort(key=lambda name: name not in blamed)
    if found := [*covering, *(name for name in own if name in blamed)]:
        return found[0]
    names = ", ".join(sorted(blamed))
    raise ChitError(f"Only a mod in a file of your own can be written to, and not {names}.")


def _with(file: Path, titles: Sequence[str]) -> bytes:
    """The titles take the place of any `repeal changed examples`."""
    text = read_as_typed(file)
    for each in parse(Source(file.name, text))[0].declarations[::-1]:
        if isinstance(each, d.RepealChanged):
            text = text[: each.span.start] + text[each.span.end :].lstrip("\n")
    lines = "".join(f"repeal example {quoted(title)}\n" for title in titles)
    before, heading, after = text.partition(f"{_HEADING}\n")
    text = (
        f"{before}{heading}{lines}{after}" if heading else f"{text.rstrip()}\n\n{_HEADING}\n{lines}"
    )
    try:
        return encode_like(text, file.read_bytes())
    except UnicodeError:
        raise ChitError(f"`{file}` cannot hold these titles. Save it as UTF-8.") from None
