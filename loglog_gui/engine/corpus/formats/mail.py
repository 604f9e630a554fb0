"""E-mail: the subject and the body are the text; sender and date become metadata."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from ...base.wording import counted, listed
from .. import limits
from ..report import Remark, parsing_file
from .markup import declared_in, rendered
from .plain import Extracted, detect_text, read_text

if TYPE_CHECKING:
    from email.message import Message

_HEADER = re.compile(rb"From |[\w-]+:")
_EMPTY_LINE = re.compile(rb"\n\r?\n")
_ENCODED = re.compile(rb"\ncontent-(?:transfer-encoding: *(?:base64|quoted)|type: *(?:multipart|text/html))", re.I)


class _Body(NamedTuple):
    content: bytes
    is_html: bool
    charset: str
    has_soft_breaks: bool  # a space at the end of a line only marks it as going on


def _content(body: "Message") -> bytes:
    """The library decodes nothing if spaces follow the name of the encoding, and keeps those after a soft line end."""
    if transfer := str(body.get("content-transfer-encoding", "")).strip().lower():
        body.replace_header("content-transfer-encoding", transfer)
    if transfer == "quoted-printable" and (lines := str(body.get_payload())).isascii():
        body.set_payload(re.sub(r"=[ \t]+(?=[\r\n])", "=", lines))
    content = body.get_payload(decode=True)
    return content if isinstance(content, bytes) else b""


def _bodies(part: "Message", depth: int = 0) -> Iterator[_Body | None]:
    """What a mail program would show, in order, with None for each attachment."""
    kind = part.get_content_type()
    inner = part.get_payload() if kind.startswith("multipart/") and part.is_multipart() else None
    if isinstance(inner, list) and depth < 20:
        parts = [list(_bodies(each, depth + 1)) for each in inner if not isinstance(each, str)]
        if kind == "multipart/alternative":
            parts = sorted(parts, key=_preference)[:1]
        yield from (body for bodies in parts for body in bodies)
    elif kind in ("text/plain", "text/html") and (not depth or part.get_content_disposition() != "attachment"):
        has_soft_breaks = str(part.get_param("delsp", "")).lower() == "yes"
        yield _Body(_content(part), kind == "text/html", part.get_content_charset() or "", has_soft_breaks)
    else:
        yield None


def _preference(version: list[_Body | None]) -> tuple[bool, bool]:
    """The plain version comes first, unless it is empty."""
    filled = [body for body in version if body and body.content.strip()]
    return not filled, any(body.is_html for body in filled)


def _decoded(body: _Body, encoding: str) -> Extracted:
    if body.is_html:
        return rendered(read_text(body.content, encoding, body.charset or declared_in(body.content)))
    decoded = read_text(body.content, encoding, body.charset)
    if body.has_soft_breaks:
        return replace(decoded, text=re.sub(r"(?<!^--) \r?\n", "", decoded.text, flags=re.M))
    return decoded


def _shortened(header: str) -> str:
    """The library's time and memory grow with the square of a header's length. It may fail on half an address."""
    if len(header) <= limits.HEADER_CHARACTERS:
        return header
    start = header[: limits.HEADER_CHARACTERS]
    return start.rpartition("," if "," in start[-200:] else " ")[0] or start


def read_message(data: bytes, encoding: str, headers: tuple[str, ...]) -> Extracted:
    """The body, with the subject and those of `headers` that it has as fields."""
    import email.policy

    too_long = set()

    @cache  # the library asks for a part's type again and again
    def parse_header(name: str, value: str) -> Any:
        if (kept := _shortened(value)) != value:
            too_long.add(name.lower())
        return email.policy.default.header_factory(name, kept)

    policy = email.policy.default.clone(header_factory=parse_header)
    with parsing_file():  # a header is parsed only when it is asked for
        message = email.message_from_bytes(data, policy=policy)
        bodies = list(_bodies(message))
        values = {name: str(message[name]) for name in ("subject", *headers) if name in message}
        raw_subject = next((str(value) for name, value in message.raw_items() if name.lower() == "subject"), "")
    parts = [_decoded(body, encoding) for body in bodies if body]
    warnings = list(dict.fromkeys(warning for part in parts for warning in part.warnings))
    if n_attachments := bodies.count(None):
        reason = f"Its {counted(n_attachments, 'attachment was', 'attachments were')} not read."
        warnings.append(Remark("", reason, "To read an attachment, save it as a file of its own."))
    if too_long:
        reason = f"Only the first {limits.HEADER_CHARACTERS:,} characters of {listed(sorted(too_long))} were read"
        warnings.append(Remark("", f"{reason}, which is the limit for a header."))
    used = parts[0].encoding if parts else ""
    if not raw_subject.isascii():  # bare bytes, for which the library knows only UTF-8
        subject, _ = detect_text(_shortened(raw_subject).encode("utf-8", "surrogateescape"), encoding or used)
        with parsing_file():
            values["subject"] = " ".join(policy.header_fetch_parse("subject", subject).split())
    fields = {name: value.encode("utf-8", "replace").decode() for name, value in values.items()}
    return Extracted("\n\n".join(part.text for part in parts), used, warnings, fields)


def starts_as_mail(data: bytes) -> bool:
    return bool(_HEADER.match(data))


def _header_end(data: bytes) -> int:
    return match.start() if (match := _EMPTY_LINE.search(data)) else len(data)


def is_encoded_mail(data: bytes) -> bool:
    """Whether it is a message that makes no sense as plain text."""
    return starts_as_mail(data) and bool(_ENCODED.search(data, 0, _header_end(data)))


def read_mail(data: bytes, encoding: str) -> Extracted:
    message = read_message(data, encoding, ("from", "date"))
    return replace(message, text=f"{message.fields.pop('subject', '')}\n\n{message.text}".strip())
