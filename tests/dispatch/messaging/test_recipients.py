import pytest

from dispatch.messaging.recipients import NoRecipientError, mail_address, mobile_number


@pytest.mark.parametrize(
    ("typed", "country", "number"),
    [
        ("079 123 45 67", "CH", "+41791234567"),
        ("0041 79 123 45 67", "DE", "+41791234567"),
        ("+31 (0)6 1234 5678", "CH", "+31612345678"),
        ("044 123 45 67 / 079 123 45 67 (Frau Meier)", "CH", "+41791234567"),
        ("079 123 45 67, +41791234567", "CH", "+41791234567"),
        ("0171/1234567", "DE", "+491711234567"),
        ("06.12.34.56.78", "FR", "+33612345678"),
    ],
)
def test_a_mobile_number_is_read_as_people_type_it(typed, country, number):
    assert mobile_number(typed, country) == number


@pytest.mark.parametrize(
    "typed",
    [
        "030 1234567",
        "1711234567",
        "0171 1234567/8",
        "0171 1234567 2. Stock",
        "0171 1234567, 0172 7654321",
        "?",
    ],
)
def test_a_number_in_doubt_is_never_guessed(typed):
    with pytest.raises(NoRecipientError):
        mobile_number(typed, "DE")


def test_a_cell_gives_one_mail_address_or_none():
    assert mail_address("Jo Bos <Jo+van@Bücher.example>") == "Jo+van@xn--bcher-kva.example"
    for typed in ("jo@x.example;", "jo@X.example.", "MAILTO:jo@x.example", " jo@x.example (office)"):
        assert mail_address(typed) == "jo@x.example"
    for typed in ("a@x.example, b@x.example", "a@x.example\r\nBcc: b", "a%b.example@x.example", "a@x", "a b"):
        with pytest.raises(NoRecipientError):
            mail_address(typed)
