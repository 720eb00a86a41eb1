"""What every request meets: a check of its Host and size, and one plain answer for each fault."""

from collections.abc import Sequence

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from derivations.documents.model import InputError
from derivations.limits.budget import LimitExceeded
from derivations.output.printable import printable
from derivations.web.pool import Busy
from derivations.web.templates import render
from exact.rationals import DataError

MOST_BYTES = 1_000_000
_THIS_MACHINE = ("localhost", "127.0.0.1", "[::1]")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}


def install(app: FastAPI, hosts: Sequence[str]) -> None:
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=MOST_BYTES)
    # Another site's name can be made to point at this machine; its pages then get no answer.
    app.add_middleware(
        TrustedHostMiddleware, allowed_hosts=[*_THIS_MACHINE, *hosts], www_redirect=False
    )
    app.add_middleware(_with_headers)
    expected = (HTTPException, RequestValidationError, InputError, DataError, LimitExceeded, Busy)
    for kind in (*expected, Exception):
        app.add_exception_handler(kind, _refusal)


def _with_headers(app: ASGIApp) -> ASGIApp:
    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        async def sending(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        await app(scope, receive, sending)

    return guarded


async def _refusal(request: Request, error: Exception) -> Response:
    status, message = _explained(error)
    if request.url.path.startswith("/api/"):
        return JSONResponse({"error": printable(message)}, status)
    return HTMLResponse(render("missing.html", message=message), status)


def _explained(error: Exception) -> tuple[int, str]:
    match error:
        case HTTPException():
            return error.status_code, error.detail
        case RequestValidationError():
            fault = error.errors()[0]
            place = () if fault["type"] == "json_invalid" else fault["loc"][1:]
            return 422, f"{'.'.join(map(str, place)) or 'body'}: {fault['msg']}"
        case InputError() | DataError():
            return 422, str(error)
        case LimitExceeded():
            return 422, "this takes too long to work out, so it was stopped; try a smaller piece"
        case Busy():
            return 503, "the server is busy; try again in a moment"
    return 500, f"stopped by a bug in derivations: {error!r}"
