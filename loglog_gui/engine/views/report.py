"""One self-contained HTML page about a corpus and a run. Every piece of the user's text is escaped."""

import base64
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path

import numpy as np

from ..base.release import RELEASE
from ..base.resources import resource
from ..base.settings import Settings
from ..base.table import Column, Table
from ..base.wording import counted, joined
from ..classifiers.classifier import Classifier
from ..classifiers.registry import parse_classifier
from ..corpus.settings import SAMPLE
from ..distributions.loglog import CITATION as RENNIE
from ..evaluation.advice import class_warnings
from ..evaluation.comparison import Comparison, Result
from ..evaluation.run import Run
from ..evaluation.significance import conclusions
from ..features.dataset import Dataset
from .command import command_for
from .leaderboard import leaderboard
from .result_tables import shading
from .summary import Summary

MOST_CLASSES_IN_MATRIX = 60
RIGHT_TINT, WRONG_TINT = "0,114,178", "213,94,0"  # red, green and blue
POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
PETERS = "Peters, G. and Woolley, J. T. The American Presidency Project. University of California, Santa Barbara."


@dataclass(frozen=True)
class Figure:
    svg: bytes
    caption: str


def _tag(name: str, text: object, attributes: str = "") -> str:
    return f"<{name}{attributes}>{escape(str(text))}</{name}>"


def _list(items: Iterable[str]) -> str:
    return f"<ul>{''.join(_tag('li', item) for item in items)}</ul>"


def _table(table: Table) -> str:
    def align(column: Column) -> str:
        return ' class="number"' if column.format else ""

    def cell(column: Column, row: int) -> str:
        interval = _tag("small", column.interval(row)) if column.interval(row) else ""
        return f"<td{align(column)}>{escape(column.text(row))}{interval}</td>"

    columns = [column for column in table.columns if any(map(column.text, table.rows.tolist()))]
    head = "".join(_tag("th", column.title, align(column)) for column in columns)
    body = "".join(f"<tr>{''.join(cell(column, row) for column in columns)}</tr>" for row in table.rows.tolist())
    return f'<div class="wide"><table><tr>{head}</tr>{body}</table></div>'


def _confusion(comparison: Comparison, result: Result) -> str:
    counts = result.metrics.confusion
    strength, dark = shading(counts)
    lines = ["<tr><th>True class</th>" + "".join(_tag("th", said + 1) for said in range(len(counts))) + "</tr>"]
    for true, name in enumerate(comparison.classes):
        cells = []
        for said, number in enumerate(counts[true].tolist()):
            tint = RIGHT_TINT if said == true else WRONG_TINT
            ink = ";color:#fff" if dark[true, said] else ""
            style = f' style="background:rgba({tint},{strength[true, said]:.2f}){ink}"'
            cells.append(_tag("td", number or "", style))
        lines.append(f"<tr>{_tag('th', f'{true + 1}. {name}')}{''.join(cells)}</tr>")
    matrix = f'<div class="wide"><table class="matrix">{"".join(lines)}</table></div>'
    return _tag("h3", result.classifier.caption) + matrix


def _settings(settings: Settings) -> str:
    """All that are in force, defaults too; not those left empty or at a zero that means “none”."""
    shown = ((s, getattr(settings, s.name)) for s in settings.declared() if s.name not in settings.unused())
    return ", ".join(f"{s.key} = {s.format(value)}" for s, value in shown if value or not (s.zero or value in ("", ())))


def _corpus(dataset: Dataset, summary: Summary, selection: str) -> Iterable[str]:
    corpus = dataset.corpus
    yield "<h2>Corpus</h2>"
    tests = f" ({len(corpus.targets.test_rows):,} of them for testing)" if len(corpus.targets.test_rows) else ""
    yield _tag(
        "p",
        f"{counted(len(corpus), 'document')}{tests}, {counted(summary.tokens, 'token')} and "
        f"{counted(summary.vocabulary, 'distinct term')}, after filtering. The median document has "
        f"{summary.median_length:,.0f} tokens. Skipped at import: {len(corpus.report.skipped):,}.",
    )
    if selection:
        yield _tag("p", f"These are a selection of the documents: {selection}.")
    if corpus.targets.classes:
        sizes = [
            Column("class", "Class", corpus.targets.classes),
            Column("documents", "Documents", corpus.targets.class_sizes(), ","),
        ]
        yield _table(Table(sizes, np.arange(len(corpus.targets.classes))))


def _results(comparison: Comparison) -> Iterable[str]:
    yield "<h2>Classifiers</h2>"
    opening = f"{comparison.plan.description}. Small figures are 95% intervals."
    yield _tag("p", " ".join([opening, *comparison.plan.notes, *comparison.failures]))
    yield _table(leaderboard(comparison))
    yield _list([*conclusions(comparison), *class_warnings(comparison)])
    yield "<h2>Confusion matrices</h2>"
    if len(comparison.classes) > MOST_CLASSES_IN_MATRIX:
        yield _tag("p", f"Left out, since there are more than {MOST_CLASSES_IN_MATRIX} classes.")
        return
    yield _tag("p", "Each row is a true class; the columns are the predicted classes, by the same numbers.")
    yield from (_confusion(comparison, result) for result in comparison.ranked if result.classifier.reads_text)


def _chosen_by(result: Result) -> list[Classifier]:
    """One of each other kind that a search settled on, in any split."""
    chosen = (parse_classifier(spec) for trial in result.trials for spec, _ in trial.recipe)
    return list({each.name: each for each in chosen if each.name != result.classifier.name}.values())


def _classifiers_used(comparison: Comparison) -> list[Classifier]:
    return [each for result in comparison.results for each in (result.classifier, *_chosen_by(result))]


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


def _methods(dataset: Dataset | None, figures: bool, run: Run | None) -> Iterable[str]:
    sentences, sources = [f"The analysis was made with LogLog {RELEASE}."], []
    if dataset and (figures or not run):
        sentences.append(f"Words were counted with the text settings {_settings(dataset.settings)}.")
    if figures:
        sentences.append(
            "Counts per document were fitted by maximum likelihood with the log-log model of Rennie (2005); "
            "the unigram curve is a binomial averaged over the documents' lengths."
        )
        sources.append(RENNIE)
    if run:
        comparison = run.comparison
        if dataset and figures and dataset.settings == comparison.text_settings:
            sentences.append("Classification used the same settings.")
        else:
            sentences.append(f"Classification used the text settings {_settings(comparison.text_settings)}.")
        sentences += _evaluation(comparison)
        sources += [classifier.citation for classifier in _classifiers_used(comparison)]
        if run.source.path == SAMPLE:
            sources.append(PETERS)
    yield "<h2>Methods</h2>" + _tag("p", " ".join(sentences))
    if run:
        shown = SAMPLE if run.source.path == SAMPLE else Path(run.source.path).name
        yield _tag("p", "This command repeats the run:") + _tag("pre", command_for(run, shown))
    if cited := sorted(set(sources) - {""}):
        yield "<h2>References</h2>" + _list(cited)


def report_page(
    title: str, corpus: tuple[Dataset, Summary] | None, figures: Sequence[Figure], run: Run | None, selection: str = ""
) -> str:
    parts = [_tag("h1", title), *(_corpus(*corpus, selection) if corpus else ())]
    if figures:
        parts.append('<h2>Words</h2><div class="figures">')
        for figure in figures:
            data = base64.b64encode(figure.svg).decode()
            picture = f'<img alt="Histogram" src="data:image/svg+xml;base64,{data}">'
            parts.append(f"<figure>{picture}{_tag('figcaption', figure.caption)}</figure>")
        parts.append("</div>")
    if run:
        if corpus and corpus[0].fingerprint != run.comparison.fingerprint:
            parts.append(_tag("p", "The results below date from before the corpus or its settings were last changed."))
        parts += _results(run.comparison)
    parts += _methods(corpus[0] if corpus else None, bool(figures), run)
    head = (
        '<meta charset="utf-8"><meta name="viewport" content="width=device-width">'
        f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">'
        f"{_tag('title', title)}<style>{resource('report.css').read_text(encoding='utf-8')}</style>"
    )
    return "\n".join(['<!DOCTYPE html><html lang="en">', f"<head>{head}</head><body>", *parts, "</body></html>"])
