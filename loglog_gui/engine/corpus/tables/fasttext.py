"""fastText's format: a document on each line, with its labels marked by a prefix."""

import re

from ...base.progress import Progress
from ...base.tasks import SEPARATOR
from ..formats.plain import read_text
from .delimited import lines_of
from .grid import Grid, Roles
from .named_rows import remarks_of

SIGNATURE = rb"\s*__label__\S|(?=[^_\r\n]*+_)[^\r\n]{1,4000}?[ \t]__label__\S+[ \t]*\r?\n[^\r\n]*__label__"
_LABEL = re.compile(r"__label__(?<!\S__label__)(\S*[^\s,]),?(?: ,(?= ))?")


def read_fasttext(data: bytes, encoding: str, progress: Progress) -> Grid:
    decoded = read_text(data, encoding)
    rows = [
        [_LABEL.sub("", line).strip(), SEPARATOR.join(_LABEL.findall(line))]
        for line in progress.each(lines_of(decoded.text))
    ]
    roles = Roles(("text",), "label")
    return Grid(
        rows, names=["text", "label"], encoding=decoded.encoding, remarks=remarks_of(decoded.warnings), roles=roles
    )
