"""A game in progress."""

from collections.abc import Collection, Sequence
from random import Random
from typing import Any

from attrs import evolve

from chitlang.dsl.diagnostics import ChitError
from chitlang.dsl.loading.files import Location
from chitlang.dsl.program import Program
from chitlang.interpreter.compiler.engine import Engine
from chitlang.interpreter.explaining.answers import Explanation
from chitlang.interpreter.explaining.questions import explain
from chitlang.interpreter.play import files, history, saves
from chitlang.interpreter.play.blame import Blaming
from chitlang.interpreter.play.decisions import Chance, Decision, Option, Outcome, chance_at
from chitlang.interpreter.play.migrations import Entry
from chitlang.interpreter.play.replaying import mover
from chitlang.interpreter.play.setup import Setup, as_saved
from chitlang.interpreter.runtime import position
from chitlang.interpreter.runtime.occasions import require_invariants
from chitlang.interpreter.runtime.pauses import Asking, Rolling
from chitlang.interpreter.runtime.state import State
from chitlang.interpreter.runtime.text import LogLine, read_log
from chitlang.interpreter.runtime.things import seat
from chitlang.interpreter.secrecy import imagination, undoing
from chitlang.interpreter.secrecy.evidence import Evidence, is_unseen
from chitlang.interpreter.secrecy.sight import Sight


class Game:
    """Players are seats, counted from 0. Start a game with `Rules.start`."""

    def __init__(
        self, engine: Engine, setup: Setup, moment: history.Moment, imagined: bool = False
    ) -> None:
        self._engine, self._setup, self._imagined = engine, setup, imagined
        self._dice = dice_for(setup)
        self._stand_at(moment)

    def _stand_at(self, moment: history.Moment) -> None:
        self._moment, self._state = moment, moment.state
        self._decision: Decision | None = None

    @property
    def title(self) -> str:
        return self._engine.program.title

    @property
    def program(self) -> Program:
        return self._engine.program

    @property
    def state(self) -> State:
        """For chitlang's own tools. It holds every secret, and must not be changed."""
        return self._state

    @property
    def moment(self) -> history.Moment:
        return self._moment

    def at(self, moment: history.Moment) -> "Game":
        """The same game, as it stood at another of its moments."""
        return Game(self._engine, self._setup, moment, self._imagined)

    @property
    def seed(self) -> int:
        """Not to be shown to a player: it foretells the dice."""
        return self._setup.seed

    @property
    def keeps_secrets(self) -> bool:
        """Whether the rules let any player know something that another does not."""
        return self._engine.keeps_secrets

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
    def decisions(self) -> int:
        """How many have been answered, forced ones included."""
        return self._moment.decisions

    @property
    def decision(self) -> Decision | None:
        if self._decision is None and isinstance(self._state.pending, Asking):
            self._decision = Decision(self._state)
        return self._decision

    @property
    def chance(self) -> Chance | None:
        """With manual dice, the roll or draw that play is waiting for."""
        return chance_at(self._state) if isinstance(self._state.pending, Rolling) else None

    def choose(self, answer: Option | Outcome | str | int) -> None:
        """Answer the decision or the chance. If this raises, the game has not changed."""
        if not isinstance(answer, Option):
            answer = answer.id if isinstance(answer, Outcome) else str(answer)
        self._stand_at(history.advance(self._moment, answer, self._dice, self._decision))

    @property
    def can_undo(self) -> bool:
        moves = self._moment.moves
        return bool(moves) and (self._setup.manual_dice or moves[0].seat is not None)

    def undo(self) -> None:
        """Take back the last `choose`."""
        if not (self.can_undo and self._moment.previous):
            raise ChitError("There is nothing to undo.")
        self._stand_at(self._moment.previous)

    def may_take_back(self, seats: Collection[int], is_alone: bool) -> bool:
        """Quick, so `taken_back` may still refuse."""
        return bool(undoing.last_answer(self._moment, seats, is_alone, self._setup.manual_dice))

    def taken_back(self, seats: Collection[int], is_alone: bool) -> "Game":
        """Undo as people may: the last answer from these seats, unless it gained them something.

        One who is alone plays only the computer, and may go back past anything.
        """
        by_hand = self._setup.manual_dice
        return self.at(undoing.before_last_answer(self._moment, seats, is_alone, by_hand))

    def knows_all(self, player: int) -> bool:
        """Whether nothing is kept from that seat, so that it may be told all about a fault."""
        sight, evidence = self.sight(player), Evidence(self._moment, player)
        is_kept_out = is_unseen(self._state.pending, player) and bool(self.decision)
        unknown = (spot for spot in evidence.suspects() if not evidence.is_known(*spot))
        return not (is_kept_out or sight.hidden() or sight.unseen_fields() or any(unknown))

    def clone(self) -> "Game":
        """An independent copy. It knows the secrets and the coming dice: see `imagine`."""
        twin = object.__new__(Game)
        twin.__dict__.update(self.__dict__)
        return twin

    def imagine(self, player: int, seed: int) -> "Game":
        """A game that the player cannot tell from this one, with fresh secrets and dice."""
        random = Random(seed)
        state = imagination.imagine(self._moment, self._seat(player), random)
        setup = evolve(self._setup, seed=random.getrandbits(128))
        return Game(self._engine, setup, history.Moment(None, (), state), imagined=True)

    def glance(self, random: Random) -> Decision:
        """The decision with what its player cannot see scrambled, for the goals to weigh."""
        assert self.decision
        blind = imagination.glance(self._state, self.decision.player, random)
        return self.decision if blind is self._state else Decision(blind)

    def _seat(self, player: int) -> int:
        if player not in range(self.players):
            raise ChitError(f"There is no seat {player}: they are 0 to {self.players - 1}.")
        return player

    def sight(self, player: int | None) -> Sight:
        """What a front end draws from. None is an onlooker, here and in `view` and `log`."""
        return Sight(self._state, None if player is None else self._seat(player))

    def view(self, player: int | None) -> dict[str, Any]:
        sight, decision = self.sight(player), self.decision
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
        return read_log(self._state.log, None if player is None else self._seat(player))

    def why(self, question: str, player: int | None) -> Explanation:
        """Answered from what that seat can see. None is a referee, who sees everything."""
        return explain(self._moment, question, None if player is None else self._seat(player))

    def digest(self) -> str:
        return position.digest(self._state)

    def check_invariants(self) -> None:
        """Raises FaultError if the position breaks an invariant."""
        with Blaming(self._state.scratch()) as state:
            require_invariants(state)

    def save(self, path: Location, seats: Sequence[str] = ()) -> None:
        files.write_private(path, self.as_text(seats).encode())

    def as_text(self, seats: Sequence[str] = (), attempt: Option | None = None) -> str:
        """What a save holds. With an attempt that failed, its replay ends in the same fault."""
        if self._imagined:
            raise saves.SaveError("An imagined game has no history, so it cannot be saved.")
        program = self._engine.program
        moves: list[Entry] = []
        for moment in self._moment.recent(self._moment.number + 1):
            moves += (Entry(mover(move.seat), move.id) for move in moment.moves)
            if moment.moves and (moment.is_checkpoint or moment is self._moment):
                moves[-1] = moves[-1]._replace(position=moment.check)
        if attempt and self.decision:
            moves.append(Entry(mover(self.decision.player), attempt.id))
        return saves.as_text(program.rulebook, as_saved(program, self._setup), seats, moves)


def dice_for(setup: Setup) -> history.Dice:
    return history.by_hand if setup.manual_dice else history.seeded(setup.seed)
