"""What the two documents prove harmless in an edited sentence. Nothing else is folded away."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from phrasemover.claims.align import TokenEdit, find_edits
from phrasemover.diffing import vocabulary
from phrasemover.diffing.definitions import Definitions
from phrasemover.diffing.periods import Roll, in_step, periods_of
from phrasemover.diffing.references import Renumbering, find_references
from phrasemover.diffing.version import Partners, Version, wording
from phrasemover.readers.marks import struck
from phrasemover.results.diff import Reason, Routine
from phrasemover.text.runs import common_runs
from phrasemover.text.tokens import Token, tokenize

Extent = tuple[int, int]

_REASONS = {"period": "date", "numbering": "numbering"}
_NAMED_PAGE = re.compile(r"(?i)\b(?:page|p\.) ?\d+(?: ?(?:of|/) ?\d+)?")
_PAGE_NUMBER = re.compile(
    _NAMED_PAGE.pattern + r"|(?<![\w$.,])(?:[A-Z]-)?(?:\d{1,3}|[ivx]{1,5})(?: ?/ ?\d{1,3})?\W*$"
    r"|^\W*\d{1,3}(?![\w.,%])"
)
_STRUCK_OUT = re.compile(re.escape(struck("WORDS")).replace("WORDS", "(.*?)"))
"""How the readers write words with a line through them."""
_DECORATION = set("\"'.:-・")
"""Marks that group no words. A dash before a value is not among them, as it may be a sign."""
_SEPARATORS = set(",;")
_GROUPING_WORDS = {"which", "who", "that", "including", "provided", "except", "unless", "only"}
_SUBJECTS = "article", "pronoun", "name"
"""The roles of the words that open a subject."""
_SHORT_PHRASE, _LONGEST_TITLE = 3, 8


class Substitution(NamedTuple):
    """A period or a reference of the old body, and what it provably became in the new one."""

    cause: Routine
    old: Extent
    new: Extent


class Revision(NamedTuple):
    """An edited sentence, with what the documents say of its edits."""

    match: Partners
    old: str
    new: str
    """The bodies of both sides."""
    substitutions: list[Substitution]
    routine: Routine | None
    """Why there is nothing else to it, if there is not."""
    reasons: tuple[Reason, ...]
    """The substitutions of a routine revision; of another, what matters beside its words."""

    def is_settled(self, side: int, token: Token) -> bool:
        """Whether a token of the old (0) or new (1) body is part of a substitution."""
        extents = (found.new if side else found.old for found in self.substitutions)
        return any(start < token.end and token.start < end for start, end in extents)

    @property
    def other_references(self) -> Reason | None:
        """The clauses that only one side cites, but for those that were renumbered."""
        settled = {found.old for found in self.substitutions}, {f.new for f in self.substitutions}
        old, new = (
            [text[start:end] for start, end, _ in find_references(text) if (start, end) not in done]
            for text, done in zip((self.old, self.new), settled, strict=True)
        )
        went, came = (tuple(n for n in a if n not in b) for a, b in ((old, new), (new, old)))
        return Reason("identifier", went, came) if went or came else None

    @property
    def harmless(self) -> list[TokenEdit]:
        """The edits that consist of nothing but substitutions."""
        return [
            edit
            for edit in (find_edits(self.old, self.new) if self.substitutions else ())
            if all(self.is_settled(0, token) for token in edit.old)
            and all(self.is_settled(1, token) for token in edit.new)
        ]


class Proofs:
    """What two versions show together: how their period moved, their numbering, and their terms."""

    def __init__(
        self, old: Version, new: Version, matches: Sequence[Partners], edited: Sequence[Partners]
    ) -> None:
        self._old, self._new = old, new
        distinct = {(old.body(m.old), new.body(m.new)): m for m in edited}.values()
        self.roll = Roll(old, new, ((periods_of(old, a), periods_of(new, b)) for a, b in distinct))
        self._renumbering = Renumbering(old, new, matches)
        self.definitions = Definitions(old, new)

    def revision(self, match: Partners, move: Reason | None) -> Revision:
        """`move` says how the place of the sentence changes its meaning, if it does."""
        old, new = self._old.body(match.old), self._new.body(match.new)
        substitutions = sorted(self._substitutions(match), key=lambda found: found.old)
        carried = old  # the old body, with the new one's periods and references
        for _, (start, end), extent in reversed(substitutions):
            carried = carried[:start] + new[slice(*extent)] + carried[end:]
        changed = [(_REASONS[c], old[slice(*a)], new[slice(*b)]) for c, a, b in substitutions]
        labels = self._old.label(match.old), self._new.label(match.new)
        if labels[0] != labels[1]:
            changed.insert(0, ("numbering", *labels))
        routine: Routine | None = "period" if "date" in (kind for kind, *_ in changed) else None
        routine = routine or ("numbering" if changed else "punctuation")
        if self._new.roles[match.new[0]] == "furniture":
            routine = "furniture"
            page = _PAGE_NUMBER if self._new.has_page_number(match.new[0]) else _NAMED_PAGE
            carried, new_words = (page.sub("", text) for text in (carried, new))
        else:
            new_words = new
        is_alike = self._old.columns(match.old) == self._new.columns(match.new)
        objections = [move] if move else []
        if wording(carried) != wording(new_words):
            sides = tokenize(carried), tokenize(new_words)
            words = [[token for token in side if token.kind != "mark"] for side in sides]
            is_reworded = list(map(_spelling, words[0])) != list(map(_spelling, words[1]))
            marks = () if is_reworded else _regroupings(*sides)
            objections += _as_reasons([*dict.fromkeys(self._terms(*words)), *marks])
            lined = [tuple(_STRUCK_OUT.findall(text)) for text in (carried, new_words)]
            objections += [Reason("struck", lined[0], lined[1])] if lined[0] != lined[1] else []
            is_alike = is_alike and not is_reworded
        if objections or not is_alike:
            return Revision(match, old, new, substitutions, None, tuple(objections))
        return Revision(match, old, new, substitutions, routine, _as_reasons(changed))

    def _substitutions(self, match: Partners) -> Iterator[Substitution]:
        mentions = periods_of(self._old, match.old), periods_of(self._new, match.new)
        for a, b in in_step(*mentions) if self.roll else ():
            if self.roll.explains(a, b, mentions[1]):
                yield Substitution("period", (a.start, a.end), (b.start, b.end))
        for old, new in self._renumbering.moved(match):
            yield Substitution("numbering", old[:2], new[:2])

    def _terms(self, old: Sequence[Token], new: Sequence[Token]) -> Iterator[tuple[str, str, str]]:
        """The words of defined terms that gained or lost their capital, or changed in number."""
        if any(all(not token.text.islower() for token in side) for side in (old, new)):
            texts = [" ".join(token.text for token in side) for side in (old, new)]
            is_clause = len(new) > _LONGEST_TITLE and vocabulary.NEGOTIATED.search(texts[1])
            if is_clause and texts[0].isupper() != texts[1].isupper():
                yield "capitals", old[0].text, new[0].text  # a disclaimer may need them to hold
            return
        for i, j, size in common_runs([t.key for t in old], [t.key for t in new]):
            is_anchored = False  # by a word that stayed, since one word can meet another by chance
            for a, b in zip(old[i : i + size], new[j:], strict=False):
                is_anchored = is_anchored or a.text == b.text
                is_other = a.form != b.form or a.text.islower() != b.text.islower()
                is_term = self.definitions.has_word(a.text) or a.text.isupper() or b.text.isupper()
                if is_anchored and is_other and is_term and "name" in (a.role, b.role):
                    yield "term", a.text, b.text


def _spelling(token: Token) -> str:
    """A value is the same only as written, since the case of a unit can change its size."""
    return wording(token.text) if token.quantity else token.form


def _regroupings(old: Sequence[Token], new: Sequence[Token]) -> Iterator[tuple[str, str, str]]:
    """The places where two texts of the same words have other marks that could regroup them."""
    words = [token for token in new if token.kind != "mark"]
    old_marks, new_marks = _marks_before(old), _marks_before(new)
    marks = list(zip(old_marks, new_marks, strict=True))
    has_moved = {("-", ""), ("", "-")} <= set(marks)  # small-business loans, small business-loans
    for place, (a, b) in enumerate(marks):
        dash_counts = has_moved or (place < len(words) and words[place].quantity)
        differing = (set(a) ^ set(b)) - (_DECORATION - {"-"} if dash_counts else _DECORATION)
        if differing and not (differing <= _SEPARATORS and _is_idle(words, place, new_marks)):
            before = "".join(word.text for word in words[max(place - 1, 0) : place])
            after = "".join(word.text for word in words[place : place + 1])
            yield "grouping", f"{before}{a} {after}".strip(), f"{before}{b} {after}".strip()


def _marks_before(tokens: Sequence[Token]) -> list[str]:
    """The marks before each word, and last, those at the end."""
    marks = [""]
    for token in tokens:
        if token.kind == "mark":
            marks[-1] += token.form
        else:
            marks.append("")
    return marks


def _is_idle(words: Sequence[Token], place: int, marks: Sequence[str]) -> bool:
    """Whether a comma before the word at this place has nothing that it could regroup."""
    if place in (0, len(words)):
        return True
    is_listed = [word.role == "coordinator" for word in words]
    if words[place].form in _GROUPING_WORDS or words[place].role == "negation":
        return False
    if (value := words[place - 1].quantity) and value.kind == "date" and not is_listed[place]:
        return True  # the comma that closes "June 28, 2025,"
    start = next((n for n in range(place - 1, 0, -1) if _SEPARATORS & set(marks[n])), 0)
    phrase = words[start:place]
    if is_listed[place]:  # a serial comma, in a plain list whose last item is not qualified
        is_qualified = any(
            w.tense or w.form in _GROUPING_WORDS for w in words[place + 2 : place + 4]
        )
        return start > 0 and [w.kind for w in phrase] == ["content"] and not is_qualified
    last, following = words[place - 1], words[place]
    if last.role == "negation" or following.tense or any(is_listed[start:place]):
        return False
    if not last.form.isascii():  # after a particle, but not a modifier that the comma sets off
        is_particle = last.kind == "function" and not last.tense
        return is_particle and (last.role != "article" or not any(is_listed))
    opens_subject = following.role in _SUBJECTS
    is_opening = not start and phrase[0].kind == "function" and phrase[0].role not in _SUBJECTS
    return is_opening and (opens_subject or len(phrase) <= _SHORT_PHRASE)


def _as_reasons(changes: Sequence[tuple[str, str, str]]) -> tuple[Reason, ...]:
    """One reason for each kind, from rows of a kind, an old text and a new one."""
    kinds = dict.fromkeys(kind for kind, _, _ in changes)
    olds = {kind: tuple(old for k, old, _ in changes if k == kind and old) for kind in kinds}
    news = {kind: tuple(new for k, _, new in changes if k == kind and new) for kind in kinds}
    return tuple(Reason(kind, olds[kind], news[kind]) for kind in kinds)
