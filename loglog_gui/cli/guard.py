"""Opens a command's project, if its source is one, and keeps its output off its inputs."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from ..engine.base.progress import Progress
from ..engine.corpus.settings import SAMPLE
from ..engine.workflow.export import protecting
from ..engine.workflow.saved_projects import saved_project

INPUTS = ("source", "test", "against_corpus", "unknown", "labels", "stop_file", "file")
OUTPUTS = ("output", "report")


def guarding_inputs(command: click.Command, suffixes: Sequence[str]) -> click.Command:
    """A command that has a `source` is also given it as `saved`: the project, or None."""
    callback = command.callback
    assert callback

    def guarded(**flags: Any) -> None:
        inputs = [Path(name) for name in map(flags.get, INPUTS) if name and name != SAMPLE]
        with saved_project(flags.get("source", ""), Progress(), flags.get("run")) as saved:
            inputs += saved.project.source.paths if saved else []
            with protecting(inputs, filter(None, map(flags.get, OUTPUTS)), suffixes):
                callback(**flags, **({"saved": saved} if "source" in flags else {}))

    command.callback = guarded
    return command
