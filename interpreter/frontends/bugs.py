"""What a person is told when chitlang itself fails."""

import sys
from importlib.metadata import version
from platform import platform
from traceback import format_exception
from zlib import crc32

from chitlang.dsl.diagnostics import ChitError
from chitlang.interpreter.play import files

OURS = "This is a bug in chitlang, not in the rules."


def reported(error: Exception) -> str:
    """Keeps the traceback, once however often it comes, and says where."""
    heading = f"chitlang {version('chitlang')}, Python {sys.version}, {platform()}\n"
    details = heading + "".join(format_exception(error))
    data = details.encode(errors="backslashreplace")
    file = files.saves_folder().with_name("bugs") / f"{crc32(data):08x}.txt"
    try:
        files.claim(file)
        files.write_private(file, data)
    except ChitError:
        return f"{OURS} Please report it, with these details:\n{details}"
    return f"{OURS} Please report it, with the file {file}"


def for_players(error: Exception) -> str:
    """The details may tell a secret, so they go only to whoever runs the server."""
    print(reported(error), file=sys.stderr, flush=True)
    return f"{OURS} The game is saved as it stood. The server's window says how to report it."
