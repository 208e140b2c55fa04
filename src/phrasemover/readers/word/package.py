"""The parts of a Word file, and the properties that its styles and lists give a paragraph."""

import posixpath
import re
import zipfile
from collections.abc import Sequence
from typing import Any
from urllib.parse import unquote

from phrasemover.readers.labels import numeral
from phrasemover.readers.marks import in_font
from phrasemover.readers.xml import parse_xml

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
R = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"
# Strict files have the same elements in other namespaces.
_STRICT = re.compile(
    rb"(?<=[\"'])http://purl\.oclc\.org/ooxml/(\w+)/(main|relationships|math)(?=[\"'])"
)


class Part:
    """One of the files inside a Word file; with no path, the package itself."""

    def __init__(self, archive: zipfile.ZipFile, path: str = "") -> None:
        self._archive, self._path = archive, path
        self._folder, name = posixpath.split(path)
        listing = posixpath.join(self._folder, "_rels", f"{name}.rels")
        found = parse_xml(archive.read(listing)) if listing in archive.NameToInfo else ()
        self._relations = {relation.get("Id"): relation for relation in found}

    @property
    def data(self) -> bytes:
        return self._archive.read(self._path)

    def xml(self) -> Any:
        return parse_xml(_STRICT.sub(rb"http://schemas.openxmlformats.org/\1/2006/\2", self.data))

    def target(self, key: str | None) -> str:
        return self._relations[key].get("Target", "") if key in self._relations else ""

    def part(self, key: str | None) -> "Part | None":
        path = posixpath.normpath(posixpath.join(self._folder, unquote(self.target(key)))).lstrip(
            "/"
        )
        return Part(self._archive, path) if path in self._archive.NameToInfo else None

    def related(self, kind: str) -> list["Part"]:
        """The parts of one kind, such as "footnotes"."""
        keys = (
            k for k, item in self._relations.items() if item.get("Type", "").endswith(f"/{kind}")
        )
        return list(filter(None, map(self.part, keys)))


def find(element: Any, path: str) -> Any:
    for step in path.split("/"):
        if element is not None:
            element = next(element.iterchildren(W + step), None)
    return element


def value(elements: Sequence[Any], path: str, attribute: str = "val") -> str | None:
    """The first value that one of the elements has at the path; "1" for a bare switch."""
    for element in elements:
        found = find(element, path)
        if found is not None and (attribute == "val" or found.get(W + attribute)):
            return str(found.get(W + attribute, "1"))
    return None


def whole(elements: Sequence[Any], path: str, default: int, attribute: str = "val") -> int:
    stated = value(elements, path, attribute) or ""
    return int(stated) if re.fullmatch(r"-?\d{1,9}", stated) else default


def is_on(elements: Sequence[Any], path: str) -> bool:
    return value(elements, path) not in (None, "0", "false", "off", "none")


def _by(parts: Sequence[Any], tag: str, key: str) -> dict[str | None, Any]:
    return {element.get(W + key): element for part in parts for element in part.iter(W + tag)}


class Styles:
    def __init__(self, main: Part) -> None:
        parts = [part.xml() for part in main.related("styles")]
        self._styles = _by(parts, "style", "styleId")
        self.defaults = find(parts[0], "docDefaults/rPrDefault") if parts else None
        marked = (s for s in self._styles.values() if s.get(f"{W}default") in ("1", "true", "on"))
        usual = (s.get(f"{W}styleId") for s in marked if s.get(f"{W}type") == "paragraph")
        self.usual: str = next(usual, "Normal")
        """The style of a paragraph that names none. Its id depends on Word's language."""

    def chain(self, name: str | None) -> list[Any]:
        """The named style, and those that it is based on."""
        chain: list[Any] = []
        while (style := self._styles.get(name)) is not None and style not in chain:
            chain.append(style)
            name = value([style], "basedOn")
        return chain


class Lists:
    """Counts list items, since Word stores only the rules for their numbers."""

    def __init__(self, main: Part) -> None:
        parts = [part.xml() for part in main.related("numbering")]
        self._lists, self._rules = (
            _by(parts, "num", "numId"),
            _by(parts, "abstractNum", "abstractNumId"),
        )
        self._linked = {value([rule], "styleLink"): rule for rule in self._rules.values()}
        self._counts: dict[object, dict[int, int]] = {}
        self._begun: set[tuple[object, int]] = set()

    def next_marker(self, sources: Sequence[Any]) -> str | None:
        """The number of a paragraph, given with its styles: empty for a bullet, None for none."""
        if (listed := self._lists.get(value(sources, "pPr/numPr/numId"))) is None:
            return None
        rule = self._rules.get(value([listed], "abstractNumId"), listed)
        rule = self._linked.get(value([rule], "numStyleLink") or "", rule)
        depth = min(max(0, whole(sources, "pPr/numPr/ilvl", 0)), 8)
        counts = self._counts.setdefault(rule, {})

        def level(number: int) -> list[Any]:
            place = f"[@{W}ilvl='{number}']"
            override = listed.find(f"{W}lvlOverride{place}")
            return [override, find(override, "lvl"), rule.find(f"{W}lvl{place}")]

        def first(number: int) -> int:
            return whole(level(number), "startOverride", whole(level(number), "start", 1))

        def written(found: re.Match[str]) -> str:
            number = int(found[1]) - 1
            style = None if is_on(rules, "isLgl") else value(level(number), "numFmt")
            return numeral(counts.setdefault(number, first(number)), style or "decimal")

        rules = level(depth)
        restarts = (listed, depth) not in self._begun and value(rules, "startOverride")
        self._begun.add((listed, depth))
        counts[depth] = first(depth) if restarts or depth not in counts else counts[depth] + 1
        for deeper in [number for number in counts if number > depth]:
            if depth < whole(level(deeper), "lvlRestart", deeper):
                del counts[deeper]
        text = value(rules, "lvlText") or ""
        if value(rules, "numFmt") == "bullet":
            bullet = in_font(text, value(rules, "rPr/rFonts", "ascii") or "")
            return bullet if bullet in ("☐", "☑", "☒", "□", "✓", "✗") else ""
        return re.sub(r"%(\d)", "" if value(rules, "numFmt") == "none" else written, text).strip()
