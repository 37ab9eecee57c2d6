"""Through addresses, completions and prompts, no account is shown another's text."""

import re
from contextlib import suppress

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from dispatch.core.errors import DispatchError
from dispatch.documents.library import save_document
from mcp_server.completions import choices_for
from mcp_server.prompts import draft_status_update
from mcp_server.resources import content_of, listing

PIECES = [
    "acme",
    "ACME",
    "аcme",
    "é",
    "e\u0301",
    "/",
    "%2F",
    "%",
    "_",
    "..",
    "*",
    "?",
    "#",
    ":",
    "@",
    " ",
    "'",
    "中",
]
names = st.lists(st.sampled_from(PIECES), min_size=1, max_size=3).map("".join)


def marks(text):
    return set(re.findall(r"secret\d+x", text))


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(names, names), min_size=2, max_size=4, unique_by=lambda pair: pair[0].strip()))
def test_look_alike_accounts_each_get_their_own(empty_desk, documents):
    with empty_desk.write(dry_run=True):
        saved = {}
        for number, (account, filename) in enumerate(documents):
            with suppress(DispatchError):  # a blank name, or one that differs only by letter case
                saved[f"secret{number}x"] = save_document(empty_desk, account, filename, f"secret{number}x")
        listed = {resource.uri for resource in listing(empty_desk)}
        for secret, document in saved.items():
            assert document.uri in listed
            assert content_of(empty_desk, document.uri) == secret
            assert choices_for(empty_desk, "filename", "", {"account": document.account}) == [
                document.filename
            ]
            assert marks(draft_status_update(empty_desk, document.account)) == {secret}
