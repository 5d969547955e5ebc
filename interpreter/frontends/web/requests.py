"""Reads what a page has sent."""

import json
from typing import Any

import cattrs
from starlette.exceptions import HTTPException
from starlette.requests import Request

LARGEST_REQUEST = 100_000

Given = dict[str, Any]


async def read(request: Request) -> Given:
    """Another site's page cannot send JSON without asking first, and is never told yes."""
    if request.headers.get("content-type", "").partition(";")[0] != "application/json":
        raise HTTPException(415, "Send JSON.")
    body = b""
    async for chunk in request.stream():
        if len(body := body + chunk) > LARGEST_REQUEST:
            raise HTTPException(413, "The request is too large.")
    return parsed(body)


def parsed(body: bytes | str) -> Given:
    try:
        given = json.loads(body)
        json.dumps(given, ensure_ascii=False).encode()
    except UnicodeError:
        raise HTTPException(400, "The request holds a character that is not Unicode.") from None
    except (ValueError, RecursionError):
        given = None
    if not isinstance(given, dict):
        raise HTTPException(400, "Send a JSON object.")
    return given


def field(given: Given, name: str, sort: Any) -> Any:
    try:
        return cattrs.structure(given[name], sort)
    except (KeyError, TypeError, ValueError, OverflowError, cattrs.BaseValidationError):
        raise HTTPException(400, f"The request needs a proper `{name}`.") from None


def answers_in(given: Given) -> list[str | tuple[str, ...]]:
    """Each is an option's id, or a group of counters."""
    return [
        tuple(map(str, each)) if isinstance(each, list) else str(each)
        for each in field(given, "answers", list[Any])
    ]
