"""Tries the options of which the goals know nothing. It runs in both back ends.

Each is played out beside the one that the goals would take, with the same luck. What it does at
once counts, unless the play that follows clearly says otherwise.
"""

from typing import Any, NamedTuple

from chitlang.dsl import limits
from chitlang.interpreter.bulk import seats, tree
from chitlang.interpreter.bulk.luck import below, mixed
from chitlang.interpreter.compiler.wasm.raw import on_wholes
from chitlang.interpreter.runtime.faults import RunawayError, TroubleError
from chitlang.interpreter.runtime.pauses import Rolling
from chitlang.interpreter.runtime.state import State

_MOST_TRIED, _FEWEST_ROUNDS, _MOST_ROUNDS = 6, 5, 24
_SOON, _HORIZON = 8, 80
"""In pauses."""
_CLEAR, _LIKELY = 7, 1
"""Squares of a number of standard errors."""


class Novelties(NamedTuple):
    """What the shipped goals and defaults were written without. Machine code sees a plain tuple."""

    routines: tuple[str, ...]
    actions: tuple[Any, ...]
    """Things such as a power or an order, which are neither pieces nor places."""
    helpers: tuple[str, ...]
    """The library's routines, which ask on behalf of their callers."""


def untaught(state: State, novelties: Any) -> list[int]:
    routines, actions, helpers = novelties
    asker = next((f for f in reversed(state.frames) if f.routine not in helpers), None)
    is_new = asker is not None and (
        asker.routine in routines or any(each in actions for each in asker.variables)
    )
    places, place = [], 0
    for group in state.pending.groups:
        for subject in group.subjects:
            if (is_new and not group.appeal) or (
                subject in actions and not (group.appeal and group.appeal(state, 0, subject))
            ):
                places.append(place)
            place += 1
    return places


def choice(state: State, novelties: Any, instinct: int, luck: int) -> int:
    """The state has to be one that the player may see all of."""
    places = [place for place in state.trying(untaught, novelties) if place != instinct]
    for place in range(min(len(places), _MOST_TRIED)):
        other = place + below(mixed(luck, 8, place), len(places) - place)
        places[place], places[other] = places[other], places[place]
    try:
        return _best(state, instinct, places[:_MOST_TRIED], luck) if places else instinct
    except TroubleError:
        return instinct  # A fault in a game that never happened must not stop the real one.


def _best(state: State, instinct: int, places: list[int], luck: int) -> int:
    now = state.trying(tree.shares_of)[state.pending.player.serial - 1]
    at_once, later, squares = [0] * len(places), [0] * len(places), [0] * len(places)
    rounds, is_open, left = 0, True, tree.LONGEST_PLAYOUT * limits.STEPS
    spent = 0
    while left > 2 * spent and rounds < (_MOST_ROUNDS if is_open else _FEWEST_ROUNDS):
        rounds, is_open = rounds + 1, False
        chance = mixed(luck, 7, rounds)
        usual_soon, _, usual, spent = state.trying(_trial, instinct, chance, left)
        for n in range(len(places)):
            soon, is_asked_again, late, more = state.trying(_trial, places[n], chance, left - spent)
            spent += more
            at_once[n] += soon - (now if is_asked_again else usual_soon)
            later[n] += late - usual
            squares[n] += (late - usual) ** 2
            agree = (at_once[n] > 0 and later[n] >= 0) or (at_once[n] < 0 and later[n] <= 0)
            if squares[n] and not (agree or _exceeds(later[n], squares[n], rounds, _CLEAR)):
                is_open = True
        left -= spent
    best, most = instinct, 0
    for n in range(len(places)):
        is_told = _exceeds(later[n], squares[n], rounds, _CLEAR if at_once[n] else _LIKELY)
        if (worth := later[n] if is_told else at_once[n]) > most:
            best, most = places[n], worth
    return best


@on_wholes
def _exceeds(total: int, squares: int, count: int, bar: int) -> int:
    """Whether the square of Student's t does."""
    return total * total * (count - 1) > bar * (count * squares - total * total)


def _trial(state: State, place: int, luck: int, most: int) -> tuple[int, bool, int, int]:
    """The share when the option is done; if the same is then asked; the share later; the steps."""
    seat, depth, asker = state.pending.player.serial - 1, len(state.frames), state.frames[-1]
    soon, is_asked_again, rolls, spent = -1, False, 0, 0
    seats.answer(state, place)
    for number in range(_HORIZON):
        if not (pending := state.pending):
            break
        before, place = state.steps, 0
        if type(pending) is Rolling:
            place, rolls = seats.thrown(pending, mixed(luck, 6, rolls)), rolls + 1
        elif (size := seats.count_options(pending)) > 1:
            if soon < 0 and (len(state.frames) <= depth or number >= _SOON):
                frame = state.frames[-1]
                is_asked_again = frame.routine == asker.routine and frame.point == asker.point
                is_asked_again = is_asked_again and pending.player.serial - 1 == seat
                soon = tree.shares_of(state)[seat]
            before = state.steps = limits.STEPS
            chance, has_goals = mixed(luck, 4, number), state.engine.program.has_goals
            place = seats.by_goals(state, chance) if has_goals else below(chance, size)
        seats.answer(state, place)
        if (spent := spent + max(0, before - state.steps)) > most:
            raise RunawayError("This playout takes too long")
    late = tree.shares_of(state)[seat]
    return late if soon < 0 else soon, is_asked_again, late, spent
