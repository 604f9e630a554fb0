"""Flags, derived from the engine's settings."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import closing
from pathlib import Path
from typing import Any, TypeVar

import click

from ..engine.analyses.codebook.reading import read_codebook
from ..engine.base.progress import Progress
from ..engine.base.settings import Settings
from ..engine.classifiers.classifier import Classifier
from ..engine.corpus.settings import ImportSettings, ShapeSettings, Source
from ..engine.encoders.settings import EncoderSettings
from ..engine.features.dataset import Dataset
from ..engine.runtime.cluster import Cluster
from ..engine.text.normalising import read_stop_file
from ..engine.text.settings import TextSettings
from ..engine.workflow.encode import UNUSED, is_used_by
from ..engine.workflow.saved_projects import settings_for
from ..engine.workflow.work import Work, load_work, source_for, with_codebook, with_its_encoder
from .output import warn

F = TypeVar("F", bound=Callable[..., Any])
S = TypeVar("S", bound=Settings)
Flags = Mapping[str, Any]
METAVARS: dict[type, str] = {int: "N", float: "X", tuple: "A,B", str: "TEXT"}

json_flag = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
test_flag = click.option("--test", default="", metavar="SOURCE", help="Held-out documents to test on.")
run_flag = click.option(
    "--run", type=int, metavar="N", help="Take the settings and the labels that this run of the project had."
)
codebook_flag = click.option(
    "--codebook", type=Path, metavar="FILE", help="A table of codes and definitions, for the model to start from."
)
words_flag = click.option("--words", default="", metavar="A,B", help="Words to report on.")


def output_flag(help: str, metavar: str = "FILE.csv", required: bool = False) -> Callable[[F], F]:
    return click.option("-o", "--output", required=required, type=Path, metavar=metavar, help=help)


def flags_for(*groups: type[Settings]) -> Callable[[F], F]:
    def decorate(function: F) -> F:
        for declared in reversed([declared for group in groups for declared in group.declared()]):
            default, help = declared.default, declared.help
            if isinstance(default, bool):
                option = click.option(f"--{declared.key}/--no-{declared.key}", default=None, help=help)
            else:
                metavar = "|".join(declared.choices) if declared.choices else METAVARS[type(default)]
                help += f" Default: {declared.format(default)}." if default else ""
                option = click.option(f"--{declared.key}", metavar=metavar, help=help)
            function = option(function)
        return function

    return decorate


def _given(flags: Flags, group: type[Settings]) -> dict[str, Any]:
    given = [(each, flags[each.name]) for each in group.declared() if flags.get(each.name) is not None]
    return {each.name: value if isinstance(value, bool) else each.parse(value) for each, value in given}


def settings_from(group: type[S], flags: Flags) -> S:
    return settings_for(group, _given(flags, group), flags.get("saved"))


def _connect(context: click.Context, option: click.Parameter, address: str) -> Cluster | None:
    """Before any reading, so that a wrong address costs no time."""
    return context.with_resource(closing(Cluster(address))) if address.strip() else None


cluster_flag = click.option(
    "--cluster",
    default="",
    metavar="ADDRESS",
    callback=_connect,
    help="Send the documents to this Dask scheduler for the long work; or local, for processes on this computer.",
)


def encoder_flags(function: F) -> F:
    return flags_for(EncoderSettings)(cluster_flag(function))


def command(function: Callable[..., None]) -> click.Command:
    """Every one ends with --json."""
    return json_flag(click.command()(function))


@command
@flags_for(ImportSettings, ShapeSettings, TextSettings)
@click.option("--stop-file", type=Path, metavar="FILE", help="A file of more words to leave out.")
def _reading() -> None:
    """Never run: it only lends its flags."""


def corpus_command(function: Callable[..., None]) -> click.Command:
    """One that counts a corpus: SOURCE comes before its own flags, and those for `open_work` after them."""
    made = click.command()(function)
    made.params = [click.Argument(["source"]), *made.params, *_reading.params]
    return made


def source_from(flags: Flags) -> Source:
    given = _given(flags, ImportSettings), _given(flags, ShapeSettings)
    return source_for(flags["source"], flags.get("test", ""), *given, flags["saved"])


def open_work(flags: Flags, progress: Progress, classifiers: Iterable[Classifier] | None = None) -> Work:
    """Nothing is downloaded or encoded if the command has no use for it, or none of its `classifiers`."""
    settings = settings_from(TextSettings, flags)
    if path := flags.get("stop_file"):
        settings = settings.replace(stop_words=(*settings.stop_words, *read_stop_file(path)))
    encoder = _given(flags, EncoderSettings)
    is_useful = "encoder" in flags and (classifiers is None or is_used_by(classifiers))
    if encoder.get("encoder") and not is_useful:
        warn(UNUSED)
    reading = 0.1 if is_useful and encoder else 1
    codebook = read_codebook(flags["codebook"], progress.part(0, 0)) if flags.get("codebook") else ()
    work = load_work(source_from(flags), settings, flags["saved"], progress.part(0, reading))
    work = with_codebook(work, codebook, progress.part(reading, reading)) if codebook else work
    if not is_useful and (encoder.get("encoder") or not encoder):
        return work
    return with_its_encoder(work, encoder, progress.part(reading, 1), warn, flags.get("cluster"))


def open_dataset(flags: Flags, progress: Progress, classifiers: Iterable[Classifier] | None = None) -> Dataset:
    return open_work(flags, progress, classifiers).dataset
