"""Tells people that it is their turn, through Apprise.

The addresses are the host's, and a player only picks a name, so no page can aim the server.
"""

import sys
from pathlib import Path
from threading import Thread

from chitlang.dsl.diagnostics import ChitError
from chitlang.dsl.loading.files import read_text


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

    def tell(self, name: str, title: str, words: str) -> None:
        def send() -> None:
            if not self._services.notify(words, title, body_format="text", tag=self._tag(name)):
                print(
                    f"{name} could not be told that it is their turn.", file=sys.stderr, flush=True
                )

        if name in self.names:
            Thread(target=send, daemon=True).start()
