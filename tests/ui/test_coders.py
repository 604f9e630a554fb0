"""Two people code one sample, each in their own window."""

import pytest
from PySide6.QtWidgets import QSpinBox

from tests.ui.labeller import Labeller, read_table, write_posts


@pytest.mark.slow
def test_a_blind_sample_goes_out_and_ends_in_a_table_and_a_report(user, start, tmp_path):
    ann = Labeller(user, write_posts(tmp_path / "posts.csv"))
    ann.queue("Random")
    ann.label(12)
    ann.more("Pack a blind sample")
    ann.dialog.findChild(QSpinBox).setValue(12)
    ann.fill({"Your name": "Ann <b>"})
    user.click("Pack…")
    user.name_file(tmp_path / "sample")
    assert user.window.preferences.coder == "Ann <b>"

    other = start(tmp_path / "another computer")
    other.drop(tmp_path / "sample.zip", save=True)
    other.click("Unpack beside the zip")
    bo = Labeller(other)
    bo.fill({"Your name": "Bo"})
    other.click("OK")
    bo.window.activateWindow()
    bo.label(12)
    assert bo.given == ann.given
    other.click("Save to send back…")
    other.name_file(tmp_path / "back")
    other.quit()

    ann.more("Import another coder's labels")
    user.name_file(tmp_path / "back.llproj")
    assert ann.page.progress.agreement.text().startswith("Ann <b> and Bo agreed on 100%")
    user.menu(ann.page.outputs.export, "Export labels with a column for each class…")
    user.name_file(tmp_path / "out")
    assert sum(row["has: sea"] == "1" and row["coder: Bo"] == "sea" for row in read_table(tmp_path / "out.csv"))
    ann.window.commands["report"].trigger()
    user.name_file(tmp_path / "report")
    report = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "Ann &lt;b&gt; and Bo agreed on 100%" in report
    assert "measured on 12 documents, drawn at random, that two coders" in report
