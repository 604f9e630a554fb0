"""`pack`, `report` and `download`."""

from pathlib import Path
from typing import Any

import click

from ..engine.base.wording import counted, listed
from ..engine.encoders.settings import ENGLISH, EncoderSettings
from ..engine.workflow.blind_pack import pack_saved
from ..engine.workflow.encode import obtain
from ..engine.workflow.load import import_notes, import_warnings
from ..engine.workflow.report import report_on
from .options import command, encoder_flags, open_work, output_flag, run_flag
from .output import print_saved, progress_bar, warn, warn_of


@command
@click.argument("project", type=click.Path(path_type=Path))
@click.option("-o", "--output", type=click.Path(path_type=Path), required=True, help="The zip to write.")
@click.option("--blind", type=int, metavar="N", help="Pack only a random sample for another coder, with no answers.")
@click.option("--labelled-only", is_flag=True, help="Draw that sample from the documents that have a label.")
def pack(project: Path, output: Path, blind: int | None, labelled_only: bool, as_json: bool) -> None:
    """Zip a saved project with its data, for a colleague."""
    with progress_bar() as progress:
        done = pack_saved(project, output, blind, labelled_only, progress)
    warn_of(done.warnings)
    if done.left_out:
        warn(f"Left out {counted(len(done.left_out), 'file')} that the project does not read: {listed(done.left_out)}.")
    print_saved(output, as_json, files=done.files, left_out=done.left_out, warnings=done.warnings)


@command
@click.argument("source", metavar="PROJECT")
@output_flag("Where to save it.", "FILE.html", required=True)
@click.option("--examples", is_flag=True, help="Quote some documents of each class, and the worst errors.")
@run_flag
@encoder_flags
def report(output: Path, examples: bool, as_json: bool, **flags: Any) -> None:
    """Write the window's report on a saved project or a pack."""
    with progress_bar() as progress:
        work = open_work(flags, progress.part(0, 0.4))
        report_on(work, output, examples, progress.part(0.4, 1))
    warn_of(import_notes(work.dataset.corpus), warnings := import_warnings(work.dataset.corpus))
    print_saved(output, as_json, warnings=warnings)


@command
@click.argument("encoder", default=ENGLISH)
def download(encoder: str, as_json: bool) -> None:
    """Fetch a sentence encoder now, to work offline later."""
    with progress_bar() as progress:
        identity, network = obtain(EncoderSettings(encoder), progress, warn)
    print_saved(network.layout.folder, as_json, encoder=identity.name, sha256=identity.sha256)
