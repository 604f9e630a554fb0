"""Random days of untidy work on one table, checked after every step against a model of plain dictionaries.

The model knows what each window was shown and told, and nothing of how LogLog keeps it.
"""

import random
import shutil
from dataclasses import dataclass
from itertools import count

from loglog_gui.app.words import WORDS
from loglog_gui.app.workspace import Workspace
from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.corpus.settings import ImportSettings, Source
from loglog_gui.engine.files.packs import unpack
from loglog_gui.engine.labels.store import LabelStore
from loglog_gui.engine.workflow.pack import pack_project
from tests.app.manual_host import ManualHost

ROWS = 60
CLASSES = ["red", "green", "blue", "grey"]
PROJECTS = ["a.llproj", "b.llproj", "c.llproj"]
READING = ImportSettings(text_column="text", label_column="none")


@dataclass(frozen=True, eq=False)
class State:
    labels: dict
    steps: frozenset = frozenset()  # that led to it
    before: "State | None" = None  # what Undo returns to


@dataclass(eq=False)
class Line:
    home: tuple  # a path, and the project's bytes or None
    state: State
    is_copy: bool = False  # begun in a second window, and not saved since
    torn: State | None = None  # a last edit that was never accepted, and may or may not be there


def furthest(lines):
    return [line for line in lines if not any(line.state.steps < other.state.steps for other in lines)]


def on_one_line(one, other):
    return one.state.steps <= other.state.steps or other.state.steps <= one.state.steps


def labels_in(snapshot):
    return {row: snapshot.label(row) for row in range(len(snapshot)) if snapshot.label(row)}


class Window:
    def __init__(self, world, path, locks):
        self.host = ManualHost()
        self.host.lock_holders = locks
        self.work = Workspace(self.host, world.root / "home")
        self.work.jobs.crashed.connect(world.faults.append)
        self.work.jobs.problem.connect(world.faults.append)
        self.home = (path, path.read_bytes() if path.suffix == ".llproj" else None)
        if self.home[1]:
            self.work.project.open(path, lambda go_on: go_on())
        else:
            self.work.session.open(Source(str(path), reading=READING))
        self.settle()
        self.line = self.state = None
        self.is_copy = self.work.session.is_copy

    def settle(self):
        self.host.settle(holding=WORDS)

    @property
    def shown(self):
        return labels_in(self.work.labels.snapshot)

    def listed(self):
        """What File → Earlier labels has."""
        lines = []
        self.work.earlier.list_all(lines.extend)
        self.settle()
        corpus = self.work.labels.snapshot.corpus
        return {line: labels_in(LabelStore(line.log, corpus, Progress()).snapshot) for line in lines}

    def kill(self):
        self.work.jobs.close()
        holders = self.host.lock_holders
        for path in [path for path, lock in holders.items() if lock.host is self.host]:
            del holders[path]


class World:
    def __init__(self, root, seed):
        self.root = root
        self.rng = random.Random(seed)
        self.numbers = count()
        self.folder = root / "study"
        self.folder.mkdir(parents=True)
        rows = "".join(f"answer number {row} of the survey,p{row}\n" for row in range(ROWS))
        (self.folder / "data.csv").write_text(f"text,id\n{rows}")
        self.fresh_rows = list(range(ROWS))
        self.saved = {None: State({})}  # by a project's bytes
        self.lines, self.windows, self.faults, self.steps = [], [], [], []
        self.locks = {}
        self.damaged = set()  # homes

    @property
    def projects(self):
        return sorted(self.folder.rglob("*.llproj"))

    def unsaved_at(self, home):
        """The lines that continue this very file at this very place."""
        lines = [line for line in self.lines if line.home == home]
        return [line for line in lines if (line.torn or line.state).steps > self.saved[home[1]].steps]

    def opened(self, path, locks):
        window = Window(self, path, locks)
        saved, unsaved = self.saved[window.home[1]], self.unsaved_at(window.home)
        own = [saved, *(state for line in unsaved if not line.is_copy for state in (line.state, line.torn) if state)]
        assert window.shown in [state.labels for state in own], f"{path.name} shows labels from another line"
        if not any(line.torn for line in self.lines if line.home == window.home):
            latest = furthest([line for line in unsaved if not line.is_copy])
            is_clear = len(latest) == 1 and all(on_one_line(latest[0], line) for line in unsaved)
            expected = latest[0].state if is_clear else saved
            assert window.shown == expected.labels, f"{path.name} has lost its own unsaved labels"
            others = [line for line in furthest(unsaved) if line.state is not expected and line.state.labels]
            assert len(window.work.earlier.offered) >= len(others), "diverged lines are not all on offer"
        if window.home in self.damaged:
            assert window.work.session.resumed.damaged, "damage was not reported"
        ids = len(window.work.session.log.edits)
        window.state = max(
            (state for state in own if state.labels == window.shown), key=lambda state: len(state.steps) == ids
        )
        return window

    def check(self):
        reached = []
        for path in [self.folder / "data.csv", *self.projects]:
            window = self.opened(path, {})
            reached.append(window.shown)
            if window.home[1] is None:
                reached += window.listed().values()
            window.work.close()
        for line in self.lines:
            assert any(line.state.labels.items() <= each.items() for each in reached), "labels cannot be reached"
        for window in self.windows:
            assert window.shown == window.state.labels, "an open window has changed"
        assert self.faults == []

    def edited(self, window, labels, before):
        window.settle()
        window.state = State(labels, window.state.steps | {next(self.numbers)}, before)
        if window.line is None:
            window.line = Line(window.home, window.state, window.is_copy)
            self.lines.append(window.line)
        window.line.state = window.state
        window.line.torn = None
        self.damaged.discard(window.home)

    # The steps. Those that take a window need one to be open.

    def open(self):
        if len(self.windows) == 3:
            self.close(self.rng.choice(self.windows))
        homes = [each.home[0] for each in self.windows if each.home[0].exists()]
        window = self.opened(self.rng.choice([self.folder / "data.csv", *self.projects, *homes]), self.locks)
        assert window.work.session.is_copy == (window.home[0] in homes)
        if not window.work.session.is_copy:
            taken = [each.line for each in self.windows]
            free = (line for line in self.lines if line.home == window.home and line not in taken and not line.is_copy)
            window.line = next((line for line in free if window.state in (line.state, line.torn)), None)
        self.windows.append(window)

    def label(self, window):
        again = window.state.labels and self.rng.random() < 0.2
        row = self.rng.choice(list(window.state.labels)) if again else self.fresh_rows.pop()
        name = self.rng.choice(CLASSES)
        window.work.labels.give({row: name})
        self.edited(window, window.state.labels | {row: name}, window.state)

    def undo(self, window):
        if before := window.state.before:
            window.work.labels.undo()
            self.edited(window, before.labels, before.before)

    def rename_class(self, window):
        if labels := window.state.labels:
            old = self.rng.choice(list(labels.values()))
            new = self.rng.choice([name for name in CLASSES if name != old])
            window.work.labels.rename_class(old, new)
            self.edited(window, {row: new if name == old else name for row, name in labels.items()}, window.state)

    def save(self, window, path=None):
        if path := path or window.work.project.path:
            saves = window.work.jobs.saves
            saves.start(window.work.project.output("study"), path)
            window.settle()
            if not saves.failures:  # it is refused if another window has changed the file, or the folder has gone
                self.damaged.discard(window.home)
                window.home = (path, path.read_bytes())
                self.saved[window.home[1]] = window.state
                window.is_copy = False
                if window.line:
                    window.line.home, window.line.is_copy = window.home, False
            saves.give_up(*saves.failures)

    def save_as(self, window):
        self.save(window, self.folder / self.rng.choice(PROJECTS))

    def choose(self, window):
        if not (listed := window.listed()):
            return
        line = self.rng.choice(list(listed))
        ours = window.state.labels
        if self.rng.random() < 0.5:
            window.work.earlier.merge(line)
            window.settle()
            assert ours.keys() <= window.shown.keys() <= ours.keys() | listed[line].keys()
            labels = window.shown
        else:
            window.work.earlier.use(line)
            labels = listed[line]
            if window.line:  # it stays within reach
                self.lines.append(Line((None, None), window.state))
        # Which were set aside is LogLog's to know, so the model stops foretelling what this home shows.
        for other in self.lines:
            if other.home == window.home and other is not window.line:
                other.torn = other.torn or other.state
        self.edited(window, labels, window.state)

    def close(self, window):
        self.windows.remove(window)
        window.work.close()

    def kill(self, window):
        self.windows.remove(window)
        window.kill()

    def tear(self, window):
        """The power fails while a label is being written."""
        self.label(window)  # so that the next is appended
        sizes = {path: path.stat().st_size for path in (self.root / "home" / "labels").iterdir()}
        accepted = window.state
        row = self.fresh_rows.pop()
        window.work.labels.give({row: "red"})
        [path] = (path for path, size in sizes.items() if path.stat().st_size > size)
        path.write_bytes(path.read_bytes()[: self.rng.randrange(sizes[path] + 2, path.stat().st_size)])
        window.line.torn = State(accepted.labels | {row: "red"}, accepted.steps | {next(self.numbers)}, accepted)
        self.damaged.add(window.home)
        self.kill(window)

    def copy(self):
        if self.projects:
            source = self.rng.choice(self.projects)
            (source.parent / self.rng.choice(PROJECTS)).write_bytes(source.read_bytes())

    def move(self):
        if self.projects and self.rng.random() < 0.5:
            source = self.rng.choice(self.projects)
            source.replace(source.parent / self.rng.choice(PROJECTS))
        else:
            self.folder = self.folder.rename(self.root / f"study {next(self.numbers)}")

    def delete(self):
        if self.projects:
            self.rng.choice(self.projects).unlink()

    def pack(self):
        """And it comes back from the colleague."""
        if originals := sorted(self.folder.glob("*.llproj")):
            project = self.rng.choice(originals)
            shutil.rmtree(self.folder / "sent", ignore_errors=True)
            back = unpack(pack_project(project, self.root / "sent.zip", Progress()).path, self.folder, Progress())
            self.saved[back.read_bytes()] = State(self.saved[project.read_bytes()].labels)

    def step(self):
        in_window = {"label": 9, "undo": 2, "rename_class": 2, "save": 3, "save_as": 4, "choose": 1}
        in_window |= {"close": 2, "kill": 1, "tear": 1}
        outside = {"open": 5, "copy": 1, "move": 2, "delete": 1, "pack": 1}
        weights = in_window | outside if self.windows else outside | {"open": 15}
        [name] = self.rng.choices(list(weights), list(weights.values()))
        windows = [self.rng.choice(self.windows)] if name in in_window else []
        self.steps.append(" ".join([name, *(f"in {each.home[0].name}" for each in windows)]))
        getattr(self, name)(*windows)


def live(root, seed, length=30):
    world = World(root, seed)
    try:
        for _ in range(length):
            world.step()
            world.check()
    except AssertionError as failure:
        failure.add_note(f"Seed {seed}: {'; '.join(world.steps)}")
        raise
    finally:
        for window in world.windows:
            window.work.close()
