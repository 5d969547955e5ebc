"""The borders between areas: from a `neighbours` column, or from sheets with `from` and `to`."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from chitlang.dsl import types
from chitlang.interpreter.porting.cells import Cell
from chitlang.interpreter.porting.draft import Draft
from chitlang.interpreter.porting.figures import key_of, parts
from chitlang.interpreter.porting.names import spelt
from chitlang.interpreter.porting.rosters import Roster

Links = dict[str, dict[str, dict[str, None]]]
"""For each field, each area's list."""
Namer = Callable[[Cell], str]


def areas_in(sheets: Sequence[Roster]) -> Roster:
    """Where there is no sheet of places, they are those that the links mention."""
    rows = (
        pair
        for each in sheets
        for pair in zip(each.columns["from"], each.columns["to"], strict=True)
    )
    areas: dict[str, Cell] = {}
    for cell in (cell for pair in rows for cell in pair):
        areas.setdefault(key_of(cell.text), cell)
    if all(key.isdigit() for key in areas):
        hint = "Give the sheet of places in the same command, with an `id` column."
        raise next(iter(areas.values())).refused(f"these are numbers, and not names. {hint}")
    return Roster({"name": sheets[0].headings["from"]}, {"name": list(areas.values())})


def from_sheets(sheets: Sequence[Roster], name_of: Namer, draft: Draft) -> Links:
    """Each border is given once, either way round. Each sort of road gets a list of its own."""
    links: Links = defaultdict(lambda: defaultdict(dict))
    rows: dict[frozenset[str], tuple[Cell, list[str]]] = {}
    for sheet in sheets:
        for key, heading in sheet.headings.items():
            draft.report.typed(
                heading, "an area" if key in ("from", "to") else f"lists by_{key}_..."
            )
        more = {key: cells for key, cells in sheet.columns.items() if key not in ("from", "to")}
        one_way = more.pop("one_way", None)
        if one_way:
            draft.report.typed(sheet.headings["one_way"], "the list one_way_to")
            draft.report.note(
                one_way[0], "They are still neighbours. A rule must bar the way back."
            )
        draft.report.leave_out(more.pop("id", ()), "since a border has no name")
        for row, pair in enumerate(zip(sheet.columns["from"], sheet.columns["to"], strict=True)):
            one, other = map(name_of, pair)
            if one == other:
                raise pair[1].refused("an area cannot border itself.")
            if one_way and draft.figures.read(one_way[row], types.YES_NO) == "yes":
                links["one_way_to"][one][other] = None
            sorts = [
                f"by_{key}_{spelt(c[row].text)}" for key, c in more.items() if not c[row].is_blank
            ]
            earlier, same = rows.setdefault(frozenset((one, other)), (pair[0], sorts))
            if same != sorts:
                raise pair[0].refused(f"row {earlier.row} has this border too. It runs both ways.")
            for field in ("neighbours", *sorts):
                links[field][one][other] = links[field][other][one] = None
    return links


def from_column(
    names: Sequence[str], cells: Sequence[Cell], name_of: Namer
) -> dict[str, dict[str, None]]:
    own = dict(zip(names, cells, strict=True))
    borders = {name: dict.fromkeys(map(name_of, parts(cell))) for name, cell in own.items()}
    for name, others in borders.items():
        for other in (other for other in others if name not in borders[other]):
            cause = f"`{name}` borders `{other}`, but row {own[other].row} does not say so."
            raise own[name].refused(cause)
    return borders
