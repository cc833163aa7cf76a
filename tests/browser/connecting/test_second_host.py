"""A phone on another host joins by the QR code. Both hosts are network namespaces, joined to nothing else."""

import io
import os
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import ExitStack, contextmanager

import pytest
import zxingcpp
from PIL import Image
from playwright.sync_api import expect

from rulewright import Campaign
from tests.browser.screens import LAPTOP, PATIENCE, PHONE, Screen, chromium_path

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or not (os.environ.get("CI") or (os.geteuid() == 0 and shutil.which("ip"))),
    reason="Network namespaces need Linux, root and iproute2.",
)

HOTSPOT, LAPTOP_ADDRESS = "172.20.10.1", "172.20.10.2"


def ip(line):
    subprocess.run(["ip", *line.split()], check=True)


@pytest.fixture
def hosts():
    """A laptop on a phone's hotspot. It also has VirtualBox's network, whose address looks more like home."""
    laptop, phone = (f"rulewright-{os.getpid()}-{name}" for name in ("laptop", "phone"))
    with ExitStack() as stack:
        for host in (laptop, phone):
            ip(f"netns add {host}")
            stack.callback(ip, f"netns delete {host}")
            ip(f"-n {host} link set lo up")
        ip(f"-n {laptop} link add wlan0 type veth peer name ap0 netns {phone}")
        ip(f"-n {laptop} link add vboxnet0 type veth peer name guest0")
        links = [(laptop, "vboxnet0", "192.168.56.1"), (laptop, "wlan0", LAPTOP_ADDRESS), (phone, "ap0", HOTSPOT)]
        for host, link, address in links:
            ip(f"-n {host} address add {address}/28 dev {link}")
            ip(f"-n {host} link set {link} up")
        ip(f"-n {laptop} route add default via {HOTSPOT}")
        yield laptop, phone


@contextmanager
def screen_on(host, device, browser, folder):
    chromium = chromium_path() or browser.browser_type.executable_path
    script = folder / host
    script.write_text(f'#!/bin/sh\nexec ip netns exec {host} {shlex.quote(chromium)} "$@"\n', encoding="utf-8")
    script.chmod(0o755)
    with browser.browser_type.launch(executable_path=script, args=["--no-proxy-server", "--disable-gpu"]) as its_own:
        yield Screen(its_own, device)


@contextmanager
def serving(host, path, *flags):
    """Gives the GM's link. The server is killed at the end, as when a battery runs out."""
    command = ["ip", "netns", "exec", host, sys.executable, "-m", "rulewright", "-c", path, "serve", "--no-open"]
    with subprocess.Popen([*command, *flags], stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            yield next(found[0] for line in server.stdout if (found := re.search(r"http://\S+", line)))
        finally:
            server.kill()


def scan(picture):
    picture.evaluate("image => image.decode()")
    [code] = zxingcpp.read_barcodes(Image.open(io.BytesIO(picture.screenshot())))
    return code.text


def test_a_phone_joins_by_the_qr_code_and_comes_back_after_a_restart(browser, hosts, tmp_path):
    expect.set_options(timeout=PATIENCE)
    laptop, hotspot = hosts
    Campaign.demo(path := tmp_path / "ours.rulewright", "lf2").close()
    with screen_on(laptop, LAPTOP, browser, tmp_path) as gm, screen_on(hotspot, PHONE, browser, tmp_path) as phone:
        with serving(laptop, path) as link:
            gm.page.goto(link)
            gm.open("Let phones join")
            invitation = scan(gm.dialog.locator(".qr").first)
            assert invitation.startswith(f"http://{LAPTOP_ADDRESS}:7700/enter/")
            phone.join(invitation, "Ann", "Maya")
            gm.finish("Close")
        expect(phone.page.locator("#offline")).to_be_visible()
        with Campaign.open(path) as campaign:
            campaign.note("The lights go out.", secret=False)
        with serving(laptop, path, "--lan"):
            phone.sees("The lights go out.")
            expect(phone.page.locator("#offline")).to_be_hidden()
            phone.open("Belief")
            phone.finish("Roll")
            gm.sees("Maya")
            expect(gm.latest).to_contain_text("Belief")
