"""The games on offer, the saves that can be resumed, and the tables in play.

A browser names things only from these lists. It never gives a path.
"""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from threading import Lock
from typing import Any

from attrs import Factory, frozen

from chitlang.dsl.diagnostics import ChitError
from chitlang.dsl.loading.catalogue import shipped_games, shipped_mods
from chitlang.dsl.loading.files import RULESETS
from chitlang.interpreter.bots import DEFAULT_BOT, HUMAN, is_seat
from chitlang.interpreter.frontends.web import listings, seatings
from chitlang.interpreter.frontends.web.notices import Notifier
from chitlang.interpreter.frontends.web.seatings import REFEREE, Seating
from chitlang.interpreter.frontends.web.served_game import ServedGame
from chitlang.interpreter.frontends.web.workers import Workers
from chitlang.interpreter.game import Game
from chitlang.interpreter.play import files, saves
from chitlang.interpreter.resuming import replayed
from chitlang.interpreter.rules import load

_SAVES_LISTED, DELETED = 20, "deleted"


@frozen
class Order:
    """A new game, as the start page asks for it."""

    game: str
    scenario: str
    seats: list[str]
    mods: list[str] = Factory(list)
    options: dict[str, str] = Factory(dict)
    is_shared: bool = True
    has_referee: bool = False


class Hall:
    def __init__(
        self,
        folder: Path,
        game: str | None = None,
        mods: Sequence[str] = (),
        pace: float = 0,
        seed: int | None = None,
        notifier: Notifier | None = None,
    ) -> None:
        """A game and mods that the command line names come first, and are ticked."""
        self._folder, self._pace, self._seed, self._notifier = folder, pace, seed, notifier
        largest_first = sorted(shipped_games(), key=lambda n: -len([*(RULESETS / n).glob("*")]))
        self._games = {name: name for name in largest_first}
        self._own_game, self._own_mods = "", {Path(mod).stem: _place_of(mod) for mod in mods}
        if game:
            self._own_game = load(game, mods).program.rulebook.game
            others = {name: name for name in self._games if name != self._own_game}
            self._games = {
                self._own_game: game if game in self._games else _place_of(game),
                **others,
            }
        self._tables: dict[Path, ServedGame] = {}
        self._opening: dict[Path, Lock] = {}
        self._lock, self._workers = Lock(), Workers()

    def _mods_of(self, game: str) -> dict[str, str]:
        own = self._own_mods if game == self._own_game else {}
        return {name: name for name in shipped_mods(game) if self._games[game] == game} | own

    def _rules(self, game: str, mods: Sequence[str]) -> tuple[str, list[str]]:
        if game not in self._games or not set(mods) <= self._mods_of(game).keys():
            raise ChitError("There is no such game or mod here.")
        return self._games[game], [self._mods_of(game)[mod] for mod in mods]

    def contents(self) -> dict[str, Any]:
        games = [{"name": name, "mods": self._offered_mods(name)} for name in self._games]
        return {"games": games, "saves": [*filter(None, map(listings.of_save, self._saves()))]}

    def _offered_mods(self, game: str) -> list[dict[str, Any]]:
        titles, ticked = shipped_mods(game), self._own_mods if game == self._own_game else {}
        return [
            {"name": mod, "title": titles.get(mod, mod), "is_on": mod in ticked}
            for mod in self._mods_of(game)
        ]

    def _saves(self) -> list[Path]:
        found = sorted(self._folder.glob("*.json"), key=lambda file: -file.stat().st_mtime)
        return found[:_SAVES_LISTED]

    def describe(self, game: str, mods: Sequence[str]) -> dict[str, Any]:
        return listings.of_rules(load(*self._rules(game, mods)))

    def start(self, order: Order) -> ServedGame:
        source, mods = self._rules(order.game, order.mods)
        if not all(map(is_seat, order.seats)):
            raise ChitError("A seat is for a person or one of the computer players.")
        game = load(source, mods).start(order.scenario, len(order.seats), self._seed, order.options)
        seating = Seating(order.seats, order.is_shared, source, mods).with_new_keys()
        if order.has_referee and not order.is_shared:
            seating.has_referee = True
            seating.invite(REFEREE)
        return self._seat(game, seating, files.new_save(self._folder, order.game))

    def _listed(self, name: str) -> Path:
        for file in (each for each in self._saves() if each.name == name):
            return file
        raise ChitError("There is no such saved game.")

    def resume_listed(self, name: str) -> ServedGame:
        return self.resume(self._listed(name))

    def delete(self, name: str) -> None:
        """It is only moved aside, so that a slip loses nothing."""
        file = self._listed(name)
        if table := self._tables.pop(file.resolve(), None):
            table.close()
        with files.held(file):
            kept = files.claim_numbered(self._folder / DELETED, file.stem, file.suffix)
            try:
                file.replace(kept)
                if (seating := seatings.beside(file)).exists():
                    seating.replace(seatings.beside(kept))
            except OSError as error:
                raise ChitError(f"Cannot move `{name}`: {error.strerror}.") from None

    def resume(self, file: Path) -> ServedGame:
        with self._lock:
            opening = self._opening.setdefault(file := file.resolve(), Lock())
        with opening, ExitStack() as on_failure:
            if table := self._tables.get(file):
                return table
            held = on_failure.enter_context(files.held(file))
            saved = saves.read(file)
            if saved.setup.dice == "manual":
                raise ChitError("This game uses real dice, so it goes on only with `chit resume`.")
            game, fault, _ = replayed(saved, file)
            seats = [who if is_seat(who) else DEFAULT_BOT for who in saved.seats] or [HUMAN]
            seats = (seats + [DEFAULT_BOT] * game.players)[: game.players]
            seating = seatings.read(file)
            if not seating or len(seating.seats) != game.players:
                seating = Seating(seats, is_shared=True)
            if fault:  # Going on from before it must not write over the record of it.
                return self._seat(game, seating, files.new_save(self._folder, saved.setup.game))
            table = self._seat(game, seating, held)
            on_failure.pop_all()
            return table

    def _seat(self, game: Game, seating: Seating, file: files.SaveFile) -> ServedGame:
        table = ServedGame(game, seating, file, self._pace, self._notifier, self._workers)
        self._tables[file.path.resolve()] = table
        return table

    def find(self, is_wanted: Callable[[Seating], bool]) -> ServedGame | None:
        """After a restart, a link wakes its table from the save."""
        for table in list(self._tables.values()):
            if is_wanted(table.seating):
                return table
        for file in self._folder.glob("*.json"):
            if (seating := seatings.read(file)) and is_wanted(seating):
                return self.resume(file)
        return None

    def close(self) -> None:
        for table in list(self._tables.values()):
            table.close()
        self._workers.close()


def _place_of(name: str) -> str:
    """A file is remembered by its full path, since the next server may start elsewhere."""
    return str(Path(name).resolve()) if Path(name).exists() else name
