"""Finding marked documents again in a corpus whose rows may have been sorted, added or removed."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Sequence
from itertools import product

from ..base.progress import Progress
from .marks import Key, key_of_row
from .shaped import ShapedCorpus

# From the surest likeness to the least. A row's id is its number, so its other columns say more.
LIKENESSES: tuple[Callable[[Key], Hashable], ...] = (
    lambda key: key,
    lambda key: (key.text, key.fields),
    lambda key: (key.text, key.id),
    lambda key: key.text,
)


def match_rows(tiers: Sequence[Collection[Key]], corpus: ShapedCorpus, progress: Progress) -> dict[Key, int]:
    """Each row goes to one key at most, and only to one with the very same text. Earlier tiers choose first."""
    texts = {key.text for keys in tiers for key in keys}
    digests = corpus.documents.digests
    rows = progress.each(range(len(corpus) if texts else 0), "Finding your labels")
    free = {row: key_of_row(corpus, row) for row in rows if digests[row].tobytes().hex() in texts}
    found: dict[Key, int] = {}
    for keys, likeness in product(tiers, LIKENESSES):
        alike = defaultdict(list)
        for row, key in reversed(free.items()):
            alike[likeness(key)].append(row)
        for key in keys:
            if key not in found and (candidates := alike.get(likeness(key))):
                found[key] = candidates.pop()
                del free[found[key]]
    return found
