"""Each lesson is a formula with live numbers, for one of a row of steps: a document, an α, an update or a λ."""

import html
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...base.arrays import Floats, Sparse
from ...base.progress import Progress
from ...base.table import Column, Table
from ...base.wording import opening
from ...classifiers.logistic import Logistic
from ...classifiers.predictors import Linear
from ...classifiers.svm import Svm
from .classroom import Classroom

ALPHAS = np.array([0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 300, 1000])
LAMBDAS = np.array([0.003, 0.01, 0.03, 0.1, 0.3, 1, 3])
F = "f(x, y)"


class Figure(NamedTuple):
    lines: dict[str, tuple[Floats, Floats]]
    x_title: str
    y_title: str
    at: float  # the present step's place along x
    logarithmic: tuple[bool, bool] = False, False
    is_of_classes: bool = False


@dataclass(frozen=True, eq=False)
class Lesson:
    steps: int
    step: int
    place: str  # the step, in words
    formulas: list[str]  # HTML, in which the corpus's words are escaped
    table: Table
    figure: Figure


def _n(value: float, spec: str = "z,.2f") -> str:
    return format(value, spec).replace("-", "−")


def _class(room: Classroom, label: int) -> str:
    return f"“{html.escape(room.classes[label][:40])}”"


def _of_classes(room: Classroom, key: str, title: str, values: Floats, spec: str) -> list[Column]:
    return [
        Column(f"{key}{at}", f"{title}, {opening(name, 12)}", values[:, at], spec)
        for at, name in enumerate(room.classes)
    ]


def _row(counts: Sparse, row: int) -> Floats:
    dense: Floats = counts[[row]].toarray()[0]
    return dense


def score(room: Classroom, step: int, progress: Progress) -> Lesson:
    """Section 2.1, with the weights of naive Bayes."""
    step %= len(room.unseen_y)
    x, theta = _row(room.unseen, step), np.log(room.phi(1))
    prior = np.log(np.bincount(room.y) / len(room.y))
    psi = x @ theta + prior
    leads = x * (theta[:, 0] - theta[:, 1])
    used = np.flatnonzero(x)[np.argsort(-np.abs(leads[x > 0]), kind="stable")]

    def summed(label: int) -> str:
        terms = [f"{x[word]:g} · ({_n(theta[word, label])})" for word in used[:3]] + ["…"] * (len(used) > 3)
        return f"Ψ(x, {_class(room, label)}) = {' + '.join([_n(prior[label]), *terms])} = <b>{_n(psi[label])}</b>"

    best = int(psi.argmax())
    verdict = "right" if best == room.unseen_y[step] else "wrong"
    formulas = [
        f"Ψ(x, y) = θ · {F} = Σ<sub>j</sub> θ<sub>j</sub> f<sub>j</sub>(x, y). "
        "For naive Bayes, that is log μ<sub>y</sub> + Σ<sub>j</sub> x<sub>j</sub> log φ<sub>y,j</sub>.",
        summed(0),
        summed(1),
        f"ŷ = argmax<sub>y</sub> Ψ(x, y) = <b>{_class(room, best)}</b>, which is {verdict}.",
    ]
    columns = [
        Column("word", "Word", room.words),
        Column("count", "Count x", x.astype(np.int64), ","),
        *_of_classes(room, "theta", "θ", theta, ".2f"),
        Column("lead", "Adds to the lead", leads, "+.2f"),
    ]
    running = prior[0] - prior[1] + np.append(0, np.cumsum(leads[used]))
    line = {"": (np.arange(len(running), dtype=float), running)}
    figure = Figure(line, "Words added, the most telling first", f"Lead of “{room.classes[0][:24]}”", len(used))
    return Lesson(len(room.unseen_y), step, room.unseen_names[step], formulas, Table(columns, used), figure)


def smoothing(room: Classroom, step: int, progress: Progress) -> Lesson:
    """Section 2.2.4, for the word that one class uses most and the other least."""
    step %= len(ALPHAS)
    alpha, totals = ALPHAS[step], room.totals
    order = np.lexsort((-totals.max(axis=1), totals.min(axis=1)))
    word, size = int(order[0]), len(room.words)
    curves = np.array([room.phi(each)[word] for each in ALPHAS])

    def fraction(label: int) -> str:
        above, below = (
            f"{alpha:g} + {totals[word, label]:,.0f}",
            f"{size:,} · {alpha:g} + {totals[:, label].sum():,.0f}",
        )
        return f"In {_class(room, label)}: φ = ({above}) / ({below}) = <b>{curves[step, label]:.2e}</b>"

    formulas = [
        "φ<sub>y,j</sub> = (α + c<sub>y,j</sub>) / (Vα + Σ<sub>j</sub> c<sub>y,j</sub>), "
        f"here for “{html.escape(room.words[word])}”",
        fraction(0),
        fraction(1),
        "With α = 0, one word that a class has never used would rule it out. A large α makes all words alike.",
    ]
    columns = [
        Column("word", "Word", room.words),
        *_of_classes(room, "count", "Count", totals.astype(np.int64), ","),
        *_of_classes(room, "phi", "φ", room.phi(alpha), ".2e"),
    ]
    lines = {name: (ALPHAS, curves[:, label]) for label, name in enumerate(room.classes)}
    figure = Figure(lines, "Pseudocount α", "φ", alpha, (True, True), is_of_classes=True)
    return Lesson(len(ALPHAS), step, f"α = {alpha:g}", formulas, Table(columns, order), figure)


def perceptron(room: Classroom, step: int, progress: Progress) -> Lesson:
    """Section 2.3.1: one pass. With counts for features, the commonest words would swamp the rest."""
    step %= len(room.y)
    X, theta = room.X.sign(), np.zeros((len(room.words), 2))
    before, mistakes = theta, []
    for row, true in enumerate(room.y.tolist()):
        words, x = (each[X.indptr[row] : X.indptr[row + 1]] for each in (X.indices, X.data))
        before = theta.copy() if row == step else before
        guess = int((x @ theta[words]).argmax())
        mistakes.append(guess != true)
        theta[words, true] += x
        theta[words, guess] -= x
    x, true = _row(X, step), int(room.y[step])
    psi = x @ before
    guess = int(psi.argmax())
    after = before + np.outer(x, np.eye(2)[true] - np.eye(2)[guess])
    formulas = [
        f"The guess is ŷ = argmax<sub>y</sub> θ · {F}, where θ holds the weights and f is 1 for each word that occurs.",
        f"If it is not the true class y, then θ ← θ + {F} − f(x, ŷ).",
        f"{_class(room, 0)} scores {_n(psi[0], 'z,.0f')} and {_class(room, 1)} {_n(psi[1], 'z,.0f')}, "
        f"so ŷ = <b>{_class(room, guess)}</b>.",
        f"That is <b>wrong</b>. Each word's θ rises by 1 for {_class(room, true)}, and falls for the other."
        if mistakes[step]
        else "That is <b>right</b>, so θ stays as it is.",
    ]
    columns = [
        Column("word", "Word", room.words),
        Column("before", f"θ for {opening(room.classes[true], 24)}, before", before[:, true], "z,.0f"),
        Column("after", "After", after[:, true], "z,.0f"),
    ]
    line = {"": (np.arange(1.0, len(mistakes) + 1), np.cumsum(mistakes, dtype=float))}
    table = Table(columns, np.flatnonzero(x)[np.lexsort((-room.totals[x > 0, true], -np.abs(before[x > 0, 0])))])
    figure = Figure(line, "Documents seen", "Mistakes so far", step + 1)
    return Lesson(len(room.y), step, f"Step {step + 1}: {room.names[step]}", formulas, table, figure)


def losses(margins: Floats) -> dict[str, Floats]:
    return {
        "Zero-one": (margins <= 0).astype(float),
        "Perceptron": np.maximum(-margins, 0),
        "Hinge": np.maximum(1 - margins, 0),
        "Logistic": np.logaddexp(0, -margins),
    }


def _scores(model: Linear, counts: Sparse) -> Floats:
    scores: Floats = model.weighting.transform(counts) @ model.weights.astype(float) + model.intercepts
    return scores


def margin(room: Classroom, step: int, progress: Progress) -> Lesson:
    """Section 2.4, with an SVM's scores for the held-out documents, the worst first."""
    scores, y = _scores(room.fit(Svm(), progress), room.unseen), room.unseen_y
    own, other = scores[np.arange(len(y)), y], scores[np.arange(len(y)), 1 - y]
    order = np.argsort(own - other, kind="stable")
    row, each = int(order[step % len(y)]), losses(own - other)
    gamma = own[row] - other[row]
    formulas = [
        f"γ = θ · {F} − max<sub>y′ ≠ y</sub> θ · f(x, y′) = {_n(own[row])} − ({_n(other[row])}) = <b>{_n(gamma)}</b>",
        f"The perceptron's loss is max(0, −γ) = <b>{each['Perceptron'][row]:.2f}</b>: it minds only mistakes.",
        f"The SVM's hinge loss is max(0, 1 − γ) = <b>{each['Hinge'][row]:.2f}</b>: it wants a margin of 1.",
        f"The logistic loss is log(1 + e<sup>−γ</sup>) = <b>{each['Logistic'][row]:.2f}</b>: it is never quite 0.",
    ]
    columns = [
        Column("document", "Document", room.unseen_names),
        Column("margin", "Margin γ", own - other, "z.2f"),
        *(Column(name.lower(), name, values, ".2f") for name, values in each.items()),
    ]
    reach = max(2.0, float(np.abs(own - other).max()))
    x = np.linspace(-reach, reach, 401)
    figure = Figure({name: (x, loss) for name, loss in losses(x).items()}, "Margin γ", "Loss", gamma)
    return Lesson(len(y), step % len(y), room.unseen_names[row], formulas, Table(columns, order), figure)


def penalties(room: Classroom, step: int, progress: Progress) -> Lesson:
    """Sections 2.5.1 and 2.7.1. λ is 1 / C."""
    step %= len(LAMBDAS)
    strength = LAMBDAS[step]
    paths = {
        name: [room.fit(Logistic(C=1 / float(each), penalty=name.lower()), progress) for each in LAMBDAS]
        for name in ("L2", "L1")
    }

    def objective(name: str, written: str, size: float) -> str:
        model = paths[name][step]
        scores = _scores(model, room.X)
        loss = float((np.logaddexp(*scores.T) - scores[np.arange(len(scores)), room.y]).sum())
        right = np.mean(_scores(model, room.unseen).argmax(axis=1) == room.unseen_y)
        sums = f"{loss:,.1f} + {strength * size:,.1f} = <b>{loss + strength * size:,.1f}</b>"
        uses = (
            f"{used(model):,} of {len(room.words):,} words, and is right on {right:.0%} of {len(room.unseen_y)} others"
        )
        return f"{name}: −Σ log p(y | x) + {written} = {sums}. It uses {uses}."

    def used(model: Linear) -> int:
        return int(model.weights.any(axis=1).sum())

    l2, l1 = (paths[name][step].weights.astype(float) for name in paths)
    formulas = [
        "Logistic regression minimises its loss plus a penalty on the weights, of strength λ.",
        objective("L2", "λ/2 Σ θ<sub>j</sub><sup>2</sup>", float((l2**2).sum() / 2)),
        objective("L1", "λ Σ |θ<sub>j</sub>|", float(np.abs(l1).sum())),
        "L2 shrinks every weight. L1 sets most to exactly 0, and so chooses words.",
    ]
    leads: Sequence[Floats] = [weights[:, 0] - weights[:, 1] for weights in (l2, l1)]
    help = f"Above 0, it speaks for “{room.classes[0]}”."
    columns = [
        Column(name.lower(), f"Weight under {name}", lead, "+z.3f", help)
        for name, lead in zip(paths, leads, strict=True)
    ]
    table = Table([Column("word", "Word", room.words), *columns], np.argsort(-np.abs(leads[0]), kind="stable"))
    lines = {name: (LAMBDAS, np.array([used(model) for model in path], float)) for name, path in paths.items()}
    figure = Figure(lines, "Strength λ", "Words with a weight", strength, (True, False))
    return Lesson(len(LAMBDAS), step, f"λ = {strength:g}", formulas, table, figure)


LESSONS: dict[str, Callable[[Classroom, int, Progress], Lesson]] = {
    each.__name__: each for each in (score, smoothing, perceptron, margin, penalties)
}
FIRST_STEPS = {"smoothing": 6, "penalties": 3}  # α = 1 and λ = 0.1
