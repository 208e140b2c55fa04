"""Describes the documented interface as plain data: names, arguments, flags and JSON keys."""

import contextlib
import inspect
import io
import json
import pkgutil
import re

import phrasemover
from phrasemover import Index, Mover, diff, duplicates, evaluate, transport, tune
from phrasemover.cli import main

CALLABLES = """
Mover Mover.distance Mover.similarity Mover.align Mover.paired Mover.matrix Mover.encode Mover.fit
Index.build Index.load Index.save Index.search Index.align Index.add Index.remove
Lexicon Lexicon.save Alignment.to_html diff duplicates evaluate tune
methods.WMD methods.WRD methods.MWMD methods.Cosine methods.Order methods.Meaning methods.FGW
methods.GW methods.WSMD transport.solve transport.solve_many transport.solve_fused
compat.gensim:wmdistance compat.gensim:WmdSimilarity compat.sklearn:NeighborsTransformer
"""
COMMAND_LINES = [
    "compare cat,dog,zebra cat,fish --method meaning",
    "score pairs.csv",
    "diff old.txt new.txt",
    "evaluate pairs.csv",
    "tune pairs.csv -o tuned.json",
    "phrases terms.txt --min-count 2",
    "index texts.txt -o pets.index",
    "search pets.index cat --align",
    "search pets.index --queries texts.txt",
    "matrix texts.txt",
    "duplicates texts.txt --threshold 0.2",
]
_VECTORS = {"cat": (1, 0), "kitty": (1, 0.1), "dog": (0, 1), "fish": (3, 4), "sat": (-1, 2)}
_PAIRS = [(f"{a} sat", b, int(a == b or b == "kitty")) for a in _VECTORS for b in _VECTORS] * 2
_OLD, _NEW = "The cat sat 3 times. A dog sat.", "The cat sat 4 times. A dog sat. Fish!"
_FILES = {
    "pets.vec": "5 2\n" + "".join(f"{word} {x} {y}\n" for word, (x, y) in _VECTORS.items()),
    "pairs.csv": "sentence1,sentence2,label\n" + "".join(f"{a},{b},{n}\n" for a, b, n in _PAIRS),
    "texts.txt": "cat\nkitty\ndog\nzebra\n",
    "terms.txt": "".join(f"{word} saw the fish market today\nthe {word}\n" for word in _VECTORS),
    "old.txt": _OLD,
    "new.txt": _NEW,
}


def run(*arguments):
    """Run a command that must succeed, and return its standard output."""
    out, err = (io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True) for _ in range(2))
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        try:
            main([str(argument) for argument in arguments])
        except SystemExit as stop:
            assert stop.code == 0, err.buffer.getvalue().decode()
    return out.buffer.getvalue().decode()


def arguments():
    """Each callable's parameters in order, as [name, whether positional, default]."""
    found = {}
    for name in CALLABLES.split():
        target = pkgutil.resolve_name(f"phrasemover{'.' if ':' in name else ':'}{name}")
        found[name] = [
            [
                p.name,
                p.kind != p.KEYWORD_ONLY,
                "required" if p.default is p.empty else repr(p.default),
            ]
            for p in inspect.signature(target).parameters.values()
        ]
    return found


def flags():
    commands = dict.fromkeys(line.split()[0] for line in COMMAND_LINES)
    flag = re.compile(r"(?:^  |, | / )(--?[a-z][a-z-]*)", re.MULTILINE)
    return {name: sorted(set(flag.findall(run(name, "--help")))) for name in commands}


def json_keys(folder):
    """The path to every key in each command's JSON, such as `hits[].id`."""
    found = {}
    with contextlib.chdir(folder):
        for name, content in _FILES.items():
            (folder / name).write_text(content, "utf-8")
        for line in COMMAND_LINES:
            model = [] if line.startswith(("phrases", "search")) else ["--model", "pets.vec"]
            found[line] = sorted(set(_paths(json.loads(run(*line.split(), *model, "--json")))))
    return found


def _paths(value, path=""):
    if isinstance(value, dict):
        for key, inner in value.items():
            yield f"{path}.{key}".lstrip(".")
            yield from _paths(inner, f"{path}.{key}")
    elif isinstance(value, list):
        for inner in value:
            yield from _paths(inner, f"{path}[]")


def documented_attributes():
    """An object of each kind that the calls return, with the attributes that the manual names."""
    mover = Mover(_VECTORS)
    alignment = mover.align("cat dog zebra", "cat fish")
    index = Index.build(mover, ["cat", "dog"])
    changes = diff(_OLD, _NEW, mover)
    changed = next(change for change in changes.changes if change.kind == "changed")
    evaluation = evaluate(mover, *zip(*_PAIRS, strict=True))
    result = evaluation.results[0]
    return [
        (phrasemover, "Alignment PhrasemoverError PhrasemoverWarning methods transport"),
        (mover, "signature"),
        (mover.encode(["cat"])[0], "text problem"),
        (alignment, "distance similarity method signature flows terms source target plan skipped"),
        (alignment.flows[0], "source target mass cost word_cost structure_cost"),
        (alignment.source, "text units mass attention"),
        (alignment.source.units[0], "text start end phrase meaning"),
        (alignment.skipped[0], "text start end side reason"),
        (alignment.changes, "source target"),
        (alignment.changes.target[0], "text start end score edited"),
        (index, "problems mover signature"),
        (index.search("cat")[0], "id distance similarity text position extra approximate"),
        (changes, "distance counts signature changes in_order to_html"),
        (changed, "kind distance old new method_distance moved split merged reasons words"),
        (changed.old_place, "start end sentences paragraph"),
        (changed.reasons[0], "kind old new"),
        (duplicates(mover, ["cat", "kitty"]), "groups pairs pair_count problems threshold"),
        (evaluation, "pairs unscored baseline results"),
        (result, "method pearson spearman auc distances signature intervals versus_baseline"),
        (result.versus_baseline["spearman"], "value interval p_value"),
        (tune(mover, *zip(*_PAIRS, strict=True)), "report save"),
        (transport.solve([1], [1], [[0]]), "value plan potentials"),
        (transport.solve_fused([1], [1], [[0]], [[0]], [[0]], 0.5), "value plan"),
    ]
