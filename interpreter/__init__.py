"""Plays games whose rules are written in chitlang."""

from chitlang.dsl.diagnostics import ChitError, RulesError
from chitlang.interpreter.decisions import Chance, Decision, IllegalChoiceError, Option, Outcome
from chitlang.interpreter.explaining.answers import Explanation
from chitlang.interpreter.faults import FaultError
from chitlang.interpreter.game import Game
from chitlang.interpreter.rules import Rules, load, resume
from chitlang.interpreter.saves import SaveError
from chitlang.interpreter.setup import SetupError

__all__ = [
    "Chance",
    "ChitError",
    "Decision",
    "Explanation",
    "FaultError",
    "Game",
    "IllegalChoiceError",
    "Option",
    "Outcome",
    "Rules",
    "RulesError",
    "SaveError",
    "SetupError",
    "load",
    "resume",
]
