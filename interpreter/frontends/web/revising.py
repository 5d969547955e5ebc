"""The modder's loop: notices edited rules, and replays a game under them."""

from contextlib import suppress
from itertools import zip_longest
from pathlib import Path

from attrs import frozen

from chitlang.dsl.diagnostics import ChitError
from chitlang.dsl.loading.files import RULESETS, shipped_games
from chitlang.dsl.loading.library import gather
from chitlang.interpreter import FaultError
from chitlang.interpreter.frontends.discretion import BROKEN, may_be_told
from chitlang.interpreter.frontends.web.seatings import Seating
from chitlang.interpreter.game import Game
from chitlang.interpreter.play import saves
from chitlang.interpreter.rules import load, replayed


class Watch:
    """Rule files are read again only when one in their folders has been written."""

    def __init__(self) -> None:
        self._seen: object = None
        self._differs = False

    def has_changed(self, game: Game, seating: Seating) -> bool:
        if not seating.game:
            return False
        rulebook = game.program.rulebook
        home = RULESETS / seating.game if seating.game in shipped_games() else Path(seating.game)
        folders = {home, home.parent, home / "mods", *(Path(mod).parent for mod in seating.mods)}
        with suppress(OSError):
            files = sorted(file for folder in folders for file in folder.glob("*.chit"))
            seen = id(rulebook), [(f, f.stat().st_mtime_ns, f.stat().st_size) for f in files]
            if seen != self._seen:
                try:
                    self._differs = gather(seating.game, seating.mods) != rulebook
                except ChitError:
                    self._differs = True
                self._seen = seen
        return self._differs


@frozen
class Revision:
    game: Game | None
    """As far as it could be replayed."""
    report: str


def revised(old: Game, seating: Seating, save: Path) -> Revision:
    """The report quotes only the public log, since the modder may be one of the players."""
    try:
        new, trouble = replayed(load(seating.game, seating.mods), saves.read(save), save, ChitError)
    except ChitError as error:
        return Revision(None, str(error))
    pairs = zip_longest(*((line.text for line in each.log()) for each in (old, new)))
    differing = next((pair for pair in pairs if pair[0] != pair[1]), None)
    report = "The whole game replays under the new rules."
    if trouble:
        is_fault = isinstance(trouble, FaultError)
        told = trouble if is_fault and may_be_told(new, [None]) else f"{BROKEN}."
        stop = f"\n\n{told}" if is_fault else " The next choice made is not open."
        last = "".join(f" after “{line.text}”" for line in new.log()[-1:]) or " at the start"
        report = f"The replay stops{last}.{stop}"
    if differing and (differing[1] or not trouble):
        was, now = (text or "(nothing)" for text in differing)
        report += f"\n\nThe first step that differs:\n  was: {was}\n  now: {now}"
    return Revision(new, report)
