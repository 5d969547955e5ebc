"""Where machine code is entered, and how it steps through a game of bulk play."""

from typing import Any

from chitlang.interpreter.bulk import choosing, contests, look_ahead, parts, seats, tree
from chitlang.interpreter.bulk.luck import below, mixed
from chitlang.interpreter.compiler.wasm import memory
from chitlang.interpreter.compiler.wasm.forms import instead_of
from chitlang.interpreter.compiler.wasm.runtime_parts import start_again
from chitlang.interpreter.play import closing
from chitlang.interpreter.runtime import machine
from chitlang.interpreter.runtime.faults import RunawayError
from chitlang.interpreter.runtime.gathering import gathered, is_gathering
from chitlang.interpreter.runtime.pauses import Rolling
from chitlang.interpreter.runtime.text import words_in

RANDOM, GREEDY, PLANNER = range(3)
BOTS = {"random": RANDOM, "greedy": GREEDY, "planner": PLANNER}


def _play(state: Any, orders: Any, number: Any, moves: Any, kept: Any) -> Any:
    """`kept` is given back, wherever it has moved."""
    (one, other), most, lineups, novelties = orders
    one, other = mixed(one, other, number), mixed(other, one, number)
    bots, picks = lineups[number % len(lineups) if len(lineups) > 1 else 0]
    table, rolls, decisions = (one, other, most, [(bot, novelties) for bot in bots]), 0, 0
    start_again(state)
    while True:
        if memory.is_littered(state.rows_end):
            in_use = table, picks, moves, kept
            table, picks, moves, kept = memory.collected(state.rows_end, in_use)
        if not (pending := state.pending):
            return decisions, picks, moves, kept
        if type(pending) is Rolling:
            place, rolls, moves = choosing.roll(pending, table, rolls, moves)
        elif pending.is_forced and is_gathering(state):
            decisions, picks, moves = _round(state, table, decisions, picks, moves)
            continue
        else:
            place, decisions, picks, moves = choosing.choice(state, table, decisions, picks, moves)
        machine.resume(state, seats.answer_at(pending, place))


@instead_of(choosing.thought)
def thought(state: Any, seated: Any, luck: Any) -> Any:
    bot, novelties = seated
    if bot == RANDOM:
        return below(luck, seats.count_options(state.pending))
    place = seats.greedy(state, luck)
    if bot == PLANNER and look_ahead.rivals(state, novelties, place):
        if state.engine.keeps_secrets:
            raise RunawayError("Only Python can imagine a game that fits what was seen")
        return look_ahead.choice(state, novelties, place, luck)
    return place


def _round(state: Any, table: Any, decisions: Any, picks: Any, moves: Any) -> Any:
    """Each part is first tried alone, so that no bot sees another's answers."""
    chosen = []
    for player in gathered(state):
        answers, decisions, picks, moves = state.trying(
            _part, player, table, decisions, picks, moves
        )
        memory.forget()  # The bot had trials of its own within this one.
        chosen.append((player, answers))
    closing.closed(True, chosen, None)
    return decisions, picks, moves


def _part(state: Any, player: Any, table: Any, decisions: Any, picks: Any, moves: Any) -> Any:
    answers, last_made = [], state.serial
    closing.begin(state, player)
    while closing.is_open(state):
        place, decisions, picks, moves = choosing.choice(state, table, decisions, picks, moves)
        answers.append(parts.noted(state, place, last_made))
        seats.answer(state, place)
    return answers, decisions, picks, moves


def one_game(state: Any, orders: Any, number: Any, keeps_moves: Any) -> Any:
    decisions, picks, moves, _ = _play(state, orders, number, () if keeps_moves else None, None)
    winners = [player.serial - 1 for player in state.winners or ()]
    factions = [words_in(state, player) for player in state.players]
    unused = [pick[0] for each in picks for pick in each]
    return winners, decisions, state.payoffs, factions, unused, moves


def tally(state: Any, orders: Any, first: Any, last: Any) -> Any:
    """The decisions, the draws, and each seat's wins."""
    start_again(state)
    counts = [0] * (2 + len(state.players))
    for number in range(first, last):
        decisions, _, _, counts = _play(state, orders, number, None, counts)
        counts[0] += decisions
        if not state.winners:
            counts[1] += 1
        for player in state.winners or ():
            counts[player.serial + 1] += 1
    return counts


def grow(state: Any, orders: Any, playouts: Any) -> Any:
    start_again(state)
    return tree.grown(state, orders[0], orders[1], playouts)


def plan(state: Any, novelties: Any, instinct: Any, luck: Any) -> Any:
    start_again(state)
    return look_ahead.choice(state, novelties, instinct, luck)


def play_out(state: Any, orders: Any, number: Any, most: Any, kilosteps: Any) -> Any:
    start_again(state)
    return contests.ending(state, orders, number, most, kilosteps)


@instead_of(tree.tidied)
def tidied(state: Any, kept: Any) -> Any:
    return memory.collected(state.rows_end, kept) if memory.is_littered(state.rows_end) else kept


@instead_of(look_ahead.tried)
def tried(state: Any, place: Any, luck: Any, pauses: Any, left: Any, steps: Any) -> Any:
    top = memory.top_of_heap()
    lead, is_back, left, steps = state.trying(look_ahead.trial, place, luck, pauses, left, steps)
    memory.give_back(top)
    return lead, is_back, left, steps
