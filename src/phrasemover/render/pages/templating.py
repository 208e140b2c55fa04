"""Filling in templates. Whatever is put in one is shown as text."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from phrasemover.io.controls import visible
from phrasemover.render.translation import counted, translate


@cache
def _environment() -> Environment:
    return Environment(
        loader=PackageLoader("phrasemover.render.pages"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_shown,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def _shown(value: Any) -> Any:
    if isinstance(value, str) and not isinstance(value, Markup):
        return visible(value.replace("\r\n", "\n").replace("\r", "\n").replace("\f", "\n"))
    return value


def render(template: str, values: dict[str, Any], *functions: Callable[..., Any]) -> str:
    """A template calls the functions by their names.

    It can also call `_` for `translate`, and `counted`, in the language `values["lang"]`.
    """
    helpers = {function.__name__: function for function in functions}
    lang = values["lang"]
    helpers |= {"_": partial(translate, lang), "counted": partial(counted, lang)}
    return _environment().get_template(template).render(helpers | values)


def framed(page: str, title: str) -> str:
    """For a notebook: in a frame, a page's styles and scripts can reach nothing else."""
    return (
        '<div style="height:640px;resize:vertical;overflow:hidden">'
        f'<iframe title="{escape(title)}" '
        'sandbox="allow-scripts" style="width:100%;height:100%;border:0" '
        f'srcdoc="{escape(page)}"></iframe></div>'
    )
