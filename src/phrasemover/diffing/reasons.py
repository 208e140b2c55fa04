"""Why a matched sentence counts as changed, from the rules, the vectors and the judge."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from phrasemover.results.diff import Reason
from phrasemover.results.units import Edit, Span
from phrasemover.scoring.verdicts import Verdict
from phrasemover.text.facts import Statement
from phrasemover.text.language import is_japanese
from phrasemover.text.quantity_words import CURRENCIES
from phrasemover.text.rewrites.conflicts import (
    Discrepancy,
    units,
    value_differences,
    word_differences,
)
from phrasemover.text.rewrites.revision import Revision, Rewrite
from phrasemover.text.rewrites.tokens import Token

WORDING = ("meaning", "topic", "content", "unknown word")
"""The kinds of difference that no rule describes more exactly."""

_REWORDED = 0.3
"""The greatest relative distance between two wordings of one meaning, unless the judge vouches."""
_UNRELATED = 1.0
"""The remoteness past which a word has nothing like it in the other sentence."""
_NO_SYNONYM = 0.55
"""Without a judge, the remoteness past which a word replaced on purpose has another meaning."""
_DENIED = 0.1
"""The entailment under which words added to, or dropped from, a rewritten sentence are news."""
_SURE_IN_JAPANESE = 0.9
"""The Japanese judge is all but certain of a synonym, so less entailment than this is a doubt."""
_NEW_CONTENT_WORDS = 2
_CLAUSE = 6
"""So many more content words on one side are news, whatever the judge says."""
_FEW_REWRITES = 2
_LONGEST_IN_PLACE = 3
"""The most tokens of a rewrite whose words count as standing in each other's place."""
_MOST_PHRASES = 3
_DECIDING = 0.2
"""The least share of a deciding edit, in proportion to the largest share."""


@dataclass(frozen=True)
class Signals:
    """What the models make of a pair of sentences."""

    relative: float
    """Their distance, from 0 for the same meaning to 1 for unrelated sentences."""
    remoteness: dict[Token, float]
    """For each word on one side only that has a vector, how far it is from all on the other."""
    verdict: Verdict | None
    common_words: Collection[str]
    """The words that the documents write in lower case, and that are therefore no names."""
    edits: Sequence[Edit] = ()


def find_differences(revision: Revision, signals: Signals) -> list[Discrepancy]:
    """Every difference of substance. Words that one of them accounts for are in no later one."""
    found: list[Discrepancy] = []
    for difference in (*word_differences(revision), *value_differences(revision)):
        if _holds(difference, revision, signals.verdict) and any(_left(difference.tokens, found)):
            found.append(difference)
    periods = ("date", "period") if revision.is_rolled else ()
    content = revision.unshared.where(lambda token: token.is_content and token.kind not in periods)
    if any(names := _replaced_names(revision, _left(content, found), signals)):
        found.append(Discrepancy("name", names))
    if revision.rewrites:
        values = () if revision.translated else ("number", "identifier", "date")
        explained = any(difference.kind not in values for difference in found)
        rest = _left(content, found)
        others = (
            _judged(revision, rest, signals, explained)
            if signals.verdict
            else _unjudged(revision, rest, signals)
        )
        if other := next(others, None):
            found.append(other)
        elif any(figures := rest.where(_is_amount)) and not revision.translated:
            found.append(Discrepancy("number", figures))
    return found


def as_reason(difference: Discrepancy, revision: Revision, signals: Signals) -> Reason:
    """Quote the words at issue: of reworded phrases, the few that the verdict rests on most."""
    kind, tokens = difference
    if kind not in WORDING:
        return Reason(kind, *revision.quote(tokens))
    deciding = [edit for edit in signals.edits if edit.share >= _DECIDING * signals.edits[0].share]
    spans = [e.source for e in deciding if e.source], [e.target for e in deciding if e.target]
    inside = Rewrite(*map(_inside, tokens, spans))
    if any(inside) and (kind == "content" or all(inside)):
        tokens = inside
    return Reason(kind, *revision.quote_phrases(tokens, _MOST_PHRASES))


def _inside(tokens: Sequence[Token], spans: Sequence[Span]) -> list[Token]:
    return [t for t in tokens if any(span.start < t.end and t.start < span.end for span in spans)]


def routine_reasons(revision: Revision) -> list[Reason]:
    """The periods that were rolled forward, and the new numbers of headings and references."""
    reasons = []
    for cause, kind in (("period", "date"), ("numbering", "numbering")):
        if pairs := [pair for pair, why in revision.settled.items() if why == cause]:
            reasons.append(Reason(kind, *revision.quote(Rewrite(*zip(*pairs, strict=True)))))
    return reasons


def _left(tokens: Rewrite, found: Sequence[Discrepancy]) -> Rewrite:
    """The tokens that none of the differences accounts for."""
    old, new = ({token for d in found for token in d.tokens[side]} for side in (0, 1))
    return Rewrite([t for t in tokens.old if t not in old], [t for t in tokens.new if t not in new])


def _holds(difference: Discrepancy, revision: Revision, verdict: Verdict | None) -> bool:
    """Word lists are trusted in a light edit. In a rewritten sentence the judge must agree."""
    kind = difference.kind
    old_units, new_units = map(units, difference.tokens)
    replaced = old_units & new_units or (revision.is_light and all(difference.tokens))
    if kind == "number" and not replaced:
        # With no like figure on the other side, it may only be part of a new clause.
        alone = not any(revision.unshared.where(lambda t: t.is_content and t.word is not None))
        return alone and (revision.is_light or not verdict or _denies(verdict))
    if kind == "date" and revision.is_rolled and len(revision.rewrites) > 1:
        return False  # the new period was put in other words
    if kind in ("number", "identifier", "realised") or not verdict or revision.is_light:
        return True
    if kind in ("opposite", "connective"):
        return True  # found only where words were replaced one for one
    if kind == "direction" and not _is_in_place(difference, revision):
        return verdict.relation == "opposite"
    return verdict.relation != "same" if kind in ("direction", "date") else _denies(verdict)


def _is_in_place(difference: Discrepancy, revision: Revision) -> bool:
    """Whether the new words stand where the old ones stood, among words that were kept."""
    return any(
        all(own) and max(map(len, rewrite)) <= _LONGEST_IN_PLACE
        for rewrite, own in revision.by_rewrite(difference.tokens)
    )


def _denies(verdict: Verdict) -> bool:
    """Whether the judge finds that neither sentence follows from the other."""
    return verdict.relation in ("opposite", "different")


def _replaced_names(revision: Revision, rest: Rewrite, signals: Signals) -> Rewrite:
    """Proper nouns that stand where other proper nouns stood."""
    verdict = signals.verdict
    if verdict and (verdict.relation == "same" if revision.is_light else not _denies(verdict)):
        return Rewrite([], [])
    statements = revision.old, revision.new
    return Rewrite.joined(
        own
        for _, own in revision.by_rewrite(rest)
        if all(own)
        and all(
            _is_name(s, t, signals) for s, side in zip(statements, own, strict=True) for t in side
        )
    )


def _is_name(statement: Statement, token: Token, signals: Signals) -> bool:
    """A capital at the start of a sentence counts, unless the word is known to be a common one."""
    if not token.word:
        return False
    parsed = token.word.parsed
    if token.start == statement.words[0].start and parsed.form.istitle():
        inflected = token.slot.endswith(("s", "ly", "ing", "ed"))
        return not inflected and token.slot not in signals.common_words
    return parsed.tag[1:2] == ("固有名詞",) or parsed.form[:2] != parsed.form[:2].lower()


def _judged(
    revision: Revision, rest: Rewrite, signals: Signals, explained: bool
) -> Iterator[Discrepancy]:
    """What the judge objects to, or what it is known to overlook in a light edit."""
    verdict = signals.verdict
    assert verdict
    if revision.translated and explained:
        return
    if any(rest):
        if _objects(revision, rest, signals, verdict):
            yield Discrepancy("meaning" if _balanced(rest) else "content", rest)
        if revision.is_light:
            yield from _deliberate(revision, rest, signals, _UNRELATED)
        if abs(len(rest.old) - len(rest.new)) >= _CLAUSE and not revision.translated:
            yield Discrepancy("content", rest)
    elif _denies(verdict) and not explained and not any(revision.unshared.where(_is_value)):
        grammar = revision.rewritten.where(revision.is_wording)
        yield from [Discrepancy("meaning", grammar)] * any(grammar)


def _objects(revision: Revision, rest: Rewrite, signals: Signals, verdict: Verdict) -> bool:
    """Whether the verdict is reason enough. One-way entailment is common among paraphrases."""
    if verdict.relation == "same":
        japanese = is_japanese(revision.old.text)
        return japanese and revision.is_light and min(verdict.entailment) < _SURE_IN_JAPANESE
    if revision.is_light or _denies(verdict):
        return True
    focused = not _balanced(rest) or len(revision.rewrites) <= _FEW_REWRITES
    unlike = signals.relative > _REWORDED or max(map(len, rest)) >= _CLAUSE
    return (focused and min(verdict.entailment) < _DENIED) or (unlike and not revision.translated)


def _is_amount(token: Token) -> bool:
    """Whether a token is a sum of money or a percentage, which no paraphrase adds or drops."""
    return not units([token]).isdisjoint({"%", "percentage point", *CURRENCIES.values()})


def _is_value(token: Token) -> bool:
    return token.word is None


def _unjudged(revision: Revision, rest: Rewrite, signals: Signals) -> Iterator[Discrepancy]:
    """What the vectors and the count of words show, the gravest first."""
    if revision.translated:
        return
    if any(unknown := rest.where(lambda t: t.word is not None and t not in signals.remoteness)):
        yield Discrepancy("unknown word", unknown)
    if revision.is_light:
        yield from _deliberate(revision, rest, signals, _NO_SYNONYM)
    if all(unrelated := _remote(rest, signals, _UNRELATED)):
        yield Discrepancy("topic", unrelated)
    if not _balanced(rest) and abs(len(rest.old) - len(rest.new)) >= _NEW_CONTENT_WORDS:
        yield Discrepancy("content", rest)
    if signals.relative > _REWORDED and any(rest):
        yield Discrepancy("meaning", rest)


def _balanced(tokens: Rewrite) -> bool:
    """Whether words were exchanged for others, more than added or dropped."""
    fewer, more = sorted(map(len, tokens))
    return fewer > 0 and more < 2 * fewer + _NEW_CONTENT_WORDS


def _remote(tokens: Rewrite, signals: Signals, past: float) -> Rewrite:
    """The words with nothing like them in the other sentence. Vectors cannot tell signs apart."""
    return tokens.where(
        lambda t: signals.remoteness.get(t, past + 1) > past or not any(map(str.isalnum, t.slot))
    )


def _deliberate(
    revision: Revision, rest: Rewrite, signals: Signals, past: float
) -> Iterator[Discrepancy]:
    """Content words inserted, deleted or replaced in a sentence that is otherwise identical."""
    replaced, inserted = [], []
    for rewrite, own in revision.by_rewrite(rest):
        if _balanced(own):
            if any(_remote(own, signals, past)) and not _same_pole(revision, own):
                replaced.append(own)
        elif _is_insertion(rewrite) or abs(len(own.old) - len(own.new)) >= _NEW_CONTENT_WORDS:
            inserted.append(own)
    if replaced or inserted:
        yield Discrepancy("topic" if replaced else "content", Rewrite.joined(replaced + inserted))


def _is_insertion(rewrite: Rewrite) -> bool:
    """Whether words were only inserted or only deleted, with the article that suits them."""
    return any(all(token.slot in ("a", "an", "the") for token in side) for side in rewrite)


def _same_pole(revision: Revision, tokens: Rewrite) -> bool:
    """Whether one word for a direction or degree gave way to another for the same."""
    old, new = (
        {(f.kind, f.value) for f in s.facts if f.value and s.span(f)[0] == side[0].start}
        for s, side in zip((revision.old, revision.new), tokens, strict=True)
    )
    return len(tokens.old) == len(tokens.new) == 1 and bool(old & new)
