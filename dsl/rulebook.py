"""The full text of the rules in force: what is checked, and what a save keeps."""

import re
from collections.abc import Collection
from typing import Literal

from attrs import evolve, frozen

from chitlang.dsl.source import Source, Span

Role = Literal["library", "game", "examples", "mod"]


@frozen
class Module:
    source: Source
    role: Role
    uses: tuple[str, ...]
    """The names of the sources that this one brings in."""
    depth: int = 0
    """1 for what the game is built on, 2 for what that is, and so on; -1 for a system's sample."""

    @property
    def rank(self) -> tuple[int, int, bool]:
        """Of two that change the same thing, the higher has the last word."""
        level = {"library": 0, "mod": 2}.get(self.role, 1)
        return level, -self.depth, self.role == "examples"


@frozen
class Rulebook:
    game: str
    modules: tuple[Module, ...]
    with_examples: bool = False
    """Play leaves them out, so that a broken example never stops a game."""

    def blanking(self, spans: Collection[Span]) -> "Rulebook":
        """The same, less some declarations. The rest keep their places in their files."""

        def blanked(source: Source) -> Source:
            text = source.text
            for span in (span for span in spans if span.source == source):
                gap = re.sub(r".", " ", span.text)
                text = text[: span.start] + gap + text[span.end :]
            return Source(source.name, text)

        return evolve(
            self, modules=tuple(evolve(m, source=blanked(m.source)) for m in self.modules)
        )
