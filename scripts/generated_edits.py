"""Small changes of claim, made in real sentences with the words of other sentences."""

import random
import re
from collections import defaultdict
from itertools import pairwise
from typing import NamedTuple

from phrasemover.lexicon.wordings import DIRECTIONS, find_grades, find_synonyms
from phrasemover.text.ja.words import synonym_groups
from phrasemover.text.language import is_japanese
from phrasemover.text.tokens import tokenize

SAME = ("same",)
CHANGED = ("adds", "drops", "opposite", "different")
REORDERED = ("opposite", "different")
OPPOSITE, DIFFERENT, ADDS = ("opposite",), ("different",), ("adds",)
EXCHANGEABLE = {"word": DIFFERENT, "verb": CHANGED, "value": REORDERED, "name": CHANGED}
EXCHANGEABLE |= dict.fromkeys(("modal", "relation", "quantifier"), CHANGED)
DENIALS = [
    (r" not\b", ""),
    (r"\b(is|are|was|were|will|would|could|should)\b(?! not)", r"\1 not"),
    (r"ました(?=。?$)", "ませんでした"),
    (r"ます(?=。?$)", "ません"),
    (r"(?<=[てで])いる(?=。?$)", "いない"),
]
REQUALIFIED = [
    (r"\bwas\b", "is"),
    (r"\bwere\b", "are"),
    (r"\b(?:may|might|could|should) (?!be|not|have)", ""),
    (r"\b(?:will|would|could|may) be\b", "is"),
    (r"\b(?:is|are)\b(?! not)", "may be"),
    (r"\b(remain|expect|appear|continue|report|suggest|increase|decline)e?d\b", r"\1s"),
    ("ました。", "ます。"),
    ("ております。", "ておりました。"),
    ("しました。", "する予定です。"),
    ("(?<=[てで])(いる|います)。", "いるかもしれません。"),
]
OWNED_PLURAL = r"\b((?:our|its|their) [a-z]+[^\Wsiue])s(?=[,.]| (?:to|of|in|for|on|with|and)\b)"


class Example(NamedTuple):
    old: str
    new: str
    allowed: tuple[str, ...]
    """The relations that the label leaves possible."""


class Editor:
    """Each way to edit gives a list: one example, or none if the sentence has no place for it."""

    def __init__(self, sentences: list[str]) -> None:
        self.rng = random.Random(0)
        self.in_place, self.rungs, self.before, self.alike = (defaultdict(list) for _ in range(4))
        self.terms = {}
        for text in sentences:
            self.terms |= {text[t.start : t.end]: t.key for t in find_synonyms(None, text)}
            for before, token in pairwise(tokenize(text)):
                self.in_place[_place(before, token)].append(token)
                for end in _ends(token.text) if _is_compound(token) else ():
                    if token.text not in self.alike[end]:
                        self.alike[end].append(token.text)
                if before.role in ("word", "modifier") and token.role in ("word", "verb"):
                    self.before[token.form].append(text[before.start : token.start].lower())
            for grade in find_grades(None, text):
                wording = text[grade.start : grade.end]
                self.rungs[grade.ladder, tokenize(wording)[-1].tense].append((grade.level, wording))

    def any_edit(self, text: str) -> list[Example]:
        ways = [self.exchanged] * 3 + [self.extended, self.listed, self.denied, self.turned]
        found = [example for way in [*ways, self.requalified] for example in way(text)]
        return self._one(found)

    def exchanged(self, text: str) -> list[Example]:
        """One word gives way to a word that another sentence has in its place."""
        return self._one(
            Example(text, _with(text, token, other.text), EXCHANGEABLE[token.role])
            for before, token in pairwise(tokenize(text))
            if token.role in EXCHANGEABLE
            for other in self._one(self.in_place[_place(before, token)])
            if other.key != token.key
        )

    def extended(self, text: str) -> list[Example]:
        """A word gains the modifier that it has in another sentence."""
        return self._one(
            Example(text, _with(text, token, modifier + token.text), ADDS)
            for before, token in pairwise(tokenize(text))
            if before.kind == "function"
            for modifier in self._one(self.before[token.form])
        )

    def listed(self, text: str) -> list[Example]:
        """A noun becomes a list of two."""
        tokens, joint = tokenize(text), "や" if is_japanese(text) else " and "
        return self._one(
            Example(text, _with(text, token, token.text + joint + other.text), ADDS)
            for before, token, after in zip(tokens, tokens[1:], tokens[2:], strict=False)
            if token.role == "word" and after.role in ("preposition", "mark")
            for other in self._one(self.in_place[_place(before, token)])
            if other.key != token.key
        )

    def denied(self, text: str) -> list[Example]:
        return self._substituted(text, DENIALS, OPPOSITE)

    def requalified(self, text: str) -> list[Example]:
        """Another tense, or a modal more or less."""
        return self._substituted(text, REQUALIFIED, DIFFERENT)

    def made_singular(self, text: str) -> list[Example]:
        """Several things that someone has become one: "its loans to", "its loan to"."""
        return self._substituted(text, [(OWNED_PLURAL, r"\1")], CHANGED)

    def turned(self, text: str) -> list[Example]:
        """A word of direction gives way to one from the other end of its ladder."""
        return self._one(
            Example(text, _with(text, grade, wording), OPPOSITE)
            for grade in find_grades(None, text)
            if grade.ladder in DIRECTIONS
            for level, wording in self.rungs[
                grade.ladder, tokenize(text[grade.start : grade.end])[-1].tense
            ]
            if level * grade.level < 0
        )

    def mistaken(self, text: str) -> list[Example]:
        """A Japanese noun gives way to another that begins or ends with the same character."""
        return self._one(
            Example(text, _with(text, token, other), DIFFERENT)
            for token in filter(_is_compound, tokenize(text))
            for end in self._one(_ends(token.text))
            for other in self._one(self.alike[end])
            if not set(other) <= set(token.text)
            and not set(token.text) <= set(other)
            and not synonym_groups(other) & synonym_groups(token.text)
        )

    def renamed(self, text: str) -> list[Example]:
        """A listed term gives way to another that has a word, or two characters, of it."""
        return self._one(
            Example(text, _with(text, term, other), DIFFERENT)
            for term in find_synonyms(None, text)
            for other, key in self.terms.items()
            if key != term.key and _pieces(other) & _pieces(text[term.start : term.end])
        )

    def swapped(self, text: str) -> list[Example]:
        tokens = tokenize(text)
        nouns = [t for b, t in pairwise(tokens) if t.role == "word" and b.kind == "function"]
        if not len({noun.key for noun in nouns}) == len(nouns) > 1:
            return []
        a, b = sorted(self.rng.sample(nouns, 2), key=lambda token: token.start)
        return [Example(text, _with(_with(text, b, a.text), a, b.text), REORDERED)]

    def _substituted(self, text: str, patterns, allowed) -> list[Example]:
        edited = (re.sub(old, new, text, count=1) for old, new in patterns)
        return self._one(Example(text, new, allowed) for new in edited if new != text)

    def _one(self, items) -> list:
        items = items if isinstance(items, list) else list(items)
        return [self.rng.choice(items)] if items else []


def _place(before, token):
    return before.key, token.role, token.tense, token.quantity and token.quantity.unit


def _is_compound(token) -> bool:
    return token.role == "word" and bool(re.fullmatch("[一-鿿]{2,}", token.text))


def _ends(word: str) -> list[str]:
    return [f"{word[0]}-", f"-{word[-1]}"]


def _pieces(term: str) -> set[str]:
    return set(term.split()) if term.isascii() else {a + b for a, b in pairwise(term)}


def _with(text: str, span, replacement: str) -> str:
    return text[: span.start] + replacement + text[span.end :]


def generated(editor: Editor, sentences: list[str], count: int):
    """Real sentences against their edited selves, and now and then against another sentence."""
    for text, other in zip(sentences[:count], sentences[count:], strict=False):
        for example in editor.any_edit(text) + editor.turned(text):
            yield example
            if example.allowed in (OPPOSITE, REORDERED):
                yield from _with_other_subject(example, other)
        if editor.rng.random() < 0.3:
            yield from editor.swapped(text)
        if editor.rng.random() < 0.2:
            yield Example(text, other, DIFFERENT)


def _with_other_subject(contradiction: Example, other: str):
    """What would contradict a sentence does not, once it is said of something else."""
    text, edited, _ = contradiction
    own, new = (
        next((t for t in tokenize(s)[:3] if t.role == "word"), None) for s in (edited, other)
    )
    if own and new and own.key != new.key and text[: own.end] == edited[: own.end]:
        yield Example(text, _with(edited, own, new.text), DIFFERENT)


def among_rewordings(editor: Editor, examples: list[Example]):
    """Each paraphrase with one real change in it, which its harmless edits must not hide."""
    for old, new, allowed in examples:
        if allowed == SAME:
            for edit in editor.any_edit(new):
                yield Example(old, edit.new, edit.allowed + DIFFERENT * (edit.allowed == ADDS))
