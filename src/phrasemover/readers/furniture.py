"""Running heads, page numbers and contents pages: the text that page layout adds."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, groupby, pairwise

from phrasemover.readers.drafts import Draft
from phrasemover.readers.labels import find_label, is_marker
from phrasemover.text.sentence_ends import ENDED

_DASH = "[-‐–—―－─]"
_FOLIO = r"(?:(?:[A-Z]-)?\d{1,3}|[ivx]{1,5})"
PAGE_NUMBER = re.compile(
    rf"(?:(?i:page|p\.) ?)?{_FOLIO}(?: ?(?:of|/|／) ?\d{{1,4}})?(?: ?(?:ページ|頁))?"
    rf"|{_DASH} ?{_FOLIO} ?{_DASH}|\[\d{{1,3}}\]"
)
FOOTER = re.compile(
    r"(?=[^|]*?[^\W\d])[^|]*+(?:\|[^|]+)?\| ?(?:Page )?\d{1,3}|\d{1,3} ?\|[^|]*[^\W\d][^|]*"
    r"|(?:.*[-–—|·•] )?Page \d{1,4}(?: of \d{1,4})?"
)
"""The form of a title with a page number."""
_NAMES_PAGE = re.compile(r"(?:.*[-–—|·•] )?Page \d+(?: of \d+)?")
_DASHED = re.compile(rf"{_DASH} ?(\d{{1,3}}) ?{_DASH}")
_SHORTEST_PAGE = 200
"""In characters, between two numbers that are to pass for those of pages."""

_LONGEST_RUNNING_HEAD = 200
_EDGE_DRAFTS = 3
_DIGITS = re.compile(r"\d{1,4}")
_CONTENTS = re.compile(r"(?i)(?:table of )?contents|index|目 ?次|page|頁|ページ")
_ENTRY = re.compile(rf"[^\W\d].*?(?P<leader>\| |(?:[.…・·‥] ?){{3,}}| )(?P<page>{_FOLIO})$")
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
    recurring = {
        template
        for (template, offset), found in pages.items()
        if _recurs(template, found, len(edges), numbered=offset is not None)
    }

    def is_running(page: int, text: str) -> bool:
        bare = PAGE_NUMBER.fullmatch(text) is not None
        if _NAMES_PAGE.fullmatch(text) or (bare and text.isalpha()):
            return True
        return any(
            template in recurring
            if offset is None
            else (bare or template in recurring)
            and (offset == 0 or len(pages[template, offset]) > 1)
            for template, offset in _patterns(text, page)
        )

    return {(page, text) for page, text in lines if is_running(page, text)}


def _patterns(text: str, page: int) -> Iterator[tuple[str, int | None]]:
    """The line itself, and the line with each number taken as the page number."""
    yield text, None
    label = None if PAGE_NUMBER.fullmatch(text) else find_label(text)
    for number in _DIGITS.finditer(text, len(label.text) if label else 0):
        yield f"{text[: number.start()]}\0{text[number.end() :]}", int(number[0]) - page


def _recurs(template: str, found: set[int], pages: int, numbered: bool) -> bool:
    if len(found) < 2:
        return False
    if ENDED.search(template) and not template.endswith(("Inc.", "Ltd.", "Corp.", "Co.")):
        return len(found) >= max(4, 0.8 * pages) and not template.endswith("。")
    span = max(found) - min(found) + 1
    enough = 2 * len(found) >= pages or len(found) >= (3 if numbered else 5)
    return enough and len(found) >= 0.4 * span


def mark_pages(drafts: Sequence[Draft], page_breaks: set[int], rules: set[int]) -> None:
    """Number the pages and mark their furniture, given the drafts that follow breaks and rules.

    A rule is a page break only where there are running heads or page numbers to show it.
    """
    breaks, page = page_breaks or rules, 1
    if not breaks:
        return
    for position, draft in enumerate(drafts):
        page += position > 0 and position in breaks
        draft.page = page
    _mark_running_heads(drafts)
    if not page_breaks and 2 * sum(draft.furniture for draft in drafts) <= len(breaks):
        for draft in drafts:
            draft.page, draft.furniture = None, False


def _mark_running_heads(drafts: Sequence[Draft]) -> None:
    """Mark the furniture among the first and last drafts of each page."""
    pages = {page: list(found) for page, found in groupby(drafts, lambda draft: draft.page or 0)}
    edges = {page: found[:_EDGE_DRAFTS] + found[-_EDGE_DRAFTS:] for page, found in pages.items()}
    running = running_lines({page: [d.text for d in found] for page, found in edges.items()})
    rows = Counter(draft.table for draft in drafts if draft.row)
    for page, found in pages.items():
        for inwards in (found[:_EDGE_DRAFTS], found[: -_EDGE_DRAFTS - 1 : -1]):
            for draft in inwards:
                content = draft.level or (draft.row and rows[draft.table] > _EDGE_DRAFTS)
                if content or ((page, draft.text) not in running and not draft.furniture):
                    break
                draft.furniture = True


def numbered_pages(lines: Iterable[tuple[int, str]]) -> set[int]:
    """Of lines with their offsets, the offsets of page numbers, where no page break shows them.

    Such a line says that it is one, or counts on from a line like it that is a page away. Numbers
    between dashes need only count on.
    """
    lines = list(lines)
    dashed = {offset: int(m[1]) for offset, text in lines if (m := _DASHED.fullmatch(text))}
    found = {at for a, b in pairwise(dashed) if dashed[b] == dashed[a] + 1 for at in (a, b)}
    series: dict[tuple[str, int], list[int]] = {}
    for offset, text in lines:
        if len(text) > _LONGEST_RUNNING_HEAD // 2:
            continue
        if _NAMES_PAGE.fullmatch(text) and not find_label(text):  # which begins a line of an index
            found.add(offset)
        elif PAGE_NUMBER.fullmatch(text) or FOOTER.fullmatch(text):
            for template, number in _patterns(text, 0):
                if number is None:
                    continue
                earlier = series.get((template, number - 1), [])
                if not earlier or offset - earlier[-1] < _SHORTEST_PAGE:
                    earlier = []
                run = series[template, number] = [*earlier[-2:], offset]
                if len(run) > 2 or offset - run[0] > 5 * _SHORTEST_PAGE:
                    found.update(run)
    return found


def mark_page_numbers(drafts: Sequence[Draft]) -> None:
    offsets = list(accumulate((len(draft.text) for draft in drafts), initial=0))
    placed = list(zip(offsets, drafts, strict=False))
    found = numbered_pages((offset, d.text) for offset, d in placed if not d.row and not d.level)
    for offset, draft in placed:
        draft.furniture |= offset in found


def mark_contents(drafts: Sequence[Draft]) -> None:
    """Mark each table of contents: a run of titles with page numbers that do not fall."""
    entries = [(at, entry) for at, draft in enumerate(drafts) if (entry := _entry(draft))]
    runs = [entries[:1]]
    for (before, _), (at, entry) in pairwise(entries):
        between = [draft for draft in drafts[before + 1 : at][:8] if not draft.furniture]
        texts = [draft.text for draft in between if not is_marker(draft.text)]  # not "PART II."
        if len(between) > 3 or any(len(text) > 150 or text[-1] in ".。" for text in texts):
            runs.append([])
        runs[-1].append((at, entry))
    runs = [run for run in runs if len(run) > 1]
    last_seen = {_title(d.text): at for at, d in enumerate(drafts) if runs and not d.row}
    for run in runs:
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


def _title(text: str) -> str:
    """How a title begins, without its number, which a contents page may set apart or leave out."""
    label = find_label(text)
    return _letters(text[len(label.text) if label else 0 :][:60].partition(". ")[0])[:15]


def _is_contents(
    run: list[tuple[int, re.Match[str]]], last_seen: dict[str, int], titled: bool
) -> bool:
    """A table of figures may rise too, but its labels do not come again as headings."""
    numbers = [int(entry["page"]) for _, entry in run if entry["page"].isdigit()]
    if sum(a > b for a, b in pairwise(numbers)) > (len(numbers) + 1) // 5:
        return False
    titles = [_title(entry.string[: entry.start("leader")]) for _, entry in run]
    again = sum(last_seen.get(title, 0) > run[-1][0] for title in titles)
    if titled:
        return 3 * again >= len(titles)
    if len(set(numbers)) < 2 or any(a > b for a, b in pairwise(numbers)):
        return False
    marked = all("." in entry["leader"] or find_label(entry.string) for _, entry in run)
    return len(titles) > (2 if marked else 5) and 2 * again > len(titles)


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text)).lower()
