"""Running heads, page numbers and contents pages: the text that page layout adds."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, pairwise, takewhile

from phrasemover.readers.drafts import Draft
from phrasemover.readers.labels import find_label
from phrasemover.text.sentence_ends import ENDED, GOES_ON

_DASH = "[-‐–—―－─]"
_FOLIO = r"(?:(?:[A-Z]-)?\d{1,3}|[ivx]{1,5})"
PAGE_NUMBER = re.compile(
    rf"(?:(?i:page|p\.) ?)?{_FOLIO}(?: ?(?:of|/|／) ?\d{{1,4}})?(?: ?(?:ページ|頁))?"
    rf"|{_DASH} ?{_FOLIO} ?{_DASH}|\[\d{{1,3}}\]"
)
FOOTER = re.compile(
    r"[^|]*[^\W\d][^|]*(?:\|[^|]+)?\| ?(?:Page )?\d{1,3}|\d{1,3} ?\|[^|]*[^\W\d][^|]*"
    r"|(?:.*[-–—|·•] )?Page \d{1,4}(?: of \d{1,4})?"
)
"""A title with a page number, which is a running head wherever it stands alone."""

_LONGEST_RUNNING_HEAD = 200
_EDGE_DRAFTS = 3
_DIGITS = re.compile(r"\d{1,4}")
_CONTENTS = re.compile(r"(?i)(?:table of )?contents|index|目 ?次|page|頁|ページ")
_ENTRY = re.compile(rf"[^\W\d].*?(?P<leader>\| |(?:[.…・·‥] ?){{3,}}| )(?P<page>{_FOLIO})$")
_BROKEN_OFF = re.compile(r"\b[a-z]+ [a-z]+ .*[\w,]$|[はがを、][^。]*\w$")
_LEADER = re.compile(r"(?:[.·・] ?){5,}|[…‥]{3,}")


def running_lines(edges: Mapping[int, Sequence[str]]) -> set[tuple[int, str]]:
    """Of the lines at the top and the foot of each page, those that are furniture.

    A running head is the same from page to page, but for a number that rises with the page's.
    """
    pages: dict[tuple[str, int | None], set[int]] = defaultdict(set)
    lines = [
        (page, text)
        for page, texts in edges.items()
        for text in texts
        if len(text) <= _LONGEST_RUNNING_HEAD
    ]
    for page, text in lines:
        for pattern in _patterns(text, page):
            pages[pattern].add(page)
    running = {
        template
        for (template, offset), found in pages.items()
        if _recurs(template, found, len(edges), numbered=offset is not None)
    }
    return {
        (page, text)
        for page, text in lines
        if PAGE_NUMBER.fullmatch(text)
        or any(template in running for template, _ in _patterns(text, page))
    }


def _patterns(text: str, page: int) -> Iterator[tuple[str, int | None]]:
    """The line itself, and the line with each number taken as the page number."""
    yield text, None
    label = find_label(text)
    for number in _DIGITS.finditer(text, len(label.text) if label else 0):
        yield f"{text[: number.start()]}\0{text[number.end() :]}", int(number[0]) - page


def _recurs(template: str, found: set[int], pages: int, numbered: bool) -> bool:
    if len(found) < 2:
        return False
    if ENDED.search(template) and not template.endswith(("Inc.", "Ltd.", "Corp.", "Co.")):
        return len(found) >= 0.8 * pages
    span = max(found) - min(found) + 1
    enough = 2 * len(found) >= pages or len(found) >= (3 if numbered else 5)
    return enough and len(found) >= 0.4 * span


def mark_running_heads(drafts: Sequence[Draft]) -> None:
    """Mark the furniture among the first and last drafts of each page."""
    pages = {page: list(own) for page, own in groupby(drafts, lambda draft: draft.page or 0)}
    edges = {page: own[:_EDGE_DRAFTS] + own[-_EDGE_DRAFTS:] for page, own in pages.items()}
    running = running_lines({page: [draft.text for draft in own] for page, own in edges.items()})
    for page, own in pages.items():
        for inwards in (own[:_EDGE_DRAFTS], own[: -_EDGE_DRAFTS - 1 : -1]):
            for draft in inwards:
                if ((page, draft.text) not in running and not draft.furniture) or draft.level:
                    break
                draft.furniture = True


def mark_lone_footers(drafts: Sequence[Draft]) -> None:
    """Mark a page number or a footer by its form, where no page break shows it."""
    for draft in drafts:
        if not draft.cells and not draft.level and len(draft.text) <= _LONGEST_RUNNING_HEAD // 2:
            bare = draft.text.isalnum() and not draft.text.isalpha()
            numbered = PAGE_NUMBER.fullmatch(draft.text) and not bare
            draft.furniture |= bool(numbered or FOOTER.fullmatch(draft.text))


def mark_interruptions(drafts: Sequence[Draft]) -> None:
    """Mark the numbers and titles that stand between the two halves of a sentence."""
    for at, cut in enumerate(drafts):
        if cut.cells or cut.furniture or not _BROKEN_OFF.search(cut.text[-100:]):
            continue
        between = list(takewhile(_is_number_or_title, drafts[at + 1 : at + 2 + _EDGE_DRAFTS]))
        for rest in drafts[at + 1 + len(between) : at + 2 + len(between)]:
            goes_on = GOES_ON.match(rest.text) and not find_label(rest.text)
            if goes_on and not (rest.cells or rest.listed or rest.level):
                for draft in between:
                    draft.furniture = True


def _is_number_or_title(draft: Draft) -> bool:
    if draft.furniture or PAGE_NUMBER.fullmatch(draft.text):
        return True
    if draft.level or draft.listed or draft.cells or len(draft.text) > _LONGEST_RUNNING_HEAD // 2:
        return False
    small = [word for word in draft.text.split() if word.islower() and len(word) > 3]
    return draft.text[0].isupper() and not small and not find_label(draft.text)


def mark_contents(drafts: Sequence[Draft]) -> None:
    """Mark each table of contents: a run of titles with page numbers that do not fall."""
    entries = [(at, entry) for at, draft in enumerate(drafts) if (entry := _entry(draft))]
    runs = [entries[:1]]
    for (before, _), (at, entry) in pairwise(entries):
        between = [draft for draft in drafts[before + 1 : at][:8] if not draft.furniture]
        if len(between) > 3 or any(len(d.text) > 150 or d.text[-1] in ".。" for d in between):
            runs.append([])
        runs[-1].append((at, entry))
    last_seen = {_letters(d.text): at for at, d in enumerate(drafts) if _may_be_title(d)}
    for run in (run for run in runs if len(run) > 1):
        first = run[0][0]
        above = range(max(0, first - 4), first)
        # Many filings have a link to the contents at the top of every page.
        titles = [at for at in above if _CONTENTS.fullmatch(drafts[at].text)]
        titles = [at for at in titles if not drafts[at].furniture]
        if _is_contents(run, last_seen, bool(titles)):
            for draft in drafts[min([*titles, first]) : run[-1][0] + 1]:
                draft.furniture = True


def _entry(draft: Draft) -> re.Match[str] | None:
    if draft.furniture or len(draft.cells) > 3 or not draft.text[-1].isdigit():
        return None
    *title, last = draft.cells or ("", "")
    figures = any(not _letters(cell) for cell in title[1:])
    if draft.cells and (figures or not (last.isalnum() or _LEADER.search(draft.text))):
        return None
    return _ENTRY.search(_LEADER.sub("...", draft.text[:2000])[-200:])


def _may_be_title(draft: Draft) -> bool:
    return not draft.cells and len(draft.text) < _LONGEST_RUNNING_HEAD


def _is_contents(
    run: list[tuple[int, re.Match[str]]], last_seen: dict[str, int], titled: bool
) -> bool:
    """A table of figures may rise too, but its labels do not come again as headings."""
    numbers = [int(entry["page"]) for _, entry in run if entry["page"].isdigit()]
    if sum(a > b for a, b in pairwise(numbers)) > (len(numbers) + 1) // 5:
        return False
    if titled:
        return True
    if len(set(numbers)) < 2 or any(a > b for a, b in pairwise(numbers)):
        return False
    titles = [_letters(entry.string[: entry.start("leader")]) for _, entry in run]
    again = sum(last_seen.get(title, 0) > run[-1][0] for title in titles)
    marked = all("." in entry["leader"] or find_label(entry.string) for _, entry in run)
    return len(titles) > (2 if marked else 5) and 2 * again > len(titles)


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text)).lower()
