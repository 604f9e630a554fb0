"""What the menus offer, and when."""

from functools import partial
from typing import Protocol

from ..app.places import History, Place
from ..app.workspace import Workspace
from ..engine.corpus.settings import SAMPLE
from . import dialogs, theme
from .actions import Command
from .chrome import StatusBar
from .files import Files
from .preferences import TEXT_SCALES, Preferences

Menu = list[Command | None]
PAGES = {
    "welcome": ("&Start", "home-outline"),
    "corpus": ("&Corpus", "folder-text-outline"),
    "words": ("&Words", "chart-histogram"),
    "label": ("L&abel", "tag-edit-outline"),
    "models": ("&Models", "podium"),
    "results": ("&Results", "chart-box-outline"),
    "learn": ("L&earn", "school-outline"),
}
APPEARANCES = {"system": "S&ystem theme", "light": "&Light theme", "dark": "&Dark theme"}


class Shell(Protocol):
    """What the menus ask of the window."""

    workspace: Workspace
    preferences: Preferences
    files: Files
    status: StatusBar
    history: History
    page_name: str

    def go(self, place: Place) -> None: ...
    def go_back(self) -> None: ...
    def go_forward(self) -> None: ...
    def show_help(self, topic: str = "") -> None: ...
    def find_word(self) -> None: ...
    def find_anything(self) -> None: ...
    def train(self) -> None: ...
    def choose_encoder(self) -> None: ...
    def choose_cluster(self) -> None: ...
    def export_model(self) -> None: ...
    def can_export_model(self) -> bool: ...
    def export_report(self, with_examples: bool = False) -> None: ...
    def close(self) -> bool: ...


def menus(window: Shell) -> dict[str, Menu]:
    return {
        "&File": _file(window),
        "&Edit": _edit(window),
        "&View": _view(window),
        "&Analyse": _analyse(window),
        "&Help": _help(window),
    }


def _file(window: Shell) -> Menu:
    files, session, models = window.files, window.workspace.session, window.workspace.models
    dictionary = window.workspace.dictionary

    def export_categories() -> None:
        if output := dictionary.output():
            dialogs.save(files.banner, session.jobs, output)

    return [
        Command("open folder", "Open &folder…", files.choose_folder, "Ctrl+O"),
        Command("open table", "Open &table or other file…", files.choose_table, "Ctrl+T"),
        Command("open project", "Open &project or model…", files.choose_project, "Ctrl+Shift+O"),
        Command("sample", "Try the sa&mple", partial(files.open, SAMPLE)),
        Command("add", "Add doc&uments…", files.choose_more, "", lambda: session.dataset),
        Command("reload", "Reloa&d the corpus", window.workspace.project.reload, "F5", lambda: session.source),
        Command("earlier", "Earl&ier labels…", files.show_earlier, "", lambda: session.dataset),
        None,
        Command("save", "&Save project", files.save, "Ctrl+S", lambda: session.source),
        Command("save as", "Save project &as…", files.save_as, "Ctrl+Shift+S", lambda: session.source),
        Command("pack", "Pac&k for a colleague…", files.pack, "", lambda: session.source),
        None,
        Command("export", "&Export model…", window.export_model, "Ctrl+E", window.can_export_model),
        Command(
            "categories",
            "Export documents by cate&gories…",
            export_categories,
            enabled=lambda: session.dataset and dictionary.settings.lines,
        ),
        Command("report", "Export rep&ort…", window.export_report, "Ctrl+R", lambda: session.dataset or models.run),
        Command(
            "report with examples",
            "Export report with e&xamples…",
            partial(window.export_report, True),
            "",
            lambda: session.dataset,
        ),
        Command("counts", "Export cou&nts…", files.export_counts, "", lambda: session.dataset),
        None,
        Command("cache", "C&lear the cache", window.workspace.clear_cache),
        Command("quit", "&Quit", window.close, "Ctrl+Q"),
    ]


def _edit(window: Shell) -> Menu:
    labels = window.workspace.labels

    def undone() -> str:
        return edit.what if (edit := labels.to_undo) else ""

    def redone() -> str:
        return edit.what if (edit := labels.to_redo) else ""

    return [
        Command("undo", "&Undo", labels.undo, "Ctrl+Z", undone, subject=undone),
        Command("redo", "&Redo", labels.redo, "Ctrl+Shift+Z; Ctrl+Y", redone, subject=redone),
    ]


def _view(window: Shell) -> Menu:
    def page(number: int, name: str) -> Command:
        text, icon = PAGES[name]
        go = partial(window.go, Place(name))
        return Command(name, text, go, f"Ctrl+{number}", icon=icon, checked=lambda: window.page_name == name)

    def appearance(name: str) -> Command:
        def choose() -> None:
            window.preferences.appearance = name
            theme.follow(name)

        return Command(name, APPEARANCES[name], choose, checked=lambda: window.preferences.appearance == name)

    def text_size(key: str, text: str, shortcut: str, step: int) -> Command:
        def place() -> int:
            return TEXT_SCALES.index(window.preferences.text_scale) + step

        def choose() -> None:
            window.preferences.text_scale = TEXT_SCALES[place()]
            theme.scale_text(window.preferences.text_scale)

        return Command(key, text, choose, shortcut, lambda: 0 <= place() < len(TEXT_SCALES))

    return [
        *(page(number, name) for number, name in enumerate(PAGES, start=1)),
        None,
        Command("back", "&Back", window.go_back, "Alt+Left", lambda: window.history.behind, "arrow-left"),
        Command("forward", "&Forward", window.go_forward, "Alt+Right", lambda: window.history.ahead, "arrow-right"),
        None,
        *map(appearance, APPEARANCES),
        None,
        text_size("larger", "Lar&ger text", "Ctrl++; Ctrl+=", 1),
        text_size("smaller", "Smaller &text", "Ctrl+-", -1),
    ]


def _analyse(window: Shell) -> Menu:
    workspace = window.workspace
    return [
        Command("find", "&Find a word", window.find_word, "Ctrl+F", lambda: workspace.session.dataset),
        Command("train", "&Train", window.train, "Ctrl+Return", lambda: workspace.session.dataset),
        Command("encoder", "Sentence &encoder…", window.choose_encoder),
        Command("cluster", "Use other com&puters…", window.choose_cluster),
        Command("command", "Copy the run as a co&mmand", window.files.copy_command, "", lambda: workspace.models.run),
        Command("cancel", "&Cancel the running job", window.status.cancel_job, "Esc", lambda: workspace.jobs.shown),
    ]


def _help(window: Shell) -> Menu:
    return [
        Command("help", "&Help", window.show_help, "F1", icon="help-circle-outline"),
        Command("anything", "&Find a command or setting…", window.find_anything, "Ctrl+K", icon="magnify"),
        Command("keys", "&Keys", partial(window.show_help, "keys")),
        Command("about", "&About LogLog", partial(window.show_help, "about")),
    ]
