import json
import zipfile
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.manifold import trustworthiness
from sklearn.metrics import normalized_mutual_info_score as agreement

import loglog_gui
from loglog_gui.engine.analyses.themes import document_map
from loglog_gui.engine.analyses.themes.document_map import DocumentMap, neighbours
from loglog_gui.engine.analyses.themes.space import Space, unit_rows
from loglog_gui.engine.analyses.themes.themes import Renaming, Themes, ThemeSettings, cluster, names_for
from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.files.project import open_project
from loglog_gui.engine.workflow import of_project
from tests.encoder_support import SYNONYMS
from tests.support import TOPICS, dataset_of, encoded, open_dataset, refusal, result, write_folder

FIXTURES = Path(__file__).parents[2] / "fixtures"
LANGUAGES = {
    "German": ("und der die das nicht", ["Schiff Hafen Segel Küste", "Weizen Pflug Gerste Acker"], " "),
    "Greek, which has no stop list": (
        "και το να είναι",
        ["πλοίο λιμάνι πανί ακτή", "σιτάρι άροτρο κριθάρι αγρός"],
        " ",
    ),
    "Chinese": ("我们 这个 已经", ["轮船 港口 海洋 水手", "小麦 农民 土地 收获"], ""),
}


def texts_on(subjects, common="", gap=" "):
    rng = np.random.default_rng(0)
    draws = ([*rng.choice(own.split(), 3, replace=False), *common.split()] for own in subjects for _ in range(20))
    return [gap.join(rng.permutation(words)) for words in draws]


def themes_of(dataset, count):
    return Themes.find(Space.of(dataset, Progress()), count, Progress())


@pytest.fixture(scope="module")
def space(sample):
    return Space.of(sample, Progress())


@pytest.mark.parametrize("language", LANGUAGES)
def test_subjects_are_found_and_named_by_their_own_words(language):
    common, subjects, gap = LANGUAGES[language]
    found = themes_of(dataset_of(texts_on(subjects, common, gap)), 2)
    assert agreement(np.repeat([0, 1], 20), found.labels) == 1
    for row, own in zip((0, 20), subjects, strict=True):
        assert set(found.names[found.labels[row]].split(", ")) < set(own.split())


def kept_words(dataset, method="2"):
    space = Space.of(dataset, Progress(), method)
    return set(space.counts.names(space.terms))


@pytest.mark.parametrize("phrases", [4, 30])
def test_function_words_are_found_without_a_list_and_a_common_subject_stays(phrases):
    rng = np.random.default_rng(0)
    particles = ["في", "من", "على", "إلى", "عن", "أن", "مع", "هذا", "قد", "لا", "ما", "ثم"]
    heads = ["نفط", "كرة", "طب", "بنك"]  # as short as they, and in nearly as many documents
    nouns = ["ال" + "".join(rng.choice(list("بتجحدرسصطعفقكلمن"), 4)) for _ in range(600)]

    def phrase(subject):
        noun = heads[subject] if rng.random() < 0.2 else rng.choice(nouns[subject::4])
        return f"{rng.choice(particles) if rng.random() < 2 / phrases**0.8 else ''} {noun}"

    dataset = dataset_of([" ".join(phrase(row % 4) for _ in range(phrases)) for row in range(400)])
    assert set(particles) <= kept_words(dataset, "1")
    assert kept_words(dataset) & {*particles, *heads} == set(heads)


@pytest.mark.parametrize("text", [{}, {"social_tokens": True}, {"ngrams": 2, "stem": "english"}])
def test_handles_and_addresses_are_left_out_but_not_a_word_that_is_seldom_a_handle(text):
    openings = ["@United", "@jet_blue http://t.co/abc", "@delta ann@example.org", "www.example.org"]
    texts = [f"{openings[row % 4]} {each}" for row, each in enumerate(texts_on(["ship sail tide", "oat hay farm"]))]
    dataset = dataset_of([*texts, "united ship", "@farm hay"], **text)
    assert set(" ".join(kept_words(dataset)).split()) == {"ship", "sail", "tide", "oat", "hay", "farm"}


def test_names_from_a_released_project_come_back_on_the_themes_that_they_were_given_to(tmp_path):
    def project_with(**keys):
        with zipfile.ZipFile(FIXTURES / "project-v6.llproj") as old, zipfile.ZipFile(tmp_path / "p.llproj", "w") as new:
            for name in old.namelist():
                data = old.read(name)
                new.writestr(name, json.dumps(json.loads(data) | keys) if name == "project.json" else data)
        return open_project(tmp_path / "p.llproj", Progress())

    assert project_with(theme_names=[]).themes.method == "2"
    texts = [f"@{'ann' if row < 20 else 'bob'} {each}" for row, each in enumerate(texts_on(list(TOPICS.values())[:2]))]
    dataset = dataset_of(texts)
    old = Themes.find(Space.of(dataset, Progress(), "1"), 2, Progress())
    assert old.key != themes_of(dataset, 2).key
    project = project_with(theme_names=[[old.key, old.names[0], "Mine"]])
    work = SimpleNamespace(dataset=dataset, saved=SimpleNamespace(project=project))
    assert of_project.themes_of(work, ThemeSettings(2), Progress()).names == ("Mine", old.names[1])


def test_labels_play_no_part_and_the_json_follows_the_corpus(tmp_path):
    texts = [*texts_on(TOPICS.values(), "the of"), "zebra"]
    table = (
        write_folder(tmp_path, {"t.csv": "text,label\n" + "\n".join(f"{t},{n % 2}" for n, t in enumerate(texts))})
        / "t.csv"
    )
    found = result("themes", table, "--count=3", "-o", tmp_path / "out.json")
    corpus = loglog_gui.load_corpus(table, class_from="none")
    assert vars(loglog_gui.themes(corpus, 3)) == found
    assert [each["document"] for each in found["documents"]] == corpus.ids
    theme_of = {each["document"]: each["theme"] for each in found["documents"]}
    assert list(theme_of.values())[-1] is None
    assert found["warnings"] == ["1 document shares no telling word with any other, and so has no theme."]
    for theme in found["themes"]:
        assert theme["size"] == list(theme_of.values()).count(theme["name"]) == 20
        assert [theme_of[each] for each in theme["typical"]] == [theme["name"]] * 3


def test_with_an_encoder_texts_that_share_no_word_share_a_theme(tiny):
    words = [word for topic in TOPICS for word in f"{TOPICS[topic]} {SYNONYMS[topic]}".split()]
    assert agreement(np.repeat([0, 1, 2], 6), themes_of(encoded(dataset_of(words), tiny), 3).labels) == 1


def test_too_little_to_go_by_is_said_plainly(tmp_path):
    def folder(name, texts):
        return write_folder(tmp_path / name, {f"{number}.txt": text for number, text in enumerate(texts)})

    assert "at least 8 documents" in refusal("themes", folder("few", ["a b"] * 3))
    assert "No two documents" in refusal(
        "themes", folder("apart", ["ship", "sail", "tide", "oats", "star", "moon", "comet", "orbit"])
    )
    same = result("themes", folder("same", ["ship sail"] * 9), "--count=4")
    assert [theme["size"] for theme in same["themes"]] == [9]
    assert "too alike for more than 1 theme" in same["warnings"][0]
    assert len(DocumentMap.of(Space.of(open_dataset(tmp_path / "same"), Progress()), Progress()).rows) == 9


def test_clusters_come_largest_first_and_each_document_is_nearest_its_own_centre():
    rng = np.random.default_rng(0)
    truth = np.repeat([0, 1, 2, 3], [200, 90, 30, 10])
    vectors = unit_rows(np.eye(8)[truth] + rng.normal(0, 0.1, (330, 8)))
    assert np.array_equal(cluster(vectors, 4, Progress()), truth)


def test_equal_names_merge_and_a_renaming_keeps_to_its_own_themes(space):
    found = Themes.find(space, 6, Progress())
    first, second, third = found.names[:3]
    renamings = [Renaming(found.key, first, "War"), Renaming(found.key, third, "war"), Renaming("other", second, "X")]
    merged = found.renamed(renamings)
    assert merged.names == ("War", second, *found.names[3:])
    assert merged.themes[0].parts == (first, third)
    assert np.array_equal(merged.labels == 0, np.isin(found.labels, [0, 2]))
    members = space.vectors[merged.labels == 0]
    assert merged.typical(0)[0] == np.flatnonzero(merged.labels == 0)[np.argmax(members @ members.mean(axis=0))]
    assert names_for([["a;", "b"], ["A", "B"], []]) == ["a, b", "A, B (2)", "Theme 3"]


def test_the_map_keeps_neighbours_together_and_thins_a_large_corpus(space, monkeypatch):
    monkeypatch.setattr(document_map, "MOST_MAPPED", 700)
    drawn = DocumentMap.of(space, Progress())
    vectors = space.vectors[drawn.rows]
    assert len(set(drawn.rows)) == 700
    assert 0 <= drawn.points.min() < drawn.points.max() <= 1
    assert trustworthiness(vectors, drawn.points, n_neighbors=10) > 0.85
    similarities = vectors @ vectors.T - 9 * np.eye(700)
    nearest = np.take_along_axis(similarities, neighbours(vectors, Progress()), axis=1)
    assert nearest == pytest.approx(-np.sort(-similarities)[:, : nearest.shape[1]], abs=1e-5)


def test_a_lasso_takes_what_is_inside_even_where_it_is_hollow():
    points = np.random.default_rng(0).random((500, 2))
    x, y = points.T
    ell = np.array([(0.1, 0), (0.8, 0), (0.8, 0.3), (0.3, 0.3), (0.3, 0.9), (0.1, 0.9)])
    inside = np.flatnonzero((x > 0.1) & (((x < 0.8) & (y < 0.3)) | ((x < 0.3) & (y < 0.9))))
    assert np.array_equal(DocumentMap(np.arange(500) + 7, points).within(ell), inside + 7)


def test_twenty_themes_follow_the_newsgroups(corpora):
    dataset = open_dataset(corpora("20news") / "train")
    assert agreement(dataset.corpus.targets.labels, themes_of(dataset, 20).labels) >= 0.48
