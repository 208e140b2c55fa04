"""Relations, reasons, edits and links in plain words, for the terminal and the pages."""

from phrasemover.results.alignment import Alignment
from phrasemover.results.diff_change import Movement, Reason
from phrasemover.results.units import Edit

RELATIONS = {
    "same": "the two texts make the same claim",
    "adds": "the second text says more than the first",
    "drops": "the second text says less than the first",
    "opposite": "the two texts contradict each other",
    "different": "the two texts make different claims",
}
LISTED_EDITS = 5
_REASONS = {
    "number": ("a figure changed", "数値の変更"),
    "date": ("a date changed", "日付の変更"),
    "identifier": ("a reference or code changed", "参照先・記号の変更"),
    "negation": ("a negation came or went", "肯定・否定の変更"),
    "opposite": ("now the opposite", "反対の意味に変更"),
    "direction": ("the direction turned", "方向の転換"),
    "certainty": ("how certain or binding it is", "確度・義務の変更"),
    "degree": ("the degree changed", "程度の変更"),
    "realised": ("a risk or plan came true", "リスク・予定の現実化"),
    "order": ("words changed places", "語順の入れ替え"),
    "name": ("a name changed", "名称の変更"),
    "capitals": ("capitals came or went", "大文字表記の変更"),
    "term": ("a defined term came or went", "定義語の変更"),
    "grouping": ("punctuation regroups the words", "区切りの変更"),
    "column": ("moved to another column or row", "別の列・行に移動"),
    "place": ("moved under another heading", "掲載箇所の変更"),
    "struck": ("struck out", "取り消し線"),
    "numbering": ("renumbered", "番号の繰り下げ・繰り上げ"),
    "added": ("words added", "語句の追加"),
    "dropped": ("words dropped", "語句の削除"),
    "replaced": ("words replaced", "語句の変更"),
}
_SCALES = {1e12: " trillion", 1e9: " billion", 1e6: " million"}, {1e12: "兆", 1e8: "億"}
_ENDS = 36
_STEPS = {1: ("stronger wording", "表現の強まり"), -1: ("weaker wording", "表現の弱まり")}


def reason_name(reason: Reason, lang: str = "en") -> str:
    """What kind of difference it is, in plain English or Japanese."""
    by_sides = "replaced" if reason.old and reason.new else "added" if reason.new else "dropped"
    names = _STEPS.get(reason.step) or _REASONS.get(reason.kind) or _REASONS[by_sides]
    return names[lang == "ja"]


def reason_in_words(reason: Reason, lang: str = "en") -> str:
    """Such as "weaker wording: solid → modest" or "words added: tariffs"."""
    old, new = (", ".join(map(_shortened, words)) for words in (reason.old, reason.new))
    name = reason_name(reason, lang)
    if old == new:
        return f"{_REASONS['order'][lang == 'ja']}: {new}"
    if old and new:
        return f"{name}: {old} → {new}"
    if name in (*_REASONS["added"], *_REASONS["dropped"]):
        return f"{name}: {old or new}"
    return f"{name}: {'+' if new else '−'} {old or new}"


def _shortened(words: str) -> str:
    """The ends of a long run of words, all of which are marked in the sentence anyway."""
    return words if len(words) <= 3 * _ENDS else f"{words[:_ENDS]} … {words[-_ENDS:]}"


def movement_size(movement: Movement, lang: str = "en") -> str:
    """Such as "+9.6%", or "−15 points" for a percentage. Empty if it has no size."""
    difference, relative = movement.difference, movement.relative
    if not difference:
        return ""
    if movement.unit == "%":
        points = "ポイント" if lang == "ja" else " point" if abs(difference) == 1 else " points"
        size = f"{difference:+,.4g}{points}"
    elif relative is None or (movement.old_value or 0) * (movement.new_value or 0) < 0:
        # A share of nothing, or of a loss that became a profit, tells a reader nothing.
        scales = _SCALES[lang == "ja"].items()
        scale, name = next((pair for pair in scales if abs(difference) >= pair[0]), (1, ""))
        size = f"{difference / scale:+,.4g}{name}" if name else f"{difference:+,.12g}"
    else:
        size = f"{relative:+,.1%}"
    return size.replace("-", "−")


def movement_in_words(movement: Movement, lang: str = "en") -> str:
    """Such as "Net sales, Three Months Ended June 28, 2025: 95,359 → 94,036 (−1.4%)"."""
    name = ", ".join(filter(None, (movement.measure, movement.column)))
    move = f"{movement.old or '—'} → {movement.new or '—'}"
    size = movement_size(movement, lang)
    return ": ".join(filter(None, (name, f"{move} ({size})" if size else move)))


def shown_edits(alignment: Alignment) -> tuple[Edit, ...]:
    """Only `claim` gives a verdict for the edits to explain."""
    return alignment.edits if alignment.method == "claim" else ()


def is_move(edit: Edit) -> bool:
    if edit.source is None or edit.target is None:
        return False
    return edit.source.text.casefold() == edit.target.text.casefold()


def link_phrases(alignment: Alignment) -> list[tuple[str, str]]:
    """The links as pairs of texts, with neighbours joined where that reads better.

    Links are joined if they share a word, or if both link a word to itself.
    """
    first, second = alignment.source.text, alignment.target.text
    spans: list[tuple[int, int, int, int]] = []
    was_same = False
    for link in alignment.links:
        old, new = link.source, link.target
        same = old.text.casefold() == new.text.casefold()
        span = old.start, old.end, new.start, new.end
        if spans:
            a, b, c, d = spans[-1]
            beside = c <= new.start and not (first[b : old.start] + second[d : new.start]).strip()
            if beside and ((same and was_same) or old.start < b or new.start < d):
                span, same = (a, max(b, old.end), c, max(d, new.end)), same and was_same
                spans.pop()
        spans.append(span)
        was_same = same
    return [(first[a:b], second[c:d]) for a, b, c, d in spans]
