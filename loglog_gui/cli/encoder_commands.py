"""`download`."""

import click

from ..engine.encoders.settings import ENGLISH, EncoderSettings
from ..engine.workflow.encode import obtain
from .options import json_flag
from .output import print_saved, progress_bar, warn


@click.command()
@click.argument("encoder", default=ENGLISH)
@json_flag
def download(encoder: str, as_json: bool) -> None:
    """Fetch a sentence encoder now, to work offline later."""
    with progress_bar() as progress:
        identity, network = obtain(EncoderSettings(encoder), progress, warn)
    print_saved(network.layout.folder, as_json, encoder=identity.name, sha256=identity.sha256)
