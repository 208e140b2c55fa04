"""Search results as a page that needs no other file."""

from collections.abc import Sequence

from phrasemover.render.hits import location, neighbours, remarks, stretches
from phrasemover.render.pages.templating import render
from phrasemover.results.hit import Answer


def hits_page(answers: Sequence[Answer], index_name: str, lang: str, signature: str) -> str:
    values = {"answers": answers, "index_name": index_name, "lang": lang, "signature": signature}
    helpers = {
        "location": location,
        "neighbours": neighbours,
        "remarks": remarks,
        "stretches": stretches,
    }
    return render("hits.html", values | helpers)
