"""What one link may see and do at its table."""

import json
from collections.abc import Callable
from hashlib import sha256
from typing import TypeVar

from chitlang.dsl.diagnostics import ChitError
from chitlang.interpreter import FaultError
from chitlang.interpreter.frontends.drawing import looks
from chitlang.interpreter.frontends.drawing.looks import Data
from chitlang.interpreter.frontends.web import views
from chitlang.interpreter.frontends.web.revising import Watch
from chitlang.interpreter.frontends.web.served_game import ServedGame
from chitlang.interpreter.game import Game
from chitlang.interpreter.play.history import Moment

Result = TypeVar("Result")


def fingerprint(data: object) -> str:
    return sha256(json.dumps(data).encode()).hexdigest()[:24]


class Visitor:
    """The holder of a key. The host plays all the people at a shared screen, or else watches."""

    def __init__(self, table: ServedGame, key: str) -> None:
        self.table, self._key = table, key
        self.is_host = key == table.seating.host_key
        self._watch = Watch()
        self._view: tuple[object, Data] = None, {}
        self._board: tuple[object, Data] = None, {}

    @property
    def seat(self) -> int | None:
        table = self.table
        if not self.is_host:
            return table.seating.seat_keys.index(self._key)
        if not table.seating.is_shared or self._next_at_screen is not None:
            return None
        return table.at_screen

    @property
    def _next_at_screen(self) -> int | None:
        table = self.table
        is_another = self.is_host and table.seating.is_shared and table.waits_for != table.at_screen
        return table.waits_for if is_another else None

    def discreetly(self, work: Callable[[], Result]) -> Result:
        """All that the holder asks goes through here, so that no fault tells them a secret."""
        try:
            return work()
        except FaultError as fault:
            raise self.table.told(fault, self.seat) from None

    def look(self) -> tuple[Game, int | None]:
        with self.table.lock:
            return self.table.game, self.seat

    def view(self) -> Data:
        """Its `mark` changes only with what is shown, so a secret choice leaves no trace in it."""
        table = self.table
        is_edited = self.is_host and self._watch.has_changed(table.game, table.seating)
        with table.lock:
            if self._view[0] == (key := (table.ticket, is_edited)):
                return self._view[1]
            game, seat = table.game, self.seat
            is_asked = seat is not None and seat == table.waits_for
            can_undo = table.can_undo(seat)
            view: Data = {
                "seat": seat,
                "who": table.seating.seats,
                "ticket": table.ticket if is_asked or can_undo else None,
                "can_undo": can_undo,
                "can_delegate": is_asked and table.is_setting_up,
                "habits": {} if seat is None else dict(table.seating.habits[seat]),
                "next_at_screen": self._next_at_screen,
                "links": self._links(),
                "book": f"/book/{table.seating.book_key}",
                "fault": str(table.told(table.fault, seat)) if table.fault else "",
                "is_edited": is_edited,
            }
        view["decision"] = (
            views.choices(game, game.decision) if is_asked and game.decision else None
        )
        view |= self._position(game, seat)
        view["mark"] = fingerprint(view)
        self._view = key, view
        return view

    def _links(self) -> dict[int, str]:
        seating = self.table.seating
        is_dealer = self.is_host and not seating.is_shared
        return {seat: seating.seat_keys[seat] for seat in self.table.people if is_dealer}

    def _position(self, game: Game, seat: int | None) -> Data:
        if self._board[0] != (key := (game.program, seat, looks.basis_of_board(game.sight(seat)))):
            board = looks.board(game.sight(seat), game.program)
            self._board = key, {**board, "mark": fingerprint(board)}
        return {**views.position(game, seat), "board": self._board[1]}

    def history(self, step: int) -> Data:
        """A finished game, at one of the moments when the seat's log grew."""
        game, seat = self.look()
        if not game.over:
            raise ChitError("A game can be stepped through once it is over.")
        stops = self._stops(game, seat)
        step = min(max(step, 0), len(stops) - 1)
        return {**self._position(game.at(stops[step]), seat), "step": step, "last": len(stops) - 1}

    def _stops(self, game: Game, seat: int | None) -> list[Moment]:
        moments = game.moment.recent(game.moment.number + 1)
        lines = {line.entry.number for line in game.sight(seat).lines()}
        stops, told = [moments[0]], 0
        for moment in moments[1:]:
            if lines.intersection(range(told + 1, moment.lines + 1)) or moment is moments[-1]:
                stops.append(moment)
            told = moment.lines
        return stops
