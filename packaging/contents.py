"""What may go into the bundle."""

import re
import tomllib
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from loglog_gui.engine.text.languages import LEMMA_CODES

ROOT = Path(__file__).resolve().parent.parent
BUILD, DIST = ROOT / "build", ROOT / "dist"

# All under the LGPL. Naming what stays means that a new GPL-only library cannot slip in.
QT_LIBRARIES = {"Core", "Gui", "Widgets", "Svg", "OpenGL", "OpenGLWidgets", "Test", "DBus", "XcbQpa", "WaylandClient"}
QT_PLUGINS = re.compile(
    r"styles/|wayland-decoration|xdg-shell|q(xcb|wayland|offscreen|windows|cocoa|svg|svgicon|jpeg|ico)\."
    r"|(compose|ibus)platforminputcontext|xdgdesktopportal"
)
# A Linux desktop may lack these, or have other versions. The rest (glib, fontconfig, X11) are its own.
SYSTEM_LIBRARIES = [
    *(f"libxcb-{name}.*" for name in ("cursor", "icccm", "image", "keysyms", "render-util", "shape", "util", "xkb")),
    *(f"lib{name}.*" for name in ("bz2", "crypto", "expat", "ffi", "lzma", "sqlite3", "ssl")),
    "libxkbcommon*",
]
# Windows 10 has its own C runtime and ICU, and the plots need no software OpenGL.
NEEDLESS_ON_WINDOWS = re.compile(r"(api-ms-win-.*|ucrtbase|icuuc|opengl32sw)\.dll", re.IGNORECASE)
GPL_MODULES = ["readline", "_gdbm", "_dbm"]
UNUSED_MODULES = [
    *("tkinter", "curses", "PySide6.QtNetwork"),
    *("numba.np.ufunc.omppool", "numba.np.ufunc.tbbpool"),  # they would bring OpenMP and TBB
    "hf_xet",  # encoders come by plain HTTP
    "lxml.isoschematron",  # some of its stylesheets have no licence
]


def dependencies(name: str = "loglog-gui") -> set[str]:
    """A distribution and all that it needs at run time."""
    found = {canonicalize_name(name)}
    for requirement in map(Requirement, metadata.requires(name) or []):
        if requirement.marker is None or requirement.marker.evaluate({"extra": ""}):
            found |= dependencies(requirement.name)
    return found


def resources() -> dict[Path, Path]:
    """Every file of the wheel that is no module, by its place in the bundle."""
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    folders = {"loglog_gui": "loglog_gui"} | settings["tool"]["hatch"]["build"]["targets"]["wheel"]["force-include"]
    return {
        Path(place, file.relative_to(ROOT / name)): file
        for name, place in folders.items()
        for file in (ROOT / name, *(ROOT / name).rglob("*"))
        if file.is_file() and file.suffix != ".py" and "__pycache__" not in file.parts
    }


def excluded_modules() -> list[str]:
    """Libraries import test and build tools if they find them, and PyInstaller would follow."""
    needed = dependencies()
    others = [
        module
        for module, owners in metadata.packages_distributions().items()
        if module.isidentifier() and needed.isdisjoint(map(canonicalize_name, owners))
    ]
    return [*others, *GPL_MODULES, *UNUSED_MODULES]


def is_wanted(destination: str) -> bool:
    path = Path(destination).as_posix()
    if "PySide6/" in path and "/plugins/" in path:
        return bool(QT_PLUGINS.search(path))
    if library := re.search(r"(?:^|/)(?:lib)?Qt6?([A-Z]\w+)(?:\.(?:so|dll|framework|abi3|pyd)|$)", path):
        return library[1] in QT_LIBRARIES
    if "qtawesome/fonts/" in path:
        return "materialdesignicons6-" in path
    if path.endswith(".plzma"):  # simplemma's dictionaries
        return Path(path).stem in LEMMA_CODES.values()
    is_translation = path.endswith(".qm")  # the window is in English
    return not is_translation and not NEEDLESS_ON_WINDOWS.fullmatch(Path(path).name)
