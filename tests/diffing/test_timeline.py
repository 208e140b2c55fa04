import csv
import json
from itertools import pairwise
from pathlib import Path

import pytest
import tiny

from phrasemover import Mover, PhrasemoverError, PhrasemoverWarning, diff, timeline
from phrasemover.cli import main
from phrasemover.diffing.timeline_phrases import find_phrases
from phrasemover.results.timeline import Edition
from phrasemover.scoring.engine import Engine

CALM = "Growth is strong. The committee sat."
SLOW = "Growth is strong. The committee sat. A slow bond market is the price."
WEAK = "Growth is weak. The committee sat. Slow bond markets are the price."
VERSIONS = {"2020-01-15": CALM, "2020-03-01": SLOW, "2020-06-10": WEAK, "2021-01-20": CALM}


@pytest.fixture(scope="module")
def mover():
    return Mover(tiny.random_vectors())


def write(folder, versions):
    folder.mkdir(exist_ok=True)
    for name, text in versions.items():
        (folder / f"{name}.txt").write_text(text, "utf-8")
    return folder


def runs(result):
    return {
        (use.text, use.entered and use.entered.label, use.left and use.left.label)
        for use in result.phrases
    }


def test_each_step_is_the_diff_of_its_two_versions(mover):
    texts, done = [*VERSIONS.values(), CALM], []
    result = timeline(texts, mover, progress=done.append)
    expected = [diff(old, new, mover) for old, new in pairwise(texts)]
    assert [step.diff.to_dict() for step in result.steps] == [d.to_dict() for d in expected]
    assert [step.distance for step in result.largest] == sorted(result.distances)[:0:-1]
    assert (result.distances[-1], sum(done)) == (0, 4)


def test_no_sentence_is_encoded_twice(mover, monkeypatch):
    timeline(VERSIONS, mover)
    encoded, measures = [], Engine.measures
    monkeypatch.setattr(
        Engine, "measures", lambda e, texts: encoded.extend(texts) or measures(e, texts)
    )
    timeline(VERSIONS, mover)
    assert encoded.count("Growth is strong.") == 1
    assert len(encoded) == len(set(encoded))


def test_phrases_enter_and_leave_whatever_their_inflection(mover):
    result = timeline(VERSIONS, mover)
    assert runs(result) == {
        ("slow bond market", "2020-03-01", "2021-01-20"),
        ("price", "2020-03-01", "2021-01-20"),
        ("strong", None, "2020-06-10"),
        ("weak", "2020-06-10", "2021-01-20"),
        ("strong", "2021-01-20", None),
    }
    assert result.phrases[0] is result.steps[0].entered[0] is result.steps[2].left[0]
    assert (result.phrases[0].text, result.phrases[0].versions) == ("slow bond market", 2)


def test_one_odd_version_of_a_long_series_ends_no_phrase(mover):
    texts = [CALM] * 20 + [SLOW] * 10 + ["The committee sat."] + [SLOW] * 10 + [CALM] * 10
    assert ("slow bond market", "version 21", "version 42") in runs(timeline(texts, mover))


def test_japanese_phrases():
    mover = Mover({"景気": (1, 0), "回復": (0, 1), "影響": (1, 1)}, lang="ja")
    texts = ["景気は回復している。", "景気は回復している。続く物価上昇等の影響がある。"]
    assert ("物価上昇", "version 2", None) in runs(timeline(texts, mover))


def test_a_section_restricts_the_changes_and_the_phrases(mover, tmp_path):
    for number, (rate, fund) in enumerate([("rose", "sat"), ("fell", "sued")]):
        text = f"# Rates\n\nThe rate {rate}.\n\n# Funds\n\nThe fund {fund}.\n"
        (tmp_path / f"v{number}.md").write_text(text)
    result = timeline(tmp_path, mover, section="Rates")
    assert {use.text for use in result.phrases} == {"rate rose", "rate fell"}
    assert len(result.steps[0].diff.findings) == 1


@pytest.mark.parametrize(
    "names",
    [["v1", "v1.1", "v2", "v10"], ["z 2019-12-31", "march 2020", "a-2020Q2", "b20200501"]],
)
def test_a_folder_is_put_in_order(mover, tmp_path, names):
    folder = write(tmp_path / "versions", dict.fromkeys(names, CALM))
    assert [v.name for v in timeline(folder, mover).versions] == [f"{n}.txt" for n in names]


def test_versions_that_share_a_date_go_by_their_names(mover):
    versions = timeline(
        dict.fromkeys(["2020 draft", "2020 final", "2021 draft"], CALM), mover
    ).versions
    assert [version.label for version in versions] == ["2020 draft", "2020 final", "2021"]


def test_a_list_keeps_its_order_and_warns_if_the_dates_disagree(mover, tmp_path):
    paths = sorted(write(tmp_path, VERSIONS).iterdir())
    assert timeline(map(str, paths), mover).distances == timeline(VERSIONS, mover).distances
    with pytest.warns(PhrasemoverWarning, match="not that of their dates"):
        assert timeline(paths[::-1], mover).versions[0].date == "2021-01-20"


def test_a_file_that_is_left_out_is_named(mover, tmp_path):
    write(tmp_path, VERSIONS | {"2020-02-01": ""})
    (tmp_path / "2020-02-02.pdf").write_bytes(b"%PDF-1.7 cut short")
    with pytest.warns(PhrasemoverWarning, match="left out.*2020-02-0") as caught:
        assert len(timeline(tmp_path, mover).versions) == 4
    assert len(caught) == 2


@pytest.mark.parametrize(
    ("documents", "cause"),
    [
        ([CALM], "at least two versions"),
        (CALM * 50, "is not a folder"),
        ({CALM, SLOW}, "not set"),
        ([CALM, None], "version 2 must be"),
        ([CALM, Path("missing.txt")], "missing.txt"),
    ],
    ids=range(5),
)
def test_bad_input_is_refused(mover, documents, cause):
    with pytest.raises(PhrasemoverError, match=cause):
        timeline(documents, mover)


def test_the_command(tmp_path, vector_file, monkeypatch, capsys):
    monkeypatch.chdir(write(tmp_path / "notes", VERSIONS).parent)

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main(["timeline", "notes", "--model", str(vector_file), *arguments])
        return stop.value.code, *capsys.readouterr()

    code, out, _ = run()
    assert code == 0 and "2020-03-01 → 2020-06-10" in out and "slow bond market" in out
    report = json.loads(run("--json", "-o", "s.csv", "--phrases", "p.csv", "--html", "t.html")[1])
    steps, phrases = (
        list(csv.DictReader(Path(n).read_text().splitlines())) for n in ("s.csv", "p.csv")
    )
    assert [float(row["distance"]) for row in steps] == [s["distance"] for s in report["steps"]]
    assert [row["date"] for row in steps] == list(VERSIONS)[1:]
    assert (steps[1]["entered"], steps[1]["largest_change_new"]) == ("weak", "Growth is weak.")
    assert [row["phrase"] for row in phrases] == [use["text"] for use in report["phrases"]]
    assert report["phrases"][0]["entered"]["date"] == phrases[0]["entered"] == "2020-03-01"
    assert "Timeline of notes" in Path("t.html").read_text()
    code, _, err = run("--html", "notes/t.html")
    assert code == 2 and "input" in err


def test_a_lasting_compound_leads_the_short_words_that_came_with_it():
    kept = "工場は二つあります。"
    risk = "新型ウイルス感染症が拡大しました。新型ウイルス感染症により休館する可能性があります。"
    later = "新型ウイルス感染症の影響が続く可能性があります。"
    versions = [[kept], [kept, *risk.split("。")[:2]], [kept, later], [kept, later], [kept]]
    editions = [Edition(n, str(n), None, str(n)) for n in range(len(versions))]
    assert find_phrases(editions, versions, "ja")[0].text == "新型ウイルス感染症"
