"""The JSON in LogLog's files, stated once. docs/reference/file-formats.md says what it means.

Whatever is read passes `checked` before it is used. These are of the present versions: migrations.py knows the others.
"""

from typing import Annotated, Any, Literal, TypeVar

import msgspec
import numpy as np
from msgspec import Meta, Struct

from ..analyses.words.query import Query
from ..classifiers.fitted import Tuning
from ..encoders.settings import Identity
from ..evaluation.run import LabelOrigins
from ..labels.annotations import BLANK, SECOND_CODER, Annotation, Key
from ..labels.log import Edit
from ..tasks.codebook import Codebook

T = TypeVar("T")

MODEL_VERSION = 5
PROJECT_VERSION = 7
JOURNAL_VERSION = 4
PACK_VERSION = 1
PROJECT_SUFFIX = "llproj"

Count = Annotated[int, Meta(ge=0, lt=2**31)]
Number = Annotated[float, Meta(gt=-1e30, lt=1e30)]  # so that sums of them stay finite
Name = Annotated[str, Meta(min_length=1)]
SettingsRecord = dict[str, Any]  # checked by the group that declares them


class Damaged(ValueError):
    """What a file holds makes no sense."""


class NewerFile(Exception):
    """A later release wrote it."""


def checked(value: object, kind: type[T]) -> T:
    try:
        return msgspec.convert(value, kind)
    except (ValueError, OverflowError, RecursionError, msgspec.ValidationError) as error:
        raise Damaged(str(error)) from error


def _plain(value: object) -> object:
    if isinstance(value, np.generic):
        return value.item()
    raise TypeError(f"{type(value).__name__} has no place in a file")


def as_json(record: object) -> Any:
    return msgspec.to_builtins(record, enc_hook=_plain)


class Header(Struct):
    format: str
    version: Annotated[int, Meta(ge=1)]


def version_of(value: object, format: str, latest: int) -> int:
    header = checked(value, Header)
    if header.format != format:
        raise Damaged("foreign format")
    if header.version > latest:
        raise NewerFile
    return header.version


class HighestRecord(Struct, tag_field="task", tag="classes"):
    offsets: tuple[Number, ...]
    sought: Count | None = None


class ThresholdsRecord(Struct, tag_field="task", tag="several"):
    offsets: tuple[Number, ...]
    at_least_one: bool
    sought: Count | None = None


class ScaleRecord(Struct, tag_field="task", tag="rating"):
    values: tuple[Number, ...]
    cuts: tuple[Number, ...]


RuleRecord = HighestRecord | ThresholdsRecord | ScaleRecord


class LinearRecord(Struct, tag_field="kind", tag="linear"):
    weighting: str
    probabilistic: bool


class EncodedLinearRecord(LinearRecord, tag="linear-with-encoder"):
    pass


class LogLogBayesRecord(Struct, tag_field="kind", tag="loglog-nb"):
    a: Annotated[float, Meta(gt=-201, lt=-2.0009)]


class DeltaRecord(Struct, tag_field="kind", tag="delta"):
    measure: str
    limit: float


class EnsembleRecord(Struct, tag_field="kind", tag="ensemble"):
    members: Annotated[list[dict[str, Any]], Meta(min_length=1, max_length=100)]  # each a share and a predictor


class MemberRecord(Struct):
    share: Number


class CalibratedRecord(Struct, tag_field="kind", tag="calibrated"):
    slope: Annotated[float, Meta(gt=0, lt=1e30)]
    of: LogLogBayesRecord | DeltaRecord | EnsembleRecord


PredictorRecord = (
    LinearRecord | EncodedLinearRecord | LogLogBayesRecord | DeltaRecord | EnsembleRecord | CalibratedRecord
)


class ModelRecord(Header):
    text: SettingsRecord
    stop_words: list[str]
    card: dict[str, Any]


class ClassifierModelRecord(ModelRecord):
    """Its predictor's keys stand beside these."""

    classes: Annotated[tuple[str, ...], Meta(min_length=1)]
    rule: RuleRecord
    encoder: Identity | None


class DistributionRecord(ModelRecord):
    kind: Literal["distribution"]
    family: str


class SourceRecord(Struct):
    path: str
    test: str
    reading: SettingsRecord
    shape: SettingsRecord
    relative: dict[str, str]  # each path from the project's folder, so that the two can be moved together


class ClassifierRecord(Struct):
    name: str
    settings: SettingsRecord


class ProjectRecord(Header):
    """The keys of `project.SAVED_GROUPS` stand beside these."""

    loglog_version: str
    source: SourceRecord
    text: SettingsRecord
    fingerprint: str
    pinned: tuple[str | Query, ...]
    classifiers: list[ClassifierRecord]
    evaluation: SettingsRecord
    runs: Count
    origin: str
    origin_digest: str
    has_batch: bool
    theme_names: tuple[tuple[str, str, Annotated[str, Meta(pattern=r"\S")]], ...] = ()
    label_log: str | None = None


class DecisionRecord(Struct):
    rule: RuleRecord
    outputs: tuple[Count, ...]


class TrialRecord(Struct):
    converged: bool
    seconds: float
    size: int
    losses: tuple[float, ...]
    recipe: tuple[tuple[str, float], ...]
    tuning: Tuning | None
    decision: DecisionRecord
    slope: Annotated[float, Meta(gt=0, lt=1e30)] | None = None


class ResultRecord(ClassifierRecord):
    probabilistic: bool
    has_model: bool
    trials: list[TrialRecord]


class TaskRecord(Struct):
    kind: str
    scale: tuple[str, ...]


class RunRecord(Struct):
    number: Count
    name: str
    task: TaskRecord
    label_field: str
    encoder: Identity | None
    source: SourceRecord
    fingerprint: str
    text: SettingsRecord
    evaluation: SettingsRecord
    splits: Annotated[int, Meta(gt=0)]
    description: str
    notes: tuple[str, ...]
    failures: tuple[str, ...]
    classes: tuple[str, ...]
    results: Annotated[list[ResultRecord], Meta(min_length=1)]
    label_origins: LabelOrigins | None


class BatchRecord(Struct):
    source: SourceRecord
    result: tuple[int, int] | None
    file: str


class PredictionsRecord(Struct):
    fingerprint: str
    ids: list[str]
    names: tuple[str, ...]
    least_confidence: float
    unlike: list[int]


class EditRecord(Struct):
    what: str
    undoes: str
    redoes: str
    id: str
    time: str
    marks: list[tuple[str, str, str, Annotation]]
    names: list[tuple[Name, Name]] | None
    frames: tuple[bytes, ...] = ()
    codebook: Codebook | None = None


def edit_json(edit: Edit) -> Any:
    """An annotation leaves out what is empty."""
    blank = vars(BLANK)
    marks = [
        [*key, {name: value for name, value in vars(annotation).items() if value != blank[name]}]
        for key, annotation in edit.annotations.items()
    ]
    names = None if edit.names is None else list(edit.names.items())
    record = EditRecord(edit.what, edit.undoes, edit.redoes, edit.id, edit.time, [], names, edit.frames, edit.codebook)
    return as_json(record) | {"marks": marks}


def _name_second_coder(edit: object) -> None:
    """A mark once had room for one other label, with no name. Such edits live on in logs of every version."""
    marks = edit.get("marks") if isinstance(edit, dict) else None
    for mark in marks if isinstance(marks, list) else ():
        if isinstance(mark, list) and mark and isinstance(mark[-1], dict) and mark[-1].get("second"):
            mark[-1]["others"] = [[SECOND_CODER, mark[-1].pop("second")]]


def edit_from_json(value: object) -> Edit:
    _name_second_coder(value)
    saved = checked(value, EditRecord)
    marks = {Key(text, name, fields): annotation for text, name, fields, annotation in saved.marks}
    if not all(0 <= number < 2**31 for each in marks.values() for number in (each.turn, each.pile)):
        raise Damaged("a label's turn is out of range")
    if any(len(frame) % 4 for frame in saved.frames):
        raise Damaged("a frame is cut short")
    names = None if saved.names is None else dict(saved.names)
    return Edit(
        saved.what, marks, names, saved.undoes, saved.redoes, saved.id, saved.time, saved.frames, saved.codebook
    )


class CommitRecord(Header):
    base: tuple[str, str, str]
    reading: SettingsRecord
    meaning: SettingsRecord
    edits: Count
    saved_edits: Count
    settled: list[str]
    time: str
    is_copy: bool = False


class PackRecord(Header):
    project: str
    loglog_version: str = ""
