"""Installs the programs that the browser tests need, where it may. Root on Debian gets them all from apt."""

import os
import shutil
import subprocess
import sys

# Each of Debian's packages, with the commands that show that it or its like is installed.
PACKAGES = {
    "chromium": ("chromium", "chromium-browser"),
    "firefox-esr": ("firefox-esr", "firefox"),
    "iproute2": ("ip",),
}


def missing():
    return [package for package, commands in PACKAGES.items() if not any(map(shutil.which, commands))]


def main():
    if missing() and shutil.which("apt-get") and os.geteuid() == 0:
        subprocess.run(["apt-get", "update", "-qq"], check=False)
        install = ["apt-get", "install", "-y", "-qq", "--no-install-recommends", *missing(), "fonts-dejavu-core"]
        subprocess.run(install, env=os.environ | {"DEBIAN_FRONTEND": "noninteractive"}, check=False)
    if browsers := [package.removesuffix("-esr") for package in missing() if package != "iproute2"]:
        return subprocess.run([sys.executable, "-m", "playwright", "install", *browsers], check=False).returncode
    return 0


if __name__ == "__main__":
    sys.exit(main())
