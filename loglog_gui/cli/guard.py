"""Keeps a command's output off its inputs."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from ..engine.corpus.settings import SAMPLE
from ..engine.io.guard import check_target
from ..engine.io.inputs import InUse

INPUTS = ("source", "test", "against_corpus", "labels", "stop_file", "file")
OUTPUTS = ("output", "report")


def guarding_inputs(command: click.Command, suffixes: Sequence[str]) -> click.Command:
    """The save itself would refuse too, but only after all the work."""
    callback = command.callback
    assert callback

    def guarded(**flags: Any) -> None:
        in_use = InUse.of(Path(name) for name in map(flags.get, INPUTS) if name and name != SAMPLE)
        try:
            for path in filter(None, map(flags.get, OUTPUTS)):
                check_target(path, suffixes)
            callback(**flags)
        finally:
            in_use.release()

    command.callback = guarded
    return command
