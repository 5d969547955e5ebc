"""Tries the options of which the goals know nothing. It runs in both back ends.

Each is played out beside the one that the goals would take, with the same luck. What it does at
once counts, unless the play that follows clearly says otherwise.
"""

from math import floor
from typing import Any, NamedTuple

from chitlang.dsl import limits
from chitlang.interpreter.bulk import seats, tree
from chitlang.interpreter.bulk.luck import below, mixed
from chitlang.interpreter.compiler.wasm.raw import on_wholes
from chitlang.interpreter.runtime.faults import RunawayError, TroubleError
from chitlang.interpreter.runtime.pauses import PASS, Rolling
from chitlang.interpreter.runtime.state import State

_MOST_TRIED, _GLIMPSES, _MOST_ROUNDS = 6, 6, 24
_SOON, _HORIZON = 8, 80
"""In pauses."""
_BUDGET = 6_000
"""In options met. Steps would not do, since the back ends count them differently."""
_WON = 10_000

Tried = tuple[int, bool, int, int]
"""How the player stands, whether they are asked the same again, and the budget and steps left."""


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
    is_spoken_of = any(group.appeal for group in state.pending.groups)
    places, place = [], 0
    for group in state.pending.groups:
        for subject in group.subjects:
            declines = group.name == PASS or subject is False or len(group.defaults) > 0
            if (is_new and not (group.appeal or (is_spoken_of and declines))) or (
                subject in actions and not (group.appeal and group.appeal(state, 0, subject))
            ):
                places.append(place)
            place += 1
    return places


def rivals(state: State, novelties: Any, instinct: int) -> list[int]:
    return [place for place in state.trying(untaught, novelties) if place != instinct]


def choice(state: State, novelties: Any, instinct: int, luck: int) -> int:
    """The state has to be one that the player may see all of."""
    places = rivals(state, novelties, instinct)
    for place in range(min(len(places), _MOST_TRIED)):
        other = place + below(mixed(luck, 8, place), len(places) - place)
        places[place], places[other] = places[other], places[place]
    try:
        return _best(state, instinct, places[:_MOST_TRIED], luck) if places else instinct
    except TroubleError:
        return instinct  # A fault in a game that never happened must not stop the real one.


def _best(state: State, instinct: int, places: list[int], luck: int) -> int:
    left, gains = _BUDGET, [0] * len(places)
    steps = tree.LONGEST_PLAYOUT * limits.STEPS
    now = state.trying(_lead, state.pending.player.serial - 1)
    for number in range(_GLIMPSES):
        chance = mixed(luck, 9, number)
        usual, _, left, steps = tried(state, instinct, chance, _SOON, left, steps)
        for n in range(len(places)):
            lead, is_back, left, steps = tried(state, places[n], chance, _SOON, left, steps)
            gains[n] += lead - (now if is_back else usual)
            if left < 0:
                return instinct
    usuals: list[int] = []
    for n in sorted(range(len(places)), key=lambda each: -gains[each]):
        total = squares = rounds = spent = 0
        while (
            left > 2 * spent
            and rounds < _MOST_ROUNDS
            and _is_open(gains[n], total, squares, rounds)
        ):
            chance, before = mixed(luck, 7, rounds), left
            if rounds == len(usuals):
                usual, _, left, steps = tried(state, instinct, chance, _HORIZON, left, steps)
                usuals.append(usual)
            share, _, left, steps = tried(state, places[n], chance, _HORIZON, left, steps)
            gap, spent = share - usuals[rounds], before - left
            total, squares, rounds = total + gap, squares + gap**2, rounds + 1
        if _is_good(gains[n], total, squares, rounds):
            return places[n]
    return instinct


def _t_squared(total: int, squares: int, rounds: int) -> int:
    """Student's, of the gaps between the two options' shares, in tenths."""
    spread = rounds * squares - total * total
    return 10 * total * total * (rounds - 1) // spread if spread else 1000 if total else 0


@on_wholes
def _is_open(gain: int, total: int, squares: int, rounds: int) -> int:
    """Whether more play might overturn what the option does at once, or find that it does good."""
    if rounds < (5 if gain > 0 else 3):
        return 1
    clearness = _t_squared(total, squares, rounds)
    if gain == 0:
        return 1 if squares > 0 and clearness < 70 and (total > 0 or rounds < 8) else 0
    if (total > 0) == (gain > 0) or total == 0:
        return 0
    return 1 if rounds < 8 or clearness > (rounds if gain > 0 else 10 * rounds) else 0


@on_wholes
def _is_good(gain: int, total: int, squares: int, rounds: int) -> int:
    clearness = _t_squared(total, squares, rounds)
    if gain == 0:
        return 1 if total > 0 and clearness >= 15 else 0
    # A harmful action is offered again and again, so the case for it has to be far stronger.
    is_overturned = clearness >= 50 if gain > 0 else rounds >= 16 and clearness >= 200
    return total > 0 if rounds >= 8 and is_overturned else gain > 0


def _lead(state: State, seat: int) -> int:
    """In 64ths of prospects, over the others. Unlike a share, it moves in a hopeless game too."""
    players = state.players
    if not state.pending:
        return _WON * (tree.shares_of(state)[seat] * len(players) - tree.WIN) // tree.WIN
    state.steps = limits.STEPS
    scores: list[int] = [
        floor(state.engine.function("prospects")(state, 0, each) * 64) for each in players
    ]
    return scores[seat] * max(2, len(players)) - sum(scores)


def tried(state: State, place: int, luck: int, pauses: int, left: int, steps: int) -> Tried:
    """Machine code gives memory back here."""
    found: Tried = state.trying(trial, place, luck, pauses, left, steps)
    return found


def trial(state: State, place: int, luck: int, pauses: int, left: int, steps: int) -> Tried:
    """A glimpse stops once the option is done, and gives the lead. Longer play gives a share."""
    seat, depth, asker = state.pending.player.serial - 1, len(state.frames), state.frames[-1]
    rolls = 0
    seats.answer(state, place)
    for number in range(pauses):
        if not (pending := state.pending):
            break
        before, place = state.steps, 0
        if type(pending) is Rolling:
            place, rolls = seats.thrown(pending, mixed(luck, 6, rolls)), rolls + 1
        elif (size := seats.count_options(pending)) > 1:
            frame, is_own = state.frames[-1], pending.player.serial - 1 == seat
            is_back = is_own and frame.routine == asker.routine and frame.point == asker.point
            is_within = is_own and frame.routine == asker.routine
            if pauses == _SOON and (is_back or (len(state.frames) <= depth and not is_within)):
                return _lead(state, seat), is_back, left, steps
            before = state.steps = limits.STEPS
            chance, has_goals = mixed(luck, 4, number), state.engine.program.has_goals
            place = seats.by_goals(state, chance) if has_goals else below(chance, size)
            left, steps = left - size, steps - before + state.steps
        seats.answer(state, place)
        if (steps := steps - max(0, before - state.steps)) < 0:
            raise RunawayError("Looking ahead takes too long")
        if left < 0:
            break
    standing = _lead(state, seat) if pauses == _SOON else tree.shares_of(state)[seat]
    return standing, False, left, steps
