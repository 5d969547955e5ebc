"""The hidden things whose places follow from the moves, so that a fair replay accounts for them.

Any other was put where it is by name, or in the order of names, and so has to be dealt afresh.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

from chitlang.dsl.things import Thing
from chitlang.interpreter.play.blame import Blaming
from chitlang.interpreter.play.history import Moment, watched
from chitlang.interpreter.runtime.probe import Probe
from chitlang.interpreter.runtime.state import State
from chitlang.interpreter.runtime.viewpoint import Viewpoint
from chitlang.interpreter.runtime.walking import things_in
from chitlang.interpreter.secrecy.evidence import Evidence
from chitlang.interpreter.secrecy.sight import Sight


class Followed(NamedTuple):
    things: set[Thing]
    is_complete: bool
    """If not, the seat may know something of the rest: it was told, or the game is too long."""


class _Lookout(Probe[State]):
    """A thing may be shown for one line of the log, and hidden again."""

    def __init__(self, seat: int, knocked_out: frozenset[str]) -> None:
        super().__init__(None, knocked_out)
        self._seat, self.seen = seat, set[Thing]()

    def logged(self, state: State) -> None:
        if state.log and state.log.by_seat.get(self._seat, state.log.text) is not None:
            self.seen.update(_in_view(state, self._seat))


def followed(evidence: Evidence) -> Followed:
    """Those that were drawn by chance, deployed unseen by another player, or once in view."""
    moments, seat = evidence.present.recent(evidence.present.number + 1), evidence.seat
    sight = Sight(evidence.present.state, seat)
    hidden, things = set(sight.hidden()), {t for moment in moments for t in _drawn(moment)}
    things = _by_name(things, hidden)
    if len(hidden - things) > 1:
        things |= _by_name(_followed_until(moments[: evidence.views_allowed], seat), hidden)
    is_read = len(moments) <= evidence.views_allowed
    was_told = any(line.entry.site.reveals for line in sight.lines())
    return Followed(things, len(hidden - things) < 2 or (is_read and not was_told))


def _by_name(things: Collection[Thing], present: set[Thing]) -> set[Thing]:
    """An amendment gives each thing a successor of the same name."""
    names = {thing.name for thing in things}
    return {*things, *(thing for thing in present if thing.name in names)}


def _followed_until(moments: list[Moment], seat: int) -> frozenset[Thing]:
    things, note = frozenset[Thing](), ("followed", seat)
    for moment in moments:
        if note not in moment.notes:
            found = {*_drawn(moment), *_deployed(moment, seat, things), *_shown(moment, seat)}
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
        hidden = set(viewpoint.hidden() if offered else ())
        for thing in hidden - _by_name(known, hidden):
            groups[viewpoint.disguise(thing)].append(thing)
        looks = {disguise: set(map(viewpoint.look, group)) for disguise, group in groups.items()}
    together = (guise for guise, look in offered if looks.get(guise) == {look})
    return [thing for guise in together for thing in groups[guise]]


def _shown(moment: Moment, seat: int) -> set[Thing]:
    probe = moment.state.probe
    lookout = _Lookout(seat, probe.knocked_out if probe else frozenset())
    if moment.lines > (moment.previous.lines if moment.previous else 0):
        watched(moment, lookout)
    return lookout.seen.union(_in_view(moment.state, seat))


def _in_view(seen: State, seat: int) -> list[Thing]:
    """One that is nowhere yet does not count: it could be on show only until it is set up."""
    with Blaming(seen.scratch()) as state:
        viewpoint = Viewpoint(state, state.members("Player")[seat])
        things = (thing for kind in state.engine.concealable for thing in state.members(kind))
        return [thing for thing in things if viewpoint.sees(thing) and viewpoint.whereabouts(thing)]
