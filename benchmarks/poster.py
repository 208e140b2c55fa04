"""The five cells of the attention-FGW poster on STS-B test, beside the poster's own."""

from common import parser, stsb
from scipy.stats import pearsonr

from phrasemover import Mover, methods

HEADS = [0, 1, 4, 5, 6, 7, 8, 9, 11]
CELLS = [
    ("WMD", methods.WMD(), 42.78),
    ("GW, mean attention", methods.GW([0], HEADS, "attention"), 10.97),
    ("GW, mean distance", methods.GW([0], HEADS, "distances"), 14.50),
    ("FGW, mean attention", methods.FGW(0.99, [0], HEADS, "attention"), 42.93),
    ("FGW, mean distance", methods.FGW(0.99, [0], HEADS, "distances"), 43.48),
]


def main():
    xs, ys, labels = stsb(parser(__doc__).parse_args().data, "test")
    print(f"{'Pearson':<22}{'here':>8}{'poster':>8}")
    for name, method, published in CELLS:
        mover = Mover(
            "google-bert/bert-base-uncased", method, units="subwords", special_tokens=True
        )
        figure = 100 * pearsonr(-mover.paired(xs, ys), labels).statistic
        print(f"{name:<22}{figure:>8.2f}{published:>8.2f}", flush=True)
    print(
        "GW has only local optima, so its cells depend on the solver. Attention is not symmetric;\n"
        "a gradient that takes it to be stops at other plans, and gives about the poster's cells."
    )


if __name__ == "__main__":
    main()
