"""Gives each pause of a game of bulk play its luck and its answer. It runs in both back ends.

A table holds the game's two keys, the most decisions, and who is in each seat.
"""

from collections.abc import Callable
from typing import Any

from chitlang.dsl.diagnostics import ChitError
from chitlang.interpreter.bulk import seats
from chitlang.interpreter.bulk.luck import mixed
from chitlang.interpreter.runtime.pauses import Rolling
from chitlang.interpreter.runtime.state import State


def roll(rolling: Rolling, table: Any, rolls: int, moves: Any) -> Any:
    one, other, _, _ = table
    place = seats.thrown(rolling, mixed(one, other, rolls + rolls))
    return place, rolls + 1, _with_move(moves, place, 0)


def choice(state: State, table: Any, decisions: int, picks: Any, moves: Any) -> Any:
    one, other, most, seated = table
    seat, place, size = state.pending.player.serial - 1, 0, seats.count_options(state.pending)
    if picks[seat] and (found := seats.picked(state.pending, picks[seat])):
        left = tuple([each for each in picks[seat] if each is not found[1]])
        place, picks = found[0], (*picks[:seat], left, *picks[seat + 1 :])
    elif size > 1:
        place = thought(seated[seat], mixed(one, other, decisions + decisions + 1))
    if (decisions := decisions + (size > 1)) > most:
        raise ChitError(f"The game was still going after {most:,} decisions.")
    return place, decisions, picks, _with_move(moves, place, size)


def thought(seated: Callable[[int], int], luck: int) -> int:
    """Machine code seats numbers, where Python seats functions."""
    return seated(luck)


def _with_move(moves: Any, place: int, size: int) -> Any:
    if moves is not None:
        moves.append(place)
        moves.append(size)
    return moves
