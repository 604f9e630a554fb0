"""Looking at a file before it is opened: whether it is a pack or a table, and how a table is best read."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from ..engine.base.progress import Progress
from ..engine.corpus.settings import ImportSettings, ShapeSettings, Source
from ..engine.files.packs import is_pack, unpack, unpacked_project
from ..engine.workflow.tables import Proposal, holds_table, propose_reading, remembered_source
from .derived import Derived
from .jobs import JobRunner

LOOK = "look at file"


def look_for_pack(jobs: JobRunner, path: Path, then: Callable[[Path | bool], object]) -> None:
    """`then` gets the project of a pack that is unpacked, or else whether this is a zipped one."""
    jobs.run(LOOK, lambda job: unpacked_project(path) or (path.suffix.lower() == ".zip" and is_pack(path)), then)


def unpack_into(jobs: JobRunner, pack: Path, parent: Path, then: Callable[[Path], object]) -> None:
    def done(project: Path) -> None:
        jobs.notice.emit(f"Unpacked into {project.parent}")
        then(project)

    jobs.run("unpack", partial(unpack, pack, parent), done, f"Unpacking {pack.name}")


def look_for_table(
    jobs: JobRunner, path: Path, journals: Path | None, then: Callable[[bool, Source | None], object]
) -> None:
    """`then` gets whether it is one, and how it was read when it was last labelled."""

    def look(job: Progress) -> tuple[bool, Source | None]:
        is_table = holds_table(path, job)
        return is_table, remembered_source(path, journals, job) if is_table and journals else None

    jobs.run(LOOK, look, lambda found: then(*found))


class TablePreview(Derived[Proposal]):
    def __init__(self, jobs: JobRunner, path: Path, model_columns: tuple[str, ...]) -> None:
        super().__init__(jobs, "table preview", keeps_refusal=True)
        self._path = path
        self._model_columns = model_columns

    def propose(self, settings: ImportSettings, schema: ShapeSettings | None, earlier: Proposal | None) -> None:
        """With an `earlier` one, the file is not read again."""
        self.clear()
        self.ask(
            lambda path, job: propose_reading(path, settings, self._model_columns, earlier, job, schema), self._path
        )
