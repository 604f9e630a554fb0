# Run by build.py, which first draws the icons into build/.
import sys
from importlib import metadata
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

sys.path.insert(0, SPECPATH)
import contents
from contents import BUILD, ROOT
from notices import write_licences

from loglog_gui.engine.base.release import RELEASE

# Compiled modules import these, where PyInstaller cannot see it.
compiled_imports = collect_submodules("chardet") + collect_submodules("dateparser") + [
    file.name.split(".")[0] for file in metadata.files("chardet") if "__mypyc" in Path(str(file)).parts[0]
]
analysis = Analysis(
    [str(ROOT / "packaging" / "launcher.py")],
    pathex=[str(ROOT)],
    datas=[
        *((str(file), str(place.parent)) for place, file in contents.resources().items()),
        *(entry for package in ("chardet", "dateparser", "simplemma") for entry in collect_data_files(package)),
    ],
    hiddenimports=["kernel_cache", *collect_submodules("loglog_gui"), *compiled_imports],
    excludes=contents.excluded_modules(),
)
if sys.platform == "linux":
    analysis.exclude_system_libraries(contents.SYSTEM_LIBRARIES)
binaries = [entry for entry in analysis.binaries if contents.is_wanted(entry[0])]
datas = [entry for entry in analysis.datas if contents.is_wanted(entry[0])]
write_licences(
    BUILD / "licences",
    binaries=[Path(source) for _, source, kind in binaries if kind != "SYMLINK"],
    datas=[Path(source) for _, source, _ in datas],
)

icon = {"win32": str(BUILD / "loglog.ico"), "darwin": str(BUILD / "loglog.icns")}.get(sys.platform)
modules = PYZ(analysis.pure)
executables = [
    EXE(modules, analysis.scripts, exclude_binaries=True, name=name, console=console, icon=icon)
    # The window is last, because a macOS app whose last executable has a console runs in the background.
    for name, console in (("loglog", True), ("loglog-gui", False))
]
folder = COLLECT(*executables, binaries, datas, name="LogLog")
if sys.platform == "darwin":
    kinds = {"llproj": "LogLog project", "loglog": "LogLog model"}
    about = {
        "CFBundleExecutable": "loglog-gui",
        "LSMinimumSystemVersion": "14.0",
        "CFBundleDocumentTypes": [
            *(
                {"CFBundleTypeName": title, "CFBundleTypeExtensions": [suffix], "CFBundleTypeRole": "Editor"}
                for suffix, title in kinds.items()
            ),
            {  # what may be dropped on the Dock, though it stays another program's
                "CFBundleTypeName": "Documents",
                "LSItemContentTypes": ["public.folder", "public.data"],
                "CFBundleTypeRole": "Viewer",
                "LSHandlerRank": "None",
            },
        ],
    }
    BUNDLE(folder, name="LogLog.app", icon=icon, version=RELEASE, info_plist=about)
