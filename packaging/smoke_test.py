"""Install what is in dist/, and use it as someone would who has no Python."""

import csv
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
import zipfile
from contextlib import suppress
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import docx
import onnx
import openpyxl
import pypdfium2
import xlsxwriter
from contents import DIST, ROOT, resources
from PySide6.QtGui import QGuiApplication, QImage, QPainter, QPdfWriter

SENTENCE = "The ships sail through the canal"
LISTING = r"Software\Microsoft\Windows\CurrentVersion\Uninstall\LogLog"


def registered(key: str, name: str = "") -> str:
    import winreg

    with suppress(FileNotFoundError), winreg.OpenKey(winreg.HKEY_CURRENT_USER, key) as opened:
        return winreg.QueryValueEx(opened, name)[0]
    return ""


class Installation:
    def __init__(self, archive: Path, root: Path) -> None:
        self.folder, self.home, self.work = root / "LogLog", root / "home", root / "work"
        self.programs = self.folder / ("LogLog.app/Contents/MacOS" if sys.platform == "darwin" else "")
        if sys.platform == "win32":
            if registered(LISTING, "DisplayName"):
                sys.exit("Uninstall LogLog first, since this test would take over its entries.")
            subprocess.run(f'"{archive}" /S /D={self.folder}', check=True)  # NSIS wants no quotes round the folder
        else:
            shutil.unpack_archive(archive, root)
            root.chmod(0o755)
            for path in self.folder, *self.folder.rglob("*"):
                path.chmod(path.stat().st_mode & ~0o222)
        for path in self.home, self.work:
            path.mkdir()
            path.chmod(0o777)
        if sys.platform == "win32":  # which looks for this below USERPROFILE, and does not make it
            (self.home / "AppData" / "Local").mkdir(parents=True)

    def start(self, program: str, *arguments: str, cwd: Path | None = None) -> subprocess.CompletedProcess[str]:
        command = [str(self.programs / program), *arguments]
        environment = dict.fromkeys(["HOME", "USERPROFILE"], str(self.home))
        environment |= dict.fromkeys(["PATH", "TMPDIR", "TEMP"], str(self.work))
        environment |= {name: os.environ[name] for name in ["SYSTEMROOT"] if name in os.environ}
        if sys.platform == "linux" and program == "loglog-gui":
            command = ["xvfb-run", "-a", "-s", "-screen 0 1440x900x24", "env", f"PATH={self.work}", *command]
            environment["PATH"] = os.defpath  # for xvfb-run only
        is_root = os.name == "posix" and os.geteuid() == 0  # nothing is read-only to root
        user = {"user": "nobody", "group": 65534, "extra_groups": []} if is_root else {}
        return subprocess.run(
            command,
            env=environment,
            check=False,
            cwd=cwd or self.work,
            capture_output=True,
            encoding="utf-8",
            errors="backslashreplace",
            timeout=900,
            **user,
        )

    def run(self, program: str, *arguments: str, cwd: Path | None = None) -> str:
        done = self.start(program, *arguments, cwd=cwd)
        if done.returncode or "Traceback" in done.stdout + done.stderr:
            sys.exit(f"{program} {' '.join(arguments)}: exit {done.returncode}\n{done.stdout}{done.stderr}")
        return done.stdout

    def ask(self, *arguments: str) -> dict[str, Any]:
        return json.loads(self.run("loglog", *arguments, "--json"))

    def play(self, scene: str, folder: Path) -> None:
        self.run("loglog-gui", "--smoke-test", scene, str(folder))
        self.user_data = Path((folder / "finished").read_text(encoding="utf-8"))
        (folder / "finished").unlink()

    def uninstall(self) -> None:
        if (uninstaller := self.folder / "uninstall.exe").exists():
            subprocess.run([uninstaller, "/S"], check=True)  # which starts a copy of itself, and returns at once
            deadline = time.monotonic() + 120
            while registered(LISTING, "DisplayName") and time.monotonic() < deadline:
                time.sleep(0.5)


def check_resources(app: Installation) -> None:
    inside = app.folder / ("LogLog.app/Contents/Resources" if sys.platform == "darwin" else "_internal")
    missing = [place for place in resources() if not (inside / place).is_file()]
    assert not missing, missing


def check_planted_fault(app: Installation) -> None:
    done = app.start("loglog-gui", "--smoke-test", "fault", str(app.work))
    assert done.returncode == 1, done
    assert "ZeroDivisionError" in done.stdout + done.stderr, done


def check_window(app: Installation) -> None:
    app.play("sample", app.work)
    onnx.checker.check_model(app.work / "model.onnx", full_check=True)


def check_own_folder(app: Installation) -> None:
    study = app.work / "Étude 会議"
    (study / "speeches").mkdir(parents=True)
    study.chmod(0o777)
    with zipfile.ZipFile(ROOT / "resources" / "sample.zip") as sample:
        names = sorted(name for name in sample.namelist() if name.endswith(".txt"))
        for name in names[:300:5] + names[-300::5]:
            (study / "speeches" / Path(name).name).write_bytes(sample.read(name))
    app.play("own_folder", study)
    app.play("project", study)
    assert len(app.ask("predict", str(study / "own.loglog"), str(study / "speeches"))["predictions"]) == 120


def check_kernel_cache(app: Installation) -> None:
    def kernels() -> dict[Path, float]:
        return {path: path.stat().st_mtime for path in app.home.rglob("*.nbi")}

    after_window = kernels()
    assert after_window, "numba cached nothing in the home folder"
    app.run("loglog", "inspect", "sample", cwd=app.home)
    assert kernels() == after_window, "the command line compiled the window's kernels again"


def check_figures(app: Installation) -> None:
    assert not QImage(str(app.work / "word.png")).allGray()
    assert "unigram" in "".join(ElementTree.parse(app.work / "word.svg").getroot().itertext()).lower()
    [page] = pypdfium2.PdfDocument((app.work / "word.pdf").read_bytes())
    assert "unigram" in "".join(page.get_textpage().get_text_range().lower().split())  # Qt places each letter


def check_command_line(app: Installation) -> None:
    predictions = app.ask("predict", "model.loglog", "sample")["predictions"]
    assert len(predictions) == 1500
    assert len({prediction["label"] for prediction in predictions}) == 5
    assert app.ask("fit", "sample")["converged"]
    done = app.start("loglog", "inspect", "sample", "--split-at", "(?x)(a{30000}) {30000}")  # tried in another process
    assert (done.returncode, "past the limit" in done.stderr) == (2, True), done
    for name in "words.csv", "words.xlsx":
        app.run("loglog", "words", "sample", "-o", name)
    words = [row[0] for row in csv.reader((app.work / "words.csv").read_text(encoding="utf-8-sig").splitlines())]
    assert "Canal" in words
    assert [row[0] for row in openpyxl.load_workbook(app.work / "words.xlsx").active.values] == words


def write_documents(folder: Path) -> None:
    folder.mkdir()
    document = docx.Document()
    document.add_paragraph(SENTENCE)
    document.save(folder / "a.docx")
    _fonts = QGuiApplication(["smoke test", *(["-platform", "offscreen"] if sys.platform == "linux" else [])])
    pdf = QPdfWriter(str(folder / "b.pdf"))
    with QPainter(pdf) as painter:
        painter.drawText(500, 500, SENTENCE)
    (folder / "c.rtf").write_text(rf"{{\rtf1 {SENTENCE}}}", encoding="ascii")
    page = f'<meta charset="latin1"><p>{SENTENCE}</p><p style="display: none">canal</p>'
    (folder / "d.html").write_text(page, encoding="ascii")
    (folder / "e.md").write_text(f"# {SENTENCE}", encoding="ascii")
    russian = "Корабли идут через канал, и жители города выходят на берег, чтобы посмотреть на них. "
    (folder / "f.txt").write_text(russian * 5, encoding="cp1251")
    (folder / "g.srt").write_text(f"1\n00:00:01,000 --> 00:00:02,000\n{SENTENCE}\n", encoding="ascii")
    (folder / "h.ris").write_text(f"TY  - JOUR\nTI  - {SENTENCE}\nER  - \n", encoding="ascii")
    (folder / "i.conllu").write_text("1\tcanal\tcanal\tNOUN\t_\t_\t0\troot\t_\t_\n\n", encoding="ascii")


def check_formats(app: Installation) -> None:
    write_documents(app.work / "documents")
    found = app.ask("inspect", "documents", "--words", "canal,канал")
    assert not found["skipped"], found
    assert [found["words"][word]["documents"] for word in ("canal", "канал")] == [8, 1], found
    assert found["words"]["canal"]["count"] == 8, found
    with xlsxwriter.Workbook(app.work / "table.xlsx") as store:
        store.add_worksheet().write_column(0, 0, ["text", SENTENCE, "One ship"])
    found = app.ask("inspect", "table.xlsx", "--text-column", "text", "--stem", "english", "--words", "ship")
    assert found["words"]["ship"]["documents"] == 2, found
    found = app.ask("inspect", "table.xlsx", "--text-column", "text", "--lemmas", "english", "--words", "ships")
    assert found["words"]["ships"]["documents"] == 2, found
    (app.work / "chinese.csv").write_text(
        "text,label\n" + "我们去北京,city\n他们研究历史,study\n" * 5, encoding="utf-8"
    )
    assert app.ask("inspect", "chinese.csv", "--words", "北京")["words"]["北京"]["count"] == 5
    assert app.ask("train", "chinese.csv", "--model", "naive-bayes", "-o", "chinese.loglog")["card"]["segmenter"]


def check_encoder(app: Installation) -> None:
    shutil.copytree(ROOT / "tests" / "fixtures" / "encoder", app.work / "tiny")
    app.ask("train", "sample", "--model", "svm:meaning=encoder", "--encoder", "tiny", "-o", "encoded.loglog")
    assert len(app.ask("predict", "encoded.loglog", "documents")["predictions"]) == 9
    assert len(app.ask("themes", "sample", "--count", "5")["themes"]) == 5


def windows_entries(app: Installation) -> list[bool]:
    """The Start menu's, that in the list of apps, and what opens a project and a model."""
    shortcut = Path(os.environ["APPDATA"], "Microsoft/Windows/Start Menu/Programs/LogLog.lnk")
    kinds = (registered(rf"Software\Classes\.{suffix}") for suffix in ("llproj", "loglog"))
    commands = (registered(rf"Software\Classes\{kind}\shell\open\command") for kind in kinds)
    opening = f'"{app.folder / "loglog-gui.exe"}" "%1"'
    return [shortcut.exists(), bool(registered(LISTING, "DisplayName")), *(each == opening for each in commands)]


def check_uninstaller(app: Installation) -> None:
    assert all(windows_entries(app)), windows_entries(app)
    journals = {path: path.read_bytes() for path in app.user_data.rglob("*.journal")}
    (own := app.folder / "mine.llproj").touch()
    app.uninstall()
    assert not any(windows_entries(app)), windows_entries(app)
    assert list(app.folder.iterdir()) == [own]
    assert journals
    assert journals == {path: path.read_bytes() for path in journals}


def main() -> None:
    [archive] = [Path(name) for name in sys.argv[1:]] or DIST.glob("LogLog-*")
    checks = [check_resources, check_planted_fault, check_window, check_figures, check_own_folder]
    checks += [check_command_line, check_formats, check_encoder]
    # On Windows numba finds its folder without the environment.
    checks += [check_uninstaller if sys.platform == "win32" else check_kernel_cache]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as root:
        app = Installation(archive.resolve(), Path(root))
        try:
            for check in checks:
                check(app)
                print(f"{check.__name__}: passed", flush=True)
        finally:
            app.uninstall()


if __name__ == "__main__":
    main()
