"""Keeps a copy of a game in another process up to date, by sending it only what is new."""

import json
from typing import NamedTuple

from chitlang.interpreter.game import Game
from chitlang.interpreter.play import saves
from chitlang.interpreter.play.migrations import Entry
from chitlang.interpreter.resuming import Run

_NAME = "the game in play"


class Update(NamedTuple):
    kept: int
    """How many of the moves that the copy has still stand."""
    moves: list[Entry]


def moves_of(game: Game) -> list[Entry]:
    """Without the checks of the position, which come and go as a game grows."""
    return [each._replace(position="") if each.position else each for each in game.entries]


def update_from(known: list[Entry], moves: list[Entry]) -> Update:
    if moves[: len(known)] == known:
        return Update(len(known), moves[len(known) :])
    pairs = enumerate(zip(known, moves, strict=False))
    kept = next((n for n, (old, new) in pairs if old != new), len(moves))
    return Update(kept, moves[kept:])


class Mirror:
    def __init__(self, text: str) -> None:
        """Starts from the text of a save."""
        save = saves.structured(json.loads(text), _NAME)
        self._run, self._moves = Run(save, _NAME, None), [*save.entries]
        self._stops = [(self._played, standing) for standing in self._run]

    @property
    def _played(self) -> int:
        return len(self._moves) - len(self._run.replay.remaining)

    @property
    def game(self) -> Game:
        return Game(self._run.rules.program, self._run.setup, self._stops[-1][1])

    def follow(self, update: Update) -> None:
        replay = self._run.replay
        self._moves[update.kept :] = update.moves
        while self._stops[-1][0] > update.kept:
            self._stops.pop()
        replay.remaining.extend(self._moves[self._stops[-1][0] :])
        while replay.remaining:
            standing = replay.step(self._stops[-1][1])
            self._stops.append((self._played, standing))
