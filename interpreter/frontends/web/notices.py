"""Tells people that it is their turn, through Apprise.

The addresses are the host's, and a player only picks a name, so no page can aim the server.
"""

import sys
from pathlib import Path
from threading import Thread

from chitlang.dsl.diagnostics import ChitError
from chitlang.dsl.loading.files import read_text
from chitlang.interpreter.frontends.web.seatings import Seating
from chitlang.interpreter.game import Game


class Notifier:
    def __init__(self, file: Path) -> None:
        try:
            import apprise
        except ImportError:
            raise ChitError("--notify needs Apprise: pip install 'chitlang[notify]'") from None
        self._services = apprise.Apprise()
        self.names: list[str] = []
        try:
            lines = read_text(file).splitlines()
        except OSError as error:
            raise ChitError(f"Cannot read `{file}`: {error.strerror}.") from None
        for number, line in enumerate(map(str.strip, lines), start=1):
            if not line or line.startswith("#"):
                continue
            name, _, address = map(str.strip, line.partition("="))
            self.names += [name] * (name not in self.names)
            if "://" in name or not self._services.add(address, tag=self._tag(name)):
                example = "Anna = ntfy://some-topic"
                raise ChitError(
                    f"Line {number} of `{file}` is not a name and an address, as in: {example}"
                )

    def _tag(self, name: str) -> str:
        """Apprise gives `all`, commas and spaces meanings of their own."""
        return f"name{self.names.index(name)}"

    def tell_of_turns(
        self, game: Game, seating: Seating, waiting: list[int], by: int | None
    ) -> bool:
        """Once, when the game comes to wait for someone. Gives whether the seating has changed."""
        proposal, has_changed = seating.proposal, False
        wanted = seating.people if game.over else proposal.needs if proposal else waiting
        for seat in seating.people if wanted else ():
            wishes = seating.wishes[seat]
            if seat in wanted and seat != by and not wishes.is_told:
                sight = game.sight(None)
                name = sight.text("title", sight.all_of("Player")[seat])
                news = "you are asked to agree to a change" if proposal else "it is your turn"
                words = f"{name}: {'the game is over' if game.over else news}."
                self._tell(wishes.contact, game.title, words)
            has_changed |= wishes.is_told != (seat in wanted)
            wishes.is_told = seat in wanted
        return has_changed

    def _tell(self, name: str, title: str, words: str) -> None:
        def send() -> None:
            if not self._services.notify(words, title, body_format="text", tag=self._tag(name)):
                print(
                    f"{name} could not be told that it is their turn.", file=sys.stderr, flush=True
                )

        if name in self.names:
            Thread(target=send, daemon=True).start()
