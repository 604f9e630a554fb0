"""The report's account of what was done, with the sources to cite."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from ..base.release import RELEASE
from ..base.settings import Settings
from ..base.wording import joined
from ..classifiers.classifier import Classifier, Learner
from ..classifiers.registry import parse_classifier
from ..corpus.settings import SAMPLE
from ..distributions.loglog import CITATION as RENNIE
from ..evaluation.comparison import Comparison, Result
from ..evaluation.run import Run
from ..features.meaning import CORPUS
from ..text.settings import TextSettings
from .command import command_for
from .label_origins import origin_sentences, why_not_repeatable

PETERS = "Peters, G. and Woolley, J. T. The American Presidency Project. University of California, Santa Barbara."


@dataclass(frozen=True)
class Methods:
    paragraph: str
    command: str  # that repeats the run, if there is one
    references: list[str]


def _settings(settings: Settings) -> str:
    """All that are in force, defaults too; not those left empty or at a zero that means “none”."""
    shown = ((s, getattr(settings, s.name)) for s in settings.declared() if s.name not in settings.unused())
    return ", ".join(f"{s.key} = {s.format(value)}" for s, value in shown if value or not (s.zero or value in ("", ())))


def _chosen_by(result: Result) -> list[Classifier]:
    """One of each other kind that a search settled on, in any split."""
    chosen = (parse_classifier(spec) for trial in result.trials for spec, _ in trial.recipe)
    return list({each.name: each for each in chosen if each.name != result.classifier.name}.values())


def _classifiers_used(comparison: Comparison) -> list[Classifier]:
    return [each for result in comparison.results for each in (result.classifier, *_chosen_by(result))]


def _learns_meaning(result: Result) -> bool:
    chosen = (parse_classifier(spec) for trial in result.trials for spec, _ in trial.recipe)
    return any(isinstance(each, Learner) and each.meaning_kind == CORPUS for each in (result.classifier, *chosen))


def _credited(result: Result) -> str:
    classifier = result.classifier
    text = f"{classifier.title} ({'; '.join(filter(None, [classifier.credit, _settings(classifier)]))})"
    chosen = [f"{each.title} ({each.credit})" for each in _chosen_by(result)]
    return f"{text}, which chose among {joined(chosen)}" if chosen else text


def _evaluation(comparison: Comparison) -> Iterable[str]:
    several = len(comparison.results) > 1
    yield f"The {'classifiers were' if several else 'classifier was'} {joined([*map(_credited, comparison.results)])}."
    yield f"Evaluation: {comparison.plan.description}, seed {comparison.settings.seed}."
    yield "Vocabulary limits, weightings and any tuning were learned from each split's training documents alone."
    if titles := [result.classifier.caption for result in comparison.results if _learns_meaning(result)]:
        yield (
            f"For {joined(titles)}, with meaning = corpus, these included the text of any unlabelled training "
            "documents, from which the words' meanings were also learned. No held-out text was used."
        )
    yield (
        "The 95% intervals treat documents, or their groups, as the sampled unit. Those for accuracy are "
        "Clopper-Pearson intervals, extended to groups through a cluster-robust variance. Those for macro F1, kappa "
        "and log loss are built likewise, as Beta or gamma quantiles with one adverse unit added."
    )
    if several:
        corrected = " with Holm's correction" if len(comparison.results) > 2 else ""
        yield f"The classifiers were compared by a paired sign-flip test{corrected}."
        yield "That test is on accuracy, and for single documents is McNemar's."
    if comparison.cross_validated:
        yield "Since folds share training documents, variances were multiplied by 2 − max(kappa, 0) throughout."


def methods(text_settings: TextSettings | None, has_figures: bool, run: Run | None) -> Methods:
    """`text_settings` are those of the open corpus, which may have changed since the run."""
    sentences = [f"The analysis was made with LogLog {RELEASE}."]
    sources = set()
    command = ""
    if text_settings and (has_figures or not run):
        sentences.append(f"Words were counted with the text settings {_settings(text_settings)}.")
    if has_figures:
        sentences.append(
            "Counts per document were fitted by maximum likelihood with the log-log model of Rennie (2005); "
            "the unigram curve is a binomial averaged over the documents' lengths."
        )
        sources.add(RENNIE)
    if run:
        comparison = run.comparison
        if has_figures and text_settings == comparison.text_settings:
            sentences.append("Classification used the same settings.")
        else:
            sentences.append(f"Classification used the text settings {_settings(comparison.text_settings)}.")
        sentences += origin_sentences(run.origins) if run.origins else []
        sentences += _evaluation(comparison)
        sources.update(classifier.citation for classifier in _classifiers_used(comparison))
        if run.source.path == SAMPLE:
            sources.add(PETERS)
        if caveat := why_not_repeatable(run.origins):
            sentences.append(caveat)
        else:
            command = command_for(run, Path(run.source.path).name)
    return Methods(" ".join(sentences), command, sorted(sources - {""}))
