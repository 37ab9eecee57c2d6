"""Bring the catalogues in dispatch/core/locales up to date with the texts in the code and the templates.

python -m tests.dispatch.write_catalogues

A new text gets an empty translation, and one that is no longer used is dropped.
"""

import ast
from collections.abc import Iterator
from pathlib import Path

import jinja2
from babel.messages import Catalog, Message
from babel.messages.pofile import read_po, write_po
from jinja2.ext import extract_from_ast

from dispatch.core.language import LANGUAGES
from dispatch.records.fields.on_sheets import PRINTED_LABELS

ROOT = Path(__file__).parents[2]
TRANSLATED = [language for language in LANGUAGES if language != "en"]

# How many of its first arguments are texts.
_FUNCTIONS = {"_": 1, "translatable": 1, "pgettext": 2, "ngettext": 2, "translatable_forms": 2}
_HEADER = """msgid ""
msgstr ""
"Language: {}\\n"
"Plural-Forms: {}\\n"
"Content-Type: text/plain; charset=utf-8\\n"

"""


def texts() -> Catalog:
    """Return every text that a driver or a customer may read."""
    found = Catalog()
    for label in PRINTED_LABELS:
        found.add(label)
    for function, arguments in (*_calls_in_code(), *_calls_in_templates()):
        first, *second = given = arguments[: _FUNCTIONS[function]]
        if not all(isinstance(text, str) for text in given):
            continue  # the entry of a table, which is marked where it is declared
        if function == "pgettext":
            found.add(second[0], context=first)
        else:
            found.add(given if second else first)
    return found


def _calls_in_code() -> Iterator[tuple[str, tuple[object, ...]]]:
    """Babel's own extractor misses a call inside another, and on Python 3.11 one inside an f-string."""
    for path in (*ROOT.glob("dispatch/**/*.py"), *ROOT.glob("web/**/*.py")):
        source = path.read_text(encoding="utf-8")
        if "dispatch.core.language" not in source and path.name != "language.py":
            continue
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in _FUNCTIONS:
                yield node.func.id, tuple(getattr(each, "value", None) for each in node.args)


def _calls_in_templates() -> Iterator[tuple[str, tuple[object, ...]]]:
    for path in ROOT.glob("web/templates/**/*.html"):
        template = jinja2.Environment().parse(path.read_text(encoding="utf-8"))
        for _line, function, arguments in extract_from_ast(template, list(_FUNCTIONS)):
            yield function, arguments if isinstance(arguments, tuple) else (arguments,)


def path_of(language: str) -> Path:
    return ROOT / "dispatch/core/locales" / f"{language}.po"


def read(language: str) -> Catalog:
    with path_of(language).open("rb") as file:
        return read_po(file, abort_invalid=True)


def write(catalogue: Catalog) -> None:
    """Write only the texts and the header that gettext needs, sorted, so that a change shows as itself."""
    message: Message
    for message in catalogue:
        message.flags.clear()
    with path_of(str(catalogue.locale)).open("wb") as file:
        file.write(_HEADER.format(catalogue.locale, catalogue.plural_forms).encode())
        write_po(file, catalogue, width=0, omit_header=True, sort_output=True, ignore_obsolete=True)


if __name__ == "__main__":
    template = texts()
    for language in TRANSLATED:
        catalogue = read(language) if path_of(language).exists() else Catalog(language)
        catalogue.update(template, no_fuzzy_matching=True)
        write(catalogue)
        missing = sum(not all(each.string) if each.pluralizable else not each.string for each in catalogue)
        print(f"{language}: {len(catalogue)} texts, {missing} to translate")
