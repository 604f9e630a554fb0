"""Another model's labels, held against those that a person gave at random."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...base.arrays import Bools, Floats
from ...base.table import Column, Table, estimated
from ...base.uncertainty import Estimate
from ...base.wording import counted
from ...corpus.shaping.folds import unit_ids_of
from ...corpus.shaping.targets import UNLABELLED
from ...evaluation.plan import LEAST_SAMPLE
from ...stats.sampling import Sampling
from .cross_fit import guessed_flags
from .shares import WHOLE, Shares


@dataclass(frozen=True, eq=False)
class Check:
    field: str
    labels: int
    accuracy: Estimate  # with every code right, if there are several
    precision: list[Estimate | None]  # for each output; None where the check has nothing to go by
    recall: list[Estimate | None]
    counted: Floats  # its own shares, as (1 + groups) × outputs

    @classmethod
    def of(cls, shares: Shares) -> Check | None:
        """None without guesses, or without one sample of the whole corpus."""
        targets, guesses = shares.corpus.targets, shares.corpus.guesses
        rows = targets.scorable(shares.rows)
        if guesses is None or len(rows) < min(LEAST_SAMPLE, len(targets.learnable(shares.rows))):
            return None
        y_true, y_pred = shares.scheme.members[targets.labels[rows]], guessed_flags(guesses, shares.scheme, rows)
        sampling = Sampling(unit_ids_of(targets, rows))

        def each_output(among: Bools, right: Bools) -> list[Estimate | None]:
            pairs = zip(among.T, right.T, strict=True)
            return [sampling.among(rows).proportion(hits[rows]) if rows.any() else None for rows, hits in pairs]

        accuracy = sampling.proportion((y_true == y_pred).all(axis=1) & (guesses.labels[rows] != UNLABELLED))
        counted = shares.sums(guessed_flags(guesses, shares.scheme, shares.rows), slice(None))
        counted /= np.where(shares.moments.documents > 0, shares.moments.documents, np.nan)
        return cls(
            guesses.field, len(rows), accuracy, each_output(y_pred, y_true), each_output(y_true, y_pred), counted
        )

    def sentence(self, shares: Shares) -> str:
        accuracy = "{:.1%} ({:.1%} to {:.1%})".format(*self.accuracy)
        own, true = self.counted[WHOLE], np.nan_to_num(shares.figures.value[WHOLE, : self.counted.shape[1]])
        worst = int(np.abs(own - true).argmax())
        strays = 0 if shares.scheme.task.nothing else 1 - own.sum()
        return (
            f"On the {counted(self.labels, 'document')} checked, “{self.field}” was right for {accuracy}. "
            f"By its own count, “{shares.scheme.outputs[worst]}” would have {own[worst]:.1%}."
            + f" {strays:.1%} of its answers are none of the classes, and count as wrong."
            * bool(strays >= 0.0005)
        )

    def table(self, shares: Shares) -> Table:
        outputs = len(shares.scheme.outputs)
        value, low, high = (each[WHOLE, :outputs] for each in shares.figures)
        intervals = np.column_stack([low, high]) if shares.cross_fit else None
        columns = [
            Column("class", "Class", shares.scheme.outputs),
            Column("counted", "Its count", self.counted[WHOLE], ".1%", "The share that this model gives, uncorrected."),
            Column("share", "Share", value, ".1%", "Corrected by the check.", intervals=intervals),
            estimated("precision", "Precision", self.precision, ".1%", "Of those that it gave this, how many have it."),
            estimated("recall", "Recall", self.recall, ".1%", "Of those that have this, how many it found."),
        ]
        return Table(columns, np.arange(outputs))
