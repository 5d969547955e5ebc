"""Sizes up routines: which to copy into their callers, which to remember, and what they read."""

from collections.abc import Callable
from functools import cache

from chitlang.dsl import code, types
from chitlang.dsl.graphs import reachable
from chitlang.dsl.program import Program, Routine
from chitlang.interpreter.runtime.registry import BUILTINS
from chitlang.interpreter.runtime.state import PRESENCE, Part

_LARGEST_COPY = 120
_DEEPEST_COPY = 5
_MOST_LOOPS_COPIED = 4
_LOOP_WEIGHT = 5
_CALL_WEIGHT = 60
_WORTH_REMEMBERING = 400


def _can_be_looked_up(type_: types.Type) -> bool:
    """To Python, 1 is yes, and texts that read alike are equal whatever things they mention."""
    inner = types.innermost(type_)
    return not (
        isinstance(inner, types.Function | types.Variable) or inner in (types.ANYTHING, types.TEXT)
    )


def behind_gate(node: code.Code) -> tuple[code.Code, ...]:
    """The rules that are passed over while their pieces are out of play, if the node is a gate."""
    match node:
        case code.If(condition=code.Call(name="@any_playing"), then=then, otherwise=()):
            return then
        case code.Logic("and", (code.Call(name="@any_playing"), *rest)):
            return tuple(rest)
    return ()


class Costs:
    def __init__(
        self, program: Program, pure: Callable[[str], Routine | None], is_tuned: bool
    ) -> None:
        """`pure` gives the routine behind a name, if that is one which changes nothing."""
        self._program, self._pure = program, pure
        self.copy_of = cache(lambda name, level: self._copy_of(name, level) if is_tuned else None)
        self.is_remembered = cache(lambda name: is_tuned and self._is_remembered(name))
        self._nodes = cache(self._list_nodes)
        self._surface = cache(self._list_surface)
        self._own_size = cache(self._size_of_routine)
        self.presence_reads = self._local_presence_reads()

    def _list_nodes(self, name: str) -> list[code.Code]:
        routine = self._pure(name)
        return list(code.walk(*routine.body)) if routine else []

    def _copy_of(self, name: str, level: int) -> Routine | None:
        """A routine that is small, and simple enough, to be written out where it is called."""
        routine = self._pure(name)
        if not routine or level >= _DEEPEST_COPY or len(self._nodes(name)) > _LARGEST_COPY:
            return None
        exits = [node for node in self._nodes(name) if isinstance(node, code.Return)]
        # A function's name counts those before it, and has to be the same in every mode.
        if any(isinstance(node, code.Function | code.While) for node in self._nodes(name)):
            return None
        loops = [n for n in self._nodes(name) if isinstance(n, code.Generator | code.ForEach)]
        if len(loops) > _MOST_LOOPS_COPIED:
            return None
        is_straight = len(exits) == 1 and exits[0] is routine.body[-1]
        is_small = is_straight and self._own_size(name, level + 1) <= _LARGEST_COPY
        return routine if is_small and not self.is_remembered(name) else None

    def _size_of_routine(self, name: str, level: int) -> int:
        return self._size(self._nodes(name), level)

    def size(self, level: int, *roots: code.Code) -> int:
        """In nodes, with the routines that will be copied in, but not what is behind a gate."""
        return self._size(list(code.walk(*roots, skips=behind_gate)), level)

    def _size(self, nodes: list[code.Code], level: int) -> int:
        copied = (n.name for n in nodes if isinstance(n, code.Call) and self.copy_of(n.name, level))
        return len(nodes) + sum(self._own_size(name, level + 1) for name in copied)

    def _is_remembered(self, name: str) -> bool:
        """Only whole queries repay the cost of a lookup."""
        question = self._program.questions.get(name)
        if not question or not all(_can_be_looked_up(each.type) for each in question.parameters):
            return False
        nodes = self._nodes(name) + self._nodes(f"{name}/base")
        loops = (n for n in nodes if isinstance(n, code.Loop | code.ForEach | code.While))
        weight = sum(self._weight(node) for loop in loops for node in code.walk(loop))
        calls = {n.name for n in nodes if isinstance(n, code.Call)}
        if any(BUILTINS[call].searches for call in calls & BUILTINS.keys()):
            return True
        # A test of one thing against another is seldom repeated before something changes.
        is_specific = len(question.parameters) > (1 if question.result is types.YES_NO else 2)
        if is_specific and not any(types.list_depth(each.type) for each in question.parameters):
            return False
        if _LOOP_WEIGHT * weight >= _WORTH_REMEMBERING or "@all" in calls:
            return True
        # An answer about things that never changes is looked up sooner than a call is made.
        is_about_things = all(isinstance(p.type, types.ThingType) for p in question.parameters)
        makes_lists = any(isinstance(node, code.Loop) for node in nodes) or any(
            isinstance(self._program.questions[call].result, types.ListOf)
            for call in calls & self._program.questions.keys()
        )
        reads_no_field = not any(isinstance(part, int) for part in self.reads(name))
        return is_about_things and makes_lists and reads_no_field

    def _weight(self, node: code.Code) -> int:
        size = len(self._nodes(node.name)) if isinstance(node, code.Call) else 0
        return 1 + min(size, _CALL_WEIGHT)

    def reads(self, name: str) -> set[Part]:
        """Every part of the state on which an answer can depend."""
        callees = reachable([name], lambda each: self._surface(each)[0])
        return set[Part]().union(*(self._surface(each)[1] for each in callees))

    def _list_surface(self, name: str) -> tuple[set[str], set[Part]]:
        nodes = self._nodes(name)
        calls = {node.name for node in nodes if isinstance(node, code.Call)}
        parts: set[Part] = {
            n.field.slot for n in nodes if isinstance(n, code.Read) and n.field.changing
        }
        for node in nodes:
            if isinstance(node, code.Call) and (facts := BUILTINS.get(node.name)):
                calls.update(facts.asks)
                parts.update(facts.reads)
                if facts.reads_its_kind:
                    parts.update(k.value for k in node.arguments if isinstance(k, code.Constant))
        if self.presence_reads is None and PRESENCE in parts:
            calls.update(self._program.presence.values())
        return calls, parts

    def _local_presence_reads(self) -> frozenset[int] | None:
        """If being in play rests on a thing's own fields alone, the state can keep track of it."""
        tests = [self._program.routines[name] for name in self._program.presence.values()]
        slots = set()
        for node in code.walk(*(statement for test in tests for statement in test.body)):
            if isinstance(node, code.Call | code.Apply | code.Arithmetic | code.Loop):
                return None
            if isinstance(node, code.Read) and node.field.changing:
                if not isinstance(node.subject, code.Local):
                    return None
                slots.add(node.field.slot)
        return frozenset(slots)
