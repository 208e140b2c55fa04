"""`check` with the default models. They are downloaded on the first run."""

import pytest

from phrasemover import check

TABLE = "| In millions | 2025 | 2024 |\n|---|---|---|\n| Net income | $72,880 | $29,760 |"
EXPORTS = "Exports were 53% and 56% of revenue in 2025 and 2024, respectively."
FIRMS = "Acme, of Ohio, is a maker of pumps. Beta is based in Texas. Beta's profit rose."
RESULTS = (
    "売上高は32,746百万円（前期比3.3％増）、営業利益は10,420百万円（前期比9.5％減）となりました。"
)


@pytest.mark.parametrize(
    ("text", "source", "verdict"),
    [
        ("Net income was $72.9 billion in 2025.", TABLE, "supported"),
        ("Net income rose in 2025.", TABLE, "supported"),
        ("Net income fell in 2025.", TABLE, "contradicted"),
        ("Exports were 53% of revenue in 2025.", EXPORTS, "supported"),
        ("Exports were 56% of revenue in 2025.", EXPORTS, "contradicted"),
        ("Imports were 53% of revenue in 2025.", EXPORTS, "not found"),
        ("Acme makes pumps. It is based in Ohio.", FIRMS, "supported"),
        ("Acme makes pumps and valves.", FIRMS, "not found"),
        ("Acme's profit fell.", FIRMS, "not found"),
        ("営業利益が減少した。", RESULTS, "supported"),
        ("営業利益が増加した。", RESULTS, "contradicted"),
        ("Operating profit fell.", RESULTS, "supported"),
        ("2025年の純利益は728億ドルだった。", TABLE, "supported"),
    ],
)
def test_verdicts(text, source, verdict):
    assert check(text, source).verdict == verdict


@pytest.mark.parametrize(
    ("text", "source"),
    [
        ("Operating profit rose.", RESULTS),
        ("営業利益が増加した。", "経常利益は前期比で増加しました。"),
    ],
)
def test_another_measure_is_no_support(text, source):
    assert check(text, source).verdict != "supported"
