"""How one world's contest ends: every way, or one way at random."""

from collections import Counter
from collections.abc import Hashable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from random import Random
from typing import NoReturn

from attrs import frozen

from chitlang.dsl import limits
from chitlang.interpreter.analysis import contests
from chitlang.interpreter.analysis.contests import NO_CONTEST, Contest, Prelude, Sentry
from chitlang.interpreter.analysis.outcomes import Wanted, judge_of, question_of
from chitlang.interpreter.analysis.repeats import Repeater
from chitlang.interpreter.play import chains
from chitlang.interpreter.play.blame import Blaming
from chitlang.interpreter.play.chains import Shares
from chitlang.interpreter.play.chances import POLICIES, Judge, Stepper, by_goals
from chitlang.interpreter.play.decisions import Decision, Option
from chitlang.interpreter.play.effort import Effort, TooMuchWorkError
from chitlang.interpreter.play.exact_odds import exact_odds
from chitlang.interpreter.runtime.faults import FaultError
from chitlang.interpreter.runtime.state import State
from chitlang.interpreter.secrecy.imagination import glance
from chitlang.interpreter.secrecy.sight import sight_of

_WORLD_COST, _GLANCE_COST = 1_000, 20


@frozen
class Query:
    policy: str = "default"
    through: str | None = None
    """The procedure, event, sequence or step to follow to its end. By default, the contest."""
    of: Wanted = None
    """A value to give the odds of, as `why` names one or with its arguments. Or else `outcome`."""
    most_positions: int = limits.ODDS_POSITIONS
    samples: int = 2_000
    """At most: the steps may run out first."""
    steps: int = limits.ODDS_STEPS
    """For the exact odds, and as many again for samples."""
    seed: int = 0


class _NoChance(Random):
    """For exact odds, which cannot rest on a draw."""

    def getrandbits(self, k: int, /) -> NoReturn:
        raise TooMuchWorkError

    def random(self) -> NoReturn:
        raise TooMuchWorkError


class Trials:
    """One question, put to many worlds. With no seat, the worlds are an example's."""

    def __init__(self, query: Query, seat: int | None, option_id: str | None) -> None:
        self.query, self._seat, self._option_id = query, seat, option_id
        self.sentry = Sentry(query.through)
        self.captions: dict[str, set[str]] = {}
        """The contests that were met, by name."""
        self.under_way: dict[str, None] = {}
        """What could have been followed, had it been named."""
        self._has_finished_any = False
        self._repeater = Repeater(query.policy, seat)

    def solved(self, world: State, effort: Effort) -> Shares:
        """Raises TooMuchWorkError if that cannot be done."""
        stepper, most = self._stepper(effort, _NoChance()), self.query.most_positions
        total: Shares = {}
        for contest, odds in self._contests(world, stepper):
            found: Shares = {contest: Fraction(1)}
            if isinstance(contest, Contest):
                with Blaming(contest.state):
                    judge = self._judge(contest, effort)
                    found = exact_odds(contest.state, stepper, judge, most, foresees=True)
            chains.add(total, found.items(), odds, effort)
        return total

    def _contests(self, world: State, stepper: Stepper) -> list[tuple[Contest | str, Fraction]]:
        with Blaming(self._fresh(world, stepper.effort)) as state:
            if prelude := self._prelude(state, stepper):
                return prelude.endings(self.query.most_positions)
            return [(self._present(state), Fraction(1))]

    def repeated(self, world: State, effort: Effort, random: Random, times: int) -> list[str]:
        """Independent playouts, made in bulk. Raises TooMuchWorkError if that cannot be done."""
        reached, odds = zip(*self._contests(world, self._stepper(effort, _NoChance())), strict=True)
        found: list[str] = []
        for place, number in Counter(random.choices(range(len(odds)), odds, k=times)).items():
            if isinstance(contest := reached[place], str):
                found += [contest] * number
                continue
            with Blaming(contest.state):
                self._note(contest)
                question = question_of(contest, self._seat, self.query.of, effort)
            if not question:
                raise TooMuchWorkError
            found += self._repeater.outcomes(contest.state, question, number, effort, random)
        return found

    def played(self, world: State, effort: Effort, random: Random) -> Hashable:
        """Raises TooMuchWorkError if it is cut off. Dice without end are a fault, at first."""
        stepper = self._stepper(effort, random, self._has_finished_any)
        with Blaming(self._fresh(world, effort)) as state:
            prelude = self._prelude(state, stepper)
            contest = prelude.any_ending(random) if prelude else self._present(state)
        if not isinstance(contest, Contest):
            return contest
        with Blaming(contest.state.copy()) as state:
            judge = self._judge(contest, effort)
            while state.pending:
                before = effort.spent
                stepper.resume(state, stepper.any_answer(state, random))
                self._repeater.note_cost(effort.spent - before)
            self._has_finished_any = True
            return stepper.judged(state, judge)

    def _fresh(self, world: State, effort: Effort) -> State:
        """The steps that the real game has spent could tell of a secret."""
        effort.spend(_WORLD_COST)
        self.under_way |= dict.fromkeys(contests.names_under_way(world))
        return world.scratch()

    def _prelude(self, state: State, stepper: Stepper) -> Prelude | None:
        return Prelude(state, self._option_id, self.sentry, stepper) if self._option_id else None

    def _present(self, state: State) -> Contest | str:
        if contest := contests.contest_in(state, self.query.through):
            return contest
        is_whole = self._seat is None and not self.query.through
        return contests.whole_play(state) if is_whole else NO_CONTEST

    def _note(self, contest: Contest) -> None:
        subject, sight = contest.subject, sight_of(contest.start, self._seat)
        caption = sight.text("caption", subject) if subject else ""
        self.captions.setdefault(contest.name, set()).add(caption)

    def _judge(self, contest: Contest, effort: Effort) -> Judge:
        self._note(contest)
        return judge_of(contest, self._seat, self.query.of, effort)

    def _stepper(self, effort: Effort, random: Random, is_lenient: bool = False) -> Stepper:
        return Stepper(partial(self._options, effort, random), effort, is_lenient)

    def _options(
        self, effort: Effort, random: Random, state: State, decision: Decision
    ) -> Sequence[Option]:
        """Goals can read secrets. In a game, they are shown only what the computer shows them."""
        policy = POLICIES[self.query.policy]
        if policy is not by_goals or not decision.has_goals:
            return policy(decision)
        effort.spend(_cost_of_goals(state))
        if self._seat is None or (blind := glance(state, decision.player, random)) is state:
            return by_goals(decision)
        effort.spend(_GLANCE_COST * len(state.engine.program.things))
        with suppress(FaultError):  # A glance can put a thing where no rule could.
            seen = Decision(blind)
            liked = set(map(id, by_goals(seen)))
            pairs = zip(decision.options, seen.options, strict=True)
            return [real for real, option in pairs if id(option) in liked]
        return by_goals(decision)


def _cost_of_goals(state: State) -> int:
    """Judged by the first option of each sort."""
    scratch, cost = state.copy(), 0
    for group in state.pending.groups:
        if group.appeal and group.subjects:
            scratch.steps = limits.STEPS
            group.appeal(scratch, 0, group.subjects[0])
            cost += (len(group.subjects) + 1) * (limits.STEPS - scratch.steps)
    return cost
