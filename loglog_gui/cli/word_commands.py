"""`inspect`, `fit`, `words` and `counts`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click
import numpy as np

from ..engine.base.errors import LogLogError
from ..engine.base.progress import Progress
from ..engine.base.settings import comma_list
from ..engine.base.sparse import document_frequencies, word_totals
from ..engine.base.table import Table
from ..engine.base.uncertainty import Estimate
from ..engine.corpus.report import Remark
from ..engine.distributions.paper import PaperLogLog
from ..engine.distributions.registry import FAMILIES
from ..engine.features.dataset import Dataset
from ..engine.io.exports import export_counts
from ..engine.io.model_files import save_model
from ..engine.io.tables import write_table
from ..engine.lexicon.exponents import corrected_exponent, exponent_fields
from ..engine.lexicon.hits import Hits
from ..engine.lexicon.keyness import keyness, other_classes, other_corpus
from ..engine.lexicon.lexicon import Lexicon, Vocabulary, find_class
from ..engine.lexicon.query import Query
from ..engine.lexicon.rivalry import judge
from ..engine.models.distribution_model import DistributionModel
from ..engine.views.exponents import exponent_text, side_by_side
from ..engine.views.summary import Summary, report_table, summarise
from ..engine.views.word_table import word_table
from ..engine.workflow.load import load_second_corpus
from .options import dataset_flags, json_flag, open_dataset, source_from, test_flag, words_flag
from .output import print_json, print_rows, print_saved, print_table, progress_bar, warn, warn_of_import

SHOWN_WORDS = 40


def _is_left_out(dataset: Dataset, typed: str) -> bool:
    """For a term outside the vocabulary: whether the text may hold it all the same."""
    places = Query(typed).forms(dataset, Progress())
    return not places or len(Hits.find(dataset, places, np.arange(len(dataset.corpus)))) > 0


def _inspection(dataset: Dataset, summary: Summary, words: Sequence[str]) -> dict[str, Any]:
    def described(remark: Remark) -> dict[str, str]:
        return {"path": remark.path, "reason": remark.reason, "remedy": remark.remedy}

    corpus = dataset.corpus
    terms, matrix = dataset.select(np.arange(len(corpus)))
    totals, documents = word_totals(matrix), document_frequencies(matrix)
    found = {word: terms == dataset.find(word) for word in words}
    return {
        "documents": len(corpus),
        "test_documents": len(corpus.targets.test_rows),
        "unlabelled": len(corpus) - int(corpus.targets.class_sizes().sum()),
        "tokens": summary.tokens,
        "tokens_before_filtering": summary.tokens_before,
        "vocabulary": summary.vocabulary,
        "classes": dict(zip(corpus.targets.classes, corpus.targets.class_sizes().tolist(), strict=True)),
        "encodings": corpus.report.encodings,
        "skipped": [described(remark) for remark in corpus.report.skipped],
        "remarks": [described(remark) for remark in summary.report.remarks if not remark.skipped],
        "not_counted": [word for word, at in found.items() if not at.any() and _is_left_out(dataset, word)],
        "words": {
            word: {"count": int(totals[at].sum()), "documents": int(documents[at].sum())} for word, at in found.items()
        },
    }


def _print_inspection(found: dict[str, Any]) -> None:
    def remarks(key: str) -> list[Sequence[object]]:
        return [(each["path"], f"{each['reason']} {each['remedy']}") for each in found[key]]

    figures = {key: value for key, value in found.items() if isinstance(value, int) and value}
    print_rows((key.replace("_", " ").capitalize(), f"{value:,}") for key, value in figures.items())
    sections: dict[tuple[str, ...], list[Sequence[object]]] = {
        ("Class", "Documents"): [(name, f"{size:,}") for name, size in found["classes"].items()],
        ("Word", "Count", "Documents"): [
            (word, "not counted", "") if word in found["not_counted"] else (word, *counts.values())
            for word, counts in found["words"].items()
        ],
        ("Skipped", "Reason"): remarks("skipped"),
        ("Read", "Remark"): remarks("remarks"),
    }
    for heading, rows in sections.items():
        if rows:
            click.echo()
            print_rows([heading, *rows])


@click.command()
@click.argument("source")
@words_flag
@click.option("--report", type=Path, metavar="FILE.csv", help="Save the import report.")
@dataset_flags
@json_flag
def inspect(words: str, report: Path | None, as_json: bool, **flags: Any) -> None:
    """Count a corpus's documents, classes and words, and list skipped files."""
    with progress_bar() as progress:
        dataset = open_dataset(flags, progress)
    summary = summarise(dataset)
    if report:
        write_table(report_table(summary.report), report, Progress())
    (print_json if as_json else _print_inspection)(_inspection(dataset, summary, comma_list(words)))


@click.command()
@click.argument("source")
@click.option("--model", type=click.Choice(list(FAMILIES), case_sensitive=False), default="loglog", show_default=True)
@click.option(
    "--solver",
    type=click.Choice(["exact", "paper"], case_sensitive=False),
    default="exact",
    help="`paper` fits loglog by extrapolated partial sums and gradients alone.",
)
@test_flag
@words_flag
@click.option("-o", "--output", type=Path, metavar="FILE.loglog", help="Save the fitted model.")
@dataset_flags
@json_flag
def fit(model: str, solver: str, words: str, output: Path | None, as_json: bool, **flags: Any) -> None:
    """Fit a model of how often each word occurs in a document."""
    if solver == "paper" and model != "loglog":
        raise LogLogError("The paper's solver fits only the loglog model.")
    family = PaperLogLog() if solver == "paper" else FAMILIES[model]
    with progress_bar() as progress:
        dataset = open_dataset(flags, progress.part(0, 0.6))
        fitted, seconds = DistributionModel.fitted(dataset, family, progress.part(0.6, 1))
    warn_of_import(dataset.corpus)
    if output:
        save_model(fitted, output)
    parameters, found = fitted.parameters(), {}
    for word in comma_list(words):
        term = dataset.find(word)
        value = None if term is None else parameters.get(dataset.counts.names(np.array([term]))[0])
        found[word] = {"b": None, family.own_name: value}
    if as_json:
        print_json({"a": None, **fitted.card, "seconds": seconds, "words": found})
        return
    held_out = fitted.card["test_nll_per_token"]
    rows = [("Model", model), *((name, f"{value:.5f}") for name, value in family.describe(fitted.shared).items())]
    if fitted.a is not None:
        ends = [fitted.card[key] for key in exponent_fields(None)]
        rows.append(("a, corrected (95% interval)", exponent_text(None if None in ends else Estimate(*ends))))
    rows.append(("Negative log-likelihood", f"{fitted.card['nll']:,.2f}"))
    rows += [] if held_out is None else [("Test nats per token", f"{held_out:.4f}")]
    for word, values in found.items():
        value = values[family.own_name]
        rows.append((f"{family.own_name}({word})", "not among the fitted words" if value is None else f"{value:.4g}"))
    print_rows([*rows, ("Seconds", f"{seconds:.2f}")])
    for doubt in fitted.card["doubts"]:
        warn(doubt)


@click.command()
@click.argument("source")
@click.option("--class", "name", default="", metavar="NAME", help="Describe this class, with keyness against the rest.")
@click.option("--against", default="", metavar="NAME", help="Keyness against this class instead of the rest.")
@click.option("--against-corpus", default="", metavar="SOURCE", help="Keyness against a second corpus, read alike.")
@test_flag
@click.option("-o", "--output", type=Path, metavar="FILE.csv", help="Save the whole table.")
@dataset_flags
@json_flag
def words(name: str, against: str, against_corpus: str, output: Path | None, as_json: bool, **flags: Any) -> None:
    """List every word with its frequency, burstiness, best model and keyness."""
    if against and (against_corpus or not name):
        raise LogLogError("--against needs --class, and does not go with --against-corpus.")
    with progress_bar() as progress:
        dataset = open_dataset(flags, progress.part(0, 0.2))
        label, other = (find_class(dataset.corpus, given) if given else None for given in (name, against))
        lexicon, reference = Lexicon.of(Vocabulary.of(dataset), label, progress.part(0.2, 0.3)), None
        if against_corpus:
            step = progress.part(0.3, 0.3)
            read = load_second_corpus(against_corpus, source_from(flags), dataset.corpus.documents.columns, step)
            second = Dataset.build(read, dataset.settings, step)
            warn_of_import(read)
            reference = other_corpus(lexicon, second)
        elif name and len(dataset.corpus.targets.classes) > 1:
            reference = other_classes(lexicon, other)
        key = keyness(lexicon, reference) if reference else None
        a = lexicon.uncertainty["loglog"].a
        other_a = corrected_exponent(reference, progress.part(0.3, 0.3)) if reference else None
        table = word_table(lexicon, judge(lexicon, progress.part(0.3, 0.9)), key)
        if output:
            write_table(table, output, progress.part(0.9, 1))
    warn_of_import(dataset.corpus)
    warnings = [key.warning] if key and key.warning else []
    for warning in warnings:
        warn(warning)
    if as_json:
        exponents = {"a": lexicon.fits["loglog"].a, **exponent_fields(a)}
        others = exponent_fields(other_a) if reference else None
        print_json({"words": list(table.records()), "warnings": warnings, **exponents, "reference": others})
    elif output:
        print_saved(output, as_json=False)
    else:
        print_table(Table(table.columns, table.rows[:SHOWN_WORDS]))
        if reference:
            click.echo(f"\n{side_by_side(a, other_a)}")
        if len(table.rows) > SHOWN_WORDS:
            warn(f"These are the first {SHOWN_WORDS} of {len(table.rows):,}; -o FILE.csv or --json gives all.")


@click.command()
@click.argument("source")
@click.option("-o", "--output", required=True, type=Path, metavar="FILE.zip", help="Where to save it.")
@dataset_flags
@json_flag
def counts(output: Path, as_json: bool, **flags: Any) -> None:
    """Save the count matrix as Matrix Market, with its vocabulary and labels."""
    with progress_bar() as progress:
        dataset = open_dataset(flags, progress.part(0, 0.7))
        export_counts(dataset, output, progress.part(0.7, 1))
    warn_of_import(dataset.corpus)
    print_saved(output, as_json)
