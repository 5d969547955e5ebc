"""A page's one lasting connection. It carries each new view, and the answers to pointing.

The page first sends its key. Of its questions of one sort, only the latest is ever worked on.
"""

import json
from asyncio import Event, get_running_loop
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

import anyio
from starlette.exceptions import HTTPException
from starlette.websockets import WebSocket, WebSocketDisconnect

from chitlang.dsl.diagnostics import ChitError
from chitlang.interpreter.frontends import bugs
from chitlang.interpreter.frontends.drawing.looks import Data
from chitlang.interpreter.frontends.web import pointing
from chitlang.interpreter.frontends.web.requests import Given, field, parsed
from chitlang.interpreter.frontends.web.seats import Visitor

_SECONDS_FOR_A_KEY, _SECONDS_BETWEEN_LOOKS = 30, 1

Result = TypeVar("Result")


def in_thread(work: Callable[[], Result]) -> Awaitable[Result]:
    """Each gets a thread at once: a shared pool could fill up with one slow table's requests."""
    limiter = anyio.CapacityLimiter(1)
    return anyio.to_thread.run_sync(work, abandon_on_cancel=True, limiter=limiter)


class Connection:
    def __init__(self, socket: WebSocket, visitor_with: Callable[[str], Visitor]) -> None:
        self._socket, self._visitor_with = socket, visitor_with
        self._latest: dict[str, Given] = {}
        self._asked = {sort: Event() for sort in pointing.ANSWERS}

    async def run(self) -> None:
        await self._socket.accept()
        try:
            with anyio.fail_after(_SECONDS_FOR_A_KEY):
                key = field(await self._receive(), "key", str)
            find = partial(self._visitor_with, key)
            visitor = await in_thread(find)
            async with anyio.create_task_group() as tasks:
                for sort in pointing.ANSWERS:
                    tasks.start_soon(self._answer, visitor, sort)
                tasks.start_soon(self._listen)
                await self._show(visitor, find)
        except* (WebSocketDisconnect, TimeoutError):
            pass
        except* Exception as errors:
            await self._end_with(errors.exceptions[0])

    async def _end_with(self, error: Exception) -> None:
        if isinstance(error, HTTPException):
            news = {"error": error.detail, "is_final": True}
        else:
            news = {
                "error": str(error) if isinstance(error, ChitError) else bugs.for_players(error)
            }
        with suppress(WebSocketDisconnect):
            await self._send(news)
            await self._socket.close()

    async def _receive(self) -> Given:
        if (message := await self._socket.receive())["type"] == "websocket.disconnect":
            raise WebSocketDisconnect
        return parsed(message.get("text") or "")

    async def _send(self, news: Data) -> None:
        try:
            await self._socket.send_text(json.dumps(news, allow_nan=False, separators=(",", ":")))
        except RuntimeError:  # It is Starlette's word for a socket that has been closed.
            raise WebSocketDisconnect from None

    async def _listen(self) -> None:
        while True:
            given = await self._receive()
            if (sort := field(given, "ask", str)) in self._asked:
                self._latest[sort] = given
                self._asked[sort].set()

    async def _show(self, visitor: Visitor, find: Callable[[], Visitor]) -> None:
        """It also looks now and then, for rule files that have been edited."""
        changed = Event()
        listener = partial(get_running_loop().call_soon_threadsafe, changed.set)
        visitor.table.listeners.add(listener)
        shown: Data = {"mark": "", "board": None, "log": []}
        try:
            await self._send({"lines_read": visitor.lines_read})
            while True:
                changed.clear()
                view = await in_thread(lambda: visitor.discreetly(find().view))
                if view["mark"] != shown["mark"]:
                    await self._send({"view": _news_in(view, shown)})
                    shown = view
                with anyio.move_on_after(_SECONDS_BETWEEN_LOOKS):
                    await changed.wait()
        finally:
            visitor.table.listeners.discard(listener)

    async def _answer(self, visitor: Visitor, sort: str) -> None:
        """A question with no number only calls off the one before."""
        asked = self._asked[sort]
        while await asked.wait():
            asked.clear()
            given = self._latest[sort]
            parts = pointing.ANSWERS[sort](visitor, given)
            part: Data | None = {} if given.get("number") else None
            while part is not None and not asked.is_set():
                try:
                    part = await in_thread(partial(next, parts, None))
                except ChitError:  # The position has moved on, or the rules cannot say.
                    part = None
                news: dict[str, Any] = {"is_working": False} if part is None else part
                await self._send({"ask": sort, "number": given["number"], "part": news})


def _news_in(view: Data, shown: Data) -> Data:
    """Without a board that has not changed, or the lines of the log that the page has."""
    pairs = enumerate(zip(view["log"], shown["log"], strict=False))
    kept = next(
        (n for n, (new, old) in pairs if new != old), min(len(view["log"]), len(shown["log"]))
    )
    board = None if view["board"] is shown["board"] else view["board"]
    return {**view, "board": board, "log": view["log"][kept:], "lines_kept": kept}
