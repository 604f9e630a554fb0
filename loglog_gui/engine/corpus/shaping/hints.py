"""How a corpus without two classes could come by them."""

from collections import Counter

from ...base.values import key_of
from ...base.wording import listed, opening
from ..fields import RECORD_SIGN, name_parts, without_passage_number
from ..report import Fix
from .targets import ShapedCorpus

FIRST_PART = "name:1"
MOST_FILES = 5000
MOST_OFFERED = 3
MOST_CLASSES = 200


def classes_in_names(corpus: ShapedCorpus) -> list[str]:
    """The first parts of names such as Author_Title, if the corpus has no classes and those look like some."""
    if len(corpus.targets.classes) > 1 or corpus.documents.table_columns:
        return []
    ids = corpus.documents.ids
    names = (without_passage_number(each.partition(RECORD_SIGN)[0]) for each in ids[:: len(ids) // MOST_FILES + 1])
    files = list(map(name_parts, dict.fromkeys(names)))
    firsts = [parts[0].strip() for parts in files if len(parts) > 1 and parts[0][:1].isalpha()]
    sizes = Counter(map(key_of, firsts))
    recurring = sum(size for size in sizes.values() if size > 1)
    if len(firsts) < 0.8 * len(files) or not 2 <= len(sizes) <= MOST_CLASSES or 2 * recurring < len(firsts):
        return []
    return sorted({key_of(first): first for first in firsts}.values())


def class_offers(corpus: ShapedCorpus) -> list[Fix]:
    """For a corpus that needs classes."""
    if len(corpus.targets.classes) > 1:
        return []
    if classes_in_names(corpus):
        return [Fix("Use them as classes", (("class_from", FIRST_PART),))]
    likely = corpus.documents.columns.likely[:MOST_OFFERED]
    return [Fix(f"Use “{opening(name, 24)}”", (("class_from", name),)) for name in likely]


def way_to_classes(corpus: ShapedCorpus) -> str:
    if names := classes_in_names(corpus):
        return f"The file names begin with {listed(names, 3)}: take the classes from those (--class-from {FIRST_PART})."
    if not corpus.documents.table_columns:
        return "Label some documents on the Label page, or put each class's in a sub-folder of its own."
    if corpus.targets.classes:
        return "Label some rows of another class on the Label page, or choose another label column (--label-column)."
    likely = corpus.documents.columns.likely[:MOST_OFFERED]
    such_as = f", such as {listed(likely)}" if likely else ""
    return f"Label some rows on the Label page, or choose the column that has the labels{such_as} (--label-column)."
