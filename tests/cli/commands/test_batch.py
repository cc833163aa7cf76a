"""`batch`, through real pipes."""

import json
import subprocess
import sys

from rulewright.protocol import MAX_REQUEST_BYTES

HURT = {"op": "play", "action": "hurt", "args": {"kid": "maya", "boxes": 1}}
ALONE = json.dumps(HURT | {"id": "ok", "rules": "lf2", "sheets": {"maya": {"age": 9, "name": "Zoë"}}}).encode()


def test_bad_lines_get_errors_and_the_run_goes_on(cli):
    huge = b'{"op": "' + b"x" * 2 * MAX_REQUEST_BYTES + b'"}'
    at_the_limit = ALONE.ljust(MAX_REQUEST_BYTES) + b"\r"
    lines = [b"{", b"", b" \r", b"\xff\xfe", huge, at_the_limit, ALONE.rjust(MAX_REQUEST_BYTES + 9), b"[]", ALONE]
    ran = cli.process("batch", stdin=b"\n".join(lines), PYTHONIOENCODING="ascii")
    replies = [json.loads(line) for line in ran.stdout.splitlines()]
    codes = [reply.get("id") or reply["error"]["code"] for reply in replies]
    assert codes == ["invalid", "invalid", "too_big", "ok", "too_big", "invalid", "ok"]
    assert (ran.returncode, ran.stderr, replies[-1]["sheets"]["maya"]["name"]) == (0, b"", "Zoë")


def test_without_dash_c_nothing_is_stored(kids):
    ran = kids.process("batch", stdin=json.dumps(HURT).encode(), RULEWRIGHT_CAMPAIGN="kids.rulewright")
    assert "rules is missing" in json.loads(ran.stdout)["error"]["message"]
    assert kids.sheet("maya")["damage"] == 0


def test_each_reply_comes_at_once_and_is_on_disk(kids, monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    command = [sys.executable, "-m", "rulewright", "-c", "kids.rulewright", "batch"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:
        for damage in (1, 2):
            process.stdin.write(json.dumps(HURT).encode() + b"\n")
            assert json.loads(process.stdout.readline())["sheets"]["maya"]["damage"] == damage
            assert kids.sheet("maya")["damage"] == damage
