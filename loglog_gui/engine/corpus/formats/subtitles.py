"""Subtitles: what is said, without numbers, times or styling."""

import re
from dataclasses import replace
from itertools import groupby

from ...base.damage import parsing
from ..report import DAMAGED, Unreadable
from .markup import html_text
from .plain import Extracted, read_text

_CUE = re.compile(r"^.*-->.*\n(?:.+\n?)*", re.MULTILINE)
# The library knows neither Teams' times, which have no leading zeros, nor YouTube's (SBV). They do not matter here.
_TIMES = re.compile(r"^ *\d[\d:]*:\d+[.,]\d+(?: *--> *|,)\d[\d:]*:\d+[.,]\d+.*", re.MULTILINE)
_WORD_TIME = re.compile(r"<[\d:.]+>")
_SPAN = re.compile(r"</?(?:c|v|lang)\b[^<>]*>")  # WebVTT's own tags, for a style, a voice and a language


def _lines(text: str) -> list[str]:
    import pysubs2

    text = _TIMES.sub("00:00:00.000 --> 00:00:00.000", text)
    kind = "vtt" if text.lstrip().startswith("WEBVTT") else "srt" if "-->" in text[:2000] else None
    if kind == "vtt":  # the library would take a note, or the next cue's name, for speech
        text = "\n".join(_CUE.findall(text))
    with parsing(Unreadable(*DAMAGED)):
        events = pysubs2.SSAFile.from_string(text, kind, keep_html_tags=True)
        said = [event.plaintext for event in events if event.is_text]
    return [
        line.strip() for cue in said for line in _SPAN.sub("", _WORD_TIME.sub("", cue)).splitlines() if line.strip()
    ]


def read_subtitles(data: bytes, encoding: str) -> Extracted:
    decoded = read_text(data, encoding)
    text = re.sub(r"\r\n?", "\n", decoded.text)
    lines = _lines(text) if text.strip() else []
    if _WORD_TIME.search(text):  # automatic captions scroll, and give each line again in the next cues
        lines = [line for line, _ in groupby(lines)]
    if text.strip() and not lines:
        raise Unreadable("No subtitles were found in it.", "If it is plain text, end its name in .txt.")
    return replace(decoded, text=re.sub(r"\n+", "\n", html_text("<br/>".join(lines)).text))
