"""Works out exactly how paused play will end.

Positions that differ only in their history are taken as one, or most loops would never close. A
judge can read two things from history: the log, and the numbers in the titles of made things. So
the judge is watched, and play is explored again with all that it read told apart.
"""

from collections.abc import Hashable, Iterator
from contextvars import ContextVar
from fractions import Fraction
from typing import NamedTuple

from chitlang.dsl import limits
from chitlang.interpreter.play import chains
from chitlang.interpreter.play.chains import Ending, Leads, Shares
from chitlang.interpreter.play.chances import Judge, Stepper
from chitlang.interpreter.play.position_keys import PositionKeys, made_since, numbering
from chitlang.interpreter.runtime.records import LogEntry
from chitlang.interpreter.runtime.state import State
from chitlang.interpreter.runtime.text import read_entries


class _Search(NamedTuple):
    """Words that are looked for in a seat's log."""

    seat: int
    words: str

    def finds(self, state: State, since: LogEntry | None = None) -> bool:
        lines = state.charge([*read_entries(state.log, self.seat, since)])
        return any(self.words in text for text, _ in lines)


_Position = tuple[State, frozenset[_Search]]
"""With the searches that its new lines of the log would satisfy."""

_searches: ContextVar[set[_Search]] = ContextVar("searches")


def is_logged(state: State, seat: int, words: str) -> bool:
    _searches.get(set()).add(search := _Search(seat, words))
    return search.finds(state)


def exact_odds(
    start: State,
    stepper: Stepper,
    judge: Judge,
    most: int = limits.ODDS_POSITIONS,
    foresees: bool = False,
) -> Shares:
    """Raises TooMuchWorkError if there are too many positions, or the effort runs out."""
    if start.pending is None:
        return {stepper.judged(start, judge): Fraction(1)}
    searches, is_numbered = frozenset[_Search](), False
    while True:
        survey = _Survey(start, stepper, judge, searches, is_numbered)
        chain, asked = survey.explored(most, foresees)
        if not asked <= searches:
            searches |= asked
        elif survey.misses_numbers():
            is_numbered = True
        else:
            return chains.solved(chain, stepper.effort)


class _Survey:
    def __init__(
        self,
        start: State,
        stepper: Stepper,
        judge: Judge,
        searches: frozenset[_Search],
        is_numbered: bool,
    ) -> None:
        self._start, self._stepper, self._judge = start, stepper, judge
        self._searches, self._is_numbered = searches, is_numbered
        self._keys = PositionKeys(start, stepper.effort)
        self._numberings: dict[Hashable, Hashable] = {}
        self._mixes_numbers = False
        self._endings: list[State] = []
        """Those on the way to which something was made."""

    def explored(self, most: int, foresees: bool) -> tuple[list[Leads], set[_Search]]:
        token = _searches.set(asked := set[_Search]())
        try:
            first: _Position = self._start, frozenset()
            return chains.explored(first, self._onward, self._key, most, foresees), asked
        finally:
            _searches.reset(token)

    def _onward(self, position: _Position) -> Iterator[tuple[_Position | Ending, int]]:
        state, found = position
        for after, weight in self._stepper.branches(state):
            if after.pending:
                self._stepper.effort.spend(50 * len(self._searches))
                more = (each for each in self._searches if each.finds(after.copy(), state.log))
                yield (after, found.union(more)), weight
                continue
            if after.serial > self._start.serial:
                self._endings.append(after)
            yield Ending(self._stepper.judged(after, self._judge)), weight

    def _key(self, position: _Position) -> Hashable:
        state, found = position
        key, numbers = (self._keys.of(state), found), numbering(state, self._start)
        if self._is_numbered:
            return key, numbers
        self._mixes_numbers |= self._numberings.setdefault(key, numbers) != numbers
        return key

    def misses_numbers(self) -> bool:
        """Whether positions were taken as one that the judge could have told apart."""
        words = "".join(each.words for each in self._searches)
        return self._mixes_numbers and (
            any(map(str.isdigit, words)) or any(map(self._shows_numbers, self._endings))
        )

    def _shows_numbers(self, ending: State) -> bool:
        self._stepper.effort.check()
        titles = {thing: thing.title for thing in made_since(ending, self._start)}
        columns = zip(ending.columns, self._start.columns, strict=True)
        stored = str([[*column.values()] for column, old in columns if column is not old])
        self._stepper.effort.spend(len(stored))
        if any(title in stored for title in titles.values()):
            return True
        # The judge managed with the titles, so if it fails without them, it reads one. No game
        # holds these things but the ones explored here.
        ending.forget()
        try:
            for thing in titles:
                del thing.title
            self._stepper.judged(ending, self._judge)
        except AttributeError:
            return True
        finally:
            for thing, title in titles.items():
                thing.title = title
        return False
