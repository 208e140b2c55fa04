"""One pair of sentences, with the evidence gathered on it so far."""

from collections.abc import Mapping

from phrasemover.claims.evidence import Evidence
from phrasemover.claims.findings import find
from phrasemover.claims.fitted import Features, Stage, any_of, log_odds, score
from phrasemover.claims.judging import ENTAILED, Answer, Question
from phrasemover.claims.pairs import Pair
from phrasemover.lexicon.lexicon import Lexicon
from phrasemover.results.comparison import Relation

_DENIED = 0.05
"""The entailment under which the default judge has firmly said no."""
_MOST_CLOSE_UPS = 3
"""More edits than this make a rewrite, whose phrases mean little apart from one another."""
_REORDERED_COPY = 0.6
"""The overlap of wording from which a reordered sentence is a copy, and no rewrite."""
_MOST_IN_PARTS = 32
"""Of the edits of a pair too long for the judge. With more, the words alone decide."""


class Case:
    def __init__(self, pair: Pair, lexicon: Lexicon | None, with_lists: bool = True) -> None:
        self.pair = pair
        self.findings = find(pair, lexicon, with_lists)
        self.evidence = Evidence(pair, self.findings)
        self.features = [dict(features) for features in self.evidence.edits]
        self.whole = dict(self.evidence.whole)
        """The numbers of each edit and of the whole pair. The judges' answers are added."""
        self.answers: tuple[Answer, Answer] | None = None
        """The default judge's, from the old text to the new and back."""
        self.chances: list[float] = []
        """For each edit, the chance that it changes the claim."""

    @property
    def change(self) -> float:
        return any_of(self.chances)

    @property
    def is_denied(self) -> bool:
        """Whether the default judge firmly confirms a change, which no other may then overrule."""
        return self.change >= 0.5 and any(a.entailment < _DENIED for a in self.answers or ())

    def weigh(self, stage: Stage) -> None:
        self.chances = self.chances_under(stage)

    def chances_under(self, stage: Stage) -> list[float]:
        *shares, rewritten = self.evidence.rewritten
        chances = [
            1.0 if finding.is_exact else stage.chance(features, share)
            for finding, features, share in zip(self.findings, self.features, shares, strict=True)
        ]
        if chances:  # doubt about the whole is charged to the likeliest edit
            likeliest = chances.index(max(chances))
            chances[likeliest] = any_of([chances[likeliest], stage.chance(self.whole, rewritten)])
        return chances

    def kind_of_change(self, stage: Stage) -> Relation:
        """The likeliest relation, given that the claim changed."""
        forward, backward = self.directions()
        odds: dict[Relation, float] = {
            "different": 0.0,
            "adds": score(stage.adds, forward),
            "drops": score(stage.adds, backward),
            "opposite": (score(stage.opposite, forward) + score(stage.opposite, backward)) / 2,
        }
        return max(odds, key=odds.__getitem__)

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
                if not features.get("subject exchanged"):
                    features[f"contradiction on one subject, {self.pair.lang}"] = chances[1]
        return forward, backward

    def whole_questions(self) -> list[Question]:
        return self._both_ways(self.pair.whole)

    def questions_in_parts(self) -> list[Question]:
        """The close-up of each edit, both ways."""
        edits = self.pair.edits if len(self.pair.edits) <= _MOST_IN_PARTS else []
        return [q for edit in edits for q in self._both_ways(self.pair.close_up(edit))]

    def hear(self, questions: list[Question], answers: Mapping[Question, Answer]) -> None:
        """Take in the default judge's answers. Of several parts, the least entailed counts."""
        if questions and all(question in answers for question in questions):
            ways = ([answers[question] for question in questions[way::2]] for way in (0, 1))
            forward, backward = (min(way, key=lambda answer: answer.entailment) for way in ways)
            self.answers = forward, backward
            if self.evidence.is_unexplained:
                self.whole |= self._entailment("whole: judge", False, forward, backward)
                self.whole["whole: denial"] = max(
                    0.0, -log_odds(min(a.entailment for a in self.answers))
                )
            for number in range(len(self.findings)):
                self._add_answers(number, "judge", forward, backward)

    def careful_questions(self) -> list[Question]:
        """Two for each edit: its close-up, or the whole pair if it is a reordered copy.

        A rewrite has none, since there the larger judge is slow and adds little.
        """
        if any(finding.edit.kind == "swap" or finding.cancels for finding in self.findings):
            is_copy = self.pair.overlap >= _REORDERED_COPY
            return self.whole_questions() * len(self.findings) if is_copy else []
        return self.questions_in_parts() if len(self.findings) <= _MOST_CLOSE_UPS else []

    def hear_carefully(self, questions: list[Question], answers: Mapping[Question, Answer]) -> bool:
        """Take in the larger judge's answers, and say whether it read every edit.

        A second direction that was not asked counts as entailed.
        """
        if not questions or any(question not in answers for question in questions[::2]):
            return False
        for number in range(len(self.findings)):
            heard = (answers.get(q, ENTAILED) for q in questions[2 * number : 2 * number + 2])
            self._add_answers(number, "careful judge", *heard)
        return True

    def _add_answers(self, number: int, judge: str, *answers: Answer) -> None:
        """No answer can clear a "not" that is the only turn in a pair."""
        features = self.features[number]
        if not (features.get("negates") and features["only turn"]):
            features |= self._entailment(judge, self.findings[number].qualifies, *answers)

    def _entailment(self, judge: str, qualifies: bool, *answers: Answer) -> Features:
        """Each language's judges have their own weights, and others again for qualifiers."""
        lang = "translation" if self.pair.is_translation else self.pair.lang
        if qualifies:
            lang += ", qualifier"
        lesser, greater = sorted(log_odds(answer.entailment) for answer in answers)
        return {f"{judge}, {lang}, lesser": lesser, f"{judge}, {lang}, greater": greater}

    def _both_ways(self, texts: tuple[str, str]) -> list[Question]:
        question = Question(*texts, self.pair.lang)
        return [question, question.reversed()]
