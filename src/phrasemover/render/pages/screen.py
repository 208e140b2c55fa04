"""The index page of a screen, which leads to each diff."""

from phrasemover.render.pages.templating import render
from phrasemover.results.screen import Screen


def screen_page(screen: Screen, title: str) -> str:
    lang = "ja" if {pair.lang for pair in screen.pairs} == {"ja"} else "en"
    return render("screen.html", {"screen": screen, "title": title, "lang": lang})
