"""The corpus ten times over, one huge document, and 500 classes."""

import re
import tempfile
import time
import zlib
from pathlib import Path

from tests.benchmarks.measure import as_first_process
from tests.benchmarks.process import LOGLOG
from tests.support import open_dataset


def respellings(dataset, copy):
    """New spellings for some of the rarest words, so that the vocabulary grows as the 0.6th power of
    the text.
    """
    stream, documents = dataset.counts.stream, (dataset.counts.matrix > 0).sum(axis=0)
    rare = [word for word, number in zip(stream.words, documents, strict=True) if number <= 2]
    share = ((copy + 1) ** 0.6 - copy**0.6) * len(stream.words) / len(rare) if copy else 0
    return {word: f"{word}q{copy}" for word in rare if zlib.crc32(f"{copy}{word}".encode()) < share * 2**32}


def write_copies(dataset, folder, copies, label=None):
    corpus = dataset.corpus
    for copy in range(copies):
        new = respellings(dataset, copy)
        for row, text in enumerate(corpus.documents.texts):
            path = folder / (label(row) if label else corpus.targets.label(row)) / f"{copy}-{row}"
            path.parent.mkdir(parents=True, exist_ok=True)
            text_of_copy = (
                re.sub(r"\w+", lambda word, new=new: new.get(word[0].lower(), word[0]), text) if copy else text
            )
            path.write_text(f"{text_of_copy} copy{copy}", encoding="utf-8")
    return folder


def timed(*arguments):
    began = time.perf_counter()
    found, memory = as_first_process(*LOGLOG, *arguments, "--json")
    return time.perf_counter() - began, memory, found


def main(corpus, repeats):
    dataset = open_dataset(corpus)
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        sizes = [write_copies(dataset, root / str(copies), copies) for copies in (1, 10)]
        print("vocabulary:", *(f"{timed('inspect', folder)[2]['vocabulary']:,}" for folder in sizes))
        for command, *flags in (["fit"], ["train", "--model", "svm", "-o", root / "m.loglog"]):
            (seconds, memory, _), (more_seconds, more_memory, _) = (timed(command, folder, *flags) for folder in sizes)
            print(
                f"{command}: {seconds:.1f} s, {memory:,.0f} MB; "
                f"at ten times {more_seconds / seconds:.1f}× the time, "
                f"{more_memory / memory:.1f}× the memory",
                flush=True,
            )
        everything = "\n".join(dataset.corpus.documents.texts)
        (root / "huge.txt").write_text((everything * (10**8 // len(everything) + 1))[: 10**8], encoding="utf-8")
        print("one 100 MB document, fit: {:.1f} s, {:,.0f} MB".format(*timed("fit", root / "huge.txt")))
        many = write_copies(
            dataset,
            root / "many",
            1,
            lambda row: f"{dataset.corpus.targets.label(row)}-{row % (500 // len(dataset.corpus.targets.classes))}",
        )
        print(
            "500 classes, train svm: {:.1f} s, {:,.0f} MB".format(
                *timed("train", many, "--model", "svm", "-o", root / "m.loglog")
            )
        )
