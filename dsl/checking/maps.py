"""Checks a finished map: borders run both ways, lines follow them, and all can be reached."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import chain

from chitlang.dsl import types
from chitlang.dsl.checking.boards import Board
from chitlang.dsl.checking.census import Census
from chitlang.dsl.checking.hexsides import Link
from chitlang.dsl.diagnostics import Label, mistake
from chitlang.dsl.graphs import reachable
from chitlang.dsl.things import Thing

_FEW = 16


def check_maps(boards: Sequence[Board], hexsides: Sequence[Link], census: Census) -> None:
    """A place declared outside any board, as by a mod, is checked with the one that it joins."""
    homes = {place: board for board in boards for place in board.places}
    added: dict[Board | None, list[Thing]] = defaultdict(list)
    # After a mistake, a place may only seem to be outside its board.
    for thing in () if census.linked.report else census.mentions:
        if "Place" in thing.kinds and thing not in homes:
            joined = [homes[each] for each in thing.printed["neighbours"] if each in homes]
            fitting = (board for board in boards if _is_lost_from(board, thing, census))
            added[next(chain(joined, fitting), None)].append(thing)
    _check_links([*hexsides, *(link for board in boards for link in board.links)], census)
    for board in boards:
        _check_borders([*board.places, *added[board]], census)


def _is_lost_from(board: Board, place: Thing, census: Census) -> bool:
    """One of the board's kind, that gives no neighbours. Any box is a plain Place."""
    is_of_areas = board.type.kind.name != "Place" and "Cell" not in place.kinds
    field = census.kinds.fields_of(place.type)["neighbours"]
    is_silent = (place, field) not in census.origins
    return is_of_areas and is_silent and types.fits(place.type, board.type)


def _check_links(links: Sequence[Link], census: Census) -> None:
    for start, end in links:
        neighbours = census.find(start).printed.get("neighbours")
        if neighbours is not None and census.find(end) not in neighbours:
            cause = f"this does not touch {start.text}"
            census.linked.report.add(mistake("A gap", end.span, cause))


def _check_borders(places: Sequence[Thing], census: Census) -> None:
    mentions, report = census.mentions, census.linked.report
    borders = {place: place.printed.get("neighbours") for place in places}
    if not borders or None in borders.values():
        return

    @cache
    def listed_by(hub: Thing) -> frozenset[Thing]:
        return frozenset(hub.printed["neighbours"])

    for place, neighbours in borders.items():
        for neighbour in neighbours or ():
            back = neighbour.printed.get("neighbours", [place]) or ()
            if place not in (listed_by(neighbour) if len(back) > _FEW else back):
                cause = f"`{place.name}` borders `{neighbour.name}`"
                other = Label(mentions[neighbour], f"but this does not list `{place.name}`")
                report.add(mistake("One-way border", mentions[place], cause, other))
    first = places[0]
    # Holes may part a grid into islands, and its picture shows that they are meant.
    starts = [first, *(place for place in places if place.is_on_grid)]
    mainland = reachable(starts, lambda place: borders.get(place) or ())
    if lost := [place for place in borders if place not in mainland]:
        stray, far = (first, lost[0]) if len(mainland) < len(lost) else (lost[0], first)
        cause = f"no route leads here from `{far.name}`"
        report.add(mistake("Unreachable place", mentions[stray], cause))
