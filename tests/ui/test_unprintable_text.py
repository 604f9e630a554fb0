"""A control character in the user's text spoils no picture and no report."""

import base64
import zipfile
from xml.etree import ElementTree

import bs4
import pypdfium2
from PySide6.QtGui import QImage

from loglog_gui.ui.plots.figure import FigureDialog
from tests.support import topic_files

ODD = "\x01\x08\x1b\ufffe\uffff"


def drawn(svg):
    return "".join(ElementTree.fromstring(svg).itertext())


def test_pictures_and_the_report_are_well_formed(user, tmp_path):
    files = {name.replace("sea/", f"se{ODD}a/"): text for name, text in topic_files(10).items()}
    with zipfile.ZipFile(tmp_path / "texts.zip", "w") as archive:  # not every system allows a folder such a name
        for name, text in files.items():
            archive.writestr(name, text)
    user.drop(tmp_path / "texts.zip")
    words = user.page("words")
    user.window.workspace.words.overlay([0, 1])
    user.wait()
    user.type(words.list.search, "ship", enter=True)
    for suffix in ("png", "svg", "pdf"):
        user.click("Save or copy the picture")
        user.window.findChildren(FigureDialog)[-1].form.editors["title"].insert("Ships\x02 & <boats>")
        user.click("Save…")
        user.name_file(tmp_path / f"f.{suffix}")
    assert all(text in drawn((tmp_path / "f.svg").read_bytes()) for text in ("& <boats>", "se\ufffd"))
    assert not QImage(str(tmp_path / "f.png")).isNull()
    with pypdfium2.PdfDocument(tmp_path / "f.pdf") as pdf:
        assert "<boats>" in pdf[0].get_textpage().get_text_bounded()

    user.shortcut("Ctrl+R")
    user.name_file(tmp_path / "report")
    source = (tmp_path / "report.html").read_text(encoding="utf-8")
    [picture] = bs4.BeautifulSoup(source, "html.parser")("img")
    assert "se\ufffd" in drawn(base64.b64decode(picture["src"].partition(",")[2]))
    assert "se\ufffd" in source
    assert not set(ODD) & set(source)
