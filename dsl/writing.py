"""Writes values and tables as rule text."""

import re
from collections.abc import Sequence
from typing import Any

from chitlang.dsl.things import Thing

INDENT = " " * 4
BLANK = "-"


def quoted(words: str) -> str:
    """A title or a summary. A line of rule text cannot hold a line break or a control character."""
    one_line = re.sub(r"[\x00-\x1f\x7f-\x9f]+", " ", words)
    return '"' + re.sub(r'["\\]', r"\\\g<0>", one_line) + '"'


def literal(value: Any) -> str:
    if isinstance(value, str):
        return re.sub(r"[{}]", r"\g<0>\g<0>", quoted(value))
    if isinstance(value, Thing):
        return "@" * value.layout.hexagonal + value.name
    if isinstance(value, tuple):
        return ", ".join(map(literal, value)) or "[]"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "nothing" if value is None else str(value)


def aligned(rows: Sequence[Sequence[str]], depth: int = 1) -> list[str]:
    widths = [max(len(row[n]) for row in rows if n < len(row)) for n in range(max(map(len, rows)))]
    return [f"{INDENT * depth}| {' | '.join(map(str.ljust, row, widths))} |" for row in rows]
