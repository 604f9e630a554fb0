"""`inspect`, `fit`, `words`, `trend`, `dictionary` and `counts`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click
import numpy as np

from ..engine.analyses.dictionary.use_case import count_categories, document_table, rate_records, rate_table
from ..engine.analyses.summary import report_table, summarise
from ..engine.analyses.trends.tables import trend_table
from ..engine.analyses.trends.use_case import Grouping, TrendSettings, find_trends
from ..engine.analyses.words.exponents import both_exponents, exponent_fields, exponent_text
from ..engine.analyses.words.use_case import (
    KeywordSettings,
    check_distribution,
    class_named,
    default_reference,
    fit_distribution,
    fit_lexicon,
    report_words,
)
from ..engine.base.errors import LogLogError
from ..engine.base.progress import Progress
from ..engine.base.settings import comma_list
from ..engine.base.table import Table
from ..engine.distributions.registry import FAMILIES
from ..engine.tasks.registry import TASKS
from ..engine.workflow.export import MODEL_SUFFIX, export_counts, export_model, export_table
from ..engine.workflow.inspect import inspect_dataset
from ..engine.workflow.load import import_notes, import_warnings, load_second_dataset
from ..engine.workflow.work import dictionary_for
from .options import (
    corpus_command,
    flags_for,
    open_dataset,
    output_flag,
    settings_from,
    source_from,
    test_flag,
    words_flag,
)
from .output import echo, print_json, print_rows, print_saved, print_table, progress_bar, warn, warn_of

SHOWN_WORDS = 40


def _print_inspection(found: dict[str, Any]) -> None:
    def remarks(key: str) -> list[Sequence[object]]:
        return [(each["path"], f"{each['reason']} {each['remedy']}") for each in found[key]]

    figures = {key: value for key, value in found.items() if isinstance(value, int) and value}
    print_rows((key.replace("_", " ").capitalize(), f"{value:,}") for key, value in figures.items())
    sections: dict[tuple[str, ...], list[Sequence[object]]] = {
        (TASKS[found["task"]].words.heading, "Documents"): [
            (name, f"{size:,}") for name, size in found["classes"].items()
        ],
        ("Word", "Count", "Documents"): [
            (word, "not counted", "") if word in found["not_counted"] else (word, *counts.values())
            for word, counts in found["words"].items()
        ],
        ("Skipped", "Reason"): remarks("skipped"),
        ("Read", "Remark"): remarks("remarks"),
    }
    for heading, rows in sections.items():
        if rows:
            echo()
            print_rows([heading, *rows])


@corpus_command
@words_flag
@click.option("--report", type=Path, metavar="FILE.csv", help="Save the import report.")
def inspect(words: str, report: Path | None, as_json: bool, **flags: Any) -> None:
    """Count a corpus's documents, classes and words, and list skipped files."""
    with progress_bar() as progress:
        dataset = open_dataset(flags, progress)
    summary = summarise(dataset)
    if report:
        export_table(report_table(summary.report), report, Progress())
    (print_json if as_json else _print_inspection)(inspect_dataset(dataset, summary, comma_list(words)))


@corpus_command
@click.option("--model", type=click.Choice(list(FAMILIES), case_sensitive=False), default="loglog", show_default=True)
@click.option(
    "--solver",
    type=click.Choice(["exact", "paper"], case_sensitive=False),
    default="exact",
    help="`paper` fits loglog by extrapolated partial sums and gradients alone.",
)
@test_flag
@words_flag
@output_flag("Save the fitted model.", "FILE.loglog")
def fit(model: str, solver: str, words: str, output: Path | None, as_json: bool, **flags: Any) -> None:
    """Fit a model of how often each word occurs in a document."""
    check_distribution(model, solver)
    with progress_bar() as progress:
        dataset = open_dataset(flags, progress.part(0, 0.6))
        fitted, seconds, corrected = fit_distribution(dataset, model, progress.part(0.6, 1), solver)
    warn_of(import_notes(dataset.corpus), import_warnings(dataset.corpus), fitted.warnings)
    family = fitted.family
    if output:
        export_model(fitted, MODEL_SUFFIX, output, Progress())
    parameters = fitted.parameters()
    found = {}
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
        rows.append(("a, corrected (95% interval)", exponent_text(corrected)))
    rows.append(("Negative log-likelihood", f"{fitted.card['nll']:,.2f}"))
    rows += [] if held_out is None else [("Test nats per token", f"{held_out:.4f}")]
    for word, values in found.items():
        value = values[family.own_name]
        rows.append((f"{family.own_name}({word})", "not among the fitted words" if value is None else f"{value:.4g}"))
    print_rows([*rows, ("Seconds", f"{seconds:.2f}")])


@corpus_command
@click.option("--class", "name", default="", metavar="NAME", help="Describe this class, with keyness against the rest.")
@click.option("--against", default="", metavar="NAME", help="Keyness against this class instead of the rest.")
@click.option("--against-corpus", default="", metavar="SOURCE", help="Keyness against a second corpus, read alike.")
@test_flag
@output_flag("Save the whole table.")
@flags_for(KeywordSettings)
def words(name: str, against: str, against_corpus: str, output: Path | None, as_json: bool, **flags: Any) -> None:
    """List every word with its frequency, burstiness, best model and keyness."""
    if against and (against_corpus or not name):
        raise LogLogError("--against needs --class, and does not go with --against-corpus.")
    with progress_bar() as progress:
        dataset = open_dataset(flags, progress.part(0, 0.2))
        label, other = (class_named(dataset, given) for given in (name, against))
        lexicon = fit_lexicon(dataset, label, progress.part(0.2, 0.3))
        reading = [*import_notes(dataset.corpus), *import_warnings(dataset.corpus)]
        reference = default_reference(lexicon)
        if against_corpus:
            reference = load_second_dataset(against_corpus, source_from(flags), dataset, progress.part(0.3, 0.3))
            reading += import_warnings(reference.corpus)
        elif reference is not None and other is not None:
            reference = other
        keywords = settings_from(KeywordSettings, flags)
        found = report_words(lexicon, reference, progress.part(0.3, 0.9), keywords)
        table = found.table
        if output:
            export_table(table, output, progress.part(0.9, 1))
    warn_of(reading, found.warnings)
    if as_json:
        exponents = {"a": found.a, **exponent_fields(found.a_corrected)}
        others = exponent_fields(found.other_a_corrected) if found.other_a_corrected else None
        print_json({"words": list(table.records()), "warnings": found.warnings, **exponents, "reference": others})
    elif output:
        print_saved(output)
    else:
        if found.contrast and keywords.max_fdr == 1:
            table = Table(table.columns, table.rows[found.contrast.keyness.is_significant[table.rows]])
        if len(table.rows) or not found.contrast:
            print_table(Table(table.columns, table.rows[:SHOWN_WORDS]))
        else:
            echo("No word differs by more than chance. -o FILE.csv or --json gives them all.")
        if found.other_a_corrected:
            echo(f"\n{both_exponents(found.a_corrected, found.other_a_corrected)}")
        if len(table.rows) > SHOWN_WORDS:
            warn(f"These are the first {SHOWN_WORDS} of {len(table.rows):,}; -o FILE.csv or --json gives all.")


@corpus_command
@flags_for(TrendSettings)
@click.option("--class", "name", default="", metavar="NAME", help="Look only at this class.")
@output_flag("Save the rates, as CSV, TSV, XLSX or JSON.")
def trend(name: str, output: Path | None, as_json: bool, **flags: Any) -> None:
    """Follow words across dates, numbers, classes or a column."""
    settings = settings_from(TrendSettings, flags)
    with progress_bar() as progress:
        dataset = open_dataset(flags, progress.part(0, 0.6))
        lexicon = fit_lexicon(dataset, class_named(dataset, name), progress.part(0.6, 0.8))
        found = find_trends(lexicon, settings, progress.part(0.8, 1))
        table = trend_table(found)
        if output:
            export_table(table, output, Progress())
    warn_of(import_notes(dataset.corpus), import_warnings(dataset.corpus), found.warnings)
    if as_json:
        print_json({"points": list(table.records()), "warnings": found.warnings})
    elif output:
        print_saved(output)
    else:
        print_table(table)


@corpus_command
@click.argument("file", type=Path, required=False)
@flags_for(Grouping)
@test_flag
@output_flag("Save each document's count of each category.")
def dictionary(file: Path | None, output: Path | None, as_json: bool, **flags: Any) -> None:
    """Count categories of words. FILE is a table of category and word, or a LIWC .dic; a project has its own."""
    grouping = settings_from(Grouping, flags)
    with progress_bar() as progress:
        categories = dictionary_for(file, flags["saved"], progress.part(0, 0))
        dataset = open_dataset(flags, progress.part(0, 0.6))
        found = count_categories(dataset, categories, progress.part(0.6, 0.9))
        table, remarks = rate_table(found, grouping, progress.part(0.9, 1))
        if output:
            export_table(document_table(found), output, Progress())
    warn_of(import_notes(dataset.corpus), import_warnings(dataset.corpus), found.warnings, remarks)
    if as_json:
        print_json({"categories": rate_records(table), "warnings": [*found.warnings, *remarks]})
    elif output:
        print_saved(output)
    else:
        print_table(table)


@corpus_command
@output_flag("Where to save it.", "FILE.zip", required=True)
def counts(output: Path, as_json: bool, **flags: Any) -> None:
    """Save the count matrix as Matrix Market, with its vocabulary and labels."""
    with progress_bar() as progress:
        dataset = open_dataset(flags, progress.part(0, 0.7))
        export_counts(dataset, output, progress.part(0.7, 1))
    warn_of(import_notes(dataset.corpus), import_warnings(dataset.corpus))
    print_saved(output, as_json)
