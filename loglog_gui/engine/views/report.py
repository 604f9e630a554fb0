"""One self-contained HTML page about a corpus and a run, laid out by resources/report.html.jinja."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..base.resources import resource
from ..base.table import Column, Table
from ..base.wording import counted
from ..evaluation.advice import class_warnings
from ..evaluation.comparison import Comparison
from ..evaluation.run import Run
from ..evaluation.significance import conclusions
from ..features.dataset import Dataset
from .leaderboard import leaderboard
from .methods import methods
from .result_tables import shading
from .summary import Summary

MOST_CLASSES_IN_MATRIX = 60


@dataclass(frozen=True)
class Figure:
    svg: bytes
    caption: str

    @property
    def data_url(self) -> str:
        return f"data:image/svg+xml;base64,{base64.b64encode(self.svg).decode()}"


def _corpus_section(dataset: Dataset, summary: Summary) -> dict[str, Any]:
    corpus = dataset.corpus
    targets = corpus.targets
    tests = f" ({len(targets.test_rows):,} of them for testing)" if len(targets.test_rows) else ""
    description = (
        f"{counted(len(corpus), 'document')}{tests}, {counted(summary.tokens, 'token')} and "
        f"{counted(summary.vocabulary, 'distinct term')}, after filtering. The median document has "
        f"{summary.median_length:,.0f} tokens. Skipped at import: {len(corpus.report.skipped):,}."
    )
    columns = [Column("class", "Class", targets.classes), Column("documents", "Documents", targets.class_sizes(), ",")]
    class_sizes = Table(columns, np.arange(len(targets.classes))) if targets.classes else None
    return {"description": description, "class_sizes": class_sizes}


def _results_section(comparison: Comparison, dataset: Dataset | None) -> dict[str, Any]:
    return {
        "comparison": comparison,
        "outdated": dataset is not None and dataset.fingerprint != comparison.fingerprint,
        "notes": [*comparison.plan.notes, *comparison.failures],
        "leaderboard": leaderboard(comparison),
        "findings": [*conclusions(comparison), *class_warnings(comparison)],
    }


def _filled_columns(table: Table) -> list[Column]:
    return [column for column in table.columns if any(map(column.text, table.rows.tolist()))]


def _render(**values: object) -> str:
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(resource("")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(filled_columns=_filled_columns, shading=shading)
    return environment.get_template("report.html.jinja").render(values)


def report_page(
    title: str, corpus: tuple[Dataset, Summary] | None, figures: Sequence[Figure], run: Run | None, selection: str = ""
) -> str:
    dataset = corpus[0] if corpus else None
    return _render(
        title=title,
        corpus=_corpus_section(*corpus) if corpus else None,
        selection=selection,
        figures=figures,
        results=_results_section(run.comparison, dataset) if run else None,
        most_classes_in_matrix=MOST_CLASSES_IN_MATRIX,
        methods=methods(dataset.settings if dataset else None, bool(figures), run),
    )
