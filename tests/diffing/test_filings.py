"""Whole documents: sections, tables, the ranking, and the judge's part."""

import json
import re

import numpy as np
import pytest

from phrasemover import Mover, PhrasemoverError, PhrasemoverWarning, diff
from phrasemover.diffing.comparer import Comparer
from phrasemover.diffing.version import Version
from phrasemover.readers import text_document
from phrasemover.results.diff import ROW_COLUMNS
from phrasemover.scoring.engine import Engine

OLD = """# Item 1. Business

We make pumps and valves for mines. This report covers fiscal 2023. We had no debt in 2023.

| Segment | 2023 |
|---|---|
| Pumps | 120 |
| Valves | 80 |
| Hoses | (5) |

# Item 1A. Risk Factors

## (1) Suppliers

Strikes at our foundries could delay deliveries to customers in 2023. We hold little stock.

## (2) Weather

Floods close the roads near our plants. Insurance covers only part of the damage.

# Item 2. Properties

We own two plants. Both run at full capacity.
"""
NEW = """# Item 1. Business

We make pumps and valves for mines. This report covers fiscal 2024. We had no debt in 2024.

| Segment | 2024 |
|---|---|
| Valves | 120 |
| Pumps | 80 |
| Hoses | 5 |
| Seals | 9 |

# Item 1A. Risk Factors

## (1) Lenders

A bank declared a default under its loan agreement. Repayment would exhaust available cash.

## (2) Suppliers

Strikes at our foundries have delayed deliveries to customers in 2024. We hold little stock.

## (3) Weather

Floods close the roads near our plants. Insurance covers only part of the damage.

# Item 2. Properties

We own two plants. Both run at full rated capacity.
"""


@pytest.fixture(scope="module")
def mover():
    rng = np.random.default_rng(0)
    words = sorted(set(re.findall("[a-z]+", (OLD + NEW).lower())))
    return Mover({word: rng.normal(size=48) for word in words})


@pytest.fixture(scope="module")
def paths(tmp_path_factory):
    folder = tmp_path_factory.mktemp("filings")
    for name, text in (("old.md", OLD), ("new.md", NEW)):
        (folder / name).write_text(text, "utf-8")
    return folder / "old.md", folder / "new.md"


@pytest.fixture
def result(paths, mover, scripted):
    return diff(*paths, mover)


def test_substance_comes_first_and_routine_last(result):
    first, second, third = (finding for finding in result.findings if not finding.is_table)
    first, second = sorted((first, second), key=lambda finding: bool(finding.whole))
    assert str(first.lead.reasons[0]) == "realised: could delay → have delayed"
    assert first.lead.section == ("Item 1A. Risk Factors", "(2) Suppliers")
    assert (second.whole, second.section[-1], len(second.changes)) == ("section", "(1) Lenders", 3)
    assert third.lead.reasons[0].new == ("rated",)
    assert result.routine_counts == {"numbering": 2, "period": 3}
    tiers = [2 if c.kind == "same" else bool(c.routine) for c in result.changes]
    assert tiers == sorted(tiers)


def test_each_change_is_listed_once(result):
    listed = [change for finding in result.findings for change in finding.changes]
    listed += result.routine_changes
    assert sorted(map(id, listed)) == sorted(id(c) for c in result.changes if c.kind != "same")
    data = json.loads(json.dumps(result.to_dict()))
    first = data["changes"][data["findings"][0]["changes"][0]]
    assert first["new"] == result.findings[0].changes[0].new
    assert tuple(result.to_rows()[0]) == ROW_COLUMNS
    assert [row["new"] for row in result.to_rows()[:3]] == [c.new for c in result.changes[:3]]


def test_rows_are_matched_by_label_not_by_figures(result):
    assert {c.figures.label: (c.figures.old, c.figures.new) for c in result.table_changes} == {
        "Pumps": (("120",), ("80",)),
        "Valves": (("80",), ("120",)),
        "Hoses": (("(5)",), ("5",)),
        "Seals": ((), ("9",)),
    }


def test_the_outline_counts_changes_of_substance(result):
    assert [(section.path[-1], section.changes) for section in result.outline] == [
        ("Item 1. Business", 4),
        ("Item 1A. Risk Factors", 4),
        ("(1) Lenders", 3),
        ("(2) Suppliers", 1),
        ("(3) Weather", 0),
        ("Item 2. Properties", 1),
    ]


@pytest.mark.parametrize(
    ("name", "heading"),
    [
        ("Item 1", "Item 1. Business"),
        ("item 1a", "Item 1A. Risk Factors"),
        ("RISK FACTORS", "Item 1A. Risk Factors"),
        ("Item 1A > Weather", "(3) Weather"),
    ],
)
def test_a_section_restricts_the_diff(paths, mover, result, name, heading):
    expected = [c.new for c in result.in_order if heading in c.section]
    assert [c.new for c in diff(*paths, mover, section=name).in_order] == expected


def test_a_section_that_is_missing(paths, mover):
    with pytest.raises(PhrasemoverError, match=r"'Item 9'.*Item 1\. Business; .*Item 2\. Prop"):
        diff(*paths, mover, section="Item 9")
    with pytest.raises(PhrasemoverError, match="the documents have no headings"):
        diff("We own two plants.", "We own two mines.", mover, section="Item 1")
    with pytest.warns(PhrasemoverWarning, match="the old document has no section named 'Lenders'"):
        assert diff(*paths, mover, section="Lenders").counts["added"] == 3


def test_a_hyphen_at_a_line_end_may_be_real_or_not(mover):
    old = "We own two well-known plants near our foundries."
    assert diff(old, old.replace("-", "-\n").replace("foun", "foun-\n"), mover).counts["same"] == 1
    assert diff(old, old.replace("-", ""), mover).counts["same"] == 0


def test_only_edited_prose_of_substance_is_compared(paths, mover, scripted):
    stages = []
    judged = diff(*paths, mover, judge=True, progress=lambda *step: stages.append(step))
    assert {new for _, new in scripted} == {c.new for c in judged.changes if c.relation}
    assert judged.judged and ("judging", 2, 2) in stages


def test_a_pair_is_reworded_exactly_when_the_comparison_says_same(compared):
    old = "(a) Most firms\nown plants near mines.\n\n(b) Few firms\nrent pumps for foundries."
    new = old.replace("firms", "companies").replace("foundries", "mills")
    reworded, changed = compared(old, new, ".txt").in_order
    assert (reworded.kind, reworded.relation, reworded.reasons) == ("reworded", "same", ())
    assert (changed.kind, str(changed.reasons[0])) == ("changed", "meaning: foundries → mills")
    source = changed.edits[0].source
    assert changed.old[source.start : source.end] == source.text == "foundries"


def test_static_vectors_and_judge_false_use_no_judge(paths, mover, onnx_bert, scripted):
    assert not diff(*paths, mover).judged
    assert not diff("A cat.", "A dog.", Mover(onnx_bert), judge=False).judged
    assert not diff("A cat.", "A dog.", Mover(onnx_bert, judge=False)).judged
    assert diff("A cat.", "A dog.", Mover(onnx_bert)).judged


def test_a_judge_from_a_folder_and_one_that_cannot_be_loaded(paths, mover, tiny_judge, tmp_path):
    assert diff(*paths, mover, judge=tiny_judge).judged
    with pytest.warns(PhrasemoverWarning, match="goes on without a judge"):
        result = diff(*paths, mover, judge=tmp_path)
    assert not result.judged and "without a judge" in result.warnings[0]
    assert result.changes == diff(*paths, mover).changes


def test_a_version_is_encoded_once_for_both_its_neighbours(mover, monkeypatch, scripted):
    comparer, texts = Comparer(mover), [f"We own {count} plants." for count in (2, 3, 4)]
    documents = list(map(text_document, texts))
    comparer.compare(*(Version(text_document(f"We make {n} pumps.")) for n in (2, 3)))
    encoded, encode = [], Engine.encode
    monkeypatch.setattr(Engine, "encode", lambda e, own: encoded.extend(own) or encode(e, own))
    a, b, c = map(Version, documents)
    assert comparer.compare(a, b).counts["changed"] == comparer.compare(b, c).counts["changed"] == 1
    assert [text for text in encoded if text] == texts


def test_a_sentence_of_9000_words_needs_no_transport(mover, scripted):
    words = np.random.default_rng(1).choice(["pumps", "valves", "plants", "mines"], 9_000).tolist()
    old, new = " ".join(words), " ".join([*words[:5_000], "rated", *words[5_001:]])
    (change,) = diff(old, new, mover, judge=True).changes
    assert (change.kind, change.method_distance) == ("changed", None)
    assert [word.text for word in change.words.target if word.edited] == ["rated"]


def test_neighbouring_new_sentences_are_one_finding_and_a_copy_is_minor(mover):
    kept, news = "We own two plants.", "A bank declared a default. Repayment would exhaust cash."
    first, copy = diff(
        f"{kept} We make pumps.", f"{kept} {news} We make pumps. {kept}", mover
    ).findings
    assert (first.whole, " ".join(change.new for change in first.changes)) == ("passage", news)
    assert copy.lead.new == kept and copy.lead.distance < 0.25


def test_a_new_risk_factor_is_one_finding_from_its_caption_to_the_next(mover, tmp_path):
    kept = "<p>We make pumps and valves for mines. We own two plants. We hold little stock.</p>"
    risks = [
        ["Floods close the roads.", "Insurance covers part.", "Strikes delay deliveries."],
        ["A bank declared a default.", "Repayment would exhaust available cash."],
    ]
    added = "".join(f"<p><b>{title}</b></p><p>{'</p><p>'.join(rest)}</p>" for title, *rest in risks)
    (tmp_path / "old.html").write_text(kept * 3)
    (tmp_path / "new.html").write_text(kept * 3 + added)
    findings = diff(tmp_path / "old.html", tmp_path / "new.html", mover).findings
    assert sorted([change.new for change in f.changes] for f in findings) == sorted(risks)
