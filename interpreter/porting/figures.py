"""What a cell means as a figure of some type, and how a figure is shown in a cell."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cache
from typing import Any
from unicodedata import normalize

from attrs import evolve

from chitlang.dsl import limits, types
from chitlang.dsl.checking.checker import census_of
from chitlang.dsl.diagnostics import suggestion
from chitlang.dsl.files import STDLIB
from chitlang.dsl.library import gather
from chitlang.dsl.linking import RESERVED_WORDS
from chitlang.dsl.parsing.parser import parse
from chitlang.dsl.source import Source
from chitlang.dsl.things import Thing
from chitlang.dsl.writing import literal
from chitlang.interpreter.porting.sheets import Cell
from chitlang.interpreter.runtime.text import plain_id

_DASHES = "-\N{EN DASH}\N{EM DASH}\N{MINUS SIGN}"
_YES = {"yes", "y", "true", "x", "\N{CHECK MARK}"}
_NO = {"no", "n", "false"}
_DIGITS = rf"[0-9]{{1,{limits.NUMBER_DIGITS // 2}}}"
_NUMBER = re.compile(rf"[+-]?({_DIGITS}/0*[1-9][0-9]{{0,9}}|{_DIGITS}([.,]{_DIGITS})? ?%?)")
_THOUSANDS = re.compile(r"[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}")
_HALVES = {"½": "1/2", "¼": "1/4", "¾": "3/4"}
_SIGNS = {"+": "plus", "*": "star"}
_SPELLING = f" _.,'\N{RIGHT SINGLE QUOTATION MARK}{_DASHES}"
_PLAIN = (types.WHOLE, types.FRACTION, types.YES_NO, types.TEXT)


def slug(words: str) -> str:
    return re.sub(
        r"[\W_]+",
        "_",
        re.sub(r"['\N{RIGHT SINGLE QUOTATION MARK}]", "", normalize("NFKC", words).lower()),
    ).strip("_")


def signs_in(words: str) -> list[str]:
    """Those that tell `D+1` from `D-1`, and `DR*` from `DR`."""
    return re.findall(rf"[+*]|[{_DASHES}](?![^\W\d])", words)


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


def is_blank(cell: Cell) -> bool:
    return cell.text in ("", *_DASHES)


def parts(cell: Cell) -> list[Cell]:
    texts = () if is_blank(cell) else re.split(r"[,;]", cell.text)
    return [evolve(cell, text=text.strip()) for text in texts if text.strip()]


def number_in(cell: Cell) -> int | Fraction | None:
    text = re.sub(f"^[{_DASHES}]", "-", normalize("NFKC", _HALVES.get(cell.text, cell.text)))
    if not _NUMBER.fullmatch(text):
        return None
    if "/" in text and str(Fraction(text)) != text.lstrip("+"):
        return None  # Nobody writes a number as 2/2 or 0/1: it is a result with two parts.
    if _THOUSANDS.fullmatch(text):
        whole, decimal = re.sub("[.,]", "", text), text.replace(",", ".")
        raise cell.refused(f"`{text}` could mean two things. Write {whole} or {decimal}0.")
    number = Fraction(text.rstrip(" %").replace(",", ".")) / (100 if "%" in text else 1)
    return number.numerator if number.denominator == 1 else number


def inferred(cells: Iterable[Cell]) -> types.Type:
    """The narrowest plain type that fits a column. A code such as 007 is text."""
    every = list(cells)
    filled = [cell for cell in every if not is_blank(cell)]
    words = {cell.text.lower() for cell in filled}
    if words and words <= _YES | _NO:
        return types.YES_NO
    numbers = [None if re.match("0[0-9]", cell.text) else number_in(cell) for cell in filled]
    if None in numbers or not numbers:
        return types.TEXT
    sort = types.WHOLE if all(isinstance(each, int) for each in numbers) else types.FRACTION
    return sort if len(filled) == len(every) else types.Maybe(sort)


def fits_a_cell(type_: types.Type) -> bool:
    inner = types.innermost(type_)
    is_simple = inner in _PLAIN or isinstance(inner, types.ThingType)
    return is_simple and types.list_depth(type_) <= (inner != types.TEXT)


def shown(value: Any) -> str | int:
    if isinstance(value, tuple):
        return ", ".join(str(shown(item)) for item in value)
    return value if type(value) is int else "" if value is None else plain_id(value)


class Figures:
    """Reads cells as rule text. A thing goes by its name or its title, in any letter case."""

    def __init__(self, things: Mapping[str, Thing]) -> None:
        self._by_name: dict[str, set[Thing]] = defaultdict(set)
        self._by_title: dict[str, set[Thing]] = defaultdict(set)
        self._by_exact_title: dict[str, set[Thing]] = defaultdict(set)
        for name, thing in things.items():
            self.learn(name, thing)

    def learn(self, name: str, thing: Thing) -> None:
        self._by_name[_key(name)].add(thing)
        self._by_title[_key(thing.title)].add(thing)
        self._by_exact_title[thing.title].add(thing)

    def thing(self, cell: Cell, wanted: types.Type) -> Thing | None:
        key = _key(cell.text)
        # `DR*` is not the thing named `dr`.
        marked = self._by_exact_title.get(cell.text) if signs_in(cell.text) else None
        for rivals in (marked, self._by_name.get(key), self._by_title.get(key)):
            found = [t for t in rivals or () if types.fits(t.type, wanted)]
            if len(found) > 1:
                names = " or ".join(sorted(thing.name for thing in found))
                raise cell.refused(f"`{cell.text}` could be {names}.")
            if found:
                return found[0]
        return None

    def read(self, cell: Cell, wanted: types.Type) -> str:
        if isinstance(wanted, types.ListOf):
            return ", ".join(self.read(part, wanted.item) for part in parts(cell)) or "[]"
        if isinstance(wanted, types.Maybe):
            return "nothing" if is_blank(cell) else self.read(cell, wanted.inner)
        if wanted == types.TEXT:
            return literal(cell.text)
        if wanted == types.YES_NO and (is_blank(cell) or cell.text.lower() in _YES | _NO | {*"01"}):
            return literal(cell.text.lower() in _YES | {"1"})
        if wanted in (types.WHOLE, types.FRACTION):
            number = number_in(cell)
            if isinstance(number, int) or (number and wanted == types.FRACTION):
                return literal(number)
        hint = ""
        if isinstance(wanted, types.ThingType):
            if thing := self.thing(cell, wanted):
                return literal(thing)
            known = (t for each in self._by_name.values() for t in each)
            hint = suggestion(
                slug(cell.text), (t.name for t in known if types.fits(t.type, wanted))
            )
        sort = {
            types.WHOLE: "a whole number",
            types.FRACTION: "a number",
            types.YES_NO: "yes or no",
        }
        needed = sort[wanted] if wanted in sort else types.a(wanted)
        found = f"`{cell.text}` is not" if cell.text else "this is empty, and should be"
        raise cell.refused(f"{found} {needed}. {hint}".strip())


def _key(name: str) -> str:
    """A spreadsheet turns the hex 0101 into 101."""
    key = slug(name)
    return key.lstrip("0") if key.isdigit() else key
