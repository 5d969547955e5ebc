"""Finds the decisions whose options may come in the order of the names of hidden things.

In `unit.place for each unit in enemy.units`, the places are no secret, but their order is.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping

from chitlang.dsl import code, types
from chitlang.dsl.program import Program, Routine
from chitlang.dsl.source import Span

_SUCH_A_LIST = code.Local("#such a list")
Locals = dict[str, list[code.Expression]]
"""All that each local of a routine is ever set to."""


class NameOrder:
    def __init__(
        self,
        program: Program,
        routines: Mapping[str, Routine],
        may_be_hidden: Callable[[str], bool],
    ) -> None:
        """`may_be_hidden` is given the name of a kind."""
        self._program, self._routines, self._may_be_hidden = program, routines, may_be_hidden

    def arguments_at(self, name: str, pause: Span | None, given: frozenset[int]) -> frozenset[int]:
        """Which arguments of the call that a routine is paused in are such lists, if these were."""
        body = self._routines[name].body
        known = _locals_in(body)
        known |= {code.parameter(place).name: [_SUCH_A_LIST] for place in given}
        return frozenset(
            place
            for statement in code.walk(*body)
            if isinstance(statement, code.SetLocal | code.Evaluate | code.Return)
            and statement.span == pause
            for call in code.walk(statement.value)
            if isinstance(call, code.Call) and call.acts
            for place, argument in enumerate(call.arguments)
            if self._follows(argument, known, set())
        )

    def _any(self, parts: Iterable[code.Expression], known: Locals, seen: set[str]) -> bool:
        return any(self._follows(part, known, seen) for part in parts)

    def _follows(self, node: code.Expression, known: Locals, seen: set[str]) -> bool:
        match node:
            case code.Local() if node is _SUCH_A_LIST:
                return True
            case code.Call(name="@all", arguments=(code.Constant(kind),)):
                return self._may_be_hidden(kind)
            case code.Read(field) if field.listed and not field.stacked:
                member = types.innermost(field.type)
                kinds = member.leaves if isinstance(member, types.ThingType) else ()
                return any(self._may_be_hidden(kind.name) for kind in kinds)
            case code.Local(name) if name not in seen:
                seen.add(name)
                return self._any(known.get(name, ()), known, seen)
            case code.Call(name=name, arguments=arguments) if name not in ("@text", "count"):
                return self._any(arguments, known, seen) or self._gives_one(name, seen)
            case code.Loop(purpose="collect", generators=generators, item=item):
                used = code.free_locals(item)
                return self._any(
                    (each.source for each in generators if each.name in used), known, seen
                )
            case code.Arithmetic(first=first, rest=rest):
                joined = (each.operand for each in rest if each.operator == "joined")
                return self._any((first, *joined), known, seen)
            case code.Conditional(_, one, other) | code.Otherwise(one, other):
                return self._any((one, other), known, seen)
            case code.ListOf(items):
                return self._any(items, known, seen)
        return False

    def _gives_one(self, name: str, seen: set[str]) -> bool:
        if name in seen:
            return False
        seen.add(name)
        if question := self._program.questions.get(name):
            return bool(types.list_depth(question.result)) and self._follows(
                question.base, {}, seen
            )
        body = routine.body if (routine := self._program.routines.get(name)) else ()
        results = (node.value for node in code.walk(*body) if isinstance(node, code.Return))
        return self._any(results, _locals_in(body), seen)


def _locals_in(body: code.Block) -> Locals:
    """A list that is added to in a loop comes in the order of that loop."""
    found = defaultdict(list)
    for node in code.walk(*body):
        if isinstance(node, code.SetLocal):
            found[node.name].append(node.value)
        elif isinstance(node, code.ForEach):
            for inner in code.walk(*node.body):
                if isinstance(inner, code.SetLocal) and inner.name in code.free_locals(inner.value):
                    found[inner.name].append(node.source)
    return found
