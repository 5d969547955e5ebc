"""The built-ins behind `for each player in ... at once`.

Here the players take their parts one after another, and in secret. Before each, play stops at a
choice of one, whose answer is the list of those still to go. That is where `play/rounds.py` lets
each of them start alone.
"""

from typing import Any

from chitlang.dsl.things import Thing
from chitlang.interpreter.runtime.faults import TroubleError
from chitlang.interpreter.runtime.pauses import Asking, Group
from chitlang.interpreter.runtime.records import NO_TAGS, Cause
from chitlang.interpreter.runtime.registry import Pause, builtin
from chitlang.interpreter.runtime.state import PAUSED, State

GATHER = "@gather"


@builtin(GATHER, pauses=Pause.FOR_AN_ANSWER)
def gather(state: State, depth: int, players: tuple[Thing, ...]) -> Any:
    if taking_part(state):
        raise TroubleError("`at once` within `at once`", "the players are already choosing")
    group = Group(GATHER, (tuple(dict.fromkeys(state.charge(players))),), "Go on", (), None)
    state.pending = Asking((players or state.players)[0], False, "", (group,))
    return PAUSED


@builtin("@take_part")
def take_part(state: State, depth: int, players: tuple[Thing, ...]) -> Thing:
    part = Cause(GATHER, None, players[:1], NO_TAGS, False)
    state.set_causes((*state.causes, part))
    return players[0]


@builtin("@end_part")
def end_part(state: State, depth: int) -> None:
    state.set_causes(state.causes[:-1])


def taking_part(state: State) -> Thing | None:
    for name, _, arguments, _, _ in state.causes:
        if name == GATHER:
            player: Thing = arguments[0]
            return player
    return None


def is_gathering(state: State) -> bool:
    return type(state.pending) is Asking and state.pending.groups[0].name == GATHER


def gathered(state: State) -> tuple[Thing, ...]:
    players: tuple[Thing, ...] = state.pending.groups[0].subjects[0]
    return players


def keep_apart(state: State) -> None:
    """At a pause. A part can be played out of turn only if it waits on nobody else."""
    if not (state.pending and (player := taking_part(state))):
        return
    hint = "Keep each player's choices in a field, and act on them after the `at once` block."
    if type(state.pending) is not Asking:
        raise TroubleError("Chance within `at once`", "nothing can be rolled or drawn", hint=hint)
    if state.pending.player is not player:
        raise TroubleError("Another player is asked within `at once`", "out of turn", hint=hint)
    _, _, prompt, groups, is_menu = state.pending
    state.pending = Asking(player, True, prompt, groups, is_menu)
