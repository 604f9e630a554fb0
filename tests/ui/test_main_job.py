import numpy as np
import pyqtgraph as pg
import pytest

import loglog_gui
from tests.support import markup_name, topic_files, write_folder


def test_from_the_sample_to_an_exported_model(user, tmp_path):
    user.click("Try the sample")
    assert user.window.words.distribution.plot.isVisible()
    corpus = user.page("corpus")
    assert corpus.overview.figures["Documents"].text() == "1,500"
    user.pick(corpus.documents.view, 2)
    assert corpus.documents.reader.text.toPlainText() == user.window.session.dataset.corpus.documents.text(2)

    words = user.page("words")
    assert set(words.distribution.plot.profile.curves) == {"loglog", "unigram"}
    user.type(words.list.search, "canal")
    assert words.distribution.title.text() == "Canal"  # its commonest spelling
    assert "by log-log" in words.distribution.sentence.text()
    plot = words.distribution.plot
    counts = plot.profile.subject.x
    none, one, any_ = np.mean(counts == 0), np.mean(counts == 1), np.mean(counts > 0)
    expected = {  # where the counts 0 and 1 are drawn, and how high
        "Log-log": (np.log10([1, 2]), np.log10([none, one])),
        "Log y": ([0, 1], np.log10([none, one])),
        "Linear": ([0, 1], [none, one]),
        "At least": (np.log10([1, 2]), np.log10([1, any_])),
    }
    for text, (places, heights) in expected.items():
        user.choose(words.distribution.fits.axes, text)
        drawn = next(item for item in plot.item.items if isinstance(item, pg.BarGraphItem | pg.ScatterPlotItem))
        if text == "At least":
            x, y = drawn.getData()
            assert x[:2] == pytest.approx(places)
        else:
            y = drawn.opts["y1"]
            assert (drawn.opts["x0"][:2] < places).all()
            assert (drawn.opts["x1"][:2] > places).all()
        assert y[:2] == pytest.approx(heights)

    models = user.page("models")
    user.click("Train")
    accuracy = dict(zip(*(user.cells(models.leaderboard.view, key) for key in ("model", "accuracy")), strict=True))
    assert accuracy.pop("Majority baseline") < 0.25 < 0.8 < min(accuracy.values())
    user.tab(models, "Confusion")
    assert np.trace(models.confusion.plot.counts) / 1500 == pytest.approx(max(accuracy.values()))

    user.click("Export…")
    user.name_file(tmp_path / "eras")
    texts = list(user.window.session.dataset.corpus.documents.texts)[::150]
    exported, [in_window] = (loglog_gui.load_model(tmp_path / "eras.loglog"), [user.window.workspace.predict.model])
    assert exported.scores(texts) == in_window.scores(texts)
    assert exported.predict(texts) == [name for name in exported.classes for _ in range(2)]


def test_a_folder_is_chosen_in_the_dialog_and_remembered(start, topics):
    user = start()
    user.click("Open folder…")
    user.name_file(topics)
    assert user.cells(user.window.corpus.overview.classes, "class") == ["farm", "sea", "sky"]
    user.quit()
    again = start()
    again.click(again.window.welcome.recent.itemAt(0).widget())
    assert len(again.window.session.dataset.corpus) == 90


def test_a_failed_open_keeps_the_corpus_and_its_results(opened, tmp_path):
    opened.page("models")
    opened.click("Train")
    opened.drop(write_folder(tmp_path / markup_name("<b>empty"), {}))
    assert markup_name("“<b>empty” holds no documents") in opened.problem
    assert len(opened.window.session.dataset.corpus) == 90
    assert len(opened.models_trained) == 5


def test_skipped_files_are_a_click_away(user, tmp_path):
    user.drop(write_folder(tmp_path / "c", topic_files(2) | {"sea/picture": bytes(range(9))}))
    user.click("See report")
    assert user.window.corpus.sheet.report.isVisible()
    assert user.cells(user.window.corpus.sheet.report.view, "path")[0] == "sea/picture"


@pytest.mark.parametrize("files", [{"1": "a b b", "2": "b c"}, {"only/1": "a b b", "only/2": "b c"}, {"1": "word"}])
def test_without_two_classes_words_work_and_models_explain(user, tmp_path, files):
    user.drop(write_folder(tmp_path / "c", files))
    assert user.page("words").distribution.plot.profile.curves
    assert "at least two classes" in user.page("models").stack.advice.text()


def test_a_corpus_of_empty_documents_says_so_on_each_page(user, tmp_path):
    user.drop(write_folder(tmp_path / "c", {"a/1": "", "a/2": "!", "b/3": "?", "b/4": "…"}))
    assert "no words" in user.page("words").stack.advice.text()
    user.page("models")
    user.click("Train")
    assert "no words" in user.problem


def test_every_command_in_the_empty_state(user):
    disabled = {key for key, action in user.window.commands.items() if not action.isEnabled()}
    assert {"export", "train", "find", "back", "cancel"} <= disabled
    for key, action in user.window.commands.items():
        if key not in ("quit", "sample", "larger", "smaller"):
            action.trigger()
            user.wait()
    assert user.window.session.dataset is None
    assert not user.problem
