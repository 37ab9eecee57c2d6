import re
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from hypothesis import given, settings
from hypothesis import strategies as st

from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError
from dispatch.documents.library import list_documents, read_document, save_document
from dispatch.documents.search import search_delivery_docs

LOOK_ALIKES = [
    *("acme", "ACME", "acme2", "acme_", "acm_", "acme%", "%", "*", "acmé", "acme\u0301", "асme", "ａｃｍｅ"),
    *(
        "acme corp",
        "acme-corp",
        "acme/corp",
        "acme/../acme2",
        "acme\u200b",
        'acme" OR "acme2',
        "acme' --",
        "1",
        "01",
    ),
]
ODD = [
    "contract.md",
    "../acme/contract.md",
    "corp/contract.md",
    "%",
    "*",
    '"',
    "a OR b",
    "\0",
    "..",
    "terms:x",
]
WORDS = [*ODD, "shared", "secret*", "secret0x", "secret1x", "secret2x", "NOT", "秘密", *LOOK_ALIKES]

accounts = st.sampled_from(LOOK_ALIKES)
filenames = st.sampled_from(ODD) | st.text(max_size=8)
queries = st.lists(st.sampled_from(WORDS) | st.text(max_size=8), max_size=4).map(" ".join)


def answer(function, *arguments):
    try:
        return str(function(*arguments))
    except DispatchError as error:
        return str(error)


@settings(max_examples=60)
@given(st.lists(st.tuples(accounts, filenames), min_size=2, max_size=6), queries, filenames)
def test_no_answer_for_one_account_shows_anothers_text(saves, query, odd_name):
    with TemporaryDirectory() as folder, Desk.open(Path(folder, "desk.db"), sample=False) as desk:
        owners = {}
        for number, (account, filename) in enumerate(saves):
            with suppress(DispatchError):
                save_document(desk, account, f"secret{number}x.md", f"shared 秘密 secret{number}x")
                owners[f"secret{number}x"] = account
                save_document(desk, account, filename, f"shared secret{number}x")
        for account in set(owners.values()):
            own = {secret for secret, owner in owners.items() if owner == account}
            answers = [
                answer(search_delivery_docs, desk, account, query, 50),
                answer(search_delivery_docs, desk, account, f"shared {query}", 50),
                answer(list_documents, desk, account),
                *(answer(read_document, desk, account, name) for name in (odd_name, *dict(saves).values())),
            ]
            assert set(re.findall(r"secret\dx", " ".join(answers))) == own
            for secret in owners.keys() - own:
                assert answer(read_document, desk, account, f"{secret}.md").startswith("There is no")
