import numpy as np
import pytest

from phrasemover import Mover, diff
from phrasemover.claims.align import find_edits
from phrasemover.results.comparison import Comparison
from phrasemover.results.units import Edit, Span
from phrasemover.scoring.engine import Engine
from phrasemover.text.language import detect_language
from phrasemover.text.tokens import tokenize

SYNONYMS = {"firms", "companies", ",", ".", "and"}
REASONS = {"not": "negation", "have": "realised", "fell": "direction", "decreased": "direction"}


def _edit(old, new, edit):
    spans = [
        Span(text[run[0].start : run[-1].end], run[0].start, run[-1].end) if run else None
        for text, run in ((old, edit.old), (new, edit.new))
    ]
    tokens = (*edit.old, *edit.new)
    reasons = [t.quantity.kind if t.quantity else REASONS.get(t.form) for t in tokens]
    return Edit(*spans, 1.0, edit.kind, 1.0, next(filter(None, reasons), "meaning"))


@pytest.fixture
def scripted(monkeypatch):
    """A comparison to which only a few synonyms are the same. Returns the pairs it was shown."""
    shown = []

    def compare(engine, olds, news, *, harmless=None, detail="relation", progress=None):
        shown.extend(zip(olds, news, strict=True))
        if progress:
            progress(len(olds))
        comparisons = []
        for old, new, proved in zip(olds, news, harmless, strict=True):
            edits = tuple(
                _edit(old, new, edit)
                for edit in find_edits(old, new)
                if edit not in proved and not {t.form for t in edit.old + edit.new} <= SYNONYMS
            )
            comparisons.append(Comparison("different" if edits else "same", len(edits) > 0, edits))
        return comparisons

    monkeypatch.setattr(Engine, "compare", compare)
    return shown


@pytest.fixture
def compared(scripted, tmp_path):
    """Diffs two Markdown texts, with a random vector for each of their words."""

    def run(old, new, suffix=".md", **options):
        rng = np.random.default_rng(0)
        lines = (old + "\n" + new).splitlines()
        words = sorted({token.form for line in lines for token in tokenize(line)})
        mover = Mover(
            {word: rng.normal(size=48) for word in words},
            lang=detect_language([old]),
            lexicon=False,
        )
        paths = [tmp_path / f"{name}{suffix}" for name in ("old", "new")]
        for path, text in zip(paths, (old, new), strict=True):
            path.write_text(text, "utf-8")
        return diff(*paths, mover, **options)

    return run
