"""Other processes, in which computer players think and questions are answered.

So the process that answers clicks is never busy with them. Each keeps copies of a few games.
"""

import multiprocessing
import os
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection
from threading import Condition
from typing import Any, Concatenate, Literal, ParamSpec, TypeVar

from chitlang.dsl.diagnostics import ChitError
from chitlang.interpreter.frontends import bugs
from chitlang.interpreter.game import Game
from chitlang.interpreter.mirroring import Mirror, moves_of, update_from
from chitlang.interpreter.play.migrations import Entry

Role = Literal["thinking", "explaining", "reckoning"]
"""Each has workers of its own, so that a card never waits on a bot or on odds."""
Given = ParamSpec("Given")
Result = TypeVar("Result")

_MOST: dict[Role, int] = {"thinking": 6, "explaining": 2, "reckoning": 2}
_GAMES_KEPT, _NICENESS = 4, 10


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, which ends this.
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    mirrors: dict[str, Mirror] = {}
    with suppress(EOFError, OSError):
        while True:
            kept, key, news, work, given = pipe.recv()
            mirrors = {each: mirrors[each] for each in kept if each in mirrors}
            is_in_step, result, trouble = False, None, None
            try:
                if isinstance(news, str):
                    mirrors[key] = Mirror(news)
                else:
                    mirrors[key].follow(news)
                is_in_step = True
                result = work(mirrors[key].game, *given)
            except ChitError as error:
                trouble = error
            except Exception as error:
                trouble = ChitError(bugs.for_players(error))
            pipe.send((is_in_step, result, trouble))


class _Worker:
    def __init__(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(theirs,), daemon=True)
        self.process.start()
        theirs.close()
        self.is_busy = False
        self.games: dict[str, tuple[Game, list[Entry]]] = {}
        """What it has a copy of, the most recently used last."""

    def run(self, key: str, game: Game, work: Callable[..., Any], given: tuple[Any, ...]) -> Any:
        was, known = self.games.pop(key, (None, []))
        moves = known if game is was else moves_of(game)
        news = update_from(known, moves) if was and game.has_same_start(was) else game.as_text()
        self.games = dict([*self.games.items()][1 - _GAMES_KEPT :])
        try:
            self._pipe.send(([*self.games, key], key, news, work, given))
            is_in_step, result, trouble = self._pipe.recv()
        except (EOFError, OSError):
            self.process.join()
            raise ChitError("The process that was working this out has been stopped.") from None
        if is_in_step:
            self.games[key] = game, moves
        if trouble:
            raise trouble
        return result


class Workers:
    """They are started as they are needed, and end when the server does."""

    def __init__(self) -> None:
        self._pools: dict[Role, list[_Worker]] = {role: [] for role in _MOST}
        self._change = Condition()
        self._is_closed = False

    def run(
        self,
        role: Role,
        key: str,
        work: Callable[Concatenate[Game, Given], Result],
        game: Game,
        *given: Given.args,
        **_: Given.kwargs,
    ) -> Result:
        """Gives `work(game, *given)`. The key names the game, from one move to the next."""
        with self._borrowed(role, key) as worker:
            result: Result = worker.run(key, game, work, given)
            return result

    @contextmanager
    def _borrowed(self, role: Role, key: str) -> Iterator[_Worker]:
        with self._change:
            while not (worker := self._free(role, key)):
                self._change.wait()
            worker.is_busy = True
        try:
            yield worker
        finally:
            with self._change:
                worker.is_busy = False
                self._change.notify_all()

    def _free(self, role: Role, key: str) -> _Worker | None:
        if self._is_closed:
            raise ChitError("The table is closed.")
        pool = self._pools[role] = [each for each in self._pools[role] if each.process.is_alive()]
        if idle := [each for each in pool if not each.is_busy]:
            return max(idle, key=lambda worker: key in worker.games)
        if len(pool) == _MOST[role]:
            return None
        pool.append(_Worker())
        return pool[-1]

    def close(self) -> None:
        with self._change:
            self._is_closed = True
            for worker in (each for pool in self._pools.values() for each in pool):
                worker.process.kill()
            self._change.notify_all()
