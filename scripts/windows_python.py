"""Runs Windows' own Python under Wine, on this checkout: `python scripts/windows_python.py -m pytest tests/store`.

The first run installs that Python and the dependencies in `.venv-windows`, and so does a change to `pyproject.toml`.
"""

import asyncio
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
HOME = ROOT / ".venv-windows"
PYTHON = HOME / "python"
VERSION = "3.11"  # later ones make calls that Wine 8 lacks

SETTINGS = os.environ | {
    "WINEPREFIX": str(HOME / "wine"),
    "WINEDEBUG": "-all",
    # No offer to download .NET or a browser, no debugger's window on a crash, and Microsoft's own C library.
    "WINEDLLOVERRIDES": "mscoree,mshtml=;winedbg.exe=d;ucrtbase=n,b",
    "WINEPATH": f"Z:{PYTHON};Z:{PYTHON}/Library/bin",
}
# Root may write to a read-only file, which nobody on Windows may. So root gives up that right.
WITHOUT_OVERRIDE = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] if os.geteuid() == 0 else []
WINE = [*WITHOUT_OVERRIDE, "wine"]


def run(*command, **options):
    subprocess.run(command, check=True, **options)


async def install_python():
    """conda-forge has Windows' Python as plain archives, with no installer to run."""
    import rattler

    packages = await rattler.solve(["conda-forge"], [f"python={VERSION}"], platforms=["win-64", "noarch"])
    await rattler.install(packages, PYTHON, platform=rattler.Platform("win-64"), show_progress=False)


def install_dependencies():
    site = PYTHON / "Lib/site-packages"
    shutil.rmtree(site, ignore_errors=True)
    windows = ["--python-platform", "windows", "--python-version", VERSION, "--target", site]
    run(sys.executable, "-m", "uv", "pip", "install", "--quiet", *windows, "--editable", f"{ROOT}[suite]")
    (site / "checkout.pth").write_text(f"Z:{ROOT}/src\n", encoding="utf-8")


def supply_random_bytes():
    """Libraries written in Rust, such as python-calamine, need a call that Wine 8 has only under its older name."""
    exports = HOME / "bcryptprimitives.def"
    exports.write_text("EXPORTS\nProcessPrng = advapi32.SystemFunction036\n", encoding="utf-8")
    run("x86_64-w64-mingw32-ld", "--shared", "--entry=0", exports, "-o", PYTHON / "bcryptprimitives.dll")


def install():
    installed, wanted = HOME / "pyproject.toml", (ROOT / "pyproject.toml").read_bytes()
    if not installed.exists():
        asyncio.run(install_python())
        supply_random_bytes()
        run(*WINE, "winecfg", "-v", "win10", env=SETTINGS, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    if not installed.exists() or installed.read_bytes() != wanted:
        install_dependencies()
        installed.write_bytes(wanted)


def main():
    install()
    # Wine can't hand Python every kind of stream, such as a file, so it always gets a pipe.
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen([*WINE, PYTHON / "python.exe", *sys.argv[1:]], env=SETTINGS, **streams) as python:
        while output := python.stdout.read1():
            sys.stdout.buffer.write(output)
            sys.stdout.flush()
    return python.returncode


if __name__ == "__main__":
    sys.exit(main())
