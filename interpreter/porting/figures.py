"""What a cell means as a figure of some type, and how a figure is shown in a cell."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from fractions import Fraction
from unicodedata import normalize

from attrs import evolve

from chitlang.dsl import limits, types
from chitlang.dsl.diagnostics import suggestion
from chitlang.dsl.things import Thing
from chitlang.dsl.values import Value, plain_id
from chitlang.dsl.writing import literal
from chitlang.interpreter.porting.cells import DASHES, Cell
from chitlang.interpreter.porting.names import slug, spelt

_YES = {"yes", "y", "true", "x", "\N{CHECK MARK}"}
_NO = {"no", "n", "false"}
_DIGITS = rf"[0-9]{{1,{limits.NUMBER_DIGITS // 2}}}"
_NUMBER = re.compile(
    rf"[+-]?({_DIGITS}/0*[1-9][0-9]{{0,9}}|{_DIGITS}([.,][0-9]{{1,18}})?( ?%|[eE][+-]0[0-9])?)"
)
_THOUSANDS = re.compile(r"[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}")
_PLACES_OF_A_FRACTION, _LARGEST_DENOMINATOR = 8, 1000
_HALVES = {"½": "1/2", "¼": "1/4", "¾": "3/4"}
_PLAIN = (types.WHOLE, types.FRACTION, types.YES_NO, types.TEXT)


def parts(cell: Cell) -> list[Cell]:
    texts = () if cell.is_blank else re.split(r"[,;]", cell.text)
    return [evolve(cell, text=text.strip()) for text in texts if text.strip()]


def number_in(cell: Cell) -> int | Fraction | None:
    text = re.sub(f"^[{DASHES}]", "-", normalize("NFKC", _HALVES.get(cell.text, cell.text)))
    if not _NUMBER.fullmatch(text):
        return None
    if "/" in text and str(Fraction(text)) != text.lstrip("+"):
        return None  # Nobody writes a number as 2/2 or 0/1: it is a result with two parts.
    if _THOUSANDS.fullmatch(text):
        whole, decimal = re.sub("[.,]", "", text), text.replace(",", ".")
        raise cell.refused(f"`{text}` could mean two things. Write {whole} or {decimal}0.")
    number = Fraction(text.rstrip(" %").replace(",", ".")) / (100 if "%" in text else 1)
    # A spreadsheet keeps 1/3 as 0.333333333.
    if (places := len(re.sub(r"^[^.,]*[.,]?|\D.*", "", text))) >= _PLACES_OF_A_FRACTION:
        simple = number.limit_denominator(_LARGEST_DENOMINATOR)
        number = simple if simple and abs(simple - number) * 10**places < 1 else number
    return number.numerator if number.denominator == 1 else number


def inferred(cells: Iterable[Cell]) -> types.Type:
    """The narrowest plain type that fits a column. A code such as 007 is text."""
    every = list(cells)
    filled = [cell for cell in every if not cell.is_blank]
    words = {cell.text.lower() for cell in filled}
    # `x` and `y` are two results, not two ways to say yes.
    if words and words <= _YES | _NO and len(words & _YES) < 2 and len(words & _NO) < 2:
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


def shown(value: Value) -> str | int:
    if isinstance(value, tuple):
        return ", ".join(str(shown(item)) for item in value)
    return value if type(value) is int else "" if value is None else plain_id(value)


class Figures:
    """Reads cells as rule text. A thing goes by its name or its title, in any letter case."""

    def __init__(self, things: Mapping[str, Thing]) -> None:
        self._by_name: dict[str, set[Thing]] = defaultdict(set)
        self._by_title: dict[str, set[Thing]] = defaultdict(set)
        for name, thing in things.items():
            self.learn(name, thing)

    def learn(self, name: str, thing: Thing) -> None:
        self._by_name[key_of(name)].add(thing)
        self._by_title[key_of(thing.title)].add(thing)

    def thing(self, cell: Cell, wanted: types.Type) -> Thing | None:
        key = key_of(cell.text)
        for rivals in (self._by_name.get(key), self._by_title.get(key)):
            found = [t for t in rivals or () if types.fits(t.type, wanted)]
            found = [thing for thing in found if thing.title == cell.text] or found
            if len(found) > 1:
                names = " or ".join(sorted(thing.name for thing in found))
                raise cell.refused(f"`{cell.text}` could be {names}.")
            if found:
                return found[0]
        return None

    def name_of(self, cell: Cell, wanted: types.ThingType) -> str | None:
        return literal(thing) if (thing := self.thing(cell, wanted)) else None

    def read(self, cell: Cell, wanted: types.Type) -> str:
        if isinstance(wanted, types.ListOf):
            return ", ".join(self.read(part, wanted.item) for part in parts(cell)) or "[]"
        if isinstance(wanted, types.Maybe):
            return "nothing" if cell.is_blank else self.read(cell, wanted.inner)
        if wanted == types.TEXT:
            return literal(cell.text)
        if wanted == types.YES_NO and (cell.is_blank or cell.text.lower() in _YES | _NO | {*"01"}):
            return literal(cell.text.lower() in _YES | {"1"})
        if wanted in (types.WHOLE, types.FRACTION):
            number = number_in(cell)
            if isinstance(number, int) or (number is not None and wanted == types.FRACTION):
                return literal(number)
        hint = ""
        if isinstance(wanted, types.ThingType):
            if name := self.name_of(cell, wanted):
                return name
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


def key_of(name: str) -> str:
    """A spreadsheet turns the hex 0101 into 101."""
    key = spelt(name.removeprefix("@"))
    return key.lstrip("0") or "0" if key.isdigit() else key
