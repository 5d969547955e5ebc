"""All that a seat can be shown, in parts that two games can be compared by."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from random import Random
from typing import NamedTuple

from chitlang.dsl import types
from chitlang.dsl.diagnostics import ChitError
from chitlang.dsl.source import Span
from chitlang.interpreter.analysis.odds import Query, of_game
from chitlang.interpreter.explaining.events import why_line
from chitlang.interpreter.game import Game
from chitlang.interpreter.play.blame import paused_at
from chitlang.interpreter.runtime.position import digest
from chitlang.interpreter.secrecy.evidence import Evidence, TooCostlyError, asked_of
from chitlang.interpreter.secrecy.redeciding import redecided
from chitlang.interpreter.secrecy.worlds import possible_worlds

_QUESTIONS = 4
_HISTORIES_TRIED, _PATIENCE = 10, 0.1
_QUICKLY = Query(most_positions=200, samples=10, steps=1_000_000)


class Part(NamedTuple):
    name: str
    about: object = None
    """Tells apart those with one name."""


Shown = dict[Part, tuple[object, Span | None]]
"""Each part, and the place in the rules that is behind it; or none, if only chitlang is."""


def told(game: Game, seat: int, since: int) -> Shown:
    """What it is told unasked: the log after so many lines, its decision, and the result."""
    sight = game.sight(seat)
    shown: Shown = {}
    for number, line in enumerate(sight.lines()[since:]):
        read = line.text, line.entry.site.citation, sight.steps(line)
        shown[Part("this line of the log", number)] = read, line.entry.site.span
    if asked := asked_of(game.state, seat):
        shown[Part("what is asked here")] = asked, _asker(game)
    shown[Part("the result")] = (game.over, game.winners, game.payoffs), _scenario(game)
    return shown


def drawn(game: Game, seat: int) -> Shown:
    """Its view of the position, and all that a front end could print of it."""
    sight, program = game.sight(seat), game.program
    shown: Shown = {}
    facts = {(name, ""): value for name, value in sight.variables().items()}
    for thing, described in sight.things().items():
        facts |= {(name, thing): value for name, value in described["fields"].items()}
        facts["title", thing] = described["title"]
    facts |= {(key.partition("(")[0], key): text for key, text in sight.appearance().items()}
    spans = {field.name: field.span for field in program.fields}
    for (name, thing), value in facts.items():
        question = program.questions.get(name, program.questions["may_see"])
        shown[Part(f"`{name}`", thing)] = value, spans.get(name, question.span)
    return shown


def answered(game: Game, seat: int, since: int, random: Random) -> Shown:
    """What it is told if it asks: why, the odds, whether it may undo, and what its bot imagines."""
    shown: Shown = {}
    for number, line in enumerate(game.sight(seat).lines()[since:][-_QUESTIONS:]):
        answer = _outcome(why_line, game.moment, *line, seat)
        shown[Part("the answer to `why` for this line", number)] = answer, line.entry.site.span
    for question, span in _questions(game, seat, random):
        shown[Part(f"the answer to `why {question}`")] = _outcome(game.why, question, seat), span
    shown[Part("whether a fault may be told")] = game.knows_all(seat), None
    # A guess that has to start from the truth may differ by chance, so it cannot be compared.
    if worlds := possible_worlds(game.moment, seat, _PATIENCE):
        shown[Part("what is thought possible")] = [(digest(s), odds) for s, odds in worlds], None
        undone = _outcome(game.taken_back, [seat], False)
        undone = undone.log(seat) if isinstance(undone, Game) else undone
        shown[Part("whether a choice may be undone")] = undone, _scenario(game)
    if worlds:
        decision = game.decision
        is_theirs = decision and decision.player == seat
        after = random.choice(decision.options) if decision and is_theirs else None
        shown[Part("the odds")] = _outcome(of_game, game, seat, _QUICKLY, after), None
    if _can_be_guessed_fairly(game, seat):
        shown[Part("an imagined game")] = game.imagine(seat, 0).digest(), None
    return shown


def _can_be_guessed_fairly(game: Game, seat: int) -> bool:
    if game.moment.origin.is_under_way:
        return False
    with suppress(TooCostlyError):
        return redecided(Evidence(game.moment, seat), Random(0), _HISTORIES_TRIED).is_fair
    return False


def _outcome(ask: Callable[..., object], *arguments: object) -> object:
    try:
        return ask(*arguments)
    except ChitError as error:
        return str(error)


def _questions(game: Game, seat: int, random: Random) -> Iterator[tuple[str, Span]]:
    """Some about values, some about fields, and some about what is not on offer."""
    program, things = game.program, game.sight(seat).all_of("Thing")

    def filled(name: str, wanted: list[types.Type]) -> str | None:
        fitting = [[t.name for t in things if types.fits(t.type, each)] for each in wanted]
        return " ".join([name, *map(random.choice, fitting)]) if all(fitting) else None

    own = [each for each in program.questions.values() if not program.is_library(each.span)]
    for question in random.sample(own, min(len(own), _QUESTIONS)):
        if words := filled(question.name, [each.type for each in question.parameters]):
            yield words, question.span
    for field in random.sample(program.fields, min(len(program.fields), _QUESTIONS)):
        if words := filled(field.name, [field.kind.type] if field.kind else []):
            yield words, field.span
    if game.decision and game.decision.player == seat:
        for thing in random.sample(things, min(len(things), _QUESTIONS)):
            yield f"not {thing.name}", _asker(game)


def _asker(game: Game) -> Span:
    spans = paused_at(game.state)
    return next((span for span in spans if not game.program.is_library(span)), spans[0])


def _scenario(game: Game) -> Span:
    return game.program.scenarios[game.state.scenario].span
