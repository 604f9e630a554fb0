"""The dense columns that a linear classifier may have beside the words: the corpus's meaning, then the encoder's."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ..base.arrays import Floats, Sparse
from .encoder_block import EncoderBlock, EncoderPart
from .lsa import Lsa

BESIDE_ENCODER = 0.5  # of the corpus block's own weight, since the two say much the same


@dataclass(frozen=True, eq=False)
class Blocks:
    lsa: Lsa | None = None
    encoder: EncoderBlock | None = None
    factors: Floats | None = None  # or else: the columns were made beforehand, and then multiplied by these
    overall: float = 1.0  # what the words and the transformed blocks were both multiplied by

    def with_encoder(self, vectors: Floats, is_nonlinear: bool, factors: Floats | None = None) -> Blocks:
        """`vectors` are the training documents'."""
        lighter = self.lsa and replace(self.lsa, basis=BESIDE_ENCODER * self.lsa.basis)
        return Blocks(lighter, EncoderBlock.fit(vectors, is_nonlinear, factors))

    def transform(self, X: Sparse, vectors: Floats) -> Floats:
        parts = [self.lsa.transform(X)] if self.lsa else []
        parts += [self.encoder.transform(vectors)] if self.encoder else []
        return np.hstack(parts) if len(parts) > 1 else parts[0]

    def fold(self, weights: Floats) -> tuple[Floats, EncoderPart | None]:
        """Weights on the words and the blocks, as weights on the words and the encoder's part."""
        part = None
        weights = weights if self.overall == 1 else self.overall * weights
        if self.factors is not None:
            words, on_block = np.split(weights, [-len(self.factors)])
            weights = np.vstack([words, self.factors[:, None] * on_block])
        if self.encoder:
            weights, on_encoder = np.split(weights, [len(weights) - len(self.encoder.scales)])
            part = self.encoder.part(on_encoder)
        return self.lsa.word_weights(weights) if self.lsa else weights, part
