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


def key_of(documents: Documents, settings: TextSettings) -> tuple[object, ...]:
    tools = stemmer_version(settings), segmenter_version(settings), lemmatiser_version(settings)
    return documents.digest, settings, (REVISION, regex.__version__, *tools)


def tokens_of(documents: Documents, settings: TextSettings, progress: Progress) -> TokenStream:
    def make() -> TokenStream:
        return tokenise(documents.texts, settings, progress)

    if not corpus_cache.is_large(documents.text_bytes):
        return make()
    key = "tokens", key_of(documents, settings.for_tokens)

    def read(entry: Entry) -> TokenStream:
        tokens = TokenStream(entry.strings("forms"), *map(entry.array, ("ids", "starts", "stops")))
        vars(tokens)["frequencies"] = entry.array("frequencies")
        return tokens

    def write(entry: Entry, tokens: TokenStream) -> None:
        entry.put_strings("forms", tokens.forms)
        entry.put_arrays(ids=tokens.ids, starts=tokens.starts, stops=tokens.stops, frequencies=tokens.frequencies)

    return corpus_cache.cached(key, make, read, write, lambda tokens: tokens.ids.nbytes, progress)


def counts_of(documents: Documents, tokens: TokenStream, settings: TextSettings, progress: Progress) -> Counts:
    def make() -> Counts:
        return count(WordStream.of(tokens, settings, progress), settings.ngrams, progress)

    if not corpus_cache.is_large(documents.text_bytes):
        return make()
    key = "counts", key_of(documents, settings.for_words), settings.ngrams

    def read(entry: Entry) -> Counts:
        stream = WordStream(tokens, entry.strings("words"), entry.array("word_of_form"), settings)
        prefixes, endings = entry.array("prefixes"), entry.array("endings")
        data, indices, indptr = map(entry.array, ("data", "indices", "indptr"))
        return Counts(of_arrays(data, indices, indptr, len(stream.words) + len(endings)), stream, prefixes, endings)

    def write(entry: Entry, counts: Counts) -> None:
        entry.put_strings("words", counts.stream.words)
        entry.put_arrays(word_of_form=counts.stream.word_of_form, prefixes=counts.prefixes, endings=counts.endings)
        entry.put_arrays(data=counts.matrix.data, indices=counts.matrix.indices, indptr=counts.matrix.indptr)

    return corpus_cache.cached(key, make, read, write, lambda counts: 8 * counts.matrix.nnz, progress)
