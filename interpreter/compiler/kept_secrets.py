"""Finds the pauses at which a routine may be keeping a secret in a local, as in `let x = roll`.

A glance changes fields and things, but not those. So it errs toward saying that there is one.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from functools import cache, cached_property

from chitlang.dsl import code
from chitlang.dsl.graphs import reachable
from chitlang.dsl.program import Program, Routine
from chitlang.dsl.things import Field, Thing
from chitlang.interpreter.compiler.python.stops import Stop
from chitlang.interpreter.runtime.registry import BUILTINS
from chitlang.interpreter.runtime.walking import things_in

_ASKING, _CHANCE = ("@pick", "@menu", "@agree"), ("roll", "@throw", "draw", "chance")
_ENDINGS = "@end", "@pay_off"
_BY_IDENTITY = ("@same", "@among", "@without", "position", "distinct")
"""These say the same after hidden things have changed places."""


def _is_written_out(text: code.Expression) -> bool:
    is_made = isinstance(text, code.Call) and text.name == "@text"
    return is_made or (isinstance(text, code.Constant) and bool(text.value))


class KeptSecrets:
    def __init__(
        self,
        program: Program,
        interactive: frozenset[str],
        pure: Callable[[str], Routine | None],
        may_be_hidden: Callable[[str], bool],
    ) -> None:
        """`pure` gives the routine behind a question. `may_be_hidden` is given a kind's name."""
        self._program, self._pure, self._may_be_hidden = program, pure, may_be_hidden
        self._interactive = interactive
        self._body_of, self._finds_out = cache(self._nodes_of), cache(self._may_find_out)

    def points(self, stops: Mapping[int, Stop]) -> Iterator[int]:
        """Of one routine. What it passes on counts, and so does the branch that it has taken."""
        kept = self._locals(next(iter(stops.values())).body) if stops else set()
        for point, stop in stops.items():
            forks = (*stop.within, *filter(self._may_lead_away, code.walk(*stop.earlier)))
            tests = [each.condition for each in forks if isinstance(each, code.If)]
            parts = [] if self._is_unmistakable(stop.call) else tests
            parts += () if stop.call.name in _ASKING else stop.call.arguments
            if not kept.isdisjoint(stop.needed) or self._tell(kept, *parts):
                yield point

    @cached_property
    def _uses(self) -> Counter[object]:
        """Of each name that is called, and of each prompt."""
        nodes = (node for name in self._program.routines for node in self._body_of(name))
        calls = (node for node in nodes if isinstance(node, code.Call))
        return Counter(each.arguments[2] if each.name in _ASKING else each.name for each in calls)

    def _is_unmistakable(self, call: code.Call) -> bool:
        """Whether what it asks is asked nowhere else, so that the player knows where play is."""
        if call.name in _ASKING:
            return self._uses[prompt := call.arguments[2]] == 1 and _is_written_out(prompt)
        inner = [node for node in self._body_of(call.name) if isinstance(node, code.Call)]
        asking = [each for each in inner if each.name in _ASKING or each.name in self._interactive]
        return (
            bool(asking) and self._uses[call.name] == 1 and all(map(self._is_unmistakable, asking))
        )

    def _may_lead_away(self, node: code.Code) -> bool:
        """To another question, so that to have come past it tells which way it went."""
        if not isinstance(node, code.If):
            return False
        called = reachable(code.called_names(node), self._callees)
        is_event = not self._interactive.isdisjoint(called & self._program.occasions.keys())
        asks_and_ends = not (called.isdisjoint(_ASKING) or called.isdisjoint(_ENDINGS))
        leaves = any(isinstance(each, code.Return | code.Stop) for each in code.walk(node))
        return leaves or is_event or asks_and_ends

    def _locals(self, body: code.Block) -> set[str]:
        """Those that may come from a secret, or go into one."""
        writes = (node for node in code.walk(*body) if isinstance(node, code.SetField))
        kept = code.free_locals(*(each.value for each in writes if self._is_private(each.field)))
        size = -1
        while size < (size := len(kept)):
            for node in code.walk(*body):
                match node:
                    case code.SetLocal(value=code.Call(name=name) as call) if name in _ASKING:
                        kept.update([node.name] * self._is_source(call))
                    case (
                        code.SetLocal(value=part)
                        | code.ForEach(source=part)
                        | code.If(condition=part)
                        | code.While(condition=part)
                    ) if self._tell(kept, part):
                        setting = code.SetLocal | code.ForEach
                        kept.update(n.name for n in code.walk(node) if isinstance(n, setting))
        return kept

    def _tell(self, kept: set[str], *parts: code.Expression) -> bool:
        return (
            not kept.isdisjoint(code.free_locals(*parts))
            or any(map(self._is_source, code.walk(*parts)))
            or any(map(self._finds_out, code.called_names(*parts)))
        )

    def _nodes_of(self, name: str) -> list[code.Code]:
        routine = self._pure(name) or self._program.routines.get(name)
        return [*code.walk(*routine.body)] if routine else []

    def _callees(self, name: str) -> set[str]:
        return {node.name for node in self._body_of(name) if isinstance(node, code.Call)}

    def _may_find_out(self, name: str) -> bool:
        bodies = map(self._body_of, reachable([name], self._callees))
        return any(self._is_source(node) for body in bodies for node in body)

    def _is_private(self, field: Field) -> bool:
        is_of_hidden = bool(field.kind and self._may_be_hidden(field.kind.name))
        return field.is_secret or (is_of_hidden and not field.says_where)

    def _is_source(self, node: code.Code) -> bool:
        match node:
            case code.Read(field):
                return self._is_private(field)
            case code.Constant(Thing() | tuple() as value):
                return any(self._may_be_hidden(t.type.kind.name) for t in things_in(value))
            case code.IsKind(kind=kind) | code.Call(name="@all", arguments=(code.Constant(kind),)):
                return self._may_be_hidden(kind)
            case code.Call(name=name, arguments=(_, secretly, *_)) if name in _ASKING:
                return secretly != code.Constant(False)
            case code.Call(name=name, arguments=(*_, reason)) if name in _CHANCE:
                return not _is_written_out(reason)
            case code.Call(name=name) if name in BUILTINS and name not in _BY_IDENTITY:
                return bool(BUILTINS[name].tells_apart) and self._may_be_hidden("Thing")
        return False
