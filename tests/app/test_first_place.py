"""A corpus opens on something worth seeing."""

import numpy as np
import pytest

from loglog_gui.app.places import Place
from loglog_gui.engine.corpus.settings import Source
from tests.support import FILLER, topic_files, write_folder

WORD, DOCUMENTS = Place("words", (None, "distribution")), Place("corpus", "documents")


def opened(start, host, path):
    work = start()
    work.session.open(Source(str(path)))
    host.settle()
    return work


@pytest.mark.parametrize(("per_class", "place"), [(100, WORD), (10, DOCUMENTS)])
def test_on_a_histogram_if_there_are_words_enough(start, host, tmp_path, per_class, place):
    assert opened(start, host, write_folder(tmp_path / "c", topic_files(per_class))).first_place() == place


@pytest.mark.parametrize("has_subjects", [True, False])
def test_a_pile_stays_on_its_themes_only_if_they_are_clear(start, host, tmp_path, has_subjects):
    rng = np.random.default_rng(0)
    subjects = np.reshape(FILLER[3:], (5, 12))
    texts = (rng.choice(subjects[n % 5] if has_subjects else FILLER[3:], 8, replace=False) for n in range(300))
    work = opened(start, host, write_folder(tmp_path / "c", {f"{n}.txt": " ".join(t) for n, t in enumerate(texts)}))
    assert work.first_place() == Place("corpus", "themes")
    work.themes.wanted.set(True)
    host.settle()
    assert work.themes.themes
    assert work.instead_of_themes() == (None if has_subjects else DOCUMENTS)
