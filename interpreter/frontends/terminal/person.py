"""Reads a person's answers."""

import re
import sys
from enum import Enum, auto
from random import Random

from chitlang.dsl.diagnostics import ChitError
from chitlang.dsl.things import Thing
from chitlang.dsl.words import folded
from chitlang.interpreter.analysis.odds import NoContestError, Query, of_game
from chitlang.interpreter.frontends.corrections import Correction
from chitlang.interpreter.frontends.terminal.screen import HELP, Screen, located_labels
from chitlang.interpreter.game import Game
from chitlang.interpreter.play.decisions import Chance, Decision, Option, Outcome

_MOST_OUTCOMES_SHOWN, _LONGEST_NUMBER = 30, 10


class Wish(Enum):
    UNDO = auto()
    QUIT = auto()


_WISHES = {"undo": Wish.UNDO, "u": Wish.UNDO, "quit": Wish.QUIT, "q": Wish.QUIT}


class Person:
    def __init__(self, screen: Screen) -> None:
        self._screen = screen
        self._picked_ahead: list[Option] = []

    def read(self, prompt: str = "> ") -> str:
        return " ".join(self._line(prompt).lower().split())

    def _line(self, prompt: str = "> ") -> str:
        """The end of the input counts as quitting."""
        self._screen.console.print(prompt, end="", markup=False)
        line = sys.stdin.buffer.readline().decode(sys.stdin.encoding or "utf-8", errors="replace")
        if not line or not sys.stdin.isatty():
            self._screen.say(line.strip())
        return line.strip() if line else "quit"

    def decide(self, game: Game, decision: Decision) -> Option | Wish | Correction:
        ahead, self._picked_ahead = self._picked_ahead, []
        if ahead and ahead[0] in decision.options:
            self._picked_ahead = ahead[1:]
            return ahead[0]
        self._screen.decision(game, decision)
        while True:
            typed = " ".join((line := self._line()).lower().split())
            if typed in _WISHES:
                return _WISHES[typed]
            if correction := _correction(line, game, decision.player):
                return correction
            if typed == "all":
                self._screen.options(game, decision)
            elif not self._looked(game, decision, typed):
                if several := _several(typed, decision):
                    self._picked_ahead = several[1:]
                    return several[0]
                options = options_meant(typed, decision) or [
                    option
                    for option, label in located_labels(game, decision).items()
                    if typed and typed in re.findall(r"\w+", label.lower().rpartition(" at ")[2])
                ]
                if len(options) == 1:
                    return options[0]
                trouble = "That fits several options." if options else "That is not an option."
                last = len(decision.options)
                self._screen.say(
                    f"{trouble} Type a number from 1 to {last}, `why not {typed}`, or `help`."
                    if typed
                    else f"Type a number from 1 to {last}, or `help`."
                )

    def _looked(self, game: Game, decision: Decision, typed: str) -> bool:
        word, _, rest = typed.partition(" ")
        if word in ("help", "?", "referee"):
            self._screen.say(HELP)
        elif word.rstrip("?") == "why":
            try:
                self._screen.explanation(game.why(rest, decision.player))
            except ChitError as error:
                self._screen.say(str(error))
        elif word == "odds":
            after = options_meant(rest, decision) if rest else [None]
            try:
                if len(after) != 1:
                    raise ChitError("Type `odds`, or `odds` and an option's number.")
                self._screen.odds(of_game(game, decision.player, Query(), after[0]))
            except NoContestError:
                self._screen.say("No battle is under way, or starts at once with that option.")
            except ChitError as error:
                self._screen.say(str(error))
        elif typed == "log":
            self._screen.log(game.log(decision.player), is_numbered=True)
        elif typed == "map":
            self._screen.map(game, decision.player, self._screen.focus(game, decision))
        elif word != "map":
            return False
        elif place := _place_named(game, decision.player, rest):
            self._screen.place(game, decision.player, place)
        else:
            self._screen.say(f"There is no place `{rest}`.")
        return True

    def roll(self, game: Game, chance: Chance, random: Random) -> Outcome | Wish | Correction:
        labels = [outcome.label for outcome in chance.outcomes]
        listed = ", ".join(labels[:_MOST_OUTCOMES_SHOWN]) + ", ..." * (
            len(labels) > _MOST_OUTCOMES_SHOWN
        )
        if len({outcome.odds for outcome in chance.outcomes}) > 1:
            listed = ", ".join(f"{outcome.label} ({outcome.odds})" for outcome in chance.outcomes)
        ask = "Type its name" if chance.is_blind else f"Type one of: {listed}"
        self._screen.say(f"\n{chance.prompt or 'A chance'}. What came up?", "bold")
        while True:
            self._screen.say(f"{ask}. Enter leaves it to the computer.", "dim")
            typed = " ".join((line := self._line()).lower().split())
            if typed in _WISHES:
                return _WISHES[typed]
            if correction := _correction(line, game, None):
                return correction
            if not typed:
                return random.choices(chance.outcomes, [o.odds for o in chance.outcomes])[0]
            exact = [o for o in chance.outcomes if typed in (o.id.lower(), o.label.lower())]
            found = exact or [o for o in chance.outcomes if o.label.lower().startswith(typed)]
            if len(found) == 1:
                return found[0]


def _correction(line: str, game: Game, seat: int | None) -> Correction | None:
    word, _, rest = line.partition(" ")
    word, wanted = word.lower(), " ".join(rest.lower().split())
    if word == "referee" and wanted:
        return Correction(
            "edit", seat, re.sub(r'("(?:[^"\\]|\\.)*")|; *', lambda f: f[1] or "\n", rest)
        )
    if word != "undo" or not wanted:
        return None
    if wanted == "turn":
        return Correction("turn", seat)
    wanted, lines = wanted.removeprefix("to "), enumerate(game.log(seat))
    if wanted.isdecimal() and len(wanted) < _LONGEST_NUMBER:
        return Correction("line", seat, line=int(wanted) - 1)
    fitting = (number for number, each in lines if wanted in each.text.lower())
    return Correction("line", seat, line=max(fitting, default=-1))


def _several(typed: str, decision: Decision) -> list[Option]:
    words = typed.replace(",", " ").split()
    if len(words) < 2 or not all(word.isdigit() for word in words):
        return []
    meanings = [options_meant(word, decision) for word in words]
    return [each[0] for each in meanings] if all(len(each) == 1 for each in meanings) else []


def options_meant(typed: str, decision: Decision) -> list[Option]:
    options = decision.options
    if not typed:
        return [decision.default] if decision.default else []
    by_number = {str(number): option for number, option in enumerate(options, start=1)}
    if typed in by_number:
        return [by_number[typed]]
    named = [
        o for o in options if typed.lstrip("@") in (o.id.lower(), o.id.lower().partition(":")[2])
    ]
    if named or typed.isdigit():
        return named
    typed, labels = folded(typed), {option: folded(option.label) for option in options}
    starting = [option for option, label in labels.items() if label.startswith(typed)]
    return starting or [option for option, label in labels.items() if typed in label]


def _place_named(game: Game, seat: int, words: str) -> Thing | None:
    places = game.sight(seat).all_of("Place")
    exact = (place for place in places if place.name.lower() == words.lstrip("@"))
    return next(exact, None) or next((p for p in places if folded(words) in folded(p.title)), None)
