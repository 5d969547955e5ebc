"""What must hold of any game, with nothing declared."""

from contextlib import suppress
from operator import is_
from pathlib import Path
from tempfile import TemporaryDirectory

from chitlang.dsl.diagnostics import ChitError, Diagnostic, Label
from chitlang.interpreter.play import saves
from chitlang.interpreter.play.blame import broken_invariant
from chitlang.interpreter.play.decisions import Decision, IllegalChoiceError
from chitlang.interpreter.play.history import Moment, advance, again, seeded
from chitlang.interpreter.play.migrations import Entry
from chitlang.interpreter.play.record import mover
from chitlang.interpreter.play.setup import as_saved
from chitlang.interpreter.resuming import resume
from chitlang.interpreter.runtime.faults import FaultError
from chitlang.interpreter.runtime.gathering import is_gathering
from chitlang.interpreter.runtime.pauses import Asking
from chitlang.interpreter.runtime.position import digest
from chitlang.interpreter.runtime.probe import Probe
from chitlang.interpreter.testing.fuzzing.ordering import OrderProbe, Pair
from chitlang.interpreter.testing.fuzzing.runs import OURS, Run

_LONGEST_REACTION = 200


def invariants_hold(run: Run, moment: Moment) -> Diagnostic | None:
    """They held at the decision before, and many decisions only lead to the next."""
    state, before = moment.state, moment.previous and moment.previous.state
    is_as_before = (
        before
        and isinstance(before.pending, Asking)
        and all(map(is_, before.columns, state.columns))
        and (before.causes, before.made, before.gone) == (state.causes, state.made, state.gone)
    )
    return None if is_as_before else broken_invariant(state)


def words_can_be_shown(run: Run, moment: Moment) -> Diagnostic | None:
    """Labels, titles and captions are rules too, and are worked out only when somebody looks."""
    game = run.game(moment)
    player = game.decision.player if game.decision else None
    try:
        game.view(player)
        game.sight(player).appearance()
    except FaultError as fault:
        return fault.diagnostic
    return None


def goals_can_be_weighed(run: Run, moment: Moment) -> Diagnostic | None:
    """Goals are worked out only for a computer player."""
    try:
        if isinstance(moment.state.pending, Asking) and not moment.state.pending.is_forced:
            Decision(
                run.rules.engine.adopt(moment.state, Probe(None, run.probe.knocked_out))
            ).appeals()
    except FaultError as fault:
        return fault.diagnostic
    return None


def save_resumes(run: Run, moment: Moment) -> Diagnostic | None:
    if not run.has_own_dice:
        return None  # A save is resumed with the dice of its seed.
    if is_gathering(moment.state):
        return None  # A game that is resumed goes on to the players' own decisions.
    program, moves = run.rules.program, (Entry(mover(each.seat), each.id) for each in run.answers)
    with TemporaryDirectory() as folder:
        text = saves.as_text(program.rulebook, as_saved(program, run.setup), (), moves)
        (path := Path(folder, "game.json")).write_bytes(text.encode())
        try:
            resumed = resume(path)
        except ChitError as error:
            return Diagnostic("A save does not open", hint=f"{error} {OURS}")
    # A save has no examples, and so keeps no record of what only they ask has happened.
    state, kept = moment.state.copy(), set(map(repr, resumed.program.fields))
    for field in (each for each in program.fields if repr(each) not in kept):
        state.columns[field.slot] = {}
    is_same = resumed.digest() == digest(state)
    return None if is_same else Diagnostic("A save resumes to another position", hint=OURS)


def undo_and_clones_work(run: Run, moment: Moment) -> Diagnostic | None:
    game = run.game(moment)
    before, twin = game.digest(), game.clone()
    if not twin.decision:
        return None
    with suppress(FaultError):
        twin.choose(option := run.random().choice(twin.decision.options))
        after = twin.digest()
        if game.digest() != before:
            return Diagnostic("Playing a clone changes the game that it came from", hint=OURS)
        twin.undo()
        restored = twin.digest()
        if restored == before:
            twin.choose(option)
        if (restored, twin.digest()) != (before, after):
            return Diagnostic("Undoing a choice does not restore the game", hint=OURS)
    return None


def order_makes_no_difference(run: Run, moment: Moment) -> Diagnostic | None:
    for pair in list(run.probe.unordered):
        if moment.previous and _order_matters(run, moment, pair):
            labels = (Label(c.guard.span, f"{c.rule}: {c.rule.about.summary}") for c in pair)
            one, other = (clause.rule.name for clause in pair)
            hint = f"Say which comes first, with a line such as: {one} precedes {other}"
            return Diagnostic(
                "Two rules give another result in the other order", tuple(labels), hint
            )
    return None


def _order_matters(run: Run, moment: Moment, pair: Pair) -> bool:
    """If one of them stops for a decision, both games go on alike until it has finished."""
    assert moment.previous
    probe, random = OrderProbe(run.probe.knocked_out, pair), run.random()
    names, dice = {clause.rule.name for clause in pair}, seeded(run.setup.seed)
    try:
        other = again(
            moment, Moment(None, (), run.rules.engine.adopt(moment.previous.state, probe))
        )
        for _ in range(_LONGEST_REACTION):
            if not any(
                cause.name in names for cause in (*moment.state.causes, *other.state.causes)
            ):
                break
            if not moment.state.pending:
                break
            try:
                moment = advance(moment, random.choice(Decision(moment.state).options).id, dice)
            except FaultError:
                return False
            other = again(moment, other)
    except (FaultError, IllegalChoiceError):
        return True
    if moment.state.winners is not None:
        return moment.state.ending != other.state.ending
    return digest(moment.state) != digest(other.state)
