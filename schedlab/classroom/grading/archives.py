"""Reads a stranger's zip file in little memory, whatever its members claim or expand to."""

import bz2
import copy
import io
import lzma
import zipfile
import zlib
from functools import lru_cache

from schedlab_clusters.errors import SchedlabError

ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, ValueError, OSError, MemoryError)
_MAX_INNER_ZIP_BYTES = 20 * 2**20
# zipfile expands all the LZMA data that it reads at once, and it reads at least this much.
_CHUNK_BYTES = 4096


def read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo, limit: int) -> bytes:
    """Its first bytes, up to the limit."""
    try:
        if member.compress_type == zipfile.ZIP_BZIP2:
            with archive.open(_as_stored(member)) as packed, bz2.open(packed) as unpacked:
                return unpacked.read(limit)
        data = bytearray()
        with archive.open(member) as stream:
            while len(data) < limit and (chunk := stream.read(_CHUNK_BYTES)):
                data += chunk
        return bytes(data[:limit])
    except ZIP_FAULTS as error:
        raise SchedlabError(f"it cannot be unpacked ({error})") from None


def _as_stored(member: zipfile.ZipInfo) -> zipfile.ZipInfo:
    """A few bytes of bzip2 can hold gigabytes, and zipfile sets no limit. bzip2 has checksums of its own."""
    stored = copy.copy(member)
    stored.compress_type, stored.file_size = zipfile.ZIP_STORED, member.compress_size
    del stored.CRC
    return stored


@lru_cache(maxsize=1)
def inner_zip(outer: zipfile.ZipFile, member: zipfile.ZipInfo) -> zipfile.ZipFile:
    """A student's own zip, inside the LMS's. Its files are read one after another, so only the last one is kept."""
    if len(data := read_member(outer, member, _MAX_INNER_ZIP_BYTES + 1)) > _MAX_INNER_ZIP_BYTES:
        raise SchedlabError(f"it is larger than {_MAX_INNER_ZIP_BYTES // 2**20} MiB")
    return zipfile.ZipFile(io.BytesIO(data))
