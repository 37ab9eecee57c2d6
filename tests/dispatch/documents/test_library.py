import pytest

from dispatch.core.errors import DispatchError
from dispatch.documents.accounts import list_accounts
from dispatch.documents.library import list_documents, read_document, remove_documents, save_document
from dispatch.documents.search import search_delivery_docs
from dispatch.editing.deliveries import save_deliveries
from dispatch.editing.sample import clear_sample_data
from dispatch.office.history import undo


def filenames(desk, account):
    return [document.filename for document in list_documents(desk, account).documents]


def found(desk, query):
    return [passage.text for passage in search_delivery_docs(desk, "north", query).passages]


def test_a_document_comes_back_exactly_as_saved(empty_desk):
    content = "\ufeff  # Título\r\n\r\n\x1b[31m=1+1\t<b>e\u0301 \n\n"
    saved = save_document(empty_desk, "a/b c", "2026/ré#1.md", content)
    assert saved.uri == "delivery://a%2Fb%20c/2026%2Fr%C3%A9%231.md"
    assert read_document(empty_desk, "a/b c", "2026/ré#1.md") == content


def test_search_follows_saving_replacing_removing_and_undo(empty_desk):
    save_document(empty_desk, "north", "other.md", "Nothing here.")
    outcomes = [
        save_document(empty_desk, "north", "a.md", text).outcome for text in ("gate 1", "gate 2", "gate 2")
    ]
    assert outcomes == ["added", "replaced", "unchanged"]
    assert found(empty_desk, "gate") == ["gate 2"]
    remove_documents(empty_desk, "north", ["a.md"])
    for expected in ([], ["gate 2"], ["gate 1"]):
        assert found(empty_desk, "gate") == expected
        undo(empty_desk)
    assert found(empty_desk, "gate") == []


@pytest.mark.parametrize(
    ("filename", "content", "cause"),
    [
        ("a.md", " \n", "has no text"),
        ("a.md", "a\0b", "not text"),
        ("a.md", "a\ud800", "half a character|content"),
        ("..", "text", "such as contract.md"),
        pytest.param("a.md", "é" * 5_000_001, "limit is 10 MB", id="too large"),
    ],
)
def test_a_bad_document_is_refused_and_changes_nothing(desk, filename, content, cause):
    before = filenames(desk, "acme")
    with pytest.raises(DispatchError, match=cause):
        save_document(desk, "acme", filename, content)
    assert filenames(desk, "acme") == before


def test_an_unknown_name_suggests_the_nearest(desk):
    with pytest.raises(DispatchError, match="Did you mean 'andina'"):
        list_documents(desk, "andena")
    with pytest.raises(DispatchError, match=r"Did you mean 'contrato\.md'"):
        remove_documents(desk, "andina", ["notas-de-revision.md", "contrato.txt"])
    assert len(filenames(desk, "andina")) == 2


def test_two_accounts_cannot_differ_only_in_case(empty_desk):
    save_document(empty_desk, "North", "a.md", "text")
    with pytest.raises(DispatchError, match="already an account 'North'"):
        save_document(empty_desk, "NORTH", "b.md", "text")


def test_accounts_come_from_documents_and_deliveries(empty_desk):
    save_document(empty_desk, "North", "a.md", "text")
    orders = [
        {"id": name, "date": "2027-01-05", "address": "x", "account": name} for name in ("north", "South")
    ]
    save_deliveries(empty_desk, orders)
    listed = [
        (each.account, each.documents, each.open_deliveries) for each in list_accounts(empty_desk).accounts
    ]
    assert listed == [("North", 1, 1), ("South", 0, 1)]
    assert filenames(empty_desk, "south") == []


def test_sample_documents_never_mix_with_the_users(desk):
    assert (
        "sample documents of acme were removed" in save_document(desk, "Acme", "real.md", "Real terms.").note
    )
    assert filenames(desk, "acme") == ["real.md"]
    assert search_delivery_docs(desk, "acme", "gate code").passages == []
    clear_sample_data(desk)
    assert [(each.account, each.sample) for each in list_accounts(desk).accounts] == [("Acme", False)]


def test_a_long_listing_is_paged(empty_desk):
    for name in "abc":
        save_document(empty_desk, "north", name, "text")
    page = list_documents(empty_desk, "north", limit=1, offset=1)
    assert ([each.filename for each in page.documents], page.total, page.next_offset) == (["b"], 3, 2)
