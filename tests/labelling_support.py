"""Label books made to order."""

from loglog_gui.engine.base.progress import Progress
from loglog_gui.engine.targets.book import LabelBook
from loglog_gui.engine.targets.edits import LabelLog
from loglog_gui.engine.targets.marks import Choice
from tests.support import dataset_of, topic_files


def book_of(dataset, log=None, seed=0):
    return LabelBook(log or LabelLog(), dataset.corpus, Progress(), seed)


def give(book, labels, chosen=Choice.BY_HAND, sought=""):
    book.apply(book.giving(labels, chosen, sought))


def labels_of(book):
    return [book.sheet.label(row) for row in range(len(book.sheet))]


def pile(per_class=40, seed=0):
    """A dataset with no labels, and the true ones."""
    files = topic_files(per_class, seed)
    return dataset_of(list(files.values())), [name.partition("/")[0] for name in files]
