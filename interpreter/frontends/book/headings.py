"""The comments at the left margin that give titles to chapters and sections."""

import re
from pathlib import PurePosixPath

from chitlang.dsl.loading.parse_cache import parse
from chitlang.dsl.rulebook import Rulebook
from chitlang.dsl.source import Source, Span

_NUMBERED = re.compile(r"# (\d+(?:\.\d+)*)((?:,? (?:to|and) [\d.]+?)*)\.? ([A-Z][^.]*)")
_WORDED = re.compile(r"# (?:[\d.]+ )?([A-Z][^.`\[]*)(\. .*|\.)?")
_LONGEST = 56


def numbered_headings(rulebook: Rulebook) -> dict[str, str]:
    """From comments such as `# 7.10 Melee`. One about a single section has the last word."""
    comments = (each for module in rulebook.modules for each in _at_the_margin(module.source))
    found = filter(None, (_NUMBERED.match(each.text) for each in comments))
    return {each[1]: each[3].strip() for each in sorted(found, key=lambda each: not each[2])}


def worded_headings(source: Source, game: str) -> dict[int, str]:
    """By line. A heading is the short first sentence of a comment that a blank line follows."""
    lines, found = [*source.text.splitlines(), ""], {}
    commented = {each.line: each.text.rstrip() for each in _at_the_margin(source)}
    for line, text in commented.items():
        after = next(n for n in range(line, len(lines) + 1) if n not in commented)
        stands_apart = line - 1 not in commented and (line == 1 or not lines[after - 1].strip())
        if stands_apart and (heading := _WORDED.fullmatch(text)):
            is_whole = heading[2] or after == line + 1
            title = heading[1] if len(heading[1]) <= _LONGEST else heading[1].partition(":")[0]
            if is_whole and len(title) <= _LONGEST and not title.startswith(game):
                found[line] = title
    return found


def file_in_words(source: Source) -> str:
    """`07c-missile-fire.chit` is "Missile fire"."""
    stem = PurePosixPath(source.name).stem
    return re.sub(r"^\d+\w?-", "", stem).replace("-", " ").capitalize()


def _at_the_margin(source: Source) -> list[Span]:
    return [each.span for each in parse(source)[0].comments if each.span.column == 1]
