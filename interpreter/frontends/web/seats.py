"""What one link may see and do at its table."""

import json
from collections.abc import Callable
from hashlib import sha256
from typing import TypeVar

from chitlang.interpreter import FaultError
from chitlang.interpreter.frontends.drawing import looks
from chitlang.interpreter.frontends.drawing.looks import Data
from chitlang.interpreter.frontends.web import choices, proposals, standing_orders, views
from chitlang.interpreter.frontends.web.revising import Watch
from chitlang.interpreter.frontends.web.seatings import REFEREE
from chitlang.interpreter.frontends.web.served_game import ServedGame
from chitlang.interpreter.game import Game

Result = TypeVar("Result")


def fingerprint(data: object) -> str:
    return sha256(json.dumps(data).encode()).hexdigest()[:24]


class Visitor:
    """The holder of a key. The host plays all the people at a shared screen, or else watches."""

    def __init__(self, table: ServedGame, key: str) -> None:
        self.table, self._key, seating = table, key, table.seating
        self.is_host, self.is_referee = key == seating.host_key, key == seating.referee_key
        self.is_screen = self.is_host and seating.is_shared
        self.can_sit = not seating.is_shared and key in (seating.host_key, seating.invitation_key)
        self._watch = Watch()
        self._view: tuple[object, Data] = None, {}
        self._layers: dict[int | None, looks.Layers] = {}
        self._board: tuple[Data, Data] = {}, {}
        self._log = views.Log()

    @property
    def seat(self) -> int | None:
        table, keys = self.table, self.table.seating.seat_keys
        if self.is_screen:
            return table.at_screen if self._next_at_screen is None else None
        return keys.index(self._key) if self._key in keys else None

    @property
    def _next_at_screen(self) -> int | None:
        table = self.table
        is_another = self.is_screen and table.waiting and table.at_screen not in table.waiting
        return table.waiting[0] if is_another else None

    @property
    def edits_rules(self) -> bool:
        """The host may do so from their own seat."""
        seating = self.table.seating
        is_host = self.is_host or (self.seat is not None and self.seat == seating.host_seat)
        return is_host and bool(seating.game)

    @property
    def can_correct(self) -> bool:
        return self.is_referee or self.seat is not None

    @property
    def lines_read(self) -> int | None:
        return None if (seat := self.seat) is None else self.table.seating.wishes[seat].lines_read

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
        is_edited = self.edits_rules and self._watch.has_changed(table.game, table.seating)
        with table.lock:
            if self._view[0] == (key := (table.version, is_edited)):
                return self._view[1]
            game, seat, seating = table.game, self.seat, table.seating
            proposal, (verdict, lines) = seating.proposal, seating.verdict
            is_asked = seat in table.waiting and not proposal
            view: Data = {
                "seat": seat,
                "who": seating.seats,
                "ticket": table.ticket(seat) if self._has_ticket else None,
                "can_undo": table.can_undo(seat),
                "can_correct": self.can_correct,
                "can_delegate": is_asked and game.sight(None).is_setting_up(),
                "needs_agreement": not self.is_referee and len(table.people) > 1,
                "habits": {} if seat is None else dict(seating.habits[seat]),
                "wishes": self._wishes(),
                "next_at_screen": self._next_at_screen,
                "invitation": self._invitation(),
                "is_screen": self.is_screen,
                "is_referee": self.is_referee,
                "has_referee": seating.has_referee,
                "proposal": proposal and proposals.as_shown(table, proposal, seat),
                "verdict": verdict if verdict and lines == len(game.log()) else "",
                "seed_hash": game.seed_hash,
                "book": f"book/{seating.book_key}",
                "fault": str(table.told(table.fault, seat)) if table.fault else "",
                "is_edited": is_edited,
            }
            drafts = table.drafts(seat) if is_asked and seat is not None else None
        try:
            with table.lock:
                decision = drafts and choices.as_shown(drafts.filled_in([]), drafts)
            view |= {"decision": decision, **self._position(game, seat)}
        except FaultError as fault:
            # Nothing can be drawn, but new rules or an edit can still get the game going.
            told = str(table.told(fault, seat))
            view |= {"decision": None, **views.no_position(game), "fault": told}
        board, log = view["board"], view["log"]
        view["mark"] = fingerprint(
            [{**view, "board": board and board["mark"], "log": log[-1:]}, len(log)]
        )
        self._view = key, view
        return view

    @property
    def _has_ticket(self) -> bool:
        """A ticket changes with every move, and so would count another player's secret ones."""
        return self.seat in self.table.waiting or self.table.can_undo(self.seat)

    def _wishes(self) -> Data | None:
        table, seat = self.table, self.seat
        if seat is None:
            return None
        wishes, is_apart = table.seating.wishes[seat], not table.seating.is_shared
        return {
            "asks_all": wishes.asks_all if table.game.program.has_guidance else None,
            "is_away": wishes.is_away,
            "kept_back": wishes.kept_back,
            "sorts": standing_orders.sorts_of_choice(table.game) if is_apart else {},
            "contact": wishes.contact,
            "contacts": table.notifier.names if table.notifier and is_apart else [],
        }

    def _invitation(self) -> Data | None:
        seating = self.table.seating
        places = self.table.people + [REFEREE] * seating.has_referee
        taken = [each for each in places if each not in seating.vacant and self.is_host]
        shown = {"key": seating.invitation_key, "vacant": [*seating.vacant], "taken": taken}
        is_hosts = self.seat is not None and self.seat == seating.host_seat
        return {**shown, "can_sit": self.can_sit} if self.can_sit or is_hosts else None

    def _position(self, game: Game, seat: int | None) -> Data:
        board = looks.board(game.sight(seat), game.program, self._layers.setdefault(seat, {}))
        if board != (known := self._board)[0]:
            known = self._board = board, {**board, "mark": fingerprint(board)}
        log = self._log.lines(game.sight(seat))
        return {**views.position(game, seat), "board": known[1], "log": log}

    def history(self, step: int | None, line: int) -> Data:
        """The game at one of the moments when the seat's log grew; or just before a line of it."""
        game, seat = self.look()
        stops, lines = views.stops(game, seat), game.sight(seat).lines()
        if step is None:
            number = lines[line].entry.number if line in range(len(lines)) else 0
            step = sum(each.lines < number for each in stops) - 1
        step = min(max(step, 0), len(stops) - 1)
        position = self._position(game.at(stops[step]), seat)
        return {**position, "log": len(position["log"]), "step": step, "last": len(stops) - 1}
