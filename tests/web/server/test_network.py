"""The address in the QR code, a crowd of connections, a proxy in front, and one player who asks too much."""

import asyncio
import os
import re
import socket
import subprocess
import sys
from contextlib import ExitStack, closing

import httpx
import ifaddr
import pytest

from rulewright import Campaign, Invalid
from rulewright.web.server import addresses
from rulewright.web.server.host import Host
from rulewright.web.server.network import Network
from rulewright.web.server.recent_campaigns import RecentCampaigns

LINUX_ROUTES = """Iface Destination Gateway Flags RefCnt Use Metric Mask MTU Window IRTT
docker0 000011AC 00000000 0001 0 0 0 0000FFFF 0 0 0
wlan0 00000000 010A14AC 0003 0 0 600 00000000 0 0 0"""
MACOS_ROUTES = """Destination Gateway Flags Netif Expire
default link#20 UCSg utun4
default 10.0.0.1 UGScg en0
192.168.64 link#22 UC bridge100"""
WINDOWS_ROUTES = """Network Destination Netmask Gateway Interface Metric
0.0.0.0 0.0.0.0 10.1.0.1 10.1.0.7 35
192.168.56.0 255.255.255.0 On-link 192.168.56.1 281"""


@pytest.mark.parametrize(
    ("routes", "best_first"),
    [
        (LINUX_ROUTES, {"wlan0": "172.20.10.2", "eth0": "10.0.0.9", "docker0": "172.17.0.1"}),
        (MACOS_ROUTES, {"en0": "10.0.0.5", "bridge100": "192.168.64.1", "utun4": "10.0.0.2"}),
        (WINDOWS_ROUTES, {"Wi-Fi": "10.1.0.7", "Ethernet": "10.0.0.3", "VirtualBox Host-Only": "192.168.56.1"}),
        ("", {"Wi-Fi": "192.168.43.9", "Hyper-V Virtual Ethernet Adapter": "172.28.0.1"}),
        (LINUX_ROUTES, {"wlan0": "128.30.2.2", "docker0": "172.17.0.1"}),
    ],
)
def test_the_address_that_phones_can_reach_comes_first(monkeypatch, routes, best_first):
    have(monkeypatch, routes, {"lo": "127.0.0.1", "usb0": "169.254.3.3"} | dict(reversed(best_first.items())))
    assert addresses.lan_addresses() == list(best_first.values())


def test_an_address_on_the_internet_is_not_used_beside_a_private_one(monkeypatch):
    have(monkeypatch, LINUX_ROUTES, {"wlan0": "128.30.2.2", "eth0": "10.42.0.1"})
    assert addresses.lan_addresses() == ["10.42.0.1"]


def have(monkeypatch, routes, adapters):
    made = [ifaddr.Adapter(name, name, [ifaddr.IP(address, 24, name)]) for name, address in adapters.items()]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: made)
    monkeypatch.setattr(addresses, "routing_table", lambda: routes)


@pytest.mark.skipif(os.name != "posix", reason="Sets a limit on open files.")
@pytest.mark.parametrize("limit", ["-S -n 200", "-n 200"])
def test_rolls_and_streams_go_on_among_more_connections_than_the_system_allows(tmp_path, limit):
    Campaign.demo(path := tmp_path / "game.rulewright", "lf2").close()
    serve = [sys.executable, "-m", "rulewright", "-c", path, "serve", "--port", "0", "--no-open"]
    with ExitStack() as stack:
        server = subprocess.Popen(["sh", "-c", f'ulimit {limit} && exec "$@"', "sh", *serve], stdout=subprocess.PIPE)
        stack.enter_context(server)
        stack.callback(server.kill)
        link = httpx.URL(next(found[0] for line in server.stdout if (found := re.search(r"http://\S+", line.decode()))))
        gm = stack.enter_context(httpx.Client(base_url=link.join("/"), trust_env=False, timeout=30))
        gm.get(link)
        lines = stack.enter_context(gm.stream("GET", "/api/events")).iter_lines()
        for _ in range(3):
            idle = [stack.enter_context(socket.create_connection((link.host, link.port), 30)) for _ in range(110)]
            if "-S" not in limit:  # it can't be raised, so the table hangs up on them
                assert idle[0].recv(1) == b""
        assert gm.post("/api", json={"op": "roll", "notation": "d6", "dice": [4]}).json()["outcome"]["total"] == 4
        assert '"kind":"roll"' in next(line for line in lines if line.startswith("data:"))


@pytest.mark.parametrize("host", ["127.0.0.1", "table.test"])
def test_a_browser_plays_through_a_proxy_with_a_password(serve, host):
    table = serve()
    browser = table.client()
    browser.headers.update({"Host": host, "Authorization": "Basic Z206c2VjcmV0"})
    browser.get(table.gm_link)

    def post(origin, site="same-origin"):
        return browser.post("/api", json={"op": "show"}, headers={"Origin": origin, "Sec-Fetch-Site": site}).status_code

    assert [post("https://table.test"), post("https://table.test:8443")] == [200, 200]
    foreign = ["https://elsewhere.test", "https://table.test.elsewhere.test", "https://localhost", "null"]
    assert {post("https://table.test:9000", "same-site"), post("http://table.test:9000"), *map(post, foreign)} == {403}


def test_a_cookie_is_secure_if_the_browser_reached_the_first_proxy_by_https(serve):
    table = serve()
    browser = table.client()

    def secure(name, value):
        return "Secure" in browser.get(table.gm_link, headers={name: value}).headers["set-cookie"]

    usual = {"https": True, "https, http": True, "HTTPS,https": True, "http": False, "http, https": False}
    assert {value: secure("X-Forwarded-Proto", value) for value in usual} == usual
    standard = {'for=_a;Proto="https", proto=http': True, "proto=http, proto=https": False, "for=_a": False}
    assert {value: secure("Forwarded", value) for value in standard} == standard


def test_every_invitation_has_the_public_url_and_the_local_network_stays_shut(serve):
    table = serve(public_url="HTTPS://Tábor.test:443/")
    invitation = table.gm.post("/api/invitation", json={"open": True, "renew": True}).json()
    link = f"https://xn--tbor-5na.test/enter/{table.host.seats.invitation}"
    assert (invitation["links"], invitation["local"], table.host.network.lan) == ([link], link, [])
    entered = table.client().get(httpx.URL(link).path, headers={"Host": "xn--tbor-5na.test"})
    assert "Secure" in entered.headers["set-cookie"]


@pytest.mark.parametrize(
    ("url", "says"),
    [
        *(
            (url, "must be HTTPS")
            for url in ("http://a.test", "a.test", "", "https://", "https://a.test:x", "https://a b")
        ),
        ("https://gm:secret@a.test", "must be HTTPS"),
        ("https://a.test/table", "at the root .* https://a.test$"),
    ],
)
def test_a_public_url_is_https_and_has_no_path(url, says):
    with pytest.raises(Invalid, match=says):
        Network(0, public_url=url)


def test_a_redirect_names_no_host(serve):
    """Behind a proxy, the host and the scheme that the table sees are not the browser's."""
    table = serve()
    moved = {"/lab/": "/lab", "/print/?blank=kid": "/print?blank=kid", "/static": "/static/", table.gm_link: "/"}
    assert {path: table.gm.get(path).headers["location"] for path in moved} == moved


def test_a_password_for_the_proxy_is_no_token(serve):
    table = serve()
    asked = table.client().post("/api", json={"op": "show"}, headers={"Authorization": f"Basic {table.token}"})
    assert asked.status_code == 401


def test_a_long_address_is_taken_whatever_parser_uvicorn_prefers(serve, monkeypatch):
    monkeypatch.setattr("uvicorn.protocols.http.auto.AutoHTTPProtocol", None)
    table = serve()
    with socket.create_connection(("127.0.0.1", table.port), timeout=30) as browser:
        browser.sendall(b"GET /?q=%s HTTP/1.1\r\nHost: localhost\r\n\r\n" % (b"x" * 400_000))
        assert browser.recv(1000).startswith(b"HTTP/1.1 200")


def test_a_player_who_sends_many_jobs_at_once_is_ahead_of_another_by_one(tmp_path):
    Campaign.demo(path := tmp_path / "game.rulewright", "lf2").close()
    host, order = Host(path, RecentCampaigns(), None), []

    async def evening():
        askers = ["greedy"] * 4 + ["other"]
        await asyncio.gather(*(host.run(lambda _, asker=asker: order.append(asker), asker) for asker in askers))

    with closing(host):
        asyncio.run(evening())
    assert order == ["greedy", "other", "greedy", "greedy", "greedy"]
