"""A program made runnable. Each routine is compiled the first time that it is called."""

from collections import ChainMap, defaultdict
from collections.abc import Callable, Mapping
from copy import copy
from functools import cache, cached_property, partial
from threading import RLock
from types import FunctionType
from typing import Any

from attrs import evolve

from chitlang.dsl import code, limits, types
from chitlang.dsl.endings import decisive_things
from chitlang.dsl.program import Blueprint, Clause, Program, Question, Routine
from chitlang.dsl.source import Span
from chitlang.dsl.things import Field, Thing
from chitlang.interpreter.compiler.costs import Costs
from chitlang.interpreter.compiler.kept_secrets import KeptSecrets
from chitlang.interpreter.compiler.name_order import NameOrder
from chitlang.interpreter.compiler.python.nodes import spread_lines
from chitlang.interpreter.compiler.python.routines import lower
from chitlang.interpreter.compiler.python.stops import Stop
from chitlang.interpreter.compiler.python.writing import Mode
from chitlang.interpreter.compiler.waiting import interactive
from chitlang.interpreter.compiler.weaving import Weaver
from chitlang.interpreter.runtime import gathering, lists, modifiers, occasions, search  # noqa: F401
from chitlang.interpreter.runtime.bulk import measure_of
from chitlang.interpreter.runtime.memo import Memo
from chitlang.interpreter.runtime.probe import Probe
from chitlang.interpreter.runtime.records import Frame
from chitlang.interpreter.runtime.registry import BUILTINS
from chitlang.interpreter.runtime.state import PLAY, Part, Selector, State, by_order
from chitlang.interpreter.runtime.walking import rebuilt

COMPILED_FILE = "<chit>"
_PART = "a part "
Locals = Mapping[str, Any]


class Engine:
    def __init__(self, program: Program, mode: Mode = Mode.PLAIN, is_tuned: bool = True) -> None:
        """Untuned, it remembers no answer and inlines no question. Play is the same, but slower."""
        self.program, self.mode, self.is_tuned = program, mode, is_tuned
        self._family = {mode: self}
        self.spans: list[tuple[Span, ...]] = []
        self.routines: ChainMap[str, Routine] = ChainMap({}, dict(program.routines))
        """With referees' edits, and earlier rules still under way. Their names say all of them."""
        self._stops: dict[str, dict[int, Stop]] = defaultdict(dict)
        self._closures: dict[str, code.Function] = {}
        self._parts: dict[int, tuple[code.Expression, list[str], Callable[..., Any]]] = {}
        self.pure_routine = cache(self._pure_routine)
        self.fields_of: Callable[[types.ThingType | None], list[Field]] = cache(self._fields_of)
        self.figures_of: Callable[[types.ThingType], tuple[int, ...]] = cache(self._figures_of)
        self.links_of: Callable[[types.ThingType], tuple[Field, ...]] = cache(
            lambda type_: tuple(field for field in self.fields_of(type_) if field.listing)
        )
        self._figure_numbers: dict[str, int] = {}
        self.decisive_in: Callable[[str], tuple[Thing, ...]] = cache(
            partial(decisive_things, program)
        )
        self.revealed_of = cache(self._revealed_of)
        self.in_name_order = cache(
            NameOrder(program, self.routines, self.may_be_hidden).arguments_at
        )
        self.telling_points: Callable[[str], tuple[int, ...]] = cache(self._telling_points)
        self.read_by = cache(self._read_by)
        self.costs = Costs(program, self.pure_routine, is_tuned)
        self.presence_reads = self.costs.presence_reads
        self.memo = Memo()
        self.survivors = self.memo.survivors
        self.interactive = interactive(program)
        self._kept_secrets = KeptSecrets(
            program, self.interactive, self.pure_routine, self.may_be_hidden
        )
        self._weaver = Weaver(program, mode, self.presence_reads is not None)
        self._compiling = RLock()
        self._globals: dict[str, Any] = {"__builtins__": {}}
        self._functions: dict[str, Callable[..., Any]] = {}
        self._presence: dict[frozenset[str], tuple[str, ...]] = {}
        self._selectors: dict[Any, Selector | None] = {}
        self._by_target: dict[str, list[Clause]] = defaultdict(list)
        self._watchers: dict[str | None, tuple[Clause, ...]] = defaultdict(tuple)
        self.invariants: list[Clause] = []
        for clause in program.clauses:
            self._index(clause)
        self.has_secrets = bool(self._by_target["may_see"]) or (
            program.questions["may_see"].base != code.YES
        )
        self.secret_fields = [field for field in program.fields if field.secrecy]
        self.keeps_secrets = self.has_secrets or program.has_private_parts
        self.ending: dict[str, list[Field]] = {}
        for field in program.fields:
            if field.until:
                self.ending.setdefault(field.until, []).append(field)
        declared: dict[str, list[Thing]] = defaultdict(list)
        for thing in program.things.values():
            for kind in thing.kinds:
                declared[kind].append(thing)
        self.declared: Mapping[str, tuple[Thing, ...]] = {k: tuple(v) for k, v in declared.items()}
        self.order_of: Callable[[Thing], Any] = by_order

    def _index(self, clause: Clause) -> None:
        self._by_target[clause.target].append(clause)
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

    def _fields_of(self, type_: types.ThingType | None) -> list[Field]:
        """The changing fields of a type of thing, or with none those of the whole game."""
        kinds = type_.kinds if type_ else {None}
        return [field for field in self.program.fields if field.kind in kinds]

    def _figures_of(self, type_: types.ThingType) -> tuple[int, ...]:
        """A number for the name of each printed one, since those are quicker to compare."""
        numbers, fields = self._figure_numbers, self.program.vocabulary.fields_of(type_).values()
        return tuple(numbers.setdefault(f.name, len(numbers)) for f in fields if not f.changing)

    def _read_by(self, *questions: str) -> set[Part]:
        return set[Part]().union(*map(self.costs.reads, questions))

    def _revealed_of(self, type_: types.ThingType) -> list[Question]:
        revealed = (
            each
            for each in self.program.questions.values()
            if each.revealed and not each.apart_from
        )
        return [each for each in revealed if types.fits(type_, each.parameters[0].type)]

    @cached_property
    def sequences(self) -> tuple[str, ...]:
        """Their names, and those of their steps."""
        return tuple(name for name, each in self.program.occasions.items() if not each.is_event)

    @cached_property
    def concealable(self) -> tuple[str, ...]:
        """The kinds of thing that rules may hide."""
        if self.program.questions["may_see"].base != code.YES:
            return ("Thing",)
        kinds = set()
        for clause in (each for each in self._by_target["may_see"] if each.action == "forbid"):
            test = clause.guard.condition
            parts = test.operands if isinstance(test, code.Logic) and test.word == "and" else [test]
            tested = (p for p in parts if isinstance(p, code.IsKind))
            kinds.add(next((p.kind for p in tested if p.subject == code.parameter(1)), "Thing"))
        return tuple(sorted(kinds))

    @cached_property
    def private_slots(self) -> frozenset[int]:
        """The secret fields, and those of things that may be hidden, but for where they lie."""
        return frozenset(
            field.slot
            for field in self.program.fields
            if field.secrecy
            or (field.kind and self.may_be_hidden(field.kind.name) and not field.says_where)
        )

    @cached_property
    def blueprints(self) -> list[Blueprint]:
        nodes = code.walk(*(each for r in self.program.routines.values() for each in r.body))
        constants = (node.value for node in nodes if isinstance(node, code.Constant))
        return [each for each in constants if isinstance(each, Blueprint)]

    @cached_property
    def mentioning_fields(self) -> tuple[Field, ...]:
        """Those that may hold a hidden thing. A text may, since it remembers what it mentions."""

        things = (*self.program.things.values(), *(each.pattern for each in self.blueprints))
        hideable = {t.type for t in things if not t.kinds.isdisjoint(self.concealable)}

        def may_mention(type_: types.Type) -> bool:
            if isinstance(type_, types.ThingType):
                is_hideable = any(kind.name in self.concealable for kind in type_.kinds)
                return is_hideable or any(types.fits(each, type_) for each in hideable)
            return type_ not in (types.WHOLE, types.FRACTION, types.YES_NO)

        fields = self.program.fields if self.concealable else ()
        return tuple(field for field in fields if may_mention(types.innermost(field.type)))

    def may_be_hidden(self, kind: str) -> bool:
        sorts = ({kind}, *(thing.kinds for thing in self.declared.get(kind, ())))
        return any(not kinds.isdisjoint(self.concealable) for kinds in sorts)

    # What running code asks for

    def function(self, name: str) -> Callable[..., Any]:
        if name not in self._functions:
            with self._compiling:
                self._functions[name] = self._globals[_global(name)] = self._make(name)
        return self._functions[name]

    def selector(self, about: Clause | tuple[str, ...]) -> Selector | None:
        """Finds what is due: of one clause, or of a target's clauses with certain actions."""
        if about not in self._selectors:
            with self._compiling:
                name, has_any = f"due {len(self._selectors)}", self.clauses_of(about)
                found = self._compile(self.selecting(name, about)) if has_any else None
                self._selectors[about] = found
        return self._selectors[about]

    def clauses_of(self, about: Clause | tuple[str, ...]) -> list[Clause]:
        if isinstance(about, Clause):
            return [about]
        return [each for each in self._by_target.get(about[0], ()) if each.action in about[1:]]

    def selecting(self, name: str, about: Clause | tuple[str, ...]) -> Routine:
        return self._weaver.selector(name, self.clauses_of(about))

    def watchers(self, checkpoint: str | None) -> tuple[Clause, ...]:
        return self._watchers.get(checkpoint, ())

    def presence_tests(self, thing: Thing) -> tuple[str, ...]:
        """The most specific kinds that say when they are in play all have to agree."""
        if thing.kinds not in self._presence:
            deciding = types.most_specific(thing.type.kinds & frozenset(self.program.presence))
            self._presence[thing.kinds] = tuple(self.program.presence[kind] for kind in deciding)
        return self._presence[thing.kinds]

    def is_present(self, state: State, thing: Thing) -> bool:
        """For the state's own records, so no probe hears of it."""
        plain = self.in_mode(Mode.PLAIN)
        return all(plain.function(test)(state, 0, thing) for test in self.presence_tests(thing))

    @cached_property
    def opening_absent(self) -> set[Thing]:
        state = State(self, "", self.opening_columns, set())
        state.start_over()
        return state.absent

    # Other modes

    def in_mode(self, mode: Mode) -> "Engine":
        if mode not in self._family:
            self._family[mode] = Engine(self.program, mode, self.is_tuned)
            self._family[mode]._family = self._family
            self._family[mode].routines.maps[0] = self.routines.maps[0]
        return self._family[mode]

    def in_order(self, order_of: Callable[[Thing], Any]) -> "Engine":
        """The same compiled code, with things listed as though they had other names."""
        twin = copy(self)
        twin.order_of = order_of
        twin.declared = {k: tuple(sorted(v, key=order_of)) for k, v in self.declared.items()}
        return twin

    def adopt(self, state: State, probe: Probe[State] | None) -> State:
        """A copy of a state that was reached in any mode, to run on in this one."""

        def counterpart(part: object) -> object:
            """Paused routines hold compiled functions, which belong to one engine."""
            return self.closure(name)[1] if (name := closure_name_of(part)) else part

        twin = state.copy()
        twin.engine, twin.probe, twin.steps = self, probe, limits.STEPS
        twin.forget()
        if state.engine is not self:
            twin.frames, twin.pending = rebuilt((state.frames, state.pending), counterpart)
        return twin

    # Compiling

    def _make(self, name: str) -> Callable[..., Any]:
        if name in self.routines:
            return self._compile(self.routines[name])
        if name in self.program.occasions:
            return partial(occasions.happen, name)
        remembers = self.is_tuned and self.mode is not Mode.EXPLAINING
        if name == "@text" and remembers:
            return self.memo.remembering_text(BUILTINS[name].function, self.costs.reads("title"))
        if name == "lines_through" and remembers:
            return self.memo.remembering(BUILTINS[name].function, ())
        if not (routine := self.pure_routine(name)):
            return BUILTINS[name].function
        function, question = self._compile(routine), self.program.questions[name]
        if self.mode is Mode.EXPLAINING:
            return partial(BUILTINS["@asked"].function, question, function)
        if not self.remembers(name):
            return function
        measures = enumerate(measure_of(each.type) for each in question.parameters)
        bulky = tuple((place, measure) for place, measure in measures if measure)
        return self.memo.remembering(function, self.costs.reads(name), bulky)

    def remembers(self, name: str) -> bool:
        return self.costs.is_remembered(name) and PLAY not in self.costs.reads(name)

    def _pure_routine(self, name: str) -> Routine | None:
        if question := self.program.questions.get(name):
            clauses = self._by_target[question.name]
            kept = [c for c in clauses if question.apart_from not in (c.rule.name, *c.rule.tags)]
            return evolve(self._weaver.question(question, kept), name=name)
        is_pure = name.endswith("/base") or name in self.program.presence.values()
        return self.program.routines.get(name) if is_pure else None

    def _compile(self, routine: Routine) -> Callable[..., Any]:
        module = lower(routine, _global(routine.name), self)
        spread_lines(module)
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

    def line(self, chain: tuple[Span, ...]) -> int:
        """Stands for a place in a rule, and the calls through which it was copied there."""
        self.spans.append(chain)
        return len(self.spans)

    def note_pause(self, routine: str, point: int, stop: Stop) -> None:
        self._stops[routine][point] = stop

    def closure_name(self, node: code.Function, usual: str) -> str:
        """A part of a routine that is worked out alone makes the same closures as the whole."""
        if usual.startswith(_PART):
            usual = next(name for name, each in self._closures.items() if each is node)
        self._closures[usual] = node
        return usual

    # Paused routines

    def stops(self, routine: str) -> Mapping[int, Stop]:
        """By their points. An agenda has none."""
        self.function(routine)  # A state from another mode may come before its code.
        return self._stops[routine]

    def _telling_points(self, routine: str) -> tuple[int, ...]:
        """Where it may be keeping a secret. Only a game with no goals has a use for them."""
        is_due = self.keeps_secrets and not self.program.has_goals and routine in self.routines
        return (*self._kept_secrets.points(self.stops(routine)),) if is_due else ()

    def pause_at(self, frame: Frame) -> Span | None:
        stop = self.stops(frame.routine).get(frame.point)
        return stop.statement.span if stop else None

    def closure(self, name: str) -> tuple[code.Function, Callable[..., Any]]:
        self.function(name.rpartition("/given")[0])
        return self._closures[name], self._globals[name]

    def work_out(self, state: State, frame: Frame, part: code.Expression, known: Locals) -> Any:
        """An expression of a paused routine. Raises KeyError if it needs an unknown local."""
        if id(part) not in self._parts:
            entry, names = self.routines[frame.routine].entry, sorted(code.free_locals(part))
            body = (code.Return(entry.span, part),)
            with self._compiling:
                routine = Routine(f"{_PART}{len(self._parts)}", entry, (*names,), body, False)
                self._parts[id(part)] = part, names, self._compile(routine)
        _, names, function = self._parts[id(part)]
        return function(state, frame.depth, *(known[name] for name in names))


def closure_name_of(part: object) -> str | None:
    is_compiled = isinstance(part, FunctionType) and part.__code__.co_filename == COMPILED_FILE
    return getattr(part, "__name__", None) if is_compiled else None


def _global(name: str) -> str:
    return f"call {name}"


def engine_of(state: State) -> Engine:
    assert isinstance(state.engine, Engine)
    return state.engine
