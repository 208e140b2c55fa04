"""A WordNet database as a lexicon of its expressions of two or more words.

All are phrases, but only idioms get meanings: replacing "dining table" would lose more than it
gains, and each meaning costs one more reading of the text.
"""

import re
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from phrasemover import limits
from phrasemover.errors import PhrasemoverError
from phrasemover.text.en import words as english
from phrasemover.text.en.function_words import FUNCTION_WORDS

_PARTS = ("noun", "verb", "adj", "adv")
_SPECIES_FILES = ("05", "20")  # "black cat" and "small white" are seldom the species
_SHORT_WORDS = 5
_LONGEST_WORDS = 8
_MARKER = re.compile(r"\([a-z]+\)$")
_ASIDE = re.compile(r"\([^()]*\)")
_ARTICLE = re.compile(r"^(an?|the|any) ")
_DETAIL = re.compile(
    r",| (?:that|who|whose|where|when|(?:(?:in|on|by|to|of|for) )?which"
    r"|used|made|designed|consisting|especially|usually) "
)


class _Synset(NamedTuple):
    lemmas: list[str]
    parents: list[str]
    definition: str
    is_species: bool


def main_file(path: Path) -> Path | None:
    """The file that stands for the database: its nouns, or NLTK's zip of the whole."""
    if path.is_dir():
        places = (path / folder / "data.noun" for folder in (".", "dict", "wordnet"))
        return next((place for place in places if place.is_file()), None)
    if path.suffix == ".zip" and zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            return path if any(n.endswith("data.noun") for n in archive.namelist()) else None
    return None


def read(path: Path) -> Iterator[tuple[str, list[str]]]:
    synsets = dict(_synsets(path))
    senses: defaultdict[str, list[_Synset]] = defaultdict(list)
    for synset in synsets.values():
        for lemma in synset.lemmas:
            if " " in lemma and _content([lemma]):
                senses[lemma].append(synset)
    for phrase, own in senses.items():
        # A name is not an idiom, and "take off" has too many senses to be worth trying.
        is_idiom = phrase.islower() and len(_content([phrase])) > 1
        if is_idiom and not any(_is_transparent(phrase, sense, synsets) for sense in own):
            yield phrase, [text for sense in own for text in _meanings(phrase, sense)]
        else:
            yield phrase, []


def _content(texts: Iterable[str]) -> set[str]:
    words = english.WORD.findall(" ".join(texts).lower())
    return {english.stem(word) for word in words if word not in FUNCTION_WORDS}


def _is_transparent(phrase: str, sense: _Synset, synsets: dict[str, _Synset]) -> bool:
    """Whether its definition, synonyms and kind use all its words in their own senses."""
    kinds = (lemma for key in sense.parents if key in synsets for lemma in synsets[key].lemmas)
    synonyms = (lemma for lemma in sense.lemmas if lemma != phrase)
    return _content([phrase]) <= _content([sense.definition, *synonyms, *kinds])


def _meanings(phrase: str, sense: _Synset) -> list[str]:
    """The first synonym, and the core of the definition if it is short enough to stand in."""
    if sense.is_species:
        return []
    letters = re.sub("[ -]", "", phrase)
    synonym = [lemma for lemma in sense.lemmas if re.sub("[ -]", "", lemma.lower()) != letters][:1]
    core = _DETAIL.split(sense.definition)[0]
    if len(_content([core])) < 2:  # "someone", of "someone who ..."
        core = sense.definition
    fits = len(core.split()) <= (_SHORT_WORDS if synonym else _LONGEST_WORDS)
    return [*synonym, core] if fits else synonym


def _synsets(path: Path) -> Iterator[tuple[str, _Synset]]:
    for part in _PARTS:
        name = f"data.{part}"
        for number, line in enumerate(_file(path, name).split("\n"), 1):
            if not line.strip() or line.startswith(" "):  # the licence is indented
                continue
            try:
                yield part[0] + line[:8], _synset(line)
            except (ValueError, IndexError) as error:
                raise PhrasemoverError(f"{path}, {name}, line {number}: not a synset") from error


def _file(path: Path, name: str) -> str:
    main = main_file(path)
    assert main is not None
    try:
        if main != path:
            return main.with_name(name).read_text("utf-8", "replace")
        with zipfile.ZipFile(path) as archive:
            member = next(info for info in archive.infolist() if info.filename.endswith(name))
            if member.file_size > limits.LOADED_BYTES:
                raise PhrasemoverError(f"{path}: {name} is too large for a WordNet file")
            return archive.read(member).decode("utf-8", "replace")
    except (FileNotFoundError, StopIteration, zipfile.BadZipFile) as error:
        raise PhrasemoverError(f"{path}: the WordNet file {name} is missing or damaged") from error


def _synset(line: str) -> _Synset:
    """offset file part count (lemma id)* count (pointer offset part words)* | gloss; examples"""
    columns, _, gloss = line.partition("|")
    fields = columns.split()
    end = 4 + 2 * int(fields[3], 16)
    lemmas = [_MARKER.sub("", lemma).replace("_", " ") for lemma in fields[4:end:2]]
    pointers = range(end + 1, end + 1 + 4 * int(fields[end]), 4)
    parents = [fields[at + 2] + fields[at + 1] for at in pointers if fields[at] == "@"]
    definition = " ".join(re.split('[;:"]', _ASIDE.sub("", gloss))[0].split())
    return _Synset(lemmas, parents, _ARTICLE.sub("", definition), fields[1] in _SPECIES_FILES)
