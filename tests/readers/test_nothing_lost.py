"""Seeded properties of every format but PDF: no change is silent, and no file crashes a reader."""

import copy
import io
import random
import zipfile

import numpy as np
import pytest
from documents import WRITERS, read_saved, zipped

from phrasemover import Mover, PhrasemoverError, diff

NOUNS = "rent deposit licence vessel cargo permit royalty tenant lender turbine quarry patent"
NOUNS = NOUNS.split()


def made_up(rng):
    def sentence():
        first, second, third = rng.sample(NOUNS, 3)
        limit = f"{rng.choice('≤≥')} {rng.randint(2, 999)}"
        return f"The {first} of the {second} is {limit} dollars for each {third}."

    content = []
    for title, other in zip(rng.sample(NOUNS, 2), rng.sample(NOUNS, 2), strict=True):
        rows = [[noun, *(str(rng.randint(2, 999)) for _ in "ab")] for noun in rng.sample(NOUNS, 3)]
        content += [("heading", f"Terms for {title} and {other}"), ("paragraph", sentence())]
        content += [("paragraph", str(rng.randint(2, 999))), ("item", sentence())]
        content += [("table", [["Charge", "Buyer", "Seller"], *rows]), ("aside", sentence())]
    return content


def altered(text, rng):
    """The text with one other noun, figure or sign."""
    words = text.split(" ")
    places = [i for i, word in enumerate(words) if word in (*NOUNS, *"≤≥") or word.isdigit()]
    word = words[place := rng.choice(places)]
    if word.isdigit():
        words[place] = rng.choice([f"-{word}", str(int(word) + 1), word + "0"])
    else:
        words[place] = {"≤": "≥", "≥": "≤"}.get(word, "warehouse")
    return " ".join(words)


def with_one_change(content, rng):
    """The content before and after. In a table, a value may also move into an empty cell."""
    old, new = copy.deepcopy(content), copy.deepcopy(content)
    kind, text = new[place := rng.randrange(len(new))]
    if kind != "table":
        new[place] = kind, altered(text, rng)
    elif (column := rng.randrange(4)) < 3:
        text[2][column] = altered(text[2][column], rng)
    else:
        old[place][1][2][2] = ""
        text[2][1:] = "", text[2][1]
    return old, new


@pytest.fixture(scope="module")
def mover():
    rng = np.random.default_rng(0)
    return Mover({word: rng.normal(size=16) for word in [*NOUNS, "warehouse"]}, "meaning")


@pytest.mark.parametrize("name", WRITERS)
def test_one_changed_word_figure_or_sign_is_a_change_of_substance(name, mover, tmp_path):
    for seed in range(25):
        rng = random.Random(f"{name} {seed}")
        old, new = with_one_change(made_up(rng), rng)
        documents = (read_saved(tmp_path, WRITERS[name](side), name) for side in (old, new))
        result = diff(*documents, mover)
        assert result.changes or result.table_changes, [
            a for a in zip(old, new, strict=True) if a[0] != a[1]
        ]


PIECES = [
    *"<>&\"'|/\\-#\n\t\f0（。",
    "<td colspan=9 rowspan=3>",
    "</table>",
    "<table>",
    "<tr>",
    "  ",
]
PIECES += ["<style>a:b{", "<li>", "<sup>", "<w:p>", "<DOCUMENT>", "<PAGE>", "[^1]", "1,234", "..."]


def damaged(text, rng):
    for _ in range(rng.randint(1, 8)):
        start = rng.randrange(len(text))
        other = rng.randrange(len(text))
        filler = rng.choice([rng.choice(PIECES), "", text[other : other + 40]])
        text = text[:start] + filler + text[start + rng.choice([0, 1, 20]) :]
    return text


@pytest.mark.parametrize("name", WRITERS)
def test_a_damaged_file_is_read_or_refused_for_a_cause_in_the_file(name, tmp_path):
    for seed in range(40):
        rng = random.Random(f"{name} {seed}")
        data = WRITERS[name](made_up(rng))
        if isinstance(data, str):
            data = damaged(data, rng)
        elif name == "a.csv":
            data = damaged(data.decode("utf-16"), rng).encode("utf-16")
        else:
            archive = zipfile.ZipFile(io.BytesIO(data))
            files = {entry: archive.read(entry).decode() for entry in archive.namelist()}
            first = next(iter(files))
            data = zipped(files | {first: damaged(files[first], rng)})
        try:
            read_saved(tmp_path, data, name)
        except PhrasemoverError as error:
            assert "\n" not in str(error)
            slips = (LookupError, TypeError, AttributeError, AssertionError, StopIteration)
            assert not isinstance(error.__cause__, slips), seed
            assert type(error.__cause__) is not ValueError, seed
