"""PDF: the text that is on the pages, as running text, with a word on whatever could not be made out."""

import atexit
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator

import regex

from ...base.errors import Unreadable
from ...base.progress import Progress
from ...base.values import mostly
from ...base.wording import counted, opening
from ...runtime.worker import Crashed, WatchedProcess
from .. import limits
from ..report import DAMAGED, PASSWORD, Remark
from .hyphens import breaks_within_words
from .pdf_lines import UNMAPPED, TextLine, read_pages
from .plain import Extracted, normalise_spaces
from .running_heads import running_lines

FEWEST_WORDS = 8  # by which to call a text gibberish
_LINE_END_HYPHEN = re.compile(r"[-‐](?<=[^\W\d_].)\n+(?=[^\W\d_])")
_USE_OCR = "Run it through OCR (text recognition) first."
_REDO_OCR = "Use another copy, or have OCR (text recognition) replace its text."
_LOST = regex.compile(rf"{UNMAPPED}|(?<=\p{{L}})\p{{Co}}|\p{{Co}}(?=\p{{Ll}})")  # a private character alone is a bullet
_WORD = regex.compile(r"(?<!\S)\S*?[\p{L}\p{Co}\ufffd]\S*")
# No Latin vowel, accented letters alone, changes of case within, or signs among the letters.
_NO_WORD = regex.compile(
    r"^\W*[b-df-hj-np-tv-xzB-DF-HJ-NP-TV-XZ]{4,}\W*$|^\W*[À-ÿ]{4,}\W*$|\p{Ll}\p{Lu}+\p{Ll}\p{Lu}"
    r"|\p{L}[#$%*<>@\\^`|~\[\]{}]+\p{L}|[\p{Co}\ufffd].*[\p{Co}\ufffd]|^\d[A-Z]{2,}"
)
_WORKER = WatchedProcess()  # one for all files, since starting it takes longer than reading most
atexit.register(_WORKER.close)


def _unbroken(text: str) -> str:
    text = re.sub(r"\N{SOFT HYPHEN}\s*", "", text)
    breaks = set(breaks_within_words(text, _LINE_END_HYPHEN))
    return _LINE_END_HYPHEN.sub(lambda gap: "" if gap.span() in breaks else "-", text)


def _is_gibberish(text: str, lines: list[TextLine]) -> bool:
    """Less will do if the fonts do not name their letters, though such a font's codes are often right."""
    words = [word for word in _WORD.findall(text[:100_000]) if len(word) > 3]
    odd = sum(len(word) for word in words if _NO_WORD.search(word[:200]))
    is_guessed = mostly(line.is_guessed for line in lines)
    size = sum(map(len, words))
    return size >= 5 * FEWEST_WORDS and odd > (0.15 if is_guessed else 0.3) * size


def _notes(text: str, pages: list[list[TextLine]], running: list[set[TextLine]]) -> Iterator[Remark]:
    if n_blank := pages.count([]):
        yield Remark("", f"{n_blank:,} of its {len(pages):,} pages have no text layer.", _USE_OCR)
    if _is_gibberish(text, [line for page in pages for line in page]):
        start = opening(" ".join(text[:200].split()), 40)
        yield Remark("", f"Its text looks like gibberish: “{start}”.", _REDO_OCR, notable=True)
    elif lost := list(_LOST.finditer(text)):
        example = " ".join(text[max(lost[0].start() - 12, 0) : lost[0].end() + 12].split())
        glyphs = counted(len(lost), "glyph stands", "glyphs stand")
        yield Remark(
            "", f"{glyphs} for no known character, as in “{example}”, so some words may be in pieces.", _REDO_OCR
        )
    if heads := Counter(line.text for page in running for line in sorted(page)):
        example = opening(heads.most_common(1)[0][0], 60)
        reason = f"Its running headers and page numbers, such as “{example}”, were left out."
        yield Remark("", reason, "To keep them, save the PDF as text.")


def _pages(data: bytes, progress: Progress) -> list[list[TextLine]]:
    """PDFium unpacks whatever a page asks for, and ends its process if memory runs out."""
    most_bytes = limits.PDF_BYTES + limits.PDF_SIZES * len(data)
    remedy = "Print it to a new PDF, or save it as text."
    try:
        pages = _WORKER.run(read_pages, data, progress=progress, most_bytes=most_bytes)
    except MemoryError:
        reason = f"Reading it goes past the limit of {limits.size_text(most_bytes)} of memory for a PDF of its size."
        raise Unreadable(reason, remedy) from None
    except Crashed:
        raise Unreadable("It is damaged, or reading it needs more memory than is free.", remedy) from None
    if isinstance(pages, str):
        raise Unreadable(*(PASSWORD if "password" in pages.lower() else DAMAGED))
    return [list(map(TextLine._make, page)) for page in pages]


def read_pdf(data: bytes, progress: Progress) -> Extracted:
    pages = _pages(data, progress)
    if not any(pages):
        raise Unreadable("It has no text layer: it is probably a scan.", _USE_OCR)
    running = running_lines(pages)
    kept = [[line.text for line in page if line not in heads] for page, heads in zip(pages, running, strict=True)]
    if not any(kept):  # so they were the text itself
        kept, running = [[line.text for line in page] for page in pages], []
    text = _unbroken("\n\n".join(map("\n".join, kept)))
    # As for soft hyphens, models with the first tokeniser rely on this.
    text = re.sub("[ﬀ-ﬆ]", lambda ligature: unicodedata.normalize("NFKC", ligature[0]), text)
    return Extracted(normalise_spaces(text), warnings=list(_notes(text, pages, running)))
