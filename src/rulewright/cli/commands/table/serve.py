"""`serve` and `lab`: the live table and the lab, in a browser."""

import os
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from rulewright.cli.invocation import Invocation, pass_invocation
from rulewright.cli.render.output import say

if TYPE_CHECKING:
    from rulewright.web.server.serving import Server

TABLE_PORT, LAB_PORT = 7700, 7701

_open_option = click.option("--open/--no-open", "browse", default=True, help="Open the link in a browser.")


def _port_option(default: int) -> Callable[[Any], Any]:
    ports = click.IntRange(0, 65535)
    return click.option(
        "--port", type=ports, default=default, show_default=True, metavar="N", help="0 is any free one."
    )


@click.command()
@_port_option(TABLE_PORT)
@click.option("--lan", is_flag=True, help="Let phones on this network join from the start.")
@click.option("--address", multiple=True, metavar="IP", help="Where phones join. The default is each local address.")
@click.option("--name", multiple=True, metavar="HOST", help="Another host name that the table answers to.")
@click.option("--public-url", metavar="URL", help="The HTTPS address of your tunnel or proxy, for every invitation.")
@_open_option
@pass_invocation
def serve(
    invocation: Invocation,
    port: int,
    lan: bool,
    address: list[str],
    name: list[str],
    public_url: str | None,
    browse: bool,
) -> None:
    """Start the live table, for your laptop and the players' phones.

    With no campaign it opens the last one played, or a demo. RULEWRIGHT_GM_TOKEN sets the GM's token.
    """
    from rulewright.web.server.serving import Server

    server = Server(invocation.find_path(), port, lan=lan, addresses=address, names=name, public_url=public_url)

    def ready() -> None:
        say(f"The table is open, on {server.host.path}")
        _show_link("The GM's link, which is for you alone:", server.gm_link, browse)
        _show_invitation(server)
        say("Ctrl-C stops it. Everything is saved as you play.")

    server.run(ready)


@click.command()
@_port_option(LAB_PORT)
@_open_option
@pass_invocation
def lab(invocation: Invocation, port: int, browse: bool) -> None:
    """Try house rules in a browser, and watch the odds move."""
    from rulewright.web.server.serving import Server

    server = Server(invocation.find_path(), port)
    server.run(lambda: _show_link("The lab is open until Ctrl-C:", f"{server.gm_link}?to=lab", browse))


def _show_link(words: str, link: str, browse: bool) -> None:
    import threading
    import webbrowser

    say(words)
    say(link, lead="  ", style="bold")
    # With no desktop, a text browser would take over this terminal.
    desktop = sys.platform in ("win32", "darwin") or {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"} & os.environ.keys()
    if browse and desktop:
        threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()


def _show_invitation(server: "Server") -> None:
    links = server.host.invitation_links()
    if not links:
        say('Only this computer can reach it until you press "Let phones join".')
        return
    say("Players join with the QR code on your screen, or at:")
    for link in links:
        say(link, lead="  ")
    if (network := server.host.network).public_url:
        say(f"Your tunnel or proxy must lead to {network.url()}")
