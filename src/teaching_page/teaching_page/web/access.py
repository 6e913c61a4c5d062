"""Who may use the page. It can move a robot, so no other site may reach it through a browser."""

import ipaddress
import secrets
import socket
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from teaching_page.board import PageError

SHORTEST_TOKEN = 16
HEADERS = {
    "content-security-policy": (
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "cross-origin-resource-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cache-control": "no-cache",
}


def token_for(address: str, given: str | None) -> str | None:
    """The token that listening on this IP address calls for. One is made if none is given."""
    if given and len(given) < SHORTEST_TOKEN:
        raise PageError(f"the token is too short; give {SHORTEST_TOKEN} characters or more")
    return given or (None if ipaddress.ip_address(address).is_loopback else secrets.token_urlsafe())


class Gate:
    """Refuses a foreign `Host` or `Origin`, and a missing token, on HTTP and WebSocket alike."""

    def __init__(self, app: ASGIApp, host: str, token: str | None) -> None:
        self._app, self._token = app, token
        self._names = {"localhost", "127.0.0.1", "::1", host.lower()}
        if token:
            self._names |= {machine := socket.gethostname().lower(), f"{machine}.local"}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        answer = self._instead(HTTPConnection(scope))
        if answer is not None and scope["type"] == "websocket":
            await send({"type": "websocket.close"})  # before accepting, this is a 403
        else:
            await (answer or self._app)(scope, receive, send_guarded)

    def _instead(self, request: HTTPConnection) -> Response | None:
        host, (address, port) = request.headers.get("host", ""), request.scope["server"]
        if _name(host) not in (*self._names, address):
            return PlainTextResponse("Open the address that the server printed.", 403)
        if request.headers.get("origin") not in (None, f"http://{host}", f"https://{host}"):
            return PlainTextResponse("Other sites may not use this page.", 403)
        if self._token is None:
            return None
        cookie = f"grounding-{port}"
        if request.scope["path"] == "/" and self._fits(request.query_params.get("token")):
            welcome = RedirectResponse("/", 303)  # takes the token out of the address bar
            welcome.set_cookie(cookie, self._token, httponly=True, samesite="lax")
            return welcome
        if self._fits(request.cookies.get(cookie)):
            return None
        return PlainTextResponse("Open the address that the server printed, with its token.", 401)

    def _fits(self, token: str | None) -> bool:
        return secrets.compare_digest((token or "").encode(), (self._token or "").encode())


def _name(host: str) -> str | None:
    try:
        return None if "@" in host else urlsplit(f"//{host}").hostname
    except ValueError:
        return None
