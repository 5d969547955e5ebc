"""The game as one player, or an onlooker, sees it."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from chitlang.dsl.things import Field, Thing
from chitlang.dsl.values import Value
from chitlang.interpreter.compiler.engine import engine_of
from chitlang.interpreter.compiler.python.writing import Mode
from chitlang.interpreter.play.battles import battle_among
from chitlang.interpreter.play.blame import Blaming
from chitlang.interpreter.play.turns import turn_among
from chitlang.interpreter.runtime.records import LogEntry
from chitlang.interpreter.runtime.state import State, by_order
from chitlang.interpreter.runtime.text import phrase, read_entries, steps_in
from chitlang.interpreter.runtime.viewpoint import Item, Overview, Viewpoint
from chitlang.interpreter.runtime.walking import things_in

_DISGUISES = {"title": "disguise", "colour": "disguise_colour"}
_SEAT_COLOURS = ("#c8432f", "#3a72b8", "#e0b020", "#3f9a57", "#8e5bb0", "#e07f28", "#45b0b8")


class Line(NamedTuple):
    """A line of one seat's log."""

    text: str
    entry: LogEntry


class Sight:
    def __init__(self, state: State, seat: int | None) -> None:
        self._state = state.scratch()
        if (engine := engine_of(state)).mode is Mode.EXPLAINING:
            self._state.engine, self._state.probe = engine.in_mode(Mode.PLAIN), None
        self.engine, self._seat = engine, seat
        self.program = engine.program
        self._fields = engine.program.fields
        self.viewer = None if seat is None else state.members("Player")[seat]
        self._viewpoint = Viewpoint(self._state, self.viewer)

    def _running(self) -> Blaming:
        self._state.top_up()
        return Blaming(self._state)

    def _ask(self, name: str, *arguments: Value) -> Any:
        with self._running() as state:
            return state.engine.function(name)(state, 0, *arguments)

    def sees(self, thing: Thing) -> bool:
        if thing.kinds.isdisjoint(self.engine.concealable):
            return True
        with self._running():
            return self._viewpoint.sees(thing)

    def hides(self, value: object) -> bool:
        with self._running():
            return self._viewpoint.hides(value)

    def confuses(self, one: Value, other: Value) -> bool:
        """Whether two values hold hidden things, and look alike."""
        return self.hides(one) and self.impression(one) == self.impression(other)

    def impression(self, value: Value) -> object:
        """All that the seat can tell of a value."""
        with self._running():
            look = self._viewpoint.look(value)
        return look, self.say(value)

    def sees_field(self, field: Field, thing: Thing | None) -> bool:
        if not field.is_secret:
            return True
        with self._running():
            return self._viewpoint.sees_field(field, thing)

    def all_of(self, kind: str) -> list[Thing]:
        return [thing for thing in self._state.members(kind) if self.sees(thing)]

    def named(self, name: str) -> Thing | None:
        """Only if it can be seen."""
        made = (each for each in (*self._state.players, *self._state.made) if each.name == name)
        thing = self.program.things.get(name) or next(made, None)
        return thing if thing and thing not in self._state.gone and self.sees(thing) else None

    def is_held(self, thing: Thing) -> bool:
        """Whether it is of a kind that lies in places or hands, as a counter or a card does."""
        return any(field.listing and field.kind in thing.type.kinds for field in self._fields)

    def hidden(self) -> list[Thing]:
        with self._running():
            return self._viewpoint.hidden()

    def unseen_fields(self) -> list[tuple[Field, Thing | None]]:
        return [
            (field, thing)
            for field in self.engine.secret_fields
            for thing in (self._state.members(field.kind.name) if field.kind else [None])
            if not self.sees_field(field, thing)
        ]

    def text(self, question: str, thing: Thing) -> str:
        """A thing's title, caption, symbol or colour. A hidden thing has only its disguise."""
        if not self.sees(thing):
            return str(self._ask(_DISGUISES[question], thing)) if question in _DISGUISES else ""
        return self._masked(self._ask(question, thing))

    def look(self, question: str, *given: Thing | int | str) -> Any:
        """Any other answer about visible things, as plain data."""
        return None if self.hides(given) else self._plain(self._ask(question, *given))

    def listing(self, question: str, *given: Thing | int) -> Sequence[Thing]:
        """An answer that is a list of things. Show each only through `text`."""
        return self._arranged(self._ask(question, *given))

    def battle(self, line: Line | None = None) -> Thing | None:
        """The one that is under way now, or that was when a line was logged."""
        with self._running() as state:
            found = battle_among(state, (line.entry if line else state).causes)
        return found[1] if found and self.sees(found[1]) else None

    def is_setting_up(self) -> bool:
        """The game has a sequence of play, and it has not begun."""
        has_sequence = any(each.steps for each in self.program.occasions.values())
        return has_sequence and not self.steps() and self._state.winners is None

    def ahead(self) -> list[str]:
        """The players who would win now. Until all is set up, the rules may be unable to say."""
        is_asked = self.program.has_guidance and not self.is_setting_up()
        return self.look("players_ahead") if is_asked else []

    def charts(self) -> dict[str, list[list[str]]]:
        is_asked = self.program.has_guidance and not self.is_setting_up()
        titles = self.look("charts") if is_asked else []
        return {title: self.look("chart_rows", title) for title in titles}

    def turn(self, line: Line | None = None) -> str:
        """The player, or the nation or the like, whose turn it is, or was at a line."""
        subject = turn_among(self._state, (line.entry if line else self._state).causes)
        return self.text("title", subject) if subject else ""

    def words(self, question: str, *texts: str) -> str:
        """An answer that is about no thing, such as the headline."""
        return self._masked(self._ask(question, *texts))

    def lines(self) -> list[Line]:
        return [Line(*line) for line in read_entries(self._state.log, self._seat)][::-1]

    def steps(self, line: Line | None = None) -> list[str]:
        """The steps under way now, or when a line was logged, in words and outermost first."""
        steps = steps_in(self._state, (line.entry if line else self._state).causes)
        return list(map(self.engine.program.in_words, steps))

    def basis(self, *questions: str) -> list[object]:
        """While this stays equal, and the same things are hidden, so do these answers."""
        return list(map(self._state.part, self.engine.read_by(*questions)))

    def appearance(self) -> dict[str, str]:
        """All that a front end could print, of the things that are not as they were declared."""
        looks = {name: self.words(name) for name in ("headline", "legend")}
        questions = ["caption", "symbol", "colour", "pictures", "face_text", "is_flipped"]
        questions += ["image_of"] * self.program.has_art
        if self.program.has_guidance:
            questions += ["card_text", "caution"]
            looks |= {"how_to_win": self.words("how_to_win"), "players_ahead": str(self.ahead())}
            looks["charts"] = str(self.charts())
            looks["briefing"] = str(self.viewer and self.look("briefing", self.viewer))
            for side in (1, 2) if (battle := self.battle()) else ():
                for question in ("side_members", "side_caption"):
                    looks[f"{question}({side})"] = str(battle and self.look(question, battle, side))
        for thing in self._notable():
            for question in questions:
                looks[f"{question}({thing.name})"] = str(self.look(question, thing))
        return looks

    def say(self, value: Value) -> str:
        with self._running() as state:
            return self._viewpoint.text(phrase(state, 0, value))

    def _masked(self, text: str) -> str:
        with self._running():
            return self._viewpoint.text(text)

    def _arranged(self, items: Sequence[Item]) -> Sequence[Item]:
        with self._running():
            return self._viewpoint.arranged(items)

    def places_of(self, value: Value) -> list[Thing]:
        """The places that a value is, or that the things in it lie in."""
        links = [field for field in self._fields if field.listing]
        things = self._arranged(things_in(value))
        cells = ((f, t) for t in things for f in links if f.kind in t.type.kinds)
        holders = (self._state.read(*cell) for cell in cells if self.sees_field(*cell))

        def places(candidates: Iterable[Thing | None]) -> list[Thing]:
            return [
                each for each in candidates if each and "Place" in each.kinds and self.sees(each)
            ]

        return places(things) or places(holders)

    def holders(self) -> list[Thing]:
        """Everything visible that has something stacked or listed in it."""
        found = {t for f in self._fields if f.listed for t in self._with(f)} - self._state.gone
        return [holder for holder in sorted(found, key=by_order) if self.sees(holder)]

    def contents(self, holder: Thing) -> list[Thing]:
        """What is stacked or listed in a place. Show each only through `text`."""
        listings = (field for field in self._fields if field.listed)
        return [thing for field in listings for thing in self._listed(field, holder)]

    def tray(self, holder: Thing) -> list[Thing]:
        """What is laid out beside the map, such as a hand. Show each only through `text`."""
        return [thing for thing in self.contents(holder) if self._ask("tray_shows", holder, thing)]

    def colour(self, thing: Thing) -> str:
        """Where the rules give none, each seat has one, and a thing has its holder's."""
        if colour := self.text("colour", thing):
            return colour
        player = self.player_of(thing)
        if not player:
            return ""
        usual = _SEAT_COLOURS[(player.printed["seat"] - 1) % len(_SEAT_COLOURS)]
        return self.text("colour", player) or usual

    def player_of(self, thing: Thing) -> Thing | None:
        """The player that it is, or that is known to hold it."""
        links = (f for f in self._fields if f.listing and f.kind in thing.type.kinds)
        holders = [thing, *(self._state.read(link, thing) for link in links if not link.secrecy)]
        players = (each for each in holders if each and "Player" in each.kinds)
        return next(players, None) if self.sees(thing) else None

    def _listed(self, field: Field, holder: Thing) -> Sequence[Thing]:
        with self._running():
            members = things_in(self._viewpoint.listed(field, holder))
            is_in_order = not members or self._viewpoint.shows_order(field, holder)
        return members if is_in_order else self._arranged(members)

    def _plain(self, value: Value) -> Any:
        if isinstance(value, Thing):
            return value.name if self.sees(value) else {"hidden": self.text("title", value)}
        if isinstance(value, tuple):
            return list(map(self._plain, self._arranged(value)))
        if isinstance(value, Fraction):
            return value.numerator if value.denominator == 1 else str(value)
        return self._masked(value) if isinstance(value, str) else value

    def variables(self) -> dict[str, Any]:
        return self.fields_of(None)

    def fields_of(self, thing: Thing | None) -> dict[str, Any]:
        if thing and not self.sees(thing):
            return {}
        return {
            field.name: list(map(self._plain, self._listed(field, thing)))
            if field.listed and thing
            else self._plain(self._state.read(field, thing))
            for field in self.engine.fields_of(thing.type if thing else None)
            if field.listed or (self.sees_field(field, thing) and not field.is_record)
        }

    def things(self) -> dict[str, Any]:
        """Each visible thing that was made in play, or has a visible field off its default."""
        return {thing.name: self.described(thing) for thing in self._notable()}

    def _notable(self) -> list[Thing]:
        notable = set(self._state.made)
        for field in self._fields:
            notable.update(self._with(field))
        return [t for t in sorted(notable - self._state.gone, key=by_order) if self.sees(t)]

    def _with(self, field: Field) -> list[Thing]:
        """The things for which a field is off its default, as far as the viewer can tell."""
        things = [thing for thing in self._state.columns[field.slot] if thing]
        is_known = self._listed if field.listed else self.sees_field
        return [thing for thing in things if is_known(field, thing)] if field.is_secret else things

    def secrets_shown(self) -> dict[tuple[str, str], Any]:
        """The secret fields that the viewer may see, and the revealed facts."""
        shown = {}
        for field in self.engine.secret_fields:
            for thing, value in self._state.columns[field.slot].items():
                if (not thing or self.sees(thing)) and self.sees_field(field, thing):
                    shown[field.name, str(thing)] = self._plain(value)
        for thing in self._notable():
            shown |= {(name, thing.name): value for name, value in self.revealed(thing).items()}
        return shown

    def revealed(self, thing: Thing) -> dict[str, Any]:
        return {
            question.name: self._plain(self._ask(question.name, thing))
            for question in self.engine.revealed_of(thing.type)
        }

    def described(self, thing: Thing) -> dict[str, Any]:
        made_with = {k: self._plain(v) for k, v in thing.printed.items()} if thing.serial else {}
        return {
            "title": self.text("title", thing),
            "kinds": [kind.name for kind in thing.type.leaves],
            "fields": made_with | self.fields_of(thing) | self.revealed(thing),
        }


class Referee(Sight):
    """Sees every thing, as one does who looks in the box."""

    def __init__(self, state: State) -> None:
        super().__init__(state, None)
        self._viewpoint = Overview(self._state)


def sight_of(state: State, seat: int | None) -> Sight:
    """For one who asks about a position, no seat means a referee."""
    return Referee(state) if seat is None else Sight(state, seat)
