"""A series of games between computer players. Each follows from the seed and its own number."""

from collections.abc import Sequence
from functools import cached_property
from time import monotonic

from chitlang.interpreter.bots import bot_named
from chitlang.interpreter.bulk import in_machine, in_python
from chitlang.interpreter.bulk.luck import keys_for, mixed
from chitlang.interpreter.bulk.machines import machine_for, obstacle
from chitlang.interpreter.bulk.orders import Lineup, Played, Playouts, pick_named
from chitlang.interpreter.bulk.planning import novelties_of
from chitlang.interpreter.bulk.seats import Pick
from chitlang.interpreter.compiler.wasm.machine import (
    Machine,
    TrappedError,
)
from chitlang.interpreter.compiler.wasm.words import LARGEST, CannotHoldError
from chitlang.interpreter.game import Game
from chitlang.interpreter.runtime.text import from_words

FEWEST_TO_COMPILE = 8
_SECONDS_A_BATCH = 0.02
_IMAGINING = (
    "To try new actions among secrets, `planner` thinks in Python. "
    "`greedy` is far quicker, but never looks ahead."
)


class Series:
    def __init__(self, opening: Game, seed: int, lineups: Sequence[Lineup]) -> None:
        """Each game goes on from the opening, whose dice have to be manual."""
        self._opening, self._keys, self._lineups = opening, keys_for(seed), lineups
        self._scenario = opening.scenario
        self._bots = {name: bot_named(name, timed=False) for each in lineups for name in each.bots}

    @property
    def why_slow(self) -> str:
        """Empty if nothing is known to stand in the way of machine code, in any of the games."""
        game = self._opening
        may_imagine = "planner" in self._bots and game.keeps_secrets and novelties_of(game.program)
        return self._obstacle or _IMAGINING * bool(may_imagine)

    @cached_property
    def _obstacle(self) -> str:
        game = self._opening
        reasons = (
            f"Python plays for `{n}`." for n in sorted(self._bots) if n not in in_machine.BOTS
        )
        return next(reasons, "") or obstacle(game.program, game.state.probe)

    @cached_property
    def _machine(self) -> Machine | None:
        if self._obstacle or not (machine := machine_for(self._opening.state)):
            return None
        state = self._opening.moment_of(None).state  # Before any part, if all choose at once.
        most = min(self._scenario.most_decisions, LARGEST)
        novelties = novelties_of(self._opening.program)
        bots = in_machine.BOTS | ({} if novelties else {"planner": in_machine.GREEDY})
        lineups = tuple(
            (tuple(bots[name] for name in each.bots), tuple(self._picks(each)))
            for each in self._lineups
        )
        try:
            machine.stand_at(state, (self._keys, most, lineups, novelties))
        except CannotHoldError:
            return None
        return machine

    def _picks(self, lineup: Lineup) -> list[tuple[Pick, ...]]:
        program, players = self._opening.program, self._opening.state.players
        return [tuple(pick_named(program, players, id_) for id_ in ids) for ids in lineup.picks]

    def in_python(self, number: int) -> Played:
        """Raises BrokenGameError at a fault."""
        (one, other), lineup = self._keys, self._lineups[number % len(self._lineups)]
        keys = mixed(one, other, number), mixed(other, one, number)
        bots, most = [self._bots[name] for name in lineup.bots], self._scenario.most_decisions
        game = self._opening.clone()
        return in_python.play(game, keys, most, lineup.bots, bots, self._picks(lineup))

    def in_machine(self, number: int, keeps_moves: bool = False) -> Played | None:
        """None if it is for Python to play."""
        if not self._machine:
            return None
        try:
            found = self._machine.run(in_machine.one_game, number, int(keeps_moves))
        except TrappedError:
            return None
        winners, decisions, payoffs, titles, unused, moves = found
        factions = [from_words(self._opening.state.scratch(), words) for words in titles]
        return Played([*winners], decisions, payoffs, factions, [*unused], [*(moves or ())])

    def tally(self, games: int) -> Playouts:
        """In batches that grow while they are quick. One that traps is played game by game."""
        counts, done, size = [0] * (2 + self._opening.players), 0, 1
        machine = self._machine if games >= FEWEST_TO_COMPILE else None
        while done < games:
            size, started = min(size, games - done), monotonic()
            try:
                found = machine.run(in_machine.tally, done, done + size) if machine else None
            except TrappedError:
                found = None
            if found is None and size > 1:
                size = 1
                continue
            found = found or self._counts(done)
            counts, done = [*map(sum, zip(counts, found, strict=True))], done + size
            size *= 4 if machine and monotonic() - started < _SECONDS_A_BATCH else 1
        return Playouts(games, counts[0], counts[2:], counts[1])

    def _counts(self, number: int) -> list[int]:
        try:
            played = self.in_python(number)
        except in_python.BrokenGameError as broken:
            raise broken.error from None
        wins = (seat in played.winners for seat in range(self._opening.players))
        return [played.decisions, not played.winners, *wins]
