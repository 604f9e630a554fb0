"""One self-contained HTML page about a corpus and a run, laid out by resources/report.html.jinja."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass
from textwrap import shorten
from typing import Any, NamedTuple

import numpy as np

from ..analyses.active_learning.agreement import Agreement, agreement_table
from ..analyses.active_learning.flow import LETTER, Flow, diagram_of
from ..analyses.active_learning.sentences import agreeing
from ..analyses.codebook.tables import codebook_table
from ..analyses.shares.sentences import findings as share_findings
from ..analyses.shares.shares import Shares
from ..analyses.summary import Summary, task_sentence
from ..analyses.summary import class_table as summary_of_classes
from ..analyses.words.profile import Profile
from ..analyses.words.sentences import word_sentence
from ..base.resources import resource
from ..base.table import Column, Table
from ..base.wording import counted, joined, printable
from ..evaluation.card import purpose_of
from ..evaluation.comparison import Comparison, Result
from ..evaluation.leaderboard import leaderboard
from ..evaluation.recommendation import recommend
from ..evaluation.run import Run
from ..evaluation.significance import conclusions
from ..evaluation.tables import class_table, error_table, shading
from ..features.dataset import Dataset
from ..stats.measures import MEASURES
from ..tasks.codebook import Codebook
from .figure import histogram_figure
from .methods import methods
from .screening import PAGE, screening_methods
from .shares import COLOURS, Bar, shares_section

EACH = 3
MOST_ERRORS = 5
MOST_CLASSES = 20
CHARACTERS = 320


class Example(NamedTuple):
    text: str
    note: str


def _quoted(dataset: Dataset, row: int, note: str) -> Example:
    documents = dataset.corpus.documents
    text = " ".join(documents.text(row, 8 * CHARACTERS).split())
    cut = shorten(text, CHARACTERS, placeholder=" …")
    return Example(cut if len(cut) > CHARACTERS // 2 else text[:CHARACTERS], f"{documents.ids[row]} · {note}")


def _of_classes(dataset: Dataset, shares: Shares | None) -> list[tuple[str, list[Example]]]:
    """Taken at even steps, and not the clearest, which would flatter the class."""
    targets = dataset.corpus.targets
    rows = shares.sample.rows if shares else targets.labelled(np.arange(len(targets)))
    groups = []
    for output, name in enumerate(targets.scheme.outputs[:MOST_CLASSES]):
        own = rows[targets.has(rows, output)]
        chosen = [int(part[len(part) // 2]) for part in np.array_split(own, EACH) if len(part)]
        groups.append((f"“{name}”", [_quoted(dataset, row, f"labelled {targets.label(row)}") for row in chosen]))
    return groups


def _errors(dataset: Dataset, comparison: Comparison, result: Result) -> tuple[str, list[Example]]:
    table = error_table(comparison, result)
    label, predicted = table.column("class").text, table.column("predicted").text
    return f"The worst errors of {result.classifier.caption}", [
        _quoted(dataset, int(comparison.plan.rows[place]), f"labelled {label(place)} · predicted {predicted(place)}")
        for place in table.rows[:MOST_ERRORS].tolist()
    ]


def examples_of(
    dataset: Dataset, shares: Shares | None, scored: tuple[Comparison, Result] | None
) -> list[tuple[str, list[Example]]]:
    groups = _of_classes(dataset, shares)
    if scored and scored[0].fingerprint == dataset.fingerprint:
        groups.append(_errors(dataset, *scored))
    return [group for group in groups if group[1]]


MOST_CLASSES_IN_MATRIX = 60


@dataclass(frozen=True, eq=False)
class Findings:
    shares: Shares | None = None
    result: int | None = None  # of the run, whose classes are shown; by default its best
    warnings: Sequence[str] = ()
    with_examples: bool = False
    project: str = ""  # the name of its file, if it has one
    agreement: Agreement | None = None
    codebook: Codebook = ()
    flow: Flow | None = None


def _corpus_section(dataset: Dataset, summary: Summary) -> dict[str, Any]:
    corpus = dataset.corpus
    targets = corpus.targets
    tests = f" ({len(targets.test_rows):,} of them for testing)" if len(targets.test_rows) else ""
    description = (
        f"{counted(len(corpus), 'document')}{tests}, {counted(summary.tokens, 'token')} and "
        f"{counted(summary.vocabulary, 'distinct term')}, after filtering. The median document has "
        f"{summary.median_length:,.0f} tokens. Skipped at import: {len(corpus.report.skipped):,}."
    )
    class_sizes = summary_of_classes(targets) if targets.scheme.outputs else None
    if unlabelled := len(corpus) - int(targets.class_sizes().sum()):
        description += f" Without a label: {unlabelled:,}."
    return {"description": description, "task": task_sentence(targets), "class_sizes": class_sizes}


def _score_sentence(comparison: Comparison, result: Result) -> str:
    aim = comparison.aim
    figures = []
    for measure in filter(None, (aim.target, aim.measure)):
        if estimate := comparison.figure(result, measure):
            shown = (format(each, MEASURES[measure].format) for each in estimate)
            figures.append("{} {} ({} to {})".format(MEASURES[measure].name, *shown))
    of_class = f" for “{aim.sought_name}”" if aim.is_finding else ""
    return f"On held-out documents, {result.classifier.caption} had {joined(figures)}{of_class}." if figures else ""


def _mark(comparison: Comparison, result: Result) -> Bar | None:
    """On a scale from 0 to 1, or to the worst figure if that is beyond."""
    most = max(1, *(each.high for each in map(comparison.figure, comparison.results) if each))
    figure = comparison.figure(result)
    if figure is None:
        return None
    value, low, high = (round(100 * max(each, 0) / most, 2) for each in figure)
    return Bar(value, low, high, COLOURS)


def _results_section(run: Run, result: Result) -> dict[str, Any]:
    comparison = run.comparison
    return {
        "title": run.title,
        "purpose": purpose_of(comparison),
        "comparison": comparison,
        "leaderboard": leaderboard(comparison),
        "marks": [_mark(comparison, each) for each in comparison.results],
        "conclusions": conclusions(comparison),
        "chosen": result,
        "classes": class_table(comparison, result),
    }


def _filled_columns(table: Table) -> list[Column]:
    return [column for column in table.columns if any(map(column.text, table.rows.tolist()))]


def _render(template: str, **values: object) -> str:
    import jinja2

    class KeysFirst(jinja2.Environment):
        def getattr(self, owner: object, name: str) -> object:
            """Jinja would take `shares.clear` for the dictionary's method."""
            return owner[name] if isinstance(owner, dict) and name in owner else super().getattr(owner, name)

    environment = KeysFirst(
        loader=jinja2.FileSystemLoader(resource("")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(filled_columns=_filled_columns, shading=shading)
    return printable(environment.get_template(template).render(values))


def _drawing(template: str, **values: object) -> str:
    return f"data:image/svg+xml;base64,{base64.b64encode(_render(template, **values).encode()).decode()}"


def _figure(profile: Profile) -> dict[str, str]:
    return {"data_url": _drawing("histogram.svg.jinja", **histogram_figure(profile)), "caption": word_sentence(profile)}


def _screening_section(flow: Flow) -> dict[str, str]:
    drawing = _drawing("flow.svg.jinja", diagram=diagram_of(flow), letter=LETTER)
    return {"data_url": drawing, "methods": screening_methods(flow)}


def report_page(
    title: str,
    corpus: tuple[Dataset, Summary] | None,
    words: Sequence[Profile],
    run: Run | None,
    selection: str = "",
    findings: Findings | None = None,
) -> str:
    findings = findings or Findings()
    dataset = corpus[0] if corpus else None
    shares, agreed = findings.shares, findings.agreement
    sentences = share_findings(shares) if shares else []
    results = scored = None
    if run:
        result = run.comparison.results[run.comparison.default if findings.result is None else findings.result]
        results = _results_section(run, result)
        is_advised = result is run.comparison.results[run.comparison.default]
        sentences += filter(
            None, [recommend(run.comparison).sentence, "" if is_advised else _score_sentence(run.comparison, result)]
        )
        scored = run.comparison, result
    return _render(
        "report.html.jinja",
        title=title,
        findings=sentences,
        warnings=findings.warnings,
        shares=shares_section(shares) if shares else None,
        agreement={"sentence": agreeing(agreed), "table": agreement_table(agreed)} if agreed else None,
        screening=_screening_section(findings.flow) if findings.flow else None,
        results=results,
        examples=examples_of(dataset, shares, scored) if findings.with_examples and dataset else [],
        corpus=_corpus_section(*corpus) if corpus else None,
        codebook=codebook_table(findings.codebook) if findings.codebook else None,
        selection=selection,
        figures=list(map(_figure, words)),
        most_classes_in_matrix=MOST_CLASSES_IN_MATRIX,
        methods=methods(
            dataset.settings if dataset else None,
            any(word.curves for word in words),
            run,
            shares,
            findings.project,
            agreed,
            [PAGE] if findings.flow else [],
        ),
    )
