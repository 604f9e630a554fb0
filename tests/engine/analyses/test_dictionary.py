import csv
import fnmatch
import re

import numpy as np
import pytest
import xlsxwriter

import loglog_gui as ll
from loglog_gui.engine.analyses.dictionary.dictionary import Dictionary
from loglog_gui.engine.analyses.dictionary.reading import read_dictionary
from loglog_gui.engine.analyses.dictionary.suggestions import WordVectors, suggest
from loglog_gui.engine.analyses.dictionary.use_case import count_categories
from loglog_gui.engine.base.errors import LogLogError
from loglog_gui.engine.base.progress import Progress
from tests.support import dataset_of, lexicon_of, refusal, result, write_folder

CLEAN = ("Conflict: war, battle*, armed forces", "Money: tax, trade")


def counts(texts, typed, **settings):
    return count_categories(dataset_of(texts, **settings), Dictionary.typed(typed), Progress()).x.tolist()


def by_hand(text, patterns):
    total = 0
    for words in map(str.split, text.lower().split(". ")):
        spans = {
            (start, start + len(parts))
            for parts in map(str.split, patterns)
            for start in range(len(words) - len(parts) + 1)
            if all(map(fnmatch.fnmatchcase, words[start:], parts))
        }
        total += sum(not any(c <= a and b <= d and (a, b) != (c, d) for c, d in spans) for a, b in spans)
    return total


def test_counts_equal_a_brute_force_count():
    rng = np.random.default_rng(0)

    def word(letters):
        return "".join(rng.choice(list(letters), rng.integers(2, 4)))

    def sentence():
        return " ".join(word("abc") for _ in range(rng.integers(1, 9))).capitalize()

    texts = [". ".join(sentence() for _ in range(rng.integers(4))) for _ in range(60)]
    lists = [[" ".join(word("abc*?") for _ in range(rng.integers(1, 4))) for _ in range(5)] for _ in range(25)]
    lists = [[pattern for pattern in each if pattern != "*"] for each in lists]
    found = counts(texts, "\n".join(f"c{n}: {', '.join(each)}" for n, each in enumerate(lists)))
    assert found == [[by_hand(text, each) for text in texts] for each in lists]
    assert np.count_nonzero(found) > 300


@pytest.mark.parametrize(
    ("text", "typed", "settings", "expected"),
    [
        ("New York is not York. New. York", "c: new york, YORK", {}, 3),
        ("An e-mail on well-being costs 1,000", "c: e-mail, well-be*, 1,000", {}, 3),
        ("very good, very bad, very odd", "c: very good|bad", {}, 2),
        ("walks and walked", "c: walking", {"stem": "english"}, 2),
        ("the end of the war", "c: the, end of", {"stop_list": "english"}, 3),
        ("Häuser und Cafés", "c: hauser, cafe*", {"strip_accents": True}, 2),
        ("我们喜欢北京。北方很冷", "c: 北京, 北方*", {}, 2),
    ],
)
def test_patterns_are_read_as_the_text_is(text, typed, settings, expected):
    assert counts([text], typed, **settings) == [[expected]]


FILES = {
    "plain.csv": "category,word\nConflict,war\nConflict,battle*\nConflict,armed forces\nMoney,tax\nMoney,trade\n",
    "turned.csv": "My list\n\nTerm;CATEGORY\nwar;Conflict\n\nbattle*; conflict.\narmed  forces;Conflict"
    "\ntax;Money\ntrade;Money",
    "headless.tsv": "war\tConflict\nbattle*\tConflict\narmed forces\tConflict\ntax\tMoney\ntrade\tMoney\n",
    "once.csv": "Category,Words\nConflict,war\n,battle*\n,armed forces\nMoney,tax\n,trade\n",
    "lists.csv": 'Conflict,"war\nbattle*; armed forces"\nMoney,"tax,trade"\n',
    "wide.csv": "Conflict,Money\nwar,tax\nbattle*,trade\narmed forces,\n",
    "marked.csv": "Word,Conflict,Money\nwar,X,\nbattle*,X,\narmed forces,X,\ntax,,X\ntrade,,X\n",
    "pairs.csv": "word,emotion,holds\nwar,Conflict,1\nwar,Money,0\nbattle*,Conflict,1\narmed forces,Conflict,1\n"
    "tax,Money,1\ntrade,Money,1\n",
    "typed.txt": "Conflict: war, battle*,\n  armed forces\n\nMoney: tax, trade",
    "liwc.dic": "\ufeff%\r\n01\tConflict\r\n\t2\tMoney\r\n%\r\nwar\t01\r\nbattle*\t1\r\narmed forces\t1"
    "\r\ntax\t(1 2)1/2\r\ntrade 2",
}


@pytest.mark.parametrize("name", FILES)
def test_a_list_as_people_save_it(tmp_path, name):
    assert read_dictionary(write_folder(tmp_path, {name: FILES[name]}) / name, Progress()).lines == CLEAN


def test_a_workbook_and_a_bare_list(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "d.xlsx") as book:
        sheet = book.add_worksheet()
        for row, line in enumerate(FILES["plain.csv"].splitlines()):
            sheet.write_row(row + 2, 1, line.split(","))
    assert read_dictionary(tmp_path / "d.xlsx", Progress()).lines == CLEAN
    write_folder(tmp_path, {"Money.txt": "tax\ntrade\n"})
    assert read_dictionary(tmp_path / "Money.txt", Progress()).lines == CLEAN[1:]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("d.csv", "north,ship\nsouth,wheat\neast,star\n", "not clear which"),
        ("d.dic", "%\n1\tA\n%\nwar\t7\n", "category 7"),
        ("d.csv", "category,word\n", "holds no words"),
    ],
)
def test_what_is_unclear_is_refused(topics, tmp_path, name, content, cause):
    assert cause in refusal("dictionary", topics, write_folder(tmp_path, {name: content}) / name)
    with pytest.raises(LogLogError, match="has no name"):
        Dictionary.typed("war, peace")


def test_the_command_and_the_api(topics, tmp_path):
    path = write_folder(tmp_path, {"d.csv": "category,word\nsea,ship\nsea,harb*\nodd,:-)\n"}) / "d.csv"
    printed = result("dictionary", topics, path, "--by", "class", "-o", tmp_path / "out.csv")
    called = ll.dictionary(ll.load_corpus(topics), {"sea": ["ship", "harb*"], "odd": ":-)"}, by="class")
    assert printed == {"categories": called.categories, "warnings": called.warnings}
    assert "“:-)”" in printed["warnings"][0]
    texts = {each.relative_to(topics).as_posix(): each.read_text().lower() for each in topics.rglob("*.txt")}
    hits = {name: len(re.findall(r"\b(?:ship|harb\w*)\b", text)) for name, text in texts.items()}
    rows = csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    assert {row["document"]: int(row["sea"]) for row in rows} == hits
    [trend] = [
        each for each in result("trend", topics, "--by=class", "--words=ship|harb*")["points"] if each["value"] == "sea"
    ]
    for each in printed["categories"][:4]:
        own = [name for name in texts if name.startswith(each["group"] or "")]
        assert each["count"] == sum(map(hits.get, own))
        assert each["per_million"] == pytest.approx(1e6 * each["count"] / sum(len(texts[name].split()) for name in own))
        assert each["low"] < each["per_million"] < each["high"]
        assert each["group"] != "sea" or (each["low"], each["high"]) == (trend["low"], trend["high"])
    assert [each["group"] for each in printed["categories"][:4]] == [None, "farm", "sea", "sky"]


def test_further_words_come_from_the_same_subject(sample):
    [category] = Dictionary.typed("Health: medicare, hospital*, doctors").categories
    words = suggest(WordVectors.of(lexicon_of(sample), Progress()), category, Progress())
    assert {"medical", "medicaid"} <= {word.lower() for word in words[:15]}
    assert not {"medicare", "hospitals"} & {word.lower() for word in words}
