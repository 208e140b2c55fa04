"""The methods. A paper's name always means that paper's definition.

docs/methods.md has the formulas. Layers and heads count from 0.
"""

from phrasemover.methods.builtin import (
    FGW,
    GW,
    MWMD,
    WMD,
    WRD,
    WSMD,
    Cosine,
    Meaning,
    Method,
    Order,
)
from phrasemover.methods.claim import Claim

__all__ = [
    "FGW",
    "GW",
    "MWMD",
    "WMD",
    "WRD",
    "WSMD",
    "Claim",
    "Cosine",
    "Meaning",
    "Method",
    "Order",
]
