"""For a sheet that belongs to no game yet: works out each column's type, and declares it."""

import re
from collections.abc import Collection, Sequence

from chitlang.dsl import types
from chitlang.dsl.writing import BLANK, aligned, literal
from chitlang.interpreter.porting.figures import Figures, inferred, is_blank, number_in
from chitlang.interpreter.porting.names import kind_name, slug, thing_names
from chitlang.interpreter.porting.sheets import Cell, SheetError

_HEX = re.compile(r"@?([A-Z]+[0-9]+|[0-9]{3,6})")


class Columns:
    def __init__(self, named: Collection[str], text: Collection[str]) -> None:
        """Each of `named` is a heading, or `heading=Kind` for things declared elsewhere."""
        pairs = [each.partition("=") for each in named]
        self._kind_of = {slug(heading): kind.strip() for heading, _, kind in pairs}
        self._named, self._text = set(self._kind_of), set(map(slug, text))
        self._seen: set[str] = set()
        self.uses: set[str] = set()
        self._kinds: list[str] = []

    def read(self, heading: str, cells: Sequence[Cell]) -> tuple[str, list[str]]:
        """The column's type, and its cells, as rule text."""
        self._seen.add(slug(heading))
        filled = [cell for cell in cells if not is_blank(cell)]
        if slug(heading) in self._named:
            known = self._kind_of[slug(heading)]
            sort = known if known.isalnum() and known[0].isupper() else kind_name(known or heading)
            texts = thing_names(filled, sort)
            if not known:
                self._kinds += ["", *kind_with(sort, {texts[c]: c.text for c in reversed(filled)})]
        elif "hex" in slug(heading).split("_") and filled:
            sort, texts = "Hex", {cell: _hex(cell) for cell in filled}
            self.uses.add("hexes")
        else:
            type_ = types.TEXT if slug(heading) in self._text else inferred(cells)
            plain = [Figures({}).read(cell, type_) for cell in cells]
            return str(type_), [BLANK if text == "nothing" else text for text in plain]
        return "maybe " * (len(filled) < len(cells)) + sort, [texts.get(c, BLANK) for c in cells]

    def refuse_stray_words(self, heading: str, cells: Sequence[Cell]) -> None:
        """One slip must not quietly turn a column of figures into text."""
        filled = [cell for cell in cells if not is_blank(cell)]
        words = [cell for cell in filled if number_in(cell) is None]
        if 0 < len(words) <= len(filled) / 2 and slug(heading) not in self._named | self._text:
            cause = f"`{words[0].text}` is not a number, though most in its column are."
            raise words[0].refused(f"{cause} If they are all text, add --text {heading}.")

    def preamble(self) -> list[str]:
        for heading in sorted((self._named | self._text) - self._seen):
            raise SheetError(f"The column `{heading}` is none of: {', '.join(sorted(self._seen))}.")
        return [*(f"use {part}" for part in sorted(self.uses)), *self._kinds, ""]


def kind_with(kind: str, titles: dict[str, str]) -> list[str]:
    rows = [[name, literal(title)] for name, title in sorted(titles.items())]
    return [f"kind {kind}", "", f"table of {kind}:", *aligned([["name", "title"], *rows])]


def _hex(cell: Cell) -> str:
    if not (found := _HEX.fullmatch(cell.text.upper())):
        raise cell.refused(f"`{cell.text}` is not a hex, such as 0101 or A1.")
    # A spreadsheet drops the zero from the front of 0101.
    return "@" + "0" * (found[1].isdigit() and len(found[1]) % 2) + found[1]
