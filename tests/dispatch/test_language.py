import datetime
import subprocess
import sys
from decimal import Decimal

import pytest
from babel.numbers import format_decimal

from dispatch.core.language import (
    LANGUAGES,
    _,
    compiled,
    local_date,
    local_day,
    local_money,
    local_number,
    ngettext,
    placeholders,
    speaking,
)
from tests.dispatch import write_catalogues


@pytest.fixture(scope="module")
def texts():
    return write_catalogues.texts()


def forms(text):
    return [text] if isinstance(text, str) else list(text)


@pytest.mark.parametrize("language", write_catalogues.TRANSLATED)
def test_a_catalogue_translates_just_the_texts_in_use_with_their_placeholders(texts, language):
    """If it fails, run `python -m tests.dispatch.write_catalogues` and fill in what is empty."""
    messages = [message for message in write_catalogues.read(language) if message.id]
    assert {(each.context, each.id) for each in messages} == {
        (each.context, each.id) for each in texts if each.id
    }
    for message in messages:
        assert not message.fuzzy, message.id
        for english, translated in zip(forms(message.id), forms(message.string), strict=True):
            assert translated, english
            assert placeholders(translated) == placeholders(english), translated


@pytest.mark.parametrize("mistyped", ["Abholen bei {Name}", "Abholen bei {name", "Abholen bei"])
def test_a_mistyped_translation_leaves_only_its_own_text_english(mistyped):
    source = write_catalogues.path_of("de").read_bytes().replace(b"Abholen bei {name}", mistyped.encode())
    translations = compiled(source)
    assert translations.gettext("Collect from {name}") == "Collect from {name}"
    assert translations.gettext("Collect for {name}") == "Abholen für {name}"


def test_dates_numbers_and_plurals_are_local():
    with speaking("de"):
        assert local_day("2027-01-07") == "Donnerstag, 7. Januar"
        assert local_date(datetime.date(2027, 1, 7)) == "Donnerstag, 7. Januar 2027"
        assert local_money(1094.2, "EUR") == "1.094,20 EUR"
    with speaking("fr"):
        assert [ngettext("{count} unit", "{count} units", n) for n in (0, 2.5)] == ["0 unité", "2,5 unités"]
    assert (local_day("2027-01-07"), local_money(1094.2)) == ("Thursday 7 January", "1,094.20")


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("pattern", ["#,##0.###", "#,##0.00", "0.0#", "#,##0"])
def test_numbers_are_as_babel_writes_them(language, pattern):
    for amount in (0, 10, 0.25, -3.7, 100.0, 1234567.891, Decimal("1200.10")):
        with speaking(language):
            assert local_number(amount, pattern) == format_decimal(amount, pattern, locale=language)


def test_only_drivers_and_customers_get_marks_of_direction():
    assert _("Load at {depot}", depot="מחסן 3") == "Load at מחסן 3"
    with speaking("en"):
        assert _("Load at {depot}", depot="מחסן 3") == "Load at \u2068מחסן 3\u2069"
        assert _("Load at {depot}", depot="{Yard} 3") == "Load at {Yard} 3"


def test_english_does_not_load_babel():
    script = """import sys
from dispatch.core.language import *
with speaking("en"):
    print(ngettext("{count} unit", "{count} units", 1200), local_day("2027-01-07"), "babel" in sys.modules)"""
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=write_catalogues.ROOT, text=True)
    assert printed.strip() == "1,200 units Thursday 7 January False"
