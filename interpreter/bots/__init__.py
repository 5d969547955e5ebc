"""Computer players. They look only at imagined games, so they see no secret and no coming die."""

import re
from collections.abc import Callable
from functools import partial
from random import Random

from chitlang.dsl.diagnostics import ChitError
from chitlang.interpreter.bots.greedy import greedy
from chitlang.interpreter.bots.planner import planner
from chitlang.interpreter.bots.search import search
from chitlang.interpreter.game import Game
from chitlang.interpreter.play.decisions import Option
from chitlang.interpreter.runtime.gathering import taking_part

Bot = Callable[[Game, Random], Option]
"""Answers a game's decision, using dice of its own."""

HUMAN = "human"
SEATS = (HUMAN, "planner", "greedy", "search", "random")
_SEARCH = re.compile(r"search(?::(?:([1-9]\d{0,8})|(\d{1,5}(?:\.\d+)?)s))?")
DEFAULT_BOT = "planner"
_SECONDS, _GUIDED_PLAYOUTS, _BLIND_PLAYOUTS = 1.0, 100, 3_000


def at_random(game: Game, random: Random) -> Option:
    assert game.decision
    return random.choice(game.decision.options)


def is_seat(name: str) -> bool:
    return name in SEATS or bool(_SEARCH.fullmatch(name))


def bot_named(name: str, timed: bool = True) -> Bot:
    """`search:5s` thinks for five seconds, and `search:500` for 500 playouts."""
    if plain := {"planner": planner, "greedy": greedy, "random": at_random}.get(name):
        return plain
    if not (found := _SEARCH.fullmatch(name)):
        raise ChitError(f"`{name}` is no computer player. These are: {', '.join(SEATS[1:])}.")
    if found[2] and not timed:
        raise ChitError(f"`{name}` would depend on the machine. Give playouts, as in search:500.")
    if found[1]:
        return partial(search, playouts=int(found[1]))
    return partial(search, seconds=float(found[2] or _SECONDS)) if timed else _repeatable_search


def _repeatable_search(game: Game, random: Random) -> Option:
    """Playouts that goals guide are slower, and each tells more."""
    guided = game.program.has_goals
    return search(game, random, playouts=_GUIDED_PLAYOUTS if guided else _BLIND_PLAYOUTS)


def answer(bot: Bot, game: Game) -> Option:
    """The bot's dice follow from the game and the moment, so a resumed game goes on the same."""
    assert game.decision
    if not game.decision.options[1:]:
        return game.decision.options[0]
    # Seats that choose at once have made the same number of decisions, and must not draw alike.
    whose = f"/{game.decision.player}" if taking_part(game.state) else ""
    return bot(game, Random(f"{game.seed}/bots/{game.moment.decisions}{whose}"))
