"""Reads a column as rule text: as the type that the rules give it, or else the one that it fits."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from chitlang.dsl import types
from chitlang.dsl.writing import BLANK
from chitlang.interpreter.porting.cells import Cell
from chitlang.interpreter.porting.draft import Draft
from chitlang.interpreter.porting.figures import inferred, key_of, number_in, parts
from chitlang.interpreter.porting.names import kind_name, slug

_HEX = re.compile(r"@?([A-Z]+[0-9]+|[0-9]{3,6})")
_CODE = re.compile(r"\(?\d+\)?\*?([-\N{EN DASH}]\(?\d+\)?\*?)+")


def read(
    heading: Cell, cells: Sequence[Cell], draft: Draft, known: types.Type | None = None
) -> tuple[str, list[str]]:
    """The column's type, and its cells. A blank is `-`."""
    named, as_text = (
        draft.wished(w, heading.text) for w in (draft.wishes.named, draft.wishes.text)
    )
    filled = [cell for cell in cells if not cell.is_blank]
    if known:
        sort, texts = str(known), _as_known(cells, known, draft)
    elif named is not None or (
        "hex" in slug(heading.text).split("_") and filled and as_text is None
    ):
        is_kind = named and named.isalnum() and named[0].isupper()
        kind = named if named and is_kind else kind_name(named or heading.text)
        kind = "Hex" if named is None else kind
        names = things(filled, kind, draft, are_elsewhere=bool(named))
        sort = "maybe " * (len(filled) < len(cells)) + kind
        texts = [names.get(cell, BLANK) for cell in cells]
    else:
        type_ = inferred(cells) if as_text is None else types.TEXT
        plain = (draft.figures.read(cell, type_) for cell in cells)
        sort, texts = str(type_), [BLANK if text == "nothing" else text for text in plain]
        if type_ == types.TEXT and filled and all(_CODE.fullmatch(c.text) for c in filled):
            hint = f'--column "{heading.text}=attack-movement"'
            draft.report.note(
                heading, f"To split `{heading.text}` into figures, add such as {hint}."
            )
    draft.report.typed(heading, sort)
    _note_merged(filled, dict(zip(cells, texts, strict=True)), draft)
    return sort, texts


def _as_known(cells: Sequence[Cell], wanted: types.Type, draft: Draft) -> list[str]:
    inner = types.innermost(wanted)
    if not isinstance(inner, types.ThingType):
        return [draft.figures.read(cell, wanted) for cell in cells]
    kind = inner.kind.name if not inner.traits else inner.traits[0].name
    if isinstance(wanted, types.ListOf):
        names = things([part for cell in cells for part in parts(cell)], kind, draft)
        return [", ".join(names[part] for part in parts(cell)) or "[]" for cell in cells]
    may_be_blank = isinstance(wanted, types.Maybe)
    for cell in (cell for cell in cells if not (cell.text or may_be_blank)):
        raise cell.refused(f"this is empty, and should be {types.a(wanted)}.")
    names = things([cell for cell in cells if not (may_be_blank and cell.is_blank)], kind, draft)
    return [names.get(cell, "nothing") for cell in cells]


def things(
    cells: Sequence[Cell], kind: str, draft: Draft, are_elsewhere: bool = False
) -> dict[Cell, str]:
    """A name for each cell. Where the kind's things are not all listed somewhere, new ones too."""
    spellings: dict[str, dict[str, Cell]] = defaultdict(dict)
    for cell in cells:
        spellings[key_of(cell.text)].setdefault(cell.text, cell)
    if kind == "Hex":
        draft.use("hexes")
    is_closed = kind in draft.listed or draft.is_mod
    is_closed |= draft.is_on_system and draft.is_a(kind, "Place") and kind != "Hex"
    slugs = Counter(slug(next(iter(alike))) for alike in spellings.values())
    names = {}
    for alike in spellings.values():
        first, *others = alike.values()
        if others and not (draft.wishes.spelling or is_closed or are_elsewhere or kind == "Hex"):
            cause = f"is `{others[0].text}` the same as `{first.text}` at {first.address}?"
            raise others[0].refused(f"{cause} Add --spelling ignored, or --spelling matters.")
        is_exact = bool(others) and draft.wishes.spelling == "matters"
        for text, cell in alike.items():
            if not (name := draft.find(cell, kind, is_exact)):
                if kind in draft.listed or draft.is_mod:
                    raise draft.unknown(cell, kind)
                name = _new(cell, kind, draft, are_elsewhere or is_closed, slugs[slug(text)] > 1)
            names[text] = name
    return {cell: names[cell.text] for cell in cells}


def _new(cell: Cell, kind: str, draft: Draft, is_elsewhere: bool, has_rival: bool) -> str:
    if kind == "Hex":
        if not (found := _HEX.fullmatch(cell.text.upper())):
            raise cell.refused(f"`{cell.text}` is not a hex, such as 0101 or A1.")
        # A spreadsheet drops the zero from the front of 0101.
        return "@" + "0" * (found[1].isdigit() and len(found[1]) % 2) + found[1]
    name = draft.new_name(cell, kind, has_rival=has_rival)
    draft.learn(kind, cell.text, name)
    if not is_elsewhere:
        draft.loose[kind][name] = cell
    return name


def _note_merged(filled: Sequence[Cell], texts: dict[Cell, str], draft: Draft) -> None:
    firsts: dict[str, Cell] = {}
    for cell in filled:
        if (first := firsts.setdefault(texts[cell], cell)).text != cell.text:
            draft.report.note(cell, f"`{cell.text}` is read as the same as `{first.text}`.")


def refuse_stray_words(heading: Cell, cells: Sequence[Cell], draft: Draft) -> None:
    """One slip must not quietly turn a column of figures into text."""
    if draft.wished([*draft.wishes.named, *draft.wishes.text], heading.text) is not None:
        return
    filled = [cell for cell in cells if not cell.is_blank]
    words = [cell for cell in filled if number_in(cell) is None]
    if 0 < len(words) <= len(filled) / 2:
        cause = f"`{words[0].text}` is not a number, though most in its column are."
        raise words[0].refused(f"{cause} If they are all text, add --text {slug(heading.text)}.")
