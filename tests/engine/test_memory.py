import weakref

import pytest

from loglog_gui.engine import memory
from loglog_gui.engine.classifiers.auto import Auto
from loglog_gui.engine.classifiers.naive_bayes import NaiveBayes
from loglog_gui.engine.classifiers.training import Training
from loglog_gui.engine.errors import LogLogError
from loglog_gui.engine.progress import Progress
from tests.support import refusal, result


@pytest.mark.parametrize(
    ("free", "arguments", "setting"),
    [
        (1_000, ["inspect"], "exclude"),
        (16_000_000, ["inspect", "--ngrams", 3], "ngrams"),
        (16_000_000, ["fit", "--model", "loglog-scaled"], "min-df"),
    ],
)
def test_a_job_too_large_for_memory_is_refused_naming_a_setting(monkeypatch, free, arguments, setting):
    monkeypatch.setattr(memory, "UNCHECKED_BYTES", 0)
    monkeypatch.setattr(memory, "available", lambda: free)
    assert setting in refusal(arguments[0], "sample", *arguments[1:])


def test_the_named_setting_makes_a_model_fit(monkeypatch):
    monkeypatch.setattr(memory, "UNCHECKED_BYTES", 0)
    monkeypatch.setattr(memory, "available", lambda: 20_000_000)
    flags = [
        "compare",
        "sample",
        "--class-from",
        "speech",
        "--group",
        "none",
        "--method",
        "share",
        "--models",
        "naive-bayes",
    ]
    assert "max-words" in refusal(*flags)
    assert result(*flags, "--max-words", 500)["results"]


def test_a_search_with_no_room_for_any_candidate_is_refused(dataset, monkeypatch):
    monkeypatch.setattr(memory, "UNCHECKED_BYTES", 0)
    monkeypatch.setattr(memory, "available", lambda: 1_000)
    with pytest.raises(LogLogError, match="max-words"):
        Auto().train(Training(dataset, dataset.corpus.train_rows), Progress())


def test_tuning_lets_go_of_its_folds_as_it_goes(dataset, monkeypatch):
    seen, alive, path = weakref.WeakSet(), [], NaiveBayes.path

    def watched(self, training, values, progress):
        alive.append(len(seen))
        seen.add(training)
        return path(self, training, values, progress)

    monkeypatch.setattr(NaiveBayes, "path", watched)
    NaiveBayes(tune=True).train(Training(dataset, dataset.corpus.train_rows), Progress())
    assert alive == [0, 0, 0, 0]
