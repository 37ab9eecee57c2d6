"""The templates, in which every value is escaped."""

import re
from functools import cache

import jinja2
from markupsafe import Markup, escape

from dispatch.core.language import catalogue, isolated, local_day, local_money, local_number, pgettext, spoken
from dispatch.reporting.customer_words import in_words


def render(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values)


def dialled_number(phone: str) -> str:
    """The first number in the text. In `+44 (0)20 …` the zero is only for callers at home."""
    text = re.sub(r"(\+\d+) ?\(0\)", r"\1", phone)
    number = re.search(r"\+?\d(?:[ .()/-]{0,3}\d){4,8}(?:[ .()-]{0,2}\d){0,6}", text, re.ASCII)
    return re.sub(r"[^+\d]", "", number[0]) if number else ""


def _translated(text: str, /, **values: object) -> Markup:
    """Translate a template's text. A value is escaped, unless it is markup that a macro made."""
    return _filled(catalogue().gettext(text), values)


def _counted(singular: str, plural: str, count: int, /, **values: object) -> Markup:
    text = catalogue().ngettext(singular, plural, count)
    return _filled(text, {"count": local_number(count), **values})


def _filled(text: str, values: dict[str, object]) -> Markup:
    """Plain text gets its own direction. Markup brings its own."""
    if not values:
        return _escaped(text)
    safe = {name: escape(isolated(each) if type(each) is str else each) for name, each in values.items()}
    return Markup(str(_escaped(text)).format_map(safe))


_escaped = cache(escape)  # a page repeats the same few texts at each of its stops


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("web"),
        autoescape=True,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters.update(
        dialled=dialled_number,
        in_words=in_words,
        day=local_day,
        money=local_money,
        number=local_number,
    )
    environment.globals.update(_=_translated, ngettext=_counted, pgettext=pgettext, language=spoken)
    return environment
