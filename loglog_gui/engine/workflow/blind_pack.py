"""A random sample for another coder. It is a new project, so that nothing gets into it that is not put there."""

import json
import re
import tempfile
from collections.abc import Iterable
from itertools import filterfalse
from pathlib import Path

import numpy as np

from ..base.arrays import Ints
from ..base.errors import LogLogError
from ..base.progress import Progress
from ..base.release import RELEASE
from ..base.wording import counted
from ..corpus.settings import NONE, ImportSettings, ShapeSettings, Source
from ..evaluation.plan import EvaluationSettings
from ..files import packs
from ..files.atomic import write_bytes
from ..files.project import SUFFIX, Project, save_project
from ..labels.log import Edit, LabelLog
from ..labels.settings import CodingSettings
from ..labels.snapshot import LabelSnapshot
from ..labels.store import LabelStore
from ..tasks.codebook import Codebook
from ..tasks.names import in_class_order
from ..text.settings import TextSettings
from .export import protecting
from .load import remembered_corpus
from .pack import NOTE_NAME, Pack, pack_project
from .saved_projects import saved_project

USUAL_SIZE = 100
QUOTED_WORDS = 4  # fewer may be a cue that many texts have
WORD = re.compile(r"\w+")
DATA = "data/sample.jsonl"
NOTE = """\
These are {documents} to label, without anyone else's answers.

1. Install LogLog {release} or later, and drop this zip on its window.
2. Give your name, and label every document on the Label page.
3. Choose “Save to send back”, and send that one file.
"""


def blind_sample(snapshot: LabelSnapshot, size: int, labelled_only: bool = False) -> Ints:
    """The start of the order that the Random queue follows, so it is the same for every coder."""
    rows = snapshot.distinct_draws(labelled_only)
    return (rows[snapshot.is_known[rows]] if labelled_only else rows)[:size]


def _without_answers(codebook: Codebook, texts: Iterable[str]) -> Codebook:
    """An example that is one of the sample's texts, or is quoted from one, would say what that was given."""

    def words(text: str) -> str:
        return f" {' '.join(WORD.findall(text.casefold()))} "

    sample = list(map(words, texts)) if codebook else []

    def is_answer(example: str) -> bool:
        quoted = words(example)
        return quoted in sample or (len(quoted.split()) >= QUOTED_WORDS and any(quoted in text for text in sample))

    return tuple(code._replace(examples=tuple(filterfalse(is_answer, code.examples))) for code in codebook)


def _write_project(snapshot: LabelSnapshot, text: TextSettings, rows: Ints, path: Path, progress: Progress) -> None:
    """Only the texts go: a file's name, a row's number or any other column might give a label away."""
    documents, task = snapshot.corpus.documents, snapshot.task
    data = path.parent / DATA
    data.parent.mkdir()
    # In a list of one, a text that itself looks like a list is read as it stands.
    lines = (json.dumps({"text": [documents.text(row)]}) + "\n" for row in progress.part(0, 0.4).each(rows.tolist()))
    write_bytes(data, "".join(lines).encode())
    reading = ImportSettings(text_column="text", label_column=NONE, merge_duplicates=False)
    source = Source(str(data), "", reading, ShapeSettings(task=task.kind, scale=task.scale))
    corpus = remembered_corpus(source, progress.part(0.4, 0.9))
    if not np.array_equal(corpus.documents.digests, documents.digests[rows]):
        raise LogLogError("Nothing was packed, since the texts would not have been read back as they are.")
    # In the order in which they were made, the first class would be the first document's.
    names = {name: name for name in in_class_order(snapshot.outputs)}
    classes = Edit("", names=names, codebook=_without_answers(snapshot.codebook, corpus.documents.texts) or None)
    project = Project(
        source,
        text,
        corpus.fingerprint,
        pinned=(),
        classifiers=(),
        evaluation=EvaluationSettings(),
        runs=(),
        label_edits=(classes,),
        coding=CodingSettings(blind=True),
    )
    save_project(project, path, progress.part(0.9, 1))


def pack_blind(
    snapshot: LabelSnapshot, text: TextSettings, size: int, labelled_only: bool, output: Path, progress: Progress
) -> Pack:
    if size < 1:
        raise LogLogError("A sample needs at least one document.")
    if not snapshot.outputs:
        raise LogLogError(f"Name the {snapshot.task.words.many} first, so that every coder has the same.")
    if not len(rows := blind_sample(snapshot, size, labelled_only)):
        raise LogLogError(f"There is no {'labelled ' * labelled_only}document to draw.")
    name = f"{packs.portable_stem(output)}.{SUFFIX}"
    with tempfile.TemporaryDirectory() as folder:
        _write_project(snapshot, text, rows, Path(folder, name), progress.part(0, 0.8))
        with packs.writing_pack(output, name) as writer:
            for member in (name, DATA):
                writer.copy(member, Path(folder, member), progress.part(0.8, 1))
            note = NOTE.format(documents=counted(len(rows), "document"), release=RELEASE)
            writer.put(NOTE_NAME, note.replace("\n", "\r\n").encode("utf-8-sig"))
    warnings = [f"There were only {counted(len(rows), 'different text')} to draw."] * (len(rows) < size)
    return Pack(output, 1, [], warnings)


def pack_saved(path: Path, output: Path, size: int | None, labelled_only: bool, progress: Progress) -> Pack:
    """A blind sample of the project as it was last saved; or with no `size`, the whole of it."""
    if size is None:
        if labelled_only:
            raise LogLogError("Only a blind sample is drawn from the labelled documents. Give its size (--blind).")
        return pack_project(path, output, progress)
    with saved_project(str(path), progress.part(0, 0.1)) as saved:
        if saved is None:
            raise LogLogError(f"“{path.name}” is not a project. Open it in the window, and save one.")
        with protecting([path, *saved.source.paths], [output], [packs.SUFFIX]):
            corpus = remembered_corpus(saved.source, progress.part(0.1, 0.6))
            store = LabelStore(LabelLog(saved.project.label_edits), corpus, progress.part(0.6, 0.7))
            return pack_blind(store.snapshot, saved.project.text, size, labelled_only, output, progress.part(0.7, 1))
