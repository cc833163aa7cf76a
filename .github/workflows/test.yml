name: test

on:
  push:
  pull_request:

permissions:
  contents: read

jobs:
  # Lint and the whole suite, with the browsers and the wheel, on the oldest Python.
  everything:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: make test ARGS=--ignore=tests/browser/connecting/test_second_host.py
      - run: make docs
      - name: Join from a second host, which takes root
        run: sudo --preserve-env=CI,HOME .venv/bin/pytest -q -p no:cacheprovider tests/browser/connecting/test_second_host.py

  # The rest of the suite, on the other systems and the newest Python.
  suite:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, python: "3.15" }
          - { os: windows-latest, python: "3.13" }
          - { os: macos-latest, python: "3.13" }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - name: Add the loopback address that stands for the local network
        if: runner.os == 'macOS'
        run: sudo ifconfig lo0 alias 127.0.0.2 up
      - run: python -m pip install --editable ".[dev]"
      - run: python -m pytest -n auto --dist worksteal -q --ignore=tests/browser --ignore=tests/test_wheel.py

  # Wine, WebKit and the oldest libraries, on the Debian whose packages they were written for.
  portability:
    strategy:
      fail-fast: false
      matrix:
        part: [windows, webkit, lowest]
    runs-on: ubuntu-latest
    container: python:3.11-bookworm
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - run: make ${{ matrix.part }}
