from hypothesis import given
from hypothesis import strategies as st

from dispatch.documents.passages import LONGEST, split

PIECES = st.sampled_from(
    ["word ", "End. ", "\n", "\n\n", "\r\n\r\n", "# ", "## Title\n", "字。", "x" * 900, " " * 900]
)


def texts(document):
    return [document[span.start : span.end] for span in split(document)]


@given(st.lists(PIECES | st.text(max_size=5), max_size=40).map("".join))
def test_passages_hold_all_the_text_once_and_none_is_too_long(document):
    passages = texts(document)
    assert "".join("".join(passages).split()) == "".join(document.split())
    assert all(len(passage) <= LONGEST for passage in passages)


def test_a_heading_starts_a_passage_and_names_its_section():
    document = "# Contract\n\n## Fees\nQ75 each.\n\nDue monthly.\n\n## Term\n\nOne year."
    assert texts(document) == ["# Contract\n\n## Fees\nQ75 each.\n\nDue monthly.", "## Term\n\nOne year."]
    assert [span.section for span in split(document)] == ["Contract > Fees", "Contract > Term"]


def test_windows_line_ends_separate_paragraphs_too():
    paragraph = "Some words here. " * 20 + "End."
    assert texts(f"{paragraph}\r\n\r\n{paragraph}\r\n") == [paragraph, paragraph]


def test_a_long_paragraph_is_cut_after_sentences():
    passages = texts("The gate opens at seven and closes at noon. " * 200)
    assert len(passages) > 5
    assert all(passage.rstrip().endswith("noon.") for passage in passages)
