"""What the menus offer, and when."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from ..engine.corpus.settings import SAMPLE
from .actions import Command
from .help import show_about, show_help
from .state.places import Place

if TYPE_CHECKING:
    from .window import Window

Menu = list[Command | None]
PAGES = {
    "welcome": ("&Start", "home-outline"),
    "corpus": ("&Corpus", "folder-text-outline"),
    "words": ("&Words", "chart-histogram"),
    "models": ("&Models", "podium"),
    "predict": ("&Predict", "tag-text-outline"),
}
APPEARANCES = {"system": "S&ystem theme", "light": "&Light theme", "dark": "&Dark theme"}


def menus(window: Window) -> dict[str, Menu]:
    return {"&File": _file(window), "&View": _view(window), "&Analyse": _analyse(window), "&Help": _help(window)}


def _file(window: Window) -> Menu:
    files, session, lab = window.files, window.session, window.lab

    def export_model() -> None:
        window.models.leaderboard.exporter.export()

    return [
        Command("open folder", "Open &folder…", files.choose_folder, "Ctrl+O"),
        Command("open table", "Open &table or zip…", files.choose_table, "Ctrl+T"),
        Command("open project", "Open &project or model…", files.choose_project, "Ctrl+Shift+O"),
        Command("sample", "Try the sa&mple", partial(files.open, SAMPLE)),
        Command("reload", "Reloa&d the corpus", window.project.reload, "F5", lambda: session.source),
        None,
        Command("save", "&Save project", files.save, "Ctrl+S", lambda: session.source),
        Command("save as", "Save project &as…", files.save_as, "Ctrl+Shift+S", lambda: session.source),
        None,
        Command("export", "&Export model…", export_model, "Ctrl+E", lambda: lab.has_model),
        Command("report", "Export rep&ort…", window.export_report, "Ctrl+R", lambda: session.dataset or lab.run),
        Command("counts", "Export cou&nts…", files.export_counts, "", lambda: session.dataset),
        None,
        Command("cache", "C&lear the cache", files.clear_cache),
        Command("quit", "&Quit", window.close, "Ctrl+Q"),
    ]


def _view(window: Window) -> Menu:
    def page(number: int, name: str) -> Command:
        text, icon = PAGES[name]
        go = partial(window.go, Place(name))
        return Command(name, text, go, f"Ctrl+{number}", icon=icon, checked=lambda: window.page_name == name)

    def appearance(name: str) -> Command:
        choose = partial(window.set_appearance, name)
        return Command(name, APPEARANCES[name], choose, checked=lambda: window.preferences.appearance == name)

    return [
        *(page(number, name) for number, name in enumerate(PAGES, start=1)),
        None,
        Command("back", "&Back", window.go_back, "Alt+Left", lambda: window.history.behind, "arrow-left"),
        Command("forward", "&Forward", window.go_forward, "Alt+Right", lambda: window.history.ahead, "arrow-right"),
        None,
        *map(appearance, APPEARANCES),
    ]


def _analyse(window: Window) -> Menu:
    def copy_command() -> None:
        window.models.leaderboard.copy_command()

    return [
        Command("find", "&Find a word", window.find_word, "Ctrl+F", lambda: window.session.dataset),
        Command("train", "&Train", window.train, "Ctrl+Return", lambda: window.session.dataset),
        Command("command", "Copy the run as a co&mmand", copy_command, "", lambda: window.lab.run),
        Command("cancel", "&Cancel the running job", window.status.cancel_job, "Esc", lambda: window.jobs.shown),
    ]


def _help(window: Window) -> Menu:
    return [
        Command("help", "&Help", lambda: show_help(window, window.page_name), "F1", icon="help-circle-outline"),
        Command("keys", "&Keyboard", partial(show_help, window, "keyboard")),
        Command("about", "&About LogLog", partial(show_about, window)),
    ]
