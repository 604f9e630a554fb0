"""Word, OpenDocument and RTF."""

import io
import zipfile
from typing import Any

from ...base.damage import parsing
from .. import limits
from ..report import DAMAGED, PASSWORD, Unreadable
from .markup import BLOCK, INLINE, flatten, local_name, parse_xml, tidy_lines
from .plain import Extracted

_WORD_SIGNS = {"br": "\n", "cr": "\n", "tab": " ", "ptab": " ", "noBreakHyphen": "-"}
_ODT_EDGES = {"p": BLOCK, "h": BLOCK, "s": (" ", ""), "tab": (" ", ""), "line-break": ("\n", "")}


def _word_text(element: Any) -> str:
    """All paragraphs in order, those in tables and text boxes too; python-docx's own list omits them."""
    name = local_name(element)
    if name == "t":
        return element.text or ""
    if name in ("Fallback", "moveFrom", "pPr"):  # a second copy, moved-away text, and tab stops
        return ""
    inside = "".join(map(_word_text, element))
    return f"\n\n{inside}\n\n" if name == "p" else _WORD_SIGNS.get(name, inside)


def _body(root: Any) -> Any:
    if (body := root.find("{*}body")) is None:
        raise Unreadable(*DAMAGED)
    return body


def _member(archive: zipfile.ZipFile, name: str) -> bytes:
    with parsing(Unreadable(*DAMAGED)):
        return archive.read(name)


def _read_docx(data: bytes) -> str:
    import docx

    with parsing(Unreadable(*DAMAGED)):
        document = docx.Document(io.BytesIO(data))
        links = [link for link in document.part.rels.values() if link.reltype.endswith(("/footnotes", "/endnotes"))]
        notes = [link.target_part.blob for link in links]
    return "".join(map(_word_text, [_body(document.element), *map(parse_xml, notes)]))


def _odt_rule(element: Any) -> tuple[str, str] | None:
    name = local_name(element)
    if name in ("", "tracked-changes", "annotation", "note-citation", "title", "desc"):
        return None
    return _ODT_EDGES.get(name, INLINE)


def read_zipped(data: bytes, encoding: str) -> Extracted:
    with parsing(Unreadable(*DAMAGED)):
        archive = zipfile.ZipFile(io.BytesIO(data))
    with archive:
        names = set(archive.namelist())
        if not names & {"content.xml", "[Content_Types].xml"}:
            raise Unreadable("It is an archive inside the corpus.", "Unpack it, or open it on its own.")
        limits.check_size(limits.unpacked_size(archive), limits.UNPACKED_DOCUMENT_BYTES, "a document when unpacked")
        if "content.xml" in names:
            if "META-INF/manifest.xml" in names and b"encryption-data" in _member(archive, "META-INF/manifest.xml"):
                raise Unreadable(*PASSWORD)
            return Extracted(tidy_lines(flatten(_body(parse_xml(_member(archive, "content.xml"))), _odt_rule)))
        if not any(name.startswith("word/") for name in names):
            raise Unreadable("It is an office file of a kind that is not read.", "Save it as DOCX, PDF or text.")
    return Extracted(tidy_lines(_read_docx(data)))


def read_rtf(data: bytes, encoding: str) -> Extracted:
    from striprtf.striprtf import rtf_to_text

    with parsing(Unreadable(*DAMAGED)):
        text: str = rtf_to_text(data.decode("cp1252", "replace"), errors="replace")  # type: ignore[no-untyped-call]
    # RTF spells a character beyond the basic plane as two halves.
    return Extracted(tidy_lines(text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").replace("\0", "")))


def refuse_compound_file(data: bytes, encoding: str) -> Extracted:
    if "EncryptedPackage".encode("utf-16-le") in data:
        raise Unreadable(*PASSWORD)
    raise Unreadable("It is in an old Microsoft Office format, such as .doc.", "Save it as DOCX.")
