"""Plays on two games that differ only in a secret, and compares what one player is shown.

The two may part once the rules disclose the difference: by making something visible, by a
`revealed` fact, or by `reveal`. If they part before that, the secret has leaked.
"""

from collections.abc import Iterator, Sequence
from random import Random

from chitlang.dsl.diagnostics import Diagnostic, Label
from chitlang.dsl.source import Span
from chitlang.dsl.things import Thing
from chitlang.dsl.values import Items, Value, id_among, key, keys, plain_id
from chitlang.interpreter.compiler.engine import engine_of
from chitlang.interpreter.compiler.python.writing import Mode
from chitlang.interpreter.game import Game
from chitlang.interpreter.play.blame import paused_at
from chitlang.interpreter.play.history import Moment, Move, advance, by_hand
from chitlang.interpreter.runtime.gathering import taking_part
from chitlang.interpreter.runtime.pauses import Rolling
from chitlang.interpreter.runtime.probe import Probe
from chitlang.interpreter.runtime.state import State
from chitlang.interpreter.runtime.walking import renamed, things_in
from chitlang.interpreter.secrecy.dealing import Deal
from chitlang.interpreter.secrecy.evidence import differing_things
from chitlang.interpreter.secrecy.reshuffling import Lookalikes, swapped
from chitlang.interpreter.secrecy.sight import Sight
from chitlang.interpreter.testing.fuzzing import shown
from chitlang.interpreter.testing.fuzzing.runs import OURS

_ROUNDS = 8
_MOST_NAMED = 6
_MOST_UNSEEN_MOVES = 200
_HINT = (
    "It shows within a few moves of where the story ends. If players are meant to learn it, "
    "say so first with `reveal`, or let them see it."
)


class _Witness(Probe[State]):
    """Keeps the position at each line of the log, since a thing may be shown only for a moment."""

    def __init__(self, knocked_out: frozenset[str]) -> None:
        super().__init__(None, knocked_out)
        self.glimpses: list[State] = []

    def logged(self, state: State) -> None:
        self.glimpses.append(state.copy())


class Twins:
    def __init__(self, game: Game, seat: int, random: Random, is_thorough: bool) -> None:
        """Only if thorough does it also put questions, which is slow."""
        self._seat, self._random, self._is_thorough = seat, random, is_thorough
        self._since, state = len(game.log(seat)), game.state
        knocked_out = state.probe.knocked_out if state.probe else frozenset[str]()
        self._witnesses = [_Witness(knocked_out) for _ in range(2)]
        engine = engine_of(state).in_mode(Mode.TRACED)
        moments = (game.moment.with_state(engine.adopt(state, each)) for each in self._witnesses)
        self._games = [game.at(moment) for moment in moments]
        self._deal: Deal = {}
        """For each thing in the first game, the one that stands for it in the second."""
        self._hidden = set(game.sight(seat).hidden())
        self._involved: set[Thing] = set()
        """The things that have differed between the two while they were hidden."""
        self._last_drawn: object = None
        self._secret: tuple[str, Sequence[Span]] = "", []

    def after_answering(self, *ids: str) -> Diagnostic | None:
        before = self._games[0]
        self._secret = f"whether `{ids[0]}` or `{ids[1]}` came of this", paused_at(before.state)
        is_lot = isinstance(before.state.pending, Rolling) and before.state.pending.is_lot
        self._advance(*ids)
        moves = [game.moment.moves[0] for game in self._games]
        answers = [move.trace and move.trace.answer for move in moves]
        are_alike = before.sight(self._seat).confuses(*answers)
        if are_alike:
            one, other = map(things_in, answers)
            self._deal = dict(zip(one + other, other + one, strict=True))
        if not (
            are_alike or (not is_lot and self._is_secret(moves[0], bool(taking_part(before.state))))
        ):
            return None
        return self._follow()

    def _is_secret(self, move: Move, is_at_once: bool) -> bool:
        """An unlogged roll is, if it goes into a secret field or nothing shows of it at once.

        A choice made `at once` is only if it goes into a secret field.
        """
        if (move.seat is not None and not is_at_once) or not move.is_secret:
            return move.is_secret
        one, other = (game.state for game in self._games)
        unseen = self._games[0].sight(self._seat).unseen_fields()
        is_stored = any(one.read(*cell) != other.read(*cell) for cell in unseen)
        return is_stored or not (is_at_once or any(self._differences(puts_questions=False)))

    def after_redealing(self) -> Diagnostic | None:
        one, other = (game.state for game in self._games)
        dealt = Lookalikes(other, self._seat).dealt(self._random)
        self._deal = {old: new for old, new in dealt.items() if old is not new}
        moments = Moment(None, (), one), Moment(None, (), swapped(other, self._deal))
        self._games = [game.at(moment) for game, moment in zip(self._games, moments, strict=True)]
        names = sorted(thing.name for thing in self._deal)
        self._secret = f"which is which of {', '.join(names[:_MOST_NAMED])}", []
        return self._follow() if self._deal else None

    def _advance(self, *ids: str) -> None:
        self._games = list(map(_after, self._games, ids))

    def _follow(self) -> Diagnostic | None:
        asking_from = self._random.randrange(_ROUNDS // 2) if self._is_thorough else _ROUNDS
        for round_ in range(_ROUNDS):
            seed = self._random.getrandbits(64)
            self._games = [self._past_unseen_moves(game, Random(seed)) for game in self._games]
            one, other = self._games
            # How long another player takes is not hidden, so a game that waits cannot be compared.
            if self._is_disclosed() or self._waits(one) != self._waits(other):
                return None
            puts_questions = round_ >= asking_from and not (one.chance or other.chance)
            puts_questions |= one.over and asking_from < _ROUNDS
            for what, span in self._differences(puts_questions):
                return self._leak(what, span)
            asking_from = _ROUNDS if puts_questions else asking_from
            if one.over or type(one.state.pending) is not type(other.state.pending):
                return None
            self._advance(*self._same_move(one, other))
        return None

    def _leak(self, what: str, span: Span | None) -> Diagnostic:
        cause = f"{what} depends on something that player {self._seat + 1} cannot see"
        words, places = self._secret
        made = [Label(at, f"the secret is {words}") for at in places[:1]]
        secret = f"The secret is {words}. " * (not made)
        if not span:
            return Diagnostic(f"A secret leaks: {cause}", tuple(made), secret + OURS)
        return Diagnostic("A secret leaks", (Label(span, cause), *made), secret + _HINT)

    def _waits(self, game: Game) -> bool:
        return bool(game.decision and game.decision.player != self._seat)

    def _past_unseen_moves(self, game: Game, random: Random) -> Game:
        for _ in range(_MOST_UNSEEN_MOVES):
            decision = game.decision
            if not (decision and self._waits(game)) or (
                decision.options[1:] and not decision.secret
            ):
                break
            game = _after(game, random.choice(decision.options).id)
        return game

    def _same_move(self, one: Game, other: Game) -> tuple[str, str]:
        if isinstance(rolling := one.state.pending, Rolling):
            outcome, outcomes = self._random.choice(rolling.outcomes), other.state.pending.outcomes
            return id_among(rolling.outcomes, outcome), self._counterpart(outcome, outcomes)
        assert one.decision and other.decision
        option = self._random.choice(one.decision.options)
        if not self._waits(one):
            return option.id, option.id
        answer, sights = one.decision.answer(option)[1], [g.sight(self._seat) for g in self._games]
        wanted = key(renamed(answer, self._deal))
        answers = [*map(other.decision.answer, other.decision.options)]
        if not sights[0].hides(answer):
            return option.id, next((id_ for id_, each in answers if key(each) == wanted), option.id)
        # Later secret moves may have put its counterpart elsewhere, which would be plain to see.
        answers.sort(key=lambda each: key(each[1]) != wanted)
        looks = sights[0].impression(answer)
        return option.id, next(
            (i for i, each in answers if sights[1].impression(each) == looks), ""
        )

    def _counterpart(self, outcome: Value, outcomes: Items) -> str:
        """Where there is none, the id is illegal, and the twins can go no further."""
        wanted = renamed(outcome, self._deal)
        return id_among(outcomes, wanted) if key(wanted) in keys(outcomes) else plain_id(wanted)

    def _is_disclosed(self) -> bool:
        lines = (line for g in self._games for line in g.sight(self._seat).lines()[self._since :])
        if any(line.entry.site.reveals for line in lines):
            return True
        sights = [
            [Sight(state, self._seat) for state in (*witness.glimpses, game.state)]
            for witness, game in zip(self._witnesses, self._games, strict=True)
        ]
        self._forget_glimpses()
        self._hidden.update(sights[0][-1].hidden())
        differing = differing_things(*(game.state for game in self._games))
        self._involved |= {*self._deal, *self._hidden.intersection(differing)}
        if any(sight.sees(thing) for each in sights for sight in each for thing in self._involved):
            return True
        pairs = [*zip(*sights, strict=False), (sights[0][-1], sights[1][-1])]
        return any(_disclosures(one) != _disclosures(other) for one, other in pairs)

    def _forget_glimpses(self) -> None:
        for witness in self._witnesses:
            witness.glimpses = []

    def _differences(self, puts_questions: bool) -> Iterator[tuple[str, Span | None]]:
        one, other = (shown.told(game, self._seat, self._since) for game in self._games)
        position = [(g.state.columns, g.state.made, g.state.causes) for g in self._games]
        if position != self._last_drawn:
            self._last_drawn = position
            for parts, game in zip((one, other), self._games, strict=True):
                parts |= shown.drawn(game, self._seat)
        for part, (_, span) in (other | one).items():
            if one.get(part, [None])[0] != other.get(part, [None])[0]:
                yield part.name, span
        if puts_questions:
            seed = self._random.getrandbits(64)
            one, other = (
                shown.answered(game, self._seat, self._since, Random(seed)) for game in self._games
            )
            self._forget_glimpses()
            for part in (each for each in one if each in other and one[each][0] != other[each][0]):
                yield part.name, one[part][1]


def _disclosures(sight: Sight) -> object:
    return sight.secrets_shown(), {thing.name for thing in sight.hidden() if not thing.serial}


def _after(game: Game, id_: str) -> Game:
    return game.at(advance(game.moment, id_, by_hand))
