"""A whole search: properties, then games from the set-up and from generated positions."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import count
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
from chitlang.interpreter.testing.fuzzing import shrinking
from chitlang.interpreter.testing.fuzzing.budget import Price, Purse
from chitlang.interpreter.testing.fuzzing.coverage import Coverage
from chitlang.interpreter.testing.fuzzing.pairs import Pair
from chitlang.interpreter.testing.fuzzing.playouts import Playouts
from chitlang.interpreter.testing.fuzzing.properties import QUIET, Properties
from chitlang.interpreter.testing.fuzzing.reports import Finding, finding
from chitlang.interpreter.testing.fuzzing.runs import Check, Failure, Run
from chitlang.interpreter.testing.fuzzing.schedule import Schedule
from chitlang.interpreter.testing.fuzzing.steering import Steering, Temperament
from chitlang.interpreter.testing.strategies import setups

_MOST_FINDINGS = 20
_BATCH = 25
_MOST_CASES, _CASES_A_GAME = 1000, 50
_FEWEST_POSITIONS_A_GAME = 3
_IN_POSITIONS = 2
"""Their decisions, for each one in a whole game."""
_PATIENCE = 40
"""A position is left after so many decisions that reach nothing new."""
_FROM_A_POSITION, _FROM_A_GAME, _WHOLE = 100, 400, 20_000
"""The most decisions in a play-out."""
_FRESH = 0.5
"""How often the play-outs beside a whole game are new games, and do not go on from it."""
_A_DECISION_AGAIN = Price(0.3, 0.001)
_SHRINKING_SHARE, _MOST_SHRINKING, _LEAST_SHRINKING = 0.25, 5000, 1000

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
        self.games = self.positions = self._decisions = self.unfinished = self._found = 0
        self._rules, self._seed, self._fixed = rules, seed, fixed
        self._coverage = Coverage(rules.program)
        self.pairs = self._coverage.pairs
        self._random, self._steering = Random(seed), Steering(rules.program, self._coverage)
        self._known: set[Any] = set()
        self._schedule = Schedule(rules.program, self._random)
        self.playouts = Playouts(rules, self._coverage, self._random, self._schedule.due)
        self._shrinking = Purse(_SHRINKING_SHARE, _MOST_SHRINKING)
        self._owed = 0
        """The decisions that positions have yet to be given."""
        self._deadline = float("inf")
        self._on_progress: Callable[[], object] = lambda: None
        self._on_finding: Callable[[Finding], object] = lambda finding: None
        wanted = in_files(rules.program, only)
        examples = [each for each in rules.program.examples if wanted(each.span)]
        self._claims = [each for each in examples if each.sort == "property"]
        self._properties = Properties(rules, self._claims, seed, _MOST_CASES)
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
    def decisions(self) -> int:
        return self._decisions + self.playouts.decisions

    @property
    def unfired(self) -> list[str]:
        return unfired(self._rules.program, self._coverage.effects.fired)

    @property
    def unexercised(self) -> list[str]:
        """The rules that were not seen to change a result, whether or not they fired."""
        return unfired(self._rules.program, self._coverage.effects.exercised)

    @property
    def untried_properties(self) -> list[str]:
        return [each.name for each in self._properties.untried]

    def run(
        self,
        games: int | None,
        seconds: float | None,
        on_progress: Callable[[], object],
        on_finding: Callable[[Finding], object],
    ) -> None:
        self._deadline = monotonic() + (seconds or float("inf"))
        self._on_progress, self._on_finding = on_progress, on_finding
        if games is not None:
            cases = min(_MOST_CASES, _CASES_A_GAME * games)
            self._properties = Properties(self._rules, self._claims, self._seed, cases)
        try:
            self._search(games)
            self._gather()
        finally:
            self.playouts.stop()

    def _search(self, games: int | None) -> None:
        has_play = self._plays_whole_games or bool(self.declared)
        for _ in (count() if games is None else range(games)) if has_play else ():
            for _ in range(_FEWEST_POSITIONS_A_GAME if self.declared else 0):
                self._play_a_position()
            self._catch_up()
            if not self._may_go_on():
                return
            if self._plays_whole_games:
                self._play(None)
                self.games += 1
        # Each property is tried at least once; and in full, if there is nothing to play.
        while self._may_go_on() and self._properties.wait(only_untried=has_play):
            self._report(self._properties.try_next())

    def _catch_up(self) -> None:
        """Done in the middle of a whole game too, which may outlast the search."""
        while self.declared and self._owed > 0 and self._may_go_on():
            self._play_a_position()
        while self._may_go_on() and self._properties.are_paid_for(self._schedule.moves):
            self._report(self._properties.try_next())

    def _play_a_position(self) -> None:
        if self._may_go_on():
            played = self._play(*self._steering.next_position(self.declared, self._random))
            # One that cannot be built has cost something too.
            self._owed = max(0, self._owed - 1 - played)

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
        aim: Pair | None = None,
        most: int | None = None,
    ) -> tuple[Run, Failure | None]:
        setup, opening = next(self._trials[position])
        run = Run(self._rules, setup, self._coverage if most is None else None)
        random = Random(setup.seed)
        temperament = Temperament(self._steering, random, opening, position, aim)

        progress, idle = self._coverage.progress, 0
        start: Run | None = None

        def chooser(decision: Decision, place: str) -> Option | None:
            nonlocal progress, idle, start
            self._on_progress()
            if most is not None:
                return None if run.choices == most else temperament(decision, place)
            idle = (idle + 1) * (progress == self._coverage.progress)
            progress = self._coverage.progress
            if not self._may_go_on() or (position and idle > _PATIENCE):
                return None
            self._decisions += 1
            option = temperament(decision, place)
            start = start or run.fork()
            if self.playouts.are_due(self._schedule.moves):
                self._play_out(start if position else run.fork())
            if not position:
                self._owed += _IN_POSITIONS
                if self._owed > _IN_POSITIONS * _PATIENCE:
                    self._catch_up()
            return option

        picker = self._steering.picker(position, aim, random) if position else None
        with suppress(UnfitError):
            return run, run.play(chooser, checks, picker=picker)
        return run, None

    def _play(self, position: Example | None, aim: Pair | None = None) -> int:
        run, failure = self._attempt(position, self._schedule.due, aim)
        self.positions += bool(position and (run.moment or failure))
        self.unfinished += bool(
            not failure and not position and run.moment and run.moment.state.pending
        )
        if failure:
            self._look_into(failure)
        return run.choices

    def _play_out(self, origin: Run) -> None:
        self._gather()
        horizon = _FROM_A_POSITION if origin.setup.position else _FROM_A_GAME
        if not origin.setup.position and self._random.random() < _FRESH:
            origin, horizon = Run(self._rules, next(self._trials[None])[0], self._coverage), _WHOLE
            origin.play(lambda decision, place: None, lambda run: [])
        self.playouts.begin(origin, horizon, self._schedule.moves)

    def _gather(self) -> None:
        for failure in self.playouts.gather():
            self._look_into(failure)

    def _look_into(self, failure: Failure) -> None:
        if failure.signature not in self._known and self._found < _MOST_FINDINGS:
            self._known.add(failure.signature)
            at_fault = (
                self._rules.program.entry_at(each.span) for each in failure.diagnostic.labels
            )
            self._coverage.effects.fired.update(entry.name for entry in at_fault if entry)
            guilty: Sequence[Reference] = []
            try:
                failure = shrinking.shrink(self._rules, failure, self._effort(), self._short_games)
                guilty = shrinking.guilty(self._rules, failure)
            finally:  # Ctrl-C may come while it is being shrunk.
                self._report(finding(self._rules, failure, guilty))

    def _effort(self) -> int:
        """The decisions to spend on shrinking one failure."""
        left = self._shrinking.left_after(self._schedule.moves)
        self._shrinking.pay(price := max(_LEAST_SHRINKING, min(left, _MOST_SHRINKING)))
        return int(price / _A_DECISION_AGAIN.in_game(self._rules.program))

    def _report(self, found: Finding | None) -> None:
        if found:
            self._found += 1
            self._on_finding(found)

    def _short_games(self, like: Failure, most: int) -> Iterator[tuple[Failure | None, int]]:
        while True:
            position = self._random.choice([None, *self.declared])
            run, failure = self._attempt(
                position, lambda run: [like.check] if like.check else [], most=most
            )
            yield failure, run.choices
