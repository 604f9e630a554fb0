"""The guide is short, names real controls, has no dead link, and opens from Help."""

import ast
import re
import tomllib
from pathlib import Path
from urllib.parse import urlsplit

import bs4
import pytest
from PySide6.QtCore import QUrl
from PySide6.QtGui import QTextDocument
from PySide6.QtTest import QTest

from loglog_gui.ui.help import GUIDE, Help, as_html, contents
from tests.ui.user import LEFT, NONE

ROOT = Path(__file__).resolve().parents[2]
PAGES = sorted(GUIDE.glob("*.md"))


@pytest.fixture(scope="module")
def manual():
    files = [*ROOT.glob("*.md"), *(ROOT / "docs").rglob("*.md"), *PAGES]
    return {page: bs4.BeautifulSoup(as_html(page), "lxml") for page in files}


def links(page, soup):
    """Each as a file and a heading."""
    addresses = (urlsplit(tag.get("href") or tag["src"]) for tag in soup.select("a[href], img"))
    return [
        ((page.parent / (each.path or page.name)).resolve(), each.fragment) for each in addresses if not each.scheme
    ]


def test_the_guide_is_short_and_for_people_who_do_not_program():
    text = "\n".join(page.read_text(encoding="utf-8") for page in PAGES)
    assert len(text.split()) < 8000
    assert not re.findall(r"--[a-z]+|```|[Σ√×²]", text)


def test_every_page_is_listed_and_every_picture_is_used(manual):
    assert set(PAGES) - set(contents().values()) == {GUIDE / "README.md"}
    reference = ROOT / "docs" / "reference" / "README.md"
    assert set(reference.parent.iterdir()) - {file for file, _ in links(reference, manual[reference])} == {reference}
    pictures = {file for page in PAGES for file, _ in links(page, manual[page]) if file.suffix == ".png"}
    assert pictures == set((GUIDE / "images").iterdir())
    assert max(each.stat().st_size for each in pictures) < 400_000


def test_no_link_is_dead_in_a_checkout_or_in_a_wheel(manual):
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    shipped = settings["tool"]["hatch"]["build"]["targets"]["wheel"]["force-include"]
    assert all(place == f"loglog_gui/{name}" for name, place in shipped.items())  # so that they lie as they do here

    def ships(file):
        return any(file.is_relative_to(ROOT / name) for name in shipped)

    def leads_somewhere(page, file, heading):
        is_there = file.exists() and (ships(file) or not ships(page))
        return is_there and (not heading or manual[file].find("a", {"name": heading}))

    every = [(page, *link) for page, soup in manual.items() for link in links(page, soup)]
    assert len(every) > 200
    assert [each for each in every if not leads_somewhere(*each)] == []


@pytest.mark.slow
def test_every_name_in_bold_is_in_the_window(manual):
    trees = (ast.parse(file.read_text(encoding="utf-8")) for file in (ROOT / "loglog_gui").rglob("*.py"))
    constants = (node.value for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Constant))
    texts = {each.replace("&", "") for each in constants if isinstance(each, str)}
    bold = (each.text.replace("\n", " ") for page in PAGES for each in manual[page].select("strong"))
    named = {name for each in bold for name in each.split(" → ")}
    assert len(named) > 100
    assert named - texts == set()


def click_link(pages, text):
    cursor = pages.document().find(text, 0, QTextDocument.FindFlag.FindCaseSensitively)
    cursor.setPosition(cursor.selectionStart() + 2)
    pages.setTextCursor(cursor)
    QTest.mouseClick(pages.viewport(), LEFT, NONE, pages.cursorRect().center())


def test_f1_opens_the_page_for_what_is_on_show(opened):
    def helped():
        opened.shortcut("F1")
        [window] = opened.window.findChildren(Help)
        return window.list.currentItem().text()

    page = opened.page("corpus")
    assert helped() == "Opening your documents"
    opened.tab(page, "Themes")
    assert helped() == "Finding themes"
    opened.tab(opened.page("results"), "Authorship")
    assert helped() == "Finding an author"
    opened.tab(opened.window.results, "Classify")
    assert helped() == "Training a classifier"


def test_pictures_fit_and_links_lead_into_the_reference_and_back(user):
    user.window.commands["help"].trigger()
    window = user.window.findChild(Help)
    pages = window.pages
    user.pick(window.list, list(contents()).index("Screening for a review"))

    def picture_fits():
        picture = pages.document().resource(QTextDocument.ResourceType.ImageResource, QUrl("images/screening.png"))
        return 0.8 < picture.width() / picture.devicePixelRatio() / pages.viewport().width() < 1

    for width in (1000, 700):
        window.resize(width, 600)
        user.wait()
        assert picture_fits()
    click_link(pages, "the rule for stopping")
    assert pages.source().path().endswith("docs/reference/labelling.md")
    assert window.list.currentItem().text() == "The reference"
    assert pages.cursorForPosition(pages.viewport().rect().topLeft()).block().text().startswith("When to stop")
    user.click("Back", within=window)
    assert pages.toPlainText().startswith("Screening for a review")
    assert picture_fits()
