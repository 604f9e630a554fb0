"""Dictionaries, keywords and the concordance's marks, with real clicks."""

import csv
import re

import numpy as np
import pytest

from loglog_gui.ui.words.dictionary_dialog import DictionaryDialog
from tests.support import result, topic_files, write_folder


def uses(topics, pattern):
    return sum(len(re.findall(rf"\b(?:{pattern})\b", each.read_text().lower())) for each in topics.rglob("*.txt"))


@pytest.mark.slow
def test_from_a_word_list_to_a_figure_an_export_and_a_project(opened, topics, tmp_path):
    write_folder(tmp_path, {"list.csv": "Sea,ship\nSea,harb*\nSky,star\nSky,comet\n"})
    page = opened.page("words")
    opened.click("Dictionary…")
    opened.click("Import…")
    opened.name_file(tmp_path / "list.csv")
    assert opened.cells(page.list.categories, "count") == [uses(topics, r"ship|harb\w*"), uses(topics, "star|comet")]
    assert page.distribution.title.text() == "Sea"
    assert set(page.distribution.plot.profile.curves) == {"loglog", "unigram"}
    assert opened.cells(opened.tab(page, "Trends").figures, "word") == ["Sea"] * 3 + ["Sky"] * 3
    opened.pick(page.list.categories, 1)
    assert len(opened.tab(page, "Concordance").lines.hits) == uses(topics, "star|comet")

    opened.click("Dictionary…")
    [dialog] = opened.window.findChildren(DictionaryDialog)
    further = dialog.suggested.item(0).text().lower()
    opened.pick(dialog.suggested, 0)
    opened.click("Export documents by categories…")
    opened.name_file(tmp_path / "by")
    rows = csv.DictReader((tmp_path / "by.csv").read_text("utf-8-sig").splitlines())
    total = uses(topics, rf"ship|harb\w*|{further}")
    assert sum(int(row["Sea"]) for row in rows) == total > uses(topics, r"ship|harb\w*")

    opened.click("Add a word")
    opened.shortcut("Ctrl+S")
    opened.name_file(tmp_path / "work")
    assert result("dictionary", tmp_path / "work.llproj")["categories"][0]["count"] == total
    opened.drop(topics)
    assert not opened.page("words").list.categories.isVisible()
    opened.drop(tmp_path / "work.llproj")
    assert opened.cells(opened.page("words").list.categories, "count")[0] == total
    assert page.distribution.title.text() == "Sea"
    assert opened.window.commands["categories"].isEnabled()
    assert [each.whole.name for each in opened.window.workspace.words.pinned_profiles] == ["Sky"]


def test_with_random_labels_it_says_that_nothing_differs_and_the_rest_is_a_click_away(user, tmp_path):
    texts = np.random.default_rng(0).permutation(list(topic_files(12).values()))
    user.drop(write_folder(tmp_path / "c", {f"{2001 + n % 2}/{n}.txt": text for n, text in enumerate(texts)}))
    page = user.page("words")
    trends = user.tab(page, "Trends")
    assert not trends.changes.isVisible()
    user.click("All words")
    assert len(trends.changes.table.rows) > 50
    keywords = user.tab(page, "Keywords")
    user.click("Those of “2001”")
    assert not keywords.plot.isVisible()
    assert user.cells(page.list.view, "word")[0].lower() == "the"
    user.click("Show the largest differences anyway")
    assert keywords.plot.isVisible()
    assert all(bar.text.endswith("maybe by chance") for bar in keywords.plot.bars)


@pytest.mark.slow
def test_a_second_corpus_brings_its_own_words_and_outlasts_a_change_of_settings(opened, tmp_path):
    other = write_folder(tmp_path / "other", {name: f"{text} Zebra zebra." for name, text in topic_files(8, 1).items()})
    page = opened.page("words")
    keywords = opened.tab(page, "Keywords")
    opened.choose(keywords.against, "vs another corpus…")
    opened.name_file(other)
    opened.type(opened.sheet().shape.form.editors["passage_words"], "60", enter=True)
    opened.page("words")
    assert (keywords.plot.bars[-1].name.lower(), keywords.plot.bars[-1].text) == ("zebra", "never here")
    opened.click(keywords.as_table)
    opened.pick(keywords.view, len(keywords.view.table.rows) - 1, double=True)
    assert "does not occur" in page.distribution.sentence.text()


def test_the_concordance_marks_the_word_that_it_is_sorted_by_and_can_match_case(opened):
    page = opened.page("words")
    opened.type(page.list.search, "Ship", enter=True)
    lines = opened.tab(page, "Concordance").lines
    every = len(lines.hits)

    def marked(key):
        view, section = lines.view, [each.key for each in lines.view.table.columns].index(key)
        index = view.model().index(0, section)
        opened.until(index.data)
        return (view.delegates[key].span(index) or ("", None))[1], re.findall(r"\w+", index.data())

    opened.choose(lines.order, "Sort by R2")
    lines.view.set_table(lines.view.table.sorted_by("right", descending=True))
    word, words = marked("right")
    assert (word, marked("left")[0]) == (words[1], None)
    opened.sort(lines.view, "left")
    opened.sort(lines.view, "left")
    word, words = marked("left")
    assert word == words[-1]
    opened.click("Match case")
    assert len(lines.hits) < every / 5
