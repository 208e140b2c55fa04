"""Markdown: CommonMark with tables, footnotes and task lists, and with any HTML that it holds."""

import html
import re
from typing import Any

from phrasemover.errors import PhrasemoverError
from phrasemover.readers.drafts import Draft, Reading
from phrasemover.readers.html import read_html
from phrasemover.readers.labels import find_label
from phrasemover.readers.marks import TICKED, UNTICKED

_FRONT_MATTER = re.compile(r"\s*--- *\n(\w[\w-]*:.*\n(?:.+\n)*?)--- *\n")
_PRODUCT = re.compile(r"[0-9]\*+[0-9A-Za-z(]")
_DEEPEST = 200
_TAGS = """a abbr article aside b big blockquote br caption center cite code col colgroup dd del
    details div dl dt em figcaption figure font footer h1 h2 h3 h4 h5 h6 header hr i iframe img
    input ins kbd li main mark nav ol p picture pre q rp rt ruby s samp section small source span
    strike strong sub summary sup table tbody td tfoot th thead tr tt u ul var video wbr"""
_NAME = "|".join(_TAGS.split() + _TAGS.upper().split())
_ATTRIBUTE = r"""[\w:-]+\s*=\s*(?:"[^"]*"|'[^']*'|[^\s<>]+)|checked|disabled|hidden|open|reversed"""
# Anything else in angle brackets, such as <Company Name>, is text that its writer meant to be read.
_MARKUP = re.compile(
    rf"(?s)(</?(?:{_NAME})(?:\s+(?:{_ATTRIBUTE}))*+\s*/?>"
    r"|<!--(?:(?!<!--).)*?-->|<(style|script)\b(?:(?!<\2).)*?</\2>)|<"
)


def read_markdown(text: str, name: str, reading: Reading) -> list[Draft]:
    from markdown_it import MarkdownIt
    from mdit_py_plugins.footnote import footnote_plugin

    drafts = []
    if front := _FRONT_MATTER.match(text):
        drafts.append(Draft(" ".join(front[1].split()), furniture=True))
        text = text[front.end() :]
    parser = MarkdownIt("commonmark", {"maxNesting": _DEEPEST}).enable(["table", "strikethrough"])
    tokens = parser.use(footnote_plugin, inline=False, move_to_end=False).parse(text)
    if any(token.level >= _DEEPEST - 1 for token in tokens):
        raise PhrasemoverError(f"{name} nests lists or quotations {_DEEPEST // 2} deep: flatten it")
    _keep_extra_cells(tokens, text.split("\n"))
    for position, token in enumerate(tokens):
        for part in (token, *(token.children or ())):
            if part.type in ("html_block", "html_inline"):
                part.content = _MARKUP.sub(lambda found: found[1] or "&lt;", part.content)
            elif part.type == "footnote_ref":
                part.type, part.content = "html_inline", _footnote_mark(part)
        if token.type.startswith("footnote_reference"):
            token.type, token.content = "html_block", ""
        if token.children:
            _mend_line(token.children, tokens[position - 2])
    return drafts + read_html(parser.renderer.render(tokens, parser.options, {}), reading)


def _footnote_mark(token: Any) -> str:
    label = html.escape(token.meta["label"])
    return f"<sup>{label}</sup>" if label.isdecimal() else f"[{label}]"


def _mend_line(inline: list[Any], opener: Any) -> None:
    if opener.type == "list_item_open" and re.match(r"\[[ xX]\] ", inline[0].content):
        tick = UNTICKED if inline[0].content[1] == " " else TICKED
        inline[0].content = tick + inline[0].content[3:]
    for before, joint, after in zip(inline, inline[1:], inline[2:], strict=False):
        # Markdown knows no lettered lists, and would run their items together.
        ended = before.content.rstrip().endswith((".", ":", ";", "。", "; and", "; or", ">"))
        if joint.type == "softbreak" and ended and find_label(after.content.lstrip()):
            joint.type, joint.content = "html_inline", "<br><br>"
    _keep_products(inline)
    if opener.meta.get("label"):
        inline.insert(0, inline[0].copy(type="html_inline", content=f"{_footnote_mark(opener)} "))


def _keep_products(inline: list[Any]) -> None:
    """Asterisks that follow a figure multiply: as emphasis they would turn 2*3*4 into 234."""
    opened = []
    texts = ["", *(token.content for token in inline), ""]
    for before, mark, after in zip(texts, inline, texts[2:], strict=False):
        if mark.nesting > 0:
            opened.append(_PRODUCT.match(before[-1:] + mark.markup + after))
        if mark.nesting and (opened[-1] if mark.nesting > 0 else opened.pop()):
            mark.type, mark.content = "text", mark.markup


def _keep_extra_cells(tokens: list[Any], lines: list[str]) -> None:
    """The parser drops the cells that a row has beyond those of its header."""
    line, count = "", 0
    for token in tokens:
        if token.type == "tr_open":
            line, count = lines[token.map[0]].strip("> \t").removeprefix("|"), 0
        count += token.type in ("td_open", "th_open")
        if token.type == "tr_close":
            extra = re.split(r"(?<!\\)\|", line)[count:]
            token.type = "html_block"
            token.content = "".join(f"<td>{html.escape(cell)}</td>" for cell in extra) + "</tr>"
