"""A referee's edit: statements of the language, run while a decision waits."""

import re
from collections.abc import Iterator
from textwrap import dedent
from typing import Any, NamedTuple

from chitlang.dsl import code
from chitlang.dsl.diagnostics import RulesError
from chitlang.dsl.program import Parameter, Routine, Site
from chitlang.dsl.things import Thing
from chitlang.dsl.values import Items
from chitlang.interpreter.compiler.engine import engine_of
from chitlang.interpreter.play import reasking
from chitlang.interpreter.play.blame import Blaming, broken_invariant
from chitlang.interpreter.play.history import Change, RefusedError
from chitlang.interpreter.runtime import machine
from chitlang.interpreter.runtime.faults import FaultError
from chitlang.interpreter.runtime.pauses import Rolling
from chitlang.interpreter.runtime.records import Frame
from chitlang.interpreter.runtime.registry import Pause, builtin
from chitlang.interpreter.runtime.state import PAUSED, State
from chitlang.interpreter.runtime.text import log
from chitlang.interpreter.runtime.things import in_play, seat
from chitlang.interpreter.runtime.viewpoint import Viewpoint
from chitlang.interpreter.runtime.walking import things_in

_AFTER = "@after_edit"
_UNTOLD = "Referee: a change to something that is hidden"


def name_in_edits(thing: Thing) -> str:
    """`army#7` would begin a comment."""
    if thing.serial or thing.name.isidentifier():
        return thing.name.replace("#", "_")
    return f"@{thing.name}"


class Checked(NamedTuple):
    routine: Routine
    made: tuple[Thing, ...]
    """The things made in play that it names. They are its parameters."""
    lints: RulesError | None

    def nodes(self) -> Iterator[code.Code]:
        return code.walk(*self.routine.body)

    def thing_named(self, node: code.Code | None) -> Thing | None:
        if isinstance(node, code.Constant):
            return node.value if isinstance(node.value, Thing) else None
        return next((t for n, t in enumerate(self.made) if node == code.parameter(n)), None)

    @property
    def named(self) -> list[Thing]:
        constants = (node.value for node in self.nodes() if isinstance(node, code.Constant))
        return things_in((*self.made, *constants))


class Edit(Change):
    def __new__(cls, text: str) -> "Edit":
        return super().__new__(cls, dedent(text.replace("\r\n", "\n")).strip())

    def checked(self, state: State) -> Checked:
        engine, words = engine_of(state), set(re.findall(r"\w+", self))
        names = engine.program.vocabulary
        made = {name_in_edits(thing): thing for thing in state.made}
        made = {name: t for name, t in made.items() if name in words and not names.is_taken(name)}
        routine, lints = names.edit(str(self), tuple(Parameter(n, t.type) for n, t in made.items()))
        return Checked(engine.routines.setdefault(routine.name, routine), (*made.values(),), lints)

    def told_to(self, state: State, viewer: Thing | None) -> str:
        """Word for word, unless that would give away a secret."""
        edit = self.checked(state)
        with Blaming(state.scratch()) as scratch:
            viewpoint = Viewpoint(scratch, viewer)

            def is_open(write: code.SetField) -> bool:
                if (thing := edit.thing_named(write.subject)) or not write.subject:
                    return viewpoint.sees_field(write.field, thing)
                return write.field.slot not in state.engine.private_slots

            writes = (node for node in edit.nodes() if isinstance(node, code.SetField))
            is_told = all(map(viewpoint.sees, edit.named)) and all(map(is_open, writes))
        return f"Referee: {'; '.join(map(str.strip, self.splitlines()))}" if is_told else _UNTOLD

    def unseen_by(self, before: State) -> frozenset[int]:
        return frozenset(seat(p) for p in before.players if self.told_to(before, p) == _UNTOLD)

    def made_to(self, state: State) -> State:
        if isinstance(state.pending, Rolling) and state.pending.is_lot:
            raise RefusedError("A blind draw is under way. Finish it first.")
        edit, broken = self.checked(state), broken_invariant(state)
        waiting = (
            state.pending,
            reasking.survey(state),
            broken and broken.title,
            _pieces(state),
            _engaged(state),
        )
        told = {seat(player): self.told_to(state, player) for player in state.players}
        public, state = self.told_to(state, None), state.scratch()
        state.frames += (Frame(_AFTER, 0, waiting, 0),)
        try:
            with Blaming(state):
                log(state, 0, Site(edit.routine.entry.span, ""), public)
                state.log = state.log and state.log._replace(by_seat=told)
                run = state.engine.function(edit.routine.name)
                machine.interrupt(state, lambda: run(state, 0, *edit.made))
        except FaultError as fault:
            raise RefusedError("The rules break down in making that edit.", str(fault)) from None
        return state


@builtin(_AFTER, pauses=Pause.IN_WHAT_IT_RUNS)
def after_edit(state: State, depth: int, *, saved: tuple[Any, ...], **resumed: Any) -> Any:
    """It waits beneath the edit, which may roll dice and ask the players things of its own."""
    state.pending, survey, was_broken, pieces, engaged = saved
    if (broken := broken_invariant(state)) and broken.title != was_broken:
        raise RefusedError(f"That cannot be done. {broken.title} by it.", str(broken))
    were = dict(engaged)
    if any(were.get(part, links) != links for part, links in _engaged(state)):
        hint = "Take it out of that in the same edit, or wait until it is over."
        raise RefusedError(f"{reasking.BROKEN}: it moves a piece that is taking part in it. {hint}")
    reasking.ask_again(state, survey, set(pieces) - set(_pieces(state)))
    return PAUSED


def _pieces(state: State) -> tuple[Thing, ...]:
    """Those in play that the paused rules hold."""
    held = things_in(tuple((f.variables, f.spare) for f in state.frames if f.routine != _AFTER))
    with Blaming(state.scratch()) as scratch:
        return tuple(thing for thing in dict.fromkeys(held) if in_play(scratch, 0, thing))


def _engaged(state: State) -> tuple[tuple[Items, Items], ...]:
    """Each piece that is listed in a battle or the like that is under way, and all where it is."""
    fields_of = state.engine.fields_of
    subjects = things_in(tuple(cause.arguments for cause in state.causes))
    return tuple(
        ((subject, piece), tuple(state.read(f, piece) for f in fields_of(piece.type) if f.listing))
        for subject in dict.fromkeys(subjects)
        if subject.serial > len(state.players)
        for listing in fields_of(subject.type)
        for piece in (state.read(listing, subject) if listing.listed else ())
    )


class Note(Change):
    """A line for everyone's log, such as that play has gone back."""

    def made_to(self, state: State) -> State:
        with Blaming(state := state.copy()):
            steps = state.steps
            log(state, 0, Site(state.engine.program.scenarios[state.scenario].span, ""), str(self))
            state.steps = steps
        return state
