"""A codebook as the features that a document would have."""

import numpy as np
import scipy

from ..base.arrays import Floats, Sparse
from ..base.progress import Progress
from ..encoders.encoding import encode_uncached
from ..encoders.store import find_encoder
from ..features.dataset import Dataset
from ..features.weighting import Weighting
from ..tasks.codebook import Codebook
from ..text.counts import WordStream, count
from ..text.tokens import tokenise


def definition_features(
    codebook: Codebook, dataset: Dataset, ngrams: int, columns: dict[str, int], weighting: Weighting, progress: Progress
) -> tuple[Sparse, Floats]:
    """Each code's words and vector. Its examples together weigh as much as its description."""
    texts = [text for code in codebook for text in (code.description, *code.examples)]
    sizes = [len(code.examples) for code in codebook]
    shares = [share for size in sizes for share in ([0.5, *[0.5 / size] * size] if size else [1.0])]
    starts = np.cumsum([0, *(size + 1 for size in sizes)])
    means = scipy.sparse.csr_array((np.array(shares, np.float32), np.arange(len(texts)), starts))
    progress = progress.part(0, 0).wordless()
    stream = WordStream.of(tokenise(texts, dataset.settings, progress), dataset.settings)
    words = scipy.sparse.csr_array(means @ weighting.transform(count(stream, ngrams, progress).arranged(columns)))
    words.sort_indices()
    if dataset.encoder is None:
        return words, np.empty((len(codebook), 0), np.float32)
    return words, means @ encode_uncached(find_encoder(dataset.encoder), texts, progress)
