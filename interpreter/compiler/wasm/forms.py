"""What an expression comes to while it is being translated, and how stand-ins are declared."""

import ast
from collections.abc import Callable, Mapping
from enum import Enum, auto
from typing import Any, NamedTuple, TypeVar

from attrs import Factory, frozen

Function = TypeVar("Function", bound=Callable[..., Any])


class Sort(Enum):
    ANY = auto()
    WHOLE = auto()
    TRUTH = auto()
    """A plain 0 or 1, and not yet a word."""


class Word(NamedTuple):
    """WebAssembly text that works a value out."""

    text: str
    sort: Sort = Sort.ANY


class Known(NamedTuple):
    """A value that is known while translating."""

    value: Any


class Star(NamedTuple):
    """`*items`, in a call or a tuple."""

    items: Word | Known


Form = Word | Known
STATE: Any = type("TheState", (), {})()
"""There is one, so it is never passed."""


@frozen
class Called:
    """A routine, a question, an occasion or a built-in, as the rules call it."""

    name: str


@frozen
class Selector:
    """Finds the reactions that are due: see `Engine.selector`."""

    about: Any


@frozen
class Lookup:
    """A set, a mapping or a method of the engine. Each key has its answer as an attribute."""

    name: str


@frozen(eq=False)
class Definition:
    """A Python function, from compiled rules or from the runtime."""

    node: ast.FunctionDef | ast.Lambda
    outside: Mapping[str, Any]
    is_rule: bool = False
    bound: Mapping[str, Any] = Factory(dict)
    """Parameters and outer locals that are known while translating."""
    captured: tuple[str, ...] = ()
    """Other locals of the function that it lies in. They are passed before its parameters."""

    @property
    def body(self) -> list[ast.stmt]:
        body = self.node.body
        return (body or [ast.Pass()]) if isinstance(body, list) else [ast.Return(body)]

    @property
    def positional(self) -> list[str]:
        names = (*self.captured, *(each.arg for each in self.node.args.args))
        return [name for name in names if name != "state" and name not in self.bound]

    @property
    def parameters(self) -> list[str]:
        arguments = self.node.args
        others = (*filter(None, [arguments.vararg]), *arguments.kwonlyargs)
        return [*self.positional, *(each.arg for each in others)]

    @property
    def defaults(self) -> dict[str, ast.expr]:
        arguments = self.node.args
        pairs = zip(arguments.args[::-1], arguments.defaults[::-1], strict=False)
        named = zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True)
        return {each.arg: default for each, default in (*pairs, *named) if default}


@frozen
class Purpose:
    """What a module is made for."""

    exports: tuple[Callable[..., Any], ...]
    scenario: str | None
    """With none, it plays any."""
    reached: tuple[Any, ...]
    """The routines in which play may stand, and any other constants that it may be given."""
    probe: object = None
    """Its methods are translated too. With one, the rules' laws are there to be checked."""


STAND_INS: dict[object, Callable[..., Any]] = {}
METHODS: dict[str, Callable[..., Any]] = {}
"""By name alone, since the type of what they are called on is not known."""
CHANGERS: set[object] = set()
"""Methods and functions that change a list. Each stand-in gives the list back."""


def instead_of(*originals: object, changes: bool = False) -> Callable[[Function], Function]:
    """Of functions, or of methods by their names."""

    def register(function: Function) -> Function:
        for each in originals:
            if isinstance(each, str):
                METHODS[each] = function
            else:
                STAND_INS[each] = function
        CHANGERS.update(originals if changes else ())
        return function

    return register


@frozen
class Instruction:
    """A primitive that is written out where it is used."""

    text: str

    def __call__(self, *words: Any) -> Any:
        raise NotImplementedError("This runs only as machine code.")


_ROW = "(i32.add (i32.and {0} (i32.const -4)) (i32.shr_u {1} (i32.const 2)))"
peek = Instruction("(i32.load offset=4 (i32.add {0} {1}))")
poke = Instruction("(block (result i32) (i32.store offset=4 (i32.add {0} {1}) {2}) (i32.const 0))")
word_at = Instruction(f"(i32.load {_ROW})")
set_word = Instruction(f"(block (result i32) (i32.store {_ROW} {{2}}) (i32.const 0))")
