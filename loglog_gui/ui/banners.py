"""The strips above every page: a failed save, what is amiss or was left by a crash, news of labels, and an offer."""

from collections.abc import Callable, Mapping
from functools import cache, partial
from pathlib import Path

from ..app.autosave import describe_autosave
from ..app.corpus import CorpusState
from ..app.earlier import EarlierState
from ..app.jobs import JobRunner
from ..app.places import Place
from ..app.session import OPEN, Change
from ..app.workspace import Workspace
from ..engine.base.wording import counted, listed
from ..engine.workflow.load import Headline, headlines
from ..engine.workflow.tables import FILE_SUFFIXES
from . import dialogs
from .earlier_dialog import show_earlier, show_unmatched
from .page import fix_buttons, ways_to_classes
from .widgets.basics import button
from .widgets.layouts import clear
from .widgets.messages import QUIET, Notice

Ways = Mapping[str, Callable[[], object]]


def _offer(notice: Notice, message: str, ways: Ways) -> None:
    def take(action: Callable[[], object]) -> None:
        notice.give_up_focus()  # so that a dialog returns it to the page
        action()

    notice.give_up_focus()
    clear(notice.extras)
    for text, action in ways.items():
        notice.extras.addWidget(button(text, partial(take, action), "link"))
    notice.say([message])


class FailedSave(Notice):
    """It stays until the file is saved or given up."""

    def __init__(self, jobs: JobRunner) -> None:
        super().__init__("problem")
        self._jobs = jobs
        jobs.saves.failures_changed.connect(self._show)

    def _show(self) -> None:
        saves = self._jobs.saves
        if not saves.failures:
            self.say()
            return
        failure, ways = saves.failures[-1], dict[str, Callable[[], object]]()
        if failure.instead:
            ways["Use that name"] = partial(saves.start, failure.output, failure.instead)
        ways["Save as…"] = partial(dialogs.save, self, self._jobs, failure.output)
        _offer(self, failure.message, ways | {"Give up": partial(saves.give_up, failure)})


class Banner(Notice):
    def __init__(self, workspace: Workspace, recover: Callable[[Path], object]) -> None:
        super().__init__(closable=True)
        self._session = workspace.session
        self._project = workspace.project
        self._watch = workspace.watch
        self._recover = recover
        self._describe = cache(describe_autosave)  # this is asked whenever a job moves on
        self._shown: str | None = ""  # so that what was dismissed stays away
        for signal in (workspace.project.changed, workspace.jobs.changed, workspace.watch.changed):
            signal.connect(self._show)
        self._show()

    def _news(self) -> tuple[str, Ways]:
        session, project, reading = self._session, self._project, self._session.jobs.running(OPEN)
        find = {"Find the corpus…": self._find_corpus}
        if session.source and not session.loaded and not reading:
            return project.amiss or "The project's corpus has not been read.", {"Try again": project.find_corpus} | find
        if self._watch.stale and not reading:
            message = "The corpus has changed on disk. What you see here is still as it was when it was read."
            return message, {"Reload": project.reload}
        if project.amiss:
            return project.amiss, find
        if project.abandoned:
            message = f"LogLog did not close properly, and kept {self._describe(project.abandoned)}."
            return message, {"Recover it": partial(self._recover, project.abandoned), "Discard it": self._discard}
        return "", {}

    def _show(self) -> None:
        message, ways = self._news()
        if message != self._shown:
            self._shown = message
            _offer(self, message, ways)

    def _find_corpus(self) -> None:
        source = self._session.source
        is_table = source and source.reading.text_column and not source.reading.labels
        if source and (is_table or Path(source.path).suffix.lower()[1:] in FILE_SUFFIXES):
            dialogs.choose_file(self, "Find the corpus", dialogs.CORPORA, self._project.find_corpus)
        else:
            dialogs.choose_folder(self, "Find the corpus", self._project.find_corpus)

    def _discard(self) -> None:
        self._shown = None  # the next one on offer has the same message
        self._project.discard_abandoned()


class LabelNews(Notice):
    """What became of earlier labels when the corpus was read."""

    def __init__(self, workspace: Workspace, open_project: Callable[[str], object]) -> None:
        super().__init__(closable=True)
        self._session = workspace.session
        self._labels = workspace.labels
        self._earlier = workspace.earlier
        self._open_project = open_project
        self._shown: object = None  # so that what was dismissed stays away
        self._is_fresh = True  # no label has been given since the work was opened
        self._session.opened.connect(partial(self._show, True))
        self._session.on(Change.ANY, self._show)
        self._earlier.changed.connect(self._show)
        workspace.project.changed.connect(self._show)
        self._labels.edited.connect(lambda edit: self._show(False))

    def _show(self, is_fresh: bool | None = None) -> None:
        self._is_fresh = self._is_fresh if is_fresh is None else is_fresh
        resumed = self._session.resumed
        news: list[str] = []
        ways: dict[str, Callable[[], object]] = {}
        if self._session.is_copy:
            news.append("This work is open in another window too, so here you have a copy. Neither changes the other.")
        elif self._is_fresh and resumed.restored and not resumed.log.is_empty:
            news.append("Your labels are back, as you left them last time.")
            ways["Go on labelling"] = self._go_on
            if overruled := self._labels.snapshot and self._labels.snapshot.overruled:
                news.append(f"They replace {overruled:,} of the file's own.")
                ways["Use the file's alone"] = self._labels.start_afresh
        if resumed.damaged:
            entries = counted(resumed.damaged, "entry", "entries")
            news.append(
                f"LogLog's record of your labels is damaged: {entries} could not be read, so some may be missing."
            )
        if self._is_fresh and (saved_in := self._earlier.saved_in):
            which = "Other" if resumed.restored else "Your"
            news.append(f"{which} labels for this corpus are in the project “{Path(saved_in).name}”.")
            ways["Open it"] = partial(self._open_project, saved_in)
        if lost := len(self._labels.store.unmatched) if self._labels.store else 0:
            news.append(f"{counted(lost, 'label matches', 'labels match')} no document now. Nothing was deleted.")
            ways["List them"] = partial(show_unmatched, self, self._labels)
        if self._shown != (shown := (resumed, news)):
            self._shown = shown
            _offer(self, " ".join(news), ways)

    def _go_on(self) -> None:
        self._session.jump.emit(Place("label"))
        self.say()


class EarlierOffer(Notice):
    """Labels that may be meant for this work, and that have not been applied."""

    def __init__(self, earlier: EarlierState) -> None:
        super().__init__(closable=True)
        self._earlier = earlier
        self._shown: object = None  # so that what was dismissed stays away
        earlier.changed.connect(self._show)
        earlier.labels.edited.connect(lambda edit: self._show())

    def _show(self) -> None:
        earlier = self._earlier
        lines = list(earlier.offered)
        loses_nothing = len(lines) == 1 and earlier.is_continued_by(lines[0])
        if self._shown == (shown := (lines, loses_nothing)):
            return
        self._shown = shown
        ways = {"Use them": partial(earlier.use, lines[0])} if loses_nothing else {}
        ways["Choose or merge…"] = partial(show_earlier, self, earlier)
        message = f"There are {len(lines)} other sets of labels for these documents. None has been applied."
        if len(lines) == 1:
            which = "Unsaved" if lines[0].journal.unsaved else "Earlier"
            message = f"{which} labels may belong here: {lines[0].summary}. They would add {lines[0].gained:,}."
        _offer(self, message if lines else "", ways)


class ClassOffer(Notice):
    """For a folder of files named like Author_Title."""

    def __init__(self, state: CorpusState) -> None:
        super().__init__(QUIET, closable=True)
        self._session = state.session
        self._shown: list[str] = []  # so that what was dismissed stays away
        found = state.classes_in_names
        state.session.opened.connect(lambda: self._show([]))
        state.session.on(Change.ANY, lambda: None if found.running else self._show(found.value or []))
        found.arrived.connect(lambda: self._show(found.value or []))

    def _show(self, names: list[str]) -> None:
        if names != self._shown:
            self._shown = names
            message = (
                f"The file names begin with what may be {len(names):,} classes: {listed(names, 4)}." if names else ""
            )
            _offer(self, message, ways_to_classes(self._session))


class ImportNews(Notice):
    """The headline of the import report: on the page that a corpus opens on, and on the Corpus page."""

    def __init__(self, state: CorpusState, is_quiet: bool) -> None:
        super().__init__(QUIET if is_quiet else "notice", closable=is_quiet)
        self._state = state
        self._is_quiet, self._is_wanted = is_quiet, False
        self._shown: object = None  # so that what was dismissed stays away
        state.relabelled_reports.changed.connect(self._show)
        state.session.on(Change.ANY, self._show)

    def want(self, is_wanted: bool) -> None:
        self._state.relabelled_reports.wanted.set(is_wanted, self)
        self._is_wanted = is_wanted
        self._show()

    def _show(self) -> None:
        session, headline = self._state.session, Headline()
        if self._is_wanted and session.dataset:
            headline = headlines(self._state.reports[1], session.dataset.corpus.documents.name)[self._is_quiet]
        if headline != self._shown:
            self._shown = headline
            see_report = {"See report": partial(session.jump.emit, Place("corpus", "sheet"))}
            _offer(self, headline.text, fix_buttons(session, headline.fixes) | see_report)
