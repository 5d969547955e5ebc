"""Puts the ending of a contest into words, as one seat would see it."""

from collections.abc import Iterator

from chitlang.dsl.diagnostics import ChitError, suggestion
from chitlang.dsl.values import Items, Value, key
from chitlang.interpreter.analysis.contests import Contest
from chitlang.interpreter.explaining.questions import Reader
from chitlang.interpreter.play.chances import Judge
from chitlang.interpreter.play.effort import Effort
from chitlang.interpreter.runtime.state import State
from chitlang.interpreter.runtime.text import phrase
from chitlang.interpreter.secrecy.sight import sight_of

_SIGHT_COST, _THING_COST = 200, 40

Wanted = str | tuple[str, Items] | None


def question_of(
    contest: Contest, seat: int | None, of: Wanted, effort: Effort
) -> tuple[str, Items] | None:
    """None if the outcome is told as what changed."""
    if of:
        return _question(contest.start, seat, of, effort) if isinstance(of, str) else of
    return ("outcome", (contest.subject,)) if contest.subject else None


def judge_of(contest: Contest, seat: int | None, of: Wanted, effort: Effort) -> Judge:
    start = contest.start
    if not (question := question_of(contest, seat, of, effort)):
        return lambda state: "; ".join(_changes(start, state, seat, effort)) or "Nothing changes"
    name, arguments = question

    def judge(state: State) -> str:
        effort.spend(_SIGHT_COST)
        value = state.engine.function(name)(state, 0, *arguments)
        return sight_of(state, seat).say(phrase(state, 0, value))

    return judge


def _question(start: State, seat: int | None, of: str, effort: Effort) -> tuple[str, Items]:
    program = start.engine.program
    name, *words = of.replace("(", " ").replace(")", " ").replace(",", " ").split() or [""]
    if not (asked := program.questions.get(name)):
        raise ChitError(
            f"There is no value `{name}`. {suggestion(name, program.questions)}".strip()
        )
    if not (words or asked.parameters):
        return name, ()
    effort.spend(_THING_COST * len(program.things))
    return name, Reader(start, seat).arguments(name, asked.parameters, words)


def _changes(start: State, state: State, seat: int | None, effort: Effort) -> Iterator[str]:
    sight, before = sight_of(state, seat), sight_of(start, seat)
    effort.spend(2 * _SIGHT_COST + 4 * len(state.columns))

    def say(value: Value) -> str:
        effort.spend(_SIGHT_COST)
        return sight.say(phrase(state, 0, value))

    gone = (thing for thing in state.gone - start.gone if thing.serial <= start.serial)
    yield from sorted(f"{before.say(thing)} is gone" for thing in gone)
    yield from sorted(f"{say(thing)} appears" for thing in {*state.made} - {*start.made})
    for field in (
        each for each in state.engine.program.fields if not (each.listed or each.is_record)
    ):
        old, new = start.columns[field.slot], state.columns[field.slot]
        things = () if old is new else old.keys() | new.keys()
        effort.spend(10 * len(things))
        yield from sorted(
            f"{before.say(thing) + ': ' if thing else ''}{field.name} is {say(value)}"
            for thing in things
            if key(value := state.read(field, thing)) != key(start.read(field, thing))
            and (not thing or (thing.serial <= start.serial and thing not in state.gone))
            and sight.sees_field(field, thing)
        )
    if state.winners is not None:
        yield f"The game is won by {say(state.winners)}" if state.winners else "The game is drawn"
