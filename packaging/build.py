"""Build the desktop app for this system, as an archive in dist/."""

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
SYSTEM = {"win32": "windows", "darwin": "macos"}.get(sys.platform, sys.platform)
NAME = f"LogLog-{RELEASE}-{SYSTEM}-{platform.machine().lower()}"
MOST_MEGABYTES = 230


def draw_icons() -> None:
    for suffix, side in (("ico", 256), ("icns", 1024)):
        reader = QImageReader(str(ICON))
        reader.setScaledSize(QSize(side, side))
        if not reader.read().save(str(BUILD / f"loglog.{suffix}")):
            sys.exit(f"Qt could not convert {ICON.name} to .{suffix}.")


def freeze() -> Path:
    """The folder to ship."""
    places = ["--workpath", BUILD / "work", "--distpath", BUILD / "frozen"]
    subprocess.run([sys.executable, "-m", "PyInstaller", *places, ROOT / "packaging" / "loglog.spec"], check=True)
    folder = BUILD / "LogLog"
    if SYSTEM == "macos":
        folder.mkdir()
        (BUILD / "frozen" / "LogLog.app").rename(folder / "LogLog.app")
    else:
        (BUILD / "frozen" / "LogLog").rename(folder)
    (BUILD / "licences").rename(folder / "licences")
    if SYSTEM == "linux":
        shutil.copy(ICON, folder)
        shutil.copy(ROOT / "packaging" / "loglog.desktop", folder)
    return folder


def without_owner(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid, member.gid, member.uname, member.gname = 0, 0, "", ""
    return member


def pack(folder: Path) -> Path:
    if SYSTEM == "windows":
        return Path(shutil.make_archive(str(DIST / NAME), "zip", folder.parent, folder.name))
    archive = DIST / f"{NAME}.tar.xz"
    with tarfile.open(archive, "w:xz", preset=1) as tar:  # the default takes minutes
        tar.add(folder, folder.name, filter=without_owner)
    return archive


def main() -> None:
    for folder in BUILD, DIST:
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
    draw_icons()
    archive = pack(freeze())
    megabytes = archive.stat().st_size / 1e6
    print(f"{archive}: {megabytes:.0f} MB")
    if megabytes >= MOST_MEGABYTES:
        sys.exit(f"The archive must stay under {MOST_MEGABYTES} MB.")


if __name__ == "__main__":
    main()
