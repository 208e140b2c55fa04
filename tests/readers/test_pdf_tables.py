"""Each figure in a PDF's table knows its row, its column and its unit."""

import io

import pytest
from pdfs import body, read
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import Paragraph, SimpleDocTemplate, Table

SEGMENTS = [
    ["", "Three Months", "", "Nine Months", ""],
    ["", "2024", "2023", "2024", "2023"],
    ["Americas:", "", "", "", ""],
    ["Net sales", "1,200", "1,100", "3,600", "3,300"],
    ["Write-downs", "", "(35)", "", "(40)"],
    ["Europe:", "", "", "", ""],
    ["Net sales", "800", "700", "2,400", "2,100"],
]
SPANS = [("SPAN", (1, 0), (2, 0)), ("SPAN", (3, 0), (4, 0))]
RIGHT = [("ALIGN", (1, 0), (-1, -1), "RIGHT"), ("ALIGN", (1, 0), (-1, 0), "CENTER")]
GRID = [("GRID", (0, 0), (-1, -1), 0.5, "black")]


def typeset(rows, style=(), size=(595, 842), widths=80):
    caption = Paragraph("Sales by region were as follows (in millions):", ParagraphStyle("p"))
    story = [caption, Table(rows, widths, style=list(style))]
    SimpleDocTemplate(data := io.BytesIO(), pagesize=size).build(story)
    return read(data.getvalue())


def figures(document):
    rows = [block.row for block in document.blocks if block.row]
    return {cell.text: row.describe(cell) for row in rows for cell in row.values}


@pytest.mark.parametrize("style", [[], RIGHT, GRID, GRID + RIGHT], ids=range(4))
def test_spanning_headings_groups_empty_cells_and_the_unit(style):
    found = figures(typeset(SEGMENTS, SPANS + style))
    assert len(found) == 10
    assert found["1,200"] == "Americas › Net sales, Three Months 2024, in millions"
    assert found["(35)"] == "Americas › Write-downs, Three Months 2023, in millions"
    assert found["2,100"] == "Europe › Net sales, Nine Months 2023, in millions"


def test_the_rule_under_a_heading_shows_its_span():
    rows = [
        ["", "Last year", "", "This year", "", ""],
        ["", "Value", "", "Cost", "Gains", "Fair value"],
        ["Bonds", "10", "", "20", "30", "50"],
    ]
    lines = [("LINEBELOW", (a, 0), (b, 0), 0.5, "black") for a, b in ((1, 1), (3, 5))]
    style = [*RIGHT, ("SPAN", (3, 0), (5, 0)), *lines]
    found = figures(typeset(rows, style, widths=[80, 70, 6, 70, 70, 70]))
    assert [found[figure].split(", ")[1] for figure in ("10", "20", "50")] == [
        "Last year Value",
        "This year Cost",
        "This year Fair value",
    ]


@pytest.mark.parametrize("style", [[], RIGHT[:1], GRID], ids=range(3))
def test_a_value_in_an_otherwise_empty_column(style):
    for values, party in ((["$5,000", ""], "Landlord"), (["", "$5,000"], "Tenant")):
        found = figures(typeset([["Cost", "Landlord", "Tenant"], ["Repairs", *values]], style))
        assert found["$5,000"].startswith(f"Repairs, {party}")


@pytest.mark.parametrize("style", [RIGHT[:1], GRID], ids=range(2))
def test_headings_hold_after_a_page_break(style):
    rows = [
        ["", "2024", "2023"],
        *([f"Plant {chr(65 + n)}", f"{n}10", f"{n}20"] for n in range(1, 15)),
    ]
    document = typeset(rows, style, size=(595, 330))
    assert body(document)[-1].page == 2
    assert figures(document)["1420"] == "Plant O, 2023, in millions"


def test_wrapped_and_stacked_cells_between_rules():
    rows = [
        ["Asset", "Carrying\namount", "Fair\nvalue"],
        ["Land held\nfor sale", "10", "11"],
        ["Bonds\nShares", "20\n30", "21\n31"],
    ]
    assert [block.text for block in body(typeset(rows, GRID))[1:]] == [
        "Asset | Carrying amount | Fair value",
        "Land held for sale | 10 | 11",
        "Bonds | 20 | 21",
        "Shares | 30 | 31",
    ]


def test_a_frame_around_prose_is_no_table():
    blocks = body(typeset([["Prices may fall."], ["Wages may rise."]], GRID, widths=200))
    assert {block.kind for block in blocks} == {"paragraph"}
