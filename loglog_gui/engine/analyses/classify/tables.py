"""A batch of predictions as a table: a short one to look at, and a full one to save."""

from dataclasses import replace
from functools import partial
from itertools import compress

import numpy as np

from ...base.table import Column, Table, coded
from ...base.wording import counted
from ...corpus.shaping.targets import ShapedCorpus
from ...training.out_of_fold import STEPS
from ..summary import opening_column
from .predictions import Predictions

SAVED_DECIMALS = 6
SOUGHT = "priority"


def _sought_column(predictions: Predictions) -> list[Column]:
    """The order in which to read."""
    model = predictions.model
    if (sought := model.rule.sought) is None:
        return []
    name = model.classes[sought]
    if model.predictor.probabilistic:
        help = f"The model's probability of “{name}”. To miss few, it flags even those with little chance."
        return [Column(SOUGHT, "Chance", predictions.scores[:, sought], ".1%", help)]
    leads = model.task.leads(predictions.scores, sought)
    return [Column(SOUGHT, "Score", leads, ".2f", f"The higher, the likelier it is “{name}”.")]


def _label_columns(predictions: Predictions) -> list[Column]:
    """The label, how sure the model is of it, and how many words it had to go on."""
    model = predictions.model
    confidence = predictions.confidence
    if model.rule.sought is not None:
        help = "How far it is from the threshold, on either side. It is not a probability."
        strength = Column("margin", "Margin", confidence, ".2f", help)
    elif model.predictor.probabilistic:
        strength = Column("confidence", "Confidence", predictions.stated_confidence, ".1%", model.task.words.confidence)
    else:
        help = "How far the label's score is ahead of the next. It is not a probability."
        strength = Column("margin", "Margin", confidence, ".2f", help)
    known = predictions.known
    tokens = predictions.tokens
    known_words = Column(
        "known_words",
        "Words known",
        known / np.where(tokens, tokens, np.nan),
        ".0%",
        "How many of its words the model met in training. It does not say that the label is right.",
        shown=lambda row: f"{known[row]:,} of {tokens[row]:,}",
    )
    is_unsure = predictions.is_unsure
    answers = [coded("predicted", "Predicted", np.where(is_unsure, -1, predictions.labels), predictions.names)]
    if predictions.least_confidence:
        help = "The model's best guess for a document that is left to you."
        guesses = np.where(confidence < predictions.least_confidence, predictions.labels, -1)
        answers.append(coded("unsure", "Unsure", guesses, predictions.names, help))
    if predictions.unlike:
        answers.append(Column("warning", "Why none", predictions.why_unlabelled, help="Why it gets no label."))
    if (expected := predictions.expected) is not None:
        answers.append(
            Column("expected", "Expected", expected, ".2f", "The mean of the steps, by their probabilities.")
        )
    return [*answers, *_sought_column(predictions), strength, known_words]


def prediction_table(predictions: Predictions) -> Table:
    document = Column("document", "Document", predictions.ids, ranks=np.arange(len(predictions.ids)))
    columns = [document, *_label_columns(predictions)]
    if predictions.corpus:
        columns.append(opening_column(predictions.corpus))
    return Table(columns, predictions.rows)


def source_columns(corpus: ShapedCorpus) -> list[Column]:
    documents = corpus.documents
    return [
        Column(title, title, partial(documents.text_in, title) if is_text else documents.fields[title])
        for title, is_text in documents.table_columns
    ]


def own_columns(corpus: ShapedCorpus) -> list[Column]:
    """Those that say which document a row of an export is."""
    documents = corpus.documents
    if documents.table_columns:
        return source_columns(corpus)
    fields = [Column(name, name, values) for name, values in documents.fields.items()]
    return [Column("document", "", documents.ids), *fields, opening_column(corpus)]


def _rounded(column: Column) -> Column:
    if not isinstance(column.values, np.ndarray):
        return column
    return replace(column, values=column.values.round(SAVED_DECIMALS) + 0.0)  # adding zero turns −0 into 0


def named_apart(added: list[Column], source: list[Column]) -> list[Column]:
    taken = {column.key for column in source}
    return [replace(column, key=f"loglog {column.key}") if column.key in taken else column for column in added]


def _code_columns(predictions: Predictions) -> list[Column]:
    """A 1 or a 0 for each code, as a spreadsheet counts them."""
    if not predictions.model.task.is_multilabel:
        return []
    given = np.where(predictions.is_unsure[:, None], -1, predictions.members[predictions.labels])
    return [
        coded(f"predicted: {name}", name, given[:, code], ("0", "1"))
        for code, name in enumerate(predictions.model.classes)
    ]


def prediction_records(predictions: Predictions) -> list[dict[str, object]]:
    """For JSON. A document that is left to a person has no label."""
    model = predictions.model
    expected, stated = predictions.expected, predictions.stated_confidence
    records = []
    for row in predictions.rows.tolist():
        label = predictions.label(row)
        record: dict[str, object] = {
            "document": predictions.ids[row],
            "label": label or None,
            "scores": dict(zip(model.classes, predictions.scores[row].tolist(), strict=True)),
            "confidence": None if np.isnan(stated[row]) else float(stated[row]),
        }
        if model.task.is_multilabel:
            codes = compress(model.classes, predictions.members[predictions.labels[row]])
            record["labels"] = list(codes) if label else None
        if expected is not None:
            record["expected"] = float(expected[row])
        if row in predictions.unlike:
            record["warning"] = predictions.why_unlabelled(row)
        records.append(record)
    return records


def finding_sentence(predictions: Predictions) -> str:
    """What to read, and what may be missed, if the model was made to find a class."""
    model = predictions.model
    if (sought := model.rule.sought) is None or predictions.least_confidence:  # the unsure have a sentence of their own
        return ""
    flagged = f"{predictions.sizes[sought]:,} of {len(predictions.rows):,} are flagged as “{model.classes[sought]}”."
    return f"{flagged} How many it missed here is not known until some are checked at random."


def unsure_steps(predictions: Predictions) -> list[float]:
    """The confidences worth asking for, rising: those whose accuracy is known, if any is."""
    steps = [each.confidence for each in predictions.model.coverage]
    if not steps and len(predictions.rows):
        steps = np.unique(np.quantile(predictions.confidence[predictions.rows], np.arange(STEPS) / STEPS)).tolist()
    return [step for step in steps[1:] if step > 0]


def unsure_sentence(predictions: Predictions) -> str:
    """How many are left to a person, and how accurate the rest were when held out."""
    least = predictions.least_confidence
    left = len(predictions.rows) - len(predictions.sure_rows)
    sentence = f"{left:,} of {counted(len(predictions.rows), 'document')} left to you."
    if predictions.shift:
        return f"{sentence} The accuracy of the rest is unknown, since they are unlike the training documents."
    if not (table := predictions.model.coverage):
        return f"{sentence} The accuracy of the rest is unknown, since no held-out documents have shown it."
    tested = max((each for each in table if each.confidence <= least), default=table[0])
    if (sought := predictions.model.rule.sought) is not None:
        caught = f"{tested.caught:.0%} (at least {tested.least_caught:.0%}) of “{predictions.model.classes[sought]}”"
        return f"{sentence} On held-out documents, the flagged and the unsure together held {caught}."
    which = "all" if tested.kept == 1 else "those as sure as the rest"
    accuracy = f"{tested.accuracy:.1%} ({tested.low:.1%} to {tested.high:.1%})"
    return f"{sentence} On held-out documents, {which} were {accuracy} right."


def full_prediction_table(predictions: Predictions) -> Table:
    """With the columns of the table that was labelled, its text too, and every class's score."""
    source = source_columns(predictions.corpus) if predictions.corpus else []
    scores = [
        Column(f"score: {name}", name, predictions.scores[:, label], "g")
        for label, name in enumerate(predictions.model.classes)
    ]
    document = Column("document", "Document", predictions.ids)
    added = [_rounded(column) for column in (*_label_columns(predictions), *_code_columns(predictions), *scores)]
    if not source:
        return Table([document, *added], predictions.rows)
    # A table's ids are its row numbers. They go last, so that its own columns stay where they were.
    return Table([*source, *named_apart([*added, document], source)], predictions.rows)
