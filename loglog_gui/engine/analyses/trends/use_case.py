"""Words followed across time, a number, the classes or any column."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...base.arrays import Ints
from ...base.errors import LogLogError
from ...base.progress import Progress
from ...base.settings import Settings, setting
from ...base.values import key_of
from ...base.wording import listed
from ...corpus.breakdown import by_value
from ...corpus.dates import AUTO, PERIODS
from ...corpus.series import Series, places_of, series_by
from ...corpus.settings import FIELD_HELP
from ...corpus.shaping.targets import ShapedCorpus
from ..words.lexicon import Lexicon
from ..words.query import Query
from ..words.use_case import subject_of
from .trends import Trend, Trends, Units, rates

CLASS = "class"
THIN_WORDS, THIN_SHARE = 1000, 0.1  # a thin group is below both: running words, and their share of the mean group's


@dataclass(frozen=True)
class Grouping(Settings):
    by: str = setting("", "By", f"A date, a number, any other value, or “class”. {FIELD_HELP}")
    period: str = setting(
        AUTO, "Period", "How finely to group a date.", choices={each: each.title() for each in PERIODS}
    )


@dataclass(frozen=True)
class TrendSettings(Grouping):
    words: tuple[str, ...] = setting((), "Words", "Words or phrases parted by commas. tax* and tax|duty count as one.")


def _by_class(corpus: ShapedCorpus) -> Series:
    targets = corpus.targets
    names = targets.scheme.outputs
    if not names:
        raise LogLogError("There are no classes to follow the words across. Choose a column, or a part of the name.")
    places = np.arange(len(names), dtype=float)
    if not len(targets.scheme.values):  # classes such as “1850–1899” are in order too
        ordered = by_value(CLASS, names, len(names))
        place_of = dict(zip(ordered.names, places_of(ordered).tolist(), strict=True))
        places = np.array([place_of.get(name, np.nan) for name in names])
    order = np.argsort(places, kind="stable").tolist()
    rows = np.arange(len(targets))
    members = tuple(rows[targets.has(rows, output)] for output in order)
    return Series(
        targets.label_field or targets.task.words.one,
        tuple(names[each] for each in order),
        members,
        places[order],
    )


def series_of(corpus: ShapedCorpus, rows: Ints, lengths: Ints, settings: Grouping, progress: Progress) -> Series:
    """Its members are places among these rows, and every group has some words."""
    if not (by := key_of(settings.by)):
        raise LogLogError("Say what to follow the words across: a column, a part of the file name, or “class”.")
    if by in (CLASS, key_of(corpus.targets.label_field)) and by not in map(key_of, corpus.documents.fields):
        whole = _by_class(corpus)
    else:
        whole = series_by(corpus.documents, settings.by, settings.period, progress)
    place_of = np.full(len(corpus), -1)
    place_of[rows] = np.arange(len(rows))
    members = [places[places >= 0] for places in (place_of[each] for each in whole.members)]
    kept = [group for group, places in enumerate(members) if lengths[places].any()]
    if not kept:
        raise LogLogError(f"None of these documents has both words and a value of “{whole.field}”.")
    return replace(
        whole,
        names=tuple(whole.names[group] for group in kept),
        members=tuple(members[group] for group in kept),
        places=whole.places[kept],
    )


def follow_words(lexicon: Lexicon, series: Series, words: Sequence[str | Query], progress: Progress) -> Trends:
    """Plain text is a word as the vocabulary keys it."""
    units = Units.of(series.members, lexicon.lengths.each, lexicon.unit_ids)
    found = ((each, subject_of(lexicon, each, progress)) for each in progress.each(words))
    subjects = {subject.name if isinstance(each, str) else each.text: subject for each, subject in found}
    warnings = list(series.remarks)
    if absent := [word for word, subject in subjects.items() if subject.is_countable and not subject.x.any()]:
        warnings.append(f"These documents never have {listed(absent)}.")
    if uncounted := [word for word, subject in subjects.items() if not subject.is_countable]:
        warnings.append(f"Left out, as only words and numbers are counted: {listed(uncounted)}.")
    lines = [
        Trend(word, subject, *rates(subject.x, units)) for word, subject in subjects.items() if subject.is_countable
    ]
    running_words = units.totals(units.length).astype(np.int64)
    is_thin = running_words < min(THIN_WORDS, THIN_SHARE * running_words.mean())
    if thin := [series.names[group] for group in np.flatnonzero(is_thin).tolist()]:
        warnings.append(f"Too little text to say much, at under {THIN_WORDS:,} words: {listed(thin, 4)}.")
    return Trends(series, running_words, lines, warnings)


def find_trends(lexicon: Lexicon, settings: TrendSettings, progress: Progress) -> Trends:
    if not settings.words:
        raise LogLogError("Name the words to follow, parted by commas.")
    series = series_of(lexicon.corpus, lexicon.rows, lexicon.lengths.each, settings, progress.part(0, 0.5))
    return follow_words(lexicon, series, list(map(Query, settings.words)), progress.part(0.5, 1))
