"""A failure as people need it: a short story, a save, and an example to paste in."""

from collections.abc import Sequence
from contextlib import suppress

from attrs import evolve, frozen

from chitlang.dsl.diagnostics import Diagnostic
from chitlang.dsl.things import Thing
from chitlang.dsl.values import Items, Value, ids_of
from chitlang.dsl.writing import literal
from chitlang.interpreter.explaining.answers import Reference
from chitlang.interpreter.play import saves
from chitlang.interpreter.play.decisions import Decision, outcome_named
from chitlang.interpreter.play.history import advance, by_hand
from chitlang.interpreter.play.migrations import Entry
from chitlang.interpreter.play.record import mover
from chitlang.interpreter.play.setup import Setup, from_saved
from chitlang.interpreter.rules import Rules
from chitlang.interpreter.runtime.faults import FaultError
from chitlang.interpreter.runtime.pauses import Rolling
from chitlang.interpreter.runtime.records import LogEntry
from chitlang.interpreter.runtime.state import State
from chitlang.interpreter.secrecy.sight import Sight
from chitlang.interpreter.testing.fuzzing.runs import Answer, Failure

_LONGEST_STORY = 30


@frozen
class Finding:
    diagnostic: Diagnostic
    guilty: Sequence[Reference] = ()
    story: Sequence[str] = ()
    decisions: int = 0
    save: str = ""
    """The text of a save that replays it."""
    example: str = ""


def finding(rules: Rules, failure: Failure, guilty: Sequence[Reference]) -> Finding:
    record, program = failure.record, rules.program
    telling = _Telling(rules, from_saved(program, record.setup))
    with suppress(FaultError):
        telling.follow(record.answers)
    story = telling.story
    if len(story) > _LONGEST_STORY:
        story = [
            story[0],
            f"({len(story) - _LONGEST_STORY} lines later)",
            *story[1 - _LONGEST_STORY :],
        ]
    moves = (Entry(mover(answer.seat), answer.id) for answer in record.answers)
    # Shrinking keeps the dice of a longer game, so they need not follow from the seed.
    dice = sum(answer.seat is None for answer in record.answers)
    setup = evolve(record.setup, inherited_dice=dice, checks_laws=failure.breaks_a_law)
    save = saves.as_text(program.rulebook, setup, (), moves)
    example = telling.example(failure.diagnostic.title) if record.setup.position else ""
    return Finding(failure.diagnostic, guilty, story, len(record.choices), save, example)


class _Telling:
    def __init__(self, rules: Rules, setup: Setup) -> None:
        self._rules, self._setup = rules, setup
        self._picked: list[str] = []
        self._script: list[str] = []
        self._told: LogEntry | None = None
        options = "".join(f", {name} = {_written(v)}" for name, v in setup.options.items())
        scenario = setup.scenario.name.replace("-", "_")
        self._given = f"scenario {scenario}, {setup.players} players{options}"
        self.story = [f"{self._given.capitalize()}."]

    def follow(self, answers: Sequence[Answer]) -> None:
        picks = iter(self._setup.picks)

        def picker(name: str, items: Items) -> Value:
            item = items[ids_of(items).index(next(picks))]
            written = _written(item)
            if isinstance(item, Thing) and item.serial and "Player" not in item.kinds:
                assert self._setup.position
                candidates = self._setup.position.picks[len(self._picked)].text.replace(
                    "for any", f"{name} for each", 1
                )
                written = f"the nth({candidates}, {items.index(item) + 1})"
            self._picked.append(f"{name} = {written}")
            return item

        try:
            moment = self._rules.begin(evolve(self._setup, picks=()), by_hand, picker)
        finally:
            if position := self._setup.position:
                self.story.append(
                    f"From the position “{position.name}”: {', '.join(self._picked)}."
                )
        for answer in answers:
            self.story += self._news(moment.state)
            self._note(moment.state, answer)
            moment = advance(moment, answer.id, by_hand)
        self.story += self._news(moment.state)

    def _news(self, state: State) -> list[str]:
        """Each line as the best-informed player read it."""
        lines, entry = [], state.log
        while entry and entry is not self._told:
            private = [text for text in entry.by_seat.values() if text != entry.text]
            lines.append(private[0] if private else entry.text or "")
            entry = entry.earlier
        self._told = state.log
        return lines[::-1]

    def _note(self, state: State, answer: Answer) -> None:
        if isinstance(state.pending, Rolling):
            outcome = outcome_named(state.pending, answer.id)
            self._script.append(f"dice {_written(outcome)}")
        elif not answer.is_forced:
            self._script.append(f"choose {literal(answer.id)}")
            decision = Decision(state)
            label = next(option.label for option in decision.options if option.id == answer.id)
            who = Sight(state, answer.seat).say(state.pending.player)
            self.story.append(f"{who}, asked “{decision.prompt}”, chooses: {label}")
            self._script[-1] += f"  # {label}"[:60] * (label != answer.id)

    def example(self, title: str) -> str:
        """The position's own text, with each `for any` settled."""
        position = self._setup.position
        assert position
        whole, body = position.whole, position.whole.text
        for span, picked in reversed(list(zip(position.picks, self._picked, strict=False))):
            body = f"{body[: span.start - whole.start]}let {picked}{body[span.end - whole.start :]}"
        lines = body[position.body_start - whole.start :].rstrip()
        indent = whole.source.text[: position.body_start].rpartition("\n")[2]
        heading = f'example "{position.name}: {title.replace("`", "").lower()}":'
        return f"\n{indent}".join([heading, f"given {self._given}", lines, *self._script]) + "\n"


def _written(value: object) -> str:
    """A value as a rule file would give it."""
    if isinstance(value, tuple):
        return f"[{', '.join(_written(item) for item in value)}]"
    if isinstance(value, Thing) and value.serial:
        return f"seat({value.serial})" if "Player" in value.kinds else literal(value.name)
    return literal(value)
