"""Which of this computer's addresses a phone is likeliest to reach."""

import re
import subprocess
import sys
from contextlib import suppress
from ipaddress import IPv4Address
from pathlib import Path

import ifaddr

_TUNNEL = re.compile(r"^(u?tun|tap|wg|ipsec|zt)|vpn|wireguard|tailscale|zerotier|wintun", re.IGNORECASE)
_VIRTUAL = re.compile(
    r"^(docker|podman|br-|veth|virbr|lx[cd]br|cni|vbox|vmnet|bridge\d)|virtualbox|vmware|hyper-v|wsl", re.IGNORECASE
)


def lan_addresses() -> list[str]:
    """The default route's address, then those of other real networks, and last those of virtual machines and VPNs."""
    default_routes = [line.split() for line in routing_table().splitlines() if _is_default(line.split())]
    ranks = {}
    for adapter in ifaddr.get_adapters():
        tunnel, virtual = (bool(kind.search(adapter.nice_name)) for kind in (_TUNNEL, _VIRTUAL))
        for address in (IPv4Address(each.ip) for each in adapter.ips if each.is_IPv4):
            if not (address.is_loopback or address.is_link_local):
                default = any(adapter.name in route or str(address) in route for route in default_routes)
                ranks[address] = 3 if tunnel else 0 if default else 2 if virtual else 1
    # An address on the open internet is used only where there is no private network, as on some campuses.
    if any(rank <= 1 and not address.is_global for address, rank in ranks.items()):
        ranks = {address: rank for address, rank in ranks.items() if not address.is_global}
    return [str(address) for address in sorted(ranks, key=lambda address: (ranks[address], address))]


def routing_table() -> str:
    """As the system prints it, or nothing if it won't."""
    with suppress(OSError, subprocess.TimeoutExpired):
        if sys.platform == "linux":
            return Path("/proc/net/route").read_text("utf-8", "replace")
        return subprocess.run(["netstat", "-rn"], capture_output=True, text=True, errors="replace", timeout=5).stdout
    return ""


def _is_default(route: list[str]) -> bool:
    """In the words of macOS, Windows and Linux."""
    return route[:1] == ["default"] or route[:2] == ["0.0.0.0"] * 2 or route[1:2] == route[7:8] == ["00000000"]
