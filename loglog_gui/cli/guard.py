"""Keeps a command's output off its inputs."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from ..engine.corpus.settings import SAMPLE
from ..engine.workflow.export import protecting

INPUTS = ("source", "test", "against_corpus", "unknown", "labels", "stop_file", "file")
OUTPUTS = ("output", "report")


def guarding_inputs(command: click.Command, suffixes: Sequence[str]) -> click.Command:
    callback = command.callback
    assert callback

    def guarded(**flags: Any) -> None:
        inputs = [Path(name) for name in map(flags.get, INPUTS) if name and name != SAMPLE]
        with protecting(inputs, filter(None, map(flags.get, OUTPUTS)), suffixes):
            callback(**flags)

    command.callback = guarded
    return command
