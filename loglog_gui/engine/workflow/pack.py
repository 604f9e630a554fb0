"""Packing a project with its data, so that it opens whole on another computer."""

import os
import tempfile
from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path, PureWindowsPath

from ..base.errors import LogLogError, Unreadable
from ..base.progress import Progress
from ..base.release import RELEASE
from ..base.system import NOT_ON_WINDOWS
from ..base.wording import counted, listed
from ..corpus.file import File
from ..corpus.files import list_files
from ..corpus.settings import Source
from ..corpus.shaping.targets import ShapedCorpus
from ..corpus.splits import split_of_folders
from ..encoders.store import is_on_hub
from ..files import packs
from ..files.inputs import corpus_files, stamp
from ..files.project import SUFFIX, Project, open_project, save_project
from ..files.run_format import Batch
from ..files.source_paths import map_paths
from .export import protecting
from .load import remembered_corpus
from .pack_contents import contents
from .predict import load_documents_for
from .saved_projects import project_file

PACK_FORMATS = {packs.SUFFIX: "Project with its data"}
NOTE_NAME = "How to open.txt"
NOTE = """\
This is a LogLog project, with its labels and results, and the data that it was made from.

1. Install LogLog {release} or later.
2. Unzip this pack, and keep everything in its folder together.
3. In LogLog, choose File > Open project or model, and pick “{project}”.

Or drop the zip on LogLog's window, which offers to unpack it.
"""


@dataclass(frozen=True)
class Pack:
    """A zip of a project and its data."""

    path: Path
    files: int  # of data
    left_out: list[str]  # files in the data's folders that are no part of the corpus
    warnings: list[str]


def _missing(source: Source) -> list[str]:
    return [str(path) for path in source.paths if not os.path.exists(path)]  # noqa: PTH110 - never raises


def _checked(project: Project, progress: Progress) -> tuple[Project, list[str]]:
    """What is to be packed, with warnings. Without its corpus a pack would be of no use, so that is an error."""
    source = project.source
    if missing := _missing(source):
        raise LogLogError(
            f"Nothing was packed, since the project's data is missing: {listed(missing)}. "
            "Put it back, or open the project, choose “Find the corpus…” and save."
        )
    corpus = remembered_corpus(source, progress.part(0, 0.6))
    warnings = []
    if corpus.fingerprint != project.fingerprint:
        warnings.append(
            f"“{corpus.documents.name}” has changed since the project was saved. "
            "It was packed as it is now, so the results will be marked as out of date."
        )
    if project.batch and (problem := _problem_with(project.batch, source, corpus, progress.part(0.6, 0.8))):
        warnings.append(f"{problem} Their predictions stayed behind.")
        project = replace(project, batch=None)
    project, more = contents(project, corpus, progress.part(0.8, 0.8))
    return project, warnings + more


def _problem_with(batch: Batch, source: Source, corpus: ShapedCorpus, progress: Progress) -> str:
    if missing := _missing(batch.source):
        return f"The documents last classified are missing: {listed([PureWindowsPath(m).name for m in missing])}."
    with suppress(LogLogError):
        if batch.source != source or not batch.predictions.with_documents(corpus).corpus:
            corpus = load_documents_for(batch.predictions.model, batch.source, progress)
        if batch.predictions.with_documents(corpus).corpus:
            return ""
    return f"“{Path(batch.source.path).name}” has changed since it was classified."


def _places(sources: Iterable[Source]) -> dict[Path, str]:
    """Where each file or folder goes. It keeps its name, which may be part of its documents' names."""
    places: dict[Path, str] = {}
    for path in dict.fromkeys(path for source in sources for path in source.paths):
        taken = {place.lower() for place in places.values()}
        choices = (f"data{'' if number == 1 else f'-{number}'}/{PureWindowsPath(path).name}" for number in count(1))
        places[path] = next(place for place in choices if place.lower() not in taken)
    return places


def _portable(project: Project, places: Mapping[Path, str]) -> Project:
    """With every path from the project's own folder. A run may remember where the corpus once was."""

    def inside(source: Source) -> Source:
        return map_paths(source, lambda name: places.get(Path(name), f"data/{PureWindowsPath(name).name}"))

    runs = tuple(replace(run, source=inside(run.source)) for run in project.runs)
    if batch := project.batch:
        batch = replace(batch, source=inside(batch.source), model_file=PureWindowsPath(batch.model_file).name)
    name = project.encoder.encoder
    encoder = project.encoder.replace(encoder=name if is_on_hub(name) else PureWindowsPath(name).name)
    return replace(
        project, source=inside(project.source), runs=runs, batch=batch, origin="", origin_digest="", encoder=encoder
    )


def _layout(files: list[File]) -> object:
    return split_of_folders(files).is_test, any(len(file.parts) > 1 for file in files)


def _put_folder(writer: packs.PackWriter, folder: Path, place: str, progress: Progress) -> tuple[list[str], list[str]]:
    """The names of the files that were packed, and of those that were not, such as tables and other projects."""
    packed, others = [], []
    with list_files(folder, progress) as files:
        wanted = {file.parts for file in corpus_files(files)}
        for file in progress.each(files):
            data = None
            if file.parts in wanted:
                with suppress(Unreadable):  # it is no document here either
                    data = file.read_stored(True)
            if data is None:
                others.append(file)
            else:
                writer.put("/".join((place, *file.parts)), data)
                packed.append(file)
    if _layout(packed) != _layout(files):  # their folders decide how the rest is read, so empty files stand in
        for file in others:
            writer.put("/".join((place, *file.parts)), b"")
    return ["/".join((place, *f.parts)) for f in packed], ["/".join((folder.name, *f.parts)) for f in others]


def _name_warnings(names: list[str]) -> list[str]:
    uses = Counter(map(str.lower, names))
    if not (awkward := [name for name in names if uses[name.lower()] > 1 or NOT_ON_WINDOWS.search(name)]):
        return []
    return [
        f"{counted(len(awkward), 'file has a name', 'files have names')} that Windows or macOS may not keep: "
        f"{listed(awkward, 3)}. If your colleague uses either, rename the files, save and pack again."
    ]


def _put_project(writer: packs.PackWriter, project: Project, name: str, progress: Progress) -> None:
    with tempfile.TemporaryDirectory() as folder:
        save_project(project, Path(folder, name), progress.part(0, 0.8))
        writer.copy(name, Path(folder, name), progress.part(0.8, 1))


def pack_project(path: Path, output: Path, progress: Progress) -> Pack:
    """Packs the project as it was last saved."""
    with protecting([path], [output], [packs.SUFFIX]), project_file(path, progress.part(0, 0)) as file:
        return _pack(file, output, progress)


def _sources(project: Project) -> list[Source]:
    return list(dict.fromkeys([project.source, *([project.batch.source] if project.batch else [])]))


def _pack(file: Path, output: Path, progress: Progress) -> Pack:
    project = open_project(file, progress.part(0, 0.05))
    sources = _sources(project)
    name = f"{packs.portable_stem(file)}.{SUFFIX}"
    with protecting([file, *_places(sources)], [output], [packs.SUFFIX]):
        stamps = [stamp(source, progress.part(0.05, 0.05)) for source in sources]
        project, warnings = _checked(project, progress.part(0.05, 0.5))
        places = _places(_sources(project))
        packed, left_out = [], []
        progress.report(0.5, f"Packing {output.name}")
        with packs.writing_pack(output, name) as writer:
            _put_project(writer, _portable(project, places), name, progress.part(0.5, 0.6))
            for (path, place), step in zip(places.items(), progress.part(0.6, 1).steps(len(places)), strict=True):
                if path.is_dir():
                    inside, others = _put_folder(writer, path, place, step)
                    packed += inside
                    left_out += others
                elif path.is_file():
                    writer.copy(place, path, step)
                    packed.append(place)
            warnings += _name_warnings(packed)
            note = "\n".join([NOTE.format(release=RELEASE, project=name), *(f"Note: {each}\n" for each in warnings)])
            writer.put(NOTE_NAME, note.replace("\n", "\r\n").encode("utf-8-sig"))
            if stamps != [stamp(source, progress.part(1, 1)) for source in sources]:
                raise LogLogError("Nothing was packed, since the data changed meanwhile. Try again.")
    return Pack(output, len(packed), left_out, warnings)
