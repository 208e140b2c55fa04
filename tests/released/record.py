"""Records what release 0.1.0 (commit 1f5ff00) does, for the tests in this folder.

    git worktree add ../release 1f5ff00
    PYTHONPATH=../release/src python tests/released/record.py

Run it only under that release, and only to pin more cases. A test here that fails means that
the present code has broken something that users rely on.
"""

import csv
import json
import pickle
import re
import shutil
import tempfile
from pathlib import Path

import cases
import interface

from phrasemover import Index, Mover, tune
from phrasemover.compat.sklearn import NeighborsTransformer


def write(name, data):
    """Write JSON with each innermost list on one line."""
    text = json.dumps(data, ensure_ascii=False, indent=1)
    text = re.sub(r"\[\n[^\[\]{}]*\]", lambda found: json.dumps(json.loads(found[0])), text)
    (cases.HERE / f"{name}.json").write_text(text + "\n", "utf-8")


def record_index(kind):
    case, folder = cases.INDEXES[kind], cases.index_folder(kind)
    shutil.rmtree(folder, ignore_errors=True)
    Index.build(cases.index_mover(kind), case["texts"]).save(folder)
    (folder / "lock").unlink(missing_ok=True)
    index = Index.load(folder, cases.index_mover(kind))
    stored = cases.hits(index, kind)
    index.add([case["added"]])
    return {"stored": stored, "after adding": cases.hits(index, kind)}


def record_tuned_method():
    with (cases.HERE.parents[1] / "examples" / "pairs.csv").open(encoding="utf-8") as file:
        xs, ys, labels = zip(*list(csv.reader(file))[1:], strict=True)
    tune(cases.index_mover("quantities"), xs, ys, labels).save(cases.TUNED)
    return cases.scores(Mover(method=cases.TUNED), "en")[0]


def record_neighbours():
    case = cases.INDEXES["quantities"]
    fitted = NeighborsTransformer(2).fit(case["texts"])
    cases.NEIGHBOURS.write_bytes(pickle.dumps(fitted))
    return fitted.transform([case["query"]]).toarray()[0].tolist()


if __name__ == "__main__":
    write("indexes", {kind: record_index(kind) for kind in cases.INDEXES})
    scores = {lang: cases.all_scores(lang) for lang in cases.PAIRS}
    write("scores", scores | {"tuned": record_tuned_method(), "neighbours": record_neighbours()})
    with tempfile.TemporaryDirectory() as folder:
        keys = interface.json_keys(Path(folder))
    write(
        "interface", {"arguments": interface.arguments(), "flags": interface.flags(), "json": keys}
    )
