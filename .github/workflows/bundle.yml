name: Bundle

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  bundle:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, windows-latest, macos-latest, macos-15-intel]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: astral-sh/setup-uv@v6
      - name: Install what Qt needs
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y desktop-file-utils fonts-dejavu-core libdbus-1-3 libegl1 libfontconfig1 \
            libgl1 libglib2.0-0 libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0 \
            libxkbcommon-x11-0 xauth xvfb
      - name: Install NSIS
        if: runner.os == 'Windows'
        run: choco install nsis --yes --no-progress
      - name: Check the desktop entry
        if: runner.os == 'Linux'
        run: desktop-file-validate packaging/loglog.desktop
      - name: Build
        run: uv run --locked --group bundle python packaging/build.py
      - name: Smoke test
        run: uv run --locked --group bundle python packaging/smoke_test.py
      - uses: actions/upload-artifact@v4
        with:
          name: LogLog-${{ matrix.os }}
          path: dist/LogLog-*
          if-no-files-found: error
