"""`chit lsp`."""

import click

from chitlang.interpreter.frontends.editor.server import server


@click.command()
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)  # Some editors add it.
def lsp() -> None:
    """Serve an editor: errors as you type, completion, and what each name means."""
    server.start_io()
