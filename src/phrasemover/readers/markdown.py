"""Markdown: CommonMark with tables, and with any HTML that it holds."""

import re

from phrasemover.readers.drafts import Draft
from phrasemover.readers.html import html_drafts
from phrasemover.readers.labels import find_label

_FRONT_MATTER = re.compile(r"---\n(\w[\w-]*:.*\n(?:.+\n)*?)---\n")


def markdown_drafts(text: str) -> list[Draft]:
    from markdown_it import MarkdownIt

    drafts = []
    if front := _FRONT_MATTER.match(text):
        drafts.append(Draft(" ".join(front[1].split()), furniture=True))
        text = text[front.end() :]
    parser = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])
    tokens = parser.parse(text)
    for token in tokens:
        inline = token.children or []
        for before, joint, after in zip(inline, inline[1:], inline[2:], strict=False):
            # Markdown knows no lettered lists, and would run their items together.
            ended = before.content.rstrip().endswith((".", ":", ";", "。", "; and", "; or", ">"))
            if joint.type == "softbreak" and ended and find_label(after.content.lstrip()):
                joint.type, joint.content = "html_inline", "<br><br>"
    return drafts + html_drafts(parser.renderer.render(tokens, parser.options, {}))
