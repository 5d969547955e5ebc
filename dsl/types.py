"""The types of values, and how they fit one another."""

from __future__ import annotations

from attrs import field, frozen


@frozen(eq=False)
class Kind:
    """A kind or a trait. A thing has one line of kinds, and any number of traits."""

    name: str
    is_trait: bool
    ancestors: frozenset[Kind] = field(repr=False)

    @property
    def type(self) -> ThingType:
        return ThingType(self.ancestors | {self})


@frozen
class Scalar:
    name: str

    def __str__(self) -> str:
        return self.name


@frozen
class ThingType:
    """Everything that a thing is known to be, ancestors included."""

    kinds: frozenset[Kind]

    @property
    def leaves(self) -> list[Kind]:
        return most_specific(self.kinds)

    @property
    def kind(self) -> Kind:
        return most_specific(frozenset(k for k in self.kinds if not k.is_trait))[0]

    @property
    def traits(self) -> list[Kind]:
        """Those that a rule file could name, and that its kind does not bring."""
        named = frozenset(kind for kind in self.kinds if kind.name.isidentifier())
        return [kind for kind in most_specific(named) if kind.is_trait]

    @property
    def is_possible(self) -> bool:
        return len(most_specific(frozenset(k for k in self.kinds if not k.is_trait))) <= 1

    def __str__(self) -> str:
        return " ".join(kind.name for kind in self.leaves)


@frozen
class Maybe:
    inner: Type

    def __str__(self) -> str:
        return "nothing" if self.inner == NEVER else f"maybe {self.inner}"


@frozen
class ListOf:
    item: Type

    def __str__(self) -> str:
        return "empty list" if self.item == NEVER else f"list of {self.item}"


@frozen
class Variable:
    """`any Item` stands for any type, `any Number` for any number, `any Cell` for any Cell."""

    name: str
    bound: Type

    def __str__(self) -> str:
        return f"any {self.name}"


@frozen
class Function:
    parameters: tuple[Type, ...]
    result: Type

    def __str__(self) -> str:
        return f"({', '.join(map(str, self.parameters))}) giving {self.result}"


Type = Scalar | ThingType | Maybe | ListOf | Variable | Function

WHOLE = Scalar("Whole")
FRACTION = Scalar("Fraction")
TEXT = Scalar("Text")
YES_NO = Scalar("YesNo")
ANYTHING = Scalar("Anything")
NO_RESULT = Scalar("no result")
NEVER = Scalar("no value")
"""The items of an empty list."""
BROKEN = Scalar("unknown")
"""Something whose error is already reported. It fits anywhere, so that errors do not cascade."""
NOTHING = Maybe(NEVER)
SCALARS = {scalar.name: scalar for scalar in (WHOLE, FRACTION, TEXT, YES_NO, ANYTHING)}


def most_specific(kinds: frozenset[Kind]) -> list[Kind]:
    leaves = kinds.difference(*(kind.ancestors for kind in kinds))
    return sorted(leaves, key=lambda kind: (not kind.is_trait, kind.name))


def maybe(inner: Type) -> Type:
    return inner if isinstance(inner, Maybe) or inner in (BROKEN, ANYTHING) else Maybe(inner)


def present(type_: Type) -> Type:
    return type_.inner if isinstance(type_, Maybe) else type_


def widest(type_: Type) -> Type:
    return type_.bound if isinstance(type_, Variable) else type_


def innermost(type_: Type) -> Type:
    while isinstance(type_, Maybe | ListOf):
        type_ = type_.inner if isinstance(type_, Maybe) else type_.item
    return type_


def list_depth(type_: Type) -> int:
    type_ = present(type_)
    return 1 + list_depth(type_.item) if isinstance(type_, ListOf) else 0


def fits(actual: Type, wanted: Type) -> bool:
    if actual in (wanted, NEVER, BROKEN) or wanted == BROKEN:
        return True
    match actual, wanted:
        case _, Maybe(inner):
            return fits(present(actual), inner)
        case Variable(bound=bound), _:
            return fits(bound, wanted)
        case ThingType(has), ThingType(needs):
            return has >= needs
        case ListOf(item), ListOf(wanted_item):
            return fits(item, wanted_item)
        case Function(), Function():
            return (
                len(actual.parameters) == len(wanted.parameters)
                and all(map(fits, wanted.parameters, actual.parameters))
                and fits(actual.result, wanted.result)
            )
    if wanted == ANYTHING:
        return actual != NO_RESULT and not isinstance(actual, Function)
    return wanted == FRACTION and actual == WHOLE


def join(first: Type, second: Type) -> Type | None:
    """The narrowest type that holds both, if they have anything in common."""
    if fits(first, second):
        return second
    if fits(second, first):
        return first
    match first, second:
        case (Maybe(), _) | (_, Maybe()):
            inner = join(present(first), present(second))
            return inner and maybe(inner)
        case ThingType(), ThingType():
            return ThingType(first.kinds & second.kinds)
        case ListOf(), ListOf():
            item = join(first.item, second.item)
            return item and ListOf(item)
    return FRACTION if fits(first, FRACTION) and fits(second, FRACTION) else None


def can_be_equal(first: Type, second: Type) -> bool:
    if isinstance(first, Function) or isinstance(second, Function):
        return False
    if NOTHING in (first, second):
        return fits(NOTHING, first) and fits(NOTHING, second)
    match widest(present(first)), widest(present(second)):
        case ThingType(some), ThingType(others):
            return ThingType(some | others).is_possible
        case ListOf(item), ListOf(other_item):
            return can_be_equal(item, other_item)
    return join(first, second) is not None


def are_akin(first: Type, second: Type) -> bool:
    """Whether two lists make sense as one. Everything is a Thing, so that is not enough."""
    both = join(first, second)
    item = both and innermost(both)
    return can_be_equal(first, second) or (isinstance(item, ThingType) and len(item.kinds) > 1)


def learn(wanted: Type, actual: Type, found: dict[Variable, Type]) -> None:
    """Note what each type variable in `wanted` must stand for, if `actual` is to fit it."""
    match wanted, actual:
        case Variable(bound=bound), _ if fits(actual, bound):
            found[wanted] = join(found.get(wanted, NEVER), actual) or found[wanted]
        case Maybe(inner), _:
            learn(inner, present(actual), found)
        case ListOf(item), ListOf(actual_item):
            learn(item, actual_item, found)
        case Function(), Function():
            learn(wanted.result, actual.result, found)
        case ListOf(item), _ if actual == BROKEN:
            learn(item, BROKEN, found)


def substitute(type_: Type, found: dict[Variable, Type]) -> Type:
    match type_:
        case Variable(bound=bound):
            chosen = found.get(type_, bound)
            return WHOLE if (bound, chosen) == (FRACTION, NEVER) else chosen
        case Maybe(inner):
            return maybe(substitute(inner, found))
        case ListOf(item):
            return ListOf(substitute(item, found))
        case Function(parameters, result):
            return Function(
                tuple(substitute(each, found) for each in parameters), substitute(result, found)
            )
    return type_


def a(type_: Type) -> str:
    """The type with its article, for messages."""
    words = {WHOLE: "a whole number", FRACTION: "a number", TEXT: "text", YES_NO: "yes or no"}
    if type_ in words:
        return words[type_]
    if isinstance(type_, Maybe) and type_ != NOTHING:
        return f"{a(type_.inner)} or nothing"
    name = str(type_)
    if isinstance(type_, Variable) or type_ in (NOTHING, NO_RESULT, NEVER, ANYTHING):
        return name
    return f"an {name}" if name[0] in "AEIOe" else f"a {name}"


def is_loose(type_: Type) -> bool:
    """Whether a value of this type could hold a number in one case, and yes or no in another."""
    inner = innermost(type_)
    return ANYTHING in (inner, inner.bound if isinstance(inner, Variable) else None)
