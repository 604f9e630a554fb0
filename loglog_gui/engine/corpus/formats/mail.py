"""E-mail: the subject and the body are the text; sender and date become metadata."""

import re
from typing import TYPE_CHECKING

from ...base.damage import parsing
from ...base.wording import counted
from ..report import DAMAGED, Unreadable
from .markup import read_html
from .plain import Extracted, read_text

if TYPE_CHECKING:
    from email.message import Message


def _content(body: "Message") -> object:
    """The library decodes nothing if spaces follow the name of the encoding, and keeps those after a soft line end."""
    if transfer := str(body.get("content-transfer-encoding", "")).strip().lower():
        body.replace_header("content-transfer-encoding", transfer)
    if transfer == "quoted-printable" and (lines := str(body.get_payload())).isascii():
        body.set_payload(re.sub(r"=[ \t]+(?=[\r\n])", "=", lines))
    return body.get_payload(decode=True)


def read_mail(data: bytes, encoding: str) -> Extracted:
    import email.policy

    with parsing(Unreadable(*DAMAGED)):  # a header is parsed only when it is asked for
        message = email.message_from_bytes(data, policy=email.policy.default)
        body = message.get_body(("plain", "html"))
        n_attachments = len(list(message.iter_attachments()))
        content = None if body is None else _content(body)
        subtype = "" if body is None else body.get_content_subtype()
        charset = None if body is None else body.get_content_charset()
        subject = message["subject"]
        headers = {name: message[name] for name in ("from", "date") if name in message}
    reader = read_html if subtype == "html" else read_text
    extracted = reader(content, charset or encoding) if isinstance(content, bytes) else Extracted("")
    warnings = list(extracted.warnings)
    if n_attachments:
        reason = f"Its {counted(n_attachments, 'attachment was', 'attachments were')} not read."
        warnings.append((reason, "Save them as files of their own."))
    fields = {name: str(value).encode("utf-8", "replace").decode() for name, value in headers.items()}
    text = f"{subject or ''}\n\n{extracted.text}".strip()
    return Extracted(text, extracted.encoding, warnings, fields)
