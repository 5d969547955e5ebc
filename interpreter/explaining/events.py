"""Why something happened: the chain of steps, events and rules that led to it."""

from collections.abc import Callable, Iterator
from itertools import takewhile, zip_longest
from typing import Any

from chitlang.dsl.diagnostics import ChitError
from chitlang.dsl.program import Clause, Entry
from chitlang.dsl.source import Span
from chitlang.dsl.things import Field, Thing
from chitlang.interpreter.compiler.engine import engine_of
from chitlang.interpreter.explaining.answers import Explanation, reference
from chitlang.interpreter.explaining.bluffs import bluffs
from chitlang.interpreter.explaining.figures import HIDDEN
from chitlang.interpreter.explaining.line_figures import figures_in
from chitlang.interpreter.explaining.recorder import Happening, Recorder
from chitlang.interpreter.explaining.watching import Voice
from chitlang.interpreter.explaining.workings import Inquiry
from chitlang.interpreter.play.amendments import Amendment
from chitlang.interpreter.play.edits import Edit, Note
from chitlang.interpreter.play.history import Moment
from chitlang.interpreter.runtime.gathering import GATHER
from chitlang.interpreter.runtime.records import Cause, LogEntry
from chitlang.interpreter.runtime.state import State
from chitlang.interpreter.runtime.text import read_entries

_MOST_REPLAYED = 300


def why_logged(present: Moment, words: str, seat: int | None) -> Explanation:
    """Explains the latest line of the log that holds these words."""
    lines = read_entries(present.state.log, seat)
    found = next((line for line in lines if words.lower() in line[0].lower()), None)
    if not found:
        hint = "Name a value or a permission, write `not` and an option, or quote the log."
        raise ChitError(
            f"Nothing in the log says “{words}”. {hint}" if words else "Nothing has happened yet."
        )
    return why_line(present, *found, seat)


def why_line(present: Moment, text: str, entry: LogEntry, seat: int | None) -> Explanation:
    number, moment = _length(entry), present
    while moment.previous and moment.previous.lines >= number:
        moment = moment.previous
    engine = engine_of(moment.state)
    if seat is not None and engine.keeps_secrets and entry.site in bluffs(engine.program):
        return Explanation(text, None, (HIDDEN,))
    if _is_imposed(moment) and moment.previous and number == moment.previous.lines + 1:
        return Explanation(text, None, (Explanation("The players did this, and not the rules."),))
    recorder = Recorder(_leading_to(moment), seat)
    line = next((each for each in recorder.lines if _length(each.state.log) == number), None)
    if not line:
        raise ChitError("That happened before this game was imagined, so it has no history here.")
    return Explanation(text, None, (*_chain(recorder, line), *figures_in(line, text, seat)))


def why_stored(present: Moment, field: Field, thing: Thing | None, seat: int | None) -> Explanation:
    """Explains the last change to a `var`."""

    def value(state: State) -> Any:
        return state.read(field, thing)

    def is_seen(state: State) -> bool:
        voice = Voice(state, seat)
        return (not thing or voice.sees(thing)) and voice.sees_field(field, thing)

    voice, program = Voice(present.state, seat), present.state.engine.program
    subject = (thing,) if thing else ()
    source = reference(program, Entry(field.name, field.about, field.span))
    if not is_seen(present.state):
        return Explanation(f"{voice.call(field.name, subject)} cannot be known", source)
    text = voice.answer(field.name, subject, value(present.state))
    moment = _first_with(present, lambda s: is_seen(s) and value(s) == value(present.state))
    if isinstance(moment.change, Amendment):
        return Explanation(text, source, (Explanation("It was so when the rules last changed."),))
    if isinstance(moment.change, Edit):
        return Explanation(text, source, (Explanation("It has been so since a referee's edit."),))
    if moment.previous and not is_seen(moment.previous.state):
        return Explanation(text, source, (Explanation("It was so when you could first see it."),))
    recorder = Recorder(_leading_to(moment), seat, value)
    if not recorder.changes:
        return Explanation(text, source, (Explanation("It has been so from the first."),))
    return Explanation(text, source, tuple(_chain(recorder, recorder.changes[-1])))


def why_ended(present: Moment, seat: int | None) -> Explanation:
    voice, winners = Voice(present.state, seat), present.state.winners
    text = f"The game is won by {voice(winners)}" if winners else "The game is a draw"
    last = _first_with(present, lambda state: state.winners is not None)
    recorder = Recorder(_leading_to(last), seat)
    steps = tuple(_causes(recorder, *recorder.ending)) if recorder.ending else ()
    # A scenario's own `play` is no event or rule, so its last words say more.
    if not steps and (line := next(iter(read_entries(last.state.log, seat)), None)):
        steps = (why_line(last, *line, seat),)
    return Explanation(text, None, steps)


def _length(entry: LogEntry | None) -> int:
    return entry.number if entry else 0


def _first_with(moment: Moment, holds: Callable[[State], bool]) -> Moment:
    """Since the rules last changed."""
    while (
        moment.previous
        and not isinstance(moment.change, Amendment)
        and holds(moment.previous.state)
    ):
        moment = moment.previous
    return moment


def _is_imposed(moment: Moment) -> bool:
    return isinstance(moment.change, Amendment | Edit | Note)


def _leading_to(last: Moment) -> list[Moment]:
    """Back to before any rule that is still running began, and before any die was asked for."""
    moments = [last]
    while (earlier := moments[-1].previous) and len(moments) < _MOST_REPLAYED:
        if _is_imposed(moments[-1]) or _is_imposed(earlier):
            break
        if moments[-1].moves[0].seat is not None and not any(map(_clause_of, earlier.state.causes)):
            break
        moments.append(earlier)
    return moments[::-1]


def _clause_of(cause: Cause) -> Clause | None:
    first = cause.arguments[0] if cause.arguments else None
    return first if isinstance(first, Clause) else None


def _chain(recorder: Recorder, happening: Happening) -> Iterator[Explanation]:
    return _causes(recorder, happening.state, happening.follows_secret, happening.span)


def _causes(
    recorder: Recorder, state: State, follows_secret: bool, line: Span | None = None
) -> Iterator[Explanation]:
    """Outermost first. For a player, it stops short of anything that a secret brought about."""
    program, voice = recorder.program, Voice(state, recorder.seat)
    causes = [cause for cause in state.causes if cause.name != GATHER]
    public = list(takewhile(lambda cause: _is_public(recorder, cause), causes))
    is_open = len(public) == len(causes) and (recorder.seat is None or not follows_secret)
    author = program.entry_at(line) if line and is_open else None
    # A sequence goes unsaid, since its step says as much.
    named = [c for c in public if not any(each.name.startswith(f"{c.name}.") for each in causes)]
    steps: list[str] = []
    for cause, inner in zip_longest(named, named[1:]):
        if _is_step(cause):
            steps.append(voice.words(cause.name))
            if inner and _is_step(inner):
                continue
        text = f"During {' > '.join(steps)}" if steps else _described(recorder, cause, voice)
        steps, clause = [], _clause_of(cause)
        entry = clause.rule if clause else program.occasions[cause.name]
        span = clause.guard.span if clause else None
        if author and not inner and author.name == entry.name:
            span, author = line, None
        yield Explanation(text, reference(program, entry, span))
    if author:
        yield Explanation(voice.words(author.name), reference(program, author, line))


def _is_step(cause: Cause) -> bool:
    return not (cause.is_event or _clause_of(cause))


def _described(recorder: Recorder, cause: Cause, voice: Voice) -> str:
    if not (clause := _clause_of(cause)):
        return voice.call(cause.name, cause.arguments)
    rule = f"A rule of {voice(cause.subject)}" if cause.subject else "A rule"
    if clause.action != "whenever":
        return f"{rule} acts {clause.action} {voice.words(clause.target)}"
    beginning = recorder.beginnings.get(id(cause))
    if (
        beginning
        and (event := beginning.after)
        and not _clause_of(event)
        and _is_public(recorder, event)
    ):
        return f"{rule} is set off after {voice.call(event.name, event.arguments)}"
    return f"{rule} is set off"


def _is_public(recorder: Recorder, cause: Cause) -> bool:
    if recorder.seat is None:
        return True
    beginning, clause = recorder.beginnings.get(id(cause)), _clause_of(cause)
    if not beginning:
        return not clause
    if beginning.follows_secret:
        return False
    return not clause or Inquiry(beginning.state, recorder.seat).is_due(clause, cause)
