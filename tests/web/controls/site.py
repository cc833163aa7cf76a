"""The whole web application, called in this thread with no socket."""

import asyncio
import json
from types import SimpleNamespace

from rulewright.web.app import make_app
from rulewright.web.server.host import Host
from rulewright.web.server.recent_campaigns import RecentCampaigns

NETWORK = SimpleNamespace(names={"localhost"}, given_names=set(), for_players=[], public_url=None, url=lambda: "")


class InlineHost(Host):
    """One person acts at a time here, so nobody waits for a thread."""

    def __init__(self, path):
        super().__init__(path, RecentCampaigns(), NETWORK)

    async def run(self, function, asker=None, rests=False):
        self.rate_limits.clear()
        return function(self._campaign)


class Site:
    def __init__(self, path):
        self.path, self._loop = path, asyncio.new_event_loop()
        self._start()

    def _start(self):
        self.host = InlineHost(self.path)
        self.campaign, self.gm, self._app = self.host._campaign, self.host.gm_token, make_app(self.host)

    def restart(self):
        self.host.close()
        self._start()

    def close(self):
        self.host.close()
        self._loop.close()

    def post(self, token, request):
        return self.fetch(token, "/api", json.dumps(request).encode())

    def fetch(self, token, url, body=None):
        """A reply as `api.js` gives it: its JSON, or {"html": …}. A bug in the server is raised."""
        path, _, query = url.partition("?")
        headers = [(b"host", b"localhost"), (b"authorization", f"Bearer {token}".encode())]
        scope = {"type": "http", "method": "GET" if body is None else "POST", "path": path, "headers": headers}
        sent = []

        async def receive():
            return {"type": "http.request", "body": body or b""}

        async def send(message):
            sent.append(message)

        self._loop.run_until_complete(self._app(scope | {"query_string": query.encode()}, receive, send))
        text = b"".join(message.get("body", b"") for message in sent).decode()
        return json.loads(text) if b"json" in dict(sent[0]["headers"])[b"content-type"] else {"html": text}
