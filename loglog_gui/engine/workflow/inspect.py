"""A corpus in figures, as plain data."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..analyses.summary import Summary, in_order
from ..analyses.words.hits import Hits
from ..analyses.words.query import Query
from ..base.progress import Progress
from ..corpus.report import Remark
from ..features.dataset import Dataset
from ..runtime.sparse import document_frequencies, word_totals


def _is_left_out(dataset: Dataset, typed: str) -> bool:
    """For a term outside the vocabulary: whether the text may hold it all the same."""
    places = Query(typed).forms(dataset, Progress())
    return not places or len(Hits.find(dataset, places, np.arange(len(dataset.corpus)))) > 0


def inspect_dataset(dataset: Dataset, summary: Summary, words: Sequence[str]) -> dict[str, Any]:
    def described(remark: Remark) -> dict[str, str]:
        return {"path": remark.path, "reason": remark.reason, "remedy": remark.remedy}

    corpus = dataset.corpus
    scheme = corpus.targets.scheme
    terms, matrix = dataset.select(np.arange(len(corpus)))
    totals, documents = word_totals(matrix), document_frequencies(matrix)
    found = {word: terms == dataset.find(word) for word in words}
    return {
        "documents": len(corpus),
        "test_documents": len(corpus.targets.test_rows),
        "unlabelled": len(corpus) - int(corpus.targets.class_sizes().sum()),
        "blank": int(corpus.targets.is_blank.sum()),
        "tokens": summary.tokens,
        "tokens_before_filtering": summary.tokens_before,
        "vocabulary": summary.vocabulary,
        "classes": dict(zip(scheme.outputs, scheme.sizes(corpus.targets.class_sizes()).tolist(), strict=True)),
        "task": scheme.task.kind,
        "encodings": corpus.report.encodings,
        "skipped": [described(remark) for remark in corpus.report.skipped],
        "remarks": [described(remark) for remark in in_order(summary.report) if not remark.skipped],
        "not_counted": [word for word, at in found.items() if not at.any() and _is_left_out(dataset, word)],
        "words": {
            word: {"count": int(totals[at].sum()), "documents": int(documents[at].sum())} for word, at in found.items()
        },
    }
