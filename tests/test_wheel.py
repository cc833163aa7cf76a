"""The wheel runs the demo, a chart and the table, in a venv with only its declared dependencies."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
import venv
from importlib.metadata import distribution, distributions
from importlib.util import cache_from_source
from pathlib import Path
from urllib.parse import urljoin

import httpx
import pytest
from packaging.requirements import Requirement

ROOT = Path(__file__).parents[1]
CLEAN = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"} | {"LC_ALL": "C", "PYTHONUTF8": "0"}


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", **{"env": CLEAN} | options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def borrow(source, target):
    """Windows lets few people make links."""
    if os.name == "posix":
        target.symlink_to(source)
    else:
        (shutil.copytree if source.is_dir() else shutil.copy2)(source, target)


def copy_dependencies(package, site):
    """Taking them from this environment, with their bytecode, is many times quicker than installing them again."""
    for wanted in map(Requirement, package.requires or ()):
        needed = wanted.marker is None or wanted.marker.evaluate({"extra": ""})
        if needed and not list(distributions(name=wanted.name, path=[str(site)])):
            found = distribution(wanted.name)
            assert wanted.specifier.contains(found.version, prereleases=True), wanted
            for name in {file.parts[0] for file in found.files} - {"..", "__pycache__"}:
                source = found.locate_file(name)
                borrow(source, site / name)
            copy_dependencies(found, site)


def borrow_bytecode(site):
    """Python takes bytecode for a source of the same size and time, which saves compiling the whole package again."""
    for installed in site.glob("rulewright/**/*.py"):
        source = ROOT / "src" / installed.relative_to(site)
        compiled, target = Path(cache_from_source(source)), Path(cache_from_source(installed))
        if compiled.exists() and source.read_bytes() == installed.read_bytes():
            shutil.copystat(source, installed)
            target.parent.mkdir(exist_ok=True)
            shutil.copy(compiled, target)


@pytest.fixture(scope="module")
def command(tmp_path_factory):
    """RULEWRIGHT_INSTALL names something else to install, such as a git+file:// URL."""
    folder = tmp_path_factory.mktemp("installed")
    run(sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", folder, cwd=ROOT)
    venv.create(folder / "venv")
    paths = sysconfig.get_paths("venv", {"base": folder / "venv", "platbase": folder / "venv"})
    pip = [sys.executable, "-m", "pip", "--python", folder / "venv"]
    wanted = os.environ.get("RULEWRIGHT_INSTALL") or next(folder.glob("*.whl"))
    run(*pip, "install", "--quiet", "--no-compile", "--no-deps", wanted)
    [installed] = distributions(path=[paths["purelib"]])
    copy_dependencies(installed, Path(paths["purelib"]))
    borrow_bytecode(Path(paths["purelib"]))
    return Path(paths["scripts"], "rulewright")


def test_the_demo_and_a_chart(command, tmp_path):
    scenes = run(command, "demo", "--scenes", cwd=tmp_path)
    assert "Fear" in scenes and "Wooly Walker" in scenes
    run(command, "odds", "4d6kh3", "--chart", "odds.png", cwd=tmp_path)
    assert (tmp_path / "odds.png").read_bytes().startswith(b"\x89PNG")


def test_every_file_of_the_package_is_installed(command):
    [installed] = (each.parent for each in command.parents[1].glob("**/site-packages/rulewright"))
    ours = (file.relative_to(ROOT / "src") for file in (ROOT / "src").rglob("*.*") if file.suffix != ".pyc")
    assert [file for file in ours if "__pycache__" not in file.parts and not (installed / file).exists()] == []


def test_the_table_with_its_assets(command, tmp_path):
    run(command, "demo", "acid-age", cwd=tmp_path)
    environment = CLEAN | {"RULEWRIGHT_HOME": str(tmp_path)}
    serve = [command, "serve", "--port", "0", "--no-open"]
    with subprocess.Popen(serve, cwd=tmp_path, env=environment, stdout=subprocess.PIPE, text=True) as server:
        try:
            link = next(found[0] for line in server.stdout if (found := re.search(r"http://\S+", line)))
            with httpx.Client(follow_redirects=True, timeout=60, trust_env=False) as browser:
                pages = [browser.get(address).raise_for_status().text for address in (link, urljoin(link, "/lab"))]
                assets = set(re.findall(r'"(/[^"]+\.(?:css|js|svg))[?"]', "".join(pages)))
                assert any(asset.startswith("/look/") for asset in assets)
                assert [asset for asset in assets if browser.get(urljoin(link, asset)).status_code != 200] == []
        finally:
            server.kill()
