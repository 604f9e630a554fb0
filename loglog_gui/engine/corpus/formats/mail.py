"""E-mail: the subject and the body are the text; sender and date become metadata."""

import email
import email.policy
import re
from email.message import Message

from ...base.damage import parsing
from ...base.wording import counted
from ..report import DAMAGED, Unreadable
from .markup import read_html
from .plain import Extracted, read_text


def _content(body: Message) -> object:
    """The library decodes nothing if spaces follow the name of the encoding, and keeps those after a soft line end."""
    if transfer := str(body.get("content-transfer-encoding", "")).strip().lower():
        body.replace_header("content-transfer-encoding", transfer)
    if transfer == "quoted-printable" and (lines := str(body.get_payload())).isascii():
        body.set_payload(re.sub(r"=[ \t]+(?=[\r\n])", "=", lines))
    return body.get_payload(decode=True)


def read_mail(data: bytes, encoding: str) -> Extracted:
    with parsing(Unreadable(*DAMAGED)):  # a header is parsed only when it is asked for
        message = email.message_from_bytes(data, policy=email.policy.default)
        body, attachments = message.get_body(("plain", "html")), len(list(message.iter_attachments()))
        content = None if body is None else _content(body)
        kind, charset = ("", None) if body is None else (body.get_content_subtype(), body.get_content_charset())
        subject, headers = message["subject"], {name: message[name] for name in ("from", "date") if name in message}
    reader = read_html if kind == "html" else read_text
    read = reader(content, charset or encoding) if isinstance(content, bytes) else Extracted("")
    warnings = list(read.warnings)
    if attachments:
        reason = f"Its {counted(attachments, 'attachment was', 'attachments were')} not read."
        warnings.append((reason, "Save them as files of their own."))
    fields = {name: str(value).encode("utf-8", "replace").decode() for name, value in headers.items()}
    text = f"{subject or ''}\n\n{read.text}".strip()
    return Extracted(text, read.encoding, warnings, fields)
