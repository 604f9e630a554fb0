"""Subtitles: what is said, without numbers, times or styling."""

import re
from dataclasses import replace
from itertools import groupby

from ...base.errors import Unreadable
from ..report import parsing_file
from .markup import html_text
from .plain import Extracted, read_text

_CUE = re.compile(r"^.*-->.*\n(?:.+\n?)*", re.MULTILINE)
# The library knows neither Teams' times, which have no leading zeros, nor YouTube's (SBV). They do not matter here.
_TIMES = re.compile(r"^ *\d[\d:]*:\d+[.,]\d+(?: *--> *|,)\d[\d:]*:\d+[.,]\d+.*", re.MULTILINE)
_WORD_TIME = re.compile(r"<[\d:.]+>")
_SPAN = re.compile(r"</?(?:c|v|lang)\b[^<>]*>")  # WebVTT's own tags, for a style, a voice and a language
_NO_TAG = re.compile(r"<(?![^<>]*>)")  # as in a<b
_OVERRIDE = re.compile(r"\{[^}]*+(\}?)")  # SubStation's styling, if it is closed
_DRAWING = re.compile(r"\\p[1-9]")


def _said(cue: str) -> str:
    """As the library's `is_text` and `plaintext`, whose time grows with the square of the number of braces."""
    if any(tag[1] and _DRAWING.search(tag[0]) for tag in _OVERRIDE.finditer(cue)):
        return ""
    text = _OVERRIDE.sub(lambda tag: "" if tag[1] else tag[0], cue)
    return text.replace(r"\h", " ").replace(r"\n", "\n").replace(r"\N", "\n")


def _lines(text: str) -> list[str]:
    import pysubs2

    text = _TIMES.sub("00:00:00.000 --> 00:00:00.000", text)
    text = _WORD_TIME.sub("", text)  # the library would take a line with two for the start of a cue
    kind = "vtt" if text.lstrip().startswith("WEBVTT") else "srt" if "-->" in text[:2000] else None
    if kind == "vtt":  # the library would take a note, or the next cue's name, for speech
        text = "\n".join(_CUE.findall(text))
    # It would take a last line of digits for the next cue's number, so that gets an unseen mark.
    text = re.sub(r"(?m)^(?<=[^\n]\n)( *\d+ *)(?=\n\n|\n?\Z)", "\\1\u200b", text) if kind else text
    text = re.sub(r"\n{3,}", "\n\n", text)  # it would search a run of empty lines from each of them
    with parsing_file(pysubs2.exceptions.Pysubs2Error):
        events = pysubs2.SSAFile.from_string(text, kind, keep_html_tags=True)
    said = [_said(event.text) for event in events if not event.is_comment]
    return [
        line.strip() for cue in said for line in _SPAN.sub("", cue).replace("\u200b", "").splitlines() if line.strip()
    ]


def read_subtitles(data: bytes, encoding: str) -> Extracted:
    decoded = read_text(data, encoding)
    text = re.sub(r"\r\n?", "\n", decoded.text)
    lines = _lines(text) if text.strip() else []
    if _WORD_TIME.search(text):  # automatic captions scroll, and give each line again in the next cues
        lines = [line for line, _ in groupby(lines)]
    if text.strip() and not lines:
        raise Unreadable("No subtitles were found in it.", "If it is plain text, end its name in .txt.")
    return replace(decoded, text=re.sub(r"\n+", "\n", html_text(_NO_TAG.sub("&lt;", "<br/>".join(lines))).text))
