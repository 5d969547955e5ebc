"""Reads a question, and hands it to the part that can answer it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any

from chitlang.dsl import types
from chitlang.dsl.diagnostics import ChitError, suggestion
from chitlang.dsl.index.glossary import OCCASIONS, QUESTIONS, Glossary
from chitlang.dsl.index.searching import Index
from chitlang.dsl.program import Parameter, Program
from chitlang.dsl.things import Thing
from chitlang.dsl.values import Items, plain_values, type_of
from chitlang.dsl.words import folded
from chitlang.interpreter.explaining.answers import Explanation
from chitlang.interpreter.explaining.events import why_ended, why_logged, why_stored
from chitlang.interpreter.explaining.figures import told
from chitlang.interpreter.explaining.refusals import why_not
from chitlang.interpreter.explaining.watching import Voice
from chitlang.interpreter.explaining.ways import ways_into
from chitlang.interpreter.explaining.workings import Inquiry
from chitlang.interpreter.play.history import Moment
from chitlang.interpreter.runtime.state import State
from chitlang.interpreter.runtime.walking import things_in

_WORD = re.compile(r'"[^"]*"|[^\s(),;]+')
_OF_THE_END = {"won", "win", "end", "ended", "over", "draw", "drawn"}


def explain(present: Moment, question: str, seat: int | None) -> Explanation:
    question = re.sub(r"(?i)^why\b", "", question.strip()).strip(" ?")
    state, program = present.state, present.state.engine.program
    words = _WORD.findall(question.lower())
    if words[:1] == ["not"]:
        return why_not(present, Reader(state, seat).thing(" ".join(words[1:])), seat)
    if words[:1] == ["ways"] and "ways" not in program.questions:
        event = " ".join(words[1:]).removeprefix("into ")
        if event in program.occasions:
            return ways_into(program, event)
        with suppress(ChitError):
            return why_logged(present, question, seat)
        hint = suggestion(event, program.occasions) or _index(program).hint(event, *OCCASIONS)
        hint = hint or "Ask like this: why ways EVENT"
        raise ChitError(f"There is no event or step `{event}`. {hint}")
    if len(words) == 1 and "." in words[0]:
        words = words[0].split(".", 1)[::-1]
    name, *given = words or [""]
    if asked := program.questions.get(name):
        try:
            arguments = Reader(state, seat).arguments(name, asked.parameters, given)
        except ChitError:
            with suppress(ChitError):
                return why_logged(present, question, seat)
            raise
        inquiry = Inquiry(state, seat)
        return told(inquiry, inquiry.work_out(asked, arguments))
    for field in (field for field in program.fields if field.name == name):
        parameters = (Parameter("thing", field.kind.type),) if field.kind else ()
        with suppress(ChitError):
            subject = Reader(state, seat).arguments(name, parameters, given)
            return why_stored(present, field, next(iter(things_in(subject)), None), seat)
    try:
        return why_logged(present, question.strip('"'), seat)
    except ChitError as error:
        if state.winners is not None and _OF_THE_END.intersection(words):
            return why_ended(present, seat)
        hint = suggestion(name, program.questions) or _index(program).hint(question, *QUESTIONS)
        raise ChitError(f"{error} {hint}".strip()) from None


@lru_cache(maxsize=2)
def _index(program: Program) -> Index:
    return Index(Glossary(program.rulebook))


class Reader:
    def __init__(self, state: State, seat: int | None) -> None:
        self._voice = Voice(state, seat)
        self._things = [thing for thing in state.members("Thing") if self._voice.sees(thing)]
        self._aliases = state.engine.program.aliases

    def thing(self, word: str) -> Thing:
        found = self._named(word)
        if len(found) != 1:
            some = ", ".join(thing.name for thing in found[:6])
            trouble = f"fits several things: {some}" if found else "is nothing that you can see"
            raise ChitError(f"`{word}` {trouble}.")
        return found[0]

    def _named(self, word: str) -> list[Thing]:
        word = word.strip('"').lstrip("@")
        alias = self._aliases.get(word)
        if exact := [t for t in self._things if word.lower() == t.name.lower() or alias is t]:
            return exact
        word, titles = folded(word), {thing: folded(self._voice(thing)) for thing in self._things}
        whole = [thing for thing, title in titles.items() if word in (title, folded(thing.name))]
        return whole or [thing for thing, title in titles.items() if word and word in title]

    def arguments(self, name: str, parameters: tuple[Parameter, ...], words: list[str]) -> Items:
        """A parameter that only one thing could fill may be left out."""
        words = self._with_titles_joined(words) if len(words) > len(parameters) else words
        found, spare = [], len(parameters) - len(words)
        remaining = iter(words)
        for parameter in parameters:
            only = [thing for thing in self._things if types.fits(thing.type, parameter.type)]
            if spare > 0 and len(only) == 1:
                found.append(only[0])
                spare -= 1
            elif word := next(remaining, ""):
                found.append(self._value(word, parameter.type))
        if spare:
            usage = ", ".join(parameter.name for parameter in parameters)
            raise ChitError(f"`{name}` is asked like this: {name}({usage})")
        return tuple(found)

    def _with_titles_joined(self, words: list[str]) -> list[str]:
        titles = {folded(self._voice(thing)) for thing in self._things}
        joined = []
        while words:
            runs = (n for n in range(2, len(words) + 1) if folded(" ".join(words[:n])) in titles)
            length = max(runs, default=1)
            joined.append(" ".join(words[:length]))
            words = words[length:]
        return joined

    def _value(self, word: str, wanted: types.Type) -> Any:
        if isinstance(wanted, types.ListOf):
            items = [] if word == "none" else word.split("+")
            return tuple(self._value(item, wanted.item) for item in items)
        fitting = [
            each for each in self._readings(word, wanted) if types.fits(type_of(each), wanted)
        ]
        if len(fitting) == 1:
            return fitting[0]
        if fitting:
            return self.thing(word)
        raise ChitError(f"`{word}` is not {types.a(wanted)} that you can see.")

    def _readings(self, word: str, wanted: types.Type) -> Iterator[Any]:
        meanings = plain_values(word.replace(":", "/"))
        if plain := [each for each in meanings if types.fits(type_of(each), wanted)]:
            yield from plain
        elif types.present(wanted) == types.TEXT:
            yield word.strip('"')
        else:
            yield from self._named(word)
