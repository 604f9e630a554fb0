"""`pack`."""

from pathlib import Path

import click

from ..engine.base.wording import counted, listed
from ..engine.workflow.pack import pack_project
from .options import json_flag
from .output import print_saved, progress_bar, warn, warn_of


@click.command()
@click.argument("project", type=click.Path(path_type=Path))
@click.option("-o", "--output", type=click.Path(path_type=Path), required=True, help="The zip to write.")
@json_flag
def pack(project: Path, output: Path, as_json: bool) -> None:
    """Zip a saved project with its data, for a colleague."""
    with progress_bar() as progress:
        done = pack_project(project, output, progress)
    warn_of(done.warnings)
    if done.left_out:
        warn(f"Left out {counted(len(done.left_out), 'file')} that the project does not read: {listed(done.left_out)}.")
    print_saved(output, as_json, files=done.files, left_out=done.left_out, warnings=done.warnings)
