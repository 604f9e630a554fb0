"""Every measure of a classifier, by its key in files and on the command line."""

from typing import NamedTuple

from ..base.wording import with_capital


class Measure(NamedTuple):
    name: str
    help: str
    format: str = ".1%"
    sign: int = 1  # −1 where lower is better

    @property
    def title(self) -> str:
        return with_capital(self.name)

    @property
    def is_error(self) -> bool:
        return self.sign < 0


MEASURES = {
    "accuracy": Measure("accuracy", "The share of held-out documents labelled rightly."),
    "macro_f1": Measure("macro F1", "The mean of the classes' F1, so small classes count as much as large."),
    "kappa": Measure("kappa", "Cohen's κ. 1 is perfect, 0 no better than chance.", "z.3f"),
    "log_loss": Measure("log loss", "How good its probabilities are, if it has any. Lower is better.", ".3f", -1),
    "micro_f1": Measure("micro F1", "Precision and recall in one figure, over all the codes given and deserved."),
    "mean_error": Measure(
        "mean error", "How far the predicted rating is from the true one, on average. Lower is better.", "z.3f", -1
    ),
    "weighted_kappa": Measure(
        "weighted kappa", "Agreement with quadratic weights. 1 is perfect, 0 no better than chance.", "z.3f"
    ),
    "recall": Measure("recall", "The share of “{}” that was found."),
    "precision": Measure("precision", "Of the documents found, the share that are “{}”."),
}
