"""What every request passes first: the Host and Origin checks, and the headers that every reply carries."""

import re
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from rulewright.web.routes.replies import refusal
from rulewright.web.server.network import Network

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; font-src 'self'; "
        "connect-src 'self'; manifest-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


class Guard:
    """Keeps other websites from using a browser that is at the table."""

    def __init__(self, app: ASGIApp, network: Network) -> None:
        self.app = app
        self.network = network

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(HEADERS)
                if "location" in headers:
                    headers["location"] = _without_host(headers["location"])
                headers.setdefault("Cache-Control", "no-cache" if "etag" in headers else "no-store")
            await send(message)

        request = Request(scope)
        problem = self._problem(request)
        await (refusal(request, 403, problem) if problem else self.app)(scope, receive, send_with_headers)

    def _problem(self, request: Request) -> str | None:
        host = request.headers.get("host", "").lower()
        if not self._is_ours(host):
            return (
                "The table doesn't answer to that host name. Use its address, or start it with --public-url or --name."
            )
        origin = request.headers.get("origin", f"http://{host}").lower()
        if origin not in (f"http://{host}", f"https://{host}") and not self._is_proxy(origin, request):
            return (
                "The table takes no requests from other websites. Behind a proxy, give its address with --public-url."
            )
        return None

    def _is_proxy(self, origin: str, request: Request) -> bool:
        """A proxy may rewrite Host or drop its port. A browser says when a page is from another port of that name."""
        found = re.fullmatch(r"https://([^:/]+)(?::\d+)?|http://([^:/]+)", origin)
        named = found is not None and (found[1] or found[2]) in self.network.given_names
        return named and request.headers.get("sec-fetch-site", "same-origin") == "same-origin"

    def _is_ours(self, host: str) -> bool:
        """A website can point its own name at this machine, but it can't own a bare address."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            return "@" not in host and (name in self.network.names or bool(ip_address(name)))
        except ValueError:
            return False


def _without_host(url: str) -> str:
    """Every redirect is within the table. Behind a proxy, only the browser knows the table's real address."""
    parts = urlsplit(url)
    return parts._replace(scheme="", netloc="", path="/" + parts.path.lstrip("/\\")).geturl()
