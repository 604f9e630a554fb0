"""What people call their columns and sheets."""

from collections.abc import Sequence

from ...base.errors import LogLogError
from ...base.wording import listed
from ..fields import key_of

# In lower case, the likeliest first.
TEXT_NAMES = (
    *("text", "content", "body", "message", "review", "tweet", "comment", "sentence", "document", "abstract"),
    *("texts", "texte", "texto", "testo", "inhalt"),
)
LABEL_NAMES = (
    *("label", "class", "category", "target", "sentiment", "topic", "genre", "labels"),
    *("klasse", "kategorie", "classe", "catégorie", "étiquette", "categoría", "etiqueta"),
)
GROUP_NAMES = ("group", "fold", "gruppe", "groupe", "grupo")
FILE_NAMES = ("file", "filename", "file name", "file_name", "path", "datei", "fichier", "archivo")
OTHER_NAMES = ("id", "file", "filename", "file name", "name", "title", "date", "year", "author")
KNOWN_NAMES = frozenset((*TEXT_NAMES, *LABEL_NAMES, *GROUP_NAMES, *OTHER_NAMES))


def position_of(wanted: str, names: Sequence[str], noun: str) -> int:
    """Of the column or sheet with this name or, failing that, this number."""
    by_number = {str(index + 1): index for index in range(len(names))}
    by_name = {key_of(name): index for index, name in enumerate(names)}
    known = by_number | by_name
    if key_of(wanted) not in known:
        raise LogLogError(f"There is no {noun} “{wanted}”. The {noun}s are: {listed(names, 12)}.")
    return known[key_of(wanted)]
