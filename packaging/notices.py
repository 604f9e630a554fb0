"""The archive's licences/ folder, and the check that no library or font ships without a notice in it."""

import json
import re
import shutil
import subprocess
import sys
import sysconfig
from importlib import metadata
from pathlib import Path

from contents import ROOT, dependencies

LICENCE_TEXT = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
PACKAGE_DETAILS = re.compile(r"\.dist-info/(METADATA|sboms/)")
FONT_SUFFIXES = {".ttf", ".ttc", ".otf", ".woff", ".woff2"}
# For native code that comes with no licence text, as in Qt's wheels: a pattern in its path, and its notice.
KEPT_NOTICES = {
    r"/libicu\w+\.so\.73$": "ICU-73.txt",
    r"/PySide6/(Qt/)?plugins/|/(lib)?(Qt6?[A-Z]\w+|pyside6|shiboken6|Shiboken)(\.[\w.]+)?$": "Qt.txt",
    r"/rjieba/rjieba\.[\w.]+$": "inside/rjieba.txt",
    r"(?i)/(vcruntime|msvcp|concrt)140\w*\.dll$": "Python.txt",  # on Windows it has Microsoft's terms for these
}


def write_licences(folder: Path, binaries: list[Path], datas: list[Path]) -> None:
    """`binaries` and `datas` are the bundled files, at the paths they are taken from."""
    shutil.copytree(ROOT / "packaging" / "licences", folder)
    shutil.copytree(ROOT / "resources" / "licences", folder, dirs_exist_ok=True)
    shutil.copy(ROOT / "LICENSE", folder / "LogLog.txt")
    covered = _copy_python_licence(folder, binaries) | _copy_system_notices(folder / "system", binaries)
    for name in dependencies() - {"loglog-gui"} | {"pyinstaller"}:
        covered |= _copy_package_notices(folder / "packages", metadata.distribution(name))
    needed = {file: _kept_notice(file) for file in binaries if file.resolve() not in covered}
    # A wheel's licence does not speak for its fonts.
    needed |= {file: f"fonts/{file.stem.split('-')[0]}.txt" for file in datas if file.suffix in FONT_SUFFIXES}
    if missing := [str(file) for file, notice in needed.items() if not notice or not (folder / notice).is_file()]:
        sys.exit("\n".join(["These have no licence notice; see docs/reference/packaging.md:", *missing]))


def _kept_notice(binary: Path) -> str | None:
    return next((notice for pattern, notice in KEPT_NOTICES.items() if re.search(pattern, binary.as_posix())), None)


def _copy_python_licence(folder: Path, binaries: list[Path]) -> set[Path]:
    """Returns the binaries that came with Python."""
    homes = Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix)
    shutil.copy(next(file for home in homes for file in home.glob("LICENSE*.txt")), folder / "Python.txt")
    files = {binary.resolve() for binary in binaries if "site-packages" not in binary.parts}
    _copy_conda_notices(folder / "system", files)
    return {file for file in files if file.is_relative_to(Path(sys.base_prefix).resolve())}


def _copy_conda_notices(folder: Path, binaries: set[Path]) -> None:
    """In conda's Python, OpenSSL, Microsoft's runtime and the rest are packages with their own notices."""
    for record in Path(sys.base_prefix).glob("conda-meta/*.json"):
        package = json.loads(record.read_bytes())
        if binaries.intersection(Path(sys.base_prefix).resolve() / name for name in package["files"]):
            folder.mkdir(exist_ok=True)
            (folder / f"{record.stem}.txt").write_text(f"Licence: {package['license']}\n", encoding="utf-8")
            if package["license"] != "blessing":  # SQLite is in the public domain
                shutil.copytree(Path(package["extracted_package_dir"], "info", "licenses"), folder / record.stem)


def _copy_system_notices(folder: Path, binaries: list[Path]) -> set[Path]:
    """Returns the binaries that came with Debian or Ubuntu."""
    libraries = {binary.resolve() for binary in binaries if binary.as_posix().startswith(("/lib", "/usr/lib"))}
    for library in libraries:
        pattern = f"*/{library.parent.name}/{library.name}"  # dpkg may know it under /lib or /usr/lib
        package = subprocess.check_output(["dpkg", "--search", pattern], encoding="utf-8").split(":")[0]
        _copy(Path("/usr/share/doc", package, "copyright"), folder / f"{package}.txt")
    return libraries


def _copy_package_notices(folder: Path, distribution: metadata.Distribution) -> set[Path]:
    """Returns the wheel's files, unless it has no licence text to cover them."""
    files = [file for file in distribution.files or [] if file.suffix not in (".py", ".pyc")]
    # Qt's Windows wheels hold only its commercial terms, which are not the ones LogLog uses.
    texts = [file for file in files if LICENCE_TEXT.search(file.as_posix()) and "Qt-Commercial" not in file.name]
    for file in *texts, *(file for file in files if PACKAGE_DETAILS.search(file.as_posix())):
        inner = file.parts[1:] if file.parts[0].endswith(".dist-info") else file.parts
        _copy(Path(file.locate()), folder.joinpath(f"{distribution.name}-{distribution.version}", *inner))
    return {Path(file.locate()).resolve() for file in files} if texts else set()


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(source, target)
