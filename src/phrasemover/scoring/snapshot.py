"""An Engine as plain data, for an index's folder or for a worker in another process."""

import json
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from phrasemover.errors import PhrasemoverError
from phrasemover.lexicon import lexicon as lexicons
from phrasemover.lexicon.entries import Entries
from phrasemover.methods.builtin import check_heads
from phrasemover.methods.settings import Settings
from phrasemover.models.encoders.space import Centring, Fit, Space, Whitening
from phrasemover.models.load import Model, load_model
from phrasemover.models.static import StaticVectors
from phrasemover.parallel import thread_count
from phrasemover.scoring.engine import Engine
from phrasemover.scoring.transport_engine import short_name
from phrasemover.text.language import language

Bytes = NDArray[np.uint8]
Frozen = Mapping[str, Bytes]
"""The contents of some files, by name."""

FILES = (
    "engine.json", "lexicon.json", "model-keys.json", "model-rows.i8", "model-vectors.f4",
    "idf.i8", "whitening.f8", "centring.f4",
)  # fmt: skip

_NAMELESS = ("dict", "KeyedVectors")


def freeze(engine: Engine) -> dict[str, Bytes]:
    """All that a score depends on. A model is there by name, or whole if no name opens it."""
    model, space, fit = engine.model, engine.space, engine.fit
    entries, compounds = lexicons.parts(engine.lexicon)
    described = {
        "model": model.name,
        "fingerprint": model.fingerprint,
        "revision": model.revision,
        "precision": model.precision,
        "prefix": model.prefix,
        "judge": engine.judge if engine.settings.grading else True,
        "dimensions": model.dimensions,
        "settings": engine.settings.to_dict(),
        "lang": engine.lang,
        "units": engine.units,
        "special_tokens": engine.special_tokens,
        "layer": engine.layer,
        "compounds": compounds,
        "fit": fit and {"documents": fit.documents, "whitens": fit.whitening is not None},
    }
    frozen = {"engine.json": _json(described)}
    if entries:
        frozen["lexicon.json"] = _json([[e.name, e.phrases, e.meanings] for e in entries])
    if isinstance(model, StaticVectors) and model.name in _NAMELESS:
        frozen["model-keys.json"] = _json(list(model.keys))
        frozen["model-rows.i8"] = _bytes(model.rows, "<i8")
        frozen["model-vectors.f4"] = _bytes(model.vectors, "<f4")
    if fit and len(fit.tags):
        frozen["idf.i8"] = _bytes([fit.tags, fit.frequencies], "<i8")
    if isinstance(space, Whitening):
        frozen["whitening.f8"] = _bytes(np.vstack([space.mean, space.matrix]), "<f8")
    elif isinstance(space, Centring):
        frozen["centring.f4"] = _bytes(space.direction, "<f4")
    return frozen


def thaw(
    frozen: Frozen,
    model: object = None,
    threads: int | None = None,
    device: str | None = None,
    name: str | None = None,
) -> Engine:
    """The engine again. `model` says where its model is now; any other model is refused.

    `name` replaces the stored name or path, by which the model is loaded if none is given.

    Data that `freeze` did not make raises KeyError, TypeError or ValueError.
    """
    described = json.loads(frozen["engine.json"].tobytes())
    described["model"] = name or described["model"]
    language(described["lang"])
    loaded = _model(frozen, described, model, device)
    space = _space(frozen, loaded.dimensions)
    listed = json.loads(frozen["lexicon.json"].tobytes()) if "lexicon.json" in frozen else []
    fit = _fit(frozen, described["fit"], space)
    settings = Settings.from_dict(described["settings"])
    check_heads(loaded, settings.name, settings.heads)
    return Engine(
        model=loaded,
        settings=settings,
        lang=described["lang"],
        lexicon=lexicons.from_parts(map(_entries, listed), bool(described["compounds"])),
        units={"words": "words", "subwords": "subwords"}[described["units"]],
        special_tokens=bool(described["special_tokens"]),
        layer=range(loaded.depth)[described["layer"]] if loaded.depth else None,
        threads=thread_count(threads),
        fit=fit,
        judge=judge if isinstance(judge := described.get("judge", True), bool) else str(judge),
        stored_space=None if fit and fit.whitening else space,
    )


def check_same(stored: Engine, given: Engine) -> None:
    """Refuse an engine that asks for other scores than a stored one gives, and say where."""
    if name := stored.disagreement(given):
        own, other = stored.signature_parts[name], given.signature_parts[name]
        raise PhrasemoverError(
            f"the index was built with the {name} {own}, not {other}: "
            f"use that {name}, or build the index again"
        )


def _json(value: Any) -> Bytes:
    return np.frombuffer(json.dumps(value, default=str).encode(), np.uint8)


def _bytes(values: Any, dtype: str) -> Bytes:
    return np.ascontiguousarray(values, dtype).reshape(-1).view(np.uint8)


def _model(frozen: Frozen, described: Any, given: object, device: str | None) -> Model:
    name, fingerprint = str(described["model"]), str(described["fingerprint"])
    how = device, described.get("precision", "float32"), described.get("prefix", "")
    if given is not None:
        is_named = isinstance(given, str) and given == name
        model = load_model(given, *how, described.get("revision") if is_named else None)
    elif "model-keys.json" in frozen:
        keys = json.loads(frozen["model-keys.json"].tobytes())
        vectors = frozen["model-vectors.f4"].view("<f4").reshape(-1, described["dimensions"])
        rows = frozen["model-rows.i8"].view("<i8")
        if len(rows) != len(keys) or not 0 <= rows.min() <= rows.max() < len(vectors):
            raise ValueError("the model's keys do not match its vectors")
        model = StaticVectors(name, keys, vectors, rows, fingerprint=fingerprint)
    else:
        try:
            model = load_model(name, *how, described.get("revision"))
        except PhrasemoverError as error:
            raise PhrasemoverError(
                f"the index needs its model ({error}): if that has moved, give it with --model, "
                "or pass a Mover"
            ) from error
    if not model.has_fingerprint(fingerprint, download=model.name == name):
        revision = f" (revision {described['revision']})" if described.get("revision") else ""
        raise PhrasemoverError(
            f"the index was built with the model {short_name(name)}@{fingerprint}{revision}, not "
            f"{short_name(model.name)}@{model.fingerprint}: "
            "use that model, or build the index again"
        )
    return model


def _entries(listed: Any) -> Entries:
    name, phrases, meanings = listed
    senses = (joined.split("\t") for joined in meanings)
    return Entries.collect(str(name), zip(phrases, senses, strict=True))


def _space(frozen: Frozen, dimensions: int) -> Space | None:
    if "whitening.f8" in frozen:
        rows = _finite(frozen["whitening.f8"].view("<f8").reshape(dimensions + 1, dimensions))
        return Whitening(rows[0], rows[1:])
    if "centring.f4" in frozen:
        return Centring(_finite(frozen["centring.f4"].view("<f4").reshape(dimensions)))
    return None


def _finite(values: NDArray[Any]) -> NDArray[Any]:
    if not np.isfinite(values).all():
        raise ValueError("the whitening holds NaN or infinity")
    return values.copy()


def _fit(frozen: Frozen, described: Any, space: Space | None) -> Fit | None:
    if described is None:
        return None
    tags, frequencies = frozen.get("idf.i8", np.empty(0, np.uint8)).view("<i8").reshape(2, -1)
    documents = int(described["documents"])
    if not 0 <= frequencies.min(initial=0) <= frequencies.max(initial=0) <= documents < 2**63:
        raise ValueError("a word is in more documents than there are")
    whitening = space if described["whitens"] and isinstance(space, Whitening) else None
    return Fit(documents, tags, frequencies, whitening)
