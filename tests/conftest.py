"""Fixtures for every test: a home folder of its own, and real servers on loopback."""

import asyncio
import gc
import json
import os
import socket
import threading
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from tempfile import mkdtemp
from unittest.mock import patch

import pytest

from tests.programs import START_METHOD

# Tests start hundreds of processes. Without bytecode, each would spend most of its time compiling Rulewright.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
# Each process would also start a BLAS thread for every core, and the cores are already busy with other tests.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# Hypothesis reads every module of ours for constants to try. Processes in other folders share what it found.
os.environ.setdefault("HYPOTHESIS_STORAGE_DIRECTORY", str(Path(__file__).parents[1] / ".hypothesis"))

# Campaigns are kept in memory where there is room, so that no commit waits for a disk. One test runs a program there.
_MEMORY = os.statvfs("/dev/shm") if os.name == "posix" and os.access("/dev/shm", os.W_OK) else None
if _MEMORY and _MEMORY.f_bavail * _MEMORY.f_frsize > 2**31 and not _MEMORY.f_flag & os.ST_NOEXEC:
    os.environ.setdefault("PYTEST_DEBUG_TEMPROOT", "/dev/shm")


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than the cores, since a test often waits for a disk, a server or a browser."""
    return min(8, (os.cpu_count() or 1) + 1)


def pytest_collection_finish():
    """All that is imported by now lives until the end, so no collection need go through it again."""
    gc.freeze()
    gc.set_threshold(20_000)


def pytest_make_parametrize_id(val):
    """pytest puts a test's name in the environment, where Windows has little room."""
    return ascii(val[:60]) if isinstance(val, str | bytes) and len(val) > 200 else None


@pytest.fixture(scope="session")
def homes(tmp_path_factory):
    """pytest lists its own folder to name each new one in it, which is slow once there are thousands."""
    return tmp_path_factory.mktemp("homes")


@pytest.fixture(autouse=True)
def own_home(homes, monkeypatch):
    """No test reads or writes the user's real campaigns."""
    monkeypatch.setenv("RULEWRIGHT_HOME", mkdtemp(dir=homes))
    monkeypatch.delenv("RULEWRIGHT_GM_TOKEN", raising=False)


@pytest.fixture(autouse=True)
def own_variants():
    """A variant that one test loads is not there for the next."""
    catalog = import_module("rulewright.catalog")
    with patch.dict(catalog._variants), patch.dict(catalog.variant_files):
        yield


@pytest.fixture
def second_address():
    """The loopback address that stands for the local network. macOS has it only once it is added."""
    try:
        socket.create_server((LiveServer.LAN, 0)).close()
    except OSError:
        pytest.skip(f"This test needs: sudo ifconfig lo0 alias {LiveServer.LAN}")
    return LiveServer.LAN


class LiveServer:
    """A real server in a thread. Its "network" is a second loopback address, and it also answers to `table.test`."""

    LAN = "127.0.0.2"
    NAME = "table.test"

    def __init__(self, path, port=0, public_url=None):
        self.path, self.port, self.public_url = path, port, public_url
        self._clients = []
        self._thread = None

    def start(self, lan=False):
        from rulewright.web.server.serving import Server

        names = [] if self.public_url else [self.NAME]
        self.server = Server(
            self.path, self.port, lan=lan, addresses=[self.LAN], names=names, public_url=self.public_url
        )
        self.host, self.gm_link = self.server.host, self.server.gm_link
        self.port, self.token = self.host.network.port, self.host.gm_token
        self.url = f"http://127.0.0.1:{self.port}"
        ready = threading.Event()
        self._thread = threading.Thread(target=lambda: asyncio.run(self.server.serve(ready.set)), daemon=True)
        self._thread.start()
        assert ready.wait(30), "The server didn't start."
        self.gm = self.client(self.token)
        return self

    def stop(self):
        if self._thread is not None:
            self.server.stop()
            self._thread.join(30)
            assert not self._thread.is_alive(), "The server didn't stop."
            self._thread = None

    def restart(self):
        """Stop, and start again on the same port and file."""
        self.stop()
        return self.start()

    @property
    def join_link(self):
        """What the QR code holds, on the made-up host name that Chromium maps to loopback."""
        return f"http://{self.NAME}:{self.port}/enter/{self.host.seats.invitation}"

    def client(self, token=None):
        """An HTTP client that keeps cookies, as a browser does."""
        import httpx

        headers = {"Authorization": f"Bearer {token}"} if token else {}
        self._clients.append(
            httpx.Client(base_url=self.url, headers=headers, timeout=30, trust_env=False, verify=False)
        )
        return self._clients[-1]

    def guest(self):
        client = self.client()
        client.get(f"/enter/{self.host.seats.invitation}")
        return client

    def player(self, name):
        """A client that has joined. Its `id` is the player's."""
        client = self.guest()
        client.id = client.post("/api/join", json={"name": name}).raise_for_status().json()["players"][-1]["id"]
        return client

    def ask(self, op, by=None, **fields):
        """The reply to a request that should succeed, from the GM unless another client is given."""
        reply = (by or self.gm).post("/api", json={"op": op, **fields})
        assert reply.status_code == 200, reply.text
        return reply.json()

    @contextmanager
    def stream(self, client, path="/api/events", **request):
        """The messages of an event stream, each as {"id", "event", "data"}."""
        with client.stream("GET", path, **request) as reply:
            assert reply.status_code == 200
            yield _messages(reply.iter_lines())

    def close(self):
        self.stop()
        for client in self._clients:
            client.close()


def _messages(lines):
    fields = {}
    for line in lines:
        name, _, value = line.partition(": ")
        if line:
            fields[name] = value
            continue
        if "data" in fields:
            yield {"id": fields.get("id"), "event": fields.get("event"), "data": json.loads(fields["data"])}
        fields = {}


@pytest.fixture
def serve(tmp_path, monkeypatch):
    """`serve("lf2")` serves that game's demo; with `demo=False`, an empty campaign; with None, none."""
    from rulewright.table import Campaign

    monkeypatch.setattr("rulewright.web.server.workers.START_METHOD", START_METHOD)
    servers = []

    def start(rules="lf2", demo=True, **options):
        path = tmp_path / f"campaign{len(servers)}.rulewright" if rules else None
        if rules:
            (Campaign.demo if demo else Campaign.create)(path, rules).close()
        servers.append(LiveServer(path, **options))
        return servers[-1].start()

    yield start
    for server in servers:
        server.close()
