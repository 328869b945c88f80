"""Who may ask: this machine under its own name, or else whoever has the token."""

import hmac
from ipaddress import ip_address

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_COOKIE = "driftgraph_token"
_MAX_BODY = 1 << 20
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
    "base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}


def is_loopback(host: str) -> bool:
    try:
        return host.lower() == "localhost" or ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return False


class Access:
    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self.app, self.token = app, token

    def _is_token(self, given: str | None) -> bool:
        return hmac.compare_digest((given or "").encode(), str(self.token).encode())

    def _turned_away(self, request: Request) -> Response | None:
        length = request.headers.get("content-length", "0")
        if "transfer-encoding" in request.headers or not length.isdecimal() or int(length) > _MAX_BODY:
            return JSONResponse({"detail": "Send a body of at most 1 MB, with a Content-Length."}, 400)
        if self.token is None:
            # A web page can point its own name at this machine, but then that name is in the Host header.
            host, _, port = request.headers.get("host", "").rpartition(":")
            known = is_loopback(host if port.isdecimal() else request.headers.get("host", ""))
            return None if known else JSONResponse({"detail": "Unknown Host. Open this service as localhost."}, 400)
        bearer = request.headers.get("authorization", "").removeprefix("Bearer ")
        if request.method == "GET" and self._is_token(request.query_params.get("token")):
            response = RedirectResponse("/")
            response.set_cookie(_COOKIE, self.token, httponly=True, samesite="lax")
            return response
        if (
            request.scope["path"] == "/healthz"
            or self._is_token(bearer)
            or self._is_token(request.cookies.get(_COOKIE))
        ):
            return None
        detail = "This service needs its token. Open /?token=TOKEN, or send the header Authorization: Bearer TOKEN."
        return JSONResponse({"detail": detail}, 401, {"WWW-Authenticate": "Bearer"})

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = self._turned_away(Request(scope)) if scope["type"] == "http" else None
        await (refusal or self.app)(scope, receive, with_headers)
