"""One made-up table with a column of labels for each task, and tables that are awkward on purpose."""

import csv
from functools import cache

import numpy as np

import loglog_gui
from tests.support import FILLER, TOPICS

PRAISE = ("awful dreadful", "poor dull", "fair plain", "good nice", "superb splendid")
COLUMNS = {"topic": "classes", "codes": "several", "some_codes": "several", "stars": "rating"}


@cache
def review_rows(count=150, seed=0):
    """Topics and stars are uneven. Every row has one of `codes` at least, and many have none of `some_codes`."""
    rng, rows = np.random.default_rng(seed), []
    for _ in range(count):
        topic = str(rng.choice(list(TOPICS), p=[0.6, 0.25, 0.15]))
        codes = sorted({topic, *(code for code in TOPICS if rng.random() < 0.15)})
        stars = int(rng.choice(5, p=[0.12, 0.1, 0.13, 0.25, 0.4]))
        words = [*rng.choice(FILLER, 8), *rng.choice(" ".join(TOPICS.values()).split(), 2)]
        words += [rng.choice(TOPICS[code].split()) for code in (topic, *codes)]
        words += [rng.choice(PRAISE[np.clip(stars + rng.integers(-1, 2), 0, 4)].split()) for _ in range(2)]
        some = "; ".join(code for code in codes if code != "farm") or "none"
        labels = {"topic": topic, "codes": "; ".join(codes), "some_codes": some, "stars": str(stars + 1)}
        rows.append({"text": " ".join(words), **labels})
    return tuple(rows)


NEW_TEXTS = [*(row["text"] for row in review_rows(60, seed=9)), "unheard of", "zzz"]


def write_rows(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return path


def column_flags(column):
    return ["--text-column", "text", "--label-column", column, "--task", COLUMNS[column]]


def goal_flags(goal):
    return [f"--{key}" if value is True else f"--{key}={value}" for key, value in goal.items()]


def corpus_of(path, column, **more):
    return loglog_gui.load_corpus(path, text_column="text", label_column=column, task=COLUMNS[column], **more)


def _awkward(task, train, test=(), find="", **settings):
    return task, list(train), list(test), find, settings


# The task, the labels of the training rows and of any test rows, the class to find, and other settings.
AWKWARD = {
    "two documents": _awkward("classes", "ab", find="b"),
    "one example of the class sought": _awkward("classes", "aaaaaaab", find="b"),
    "one example among three classes": _awkward("classes", "aaaabbbbc", find="c"),
    "a class only in the test set": _awkward("classes", "aaaabbbb", "abcc", find="c"),
    "none of the class in the test set": _awkward("classes", "aaaabbbb", "aa", find="b"),
    "one class in training": _awkward("classes", "aaaa", "ab", find="b"),
    "a group for each class": _awkward("classes", "aaaabbbb", find="b", group="label"),
    "classes, mostly unlabelled": _awkward("classes", [*"aabb", *[""] * 30], find="b"),
    "one code only": _awkward("several", ["a", "none"] * 4, find="a"),
    "a code that every document has": _awkward("several", ["a", "a; b", "a; c"] * 3, find="a"),
    "the same codes throughout": _awkward("several", ["a; b"] * 6, find="a"),
    "a code only in the test set": _awkward("several", ["a", "b", "a; b"] * 3, ["c", "a; c", "b"], find="c"),
    "no code in the test set": _awkward("several", ["a", "b", "none"] * 3, ["none"] * 3, find="a"),
    "one document with a code": _awkward("several", ["a; b", *["none"] * 7], find="b"),
    "no code at all": _awkward("several", ["none"] * 6, find="a"),
    "codes in groups": _awkward("several", ["a", "b", "a; b", "none"] * 3, find="b", group="group"),
    "codes, mostly unlabelled": _awkward("several", ["a", "b", "a; b", *[""] * 30], find="b"),
    "two steps": _awkward("rating", "1515151"),
    "two ratings": _awkward("rating", "12"),
    "a step only in the test set": _awkward("rating", "22334433", "1355"),
    "one rating off the common step": _awkward("rating", "55555551"),
    "every rating different": _awkward("rating", ["-2", "0", "0.5", *map(str, range(1, 100, 9))]),
    "a group for each step": _awkward("rating", "111333555", group="label"),
    "ratings, mostly unlabelled": _awkward("rating", [*"1355", *[""] * 30]),
}


def awkward_flags(name, folder):
    """Writes its tables, and gives the command line's words for them."""
    task, train, test, _, settings = AWKWARD[name]

    def table(file, labels, seed):
        texts = (row["text"] for row in review_rows(len(labels), seed))
        rows = [
            {"text": f"{text} {label}x", "label": label, "group": f"g{number % 3}"}
            for number, (text, label) in enumerate(zip(texts, labels, strict=True))
        ]
        return write_rows(folder / file, rows)

    flags = [table("train.csv", train, 1), "--text-column=text", "--label-column=label", f"--task={task}"]
    flags.append("--random-labels=yes")
    return flags + goal_flags(settings | ({"test": table("test.csv", test, 2)} if test else {}))


def goals_for(name):
    find = AWKWARD[name][3]
    finding = [{"find": find}, {"find": find, "precision": 0.8, "calibrate": True}] if find else []
    return [{"calibrate": True}, {"goal": "balanced"}, *finding]
