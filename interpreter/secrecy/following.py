"""The hidden things whose places follow from the moves, so that a fair replay accounts for them.

Any other was put where it is by name, or in the order of names, and so has to be dealt afresh.
"""

from collections import defaultdict
from collections.abc import Iterator

from chitlang.dsl.things import Thing
from chitlang.interpreter.play.blame import Blaming
from chitlang.interpreter.play.history import Moment
from chitlang.interpreter.runtime.viewpoint import Viewpoint
from chitlang.interpreter.runtime.walking import things_in
from chitlang.interpreter.secrecy.evidence import Evidence
from chitlang.interpreter.secrecy.sight import Sight


def followed(evidence: Evidence) -> set[Thing]:
    """Those that were drawn by chance, deployed unseen by another player, or once in view."""
    moments, seat = evidence.present.recent(evidence.present.number + 1), evidence.seat
    drawn = {thing for moment in moments for thing in _drawn(moment)}
    if len(set(Sight(evidence.present.state, seat).hidden()) - drawn) < 2:
        return drawn
    return drawn | _followed_until(moments[: evidence.views_allowed], seat)


def _followed_until(moments: list[Moment], seat: int) -> frozenset[Thing]:
    things, note = frozenset[Thing](), ("followed", seat)
    for moment in moments:
        if note not in moment.notes:
            found = {*_drawn(moment), *_deployed(moment, seat, things), *_in_view(moment, seat)}
            moment.notes[note] = things if found <= things else things | found
        things = moment.notes[note]
    return things


def _drawn(moment: Moment) -> Iterator[Thing]:
    return (thing for move in moment.moves if move.trace for thing in move.trace.drawn_from)


def _deployed(moment: Moment, seat: int, known: frozenset[Thing]) -> list[Thing]:
    """If they are chosen from while all with one disguise lie together, names have settled nothing.

    Which was chosen is a secret, and so must make no difference here.
    """
    if not moment.previous or moment.moves[0].seat in (None, seat):
        return []
    with Blaming(moment.previous.state.scratch()) as state:
        viewpoint = Viewpoint(state, state.members("Player")[seat])
        options = things_in(tuple(group.subjects for group in state.pending.groups))
        offered = {
            (viewpoint.disguise(t), viewpoint.look(t)) for t in options if viewpoint.hides(t)
        }
        groups: dict[str, list[Thing]] = defaultdict(list)
        for thing in set(viewpoint.hidden()) - known if offered else ():
            groups[viewpoint.disguise(thing)].append(thing)
        looks = {disguise: set(map(viewpoint.look, group)) for disguise, group in groups.items()}
    together = (guise for guise, look in offered if looks.get(guise) == {look})
    return [thing for guise in together for thing in groups[guise]]


def _in_view(moment: Moment, seat: int) -> list[Thing]:
    """One that is nowhere yet does not count: it could be on show only until it is set up."""
    with Blaming(moment.state.scratch()) as state:
        viewpoint = Viewpoint(state, state.members("Player")[seat])
        things = (thing for kind in state.engine.concealable for thing in state.members(kind))
        return [thing for thing in things if viewpoint.sees(thing) and viewpoint.whereabouts(thing)]
