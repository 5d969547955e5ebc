"""The entry point."""

import atexit
import gc
import sys
from importlib import import_module
from io import TextIOWrapper

import click

# Rules make little garbage, and at Python's usual 700 a fifth of the time goes on seeking it.
_OBJECTS_BETWEEN_COLLECTIONS = 50_000
_COMMANDS = {
    "list": "inspecting:list_games",
    "serve": "serving:serve",
    "play": "playing:play",
    "resume": "playing:resume",
    "replay": "playing:replay",
    "why": "inspecting:why",
    "odds": "odds:odds",
    "sim": "simulating:sim",
    "find": "finding:find",
    "new": "starting:new",
    "check": "inspecting:check",
    "test": "testing:test",
    "fuzz": "fuzzing:fuzz",
    "fmt": "formatting:fmt",
    "book": "publishing:book",
    "bundle": "bundling:bundle",
    "lsp": "editing:lsp",
    "import": "porting:import_",
    "export": "porting:export",
}


class _Commands(click.Group):
    """A command's libraries are loaded only when it is used, so that play starts quickly."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        module, name = _COMMANDS[cmd_name].split(":")
        command: click.Command = getattr(import_module(f"{__package__}.{module}"), name)
        return command


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="chitlang")
def main() -> None:
    """Check, test and play board games whose rules are written in chitlang.

    A GAME is a shipped game's name, a folder of .chit files, or one such file, a mod included.
    """
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # To take a large game's rules apart at the end takes a second.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(errors="replace")
