"""Files that hold many documents."""

import json
import mailbox
import textwrap
from collections import Counter

import pytest

from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.corpus.settings import Source
from loglog_gui.engine.text.settings import TextSettings
from loglog_gui.engine.workflow.load import headlines, load_corpus, with_fix
from tests.documents import LABELLED, RECORDS, as_docx, as_mail, load, load_file, pairs, said
from tests.support import open_dataset, refusal, term_counts, write_folder

TEXTS = [text for _, text, _ in LABELLED]
POSTS = [{"text": f"post number {word}", "label": label} for word, label in zip("abcd", "xxyy", strict=True)]
PAIRS = [(post["label"], post["text"]) for post in POSTS]
COLUMNS = {name: [post[name] for post in POSTS] for name in ("text", "label")}


def texts(corpus):
    return list(corpus.documents.texts)


def fixed(path):
    [fix] = headlines(load(path).report, "")[0].fixes
    return load_corpus(with_fix(fix, Source(str(path)), TextSettings())[0], Progress())


@pytest.mark.parametrize("suffix", RECORDS)
def test_records_count_alike_alone_in_a_folder_and_under_any_name(tmp_path, suffix):
    content = RECORDS[suffix](TEXTS)
    halves = {f"in/{label}/all.{suffix}": RECORDS[suffix](TEXTS[at : at + 3]) for at, label in ((0, "x"), (3, "y"))}
    write_folder(
        tmp_path, {f"a.{suffix}": content, "export.txt": b"\xef\xbb\xbf" * (suffix != "mbox") + content} | halves
    )
    for name in (f"a.{suffix}", "export.txt", "in"):
        assert term_counts(open_dataset(tmp_path / name)) == [Counter(words.split()) for *_, words in LABELLED]
    in_folders = load(tmp_path / "in")
    assert in_folders.documents.ids[4] == f"y/all.{suffix} §2"
    assert in_folders.targets.classes == (("a",) if suffix == "train" else ("x", "y"))
    assert load(tmp_path / "in", {"class_from": "name:1"}).targets.classes == ("all",)


@pytest.mark.parametrize(
    "content",
    [
        "Provider: An archive\r\n\r\n1.\r\nTY  - JOUR\r\nT1  - One\r\nN2  - Long\r\n  text\r\n"
        "AU  - Ash\r\nAU  - Elm\r\nER  -\r\n\r\n2.\r\nTY - BOOK\r\nTI - Two\r\nXY - odd",
        "PMID- 1\nTI  - One\nAB  - Long\n      text\nAU  - Ash\nAU  - Elm\n\nPMID- 2\nTI  - Two\n",
        "FN Web of Science\nVR 1.0\nPT J\nAU Ash\n   Elm\nTI One\nAB Long\n   text\nER\n\nPT J\nTI Two\nER\n\nEF",
    ],
)
def test_references_keep_long_fields_and_a_last_record_with_no_end(tmp_path, content):
    corpus = load_file(tmp_path, "savedrecs.txt", content)
    assert pairs(corpus) == [("", "One\n\nLong text"), ("", "Two")]
    assert corpus.documents.fields["authors"] == ["Ash; Elm", ""]


@pytest.mark.parametrize("dash", ["\xa0 -\xa0", "  – "])
def test_a_reference_that_went_through_a_word_processor_keeps_its_abstract(tmp_path, dash):
    content = f"TY  - JOUR\nTI  - One\nPY  - 2020\nAB{dash}Long text\nER  - \n"
    assert texts(load_file(tmp_path, "a.ris", content)) == ["One\n\nLong text"]


def test_a_mailbox_that_python_wrote_and_one_with_an_unescaped_line(tmp_path):
    box = mailbox.mbox(tmp_path / "Inbox")
    for subject in ("One", "Two"):
        box.add(f"Subject: {subject}\nX-Gmail-Labels: Work\n\nHello\nFrom here on\nNote: this\n")
    box.close()
    expected = [("Work", f"{subject}\n\nHello\nFrom here on\nNote: this") for subject in ("One", "Two")]
    assert pairs(load(tmp_path / "Inbox", label_column="x-gmail-labels")) == expected
    bare = (tmp_path / "Inbox").read_bytes().replace(b">From", b"From")
    assert texts(load_file(tmp_path, "a.mbox", bare)) == [text for _, text in expected]
    one = b"From ann Mon Jan  1 10:00:00 2001\n" + as_mail("text")
    assert texts(load_file(tmp_path, "00001", one)) == ["text"]


def test_fasttext_labels_may_be_several_or_last(tmp_path):
    content = "__label__soup __label__salt , too salty\n\nno label here\nfresh bread __label__bread\n"
    corpus = load_file(tmp_path, "cooking.train", content, {"task": "several"})
    assert pairs(corpus) == [("salt; soup", "too salty"), ("", "no label here"), ("bread", "fresh bread")]


def test_a_treebank_gives_forms_or_lemmas(tmp_path):
    rows = [
        "1 Ils il _",
        "2 parlent parler _",
        "3-4 du _ _",
        "3 de de _",
        "4 le le _",
        "4.1 no no _",
        "5 vin _ SpaceAfter=No",
        "6 . . _",
    ]
    lines = ("\t".join([*row.split()[:3], *"______", row.split()[3]]) for row in rows)
    content = "# newdoc id = d1\n" + "\n".join(lines) + "\n\n"
    assert texts(load_file(tmp_path, "a.conllu", content)) == ["Ils parlent du vin."]
    write_folder(tmp_path, {"b.conllu": content})
    for source, number in ((tmp_path / "a.conllu", 1), (tmp_path, 2)):
        assert texts(load(source, text_column="lemmas")) == ["il parler de le vin ."] * number
    assert "ten columns" in refusal("inspect", write_folder(tmp_path, {"c.conllu": "1\tDogs\tNOUN\n"}) / "c.conllu")


@pytest.mark.parametrize(
    "value",
    [
        {"meta": {"query": "posts", "fields": ["text"]}, "response": {"docs": POSTS}},
        {"hits": {"hits": [{"_id": "k", "_source": {"body": post["text"], "label": post["label"]}} for post in POSTS]}},
        COLUMNS,
        {name: dict(enumerate(cells)) for name, cells in COLUMNS.items()},
        dict(zip(("p", "q", "r", "s"), POSTS, strict=True)),
        {"columns": list(COLUMNS), "index": [0, 1, 2, 3], "data": [list(post.values()) for post in POSTS]},
        [list(COLUMNS), *(list(post.values()) for post in POSTS)],
        [post | {"text": post["text"].split()} for post in POSTS],
    ],
)
def test_json_as_it_really_comes(tmp_path, value):
    assert pairs(load_file(tmp_path, "t.json", json.dumps(value, indent=1))) == PAIRS


def test_json_objects_one_after_another_or_a_file_each(tmp_path):
    assert pairs(load_file(tmp_path, "t.json", "\n".join(json.dumps(post, indent=1) for post in POSTS))) == PAIRS
    files = {f"{post['label']}/{n}.json": json.dumps({"id": n, "text": post["text"]}) for n, post in enumerate(POSTS)}
    corpus = load(write_folder(tmp_path / "in", files | {"x/bad.json": "{"}))
    assert pairs(corpus) == PAIRS
    assert [remark.path for remark in corpus.report.skipped] == ["x/bad.json"]


def test_one_object_is_one_document_even_with_lists_in_it(tmp_path):
    article = {
        "text": "The council met on Monday to discuss the bridge",
        "tags": ["town", "roads"],
        "links": [{"to": "a"}],
    }
    assert texts(load_file(tmp_path, "t.json", json.dumps(article))) == [article["text"]]
    assert texts(load_file(tmp_path, "t.json", '["one", "two"]')) == ["one", "two"]


def test_of_several_lists_the_one_read_is_named_and_can_be_chosen(tmp_path):
    content = json.dumps({"old": POSTS[:1], "new": POSTS[1:]})
    assert "Only the list “new” was read, not “old”" in said(load_file(tmp_path, "t.json", content))
    assert pairs(load(tmp_path / "t.json", sheet="old")) == PAIRS[:1]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "a\nb\nc\nd\ne\n"),
        (
            "a.xml",
            "<all><about>no</about><posts>"
            + "".join(f'<post id="1">{word}</post>' for word in "abcde")
            + "</posts></all>",
        ),
    ],
)
def test_a_lone_file_that_looks_like_many_says_so_and_its_fix_splits_it(tmp_path, name, content):
    corpus = load_file(tmp_path, name, content)
    assert len(corpus) == 1
    assert "It is read as one document" in said(corpus)
    assert texts(fixed(tmp_path / name)) == list("abcde")


def test_ordinary_prose_gets_no_such_note(tmp_path):
    assert not said(load_file(tmp_path, "a.txt", "\n\n".join(["A paragraph\nof two lines."] * 9)))


def test_files_are_split_as_asked_and_a_pattern_that_is_absent_is_reported(tmp_path):
    write_folder(tmp_path, {"pos.txt": "a\r\nb\r\n\r\nc\r\n%%\r\nd", "neg.txt": "e"})
    assert pairs(load(tmp_path, {"class_from": "name:1"}, one_per="paragraph"))[:2] == [("neg", "e"), ("pos", "a\nb")]
    corpus = load(tmp_path, split_at="^%%$")
    assert texts(corpus) == ["e", "a\nb\n\nc", "d"]
    assert "neg.txt: The pattern to split at was not found" in said(corpus)
    assert "not a valid pattern" in refusal("inspect", tmp_path, "--split-at", "(")


def test_messages_with_no_suffix_are_all_read_as_mail_if_some_are_encoded(tmp_path):
    encoded = "Subject: One\nContent-Transfer-Encoding: base64\n\naGVsbG8gdGhlcmU=\n"
    write_folder(tmp_path, {"1.": encoded, "2.": "Subject: Two\nTo: ann\n\nplain", "notes": "No message"})
    assert "Its files are read as e-mail" in said(load(tmp_path))
    assert texts(load(tmp_path)) == ["One\n\nhello there", "Two\n\nplain", "No message"]
    assert texts(load(tmp_path, one_per="file"))[0] == texts(load(tmp_path, reader="1"))[0] == encoded


def test_pubmed_xml_gives_titles_and_whole_abstracts(tmp_path):
    article = (
        "<PubmedArticle><MedlineCitation Status='MEDLINE'><PMID>{0}</PMID><Article><ArticleTitle>On <i>{0}</i>"
        "</ArticleTitle><Abstract><AbstractText>Aims</AbstractText><AbstractText>Results</AbstractText></Abstract>"
        "</Article></MedlineCitation></PubmedArticle>"
    )
    content = f"<?xml version='1.0'?><PubmedArticleSet>{article.format(1)}{article.format(2)}</PubmedArticleSet>"
    assert pairs(load_file(tmp_path, "a.xml", content)) == [("", f"On {n}\n\nAims\nResults") for n in (1, 2)]


def test_screening_decisions_in_the_notes_of_references_are_their_labels(tmp_path):
    notes = ["Read twice. ASReview_irrelevant", "ASReview_relevant", "ASReview_not_seen"]
    content = "".join(f"TY  - JOUR\nTI  - Trial {n}\nN1  - {note}\nER  - \n" for n, note in enumerate(notes))
    assert [label for label, _ in pairs(load_file(tmp_path, "a.ris", content))] == ["irrelevant", "relevant", ""]


def test_a_sign_that_also_occurs_within_lines_is_doubted_as_a_pattern(tmp_path):
    sayings = ["one", "two", "up 5% today", "four", "five"]
    [unsplit] = load_file(tmp_path, "a.txt", "\n%\n".join(sayings)).report.remarks
    [loose] = [remark for remark in load(tmp_path / "a.txt", split_at="%").report.remarks if remark.fixes]
    assert "5 places, 1 of them within a line" in loose.reason
    for remark in (unsplit, loose):
        assert texts(load(tmp_path / "a.txt", **dict(remark.fixes[0].changes))) == sayings


@pytest.mark.parametrize(("sign", "within"), [("%", "###"), ("=" * 10, "-" * 10)])
def test_the_proposed_split_is_only_at_the_sign_that_was_shown(tmp_path, sign, within):
    sayings = ["one", "two", f"three\n{within}\nand more", "four", "five"]
    [remark] = load_file(tmp_path, "a.txt", f"\n{sign}\n".join(sayings)).report.remarks
    assert f"“{sign}”" in remark.reason
    assert texts(load(tmp_path / "a.txt", **dict(remark.fixes[0].changes))) == sayings


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "".join(f"{word}\nDocument TOWN000020240301ek310000{n}\n" for n, word in enumerate("abcde"))),
        ("a.docx", as_docx("\n".join(f"{word}\nEnd of Document" for word in "abcde"))),
        ("a.txt", "Your search\r\n" + "".join(f"  Dokument {n} von 5\r\n{word}\r\n" for n, word in enumerate("abcde"))),
    ],
)
def test_a_newspaper_archives_export_is_split_until_that_is_undone(tmp_path, name, content):
    corpus = load_file(tmp_path, name, content)
    warning, done = headlines(corpus.report, name)
    assert (texts(corpus), warning.text) == (list("abcde"), "")
    assert len(load(tmp_path / name, **dict(done.fixes[0].changes))) == len(load(tmp_path / name, reader="1")) == 1


def test_prose_that_is_wrapped_to_a_width_is_not_taken_for_a_document_on_each_line(tmp_path):
    prose = textwrap.fill("It was late. Nobody on the quay had seen the ferry, and so they all went home. " * 40, 70)
    assert said(load_file(tmp_path, "a.txt", prose)) == ""
