"""The commands of `loglog`, and its exit codes."""

import importlib
import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from ..engine.base.errors import plain_message
from ..engine.base.log import FaultLog, log, usual_folder
from ..engine.base.progress import Progress
from ..engine.base.release import RELEASE
from ..engine.corpus.settings import SAMPLE
from ..engine.workflow.export import COUNTS_FORMATS, MODEL_SUFFIX, REPORT_SUFFIXES, RIS, TABLE_SUFFIXES, protecting
from ..engine.workflow.saved_projects import saved_project
from .output import warn

INPUTS = ("source", "test", "against_corpus", "unknown", "labels", "stop_file", "file", "codebook")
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


FAULT, BAD_INPUT, INTERRUPTED = 1, 2, 130
# Each with its module, and the endings that its output file may have, where those do not depend on its flags.
COMMANDS: dict[str, tuple[str, Sequence[str]]] = {
    "inspect": ("word_commands", TABLE_SUFFIXES),
    "fit": ("word_commands", [MODEL_SUFFIX]),
    "words": ("word_commands", TABLE_SUFFIXES),
    "trend": ("word_commands", TABLE_SUFFIXES),
    "dictionary": ("word_commands", TABLE_SUFFIXES),
    "themes": ("theme_commands", TABLE_SUFFIXES),
    "compare": ("model_commands", ()),
    "train": ("model_commands", [MODEL_SUFFIX]),
    "predict": ("saved_commands", TABLE_SUFFIXES),
    "shares": ("share_commands", TABLE_SUFFIXES),
    "authors": ("author_commands", TABLE_SUFFIXES),
    "export": ("saved_commands", ()),
    "labels": ("label_commands", (*TABLE_SUFFIXES, RIS)),
    "agreement": ("coder_commands", TABLE_SUFFIXES),
    "simulate": ("label_commands", ()),
    "counts": ("word_commands", list(COUNTS_FORMATS)),
    "pack": ("project_commands", ()),
    "report": ("project_commands", REPORT_SUFFIXES),
    "download": ("project_commands", ()),
}


class _Commands(click.Group):
    """Imports only the command that is asked for."""

    def list_commands(self, context: click.Context) -> list[str]:
        return sorted(COMMANDS)

    def get_command(self, context: click.Context, name: str) -> click.Command | None:
        for wanted in {name} if name in COMMANDS else COMMANDS:  # click suggests a spelling from among all
            if wanted not in self.commands:
                module, suffixes = COMMANDS[wanted]
                command = getattr(importlib.import_module(f".{module}", __package__), wanted)
                self.add_command(guarding_inputs(command, suffixes))
        return self.commands.get(name)


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
@click.version_option(RELEASE)
def loglog() -> None:
    """Explore and classify text.

    SOURCE is a folder whose sub-folders are the classes, a table, a zip, or the word `sample`; or a saved project
    or pack, with its settings and labels.
    """


def _run(arguments: Sequence[str] | None) -> int:
    try:
        # On Windows click would otherwise replace a pattern such as [a-z]* by the names of files.
        loglog.main(arguments, "loglog", standalone_mode=False, windows_expand_args=False)
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
    except click.ClickException as error:
        warn(" ".join(error.format_message().split()))
    except click.Abort:
        return INTERRUPTED
    except Exception as error:
        if message := plain_message(error):
            warn(message)
            _drop_unwritable_output()
        else:
            log.exception("The command failed.")
    else:
        return 0
    return BAD_INPUT


def _drop_unwritable_output() -> None:
    """Python would try it once more on the way out, and print the error."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            # A console may lack a document's alphabet; a file should not depend on the system's code page.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
    log.addHandler(faults := FaultLog(usual_folder()))
    try:
        code = _run(arguments)
    finally:
        log.removeHandler(faults)
        faults.close()
    if faults.faults:  # even if the command carried on without one model or one file
        where = f"in {faults.baseFilename}" if faults.written else "above"
        warn(f"A step failed through a fault in LogLog, not in your input. The details are {where}.")
    return FAULT if faults.faults else code
