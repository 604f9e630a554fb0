"""A corpus in a few figures, and its documents as a table."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..base.arrays import Floats, Ints
from ..base.table import Column, Table, coded
from ..base.wording import counted, without_flags
from ..corpus.limits import TOKEN_CHARACTERS
from ..corpus.report import ImportReport, Remark
from ..corpus.shaping.findings import findings
from ..corpus.shaping.targets import UNLABELLED, LabelSource, ShapedCorpus, Targets
from ..evaluation.plan import LEAST_SAMPLE
from ..features.dataset import Dataset
from ..labels.overlay import labelled_corpus
from ..labels.snapshot import LabelSnapshot
from ..text.diagnostics import text_remarks
from ..text.tokens import TokenStream

PREVIEW_BYTES = 300


@dataclass(frozen=True, eq=False)
class Summary:
    tokens: int  # after stop words and frequency limits
    tokens_before: int
    vocabulary: int
    vocabulary_before: int  # before frequency limits
    report: ImportReport  # the corpus's, with what tokenising adds
    brief_report: ImportReport
    lengths: Ints  # of each document, before anything is left out
    median_length: float
    length_bins: tuple[Ints, Floats]  # documents, and edges


def _with_long_tokens(report: ImportReport, tokens: TokenStream) -> ImportReport:
    forms = [number for number, form in enumerate(tokens.forms) if len(form) > TOKEN_CHARACTERS]
    if not forms:
        return report
    number = counted(int(tokens.frequencies[forms].sum()), "token is", "tokens are")
    reason = f"{number} past the limit of {TOKEN_CHARACTERS} characters, and not counted."
    remark = Remark(f"{tokens.forms[forms[0]][:30]}…", reason, "Such runs are usually encoded attachments.")
    return replace(report, remarks=(*report.remarks, remark))


def _length_bins(lengths: Ints) -> tuple[Ints, Floats]:
    """The edges lie between whole numbers, or some bins of short documents could hold none."""
    filled = np.maximum(lengths, 1)  # a logarithmic axis has no place for 0
    edges = np.geomspace(filled.min() / 1.25, filled.max() * 1.25 + 1, 29)
    return np.histogram(filled, np.unique(np.ceil(edges) - 0.5))


def summarise(dataset: Dataset) -> Summary:
    matrix, stream = dataset.counts.matrix, dataset.counts.stream
    terms = np.arange(matrix.shape[1]) if dataset.limits.keep_all else dataset.limits.choose(matrix)
    lengths = dataset.counts.running_words
    report = _with_long_tokens(dataset.corpus.report, stream.tokens)
    report = replace(
        report, remarks=(*report.remarks, *text_remarks(dataset.corpus.documents, stream, dataset.settings))
    )
    return Summary(
        tokens=int(stream.tokens.frequencies[np.isin(stream.word_of_form, terms, kind="table")].sum()),
        tokens_before=len(stream.tokens.ids),
        vocabulary=len(terms),
        vocabulary_before=dataset.counts.matrix.shape[1],
        report=report,
        brief_report=report.in_brief(),
        lengths=lengths,
        median_length=float(np.median(lengths)),
        length_bins=_length_bins(lengths),
    )


def class_table(targets: Targets) -> Table:
    """The documents in each class, with each code or at each step."""
    scheme = targets.scheme
    has_test = len(targets.test_rows) > 0
    parts = {"Train": targets.train_rows, "Test": targets.test_rows} if has_test else {"Documents": targets.train_rows}
    sizes = [Column(name.lower(), name, scheme.sizes(targets.class_sizes(rows)), ",") for name, rows in parts.items()]
    return Table([Column("class", targets.task.words.heading, scheme.outputs), *sizes], np.arange(len(scheme.outputs)))


def task_sentence(targets: Targets) -> str:
    """Of codes and ratings, what their table does not show."""
    sizes = targets.class_sizes()
    return targets.task.summary(targets.scheme, sizes) if sizes.any() else ""


def label_sentences(snapshot: LabelSnapshot) -> list[str]:
    """What the sizes of the classes do not say."""
    missing = snapshot.task.words.label
    masks = {
        ("label was", "labels were", "given in LogLog."): snapshot.is_known & snapshot.is_by(LabelSource.USER),
        ("document has", "documents have", "only a model's label, which does not count."): snapshot.is_by(
            LabelSource.MODEL
        ),
        ("document has", "documents have", f"no {missing}."): snapshot.labels == UNLABELLED,
    }
    return [f"{counted(int(mask.sum()), one, many)} {what}" for (one, many, what), mask in masks.items() if mask.any()]


def labels_wanted(targets: Targets) -> str:
    """Why no model can be trained and scored yet. Empty if one can."""
    rows = targets.labelled(targets.train_rows)
    if not len(rows):
        return "No training document has a label yet." if targets.classes else "No classes yet."
    if np.count_nonzero(targets.class_sizes(rows)) < 2:
        return "A classifier needs at least two classes."
    drawn = len(targets.scorable(rows))
    if drawn >= min(len(rows), LEAST_SAMPLE) or len(targets.labelled(targets.test_rows)):
        return ""
    more = LEAST_SAMPLE - drawn
    return f"Only labels drawn at random can score a model. Give at least {more} more from the Random queue."


def report_as_labelled(report: ImportReport, snapshot: LabelSnapshot) -> ImportReport:
    """With what it says of classes and missing labels brought up to date."""
    corpus = labelled_corpus(snapshot)
    if corpus is snapshot.corpus:
        return report
    then = set(findings(snapshot.corpus, {}))
    now = findings(corpus, {})
    outdated = then.difference(now)
    kept = (remark for remark in report.remarks if remark not in outdated)
    return replace(report, remarks=(*kept, *(remark for remark in now if remark not in then)))


def _name_column(corpus: ShapedCorpus) -> Column:
    return Column("document", "Document", corpus.documents.ids, shown=corpus.documents.short_name)


def name_columns(corpus: ShapedCorpus) -> list[Column]:
    """The columns that say which document a row is."""
    columns = [_name_column(corpus)]
    heading = corpus.targets.task.words.label_heading
    return (
        [*columns, coded("class", heading, corpus.targets.labels, corpus.targets.classes)]
        if corpus.targets.classes
        else columns
    )


def opening_column(corpus: ShapedCorpus, rows: Ints | None = None) -> Column:
    """For a table of the whole corpus, or else of these `rows`."""

    def opening(place: int) -> str:
        row = place if rows is None else int(rows[place])
        return " ".join(corpus.documents.text(row, PREVIEW_BYTES).split())

    return Column("begins", "Begins", opening, slow=True)


def document_table(corpus: ShapedCorpus, lengths: Ints, labels: Sequence[Column]) -> Table:
    columns = [_name_column(corpus), *labels]
    if len(corpus.targets.test_rows):
        columns.append(coded("part", "Part", corpus.targets.is_test.astype(np.int8), ("train", "test")))
    columns.append(Column("tokens", "Tokens", lengths, ",", "Before any words are left out."))
    read_from = corpus.documents.columns
    label_fields = read_from.labels if corpus.targets.label_field == read_from.label else (corpus.targets.label_field,)
    columns += [
        Column(f"field: {name}", name, values)
        for name, values in corpus.documents.fields.items()
        if name not in label_fields
    ]
    return Table([*columns, opening_column(corpus)], np.arange(len(corpus)))


def label_table(corpus: ShapedCorpus) -> Table:
    """What names the rows of an exported count matrix."""
    columns = [
        Column("document", "", corpus.documents.ids),
        coded("label", "", corpus.targets.labels, corpus.targets.classes),
        coded("part", "", corpus.targets.is_test.astype(np.int8), ("train", "test")),
    ]
    return Table(columns, np.arange(len(corpus)))


def in_order(report: ImportReport) -> list[Remark]:
    return sorted(
        report.remarks, key=lambda remark: (not remark.asks, not remark.skipped, not remark.notable, not remark.quiet)
    )


def report_table(report: ImportReport) -> Table:
    remarks = in_order(report)
    columns = [
        Column("outcome", "Outcome", ["Skipped" if remark.skipped else "Note" for remark in remarks]),
        Column("path", "Where", [remark.path for remark in remarks]),
        Column("reason", "Reason", [without_flags(remark.reason) for remark in remarks]),
        Column("remedy", "Remedy", [remark.remedy for remark in remarks]),
    ]
    return Table(columns, np.arange(len(remarks)))
