"""A PDF's pages as lines of text with their places, through PDFium."""

import re
import unicodedata
from collections.abc import Iterator
from typing import Any, NamedTuple

UNMAPPED = "\ufffd"

_LINE = re.compile(r"[^\r\n\x02]*\x02|[^\r\n\x02]+")  # PDFium marks a hyphen at a line's end, and drops the end
_NO_LETTER = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ufffe\uffff]")
_COMBINING = dict(
    zip(
        "´`¨ˆ^˜~¸ˇ˘˙˚˝¯˛",
        "\u0301\u0300\u0308\u0302\u0302\u0303\u0303\u0327\u030c\u0306\u0307\u030a\u030b\u0304\u0328",
        strict=True,
    )
)
_LOOSE_ACCENT = re.compile(f"[{re.escape(''.join(_COMBINING))}]")

Box = tuple[float, float, float, float]  # left, bottom, right, top


class TextLine(NamedTuple):
    text: str
    level: float  # of its middle, as a share of the way down the page
    size: float  # of its letters, on that scale
    is_guessed: bool  # its font does not say which letters its glyphs are


def _overlap(one: Box, other: Box) -> float:
    """The share of the narrower one's width that lies over the other."""
    shared = min(one[2], other[2]) - max(one[0], other[0])
    return shared / max(min(one[2] - one[0], other[2] - other[0]), 0.01)


class _Page:
    def __init__(self, page: Any) -> None:
        import pypdfium2.raw

        self._raw = pypdfium2.raw
        self._text_page = page.get_textpage()
        self._bounds: Box = page.get_bbox()
        self._rotation: int = page.get_rotation()
        handle = self._text_page.raw
        codes = (self._raw.FPDFText_GetUnicode(handle, index) for index in range(self._text_page.count_chars()))
        self._characters = "".join(chr(code) if code < 0x110000 else UNMAPPED for code in codes)

    def _box(self, index: int, loose: bool = False) -> Box:
        box: Box = self._text_page.get_charbox(index, loose)
        return box

    def _is_inside(self, index: int) -> bool:
        left, bottom, right, top = self._box(index)
        page_left, page_bottom, page_right, page_top = self._bounds
        return page_left <= (left + right) / 2 <= page_right and page_bottom <= (bottom + top) / 2 <= page_top

    def _compose_accents(self, letters: dict[int, str], start: int, end: int) -> None:
        """TeX draws an accent as a character of its own over the letter. One beside a letter is an apostrophe."""
        for accent in _LOOSE_ACCENT.finditer(self._characters, start, end):
            at = accent.start()
            near = [index for index in (at + 1, at - 1, at + 2, at - 2) if letters.get(index, "").isalpha()]
            near = [index for index in near if self._characters[index] not in _COMBINING]
            under = next((index for index in near if _overlap(self._box(at), self._box(index)) > 0.5), None)
            if under is not None and at in letters:
                letters[under] = unicodedata.normalize("NFC", letters[under].replace("ı", "i") + _COMBINING[accent[0]])
                letters[at] = ""
                for index in (at - 1, at + 1):  # the jump back to the letter can pass for a space
                    if letters.get(index) == " " and min(at, under) < index < max(at, under):
                        letters[index] = ""

    def _place(self, index: int) -> tuple[float, float]:
        axis = 1 if self._rotation in (0, 180) else 0
        low, high = self._box(index, loose=True)[axis::2]
        first, last = self._bounds[axis::2]
        share = ((low + high) / 2 - first) / max(last - first, 1)
        return 1 - share if self._rotation in (0, 270) else share, (high - low) / max(last - first, 1)

    def lines(self) -> Iterator[TextLine]:
        for match in _LINE.finditer(self._characters):
            text = match[0]
            start = match.start() + len(text) - len(text.lstrip(" "))
            end = match.start() + len(text.rstrip(" "))
            if start >= end:
                continue
            is_whole = all(map(self._is_inside, {start, end - 1}))
            if not is_whole or _LOOSE_ACCENT.search(text):
                letters = {at: self._characters[at] for at in range(start, end) if is_whole or self._is_inside(at)}
                self._compose_accents(letters, start, end)
                text = "".join(letters.get(at, " ") for at in range(start, end))
                start = min(letters, default=start)
            if text.endswith("\x02") and self._raw.FPDFText_IsHyphen(self._text_page.raw, end - 1) == 1:
                text = text[:-1] + "-"
            if text.strip():
                is_guessed = self._raw.FPDFText_HasUnicodeMapError(self._text_page.raw, start) == 1
                # Beyond the basic plane, a character may come as two halves.
                text = _NO_LETTER.sub(UNMAPPED, text).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
                yield TextLine(text.strip(), *self._place(start), is_guessed)


def read_pages(data: bytes) -> list[list[tuple[Any, ...]]] | str:
    """Each line on a page as a plain tuple, for the way back from a worker; or PDFium's complaint."""
    import pypdfium2

    try:
        with pypdfium2.PdfDocument(data) as document:
            pages = []
            for page in document:
                pages.append(list(map(tuple, _Page(page).lines())))
                page.close()
            return pages
    except pypdfium2.PdfiumError as error:
        return str(error)
