"""Text and the log."""

from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from typing import Any, NamedTuple

from chitlang.dsl import limits
from chitlang.dsl.program import Site
from chitlang.dsl.things import Thing
from chitlang.dsl.values import Value, plain_id
from chitlang.interpreter.runtime.faults import TroubleError
from chitlang.interpreter.runtime.footprint import pay_for_text
from chitlang.interpreter.runtime.records import Cause, LogEntry, record
from chitlang.interpreter.runtime.registry import builtin
from chitlang.interpreter.runtime.state import State
from chitlang.interpreter.runtime.things import seat
from chitlang.interpreter.runtime.viewpoint import Viewpoint
from chitlang.interpreter.runtime.walking import Phrase, Piece, joined_pieces

_SAME_FOR_ALL: Mapping[int, str] = {}
_COST_OF_A_TEXT = 5


@builtin("@text", asks=("title",))
def phrase(state: State, depth: int, *values: Value) -> Phrase:
    text = _phrase(piece for value in values for piece in _pieces(state, depth, value))
    state.spend(_COST_OF_A_TEXT + 5 * len(text.pieces))
    pay_for_text(state, text)
    return text


def words_in(state: State, value: Value) -> tuple[Value, ...]:
    """Its text, in parts. Machine code has the same text in more of them."""
    return (str(phrase(state, 0, value)),)


def from_words(state: State, words: tuple[Any, ...]) -> str:
    """A list among them has the words of each of its items."""
    parts = (tuple(from_words(state, it) for it in w) if type(w) is tuple else w for w in words)
    return str(phrase(state, 0, *parts))


def _phrase(pieces: Iterable[Piece]) -> Phrase:
    kept, length = [], 0
    for piece in pieces:
        if (length := length + len(piece.words)) > limits.TEXT_LENGTH:
            raise TroubleError("Text too long", f"the limit is {limits.TEXT_LENGTH:,} characters")
        kept.append(piece)
    text = Phrase("".join(piece.words for piece in kept))
    text.pieces = tuple(piece for piece in kept if piece.words)
    return text


def _pieces(state: State, depth: int, value: Value) -> Iterable[Piece]:
    if isinstance(value, Phrase):
        return value.pieces
    if isinstance(value, Thing):
        return [Piece(state.engine.function("title")(state, depth + 1, value), value)]
    if not (isinstance(value, tuple) and value):
        state.steps -= 15 * (type(value) is Fraction)
        return [Piece(_words(value))]
    items: list[Phrase] = []

    def told(item: Value) -> Iterator[Piece]:
        """One at a time, so that a list too long to tell is refused early."""
        items.append(phrase(state, depth, item))
        yield Piece(items[-1])

    words = str(_phrase(joined_pieces([*map(told, value)])))
    pay_for_text(state, words)
    return [Piece(words, None, tuple(items))]


def _words(value: Value) -> str:
    if isinstance(value, Fraction) and abs(value) > 1 and value.denominator > 1:
        return f"{int(value)} {abs(value - int(value))}"
    return "none" if value == () else plain_id(value)


@builtin("@log")
def log(
    state: State, depth: int, site: Site, text: str, only: tuple[Thing, ...] | None = None
) -> None:
    """Each player's version is fixed now, by what they can see now."""
    state.spend(20 + (len(text) >> 3))
    is_open = only is None and not state.engine.has_secrets
    public, by_seat = (text, _SAME_FOR_ALL) if is_open else _versions(state, depth, text, only)
    number = state.log.number + 1 if state.log else 1
    state.log = record(LogEntry, (site, public, by_seat, state.log, number, state.causes))
    if state.probe:
        state.probe.logged(state)


def _versions(
    state: State, depth: int, text: str, only: tuple[Thing, ...] | None
) -> tuple[str | None, Mapping[int, str]]:
    everyone = state.members("Player")
    state.search(only or ())
    is_public = only is None or (len(everyone) > 1 and set(only) == set(everyone))
    public = _version(state, depth, text, None) if is_public else None
    readers = () if public == text else everyone if is_public else only or ()
    return public, {seat(each): _version(state, depth, text, each) for each in readers}


def _version(state: State, depth: int, text: str, reader: Thing | None) -> str:
    pay_for_text(state, version := Viewpoint(state, reader, depth).text(text))
    state.spend(8 + (_pieces_in(text) * 5 if state.engine.has_secrets else 0))
    return version


def _pieces_in(text: str) -> int:
    pieces = text.pieces if isinstance(text, Phrase) else ()
    return len(pieces) + sum(_pieces_in(item) for piece in pieces for item in piece.items)


def steps_in(state: State, causes: tuple[Cause, ...]) -> list[str]:
    """The steps under way, outermost first. Unlike events and rules, they are no secret."""
    occasions = state.engine.program.occasions
    return [cause.name for cause in causes if "." in cause.name and cause.name in occasions]


class LogLine(NamedTuple):
    text: str
    citation: str


def read_entries(
    entry: LogEntry | None, seat: int | None, since: LogEntry | None = None
) -> Iterator[tuple[str, LogEntry]]:
    """What a seat has read, newest first."""
    while entry and entry is not since:
        text = entry.text if seat is None else entry.by_seat.get(seat, entry.text)
        if text is not None:
            yield str(text), entry
        entry = entry.earlier


def read_log(log: LogEntry | None, seat: int | None) -> list[LogLine]:
    return [LogLine(text, entry.site.citation) for text, entry in read_entries(log, seat)][::-1]
