"""The words that say nothing of a subject: function words, handles and addresses."""

import numpy as np
import regex

from ...base.arrays import Bools, Floats, Ints, Sparse
from ...base.progress import Progress
from ...features.dataset import Dataset
from ...features.weighting import Weighting
from ...runtime.sparse import document_frequencies, keep_terms, word_totals
from ...text.counts import DROPPED, Counts, WordStream
from ...text.normalising import likeliest_stop_words, normalise_tokens
from ...text.preprocessing import blank
from ...text.tokens import split_tokens
from ...text.web import ADDRESS, HASHTAG_OR_MENTION

CANDIDATES = 200  # the commonest words,
CANDIDATES_SHARE = 0.1  # but no more of the vocabulary than this
LEAST_CANDIDATES = 20  # with fewer, the commonest words are no guide
LEAST_EVEN = 0.6
MOST_PULL = 1.5  # times the median candidate's
MOST_PAIRS = 2_000_000
_TAG = regex.compile(HASHTAG_OR_MENTION)


def on_stop_list(counts: Counts) -> Bools:
    """Of each word: whether it is on the built-in list of the corpus's language, if there is one."""
    words = counts.stream.words
    listed = likeliest_stop_words(words, word_totals(counts.matrix)[: len(words)])
    return np.array([word in listed for word in words], bool)


def _neighbours_rarity(stream: WordStream, uses: Ints) -> Floats:
    """How rare the words next to each are, in standard deviations, on the side where they are rarer."""
    ids = stream.tokens.ids
    at = np.arange(0, len(ids) - 1, len(ids) // MOST_PAIRS + 1)
    pairs = stream.word_of_form[np.array([ids[at], ids[at + 1]])]
    pairs = pairs[:, (pairs != DROPPED).all(axis=0)]
    if not pairs.size:
        return np.zeros(len(uses))
    rarity = -np.log(uses[pairs])
    rarity = (rarity - rarity.mean()) / max(rarity.std(), 1e-9)
    means = [
        np.bincount(own, other, len(uses)) / np.bincount(own, minlength=len(uses)).clip(min=1)
        for own, other in zip(pairs, rarity[::-1], strict=True)
    ]
    rarer: Floats = np.max(means, axis=0)
    return rarer


def _pull(counts: Sparse, words: Ints, progress: Progress) -> Floats:
    """How far each word's documents lie from the average one in their other words, beyond what chance would give."""
    X = Weighting.fit("tfidf", counts, progress).transform(counts)
    has = X[:, words].sign()
    documents = has.sum(axis=0)
    shifts = (has.T @ X).toarray() / documents[:, None] - X.mean(axis=0)
    shifts[np.arange(len(words)), words] = 0
    by_chance = 1 / documents - 1 / X.shape[0]
    pull: Floats = np.sqrt(((shifts**2).sum(axis=1) - by_chance).clip(min=0))
    return pull


def function_words(counts: Counts, rows: Ints, progress: Progress) -> Bools:
    """Of each word, from how those rows use it, for a language with no stop list.

    Frequency alone would take “card” from a bank's queries. A function word is also short, and leans on rarer words, as
    “the” does on a noun. The weights are a logistic regression's, of the English and German lists on seven corpora.
    A word that stands among common ones, comes in bursts or brings its own vocabulary is kept, whatever its odds.
    """
    words = counts.stream.words
    found = np.zeros(len(words), bool)
    matrix = counts.matrix[rows]
    documents = document_frequencies(matrix)[: len(words)]
    shared = np.flatnonzero(documents > 1)
    most = min(CANDIDATES, int(CANDIDATES_SHARE * np.count_nonzero(documents)))
    places = np.argsort(-documents[shared], kind="stable")[:most]
    if len(common := shared[places]) < LEAST_CANDIDATES:
        return found
    sizes = counts.running_words[rows]
    by_chance = -np.expm1(-np.outer(sizes, word_totals(matrix)[common] / sizes.sum())).sum(axis=0)
    evenness = np.minimum(documents[common] / by_chance, 1)
    letters = np.array([len(words[word]) for word in shared.tolist()])
    rarity = _neighbours_rarity(counts.stream, word_totals(counts.matrix)[: len(words)])[common]
    odds = (
        1.1
        - 0.8 * np.log(np.arange(1, len(common) + 1))
        - 1.5 * np.log(letters[places] / letters.mean())
        + 2.1 * rarity
        + 0.9 * evenness
    )
    pull = _pull(keep_terms(matrix, shared), places, progress)
    most_pull = np.maximum(MOST_PULL * np.median(pull), documents[common] ** -0.5)  # in a small corpus, noise is more
    found[common] = (odds > 0) & (rarity > 0) & (evenness >= LEAST_EVEN) & (pull <= most_pull)
    return found


def handles(dataset: Dataset, rows: Ints, progress: Progress) -> Bools:
    """Of each word: whether those rows mostly write it after @, which the tokens do not show."""
    settings, stream = dataset.settings, dataset.counts.stream
    texts = (dataset.corpus.documents.text(row) for row in progress.each(rows.tolist()))
    tags = [tag for text in texts if "@" in text for tag in _TAG.findall(blank(text, settings, progress))]
    tokens = split_tokens(" ".join(tag for tag in tags if tag[0] == "@"), settings, progress=progress)
    found = [word for word in map(stream.find, normalise_tokens(tokens, settings)) if word is not None]
    uses = word_totals(dataset.counts.matrix[rows])[: len(stream.words)]
    mostly: Bools = 2 * np.bincount(np.array(found, int), minlength=len(uses)) > uses
    return mostly


def addresses(words: list[str]) -> Bools:
    return np.array([("." in word and bool(ADDRESS.match(word))) or word[0] == "@" for word in words], bool)
