"""Monte Carlo tree search over imagined games.

The tree is keyed by choices alone, so one node stands for every deal and every roll that can
follow them. Where nothing is secret or left to chance, wins and losses are proved and kept.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import count
from math import exp, inf, log, sqrt
from random import Random
from time import monotonic
from typing import NamedTuple

from attrs import Factory, define

from chitlang.dsl import limits
from chitlang.interpreter.bots.greedy import greedy
from chitlang.interpreter.game import Game
from chitlang.interpreter.play.blame import Blaming
from chitlang.interpreter.play.chances import by_goals, played_one
from chitlang.interpreter.play.decisions import Decision, Option
from chitlang.interpreter.runtime import machine
from chitlang.interpreter.runtime.faults import FaultError, RunawayError
from chitlang.interpreter.runtime.pauses import Rolling
from chitlang.interpreter.runtime.state import State

_EXPLORATION = 0.7
_HORIZON = 120
_PLAYOUTS_TO_A_DEAL = 16
# With goals to go by, only the options that they like best are worth the time.
_BREADTH = 4
_FEWEST_VISITS = 8
_LONGEST_PLAYOUT = 10
"""In times the limit on steps."""

Payoff = list[float]


@define
class _Node:
    visits: int = 0
    gain: float = 0
    """In all, to the player whose choice led here."""
    proved: Payoff | None = None
    children: dict[str, _Node] = Factory(dict)


class _Step(NamedTuple):
    parent: _Node
    child: _Node
    seat: int
    choices: int
    """How many there were, or 0 if chance or a secret could have made them otherwise."""


def search(game: Game, random: Random, seconds: float = inf, playouts: float = inf) -> Option:
    decision, deadline = game.decision, monotonic() + seconds
    assert decision
    instinct, tree = greedy(game, random), _Tree(game, random)
    for number in count():
        if number >= playouts or monotonic() > deadline or tree.root.proved or tree.is_spent:
            break
        if number % _PLAYOUTS_TO_A_DEAL == 0:
            deal = game.imagine(decision.player, random.getrandbits(64)).state
        tree.grow(deal, instinct.id)
    best = tree.verdict(decision.player)
    return next((option for option in decision.options if option.id == best), instinct)


class _Tree:
    def __init__(self, game: Game, random: Random) -> None:
        self.root, self.is_spent = _Node(), False
        """Once a playout has run away, the next would probably take as long."""
        self._last_step = 0
        self._random, self._players = random, game.players
        self._is_open = not game.keeps_secrets
        self._has_goals = game.program.has_goals

    def verdict(self, seat: int) -> str | None:
        """None if too little was seen to overrule the goals."""
        children = self.root.children
        if self.root.proved:
            proofs = {id_: child.proved[seat] for id_, child in children.items() if child.proved}
            return max(proofs, key=proofs.__getitem__)
        hopeful = {id_: c for id_, c in children.items() if not c.proved or c.proved[seat]}
        if not hopeful or (self._has_goals and self.root.visits < _FEWEST_VISITS * len(children)):
            return None
        return max(hopeful, key=lambda id_: hopeful[id_].visits)

    def grow(self, deal: State, instinct: str) -> None:
        self._last_step = deal.work + _LONGEST_PLAYOUT * limits.STEPS
        try:
            with Blaming(deal.copy()) as state:
                path, payoff = self._descend(state, instinct)
        except FaultError as fault:
            self.is_spent = isinstance(fault.__context__, RunawayError)
            return  # A fault in a game that never happened must not stop the real one.
        self.root.visits += 1
        for _, node, seat, _ in path:
            node.visits, node.gain = node.visits + 1, node.gain + payoff[seat]
        for parent, _, seat, choices in reversed(path):
            proofs = [child.proved for child in parent.children.values() if child.proved]
            best = max(proofs, key=lambda proof: proof[seat], default=None)
            if choices and best and (best[seat] == 1 or len(proofs) == choices):
                parent.proved = best

    def _descend(self, state: State, instinct: str) -> tuple[list[_Step], Payoff]:
        node, is_certain = self.root, self._is_open
        path: list[_Step] = []
        while self._goes_on(state) and (node.visits or not path) and not node.proved:
            if isinstance(state.pending, Rolling) or state.pending.is_forced:
                is_certain &= not isinstance(state.pending, Rolling)
                played_one(state, by_goals, self._random)
                continue
            decision = Decision(state)
            option = self._select(node, decision, instinct if not path else None)
            child = node.children.setdefault(option.id, _Node())
            path.append(_Step(node, child, decision.player, len(decision.options) * is_certain))
            machine.resume(state, decision.answer(option)[1])
            node = child
        if not state.pending and is_certain:
            node.proved = self._payoff(state)
        return path, node.proved or self._play_on(state, _HORIZON - len(path))

    def _goes_on(self, state: State) -> bool:
        self.is_spent = state.work > self._last_step
        return bool(state.pending) and not self.is_spent

    def _select(self, node: _Node, decision: Decision, instinct: str | None) -> Option:
        options = list(decision.options)
        self._random.shuffle(options)
        if self._has_goals:
            appeals = dict(zip(decision.options, decision.appeals(), strict=True))
            self._last_step -= decision.steps_on_goals
            usual = decision.default
            options.sort(key=lambda o: (o.id != instinct, -appeals[o], o != usual))
            del options[_BREADTH:]

        def promise(option: Option) -> float:
            if not (child := node.children.get(option.id)) or not child.visits:
                return inf
            if child.proved:
                return child.proved[decision.player]
            doubt = sqrt(log(node.visits + 1) / child.visits)
            return child.gain / child.visits + _EXPLORATION * doubt

        return max(options, key=promise)

    def _by_goals(self, decision: Decision) -> Sequence[Option]:
        liked = by_goals(decision)
        self._last_step -= decision.steps_on_goals
        return liked

    def _play_on(self, state: State, most: int) -> Payoff:
        policy = self._by_goals if self._has_goals else lambda decision: decision.options
        for _ in range(most):
            if not self._goes_on(state):
                break
            played_one(state, policy, self._random)
        return self._payoff(state)

    def _payoff(self, state: State) -> Payoff:
        """Shares of the win: as it fell out, or else as the players' prospects suggest."""
        players = state.members("Player")
        if state.payoffs:
            # The search wants 0 to 1, and cannot know how large a game's payoffs may be.
            return [(1 + each / (1 + abs(each))) / 2 for each in map(float, state.payoffs)]
        if not state.pending:
            winners = state.winners or players
            return [(player in winners) / len(winners) for player in players]
        state.steps = limits.STEPS
        scores = [state.engine.function("prospects")(state, 0, player) for player in players]
        weights = [exp(score - max(scores)) for score in scores]
        return [weight / sum(weights) for weight in weights]
