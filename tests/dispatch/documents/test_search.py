import pytest

from dispatch.core.errors import DispatchError
from dispatch.core.limits import RESULT_CHARS
from dispatch.documents import meaning, search
from dispatch.documents.library import save_document
from dispatch.documents.search import search_delivery_docs

LANGUAGES = {
    "en": ("Drivers are paid for waiting at the gates.", "wait gate"),
    "es": ("Los camiones esperarán en el andén número tres.", "ANDEN camion"),
    "de": ("Die Lieferung erfolgt über die Hauptstraße.", "hauptstrasse"),
    "ru": ("Водитель обязан позвонить получателю.", "получатель"),
    "el": ("Η παράδοση γίνεται το πρωί.", "ΠΑΡΑΔΟΣΗ"),
    "zh": ("冷藏货物必须在上午十点之前送达仓库。", "什么时候送达仓库？"),
    "ja": ("荷物は裏口のカウンターに置いてください。", "ｶｳﾝﾀｰ"),
    "ko": ("배송은 후문으로만 가능합니다.", "후문"),
    "th": ("กรุณาส่งสินค้าที่ประตูหลัง", "ประตู"),
    "hi": ("सामान पिछले दरवाज़े पर छोड़ें।", "सामान"),
    "ar": ("التَّسْلِيم عند الباب الخلفي", "التسليم"),
}


def sources(desk, account, query, **more):
    return [passage.source for passage in search_delivery_docs(desk, account, query, **more).passages]


def test_each_language_is_found_as_people_type_it(empty_desk):
    for language, (text, _) in LANGUAGES.items():
        save_document(empty_desk, "world", language, text)
    first = {language: sources(empty_desk, "world", query)[0] for language, (_, query) in LANGUAGES.items()}
    assert first == {language: language for language in LANGUAGES}


def test_the_sample_answers_what_was_promised(desk):
    found = search_delivery_docs(desk, "Acme", "When does a delivery count as late?")
    assert (found.account, found.sample) == ("acme", True)
    assert found.passages[0].source == "statement-of-work.md"
    assert found.passages[0].section.endswith("Service level")
    assert "2 y 8 °C" in search_delivery_docs(desk, "andina", "cadena de frio").passages[0].text


@pytest.mark.parametrize("query", ['"gate', "gate AND NOT", "NEAR(gate*", "terms:gate", "^gate' --"])
def test_query_syntax_is_only_words(empty_desk, query):
    save_document(empty_desk, "a", "site.md", "The gate code is 4071.")
    assert sources(empty_desk, "a", query) == ["site.md"]


def test_a_document_is_found_by_its_name(empty_desk):
    save_document(empty_desk, "a", "price_list.txt", "Q75 a parcel.")
    assert sources(empty_desk, "a", "prices") == ["price_list.txt"]


def test_no_match_says_so_and_an_empty_query_is_refused(desk):
    assert "No passage matches" in search_delivery_docs(desk, "acme", "???").note
    with pytest.raises(DispatchError, match="query is empty"):
        search_delivery_docs(desk, "acme", "  ")


def test_a_result_fits_a_host_and_says_what_was_left_out(host_desk):
    save_document(host_desk, "big", "long.txt", "pallet " * 20_000)
    found = search_delivery_docs(host_desk, "big", "pallet", limit=50)
    assert len(found.model_dump_json()) < RESULT_CHARS
    assert f"{50 - len(found.passages)} weaker passages" in found.note


def test_words_common_elsewhere_still_find_an_accounts_passage(empty_desk, monkeypatch):
    monkeypatch.setattr(search, "_COMMON", 2)
    for number in range(5):
        save_document(empty_desk, "other", f"{number}.md", "pallet")
    save_document(empty_desk, "other", "rare.md", "crane")
    save_document(empty_desk, "mine", "mine.md", "pallet")
    assert sources(empty_desk, "mine", "pallet crane") == ["mine.md"]


@pytest.fixture
def semantic(monkeypatch):
    pytest.importorskip("fastembed")
    monkeypatch.delenv("ROUTE_SEMANTIC")


def test_with_the_extra_a_paraphrase_is_found_and_spanish_is_searched_as_before(desk, semantic, monkeypatch):
    question, pregunta = "burglary robbery", "¿Qué pasa si una entrega llega tarde?"
    found = search_delivery_docs(desk, "acme", question)
    if "could not be loaded" in (found.note or ""):
        pytest.skip("the model cannot be downloaded here")
    assert found.passages[0].section.endswith("Theft")
    assert sources(desk, "andina", question) == []
    blended = search_delivery_docs(desk, "andina", pregunta)
    monkeypatch.setenv("ROUTE_SEMANTIC", "off")
    assert sources(desk, "acme", question) == []
    assert search_delivery_docs(desk, "andina", pregunta) == blended


def test_without_its_model_the_extra_falls_back_to_words_and_says_so(desk, semantic, monkeypatch):
    monkeypatch.setattr(meaning, "_model", lambda: OSError("no network"))
    found = search_delivery_docs(desk, "acme", "gate code")
    assert found.passages[0].source == "site-instructions.md"
    assert "words only" in found.note
    assert "no network" in found.note
