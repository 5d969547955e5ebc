"""Notices reactions that run together in no stated order, and can run them the other way round."""

from itertools import combinations

from chitlang.dsl.program import Clause
from chitlang.interpreter.runtime.probe import Probe
from chitlang.interpreter.runtime.records import Reaction
from chitlang.interpreter.runtime.state import State

Pair = tuple[Clause, Clause]


class OrderProbe(Probe[State]):
    def __init__(self, knocked_out: frozenset[str], exchanging: Pair | None = None) -> None:
        super().__init__(None, knocked_out)
        self.unordered: dict[Pair, None] = {}
        self._exchanging = exchanging

    def in_order(self, state: State, reactions: list[Reaction]) -> list[Reaction]:
        precedes = state.engine.program.precedes
        clauses = dict.fromkeys(reaction.clause for reaction in reactions)
        for one, other in combinations(clauses, 2):
            if not state.engine.program.are_ordered(one.rule, other.rule):
                self.unordered[one, other] = None
        if not (self._exchanging and set(self._exchanging) <= clauses.keys()):
            return reactions
        # The first waits until after the second, and so does all that has to follow it.
        first, second = self._exchanging
        waiting = {first.rule.name, *precedes.get(first.rule.name, ())}
        end = max(place for place, each in enumerate(reactions) if each.clause is second) + 1
        return (
            sorted(reactions[:end], key=lambda r: r.clause.rule.name in waiting) + reactions[end:]
        )
