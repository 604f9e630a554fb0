"""PDF, through PDFium."""

import re
import threading
import unicodedata

from ...base.progress import Progress
from ..report import DAMAGED, PASSWORD, Unreadable
from .markup import normalise_spaces
from .plain import Extracted

_PDFIUM_LOCK = threading.Lock()  # PDFium is not thread-safe
# PDFium marks the line-end hyphens that it recognises; the rest are found by the letters around them.
_BROKEN_WORD = re.compile(r"[\x02\ufffe\N{SOFT HYPHEN}]\s*|(?<=[^\W\d_])[-‐] *\n\s*(?=[^\W\d_])")
_USE_OCR = "Run it through OCR (text recognition) first."


def _pages(data: bytes, progress: Progress) -> list[str]:
    import pypdfium2

    try:
        with _PDFIUM_LOCK, pypdfium2.PdfDocument(data) as document:
            pages = []
            for page in document:
                progress.check()
                pages.append(page.get_textpage().get_text_range())
                page.close()
            return pages
    except pypdfium2.PdfiumError as error:
        if "password" in str(error).lower():
            raise Unreadable(*PASSWORD) from None
        raise Unreadable(*DAMAGED) from error


def _joint(gap: re.Match[str]) -> str:
    """The hyphen of Anglo-Saxon is the word's own, wherever the line ends."""
    before = gap.string[gap.start() - 1 : gap.start()]
    after = gap.string[gap.end() : gap.end() + 1]
    return "-" if before.islower() and after.isupper() else ""


def read_pdf(data: bytes, progress: Progress) -> Extracted:
    pages = _pages(data, progress)
    n_blank = sum(not page.strip() for page in pages)
    if n_blank == len(pages):
        raise Unreadable("It has no text layer: it is probably a scan.", _USE_OCR)
    text = "\n\n".join(pages).replace("\r\n", "\n").replace("\0", "")
    text = _BROKEN_WORD.sub(_joint, text)
    text = re.sub("[ﬀ-ﬆ]", lambda ligature: unicodedata.normalize("NFKC", ligature[0]), text)
    warning = f"{n_blank:,} of its {len(pages):,} pages have no text layer.", _USE_OCR
    return Extracted(normalise_spaces(text), warnings=[warning] if n_blank else [])
