"""RTF, through striprtf. It would keep deleted and hidden text, and add each link's address."""

import re

from ..report import Remark, parsing_file
from .plain import Extracted, normalise_spaces

_UNSEEN_FROM, _UNSEEN_TO = "\ufdd0", "\ufdd1"  # non-characters, which pass through the library as text
_UNSEEN = re.compile(f"{_UNSEEN_FROM}([^{_UNSEEN_FROM}{_UNSEEN_TO}]*){_UNSEEN_TO}?|{_UNSEEN_TO}")
_STATE = re.compile(r"\\[\\{}]|[{}]|\\(v|deleted|plain)(?![a-zA-Z])(\d*) ?")
# Ruby is an equation field with no result: EQ \o(\s\up 9(reading),base).
_RUBY_FIELD = re.compile(r"\\\*\s*\\fldinst(?=.{0,400}?\bEQ\b.{0,300}?\\\\o(?![a-z]))", re.DOTALL)
_RUBY = re.compile(r" ?EQ [^()]{0,300}\(\\s\\(?:up|do) ?\d+\([^()]*\)[,;]([^()]*)\) ?")


def _with_unseen_marked(source: str) -> str:
    if not re.search(r"\\(?:v|deleted)(?![a-zA-Z])", source):
        return source
    groups: list[frozenset[str]] = [frozenset()]  # what is switched on in each open group

    def marked(match: re.Match[str]) -> str:
        was_unseen = bool(groups[-1])
        if match[0] == "{":
            groups.append(groups[-1])
        elif match[0] == "}" and len(groups) > 1:
            groups.pop()
        elif match[1] == "plain":
            groups[-1] = frozenset()
        elif match[1]:
            groups[-1] = groups[-1] - {match[1]} if match[2] == "0" else groups[-1] | {match[1]}
        if was_unseen == bool(groups[-1]):
            return match[0]
        return _UNSEEN_TO + match[0] if was_unseen else match[0] + _UNSEEN_FROM

    return _STATE.sub(marked, source)


def read_rtf(data: bytes, encoding: str) -> Extracted:
    from striprtf.striprtf import rtf_to_text

    source = _RUBY_FIELD.sub("", _with_unseen_marked(data.decode("cp1252", "replace")))
    source = source.replace("\\fldinst{", "\\fldinst {")  # with the space, the library adds no address
    with parsing_file():
        text: str = rtf_to_text(source, encoding or "cp1252", "replace")  # type: ignore[no-untyped-call]
    has_unseen = any(map(str.strip, _UNSEEN.findall(text)))
    text = _RUBY.sub(r"\1", _UNSEEN.sub("", text))
    # RTF spells a character beyond the basic plane as two halves.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    note = Remark("", "Its hidden or deleted text was left out.")
    return Extracted(normalise_spaces(text.replace("\0", "")), warnings=[note] if has_unseen else [])
