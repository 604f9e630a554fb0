"""Finding marked documents again in a corpus whose rows may have been sorted, added or removed."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence

from ..base.progress import Progress
from ..corpus.shaping.targets import ShapedCorpus
from .annotations import Annotation, Key, key_of_row

# From the surest likeness to the least. A row's id is its number, so its other columns say more.
LIKENESSES: tuple[Callable[[Key], Hashable], ...] = (
    lambda key: key,
    lambda key: (key.text, key.fields),
    lambda key: (key.text, key.id),
    lambda key: key.text,
)


def match_rows(tiers: Sequence[Mapping[Key, Annotation]], corpus: ShapedCorpus, progress: Progress) -> dict[Key, int]:
    """Each row goes to one key at most, and only to one with the very same text. Earlier tiers choose first."""
    texts = {key.text for annotations in tiers for key in annotations}
    digests = corpus.documents.digests
    rows = progress.each(range(len(corpus) if texts else 0), "Finding your labels")
    free = {row: key_of_row(corpus, row) for row in rows if digests[row].tobytes().hex() in texts}
    copies = Counter(key.text for key in free.values())
    hidden = texts and texts.intersection(digest.tobytes().hex() for digest in corpus.left_out)
    # Those that name one document. Files have no other columns, so there only the name does.
    conclusive = LIKENESSES[: 2 if corpus.documents.table_columns else 1]
    found: dict[Key, int] = {}

    def may_be_a_copy(key: Key, annotation: Annotation, columns_hold: bool) -> bool:
        """Whether the marked document may be gone, so that a loose likeness would give its annotation to another."""
        now = copies[key.text]
        return key.text in hidden or now < annotation.copies or (columns_hold and 0 < annotation.copies < now)

    columns_hold = False  # so that the failure of a checksum is not just that of every row
    for annotations in tiers:
        for likeness in LIKENESSES:
            alike = defaultdict(list)
            for row, key in reversed(free.items()):
                alike[likeness(key)].append(row)
            is_conclusive = likeness in conclusive
            for key, annotation in annotations.items():
                candidates = key not in found and alike.get(likeness(key))
                if candidates and (is_conclusive or not may_be_a_copy(key, annotation, columns_hold)):
                    found[key] = candidates.pop()
                    del free[found[key]]
                    columns_hold |= is_conclusive
    return found
