"""Whose filing each file is, and which earlier filing it is compared with."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from pathlib import PurePosixPath
from typing import Any

from phrasemover.errors import PhrasemoverError
from phrasemover.tables.cells import cell_text
from phrasemover.tables.names import find_named
from phrasemover.text.dates import Dated, Period, cell_date, find_date, possible_readings

COLUMNS = {
    "company": ("company", "ticker", "symbol", "issuer", "cik", "会社", "会社名", "証券コード"),
    "period": ("period", "date", "quarter", "year", "期間", "決算期", "日付", "年度"),
    "form": ("form", "type", "書類", "書類種別"),
}
"""The names by which a metadata table may call its columns."""
_LEGAL_FORM = re.compile(
    r"\b(?:the|inc|incorporated|corp|corporation|co|company|ltd|limited|plc|llc)\b|株式会社|\(株\)"
)
_FORM_IN_NAME = re.compile(r"(?i)(?<!\d)(10|20|40|8|6)[-_ ]?([kqf])(?![a-z])")
_DOCUMENT_ID = re.compile(r"(?=.*\d).{8,}")
_PERIODIC = re.compile(r"10-[KQ]|[24]0-F|(?:有価証券|四半期|半期)報告書|$")
_A_YEAR = timedelta(days=380)  # a year of 53 weeks, and a little more


@dataclass(frozen=True)
class Filing:
    name: str
    """Its path within the folder."""
    digest: str
    lang: str
    company: str | None = None
    form: str | None = None
    stated_period: str | None = None
    """The company, form and period are at first those that the file states."""
    period: Period | None = None


Pair = tuple[Filing, Filing]


def pair_filings(
    filings: Sequence[Filing], metadata: Mapping[str, Mapping[str, Any]]
) -> tuple[list[Pair], dict[str, str]]:
    """The pairs of an earlier and a later filing, and why each other file is in none."""
    listed = {filing.name: _listed(metadata.get(filing.name, {})) for filing in filings}
    pairs: list[Pair] = []
    left_out: dict[str, str] = {}
    for company, members in _by_company(filings, listed).items():
        forms = (f.form or listed[f.name].get("form") or _form_in(f.name) for f in members)
        members = [
            replace(filing, company=company, form=form and form.upper())
            for filing, form in zip(members, forms, strict=True)
        ]
        dated = _in_order_of_time(members, listed, left_out)
        found = list(_consecutive(dated))
        paired = {filing for pair in found for filing in pair}
        for filing in dated:
            if filing not in paired:
                left_out[filing.name] = f"there is no other filing of {company} to compare it with"
        pairs += found
    return pairs, left_out


def _listed(row: Mapping[str, Any]) -> dict[str, str]:
    """The company, period and form in a row of the metadata."""
    header = list(row)
    places = {fact: find_named(header, names) for fact, names in COLUMNS.items()}
    if row and not any(places.values()):
        raise PhrasemoverError(
            f"the metadata needs a column named company, period or form; it has {', '.join(header)}"
        )
    return {fact: cell_text(row[header[p[0]]]).strip() for fact, p in places.items() if p}


def _by_company(
    filings: Sequence[Filing], listed: Mapping[str, Mapping[str, str]]
) -> dict[str, list[Filing]]:
    """Files that share a stated or a listed company are one company's.

    A file with neither joins the company whose files are named like it, if there is only one.
    """
    merged: dict[str, str] = {}

    def root(key: str) -> str:
        return root(merged[key]) if key in merged else key

    known = {f: list(filter(None, (f.company, listed[f.name].get("company")))) for f in filings}
    for names in filter(None, known.values()):
        if (first := root(_key(names[0]))) != (last := root(_key(names[-1]))):
            merged[last] = first
    by_stem: dict[str, set[str]] = defaultdict(set)
    for filing, names in known.items():
        by_stem[_stem(filing.name)].update(root(_key(name)) for name in names)
    groups: dict[str, list[Filing]] = defaultdict(list)
    for filing, names in known.items():
        stem = _stem(filing.name)
        alike = by_stem[stem] if stem and len(by_stem[stem]) == 1 else [root(_key(stem))]
        groups[root(_key(names[0])) if names else next(iter(alike))].append(filing)
    return {
        next((known[f][0] for f in reversed(group) if known[f]), _stem(group[0].name)): group
        for group in groups.values()
    }


def _key(company: str) -> str:
    """The same for "Tesla, Inc." and "TESLA INC"."""
    folded = unicodedata.normalize("NFKC", company).casefold()
    return re.sub(r"[\W_]", "", _LEGAL_FORM.sub("", folded)) or folded


def _stem(name: str) -> str:
    """What is left of a file's path without its date, its form and any document number."""
    stem = _dateable(name)
    while found := find_date(stem):
        stem = f"{stem[: found.start]} {stem[found.end :]}"
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", stem).casefold())
    return " ".join(word for word in words if not (word.isascii() and _DOCUMENT_ID.match(word)))


def _dateable(name: str) -> str:
    """A name without its extension, and without a form such as 10-Q, which could be a date."""
    return _FORM_IN_NAME.sub(" ", name.removesuffix(PurePosixPath(name).suffix))


def _form_in(name: str) -> str | None:
    found = _FORM_IN_NAME.search(name)
    return found and f"{found[1]}-{found[2]}"


def _in_order_of_time(
    filings: list[Filing], listed: Mapping[str, Mapping[str, str]], left_out: dict[str, str]
) -> list[Filing]:
    """One company's filings with their periods, one of each form for each period."""
    dates: dict[Filing, Dated] = {}
    for filing in filings:
        written = filing.stated_period or listed[filing.name].get("period")
        date = cell_date(written) if written else find_date(_dateable(filing.name))
        if not filing.company:
            left_out[filing.name] = "neither it, its name nor the metadata gives its company"
        elif date:
            dates[filing] = date
        elif written:
            left_out[filing.name] = f"its period in the metadata, {written!r}, is not a date"
        else:
            left_out[filing.name] = "neither it, its name nor the metadata gives its period"
    # Two files in one format differ least in how they are read.
    formats = Counter(PurePosixPath(filing.name).suffix for filing in dates)
    preferred = sorted(dates, key=lambda f: (-formats[PurePosixPath(f.name).suffix], f.name))
    readings = possible_readings([dates[filing] for filing in preferred])
    orders = [
        sorted(
            (replace(f, period=period) for f, period in zip(preferred, periods, strict=True)),
            key=lambda filing: (_period(filing).stop, filing.form or ""),
        )
        for periods in readings
    ]
    if len({tuple(filing.name for filing in order) for order in orders}) > 1:
        doubt = "its company's dates may begin with the day or the month: write them as 2024-03-05"
        left_out |= {filing.name: doubt for filing in dates}
        return []
    kept: list[Filing] = []
    for filing in orders[0]:
        if twin := next((other for other in kept if _are_twins(other, filing)), None):
            left_out[filing.name] = f"it reports on the same period as {twin.name}"
        else:
            kept.append(filing)
    return kept


def _period(filing: Filing) -> Period:
    assert filing.period
    return filing.period


def _are_twins(earlier: Filing, later: Filing) -> bool:
    same_form = earlier.form == later.form or not (earlier.form and later.form)
    return same_form and _period(later).start < _period(earlier).stop


def _consecutive(filings: list[Filing]) -> Iterator[Pair]:
    """Each filing with the last of its own form within a year, or else the last of a like form."""
    for position, new in enumerate(filings):
        earlier = [old for old in reversed(filings[:position]) if _kind(old) == _kind(new)]
        since = _period(new).stop - _A_YEAR
        same = [old for old in earlier if old.form == new.form and _period(old).stop >= since]
        if earlier:
            yield (same or earlier)[0], new


def _kind(filing: Filing) -> str:
    """Annual, half-yearly and quarterly reports compare with each other, but not with an 8-K."""
    form = filing.form or ""
    return "" if _PERIODIC.match(form) else form.removesuffix("/A")
