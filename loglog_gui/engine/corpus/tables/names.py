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
# Words in the name of a column of few values, which then comes before any other such.
CLASS_WORDS = frozenset(("label", "labels", "class", "category", "sentiment", "klasse", "kategorie", "folder"))
# Weaker signs, which count only for a column that is partly filled: a word in its name, or the whole name.
LABEL_WORDS = frozenset(("label", "labels", "labelled", "labeled", "sentiment", "annotation", "coding"))
CODE_NAMES = ("code", "codes", "coded", "tag", "theme", "decision", "include", "included", "relevant")
# Words in the name of a column that holds several codes, or a rating.
CODE_WORDS = frozenset(("codes", "tags", "themes", "topics", "categories", "aspects", "labels"))
RATING_WORDS = frozenset(("rating", "ratings", "star", "stars", "score", "grade", "satisfaction", "bewertung"))
# Words in the name of a column that a model filled in; the latter only beside a word for a label.
MODEL_WORDS = frozenset(
    ("predicted", "prediction", "predictions", "pred", "preds", "gpt", "chatgpt", "openai", "llm", "chatbot")
)
NO_LABEL_WORDS = frozenset(
    ("score", "confidence", "probability", "prob", "proba", "reason", "reasoning", "explanation")
)
MACHINE_WORDS = frozenset(
    {"model", "machine", "ai", "ml", "auto", "automatic"}
    | {"claude", "gemini", "llama", "mistral", "bert", "roberta", "vader"}
)
DATE_WORDS = frozenset(("date", "year", "day", "time", "datum", "jahr", "année", "fecha", "año"))
# Words in the name of a column that may belong with the text.
COMPANION_WORDS = frozenset(
    ("title", "headline", "heading", "subject", "summary", "abstract", "titel", "titre", "título", "titolo", "betreff")
)
GROUP_NAMES = ("group", "fold", "gruppe", "groupe", "grupo")
FILE_NAMES = ("file", "filename", "file name", "file_name", "path", "datei", "fichier", "archivo")
OTHER_NAMES = ("id", "file", "filename", "file name", "name", "title", "date", "year", "author")
KNOWN_NAMES = frozenset((*TEXT_NAMES, *LABEL_NAMES, *GROUP_NAMES, *OTHER_NAMES))


def words_of(name: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]+", key_of(name)))


def last_word_of(name: str) -> str:
    """Of review_text, reviewText or review.text."""
    return key_of("".join(re.findall(r"[A-Z]?[^\W\d_A-Z]+|[A-Z]+(?![a-z])", name)[-1:]))


def names_a_models_labels(name: str) -> bool:
    """Such as predicted, gpt4_label or modelLabel; but not “model” alone, which may be a car's."""
    words = words_of(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)) | words_of(name)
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
