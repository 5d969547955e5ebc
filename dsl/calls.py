"""Which parts of a program can set which others going."""

from collections import defaultdict
from typing import NamedTuple

from chitlang.dsl import code
from chitlang.dsl.graphs import reachable
from chitlang.dsl.program import Blueprint, Clause, Program
from chitlang.dsl.source import Span
from chitlang.dsl.things import Thing


class Link(NamedTuple):
    """Each end is the name of a routine or of an occasion."""

    caller: str
    callee: str
    span: Span


class Calls:
    """An occasion leads to its effect, its steps and its reactions; a routine to what it calls."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self.reactions: dict[str, Clause] = {c.routine: c for c in program.clauses if c.routine}
        self.links_to: dict[str, list[Link]] = defaultdict(list)
        self._callees: dict[str, list[str]] = defaultdict(list)
        self._starts = [scenario.routine for scenario in program.scenarios.values()]
        for name, routine in program.routines.items():
            for node in code.walk(*routine.body):
                if isinstance(node, code.Call) and node.acts:
                    self._link(name, node.name, node.span)
        for name, occasion in program.occasions.items():
            for part in filter(None, (occasion.effect, *occasion.steps)):
                self._link(name, part, program.occasions.get(part, occasion).span)
        for name, clause in self.reactions.items():
            causes = clause.steps if clause.action == "whenever" else (clause.target,)
            self._starts += [name] * (not causes)
            for cause in causes:
                self._link(cause, name, clause.guard.span)
        self.in_play = reachable(self._starts, self._callees.__getitem__)
        """All that some scenario may come to. Examples and a referee can call more."""

    def _link(self, caller: str, callee: str, span: Span) -> None:
        self.links_to[callee].append(Link(caller, callee, span))
        self._callees[caller].append(callee)

    def avoiding(self, shunned: set[str]) -> set[str]:
        """All that play may come to without passing through any of these."""
        starts = (name for name in self._starts if name not in shunned)
        return reachable(starts, lambda name: set(self._callees[name]) - shunned)

    def leading_to(self, name: str) -> set[str]:
        """With itself."""
        found = reachable([name], lambda each: (link.caller for link in self.links_to[each]))
        return found & self.in_play

    def blueprints(self) -> list[Thing]:
        """A pattern for each `new` that play may come to."""
        routines = (each for name, each in self._program.routines.items() if name in self.in_play)
        return [
            node.value.pattern
            for routine in routines
            for node in code.walk(*routine.body)
            if isinstance(node, code.Constant) and isinstance(node.value, Blueprint)
        ]
