"""The report's account of what was done, with the sources to cite."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from ..analyses.active_learning.agreement import Agreement
from ..analyses.shares.shares import Shares
from ..base.release import RELEASE
from ..base.settings import Settings
from ..base.wording import counted, joined
from ..classifiers.classifier import Classifier, Learner
from ..classifiers.registry import parse_classifier
from ..corpus.settings import SAMPLE
from ..distributions.loglog import CITATION as RENNIE
from ..encoders.network import MOST_WINDOWS
from ..encoders.settings import Identity
from ..evaluation.command import command_for, command_on_project, needs_project
from ..evaluation.comparison import Comparison, Result
from ..evaluation.run import Run, origin_sentences
from ..tasks.goal import Aim
from ..text.lemmas import lemmatiser_version
from ..text.settings import TextSettings
from ..training.out_of_fold import FOLDS
from ..training.pool import page_classifier

PETERS = "Peters, G. and Woolley, J. T. The American Presidency Project. University of California, Santa Barbara."
ANGELOPOULOS = (
    "Angelopoulos, A. N., Duchi, J. C. and Zrnic, T. (2023). PPI++: Efficient prediction-powered inference. "
    "arXiv:2311.01453."
)
ZRNIC = "Zrnic, T. and Candès, E. J. (2024). Cross-prediction-powered inference. PNAS 121(15), e2322083121."
NEWCOMBE = (
    "Newcombe, R. G. (1998). Interval estimation for the difference between independent proportions: comparison of "
    "eleven methods. Statistics in Medicine 17, 873–890."
)
ZOU = (
    "Zou, G. Y. and Donner, A. (2008). Construction of confidence limits about effect measures: a general approach. "
    "Statistics in Medicine 27, 1693–1702."
)
REIMERS = "Reimers, N. and Gurevych, I. (2019). Sentence-BERT: sentence embeddings using Siamese BERT-networks. EMNLP."
KRIPPENDORFF = "Krippendorff, K. (2004). Content Analysis: An Introduction to Its Methodology, 2nd edition. Sage."
COHEN = (
    "Cohen, J. (1960). A coefficient of agreement for nominal scales. Educational and Psychological Measurement 20, "
    "37–46."
)
WORD_MODELS = (
    "Counts per document were fitted by maximum likelihood with the log-log model of Rennie (2005); "
    "the unigram curve is a binomial averaged over the documents' lengths."
)


@dataclass(frozen=True)
class Methods:
    paragraphs: list[str]
    settings: list[str]  # in full, for a supplement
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


def _uses_lsa(result: Result) -> bool:
    chosen = (parse_classifier(spec) for trial in result.trials for spec, _ in trial.recipe)
    return any(isinstance(each, Learner) and each.uses_lsa for each in (result.classifier, *chosen))


def _named(classifier: Classifier) -> str:
    changes = ", ".join(f"{declared.key} = {declared.format(value)}" for declared, value in classifier.changes())
    return f"{classifier.title} ({'; '.join(filter(None, [classifier.credit, changes]))})"


def _counting(settings: TextSettings) -> str:
    """The usual choices in words. The others are listed with the rest."""
    rules = " (Jieba)" if settings.rules.segmented else f" by the rules of {settings.language_in_force.capitalize()}"
    steps = {
        "cleared of HTML": settings.strip_html,
        "cleared of addresses": settings.strip_addresses,
        "lower-cased": settings.lowercase,
        "stripped of accents": settings.strip_accents,
        f"split into {settings.unit}{rules if settings.rules.effect else ''}": True,
        f"lemmatised (simplemma {lemmatiser_version(settings)}, {settings.lemmas.title()})": settings.lemmatises,
        f"cleared of {settings.stop_list.capitalize()} stop words": settings.stop_list != "none",
        f"cleared of {counted(len(settings.stop_words), 'chosen word')}": bool(settings.stop_words),
        f"stemmed (Snowball, {settings.stem.capitalize()})": settings.stem != "none",
    }
    phrases = f", and runs of up to {settings.ngrams} were counted" if settings.ngrams > 1 else ""
    return f"Texts were {joined([step for step, is_done in steps.items() if is_done])}{phrases}."


def _credited(result: Result) -> str:
    classifier = result.classifier
    text = _named(classifier)
    chosen = [f"{each.title} ({each.credit})" for each in _chosen_by(result)]
    return f"{text}, which chose among {joined(chosen)}" if chosen else text


def _encoder(encoder: Identity) -> str:
    prefix = f", after the prefix “{encoder.prefix}”" if encoder.prefix else ""
    second = " The second network followed its makers' settings, and the training labels weighed the two."
    return (
        f"Beside the words, a model could see each text's vector from the frozen sentence encoder {encoder.caption} "
        f"(see Reimers and Gurevych 2019; {encoder.pooling} pooling, averaged over up to {MOST_WINDOWS} windows of "
        f"{encoder.window} word pieces{prefix}).{second if encoder.second else ''}"
    )


def _draws(shares: Shares, documents: str, units: str) -> Iterable[str]:
    sample, source = shares.sample, shares.corpus.documents
    if waves := Counter(source.fields.get(source.columns.wave, ())):
        yield f"The documents came in waves: {joined([f'{size:,} in “{name}”' for name, size in waves.items()])}."
    if skipped := len(sample.skipped):
        yield (
            f"Of {documents}, {sample.drawn + skipped:,} were drawn at random{units}; {sample.drawn:,} were "
            f"labelled and {skipped:,} skipped. The intervals allow for any label that those might have."
        )
    else:
        yield f"Of {documents}, {sample.drawn:,} were drawn at random{units} and labelled."
    if sample.counted:
        yield f"Another {sample.counted:,} had labels already, and were counted as a stratum of their own."
    if sample.imported:
        yield f"Of those labels, {sample.imported:,} came with the source, and were stated to be random."
    if len(shares.moments.strata) > 1 + bool(sample.counted):
        strata = joined([f"{labels:,} of {size:,}" for size, labels in zip(*sample.sizes, strict=True)])
        yield (
            f"Not all could be drawn from the start, so the sample is stratified ({strata}). Each stratum was "
            "weighted by its size, and their intervals combined as by Zou and Donner (2008)."
        )
    if sample.is_read is not None:
        read = zip(shares.scheme.outputs, sample.is_read.sum(axis=0).tolist(), strict=True)
        if late := [f"“{name}” in {number:,}" for name, number in read if number < len(sample.rows)]:
            yield f"Codes that were added on the way count only in the draws read since: {joined(late)}."
    if copies := int((shares.corpus.targets.originals[shares.rows] != shares.rows).sum()):
        yield f"Repeated texts, of which there were {copies:,}, each counted as a document."
    if shares.blank:
        yield f"{counted(shares.blank, 'document')} with no text {'was' if shares.blank == 1 else 'were'} left out."
    if guesses := shares.corpus.guesses:
        yield f"Another model's labels, in “{guesses.field}”, were matched to the classes by name."
        yield "They served as a predictor, and never as the truth."


def _shares(shares: Shares) -> Iterable[str]:
    documents = counted(len(shares.rows), "document")
    if shares.cross_fit is None:
        yield f"All {documents} were labelled, and the shares are plain counts."
        return
    sample = shares.sample
    others = (
        f" Another {counted(sample.left_out, 'label')}, not drawn at random, served only for training."
        if sample.left_out
        else ""
    )
    units = " in whole groups" if shares.unit_ids is not None else ""
    yield from _draws(shares, f"{documents}{' with text' * bool(shares.blank)}", units)
    if others:
        yield others.strip()
    model = "a linear SVM on TF-IDF weights and latent semantic dimensions of the corpus"
    if shares.settings.model:
        model = _named(parse_classifier(shares.settings.model))
    yield (
        f"Every document was scored by {model}, cross-fitted in {FOLDS} folds (Zrnic and Candès 2024; seed "
        f"{shares.settings.seed}) so that no model saw the label of a document that it scored."
    )
    if shares.corpus.targets.codebook and not shares.settings.model:
        yield (
            "Each document's likeness to the codebook's definitions was added to the model's scores, with weights "
            "chosen by leave-one-out within each fold's training labels."
        )
    if shares.encoder:
        yield _encoder(shares.encoder)
    what = shares.scheme.task.words.shares
    yield (
        f"{what} were estimated by prediction-powered inference with a tuned weight (Angelopoulos, Duchi and Zrnic "
        "2023), which corrects the calibrated predictions by their errors on the random sample. The 95% intervals are "
        "score intervals with a finite-population correction, and so describe this corpus, not a wider population."
    )
    if shares.breakdown:
        period = f" ({shares.breakdown.period})" if shares.breakdown.period else ""
        yield (
            f"Each group of “{shares.breakdown.field}”{period} was corrected by its own labels. Intervals for "
            "differences follow Newcombe (1998), with Bonferroni's correction where one is called clear."
        )


def _agreement(found: Agreement) -> Iterable[str]:
    scheme, are_two = found.scheme, len(found.coders) == 2
    drawn = ", drawn at random," * found.is_random
    coders = "two coders" if are_two else f"two or more of the {len(found.coders)} coders"
    yield f"Agreement was measured on {counted(found.documents, 'document')}{drawn} that {coders} had labelled."
    metric, kappa = "nominal", ""
    if len(scheme.values):
        metric, kappa = "interval", ", with quadratic weights"
    elif scheme.task.nothing:
        metric, kappa = "nominal for each code, and pooled by summing the codes' disagreements", ", pooled likewise"
    pairs = "" if are_two else f", between {found.coders[0]} and each other coder"
    yield (
        f"Krippendorff's (2004) alpha ({metric}) and Cohen's (1960) kappa{kappa}{pairs}{',' * bool(kappa or pairs)} "
        "are of the labels as they stood before any disagreement was settled."
    )
    units = f"{found.units:,} groups or sets of near copies" if found.units < found.documents else "documents"
    yield f"Their 95% intervals are linearised, with the {units} as the sampled units and one adverse unit added."


def _goal(aim: Aim) -> Iterable[str]:
    if aim.task.words.method:
        yield aim.task.words.method
    if not aim.is_plain:
        yield f"The goal was {aim.description}."
    if aim.needs_inner_folds:
        yield "Any thresholds and calibration were set by cross-validation within each split's training documents."
    if aim.calibrate and not aim.task.is_calibrated:
        how = ", with an intercept for each class" if aim.needs_inner_folds else " on other held-out documents"
        yield f"Scores were calibrated by temperature scaling{how}."


def _evaluation(comparison: Comparison) -> Iterable[str]:
    several = len(comparison.results) > 1
    yield f"The {'classifiers were' if several else 'classifier was'} {joined([*map(_credited, comparison.results)])}."
    if comparison.encoder:
        yield _encoder(comparison.encoder)
    yield from _goal(comparison.aim)
    yield f"Evaluation: {comparison.plan.description}, seed {comparison.settings.seed}."
    yield "Vocabulary limits, weightings and any tuning were learned from each split's training documents alone."
    if titles := [result.classifier.caption for result in comparison.results if _uses_lsa(result)]:
        yield (
            f"For {joined(titles)}, with meaning learned from the corpus, these included the text of any "
            "unlabelled training documents. No held-out text was used."
        )
    yield (
        "Near copies and quotations stayed in one fold. The 95% intervals treat such sets of documents, or groups, "
        "as the sampled unit. Those for accuracy are "
        "Clopper-Pearson intervals, extended to groups through a cluster-robust variance. Those for the other "
        "figures are built likewise, as Beta or gamma quantiles with one adverse unit added."
    )
    if several:
        corrected = " with Holm's correction" if len(comparison.results) > 2 else ""
        yield f"The classifiers were compared by a paired sign-flip test{corrected}."
        mcnemar = ", and for single documents is McNemar's" if comparison.aim.is_plain else ""
        yield f"That test is on {comparison.aim.measure_name}{mcnemar}."
    if comparison.cross_validated:
        yield "Since folds share training documents, variances were multiplied by 2 − max(kappa, 0) throughout."


def _settings_in_full(text_settings: TextSettings | None, run: Run | None, shares: Shares | None) -> list[str]:
    lines = [f"Text settings: {_settings(text_settings)}."] if text_settings else []
    if run and run.comparison.text_settings != text_settings:
        lines.append(f"Text settings for classification: {_settings(run.comparison.text_settings)}.")
    used = [result.classifier for result in run.comparison.results] if run else []
    if shares and shares.cross_fit:
        used.append(
            parse_classifier(shares.settings.model)
            if shares.settings.model
            else page_classifier(shares.encoder, shares.scheme.task)
        )
    return lines + [f"{each.caption}: {_settings(each)}." for each in dict.fromkeys(used) if _settings(each)]


def methods(
    text_settings: TextSettings | None,
    has_figures: bool,
    run: Run | None,
    shares: Shares | None = None,
    project: str = "",
    agreement: Agreement | None = None,
    cited: Iterable[str] = (),
) -> Methods:
    """`text_settings` are those of the open corpus, which may have changed since the run."""
    opening = [f"The analysis was made with LogLog {RELEASE}."]
    paragraphs = [opening]
    sources = set(cited)
    command = ""
    if run and not (has_figures or (shares and shares.cross_fit)):
        text_settings = None
    if text_settings:
        opening.append(_counting(text_settings))
    if shares:
        opening += _shares(shares)
    if shares and shares.cross_fit:
        sources.update(
            [ANGELOPOULOS, ZRNIC, NEWCOMBE if shares.breakdown else "", ZOU if len(shares.moments.strata) > 1 else ""]
        )
        sources.add(parse_classifier(shares.settings.model).citation if shares.settings.model else "")
    if agreement:
        paragraphs.append(list(_agreement(agreement)))
        sources.update([KRIPPENDORFF, COHEN])
    if run:
        comparison = run.comparison
        sentences = [] if text_settings == comparison.text_settings else [_counting(comparison.text_settings)]
        sentences += origin_sentences(run.origins) if run.origins else []
        sentences += _evaluation(comparison)
        sources.update(classifier.citation for classifier in _classifiers_used(comparison))
        if run.source.path == SAMPLE:
            sources.add(PETERS)
        if needs_project(run):
            command = command_on_project(run, project or "PROJECT.llproj")
        else:
            command = command_for(run, Path(run.source.path).name)
        paragraphs.append(sentences)
    if (shares and shares.encoder) or (run and run.comparison.encoder):
        sources.add(REIMERS)
    if has_figures:
        paragraphs.append([WORD_MODELS])
        sources.add(RENNIE)
    settings = _settings_in_full(text_settings, run, shares)
    return Methods([" ".join(each) for each in paragraphs], settings, command, sorted(sources - {""}))
