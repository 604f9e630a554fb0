import pytest

from loglog_gui.engine.analyses.words.collocates import collocates
from loglog_gui.engine.analyses.words.hits import Span
from loglog_gui.engine.analyses.words.ngrams import find_ngrams
from loglog_gui.engine.analyses.words.profile import Subject
from loglog_gui.engine.analyses.words.query import Query
from loglog_gui.engine.base.progress import Progress
from tests.support import dataset_of, lexicon_of, subject_of


@pytest.mark.parametrize("copies", [1, 300])  # by the pattern, and by the scanner
@pytest.mark.parametrize("settings", [{}, {"token_pattern": r"\w+(?:['.]\d\w*)?"}])
def test_where_sentences_open(copies, settings):
    texts = {
        'Mr. J. R. Smith paid 3.50 in the U.S. today. "Why?" he said. So do I. But': "Mr Why he So But",
        "a title\n\nwrapped\nline . lower case!-- Häuser": "a wrapped lower Häuser",
        "": "",
        "لماذا؟ لأن": "لماذا لأن",
        "one… two。three！four？five। six, seven.eight — nine\r\n \r\nten": "one two three four five six ten",
    }
    dataset = dataset_of(list(texts) * copies, **settings)
    tokens = dataset.counts.stream.tokens
    openings = [tokens.forms[form] for form in tokens.ids[tokens.opens_sentence[:-1]]]
    assert openings == " ".join(texts.values()).split() * copies


def test_sentences_bound_ngrams_collocates_and_phrases():
    lexicon = lexicon_of(dataset_of(["“No,” he said. But why", "Yes he said but left", "Far off. He said. But no"] * 2))
    ngrams = find_ngrams(lexicon, 3, Progress())
    found = {ngrams.text(each).lower(): count for each, count in enumerate(ngrams.count)}
    assert found == dict.fromkeys(["no he said", "yes he said", "he said but", "said but left"], 2)
    assert subject_of(lexicon, "he said but").x.tolist() == [0, 1, 0] * 2
    near = collocates(subject_of(lexicon, "said").hits, lexicon, Span()).together
    together = {key: count for key, count in zip(lexicon.vocabulary.keys, near, strict=True) if count}
    assert together == {"he": 6, "no": 2, "yes": 2, "but": 2, "left": 2}


def test_a_search_can_match_case():
    lexicon = lexicon_of(dataset_of(["May may MAY", "in May Mayor mayor"]))

    def found(*query):
        return Subject.of_query(lexicon, Query(*query), Progress()).x.tolist()

    assert [found("May"), found("May", False, True), found("May*", False, True)] == [[3, 1], [1, 1], [1, 2]]
    assert [found("^m", True), found("^m", True, True)] == [[3, 3], [1, 1]]


def test_with_stems_lines_sort_and_ngrams_read_as_they_were_written():
    lexicon = lexicon_of(dataset_of(["walks far", "walked far", "walks far", "walked off. Walked on"], stem="english"))
    assert subject_of(lexicon, "far").hits.context_ranks([-1]).tolist() == [1, 0, 2]
    assert find_ngrams(lexicon, 2, Progress()).text(0) == "walks far"
