"""How well `check` tells faithful texts from unfaithful ones, on held-out public data.

    python benchmarks/check.py DATA [--parts accuracy evidence documents ...] [--count 240]

The baseline is the same judge, without our adapter, on every chunk of 350 tokens, as MiniCheck and
AlignScore work: a sentence is supported if any chunk entails it. Times are processor times on one
thread.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from functools import cache, lru_cache
from itertools import product
from pathlib import Path

import numpy as np
from check_sets import MAIN_SETS, load, statements
from common import parser, report, run_parts
from sklearn.metrics import roc_auc_score

from phrasemover import Mover, check
from phrasemover.checking.sources import Sources
from phrasemover.models.judge import ADAPTED_JUDGES, load_judge
from phrasemover.readers import text_document
from phrasemover.readers.sentences import document_sentences
from phrasemover.text.language import is_japanese

CHUNK = 350
sources_of = lru_cache(maxsize=32)(Sources)


@cache
def mover():
    return Mover(precision="int8", threads=1)


@cache
def tokenizer():
    from huggingface_hub import hf_hub_download
    from tokenizers import Tokenizer

    loaded = Tokenizer.from_file(hf_hub_download(ADAPTED_JUDGES["en"], "tokenizer.json"))
    loaded.no_truncation()
    loaded.no_padding()
    return loaded


def sentences(text):
    return [sentence.text for sentence in document_sentences(text_document(text))]


def chunks(source):
    """Whole sentences, as many as fit. A longer sentence is cut into several chunks."""
    found, room = [], 0
    for sentence in sentences(source):
        offsets = tokenizer().encode(sentence, add_special_tokens=False).offsets
        for start in range(0, len(offsets), CHUNK):
            part = offsets[start : start + CHUNK]
            if len(part) > room:
                found.append("")
                room = CHUNK
            found[-1] += " " + sentence[part[0][0] : part[-1][1]]
            room -= len(part)
    return found


@cache
def checked_text(text, source):
    return check(text, sources_of(source), mover())


def checked(item):
    return checked_text(item.text, item.source)


def balanced(items, accepted):
    truth, accepted = np.array([item.faithful for item in items]), np.array(accepted)
    return 100 * accepted[truth].mean(), 100 * (~accepted[~truth]).mean()


def report_set(name, items, target=""):
    results = [checked(item) for item in items]
    kept, caught = balanced(items, [result.verdict == "supported" for result in results])
    auc = 100 * roc_auc_score([i.faithful for i in items], [result.support for result in results])
    figure = (
        f"{(kept + caught) / 2:.1f} (supported {kept:.0f}%, caught {caught:.0f}%), AUC {auc:.0f}"
    )
    report(f"{name}, {len(items)} texts: balanced accuracy", figure, target)
    return (kept + caught) / 2


def accuracy(arguments):
    found = [
        report_set(name, load(arguments.data, name, "held", arguments.count)) for name in MAIN_SETS
    ]
    report("mean of the five", f"{np.mean(found):.1f}", "75, and 85 on earnings calls")


def evidence(arguments):
    """The share of the sentences that people chose. Of several such sets, the best counts."""
    for name, target in (("wice", "86%"), ("contracts", "75%")):
        shares = []
        for item in load(arguments.data, name, "held", arguments.count):
            if item.evidence:
                passages = checked(item).statements[0].evidence
                found = (
                    [any(p.start < end and start < p.end for p in passages) for start, end in spans]
                    for spans in item.evidence
                )
                shares.append(max(map(np.mean, found)))
        report(f"{name}, {len(shares)} texts: evidence found", f"{np.mean(shares):.0%}", target)


def documents(arguments):
    """Model-labelled statements about whole documents. Nothing is trained or fitted on them."""
    groups = defaultdict(list)
    for row in statements("check_held_out.tsv"):
        found = checked_text(row["statement"], arguments.data / row["file"])
        languages = {is_japanese(row["statement"]), "edinet" in row["file"]}
        name = "across the languages" if len(languages) > 1 else row["file"]
        groups[name, "true" if row["true"] == "1" else "false"].append(found.verdict)
    for (name, kind), verdicts in sorted(groups.items()):
        counts = (f"{verdicts.count(v)} {v}" for v in ("supported", "contradicted"))
        report(f"{name}: {len(verdicts)} {kind} statements", ", ".join(counts))


def fitted(arguments):
    """Model-labelled statements about filings and short texts, on which the weights are fitted."""
    for name in map("-".join, product(("filings", "documents", "near"), ("en", "ja"))):
        report_set(name, sorted(load(arguments.data, name, "fit"), key=lambda i: str(i.source)))


def across(arguments):
    """Model-labelled statements about short texts in the other language. None is fitted on."""
    report_set("across the languages", load(arguments.data, "near-across", "held"))


def scopes(arguments):
    """Model-labelled statements that lose a limit or exchange parties. None is fitted on."""
    for name in ("limits-en", "limits-ja", "limits-across", "scopes-en", "scopes-ja"):
        report_set(name, load(arguments.data, name, "held"))


def japanese(arguments):
    items = load(arguments.data, "jhars", "held", 5 * arguments.count // 2)
    report_set("JHARS, with seeded errors", items, "80% each")


def others(arguments):
    for name, share in (("findver", 8), ("ragtruth", 8), ("ragtruth-sentences", 2)):
        items = load(arguments.data, name, "held", arguments.count // share)
        report_set(name, sorted(items, key=lambda item: item.source))


def baseline(arguments):
    """On half as many texts, since it is slow."""
    judge, means = load_judge(ADAPTED_JUDGES["en"]), []

    def is_entailed(sentence, source):
        return any(judge.probabilities([c], [sentence], 1)[0, 0] > 0.5 for c in chunks(source))

    for name in MAIN_SETS:
        items = load(arguments.data, name, "held", arguments.count // 2)
        theirs = [all(is_entailed(s, item.source) for s in sentences(item.text)) for item in items]
        ours = [checked(item).verdict == "supported" for item in items]
        means.append([np.mean(balanced(items, accepted)) for accepted in (ours, theirs)])
        report(f"{name}, {len(items)} texts: ours; all chunks", "{:.1f}; {:.1f}".format(*means[-1]))
    report("mean of the five: ours; all chunks", "{:.1f}; {:.1f}".format(*np.mean(means, axis=0)))


def speed(arguments):
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    torch.set_num_threads(1)
    name = ADAPTED_JUDGES["en"]
    model = AutoModelForSequenceClassification.from_pretrained(name, dtype=torch.float32).eval()
    tokens = AutoTokenizer.from_pretrained(name)

    def theirs(text, source):
        with torch.inference_mode():
            return [model(**tokens(c, text, return_tensors="pt")).logits for c in chunks(source)]

    items, times = load(arguments.data, "wice", "held", arguments.count // 20), []
    for work in (lambda text, source: check(text, source, mover()), theirs):
        work("The firm sells pumps.", "Acme is a maker of pumps, and sells them in many lands.")
        start = time.process_time()
        for item in items:
            work(item.text, item.source)
        times.append((time.process_time() - start) / len(items))
    figure = f"{times[0]:.2f} s against {times[1]:.2f} s, {times[1] / times[0]:.1f}×"
    report(f"WiCE, {len(items)} texts: ours against transformers", figure, "8×")


def process(arguments):
    """Twenty statements against a 10-K, and indexing it, each as a whole process.

    This part runs first, since a child's peak memory starts from its parent's.
    """
    file = arguments.data / "filings" / "nflx-10k-2024.html"
    with tempfile.TemporaryDirectory() as folder:
        text = Path(folder, "summary.txt")
        rows = (row for row in statements("check_statements.tsv") if row["length"] == "short")
        own = [row["statement"] for row in rows if row["file"] == file.name]
        text.write_text("\n\n".join(own), "utf-8")
        index = ["index", file, "-o", Path(folder, "index"), "--passages", "sentence"]
        times = []
        for command in (index, ["check", text, file]):
            line = [sys.executable, "-m", "phrasemover", *command]
            child = subprocess.Popen(line, stdout=subprocess.DEVNULL)
            _, status, used = os.wait4(child.pid, 0)
            assert status == 0
            times.append(used.ru_utime + used.ru_stime)
            report(f"{command[0]}: a 10-K", f"{times[-1]:.1f} s, {used.ru_maxrss / 2**20:.2f} GB")
    report("check against index", f"{times[1] / times[0]:.2f}×", "1.5×, under 2 GB")


if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("--count", type=int, default=240, help="the most texts of each set")
    statement_sets = [documents, fitted, across, scopes, japanese]
    run_parts(options, [process, accuracy, evidence, *statement_sets, others, baseline, speed])
