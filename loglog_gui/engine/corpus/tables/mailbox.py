"""An mbox file as a table of its messages."""

import re
from dataclasses import replace
from itertools import pairwise

from ...base.errors import Unreadable
from ...base.progress import Progress
from ..formats.mail import read_message
from ..report import Remark
from .grid import Grid, Roles, remarks_of, tabulate

TEXT = ("subject", "body")
HEADERS = ("from", "to", "date", "x-gmail-labels")
# Python's `mailbox` would start a message at any line of a body that begins with “From ”, and needs a path.
ENVELOPE = re.compile(rb"^From (?:\S(?>.*?\d:\d\d).*|-.*|)\r?\n(?=[!-9;-~]+:)", re.MULTILINE)
_ESCAPED = re.compile(rb"^>(>*From )", re.MULTILINE)


def read_mailbox(data: bytes, encoding: str, progress: Progress) -> Grid:
    envelopes = [match.span() for match in ENVELOPE.finditer(data)]
    if not envelopes or data[: envelopes[0][0]].strip():
        raise Unreadable("It does not start as an mbox file does, with “From ”.", "If it is one message, call it .eml.")
    records: list[dict[str, str]] = []
    remarks = []
    bounds = [(start, end) for (_, start), (end, _) in pairwise([*envelopes, (len(data), 0)])]
    for number, (start, end) in enumerate(progress.each(bounds), start=1):
        try:
            message = read_message(_ESCAPED.sub(rb"\1", data[start:end]), encoding, HEADERS)
        except Unreadable as error:
            remarks.append(Remark(f"row {number}", error.reason, error.remedy, skipped=True))
            records.append({})
        else:
            remarks += [replace(remark, notable=False) for remark in remarks_of(message.warnings, f"row {number}")]
            records.append(message.fields | {"body": message.text.strip()})
    names, rows = tabulate(records, TEXT)
    return Grid(rows, names=names, encoding=encoding or "as declared", remarks=remarks, roles=Roles(TEXT))
