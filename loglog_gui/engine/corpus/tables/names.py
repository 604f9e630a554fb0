"""What people call their columns and sheets."""

import re
from collections.abc import Sequence

from ...base.errors import LogLogError
from ...base.settings import comma_list
from ...base.values import key_of
from ...base.wording import listed

# In lower case, the likeliest first.
TEXT_NAMES = (
    *("text", "content", "body", "message", "review", "tweet", "comment", "sentence", "document", "abstract"),
    *("texts", "texte", "texto", "testo", "inhalt"),
)
LABEL_NAMES = (
    *("label", "class", "category", "target", "sentiment", "topic", "genre", "labels"),
    *("klasse", "kategorie", "classe", "catégorie", "étiquette", "categoría", "etiqueta"),
)
TEXT_WORDS = frozenset(
    ("text", "body", "content", "message", "review", "tweet", "comment", "abstract")
)  # at a name's end
# Words in the name of a column of few values that make it one of labels, unless one of the latter is there too.
CLASS_WORDS = frozenset(("label", "labels", "class", "category", "sentiment", "klasse", "kategorie", "folder"))
ASIDE_WORDS = frozenset(
    {"confidence", "probability", "prob", "proba", "reason", "reasoning", "explanation", "count", "number", "total"}
    | {"id", "ids", "by", "date", "time", "url", "size", "note", "notes", "comment", "comments", "source"}
)
# A word in the name, or the whole name, of a column that someone has filled in.
LABEL_WORDS = frozenset(("label", "labels", "labelled", "labeled", "sentiment", "annotation", "coding"))
DECISION_WORDS = frozenset(("decision", "include", "included", "inclusion", "relevant", "relevance", "screening"))
CODE_NAMES = ("code", "codes", "coded", "tag", "theme", "intent", "polarity", "stance", "emotion", *DECISION_WORDS)
# Words in the name of a column that holds several codes, or a rating.
CODE_WORDS = frozenset(("codes", "tags", "themes", "topics", "categories", "aspects", "labels"))
RATING_WORDS = frozenset(("rating", "ratings", "star", "stars", "score", "grade", "satisfaction", "bewertung"))
# Words in the name of a column that a model filled in; the latter only beside a word for a label.
MODEL_WORDS = frozenset(
    ("predicted", "prediction", "predictions", "pred", "preds", "gpt", "chatgpt", "openai", "llm", "chatbot")
)
MACHINE_WORDS = frozenset(
    {"model", "machine", "ai", "ml", "auto", "automatic"}
    | {"claude", "gemini", "llama", "mistral", "bert", "roberta", "vader"}
)
DATE_WORDS = frozenset(
    {"date", "year", "day", "time", "datum", "jahr", "année", "fecha", "año"}
    | {"timestamp", "datetime", "created", "posted", "published", "sent", "submitted", "updated", "utc", "epoch"}
)
# Words in the name of a column that says who or where, and is no text however long.
WHO_WORDS = frozenset(
    {"id", "author", "authors", "name", "names", "username", "email", "mail", "address", "addresses", "url", "link"}
    | {"affiliation", "affiliations", "institution", "doi", "consent", "autor", "autoren", "auteur", "adresse"}
)
# What bibliographic databases and reference managers call their columns, the likeliest first.
REFERENCE_NAMES = {
    "title": (
        *("title", "article title", "document title", "primary title", "item title", "paper title", "study title"),
        *("articletitle", "ti", "t1", "titel", "titre", "título", "titulo", "titolo"),
    ),
    "abstract": (
        *("abstract", "abstract note", "abstractnote", "abstract text", "abstracttext", "notes abstract", "abstracts"),
        *("ab", "n2", "zusammenfassung", "résumé", "resumen", "resumo"),
    ),
    "doi": ("doi", "item doi", "digital object identifier", "di", "do", "doi link"),
    "year": (
        *("year", "publication year", "published year", "pub year", "pubyear", "py", "jahr", "année", "año"),
        *("publication date", "pubdate", "date published", "date"),
    ),
    "authors": ("authors", "author", "author names", "au"),
    "journal": ("journal", "source title", "publication title", "journal book", "journal title", "so", "pmid"),
}
# Words in the name of a column that may belong with the text.
COMPANION_WORDS = frozenset(
    ("title", "headline", "heading", "subject", "summary", "abstract", "titel", "titre", "título", "titolo", "betreff")
)
GROUP_NAMES = ("group", "fold", "gruppe", "groupe", "grupo")
FILE_NAMES = ("file", "filename", "file name", "file_name", "path", "datei", "fichier", "archivo")
OTHER_NAMES = ("id", "file", "filename", "file name", "name", "title", "date", "year", "author")
KNOWN_NAMES = frozenset((*TEXT_NAMES, *LABEL_NAMES, *GROUP_NAMES, *OTHER_NAMES, "doi", "authors", "article title"))


def spaced(name: str) -> str:
    """The same for Abstract Note, abstract_note and abstractNote."""
    return " ".join(re.findall(r"[^\W_]+", key_of(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))))


def reference_columns(names: Sequence[str]) -> dict[str, int]:
    """Each column of `REFERENCE_NAMES` that the table has."""
    columns = {spaced(name): column for column, name in reversed(list(enumerate(names)))}
    found = {role: [columns[name] for name in usual if name in columns] for role, usual in REFERENCE_NAMES.items()}
    return {role: own[0] for role, own in found.items() if own}


def names_dates(name: str) -> bool:
    return bool(words_of(spaced(name)) & DATE_WORDS)


def words_of(name: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]+", key_of(name)))


def last_word_of(name: str) -> str:
    """Of review_text, reviewText or review.text."""
    return key_of("".join(re.findall(r"[A-Z]?[^\W\d_A-Z]+|[A-Z]+(?![a-z])", name)[-1:]))


def names_a_models_labels(name: str) -> bool:
    """Such as predicted, gpt4_label or modelLabel; but not “model” alone, which may be a car's."""
    words = words_of(spaced(name)) | words_of(name)
    return bool(words & MODEL_WORDS or (words & MACHINE_WORDS and words & (CLASS_WORDS | {"code", "codes", "guess"})))


def names_labels(name: str) -> bool:
    """Then it is another way to class the documents, and not where they come from."""
    words = words_of(name)
    finer = {"intent", "reason", "subcategory", "subtopic", "type", "code", "tag", "theme", "grade"}
    return bool(words & {*LABEL_NAMES, *CLASS_WORDS, *CODE_WORDS, *RATING_WORDS, *finer}) or names_a_models_labels(name)


def hints_at_labels(name: str) -> bool:
    return bool(words_of(name) & LABEL_WORDS) or key_of(name) in CODE_NAMES


def position_of(wanted: str, names: Sequence[str], noun: str) -> int:
    """Of the column or sheet with this name or, failing that, this number."""
    by_number = {str(index + 1): index for index in range(len(names))}
    by_name = {key_of(name): index for index, name in enumerate(names)}
    known = by_number | by_name
    if key_of(wanted) not in known:
        raise LogLogError(f"There is no {noun} “{wanted}”. The {noun}s are: {listed(names, 12)}.")
    return known[key_of(wanted)]


def listed_columns(wanted: str, names: Sequence[str]) -> tuple[str, ...]:
    """The names or numbers in a list parted by commas, unless one column has that very name."""
    return (wanted,) if key_of(wanted) in map(key_of, names) else comma_list(wanted) or (wanted,)


def positions_of(wanted: str, names: Sequence[str]) -> tuple[int, ...]:
    positions = tuple(position_of(each, names, "column") for each in listed_columns(wanted, names))
    if repeated := [names[position] for position in positions if positions.count(position) > 1]:
        raise LogLogError(f"“{wanted}” names the column “{repeated[0]}” twice.")
    return positions
