"""Installs the programs that some tests need, where it may. Root on Debian gets them all from apt.

Name what they are for: `browsers`, which is the default, `webkit` or `wine`. `--apt-only` gets just the browsers
that apt has, and so needs no venv.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

# Each of Debian's packages, with the commands that show that it or its like is installed.
PACKAGES = {
    "browsers": {
        "chromium-headless-shell": ("chromium-headless-shell",),
        "firefox-esr": ("firefox-esr", "firefox"),
        "iproute2": ("ip",),
    },
    "webkit": {"webkit2gtk-driver": ("WebKitWebDriver",), "xvfb": ("xvfb-run",), "xauth": ("xauth",)},
    "wine": {"wine": ("wine",), "binutils-mingw-w64-x86-64": ("x86_64-w64-mingw32-ld",)},
}
BROWSERS = {
    "chromium": ("chromium-headless-shell", "chromium", "chromium-browser"),
    "firefox": ("firefox-esr", "firefox"),
}
"""Playwright has its own, for a machine with none of these commands."""


def missing(purpose):
    return [package for package, commands in PACKAGES[purpose].items() if not any(map(shutil.which, commands))]


def unpack_caddy():
    """Debian's, put beside this Python. Installing its package would start a web server on port 80."""
    beside = Path(sys.executable).with_name("caddy")
    if beside.exists() or shutil.which("caddy") or not shutil.which("apt-get"):
        return
    if os.geteuid() == 0:
        subprocess.run(["apt-get", "update", "-qq"], check=False)
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["apt-get", "download", "-qq", "caddy"], cwd=folder, check=False)
        for package in Path(folder).glob("*.deb"):
            subprocess.run(["dpkg", "--extract", package, folder], check=True)
            shutil.move(Path(folder, "usr/bin/caddy"), beside)


def install_with_apt(purpose):
    if missing(purpose) and shutil.which("apt-get") and os.geteuid() == 0:
        subprocess.run(["apt-get", "update", "-qq"], check=False)
        install = ["apt-get", "install", "-y", "-qq", "--no-install-recommends", *missing(purpose), "fonts-dejavu-core"]
        subprocess.run(install, env=os.environ | {"DEBIAN_FRONTEND": "noninteractive"}, check=False)


def main(purpose="browsers"):
    if purpose == "--apt-only":
        return install_with_apt("browsers")
    install_with_apt(purpose)
    lacking = missing(purpose)
    if purpose != "browsers":
        return f"These tests need: sudo apt-get install {' '.join(lacking)}" if lacking else 0
    unpack_caddy()
    if browsers := [name for name, commands in BROWSERS.items() if not any(map(shutil.which, commands))]:
        return subprocess.run([sys.executable, "-m", "playwright", "install", *browsers], check=False).returncode
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
