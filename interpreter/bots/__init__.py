"""Computer players. A bot is given a decision and its own dice, and so can see no secret."""

from collections.abc import Callable
from random import Random

from chitlang.interpreter.decisions import Decision, Option

Bot = Callable[[Decision, Random], Option]


def at_random(decision: Decision, random: Random) -> Option:
    return random.choice(decision.options)


BOTS: dict[str, Bot] = {"random": at_random}
DEFAULT_BOT = "random"
