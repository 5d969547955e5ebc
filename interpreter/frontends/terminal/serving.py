"""`chit serve`."""

import logging
import socket
import sys
import webbrowser
from collections.abc import Sequence
from contextlib import suppress
from ipaddress import ip_address
from pathlib import Path
from urllib.parse import urlsplit

import click
import uvicorn

from chitlang.dsl.diagnostics import ChitError
from chitlang.interpreter.frontends.terminal import common
from chitlang.interpreter.frontends.web.app import make_app
from chitlang.interpreter.frontends.web.hall import Hall
from chitlang.interpreter.frontends.web.notices import Notifier
from chitlang.interpreter.frontends.web.requests import LARGEST_REQUEST
from chitlang.interpreter.frontends.web.seatings import new_key
from chitlang.interpreter.play import files

_LOOPBACK = ("127.0.0.1", "localhost")
_USUAL_PORTS = {"http": 80, "https": 443}


@click.command()
@click.argument("source", metavar="[GAME|SAVE]", required=False)
@common.mod_option
@click.option("--port", type=click.IntRange(0, 65535), default=8642, show_default=True)
@click.option(
    "--host", default=_LOOPBACK[0], help="The address to listen on, if not this machine's own."
)
@click.option(
    "--name", "names", multiple=True, help="A name or address by which others reach this machine."
)
@click.option("--url", help="The address at which a reverse proxy offers the table.")
@click.option(
    "--notify", type=common.PATH, help="A file of names and Apprise addresses, to tell of turns."
)
@click.option("--saves", type=common.PATH, help="The folder to keep games in.")
@click.option("--seed", type=int, help="Fixes the dice of every new game.")
@click.option(
    "--pace",
    type=click.FloatRange(0, 10),
    default=0.25,
    show_default=True,
    help="Seconds that the computer waits after each step, so that you can follow.",
)
@common.reporting
def serve(
    source: str | None,
    mods: Sequence[str],
    port: int,
    host: str,
    names: Sequence[str],
    url: str | None,
    notify: Path | None,
    saves: Path | None,
    seed: int | None,
    pace: float,
    as_json: bool,
) -> None:
    """Play in a browser. Ctrl-C stops the server; every game is already saved."""
    is_save = bool(source and source.lower().endswith(".json"))
    if mods and (is_save or not source):
        raise click.UsageError("--mod goes with a GAME. A save has its own mods.")
    if url:
        url, name = _public(url)
        names = [*names, name]
    notifier = Notifier(notify) if notify else None
    listener = _listen(host, port)
    address, port = listener.getsockname()[:2]
    if ip_address(address).is_unspecified and not names:
        raise click.UsageError("Say how others will reach this machine, as in --name 192.168.1.20.")
    hall = Hall(
        saves or files.saves_folder(), None if is_save else source, mods, pace, seed, notifier
    )
    hall_key = new_key() if names or not ip_address(address).is_loopback else ""
    link = (url or f"http://{names[0] if names else host}:{port}/") + f"#hall={hall_key}" * bool(
        hall_key
    )
    if source and is_save:
        link = link.partition("#")[0] + f"#table={hall.resume(Path(source)).seating.host_key}"
    if as_json:
        common.print_json({"url": link})
    else:
        click.echo(f"The table is at {link}")
        if sys.stdout.isatty():
            webbrowser.open(link)
    app = make_app(hall, [*_LOOPBACK, host, *names], hall_key, url or "")
    config = uvicorn.Config(
        app, log_level="warning", timeout_graceful_shutdown=1, ws_max_size=LARGEST_REQUEST
    )
    with suppress(KeyboardInterrupt):
        _Server(config, hall).run([listener])
    click.echo("The table is closed. Every game is saved.", err=True)


def _public(url: str) -> tuple[str, str]:
    """As a browser would give it, and its host's name."""
    with suppress(ValueError):
        parts = urlsplit(url)
        if parts.scheme in _USUAL_PORTS and parts.hostname and not (parts.query or parts.fragment):
            port = f":{parts.port}" * (parts.port not in (None, _USUAL_PORTS[parts.scheme]))
            name = parts.hostname.encode("idna").decode()
            return f"{parts.scheme}://{name}{port}{parts.path.rstrip('/')}/", name
    raise click.UsageError("--url is a whole address, as in https://example.org/games/.")


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, hall: Hall) -> None:
        super().__init__(config)
        self._hall = hall

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """Games are closed first. Slow requests are cut off, with no traceback."""
        logging.getLogger("uvicorn.error").disabled = True
        self._hall.close()
        await super().shutdown(sockets)


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host.encode("idna").decode(), port))
    except UnicodeError:
        raise ChitError(f"`{host}` is not a host's name or address.") from None
    except OSError as error:
        hint = "Is a table already running? --port takes another number."
        raise ChitError(f"Cannot listen on {host}:{port}: {error.strerror}. {hint}") from None
