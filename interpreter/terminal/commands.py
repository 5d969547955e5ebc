"""The entry point."""

import sys
from io import TextIOWrapper

import click

from chitlang.interpreter.terminal.inspecting import check, list_games, why
from chitlang.interpreter.terminal.playing import play, replay, resume
from chitlang.interpreter.terminal.starting import new
from chitlang.interpreter.terminal.testing import fuzz, test


@click.group(
    commands=[list_games, check, test, fuzz, play, resume, replay, why, new],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="chitlang")
def main() -> None:
    """Check, test and play board games whose rules are written in chitlang.

    A GAME is a shipped game's name, a folder of .chit files, or one such file.
    """
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(errors="replace")
