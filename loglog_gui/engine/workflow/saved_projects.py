"""A saved project or a pack, wherever a corpus may be named. It is only read."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from ..base.errors import LogLogError
from ..base.progress import Progress
from ..base.settings import Settings
from ..base.wording import joined
from ..classifiers.classifier import Classifier
from ..corpus.settings import SAMPLE, Source
from ..evaluation.run import Run
from ..files import packs
from ..files.records import PROJECT_SUFFIX
from ..tasks.goal import Goal

if TYPE_CHECKING:
    from ..files.project import Project

S = TypeVar("S", bound=Settings)


def at_present_place(run: Run, source: Source) -> Source:
    """How the run read and shaped the corpus, which has since been found at `source`."""
    reading = run.source.reading.replace(
        labels=run.source.reading.labels and source.reading.labels,
        add=source.reading.add[: len(run.source.reading.add)],
    )
    return replace(run.source, path=source.path, test=run.source.test and source.test, reading=reading)


@dataclass(frozen=True, eq=False)
class SavedProject:
    name: str  # of the file that the user named
    project: Project
    run: Run | None = None  # whose settings and labels stand in for the project's latest

    @property
    def source(self) -> Source:
        return at_present_place(self.run, self.project.source) if self.run else self.project.source

    @property
    def classifiers(self) -> list[Classifier]:
        if self.run:
            return [result.classifier for result in self.run.comparison.results]
        return [each for each in self.project.classifiers if not each.why_not(self.source.shape.as_task)]

    def settings(self, group: type[S]) -> S:
        project, run = self.project, self.run
        of_run = (run.comparison.text_settings, run.comparison.settings) if run else ()
        own = (project.text, project.evaluation, *project.groups.values())
        every = (self.source.reading, self.source.shape, *of_run, *own)
        return next((each for each in every if isinstance(each, group)), group())

    def run_numbered(self, number: int) -> Run:
        runs = {run.number: run for run in self.project.runs}
        if number not in runs:
            others = f"It has {joined(list(map(str, runs)))}." if runs else "It has none."
            raise LogLogError(f"“{self.name}” has no run {number}. {others} Was it saved after the training?")
        return runs[number]


def settings_for(group: type[S], given: Mapping[str, Any], saved: SavedProject | None) -> S:
    """What is `given`, over what the project has."""
    if saved is None:
        return group(**given)
    settings = saved.settings(group)
    if isinstance(settings, Goal) and given.keys() & {"goal", "find"}:  # a goal is chosen as a whole
        settings = settings.replace(**Goal(calibrate=settings.calibrate).to_json())
    elif isinstance(settings, Goal) and given.keys() & {"recall", "precision"}:
        settings = settings.replace(recall=0.0, precision=0.0)
    return settings.replace(**given)


def is_project(name: str) -> bool:
    """Or a pack, zipped or not."""
    path = Path(name)
    if name in ("", SAMPLE):
        return False
    suffix = path.suffix.lower()[1:]
    return (
        suffix == PROJECT_SUFFIX
        or (suffix == packs.SUFFIX and packs.is_pack(path))
        or bool(packs.unpacked_project(path))
    )


@contextmanager
def project_file(path: Path, progress: Progress) -> Iterator[Path]:
    """Itself, or the project in a pack, which is unpacked for so long."""
    if not packs.is_pack(path):
        yield packs.unpacked_project(path) or path
        return
    with tempfile.TemporaryDirectory(prefix="loglog-", ignore_cleanup_errors=True) as folder:
        yield packs.unpack(path, Path(folder), progress)


@contextmanager
def saved_project(name: str, progress: Progress, run: int | None = None) -> Iterator[SavedProject | None]:
    """None if `name` is a corpus."""
    if not is_project(name):
        if run is not None:
            raise LogLogError(f"Only a project or a pack has runs, and “{name}” is neither.")
        yield None
        return
    from ..files.project import open_project  # it brings in every analysis, which a small job need not wait for

    with project_file(Path(name), progress.part(0, 0.5)) as path:
        saved = SavedProject(Path(name).name, open_project(path, progress.part(0.5, 1)))
        yield saved if run is None else replace(saved, run=saved.run_numbered(run))
