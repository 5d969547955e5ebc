"""What a person at the terminal is shown."""

from collections.abc import Iterable, Sequence

from rich.columns import Columns
from rich.console import Console
from rich.text import Text

from chitlang.dsl.diagnostics import printable
from chitlang.dsl.things import Thing
from chitlang.interpreter import LogLine
from chitlang.interpreter.analysis.odds import Odds
from chitlang.interpreter.explaining.answers import Explanation, Reference
from chitlang.interpreter.frontends.terminal import maps
from chitlang.interpreter.game import Game
from chitlang.interpreter.play.decisions import Decision, Option

_MOST_OPTIONS_SHOWN = 24
HELP = """\
Type an option's number, a place's number or name, or the start of an option's words.
  Enter        take the option marked with a star
  2 5 7        pick several things, one after another
  all          list every option
  map          the map, with its key
  map PLACE    the map round a place, and what is there
  log          all that has happened
  why not X    the rules that keep a place or a piece from being an option
  why WORDS    what led to that line of the log, and how its numbers came about
  why NAME X   how a value or a permission is worked out for a thing
  why ways E   every way into an event of the rules, and what each is exempt from
  odds         how the battle under way may end; `odds 3` for what option 3 would start
  undo         take back your last answer
  undo turn    go back to the start of your turn
  undo to 37   go back to before that line of the log; words from the line will do too
  referee X    mend the position with a line of the rules' language: referee knight.place = @0304
  quit         stop for now; the game is already saved"""


def located_labels(game: Game, decision: Decision) -> dict[Option, str]:
    """Where the options are pieces in different places, each says where it is."""
    sight, places = game.sight(decision.player), {}
    for option in decision.options:
        subject = decision.subject_of(option)
        if isinstance(subject, Thing) and "Place" not in subject.kinds:
            places[option] = "".join(sight.text("title", p) for p in sight.places_of(subject)[:1])
    if len(set(places.values())) < 2:
        places = {}
    return {
        option: option.label + f" at {place}" * (place not in option.label)
        for option in decision.options
        for place in [places.get(option, "")]
    }


class Screen:
    def __init__(self, console: Console) -> None:
        self.console = console
        self._last_map: list[Text] = []

    def say(self, words: str, style: str = "") -> None:
        self.console.print(Text(printable(words), style), soft_wrap=True)

    def log(self, lines: Iterable[LogLine], is_numbered: bool = False) -> None:
        for number, (text, citation) in enumerate(lines, start=1):
            cited = f"  [{citation}]" if citation else ""
            line = Text.assemble(
                (f"{number:>3} " * is_numbered, "dim"), printable(text), (cited, "dim")
            )
            self.console.print(line, soft_wrap=not self.console.is_terminal)

    def explanation(self, answer: Explanation) -> None:
        for line, is_reference in answer.lines():
            self.say(line, "dim" if is_reference else "")

    def rules(self, lead: str, rules: Iterable[Reference]) -> None:
        for rule in rules:
            self.say(f"{lead} {rule}" + f": {rule.summary}" * bool(rule.summary))

    def odds(self, odds: Odds) -> None:
        for name, share in odds.outcomes.items():
            self.say(f"{float(share):6.1%}  {name}: {odds.figure(name)}")
        if odds.samples:
            self.say(f"{'':6}  Anything else: at most {odds.anything_else}%")
        self.say(odds.method, "dim")

    def forget_map(self) -> None:
        self._last_map = []

    def decision(self, game: Game, decision: Decision) -> None:
        sight = game.sight(decision.player)
        assert sight.viewer
        focus = self.focus(game, decision)
        lines = maps.draw(sight, focus, self.console.width)
        is_news = len(set(focus)) > 1 or not (self._last_map and sight.all_of("Cell"))
        if lines and is_news and lines != self._last_map:
            self._board(game, decision.player, lines)
        self.console.print()
        if hand := sight.tray(sight.viewer):
            self.say(f"Your hand: {sight.say(tuple(hand))}")
        who = maps.tinted(sight, sight.viewer)
        self.console.print(Text.assemble(who, ": ", (printable(decision.prompt), "bold")))
        self.options(game, decision, _MOST_OPTIONS_SHOWN)

    def focus(self, game: Game, decision: Decision) -> list[Thing]:
        """The places on the board that a decision is about."""
        sight = game.sight(decision.player)
        subjects = map(decision.subject_of, decision.options)
        places = (place for subject in subjects for place in sight.places_of(subject))
        return [place for place in places if place.printed["neighbours"]]

    def options(self, game: Game, decision: Decision, most: int | None = None) -> None:
        numbered = list(enumerate(decision.options, start=1))
        default, total = decision.default, len(numbered)
        if most and total > most:
            numbered = [(n, o) for n, o in numbered if n < most or n == total or o == default]
        labels = located_labels(game, decision)
        entries = [
            Text(f"{number:>3}{'*' if option == default else ' '} {printable(labels[option])}")
            for number, option in numbered
        ]
        self.console.print(Columns(entries, column_first=True, padding=(0, 2)))
        if len(numbered) < total:
            self.say(
                f"     and {total - len(numbered)} more: type a place's number, or `all`", "dim"
            )

    def map(self, game: Game, seat: int | None, focus: Sequence[Thing], key: bool = True) -> None:
        sight = game.sight(seat)
        self._board(game, seat, maps.draw(sight, focus, self.console.width, whole=True))
        if key and (legend := sight.words("legend")):
            self.console.print(Text(legend, "dim"))

    def place(self, game: Game, seat: int | None, place: Thing) -> None:
        if "Cell" in place.kinds:
            self.map(game, seat, [place], key=False)
        self.console.print(maps.describe(game.sight(seat), place))

    def _board(self, game: Game, seat: int | None, lines: list[Text]) -> None:
        sight = game.sight(seat)
        self._last_map = lines
        captions = [
            Text.assemble(maps.tinted(sight, player), f" ({caption})")
            for player in sight.all_of("Player")
            if (caption := sight.text("caption", player))
        ]
        self.console.print()
        for line in (Text(sight.words("headline"), "bold"), Text("  ").join(captions), *lines):
            if line:
                self.console.print(line)

    def result(self, game: Game) -> None:
        sight = game.sight(None)
        players = sight.all_of("Player")
        names = " and ".join(sight.text("title", players[seat]) for seat in game.winners)
        self.say(f"The game is won by {names}." if names else "The game is a draw.", "bold")
        if game.state.payoffs:
            titles = (sight.text("title", player) for player in players)
            self.say(f"Payoffs: {', '.join(map('{} {}'.format, titles, game.payoffs))}.")
