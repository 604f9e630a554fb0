"""Every classifier, by name. One line here gives a new one its form, its flags and its contract tests."""

from ..base.errors import LogLogError
from ..base.wording import joined
from .auto import Auto
from .classifier import Classifier
from .delta import Delta
from .fitted import Recipe
from .logistic import Logistic
from .loglog_nb import LogLogNaiveBayes
from .majority import Majority
from .naive_bayes import ComplementNaiveBayes, NaiveBayes
from .nbsvm import NbSvm
from .online_svm import OnlineSvm
from .perceptron import AveragedPerceptron, Perceptron
from .svm import Svm

_KINDS: tuple[type[Classifier], ...] = (
    Majority,
    NaiveBayes,
    Svm,
    Logistic,
    LogLogNaiveBayes,
    ComplementNaiveBayes,
    NbSvm,
    OnlineSvm,
    Perceptron,
    AveragedPerceptron,
    Auto,
    Delta,
)
CLASSIFIERS = {kind.name: kind for kind in _KINDS}


def parse_classifier(spec: str) -> Classifier:
    """Read a name with its settings, such as `svm:C=10:weighting=loglog`."""
    name, *assignments = spec.split(":")
    kind = CLASSIFIERS.get(name.strip().lower())
    if kind is None:
        raise LogLogError(f"There is no classifier “{name}”. Choose from: {', '.join(CLASSIFIERS)}.")
    values = {}
    for assignment in assignments:
        key, _, text = assignment.partition("=")
        declared = kind.declaration(key)
        values[declared.name] = declared.parse(text)
    return kind(**values)


def describe(recipe: Recipe) -> str:
    captions = [parse_classifier(spec).caption for spec, _ in recipe]
    return ("the average of " if len(recipe) > 1 else "") + joined(captions)
