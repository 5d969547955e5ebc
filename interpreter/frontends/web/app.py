"""The routes, and the guards round them."""

import json
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from functools import lru_cache, partial
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.base import BaseHTTPMiddleware, RequestResponseEndpoint
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import ClientDisconnect, HTTPConnection, Request
from starlette.responses import FileResponse, HTMLResponse, JSONResponse, Response
from starlette.routing import Mount, Route, WebSocketRoute
from starlette.staticfiles import StaticFiles
from starlette.websockets import WebSocket

from chitlang.dsl.diagnostics import ChitError
from chitlang.dsl.loading.files import Location
from chitlang.dsl.rulebook import Rulebook
from chitlang.interpreter.frontends import bugs
from chitlang.interpreter.frontends.book.binding import bound
from chitlang.interpreter.frontends.drawing import images
from chitlang.interpreter.frontends.web import actions
from chitlang.interpreter.frontends.web.connection import Connection, in_thread
from chitlang.interpreter.frontends.web.hall import Hall, Order
from chitlang.interpreter.frontends.web.requests import Given, field, read
from chitlang.interpreter.frontends.web.seatings import Seating, is_same_key
from chitlang.interpreter.frontends.web.seats import Visitor
from chitlang.interpreter.frontends.web.served_game import ServedGame, StaleError
from chitlang.interpreter.rules import rules_from

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'; base-uri 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}
# The book's scripts are inside it, so it is shut off from the table.
_BOOK_HEADERS = {"Content-Security-Policy": "sandbox allow-scripts; frame-ancestors 'none'"}
_WITH_PAGES = ["chitlang.interpreter.frontends.web", "chitlang.interpreter.frontends.drawing"]

# Python would ask the Windows registry, and a browser will not run a script sent as plain text.
_CONTENT_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".svg": "image/svg+xml",
}


class _Pages(StaticFiles):
    def file_response(self, full_path: Location, *rest: Any, **named: Any) -> Response:
        response = super().file_response(full_path, *rest, **named)
        if content_type := _CONTENT_TYPES.get(Path(full_path).suffix.lower()):
            response.headers["Content-Type"] = content_type
        return response


class _Json(JSONResponse):
    def render(self, content: Any) -> bytes:
        """In ASCII, since a save or a file's name may hold what UTF-8 cannot."""
        return json.dumps(content, allow_nan=False, separators=(",", ":")).encode()


def _objection(public: str, request: HTTPConnection) -> str:
    origin = request.headers.get("origin")
    if not public and not {"forwarded", "x-forwarded-for"}.isdisjoint(request.headers):
        return "Behind a proxy, start `chit serve` with --url."
    if origin and origin != public and origin.partition("://")[2] != request.headers.get("host"):
        return "This request comes from another site."
    return ""


async def _guard(public: str, request: Request, call_next: RequestResponseEndpoint) -> Response:
    if objection := _objection(public, request):
        return _Json({"error": objection}, 403)
    try:
        response = await call_next(request)
    except ClientDisconnect:
        return Response(status_code=400)
    except Exception as error:
        response = _Json({"error": bugs.for_players(error)}, 500)
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    return response


def _key(request: Request) -> str:
    return request.headers.get("authorization", "").removeprefix("Bearer ")


class _Server:
    def __init__(self, hall: Hall, hall_key: str) -> None:
        self._hall, self._hall_key = hall, hall_key
        self._visitors: dict[str, Visitor] = {}

    def _visitor(self, key: str) -> Visitor:
        known = self._visitors.get(key)
        if not known or known.table.is_closed or not known.table.seating.admits(key):
            self._visitors[key] = Visitor(self._table(lambda seating: seating.admits(key)), key)
        return self._visitors[key]

    def _table(self, is_wanted: Callable[[Seating], bool]) -> ServedGame:
        if not (table := self._hall.find(is_wanted)):
            raise HTTPException(
                404,
                "This link leads to no game. If it is an old one, ask the host for the invitation.",
            )
        return table

    def book(self, request: Request) -> Response:
        table = self._table(
            lambda seating: is_same_key(request.path_params["key"], seating.book_key)
        )
        return HTMLResponse(_book_of(table.game.program.rulebook), headers=_BOOK_HEADERS)

    async def in_hall(self, request: Request) -> Response:
        if self._hall_key and not is_same_key(_key(request), self._hall_key):
            raise HTTPException(403, "Open the link that `chit serve` printed.")
        given = await read(request)
        return await _answered(lambda: self._hall_action(request.path_params["action"], given))

    def _hall_action(self, action: str, given: Given) -> object:
        match action:
            case "contents":
                return self._hall.contents()
            case "describe":
                return self._hall.describe(
                    field(given, "game", str), field(given, "mods", list[str])
                )
            case "start":
                return {"key": self._hall.start(field(given, "order", Order)).seating.host_key}
            case "delete":
                self._hall.delete(field(given, "name", str))
                return self._hall.contents()
            case "resume":
                return {"key": self._hall.resume_listed(field(given, "name", str)).seating.host_key}
        raise HTTPException(404)

    async def at_table(self, request: Request) -> Response:
        key, action, given = _key(request), request.path_params["action"], await read(request)
        visitor = await in_thread(lambda: self._visitor(key))
        work = partial(actions.perform, visitor, action, given)
        return await _answered(lambda: visitor.discreetly(work))

    async def connect(self, public: str, socket: WebSocket) -> None:
        if _objection(public, socket):
            await socket.close()
        else:
            await Connection(socket, self._visitor).run()


def _image(request: Request) -> Response:
    image = images.shown.get(f"image/{request.path_params['content']}")
    if not (image and image.file.is_file()):
        raise HTTPException(404)
    kept = {"Cache-Control": "private, max-age=86400, immutable"}
    return FileResponse(image.file, media_type=image.media_type, headers=kept)


@lru_cache(maxsize=4)
def _book_of(rulebook: Rulebook) -> bytes:
    return bound(rules_from(rulebook), only_changes=False).encode(errors="replace")


async def _answered(work: Callable[[], object]) -> Response:
    return _Json(await in_thread(work))


def _refusal(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return _Json({"error": error.detail}, error.status_code)
    return _Json({"error": str(error)}, 409 if isinstance(error, StaleError) else 422)


def make_app(hall: Hall, hosts: Sequence[str], hall_key: str = "", url: str = "") -> Starlette:
    """With a `hall_key`, only its holder can start or resume games. `url` is a proxy's."""
    server, public = _Server(hall, hall_key), urlsplit(url)
    origin = f"{public.scheme}://{public.netloc.lower()}" if url else ""
    routes = [
        Route("/hall/{action}", server.in_hall, methods=["POST"]),
        WebSocketRoute("/updates", partial(server.connect, origin)),
        Route("/table/{action}", server.at_table, methods=["POST"]),
        Route("/book/{key}", server.book),
        Route("/image/{content}", _image),
        Mount("/", _Pages(packages=[(each, "static") for each in _WITH_PAGES], html=True)),
    ]

    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        yield
        hall.close()

    return Starlette(
        routes=routes,
        middleware=[
            Middleware(TrustedHostMiddleware, allowed_hosts=hosts, www_redirect=False),
            Middleware(BaseHTTPMiddleware, dispatch=partial(_guard, origin)),
        ],
        exception_handlers={HTTPException: _refusal, ChitError: _refusal},
        lifespan=lifespan,
    )
