"""Single edits, each in a report that moves on by a period or a contract that gains a clause.

`edits.tsv` has the document, the right result and the sentence, with each edit as [old→new].
Its sentences are model-written and model-labelled.
"""

import re
from pathlib import Path

import pytest

DOCUMENTS = {
    "year": (
        "# Annual report [2023→2024]\n\n"
        "Sales are given for the year ended December 31, [2023→2024].\n\n"
        "We had no debt as of December 31, [2023→2024].\n\nHiring was slow in [2023→2024].\n\n"
        "## Business\n\n"
    ),
    "quarter": (
        "For the quarterly period ended [March 31→June 30], 2025\n\n"
        "Sales are given for the three months ended [March 31→June 30], 2025.\n\n"
        "We had no debt as of [March 31→June 30], 2025.\n\n## Business\n\n"
    ),
    "年度": (
        "# 有価証券報告書 [2023→2024]年3月期\n\n[2023→2024]年3月31日現在の従業員を示します。\n\n"
        "[2023→2024]年3月期の業績です。\n\n[2023→2024]年3月末の残高です。\n\n## 事業\n\n"
    ),
    "contract": (
        "## 1. Definitions\n\n“Services” means the hosted software. "
        "“Business Day” means a weekday. “Losses” means direct losses. "
        "Customer Data is the data that Customer uploads.\n\n## 2. Term\n\n"
        "The term is one year.\n\n[→## 3. Audit\n\nProvider keeps books.\n\n]## [3→4]. Fees\n\n"
        "[3→4].1 Fees are due monthly.\n\n[3→4].2 Taxes are extra.\n\n## [4→5]. Secrecy\n\n"
        "Each party keeps secrets.\n\n## [5→6]. Indemnity\n\nProvider defends Customer.\n\n"
        "## [6→7]. Other\n\n"
    ),
    "契約": (
        "第1条 目的\n\n本契約は業務委託の条件を定める。\n\n[→第2条 監査\n\n乙は帳簿を備える。\n\n"
        "]第[2→3]条 委託料\n\n甲は委託料を支払う。\n\n第[3→4]条 秘密保持\n\n乙は秘密を守る。\n\n"
        "第[4→5]条 損害賠償\n\n乙は損害を賠償する。\n\n第[5→6]条 雑則\n\n"
    ),
}
EDITS = Path(__file__).with_name("edits.tsv").read_text("utf-8").splitlines()


def versions(text):
    return [re.sub(r"\[([^][]*)→([^][]*)\]", side, text) for side in (r"\1", r"\2")]


@pytest.mark.parametrize(("document", "result", "sentence"), [line.split("\t") for line in EDITS])
def test_an_edit_is_folded_only_with_proof(compared, document, result, sentence):
    change = compared(*versions(DOCUMENTS[document] + sentence)).in_order[-1]
    assert change.kind != "same"
    assert ("routine" if change.routine else "finding") == result
