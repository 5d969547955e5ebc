"""Plays games whose rules are written in chitlang."""

from chitlang.dsl.diagnostics import ChitError, RulesError
from chitlang.interpreter.explaining.answers import Explanation
from chitlang.interpreter.game import Game
from chitlang.interpreter.play.decisions import (
    Chance,
    Decision,
    IllegalChoiceError,
    Option,
    Outcome,
)
from chitlang.interpreter.play.history import RefusedError
from chitlang.interpreter.play.saves import SaveError
from chitlang.interpreter.play.setup import SetupError
from chitlang.interpreter.resuming import resume
from chitlang.interpreter.rules import Rules, load
from chitlang.interpreter.runtime.faults import FaultError
from chitlang.interpreter.runtime.text import LogLine

__all__ = [
    "Chance",
    "ChitError",
    "Decision",
    "Explanation",
    "FaultError",
    "Game",
    "IllegalChoiceError",
    "LogLine",
    "Option",
    "Outcome",
    "RefusedError",
    "Rules",
    "RulesError",
    "SaveError",
    "SetupError",
    "load",
    "resume",
]
