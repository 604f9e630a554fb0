"""The entry point of `loglog`."""

import io
import sys
from collections.abc import Sequence

import click

from ..engine.errors import LogLogError
from ..engine.release import RELEASE
from . import model_commands, word_commands
from .output import warn

BAD_INPUT, INTERRUPTED = 2, 130


@click.group(
    commands=[
        word_commands.inspect,
        word_commands.fit,
        word_commands.words,
        model_commands.compare,
        model_commands.train,
        model_commands.predict,
        model_commands.export,
        word_commands.counts,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
@click.version_option(RELEASE)
def loglog() -> None:
    """Explore and classify text.

    SOURCE is a folder whose sub-folders are the classes, a table, a zip, or the word `sample`.
    """


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A console may lack a document's alphabet; a file should not depend on the system's code page.
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="backslashreplace")
    try:
        # On Windows click would otherwise replace a pattern such as [a-z]* by the names of files.
        loglog.main(arguments, "loglog", standalone_mode=False, windows_expand_args=False)
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
    except click.ClickException as error:
        warn(" ".join(error.format_message().split()))
    except LogLogError as error:
        warn(str(error))
    except click.Abort:
        return INTERRUPTED
    else:
        return 0
    return BAD_INPUT
