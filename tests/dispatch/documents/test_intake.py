import zipfile

import docx
import pytest
import typst

from console.cli import main
from dispatch.core.catalog import catalog
from dispatch.core.errors import DispatchError
from dispatch.documents.intake import add_documents, import_chroma
from dispatch.documents.library import filenames_of, read_document
from dispatch.documents.search import search_delivery_docs

SPANISH = "La señora Peña recibe la mercadería en el andén número tres, después del mediodía.\r\n"


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "papers"
    (folder / "2026").mkdir(parents=True)
    (folder / "notes.md").write_text("The gate code is \x1b[31m4071.")
    (folder / "2026" / "notes.md").write_text("Pallets go back empty.")
    return folder


def test_a_folder_of_every_kind_is_read_and_cited(empty_desk, folder):
    word = docx.Document()
    word.add_heading("Fees", 1)
    word.add_paragraph("Rates for the year.")
    cells = word.add_table(1, 2).rows[0].cells
    cells[0].text, cells[1].text = "Surcharge", "Q75"
    word.save(folder / "rates.DOCX")
    typst.compile(b"Cover #pagebreak() Liability is limited.", folder / "contract.pdf")
    (folder / ".hidden.md").write_text("left alone")

    assert add_documents(empty_desk, "north", [str(folder)]).added == 4
    assert filenames_of(empty_desk, "north") == ["2026/notes.md", "contract.pdf", "notes.md", "rates.DOCX"]
    assert (
        read_document(empty_desk, "north", "rates.DOCX") == "# Fees\n\nRates for the year.\n\nSurcharge | Q75"
    )
    best = search_delivery_docs(empty_desk, "north", "liability").passages[0]
    assert (best.source, best.section) == ("contract.pdf", "Page 2")
    assert add_documents(empty_desk, "north", [str(folder)]).unchanged == 4


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_is_read_in_its_encoding(empty_desk, tmp_path, encoding):
    (tmp_path / "a.txt").write_bytes(SPANISH.encode(encoding))
    add_documents(empty_desk, "north", [str(tmp_path / "a.txt")])
    assert read_document(empty_desk, "north", "a.txt") == SPANISH


def test_each_bad_file_is_named_and_the_rest_go_in(empty_desk, folder):
    (folder / "broken.pdf").write_bytes(b"%PDF-1.4 nothing")
    (folder / "empty.txt").touch()
    (folder / "huge.txt").write_bytes(b"a" * 10_000_001)
    (folder / "photo.jpg").touch()
    typst.compile(b"#rect()", folder / "scan.pdf")
    with zipfile.ZipFile(folder / "swollen.docx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("word/document.xml", bytes(101_000_000))
    added = add_documents(empty_desk, "north", [str(folder), str(folder / "2026/notes.md"), "missing.md"])
    assert added.added == 2
    for cause in (
        *(
            "broken.pdf cannot be read",
            "empty.txt has no text",
            "limit is 10 MB",
            "photo.jpg is not of a kind",
        ),
        *("OCR", "Unpacked, swollen.docx", "name of another file", "There is no file"),
    ):
        assert sum(cause in skipped for skipped in added.skipped) == 1, cause


def test_adding_nothing_is_an_error_that_keeps_the_sample(desk):
    with pytest.raises(DispatchError, match="Nothing was added"):
        add_documents(desk, "acme", ["missing.md"])
    assert len(filenames_of(desk, "acme")) == 4


def test_a_host_has_no_tool_that_reads_files():
    assert not {"add_documents", "import_chroma"} & catalog(dispatcher=False).keys()


@pytest.mark.filterwarnings("ignore::DeprecationWarning:chromadb")
def test_a_chroma_store_is_put_together_and_left_untouched(empty_desk, tmp_path, monkeypatch):
    chromadb = pytest.importorskip("chromadb")
    text = " ".join(f"Clause {number} holds." for number in range(60))
    chunks = {f"sow.md::{n}": text[at : at + 100] for n, at in enumerate(range(0, len(text), 70))}
    collections = {
        "delivery_docs__north": chunks,
        "delivery_docs__south": {"a.md::1": "Two", "a.md::0": "One"},
    }
    store = tmp_path / "chroma"
    with chromadb.PersistentClient(store, chromadb.Settings(anonymized_telemetry=False)) as client:
        for name, held in (collections | {"unrelated": {"x::0": "x"}}).items():
            client.create_collection(name, embedding_function=None).add(
                ids=list(held),
                documents=list(held.values()),
                embeddings=[[0.0, 1.0]] * len(held),
                metadatas=[{"source": chunk.split("::")[0]} for chunk in held],
            )
    before = (store / "chroma.sqlite3").read_bytes()
    monkeypatch.setenv("DELIVERY_DB_PATH", str(store))
    assert import_chroma(empty_desk).added == 2
    assert read_document(empty_desk, "north", "sow.md") == text
    assert read_document(empty_desk, "south", "a.md") == "One\n\nTwo"
    assert (store / "chroma.sqlite3").read_bytes() == before


def test_a_folder_that_is_no_chroma_store_is_refused(empty_desk, folder):
    with pytest.raises(DispatchError, match="not a Chroma store"):
        import_chroma(empty_desk, str(folder))


def test_the_docs_command_adds_lists_searches_and_removes(folder, capsys):
    def run(*arguments):
        assert main(["docs", *arguments]) == 0
        return capsys.readouterr().out

    assert "2 added" in run("add", "north", str(folder))
    assert "north   2 documents" in run("list")
    assert "2026/notes.md" in run("list", "north")
    assert run("search", "north", "gate", "code") == "notes.md\n    The gate code is 4071.\n\n"
    assert "Removed 1" in run("remove", "north", "notes.md")
    assert "up to date" in run("index")
    assert "No passage matches" in run("search", "north", "gate")
