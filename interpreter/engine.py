"""A program made runnable. Each routine is compiled the first time that it is called."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property, partial
from threading import RLock
from typing import Any

from chitlang.dsl import code, limits, types
from chitlang.dsl.program import Clause, Program, Routine
from chitlang.dsl.source import Span
from chitlang.dsl.things import Thing
from chitlang.interpreter.lowering.assembly import Assembler
from chitlang.interpreter.lowering.expressions import Mode
from chitlang.interpreter.lowering.routines import lower
from chitlang.interpreter.runtime import lists, modifiers, occasions, pauses, search  # noqa: F401
from chitlang.interpreter.runtime.position import with_functions
from chitlang.interpreter.runtime.probe import Probe
from chitlang.interpreter.runtime.registry import BUILTINS
from chitlang.interpreter.runtime.state import State

COMPILED_FILE = "<chit>"
_SEARCHES = {"cheapest_routes", "connected"}


class Engine:
    def __init__(self, program: Program, mode: Mode = Mode.PLAIN) -> None:
        self.program, self.mode = program, mode
        self._family = {mode: self}
        self.spans: list[Span] = []
        self.pause_spans: dict[tuple[str, int], Span] = {}
        self._assembler = Assembler(mode)
        self._compiling = RLock()
        self._globals: dict[str, Any] = {"__builtins__": {}}
        self._functions: dict[str, Callable[..., Any]] = {}
        self._presence: dict[frozenset[str], tuple[str, ...]] = {}
        self._by_action: dict[tuple[str, tuple[str, ...]], tuple[Clause, ...]] = {}
        self._by_target: dict[str, list[Clause]] = defaultdict(list)
        self._selectors: dict[str, Clause] = {}
        self._watchers: dict[str | None, tuple[Clause, ...]] = defaultdict(tuple)
        self.invariants: list[Clause] = []
        for clause in program.clauses:
            self._index(clause)
        self.has_secrets = bool(self._by_target["may_see"]) or (
            program.questions["may_see"].base != code.YES
        )
        declared: dict[str, list[Thing]] = defaultdict(list)
        for thing in program.things.values():
            for kind in thing.kinds:
                declared[kind].append(thing)
        self.declared: Mapping[str, tuple[Thing, ...]] = {k: tuple(v) for k, v in declared.items()}

    def _index(self, clause: Clause) -> None:
        self._by_target[clause.target].append(clause)
        self._selectors[f"{clause.key}/when"] = clause
        if clause.action == "invariant":
            self.invariants.append(clause)
        elif clause.action == "whenever":
            for checkpoint in dict.fromkeys(clause.steps or [None]):
                self._watchers[checkpoint] += (clause,)

    @cached_property
    def opening_columns(self) -> list[dict[Any, Any]]:
        columns: list[dict[Any, Any]] = [{} for _ in self.program.fields]
        for thing in self.program.things.values():
            for field, value in thing.start.items():
                columns[field.slot][thing] = value
        for field in self.program.fields:
            if field.listing and field.kind:
                members = defaultdict(list)
                for thing in self.declared.get(field.kind.name, ()):
                    members[thing.start.get(field, field.default)].append(thing)
                columns[field.listing.slot] = {k: tuple(v) for k, v in members.items() if k}
        return columns

    # What running code asks for

    def function(self, name: str) -> Callable[..., Any]:
        if name not in self._functions:
            with self._compiling:
                self._functions[name] = self._globals[_global(name)] = self._make(name)
        return self._functions[name]

    def clauses(self, target: str, *actions: str) -> tuple[Clause, ...]:
        if (target, actions) not in self._by_action:
            aimed = self._by_target.get(target, ())
            self._by_action[target, actions] = tuple(c for c in aimed if c.action in actions)
        return self._by_action[target, actions]

    def watchers(self, checkpoint: str | None) -> tuple[Clause, ...]:
        return self._watchers.get(checkpoint, ())

    def presence_tests(self, thing: Thing) -> tuple[str, ...]:
        """The most specific kinds that say when they are in play all have to agree."""
        if thing.kinds not in self._presence:
            deciding = types.most_specific(thing.type.kinds & frozenset(self.program.presence))
            self._presence[thing.kinds] = tuple(self.program.presence[kind] for kind in deciding)
        return self._presence[thing.kinds]

    # Other modes

    def in_mode(self, mode: Mode) -> "Engine":
        if mode not in self._family:
            self._family[mode] = Engine(self.program, mode)
            self._family[mode]._family = self._family
        return self._family[mode]

    def adopt(self, state: State, probe: Probe | None) -> State:
        """A copy of a state that was reached in any mode, to run on in this one."""

        def counterpart(name: str) -> Callable[..., Any]:
            self.function(name.rpartition("/given")[0])
            function: Callable[..., Any] = self._globals[name]
            return function

        twin = state.copy()
        twin.code, twin.probe, twin.steps = self, probe, limits.STEPS
        if state.code is not self:
            twin.frames, twin.pending = with_functions((state.frames, state.pending), counterpart)
        return twin

    # Compiling

    def _make(self, name: str) -> Callable[..., Any]:
        if name in self.program.routines:
            return self._compile(self.program.routines[name])
        if name in self.program.occasions:
            return partial(occasions.happen, name)
        if name in self._selectors:
            return self._compile(self._assembler.selector(self._selectors[name]))
        if question := self.program.questions.get(name):
            routine = self._assembler.question(question, self._by_target[name])
            function = self._compile(routine)
            parameters = (parameter.type for parameter in question.parameters)
            if self.mode is Mode.EXPLAINING:
                return partial(BUILTINS["@asked"], question, function)
            base = self.program.routines.get(f"{name}/base")
            body = (*routine.body, *(base.body if base else ()))
            return _remembered(function) if _worth_remembering(body, parameters) else function
        return BUILTINS[name]

    def _compile(self, routine: Routine) -> Callable[..., Any]:
        module = lower(routine, _global(routine.name), self)
        exec(compile(module, COMPILED_FILE, "exec"), self._globals)
        function: Callable[..., Any] = self._globals[_global(routine.name)]
        return function

    def callee(self, name: str) -> str:
        def on_first_call(*arguments: Any) -> Any:
            return self.function(name)(*arguments)

        self._globals.setdefault(_global(name), on_first_call)
        return _global(name)

    def constant(self, value: Any) -> str:
        self._globals[name := f"constant {id(value)}"] = value
        return name

    def line(self, span: Span) -> int:
        self.spans.append(span)
        return len(self.spans)

    def note_pause(self, routine: str, point: int, span: Span) -> None:
        self.pause_spans[routine, point] = span


def _global(name: str) -> str:
    return f"call {name}"


def _worth_remembering(body: code.Block, parameters: Iterable[types.Type]) -> bool:
    """Only whole queries repay the cost of a lookup."""
    return not any(
        isinstance(each, types.Function | types.Variable) for each in parameters
    ) and any(
        isinstance(node, code.Loop) or (isinstance(node, code.Call) and node.name in _SEARCHES)
        for node in code.walk(*body)
    )


def _remembered(function: Callable[..., Any]) -> Callable[..., Any]:
    """The state forgets these answers whenever anything about it changes."""

    def recall(state: State, depth: int, *arguments: Any) -> Any:
        key = (function, arguments)
        state.steps -= sum(len(each) >> 3 for each in arguments if type(each) is tuple)
        if (answer := state.memo.get(key, key)) is key:
            answer = state.memo[key] = function(state, depth, *arguments)
        return answer

    return recall


def engine_of(state: State) -> Engine:
    assert isinstance(state.code, Engine)
    return state.code
