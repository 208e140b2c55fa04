"""What earlier releases stored, turned into today's formats. No other module knows the old ones.

    indexes 1 and 2        `upgrade_index`
    method files 1 and 2   `upgrade_method`
    pickles                `serve_old_pickles`, `index_state`, `neighbors_state`, `alignment_state`

Lexicon files have not changed, and neither has the pickle of a `WmdSimilarity`. Everything here
takes and gives plain data, so that it holds however the rest of the package is arranged.
"""

import hashlib
import importlib
import json
import sys
import threading
import weakref
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any, NamedTuple

_PAPERS_METHODS = ("wmd", "wrd", "mwmd", "gw", "fgw", "wsmd")
_NAMED_METHODS = ("wmd", "wrd", "mwmd", "cosine", "order")
_BUILT_IN_CLAIMS = ((0.3711, 0.08391), (0.3514, 0.07758))
"""The weights of words and of values by which `claim` for English and for Japanese is known."""
_JAPANESE_CURVE = (0.412, 1.51)
_BUILT_IN_LEXICONS = {"5a106732de82": "finance"}


class UpgradedIndex(NamedTuple):
    files: dict[str, bytes]
    """Today's contents of the files that differ; nothing for one that is gone."""
    method: str | None
    """The built-in method that today's weights are to be taken from, if the index used one."""
    built_in_lexicons: Mapping[str, str]
    """By digest, the names of the lexicons that came with the release, and have grown since."""
    keeps_arrays: bool
    """Whether today's code would encode the texts to the very same arrays."""


def upgrade_index(read: Callable[[str], bytes]) -> UpgradedIndex:
    """`read` gives a file of an index of version 1 or 2 by name, or nothing if it has none."""
    described = json.loads(read("engine.json"))
    # The first release read some models wrongly: without their prompt, lower case or pooling.
    was_misread = "precision" not in described and described["layer"] is not None
    first_defaults = {"revision": None, "precision": "float32", "prefix": None, "judge": True}
    settings = _upgraded_settings(described["settings"])
    method = _built_in_method(settings, described["lang"], described["layer"] is not None)
    described = first_defaults | described | {"settings": settings}
    if described["layer"] is None and described["judge"] is True:
        described["judge"] = False  # Static vectors no longer bring a judge unasked.
    if later_names := read("model-names.txt").splitlines():
        described["model"] = json.loads(later_names[-1])
    files = {"engine.json": json.dumps(described).encode(), "model-names.txt": b""}
    if documents := read("documents.txt"):
        files["documents.txt"] = b"".join(map(_upgraded_document, documents.splitlines()))
    is_unchanged = settings["name"] in _PAPERS_METHODS and not read("lexicon.json")
    return UpgradedIndex(files, method, _BUILT_IN_LEXICONS, is_unchanged and not was_misread)


def _upgraded_settings(stored: Mapping[str, Any]) -> dict[str, Any]:
    """Methods had revisions, of which the first compared figures without their scale words."""
    settings = {name: value for name, value in stored.items() if name != "revision"}
    if settings.get("grading"):
        settings["grading"] = _upgraded_grading(settings["grading"])
    if weight := settings.pop("numbers", 0.0):
        settings["quantities"] = weight
    return settings


def _upgraded_grading(grading: Mapping[str, Any]) -> dict[str, Any]:
    """Today's prices for the judge's doubts. `tune` never fitted these, but copied a language's."""
    lang = "ja" if tuple(grading["curve"]) == _JAPANESE_CURVE else "en"
    built_in = json.loads((Path(__file__).parent / "data" / f"claim-{lang}.json").read_bytes())
    fields = built_in["method"]["grading"].items()
    return {name: tuple(value) if isinstance(value, list) else value for name, value in fields}


def _built_in_method(settings: Mapping[str, Any], lang: str, contextual: bool) -> str | None:
    name = str(settings["name"])
    if name == "claim":
        is_tuned = (settings["words"], settings.get("values")) not in _BUILT_IN_CLAIMS
        return None if settings.get("learned") and is_tuned else name
    if name == "meaning":
        usual = 0.5 if not contextual else 0.7 if lang == "en" else 0.1, 0.2, "shown"
        chosen = settings.get("sentence"), settings.get("quantities"), settings["phrases"]
        return name if chosen == usual else None
    return name if name in _NAMED_METHODS else None


def _upgraded_document(line: bytes) -> bytes:
    """A digest used to end in the stated encoding, and a reason to hold a file's whole path."""
    document = json.loads(line.decode("utf-8", "surrogatepass"))
    if encoding := document.get("digest", "")[64:]:
        document |= {"digest": document["digest"][:64], "encoding": encoding}
    if document.get("reason"):
        document["reason"] = f"{document['id']} could not be read"
    return json.dumps(document, ensure_ascii=False).encode("utf-8", "surrogatepass") + b"\n"


def upgrade_method(content: dict[str, Any]) -> dict[str, Any]:
    """The JSON of a method file as version 3. That of any other version is returned as it is."""
    if content["version"] not in (1, 2):
        return content
    return content | {"version": 3, "method": _upgraded_settings(content["method"])}


def had_fingerprint(folder: Any, stored: str, download: bool) -> bool:
    """Whether the first release knew the model in a `ModelFolder` by this fingerprint.

    It hashed the pooling file and samples of one file of weights, the ONNX one if there was one.
    With `download`, those are fetched from the hub if nothing at hand matches.
    """
    if stored in _first_fingerprints(folder):
        return True
    if not (download and folder.files.revision):
        return False
    folder.files.fetch("1_Pooling/config.json")
    if stored not in _first_fingerprints(folder):
        folder.weights(["onnx"])
    return stored in _first_fingerprints(folder)


def _first_fingerprints(folder: Any) -> Iterator[str]:
    poolings: list[Any] = [{}]  # the file may have been missing from the hub's cache
    if (path := folder.files.root / "1_Pooling/config.json").is_file():
        poolings.append(json.loads(path.read_bytes()))
    for weights in folder.weights_at_hand(["onnx", "safetensors", "pickle"]):
        size, samples = weights.path.stat().st_size, []
        with weights.path.open("rb") as file:
            for offset in range(0, size, max(size // 256, 4_096)):
                file.seek(offset)
                samples.append(file.read(4_096))
        for pooling in poolings:
            yield hashlib.sha256(str(pooling).encode() + b"".join(samples)).hexdigest()[:12]


# A pickle names the module of each object in it, and `pickle.load` looks that up in `sys.modules`.
# An old pickle of an Index holds the whole machinery of its release. While one is being read, each
# of the modules below is replaced by one whose classes only record what they are given.

_MACHINERY = """methods.builtin methods.claim methods.files methods.grading methods.learned
    methods.settings methods.terms.numbers methods.terms.quantities methods.terms.sentence
    methods.terms.values models.encoders.contextual models.encoders.points models.encoders.space
    models.encoders.static models.folder models.hub models.static models.transformer
    scoring.engine search.store.arrays search.store.folder search.store.layout text.english
    text.japanese text.language text.matcher text.reading transport.learned"""
_MOVED = {"Lexicon": "phrasemover.lexicon.lexicon", "Entries": "phrasemover.lexicon.entries"}
_MOVED |= dict.fromkeys(("ScoredWord", "WordChanges"), "phrasemover.results.units")
_unpickling = threading.RLock()
_displaced: dict[str, ModuleType | None] = {}


class _Recorded:
    """Stands for an object of an earlier release. Its state becomes its attributes."""

    arguments: tuple[Any, ...]
    entries: dict[Any, Any]

    def __new__(cls, *arguments: Any) -> Any:
        if cls.__name__ == "Engine":  # One pickle may hold several indexes.
            _displace_machinery()
        recorded = super().__new__(cls)
        recorded.arguments, recorded.entries = arguments, {}
        return recorded

    def __setitem__(self, key: Any, value: Any) -> None:
        self.entries[key] = value


class _OldModule(ModuleType):
    """Other threads still get the names of the module that it displaces."""

    def __init__(self, name: str, displaced: ModuleType | None = None) -> None:
        super().__init__(name)
        self._displaced, self._thread = displaced, threading.get_ident()

    def __getattr__(self, name: str) -> Any:
        if self._displaced and (name.startswith("__") or self._thread != threading.get_ident()):
            return getattr(self._displaced, name)
        if name.startswith("__"):
            raise AttributeError(name)
        if name in _MOVED:
            return getattr(importlib.import_module(_MOVED[name]), name)
        if (self.__name__, name) == ("phrasemover.search.contents", "Contents"):
            return _start_old_index()
        return type(name, (_Recorded,), {})


def serve_old_pickles() -> None:
    """Let `pickle.load` find the modules that old pickles name first, and that are gone."""
    for name in ("results.changes", "search.contents", "text.entries", "text.lexicon"):
        sys.modules.setdefault(f"phrasemover.{name}", _OldModule(f"phrasemover.{name}"))


def _start_old_index() -> Callable[..., _Recorded]:
    """Gives what the pickle will call once it has read the index's engine and arrays."""

    def finish(*arguments: Any) -> _Recorded:
        _restore_machinery()
        return _Recorded(*arguments)

    weakref.finalize(finish, _restore_machinery)  # in case the pickle is cut short
    _displace_machinery()
    return finish


def _displace_machinery() -> None:
    with _unpickling:
        for name in () if _displaced else (f"phrasemover.{m}" for m in _MACHINERY.split()):
            _displaced[name] = sys.modules.get(name)
            sys.modules[name] = _OldModule(name, _displaced[name])


def _restore_machinery() -> None:
    with _unpickling:
        while _displaced:
            name, module = _displaced.popitem()
            if module:
                sys.modules[name] = module
            else:
                del sys.modules[name]


def index_state(state: dict[str, Any]) -> dict[str, Any]:
    """The state of a pickled Index. An old one becomes the files of an index of version 2."""
    if "contents" not in state:
        return state
    engine, store = state["contents"].arguments
    files = {name: array.arguments[1].tobytes() for name, array in store.entries.items()}
    fingerprint = json.loads(files.get("engine.json") or "{}").get("fingerprint")
    files.pop("model-names.txt", None)
    files |= _engine_files(engine, fingerprint)
    judge = None if engine.judge is True else engine.judge
    rest = {"vectors": {}, "threads": engine.threads, "judge": judge, "by_coverage": True}
    return {"version": 2, "files": files} | rest


def _engine_files(engine: Any, fingerprint: str | None) -> dict[str, bytes]:
    model, fit, lexicon, files = engine.model, engine.fit, engine.lexicon, {}
    if model.arguments:
        folder, _, precision, prefix, _ = model.arguments
        name = folder.files.name
        revision = folder.files.root.name if hasattr(folder.files, "repository") else None
    else:
        name, revision, precision, prefix = model.name, None, "float32", ""
        files["model-keys.json"] = json.dumps(list(model.keys), default=str).encode()
        files["model-rows.i8"] = model.rows.astype("<i8").tobytes()
        files["model-vectors.f4"] = model.vectors.astype("<f4").tobytes()
    settings = {name: _plain(value) for name, value in _plain(engine.settings).items()}
    keys = {"SentenceGap": "sentence", "Numbers": "numbers", "Quantities": "quantities"}
    for term in settings.pop("terms"):
        settings[keys.get(type(term).__name__, "values")] = term.weight
    described = {
        **{"model": name, "fingerprint": fingerprint, "revision": revision, "judge": engine.judge},
        **{"precision": precision, "prefix": prefix, "dimensions": vars(model).get("dimensions")},
        **{name: getattr(engine, name) for name in ("lang", "units", "special_tokens", "layer")},
        "settings": {"sentence": 0.0} | settings,
        "compounds": lexicon._compounds,
        "fit": fit and {"documents": fit.documents, "whitens": fit.whitening is not None},
    }
    files["engine.json"] = json.dumps(described).encode()
    if listed := [[part.name, part.phrases, part.meanings] for part in lexicon._parts]:
        files["lexicon.json"] = json.dumps(listed).encode()
    if fit:
        files["idf.i8"] = b"".join(a.astype("<i8").tobytes() for a in (fit.tags, fit.frequencies))
    if fit and fit.whitening:
        rows = fit.whitening.mean, fit.whitening.matrix
        files["whitening.f8"] = b"".join(array.astype("<f8").tobytes() for array in rows)
    return files


def _plain(value: Any) -> Any:
    """The fields of a dataclass of the release, without what it had cached."""
    if not hasattr(value, "__dict__"):
        return value
    cached = "arguments", "entries", "digest", "mass_network", "cost_network"
    return {name: field for name, field in vars(value).items() if name not in cached}


def alignment_state(state: dict[str, Any]) -> dict[str, Any]:
    """The state of a pickled Alignment. An old one lacks its `changes`, unless they were read."""
    if "changes" in state:
        return state
    scoring = importlib.import_module("phrasemover.scoring.word_changes")
    return state | {"changes": scoring.word_changes(SimpleNamespace(**state))}


def neighbors_state(state: dict[str, Any]) -> dict[str, Any]:
    """The state of a pickled NeighborsTransformer. Today's has a version, and older ones none."""
    if state.pop("version", None):
        return state
    state = {"precision": "float32", "prefix": None, "judge": None, "_options": {}} | state
    if arguments := state.get("_arguments"):
        state["_arguments"] = tuple(map(_with_upgraded_grading, arguments))
    return state | {"method": _with_upgraded_grading(state["method"])}


def _with_upgraded_grading(tuned: Any) -> Any:
    """Anything but a tuned `claim` is returned as it is."""
    if not (grading := getattr(getattr(tuned, "method", None), "grading", None)):
        return tuned
    grading = type(grading)(**_upgraded_grading(vars(grading)))
    return replace(tuned, method=replace(tuned.method, grading=grading))
