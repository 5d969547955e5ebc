"""Makes names that a rule file can use out of the words in a sheet."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from unicodedata import normalize

from chitlang.dsl.checking.checker import census_of
from chitlang.dsl.linking import RESERVED_WORDS
from chitlang.dsl.loading.files import STDLIB
from chitlang.dsl.loading.library import gather
from chitlang.dsl.loading.parse_cache import parse
from chitlang.dsl.source import Source
from chitlang.interpreter.porting.sheets import Cell

DASHES = "-\N{EN DASH}\N{EM DASH}\N{MINUS SIGN}"
_SIGNS = {"+": "plus", "*": "star"}
_SPELLING = f" _.,'\N{RIGHT SINGLE QUOTATION MARK}{DASHES}"


def slug(words: str) -> str:
    return re.sub(
        r"[\W_]+",
        "_",
        re.sub(r"['\N{RIGHT SINGLE QUOTATION MARK}]", "", normalize("NFKC", words).lower()),
    ).strip("_")


def signs_in(words: str) -> list[str]:
    """Those that tell `D+1` from `D-1`, and `DR*` from `DR`."""
    return re.findall(rf"[+*]|[{DASHES}](?![^\W\d])", words)


def kind_name(words: str) -> str:
    return slug(words).title().replace("_", "")


def thing_name(cell: Cell, kind: str, words: str = "") -> str:
    """One that no rule could use, such as `1st_foot` or `stack`, goes after its kind's."""
    if not (name := slug(words or cell.text)):
        raise cell.refused("this needs a name, with a letter or a digit in it.")
    return name if _is_usable(name) and name not in _library_names() else f"{slug(kind)}_{name}"


def thing_names(cells: Sequence[Cell], kind: str) -> dict[Cell, str]:
    """Cells that differ only in their signs have those spelt out."""
    signs: dict[str, set[tuple[str, ...]]] = defaultdict(set)
    for cell in cells:
        signs[slug(cell.text)].add(tuple(signs_in(cell.text)))

    def spelt(cell: Cell) -> str:
        is_alone = len(signs[slug(cell.text)]) == 1
        words = (_SIGNS.get(sign, "minus") for sign in signs_in(cell.text))
        return cell.text if is_alone else " ".join([cell.text, *words])

    names = {cell: thing_name(cell, kind, spelt(cell)) for cell in cells}
    firsts: dict[str, Cell] = {}
    for cell, name in names.items():
        if _marks((first := firsts.setdefault(name, cell)).text) != _marks(cell.text):
            raise cell.refused(f"`{cell.text}` and `{first.text}` would both be named `{name}`.")
    return names


def _marks(words: str) -> list[str]:
    """Any that are more than spelling, such as the brackets of `(1)` or a dagger."""
    return [each for each in words if not (each.isalnum() or each in _SPELLING)]


def field_name(heading: str) -> str:
    name = slug(heading)
    is_free = _is_usable(name) and name not in ("owner", "place", "mark", "stack")
    return name if is_free else f"printed_{name}"


@cache
def _is_usable(name: str) -> bool:
    probe = Source("probe", f"kind Probe:\n    {name}: Whole = {name}\n")
    return name not in RESERVED_WORDS and not parse(probe)[1]


@cache
def _library_names() -> frozenset[str]:
    return frozenset(census_of(gather(STDLIB)).linked.terms)
