"""The steps that turn any reader's drafts into a document."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate

from phrasemover.errors import PhrasemoverError
from phrasemover.io.text import check_length
from phrasemover.readers import furniture
from phrasemover.readers.cover import find_cover
from phrasemover.readers.document import Document
from phrasemover.readers.drafts import Draft, Reading
from phrasemover.readers.labels import BULLET, find_label
from phrasemover.readers.outline import outlined
from phrasemover.readers.units import with_units
from phrasemover.text.characters import JAPANESE, tidy, width
from phrasemover.text.hyphens import LINE_END_HYPHEN, Spelling, broken_words
from phrasemover.text.sentence_ends import GOES_ON, UNFINISHED, ends_at_line_end

_BETWEEN_BLOCKS = "\n\n"
_CLOSE_WRAP = re.compile(rf"(?<=[{JAPANESE}])\n|\n(?=[{JAPANESE}])|(?<=\S[-–—/])\n|\n(?=[–—]\S)")
_PROSE = re.compile(r"\b[a-z]{4}|[.,] |[ぁ-ん、]")
_LONGEST_TITLE = 100
_MEANS_MORE = re.compile(r"[□○✓]|[-+–] ?[\d$€£¥.]|(?![\uf0a7\uf0b7])[\uf020-\uf0ff]")
"""A bullet that may be an empty box, a tick, a sign, or any symbol but Word's usual two."""


def assemble(
    name: str, drafts: Iterable[Draft], reading: Reading, spelling: Spelling | None = None
) -> Document:
    """Find the contents pages, rejoin what page breaks have cut, and outline the rest."""
    kept = [draft for draft in map(_without_bullet, drafts) if draft.text]
    if not kept:
        raise PhrasemoverError(f"{name} holds no text")
    furniture.mark_page_numbers(kept)
    furniture.mark_contents(kept)
    body = "\n".join(draft.text for draft in kept if not draft.furniture)
    kept = list(_with_links(_rejoined(kept, spelling or Spelling(body))))
    text = check_length(_BETWEEN_BLOCKS.join(draft.text for draft in kept), name)
    starts = [0, *accumulate(len(draft.text) + len(_BETWEEN_BLOCKS) for draft in kept[:-1])]
    page_starts = tuple(
        (start + offset, page)
        for draft, start in zip(kept, starts, strict=True)
        if draft.page
        for offset, page in [(0, draft.page), *draft.page_turns]
    )
    broken = frozenset(word for draft in kept for word in draft.broken_words)
    blocks, tables = with_units(outlined(kept, starts))
    cover = find_cover(text, reading.stated)
    return Document(name, text, blocks, page_starts, (), broken, tables, reading.warn(name), *cover)


def _with_links(drafts: Sequence[Draft]) -> Iterator[Draft]:
    """A draft for each link, after the paragraph or the table that holds it."""
    links: list[tuple[str, str]] = []
    for draft, following in zip(drafts, [*drafts[1:], None], strict=True):
        yield draft
        links += [] if draft.furniture else draft.links
        if not (draft.table and following and following.table is draft.table):
            for words, target in dict.fromkeys(links):
                yield Draft(tidy(f"Link: {words} → {target}"), page=draft.page, is_link=True)
            links = []


def unwrapped(text: str, spelling: Spelling) -> str:
    """Printed lines as one, with whole words and with no spaces added to Japanese."""
    return tidy(_CLOSE_WRAP.sub("", LINE_END_HYPHEN.sub(spelling.joint, text)))


def _without_bullet(draft: Draft) -> Draft:
    """A bullet is a character in some formats and a style in others, so it is left out."""
    if not draft.row and not draft.furniture and (bullet := BULLET.match(draft.text)):
        draft.listed = True
        if not _MEANS_MORE.match(draft.text) and draft.text[bullet.end() :]:
            draft.text = draft.text[bullet.end() :]
    return draft


def _rejoined(drafts: Sequence[Draft], spelling: Spelling) -> list[Draft]:
    """Paragraphs that run over a page break made whole; the furniture and footnotes follow them."""
    joined: list[Draft] = []
    page, after_furniture = None, False
    for draft in drafts:
        turned = not draft.furniture and (draft.page != page or after_furniture or draft.column_top)
        cut = _last_paragraph(joined, draft) if turned else None
        if cut and _continues(cut, draft):
            end = cut.text.rsplit(" ", 1)[-1]
            cut.text = cut.text.removesuffix(end) + unwrapped(f"{end}\n{draft.text}", spelling)
            cut.full = draft.full
            cut.links += draft.links
            cut.broken_words |= draft.broken_words | broken_words(f"{end}\n{draft.text}")
            if draft.page:
                cut.page_turns.append((len(cut.text) - len(draft.text), draft.page))
        else:
            joined.append(draft)
        page, after_furniture = page if draft.furniture else draft.page, draft.furniture
    return joined


def _last_paragraph(drafts: Sequence[Draft], following: Draft) -> Draft | None:
    """The draft that another might continue, passing over furniture and smaller print."""
    for draft in reversed(drafts[-20:]):
        if not draft.furniture and (draft.row or draft.style.size > 0.93 * following.style.size):
            return draft
    return None


def _continues(cut: Draft, rest: Draft) -> bool:
    if cut.row or rest.row or cut.level or rest.level or rest.listed:
        return False
    if not 0.93 < rest.style.size / (cut.style.size or 1) < 1.07 or ends_at_line_end(
        cut.text, rest.text
    ):
        return False
    unfinished = UNFINISHED.search(cut.text[-12:]) is not None
    if find_label(rest.text) and not (unfinished and cut.full):
        return False
    if unfinished or GOES_ON.match(rest.text):
        return True
    full = width(cut.text[:_LONGEST_TITLE]) >= _LONGEST_TITLE if cut.full is None else cut.full
    if len(cut.text) < _LONGEST_TITLE and not _PROSE.search(cut.text):
        return False  # a heading that happens to fill the last line of its page
    return full and cut.text[-1] not in ":：" and cut.style[1:] == rest.style[1:]
