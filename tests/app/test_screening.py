"""From three overlapping exports to RIS, PRISMA's counts and a paragraph."""

import base64
import re
from itertools import starmap
from pathlib import Path
from xml.etree import ElementTree

import pytest
import rispy

import loglog_gui as ll
from loglog_gui.engine.analyses.active_learning.decisions import title_length, worth_finding
from loglog_gui.engine.analyses.active_learning.flow import flow_of
from loglog_gui.engine.analyses.active_learning.sentences import claim, document_name, keys_of
from loglog_gui.engine.analyses.active_learning.stopping import search_for
from loglog_gui.engine.analyses.active_learning.terms import term_marks
from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.corpus import cache, loading
from loglog_gui.engine.corpus.settings import ImportSettings, ShapeSettings, Source
from loglog_gui.engine.labels.annotations import Strategy
from loglog_gui.engine.labels.log import LabelLog
from loglog_gui.engine.labels.settings import Terms
from loglog_gui.engine.labels.store import LabelStore
from loglog_gui.engine.report.screening import screening_methods
from loglog_gui.engine.runtime import corpus_cache
from loglog_gui.engine.workflow.load import load_corpus
from tests.review_support import SOURCES, WORKS, abstract, number_of, title, write_searches
from tests.support import result, write_folder

NOTE = "See\nER  - \r\nTY  - JOUR\u2028KW  - LogLog: included; ASReview_relevant"
REASONS = {"Wrong <b>animal": 2, "Review": 1, "No reason given": 1}
DECIDED = {0: "included", 8: "included", 4: "maybe"} | dict.fromkeys((1, 2, 13, 21), "excluded")


@pytest.fixture
def searches(tmp_path):
    return write_searches(tmp_path / "searches")


@pytest.fixture
def review(desk, searches):
    """Each work is the document of its number."""
    work = desk.open(searches, ImportSettings())
    labelling = work.labelling
    work.labels.give({0: "include", 8: "include", 21: "exclude"})
    for row, reason in {1: "Wrong <b>animal", 13: "Review", 2: " wrong  <b>ANIMAL"}.items():
        labelling.visit(row)
        labelling.exclude(reason)
    labelling.visit(4)
    labelling.give_maybe()
    work.labels.accept({12: "include"})
    work.labels.skip([16])
    work.labels.note(1, NOTE)
    desk.host.settle()
    return work


def counts(work):
    return flow_of(work.labels.snapshot, work.labelling.including).as_record()


def keys(work):
    return dict(zip(work.labels.snapshot.outputs, keys_of(work.labels.snapshot), strict=True))


def exported(desk, work, path):
    work.jobs.saves.start(work.labelling.labels_output("out", as_ris=path.suffix == ".ris"), path)
    desk.host.settle()
    assert not work.jobs.saves.failures
    return path


@pytest.mark.slow
def test_the_counts_add_up_and_outlive_undo_the_journal_the_project_and_a_pack(desk, review, searches, tmp_path):
    expected = {"found": 31, "sources": SOURCES, "duplicates": 7, "filtered": 0, "blank": 0, "held_out": 0}
    expected |= {"not_read": 17, "screened": 7, "excluded": 4, "reasons": REASONS, "included": 2, "maybe": 1}
    assert counts(review) == expected
    review.labels.give({4: "include", 1: "include", 13: "exclude"})
    assert (counts(review)["maybe"], counts(review)["reasons"]) == (0, REASONS | {"Wrong <b>animal": 1})
    review.labels.undo()
    review.close()
    again = desk.open(searches, ImportSettings())
    assert counts(again) == expected
    again.labelling.screening.highlight(terms := Terms(("trial*",), ("case report",)))
    desk.save(again, project := tmp_path / "review.llproj")
    result("pack", project, "-o", tmp_path / "pack.zip")
    assert desk.open(project).labelling.screening.settings == terms
    told = result("labels", tmp_path / "pack.zip", "-o", tmp_path / "out.ris")["screening"]
    assert told == ll.screening(ll.load_corpus(project)) == expected | {"methods": told["methods"]}
    for words in ("31 records were", "12 from “b.csv”", "7 duplicates", "24 to screen", "Review: 1", "17 were not"):
        assert words in told["methods"]
    assert told["methods"].endswith(claim(search_for(again.labels.snapshot, 0, 0.95)))

    result("report", project, "-o", searches / "report.html")
    assert ll.screening(ll.load_corpus(project)) == told  # it is no further record
    page = (searches / "report.html").read_text(encoding="utf-8")
    assert "Wrong &lt;b&gt;animal: 2" in page
    drawing = base64.b64decode(re.search(r'"Flow diagram".*?base64,([^"]+)', page)[1])
    lines = [each.text for each in ElementTree.fromstring(drawing).iter("{http://www.w3.org/2000/svg}text")]
    numbers = [int(number) for number in re.findall(r"n = (\d+)", " ".join(lines))]
    assert numbers == [31, 12, 12, 7, 7, 7, 24, 17, 7, 4, 2, 1, 1, 3, 2, 1]


def test_rispy_finds_every_original_field_and_only_a_persons_decisions(desk, review, searches, tmp_path):
    records = rispy.load(exported(desk, review, tmp_path / "out.ris"), encoding="utf-8")
    assert len(records) == WORKS
    marks = [[word for word in each["keywords"] if word.startswith("LogLog")] for each in records]
    assert marks == [[f"LogLog: {DECIDED.get(number, 'not read')}"] for number in range(WORKS)]
    for original, record in zip(rispy.load(searches / "a.ris", encoding="utf-8"), records, strict=False):
        pooled = {name: record[name][: len(original[name])] for name in ("keywords", "notes")}
        assert {name: record[name] for name in original} | pooled == original
    assert records[1]["notes"][-2:] == ["LogLog reason: Wrong <b>animal", f"LogLog note: {' '.join(NOTE.splitlines())}"]
    assert not any("label" in note for note in records[12]["notes"])
    of_table = {"authors": ["Cole C", "Dunn DE"], "start_page": "5", "end_page": "9", "abstract": abstract(14)}
    assert of_table.items() <= records[14].items()
    assert (records[14]["keywords"][:2], records[14]["notes"][0]) == (["ebb", "flow"], "Funding: g14")
    assert {"authors": ["Eng, E.", "Fay, F."], "type_of_reference": "CONF", "id": "k22"}.items() <= records[22].items()
    assert (records[10]["volume"], records[10]["keywords"][3:-1]) == ("7", ["ebb", "flow", "neap", "spring"])
    assert [note[-5:] for note in records[10]["notes"] if "source" in note] == list(SOURCES)


@pytest.mark.parametrize("name", ["out.ris", pytest.param("out.csv", marks=pytest.mark.slow)])
def test_an_export_opens_again_with_its_decisions(desk, review, tmp_path, name):
    again = desk.open(exported(desk, review, tmp_path / "out.ris"), ImportSettings())
    if name == "out.csv":
        again = desk.open(exported(desk, again, tmp_path / name), ImportSettings())
    assert counts(again) == counts(review) | {"found": WORKS, "sources": {name: WORKS}, "duplicates": 0}
    assert keys(again) == {"include": "1", "exclude": "2"}
    again.labels.give({0: "", 4: "exclude"})
    records = rispy.load(exported(desk, again, tmp_path / "again.ris"), encoding="utf-8")
    marks = [[word[8:] for word in each["keywords"] if word.startswith("LogLog")] for each in records]
    assert marks == [[(DECIDED | {0: "not read", 4: "excluded"}).get(number, "not read")] for number in range(WORKS)]
    assert sum(note.startswith("LogLog note: See") for note in records[1]["notes"]) == 1
    assert not any("include" in note for note in records[12].get("notes", ()))


def test_an_export_beside_its_searches_is_no_further_search(desk, review, searches):
    exported(desk, review, searches / "screened.ris")
    assert load_corpus(Source(str(searches)), Progress()).documents.sources == SOURCES


@pytest.mark.slow
def test_a_maybe_is_a_hit_however_it_is_given(desk, review):
    labelling = review.labelling
    labelling.wanted.set(True)
    labelling.seek("include")
    desk.host.settle()
    assert labelling.current.chosen is Strategy.LIKELY
    labelling.exclude("Review")
    labelling.give_maybe()
    labelling.give("Maybe")
    flow = flow_of(labelling.snapshot, "include")
    assert (flow.search.is_hit[-3:].tolist(), flow.maybe, flow.ranked) == ([False, True, True], 3, 3)
    assert labelling.snapshot.outputs == ("include", "exclude")


def test_later_searches_filters_and_blanks_are_counted_and_the_cache_agrees(searches, tmp_path, monkeypatch):
    later = [(title(3), 2020), ("A new work, found a year later", 2021), ("An old one that is filtered out", 1990)]
    text = "".join(f"TY  - JOUR\nTI  - {name}\nPY  - {year}\nER  - \n" for name, year in [*later, ("", 2020)])
    write_folder(tmp_path, {"update.ris": text})
    reading = ImportSettings(add=(str(tmp_path / "update.ris"),))
    source = Source(str(searches), reading=reading, shape=ShapeSettings(where=("year>2000",)))
    monkeypatch.setattr(corpus_cache, "LEAST_TEXT_BYTES", 0)
    monkeypatch.setattr(cache, "SETTLED_NANOSECONDS", -(10**9))
    for _ in range(2):
        store = LabelStore(LabelLog(), corpus := load_corpus(source, Progress()), Progress())
        store.apply(store.giving({0: "include"}, Strategy.BY_HAND))
        flow = flow_of(store.snapshot, "include")
        assert flow.sources == SOURCES | {"update.ris": 4}
        assert (flow.duplicates, flow.filtered, flow.blank, flow.not_read, flow.split_off) == (8, 1, 1, 24, 0)
        documents = corpus.documents
        titles = [documents.text(row)[: title_length(documents, row)] for row in range(WORKS + 1)]
        assert titles == [*map(title, range(WORKS)), later[1][0]]
        assert len(documents.entries_of(3)) == 2
        monkeypatch.setattr(loading, "_collect", lambda *_: pytest.fail("It was read again."))


def test_records_of_two_files_with_no_year_are_known_by_title_and_abstract(tmp_path):
    long = "The tides of the northern firths were measured daily for many years. " * 3
    files = {
        "a.ris": [(title(0), long), (title(0), long)],
        "b.ris": [(title(0).upper(), f"{long} © 2020 Press."), (title(0), long[::-1]), (title(1), long)],
    }
    record = "TY  - JOUR\nTI  - {}\nAB  - {}\nER  - \n".format
    folder = write_folder(tmp_path / "in", {name: "".join(starmap(record, works)) for name, works in files.items()})
    documents = load_corpus(Source(str(folder)), Progress()).documents
    assert documents.fields["times found"] == list("2111")
    assert list(map(number_of, documents.texts)) == [0, 0, 0, 1]


def test_terms_are_whole_words_and_the_longer_wins():
    text = "Randomised trials, a non-randomised trial (RCT) of mice. Pumice, C++ and 随机对照."
    terms = Terms(("random*", "trial", "c++", "对照", "*"), ("non randomised", "mice"))
    marks = [(text[start:end], strength > 0) for start, end, strength in term_marks(text, terms)]
    assert marks == [
        *(("Randomised", True), ("non-randomised", False), ("trial", True), ("mice", False)),
        *(("C++", True), ("对照", True)),
    ]
    assert term_marks(text, Terms()) == []


def test_a_later_search_joins_the_screening_and_leaves_the_shares_alone(desk, review, tmp_path):
    labelling = review.labelling
    labelling.seek("include")
    later = write_folder(tmp_path, {"later.ris": "TY  - JOUR\nTI  - A work that no other search has found\nER  - \n"})
    review.shares.add_documents(later / "later.ris")
    desk.host.settle()
    assert (labelling.queue, labelling.sought, review.shares.settings.by) == (Strategy.LIKELY, "include", "")
    assert (counts(review)["found"], counts(review)["screened"]) == (32, 7)
    assert document_name(review.labels.snapshot.corpus.documents, WORKS) == "later row 1"


def test_rayyans_maybes_are_hits_and_its_classes_have_the_usual_keys(desk):
    work = desk.open(Path(__file__).parents[1] / "cases" / "rayyan.ris", ImportSettings())
    assert keys(work) == {"Included": "1", "Excluded": "2", "Maybe": "3"}
    flow = flow_of(work.labels.snapshot, "Included")
    assert (flow.included, flow.maybe, flow.search.hits) == (5, 5, 10)
    assert "20 were imported with a decision" in screening_methods(flow)
    work.labelling.visit(4)
    work.labelling.give_maybe()
    assert (work.labels.snapshot.label(4), counts(work)["maybe"], counts(work)["included"]) == ("Maybe", 6, 5)


@pytest.mark.parametrize(
    ("names", "proposed"),
    [("Included Included Maybe Excluded", "Included"), ("Excluded Excluded Maybe", ""), ("sea sea farm", "farm")],
)
def test_the_class_proposed_for_a_search_is_no_other_decision(desk, searches, names, proposed):
    work = desk.open(searches, ImportSettings())
    work.labels.give(dict(enumerate(names.split())))
    assert worth_finding(work.labels.snapshot) == proposed


@pytest.mark.parametrize("names", [("exclude", "duplicate", "include"), ("animal study", "exclude", "include")])
def test_no_new_class_moves_a_key(desk, searches, names):
    work, before = desk.open(searches, ImportSettings()), {}
    for row, name in enumerate(names):
        work.labels.give({row: name})
        assert before.items() < (before := keys(work)).items()
    assert sorted(before.values()) == ["1", "2", "3"]
