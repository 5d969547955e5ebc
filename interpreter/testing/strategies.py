"""Hypothesis strategies and a state machine, for any ruleset."""

from collections.abc import Iterator
from random import Random
from typing import Any

from attrs import evolve
from hypothesis import reject
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from chitlang.dsl import types
from chitlang.dsl.diagnostics import ChitError
from chitlang.dsl.program import Example, Program
from chitlang.dsl.things import Field
from chitlang.dsl.values import Items, Value, id_among
from chitlang.interpreter.game import Game, dice_for
from chitlang.interpreter.play.rounds import settled
from chitlang.interpreter.play.scripts import UnfitError
from chitlang.interpreter.play.setup import Setup, settle
from chitlang.interpreter.rules import Rules

_SEEDS = st.integers(0, 2**32)
_LARGEST_GUESS = 20


@st.composite
def setups(
    draw: st.DrawFn, /, program: Program, position: Example | None = None, **fixed: Any
) -> Setup:
    """`fixed` may give the `scenario`, the `players` and some `options`."""
    if position:
        options = {**position.options, **fixed.get("options", {})}
        fixed = {
            "scenario": position.scenario.name,
            "players": position.players or fixed.get("players"),
            "options": options,
        }
    seated = [n for n, s in program.scenarios.items() if fixed.get("players") in (None, *s.players)]
    name = fixed.get("scenario") or draw(st.sampled_from(seated or list(program.scenarios)))
    usual = settle(program, name, fixed.get("players"), fixed.get("options", {}))
    players = fixed.get("players") or draw(st.sampled_from(usual.scenario.players))
    options = dict(usual.options)
    for field in program.fields:
        if field.is_option and field.name not in fixed.get("options", {}):
            others = _settings(program, field, options[field.name])
            options[field.name] = draw(st.sampled_from([options[field.name], *others]))
    return evolve(usual, players=players, options=options, seed=draw(_SEEDS), position=position)


def _settings(program: Program, option: Field, usual: Any) -> Iterator[Any]:
    """A number stays near its default, since nothing says what else would make sense."""
    wanted = types.present(option.type)
    if wanted == types.YES_NO:
        yield not usual
    elif wanted == types.WHOLE:
        yield from (usual + 1, (usual + 1) // 2) if usual is not None else (1, _LARGEST_GUESS)
    elif isinstance(wanted, types.ThingType):
        yield from (thing for thing in program.things.values() if types.fits(thing.type, wanted))


@st.composite
def games(draw: st.DrawFn, /, rules: Rules, decisions: int | None = 50, **fixed: Any) -> Game:
    """A game after up to so many decisions, or with None at its end."""
    setup = draw(setups(rules.program, **fixed))
    standing = settled(rules.begin(setup, dice_for(setup)), dice_for(setup))
    return _played(draw, Game(rules.program, setup, standing), decisions)


@st.composite
def positions(draw: st.DrawFn, /, rules: Rules, decisions: int | None = 10, **fixed: Any) -> Game:
    """The same, from one of the rules' own `position`s. Load them with `examples=True`."""
    declared = [each for each in rules.program.examples if each.sort == "position"]
    if not declared:
        raise ChitError("These rules declare no `position`, or were not loaded with examples=True.")
    setup = draw(setups(rules.program, draw(st.sampled_from(declared)), **fixed))
    picks: list[str] = []

    def picker(name: str, items: Items) -> Value:
        picks.append(id_among(items, item := draw(st.sampled_from(items))))
        return item

    try:
        moment = rules.begin(setup, dice_for(setup), picker)
    except UnfitError:
        reject()
    game = Game(rules.program, evolve(setup, picks=tuple(picks)), settled(moment, dice_for(setup)))
    return _played(draw, game, decisions)


def _played(draw: st.DrawFn, game: Game, decisions: int | None) -> Game:
    """Hypothesis gives up after a few thousand draws, so a whole game is played from a seed."""
    for place in draw(st.lists(st.integers(0, 255), max_size=decisions)):
        if decision := game.decision:
            game.choose(decision.options[place % len(decision.options)])
    random = Random(game.seed)
    while decisions is None and (decision := game.decision):
        game.choose(random.choice(decision.options))
    return game


def state_machine(rules: Rules, **fixed: Any) -> type[RuleBasedStateMachine]:
    """Subclass the result to add rules and invariants about `self.game`."""

    class GameMachine(RuleBasedStateMachine):
        game: Game

        @initialize(game=games(rules, 0, **fixed))
        def start(self, game: Game) -> None:
            self.game = game
            self._digests: list[str] = []

        @rule(place=st.integers(0, 255))
        def choose(self, place: int) -> None:
            if decision := self.game.decision:
                self._digests.append(self.game.digest())
                self.game.choose(decision.options[place % len(decision.options)])

        @precondition(lambda self: self._digests)
        @rule()
        def undo(self) -> None:
            self.game.undo()
            assert self.game.digest() == self._digests.pop()

        @invariant()
        def keeps_its_invariants(self) -> None:
            self.game.check_invariants()

    return GameMachine
