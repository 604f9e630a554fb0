"""A table of posts, and windows on it that have no screen."""

import csv

from loglog_gui.engine.corpus.settings import ImportSettings, Source
from tests.support import topic_files

TRUTH = {text: name.partition("/")[0] for name, text in topic_files(20).items()}
TEXT_ALONE = ImportSettings(text_column="text", label_column="none")


def write_posts(path, texts=TRUTH):
    path.parent.mkdir(exist_ok=True)
    with path.open("w", newline="", encoding="utf-8") as file:
        rows = ((text, f"p{len(text)}-{text[:9]}", "ab"[len(text) % 2]) for text in texts)
        csv.writer(file).writerows([("text", "id", "wave"), *rows])
    return path


class Desk:
    def __init__(self, start, host):
        self.start, self.host = start, host

    def open(self, path, reading=TEXT_ALONE):
        work = self.start()
        if path.suffix == ".llproj":
            work.project.open(path, lambda go_on: go_on())
        else:
            work.session.open(Source(str(path), reading=reading))
        self.host.settle()
        return work

    def give(self, work, rows, name):
        for row in rows:
            work.labels.give({row: name})
        self.host.settle()
        return work

    def save(self, work, path):
        work.jobs.saves.start(work.project.output("study"), path)
        self.host.settle()
        assert not work.jobs.saves.failures
        return work

    def listed(self, work):
        lines = []
        work.earlier.list_all(lines.extend)
        self.host.settle()
        return lines


def shown(work):
    snapshot = work.labels.snapshot
    return {row: snapshot.label(row) for row in range(len(snapshot)) if snapshot.label(row)}
