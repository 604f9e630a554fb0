import csv
import json
import subprocess
import sys

import pyqtgraph as pg
import pytest
from PySide6.QtWidgets import QLabel

from loglog_gui.engine.classifiers.registry import CLASSIFIERS
from loglog_gui.ui.corpus.table_dialog import TableDialog
from tests.support import TOPICS, result, topic_files, write_folder


@pytest.fixture
def predict(user, topics, tmp_path):
    result("train", topics, "--model", "logistic", "-o", tmp_path / "m.loglog")
    page = user.page("results")
    user.click("Open a model file…")
    user.name_file(tmp_path / "m.loglog")
    return page


def test_typing_gives_label_evidence_and_a_warning_with_no_corpus_open(user, predict):
    typed = predict.typed
    user.type(typed.editor, "The ship left harbour")
    assert typed.label.text() == "sea"
    assert "ship" in [mark.cursor.selectedText() for mark in typed.editor.extraSelections()]
    assert not typed.warning.isVisible()
    user.type(typed.editor, "Ein Komet am Himmel comet")
    assert typed.label.text() == "sky"
    assert "only 20%" in typed.warning.text.text()
    assert user.window.session.dataset is None


def test_a_table_is_classified_sorted_and_saved_with_its_columns(user, predict, tmp_path):
    write_folder(tmp_path, {"t.csv": "id,text\n1,ship sail tide harbour\n2,the and\n3,comet the of and\n"})
    user.tab(predict, "Many")
    user.click("Classify a table…")
    user.name_file(tmp_path / "t.csv")
    user.click(user.window.findChild(TableDialog).ok)
    user.sort(predict.batch.view, "confidence")
    user.click("Save…")
    user.name_file(tmp_path / "out")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert [row["id"] for row in rows] == ["1", "3", "2"]
    assert (rows[0]["text"], rows[0]["predicted"]) == ("ship sail tide harbour", "sea")


def test_saved_labels_of_a_tables_unlabelled_rows_give_their_row_numbers(user, tmp_path):
    topics = {"sea": "ship sail tide", "farm": "wheat barley plough"}
    table = [["text", "label"], *([f"{words}\nnumber {n}", name] for n in range(6) for name, words in topics.items())]
    table[3:3] = [["ship sail", ""], [], ["wheat plough", ""]]
    with (tmp_path / "t.csv").open("w", newline="") as file:
        csv.writer(file).writerows(table)
    user.drop(tmp_path / "t.csv")
    user.click(user.window.findChild(TableDialog).ok)
    user.page("models")
    user.tick_only("naive-bayes")
    user.click("Train")
    user.tab(user.page("results"), "Many")
    user.click("Classify the 2 unlabelled documents")
    user.click("Save…")
    user.name_file(tmp_path / "out")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        saved = [(row["document"], row["text"], row["predicted"]) for row in csv.DictReader(file)]
    assert saved == [("row 4", "ship sail", "sea"), ("row 6", "wheat plough", "farm")]


def test_a_damaged_model_file_changes_nothing(user, predict, tmp_path):
    model = user.window.workspace.predict.model
    user.drop(write_folder(tmp_path, {"bad.loglog": "junk"}) / "bad.loglog")
    assert "damaged" in user.problem
    assert user.window.workspace.predict.model is model


def test_the_corpuss_unlabelled_documents_and_formats_that_a_model_lacks(user, tmp_path):
    user.drop(write_folder(tmp_path / "c", topic_files(10) | {"loose.txt": "wheat barley plough"}))
    user.page("models")
    user.tick_only("loglog-nb")
    user.click("Train")
    page = user.page("results")
    user.tab(page, "Many")
    user.click("Classify the 1 unlabelled document")
    assert user.cells(page.batch.view, "predicted") == ["farm"]
    assert not page.batch.warning.isVisible()
    page.exporter.menu.aboutToShow.emit()
    onnx, table = page.exporter.formats.values()
    assert (onnx.isEnabled(), table.isEnabled()) == (False, True)
    assert "not linear" in onnx.text()


def test_window_command_line_and_a_new_process_agree_on_reuters(user, corpora, tmp_path):
    test = corpora("reuters_r8") / "test"
    user.drop(test.parent)
    models, by_command = user.page("models"), {}
    user.tick_only(*CLASSIFIERS)
    user.click("Train")
    comparison = user.window.workspace.models.run.comparison
    for place in range(len(CLASSIFIERS)):
        user.pick(models.leaderboard.view, place)
        path = tmp_path / f"{place}.loglog"
        user.click("Export…")
        user.name_file(path)
        in_window = [comparison.classes[label] for label in user.window.workspace.models.result.predicted]
        predicted = result("predict", path, test)["predictions"]
        by_id = {f"test/{each['document']}": each["label"] for each in predicted}
        # Copies of training stories are not among these, and Delta gives no label to one that is unlike all.
        pairs = [(by_id[name], label) for name, label in zip(comparison.ids, in_window, strict=True) if by_id[name]]
        assert len(pairs) > 2000
        assert all(ours == label for ours, label in pairs)
        by_command[str(path)] = [each["label"] for each in predicted]
    program = (
        "import json, pathlib, sys, loglog_gui;"
        "texts = [path.read_text() for path in sorted(pathlib.Path(sys.argv[1]).glob('*/*'))];"
        "print(json.dumps({path: loglog_gui.load_model(path).predict(texts) for path in sys.argv[2:]}))"
    )
    output = subprocess.run([sys.executable, "-c", program, test, *by_command], capture_output=True, check=True)
    assert json.loads(output.stdout) == by_command


def test_madison_wrote_the_disputed_papers(user, corpora):
    user.drop(corpora("federalist") / "known")
    corpus = user.window.corpus
    user.sheet()
    user.untick(corpus.sheet.shape.classes, 1)
    user.click("Apply")
    user.sheet()
    user.type(corpus.sheet.text.form.editors["max_words"], "300", enter=True)
    user.click("Apply")
    user.page("models")
    user.tick_only("naive-bayes")
    user.click("Train")
    page = user.page("results")
    user.tab(page, "Many")
    user.click("Classify a folder…")
    user.name_file(corpora("federalist") / "unlabelled" / "disputed")
    assert user.window.workspace.predict.model.classes == ("hamilton", "madison")
    assert user.cells(page.batch.view, "predicted").count("madison") >= 11


def test_choosing_another_model_labels_the_documents_again(opened, topics):
    opened.page("models")
    opened.click("Train")
    page = opened.page("results")
    opened.tab(page, "Many")
    opened.click("Classify a folder…")
    opened.name_file(topics)
    assert len(set(opened.cells(page.batch.view, "predicted"))) == 3
    opened.choose(page.choice, "Majority baseline, run 1")
    assert opened.cells(page.batch.view, "predicted") == ["farm"] * 90


def test_uneven_classes_get_a_warning_a_remedy_and_fresh_labels(user, corpora):
    user.drop(corpora("federalist") / "known")
    models = user.page("models")
    user.tick_only("svm")
    user.click("Train")
    assert "“hamilton” swamps" in models.verdict.notes.text.text()
    predict = user.page("results")
    user.tab(predict, "Many")
    user.click("Classify a folder…")
    user.name_file(corpora("federalist") / "unlabelled" / "disputed")
    assert "not clearly better than always choosing the largest class (72.9%)" in predict.batch.warning.text.text()
    user.page("models")
    user.click("Balance classes and train")
    assert user.cells(models.leaderboard.view, "model") == ["SVM (balance classes)"]
    user.page("results")
    assert user.window.workspace.predict.predictions.model is user.window.workspace.models.run.models[0]
    assert len(predict.batch.view.table.rows) == 12


def test_a_margin_is_not_called_confidence_and_the_winner_has_the_longest_bar(user, topics, tmp_path):
    result("train", topics, "--model", "svm", "--no-calibrate", "-o", tmp_path / "m.loglog")
    user.drop(tmp_path / "m.loglog")
    page = user.window.results
    user.type(page.typed.editor, "ship comet wheat")
    plot = page.typed.scores
    assert max(bar.value for bar in plot.bars) < 0
    [boxes] = [item for item in plot.item.items if isinstance(item, pg.BarGraphItem)]
    lengths = list(boxes.opts["x1"] - boxes.opts["x0"])
    assert lengths == sorted(lengths, reverse=True)
    assert len(set(lengths)) == 3
    texts = [item for item in plot.item.items if isinstance(item, pg.TextItem)]
    assert len(texts) == 3
    assert all(text.sceneBoundingRect().right() <= plot.item.vb.sceneBoundingRect().right() for text in texts)

    user.tab(page, "Many")
    user.click("Classify a folder…")
    user.name_file(write_folder(tmp_path / "new", {"1": "ship sail zebra"}))
    table = page.batch.view.table
    assert [column.key for column in table.columns[1:4]] == ["predicted", "margin", "known_words"]
    assert table.column("known_words").text(0) == "2 of 3"


def test_a_table_is_classified_by_the_column_that_the_model_was_trained_on(user, tmp_path):
    files = topic_files(8)
    rows = "".join(
        f"{TOPICS[name.split('/')[0]]} {n},{text},{name[:3]}\n" for n, (name, text) in enumerate(files.items())
    )
    new = "text,title\nThe star and the comet are in orbit around the moon,ship sail\n"
    write_folder(tmp_path, {"train.csv": "title,text,label\n" + rows, "new.csv": new})
    model = tmp_path / "m.loglog"
    result("train", tmp_path / "train.csv", "--text-column", "title", "--model", "svm", "-o", model)
    for flags, label in (((), "sea"), (("--text-column", "text"), "sky")):
        assert result("predict", model, tmp_path / "new.csv", *flags)["predictions"][0]["label"] == label

    user.drop(model)
    user.tab(user.window.results, "Many")
    user.click("Classify a table…")
    user.name_file(tmp_path / "new.csv")
    user.click(user.window.findChild(TableDialog).ok)
    assert user.cells(user.window.results.batch.view, "predicted") == ["sea"]


def test_the_accuracy_is_said_to_hold_only_for_documents_like_the_training_ones(opened):
    opened.page("models")
    opened.tick_only("naive-bayes")
    opened.click("Train")
    facts = [each.text() for each in opened.page("results").findChildren(QLabel) if each.isVisible()]
    [accuracy] = [text for text in facts if "cross-validation" in text]
    assert "for documents like the training ones" in accuracy
