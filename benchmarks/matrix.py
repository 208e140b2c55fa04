"""All distances between two sets of sentences, against a loop over gensim's wmdistance."""

import random
import re

import numpy as np
from common import fed_sentences, parser, report, seconds
from gensim.models import KeyedVectors

from phrasemover import Mover
from phrasemover.compat.gensim import wmdistance
from phrasemover.models.load import load_model


def unit_vectors(model: str, texts: list[list[str]]) -> KeyedVectors:
    """The texts' words at unit length, which is how gensim compares them."""
    source = load_model(model)
    words = sorted({word for text in texts for word in text if word in source.ranks})
    vectors = source.take(np.array([source.ranks[word] for word in words]))
    usable = vectors.any(axis=1)
    table = KeyedVectors(source.dimensions)
    table.add_vectors(np.array(words)[usable].tolist(), vectors[usable])
    table.unit_normalize_all()
    return table


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("model", help="static vectors, such as en_core_web_lg")
    arguments.add_argument("--size", type=int, default=2_000, help="rows, and columns")
    arguments.add_argument("--sample", type=int, default=4_000, help="pairs given to gensim")
    arguments.add_argument("--threads", type=int)
    given = arguments.parse_args()
    size = given.size
    texts = [re.findall(r"\w+", text.lower()) for text in fed_sentences(given.data, 2 * size)]
    rows, columns = texts[:size], texts[size:]
    table = unit_vectors(given.model, texts)
    draw = random.Random(0).randrange
    cells = [(draw(size), draw(size)) for _ in range(given.sample)]

    theirs = [table.wmdistance(rows[i], columns[j]) for i, j in cells]
    loop = seconds(lambda: [table.wmdistance(rows[i], columns[j]) for i, j in cells]) / len(cells)
    call = seconds(lambda: [wmdistance(table, rows[i], columns[j]) for i, j in cells]) / len(cells)
    report(f"gensim wmdistance, on {len(cells):,} of the pairs", f"{loop * 1e6:.0f} µs a pair")
    report("compat.gensim.wmdistance", f"{call * 1e6:.0f} µs a pair, {loop / call:.1f}×")

    mover = Mover(table, "wmd", threads=given.threads)
    mover.matrix(rows[:50], columns[:50])
    results = []
    whole = seconds(lambda: results.append(mover.matrix(rows, columns)), repeats=1)
    figure = f"{whole:.1f} s, {whole / size**2 * 1e6:.2f} µs a pair, {loop * size**2 / whole:.0f}×"
    report(f"Mover.matrix, {size:,} × {size:,} different texts", figure, "50×")
    ours = np.nan_to_num([results[0][cell] for cell in cells], nan=np.inf)
    finite = np.isfinite(theirs)
    report("largest difference from gensim", f"{np.abs(ours - theirs)[finite].max():.1e}")


if __name__ == "__main__":
    main()
