"""2,000 words, wildcards and phrases in 40 categories, against one pass of CountVectorizer over the same texts."""

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer

from loglog_gui.engine.analyses.dictionary.dictionary import Dictionary
from loglog_gui.engine.analyses.dictionary.use_case import count_categories
from loglog_gui.engine.base.progress import Progress
from tests.benchmarks.measure import in_turn, line
from tests.support import open_dataset


def main(corpus, repeats):
    dataset, rng = open_dataset(corpus), np.random.default_rng(0)
    stream, texts = dataset.counts.stream, list(dataset.corpus.documents.texts)
    commonest = np.argsort(-dataset.counts.matrix.sum(axis=0))[:8000]
    words = rng.choice([stream.words[word] for word in commonest if stream.words[word].isalpha()], 1800, replace=False)
    pairs = (stream.tokens.ids[at : at + 2] for at in rng.integers(len(stream.tokens.ids) - 1, size=200))
    phrases = (" ".join(stream.tokens.forms[form] for form in pair) for pair in pairs)
    patterns = [*words[:900], *(f"{word[:5]}*" for word in words[900:1700]), *(f"*{word}" for word in words[1700:])]
    dictionary = Dictionary.of((f"c{place % 40}", each) for place, each in enumerate([*patterns, *phrases]))
    seconds, (ours, _) = in_turn(
        repeats, lambda: count_categories(dataset, dictionary, Progress()), lambda: CountVectorizer().fit(texts)
    )
    line("2,000 patterns", *seconds, f"{ours.x.sum():,} matches")
