"""The guide, and the reference behind it, shown from the files that ship with the program."""

import re
from pathlib import Path

from markdown_it import MarkdownIt
from PySide6.QtCore import QEvent, QPoint, QSize, Qt, QUrl
from PySide6.QtGui import QImage, QResizeEvent, QTextDocument
from PySide6.QtWidgets import QListWidget, QTextBrowser, QWidget

from ..engine.base.release import RELEASE
from ..engine.base.resources import resource
from . import theme
from .dialogs import Dialog
from .widgets.basics import button, label
from .widgets.layouts import column, row

GUIDE = resource("guide")
MARGIN = 20  # pixels
STYLE = """
    p, li {{ line-height: 120% }}
    li {{ margin-bottom: 5px }}
    h2 {{ margin-top: 24px }}
    a {{ color: {0.accent} }}
    p.picture {{ line-height: 100% }}
    pre {{ background-color: {0.hover}; white-space: pre-wrap }}
    table {{ border-collapse: collapse; margin: 8px 0 }}
    th, td {{ border: 1px solid {0.edge}; padding: 5px 8px }}
    th {{ background-color: {0.hover}; text-align: left }}
"""


def contents() -> dict[str, Path]:
    listed = re.findall(r"^- \[(.+)\]\((.+)\)$", (GUIDE / "README.md").read_text(encoding="utf-8"), re.MULTILINE)
    return {title: (GUIDE / name).resolve() for title, name in listed}


def as_html(page: Path) -> str:
    """Qt reads Markdown too, but gives it neither a style nor anchors. These are named as on GitHub."""

    def anchored(heading: re.Match[str]) -> str:
        name = re.sub(r"<.*?>|[^\w -]", "", heading[2]).lower().replace(" ", "-")
        return f'{heading[1]}<a name="{name}"></a>{heading[2]}'

    html = MarkdownIt().enable("table").render(page.read_text(encoding="utf-8"))
    return re.sub(r"(<h\d>)(.*)", anchored, html).replace("<p><img", '<p class="picture"><img')


class Pages(QTextBrowser):
    def __init__(self) -> None:
        super().__init__(openExternalLinks=True)
        self.setAccessibleName("Page of the guide")
        self.setFrameShape(QTextBrowser.Shape.NoFrame)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)  # so that pictures keep their width
        self.document().setDocumentMargin(MARGIN)

    def doSetSource(self, name: QUrl | str, type: object = None) -> None:
        super().doSetSource(self.source().resolved(QUrl(name)), QTextDocument.ResourceType.HtmlResource)

    def loadResource(self, type: int, name: QUrl | str) -> object:
        path = Path(QUrl(name).toLocalFile())
        if path.suffix == ".md":
            return f"<style>{STYLE.format(theme.current())}</style>{as_html(path)}"
        picture, ratio = QImage(str(path)), self.devicePixelRatio()
        if picture.isNull():  # Qt lays out the page that is being left once more, in the next page's folder
            return None
        width = min(picture.width(), self.viewport().width() - 2 * MARGIN - 2)
        picture = picture.scaledToWidth(round(width * ratio), Qt.TransformationMode.SmoothTransformation)
        picture.setDevicePixelRatio(ratio)
        return picture

    def _redraw(self) -> None:
        if not self.source().isEmpty():
            first = self.cursorForPosition(QPoint(MARGIN, MARGIN)).position()
            self.document().clear()  # of its pictures too
            self.reload()
            top = self.document().documentLayout().blockBoundingRect(self.document().findBlock(first)).top()
            self.verticalScrollBar().setValue(round(top) - MARGIN)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._redraw()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange:
            self._redraw()


class Help(Dialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "Guide")
        self._contents = contents()
        self.pages = Pages()
        self.list = QListWidget()
        self.list.setAccessibleName("Contents")
        self.list.addItems(list(self._contents))
        self.list.setSpacing(3)
        self.list.setFixedWidth(self.list.sizeHintForColumn(0) + 24)
        self.back = button("Back", self.pages.backward, icon="arrow-left")
        self.back.setEnabled(False)
        close = button("Close", self.accept)
        for each in (self.back, close):
            each.setAutoDefault(False)
        body = row(self.list, self.pages, grow=self.pages)
        self.setLayout(
            column(body, row(label(f"LogLog {RELEASE}", "muted"), None, self.back, close), grow=body, margin=10)
        )
        self.resize(QSize(1060, 900).boundedTo(parent.size() - QSize(40, 40)))
        self.list.currentTextChanged.connect(self._choose)
        self.list.itemClicked.connect(lambda item: self._choose(item.text()))
        self.pages.backwardAvailable.connect(self.back.setEnabled)
        self.pages.sourceChanged.connect(self._mark_page)

    def _choose(self, title: str) -> None:
        self.pages.setSource(QUrl.fromLocalFile(self._contents[title]))

    def _mark_page(self, address: QUrl) -> None:
        """Any page that is not listed is of the reference, which comes last."""
        page, listed = Path(address.toLocalFile()).resolve(), list(self._contents.values())
        self.list.blockSignals(True)
        self.list.setCurrentRow(listed.index(page) if page in listed else len(listed) - 1)
        self.list.blockSignals(False)


def show_help(parent: QWidget, topic: str) -> None:
    """`topic` is a page of the guide, perhaps with a heading: `classifier#label-new-documents`."""
    window = next((each for each in parent.findChildren(Help) if each.isVisible()), None) or Help(parent)
    name, _, heading = topic.partition("#")
    address = QUrl.fromLocalFile(GUIDE / f"{name}.md")
    if heading:
        address.setFragment(heading)
    window.show()
    window.activateWindow()
    window.pages.setFocus()
    window.pages.setSource(address)
