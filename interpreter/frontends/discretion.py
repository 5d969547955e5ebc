"""What people are told of a fault, whose details could give away a secret."""

from collections.abc import Iterable
from pathlib import Path

from chitlang.interpreter import ChitError, FaultError, Game, RefusedError
from chitlang.interpreter.play import files

BROKEN = "The rules broke down here. How they did could give away a secret"


def may_be_told(game: Game, readers: Iterable[int | None]) -> bool:
    """None is an onlooker, who knows only what every player knows."""
    seats = {
        each for reader in readers for each in (range(game.players) if reader is None else [reader])
    }
    try:
        return all(map(game.knows_all, seats))
    except FaultError:
        return False


def as_told(error: ChitError, game: Game, readers: Iterable[int | None], save: Path) -> ChitError:
    """The details are kept beside the save, whose holder can read every secret in any case."""
    if not isinstance(error, FaultError | RefusedError) or may_be_told(game, readers):
        return error
    if isinstance(error, RefusedError):
        return ChitError(error.reason)
    files.write_private(file := save.with_name(f"{save.stem}-fault.txt"), f"{error}\n".encode())
    return ChitError(f"{BROKEN}, so that is kept in {file.name}, beside the game's save.")
