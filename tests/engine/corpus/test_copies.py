"""Which documents are not independent: near copies, threads, and a column that lies within the classes."""

import csv
from itertools import combinations
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.sparse.csgraph import connected_components

from loglog_gui.engine.corpus.shaping.folds import unit_ids_of
from tests.support import dataset_of, open_dataset, result


def prose(rng, words):
    return " ".join(f"w{word}" for word in rng.integers(0, 5000, words))


def targets_of(*texts, others=60):
    rng = np.random.default_rng(1)
    return dataset_of([*texts, *(prose(rng, 20) for _ in range(others))]).corpus.targets


def runs_of(text):
    words = text.split()
    return set(zip(words, words[1:], words[2:], words[3:], strict=False))


def test_sketches_find_what_comparing_every_pair_finds():
    rng = np.random.default_rng(0)
    texts = [prose(rng, rng.integers(20, 400)) for _ in range(150)]
    for text in texts[:100]:
        words = text.split()
        for place in rng.integers(len(words), size=round(len(words) * rng.choice([0.005, 0.01, 0.3, 0.5]))):
            words[place] = f"x{rng.integers(10**6)}"
        texts.append(" ".join(words))
    copies, runs = dataset_of(texts).corpus.targets.copies, list(map(runs_of, texts))
    found = {True: [], False: []}
    for one, other in combinations(range(len(texts)), 2):
        jaccard = len(runs[one] & runs[other]) / len(runs[one] | runs[other])
        if not 0.4 < jaccard < 0.9:
            found[jaccard > 0.5].append(copies[one] == copies[other])
    assert len(found[True]) > 25
    assert all(found[True])
    assert not any(found[False])


POST = "The ferry to Åland left two hours late again and nobody on the crew would tell us why"


@pytest.mark.parametrize(
    "copy",
    [
        f"RT @some_one: {POST} https://t.co/a1B2",
        POST.upper() + "!!",
        POST.replace(" ", "\u00a0 ", 3),
        f"“{POST}”",
        POST[:-12] + "…",
    ],
)
def test_a_copy_as_people_make_them(copy):
    assert targets_of(POST, copy.replace("ÅLAND", "Åland")).copies[:3].tolist() == [0, 0, 2]


def test_text_without_spaces():
    text = "今天的渡轮又晚点了两个小时，船员没有人告诉我们原因，大家都很生气"
    assert targets_of(text, f"{text}。转发", text[::-1]).copies[:3].tolist() == [0, 0, 2]


def test_a_reply_that_quotes_is_related_but_no_copy():
    rng = np.random.default_rng(0)
    first, quoted = prose(rng, 60), prose(rng, 60)
    targets = targets_of(f"{first} {quoted}", f"> {quoted}\n{prose(rng, 80)}")
    assert (targets.copies[1], targets.related[1]) == (1, 0)


def test_short_texts_from_one_template_and_texts_with_one_footer_stay_apart():
    rng = np.random.default_rng(0)
    questions = [f"How do I {verb} my new {thing}?" for verb in ("use", "block", "get") for thing in ("card", "pin")]
    footer = prose(rng, 30)
    targets = targets_of(*questions, *(f"{prose(rng, 40)} {footer}" for _ in range(40)))
    assert len(set(targets.related)) == len(targets)


def test_replies_stay_with_their_thread_unless_the_user_says_otherwise(tmp_path):
    rng = np.random.default_rng(0)
    subjects = ["Tides", "Re: tides", "AW: Re: Tides", "Comets", "Hello", "Hello", *(f"Topic {n}" for n in range(30))]
    mails = [f"From: a@b.example\nSubject: {subject}\n\n{prose(rng, 20)}" for subject in subjects]
    targets = dataset_of(mails, ["a", "b"] * 18).corpus.targets
    assert (targets.group_name, unit_ids_of(targets, np.arange(6)).tolist()) == ("thread", [0, 0, 0, 1, 2, 3])


def write_excerpts(path, books):
    """Each book has names of its own, and nothing else tells the authors apart."""
    rng = np.random.default_rng(0)
    with path.open("w", newline="") as file:
        rows = [
            (f"hero{book} place{book} {prose(rng, 12)}", "AB"[book % 2], f"Book {book}", rng.integers(9))
            for book in range(books)
            for _ in range(20)
        ]
        csv.writer(file).writerows([("text", "author", "book", "chapter"), *rows])
    return path


def compared(path, *flags):
    return result("compare", path, "--label-column", "author", "--models", "svm", *flags)


def test_a_column_within_the_classes_keeps_its_documents_together(tmp_path):
    path = write_excerpts(tmp_path / "t.csv", 10)
    by_default, apart = compared(path), compared(path, "--group", "none")
    assert by_default["evaluation"].endswith("grouped by book")
    assert by_default["results"][0]["accuracy_low"] < 0.5 < 0.95 < apart["results"][0]["accuracy"]


def test_with_too_few_books_the_score_says_what_it_is_of(tmp_path):
    assert "only within the same values of “book”" in compared(write_excerpts(tmp_path / "t.csv", 4))["evaluation"]


@pytest.mark.parametrize(("name", "value"), [("stars", "{}"), ("subcategory", "kind {}")])
def test_a_finer_label_is_no_group(name, value, tmp_path):
    rng = np.random.default_rng(0)
    rows = [f"{prose(rng, 9)},{'ab'[row % 2]},{value.format(row % 8)}" for row in range(80)]
    (tmp_path / "t.csv").write_text("\n".join([f"text,label,{name}", *rows]))
    assert open_dataset(tmp_path / "t.csv").corpus.targets.group_name == ""


def test_a_few_links_do_not_make_all_the_groups_one():
    rng = np.random.default_rng(0)
    signatures = [prose(rng, 30) for _ in range(300)]
    texts = [f"{prose(rng, 30)} {signatures[(row + 1) // 2 % 300]}" for row in range(600)]
    threads = dataset_of(texts, groups=np.arange(600) // 2).corpus.targets
    assert 2 < np.bincount(unit_ids_of(threads, np.arange(600))).max() <= 20
    texts[::100] = [f"@airline{number} thanks" for number in range(6)]
    airlines = dataset_of(texts, groups=np.arange(600) // 100).corpus.targets
    assert unit_ids_of(airlines, np.arange(600)).max() == 5


@pytest.mark.parametrize("kinds", [20, 150, 200, 3000])
def test_units_are_the_components_that_scipy_finds(kinds):
    rng = np.random.default_rng(kinds)
    chain = rng.permutation(300)
    rows = np.sort(rng.choice(300, 295, replace=False))
    for groups, related in (rng.integers(0, kinds, (2, 300)), (chain // 2, (chain + 1) // 2)):
        is_joined = (groups[:, None] == groups) | (related[:, None] == related)
        expected = connected_components(is_joined[np.ix_(rows, rows)], directed=False)[1]
        assert unit_ids_of(SimpleNamespace(groups=groups, related=related), rows).tolist() == expected.tolist()
