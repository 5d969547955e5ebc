"""A whole search: properties, then games from the set-up and from generated positions."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import count
from pathlib import PurePath
from random import Random
from time import monotonic
from typing import Any

import hypothesis
from attrs import evolve
from hypothesis import strategies as st

from chitlang.dsl.program import Example
from chitlang.interpreter.explaining.answers import Reference
from chitlang.interpreter.play.decisions import Decision, Option
from chitlang.interpreter.play.scripts import UnfitError
from chitlang.interpreter.play.setup import Setup
from chitlang.interpreter.rules import Rules
from chitlang.interpreter.testing.examples import in_files, unfired
from chitlang.interpreter.testing.fuzzing import checks, leaks, shrinking
from chitlang.interpreter.testing.fuzzing.properties import QUIET, counterexample
from chitlang.interpreter.testing.fuzzing.reports import Finding, finding
from chitlang.interpreter.testing.fuzzing.runs import Check, Failure, Run, place_of
from chitlang.interpreter.testing.fuzzing.steering import Steering, Temperament
from chitlang.interpreter.testing.strategies import setups

_MOST_FINDINGS = 5
_BATCH = 25
# Putting questions to twins costs about as much as the game has things.
_SMALL_GAME, _QUESTIONED = 50, 2_000
_MOST_CASES, _CASES_A_GAME = 1000, 50
_TIME_FOR_PROPERTIES = 0.2
_POSITIONS_A_GAME = range(3, 40)

Trial = tuple[Setup, list[int]]


def _batch_of(trials: st.SearchStrategy[Trial], seed: int) -> list[Trial]:
    drawn: list[Trial] = []

    @hypothesis.seed(seed)
    @hypothesis.settings(max_examples=_BATCH, phases=[hypothesis.Phase.generate], **QUIET)
    @hypothesis.given(trials)
    def keep(trial: Trial) -> None:
        drawn.append(trial)

    keep()
    return drawn


class Campaign:
    def __init__(self, rules: Rules, seed: int, only: Sequence[str] = (), **fixed: Any) -> None:
        """`fixed` may give the `scenario`, the `players` and some `options`.

        With `only`, it keeps to the properties and positions in files with that in their names.
        """
        self.games = self.positions = self.decisions = self.unfinished = self._found = 0
        self._rules, self._seed, self._fixed = rules, seed, fixed
        self._random, self._steering = Random(seed), Steering(rules.program)
        self._known: set[Any] = set()
        self._checked: Counter[Any] = Counter()
        self._deadline = float("inf")
        self._on_progress: Callable[[], object] = lambda: None
        self._on_finding: Callable[[Finding], object] = lambda finding: None
        wanted = in_files(rules.program, only)
        examples = [each for each in rules.program.examples if wanted(each.span)]
        self._properties = [each for each in examples if each.sort == "property"]
        self._plays_whole_games = not only
        self.declared = [
            each
            for each in examples
            if each.sort == "position"
            and fixed.get("scenario") in (None, each.scenario.name)
            and fixed.get("players")
            in (None, *([each.players] if each.players else each.scenario.players))
        ]
        self._trials = {position: self._drawn(position) for position in (None, *self.declared)}

    @property
    def unfired(self) -> list[str]:
        return unfired(self._rules.program, self._steering.fired)

    def run(
        self,
        games: int | None,
        seconds: float | None,
        on_progress: Callable[[], object],
        on_finding: Callable[[Finding], object],
    ) -> None:
        self._deadline = monotonic() + (seconds or float("inf"))
        self._on_progress, self._on_finding = on_progress, on_finding
        cases = _MOST_CASES if games is None else min(_MOST_CASES, _CASES_A_GAME * games)
        for example in self._properties:
            share = (seconds or float("inf")) * _TIME_FOR_PROPERTIES / len(self._properties)
            if found := counterexample(
                self._rules, example, self._seed, cases, monotonic() + share
            ):
                self._report(found)
        length = 0
        for _ in count() if games is None else range(games):
            # Positions get about as many decisions as whole games do.
            for played in range(_POSITIONS_A_GAME.stop if self.declared else 0):
                if not self._may_go_on() or (length <= 0 and played in _POSITIONS_A_GAME):
                    break
                length -= self._play(self._next_position())
            if not (self._may_go_on() and (self._plays_whole_games or self.declared)):
                return
            if self._plays_whole_games:
                length = self._play(None)
                self.games += 1

    def _next_position(self) -> Example:
        """A position is likelier if a rule file of the same name has rules yet to fire."""
        rules = self._rules.program.rules
        silent = Counter(PurePath(rules[name].span.source.name).name for name in self.unfired)
        weights = [1 + silent[PurePath(each.span.source.name).name] for each in self.declared]
        return self._random.choices(self.declared, weights)[0]

    def _may_go_on(self) -> bool:
        return monotonic() < self._deadline and self._found < _MOST_FINDINGS

    def _drawn(self, position: Example | None) -> Iterator[Trial]:
        """Hypothesis abandons a test long before a long game ends, so it draws only the start."""
        openings = st.lists(st.integers(0, 255), max_size=0 if position else 8)
        trials = st.tuples(setups(self._rules.program, position, **self._fixed), openings)
        for batch in count():
            drawn = _batch_of(trials, self._seed + batch)
            for setup, opening in drawn[bool(batch) :] or drawn:
                yield evolve(setup, seed=self._random.getrandbits(64)), opening

    def _attempt(
        self,
        position: Example | None,
        checks: Callable[[Run], Sequence[Check]],
        most: int | None = None,
    ) -> tuple[Run, Failure | None]:
        setup, opening = next(self._trials[position])
        run, random = Run(self._rules, setup), Random(setup.seed)
        temperament = Temperament(self._steering, random, opening)

        def chooser(decision: Decision, place: str) -> Option | None:
            self._on_progress()
            is_late = most is None and monotonic() > self._deadline
            return None if is_late or run.choices == most else temperament(decision, place)

        with suppress(UnfitError):
            return run, run.play(chooser, checks, picker=self._steering.picker(random))
        return run, None

    def _play(self, position: Example | None) -> int:
        run, failure = self._attempt(position, self._checks_due)
        self._steering.fired |= run.fired
        self.decisions += run.choices
        self.positions += bool(position and (run.moment or failure))
        self.unfinished += bool(
            not failure and not position and run.moment and run.moment.state.pending
        )
        if failure and failure.signature not in self._known:
            self._known.add(failure.signature)
            guilty: Sequence[Reference] = []
            try:
                failure = shrinking.shrink(self._rules, failure, self._short_games)
                guilty = shrinking.guilty(self._rules, failure)
            finally:  # Ctrl-C may come while it is being shrunk.
                self._report(finding(self._rules, failure, guilty))
        return run.choices

    def _report(self, found: Finding) -> None:
        self._found += 1
        self._on_finding(found)

    def _short_games(self, like: Failure, most: int) -> Iterator[tuple[Failure | None, int]]:
        while True:
            position = self._random.choice([None, *self.declared])
            run, failure = self._attempt(
                position, lambda run: [like.check] if like.check else [], most
            )
            yield failure, run.choices

    def _newest(self, run: Run) -> str:
        """Of the rules that have just fired, the one that has done so least."""
        self._checked.update(run.probe.lately)
        return min(sorted(run.probe.lately), key=self._checked.__getitem__, default="")

    def _checks_due(self, run: Run) -> list[Check]:
        """A costly check is made at first at every chance, and then more and more seldom."""
        assert run.moment
        state = run.moment.state
        pending, place = state.pending, run.answers[-1].place if run.answers else ""
        game = run.game(run.moment)
        moves = (move for move in run.moment.moves if leaks.may_be_secret(game, move))
        secrets = frozenset(move.trace and move.trace.place for move in moves if game.keeps_secrets)
        size = _SMALL_GAME + len(game.program.things)
        questioned = _QUESTIONED // size
        has_hidden = state.engine.has_secrets and pending
        candidates: list[tuple[Check, Any, int, int]] = [
            (checks.invariants_hold, True, 1, 1),
            (checks.order_makes_no_difference, tuple(run.probe.unordered), 20, 10),
            (checks.words_can_be_shown, place, 3, 100),
            (checks.undo_and_clones_work, place, 1, 300),
            (leaks.deals_keep_secrets, has_hidden and (place_of(state), self._newest(run)), 3, 60),
            (leaks.moves_keep_secrets, secrets, 6, 60),
            (leaks.answers_keep_secrets, bool(secrets or has_hidden), questioned, 10 * size),
            (checks.save_resumes, not pending, 3, 10),
        ]
        due = []
        for check, occasion, always, one_in in candidates:
            if occasion:
                self._checked[check, occasion] += 1
                if self._checked[check, occasion] <= always or not self._random.randrange(one_in):
                    due.append(check)
        return due
