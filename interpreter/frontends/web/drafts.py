"""A gesture in the making: answers that are tried out, and count only once they come to something.

Picking up a stack, choosing who goes and naming a hex are three decisions to the rules. Until an
answer moves a counter, rolls a die, writes in the log or passes play on, it is only a draft. A run
of counters picked for one question, such as casualties, stays a draft until it is confirmed.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from attrs import evolve, frozen

from chitlang.dsl.diagnostics import ChitError
from chitlang.dsl.things import Thing
from chitlang.interpreter.game import Game
from chitlang.interpreter.play import history
from chitlang.interpreter.play.blame import paused_at
from chitlang.interpreter.play.decisions import Decision, IllegalChoiceError, Option
from chitlang.interpreter.secrecy.previews import Doubts

Answer = str | tuple[str, ...]
"""An option's id, or the names of a group of counters."""

# The options of the library's `pick_group`.
_EVERYONE, _ONLY, _SEVERAL, _ADD, _PASS = "everyone", "only", "several", "add", "pass"
_MOST_UNASKED, _MOST_KEPT = 50, 200


class Step(NamedTuple):
    answer: Answer
    asked: Game
    pool: tuple[Thing, ...]
    """What a group was picked from."""
    option: Option | None


@frozen
class Draft:
    game: Game
    """Where it has come to, with the seat's decision open."""
    steps: tuple[Step, ...] = ()
    ids: tuple[str, ...] = ()
    """The options that lead there, with those that nobody is asked for."""
    rest: tuple[str, ...] = ()
    """If there are any, they lead on to what cannot be taken back, and the draft is at its end."""
    alike: tuple[Thing, ...] = ()
    """Counters that were picked up together, while it is not yet said which of them go."""
    number: int = 0
    """How many of them go, for when that is asked."""
    others: tuple["Draft", ...] = ()
    """Where the rules take those one at a time: the same gesture, for each but the first."""
    is_stuck: bool = False
    """Its last group is one that the rules do not allow."""

    @property
    def decision(self) -> Decision:
        assert self.game.decision
        return self.game.decision

    @property
    def options(self) -> list[Option]:
        """Those that are open to all that were picked up."""
        open_to = [{option.id for option in each.decision.options} for each in self.others]
        return [each for each in self.decision.options if all(each.id in ids for ids in open_to)]

    def option_for(self, name: str) -> Option | None:
        subjects = ((each, self.decision.subject_of(each)) for each in self.decision.options)
        return next((o for o, at in subjects if isinstance(at, Thing) and at.name == name), None)

    @property
    def repeats(self) -> list[tuple[str, ...]]:
        """The options that do the same for each of the others."""
        return [(*each.ids, *each.rest) for each in self.others]

    @property
    def answers(self) -> list[Answer]:
        return [step.answer for step in self.steps]

    @property
    def pool(self) -> tuple[Thing, ...]:
        """The counters from which a group is to be picked next, if one is."""
        if self.alike or self.rest or self.is_stuck:
            return self.alike
        parts = [self.decision.parts_of(option) for option in self.decision.options]
        things = [each for name, each in parts if name == _ONLY and is_counter(each)]
        is_group = all(name in (_EVERYONE, _ONLY, _SEVERAL) for name, _ in parts)
        is_seen = is_group and not self.game.sight(self.decision.player).hides((*things,))
        return tuple(each for each in things if isinstance(each, Thing)) if is_seen else ()

    @property
    def run(self) -> Sequence[Step]:
        """The last answers, as far as they all answer the question in hand."""
        question = _question(self.steps[-1].asked if self.rest else self.game)
        first = len(self.steps)
        while (
            first and (step := self.steps[first - 1]).option and _question(step.asked) == question
        ):
            first -= 1
        return self.steps[first:]

    @property
    def needs_confirming(self) -> bool:
        """It ends with a group, or with the last of a run of counters."""
        last = self.steps[-1]
        decision, option = last.asked.decision, last.option
        if not (decision and option):
            return True
        return len(self.run) > 1 and is_counter(decision.subject_of(option))


def is_counter(subject: object) -> bool:
    return isinstance(subject, Thing) and subject.kinds.isdisjoint(("Place", "Player"))


def _question(game: Game) -> object:
    return paused_at(game.state), game.decision and game.decision.player


def is_quiet(before: Game, after: Game) -> bool:
    """The same player is asked something more, and there is nothing new to be seen."""
    old, new = before.state, after.state
    if not (before.decision and after.decision) or before.decision.player != after.decision.player:
        return False
    lists = [field for field in before.program.fields if field.listed]
    changed = (
        holder
        for field in lists
        if old.columns[field.slot] is not new.columns[field.slot]
        for holder in {*old.holders(field), *new.holders(field)}
        if old.read(field, holder) != new.read(field, holder)
    )
    return (
        old.log is new.log
        and all(map(is_counter, changed))  # What one counter carries lies where it did.
        and before.sight(None).steps() == after.sight(None).steps()
    )


def played(game: Game, seat: int, draft: Draft) -> Game:
    """If one of those picked up cannot follow, none goes, unless that could teach something."""
    later = _after(game, seat, (*draft.ids, *draft.rest))
    for ids in draft.repeats:
        if _question(later.for_seat(seat)) != _question(game.for_seat(seat)):
            break
        try:
            later = _after(later, seat, ids)
        except IllegalChoiceError:
            if game.keeps_secrets or later.moment.rolls > game.moment.rolls:
                break
            raise ChitError("Not all of them can go there. Pick fewer.") from None
    return later


def _after(game: Game, seat: int, ids: Sequence[str]) -> Game:
    game = game.clone()
    for id_ in ids:
        options = decision.options if (decision := game.decision_of(seat)) else ()
        if not (option := next((each for each in options if each.id == id_), None)):
            raise IllegalChoiceError(id_, [each.id for each in options])
        game.choose(option)
    return game


class Drafts:
    """For one seat's open decision."""

    def __init__(
        self, game: Game, unasked: Callable[[Game], Option | None], doubts: Doubts | None
    ) -> None:
        """`unasked` gives the answer to a decision that is not put to the player."""
        self._start, self._unasked, self._doubts = Draft(game), unasked, doubts
        self._known: dict[tuple[Answer, ...], Draft] = {}

    def after(self, answers: Sequence[Answer]) -> Draft:
        """Raises IllegalChoiceError, unless it is a group that does not fit."""
        draft = self._start
        for count, answer in enumerate(answers, start=1):
            if (key := tuple(answers[:count])) not in self._known:
                self._known = {} if len(self._known) > _MOST_KEPT else self._known
                self._known[key] = self._with(draft, answer)
            draft = self._known[key]
        return draft

    def filled_in(self, answers: Sequence[Answer]) -> Draft:
        """As far as the answers fit. Where a group comes next, it starts as all of them."""
        for count in range(len(answers), -1, -1):
            try:
                draft = self.after(answers[:count])
            except IllegalChoiceError:
                continue
            if pool := draft.pool:
                return self.after([*answers[:count], tuple(each.name for each in pool)])
            return draft
        return self._start

    def unasked_after(self, answers: Sequence[Answer]) -> tuple[str, ...]:
        """What follows the last of them by itself, as far as it can tell of no secret."""
        earlier, later = self.after(answers[:-1]), self.after(answers)
        return (*later.ids, *(() if self._doubts else later.rest))[len(earlier.ids) + 1 :]

    def may_run_on(self, draft: Draft) -> bool:
        """Whether its usual answer is a counter, after which the same would be asked again."""
        later = self._with_usual(draft)
        return bool(later and not later.rest and _question(later.game) == _question(draft.game))

    def run_on(self, draft: Draft) -> Draft:
        """Picks the usual counters, for as long as the question is the same."""
        question = _question(draft.game)
        for _ in range(_MOST_UNASKED):
            draft = (_question(draft.game) == question and self._with_usual(draft)) or draft
        return draft

    def _with_usual(self, draft: Draft) -> Draft | None:
        option = draft.decision.default or draft.decision.options[0]
        if draft.rest or draft.pool or not is_counter(draft.decision.subject_of(option)):
            return None
        return self.after([*draft.answers, option.id])

    def _with(self, draft: Draft, answer: Answer) -> Draft:
        if draft.rest or draft.is_stuck:
            raise IllegalChoiceError(str(answer), ["nothing more"])
        if isinstance(answer, tuple):
            return (self._with_group if draft.pool else self._with_pile)(draft, answer)
        decision = draft.decision
        if not (option := next((each for each in draft.options if each.id == answer), None)):
            raise IllegalChoiceError(answer, [each.id for each in draft.options])
        steps = (*draft.steps, Step(answer, draft.game, (), option))
        others = tuple(self._with(each, answer) for each in draft.others)
        later = self._played(evolve(draft, steps=steps, alike=(), others=others), iter([answer]))
        subject = decision.subject_of(option)
        is_last = later.rest or _question(later.game) == _question(draft.game)
        if is_last or not (is_counter(subject) and draft.game.program.has_guidance):
            return later
        assert isinstance(subject, Thing)
        alike = draft.game.sight(decision.player).listing("look_alikes", subject)
        return evolve(later, alike=tuple(alike)) if len(alike) > 1 else later

    def _with_pile(self, draft: Draft, names: tuple[str, ...]) -> Draft:
        """Each in turn, for as long as the question is the same."""
        question = _question(draft.game)
        for name in names:
            is_open = not draft.rest and _question(draft.game) == question
            if option := is_open and draft.option_for(name):
                draft = self._with(draft, option.id)
        return draft

    def _with_group(self, draft: Draft, names: tuple[str, ...]) -> Draft:
        pool = draft.pool
        group = [each for each in pool if each.name in names]
        step = Step(tuple(each.name for each in group), draft.game, pool, None)
        begun = evolve(draft, steps=(*draft.steps, step), alike=())
        if group and draft.alike:
            return self._one_by_one(begun, group) or evolve(begun, number=len(group))
        ids = {option.id for option in draft.decision.options}
        if len(group) == len(pool) and _EVERYONE in ids:
            way = [_EVERYONE]
        elif len(group) == 1:
            way = [f"{_ONLY}:{group[0].name}"]
        else:
            way = [_SEVERAL, *(f"{_ADD}:{each.name}" for each in group), _PASS]
        try:
            return self._played(begun, iter(way))
        except IllegalChoiceError:
            return evolve(begun, is_stuck=True)

    def _one_by_one(self, draft: Draft, group: list[Thing]) -> Draft | None:
        """If each of them was on offer when one was picked up."""
        before = self.after(draft.answers[:-2])
        ids = {before.decision.subject_of(each): each.id for each in before.decision.options}
        if not all(each in ids for each in (*group, *draft.steps[-1].pool)):
            return None
        first = self._with(before, ids[group[0]])
        others = tuple(self._with(before, ids[each]) for each in group[1:])
        is_stuck = any(each.rest for each in (first, *others))
        return evolve(draft, game=first.game, ids=first.ids, others=others, is_stuck=is_stuck)

    def _played(self, draft: Draft, way: Iterator[str]) -> Draft:
        """With what follows unasked. If that comes to something, all of it is left as `rest`."""
        game, ids, last = draft.game, list[str](), draft.steps[-1]
        id_ = next(way, None)
        while id_ is not None and len(ids) < _MOST_UNASKED + len(last.pool):
            ids.append(id_)
            if not (later := self._tried(game, id_, last)):
                return evolve(draft, rest=(*ids, *way))
            game = later
            id_ = next(way, None) or self._next_unasked(game, draft.number)
        reached = (*draft.ids, *ids)
        if self._doubts and self._doubts.could_teach(self._start.game.moment, reached, game.state):
            return evolve(draft, rest=tuple(ids))
        return evolve(draft, game=game, ids=reached)

    def _tried(self, game: Game, id_: str, step: Step) -> Game | None:
        """None if it cannot be done in a draft. A fault is left for the real move to meet."""
        try:
            later = game.at(history.advance(game.moment, id_, history.by_hand, game.decision))
        except IllegalChoiceError:
            raise
        except ChitError:
            return None
        decision, option = step.asked.decision, step.option
        is_pick = decision and option and is_counter(decision.subject_of(option))
        is_run = is_pick and _question(later) == _question(game) == _question(step.asked)
        start = self._start.game
        has_come_round = _question(later) == _question(start) != _question(step.asked)
        return later if is_run or (is_quiet(start, later) and not has_come_round) else None

    def _next_unasked(self, game: Game, number: int) -> str | None:
        decision = game.decision
        assert decision
        option = decision.option_numbered(number) or self._unasked(game)
        return option.id if option else None
