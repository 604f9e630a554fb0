"""The `loglog` line that repeats a run."""

import os
import re
import shlex

from ..base.settings import Settings
from ..encoders.settings import OWN, TITLES, EncoderSettings, Identity
from ..encoders.store import is_on_hub
from .run import Run


def flags_of(settings: Settings) -> list[str]:
    return [
        f"--{'' if value else 'no-'}{declared.key}"
        if isinstance(value, bool)
        else f"--{declared.key}={declared.format(value)}"
        for declared, value in settings.changes()
    ]


def quoted_for_windows(word: str) -> str:
    """For the Command Prompt. `subprocess.list2cmdline` would leave its operators, such as & and ^, bare."""
    if re.fullmatch(r"[\w=:./\\-]+", word):
        return word
    # Backslashes count double before a quotation mark; and "" is one that does not end the quoting.
    quoted = re.sub(r'(\\+)(?=["%]|\Z)', r"\1\1", word).replace('"', '""')
    # %name% is replaced even within quotation marks, and can be escaped only outside them.
    return '"' + quoted.replace("%", '"^%"') + '"'


def _encoder_flags(encoder: Identity) -> list[str]:
    pooling = OWN if encoder.name in TITLES and encoder.pooling == "mean" else encoder.pooling
    return flags_of(EncoderSettings(encoder.name, pooling, encoder.prefix))


def _line(words: list[str]) -> str:
    return " ".join(map(quoted_for_windows, words)) if os.name == "nt" else shlex.join(words)


def needs_project(run: Run) -> bool:
    """Whether the source and flags cannot say it all: it used labels given in LogLog, or an encoder from a folder."""
    encoder = run.comparison.encoder
    return bool(run.origins and not run.origins.is_as_read) or bool(encoder and not is_on_hub(encoder.name))


def command_on_project(run: Run, project: str) -> str:
    return _line(["loglog", "compare", project, f"--run={run.number}"])


def command_for(run: Run, source: str = "") -> str:
    """`source` stands in for the real paths, for a report that is to be shared."""
    comparison = run.comparison
    reading = run.source.reading
    if source and reading.labels:
        reading = reading.replace(labels="LABELS")
    words = ["loglog", "compare", source or run.source.path]
    if run.source.test:
        words.append(f"--test={'TEST' if source else run.source.test}")
    words.append("--models=" + ",".join(result.classifier.spec for result in comparison.results))
    words += _encoder_flags(comparison.encoder) if comparison.encoder else []
    for settings in (comparison.settings, reading, run.source.shape, comparison.text_settings):
        words += flags_of(settings)
    return _line(words)
