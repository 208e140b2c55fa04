"""An Engine as plain data, for an index's folder or for a worker in another process."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from phrasemover.errors import PhrasemoverError
from phrasemover.lexicon import lexicon as lexicons
from phrasemover.lexicon.entries import Entries
from phrasemover.methods.builtin import Method, check_heads
from phrasemover.methods.files import BY_NAME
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


@dataclass(frozen=True)
class StoredMethod(Method):
    """A method of which only the settings were stored, and not the request that gave them."""

    settings: Settings

    def _settings(self, model: Model, lang: str) -> Settings:
        check_heads(model, self.settings.name, self.settings.heads)
        return self.settings


def method_of(engine: Engine) -> str | Method:
    """What gives a stored engine's settings: a method's name, if they are its usual ones."""
    name = engine.settings.name
    is_usual = name in BY_NAME and engine.with_method(name).settings == engine.settings
    return name if is_usual else StoredMethod(engine.settings)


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
        "judge": engine.judge if engine.settings.grading else model.contextual,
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
    if model.name in _NAMELESS:
        frozen |= vector_files(model)
    if fit and len(fit.tags):
        frozen["idf.i8"] = _bytes([fit.tags, fit.frequencies], "<i8")
    if isinstance(space, Whitening):
        frozen["whitening.f8"] = _bytes(np.vstack([space.mean, space.matrix]), "<f8")
    elif isinstance(space, Centring):
        frozen["centring.f4"] = _bytes(space.direction, "<f4")
    return frozen


def vector_files(model: Model) -> dict[str, Bytes]:
    """A table of static vectors, whole. A transformer is only ever stored by its name."""
    if not isinstance(model, StaticVectors):
        return {}
    return {
        "model-keys.json": _json(list(model.keys)),
        "model-rows.i8": _bytes(model.rows, "<i8"),
        "model-vectors.f4": _bytes(model.vectors, "<f4"),
    }


def renamed(description: bytes, model: Model) -> dict[str, Bytes]:
    """A stored engine.json with the model's present name, if that is new and can open it."""
    described = json.loads(description)
    if model.name in (described["model"], *_NAMELESS) or described["model"] in _NAMELESS:
        return {}
    return {"engine.json": _json(described | {"model": model.name})}


def thaw(
    frozen: Frozen, model: object = None, threads: int | None = None, device: str | None = None
) -> Engine:
    """The engine again. `model` says where its model is now; any other model is refused.

    Data that `freeze` did not make raises KeyError, TypeError or ValueError.
    """
    described = json.loads(frozen["engine.json"].tobytes())
    language(described["lang"])
    loaded = _model(frozen, described, model, device)
    space = _space(frozen, loaded.dimensions)
    listed = json.loads(frozen["lexicon.json"].tobytes()) if "lexicon.json" in frozen else []
    fit = _fit(frozen, described["fit"], space)
    settings = Settings.from_dict(described["settings"])
    check_heads(loaded, settings.name, settings.heads)
    entries, compounds = list(map(_entries, listed)), bool(described["compounds"])
    given = [part for part in entries if part.name != "built-in"]
    return Engine(
        model=loaded,
        settings=settings,
        lang=described["lang"],
        lexicon=lexicons.from_parts(entries, compounds),
        given_lexicon=lexicons.from_parts(given, compounds) if given != entries else None,
        built_in_phrases=given != entries or settings.name != "claim",
        units={"words": "words", "subwords": "subwords"}[described["units"]],
        special_tokens=bool(described["special_tokens"]),
        layer=range(loaded.depth)[described["layer"]] if loaded.depth else None,
        threads=thread_count(threads),
        fit=fit,
        judge=judge if isinstance(judge := described["judge"], bool) else str(judge),
        stored_space=None if fit and fit.whitening else space,
    )


def check_same(stored: Engine, given: Engine) -> None:
    """Refuse an engine that asks for other scores than a stored one gives, and say where."""
    if name := stored.disagreement(given):
        raise refusal(name, stored.signature_parts[name], given.signature_parts[name])


def refusal(option: str, stored: object, given: object) -> PhrasemoverError:
    return PhrasemoverError(
        f"the index was built with the {option} {stored}, not {given}: "
        f"use that {option}, or build the index again"
    )


def _json(value: Any) -> Bytes:
    return np.frombuffer(json.dumps(value, default=str).encode(), np.uint8)


def _bytes(values: Any, dtype: str) -> Bytes:
    return np.ascontiguousarray(values, dtype).reshape(-1).view(np.uint8)


def _model(frozen: Frozen, described: Any, given: object, device: str | None) -> Model:
    """The fingerprint is None in a pickle that did not hold one."""
    name, fingerprint = str(described["model"]), described["fingerprint"]
    how = device, described["precision"], described["prefix"]
    if given is not None:
        is_named = isinstance(given, str) and given == name
        model = load_model(given, *how, described["revision"] if is_named else None)
    elif "model-keys.json" in frozen:
        keys = json.loads(frozen["model-keys.json"].tobytes())
        vectors = frozen["model-vectors.f4"].view("<f4").reshape(-1, described["dimensions"])
        rows = frozen["model-rows.i8"].view("<i8")
        if len(rows) != len(keys) or not 0 <= rows.min() <= rows.max() < len(vectors):
            raise ValueError("the model's keys do not match its vectors")
        model = StaticVectors(name, keys, vectors, rows, fingerprint=fingerprint)
    else:
        try:
            model = load_model(name, *how, described["revision"])
        except PhrasemoverError as error:
            raise PhrasemoverError(
                f"the index needs its model ({error}): if that has moved, give it with --model, "
                "or pass a Mover"
            ) from error
    if model.precision != described["precision"]:
        raise refusal("precision", described["precision"], model.precision)
    if fingerprint is not None and not model.has_fingerprint(
        fingerprint, download=model.name == name
    ):
        revision = f" (revision {described['revision']})" if described["revision"] else ""
        stored = f"{short_name(name)}@{fingerprint}{revision}"
        raise refusal("model", stored, f"{short_name(model.name)}@{model.fingerprint}")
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
