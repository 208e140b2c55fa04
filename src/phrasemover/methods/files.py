"""Tuned methods and their files, and what a user's `method` argument stands for."""

import json
import math
import os
import re
from dataclasses import asdict, dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

from phrasemover import migrate
from phrasemover.errors import PhrasemoverError, warn
from phrasemover.io import write_text
from phrasemover.methods import builtin as methods
from phrasemover.methods.claim import Claim, WeightedClaim
from phrasemover.methods.grading import Grading
from phrasemover.methods.learned import LearnedTransport
from phrasemover.methods.settings import Settings, check_range, part_from_dict, weighted_terms
from phrasemover.models.backend import Head
from phrasemover.models.load import CHECKPOINT_OF_EXPORT, DEFAULT_MODELS, Model
from phrasemover.transport.disorder import POSITION_TERMS

FORMAT = "phrasemover method"
VERSION = 3
COST_TERMS = ("words", "sentence", "numbers")

BY_NAME: dict[str, type[methods.Method]] = {
    "meaning": methods.Meaning,
    "claim": Claim,
    "order": methods.Order,
    "wmd": methods.WMD,
    "wrd": methods.WRD,
    "mwmd": methods.MWMD,
    "gw": methods.GW,
    "fgw": methods.FGW,
    "wsmd": methods.WSMD,
    "cosine": methods.Cosine,
}

_DATA = Path(__file__).parents[1] / "data"
_NUMBER_LIST = re.compile(r"\[\n[\s\d.,e+-]+\]")  # kept on one line


@dataclass(frozen=True)
class UnitChoice:
    """Which of a transformer's vectors are the units. No layer means the last."""

    units: str = "words"
    special_tokens: bool = False
    layer: int | None = None


@dataclass(frozen=True)
class Weighted(methods.Method):
    """The parts of `Meaning`, and the disorder of its plan, each with a learned weight."""

    terms: dict[str, float]
    heads: dict[Head, float]

    def _settings(self, model: Model, lang: str) -> Settings:
        methods.check_heads(model, "this tuned method", self.heads)
        keys = {"sentence": "sentence", "numbers": "quantities"}
        return replace(
            methods.Meaning()._settings(model, lang),
            name="tuned",
            words=self.terms.get("words", 0.0),
            terms=weighted_terms({key: self.terms.get(name, 0.0) for name, key in keys.items()}),
            position_weights=tuple((n, self.terms[n]) for n in POSITION_TERMS if n in self.terms),
            heads=tuple(self.heads),
            head_weights=tuple(self.heads.values()),
        )


@dataclass(frozen=True)
class Tuned(methods.Method):
    """A method together with the model and encoding that it was tuned on."""

    method: Weighted | WeightedClaim | methods.FGW
    model_name: str
    fingerprint: str
    encoding: UnitChoice
    report: dict[str, Any] = field(default_factory=dict)

    def save(self, path: str | os.PathLike[str]) -> None:
        write_text(path, self.to_json())

    def to_json(self) -> str:
        if isinstance(self.method, Weighted):
            heads = [
                {"layer": layer, "head": head, "weight": weight}
                for (layer, head), weight in self.method.heads.items()
            ]
            method = {"kind": "weighted", **asdict(self.method), "heads": heads}
        else:
            kind = "claim" if isinstance(self.method, WeightedClaim) else "fgw"
            method = {"kind": kind, **asdict(self.method)}
        content = {
            "format": FORMAT,
            "version": VERSION,
            "model": {"name": self.model_name, "fingerprint": self.fingerprint},
            "encoding": asdict(self.encoding),
            "method": method,
            "report": self.report,
        }
        text = json.dumps(content, indent=2, ensure_ascii=False)
        return _NUMBER_LIST.sub(lambda found: json.dumps(json.loads(found[0])), text) + "\n"


def choose_method(method: object) -> methods.Method:
    """The method that a name, a class or a method file stands for. None is the default."""
    if method is None:
        return Claim()
    if isinstance(method, type) and issubclass(method, methods.Method):
        method = method()
    if isinstance(method, methods.Method):
        return method
    if isinstance(method, str) and method.lower() in BY_NAME:
        return BY_NAME[method.lower()]()
    if isinstance(method, str | os.PathLike) and Path(method).is_file():
        return read_method(Path(method))
    raise PhrasemoverError(
        f"method {str(method)!r:.80} is not a file or one of {', '.join(BY_NAME)}"
    )


def is_claim(method: methods.Method) -> bool:
    """Whether the method is `claim`, with the built-in weights or with tuned ones."""
    return isinstance(method.method if isinstance(method, Tuned) else method, Claim | WeightedClaim)


def settle(
    method: methods.Method, model: Model, lang: str, asked: UnitChoice
) -> tuple[Settings, UnitChoice]:
    """A method's settings for a model. A tuned one brings its units, and refuses another model."""
    if isinstance(method, methods.Order):
        return _order(model, lang, asked), asked
    if isinstance(method, Claim):
        return claim_weights(model, lang, asked)._settings(model, lang), asked
    if not isinstance(method, Tuned):
        return method._settings(model, lang), asked
    if not model.has_fingerprint(method.fingerprint, download=model.name == method.model_name):
        raise PhrasemoverError(
            f"the method was tuned for the model {method.model_name} ({method.fingerprint}), "
            f"not {model.name} ({model.fingerprint}): use that model, or tune again"
        )
    for name, value in asdict(asked).items():
        if value not in (getattr(UnitChoice, name), tuned := getattr(method.encoding, name)):
            raise PhrasemoverError(f"the method was tuned with {name} {tuned!r}, not {value!r}")
    return method.method._settings(model, lang), method.encoding


def _order(model: Model, lang: str, asked: UnitChoice) -> Settings:
    methods.attending(model, "order")
    for code in DEFAULT_MODELS:
        tuned = _built_in(f"order-{code}")
        if _was_tuned_on(tuned, model):
            if asked != UnitChoice():
                warn("order was tuned on words of the last layer, and may do worse on other units")
            return replace(tuned.method._settings(model, lang), name="order", respell=True)
    warn(f"order is tuned for the default models only, so {model.name} falls back to wsmd")
    return methods.WSMD()._settings(model, lang)


def claim_weights(model: Model, lang: str, asked: UnitChoice) -> WeightedClaim:
    """The language's built-in weights; without their networks if those are for other vectors."""
    tuned = _built_in(f"claim-{lang}")
    assert isinstance(tuned.method, WeightedClaim)
    if _was_tuned_on(tuned, model) and asked in (UnitChoice(), UnitChoice(layer=model.depth - 1)):
        return tuned.method
    return replace(tuned.method, transport=None)


@cache
def _built_in(name: str) -> Tuned:
    return read_method(_DATA / f"{name}.json")


def _was_tuned_on(tuned: Tuned, model: Model) -> bool:
    names = tuned.model_name, CHECKPOINT_OF_EXPORT.get(tuned.model_name)
    return model.name in names or model.has_fingerprint(tuned.fingerprint)


def read_method(path: Path) -> Tuned:
    try:
        content = json.loads(path.read_bytes())
        if content["format"] != FORMAT:
            raise ValueError(f"its format is not {FORMAT!r}")
        content = migrate.upgrade_method(content)
        if content["version"] != VERSION:
            raise ValueError(f"format version {content['version']!r} needs a newer phrasemover")
        return _tuned(content)
    except KeyError as error:
        raise PhrasemoverError(f"{path} is not a method file: it lacks {error}") from error
    except (ValueError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        raise PhrasemoverError(f"{path} is not a usable method file: {error}") from error


def _tuned(content: Any) -> Tuned:
    given = dict(content["method"])
    kind = given.pop("kind")
    readers: dict[str, Any] = {
        "fgw": lambda fields: methods.FGW(**fields),
        "weighted": _weighted,
        "claim": _claim,
    }
    if kind not in readers:
        raise ValueError(f"unknown kind {kind!r}")
    encoding = UnitChoice(**content["encoding"])
    if encoding.units not in ("words", "subwords") or not isinstance(encoding.special_tokens, bool):
        raise ValueError(f"unknown encoding {content['encoding']}")
    return Tuned(
        readers[kind](given),
        str(content["model"]["name"]),
        str(content["model"]["fingerprint"]),
        encoding,
        dict(content.get("report", {})),
    )


def _claim(given: Any) -> WeightedClaim:
    words, quantities = (check_range(n, given[n], math.inf) for n in ("words", "quantities"))
    if not words or not given["grading"]:
        raise ValueError("it needs a weight of words above 0, and a grading")
    transport = part_from_dict(LearnedTransport, given["transport"])
    return WeightedClaim(transport, words, quantities, part_from_dict(Grading, given["grading"]))


def _weighted(given: Any) -> Weighted:
    terms = {name: check_range(name, w, math.inf) for name, w in given["terms"].items()}
    if unknown := set(terms) - {*COST_TERMS, *POSITION_TERMS}:
        raise ValueError(f"unknown terms {sorted(unknown)}")
    if not terms.get("words"):
        raise ValueError("the weight of words must be above 0")
    heads = {}
    for entry in given["heads"]:
        if not (isinstance(entry["layer"], int) and isinstance(entry["head"], int)):
            raise ValueError("layers and heads must be whole numbers")
        heads[entry["layer"], entry["head"]] = check_range("weight", entry["weight"], math.inf)
    return Weighted(terms, heads)
