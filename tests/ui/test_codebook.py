"""A codebook is pasted into the Label page, and ends in the pack and the report."""

from PySide6.QtWidgets import QApplication

from tests.support import TOPICS, result
from tests.ui.labeller import TRUTH, Labeller, write_posts, write_table


def test_a_pasted_codebook_makes_its_codes_and_suggests_at_once(user, tmp_path):
    pile = Labeller(user, write_posts(tmp_path / "posts.csv"))
    QApplication.clipboard().setText("farm\twheat barley plough cattle\nsea\tship <b>sail</b> harbour tide\n")
    pile.shortcut("Ctrl+V")
    user.click("Import…", within=(dialog := pile.dialog))
    user.name_file(write_table(tmp_path / "more.csv", [("Code", "Definition"), ("sky", TOPICS["sky"])]))
    user.click("Use it", within=dialog)
    assert pile.classes == [("farm", "0"), ("sea", "0"), ("sky", "0")]
    assert pile.page.document.take.isVisible()
    definitions = pile.page.classes.definitions
    assert definitions.isVisible()
    assert "ship &lt;b&gt;sail" in definitions.text()
    assert pile.labelling.suggestion == TRUTH[pile.text] == "farm"
    assert pile.labelling.can_choose_task
    assert "codebook alone" in pile.page.progress.unscored.text()
    text = pile.text
    pile.label(3)
    assert pile.given[text] == TRUTH[text]
    assert not pile.page.document.take.isVisible()  # a random draw

    user.shortcut("Ctrl+S")
    user.name_file(tmp_path / "study.llproj")
    result("pack", tmp_path / "study.llproj", "-o", tmp_path / "study.zip")
    result("report", tmp_path / "study.zip", "-o", tmp_path / "report.html")
    assert "ship &lt;b&gt;sail&lt;/b&gt; harbour tide" in (tmp_path / "report.html").read_text(encoding="utf-8")
