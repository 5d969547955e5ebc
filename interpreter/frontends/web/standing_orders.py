"""The choices that people leave to the computer: habits, trifles, setting up, others' turns."""

from chitlang.dsl.program import Program
from chitlang.dsl.things import Thing
from chitlang.interpreter.compiler.engine import engine_of
from chitlang.interpreter.frontends.web.seatings import Wishes
from chitlang.interpreter.game import Game
from chitlang.interpreter.play.blame import paused_at
from chitlang.interpreter.play.turns import is_out_of_turn


def kind_of_choice(game: Game) -> str:
    """Where it is asked in the game's own files, and in any picker of the library."""
    spans = paused_at(game.state)
    own = next((span for span in spans if not game.program.is_library(span)), "")
    return f"{own} {spans[0] if spans else ''}"


def may_be_habit(game: Game) -> bool:
    """Not where the default is to pass or the like, in one's own turn: that would give up play."""
    decision = game.decision
    if not (decision and decision.default):
        return False
    is_own_turn = not (is_out_of_turn(game.moment) or game.sight(decision.player).battle())
    return decision.subject_of(decision.default) is not None or not is_own_turn


def hardly_matters(game: Game) -> bool:
    """The rules say so of each thing on offer, and there is a default to take."""
    decision = game.decision
    if not (game.program.has_guidance and decision and decision.default):
        return False
    sight = game.sight(decision.player)
    subjects = [each for each in map(decision.subject_of, decision.options) if each is not None]
    trifles = (isinstance(each, Thing) and sight.look("hardly_matters", each) for each in subjects)
    return bool(subjects) and all(trifles)


def sorts_of_choice(game: Game) -> dict[str, str]:
    """The steps of a turn in which anything is chosen or rolled, each with its name in words."""
    program, interactive = game.program, engine_of(game.state).interactive
    sequences = sorted(program.occasions.values(), key=lambda o: (o.span.source.name, o.span.start))
    steps = (step for each in sequences for step in each.steps if step in interactive)
    return {step: _in_words(program, step) for step in steps}


def _in_words(program: Program, step: str) -> str:
    return ": ".join(map(program.in_words, step.split(".")))


def is_handed_over(game: Game, wishes: Wishes) -> bool:
    if not (wishes.is_away and is_out_of_turn(game.moment)):
        return False
    steps = [cause.name for cause in game.state.causes if "." in cause.name]
    return not (steps and steps[-1] in wishes.kept_back)
