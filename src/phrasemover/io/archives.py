"""ZIP archives, within the limits. Their entries are read in memory, and never written out."""

import zipfile
from typing import IO

from phrasemover import limits
from phrasemover.errors import PhrasemoverError
from phrasemover.io.source import too_large


def open_archive(stream: IO[bytes], name: str, limit: int | None = None) -> zipfile.ZipFile:
    """The limit is on all entries together, once unpacked; by default it is that of a document.

    An entry that holds more than the archive says is found to be damaged when it is read.
    """
    archive = zipfile.ZipFile(stream)
    entries, limit = archive.infolist(), limit or limits.DOCUMENT_BYTES
    if len(entries) > limits.ARCHIVE_ENTRIES:
        raise PhrasemoverError(
            f"{name} has {len(entries):,} entries, over the limit of {limits.ARCHIVE_ENTRIES:,}"
        )
    if sum(entry.file_size for entry in entries) > limit:
        raise too_large(name, limit)
    return archive
