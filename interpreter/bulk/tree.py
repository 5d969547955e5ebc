"""Monte Carlo tree search from one position. It runs in both back ends, in whole numbers alone.

A node stands for a run of choices, whatever dice fall between them. Where nothing is secret or
left to chance, wins and losses are proved and kept.
"""

from math import floor, isqrt
from typing import Any

from chitlang.dsl import limits
from chitlang.interpreter.bulk import seats
from chitlang.interpreter.bulk.luck import below, mixed
from chitlang.interpreter.compiler.wasm.raw import on_wholes
from chitlang.interpreter.play.turns import subject_of_turn
from chitlang.interpreter.runtime.faults import RunawayError, TroubleError
from chitlang.interpreter.runtime.pauses import Rolling
from chitlang.interpreter.runtime.state import State

WIN = 1024
MOST_PLAYOUTS = 250_000
BREADTH = 4
"""With goals to go by, only the options that they like best are worth the time."""
_EXPLORATION = 717
_TURNS, _HORIZON = 3, 120
"""A playout stops as a turn begins, so that all are judged at a like moment. With no turns or
no goals, it stops after so many pauses; and in any game after three times as many."""
_MOST_NODES = 400_000
LONGEST_PLAYOUT = 10
"""In times the limit on steps."""

# The tree is one list, with these parts for each node. A node's children lie side by side.
_VISITS, _GAIN, _PROOF, _PLACE, _FIRST, _LAST, _OPTIONS, _NODE = range(8)

Branch = tuple[int, int, int, Any]
"""An option's place, its visits, its gain in all to the one who chose it, and any proved shares."""


def tidied(state: State, tree: list[Any]) -> list[Any]:
    """Machine code gives memory back here."""
    return tree


def is_race(state: State) -> bool:
    """Deals are slow and their trees shallow, so the options run abreast, and laggards drop out."""
    return state.engine.program.has_goals and state.engine.keeps_secrets


def grown(state: State, luck: int, branches: tuple[Branch, ...], playouts: int) -> Any:
    """The same branches after more playouts; and whether any more would be in vain."""
    last = _NODE * (1 + len(branches))
    tree: list[Any] = [sum([each[1] for each in branches]), 0, None, 0, _NODE, last, 0]
    tree[_OPTIONS], is_spent = seats.count_options(state.pending), False
    for place, visits, gain, _ in branches:
        tree += [visits, gain, None, place, 0, 0, 0]
    for _ in range(playouts):
        if tree[_PROOF] or is_spent:
            break
        tree = tidied(state, tree)
        try:
            # The nth playouts of all the options have the same luck, so they compare more closely.
            first = _next_to_try(state, tree, 0)
            chance = mixed(luck, 3, tree[first + _VISITS])
            path, places, options, shares = state.trying(_playout, tree, chance)
            tree = _expanded(_scored(tree, path, shares), path[-1][1], places, options)
        except TroubleError as fault:
            # A fault in a game that never happened must not stop the real one.
            is_spent = isinstance(fault, RunawayError)
    nodes = [_NODE * (1 + place) for place in range(len(branches))]
    found = [
        (tree[n + _PLACE], tree[n + _VISITS], tree[n + _GAIN], tree[n + _PROOF]) for n in nodes
    ]
    return tuple(found), is_spent or tree[_PROOF] is not None


def _scored(tree: list[Any], path: Any, shares: Any) -> list[Any]:
    """Each step of the path has a parent, a child, a seat, and whether no die came before it."""
    tree[_VISITS] += 1
    for _, node, seat, _ in path:
        tree[node + _VISITS] += 1
        tree[node + _GAIN] += shares[0][seat]
    if shares[1]:
        tree[path[-1][1] + _PROOF] = shares[0]
    for parent, node, seat, is_certain in reversed(path):
        if not (is_certain and tree[node + _PROOF]):
            break
        best, proved, child = tree[node + _PROOF], 0, tree[parent + _FIRST]
        while child < tree[parent + _LAST]:
            if proof := tree[child + _PROOF]:
                best, proved = proof if proof[seat] > best[seat] else best, proved + 1
            child += _NODE
        if best[seat] == WIN or proved == tree[parent + _OPTIONS]:
            tree[parent + _PROOF] = best
    return tree


def _expanded(tree: list[Any], node: int, places: Any, options: int) -> list[Any]:
    if places and len(tree) < _NODE * _MOST_NODES:
        tree[node + _FIRST], tree[node + _OPTIONS] = len(tree), options
        for place in places:
            for part in (0, 0, None, place, 0, 0, 0):
                tree.append(part)
        tree[node + _LAST] = len(tree)
    return tree


def _playout(state: State, tree: list[Any], luck: int) -> Any:
    """The path down the tree, any children for its last node, and how the game then stood."""
    has_goals, is_certain = state.engine.program.has_goals, not state.engine.keeps_secrets
    path: list[Any] = []
    places: Any = ()
    node = options = spent = rolls = turns = 0
    is_in_tree, turn = True, subject_of_turn(state)
    for number in range(3 * _HORIZON):
        if not (pending := state.pending) or (is_in_tree and tree[node + _PROOF]):
            break
        if has_goals and (subject := subject_of_turn(state)) and subject is not turn:
            turn, turns = subject, turns + 1
        if turns == _TURNS or (number == _HORIZON and not (has_goals and turn)):
            break
        before, chance, place = state.steps, mixed(luck, 4, number), 0
        if type(pending) is Rolling:
            place = seats.thrown(pending, mixed(luck, 6, rolls))
            is_certain, rolls = False, rolls + 1
        elif (size := seats.count_options(pending)) > 1:
            before = state.steps = limits.STEPS
            # After a die, the options that the goals liked may no longer be those in their places.
            is_in_tree = is_in_tree and not (has_goals and rolls)
            if is_in_tree and tree[node + _OPTIONS] == size:
                child, seat = _next_to_try(state, tree, node), pending.player.serial - 1
                path.append((node, child, seat, is_certain))
                node, place = child, tree[child + _PLACE]
            else:
                if is_in_tree and tree[node + _VISITS] and not tree[node + _OPTIONS]:
                    places, options = ranked(state, chance), size
                is_in_tree = False
                place = seats.by_goals(state, chance) if has_goals else below(chance, size)
            spent, before = spent + before - state.steps, limits.STEPS
        seats.answer(state, place)
        if (spent := spent + before - state.steps) > LONGEST_PLAYOUT * limits.STEPS:
            raise RunawayError("This playout takes too long")
    shares = (is_in_tree and tree[node + _PROOF]) or shares_of(state)
    return path, places, options, (shares, is_in_tree and is_certain and not state.pending)


def ranked(state: State, luck: int) -> list[int]:
    """The places of the options that are worth trying, the likeliest first."""
    places = list(range(seats.count_options(state.pending)))
    for place in range(1, len(places)):
        other = below(mixed(luck, 5, place), place + 1)
        places[place], places[other] = places[other], places[place]
    if not state.engine.program.has_goals:
        return places
    appeals, usual = seats.appeals(state, state.pending.groups), seats.default(state)
    return sorted(places, key=lambda n: (-appeals[n], 0 if n == usual else 1))[:BREADTH]


def _next_to_try(state: State, tree: list[Any], node: int) -> Any:
    if node == 0 and is_race(state):
        return _NODE + _NODE * (tree[_VISITS] % (tree[_LAST] // _NODE - 1))
    child = best = tree[node + _FIRST]
    most, boldness = -1, _boldness(tree[node + _VISITS])
    while child < tree[node + _LAST]:
        if not tree[child + _VISITS]:
            return child
        if proof := tree[child + _PROOF]:
            promise = 16 * proof[state.pending.player.serial - 1]
        else:
            promise = _promise(tree[child + _GAIN], tree[child + _VISITS], boldness)
        if promise > most:
            best, most = child, promise
        child += _NODE
    return best


@on_wholes
def _boldness(visits: int) -> int:
    """The exploration times the root of the logarithm, in 256ths."""
    doublings = 0
    while visits + 1 >> doublings > 1:
        doublings += 1
    between = ((visits + 1 << 8) >> doublings) - 256
    return _EXPLORATION * isqrt((256 * doublings + between) * 177)


@on_wholes
def _promise(gain: int, visits: int, boldness: int) -> int:
    return 16 * gain // visits + 16 * boldness // isqrt(visits << 16)


def shares_of(state: State) -> tuple[int, ...]:
    """Of the win: as it fell out, or else as the players' prospects suggest."""
    players = state.players
    if state.payoffs:
        # The search wants 0 to 1, and cannot know how large a game's payoffs may be.
        return tuple([_squashed(floor(each * 16)) for each in state.payoffs])
    if not state.pending:
        winners = state.winners or players
        return tuple([WIN // len(winners) if player in winners else 0 for player in players])
    state.steps = limits.STEPS
    scores = [floor(state.engine.function("prospects")(state, 0, each) * 64) for each in players]
    weights = [_decayed(max(scores) - score) for score in scores]
    return tuple([weight * WIN // sum(weights) for weight in weights])


@on_wholes
def _squashed(sixteenths: int) -> int:
    size = sixteenths if sixteenths > 0 else -sixteenths
    share = WIN // 2 * size // (16 + size)
    return WIN // 2 + (share if sixteenths > 0 else -share)


@on_wholes
def _decayed(sixty_fourths: int) -> int:
    """About 4096 over e to that power."""
    left = 1 << 24
    for _ in range(0, sixty_fourths if sixty_fourths < 600 else 600, 1):
        left = left * 64520 >> 16
    return left >> 12
