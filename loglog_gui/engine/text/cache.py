"""A large corpus's tokens and counts, from the cache if they are there and otherwise into it."""

import regex

from ..base.progress import Progress
from ..corpus.documents import Documents
from ..runtime import corpus_cache
from ..runtime.corpus_cache import Entry
from ..runtime.sparse import of_arrays
from .counts import Counts, WordStream, count
from .lemmas import lemmatiser_version
from .normalising import stemmer_version
from .preprocessing import segmenter_version
from .settings import TextSettings
from .tokens import TokenStream, tokenise

REVISION = 2  # part of each key: raise it when the same text and settings would give other tokens or words


def _is_large(documents: Documents) -> bool:
    return documents.text_bytes >= corpus_cache.LEAST_TEXT_BYTES


def _key(documents: Documents, settings: TextSettings) -> tuple[object, ...]:
    tools = stemmer_version(settings), segmenter_version(settings), lemmatiser_version(settings)
    return documents.digest, settings, (REVISION, regex.__version__, *tools)


def tokens_of(documents: Documents, settings: TextSettings, progress: Progress) -> TokenStream:
    if not _is_large(documents):
        return tokenise(documents.texts, settings, progress)
    key = "tokens", _key(documents, settings.for_tokens)

    def read(entry: Entry) -> TokenStream:
        tokens = TokenStream(entry.strings("forms"), *map(entry.array, ("ids", "starts", "stops")))
        vars(tokens)["frequencies"] = entry.array("frequencies")
        return tokens

    def write(entry: Entry) -> None:
        entry.put_strings("forms", tokens.forms)
        entry.put_arrays(ids=tokens.ids, starts=tokens.starts, stops=tokens.stops, frequencies=tokens.frequencies)

    if found := corpus_cache.fetch(key, read, progress):
        return found
    tokens = tokenise(documents.texts, settings, progress)
    corpus_cache.put(key, tokens.ids.nbytes, write, progress)
    return tokens


def counts_of(documents: Documents, tokens: TokenStream, settings: TextSettings, progress: Progress) -> Counts:
    if not _is_large(documents):
        return count(WordStream.of(tokens, settings, progress), settings.ngrams, progress)
    key = "counts", _key(documents, settings.for_words), settings.ngrams

    def read(entry: Entry) -> Counts:
        stream = WordStream(tokens, entry.strings("words"), entry.array("word_of_form"), settings)
        prefixes, endings = entry.array("prefixes"), entry.array("endings")
        data, indices, indptr = map(entry.array, ("data", "indices", "indptr"))
        return Counts(of_arrays(data, indices, indptr, len(stream.words) + len(endings)), stream, prefixes, endings)

    def write(entry: Entry) -> None:
        entry.put_strings("words", counts.stream.words)
        entry.put_arrays(word_of_form=counts.stream.word_of_form, prefixes=counts.prefixes, endings=counts.endings)
        entry.put_arrays(data=counts.matrix.data, indices=counts.matrix.indices, indptr=counts.matrix.indptr)

    if found := corpus_cache.fetch(key, read, progress):
        return found
    counts = count(WordStream.of(tokens, settings, progress), settings.ngrams, progress)
    corpus_cache.put(key, counts.matrix.data.nbytes + counts.matrix.indices.nbytes, write, progress)
    return counts
