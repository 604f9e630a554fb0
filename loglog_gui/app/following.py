"""Telling a label edit, after which the user keeps their place, from any other change of dataset."""

from collections.abc import Callable

from ..engine.features.dataset import Dataset
from .session import ON_RESULTS, Session

ON_DOCUMENTS = ON_RESULTS + "documents/"  # jobs that outlast a label edit; their owner cancels them when `replaced`


def differ_only_in_labels(one: Dataset | None, other: Dataset | None) -> bool:
    if one is None or other is None:
        return False
    same_documents = one.corpus.documents is other.corpus.documents
    return same_documents and one.counts is other.counts and one.settings == other.settings


def follow_dataset(session: Session, replaced: Callable[[], object], relabelled: Callable[[], object]) -> None:
    """One of the two is called whenever the dataset changes."""
    last = session.dataset

    def changed() -> None:
        nonlocal last
        is_relabelled = differ_only_in_labels(last, session.dataset)
        last = session.dataset
        (relabelled if is_relabelled else replaced)()

    session.dataset_changed.connect(changed)
