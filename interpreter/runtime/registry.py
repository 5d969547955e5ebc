"""The Python behind each built-in. The prelude declares them, and a test holds the two together.

Every function here takes the state and the call depth first, as compiled rules do.
"""

from collections.abc import Callable
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])
BUILTINS: dict[str, Callable[..., Any]] = {}


def builtin(name: str) -> Callable[[Function], Function]:
    def register(function: Function) -> Function:
        BUILTINS[name] = function
        return function

    return register
