import csv
import shutil

import pytest
from sklearn.metrics import cohen_kappa_score

from loglog_gui.app.unsaved import Exit
from loglog_gui.engine.analyses.words.query import Query
from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.corpus.settings import ImportSettings, Source
from loglog_gui.engine.labels.annotations import Strategy
from loglog_gui.engine.text import tokens
from loglog_gui.engine.text.settings import TextSettings
from loglog_gui.engine.workflow.load import load_corpus
from loglog_gui.engine.workflow.tables import remembered_source
from tests.support import topic_files

TRUTH = {f"@you {text}": name.partition("/")[0] for name, text in topic_files(90).items()}


def write_table(path, rows):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


def read_table(path):
    with path.open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def table(tmp_path):
    return write_table(tmp_path / "posts.csv", [("text", "id"), *((text, f"p{n}") for n, text in enumerate(TRUTH))])


@pytest.fixture
def begin(start, host):
    """Each call is a start of the program that has said no goodbye to the last."""

    def begin(path):
        host.lock_holders.clear()
        work = start()
        if path.suffix == ".llproj":
            work.project.open(path, lambda go_on: go_on())
        else:
            work.session.open(Source(str(path)))
        work.labelling.wanted.set(True)
        host.advance(0)
        if work.labelling.needs_purpose:
            work.labelling.choose_queue(Strategy.USEFUL)
        host.advance(0)
        return work

    return begin


def text_on_show(work):
    return work.labels.snapshot.corpus.documents.text(work.labelling.current.row)


def label(work, host, count):
    for _ in range(count):
        work.labelling.give(TRUTH[text_on_show(work)])
        host.settle()


def import_labels(work, path, name="Bo", blanks_are_none=False):
    def ask(found, answer):
        answer(name * found.needs_name, blanks_are_none)

    work.labelling.coders.import_labels(Source(str(path)), ask)


def given(work):
    snapshot = work.labels.snapshot
    return {snapshot.corpus.documents.text(row): snapshot.label(row) for row in snapshot.known_rows.tolist()}


def save(work, host, output, path):
    work.jobs.saves.start(output, path)
    host.settle()
    assert not work.jobs.saves.failures
    return path


def test_the_next_document_shows_before_any_worker_has_run_and_the_label_is_already_on_disk(begin, host, table):
    work = begin(table)
    label(work, host, 12)
    before = work.labelling.current
    work.labelling.give("farm")
    assert work.labelling.current.row != before.row
    assert host.calls
    assert not host.workers
    assert given(begin(table)) == given(work)
    assert len(given(work)) == 13


def test_a_suggestion_stays_as_it_was_shown_and_a_random_draw_gets_none(begin, host, table):
    work = begin(table)
    label(work, host, 20)
    work.labelling.give(TRUTH[text_on_show(work)])
    shown = work.labelling.current, work.labelling.suggestion
    host.settle()
    assert (work.labelling.current, work.labelling.suggestion) == shown
    assert (
        work.labelling.highlights.evidence.model.classes[work.labelling.highlights.evidence.label]
        == work.labelling.suggestion
    )
    work.labelling.show_model(False)
    assert (work.labelling.suggestion, work.labelling.highlights.evidence) == ("", None)
    work.labelling.show_model(True)
    work.labelling.choose_queue(Strategy.RANDOM)
    host.settle()
    assert (work.labelling.suggestion, work.labelling.highlights.evidence) == ("", None)


def test_undo_returns_to_the_document_as_it_was_chosen_even_after_a_restart(begin, host, table):
    work = begin(table)
    label(work, host, 9)
    last = work.labelling.current
    label(work, host, 1)
    work = begin(table)
    work.labels.undo()
    assert (work.labelling.current, len(given(work))) == (last, 9)
    work.labels.redo()
    assert (work.labelling.current.row != last.row, len(given(work))) == (True, 10)


def test_labels_survive_text_settings_and_a_sorted_source_and_the_source_is_only_read(begin, host, table):
    work, original = begin(table), table.read_bytes()
    label(work, host, 15)
    before = given(work)
    work.session.rework(text=TextSettings(ngrams=2))
    host.settle()
    assert (given(work), table.read_bytes()) == (before, original)
    gone = next(iter(before))
    write_table(table, [("text",), ("a new post",), *((text,) for text in sorted(TRUTH) if text != gone)])
    work.project.reload()
    host.settle()
    assert given(work) == {text: name for text, name in before.items() if text != gone}
    [lost] = work.labels.unmatched().records()
    assert lost["label"] == before[gone]
    assert gone.startswith(lost["begins"])


def test_labels_after_a_save_leave_the_project_alone_and_come_back_with_it_even_if_it_moves(begin, host, table):
    work = begin(table)
    label(work, host, 5)
    path = save(work, host, work.project.output("p"), table.with_name("p.llproj"))
    saved = path.read_bytes()
    assert not work.unsaved.at_risk(Exit.CLOSE)
    shutil.copy(path, path.with_name("backup.llproj"))
    label(work, host, 3)
    assert path.read_bytes() == saved
    assert work.unsaved.at_risk(Exit.CLOSE)
    assert given(begin(path)) == given(work)
    assert len(given(begin(path.with_name("backup.llproj")))) == 5
    assert (given(bare := begin(table)), bare.earlier.saved_in) == ({}, str(path))
    moved = begin(path.rename(path.with_name("moved.llproj")))
    assert len(given(moved)) == 5
    moved.earlier.use(*moved.earlier.offered)
    assert given(moved) == given(work)


def test_a_project_takes_its_labels_to_another_computer(begin, host, table, tmp_path):
    work = begin(table)
    label(work, host, 5)
    work.labels.note(3, "odd")
    path = save(work, host, work.project.output("p"), table.with_name("p.llproj"))
    shutil.rmtree(tmp_path / "labels")
    again = begin(path)
    assert (given(again), again.labels.annotation(3).note, again.project.amiss) == (given(work), "odd", "")


def test_a_label_given_while_the_project_is_being_written_is_not_lost(begin, host, table):
    work = begin(table)
    work.jobs.saves.start(work.project.output("p"), path := table.with_name("p.llproj"))
    work.labelling.give("farm")
    host.settle()
    assert work.project.has_unsaved_labels
    assert list(given(begin(path)).values()) == ["farm"]


def test_labels_make_no_autosave_and_recovery_adds_the_journal_to_one(begin, start, host, table, tmp_path):
    work = begin(table)
    label(work, host, 2)
    host.advance(3000)
    assert not (tmp_path / "autosaves").exists()
    work.words.toggle_pin("ship")
    host.advance(3000)
    [autosave] = (tmp_path / "autosaves").glob("*.llproj")
    written = autosave.read_bytes()
    label(work, host, 4)
    host.advance(3000)
    assert autosave.read_bytes() == written
    host.lock_holders.clear()
    after_crash = start()
    after_crash.project.open(after_crash.project.abandoned, lambda go_on: go_on(), recovering=True)
    host.settle()
    assert given(after_crash) == given(work)


def test_the_other_pages_get_the_labels_on_leaving_and_nothing_is_tokenised(begin, host, table, monkeypatch):
    work = begin(table)
    counts = work.session.dataset.counts
    monkeypatch.setattr(tokens, "_tokeniser", None)
    work.labelling.show_model(False)
    label(work, host, 12)
    assert work.session.dataset.corpus.targets.classes == ()
    work.labelling.wanted.set(False)
    assert work.session.dataset.corpus.targets.class_sizes().sum() == 12
    assert work.session.dataset.counts is counts


def test_the_search_queue_has_just_the_documents_with_the_word(begin, host, table):
    work, seen = begin(table), set()
    work.labelling.search(Query("comet"))
    host.settle()
    while work.labelling.current:
        seen.add(text_on_show(work))
        work.labelling.skip()
    assert seen == {text for text in TRUTH if "comet" in text.lower()}


def test_a_document_shown_as_likeliest_of_one_class_is_not_offered_as_another(begin, host, table):
    work, offered, suggested = begin(table), set(), set()
    label(work, host, 30)
    work.labelling.seek("sea")
    host.settle()
    while work.labelling.current and len(suggested) < 3:
        offered.add(work.labelling.offers.suggested)
        suggested.add(work.labelling.suggestion)
        work.labelling.skip()
    assert (offered, len(suggested)) == ({"sea", ""}, 3)


def test_the_class_sought_follows_a_renaming(begin, host, table):
    work = begin(table)
    label(work, host, 12)
    work.labelling.seek("sea")
    host.settle()
    work.labels.rename_class("sea", "ocean")
    host.settle()
    assert (work.labelling.sought, work.labelling.current.chosen) == ("ocean", Strategy.LIKELY)
    assert work.labelling.hunt.value.search.hits == list(given(work).values()).count("ocean")


def test_the_export_says_who_gave_each_label_and_reads_back_with_only_a_persons(begin, host, table):
    work = begin(table)
    label(work, host, 60)
    work.labels.note(0, "=see me")
    work.labelling.accept_suggestions()
    host.settle()
    path = save(work, host, work.labelling.labels_output("out"), table.with_name("out.csv"))
    rows = read_table(path)
    assert list(rows[0])[:4] == ["text", "id", "final_label", "given_by"]
    assert [row["text"][1:] for row in rows] == list(TRUTH)
    assert {row["text"][1:]: row["final_label"] for row in rows if row["given_by"] == "user"} == given(work)
    by_model = [row for row in rows if row["given_by"] == "model"]
    assert len(by_model) == 210
    assert sum(row["final_label"] == TRUTH[row["text"][1:]] for row in by_model) > 150
    assert all(float(row["score"]) >= 0 for row in rows)
    assert [row["can_score"] for row in rows] == ["yes" if row["chosen"] == "random" else "no" for row in rows]
    assert rows[0]["note"] == "'=see me"
    targets = load_corpus(Source(str(path)), Progress()).targets
    assert (targets.class_sizes().sum(), len(targets.scorable(targets.train_rows))) == (60, 15)


def test_the_exported_model_carries_the_score_of_the_page(begin, host, table):
    work = begin(table)
    label(work, host, 60)
    host.advance(1000)
    model = work.labelling.model_maker()(Progress())
    assert model.card["evaluation"]["accuracy"] == work.labelling.cv_score.value.metrics.accuracy.value
    assert (model.card["model"], model.card["documents"]) == ("svm:meaning=corpus", 60)


@pytest.mark.parametrize("name", ["theirs.csv", "theirs.xlsx", "theirs.llproj"])
def test_a_second_persons_labels_come_from_their_export_or_project(name, begin, host, table):
    theirs = begin(write_table(table.with_name("copy.csv"), [("text",), *((text,) for text in sorted(TRUTH))]))
    label(theirs, host, 7)
    odd = text_on_show(theirs)
    theirs.labelling.give("unsure")
    output = theirs.project.output if name.endswith("llproj") else theirs.labelling.labels_output
    path = save(theirs, host, output("theirs"), table.with_name(name))
    work = begin(table)
    label(work, host, 10)
    import_labels(work, path)
    work.labelling.choose_queue(Strategy.DISPUTED)
    host.settle()
    assert work.labelling.agreement.value.same.value == 7 / 8
    assert text_on_show(work) == odd


def test_a_second_persons_table_of_file_names_serves_a_folder(work, host, tmp_path):
    rows = [("file", "label"), ("farm0_00.txt", "Sea"), ("sea/sea1_01.txt", "sea"), ("nowhere.txt", "sea")]
    import_labels(work, write_table(tmp_path / "second.csv", rows))
    work.labelling.wanted.set(True)
    host.settle()
    assert (work.labelling.agreement.value.documents, work.labelling.agreement.value.unsettled) == (2, 1)
    assert "1 label in “second.csv” matched no document" in work.labelling.coders.import_warnings[-1]


def test_an_export_of_an_export_has_the_same_columns_and_keeps_notes(begin, host, table):
    work = begin(table)
    label(work, host, 12)
    work.labels.note(0, "=see me")
    first = save(work, host, work.labelling.labels_output("out"), table.with_name("first.csv"))
    work = begin(first)
    work.labels.note(1, "and me")
    before, after = (
        read_table(first),
        read_table(save(work, host, work.labelling.labels_output("out"), first.with_stem("2"))),
    )
    assert sorted(after[0]) == sorted(before[0])
    assert [row["note"] for row in after[:3]] == ["'=see me", "and me", ""]
    for key in ("text", "chosen", "can_score", "document"):
        assert [row[key] for row in after] == [row[key] for row in before]


def test_a_class_keeps_its_colour_on_every_page_when_an_earlier_name_is_added(work):
    before = work.session.series_of(["sea"], 0)
    work.labels.give({0: "aardvark"})
    classes = work.session.dataset.corpus.targets.classes
    assert [work.session.series_of(classes, classes.index(name)) for name in ("sea", "aardvark")] == [before, 3]


def test_after_undo_the_model_does_not_suggest_the_label_that_was_taken_back(begin, host, table):
    work = begin(table)
    label(work, host, 20)
    work.labelling.choose_queue(Strategy.USEFUL)
    before = work.labelling.suggestion
    work.labelling.give(next(name for name in work.labels.snapshot.classes if name != before))
    host.settle()
    work.labels.undo()
    assert work.labelling.suggestion == ""
    host.settle()
    assert work.labelling.suggestion == before != ""


def test_a_second_persons_ids_will_do_and_the_export_gives_the_same_kappa_after_settling(begin, host, table):
    work, names = begin(table), list(TRUTH.values())
    rows = range(0, 270, 10)
    work.labels.give({row: names[row] for row in rows})
    theirs = [(f"P{row}", "sea" if row % 40 == 0 else names[row]) for row in reversed(rows)]
    for _ in range(2):
        import_labels(work, write_table(table.with_name("theirs.csv"), [("ID", "label"), *theirs]))
        host.settle()
    assert "These replace the 27 labels" in work.labelling.coders.import_warnings[0]
    assert "matched by “id”" in work.labelling.coders.import_warnings[-1]
    work.labelling.choose_queue(Strategy.DISPUTED)
    work.labelling.give("sea")
    exported = read_table(save(work, host, work.labelling.labels_output("out"), table.with_name("out.csv")))
    pairs = [(row["first_label"], row["second_label"]) for row in exported if row["second_label"]]
    assert pairs == [(names[row], name) for row, (_, name) in zip(rows, reversed(theirs), strict=True)]
    assert work.labelling.agreement.value.whole.kappas[0].value == pytest.approx(
        cohen_kappa_score(*zip(*pairs, strict=True))
    )


def test_a_labelled_table_is_proposed_with_the_same_columns_unless_they_are_gone(start, host, table, tmp_path):
    work, reading = start(), ImportSettings(text_column="text", label_column="none")
    assert remembered_source(table, tmp_path / "labels", Progress()) is None
    work.session.open(Source(str(table), reading=reading))
    host.settle()
    work.labels.give({0: "farm"})
    assert remembered_source(table, tmp_path / "labels", Progress()).reading == reading
    write_table(table, [("body", "id"), ("some other words", "p1")])
    assert remembered_source(table, tmp_path / "labels", Progress()) is None
