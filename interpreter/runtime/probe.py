"""How tools watch the rules run, and interfere with them. Ordinary play has no probe."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

from attrs import frozen

from chitlang.dsl.program import Clause, Entry, Guard, Occasion
from chitlang.dsl.values import Items, Number, Value
from chitlang.interpreter.runtime.records import Cause, Reaction

Watched = TypeVar("Watched")
"""The state. It holds its probe, and so cannot be named here."""


@frozen
class Firing:
    """A clause took effect or set another aside, or a step or an event had its effect."""

    key: str
    rule: Entry
    target: str
    action: str
    arguments: Items


Stepping = tuple[Any, Any, Any]
"""How a search for routes went from one spot to the next: `onward`, `cost` and `floor`."""
Listener = Callable[[Firing], object]


class Probe(Generic[Watched]):
    def __init__(
        self, listener: Listener | None = None, knocked_out: frozenset[str] = frozenset()
    ) -> None:
        """`knocked_out` holds the names of rules, steps and events, and the keys of clauses."""
        self.listener, self.knocked_out = listener, knocked_out
        self.checks_laws = False
        self.awaited_fault: str | None = None
        """Words from the fault that an example has said it expects."""

    def mutes(self, guard: Guard) -> bool:
        return guard.key in self.knocked_out or guard.rule.name in self.knocked_out

    def fired(
        self,
        state: Watched,
        clause: Clause,
        arguments: Items,
        exemption: Guard | None = None,
        amount: Value = None,
    ) -> None:
        if self.listener:
            guard, action = (exemption, "exempt") if exemption else (clause.guard, clause.action)
            self.listener(Firing(guard.key, guard.rule, clause.target, action, arguments))

    def takes_step(self, step: Occasion, arguments: Items) -> bool:
        if self.listener:
            self.listener(Firing(step.name, step, step.name, "step", arguments))
        return step.name not in self.knocked_out

    def in_order(self, state: Watched, reactions: list[Reaction]) -> list[Reaction]:
        """Several reactions are about to run."""
        return reactions

    def entered(self, state: Watched) -> None:
        """The last of the state's causes has just begun."""

    def proceeding(self, cause: Cause) -> None:
        """An `instead of` hands on what it stood in for. It leaves, and is entered again after."""

    def leaving(self, state: Watched, cause: Cause) -> None:
        """One of the state's causes is over."""

    def game_ending(self, state: Watched) -> None:
        """The game is ending, with its causes still under way."""

    def tried(self, state: Watched) -> None:
        """Something has just been asked of a copy of the state."""

    def logged(self, state: Watched) -> None:
        """The last line of the state's log has just been written."""

    def searched(
        self,
        state: Watched,
        start: Value,
        allowance: Number,
        routes: tuple[Items, ...],
        by: Stepping,
    ) -> None:
        """These are all the routes that the allowance pays for."""

    def playing(self, state: Watched) -> None:
        """An example is about to start play."""

    def throwing(self, state: Watched) -> None:
        """An example is about to say what a die shows."""
