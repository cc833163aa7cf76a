"""Every sample in the docs runs, and prints what the page shows. `…` stands for anything.

A page's blocks run in order, in a folder of their own. To test one page: pytest tests/test_docs.py -k server.md

    console   `$ rulewright …`, then lines of its output. If they start with `Error:`, the command must fail.
    json      Requests, each followed by its reply or by the next request. `"…": "…"` stands for the other fields.
    python    Joined into one program. Output goes in `print(…)  # → output`, or in a `text` block just below.
    sh        Lines that set something up, start a server or talk to one.

A block whose first line is `# name.toml` or `# name.py` is saved as that file, and so is one with `title="name.csv"`.
"""

import io
import json
import os
import re
import shlex
import shutil
import subprocess
from contextlib import ExitStack, redirect_stderr, redirect_stdout
from decimal import Decimal
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path

import pytest

from rulewright import Campaign
from rulewright.cli.invocation import Invocation
from rulewright.cli.root import run
from rulewright.protocol import reply_to
from scripts import reference
from tests.pictures import picture_file
from tests.programs import Started, run_python

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r'^```(\w+)(?: title="([\w.]+)")?\n(.*?)^```$(?=\n+```text\n(.*?)^```$|)', re.MULTILINE | re.DOTALL)
RUNNABLE = [page for page in PAGES if re.search(r"^```(python|console|json|sh)", page.read_text("utf-8"), re.MULTILINE)]
ANY = "…"
INSTALLED = "site"
END_OF_BLOCK = "<end of block>"


def python(*arguments, fails=False):
    done = run_python(arguments, dict(os.environ))
    assert bool(done.returncode) == fails, f"{arguments}\n{done.stderr}"
    return done.stderr if fails else done.stdout


def rulewright(*words, fails=False):
    """A command has a process of its own only if it loads a variant or an installed game, which would stay loaded."""
    if "--load" in words or Path(INSTALLED).exists():
        return python("-m", "rulewright", *words, fails=fails)
    with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
        status = run(words, Invocation())
    assert bool(status) == fails, f"{words}\n{err.getvalue()}"
    return (err if fails else out).getvalue()


def shows(shown, printed):
    """Whether the lines shown are printed, in that order and as whole words. Spacing may differ."""
    lines = [" ".join(line.split()) for line in shown.splitlines() if line.strip()]
    rest = f" {' '.join(printed.split())} "
    for part in (part for line in lines for part in f" {line} ".split(ANY) if part.strip()):
        _, found, after = rest.partition(part)
        if not found:
            return False
        rest = f" {after}" if part.endswith(" ") else after
    return True


def matches(shown, value):
    """Whether a reply is as shown. A number may be shown rounded."""
    match shown, value:
        case str(), _ if shown == ANY:
            return True
        case str(), str():
            return bool(re.fullmatch(".*".join(map(re.escape, shown.split(ANY))), value, re.DOTALL))
        case dict(), dict():
            names = shown.keys() - {ANY}
            complete = names <= value.keys() if ANY in shown else names == value.keys()
            return complete and all(matches(shown[name], value[name]) for name in names)
        case [first, *rest], list() if first == ANY:
            return any(matches(rest, value[start:]) for start in range(len(value) + 1))
        case [first, *rest], [found, *more]:
            return matches(first, found) and matches(rest, more)
        case float(), float():
            return shown == round(value, -Decimal(str(shown)).as_tuple().exponent)
    return shown == value and isinstance(shown, bool) == isinstance(value, bool)


def run_commands(block):
    for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block.replace("\\\n", ""), re.MULTILINE):
        program, *arguments = shlex.split(command, comments=True)
        assert program == "rulewright", command
        for photograph in (word for word in arguments if word.endswith(".jpg")):
            Path(photograph).write_bytes(picture_file("JPEG"))
        printed = rulewright(*arguments, fails=shown.startswith("Error:"))
        assert shows(shown, printed), f"$ {command}\n{printed}"


class Shell:
    """Runs the lines of `sh` blocks: those that set something up, start a server or talk to one."""

    def __init__(self, monkeypatch, fixture):
        self.monkeypatch, self.fixture = monkeypatch, fixture
        self.servers, self.address = ExitStack(), ""

    def run(self, line):
        if completion := re.search(r"rulewright completion (\w+)", line):
            script = rulewright("completion", completion[1])
            if os.name == "posix" and shutil.which(completion[1]):
                subprocess.run([completion[1], "-c", script], check=True)
            return
        match shlex.split(line, comments=True):
            case [setting, "rulewright", *words] if "=" in setting:
                self.monkeypatch.setenv(*setting.split("=", 1))
                self.rulewright(words)
            case ["rulewright", *words]:
                self.rulewright(words)
            case ["curl", *words]:
                self.curl([word.replace("127.0.0.1:7700", self.address) for word in words])
            case ["pip", "install", folder] if folder.startswith("./"):
                offline = ["--no-build-isolation"] if find_spec("hatchling") else []
                python("-m", "pip", "install", "--no-deps", *offline, "--no-compile", "--target", INSTALLED, folder)
                self.monkeypatch.setenv("PYTHONPATH", str(Path(INSTALLED).resolve()), prepend=os.pathsep)
            # These would run the tests from inside the tests, or take minutes.
            case ["make", target, *_]:
                assert re.search(rf"^{target}:", (ROOT / "Makefile").read_text("utf-8"), re.MULTILINE), line
            case [program, script, *words] if program.endswith("python") and script.endswith(".py"):
                text = (ROOT / script).read_text("utf-8")
                assert [word for word in words if word.startswith("--") and f'"{word}"' not in text] == [], line
            case words:
                assert not words, f"No test knows how to run: {line}"

    def rulewright(self, words):
        if not {"serve", "lab"} & {*words}:
            rulewright(*words)
            return
        if "-c" in words and not Path(file := words[words.index("-c") + 1]).exists():
            Campaign.demo(file, "lf2").close()
        self.servers.close()
        private = ["--port", "0", "--no-open"]
        if "--lan" in words:
            private += ["--address", self.fixture("second_address")]
        command = ["-m", "rulewright", *(word for word in words if word != "&"), *private]
        server = self.servers.enter_context(Started(command, os.environ))
        links = (re.search(rb"http://([^/]+)/", line) for line in server.stdout)
        link = next(filter(None, links), None)
        assert link, words
        self.address = link[1].decode()

    def curl(self, words):
        assert any(self.address in word for word in words), "A sample may talk only to the page's own server."
        if shutil.which("curl"):
            with subprocess.Popen(["curl", "-siN", "--noproxy", "*", *words], stdout=subprocess.PIPE) as curl:
                status = curl.stdout.readline()
                curl.kill()  # an event stream never ends
            assert b" 200 " in status, words


@pytest.fixture
def shell(monkeypatch, request):
    shell = Shell(monkeypatch, request.getfixturevalue)
    yield shell
    shell.servers.close()


def run_requests(block):
    values = []
    while block := block.strip():
        value, end = json.JSONDecoder().raw_decode(block)
        values.append(value)
        block = block[end:]
    for request, shown in pairwise([*values, None]):
        if is_request(request):
            reply = send(request)
            assert "error" not in reply if shown is None or is_request(shown) else matches(shown, reply), reply


def is_request(value):
    return isinstance(value, dict) and "op" in value


def send(request):
    """A request that names no rules or dice goes to the page's latest campaign, or else to a demo."""
    if request["op"] != "options" and (request.keys() & {"rules", "sides", "notation"}):
        return json.loads(reply_to(json.dumps(request)))
    path = max(Path().glob("*.rulewright"), key=os.path.getmtime, default=None)
    with Campaign.open(path) if path else Campaign.demo("demo.rulewright", "lf2") as campaign:
        return json.loads(reply_to(json.dumps(request), campaign))


@pytest.mark.parametrize("page", RUNNABLE, ids=lambda page: page.name)
def test_samples(page, tmp_path, monkeypatch, shell):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "100")
    program, shown = [], []
    for language, title, block, output in BLOCK.findall(page.read_text("utf-8")):
        if name := title or "".join(re.findall(r"\A# ([\w-]+\.(?:toml|py))\n", block)):
            Path(name).write_text(block, encoding="utf-8")
        elif language == "console":
            run_commands(block)
        elif language == "sh":
            for line in block.replace("\\\n", "").splitlines():
                shell.run(line)
        elif language == "json":
            run_requests(block)
        elif language == "python":
            program.append(f"{block}print({END_OF_BLOCK!r})")
            shown.append("\n".join([*re.findall(r"print\(.*  # → (.*)", block), output]))
    if program:
        Path("samples.py").write_text("\n".join(program), encoding="utf-8")
        for expected, printed in zip(shown, python("samples.py").split(END_OF_BLOCK)[:-1], strict=True):
            assert shows(expected, printed), printed


def test_wrong_output_is_noticed():
    printed = "Maya rolls 12: a success.\nFear  0 → 1"
    assert shows("Maya rolls …: a success.\n…\nFear 0 → 1", printed)
    assert not any(shows(wrong, printed) for wrong in ("Maya rolls 1", "Fear 0 → 1\nMaya", "Maya … a failure."))


def test_a_wrong_reply_is_noticed():
    reply = {"mean": "1/12", "rows": [[0, True], [1, 0.5306]]}
    assert matches({"mean": "1/…", "rows": ["…", [1, 0.53]]}, reply)
    assert not matches({"mean": "1/12"}, reply)
    wrong = [{"mean": "1/1"}, {"mode": "…"}, {"rows": [[0, True]]}, {"rows": [[0, 1], "…"]}, {"rows": ["…", [1, 0.54]]}]
    assert not any(matches(each | {"…": "…"}, reply) for each in wrong)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text("utf-8")), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_links_lead_somewhere():
    broken = []
    for page in [*PAGES, ROOT / "CHANGELOG.md"]:
        for link in re.findall(r'(?:\]\(|src=")([^)":]+)[)"]', BLOCK.sub("", page.read_text("utf-8"))):
            file, _, anchor = link.partition("#")
            target = page.parent / file if file else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {link}")
    assert broken == []


@pytest.mark.parametrize("contents", ["README.md", "mkdocs.yml"])
def test_every_page_is_listed(contents):
    listed = (ROOT / contents).read_text("utf-8")
    assert [page for page in PAGES[2:] if page.relative_to(ROOT / "docs").as_posix() not in listed] == []


@pytest.mark.parametrize("page", ["architecture.md", "internals/odds-engine.md"])
def test_the_paths_that_a_map_of_the_code_names_exist(page):
    files = [path.as_posix() + "/" * path.is_dir() for top in ("src", "tests") for path in (ROOT / top).rglob("*")]
    named = re.findall(r"`([\w/]+(?:/|\.py))`", (ROOT / "docs" / page).read_text("utf-8"))
    endings = {"/" + name.replace("GAME", "acid_age") for name in named}
    assert sorted(ending for ending in endings if not any(file.endswith(ending) for file in files)) == []


def test_the_reference_is_current():
    stale = [file.name for file, text in reference.pages().items() if file.read_text("utf-8") != text]
    assert stale == [], "Run: make reference"
