"""A sentence as it is checked: without its citations, and with a subject for its pronoun."""

from collections.abc import Sequence
from itertools import takewhile

from phrasemover.checking.citations import without_citations
from phrasemover.text.language import is_japanese
from phrasemover.text.references import POSSESSIVES, PRONOUNS, TOPIC_MARKS
from phrasemover.text.tokens import Token, tokenize


def opening_pronoun(text: str) -> Token | None:
    """The third-person pronoun that is the sentence's subject, or begins its subject."""
    tokens = _main_clause(tokenize(text))
    if len(tokens) < 2 or tokens[0].form not in PRONOUNS:
        return None
    if is_japanese(text):
        return tokens[0] if tokens[1].form in (*TOPIC_MARKS, "の") else None
    is_placeholder = tokens[0].form == "it" and tokens[1].form in ("is", "was", "seems")
    if is_placeholder and any(token.form in ("that", "whether") for token in tokens[2:6]):
        return None  # "It is likely that..."
    return tokens[0]


def in_context(text: str, previous: str) -> str:
    """The sentence without citations, and with the last subject for its opening pronoun."""
    text = without_citations(text)
    pronoun = opening_pronoun(text)
    subject = subject_of(previous) if pronoun else ()
    if not pronoun or not subject:
        return text
    owner = next((n for n, token in enumerate(subject) if token.form.endswith("'s")), None)
    if owner is not None and pronoun.form != "it":
        subject = subject[: owner + 1]  # after "Acme's sales rose", "its" is Acme's
    name = previous[subject[0].start : subject[-1].end].removesuffix("'s").removesuffix("’s")
    if pronoun.form in POSSESSIVES:
        name += "'s"
    return text[: pronoun.start] + name + text[pronoun.end :]


def _main_clause(tokens: Sequence[Token]) -> Sequence[Token]:
    """Without an opening such as "In 2024," or "However,"."""
    if tokens and tokens[0].role in ("preposition", "relation", "connective", "filler", "modifier"):
        comma = next((n for n, token in enumerate(tokens) if token.form == ","), -1)
        return tokens[comma + 1 :]
    return tokens


def subject_of(text: str) -> Sequence[Token]:
    """The words before the verb, or in Japanese before the topic particle."""
    tokens = _main_clause(tokenize(text))
    if is_japanese(text):
        end = next((n for n, token in enumerate(tokens) if token.form in TOPIC_MARKS), 0)
        return tokens[:end]
    for end, token in enumerate(tokens[1:], 1):
        if token.role in ("auxiliary", "modal", "filler") or token.tense == "past":
            return tokens[:end]
        if token.form in (",", "(") or token.role in ("article", "pronoun", "value"):
            break
    # A verb in the present tense looks like a noun. It is taken to follow a name, or else to be
    # the first word that ends in "s".
    start = int(bool(tokens) and tokens[0].role == "article")
    name = list(takewhile(lambda token: token.text[0].isupper(), tokens[start:]))
    if name and not name[-1].form.endswith("'s"):
        return tokens[: start + len(name)]
    ends = (n for n, token in enumerate(tokens) if n > start and token.form.endswith("s"))
    return tokens[: next(ends, 0)]
