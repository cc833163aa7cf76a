"""`batch`: the protocol, a line at a time."""

import sys
from codecs import BOM_UTF8
from collections.abc import Iterator
from typing import BinaryIO

import click

from rulewright.cli.invocation import Invocation, pass_invocation
from rulewright.common.errors import Invalid
from rulewright.protocol import MAX_REQUEST_BYTES, reply_to


@click.command()
@pass_invocation
def batch(invocation: Invocation) -> None:
    """Answer JSON requests on standard input, one a line.

    It acts on a campaign only if -c names one. Otherwise each request brings its own sheets, and nothing is stored.
    """
    if invocation.at_prompt:
        raise Invalid("batch is for scripts. Run it from a shell: rulewright -c FILE batch")
    campaign = None if invocation.given is None else invocation.campaign
    for line in _lines(sys.stdin.buffer):
        sys.stdout.buffer.write(reply_to(line, campaign) + b"\n")
        sys.stdout.buffer.flush()


def _lines(stream: BinaryIO) -> Iterator[bytes]:
    """Lines that aren't blank. Of one that is too long, only enough is kept for it to be refused."""
    most = MAX_REQUEST_BYTES + len(b"\r\n")
    while line := stream.readline(most):
        rest, blank = line, line.isspace()
        while len(rest) == most and not rest.endswith(b"\n"):
            rest = stream.readline(most)
            blank = blank and not rest.strip()
        if not blank:
            yield line.removeprefix(BOM_UTF8).removesuffix(b"\n").removesuffix(b"\r")
