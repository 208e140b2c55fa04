"""Sections of EDINET's CSV, in which titles, cells and sentences run together."""

import pytest

from phrasemover.readers.run_on import split_line

SENTENCE = "当社は為替予約を行っています。"


@pytest.mark.parametrize(
    ("cells", "rows"),
    [
        (
            "売上高1,20012,345営業利益△1,100－",
            ["売上高 | 1,200 | 12,345", "営業利益 | △1,100 | －"],
        ),
        ("東社4.0%3.5%2.7％", ["東社 | 4.0% | 3.5% | 2.7％"]),
        ("本社1,2001219,025", ["本社 | 1,200 | 1219,025"]),
        (
            "通貨感応度(億円)ドル140円／ドル12ユーロ150",
            ["通貨感応度(億円)ドル140円／ドル12ユーロ150"],
        ),
    ],
)
def test_cells_are_parted_from_the_sentence_after_them(cells, rows):
    drafts = split_line(f"内訳は次のとおりです。{cells}{SENTENCE}")
    assert [draft.text for draft in drafts if draft.row] == rows
    assert [draft.text for draft in drafts if not draft.row] == ["内訳は次のとおりです。", SENTENCE]


@pytest.mark.parametrize(
    "sentence",
    [
        "売上高は2兆3,456億円（前年同期比1.5％増）となりました。",
        "契約数は約8,000軒、拠点は1,200ヵ所となりました。",
        "売上高は40億12百万円（前期比２億34百万円5.6%増）でした。",
        "「介護休業法」（1990年法律第12号）第３条の４第１号により算出しています。",
    ],
)
def test_a_sentence_with_many_figures_stays_whole(sentence):
    assert [(draft.text, draft.row) for draft in split_line(sentence)] == [(sentence, None)]


@pytest.mark.parametrize(
    ("title", "gap"),
    [
        ("（２）為替変動について", ""),
        ("①為替リスク", ""),
        ("［素材事業］", ""),
        ("素材事業", "\u3000"),
    ],
)
def test_a_title_is_parted_from_its_first_sentence(title, gap):
    drafts = split_line(f"以上です。\u3000{title}{gap}{SENTENCE}")
    assert [draft.text for draft in drafts] == ["以上です。", title, SENTENCE]
