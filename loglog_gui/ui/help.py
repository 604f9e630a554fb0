"""Each page's built-in help, and the About box."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QTextBrowser, QWidget

from ..engine.base.release import RELEASE
from ..engine.base.resources import resource
from .widgets.basics import button
from .widgets.layouts import column, row

WIDTH = 660


class HelpDialog(QDialog):
    def __init__(self, parent: QWidget, title: str, markdown: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.text = QTextBrowser(openLinks=False)
        self.text.setAccessibleName(title)
        self.text.setFrameShape(QTextBrowser.Shape.NoFrame)
        self.text.document().setDocumentMargin(18)
        self.text.setMarkdown(markdown)
        self.setLayout(column(self.text, row(None, button("Close", self.accept, "primary"), margin=10), spacing=0))
        page = self.text.document().clone(self)
        page.setTextWidth(WIDTH - 30)
        self.resize(WIDTH, min(int(page.size().height()) + 70, parent.height() - 40))


def _show(parent: QWidget, title: str, name: str) -> None:
    for earlier in parent.findChildren(HelpDialog):
        earlier.close()
    HelpDialog(
        parent, title, resource(f"help/{name}.md").read_text(encoding="utf-8").replace("$release", RELEASE)
    ).show()


def show_help(parent: QWidget, page: str) -> None:
    _show(parent, "Help", page)


def show_about(parent: QWidget) -> None:
    _show(parent, "About LogLog", "about")
