"""A game in progress."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import closing
from hashlib import sha256
from random import Random
from typing import Any, Protocol

from attrs import evolve

from chitlang.dsl.diagnostics import ChitError
from chitlang.dsl.loading.files import Location
from chitlang.dsl.program import Program, Scenario
from chitlang.dsl.values import Number
from chitlang.interpreter.compiler.engine import Engine
from chitlang.interpreter.explaining.answers import Explanation
from chitlang.interpreter.explaining.questions import explain
from chitlang.interpreter.play import (
    amendments,
    files,
    history,
    record,
    rounds,
    saves,
    trying,
    turns,
)
from chitlang.interpreter.play.blame import Blaming
from chitlang.interpreter.play.decisions import Chance, Decision, Option, Outcome, chance_at
from chitlang.interpreter.play.edits import Edit, Note
from chitlang.interpreter.play.history import RefusedError
from chitlang.interpreter.play.migrations import Entry
from chitlang.interpreter.play.rounds import Round, Standing
from chitlang.interpreter.play.setup import Setup, as_saved
from chitlang.interpreter.runtime import position
from chitlang.interpreter.runtime.occasions import require_invariants
from chitlang.interpreter.runtime.pauses import Asking, Rolling
from chitlang.interpreter.runtime.probe import Probe
from chitlang.interpreter.runtime.state import State
from chitlang.interpreter.runtime.text import LogLine, read_log
from chitlang.interpreter.runtime.things import seat
from chitlang.interpreter.secrecy import imagination, undoing
from chitlang.interpreter.secrecy.evidence import Evidence, is_unseen
from chitlang.interpreter.secrecy.prying import refuse_prying, refuse_telling
from chitlang.interpreter.secrecy.sight import Sight


class Amending(Protocol):
    """`Rules`, which cannot be named here."""

    engine: Engine
    probe: Probe[State] | None


class Game:
    """Players are seats, counted from 0. Start a game with `Rules.start`."""

    def __init__(
        self, first_rules: Program, setup: Setup, standing: Standing, imagined: bool = False
    ) -> None:
        self._first_rules, self._setup, self._imagined = first_rules, setup, imagined
        self._dice = dice_for(setup)
        self._stand_at(standing)

    def _stand_at(self, standing: Standing) -> None:
        self._standing = standing
        self._moment = (
            standing.lines[standing.waiting[0]] if isinstance(standing, Round) else standing
        )
        self._state = self._moment.state
        self._decision: Decision | None = None

    @property
    def title(self) -> str:
        return self.program.title

    @property
    def program(self) -> Program:
        """The rules in force."""
        return self._state.engine.program

    @property
    def scenario(self) -> Scenario:
        return self._setup.scenario

    @property
    def state(self) -> State:
        """For chitlang's own tools. It holds every secret, and must not be changed."""
        return self._state

    @property
    def moment(self) -> history.Moment:
        """The one at which `decision` is asked."""
        return self._moment

    def moment_of(self, player: int | None) -> history.Moment:
        """While players choose at once, each has their own."""
        if player is not None and player not in range(self.players):
            raise ChitError(f"There is no seat {player}: they are 0 to {self.players - 1}.")
        if isinstance(standing := self._standing, Round):
            return (
                standing.given.base
                if player is None
                else standing.lines.get(player, standing.given.base)
            )
        return standing

    def at(self, standing: Standing) -> "Game":
        """The same game, as it stood at another of its moments."""
        return Game(self._first_rules, self._setup, standing, self._imagined)

    def for_seat(self, player: int) -> "Game":
        """To look at, with that seat's decision as `decision` if it has one open."""
        is_apart = isinstance(self._standing, Round)
        return self.at(self.moment_of(player)) if is_apart else self

    @property
    def seed(self) -> int:
        """Not to be shown to a player: it foretells the dice."""
        return self._setup.seed

    @property
    def seed_hash(self) -> str | None:
        """Shown at the start, so that the dice can be checked at the end. None for real dice."""
        return None if self._setup.manual_dice else sha256(str(self.seed).encode()).hexdigest()

    @property
    def inherited_dice(self) -> int:
        """How many of the first came from a game that was numbered, or ruled, otherwise."""
        return self._setup.inherited_dice

    @property
    def keeps_secrets(self) -> bool:
        """Whether the rules let any player know something that another does not."""
        return self._state.engine.keeps_secrets

    @property
    def players(self) -> int:
        return self._setup.players

    @property
    def over(self) -> bool:
        return self._state.winners is not None

    @property
    def winners(self) -> list[int]:
        """Empty during play, and after a draw."""
        return [seat(player) for player in self._state.winners or ()]

    @property
    def payoffs(self) -> list[Number]:
        """For each seat. Unless the rules state them, a win is 1, a loss -1, and all else 0."""
        winners = self.winners
        usual = [(1 if n in winners else -1) * bool(winners) for n in range(self.players)]
        return [*(self._state.payoffs or usual)]

    @property
    def decisions(self) -> int:
        """How many have been answered, forced ones included."""
        if isinstance(standing := self._standing, Round):
            return standing.given.base.decisions + len(standing.given.answers)
        return standing.decisions

    @property
    def decision(self) -> Decision | None:
        if self._decision is None and isinstance(self._state.pending, Asking):
            self._decision = Decision(self._state)
        return self._decision

    @property
    def open_decisions(self) -> list[Decision]:
        """All that can be answered now, in any order. `decision` is the first."""
        standing, first = self._standing, [self.decision] if self.decision else []
        if isinstance(standing, Round):
            return first + [Decision(standing.lines[each].state) for each in standing.waiting[1:]]
        return first

    def decision_of(self, player: int | None) -> Decision | None:
        return next((each for each in self.open_decisions if each.player == player), None)

    @property
    def chance(self) -> Chance | None:
        """With manual dice, the roll or draw that play is waiting for."""
        return chance_at(self._state) if isinstance(self._state.pending, Rolling) else None

    def choose(self, answer: Option | Outcome | str | int) -> None:
        """Answer a decision or the chance. If this raises, the game has not changed."""
        if not isinstance(answer, Option):
            answer = answer.id if isinstance(answer, Outcome) else str(answer)
        if isinstance(standing := self._standing, Round):
            standing = standing.with_answer(self._chooser_of(answer), answer)
        else:
            standing = history.advance(standing, answer, self._dice, self._decision)
        self._stand_at(rounds.settled(standing, self._dice))

    def _chooser_of(self, answer: Option | str) -> int:
        """A bare id goes to the first open decision that has it."""
        if isinstance(answer, Option):
            return answer.player
        decisions = self.open_decisions
        fitting = (d for d in decisions if any(option.id == answer for option in d.options))
        return next(fitting, decisions[0]).player

    def amend(self, rules: Amending) -> None:
        """Put new rules in force from here. If this raises, the game has not changed."""
        if rules.probe and rules.probe.knocked_out:
            raise RefusedError(
                "Rules from `without` have no text to save. Use a mod with `repeal`."
            )
        self._stand_at(self._after(trying.amendment_to(rules.engine, self._in_play(), self._dice)))

    @property
    def finishing(self) -> list[str]:
        """The parts of the rules that are still under way in the text from before an amendment."""
        return amendments.finishing(self._state)

    def referee(self, statement: str, by: Collection[int] = ()) -> None:
        """Run a statement of the language. If it is `by` seats, it can name only what they see."""
        standing = self._after(edit := self.checked_edit(statement, by))
        refuse_telling(self._in_play().state, edit)
        trying.require_playable(self._in_play(), rounds.main_line(standing))
        self._stand_at(standing)

    def checked_edit(self, statement: str, by: Collection[int] = ()) -> Edit:
        """All that can be said of an edit without making it, and so without telling a secret."""
        edit, state = Edit(statement), self._in_play().state
        if lints := (checked := edit.checked(state)).lints:
            raise lints
        refuse_prying(state, checked, by)
        return edit

    def note(self, words: str) -> None:
        """Add a line to everyone's log."""
        self._stand_at(self._after(Note(words)))

    def _in_play(self) -> history.Moment:
        if self.over or self._imagined:
            raise RefusedError(f"The game is {'over' if self.over else 'only imagined'}.")
        return self.moment_of(None)

    def _after(self, change: history.Change) -> Standing:
        return rounds.settled(rounds.changed(self._standing, change, self._dice), self._dice)

    @property
    def can_undo(self) -> bool:
        return bool(rounds.before(self._standing, self._setup.manual_dice))

    def undo(self) -> None:
        """Take back the last `choose`, `amend` or `referee`."""
        if not (earlier := rounds.before(self._standing, self._setup.manual_dice)):
            raise ChitError("There is nothing to undo.")
        self._stand_at(earlier)

    def may_take_back(self, seats: Collection[int], is_alone: bool) -> bool:
        """Quick, so `taken_back` may still refuse."""
        return undoing.may_undo(self._standing, seats, is_alone, self._setup.manual_dice)

    def taken_back(self, seats: Collection[int], is_alone: bool) -> "Game":
        """Undo as people may: the last answer from these seats, unless it gained them something.

        One who is alone plays only the computer, and may go back past anything.
        """
        by_hand = self._setup.manual_dice
        return self.at(undoing.before_last_answer(self._standing, seats, is_alone, by_hand))

    def before_turn(self, seats: Collection[int]) -> "Game":
        """The game at the start of the last turn that one of these seats has begun."""
        if not (found := turns.start_of_turn(self._standing, seats, self._setup.manual_dice)):
            raise ChitError("There is no turn to undo.")
        return self.at(found)

    def before_line(self, line: int, player: int | None) -> "Game":
        """The game at the last real choice before a line of that seat's log, counted from 0."""
        lines = self.sight(player).lines()
        if line not in range(len(lines)):
            raise ChitError("The log has no such line.")
        for earlier in turns.earlier_choices(self._standing, self._setup.manual_dice):
            if rounds.main_line(earlier).lines < lines[line].entry.number:
                return self.at(earlier)
        raise ChitError("That happened before anyone had a choice.")

    def knows_all(self, player: int) -> bool:
        """Whether nothing is kept from that seat, so that it may be told all about a fault."""
        sight, evidence = self.sight(player), Evidence(self.moment_of(player), player)
        is_kept_out = is_unseen(self._state.pending, player) and bool(self.decision)
        is_kept_out |= isinstance(self._standing, Round) or bool(evidence.missed)
        unknown = (spot for spot in evidence.suspects() if not evidence.is_known(*spot))
        return not (is_kept_out or sight.hidden() or sight.unseen_fields() or any(unknown))

    def clone(self) -> "Game":
        """An independent copy. It knows the secrets and the coming dice: see `imagine`."""
        twin = object.__new__(Game)
        twin.__dict__.update(self.__dict__)
        return twin

    def imagine(self, player: int, seed: int) -> "Game":
        """A game that the player cannot tell from this one, with fresh secrets and dice."""
        return next(self.imagine_many(player, seed))

    def imagine_many(self, player: int, seed: int) -> Iterator["Game"]:
        """An endless run of them. Where guessing is slow, they share guesses at unseen moves."""
        random = Random(seed)
        for state in imagination.imagine_many(self.moment_of(player), player, random):
            setup = evolve(self._setup, seed=random.getrandbits(128))
            standing = rounds.settled(history.Moment(None, (), state), dice_for(setup))
            yield Game(self._first_rules, setup, standing, imagined=True)

    def glance(self, random: Random) -> Decision:
        """The decision with what its player cannot see scrambled, for the goals to weigh."""
        assert self.decision
        blind = imagination.glance(self._state, self.decision.player, random)
        return self.decision if blind is self._state else Decision(blind)

    def sight(self, player: int | None) -> Sight:
        """What a front end draws from. None is an onlooker, here and in `view` and `log`."""
        return Sight(self.moment_of(player).state, player)

    def view(self, player: int | None) -> dict[str, Any]:
        sight, decision = self.sight(player), self.decision_of(player) or self.decision
        asked: dict[str, Any] | None = None
        if decision and decision.player == player:
            options = [{"id": option.id, "label": option.label} for option in decision.options]
            asked = {"player": player, "prompt": decision.prompt, "options": options}
        elif decision and not decision.secret:
            asked = {"player": decision.player}
        return {
            "player": player,
            "over": self.over,
            "winners": self.winners,
            "decision": asked,
            "variables": sight.variables(),
            "things": sight.things(),
        }

    def log(self, player: int | None = None) -> list[LogLine]:
        return read_log(self.moment_of(player).state.log, player)

    def why(self, question: str, player: int | None) -> Explanation:
        """Answered from what that seat can see. None is a referee, who sees everything."""
        return explain(self._moment if player is None else self.moment_of(player), question, player)

    def digest(self) -> str:
        if not isinstance(self._standing, Round):
            return position.digest(self._state)
        lines = (position.digest(line.state) for line in self._standing.lines.values())
        return sha256(" ".join(lines).encode()).hexdigest()

    def check_invariants(self) -> None:
        """Raises FaultError if the position breaks an invariant."""
        with Blaming(self._state.scratch()) as state:
            require_invariants(state)

    def save(self, path: Location, seats: Sequence[str] = ()) -> None:
        with closing(files.SaveFile(path)) as file:
            file.write(self.as_text(seats))

    @property
    def entries(self) -> list[Entry]:
        """Every move so far, as a save has them."""
        return record.entries(self._standing)

    def has_same_start(self, other: "Game") -> bool:
        return self._first_rules is other._first_rules and self._setup is other._setup

    def as_text(self, seats: Sequence[str] = (), attempt: Option | str | None = None) -> str:
        """What a save holds. With an attempt that failed, its replay ends in the same fault."""
        if self._imagined:
            raise saves.SaveError("An imagined game has no history, so it cannot be saved.")
        moves, program = self.entries, self._first_rules
        if isinstance(attempt, Option):
            moves.append(Entry(record.mover(attempt.player), attempt.id))
        elif attempt:
            moves.append(Entry(record.CHANCE, attempt))
        setup = as_saved(program, self._setup)
        return saves.as_text(program.rulebook, setup, seats or self._setup.seats, moves)


def dice_for(setup: Setup) -> history.Dice:
    return history.by_hand if setup.manual_dice else history.seeded(setup.seed)
