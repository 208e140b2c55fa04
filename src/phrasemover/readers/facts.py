"""XBRL's facts, with the periods and segments that their contexts give them."""

import re
from collections.abc import Iterable, Mapping
from decimal import Decimal
from itertools import pairwise

from phrasemover.readers.cover import stated_date
from phrasemover.readers.rows import Fact
from phrasemover.readers.xml import local_name

_NUMBER = re.compile(r"-?\d{1,30}(?:\.\d{1,30})?")


def number(text: str) -> Decimal | None:
    return Decimal(text) if _NUMBER.fullmatch(text) else None


class Contexts:
    """The contexts and units of one filing, which may be defined in another of its files."""

    def __init__(self) -> None:
        self._contexts: dict[str, Fact] = {}
        self._units: dict[str, str] = {}

    def define(self, kind: str, key: str, parts: Iterable[tuple[str, str]]) -> None:
        """Add a "context" or a "unit", from the tag and the text of each element inside it."""
        named = [(local_name(tag).lower(), text.strip()) for tag, text in parts]
        if kind == "unit":
            self._units[key] = "/".join(local_name(text) for tag, text in named if tag == "measure")
            return
        dates = {tag: stated_date(text) for tag, text in named if tag.endswith(("date", "instant"))}
        self._contexts[key] = Fact(
            "",
            start=dates.get("startdate"),
            end=dates.get("enddate") or dates.get("instant"),
            members=tuple(
                text or inner
                for (tag, text), (_, inner) in pairwise([*named, ("", "")])
                if tag in ("explicitmember", "typedmember")
            ),
        )

    def fact(
        self, concept: str, context: str, unit: str, value: Decimal | None, scale: int = 1
    ) -> Fact:
        known = self._contexts.get(context) or Fact("")
        unit = self._units.get(unit, unit)
        return Fact(concept, value, known.start, known.end, scale, unit, known.members)

    def inline_fact(self, attributes: Mapping[str, str], printed: str) -> Fact:
        """The fact of an ix:nonFraction element."""
        form = attributes.get("format", "").replace("-", "")
        if "commadecimal" in form:
            printed = printed.replace(".", "").replace(",", ".")
        value = Decimal(0) if "zero" in form else number(re.sub(r"[,\s]", "", printed))
        stated = attributes.get("scale", "")
        power = int(stated) if re.fullmatch(r"-?\d\d?", stated) else 0
        if value:
            value *= Decimal(10) ** power * (-1 if attributes.get("sign") == "-" else 1)
        keys = (attributes.get(name, "") for name in ("name", "contextref", "unitref"))
        concept, context, unit = keys
        return self.fact(concept, context, unit, value, 10 ** max(0, power))
