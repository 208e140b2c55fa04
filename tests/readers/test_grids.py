"""Each figure of a table knows its row, its column and its unit."""

from datetime import date

import pytest
from documents import WRITERS, read_saved, run, texts, word_file

from phrasemover.readers import Fact

STATEMENT = """<p>Net sales by region (in millions, except per-share amounts):<table>
<tr><td rowspan=2><td colspan=6>Three Months Ended
<tr><td colspan=3>June 28, 2025<td colspan=3>June 29, 2024
<tr><td>Americas:
<tr><td style="padding-left:9pt">Net sales<td>$<td>41.2<td><td>$<td>(37.6<td>)
<tr><td style="padding-left:9pt">Margin<td colspan=2><td><td colspan=2>46<td>%
<tr><td>Dividend per share<td>$<td>0.26<td><td>$<td>0.25<td></table>"""


def figures(document):
    rows = [block.row for block in document.blocks if block.row]
    return [(row.describe(cell), cell.text, cell.scale) for row in rows for cell in row.values]


def test_a_statement(tmp_path):
    document = read_saved(tmp_path, STATEMENT, "a.html")
    now, before = "Three Months Ended June 28, 2025", "Three Months Ended June 29, 2024"
    assert figures(document) == [
        (f"Americas › Net sales, {now}, in millions", "$41.2", 10**6),
        (f"Americas › Net sales, {before}, in millions", "$(37.6)", 10**6),
        (f"Americas › Margin, {before}", "46%", 1),
        (f"Dividend per share, {now}", "$0.26", 1),
        (f"Dividend per share, {before}", "$0.25", 1),
    ]
    (table,) = document.tables
    assert (table.columns, table.unit) == (3, "in millions, except per-share amounts")
    (spanning,) = document.blocks[table.rows[0]].row.cells
    assert (spanning.column, spanning.span) == (1, 2)


@pytest.mark.parametrize("name", [name for name in WRITERS if name != "a.csv"])
def test_every_format_keeps_empty_cells_and_the_unit(tmp_path, name):
    rows = [["Charge", "Landlord", "Tenant"], ["Repairs", "", "5,000"], ["Tax", "70", "30"]]
    content = [("paragraph", "They pay (in thousands):"), ("table", rows)]
    assert figures(read_saved(tmp_path, WRITERS[name](content), name)) == [
        ("Repairs, Tenant, in thousands", "5,000", 1000),
        ("Tax, Landlord, in thousands", "70", 1000),
        ("Tax, Tenant, in thousands", "30", 1000),
    ]


@pytest.mark.parametrize(
    ("caption", "label", "figure", "scale"),
    [
        (", except revenue per membership", "Monthly revenue per paying membership", "$11.70", 1),
        ("", "Average price per barrel", "$71.20", 1),
        ("", "Sales per store", "$1,240", 1000),
        (", except ARPU and number of stores", "ARPU", "$9.10", 1),
        (", except ARPU and number of stores", "Stores at year end", "412", 1),
        ("", "Number of stores", "412", 1),
        ("", "Employees (number)", "12,400", 1),
        ("", "Total headcount", "12,400", 1),
        ("", "Days sales outstanding", "44", 1),
        ("", "Interest cover (times)", "4.2", 1),
        ("", "Number of shares", "5,100", 1000),
        ("", "Loans past due 90 days", "310", 1000),
        ("", "Amounts due to employees", "310", 1000),
    ],
)
def test_a_rate_or_a_count_is_excepted_from_the_unit(tmp_path, caption, label, figure, scale):
    markup = f"""<p>(in thousands{caption})<table><tr><td><td>2024
    <tr><td>Revenue<td>$900<tr><td>{label}<td>{figure}</table>"""
    assert [found[2] for found in figures(read_saved(tmp_path, markup, "a.html"))] == [1000, scale]


def test_a_table_without_money_scales_its_counts(tmp_path):
    markup = """<p>(in thousands)<table><tr><td><td>2024
    <tr><td>Number of subscribers<td>900</table>"""
    assert [found[2] for found in figures(read_saved(tmp_path, markup, "a.html"))] == [1000]


@pytest.mark.parametrize(("unit", "scale"), [("百万円", 1), ("千人", 1000)])
def test_a_japanese_count_takes_no_unit_of_money(tmp_path, unit, scale):
    markup = f"""<meta charset=utf-8><p>（単位：{unit}）<table><tr><td>区分<td>当期
    <tr><td>従業員数<td>900</table>"""
    assert [found[2] for found in figures(read_saved(tmp_path, markup, "a.html"))] == [scale]


def test_a_column_of_percentages_does_not_take_its_rows_scale(tmp_path):
    markup = """<meta charset=utf-8><table><tr><td>区分<td>金額<td>前年同期比（％）
    <tr><td>合計（百万円）<td>900<td>107.9</table>"""
    assert [found[2] for found in figures(read_saved(tmp_path, markup, "a.html"))] == [10**6, 1]


def test_merged_cells_in_word(tmp_path):
    def cell(text, properties=""):
        return f"<w:tc><w:tcPr>{properties}</w:tcPr><w:p>{run(text)}</w:p></w:tc>"

    rows = [
        cell("（単位：百万円）", '<w:gridSpan w:val="2"/>') + cell("当期"),
        cell("国内", '<w:vMerge w:val="restart"/>') + cell("売上高") + cell("120"),
        cell("", "<w:vMerge/>") + cell("利益") + cell("△5"),
    ]
    table = "".join(f"<w:tr>{row}</w:tr>" for row in rows)
    assert figures(read_saved(tmp_path, word_file(f"<w:tbl>{table}</w:tbl>"))) == [
        ("国内 売上高, 当期, 百万円", "120", 10**6),
        ("国内 › 利益, 当期, 百万円", "△5", 10**6),
    ]


def test_a_long_cell_keeps_its_column(tmp_path):
    duty = "Keeps the roof, the walls and the drains of the building in good repair at all times."
    head = "<table><tr><th>Duty<th>Landlord<th>Tenant<tr><td>Repairs"
    old, new = (
        read_saved(tmp_path, head + cells + duty, "a.html") for cells in ("<td>", "<td><td>")
    )
    assert texts(old)[1:] == ["Repairs | …", duty]
    assert texts(new)[1:] == ["Repairs | | …", duty]
    assert [document.blocks[-1].slot.column for document in (old, new)] == [1, 2]


def test_inline_xbrl_gives_concept_period_scale_and_sign(tmp_path):
    markup = """<div style="display:none"><ix:header><ix:hidden>
    <ix:nonNumeric name="dei:DocumentType">10-Q</ix:nonNumeric></ix:hidden>
    <xbrli:context id="c"><xbrldi:explicitMember>a:EastMember</xbrldi:explicitMember>
    <xbrli:startDate>2025-01-01</xbrli:startDate><xbrli:endDate>2025-03-31</xbrli:endDate>
    </xbrli:context><xbrli:unit id="u"><xbrli:measure>iso4217:USD</xbrli:measure></xbrli:unit>
    </ix:header></div><table><tr><td>Loss<td>(<ix:nonFraction name="a:Profit" contextRef="c"
    unitRef="u" scale="6" sign="-">1,200.5</ix:nonFraction>)</table>"""
    document = read_saved(tmp_path, markup, "a.html")
    (cell,) = document.blocks[0].row.values
    period = date(2025, 1, 1), date(2025, 3, 31)
    assert cell.fact == Fact("a:Profit", -1_200_500_000, *period, 10**6, "USD", ("a:EastMember",))
    assert (cell.unit, document.form, document.warnings) == ("in millions", "10-Q", ())
