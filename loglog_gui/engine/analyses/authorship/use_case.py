"""Setting texts of unknown authorship beside a corpus whose classes are authors."""

from dataclasses import dataclass

import numpy as np

from ...base.errors import LogLogError
from ...base.progress import Progress
from ...base.settings import Settings, setting
from ...base.wording import listed
from ...classifiers.delta import MEASURES, Delta
from ...evaluation.plan import training_rows
from ...features.dataset import Dataset
from ...text.excerpt import Highlight, Marked
from ...text.tokens import token_spans
from .authorship import Authorship, Wholes, attribute

SHORT = 1000  # running words
_MEASURE, _WORDS = Delta.declaration("measure"), Delta.declaration("max_words")


@dataclass(frozen=True)
class AuthorshipSettings(Settings):
    measure: str = setting(Delta.measure, _MEASURE.label, _MEASURE.help, choices=MEASURES)
    commonest: int = setting(Delta.max_words, _WORDS.label, _WORDS.help, bounds=_WORDS.bounds)
    vote_words: int = setting(
        0,
        "Passage length",
        "Each passage of about this many words votes for an author.",
        bounds=(0, 10**6),
        zero="Automatic",
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if 0 < self.vote_words < 50:
            raise LogLogError("A passage that votes needs at least 50 words.")


def find_authors(
    dataset: Dataset, others: Dataset | None, settings: AuthorshipSettings, progress: Progress
) -> Authorship:
    """The unknown texts are `others`, counted alike; or else the corpus's own that have no label."""
    targets = dataset.corpus.targets
    if reason := targets.task.words.cannot.get("authorship"):
        raise LogLogError(reason)
    known = Wholes.of(dataset, training_rows(dataset.corpus))
    if others is None:
        unknown = Wholes.of(dataset, targets.unlabelled(np.arange(len(targets))))
    else:
        unknown = Wholes.of(others, np.arange(len(others.corpus)))
    delta = Delta(measure=settings.measure, max_words=settings.commonest)
    return attribute(known, unknown, delta, settings.vote_words, progress)


def authorship_warnings(found: Authorship) -> list[str]:
    unknown = found.unknown
    settings = unknown.dataset.settings
    warnings = []
    if settings.stop_list != "none":
        warnings.append("The stop list leaves out the very words that tell authors apart. Set “Stop list” to none.")
    if found.usual_length < SHORT:
        warnings.append(f"Delta needs texts of a few thousand words, and these have about {found.usual_length:,.0f}.")
    if short := [
        name for name, length in zip(unknown.names, unknown.lengths, strict=True) if length < found.usual_length / 10
    ]:
        warnings.append(f"Far shorter than the known texts, and so further from them all: {listed(short, 3)}.")
    if found.lone_authors:
        warnings.append(f"With one text each, style cannot be told from subject for {listed(found.lone_authors, 3)}.")
    if (tree := found.tree).left_out:
        shown = int(np.count_nonzero(tree.authors < 0))
        first = f", and the first {shown:,} unknown ones" if shown < len(unknown.names) else ""
        warnings.append(
            f"The tree has {len(tree.names):,} of the {len(tree.names) + tree.left_out:,} texts: "
            f"known ones drawn evenly from the authors{first}."
        )
    return warnings


def passage_text(found: Authorship, text: int, passage: int, progress: Progress) -> Marked:
    """The document in which a passage begins, with its first word marked."""
    dataset = found.unknown.dataset
    starts = dataset.counts.stream.tokens.starts
    position = found.attributions[text].starts[passage]
    row = int(np.searchsorted(starts, position, side="right")) - 1
    whole = dataset.corpus.documents.text(row)
    start, end = token_spans(whole, dataset.settings, progress)[position - starts[row]].tolist()
    return Marked(whole, [Highlight(start, end, 1.0)], start)
