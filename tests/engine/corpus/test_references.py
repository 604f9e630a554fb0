"""Searches of several databases as one corpus."""

import pytest

import loglog_gui as ll
from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.corpus.settings import Source
from loglog_gui.engine.corpus.shaping.hints import classes_in_names
from loglog_gui.engine.corpus.tables.references import own_words
from loglog_gui.engine.files.inputs import stamp
from tests.documents import as_csv, as_xlsx, load, load_file, pairs, said
from tests.support import result, write_folder

TIDES, FERRIES, GULLS = "Tides of the northern firths", "Ferries in winter: a cohort study", "Gulls and harbour waste"


def ris(*records):
    return "".join(
        "TY  - JOUR\n" + "".join(f"{tag}  - {value}\n" for tag, value in each.items()) + "ER  - \n" for each in records
    )


def texts(corpus):
    return list(corpus.documents.texts)


@pytest.mark.parametrize(
    "names",
    [("Article Title", "Abstract"), ("Title", "Abstract Note"), ("primary_title", "notes_abstract"), ("TI", "AB")],
)
def test_title_and_abstract_are_joined_and_the_databases_columns_are_no_labels(tmp_path, names):
    rows = [["Journal", "Cat", "a; b", f"Title {n}", f"Abstract {n}." * (n > 0), 2020] for n in range(12)]
    corpus = load_file(tmp_path, "t.csv", as_csv([["Item Type", "Category", "Manual Tags", *names, "Year"], *rows]))
    assert pairs(corpus)[:2] == [("", "Title 0"), ("", "Title 1\n\nAbstract 1.")]


def test_a_model_finds_its_columns_under_another_databases_names(tmp_path):
    rows = [[f"On {word}", f"All about {word} and more {word}.", word] for word in ("tides", "gulls") * 5]
    write_folder(tmp_path, {"a.csv": as_csv([["title", "abstract", "included"], *rows])})
    write_folder(
        tmp_path, {"b.csv": as_csv([["Abstract Note", "Title"], *[["Gulls, gulls.", "A title of a study"]] * 2])}
    )
    result("train", tmp_path / "a.csv", "--model", "svm", "-o", tmp_path / "m.loglog")
    predictions = result("predict", tmp_path / "m.loglog", tmp_path / "b.csv")["predictions"]
    assert [each["label"] for each in predictions] == ["gulls", "gulls"]


@pytest.mark.parametrize(
    ("abstract", "own"),
    [
        *((each, "") for each in ("[No abstract available]", "No abstract.", "N/A", "Abstract not available", "NA")),
        ("Tides rose. © 2021 Example Press. All rights reserved.", "Tides rose."),
        ("© 2019, The Authors. Tides rose.", "Tides rose."),
        ("Tides rose. (PsycInfo Database Record (c) 2020 APA, all rights reserved)", "Tides rose."),
        ("Tides rose. Copyright (C) 2018 Example Ltd.", "Tides rose."),
        *(
            (each, each)
            for each in ("No abstract thought was seen.", "Copyright law changed in 2019.", "We used Tide© kits.")
        ),
    ],
)
def test_placeholders_and_notices_are_not_the_authors_words(abstract, own):
    assert own_words(abstract) == own


@pytest.fixture
def searches(tmp_path):
    bibtex = (
        "% Encoding: UTF-8\n@Article{a, title={{Gulls} and harbour waste}, year=2019,"
        ' abstract={M\\"uller saw 50% more.}}\n'
        "@book{a, title={Piers \\& jetties of the coast}, year={2001}}\n@misc{open, title={Never closed\n"
    )
    table = [
        ["Article Title", "Publication Year", "DOI", "Abstract"],
        [TIDES.upper() + ".", 2021, "https://doi.org/10.5555/AB1", "A much longer abstract about tides."],
        [FERRIES, 2020, "10.5555/other", "Another work of that title."],
        ["Editorial", 2020, "", ""],
    ]
    return write_folder(
        tmp_path / "searches",
        {
            "one.ris": ris(
                {"TI": TIDES, "AB": "Short.", "PY": 2020, "DO": "10.5555/ab1"},
                {"TI": FERRIES, "Y1": "2020/08//", "DO": "10.5555/ab2"},
                {"TI": "Gulls and Harbour-Waste", "PY": "2019///"},
                {"TI": "Editorial", "PY": 2020},
                {"TI": "A poster at the same conference", "DO": "10.5555/ab1"},
            ),
            "three.bib": bibtex,
            "two.xlsx": as_xlsx(table),
        },
    )


def test_a_work_found_twice_is_one_document_with_the_fullest_text(searches):
    corpus = load(searches)
    assert texts(corpus) == [
        f"{TIDES.upper()}.\n\nA much longer abstract about tides.",
        FERRIES,
        f"{GULLS}\n\nMüller saw 50% more.",
        "Editorial",
        "A poster at the same conference",
        "Piers & jetties of the coast",
        f"{FERRIES}\n\nAnother work of that title.",
        "Editorial",
    ]
    assert corpus.documents.fields["times found"] == list("21211111")
    assert corpus.documents.fields["year"][:3] == ["2020", "2020", "2019"]
    assert all(each in said(corpus) for each in ("2 duplicates are merged", "Merged into one.ris §3", "line 4"))
    parted = load(searches, merge_duplicates=False)
    assert len(parted) == 10
    assert "2 duplicates are kept apart" in said(parted)
    assert classes_in_names(parted) == []  # a database is not a class


def test_the_table_counts_as_an_input_and_our_own_export_beside_it_does_not(searches):
    before = stamp(Source(str(searches)), Progress())
    ll.labels(ll.load_corpus(searches), searches / "labels.csv")
    assert (len(load(searches)), stamp(Source(str(searches)), Progress())) == (8, before)
    (searches / "two.xlsx").unlink()
    assert stamp(Source(str(searches)), Progress()) != before


def test_tables_of_two_databases_follow_each_other(tmp_path):
    first = [["Title", "Abstract", "Year", "DOI"], [TIDES, "", 2020, ""], [GULLS, "On gulls.", 2019, ""]]
    second = [["Publication Year", "Article Title", "DOI", "Abstract"], [2020, TIDES, "10.5555/a", "On tides."]]
    third = [["PMID", "Title", "Authors", "Publication Year", "DOI"], [1, FERRIES, "Ash B", 2018, ""]]
    corpus = load(write_folder(tmp_path, {f"{n}.csv": as_csv(rows) for n, rows in enumerate([first, second, third])}))
    assert texts(corpus) == [f"{TIDES}\n\nOn tides.", f"{GULLS}\n\nOn gulls.", FERRIES]
    assert (corpus.documents.text_in("Abstract", 0), corpus.documents.fields["Year"]) == (
        "On tides.",
        ["2020", "2019", "2018"],
    )


def test_a_later_search_changes_no_text_that_may_have_been_labelled(tmp_path):
    same = {"TI": TIDES, "PY": 2020}
    write_folder(tmp_path, {"a.ris": ris(same, {"TI": GULLS}), "b.ris": ris(same | {"AB": "More."}, {"TI": FERRIES})})
    assert texts(load(tmp_path / "a.ris", add=(str(tmp_path / "b.ris"),))) == [TIDES, GULLS, FERRIES]


NOTES = [
    'RAYYAN-INCLUSION: {"Ann"=>"Excluded", "Bo"=>"Excluded"} | RAYYAN-EXCLUSION-REASONS: wrong outcome',
    'Cited by: 3 | RAYYAN-INCLUSION: {"Ann"=>"Included"}',
    'RAYYAN-INCLUSION: {"Ann"=>"Included", "Bo"=>"Excluded"}',
    "",
]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "articles.csv",
            as_csv(
                [["key", "title", "abstract", "notes"], *([n, f"T{n}", "A.", each] for n, each in enumerate(NOTES))]
            ),
        ),
        ("articles.ris", ris(*({"TI": f"T{n}", "N1": each} for n, each in enumerate(NOTES)))),
        (
            "articles.bib",
            "\n".join(f"@article{{k{n}, title={{T{n}}}, note={{{each}}}}}" for n, each in enumerate(NOTES)),
        ),
    ],
)
def test_decisions_made_in_rayyan_come_along_unless_the_reviewers_disagree(tmp_path, name, content):
    corpus = load_file(tmp_path, name, content)
    assert [label for label, _ in pairs(corpus)] == ["Excluded", "Included", "", ""]
    assert corpus.documents.fields["exclusion reasons"][0] == "wrong outcome"
    assert corpus.documents.fields["reviewers"][2] == "Ann: Included; Bo: Excluded"


def test_pubmeds_rarer_fields_stand_in(tmp_path):
    tagged = "PMID- 1\nBTI - A book\nOAB - Another abstract.\nCN  - A study group\n"
    tagged += "DP  - 2019 Spring\nAID - 10.5555/x [doi]\n"
    xml = (
        "<PubmedArticleSet><PubmedArticle><MedlineCitation><PMID>1</PMID><Article><Journal><JournalIssue>"
        "<PubDate><MedlineDate>2019 Dec-2020 Jan</MedlineDate></PubDate></JournalIssue></Journal>"
        "<ArticleTitle/><AuthorList><Author>"
        "<CollectiveName>A study group</CollectiveName></Author></AuthorList><VernacularTitle>A book</VernacularTitle>"
        "<ELocationID EIdType='doi'>10.5555/x</ELocationID></Article>"
        "<OtherAbstract><AbstractText>Another abstract."
        "</AbstractText></OtherAbstract></MedlineCitation></PubmedArticle></PubmedArticleSet>"
    )
    for corpus in (load_file(tmp_path, "a.nbib", tagged), load_file(tmp_path, "a.xml", xml)):
        assert texts(corpus) == ["A book\n\nAnother abstract."]
        assert [corpus.documents.fields[name][0] for name in ("authors", "year", "doi")] == [
            "A study group",
            "2019",
            "10.5555/x",
        ]
