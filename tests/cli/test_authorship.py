import numpy as np
import pytest
from scipy.cluster.hierarchy import cophenet, linkage
from scipy.spatial.distance import cdist, squareform
from sklearn.feature_extraction.text import CountVectorizer

from loglog_gui import api
from loglog_gui.engine.analyses.authorship import authorship
from tests.support import authors_files, refusal, result, write_folder

KNOWN = authors_files()
NEW = authors_files(seed=1, books=1, names=("Ash", "Cedar", "Stranger"))
UNKNOWN = {
    "a.txt": NEW["Ash_Book0.txt"],
    "both.txt": f"{NEW['Ash_Book0.txt']} {NEW['Cedar_Book0.txt']}",
    "x.txt": NEW["Stranger_Book0.txt"],
}
BY_NAME = "--class-from", "name:1"


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    return [write_folder(tmp_path_factory.mktemp("texts"), files) for files in (KNOWN, UNKNOWN)]


@pytest.mark.parametrize("measure", ["burrows", "cosine"])
def test_distances_and_tree_against_scikit_learn_and_scipy(folders, measure):
    counter = CountVectorizer(max_features=25).fit(KNOWN.values())
    counts = counter.transform([*KNOWN.values(), *UNKNOWN.values()]).toarray()
    shares = counts / counts.sum(axis=1, keepdims=True)
    z = (shares - shares[:9].mean(axis=0)) / shares[:9].std(axis=0, ddof=1)
    metric, scale = ("cityblock", 25) if measure == "burrows" else ("cosine", 1)
    expected = cdist(z[9:], z[:9].reshape(3, 3, -1).mean(axis=1), metric) / scale

    corpus = api.load_corpus(folders[0], class_from="name:1")
    scores = api.train(corpus, f"delta:measure={measure}:max-words=25").scores(UNKNOWN.values())
    np.testing.assert_allclose([list(each.values()) for each in scores], -expected)
    found = api.authors(corpus, folders[1], measure=measure, commonest=25)
    np.testing.assert_allclose([list(each["distances"].values()) for each in found.texts], expected)
    np.testing.assert_allclose(found.tree["joins"], linkage(z, "average", "cosine")[:, :3])
    assert found.tree["leaves"] == [*KNOWN, *UNKNOWN]


def test_passages_vote_and_a_stranger_is_unlike_them_all(folders):
    found = result("authors", *folders, *BY_NAME, "--vote-words", "1250")
    own, both, stranger = found["texts"]
    assert (own["author"], own["votes"], "warning" in own) == ("Ash", ["Ash"] * 2, False)
    assert both["votes"] == ["Ash", "Ash", "Cedar", "Cedar"]
    assert "unlike any of these" in stranger["warning"]
    split = result("authors", *folders, *BY_NAME, "--vote-words", "1250", "--passage-words", "300")
    assert split == found


@pytest.mark.parametrize("flags", [(), ("--calibrate",), ("--max-df", "0.5")])
def test_a_saved_model_warns_on_that_prediction(folders, tmp_path, flags):
    result("train", folders[0], *BY_NAME, "--model", "delta", "-o", tmp_path / "m.loglog", *flags)
    found = result("predict", tmp_path / "m.loglog", folders[1])
    own, _, stranger = found["predictions"]
    assert (own["label"], "warning" in own, "unlike any of these" in stranger["warning"]) == ("Ash", False, True)
    assert "x.txt" in found["warnings"][0]
    assert api.load_model(tmp_path / "m.loglog").unlike(UNKNOWN.values())[::2] == [False, True]


def test_its_centres_are_exported_but_it_has_no_onnx_form(folders, tmp_path):
    result("train", folders[0], *BY_NAME, "--model", "delta", "-o", tmp_path / "m.loglog")
    result("export", tmp_path / "m.loglog", "--format", "csv", "-o", tmp_path / "m.csv")
    assert (tmp_path / "m.csv").read_text("utf-8-sig").startswith("word,Ash,Birch,Cedar,(mean),(scale)")
    assert "not linear" in refusal("export", tmp_path / "m.loglog", "--format", "onnx", "-o", tmp_path / "m.onnx")


def test_what_would_mislead_is_warned_of(folders, tmp_path):
    short = write_folder(tmp_path, {"s.txt": "w1 w2 w3", "empty.txt": "!"})
    warnings = " ".join(result("authors", folders[0], short, *BY_NAME, "--stop-list", "english")["warnings"])
    assert "stop list" in warnings
    assert "Far shorter" in warnings
    assert "Name a folder" in refusal("authors", folders[0], *BY_NAME)


def test_each_corpus_without_classes_is_told_its_own_way_to_some(folders, tmp_path):
    assert "“Ash”, “Birch” and “Cedar”: take the classes from those (--class-from name:1)" in refusal(
        "compare", folders[0]
    )
    numbered = write_folder(tmp_path / "n", {f"doc_{n}.txt": f"text {n}" for n in range(6)})
    assert "sub-folder" in refusal("compare", numbered)
    one_class = write_folder(tmp_path, {"t.csv": "text,label\nsome words,a\nmore words,a"}) / "t.csv"
    assert "another label column" in refusal("compare", one_class)


def test_the_novels(corpora):
    novels = corpora("novels")
    corpus = api.load_corpus(novels / "known", class_from="name:1")
    assert api.compare(corpus, "delta", folds=24)[0].accuracy >= 22 / 24
    first, second, third = api.authors(corpus, novels / "unknown").texts
    assert (first["author"], second["author"]) == ("CBronte", "Trollope")
    assert ["warning" in each for each in (first, second, third)] == [False, False, True]


def test_the_leaves_are_always_texts_and_past_the_limit_a_stated_few(folders, tmp_path, monkeypatch):
    files = authors_files(books=64, words=100, names=("Ash",)) | authors_files(books=3, words=100, names=("Birch",))
    known = write_folder(tmp_path, files)
    assert sorted(result("authors", known, folders[1], *BY_NAME)["tree"]["leaves"]) == sorted([*files, *UNKNOWN])
    monkeypatch.setattr(authorship, "MOST_LEAVES", 11)
    found = result("authors", known, folders[1], *BY_NAME)
    assert [leaf[:3] for leaf in found["tree"]["leaves"]] == [*["Ash"] * 5, *["Bir"] * 3, "a.t", "bot", "x.t"]
    assert "The tree has 11 of the 70 texts" in found["warnings"][-1]


def test_the_disputed_federalist_papers_join_madisons(corpora):
    papers = corpora("federalist")
    tree = api.authors(api.load_corpus(papers / "known"), papers / "unlabelled" / "disputed").tree
    sizes = [1] * 82
    for one, other, _ in tree["joins"]:
        sizes.append(sizes[one] + sizes[other])
    heights = squareform(cophenet(np.column_stack([tree["joins"], sizes[82:]])))[70:, :70]
    is_madisons = np.array(["madison" in leaf for leaf in tree["leaves"][:70]])
    assert sum(is_madisons[row == row.min()].all() for row in heights) >= 10
