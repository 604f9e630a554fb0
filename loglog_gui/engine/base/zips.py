"""The content of a zip's member, never more than the size that the zip states and that limits are checked against.

`ZipFile.read` unpacks all there is before it cuts that to the stated size. So does any read of bzip2 or LZMA, where a
few hundred bytes can hold a gigabyte.
"""

import bz2
import copy
import io
import lzma
import zipfile
import zlib
from collections.abc import Iterator
from typing import IO

from .damage import parsing

CHUNK_BYTES = 1 << 20


def _open_unchecked(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    """It goes on past the stated size, for the caller to notice."""
    entry = copy.copy(member)
    del entry.CRC
    if member.compress_type not in (zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA):
        entry.file_size += 1
        return archive.open(entry)
    entry.compress_type, entry.file_size = zipfile.ZIP_STORED, member.compress_size
    with archive.open(entry) as file:
        packed = file.read()
    if member.compress_type == zipfile.ZIP_BZIP2:
        return bz2.BZ2File(io.BytesIO(packed))
    # As an .lzma file, which has the size between the five bytes of properties and the data (APPNOTE 5.8.8).
    has_end_marker = member.flag_bits & 0x2
    size = b"\xff" * 8 if has_end_marker else member.file_size.to_bytes(8, "little")
    return lzma.LZMAFile(io.BytesIO(packed[4:9] + size + packed[9:]), format=lzma.FORMAT_ALONE)


def member_chunks(archive: zipfile.ZipFile, member: zipfile.ZipInfo | str, refusal: Exception) -> Iterator[bytes]:
    """Raises `refusal` if the member is missing or damaged, or holds more than it states."""
    with parsing(refusal):
        entry = archive.getinfo(member) if isinstance(member, str) else member
        room = entry.file_size
        checksum = 0
        with _open_unchecked(archive, entry) as file:
            while room >= 0 and (chunk := file.read(min(room + 1, CHUNK_BYTES))):
                room -= len(chunk)
                checksum = zlib.crc32(chunk, checksum)
                yield chunk
    if room < 0 or checksum != entry.CRC:
        raise refusal


def read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo | str, refusal: Exception) -> bytes:
    whole = io.BytesIO()  # joining the chunks would take twice the memory
    whole.writelines(member_chunks(archive, member, refusal))
    return whole.getvalue()
