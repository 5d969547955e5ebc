"""Events, sequences and standing conditions, with the rules that react to them.

An occasion is run as an agenda: a tuple of tasks, each a function and its arguments. A task may
return more tasks, which go to the front. What is left of an agenda is plain immutable data, so it
serves as the frame when play pauses.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, product
from typing import Any

from chitlang.dsl import limits, types
from chitlang.dsl.diagnostics import Label
from chitlang.dsl.program import Clause
from chitlang.dsl.things import Thing
from chitlang.dsl.values import Items
from chitlang.interpreter.runtime.faults import TroubleError, conflict
from chitlang.interpreter.runtime.records import NO_TAGS, Cause, Reaction
from chitlang.interpreter.runtime.registry import Pause, builtin
from chitlang.interpreter.runtime.state import CAUSES, PAUSED, State
from chitlang.interpreter.runtime.text import phrase

Agenda = tuple[tuple[Any, ...], ...]


@builtin("@agenda", pauses=Pause.IN_WHAT_IT_RUNS)
def work(state: State, depth: int, *, saved: Agenda, **resumed: Any) -> Any:
    agenda = saved
    while agenda:
        state.steps -= 3 + (len(agenda) >> 4)
        if state.steps < 0 or depth > limits.CALL_DEPTH:
            state.overrun(depth)
        (task, *arguments), agenda = agenda[0], agenda[1:]
        more = task(state, depth + 1, *arguments)
        if more is PAUSED:
            return state.suspend("@agenda", 0, agenda, depth)
        if more:
            agenda = more + agenda
    return None


def happen(name: str, state: State, depth: int, *arguments: Any) -> Any:
    return work(state, depth, saved=((_begin, name, arguments),))


def play_part(
    state: State, name: str, arguments: Items, first: str | None, until: str | None
) -> Any:
    """Run a sequence from one of its steps, or stop short of one."""
    _enter(state, Cause(name, None, arguments, NO_TAGS, False))
    steps = _ordered_steps(state, 0, name, arguments)
    steps = steps[steps.index(first) if first else 0 : steps.index(until) if until else None]
    agenda: Agenda = (
        *(() if first else ((_react_to, name, "before", arguments),)),
        *((_begin, step, arguments) for step in steps),
        *(() if until else ((_react_to, name, "after", arguments),)),
        (_leave,) if until else (_end, name),
    )
    return work(state, 0, saved=agenda)


def rest_of(agenda: Agenda, name: str) -> Agenda | None:
    """What an agenda still holds of an occasion that is under way in it."""
    ending = (_finish, name)
    return agenda[: agenda.index(ending) + 1] if ending in agenda else None


def lapses(part: Any, is_gone: Callable[[Clause | str], bool]) -> bool:
    """Whether it is a reaction or a step that has yet to begin, and whose rule has gone."""
    if isinstance(part, Reaction):
        return is_gone(part.clause)
    task = part[0] if type(part) is tuple and part else None
    if task is _react_if_still_due:
        return lapses(part[1], is_gone)
    return task is _begin and is_gone(part[1])


def _begin(state: State, depth: int, name: str, arguments: Items) -> Agenda:
    """What comes after a step stays put if the step is replaced; an event has to have happened."""
    is_event = state.engine.program.occasions[name].is_event
    if name in state.engine.ending:
        _reset(state, name, history_only=True)
    _enter(state, Cause(name, None, arguments, NO_TAGS, is_event))
    return (
        (_react_to, name, "before", arguments),
        (_carry_out, name, arguments),
        *(() if is_event else ((_react_to, name, "after", arguments),)),
        (_finish, name),
    )


def _enter(state: State, cause: Cause) -> None:
    state.steps -= len(state.causes) >> 4
    state.set_causes((*state.causes, cause))
    if state.probe:
        state.probe.entered(state)


def _leave(state: State, depth: int) -> None:
    if state.probe:
        state.probe.leaving(state, state.causes[-1])
    state.set_causes(state.causes[:-1])


def due(
    state: State, depth: int, about: Clause | tuple[str, ...], arguments: Items
) -> list[Reaction]:
    if not (selector := state.engine.selector(about)):
        return []
    return [
        Reaction(clause, subject, arguments)
        for clause, subject in selector(state, depth, *arguments)
        if not (state.probe and state.probe.mutes(clause.guard))
    ]


def _react_to(state: State, depth: int, name: str, timing: str, arguments: Items) -> Agenda:
    if not (reactions := due(state, depth, (name, timing), arguments)):
        return ()
    is_step = not state.engine.program.occasions[name].is_event
    return _in_order(state, reactions, f"both act {timing} `{name}`", always=is_step)


def _in_order(state: State, reactions: list[Reaction], about: str, always: bool) -> Agenda:
    program = state.engine.program
    clauses = dict.fromkeys(reaction.clause for reaction in reactions)
    unsafe = [clause for clause in clauses if always or clause.routine in state.engine.interactive]
    state.spend(2 * len(reactions) + len(unsafe) ** 2 // 2)
    for one, other in combinations(unsafe, 2):
        if not program.are_ordered(one.rule, other.rule):
            raise conflict(f"{about}, in no stated order", one, other, "precedes")
    if state.probe and len(clauses) > 1:
        reactions = state.probe.in_order(state, reactions)
    return tuple((_react_if_still_due, reaction) for reaction in reactions)


def _react_if_still_due(state: State, depth: int, reaction: Reaction) -> Agenda:
    """A reaction that ran just before may have changed things."""
    if reaction not in due(state, depth, reaction.clause, reaction.arguments):
        return ()
    return _react(state, reaction, None)


def _react(state: State, reaction: Reaction, onward: Any) -> Agenda:
    clause, subject, arguments = reaction
    if state.probe:
        state.probe.fired(state, clause, arguments)
    state.lately_run[clause.rule.name] = state.steps
    # A whenever counts as an event, so that it finishes before any condition is tested again.
    is_event = clause.action == "whenever"
    _enter(
        state, Cause(clause.rule.name, subject, (clause, *arguments), clause.rule.tags, is_event)
    )
    return ((_run, clause.routine, subject, onward, *arguments), (_leave,))


def _run(state: State, depth: int, routine: str, *arguments: Any) -> Any:
    return state.engine.function(routine)(state, depth, *arguments)


def _carry_out(state: State, depth: int, name: str, arguments: Items) -> Agenda:
    reactions = due(state, depth, (name, "instead of"), arguments)
    return _hand_on(state, depth, name, arguments, tuple(reactions))


def _hand_on(
    state: State, depth: int, name: str, arguments: Items, reactions: tuple[Reaction, ...]
) -> Agenda:
    """To the `instead` that overrides the rest, and when none is left to the normal effect."""
    program = state.engine.program
    if reactions:
        first, *rivals = unbeaten(state, reactions)
        for rival in rivals:
            both_skip = not any(program.routines[f.clause.routine].body for f in (first, rival))
            if rival.clause is not first.clause and not both_skip:
                raise conflict(f"both act instead of `{name}`", first.clause, rival.clause)
        rest = tuple(reaction for reaction in reactions if reaction is not first)
        return _react(state, first, (name, arguments, rest))
    occasion = program.occasions[name]
    if state.probe and state.probe.checks_laws:
        _require_laws(state, depth, name, "law before", arguments)
    if occasion.effect:
        if state.probe and not state.probe.takes_step(occasion, arguments):
            return ()
        reactions_after = ((_react_to, name, "after", arguments),) * occasion.is_event
        return ((_run, occasion.effect, *arguments), *reactions_after)
    return tuple(
        (_begin, step, arguments) for step in _ordered_steps(state, depth, name, arguments)
    )


@builtin("@proceed", pauses=Pause.IN_WHAT_IT_RUNS)
def proceed(state: State, depth: int, onward: tuple[Any, ...]) -> Any:
    """The normal effect is not the doing of the rule that stood aside."""
    stood_aside = state.causes[-1]
    if state.probe:
        state.probe.proceeding(stood_aside)
    return work(state, depth, saved=((_leave,), (_hand_on, *onward), (_reenter, stood_aside)))


def _reenter(state: State, depth: int, cause: Cause) -> None:
    _enter(state, cause)


def unbeaten(state: State, rivals: Sequence[Any]) -> list[Any]:
    """Of tuples that start with a clause, those whose rule none of the others overrides."""
    overrides = state.engine.program.overrides
    names = {rival[0].rule.name for rival in state.charge(rivals)}
    beaten = {other for name in names for other in state.search(overrides.get(name, ()))}
    return [rival for rival in rivals if rival[0].rule.name not in beaten]


def _ordered_steps(state: State, depth: int, name: str, arguments: Items) -> list[str]:
    steps = list(state.engine.program.occasions[name].steps)
    reactions = due(state, depth, (name, "move before", "move after"), arguments)
    moves = list(dict.fromkeys(reaction.clause for reaction in reactions))
    state.spend(len(moves) ** 2 + (len(moves) * len(steps) >> 2))
    for one, other in combinations(moves.copy(), 2):
        are_alike = (one.action, one.steps) == (other.action, other.steps)
        if not are_alike and any(step in other.steps for step in one.steps):
            winners = unbeaten(state, [(one,), (other,)])
            if len(winners) > 1:
                raise conflict(f"both reorder `{name}`", one, other)
            moves = [move for move in moves if move not in (one, other) or (move,) in winners]
    for move in moves:
        if state.probe:
            state.probe.fired(state, move, arguments)
        moved, anchor = move.steps
        steps.remove(moved)
        steps.insert(steps.index(anchor) + (move.action == "move after"), moved)
    return steps


def _require_laws(state: State, depth: int, name: str, action: str, arguments: Items) -> None:
    """On a copy, so that the steps are counted as in play."""
    about = name, action
    if not (state.probe and state.engine.selector(about)):
        return
    if broken := state.trying(due, depth, about, arguments):
        raise _breach(state, broken[0], f" {action.removeprefix('law ')} `{name}`")
    state.probe.tried(state)


def _breach(state: State, broken: Reaction, when: str) -> TroubleError:
    clause, _, arguments = broken
    of_what = f"{',' * bool(when)} of {phrase(state, 0, arguments)}" * bool(arguments)
    cause = f"not true{when}{of_what}" * bool(when or of_what)
    title = f"The invariant `{clause.rule.name}` is broken"
    return TroubleError(title, "", Label(clause.guard.span, cause))


def _end(state: State, depth: int, name: str) -> None:
    if state.probe and state.probe.checks_laws:
        _require_laws(state, depth, name, "law after", state.causes[-1].arguments)
    _leave(state, depth)
    if name in state.engine.ending:
        _reset(state, name, history_only=False)


def _reset(state: State, name: str, history_only: bool) -> None:
    """Where one battle lies within another, what lasts for a battle outlasts the inner one."""
    if all(cause.name != name for cause in state.causes):
        for field in (f for f in state.engine.ending[name] if f.is_history or not history_only):
            for thing in state.charge(state.holders(field)):
                state.write(field, thing, field.default, is_reset=True)


def _finish(state: State, depth: int, name: str) -> Agenda:
    _end(state, depth, name)
    watchers = state.engine.watchers(name)
    if state.engine.watchers(None) and not any(cause.is_event for cause in state.causes):
        watchers += state.engine.watchers(None)
    return ((_watch, watchers),) if watchers else ()


def holding(state: State, depth: int, clause: Clause) -> Iterator[Reaction]:
    """Each subject for which a whenever's condition holds, or an invariant is broken."""
    candidates = []
    for parameter in clause.parameters:
        assert isinstance(parameter.type, types.ThingType)
        candidates.append(state.search(state.roster(parameter.type.leaves[0].name)))
    state.steps -= 3
    selector = state.engine.selector(clause)
    if selector and not (state.probe and state.probe.mutes(clause.guard)):
        for arguments in product(*candidates):
            for _, subject in selector(state, depth, *arguments):
                state.steps -= 2
                yield Reaction(clause, subject, arguments)


def require_invariants(state: State) -> None:
    for clause in state.engine.invariants:
        for broken in holding(state, 0, clause):
            raise _breach(state, broken, "")


def _watch(state: State, depth: int, watchers: tuple[Clause, ...]) -> Agenda:
    """Fire the conditions that have newly come true, and look again until none has."""
    true_now = [reaction for clause in watchers for reaction in holding(state, depth, clause)]
    fresh = [reaction for reaction in true_now if reaction not in state.triggered]
    watched = set(watchers)
    others = (reaction for reaction in state.charge(state.triggered) if reaction[0] not in watched)
    state.triggered = frozenset((*others, *true_now))
    if not fresh:
        return ()
    ranks = {name: rank for rank, name in enumerate(state.search(state.engine.program.rules))}
    fresh.sort(key=lambda reaction: ranks[reaction.clause.rule.name])
    return (*_in_order(state, fresh, "are set off together", always=False), (_watch, watchers))


@builtin("@during", reads=(CAUSES,))
def during(state: State, depth: int, name: str) -> bool:
    state.steps -= 1 + (len(state.causes) >> 2)
    return any(cause.name == name or name in cause.tags for cause in state.causes)


@builtin("acting_thing", reads=(CAUSES,))
def acting_thing(state: State, depth: int) -> Thing | None:
    state.steps -= 1 + (len(state.causes) >> 3)
    return next((cause.subject for cause in reversed(state.causes) if cause.subject), None)


PART_TASKS = (_react_to, _begin, _leave, _end)
"""All that `play_part` puts on an agenda."""
