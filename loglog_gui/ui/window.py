"""The main window: it holds the open project, shows one page at a time, and carries out jumps.

It is on screen before the engine has loaded, so whatever needs that is imported where it is used.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import QSize, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QShortcut, QShowEvent
from PySide6.QtWidgets import QMainWindow, QMenu, QStackedWidget

from ..app.places import History, Place
from ..engine.base.lazy import lazy
from . import theme
from .actions import Actions, open_context_menu
from .host import QtHost, queued
from .preferences import LAST_FOLDER, Preferences
from .widgets.basics import label, unmarked
from .widgets.layouts import column, panel, row

if TYPE_CHECKING:
    from .corpus.page import CorpusPage
    from .label.page import LabelPage
    from .learn.page import LearnPage
    from .models.page import ModelsPage
    from .page import Page
    from .results.page import ResultsPage
    from .words.page import WordsPage

P = TypeVar("P", bound="Page")
TITLE_BAR = QSize(0, 40)


class Window(QMainWindow):
    def __init__(self, preferences: Preferences, empty: bool = False) -> None:
        """An `empty` one can be shown at once, and waits for `furnish`."""
        super().__init__()
        self.preferences, self._is_empty = preferences, True
        self.setWindowTitle("LogLog")
        if empty:
            self.setCentralWidget(panel(row(None, label("Starting…", "muted"), None)))
        else:
            self.furnish()
        theme.dress(self)
        self.resize(QSize(1440, 900).boundedTo(self.screen().availableSize() - TITLE_BAR))
        preferences.restore_window(self)

    def furnish(self) -> None:
        from ..app.session import OPEN, Change
        from ..app.workspace import Workspace
        from ..engine.corpus.settings import SAMPLE
        from .banners import ClassOffer, EarlierOffer, FailedSave, ImportNews, LabelNews
        from .chrome import Rail, SideButtons, StatusBar
        from .crash import show_crash
        from .files import Files
        from .menus import PAGES, menus
        from .welcome import WelcomePage
        from .widgets.messages import Notice

        preferences = self.preferences
        self.workspace = Workspace(QtHost(self), preferences.folder)
        self.jobs = self.workspace.jobs
        self.session = self.workspace.session
        self.project = self.workspace.project
        self.workspace.labelling.coders.remember(preferences.coder)
        self.workspace.labelling.coders.named.connect(preferences.set_coder)
        self.files = Files(self, self.workspace, preferences)
        self.history, self.page_name, self._may_close = History(), "welcome", False

        self._ways_to_open: dict[str, Callable[[], object]] = {
            "Open folder…": self.files.choose_folder,
            "Open table…": self.files.choose_table,
            "Try the sample": partial(self.files.open, SAMPLE),
        }
        self._stack, self._page_names = QStackedWidget(), list(PAGES)
        self.welcome = self._add(
            WelcomePage(
                self.workspace, self._ways_to_open | {"Open project…": self.files.choose_project}, self.files.open
            )
        )
        self.problem, self.failed_save = Notice("problem", closable=True), FailedSave(self.jobs)
        self.label_news = LabelNews(self.workspace, self.files.open)
        self.earlier_offer = EarlierOffer(self.workspace.earlier)
        self.class_offer = ClassOffer(self.workspace.corpus)
        self.import_warning = ImportNews(self.workspace.corpus, is_quiet=False)
        self.import_note = ImportNews(self.workspace.corpus, is_quiet=True)
        self.status = StatusBar(self.jobs)
        self.commands = Actions(self, menus(self))
        self.recent = QMenu("Open &recent", self)
        self.commands.menus["&File"].insertMenu(self.commands["sample"], self.recent)
        arrows = self.commands["back"], self.commands["forward"]
        self.rail = Rail(
            (self.commands[name] for name in PAGES), arrows, [self.commands["anything"], self.commands["help"]]
        )
        self.commands["anything"].setIconText("Find")
        self._side_buttons = SideButtons(self, *arrows)
        notices = (
            self.problem,
            self.failed_save,
            self.files.banner,
            self.label_news,
            self.earlier_offer,
            self.class_offer,
            self.import_warning,
            self.import_note,
        )
        for notice in notices:
            notice.left.connect(lambda: self.page(self.page_name).take_focus())
        banner = column(*notices, spacing=4)
        banner.setContentsMargins(10, 6, 10, 0)
        self.setCentralWidget(
            panel(row(self.rail, column(banner, self._stack, grow=self._stack, spacing=0), spacing=0))
        )
        self.setStatusBar(self.status)

        self.jobs.problem.connect(lambda message: self.problem.say([message]))
        self.jobs.crashed.connect(partial(show_crash, self))
        self.jobs.changed.connect(self.commands.refresh)
        self.workspace.models.runs_changed.connect(self.commands.refresh)
        self.workspace.labels.changed.connect(queued(self, self._show_title))
        self.workspace.labels.edited.connect(lambda edit: self.status.outdate_notice())
        self.status.cluster.clicked.connect(lambda: self.choose_cluster())
        self.workspace.cluster.changed.connect(lambda: self.status.show_cluster(self.session.cluster))
        self.session.jump.connect(self.go)
        self.session.encoder_wanted.connect(self.choose_encoder)
        self.session.leaving.connect(self._remember_place)
        self.session.opening.connect(self.problem.say)
        self.jobs.changed.connect(lambda: self.welcome.show_busy(self.jobs.running(OPEN)))
        self.session.opened.connect(self._begin)
        self.workspace.themes.found.arrived.connect(self._leave_unclear_themes)
        self.session.on(Change.ANY, self._dataset_changed)
        self.session.on(Change.CORPUS, lambda: self.history.forget_documents())
        self.project.restored.connect(lambda: self._show(self.workspace.restored_place()))
        self.project.restored.connect(lambda: self._start_dialogs_beside(self.project.path))
        self.project.changed.connect(self._show_title)
        self.files.recent_changed.connect(self._list_recent)
        QShortcut("Shift+F10", self).activated.connect(open_context_menu)
        self.setAcceptDrops(True)
        self._show_title()
        self._list_recent()
        self._stack.setFocus()
        self._is_empty = False
        self._hear_side_buttons()

    def _add(self, page: P) -> P:
        self.preferences.restore_splitters(page)
        page.grown.connect(lambda name, view: self.preferences.restore_splitters(view))
        self._stack.addWidget(page)
        return page

    # The other pages, and the plotting library with them, are loaded once the window is on screen.

    @lazy
    def corpus(self) -> CorpusPage:
        from .corpus.page import CorpusPage

        return self._add(CorpusPage(self.workspace, self._ways_to_open))

    @lazy
    def words(self) -> WordsPage:
        from .words.page import WordsPage

        return self._add(WordsPage(self.workspace, self._ways_to_open))

    @lazy
    def label(self) -> LabelPage:
        from .label.page import LabelPage

        return self._add(LabelPage(self.workspace, self._ways_to_open))

    @lazy
    def models(self) -> ModelsPage:
        from .models.page import ModelsPage

        return self._add(ModelsPage(self.workspace, self._ways_to_open, self.files.copy_command))

    @lazy
    def results(self) -> ResultsPage:
        from .results.page import ResultsPage

        return self._add(ResultsPage(self.workspace, self._ways_to_open, self.export_report, self.files.open))

    @lazy
    def learn(self) -> LearnPage:
        from .learn.page import LearnPage

        return self._add(LearnPage(self.workspace, self._ways_to_open))

    def page(self, name: str) -> Page:
        page: Page = getattr(self, name)
        return page

    def build_pages(self, then: Callable[[], object], done: int = 0) -> None:
        """One in each turn of the event loop, before they are first wanted."""
        if done < len(self._page_names):
            self.page(self._page_names[done]).ensurePolished()
            QTimer.singleShot(0, self, lambda: self.build_pages(then, done + 1))
        else:
            then()

    def _list_recent(self) -> None:
        self.welcome.show_recent(self.preferences.recent)
        self.recent.clear()
        for path in self.preferences.recent:
            self.recent.addAction(unmarked(path), partial(self.files.open, path))
        self.recent.setEnabled(bool(self.preferences.recent))

    def _begin(self) -> None:
        from ..engine.corpus.settings import SAMPLE

        self.history = History()
        if (source := self.session.source) and source.path != SAMPLE:
            self._start_dialogs_beside(Path(source.path))
        self._show(self.workspace.first_place())
        self._say_import_news(True)

    def _say_import_news(self, is_wanted: bool) -> None:
        for news in (self.import_warning, self.import_note):
            news.want(is_wanted)

    def _leave_unclear_themes(self) -> None:
        """Only if the work opened on them, and the user has not stirred."""
        if not self.history.behind and self.page_name == "corpus" and (place := self.workspace.instead_of_themes()):
            self._show(place)
            self._say_import_news(True)

    def _start_dialogs_beside(self, path: Path | None) -> None:
        if path and path.parent.is_dir():
            self.setProperty(LAST_FOLDER, str(path.absolute().parent))

    def _remember_place(self) -> None:
        self.history.leave(self._here())
        self.commands.refresh()

    def _dataset_changed(self) -> None:
        self.problem.say()
        self.status.show_corpus(self.session.loaded)
        self._show_title()

    def _show_title(self) -> None:
        name = self.project.path.stem if self.project.path else self.workspace.name
        is_unsaved = self.project.unsaved or self.project.has_unsaved_labels
        states = ", ".join(["copy"] * self.session.is_copy + ["unsaved"] * is_unsaved)
        self.setWindowTitle(f"{name}{states and f' ({states})'} – LogLog" if name else "LogLog")
        self.commands.refresh()

    def export_report(self, with_examples: bool = False) -> None:
        from .dialogs import save

        self.workspace.labels.publish()
        save(self, self.jobs, self.workspace.report_output(with_examples, self.page_name == "words"))

    def can_export_model(self) -> bool:
        return self.workspace.labelling.can_train if self.page_name == "label" else self.workspace.models.has_model

    def export_model(self) -> None:
        (self.label.outputs if self.page_name == "label" else self.models.verdict).exporter.export()

    def choose_encoder(self, name: str = "") -> None:
        from .encoder_dialog import EncoderDialog

        EncoderDialog(self, self.workspace.encoder, name).open()

    def choose_cluster(self) -> None:
        from .cluster_dialog import ClusterDialog

        ClusterDialog(self, self.workspace.cluster, self.preferences).open()

    def _here(self) -> Place:
        return Place(self.page_name, self.page(self.page_name).target())

    def go(self, place: Place) -> None:
        if place.page != self.page_name or place.target is not None:
            self.history.leave(self._here())
            self._show(place)
        else:
            self.page(place.page).enter()

    def go_back(self) -> None:
        self._show(self.history.back(self._here()))

    def go_forward(self) -> None:
        self._show(self.history.forward(self._here()))

    def _show(self, place: Place) -> None:
        if place.page != self.page_name:
            self.page(self.page_name).leave()
            self._say_import_news(place.page == "corpus")
        self.page_name = place.page
        page = self.page(place.page)
        page.approach()
        self._stack.setFocus()  # or it would leap from the page being hidden to the rail
        self._stack.setCurrentWidget(page)
        page.enter()
        if place.target is not None:
            page.show_target(place.target)
        self.commands.refresh()

    def show_help(self, topic: str = "") -> None:
        from .help import show_help

        show_help(self, topic or self.page(self.page_name).help_topic())

    def find_word(self) -> None:
        self.go(Place("words"))
        self.words.list.search.setFocus()
        self.words.list.search.selectAll()

    def find_anything(self) -> None:
        from .finder import Finder

        menus = {title: menu.actions() for title, menu in self.commands.menus.items()}
        pages = {
            self.commands[name].iconText(): (self.page(name), self.commands[name]) for name in self._page_names[1:]
        }
        Finder(self, menus, pages).open()

    def train(self) -> None:
        self.go(Place("models"))
        self.problem.say()
        self.models.setup.train()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._hear_side_buttons()

    def _hear_side_buttons(self) -> None:
        if self.isVisible() and not self._is_empty:
            self.windowHandle().installEventFilter(self._side_buttons)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()]
        if len(paths) == 1:
            self.files.open(Path(paths[0]))  # a URL has "/" even on Windows
        else:
            self.problem.say(["Drop one thing at a time. For several classes, drop the folder that holds them."])

    def _close_anyway(self) -> None:
        self._may_close = True
        self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._is_empty:
            return
        from ..app.unsaved import Exit

        if self.page_name == "label":
            self.label.document.keep_note()
        if not self._may_close and self.workspace.unsaved.at_risk(Exit.CLOSE):
            event.ignore()
            self.files.leaving.ask(Exit.CLOSE, self._close_anyway)
            return
        self.preferences.save_window(self)
        self.hide()  # a worker may take a moment to notice
        self.workspace.close()
        event.accept()
