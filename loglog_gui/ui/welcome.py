"""The first page."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt

from ..app.workspace import Workspace
from . import theme
from .page import Page, WaysToOpen
from .widgets.basics import button, elided, label, picture
from .widgets.layouts import card, clear, column, panel, row

STEPS = {
    "folder-text-outline": ("Open documents", "A folder or a table, with labels or without."),
    "chart-histogram": ("See each word", "Its histogram, fitted curves, and lines in context."),
    "tag-edit-outline": ("Label a few", "One key each, and a model learns as you go."),
    "podium": ("Compare models", "Honest scores, and the documents they get wrong."),
    "export-variant": ("Take it away", "Label new text, and export a model or a report."),
}


class WelcomePage(Page):
    def __init__(self, workspace: Workspace, ways_to_open: WaysToOpen, open_recent: Callable[[str], object]) -> None:
        super().__init__(workspace, ways_to_open)
        self._open_recent = open_recent
        logo = picture(theme.app_icon(), 76)
        name = column(
            None,
            label("LogLog", "hero"),
            label("Explore and classify text. No programming needed.", "muted"),
            None,
            spacing=0,
        )
        self.buttons = {
            text: button(text, action, "" if place else "primary")
            for place, (text, action) in enumerate(ways_to_open.items())
        }
        for each in self.buttons.values():
            each.setMinimumSize(150, 40)
        steps = row(spacing=10)
        for icon, (title, text) in STEPS.items():
            sign = picture(theme.icon(icon, theme.DARK.primary_hover), 28)
            steps.addWidget(
                card(sign, label(title, "heading", wrap=True), label(text, "muted", wrap=True), None, margin=14), 1
            )
        self._hint = label(role="muted")
        self.show_busy(False)
        self._hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.recent = column(spacing=0)
        self._recent_title = label("Recent", "section")
        start = column(row(None, *self.buttons.values(), None, spacing=10), self._hint)
        middle = panel(
            column(
                None,
                row(None, logo, name, None, spacing=18),
                start,
                steps,
                column(self._recent_title, self.recent, spacing=2),
                None,
                spacing=26,
            )
        )
        middle.setFixedWidth(880)
        self.setLayout(row(None, middle, None, margin=10))

    def show_busy(self, opening: bool) -> None:
        self._hint.setText("Opening the corpus…" if opening else "or drop a folder anywhere on this window")

    def show_recent(self, paths: Sequence[str]) -> None:
        clear(self.recent)
        self._recent_title.setVisible(bool(paths))
        for path in paths[:5]:
            text = elided(self, f"{Path(path).name}   ·   {Path(path).parent}", 760, keep_end=True)
            self.recent.addWidget(button(text, partial(self._open_recent, path), "link", "history", help=path))
