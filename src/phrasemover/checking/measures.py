"""Whether a passage measures the thing that a statement measures.

What is true of deferred revenue, or of the cost of revenues, says nothing of revenue. Yet a judge
takes the longer term for an instance of the shorter, as a black cat is a cat.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property
from itertools import compress, groupby, pairwise

import numpy as np

from phrasemover.checking.context import subject_of
from phrasemover.checking.coverage import (
    COVERED,
    Query,
    directions,
    overlap,
    passage_keys,
    synonyms,
)
from phrasemover.checking.figures import Tokens, figures
from phrasemover.checking.rows import CELL_JOINER, GROUP_JOINER
from phrasemover.claims.judging import Answer, Question
from phrasemover.lexicon.wordings import find_related, find_synonyms, find_translatable
from phrasemover.results.check import Passage
from phrasemover.text.language import is_japanese
from phrasemover.text.references import COPULAS, TERM_JOINERS, WHOLE_MEASURE
from phrasemover.text.tokens import Token, tokenize

_REACH = 4
"""The most tokens from a term to its figure."""
_REPORT = 20
"""From so many passages, what a source does not say is telling."""
_EQUIVALENT = 0.85
"""Two terms name one measure if every judge gives them this much entailment, both ways."""


def measure_of(query: Query) -> Tokens:
    """The term of which a statement first says how large it is, or how it moved.

    "The bank raised rates" and "The bank paid $5" do not measure the bank.
    """
    tokens, lexicon = tokenize(query.text), query.engine.lexicon
    moves = list(compress(query.tokens, query.directions))
    told = min([*moves, *(f.token for f in figures(query.text))], key=tokens.index, default=None)
    terms = [t for t in _terms(query, query.text) if told and t[-1].end <= told.start and _words(t)]
    if not told or not terms:
        return ()
    term, place = _after_its_verb(query.text, terms[-1]), tokens.index(told)
    before, link = tokens[: tokens.index(term[0])], tokens[tokens.index(term[-1]) + 1 : place]
    text, is_english = _written(query.text, term), not is_japanese(query.text)
    before = tuple(token for token in before if token.role not in ("article", "pronoun"))
    is_linked = bool(link) and link[0].form in COPULAS
    governors = ("preposition",) if told in moves or is_linked else ("preposition", "verb")
    if is_english and before and before[-1].role in governors:
        return ()
    if find_synonyms(lexicon, text) or find_related(lexicon, text):
        return term
    if told in moves:
        has_object = is_english and any(
            token.role in ("article", "pronoun", "word") for token in tokens[place + 1 : place + 2]
        )
        return () if has_object or _words(link) else term
    return term if is_linked and not _words(link) else ()


def _after_its_verb(text: str, term: Tokens) -> Tokens:
    """A verb in the present tense looks like a noun, as in "the firm expects sales of $5"."""
    tokens, subject = tokenize(text), () if is_japanese(text) else subject_of(text)
    for place, (before, word) in enumerate(pairwise(tokens[: tokens.index(term[-1])]), 1):
        is_verb = before.form in ("we", "they") or (before in subject[-1:] and word.form[-1] == "s")
        if is_verb and word in term:
            return tokens[place + 1 : tokens.index(term[-1]) + 1]
    return term


class Measure:
    """A statement's measure, and which of some passages are about something else."""

    def __init__(self, query: Query, passages: Sequence[Passage]) -> None:
        self.query, self.passages, self.term = query, passages, measure_of(query)
        self._wanted = [place for place, t in enumerate(query.tokens) if t in _words(self.term)]
        self._lexicon, self._alike = query.engine.lexicon, cache(self._alike_terms)

    def excludes(self, passage: Passage) -> bool:
        """Whether a passage measures another thing with a like name, or only a part of this one."""
        if not self.term or not (figures(passage.text) or directions(self._lexicon, passage.text)):
            return False
        if is_japanese(passage.text) != is_japanese(self.query.text):
            return self._lacks_translation(passage)
        if not self._alike(passage):
            # Only the English judge can be trusted to tell a synonym from another measure.
            is_unsure = is_japanese(passage.text)
            return not self._has_more(passage) and (is_unsure or bool(self._naming))
        if self._is_named_in(passage):
            return any(self._is_part(passage, other) for other in self._naming)
        # A report that never gives the bare term a figure has only a longer name for it.
        if len(self.passages) >= _REPORT and figures(self.query.text) and not self._naming:
            return False
        modifiers = np.take(self.query.exact(Passage(passage.text)), self._wanted[:-1])
        may_be_short = CELL_JOINER in passage.text or not self._naming
        if may_be_short and all(modifiers == 1) and not any(a for _, a in self._alike(passage)):
            return False  # "Research" heads the row of research spending
        ours = _written(self.query.text, _words(self.term))
        return not any(_are_one(self.query, ours, theirs) for theirs, _ in self._alike(passage))

    def _lacks_translation(self, passage: Passage) -> bool:
        """Across the two languages, only the terms that the lexicon translates can be compared."""
        texts = (passage.text, passage.lead, *passage.section[-1:])
        held = {term.key for text in texts for term in synonyms(self._lexicon, text)}
        wanted = find_translatable(self._lexicon, _written(self.query.text, self.term))
        return any(term.key not in held for term in wanted)

    @cached_property
    def _naming(self) -> list[Passage]:
        return [p for p in self.passages if figures(p.text) and self._is_named_in(p)]

    def _has_more(self, passage: Passage) -> bool:
        """Whether it has the whole measure, if only in its context, or another word to add.

        A row with a label of its own, such as "Europe" in a table of sales, has only that label.
        """
        label, is_row, _ = passage.text.partition(CELL_JOINER)
        read = replace(passage, section=passage.section[-1:])
        if is_row and _words(tokenize(label)):
            read = Passage(label)
        held = np.array(self.query.exact(read)) >= COVERED
        words = _words(compress(self.query.tokens, held & ~np.array(self.query.directions)))
        return all(held[self._wanted]) or any(word not in self.term for word in words)

    def _is_named_in(self, passage: Passage) -> bool:
        """Whether a term adds no word to the measure, and with its heading lacks none."""
        group = passage.text.partition(CELL_JOINER)[0].rpartition(GROUP_JOINER)[0]
        plain = (term for term, added in self._alike(passage) if not _words(added))
        headed = (
            replace(passage, text=term, section=(*passage.section[-1:], group)) for term in plain
        )
        return any(min(np.take(self.query.exact(p), self._wanted)) >= COVERED for p in headed)

    def _alike_terms(self, passage: Passage) -> list[tuple[str, Tokens]]:
        """The terms that share a word with the measure, each with the words that it adds.

        After the first, one counts only if a figure or a movement follows it.
        """
        own = self.query.keys | passage_keys(None, passage.company or "")
        if any(figure.unit == "%" for figure in figures(self.query.text)):
            own |= passage_keys(None, "percentage")  # a margin of 40% is a margin percentage
        name, found = passage.text.partition(CELL_JOINER)[0], list[tuple[str, Tokens]]()
        # A row's own label says what it measures. Failing that, it completes its group's label.
        for text in (name.rpartition(GROUP_JOINER)[2], name.replace(GROUP_JOINER, " ")):
            known = [term for term in synonyms(self._lexicon, text) if f"={term.key}" in own]
            told = [*directions(self._lexicon, text), *(figure.token for figure in figures(text))]
            for term in _terms(self.query, text, is_label=name != passage.text):
                after = tokenize(text)[tokenize(text).index(term[-1]) + 1 :][:_REACH]
                is_told = any(overlap(span, token) for span in told for token in after)
                if (is_told or not found) and self._shares_a_word(_written(text, term)):
                    new = (t for t in term if _is_word(t) and t.key not in own)
                    added = (t for t in new if not any(overlap(span, t) for span in known))
                    found.append((_written(text, _words(term) or term), (*added,)))
            if found:
                break
        return found

    def _shares_a_word(self, term: str) -> bool:
        """Japanese compounds share one if they end alike, as 経常利益 and 純利益 do."""
        forms = (self.query.tokens[place].form for place in self._wanted)
        is_inside = any(not form.isascii() and form[-2:] in term for form in forms)
        return is_inside or 1 in np.take(self.query.exact(Passage(term)), self._wanted)

    def _is_part(self, passage: Passage, other: Passage) -> bool:
        """Whether a passage has other figures than one in the section above, or in another group.

        Its heading or group then names a segment or a region, and the statement must name it too.
        """
        groups = [
            p.text.partition(CELL_JOINER)[0].split(GROUP_JOINER)[:-1] for p in (passage, other)
        ]
        # Under "Cost of revenues", "Automotive sales" is a cost, wherever the sales stand.
        is_measure = any(find_synonyms(self._lexicon, group) for group in groups[0][-1:])
        if (
            (is_measure or passage.section == other.section)
            and groups[0]
            and groups[0] != groups[1]
        ):
            part = groups[0][-1]
        elif passage.section and passage.section[:-1] == other.section:
            part = passage.section[-1]
        else:
            return False
        ours, theirs = (
            {f.value for f in figures(p.text) if f.unit not in ("%", "month")}
            for p in (passage, other)
        )
        is_named = any(token.key in self.query.keys for token in _words(tokenize(part)))
        is_named |= any(f"={t.key}" in self.query.keys for t in find_synonyms(self._lexicon, part))
        is_other = passage.file == other.file and ours and theirs and not ours & theirs
        return bool(is_other) and not is_named


def _terms(query: Query, text: str, is_label: bool = False) -> Iterator[Tokens]:
    """The runs of nouns and their modifiers, with words such as "of" between them.

    In the label of a row, "and" joins them too: "Liabilities and equity" is one figure.
    """
    tokens, grades = tokenize(text), directions(query.engine.lexicon, text)

    def is_noun(place: int) -> bool:
        if not 0 <= place < len(tokens) or any(overlap(grade, tokens[place]) for grade in grades):
            return False
        token, before = tokens[place], tokens[max(place - 1, 0) : place]
        if token.role != "verb" or (token.tense == "ongoing" and token.text.isascii()):
            return _is_word(token)
        # "Deferred revenue" has a participle, and "we reported revenue" a verb.
        has_subject = any(t.role in ("pronoun", "auxiliary", "name") for t in before)
        has_subject |= any(t.form in ("company", "group") for t in before)
        return token.tense == "past" and not has_subject and is_noun(place + 1)

    def is_inside(place: int) -> bool:
        token = tokens[place]
        if token.form == "the":
            return place > 0 and is_inside(place - 1) and not is_noun(place - 1)
        after = place + 1 + any(t.form == "the" for t in tokens[place + 1 : place + 2])
        joins = token.form in TERM_JOINERS or (is_label and token.role == "coordinator")
        joins |= token.form == "in" and any(t.role == "name" for t in tokens[after : after + 1])
        return is_noun(place) or (joins and is_noun(place - 1) and is_noun(after))

    for inside, places in groupby(range(len(tokens)), is_inside):
        if inside:
            yield tuple(tokens[place] for place in places)


def _words(term: Iterable[Token]) -> Tokens:
    """The words that tell a measure from others: not its owner, its period, or "total"."""
    return tuple(
        token
        for token in term
        if _is_word(token)
        and token.form not in WHOLE_MEASURE.split()
        and not token.form.endswith("'s")
    )


def _is_word(token: Token) -> bool:
    return token.kind == "content" or token.form == "other"


def _written(text: str, term: Tokens) -> str:
    return text[term[0].start : term[-1].end] if term else ""


def _are_one(query: Query, first: str, second: str) -> bool:
    """The Japanese judge is not asked, since it takes compounds that end alike for one."""
    question = Question(f"{first} increased.", f"{second} increased.", "en")
    judges = None if is_japanese(first) else query.engine.judges
    return judges is not None and all(
        judges.ask([asked], careful).get(asked, Answer(0.0, 0.0)).entailment >= _EQUIVALENT
        for careful in (False, True)
        for asked in (question, question.reversed())
    )
