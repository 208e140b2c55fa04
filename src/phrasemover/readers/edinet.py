"""A filing as EDINET delivers it: a ZIP archive of inline XBRL or CSV files, or its folder."""

import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path, PurePosixPath

from phrasemover.errors import PhrasemoverError
from phrasemover.io.text import decoded
from phrasemover.readers.drafts import Draft, Reading
from phrasemover.readers.edinet_csv import read_edinet_csv
from phrasemover.readers.facts import Contexts
from phrasemover.readers.html import read_html
from phrasemover.readers.xbrl import read_xbrl

PARTS = re.compile(r"(?:^|/)(?:PublicDoc|AuditDoc|XBRL_TO_CSV)/[^/.][^/]*\.(?:html?|xbrl|csv)$")
_FOLDERS = ("XBRL", "PublicDoc", "AuditDoc", "XBRL_TO_CSV")
_BESIDE = re.compile(r"\..*|Thumbs\.db|desktop\.ini|__MACOSX|XbrlSearchDlInfo\.csv")


def filing_files(folder: Path) -> list[Path]:
    """The files of the one filing that was unpacked into a folder; none for any other folder."""
    try:
        names = [name for name in os.listdir(folder) if not _BESIDE.fullmatch(name)]  # noqa: PTH208
    except (OSError, ValueError):
        return []
    if folder.name not in _FOLDERS and not (names and set(names) <= set(_FOLDERS)):
        return []
    depths = ("*", "*/*", "XBRL/*/*")
    found = {path for depth in depths for path in folder.glob(depth) if path.is_file()}
    files = sorted(path for path in found if PARTS.search(path.absolute().as_posix()))
    paths = [path.absolute().as_posix() for path in files]
    return files if _count_filings(paths) == 1 else []


def _is_audit(path: PurePosixPath) -> bool:
    return path.parent.name == "AuditDoc" or path.name.startswith("jpaud")


def _count_filings(names: Iterable[str]) -> int:
    reports = [path for path in map(PurePosixPath, names) if not _is_audit(path)]
    tables = [path for path in reports if path.suffix == ".csv"]
    return max(len(tables), len({path.parent for path in reports if path.suffix != ".csv"}))


def read_filing(
    names: Iterable[str], read: Callable[[str], bytes], name: str, reading: Reading
) -> list[Draft]:
    """The report and then the auditor's reports, in the fullest form that is there."""
    parts = [part for part in names if PARTS.search(part.replace("\\", "/"))]
    paths = {PurePosixPath(part.replace("\\", "/")): part for part in parts}
    if (count := _count_filings(map(str, paths))) != 1:
        raise PhrasemoverError(f"{name} holds {count} filings: unpack it, and give one of them")
    suffixes = {path.suffix for path in paths if not _is_audit(path)}
    wanted = next(suffix for suffix in (".htm", ".html", ".xbrl", ".csv") if suffix in suffixes)
    drafts, contexts = [], Contexts()
    for path in sorted(paths, key=lambda path: (_is_audit(path), path.name)):
        if path.suffix != wanted:
            continue
        data, place = read(paths[path]), f"{name}: {path.name}"
        if wanted == ".xbrl":
            found = read_xbrl(data, reading)
        elif wanted == ".csv":
            found = read_edinet_csv(decoded(data, place), place, reading)
        else:
            found = read_html(decoded(data, place), reading, contexts, paged=False)
        if found and _is_audit(path):
            found[0].restarts = True
        drafts += found
    return drafts
