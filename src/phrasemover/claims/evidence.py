"""The findings of a pair as named numbers, which the fitted model weighs.

The numbers say what kind of word was edited, and never which word. An edit's numbers stay the same
when the texts are exchanged, so the chance of a change does too.
"""

from collections.abc import Sequence
from functools import cached_property
from math import log1p

from phrasemover.claims import word_evidence
from phrasemover.claims.align import TokenEdit, Tokens, carries_content
from phrasemover.claims.findings import Finding
from phrasemover.claims.fitted import Features
from phrasemover.claims.pairs import Pair
from phrasemover.claims.senses import Sense, unshared
from phrasemover.text.ja.grammar import PASSIVE
from phrasemover.text.references import RESPECTIVELY, TOPIC_MARKS
from phrasemover.text.words import MARKER_ROLES

_NEAR_COPY = 0.8
"""The overlap of wording from which a pair is an edited copy, and no rewrite."""
_PASSIVE_MARKS = ("by", *PASSIVE)
_SCOPED = ("negation", "quantifier")
"""These apply to the words beside them, so they say something else in another place."""
_SLIGHT = ("article", "auxiliary", "pronoun", "filler", "mark")
"""An edit of these alone is mostly harmless, which must not excuse a qualifier beside them."""


class Evidence:
    def __init__(self, pair: Pair, findings: Sequence[Finding]) -> None:
        self.pair, self.findings = pair, findings
        sides = ([s for f in findings for s in f.lost], [s for f in findings for s in f.gained])
        self._lost, self._gained = unshared(*sides)
        self._unpaired = {*self._lost, *self._gained}

    @cached_property
    def edits(self) -> list[Features]:
        """The numbers of each edit, with those of the whole pair."""
        if self.pair.is_translation:
            return [{"translation": 1.0, "values conflict": self.findings[0].conflicts}]
        # A modal or a tense matters no less for what else changed in its sentence.
        return [
            self._of_pair | self._of_edit(finding) | ({} if finding.qualifies else self._counts)
            for finding in self.findings
        ]

    @cached_property
    def whole(self) -> Features:
        """The numbers of the pair as a whole, which may show a change that no single edit does."""
        if self.pair.is_translation:
            return {"whole": 1.0, "whole: translation": 1.0}
        return {f"whole: {name}": count for name, count in self._counts.items()} | {
            "whole": 1.0,
            "whole: japanese": self.pair.lang == "ja",
            "whole: overlap": self.pair.overlap,
            "whole: turned twice": self._turns == 2,
        }

    @property
    def is_unexplained(self) -> bool:
        """Whether a content word or a negation lacks a partner, which only a judge can clear."""
        left = (s for f in self.findings for s in f.both if s in self._unpaired)
        return self.pair.is_translation or any(s.is_content or s.role == "negation" for s in left)

    @cached_property
    def rewritten(self) -> list[float]:
        """For each edit and the whole: 0 for a lone edit, rising to 1 as more words lack partners.

        A qualifier in a near copy counts as alone, so that no other edit can hide it. So does a
        "not" or a reversed direction that nothing else in the pair undoes.
        """
        places: float = sum(not self._unpaired.isdisjoint(f.both) for f in self.findings)
        places += sum(finding.edit.kind == "swap" for finding in self.findings) / 2
        share, is_copy = 1.0 - max(places, 1) ** -0.5, self.pair.overlap >= _NEAR_COPY
        alone = (
            (is_copy and f.qualifies) or (self._turns == 1 and (f.denies or f.reverses_direction))
            for f in self.findings
        )
        return [0.0 if is_alone else share for is_alone in alone] + [share]

    def direction(self, backward: bool) -> Features:
        """The numbers from which a change is named. These do depend on which text is the old."""
        findings = [f.mirrored() for f in self.findings] if backward else self.findings
        conflicts = any(f.conflicts for f in findings)
        if self.pair.is_translation:
            return {"translation": 1.0, "values conflict": conflicts}
        turning = {s for f in findings for s in f.reversing}
        turning |= {s for f in findings if f.conflicts for s in f.both if s.role == "value"}
        sides = (self._gained, self._lost) if backward else (self._lost, self._gained)
        lost, gained = ([s for s in side if _says_more(s) and s not in turning] for side in sides)
        turns = sum(f.reverses + f.negates for f in findings)
        subjects = [_subject(tokens) for tokens in self.pair.tokens]
        in_subject = [any(s.first in subject for s in lost + gained) for subject in subjects]
        both = [{s.role for s in side} for side in (lost, gained)]
        return {
            "japanese": self.pair.lang == "ja",
            "overlap": self.pair.overlap,
            "lost": log1p(len(lost)),
            "gained": log1p(len(gained)),
            "nothing gained": not any(s.role != "mark" for s in sides[1]),
            "only lost": bool(lost and not gained),
            "only gained": bool(gained and not lost),
            "exchanged": log1p(min(len(lost), len(gained))),
            "noun exchanged": all(roles & {"word", "name"} for roles in both),
            "subject exchanged": all(in_subject),
            "predicate exchanged": not any(in_subject)
            and bool(lost and gained)
            and len(findings) == 1,
            "values conflict": conflicts,
            "one value alone": conflicts and [f.edit.kind for f in findings] == ["value"],
            "turned": turns % 2,
            "turned, all else kept": (conflicts or turns % 2) and not (lost and gained),
            "turned twice": turns > 1 or (conflicts and turns > 0),
            "graded": any(f.regrades for f in findings),
            "came true": any(f.came_true or f.mirrored().came_true for f in findings),
            "modal": any(s.role == "modal" for f in findings for s in f.both),
            "swap": any(own.get("swap") and not own["swap within a list"] for own in self.edits),
        }

    @cached_property
    def _counts(self) -> Features:
        lost, gained = (sum(map(_says_more, side)) for side in (self._lost, self._gained))
        return {
            "pair's exchanged content": log1p(min(lost, gained)),
            "pair's extra content": log1p(abs(lost - gained)),
        }

    @cached_property
    def _of_pair(self) -> Features:
        passive = [sum(t.key in _PASSIVE_MARKS for t in side) for side in self.pair.tokens]
        return {
            "japanese": self.pair.lang == "ja",
            "turned twice": self._turns == 2,
            "voice": passive[0] != passive[1] and any(f.edit.kind == "swap" for f in self.findings),
        }

    def _of_edit(self, finding: Finding) -> Features:
        edit = finding.edit
        if edit.kind == "swap":
            return self._of_swap(finding)
        sides = [
            [s for s in side if s in self._unpaired or not _says_more(s)]
            for side in (finding.lost, finding.gained)
        ]
        lost, gained = ([s for s in side if _says_more(s)] for side in sides)
        fewer, more = sorted((len(lost), len(gained)))
        roles = [{sense.role for sense in side} for side in sides]
        if finding.has_qualifier:
            roles = [side.difference(_SLIGHT) for side in roles]
        features: Features = {f"{role} on one side": 1.0 for role in roles[0] ^ roles[1]}
        features |= {f"{role} exchanged": 1.0 for role in roles[0] & roles[1]}
        letters = ["".join(t.form for t in run if t.kind != "mark") for run in (edit.old, edit.new)]
        if letters[0] == letters[1] and not _differs_in_case(edit):
            return {"same letters": 1.0} | self._of_marks(finding)
        before, after = finding.tenses
        shared = self._shared_keys
        step = finding.step
        features |= word_evidence.of_content_words(lost, gained, self.pair.lang)
        features |= word_evidence.of_grammar(finding, self.pair)
        return features | {
            "one-sided": not edit.old or not edit.new,
            "only listed wordings": not finding.both and letters[0] != letters[1],
            "case": letters[0] == letters[1] and not self._have_names,
            "case among names": letters[0] == letters[1] and self._have_names,
            "content exchanged": log1p(fewer),
            "extra content": log1p(more - fewer),
            "much extra content": log1p(max(0, more - fewer - 1)),
            "content on one side": bool(more and not fewer),
            "content repeated": bool(more) and all(s.first.key in shared for s in lost + gained),
            "list item": more > fewer
            and ("coordinator" in roles[0] ^ roles[1] or self._is_listed(finding)),
            "past": ("past" in before) != ("past" in after) and bool(edit.old and edit.new),
            "past, same verb": finding.retenses,
            "tense alone": finding.retenses
            and len(edit.old) == len(edit.new) == 1
            and "ongoing" not in before | after,
            "came true": finding.came_true or finding.mirrored().came_true,
            "qualifies": finding.qualifies,
            "ongoing": ("ongoing" in before) != ("ongoing" in after) and not finding.has_qualifier,
            "negates": finding.denies,
            "negates another word": finding.negates and not finding.denies,
            "only turn": self._turns == 1 and (finding.reverses or finding.denies),
            "reverses": finding.reverses,
            "graded step": finding.regrades,
            "graded alike": bool(step) and not finding.regrades,
            "graded on one side": any(finding.grades) and not step,
            "values conflict": finding.conflicts,
            "listed term exchanged": finding.renames,
            "grammar moved": any(
                not _says_more(s) and s not in self._unpaired for s in finding.both
            ),
            "scope moved": not self._of_pair["voice"]
            and any(s.role in _SCOPED and s not in self._unpaired for s in finding.both),
        }

    def _of_marks(self, finding: Finding) -> Features:
        """A comma regroups where it parts the last of two phrases, or opens a clause."""
        before, after = self.pair.around(finding.edit, 3)
        following = after[0] if after and any(s.first.form == "," for s in finding.both) else None
        is_last_item = bool(following and following.role == "coordinator")
        are_words = bool(following and before) and "content" == before[-1].kind == after[0].kind
        return {
            "question or statement": {".", "?"} <= {sense.first.form for sense in finding.both},
            "comma within a list": are_words and any(t.role == "coordinator" for t in after),
            "comma before a clause": bool(following and following.role == "pronoun"),
            "comma after a phrase": is_last_item and any(t.role == "preposition" for t in before),
        }

    def _of_swap(self, finding: Finding) -> Features:
        edit = finding.edit
        markers, listed, at_edge = [], [], []
        for tokens, run, place in zip(self.pair.tokens, edit[1:3], edit.places, strict=True):
            content = [place + n for n, token in enumerate(run) if carries_content(token)]
            markers.append(_marker(tokens, content or [place], self.pair.lang))
            beside = tokens[max(0, place - 2) : place + len(run) + 1]
            listed.append(any(t.role == "coordinator" or t.form == "," for t in beside))
            at_edge.append(place == 0 or place + len(run) >= len(tokens) - 1)
        in_place = [t.form for t in edit.old] != [t.form for t in edit.new]
        head = edit.old[-1] if self.pair.lang == "ja" else edit.old[0]
        is_ordered = any(token.form in RESPECTIVELY for token in self.pair.tokens[0])
        return {
            "swap": 1.0,
            "swap of what is taken in order": is_ordered and all(listed),
            "swap in place": in_place,
            "swap of values": any(token.quantity for token in edit.old),
            "swap changes role": markers[0] != markers[1],
            "swap within a list": all(listed) and markers[0] == markers[1],
            "swap with its marker": head.role in MARKER_ROLES and not in_place,
            "swap of a modifier": all(t.role == "modifier" for t in edit.old if carries_content(t)),
            "swap at an edge": any(at_edge) and not in_place,
        }

    def _is_listed(self, finding: Finding) -> bool:
        before, after = self.pair.around(finding.edit, 2)
        has_comma = any(sense.first.form == "," for sense in finding.both)
        return has_comma and any(token.role == "coordinator" for token in before + after)

    @cached_property
    def _have_names(self) -> bool:
        """Whether both texts capitalise words within the sentence, as a contract does its terms."""
        return all(any(token.role == "name" for token in side) for side in self.pair.tokens)

    @cached_property
    def _turns(self) -> int:
        return sum(finding.reverses + finding.negates for finding in self.findings)

    @cached_property
    def _shared_keys(self) -> set[str]:
        old, new = ({token.key for token in side} for side in self.pair.tokens)
        return old & new


def _differs_in_case(edit: TokenEdit) -> bool:
    return [t.form for t in edit.old] == [t.form for t in edit.new]


def _says_more(sense: Sense) -> bool:
    return sense.is_content or sense.role == "value"


def _marker(tokens: Tokens, content: Sequence[int], lang: str) -> str:
    """The preposition, verb or particle that gives some words their role in the sentence."""
    if lang == "ja":
        marks = (t.key for t in tokens[content[-1] + 1 :] if t.role in MARKER_ROLES)
        return next(marks, "").replace(*TOPIC_MARKS)
    governing = (*MARKER_ROLES, "verb", "auxiliary", "modal")
    return next((t.key for t in reversed(tokens[: content[0]]) if t.role in governing), "")


def _subject(tokens: Tokens) -> Tokens:
    """The tokens before the first verb or subject particle, or else the first of several words."""
    for place, token in enumerate(tokens):
        is_verb = token.form.isascii() and token.role in ("verb", "auxiliary", "modal")
        if place and (is_verb or token.form in TOPIC_MARKS):
            return tokens[:place]
    return tuple(token for token in tokens if carries_content(token))[:-1][:1]
