"""Sizes past which input is refused. Each is far above real use; docs/files.md lists them."""

TEXT_CHARACTERS = 5_000_000
"""One text or document."""

LINE_CHARACTERS = 10_000_000
"""One line or table row of a file."""

DECOMPRESSED_BYTES = 32 * 2**30
"""A compressed file that is read as a stream."""

LOADED_BYTES = 2**30
"""A file that has to be held in memory whole, once decompressed."""

DOCUMENT_BYTES = 2**28
"""A file in a document format, or a filing's archive or folder, once unpacked."""

ARCHIVE_ENTRIES = 10_000
"""Files in a ZIP archive, which Word files and workbooks are too."""

PAGES = 3_000
"""Pages of a PDF."""

UNITS = 10_000
"""Units on one side of a transport problem; its cost matrix takes 8 bytes a pair of units."""

STRUCTURE_UNITS = 2_000
"""Units on one side of a problem that compares structure, whose steps take cubic time."""

ABSOLUTE_LOSS_UNITS = 300
"""The same under the absolute loss, whose first step takes quartic time."""

PHRASE_WORDS = 100
"""Words in one lexicon entry."""

CLOSE_PAIRS = 50_000_000
"""Pairs of different texts that `duplicates` holds, at 24 bytes each."""
