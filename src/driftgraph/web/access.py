"""Who may ask: this machine under its own name, or else whoever has the token. The app asks for both."""

import hmac
import re
from collections.abc import Callable
from dataclasses import dataclass
from html import escape
from ipaddress import ip_address
from pathlib import Path
from urllib.parse import quote, unquote, unquote_plus, urlencode

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

VERSION_HEADER = "Driftgraph-Version"
# A browser lets no other site's page send a header of its own without asking first, and nothing here says yes.
OWNER_HEADER = "Driftgraph-App"
_MAX_BODY = 1 << 20
_UPLOAD = re.compile(r"/api/drafts/[^/]+/files/.")  # it has limits of its own
_FORWARDED = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip", "via")
_SIGN_IN = Path(__file__).with_name("sign_in.html")
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}


def is_loopback(host: str) -> bool:
    try:
        return host.lower() == "localhost" or ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return False


def _refusal(detail: str, status: int = 400) -> Response:
    return JSONResponse({"detail": detail}, status)


def _same(given: str | None, wanted: str) -> bool:
    return hmac.compare_digest((given or "").encode(), wanted.encode())


def this_machine(request: Request) -> Response | None:
    """A web page can point its own name at this machine, but then that name is in the Host header."""
    named = request.headers.get("host", "")
    host, _, port = named.rpartition(":")
    known = is_loopback(host if port.isdecimal() else named)
    return None if known else _refusal("Unknown Host. Open this service as localhost.")


def owner(request: Request) -> Response | None:
    """The app's own pages, on this machine. Another site may link to a page, and do nothing else."""
    headers = request.headers
    if refusal := this_machine(request):
        return refusal
    if not (request.client and is_loopback(request.client.host)) or any(name in headers for name in _FORWARDED):
        return _refusal("The app answers only on its own machine. Share a study with `driftgraph serve`.", 403)
    own_origin = f"http://{headers['host']}"
    is_foreign = headers.get("origin", own_origin) != own_origin
    is_foreign |= headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
    is_reading = request.method in ("GET", "HEAD")
    is_link = is_reading and headers.get("sec-fetch-dest") == "document" and "/api/" not in request.scope["path"]
    if is_foreign and not is_link:
        return _refusal("Another site's page cannot use the app. Open the app's own address.", 403)
    if not is_reading and OWNER_HEADER not in headers:
        return _refusal(f"A change must come from the app's own pages, or have the header {OWNER_HEADER}.", 403)
    return None


@dataclass(frozen=True)
class TokenHolder:
    """`whence` tells somebody who lacks the token where to get it."""

    token: str
    whence: str = "Whoever shared this study with you has its token."

    def _derived(self, purpose: str) -> str:
        return hmac.new(self.token.encode(), purpose.encode(), "sha256").hexdigest()

    @property
    def _cookie(self) -> str:
        """Browsers share cookies between ports, so each token has a cookie of its own."""
        return f"driftgraph_{self._derived('name')[:12]}"

    def _is_in_address(self, request: Request) -> bool:
        """A form writes a space as "+", but somebody who pastes a token means "+" itself."""
        given = re.search(r"(?:^|&)token=([^&]*)", request.scope["query_string"].decode("latin-1"))
        return bool(given and any(_same(read(given[1]), self.token) for read in (unquote, unquote_plus)))

    def __call__(self, request: Request) -> Response | None:
        path = request.scope["path"]
        others = [(name, value) for name, value in request.query_params.multi_items() if name != "token"]
        if request.method == "GET" and self._is_in_address(request):
            signed_in = RedirectResponse(f"/{quote(path.lstrip('/'))}?{urlencode(others)}".removesuffix("?"))
            signed_in.set_cookie(self._cookie, self._derived("value"), httponly=True, samesite="lax")
            return signed_in
        bearer = request.headers.get("authorization", "").removeprefix("Bearer ")
        has_cookie = _same(request.cookies.get(self._cookie), self._derived("value"))
        if path == "/healthz" or has_cookie or _same(bearer, self.token):
            return None
        challenge = {"WWW-Authenticate": "Bearer"}
        if "text/html" in request.headers.get("accept", ""):
            return HTMLResponse(_sign_in_page(self.whence, others, "token" in request.query_params), 401, challenge)
        detail = "This service needs its token. Open /?token=TOKEN, or send the header Authorization: Bearer TOKEN."
        return JSONResponse({"detail": f"{detail} {self.whence}"}, 401, challenge)


def _sign_in_page(whence: str, kept: list[tuple[str, str]], was_wrong: bool) -> str:
    parts = [f'<input type="hidden" name="{escape(name)}" value="{escape(value)}">' for name, value in kept]
    parts += ['<p role="alert">That is not the right token.</p>'] if was_wrong else []
    page = _SIGN_IN.read_text(encoding="utf-8").replace("<!-- whence -->", escape(whence))
    return page.replace("<!-- more -->", "".join(parts))


def _oversized(request: Request) -> Response | None:
    length = request.headers.get("content-length", "0")
    is_upload = request.method == "PUT" and _UPLOAD.match(request.scope["path"])
    if "transfer-encoding" in request.headers or not length.isdecimal() or (int(length) > _MAX_BODY and not is_upload):
        return _refusal("Send a body of at most 1 MB, with a Content-Length.")
    return None


class Access:
    """Turns away whoever the `guard` has an answer for, and puts the service's headers on every answer."""

    def __init__(self, app: ASGIApp, guard: Callable[[Request], Response | None]) -> None:
        self.app, self.guard = app, guard

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        request, state = Request(scope), scope.setdefault("state", {})

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                version = {VERSION_HEADER: state["version"]} if "version" in state else {}
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS | version)
                headers.setdefault("Cache-Control", "no-cache")
            await send(message)

        return await (_oversized(request) or self.guard(request) or self.app)(scope, receive, with_headers)
