"""Giving labels, with real keys and clicks."""

import pytest
from PySide6.QtCore import Qt

from loglog_gui.app.places import DocumentTarget, Place
from tests.support import topic_files, write_folder
from tests.ui.labeller import TRUTH, Labeller, write_posts, write_table

Key = Qt.Key


@pytest.fixture
def pile(user, tmp_path):
    return Labeller(user, write_posts(tmp_path / "posts.csv"))


def test_the_first_class_is_typed_and_then_has_a_key(pile):
    page, first = pile.page, pile.text
    assert page.classes.first_step.isVisible()
    assert page.document.columns.text() == f"author: <b>{len(first)} {first[:20].strip()}"
    pile.keys("1990s & <i>\n", wait=False)
    second = pile.text  # before any job has ended
    assert second != first
    assert page.last.text().startswith("Gave “1990s & <i>” to")
    pile.keys("1")
    third = pile.text
    pile.keys("7", "other\n")
    assert pile.given == {first: "1990s & <i>", second: "1990s & <i>", third: "other"}
    assert pile.classes == [("1990s & <i>", "2"), ("other", "1")]
    assert page.progress.tally.text() == "3 of 120 labelled, all by you"
    assert pile.window.windowTitle() == "posts.csv (unsaved) – LogLog"


def test_typing_finds_one_class_among_many_or_makes_one(user, tmp_path):
    names = [f"card_{number}_lost" for number in range(74)] + ["12 months", "top_up", "top_up_failed"]
    rows = [(f"{text} {number}", names[number % 77] * (number < 231)) for number, text in enumerate(list(TRUTH) * 3)]
    pile = Labeller(user, write_table(tmp_path / "bank.csv", [("text", "label"), *rows]))
    assert not pile.page.document.columns.text()
    typed = {
        ("0",): sorted(names)[9],
        ("TOP_UP\n",): "top_up",
        ("card 7 lo\n",): "card_7_lost",
        ("fail top\n",): "top_up_failed",
        ("top", Key.Key_Down, "\n"): "top_up_failed",
        ("/12 m\n",): "12 months",
        ("zzz", Key.Key_Escape, "1"): "12 months",
        ("top", Key.Key_Down, Key.Key_Down, "\n"): "top",
    }
    for keys, name in typed.items():
        text = pile.text
        pile.keys(*keys)
        assert pile.given[text] == name
    assert len(pile.given) == 231 + len(typed)


def test_a_held_key_or_a_double_click_deals_with_one_document(pile):
    pile.reach_suggestion()
    before = len(pile.given)
    pile.hold(Key.Key_Return)
    pile.hold(Key.Key_1, "1")
    pile.keys("sea")
    pile.hold(Key.Key_Return)
    pile.click_class(1, double=True)
    pile.hold(Key.Key_Right)
    assert len(pile.given) == before + 4
    assert pile.page.progress.skipped.text() == "Bring back 1 skipped"


def test_a_random_draw_has_no_suggestion_even_when_it_comes_back_by_undo(pile):
    pile.reach_suggestion()
    while "at random" not in pile.page.document.why.text():
        pile.label(1)
    text, given = pile.text, pile.given
    for keys in ("\n", "1", Key.Key_Right):
        pile.keys(keys)
        if keys != "\n":
            pile.user.click("Undo")
        assert (pile.text, pile.given, pile.tinted) == (text, given, [])
        assert "at random" in pile.page.document.why.text()
        assert not pile.page.document.take.isVisible()


def test_enter_takes_the_suggestion_unless_it_is_hidden(pile):
    pile.reach_suggestion()
    text, suggested = pile.text, pile.page.document.take.text().split()[-1]
    assert pile.tinted
    pile.user.menu(pile.page.outputs.more, "Hide the model's suggestions")
    pile.keys("\n")
    assert (pile.text, pile.tinted, pile.page.classes.list.selectedItems()) == (text, [], [])
    pile.user.menu(pile.page.outputs.more, "Show the model's suggestions")
    pile.keys("\n")
    assert pile.given[text] == suggested


def test_evidence_moves_neither_the_text_nor_the_buttons(user, tmp_path):
    files = {name.replace("/", "-"): f"{text}\n" * 30 for name, text in topic_files(15).items()}
    pile = Labeller(user, write_folder(tmp_path / "long", files))
    view = pile.page.document
    while not view.take.isVisible():
        pile.give(view.reader.title.text().partition("-")[0])
    user.menu(pile.page.outputs.more, "Hide the model's suggestions")
    pile.keys(Key.Key_PageDown)

    def places():
        parts = (view.reader.text, view.skip, view.note, pile.page.classes.list)
        scrolled = view.reader.text.verticalScrollBar().value()
        return scrolled, [(part.mapTo(pile.window, part.rect().topLeft()), part.size()) for part in parts]

    before = places()
    user.menu(pile.page.outputs.more, "Show the model's suggestions")
    assert pile.tinted
    assert places() == before
    assert before[0] > 0


def test_a_note_takes_digits_and_its_own_undo_and_is_kept_by_a_click(pile):
    pile.label(2)
    note, text = pile.page.document.note, pile.text
    pile.shortcut("Ctrl+N")
    pile.keys("1 typo")
    pile.shortcut("Ctrl+Z")
    assert (note.text(), len(pile.given)) == ("", 2)
    pile.keys("see page 12")
    pile.click_class(0)
    assert note.text() == ""
    assert pile.window.commands["undo"].text() == "&Undo label 1 document"
    pile.shortcut("Ctrl+N")
    pile.shortcut("Ctrl+Z")  # the box has nothing to undo
    assert (pile.text, note.text(), len(pile.given)) == (text, "see page 12", 2)
    pile.shortcut("Ctrl+Shift+Z")
    assert text in pile.given
    assert not pile.window.commands["redo"].isEnabled()


def test_classes_are_added_renamed_merged_and_removed(pile):
    user = pile.user
    user.click(pile.page.classes.edit)
    for name in ("a", "b", "c", "unused"):
        user.type(pile.dialog.new, name, enter=True)
    user.click("Close")
    pile.keys("1223", Key.Key_F2)
    dialog = pile.dialog
    user.choose(dialog.subject, "a")
    user.type(dialog.name, "B", enter=True)
    assert "Merge" in dialog.refusal.text.text()
    user.type(dialog.name, "z", enter=True)
    user.click("Remove")
    assert "in use" in dialog.refusal.text.text()
    user.choose(dialog.subject, "c")
    user.choose(dialog.other, "b")
    user.click("Merge")
    user.choose(dialog.subject, "unused")
    user.click("Remove")
    user.click("Close")
    assert pile.classes == [("z", "1"), ("b", "3")]
    user.shortcut("Ctrl+Z")
    user.shortcut("Ctrl+Z")
    assert pile.classes == [("z", "1"), ("b", "2"), ("c", "1"), ("unused", "0")]


def test_search_hits_are_marked_and_skipped_ones_come_back(user, tmp_path):
    pile = Labeller(user, write_posts(tmp_path / "posts.csv", [*TRUTH, "A Zebra and a zebra.", "One zebra."]))
    pile.queue("Search hits")
    pile.keys("zebra\n")
    assert pile.tinted == ["Zebra", "zebra"]
    pile.keys(Key.Key_Right, "rare\n")
    assert pile.given == {"One zebra.": "rare"}
    assert pile.page.middle.title.text() == "No hits are left"
    user.click("Bring back the skipped")
    pile.keys("1")
    assert pile.classes == [("rare", "2")]


def test_screening_leads_from_a_first_example_to_the_hunt_and_a_score_without_it_is_flagged(user, tmp_path):
    pile = Labeller(user, write_posts(tmp_path / "posts.csv", [*TRUTH, "A zebra.", "One zebra."]))
    pile.queue("Most likely of one class")
    user.click("Search hits")
    pile.keys("zebra\n")
    assert not pile.page.queues.back.isVisible()
    pile.keys("rare\n")
    user.click("Back to finding")
    assert user.window.width() == 1280
    user.click("Find “rare”")
    assert user.window.workspace.labelling.sought == "rare"
    pile.queue("Random")
    pile.keys("common\n", *["2"] * 11)
    user.until(lambda: "says nothing of “rare”" in pile.page.progress.warnings.text.text())


def test_screening_starts_from_criteria_and_a_known_paper(user, tmp_path):
    known = "Stripes of the plains zebra keep flies away"
    pile = Labeller(user, write_posts(tmp_path / "posts.csv", [*TRUTH, "A zebra.", "One zebra.", known]))
    pile.queue("Most likely of one class")
    user.click("Give criteria…")
    user.type(pile.dialog.text, f"Any zebra. {known}")
    user.click("Use it")
    assert (pile.text, pile.classes) == (known, [("include", "0"), ("exclude", "0")])
    pile.keys("1", "1", "1")
    assert set(pile.given) == {known, "A zebra.", "One zebra."}
    user.click("Criteria…")
    assert pile.dialog.text.toPlainText() == pile.labelling.snapshot.code("include").definition != ""
    assert user.window.width() == 1280


@pytest.mark.slow
def test_a_search_for_one_class_counts_its_hits_and_says_when_to_stop(pile):
    pile.label(12)
    pile.queue("Most likely of one class")
    assert pile.page.middle.title.text() == "Which class are you looking for?"
    pile.user.choose(pile.page.queues.sought, "sea")
    pile.user.choose(pile.page.queues.recall, "find 80%")
    progress = pile.page.progress
    claims = []
    while not progress.done.isVisible():
        claims.append(progress.claim_plot.search.vouched_percent)
        assert f"at least {claims[-1]}% of the hits" in progress.vouching.text()
        assert claims[-1] <= 100 * list(pile.given.values()).count("sea") / list(TRUTH.values()).count("sea")
        pile.label(1)
    assert claims == sorted(claims)
    hits = list(pile.given.values()).count("sea")
    assert (progress.done.text()[:12], progress.stopping.isVisible()) == ("You can stop", False)
    assert claims[-1] < 80 <= progress.claim_plot.search.vouched_percent
    assert progress.hits.text() == str(hits)
    assert hits >= 32
    assert progress.hits_plot.describe(1000, 0) == f"{hits} hits in {len(pile.given)} documents"
    assert len(pile.given) < 100


def test_a_wrong_label_in_the_file_is_doubted_and_corrected(user, tmp_path):
    wrong = "ship sail harbour tide " * 5
    pile = Labeller(user, write_table(tmp_path / "t.csv", [("text", "label"), *TRUTH.items(), (wrong, "sky")]))
    user.click("Probably mislabelled")
    assert pile.text.strip() == wrong.strip()
    assert "labelled “sky”, from the file" in pile.page.document.why.text()
    pile.keys("\n")
    kept = pile.text
    user.click("Keep the label")
    assert pile.classes == [("farm", "40"), ("sea", "41"), ("sky", "40")]
    assert pile.text != kept
    user.page("corpus")
    assert pile.window.session.dataset.corpus.targets.class_sizes().tolist() == [40, 41, 40]


@pytest.mark.parametrize(("answer", "classes"), [("Discard mine", 3), ("Keep mine", 4)])
def test_practice_hides_the_labels_and_has_a_way_back(user, topics, answer, classes):
    pile = Labeller(user, topics)
    user.click("Practise without the labels")
    assert pile.classes == []
    assert "/" not in pile.page.document.reader.title.text()
    pile.keys("mine\n")
    user.click("Bring back the file's labels")
    user.click(answer)
    assert (len(pile.classes), len(pile.given)) == (classes, 90)
    assert not pile.page.unhide.isVisible()


def test_a_jump_shows_that_document_and_then_the_queue_goes_on(pile):
    pile.label(3)
    pile.user.page("corpus")
    pile.window.session.jump.emit(Place("label", DocumentTarget(7)))
    assert pile.text == list(TRUTH)[7]
    pile.keys("2")
    assert pile.given[list(TRUTH)[7]] == pile.classes[1][0]
    assert "at random" in pile.page.document.why.text()
