"""The inputs whose results are pinned, and the calls that produce those results.

`record.py` runs them under the release, and the tests run them under the present code, so
everything here uses only the interface that was released.
"""

import json
from functools import cache
from pathlib import Path

from phrasemover import Lexicon, Mover, evaluate, methods

HERE = Path(__file__).parent
SAMPLES = HERE.parent / "samples"
TUNED = SAMPLES / "method-v1-minilm.json"
NEIGHBOURS = SAMPLES / "neighbors-v1.pickle"

METHODS = ["meaning", "order", "wmd", "wrd", "mwmd", "cosine", "gw", "fgw", "wsmd"]
METHOD_OBJECTS = {
    "Meaning(0.2, 0.5, True)": methods.Meaning(0.2, 0.5, True),
    "FGW(0.5, [4], [7])": methods.FGW(0.5, [4], [7]),
    "WSMD('wrd', 0.3)": methods.WSMD("wrd", 0.3, [2], [0, 1]),
}
PAIRS = {
    "en": [
        ("Margins widened to 12.5% in 2023.", "Margins narrowed to 9% in 2023."),
        ("The lender sued the builder.", "The builder sued the lender."),
        ("The shipyard went belly up.", "The shipyard couldn't pay its 3 creditors."),
        ("We opened 14 shops.", "Fog closed the airport."),
    ],
    "ja": [
        ("営業利益率は１２％に上昇した。", "営業利益率は9%に低下した。"),
        ("銀行が建設会社を訴えた。", "建設会社が銀行を訴えた。"),
        ("卵を一つのかごに盛るな。", "投資先は3つに分けよう。"),
        ("店を14軒開いた。", "霧で空港が閉鎖された。"),
    ],
}

_VECTORS = {
    "bank": (3, 1, 0),
    "fund": (2, 2, 1),
    "rates": (0, 3, 1),
    "rose": (1, 0, 3),
    "fell": (-1, 1, 2),
    "the": (1, 1, 1),
}
_FIT_ON = ["the bank rose", "the fund fell", "the rates rose", "bank rates", "the fund"]

# For each stored index: the arguments of its Mover, the flags that say the same, its texts, the
# text that is added after loading, and the query.
INDEXES = {
    "transformer": {
        "mover": {"method": "wrd"},
        "flags": ["--method", "wrd", "--model", "Xenova/all-MiniLM-L6-v2", "--lang", "en"],
        "texts": ["Orders rose 4%.", "Fog lifted.", ""],
        "added": "Bookings grew 4%.",
        "query": "Orders grew 7%.",
    },
    "quantities": {
        "mover": {},
        "flags": ["--method", "meaning"],
        "texts": ["Debt is $1.2 billion.", "Debt is $1,200 million.", "Debt is $1.2 million."],
        "added": "Cash is $1,200 million.",
        "query": "We owe $1.2 billion.",
    },
    "japanese": {
        "mover": {"lang": "ja", "lexicon": Lexicon({"卵を一つのかごに盛るな": "分散して投資せよ"})},
        "flags": ["--lang", "ja", "--method", "meaning"],
        "texts": ["負債は3億円", "負債は3万円"],
        "added": "現金は30,000万円",
        "query": "借入金は3億円",
    },
    "structure": {
        "mover": {"method": methods.FGW(0.9, [4], [7])},
        "flags": [],
        "texts": ["banks sue funds", "funds sue banks"],
        "added": "lenders sue funds",
        "query": "banks sue investors",
    },
    "order": {
        "mover": {"method": "order"},
        "flags": ["--method", "order"],
        "texts": ["banks owe 2 million", "funds owe banks"],
        "added": "banks owe 2,000 thousand",
        "query": "banks owe funds 2 billion",
    },
    "lexicon": {
        "mover": {"lexicon": "finance"},
        "flags": ["--lexicon", "finance"],
        "texts": ["It went belly up.", "A headwind."],
        "added": "A bear market.",
        "query": "It failed in a bear market.",
    },
    "fitted": {
        "mover": {"model": _VECTORS, "method": "wrd"},
        "fit": _FIT_ON,
        "flags": ["--method", "wrd"],
        "texts": _FIT_ON[:4],
        "added": "the rates fell",
        "query": "bank rates fell",
    },
}


def recorded(name):
    return json.loads((HERE / f"{name}.json").read_text("utf-8"))


def index_folder(kind):
    return SAMPLES / f"index-v1-{kind}"


@cache
def index_mover(kind):
    case = INDEXES[kind]
    mover = Mover(**case["mover"])
    return mover.fit(case["fit"]) if "fit" in case else mover


def hits(index, kind):
    return [[hit.id, hit.distance] for hit in index.search(INDEXES[kind]["query"])]


def scores(mover, lang, more_methods=()):
    """The distances of the pairs by method. `evaluate` runs them all on one loaded model."""
    xs, ys = zip(*PAIRS[lang], strict=True)
    others = [METHOD_OBJECTS.get(name, name) for name in more_methods]
    results = evaluate(mover, xs, ys, range(len(xs)), methods=others).results
    return [result.distances.tolist() for result in results]


def all_scores(lang):
    names = [*METHODS, *METHOD_OBJECTS]
    plain = index_mover("japanese" if lang == "ja" else "quantities")
    found = dict(zip(names, scores(plain, lang, names[1:]), strict=True))
    if lang == "ja":  # its one Mover has a lexicon already, since that model is slow to load
        return found
    names = ["meaning with finance", "mwmd with finance"]
    return found | dict(zip(names, scores(index_mover("lexicon"), lang, ["mwmd"]), strict=True))
