"""Reads what a page has sent."""

import json
from typing import Any

import cattrs
from starlette.exceptions import HTTPException
from starlette.requests import Request

_LARGEST_REQUEST = 100_000

Given = dict[str, Any]


async def read(request: Request) -> Given:
    """Another site's page cannot send JSON without asking first, and is never told yes."""
    if request.headers.get("content-type", "").partition(";")[0] != "application/json":
        raise HTTPException(415, "Send JSON.")
    body = b""
    async for chunk in request.stream():
        if len(body := body + chunk) > _LARGEST_REQUEST:
            raise HTTPException(413, "The request is too large.")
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
