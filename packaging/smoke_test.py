"""Unpack the archive in dist/ and use it as someone would who has no Python and may not write to it."""

import csv
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import docx
import onnx
import openpyxl
import pypdfium2
import xlsxwriter
from contents import DIST, ROOT
from PySide6.QtGui import QGuiApplication, QImage, QPainter, QPdfWriter

SENTENCE = "The ships sail through the canal"


class Installation:
    def __init__(self, archive: Path, root: Path) -> None:
        self.folder, self.home, self.work = root / "LogLog", root / "home", root / "work"
        self.programs = self.folder / ("LogLog.app/Contents/MacOS" if sys.platform == "darwin" else "")
        shutil.unpack_archive(archive, root)
        root.chmod(0o755)
        for path in self.folder, *self.folder.rglob("*"):
            path.chmod(path.stat().st_mode & ~0o222)
        for path in self.home, self.work:
            path.mkdir()
            path.chmod(0o777)
        if sys.platform == "win32":  # which looks for this below USERPROFILE, and does not make it
            (self.home / "AppData" / "Local").mkdir(parents=True)

    def run(self, program: str, *arguments: str, cwd: Path | None = None) -> str:
        command = [str(self.programs / program), *arguments]
        # With LOCALAPPDATA, QtAwesome would install its fonts there, and Windows would not let them be deleted.
        environment = dict.fromkeys(["HOME", "USERPROFILE"], str(self.home))
        environment |= dict.fromkeys(["PATH", "TMPDIR", "TEMP"], str(self.work))
        environment |= {name: os.environ[name] for name in ["SYSTEMROOT"] if name in os.environ}
        if sys.platform == "linux" and program == "loglog-gui":
            command = ["xvfb-run", "-a", "-s", "-screen 0 1440x900x24", "env", f"PATH={self.work}", *command]
            environment["PATH"] = os.defpath  # for xvfb-run only
        is_root = os.name == "posix" and os.geteuid() == 0  # nothing is read-only to root
        user = {"user": "nobody", "group": 65534, "extra_groups": []} if is_root else {}
        done = subprocess.run(
            command,
            env=environment,
            check=False,
            cwd=cwd or self.work,
            capture_output=True,
            encoding="utf-8",
            errors="backslashreplace",  # on Windows a pipe is in the system's code page
            timeout=900,
            **user,
        )
        if done.returncode or "Traceback" in done.stdout + done.stderr:
            sys.exit(f"{program} {' '.join(arguments)}: exit {done.returncode}\n{done.stdout}{done.stderr}")
        return done.stdout

    def ask(self, *arguments: str) -> dict[str, Any]:
        return json.loads(self.run("loglog", *arguments, "--json"))


def check_window(app: Installation) -> None:
    app.run("loglog-gui", "--smoke-test", str(app.work))
    assert (app.work / "finished").exists()
    onnx.checker.check_model(app.work / "model.onnx", full_check=True)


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


def main() -> None:
    [archive] = [Path(name) for name in sys.argv[1:]] or DIST.glob("LogLog-*")
    checks = [check_window, check_figures, check_kernel_cache, check_command_line, check_formats, check_encoder]
    if sys.platform == "win32":  # where numba finds its folder without the environment
        checks.remove(check_kernel_cache)
    with tempfile.TemporaryDirectory() as root:
        app = Installation(archive, Path(root))
        for check in checks:
            check(app)
            print(f"{check.__name__}: passed", flush=True)


if __name__ == "__main__":
    main()
