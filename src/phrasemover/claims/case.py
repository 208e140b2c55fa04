"""One pair of sentences, with the evidence gathered on it so far."""

from collections.abc import Mapping
from math import exp

from phrasemover.claims.evidence import Evidence
from phrasemover.claims.findings import Finding, find
from phrasemover.claims.fitted import Features, Stage, any_of, log_odds, score
from phrasemover.claims.judging import Answer, Question
from phrasemover.claims.pairs import Pair
from phrasemover.lexicon.lexicon import Lexicon
from phrasemover.results.comparison import Relation

_MOST_CLOSE_UPS = 3
"""More edits than this make a rewrite, whose phrases mean little apart from one another."""
_MOST_IN_PARTS = 32
"""Of the edits of a pair too long for the judge. With more, the words alone decide."""


class Case:
    def __init__(self, pair: Pair, lexicon: Lexicon | None, with_synonyms: bool = True) -> None:
        self.pair = pair
        self.findings = find(pair, lexicon, with_synonyms)
        self.evidence = Evidence(pair, self.findings)
        self.features = [dict(features) for features in self.evidence.edits]
        """The numbers of each edit, to which the judges' answers are added."""
        self.answers: tuple[Answer, Answer] | None = None
        """The default judge's, from the old text to the new and back."""
        self.chances: list[float] = []
        """For each edit, the chance that it changes the claim."""

    @property
    def change(self) -> float:
        return any_of(self.chances)

    def weigh(self, stage: Stage) -> None:
        self.chances = self.chances_under(stage)

    def chances_under(self, stage: Stage) -> list[float]:
        return [
            1.0 if finding.is_exact else stage.chance(features, self.evidence.rewritten)
            for finding, features in zip(self.findings, self.features, strict=True)
        ]

    def kinds_of_change(self, stage: Stage) -> dict[Relation, float]:
        """The chance of each relation, given that the claim changed."""
        forward, backward = self.directions()
        odds: dict[Relation, float] = {
            "different": 0.0,
            "adds": score(stage.adds, forward),
            "drops": score(stage.adds, backward),
            "opposite": (score(stage.opposite, forward) + score(stage.opposite, backward)) / 2,
        }
        total = sum(map(exp, odds.values()))
        return {relation: exp(value) / total for relation, value in odds.items()}

    def directions(self) -> tuple[Features, Features]:
        """The numbers from which the change is named, forwards and backwards."""
        forward, backward = self.evidence.direction(False), self.evidence.direction(True)
        for features, answers in (
            (forward, self.answers),
            (backward, self.answers and self.answers[::-1]),
        ):
            if answers:
                chances = sorted(answer.contradiction or 0.0 for answer in answers)
                features["old entails new"] = log_odds(answers[0].entailment)
                features["new entails old"] = log_odds(answers[1].entailment)
                features["contradiction both ways"] = log_odds(chances[0])
                features["contradiction one way"] = log_odds(chances[1])
        return forward, backward

    def whole_questions(self) -> list[Question]:
        return self._both_ways(self.pair.whole)

    def questions_in_parts(self) -> list[Question]:
        """What stands in for the whole where that is too long for the judge."""
        edits = self.pair.edits if len(self.pair.edits) <= _MOST_IN_PARTS else []
        return [q for edit in edits for q in self._both_ways(self.pair.close_up(edit))]

    def hear(self, questions: list[Question], answers: Mapping[Question, Answer]) -> None:
        """Take in the default judge's answers. Of several parts, the least entailed counts."""
        if questions and all(question in answers for question in questions):
            ways = ([answers[question] for question in questions[way::2]] for way in (0, 1))
            forward, backward = (min(way, key=lambda answer: answer.entailment) for way in ways)
            self.answers = forward, backward
            for features, finding in zip(self.features, self.findings, strict=True):
                features |= self._entailment("judge", finding, forward, backward)

    def careful_questions(self) -> list[list[Question]]:
        """For each edit, its close-up or, in a rewrite, the whole pair."""
        is_local = [bool(f.both) and not f.cancels for f in self.findings]
        in_parts = sum(is_local) <= _MOST_CLOSE_UPS and len(self.findings) > 0
        in_parts = in_parts and all(f.edit.kind != "swap" for f in self.findings)
        return [
            self._both_ways(self.pair.close_up(finding.edit))
            if in_parts
            else self.whole_questions()
            for finding in self.findings
        ]

    def hear_carefully(self, answers: Mapping[Question, Answer]) -> bool:
        """Take in the larger judge's answers, and say whether it gave them all."""
        asked = self.careful_questions()
        if any(question not in answers for questions in asked for question in questions):
            return False
        for features, finding, questions in zip(self.features, self.findings, asked, strict=True):
            features |= self._entailment(
                "careful judge", finding, *map(answers.__getitem__, questions)
            )
        return True

    def _entailment(self, judge: str, finding: Finding, *answers: Answer) -> Features:
        """Each language's judges have their own weights, and others again for qualifiers."""
        lang = "translation" if self.pair.is_translation else self.pair.lang
        if finding.qualifies:
            lang += ", qualifier"
        lesser, greater = sorted(log_odds(answer.entailment) for answer in answers)
        return {f"{judge}, {lang}, lesser": lesser, f"{judge}, {lang}, greater": greater}

    def _both_ways(self, texts: tuple[str, str]) -> list[Question]:
        question = Question(*texts, self.pair.lang)
        return [question, question.reversed()]
