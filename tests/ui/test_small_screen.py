"""At 1280 × 720 nothing overprints, and what a figure must be read with is beside it."""

import pytest

from loglog_gui.engine.classifiers.registry import parse_classifier
from tests.support import topic_files, write_folder
from tests.ui.user import turn


@pytest.mark.parametrize("refused", [1, 12])
@pytest.mark.slow
def test_long_notes_leave_four_whole_rows_of_the_leaderboard_and_no_sideways_scroll(user, tmp_path, refused):
    texts = list(topic_files(5, seed=9).values())
    rare = {f"a rather rare class {number % 3}/{number}.txt": text for number, text in enumerate(texts)}
    user.drop(write_folder(tmp_path / "corpus", topic_files(20) | rare | {"loose.txt": "ship"}))
    page, models = user.page("models"), user.window.workspace.models
    specs = ["majority", "naive-bayes", "svm", "perceptron", *(f"svm:min-df={1000 + n}" for n in range(refused))]
    models.set_up(tuple(map(parse_classifier, specs)), models.evaluation)
    user.click("Train")

    view, board = user.tab(page, "All figures").view, page.verdict
    for _ in range(5):  # a change of size climbs one layout in each
        turn()
    fourth = view.visualRect(view.model().index(3, 0))
    assert fourth.bottom() < view.viewport().height()
    assert board.notes.text.height() >= board.notes.text.heightForWidth(board.notes.text.width())
    assert board.remarks.verticalScrollBar().isVisible() == (refused > 1)
    assert not view.isColumnHidden(len(view.table.columns) - 1)
    assert view.horizontalScrollBar().maximum() == 0
    assert user.window.height() == 720


def test_keyness_is_in_view_with_its_false_discovery_rate(user, tmp_path):
    files = {name: text.replace("ship", "counterrevolutionaries") for name, text in topic_files(10).items()}
    user.drop(write_folder(tmp_path / "corpus", files))
    listed = user.page("words").list
    user.choose(listed.scope, "sea")
    view = listed.view
    for key in ("g2", "q"):
        section = view.table.columns.index(view.table.column(key))
        assert view.columnViewportPosition(section) + view.columnWidth(section) <= view.viewport().width()
