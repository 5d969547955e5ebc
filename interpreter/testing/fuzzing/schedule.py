"""Says which checks to make after each move."""

from collections import Counter
from collections.abc import Hashable
from random import Random
from typing import NamedTuple

from chitlang.dsl.program import Program
from chitlang.interpreter.testing.fuzzing import checks, leaks, renaming
from chitlang.interpreter.testing.fuzzing.budget import Price, Purse
from chitlang.interpreter.testing.fuzzing.runs import Check, Run, place_of

_GRANT = 400
_RESERVE = 5
"""A check is repeated where it has often passed only if so many could still be made elsewhere."""


class _Terms(NamedTuple):
    price: Price
    share: float
    always: int
    """How many times it is wanted at each new place, before it is only sampled."""
    one_in: int


_TERMS: dict[Check, _Terms] = {
    checks.order_makes_no_difference: _Terms(Price(3, 0.005), 0.1, 20, 10),
    renaming.names_make_no_difference: _Terms(Price(1, 0.003), 0.25, 10, 5),
    checks.words_can_be_shown: _Terms(Price(2, 0.006), 0.05, 3, 100),
    checks.goals_can_be_weighed: _Terms(Price(1, 0.001), 0.02, 3, 100),
    checks.undo_and_clones_work: _Terms(Price(3, 0.003), 0.02, 1, 300),
    leaks.deals_keep_secrets: _Terms(Price(2, 0.03), 0.06, 3, 60),
    leaks.moves_keep_secrets: _Terms(Price(5, 0.01), 0.04, 6, 60),
    leaks.answers_keep_secrets: _Terms(Price(60, 0.5), 0.04, 20, 100),
    checks.save_resumes: _Terms(Price(40, 0.2), 0.02, 3, 10),
}


class Schedule:
    def __init__(self, program: Program, random: Random) -> None:
        self.moves = 0
        """All that the search has played, forced ones included."""
        self._random = random
        self._prices = {check: terms.price.in_game(program) for check, terms in _TERMS.items()}
        self._purses = {check: Purse(terms.share, _GRANT) for check, terms in _TERMS.items()}
        self._made: Counter[tuple[Check, Hashable]] = Counter()
        self._fired: Counter[str] = Counter()

    def due(self, run: Run) -> list[Check]:
        self.moves += 1
        wanted = (check for check, at in self._occasions(run).items() if self._takes(check, at))
        return [checks.invariants_hold, *wanted]

    def _takes(self, check: Check, occasion: Hashable) -> bool:
        terms, price, purse = _TERMS[check], self._prices[check], self._purses[check]
        if not occasion or (left := purse.left_after(self.moves)) <= 0:
            return False
        is_new = self._made[check, occasion] < terms.always
        if not is_new and (left < _RESERVE * price or self._random.randrange(terms.one_in)):
            return False
        self._made[check, occasion] += 1
        purse.pay(price)
        return True

    def _occasions(self, run: Run) -> dict[Check, Hashable]:
        """For each check, what tells this chance to make it from others; false if it is none."""
        assert run.moment
        state, game = run.moment.state, run.game(run.moment)
        place = run.answers[-1].place if run.answers else ""
        moves = (move for move in run.moment.moves if leaks.may_be_secret(game, move))
        secrets = frozenset(move.trace and move.trace.place for move in moves if game.keeps_secrets)
        has_hidden = bool(state.engine.has_secrets and state.pending)
        newest = self._newest(run)
        return {
            checks.order_makes_no_difference: tuple(run.probe.unordered),
            renaming.names_make_no_difference: place and (place, place_of(state), newest),
            checks.words_can_be_shown: place,
            checks.goals_can_be_weighed: state.engine.program.has_goals and place_of(state),
            checks.undo_and_clones_work: place,
            leaks.deals_keep_secrets: has_hidden and (place_of(state), newest),
            leaks.moves_keep_secrets: secrets,
            leaks.answers_keep_secrets: bool(secrets or has_hidden),
            checks.save_resumes: not state.pending,
        }

    def _newest(self, run: Run) -> str:
        """Of the rules that have just fired, the one that has done so least."""
        self._fired.update(run.probe.lately)
        return min(sorted(run.probe.lately), key=self._fired.__getitem__, default="")
