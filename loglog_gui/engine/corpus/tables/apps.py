"""What chats, social networks and Label Studio export: a record for each message, post or task.

A path is keys parted by points, in which `*` stands for every item of a list. Of paths parted by bars, the first
that leads to anything is taken.
"""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, NamedTuple

from ...base.progress import Progress
from ...base.values import loose_key
from ...base.wording import counted
from ...tasks.names import SEPARATOR
from ..formats.plain import read_text
from ..report import Remark
from ..settings import ImportSettings
from .grid import Grid, Roles, text_of

TEXT = Roles(("text",))
_ASKED = "label: "  # before the name of one of Label Studio's questions


class Export(NamedTuple):
    records: str
    columns: Mapping[str, str]
    sign: str  # a path that only this kind of record has
    is_mangled: bool = False  # Meta writes each byte of UTF-8 as a character


_TELEGRAM = {"text": "text", "sender": "from", "date": "date"}
_FACEBOOK = {"text": "data.*.post|data.*.comment.comment", "sender": "data.*.comment.author", "date": "timestamp"}
_INSTAGRAM = {"text": "title|media.*.title", "date": "creation_timestamp|media.0.creation_timestamp"}
_REMARK = {"text": "string_map_data.Comment.value", "date": "string_map_data.Time.timestamp"}
_TWEET = {
    "text": "full_text",
    "date": "created_at",
    "id": "id_str",
    "language": "lang",
    "reply to": "in_reply_to_screen_name",
}
EXPORTS = (
    Export("messages.*", _TELEGRAM, "from"),
    Export(
        "messages.*",
        {"text": "content", "sender": "sender_name", "date": "timestamp_ms"},
        "sender_name",
        is_mangled=True,
    ),
    Export("messages.*", {"text": "text", "sender": "senderName", "date": "timestamp"}, "senderName"),
    Export("*|comments_v2.*|comments.*|status_updates.*", _FACEBOOK, _FACEBOOK["text"], is_mangled=True),
    Export("*", _INSTAGRAM, "media.0.creation_timestamp", is_mangled=True),
    Export("*|comments_reels_comments.*", _REMARK, _REMARK["text"], is_mangled=True),
    Export("*.tweet", _TWEET, "full_text"),
    Export(
        "*.dmConversation.messages.*.messageCreate",
        {"text": "text", "sender": "senderId", "date": "createdAt"},
        "senderId",
    ),
)
EXPORT_NAMES = re.compile(
    r"(?:tweets?|direct-messages?(?:-group)?)(?:-part\d+)?\.js|(?:_chat|WhatsApp.*)\.txt|"
    r"(?:result|message_\d+|(?:your_)?posts\w*|(?:post_|reels_)?comments(?:_\d+)?)\.json"
)
SCRIPT = re.compile(r"\s*window\.YTD\.[\w.]+ *= *")  # as Twitter's archive wraps its JSON
_SIGNS = re.compile(
    rb'window\.YTD\.|"(?:sender_name|from_id|comments_v2|creation_timestamp|string_map_data|private_group|personal_chat)"|'
    rb'"data":\s*\[\s*\{\s*"(?:post|comment)"'
)


def without_script(text: str) -> str:
    return text[script.end() :] if (script := SCRIPT.match(text)) else text


def _walk(value: Any, keys: list[str]) -> Iterator[Any]:
    if not keys:
        yield value
    elif isinstance(value, list) and keys[0] in "*0":
        for item in value if keys[0] == "*" else value[:1]:
            yield from _walk(item, keys[1:])
    elif isinstance(value, dict) and keys[0] in value:
        yield from _walk(value[keys[0]], keys[1:])


def _at(value: Any, paths: str) -> list[Any]:
    found = ([each for each in _walk(value, path.split(".")) if each not in (None, "")] for path in paths.split("|"))
    return next(filter(None, found), [])


def _cell(export: Export, name: str, values: list[Any]) -> str:
    if name == "date" and values and isinstance(seconds := values[0], int):
        with suppress(ValueError, OverflowError, OSError):
            return f"{datetime.fromtimestamp(seconds / (1000 if seconds > 1e11 else 1), UTC):%Y-%m-%d %H:%M:%S}"
    # Telegram gives a formatted text as a list of runs.
    runs = (value if isinstance(value, list) else [value] for value in values)
    cell = "\n".join(
        "".join(text_of(run.get("text") if isinstance(run, dict) else run) for run in each) for each in runs
    )
    with suppress(UnicodeError):
        return cell.encode("latin-1").decode() if export.is_mangled else cell
    return cell


def _messages(export: Export, value: Any, progress: Progress) -> list[dict[str, str]]:
    chats = [*_at(value, "chats.list.*"), *_at(value, "left_chats.list.*")] or [value]
    found = [(chat, _at(chat, export.records)) for chat in chats]
    paths = export.sign, export.columns["text"], export.columns["date"]
    if not any(all(_at(record, path) for path in paths) for _, records in found for record in records[:200]):
        return []
    messages = []
    for chat, records in found:
        named = {"chat": _cell(export, "", name)} if (name := _at(chat, "name|title|threadName")) else {}
        for record in progress.each(records):
            cells = {key: _cell(export, key, _at(record, path)) for key, path in export.columns.items()}
            messages.append({key: cell for key, cell in cells.items() if cell} | named)
    return messages


def _tasks(value: Any) -> list[dict[str, Any]]:
    """Label Studio's, with a column for each question. One on which its annotators differ is left empty."""
    tasks = []
    questions: dict[str, str] = {}  # each in its first spelling
    for task in _at(value, "*") if _at(value, "0.annotations|0.completions") and _at(value, "0.data") else ():
        answers: dict[str, set[str]] = {}
        annotations = _at(task, "annotations.*|completions.*")
        for result in _at([each for each in annotations if _at(each, "was_cancelled") != [True]], "*.result.*"):
            if given := _at(result, "value.choices.*|value.taxonomy.*.*|value.rating"):
                name = text_of(result.get("from_name")) or "label"
                name = questions.setdefault(loose_key(name), name)
                answers.setdefault(name, set()).add(SEPARATOR.join(sorted(map(text_of, given))))
        data = next((each for each in _at(task, "data") if isinstance(each, dict)), {})
        agreed = {name: min(given) if len(given) == 1 else "" for name, given in answers.items()}
        tasks.append({"id": text_of(task.get("id"))} | data | {_ASKED + name: each for name, each in agreed.items()})
    return tasks


def _unwritten(number: int) -> list[Remark]:
    entries = counted(number, "entry is", "entries are")
    reason = f"{entries} left out for having no message, as with a picture or a notice."
    return [Remark("", reason)] * bool(number)


def exported_records(value: Any, progress: Progress) -> tuple[list[Any], Grid] | None:
    """With what is known of them. None unless it is such an export."""
    if tasks := _tasks(value):
        return tasks, Grid([])
    for export in EXPORTS:
        found = _messages(export, value, progress)
        if written := [each for each in found if each.get("text", "").strip()]:
            return written, Grid([], roles=TEXT, remarks=_unwritten(len(found) - len(written)))
    return None


# Android's “13/02/2024, 10:10 - Ana: …” and the iPhone's “[13.02.24, 10:10:05] Ana: …”.
_STARTS_WITH_A_DATE = re.compile(rb"(?:\xef\xbb\xbf|\xe2\x80\x8e|\s)*\[?\d{1,4}[./-]")
_STAMP = re.compile(
    r"^\u200e?(\[)?(\d{1,4}[./-] ?\d\d?[./-] ?\d{2,4})\.?,? (?:[^\W\d]{1,8}\.? ?)?(\d\d?[:.]\d\d(?:[:.]\d\d)?)"
    r"(?:\s?([APap])\.?\s?[Mm]\.?)?(?(1)\]| [-–]) ",
    re.MULTILINE,
)
_NOT_SAID = re.compile(
    r"\u200e.*|<[^<>]*>|null|.*\.\w{3,4} \([^()]*\)|(?:This message was|You) deleted(?: this message)?\.?"
)
_EDITED = re.compile(r"\s\u200e?<(?=[^<>]* |[^\0-\x7f])[^<>\n=/@\d]{8,50}>\Z")  # in the telephone's language


def _plain(chat: str) -> str:
    return re.sub(r"\r\n?", "\n", chat).replace("\xa0", " ")


def is_whatsapp(data: bytes) -> bool:
    """A log also has a time on each line, but no few senders who take turns."""
    if not _STARTS_WITH_A_DATE.match(data):
        return False
    opening = _plain(data[:8192].decode("utf-8-sig", "ignore")).lstrip()
    senders = [re.match(r"[^:\n]{1,50}: ", opening[stamp.end() :]) for stamp in _STAMP.finditer(opening)]
    named = [each[0] for each in senders if each]
    is_log = any(re.match(r"\W*(?:INFO|WARN|ERROR|DEBUG)", name) for name in named)
    return bool(_STAMP.match(opening)) and len(named) >= 2 and not is_log


def read_whatsapp(data: bytes, settings: ImportSettings, progress: Progress) -> Grid:
    decoded = read_text(data, settings.encoding)
    stamps = list(_STAMP.finditer(text := _plain(decoded.text)))
    rows = []
    for stamp, end in zip(progress.each(stamps), [*(each.start() for each in stamps[1:]), len(text)], strict=True):
        sender, _, said = text[stamp.end() : end].strip().partition(": ")
        if said and "\n" not in sender and not _NOT_SAID.fullmatch(said):
            time = stamp[3].replace(".", ":") + (f" {stamp[4].upper()}M" if stamp[4] else "")
            rows.append([_EDITED.sub("", said), sender.strip("\u200e\u202a\u202c~\u202f "), f"{stamp[2]} {time}"])
    remarks = [*decoded.warnings, *_unwritten(len(stamps) - len(rows))]
    return Grid(rows, names=["text", "sender", "date"], encoding=decoded.encoding, remarks=remarks, roles=TEXT)


def is_an_export(data: bytes) -> bool:
    return bool(_SIGNS.search(data)) or is_whatsapp(data)
