"""What people can do to a game outside its rules. With other people in it, all must agree."""

from contextlib import closing
from itertools import count
from pathlib import Path
from typing import Literal

from attrs import frozen

from chitlang.interpreter.game import Game
from chitlang.interpreter.play.files import unused_save


@frozen
class Correction:
    sort: Literal["edit", "turn", "line"]
    seat: int | None
    """Who asks for it. None is a referee, who sees what an onlooker does."""
    text: str = ""
    line: int = 0
    """In that seat's log."""

    def told_to(self, game: Game, reader: int | None, is_alone: bool) -> str:
        """Raises ChitError if it makes no sense. An edit is not tried, since that could tell."""
        if self.sort != "edit":
            return _going_back(self._earlier(game), game)
        edit = game.checked_edit(self.text, self._by(is_alone))
        return edit.told_to(game.moment_of(None).state, game.sight(reader).viewer)

    def made(self, game: Game, is_alone: bool) -> Game:
        if self.sort == "edit":
            (edited := game.clone()).referee(self.text, self._by(is_alone))
            return edited
        earlier = self._earlier(game)
        if not is_alone:
            earlier.note(_going_back(earlier, game))
        return earlier

    def _by(self, is_alone: bool) -> list[int]:
        return [] if is_alone or self.seat is None else [self.seat]

    def _earlier(self, game: Game) -> Game:
        if self.sort == "line":
            return game.before_line(self.line, self.seat)
        return game.before_turn(range(game.players) if self.seat is None else [self.seat])


def _going_back(earlier: Game, game: Game) -> str:
    lost = game.log()[len(earlier.log()) :]
    where = "".join(f" to before “{line.text}”" for line in lost[:1])
    return f"Referee: play goes back{where or ' a little'}"


def keep_copy(game: Game, seats: list[str], save: Path) -> Path:
    """Of a game that is about to go back, so that what was played is not lost."""
    names = (save.with_name(f"{save.stem}-before-{number}.json") for number in count(1))
    with closing(next(filter(None, map(unused_save, names)))) as file:
        file.write(game.as_text(seats))
    return file.path
