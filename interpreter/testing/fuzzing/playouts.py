"""Plays on from the fuzzer's positions in machine code, while Python gets on with its own games.

Python follows a play-out that traps, to say what is wrong. It also follows one in which a rare rule
fires, to see if that changed anything and to make its other checks there. Where machine code
cannot make the play-outs, Python makes the same ones.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from copy import copy
from functools import cached_property, partial
from random import Random
from typing import Any, NamedTuple

from chitlang.dsl import code
from chitlang.dsl.program import Program
from chitlang.interpreter.bulk import seats
from chitlang.interpreter.bulk.luck import keys_for, mixed
from chitlang.interpreter.bulk.machines import obstacle
from chitlang.interpreter.compiler.engine import Engine, engine_of
from chitlang.interpreter.compiler.python.writing import Mode
from chitlang.interpreter.compiler.wasm.forms import Purpose
from chitlang.interpreter.compiler.wasm.machine import Compiled, Machine, TrappedError
from chitlang.interpreter.compiler.wasm.words import LARGEST, MOST_NOTES, CannotHoldError
from chitlang.interpreter.play.blame import Blaming
from chitlang.interpreter.play.decisions import Decision, Option
from chitlang.interpreter.rules import Rules
from chitlang.interpreter.runtime.faults import FaultError
from chitlang.interpreter.runtime.occasions import PART_TASKS
from chitlang.interpreter.runtime.pauses import Rolling
from chitlang.interpreter.runtime.probe import Probe
from chitlang.interpreter.runtime.state import State
from chitlang.interpreter.testing.fuzzing import checks, scout
from chitlang.interpreter.testing.fuzzing.coverage import Coverage
from chitlang.interpreter.testing.fuzzing.runs import Check, Failure, Run

_FOR_EACH_MOVE = 30
"""Their decisions, for each move that Python makes. That keeps both about as busy."""
_BATCH, _MOST_IN_A_BATCH = 3_000, 200
"""In decisions, and in play-outs."""
_LONGEST_FOLLOWED, _AFTERWARDS = 150, 3
_WORTH_COMPILING = 300
"""A search that ends before so many moves, and one for each question, is done sooner without."""
Checks = Callable[[Run], Sequence[Check]]


class _Report(NamedTuple):
    totals: Sequence[int] | None
    """The play-outs and their decisions, unless one was cut short."""
    marks: Sequence[int]
    """The last play-out, and its last decision."""
    notes: list[list[Any]]


class _Batch(NamedTuple):
    origin: Run
    keys: tuple[int, int]
    in_python: Callable[[], _Report]
    is_in_machine: bool = False


class Playouts:
    def __init__(self, rules: Rules, coverage: Coverage, random: Random, due: Checks) -> None:
        self.count = self.decisions = 0
        self.why_slow = obstacle(rules.program, rules.probe)
        self._rules, self._coverage, self._random, self._due = rules, coverage, random, due
        self._batch: _Batch | None = None
        self._due_at = _WORTH_COMPILING + len(rules.program.questions)
        self._heard: Counter[str] = Counter()
        procedures, specials = coverage.pairs.procedures, coverage.pairs.special_things
        self._watched = (*procedures,), (*procedures.values(),), specials

    @cached_property
    def _machine(self) -> Machine | None:
        if self.why_slow:
            return None
        program = self._rules.program
        reached = (*_played(program), *PART_TASKS, self._watched)
        purpose = Purpose((scout.play_outs,), None, reached, scout.Scout())
        try:
            return Machine(Compiled(self._rules.engine.in_mode(Mode.TRACED), purpose))
        except CannotHoldError as error:
            self.why_slow = str(error)
            return None

    def are_due(self, moves: int) -> bool:
        """Given those that Python has made so far."""
        return moves >= self._due_at

    def begin(self, origin: Run, horizon: int, moves: int) -> None:
        """The last batch must have been gathered."""
        self._due_at = moves + _BATCH // _FOR_EACH_MOVE
        if not (origin.moment and origin.moment.state.pending):
            return
        keys = keys_for(self._random.getrandbits(64))
        allowed = min(origin.setup.scenario.most_decisions - origin.choices, LARGEST)
        task = origin.moment.state, (keys, horizon, allowed, self._watched)
        self._batch = _Batch(origin, keys, partial(_in_python, *task))
        with suppress(CannotHoldError):
            if self._machine:
                self._machine.stand_at(*task)
                self._machine.start(scout.play_outs, _MOST_IN_A_BATCH, _BATCH)
                self._batch = self._batch._replace(is_in_machine=True)

    def stop(self) -> None:
        if self._batch and self._machine:
            self._machine.stop()

    def gather(self) -> Iterator[Failure]:
        if not (batch := self._batch):
            return
        self._batch = None
        report = self._awaited() if batch.is_in_machine else batch.in_python()
        failures = _fault_in(batch, report)
        if batch.is_in_machine and not (report.totals or failures):  # It could not hold a value.
            failures = _fault_in(batch, report := batch.in_python())
        count, decisions = report.totals or (report.marks[0] + 1, report.marks[1])
        self.count, self.decisions = self.count + count, self.decisions + decisions
        worth_seeing = self._learn(report.notes)
        yield from failures
        for rule, number, decision in worth_seeing:
            if rule not in self._coverage.effects.exercised:
                yield from _follow(batch, number, decision + _AFTERWARDS, self._due)

    def _awaited(self) -> _Report:
        assert self._machine
        totals = None
        with suppress(TrappedError):
            totals = self._machine.result()
        return _Report(totals, self._machine.marks, self._machine.take_notes())

    def _learn(self, notes: list[list[Any]]) -> list[tuple[str, int, int]]:
        """Gives the rules to look at, with where they fired. A common one waits longer."""
        effects, pairs, found = self._coverage.effects, self._coverage.pairs, []
        notes.sort(key=lambda note: (note[3:], note[0], str(note[2])))
        for name, other, sort, number, decision in notes:
            if sort == scout.TOOK_PART:
                pairs.took_part(name, other)
            elif isinstance(sort, str):
                pairs.met(name, other, sort)
            elif name not in effects.exercised:
                effects.fired.add(name)
                if sort == scout.EXEMPTED:
                    effects.exercised.add(name)
                elif decision <= _LONGEST_FOLLOWED:
                    self._heard[name] += 1
                    if self._heard[name].bit_count() == 1:
                        found.append((name, number, decision))
        return found


def _in_python(state: State, orders: Any) -> _Report:
    probe, totals = scout.Scout(), None
    with suppress(FaultError):
        state = _with_unheard_text(engine_of(state)).adopt(state, probe)
        totals = scout.play_outs(state, orders, _MOST_IN_A_BATCH, _BATCH)
    notes = [[*note, *marks] for note, marks in probe.notes.items()]
    return _Report(totals, probe.marks, notes[:MOST_NOTES])


def _with_unheard_text(engine: Engine) -> Engine:
    """Machine code names nothing and masks nothing, so the questions asked for that are a trial."""
    secrecies = (field.secrecy for field in engine.secret_fields)
    for_text, twin = {*engine.program.questions, *secrecies}, copy(engine)

    def tried(name: str, state: State, *arguments: Any) -> Any:
        (scratch := state.scratch()).forget()
        return engine.function(name)(scratch, *arguments)

    twin.function = lambda name: partial(tried, name) if name in for_text else engine.function(name)  # type: ignore[method-assign]
    return twin


def _played(program: Program) -> list[str]:
    """The scenarios, and whatever a position can play."""
    found = [each.routine for each in program.scenarios.values()]
    waiting = [each.routine for each in program.examples if each.sort == "position"]
    for name in waiting:
        for node in code.walk(*program.routines[name].body):
            if not isinstance(node, code.Call):
                continue
            if node.name == "@play" and isinstance(played := node.arguments[0], code.Constant):
                found += [played.value] if played.value else []
            elif node.name in program.routines and node.name not in waiting:
                waiting.append(node.name)
    return found


def _fault_in(batch: _Batch, report: _Report) -> list[Failure]:
    (number, decision), surely = report.marks, [checks.invariants_hold, checks.goals_can_be_weighed]
    return [] if report.totals else [*_follow(batch, number, decision, lambda run: surely)]


def _follow(batch: _Batch, number: int, most: int, due: Checks) -> Iterator[Failure]:
    """With the same luck, Python makes the same moves."""
    run, keys = batch.origin.fork(), batch.keys
    one, other = mixed(*keys, number), mixed(*keys[::-1], number)
    rolls = decisions = 0
    meant = None

    def chooser(decision: Decision, place: str) -> Option | None:
        nonlocal decisions, meant
        if decisions == most:
            return None
        assert run.moment
        luck, decisions = mixed(one, other, 2 * decisions + 1), decisions + 1
        with Blaming(run.moment.state.scratch()) as state:
            state.probe = Probe()
            chosen = scout.choice(state, one, luck)
        group, subject = seats.option_at(state.pending, chosen)
        meant = state.pending.answer(group, subject)
        return decision.option_for(group.name, subject)

    def dice(rolling: Rolling, _: int) -> str:
        nonlocal rolls
        if rolling.is_lot:
            return rolling.ids[rolling.outcomes.index(meant)]
        rolls += 1
        return rolling.ids[seats.thrown(rolling, mixed(one, other, 2 * rolls - 2))]

    if failure := run.play(chooser, due, dice):
        yield failure
