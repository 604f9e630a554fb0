"""The commands of `loglog`, and its exit codes."""

import io
import os
import sys
from collections.abc import Sequence

import click

from ..engine.base.errors import plain_message
from ..engine.base.log import FaultLog, log, usual_folder
from ..engine.base.release import RELEASE
from ..engine.workflow.export import COUNTS_FORMATS, MODEL_SUFFIX, TABLE_SUFFIXES
from . import (
    author_commands,
    encoder_commands,
    label_commands,
    model_commands,
    project_commands,
    share_commands,
    theme_commands,
    word_commands,
)
from .guard import guarding_inputs
from .output import warn

FAULT, BAD_INPUT, INTERRUPTED = 1, 2, 130
# Each with the endings that its output file may have, where those do not depend on its flags.
COMMANDS: dict[click.Command, Sequence[str]] = {
    word_commands.inspect: TABLE_SUFFIXES,
    word_commands.fit: [MODEL_SUFFIX],
    word_commands.words: TABLE_SUFFIXES,
    word_commands.trend: TABLE_SUFFIXES,
    theme_commands.themes: TABLE_SUFFIXES,
    model_commands.compare: (),
    model_commands.train: [MODEL_SUFFIX],
    model_commands.predict: TABLE_SUFFIXES,
    share_commands.shares: TABLE_SUFFIXES,
    author_commands.authors: TABLE_SUFFIXES,
    model_commands.export: (),
    label_commands.simulate: (),
    word_commands.counts: list(COUNTS_FORMATS),
    project_commands.pack: (),
    encoder_commands.download: (),
}


@click.group(
    commands=[guarding_inputs(command, suffixes) for command, suffixes in COMMANDS.items()],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
@click.version_option(RELEASE)
def loglog() -> None:
    """Explore and classify text.

    SOURCE is a folder whose sub-folders are the classes, a table, a zip, or the word `sample`.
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
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A console may lack a document's alphabet; a file should not depend on the system's code page.
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="backslashreplace")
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
