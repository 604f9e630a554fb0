"""An afternoon's work in one file: where the corpus is, the settings, the runs and their models and labels."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from ..analyses.dictionary.dictionary import Dictionary
from ..analyses.shares.settings import ShareSettings
from ..analyses.themes.themes import Renaming, ThemeChoices
from ..analyses.words.query import Query
from ..base.progress import Progress
from ..base.release import RELEASE
from ..base.settings import Settings
from ..classifiers.classifier import Classifier
from ..corpus.settings import Source
from ..encoders.settings import EncoderSettings
from ..evaluation.plan import EvaluationSettings
from ..evaluation.run import Run
from ..labels.log import Edit
from ..labels.settings import CodingSettings, Terms
from ..text.settings import TextSettings
from .archive import reading, writing
from .atomic import atomic_write
from .migrations import migrate_project
from .records import (
    PROJECT_SUFFIX,
    PROJECT_VERSION,
    ClassifierRecord,
    ProjectRecord,
    SettingsRecord,
    as_json,
    checked,
    edit_from_json,
    edit_json,
)
from .run_format import Batch, classifier_from, read_batch, read_run, write_batch, write_run
from .source_paths import read_source, source_record

SUFFIX = PROJECT_SUFFIX


@dataclass(frozen=True, eq=False)
class Project:
    source: Source
    text: TextSettings
    fingerprint: str  # of the corpus when it was saved
    pinned: tuple[str | Query, ...]
    classifiers: tuple[Classifier, ...]  # those ticked
    evaluation: EvaluationSettings
    runs: tuple[Run, ...]
    origin: str = ""  # in an autosave, the project file that it stands in for
    origin_digest: str = ""  # of that file as it was last read or written
    batch: Batch | None = None
    label_log: str | None = None  # by which the journals of its time know a migrated project
    label_edits: tuple[Edit, ...] = ()
    theme_names: tuple[Renaming, ...] = ()
    # Each is saved under its name. One that a file lacks has its defaults, so a new group needs no new version.
    shares: ShareSettings = field(default_factory=ShareSettings)
    encoder: EncoderSettings = field(default_factory=EncoderSettings)
    themes: ThemeChoices = field(default_factory=ThemeChoices)
    dictionary: Dictionary = field(default_factory=Dictionary)
    coding: CodingSettings = field(default_factory=CodingSettings)
    terms: Terms = field(default_factory=Terms)

    @property
    def groups(self) -> dict[type[Settings], Settings]:
        return {kind: getattr(self, name) for kind, name in SAVED_GROUPS.items()}


SAVED_GROUPS: dict[type[Settings], str] = {
    type(default): each.name
    for each in fields(Project)
    if callable(each.default_factory) and isinstance(default := each.default_factory(), Settings)
}


def save_project(
    project: Project,
    path: Path,
    progress: Progress,
    check: Callable[[Path], None] = lambda draft: None,
    private: bool = False,
) -> None:
    """`check` and `private` are for `atomic_write`."""
    home = path.resolve().parent
    record = ProjectRecord(
        format="loglog-project",
        version=PROJECT_VERSION,
        loglog_version=RELEASE,
        source=source_record(project.source, home),
        text=project.text.to_json(),
        fingerprint=project.fingerprint,
        pinned=project.pinned,
        classifiers=[ClassifierRecord(each.name, each.to_json()) for each in project.classifiers],
        evaluation=project.evaluation.to_json(),
        runs=len(project.runs),
        origin=project.origin,
        origin_digest=project.origin_digest,
        has_batch=project.batch is not None,
        theme_names=project.theme_names,
    )
    groups = {SAVED_GROUPS[kind]: settings.to_json() for kind, settings in project.groups.items()}

    def last_check(draft: Path) -> None:
        progress.check()
        check(draft)

    with atomic_write(path, [SUFFIX], last_check, private) as file, writing(file) as folder:
        folder.put_json("project", as_json(record) | groups, indent=2)
        folder.put_json("labels", [edit_json(edit) for edit in project.label_edits])
        for number, (run, step) in enumerate(zip(project.runs, progress.steps(len(project.runs)), strict=True)):
            write_run(folder.below(f"runs/{number}"), run, home, step)
        if project.batch:
            write_batch(folder.below("batch"), project.batch, project.runs, home)


def name_in_autosave(path: Path) -> str:
    """Of the project or the corpus that it is of. Only its header is read."""
    with reading(path, "project") as folder:
        saved = folder.record("project", ProjectRecord)
    return Path(saved.origin or saved.source.path).name


def open_project(path: Path, progress: Progress) -> Project:
    home = path.resolve().parent
    with reading(path, "project") as folder:
        migrate_project(folder)
        keys = folder.record("project", dict[str, Any])
        saved = checked(keys, ProjectRecord)
        groups: dict[str, Any] = {
            name: kind.from_json(checked(keys.get(name, {}), SettingsRecord)) for kind, name in SAVED_GROUPS.items()
        }
        runs = tuple(
            read_run(folder.below(f"runs/{n}"), home, progress.part(n / saved.runs, (n + 1) / saved.runs))
            for n in range(saved.runs)
        )
        return Project(
            source=read_source(saved.source, home),
            text=TextSettings.from_json(saved.text),
            fingerprint=saved.fingerprint,
            pinned=saved.pinned,
            classifiers=tuple(map(classifier_from, saved.classifiers)),
            evaluation=EvaluationSettings.from_json(saved.evaluation),
            runs=runs,
            origin=saved.origin,
            origin_digest=saved.origin_digest,
            batch=read_batch(folder.below("batch"), runs, home) if saved.has_batch else None,
            label_log=saved.label_log,
            label_edits=tuple(map(edit_from_json, folder.record("labels", list[object]))),
            theme_names=tuple(Renaming(*each) for each in saved.theme_names),
            **groups,
        )
