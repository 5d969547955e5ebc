"""How tools watch the rules run, and interfere with them. Ordinary play has no probe."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from attrs import frozen

from chitlang.dsl.program import Clause, Entry, Guard, Occasion

if TYPE_CHECKING:
    from chitlang.interpreter.runtime.occasions import Reaction
    from chitlang.interpreter.runtime.state import State


@frozen
class Firing:
    """A clause took effect or set another aside, or a step or an event had its effect."""

    key: str
    rule: Entry
    target: str
    action: str
    arguments: tuple[Any, ...]


Listener = Callable[[Firing], object]


class Probe:
    def __init__(
        self, listener: Listener | None = None, knocked_out: frozenset[str] = frozenset()
    ) -> None:
        """`knocked_out` holds the names of rules, steps and events, and the keys of clauses."""
        self.listener, self.knocked_out = listener, knocked_out

    def mutes(self, guard: Guard) -> bool:
        return guard.key in self.knocked_out or guard.rule.name in self.knocked_out

    def fired(
        self,
        state: State,
        clause: Clause,
        arguments: tuple[Any, ...],
        exemption: Guard | None = None,
        amount: Any = None,
    ) -> None:
        if self.listener:
            guard, action = (exemption, "exempt") if exemption else (clause.guard, clause.action)
            self.listener(Firing(guard.key, guard.rule, clause.target, action, arguments))

    def takes_step(self, step: Occasion, arguments: tuple[Any, ...]) -> bool:
        if self.listener:
            self.listener(Firing(step.name, step, step.name, "step", arguments))
        return step.name not in self.knocked_out

    def in_order(self, state: State, reactions: list[Reaction]) -> list[Reaction]:
        """Several reactions are about to run."""
        return reactions

    def entered(self, state: State) -> None:
        """The last of the state's causes has just begun."""

    def logged(self, state: State) -> None:
        """The last line of the state's log has just been written."""

    def searched(self, start: Any, allowance: Any, routes: tuple[Any, ...]) -> None:
        """These are all the routes that an allowance pays for."""

    def playing(self, state: State) -> None:
        """An example is about to start play."""

    def throwing(self, state: State) -> None:
        """An example is about to say what a die shows."""
