"""E-mail: the subject and the body are the text; sender and date become metadata."""

import email
import email.policy

from ...wording import counted
from .markup import read_html
from .plain import Extracted, read_text


def read_mail(data: bytes, encoding: str) -> Extracted:
    message = email.message_from_bytes(data, policy=email.policy.default)
    body, read = message.get_body(("plain", "html")), Extracted("")
    if body is not None and isinstance(content := body.get_payload(decode=True), bytes):
        reader = read_html if body.get_content_subtype() == "html" else read_text
        read = reader(content, body.get_content_charset() or encoding)
    doubts = list(read.doubts)
    if attachments := len(list(message.iter_attachments())):
        reason = f"Its {counted(attachments, 'attachment was', 'attachments were')} not read."
        doubts.append((reason, "Save them as files of their own."))
    fields = {
        name: str(message[name]).encode("utf-8", "replace").decode() for name in ("from", "date") if name in message
    }
    text = f"{message['subject'] or ''}\n\n{read.text}".strip()
    return Extracted(text, read.encoding, doubts, fields)
