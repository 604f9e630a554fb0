"""Small corpora made to order, and the command line run in this process."""

import contextlib
import io
import json
import mmap
import pickle
import shlex
import subprocess
import sys

import numpy as np

from loglog_gui.api import Corpus
from loglog_gui.cli.main import main
from loglog_gui.engine.analyses.words.lexicon import Lexicon, Vocabulary
from loglog_gui.engine.analyses.words.profile import Subject
from loglog_gui.engine.analyses.words.query import Query
from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.corpus.builder import Collection
from loglog_gui.engine.corpus.settings import ShapeSettings, Source
from loglog_gui.engine.corpus.shaping.shaping import shape
from loglog_gui.engine.encoders.settings import EncoderSettings
from loglog_gui.engine.features.dataset import Dataset
from loglog_gui.engine.text.settings import TextSettings
from loglog_gui.engine.workflow.encode import with_encoder
from loglog_gui.engine.workflow.load import load_corpus
from loglog_gui.engine.workflow.work import Work

TOPICS = {"farm": "wheat barley plough cattle", "sea": "ship sail harbour tide", "sky": "star comet orbit moon"}
FILLER = [
    "the",
    "of",
    "and",
    *(first + second for first in "bdfgklmnprst" for second in ("an", "el", "ish", "ora", "um")),
]


def topic_files(per_class=30, seed=0):
    rng, files = np.random.default_rng(seed), {}
    every = " ".join(TOPICS.values()).split()
    for label, own in TOPICS.items():
        for number in range(per_class):
            rates = np.append(1 / np.arange(1, len(FILLER) + 1), [0.12 if w in own.split() else 0.012 for w in every])
            rates *= rng.gamma(0.8, size=len(rates))
            words = rng.choice(FILLER + every, rng.integers(20, 160), p=rates / rates.sum())
            files[f"{label}/{label}{number % 10}_{number:02}.txt"] = " ".join(words).capitalize() + "."
    return files


def write_folder(root, files):
    root.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return root


def open_dataset(source, **text):
    return Dataset.build(load_corpus(Source(str(source)), Progress()), TextSettings(**text), Progress())


def dataset_of(texts, labels=None, groups=None, tests=(), task="classes", grouped=True, **text):
    builder = Collection("made")
    for row, content in enumerate(texts):
        fields = {"group": str(groups[row])} if groups is not None else {}
        builder.add(f"d{row}", [content], labels[row] if labels is not None else "", row in tests, fields)
    return Dataset.build(
        shape(builder, ShapeSettings(group="group" if groups is not None and grouped else "", task=task), Progress()),
        TextSettings(**text),
        Progress(),
    )


def api_corpus(dataset):
    return Corpus(Work(Source(""), dataset))


def term_counts(dataset):
    names = dataset.counts.names(np.arange(dataset.counts.matrix.shape[1]))
    return [{names[term]: int(row[term]) for term in np.flatnonzero(row)} for row in dataset.counts.matrix.toarray()]


def is_mapped(array):
    while isinstance(array, np.ndarray):
        array = array.base
    return isinstance(getattr(array, "obj", array), mmap.mmap)


def arguments_of(command):
    """As this system parts a command line, without the program."""
    if sys.platform != "win32":
        return shlex.split(command)[1:]
    showing = "import json, sys; print(json.dumps(sys.argv[2:]))"
    return json.loads(subprocess.check_output(f'"{sys.executable}" -c "{showing}" {command}'))


def markup_name(name):
    """For a folder. Windows allows no angle brackets, but an entity too would be changed if it were read as markup."""
    return name.replace("<", "&lt;").replace(">", "&gt;") if sys.platform == "win32" else name


def run(*arguments):
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        code = main([str(argument) for argument in arguments])
    return code, out.getvalue(), err.getvalue()


def result(*arguments):
    code, out, err = run(*arguments, "--json")
    assert code == 0, err
    return json.loads(out)


def refusal(*arguments):
    code, out, err = run(*arguments)
    assert (code, out) == (2, "")
    assert len(err.splitlines()) == 1
    return err


def run_on_read_only_arrays(message, buffers):
    """For a spawned process, which can import this module but not a test's."""
    return pickle.loads(message, buffers=buffers)()


def encoded(dataset, encoder):
    return with_encoder(dataset, EncoderSettings(str(encoder)), Progress())


def lexicon_of(dataset, label=None):
    return Lexicon.of(Vocabulary.of(dataset), label, Progress())


def subject_of(lexicon, text, is_regex=False):
    return Subject.of_query(lexicon, Query(text, is_regex), Progress())


def authors_files(seed=0, books=3, words=2500, names=("Ash", "Birch", "Cedar")):
    """Each author has a taste of their own among sixty common words."""
    common = [f"w{number}" for number in range(60)]
    files = {}
    for name in names:
        taste = np.random.default_rng(list(name.encode())).lognormal(0, 0.5, 60) / np.arange(1, 61) ** 0.5
        for store in range(books):
            rng = np.random.default_rng([seed, store, *name.encode()])
            files[f"{name}_Book{store}.txt"] = " ".join(rng.choice(common, words, p=taste / taste.sum()))
    return files


def agree(theirs, ours):
    """Another's labels and ours, which are None for a text with no word that the model knows."""
    answered = [(their, our) for their, our in zip(theirs, ours, strict=True) if our is not None]
    return len(answered) >= max(len(ours) - 3, 1) and all(their == our for their, our in answered)
