"""The Python behind each built-in. The prelude declares them, and a test holds the two together.

Every function here takes the state and the call depth first, as compiled rules do.
"""

from collections.abc import Callable
from enum import Enum, auto
from typing import Any, TypeVar

from attrs import frozen

from chitlang.interpreter.runtime.state import Part

Function = TypeVar("Function", bound=Callable[..., Any])


class Pause(Enum):
    FOR_AN_ANSWER = auto()
    """From a player, or from chance."""
    IN_WHAT_IT_RUNS = auto()


@frozen(kw_only=True)
class Builtin:
    """A function, and all that the compiler has to know of it."""

    function: Callable[..., Any]
    reads: tuple[Part, ...] = ()
    """An answer that rests on it is remembered only until one of these changes."""
    reads_its_kind: bool = False
    """It reads which things there are of the kind that it is given."""
    asks: tuple[str, ...] = ()
    """The prelude's questions that it puts."""
    pauses: Pause | None = None
    searches: bool = False
    """It is costly enough that a question which uses it is remembered."""
    tells_apart: tuple[int, ...] = ()
    """The arguments of which it learns which things they are. A player may not know that."""


BUILTINS: dict[str, Builtin] = {}


def builtin(name: str, **facts: Any) -> Callable[[Function], Function]:
    def register(function: Function) -> Function:
        BUILTINS[name] = Builtin(function=function, **facts)
        return function

    return register
