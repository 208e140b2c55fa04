"""Dates in cells and in the names of files, and the order of a timeline's versions."""

from datetime import datetime, timedelta

import pytest

from phrasemover import PhrasemoverError
from phrasemover.diffing.timeline_versions import read_versions
from phrasemover.text.dates import cell_date, find_date, possible_readings, read_date

NAMES = {
    "monetary20240320a.htm": "2024-03-20",
    "minutes_2024-3-5.txt": "2024-03-05",
    "2024/03/report.pdf": "2024-03",
    "2024/march.txt": "2024-03",
    "acme-10q-2023Q2.pdf": "2023-Q2",
    "tsla-10k-2023.pdf": "2023",
    "2023-10-K.pdf": "2023",
    "Q4_2022 letter.docx": "2022-Q4",
    "call 4Q23.txt": "2023-Q4",
    "FY24Q1.txt": "2024-Q1",
    "Q2FY25.txt": "2025-Q2",
    "1H24.txt": "2024-H1",
    "annual-fy2017.xbrl": "2017",
    "plan FY24.txt": "2024",
    "march_2024.md": "2024-03",
    "march2024.md": "2024-03",
    "5 Jan 2021.txt": "2021-01-05",
    "Jan 5 2021.txt": "2021-01-05",
    "31-01-2024.txt": "2024-01-31",
    "31012024.txt": "2024-01-31",
    "11-2023.txt": "2023-11",
    "月例報告2024年4月23日.txt": "2024-04-23",
    "令和6年4月.txt": "2024-04",
    "2024年3月期第1四半期.pdf": "2023-06",
    "2024年度下期.pdf": "2024-H2",
    "terms-1.10.md": None,
    "v10.11.12.md": None,
    "20241399.txt": None,
    "0000320193.txt": None,
}
CELLS = {
    "20230305": "2023-03-05",
    "3/15/2024 1:00 PM": "2024-03-15 13:00",
    "3/15/24 12:30 am": "2024-03-15 00:30",
    "2024-03-05T09:00:07.5+09:00": "2024-03-05 09:00:07",
    "Tue, 5 Mar 2024 10:00:00 GMT": "2024-03-05 10:00",
    "15-Mar-24": "2024-03-15",
    "March 5th, 2024": "2024-03-05",
    "2024年3月期": "2024-03-01",
    "２０２４年３月５日（火）": "2024-03-05",
    "R6.3.5": "2024-03-05",
    "2024.10": "2024-10-01",
    "2024.9": "2024-09-01",
    "Q3 2024": "2024-07-01",
    "2024-02-30": None,
    "2024-13": None,
    "since 2024": None,
}


@pytest.mark.parametrize("name", NAMES)
def test_the_date_in_a_name(name):
    found = find_date(name)
    assert (found and str(found.period)) == NAMES[name]


def test_a_date_has_its_span_in_the_name():
    for name, rest in (("aapl-10q-2025Q2", "aapl-10q-"), ("x1y_march2024b", "x1y_b")):
        found = find_date(name)
        assert name[: found.start] + name[found.end :] == rest


@pytest.mark.parametrize("cell", CELLS)
def test_the_date_of_a_cell(cell):
    period = read_date(cell)
    assert (period and period.start) == (CELLS[cell] and datetime.fromisoformat(CELLS[cell]))


@pytest.mark.parametrize("form", ["%d/%m/%Y", "%m-%d-%Y", "%d.%m.%Y", "%Y%m%d", "%d %b %Y", "%x"])
def test_a_column_is_read_as_strftime_wrote_it(form):
    days = [datetime(1999, 1, 1) + timedelta(97 * step) for step in range(60)]
    (periods,) = possible_readings([cell_date(day.strftime(form)) for day in days])
    assert [period.start for period in periods] == days


def folder_of(names, tmp_path):
    for name in names:
        (tmp_path / f"{name}.txt").write_text("Rates rose.")
    return tmp_path


@pytest.mark.parametrize(
    "names",
    [
        ["31-01-2024", "15-02-2024", "01-03-2024"],
        ["12-31-2023", "01-02-2024", "02-01-2024"],
        ["4Q23", "1Q24"],
        ["2H23", "1H24"],
        ["Dec 2023", "Apr 2024"],
        ["平成31年4月", "令和元年5月"],
    ],
)
def test_versions_come_in_order_of_time_from_a_folder_or_a_wildcard(names, tmp_path):
    for given in (folder_of(names, tmp_path), sorted(tmp_path.iterdir())):
        assert [edition.name[:-4] for edition, _ in read_versions(given)] == names


@pytest.mark.parametrize(
    "names", [["01-02-2024", "02-01-2024"], ["march", "april"], ["4Q23", "1Q24", "notes"]]
)
def test_an_order_in_doubt_is_refused(names, tmp_path):
    with pytest.raises(PhrasemoverError, match="ambiguous"):
        read_versions(folder_of(names, tmp_path))
