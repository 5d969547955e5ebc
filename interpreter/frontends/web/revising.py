"""The modder's loop: notices edited rules, and says what they would do to a game."""

from contextlib import suppress
from difflib import unified_diff
from hashlib import sha256
from pathlib import Path

from attrs import frozen

from chitlang.dsl.diagnostics import ChitError
from chitlang.dsl.loading.catalogue import shipped_home
from chitlang.dsl.loading.library import gather
from chitlang.dsl.rulebook import Rulebook
from chitlang.interpreter import FaultError
from chitlang.interpreter.frontends.discretion import BROKEN, as_told, may_be_told
from chitlang.interpreter.frontends.web.seatings import Seating
from chitlang.interpreter.game import Game
from chitlang.interpreter.play import saves
from chitlang.interpreter.play.amendments import remarks
from chitlang.interpreter.play.replaying import PartingError
from chitlang.interpreter.resuming import replayed
from chitlang.interpreter.rules import Rules


class Watch:
    """Rule files are read again only when one in their folders has been written."""

    def __init__(self) -> None:
        self._seen: object = None
        self._differs = False

    def has_changed(self, game: Game, seating: Seating) -> bool:
        if not seating.game:
            return False
        rulebook = game.program.rulebook
        home = shipped_home(seating.game) or Path(seating.game)
        folders = {home, home.parent, home / "mods", *(Path(mod).parent for mod in seating.mods)}
        folders |= {Path(m.source.name).parent for m in rulebook.modules if m.depth}
        with suppress(OSError):
            files = sorted(file for folder in folders for file in folder.glob("*.chit"))
            seen = id(rulebook), [(f, f.stat().st_mtime_ns, f.stat().st_size) for f in files]
            if seen != self._seen:
                try:
                    self._differs = gather(seating.game, seating.mods).modules != rulebook.modules
                except ChitError:
                    self._differs = True
                self._seen = seen
        return self._differs


def fingerprint(rules: Rules) -> str:
    sources = [
        (module.source.name, module.source.text) for module in rules.program.rulebook.modules
    ]
    return sha256(repr(sources).encode(errors="replace")).hexdigest()


def changes(old: Rulebook, new: Rulebook) -> str:
    """For those who are asked to agree. They could read all of it in the rulebook afterwards."""
    were, are = ({m.source.name: m.source.lines for m in each.modules} for each in (old, new))
    lines = (
        line
        for name in sorted(were | are)
        for line in unified_diff(
            were.get(name, []),
            are.get(name, []),
            Path(name).name,
            Path(name).name,
            n=1,
            lineterm="",
        )
    )
    return "\n".join(lines)


@frozen
class Revision:
    game: Game | None
    """None if it cannot be made."""
    report: str


def amended(old: Game, rules: Rules, save: Path) -> Revision:
    try:
        (game := old.clone()).amend(rules)
    except ChitError as error:
        return Revision(None, str(as_told(error, old, [None], save)))
    names = ", ".join(game.finishing) if may_be_told(game, [None]) else ""
    under_way = f"What is under way finishes as it began{f': {names}' * bool(names)}."
    report = (
        "All that has been played stays as it is.",
        under_way,
        remarks(old.program, game.program),
    )
    return Revision(game, " ".join(report).strip())


def played_again(old: Game, rules: Rules, save: Path) -> Revision:
    """The modder may be one of the players, so the report keeps the game's secrets."""
    try:
        new, trouble, _ = replayed(saves.read(save), save, rules)
    except ChitError as error:
        return Revision(None, f"It cannot be replayed{_cause(error, old)}")
    if not trouble:
        return Revision(new, "The whole game replays under the new rules.")
    last = "".join(f" after “{line.text}”" for line in new.log()[-1:]) or " at the start"
    return Revision(
        new, f"The replay stops{last}{_cause(trouble, old)}\n\nAll after that is played again."
    )


def _cause(error: ChitError, game: Game) -> str:
    if not may_be_told(game, [None]):
        return f". {BROKEN}." if isinstance(error, FaultError) else ": the next step differs."
    return f": {error.problem}" if isinstance(error, PartingError) else f".\n\n{error}"
