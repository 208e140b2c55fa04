"""Pairing a folder of filings, and screening it."""

import csv
import logging
from pathlib import Path

import pytest
import tiny

from phrasemover import Mover, PhrasemoverError, diff
from phrasemover.cli import main
from phrasemover.screening import build, screen
from phrasemover.screening.pairing import Filing, pair_filings

RISKS = (
    "# Market\n\nThe bank rate rose to 5 percent. The fund is strong.\n\n# Cat\n\nThe cat sat.\n"
)
FILES = {
    "harbor-2023.md": RISKS,
    "harbor-2024.md": RISKS.replace("rose to 5", "fell to 1").replace("is strong", "is not strong"),
    "quiet/2023.md": RISKS,
    "quiet/2024.md": RISKS,
    "<b>mild 4Q23.md": RISKS,
    "<b>mild 1Q24.md": RISKS.replace("cat sat", "dog sat"),
    "alone-2024.md": RISKS,
    "harbor-2025.pdf": "%PDF-1.7 cut short",
}


def paired(*files, metadata=None):
    filings = [Filing(name, "", "en", *stated) for name, *stated in (f.split("|") for f in files)]
    pairs, left_out = pair_filings(filings, metadata or {})
    return {(old.name, new.name) for old, new in pairs}, left_out


def test_what_files_state_comes_before_their_names():
    pairs, left_out = paired(
        "z-2020.htm|Harbor, Inc.|10-K|2024-12-31",
        "y-2021.htm|HARBOR INC|10-K|2023-12-31",
        "q3.htm|Harbor Inc.|10-Q|2024-09-30",
        "q1.htm|Harbor Inc.|10-Q|2026-03-31",
        "news.htm|Harbor Inc.|8-K|2024-11-02",
        "z-2020.pdf|Harbor, Inc.|10-K|2024-12-31",
        "z-10k-2022.htm",
    )
    assert pairs == {
        ("z-10k-2022.htm", "y-2021.htm"),
        ("y-2021.htm", "q3.htm"),
        ("y-2021.htm", "z-2020.htm"),
        ("z-2020.htm", "q1.htm"),
    }
    assert set(left_out) == {"news.htm", "z-2020.pdf"} and "z-2020.htm" in left_out["z-2020.pdf"]


def test_metadata_names_and_doubts():
    metadata = {
        "a.pdf": {"Ticker": "HRB", "period": "2024年3月期"},
        "b.pdf": {"Ticker": "HRB", "period": "2023-03-31"},
        "c.pdf": {"Ticker": "HRB", "period": "soon"},
    }
    names = ["7203_FY2023_S100AAA1.csv", "7203_FY2024_S100BBB2.csv", "6758_FY2025.csv", "notes.txt"]
    names += ["fed 01-02-2024.txt", "fed 02-01-2024.txt", "2023/x.txt", "2024/x.txt", "2025/y.txt"]
    pairs, left_out = paired(*metadata, *names, metadata=metadata)
    assert pairs == {("b.pdf", "a.pdf"), tuple(names[:2]), ("2023/x.txt", "2024/x.txt")}
    assert set(left_out) == {"c.pdf", *names[2:6], "2025/y.txt"}
    assert "'soon'" in left_out["c.pdf"] and "day or the month" in left_out[names[4]]


@pytest.fixture
def folder(tmp_path):
    for name, text in FILES.items():
        path = tmp_path / "filings" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")
    return tmp_path / "filings"


@pytest.fixture(scope="module")
def mover():
    return Mover(tiny.random_vectors(), judge=False)


def test_the_command_ranks_as_diff_scores_and_goes_past_a_bad_file(
    folder, vector_file, monkeypatch, capsys
):
    monkeypatch.chdir(folder.parent)
    with pytest.raises(SystemExit) as stop:
        main(["screen", str(folder), "--model", str(vector_file), "--no-judge", "-o", "rows.csv"])
    assert stop.value.code == 0 and "left out: harbor-2025.pdf" in capsys.readouterr().err
    rows = list(csv.DictReader(Path("rows.csv").read_text("utf-8-sig").splitlines()))
    assert [row["company"] for row in rows] == ["harbor", "b mild", "quiet"]
    alone = diff(folder / rows[0]["old"], folder / rows[0]["new"], Mover(vector_file, judge=False))
    assert float(rows[0]["score"]) == alone.score > 0 == float(rows[2]["score"])
    assert "5 percent → 1 percent" in rows[0]["finding_1"] + rows[0]["finding_2"]
    assert "The fund is [+ not] strong." in rows[0]["finding_1"] + rows[0]["finding_2"]
    assert rows[1]["old_period"] == "2023-Q4"
    index = Path("filings-screen/index.html").read_text("utf-8")
    assert "alone-2024.md" in index and "<b>mild" not in index and str(folder) not in index
    for row in rows:
        assert f'href="./{row["page"]}"' in index and Path("filings-screen", row["page"]).is_file()


def test_a_run_resumes_and_redoes_only_what_changed(folder, mover, monkeypatch):
    compared = []
    monkeypatch.setattr(build, "diff", lambda *a, **k: compared.append(1) or diff(*a, **k))

    def interrupt(stage, done, total):
        if (stage, done) == ("comparing", 2):
            raise KeyboardInterrupt

    into = folder / "out"
    with pytest.raises(KeyboardInterrupt):
        screen(folder, mover, into=into, progress=interrupt)
    assert len(compared) == 2 and not (into / "index.html").exists()
    resumed = screen(folder, mover, into=into)
    assert len(compared) == 3 and set(resumed.left_out) == {"alone-2024.md", "harbor-2025.pdf"}
    (folder / "quiet/2024.md").write_text(RISKS.replace("# Cat", "# Dog"))
    assert screen(folder, mover, into=into).pairs[0] == resumed.pairs[0] and len(compared) == 4
    narrowed = screen(folder, mover, into=into, section="Dog")
    assert len(compared) == 7 and not narrowed.pairs
    assert "old one has no section" in narrowed.left_out["quiet/2024.md"]
    with pytest.raises(PhrasemoverError, match="holds other files"):
        screen(folder, mover, into=folder / "quiet")


def test_a_metadata_table_in_the_folder_pairs_files_and_names_missing_ones(folder, mover):
    (folder / "list.csv").write_text("file,company\nalone-2024.md,Quiet\nlost.pdf,Quiet\n")
    (folder / "quiet/2024.md").unlink()
    result = screen(folder, mover, metadata=folder / "list.csv", latest=True)
    assert ("quiet/2023.md", "alone-2024.md") in [(pair.old, pair.new) for pair in result.pairs]
    assert set(result.left_out) == {"harbor-2025.pdf", "lost.pdf"}


def test_a_scheduler_gives_the_same_rows(folder, mover):
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(
        n_workers=1,
        processes=False,
        protocol="tcp",
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        silence_logs=logging.CRITICAL,
    ) as cluster:
        spread = screen(folder, mover, scheduler=cluster.scheduler_address)
    assert spread.pairs == screen(folder, mover).pairs and len(spread.pairs) == 3


def test_phrases_from_an_iterator_hold_for_every_pair(folder, mover):
    phrases = ["sat", "bank rate"]
    listed = screen(folder, mover, watch=phrases)
    assert screen(folder, mover, watch=iter(phrases)).pairs == listed.pairs
    with pytest.raises(PhrasemoverError, match="watch takes phrases"):
        screen(folder, mover, watch=["?"])
