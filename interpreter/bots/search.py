"""Looks ahead through imagined games, in machine code where it can."""

from contextlib import suppress
from math import ceil, inf, sqrt
from random import Random
from time import monotonic

from chitlang.interpreter.bots.greedy import greedy
from chitlang.interpreter.bots.planner import planner
from chitlang.interpreter.bulk import in_machine, tree
from chitlang.interpreter.bulk.machines import machine_for
from chitlang.interpreter.bulk.tree import Branch
from chitlang.interpreter.compiler.wasm.machine import TrappedError
from chitlang.interpreter.compiler.wasm.words import CannotHoldError
from chitlang.interpreter.game import Game
from chitlang.interpreter.play.blame import Blaming
from chitlang.interpreter.play.decisions import Option, ids_by_place
from chitlang.interpreter.runtime.faults import FaultError
from chitlang.interpreter.runtime.state import State

_PLAYOUTS_TO_A_DEAL, _MOST_DEALS = 16, 16
_FEWEST_VISITS = 8
_BENEFIT_OF_THE_DOUBT = tree.WIN / 8
"""What the goals like stands, unless another does better by about half a standard error."""
_HEAT = 1 / 12
"""The share of a race that every option runs."""
_FIRST_TRY = 4
Grown = tuple[tuple[Branch, ...], bool]


def search(game: Game, random: Random, seconds: float = inf, playouts: float = inf) -> Option:
    decision = game.decision
    assert decision
    # With goals it tries only what they like, and so has to be told of a good new action.
    instinct = (planner if game.program.has_goals else greedy)(game, random)
    looking = _Search(game, random)
    with suppress(FaultError):
        if seconds < inf:
            looking.run_for(instinct.id, seconds)
        else:
            looking.run(instinct.id, int(min(playouts, tree.MOST_PLAYOUTS)))
    best = looking.verdict(decision.player, instinct.id)
    return next((option for option in decision.options if option.id == best), instinct)


class _Search:
    def __init__(self, game: Game, random: Random) -> None:
        self._game, self._random, self._machine = game, random, machine_for(game.state)
        assert game.decision
        self._deals = game.imagine_many(game.decision.player, random.getrandbits(64))
        self._is_race = tree.is_race(game.state)
        self._found: dict[str, Branch] = {}
        """By the ids of the options, since each deal may list them in another order."""

    def run(self, instinct: str, playouts: int) -> None:
        """With secrets, each deal has a tree of its own, and they share only the first choice."""
        game, done = self._game, 0
        usual = (
            max(_PLAYOUTS_TO_A_DEAL, playouts // _MOST_DEALS) if game.keeps_secrets else playouts
        )
        size = min(usual, ceil(_HEAT * playouts)) if self._is_race else usual
        while done < playouts:
            if self._grow(next(self._deals).state, instinct, min(size, playouts - done)):
                return
            done, size = done + size, usual
            if self._drop_laggards(instinct, done / playouts):
                return

    def run_for(self, instinct: str, seconds: float) -> None:
        """A deal may be slow to make, so it is used for at least as long as that took."""
        share = seconds / _MOST_DEALS if self._game.keeps_secrets else inf
        deadline, size, done, worn_out = monotonic() + seconds, _FIRST_TRY, 0, 0.0
        while (started := monotonic()) < deadline and done < tree.MOST_PLAYOUTS:
            if started >= worn_out:
                deal = next(self._deals).state
                started, dealing = monotonic(), monotonic() - started
                worn_out = started + max(share, dealing)
            size = min(size, tree.MOST_PLAYOUTS - done)
            if self._grow(deal, instinct, size, is_hurried=True):
                return
            now, done = monotonic(), done + size
            if self._drop_laggards(instinct, 1 - (deadline - now) / seconds):
                return
            left = min(deadline - now, max(share, dealing))
            size = max(min(int(0.9 * size * left / (now - started)), 16 * size), _FIRST_TRY)

    def _drop_laggards(self, instinct: str, progress: float) -> bool:
        """Whether the goals' own choice is all that is left."""
        if not (self._is_race and progress >= _HEAT and instinct in self._found):
            return False
        _, visits, gain, _ = self._found[instinct]
        self._found = {
            id_: each
            for id_, each in self._found.items()
            if id_ == instinct or visits < 2 or each[2] * visits > gain * each[1]
        }
        return len(self._found) == 1

    def _grow(self, deal: State, instinct: str, playouts: int, is_hurried: bool = False) -> bool:
        """Whether any more would be in vain."""
        luck, ids = self._random.getrandbits(28), ids_by_place(deal)
        if not self._found:
            with Blaming(deal.scratch()) as state:
                likely = dict.fromkeys([instinct, *(ids[n] for n in tree.ranked(state, luck))])
            most = tree.BREADTH if self._game.program.has_goals else None
            self._found = dict.fromkeys([*likely][:most], (0, 0, 0, None))
        places = {id_: place for place, id_ in enumerate(ids)}
        given = tuple(
            (places[id_], *each[1:]) for id_, each in self._found.items() if id_ in places
        )
        if not given:
            return True
        if self._is_race:
            playouts = max(playouts // len(given), 1) * len(given)
        if not (grown := self._in_machine(deal, (luck, given), playouts)):
            if is_hurried and self._machine:
                self._machine, playouts = None, _FIRST_TRY  # So many would take Python too long.
            with Blaming(deal.copy()) as state:
                grown = tree.grown(state, luck, given, playouts)
        branches, is_done = grown
        self._found |= {ids[each[0]]: each for each in branches}
        return is_done

    def _in_machine(self, deal: State, orders: object, playouts: int) -> Grown | None:
        if self._machine:
            with suppress(TrappedError, CannotHoldError):
                self._machine.stand_at(deal, orders)
                found: Grown = self._machine.run(in_machine.grow, playouts)
                return found
        return None

    def verdict(self, seat: int, instinct: str) -> str | None:
        """None if too little was seen to overrule the goals."""
        proofs = {id_: proof[seat] for id_, (*_, proof) in self._found.items() if proof}
        if proofs and (tree.WIN in proofs.values() or len(proofs) == len(self._found)):
            return max(proofs, key=proofs.__getitem__)
        visits = {id_: each[1] for id_, each in self._found.items() if proofs.get(id_, 1)}
        if not self._game.program.has_goals:
            return max(visits, key=visits.__getitem__, default=None)
        means = {id_: self._found[id_][2] / n for id_, n in visits.items() if n >= _FEWEST_VISITS}
        if instinct not in means:
            return max(means, key=means.__getitem__, default=None) if instinct in proofs else None
        means[instinct] += _BENEFIT_OF_THE_DOUBT / sqrt(visits[instinct])
        return max(means, key=means.__getitem__)
