"""How the time of `duplicates` grows with the number of letters that differ in a reference code.

The vectors are made up. If a code has no vector the letters are encoded alike; if it has one,
every letter is different, as under a transformer.
"""

import time

import numpy as np
from common import report

from phrasemover import Mover, duplicates

LETTER = (
    "thank you for your letter about the account with reference {} we have passed it to the team "
    "that looks after deposits and they will write to you within ten working days if you do not "
    "hear from them please call the branch where you opened the account and ask for the manager"
)
COUNTS = 2_750, 11_000


def main() -> None:
    rng = np.random.default_rng(0)
    codes = ["zq" + "".join(chr(97 + int(d)) for d in f"{n:05}") for n in range(max(COUNTS))]
    letters = [LETTER.format(code) for code in codes]
    for kind, known in (("unknown", []), ("known", codes)):
        words = dict.fromkeys([*LETTER.split(), *known])
        mover = Mover({word: rng.normal(size=100) for word in words}, "wrd", threads=1)
        duplicates(mover, letters[:300])
        times = []
        for count in COUNTS:
            start = time.process_time()
            groups = duplicates(mover, letters[:count]).groups
            times.append(time.process_time() - start)
            assert [len(group) for group in groups] == [count]
        report(
            f"{COUNTS[0]:,} and {COUNTS[1]:,} letters with {kind} codes",
            f"{times[0]:.1f} s and {times[1]:.1f} s: {times[1] / times[0]:.1f}×",
            "about 4×; 16× is quadratic",
        )


if __name__ == "__main__":
    main()
