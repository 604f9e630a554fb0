"""Build the desktop app for this system, as an archive or an installer in dist/.

`build.py freeze` and `build.py pack` each take one of the two steps, which lie on two systems under Wine.
"""

import lzma
import os
import platform
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

from contents import BUILD, DIST, ROOT
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

from loglog_gui.engine.base.release import RELEASE

ICON = ROOT / "resources" / "icons" / "loglog.svg"
FOLDER = BUILD / "LogLog"  # what is shipped
MOST_MEGABYTES = 230


def draw_icons() -> None:
    for suffix, side in (("ico", 256), ("icns", 1024)):
        reader = QImageReader(str(ICON))
        reader.setScaledSize(QSize(side, side))
        if not reader.read().save(str(BUILD / f"loglog.{suffix}")):
            sys.exit(f"Qt could not convert {ICON.name} to .{suffix}.")


def emptied(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()


def freeze() -> None:
    emptied(BUILD)
    draw_icons()
    places = ["--workpath", BUILD / "work", "--distpath", BUILD / "frozen"]
    subprocess.run([sys.executable, "-m", "PyInstaller", *places, ROOT / "packaging" / "loglog.spec"], check=True)
    if sys.platform == "darwin":
        FOLDER.mkdir()
        (BUILD / "frozen" / "LogLog.app").rename(FOLDER / "LogLog.app")
    else:
        (BUILD / "frozen" / "LogLog").rename(FOLDER)
    (BUILD / "licences").rename(FOLDER / "licences")
    if sys.platform == "linux":
        shutil.copy(ICON, FOLDER)
        shutil.copy(ROOT / "packaging" / "loglog.desktop", FOLDER)


def without_owner(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid, member.gid, member.uname, member.gname = 0, 0, "", ""
    return member


def make_archive() -> Path:
    system = "macos" if sys.platform == "darwin" else sys.platform
    archive = DIST / f"LogLog-{RELEASE}-{system}-{platform.machine().lower()}.tar.xz"
    # The default preset takes minutes. Most of the bundle is machine code, which the first filter helps to shrink.
    filters = [{"id": lzma.FILTER_X86}, {"id": lzma.FILTER_LZMA2, "preset": 1, "dict_size": 1 << 24}]
    with lzma.open(archive, "wb", filters=filters) as file, tarfile.open(fileobj=file, mode="w") as tar:
        tar.add(FOLDER, FOLDER.name, filter=without_owner)
    return archive


def make_installer() -> Path:
    installer = DIST / f"LogLog-{RELEASE}-windows-setup.exe"
    usual = Path(os.environ.get("PROGRAMFILES(X86)", ""), "NSIS")
    if not (makensis := shutil.which("makensis") or shutil.which("makensis", path=usual)):
        sys.exit("The installer needs NSIS, and makensis was not found.")
    names = {"RELEASE": RELEASE, "FILES": FOLDER / "*", "ICON": BUILD / "loglog.ico", "OUTPUT": installer}
    defined = [f"-D{name}={value}" for name, value in names.items()]
    subprocess.run([makensis, "-V2", "-WX", *defined, ROOT / "packaging" / "installer.nsi"], check=True)
    return installer


def pack() -> None:
    emptied(DIST)
    made = make_installer() if (FOLDER / "loglog.exe").exists() else make_archive()
    megabytes = made.stat().st_size / 1e6
    print(f"{made}: {megabytes:.0f} MB")
    if megabytes >= MOST_MEGABYTES:
        sys.exit(f"It must stay under {MOST_MEGABYTES} MB.")


if __name__ == "__main__":
    steps = {"freeze": freeze, "pack": pack}
    for name in sys.argv[1:] or steps:
        steps[name]()
