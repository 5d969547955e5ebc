"""Numbers and ranges typed as a rulebook prints them. Some parse, and mean something else."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from chitlang.dsl import limits
from chitlang.dsl.diagnostics import Diagnostic, Label
from chitlang.dsl.source import Span
from chitlang.dsl.syntax import declarations as d
from chitlang.dsl.syntax import expressions as x
from chitlang.dsl.syntax.walking import walk

_SUSPECT = re.compile(r"[0-9] *- *[0-9]|[0-9], *[0-9]{3}")
_UNREADABLE = re.compile(
    r"(?<![\w.@])(?:"
    r"(?P<grouped>[1-9][0-9]{0,2}(?:(?:[,'_ \xa0\u2009\u202f\u2019][0-9]{3})+|(?:\.[0-9]{3}){2,}))"
    r"|(?P<decimal>[0-9]+,[0-9]+)"
    r"|(?P<low>[0-9]+)(?: *(?:\.{2,3}|…) *|[\u2010-\u2014~])(?P<high>[0-9]+)"
    r")(?!\w)"
)
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}(,[0-9]{3})+")
_FEW_THOUSANDS = re.compile(r"[1-9][0-9]?(,[0-9]{3})+")
_MOST_WRITTEN_OUT = 12


def hint_for(span: Span) -> str:
    """For a mistake that may come of a number which is typed within or across this span."""
    around = max(0, span.start - limits.NUMBER_DIGITS), span.end + limits.NUMBER_DIGITS
    for found in _UNREADABLE.finditer(span.source.text, *around):
        if found.start() < span.end and span.start < found.end():
            if found["grouped"]:
                return _ungrouping(found[0])
            if found["decimal"]:
                return f"If `{found[0]}` is one number, write `{found[0].replace(',', '.')}`."
            written = f"{found['low']} to {found['high']}"
            return f"Write a range as `{written}`, with no square brackets round it."
    return ""


def _ungrouping(number: str) -> str:
    return f"If `{number}` is one number, write `{re.sub('[^0-9]', '', number)}`."


def lints_in(declaration: x.Node) -> Iterator[Diagnostic]:
    if not _SUSPECT.search(declaration.span.text):
        return
    nodes = list(walk(declaration))
    # A dash in a table is a mistake already, with a hint that suits its column.
    in_cells = {id(entry) for node in nodes if isinstance(node, d.Cell) for entry in node.entries}
    holders = {id(part): node for node in nodes for part in _set_side_by_side(node)}
    for node in nodes:
        if isinstance(node, x.Arithmetic) and id(node) not in in_cells:
            holder = holders.get(id(node))
            yield from _dashed(node, holder, holders.get(id(holder)))
    numbers = sorted(_whole_numbers(nodes), key=lambda number: number.span.start)
    yield from _grouped(numbers, holders)


def _whole_numbers(nodes: Sequence[object]) -> list[x.Literal]:
    return [node for node in nodes if isinstance(node, x.Literal) and node.span.text.isdigit()]


def _set_side_by_side(node: x.Node) -> Sequence[x.Node]:
    match node:
        case x.ListOf(items=parts):
            return parts
        case d.Cell(entries=entries):
            return entries
        case x.Compare(left=left, right=right) | x.Is(subject=left, what=right):
            return () if _whole_numbers([left, right]) else (left, right)
    return ()


def _dashed(sum_: x.Arithmetic, holder: x.Node | None, outer: x.Node | None) -> list[Diagnostic]:
    """`10-3` and `0-1` may well be sums, unless they are listed or compared. `1-3` is not."""
    sides = _whole_numbers([sum_.first, sum_.rest[0][1]])
    if len(sides) < 2 or [sign for sign, _ in sum_.rest] != ["-"]:
        return []
    span, (low, high) = _across(sides), (int(side.span.text) for side in sides)
    is_sought_in = any(_is_list_of_in(*pair) for pair in ((sum_, holder), (holder, outer)))
    is_tight_slip = " " not in span.text and (holder or 0 < low < high)
    if not (is_tight_slip or (low < high and is_sought_in)):
        return []
    ways = [_as_range(low, high, holder)] if low < high else []
    ways += [f"For odds, write `{low}/{high}`."] if low and high and not is_sought_in else []
    ways += [f"For the subtraction, write `{low - high}`."]
    label = Label(span, f"this is {low} minus {high}")
    return [Diagnostic("A dash subtracts", (label,), " ".join(ways))]


def _is_list_of_in(node: x.Node | None, holder: x.Node | None) -> bool:
    return isinstance(holder, x.Compare) and holder.sign.endswith("in") and holder.right is node


def _as_range(low: int, high: int, holder: x.Node | None) -> str:
    written = f"{low} to {high}"
    match holder:
        case x.ListOf(items=(_,)):
            return f"For a range, write `{written}`, with no square brackets round it."
        case x.ListOf() if high - low < _MOST_WRITTEN_OUT:
            return f"For a range, write `{', '.join(map(str, range(low, high + 1)))}`."
        case x.ListOf():
            return f"For a range, take it out of the list, and write `+ ({written})` after that."
        case x.Is(negated=negated):
            word, better = ("is not", "not in") if negated else ("is", "in")
            return f"For a range, write `{better} {written}`, without `{word}`."
    return f"For a range, write `{written}`."


def _grouped(numbers: list[x.Literal], holders: dict[int, x.Node]) -> Iterator[Diagnostic]:
    """`[2,500]` may well be two numbers. Noughts give a slip away, and so does `[2,500, 3,500]`."""
    runs = [numbers[:1]]
    for earlier, number in pairwise(numbers):
        gap = number.span.source.text[earlier.span.end : number.span.start]
        if gap == "," or (gap == ", " and number.span.text == "000"):
            runs[-1].append(number)
        else:
            runs.append([number])
    for run in (run for run in runs if len(run) > 1):
        span, holder = _across(run), holders.get(id(run[-1]))
        has_noughts = span.text[0] != "0" and re.search(r", ?0[0-9]{2}\b", span.text)
        if has_noughts or (holder and _FEW_THOUSANDS.fullmatch(span.text) and _is_set_off(span)):
            hint = "Write each number with no comma inside it, as `1000`."
            if _THOUSANDS.fullmatch(span.text.replace(" ", "")):
                hint = _ungrouping(span.text)
            hint += f" For {len(run)} numbers, write `{', '.join(str(n.value) for n in run)}`."
            label = Label(span, f"this is {len(run)} numbers")
            yield Diagnostic("A comma parts numbers", (label,), hint)


def _is_set_off(span: Span) -> bool:
    """Whether the commas round it have the space that those within it lack."""
    text = span.source.text
    return text.startswith((", ", ",\n"), span.end) or text.endswith(", ", 0, span.start)


def _across(numbers: list[x.Literal]) -> Span:
    return Span(numbers[0].span.source, numbers[0].span.start, numbers[-1].span.end)
