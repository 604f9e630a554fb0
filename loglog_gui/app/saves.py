"""Files on their way to disk, and those that did not get there."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from ..engine.base.errors import plain_message
from ..engine.base.progress import Progress
from ..engine.files.guard import TargetRefused
from .signals import Signal

SAVE = "save "


@dataclass(frozen=True, eq=False)
class Output:
    """Something to be saved. It holds all that it needs, so it can be tried again after the window has moved on."""

    title: str  # of the dialog that asks where
    name: str  # proposed there
    kinds: Mapping[str, str]  # each suffix with its description
    write: Callable[[Path, Progress], object]
    written: Callable[[Path], object] = lambda path: None
    starting: Callable[[], object] = lambda: None


@dataclass(frozen=True, eq=False)
class Failure:
    output: Output
    path: Path
    message: str
    instead: Path | None  # a name that should work


class Runner(Protocol):
    """The part of the job runner that saves need."""

    notice: Signal[[str]]
    crashed: Signal[[BaseException]]

    @property
    def keys(self) -> list[str]: ...

    def start(
        self,
        key: str,
        work: Callable[[Progress], object],
        done: Callable[[object], object],
        failed: Callable[[BaseException], object],
        title: str,
    ) -> None: ...


class Saves:
    def __init__(self, jobs: Runner) -> None:
        self.failures_changed = Signal[[]]()
        self._jobs = jobs
        self.failures: list[Failure] = []

    @property
    def running(self) -> list[Path]:
        return [Path(key.removeprefix(SAVE)) for key in self._jobs.keys if key.startswith(SAVE)]

    def start(self, output: Output, path: Path) -> None:
        def done(_: object) -> None:
            self._jobs.notice.emit(f"Saved {path}")
            output.written(path)

        def failed(error: BaseException) -> None:
            if not (message := plain_message(error)):
                self._jobs.crashed.emit(error)
            message = message or f"“{path.name}” was not saved, through a fault in LogLog."
            instead = error.instead if isinstance(error, TargetRefused) else None
            self.failures.append(Failure(output, path, message, instead))
            self.failures_changed.emit()

        output.starting()
        self.give_up(*(f for f in self.failures if (f.output.title, f.output.name) == (output.title, output.name)))
        self._jobs.start(f"{SAVE}{path}", lambda job: output.write(path, job), done, failed, f"Saving {path.name}")

    def give_up(self, *failures: Failure) -> None:
        self.failures = [each for each in self.failures if each not in failures]
        self.failures_changed.emit()
