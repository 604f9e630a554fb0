"""Word, OpenDocument and RTF."""

import io
import posixpath
import zipfile
from typing import Any

from ...base.damage import parsing
from .. import limits
from ..report import DAMAGED, PASSWORD, Unreadable
from .markup import BLOCK, INLINE, flatten, local_name, normalise_spaces, parse_xml
from .plain import Extracted

_WORD_SIGNS = {"br": "\n", "cr": "\n", "tab": " ", "ptab": " ", "noBreakHyphen": "-"}
_ODT_EDGES = {"p": BLOCK, "h": BLOCK, "s": (" ", ""), "tab": (" ", ""), "line-break": ("\n", "")}


def _word_text(element: Any) -> str:
    """All paragraphs in order, those in tables and text boxes too."""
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


def _related_parts(archive: zipfile.ZipFile, part: str, *kinds: str) -> list[str]:
    """The members that a part of a DOCX file links to. The part "" is the package itself."""
    folder, name = posixpath.split(part)
    listing = posixpath.join(folder, "_rels", f"{name}.rels")
    if listing not in archive.namelist():
        return []
    links = parse_xml(_member(archive, listing)).iterfind("{*}Relationship")
    targets = [link.get("Target", "") for link in links if link.get("Type", "").endswith(kinds)]
    return [posixpath.normpath(posixpath.join("/", folder, target)).lstrip("/") for target in targets]


def _read_docx(archive: zipfile.ZipFile) -> str:
    main_parts = _related_parts(archive, "", "/officeDocument")  # not always word/document.xml
    if len(main_parts) != 1:
        raise Unreadable(*DAMAGED)
    body = _body(parse_xml(_member(archive, main_parts[0])))
    note_parts = _related_parts(archive, main_parts[0], "/footnotes", "/endnotes")
    notes = [parse_xml(_member(archive, part)) for part in note_parts]
    return "".join(map(_word_text, [body, *notes]))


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
            return Extracted(normalise_spaces(flatten(_body(parse_xml(_member(archive, "content.xml"))), _odt_rule)))
        if not any(name.startswith("word/") for name in names):
            raise Unreadable("It is an office file of a kind that is not read.", "Save it as DOCX, PDF or text.")
        return Extracted(normalise_spaces(_read_docx(archive)))


def read_rtf(data: bytes, encoding: str) -> Extracted:
    from striprtf.striprtf import rtf_to_text

    with parsing(Unreadable(*DAMAGED)):
        text: str = rtf_to_text(data.decode("cp1252", "replace"), errors="replace")  # type: ignore[no-untyped-call]
    # RTF spells a character beyond the basic plane as two halves.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return Extracted(normalise_spaces(text.replace("\0", "")))


def refuse_compound_file(data: bytes, encoding: str) -> Extracted:
    if "EncryptedPackage".encode("utf-16-le") in data:
        raise Unreadable(*PASSWORD)
    raise Unreadable("It is in an old Microsoft Office format, such as .doc.", "Save it as DOCX.")
