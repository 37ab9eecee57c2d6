from typing import ClassVar

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dispatch.core import tools
from dispatch.core.arguments import Result
from dispatch.core.messages import Message, Next
from dispatch.core.paging import LEFT_OUT, Page, fit


class Inner(Result):
    ids: list[str]
    notes: list[Message] = []  # noqa: RUF012
    THE_REST: ClassVar = Next("see them all", "get_plan")


class Outer(Result):
    few: list[str]
    inner: list[Inner]
    notes: list[Message] = []  # noqa: RUF012


class Silent(Result):
    ids: list[str]
    inner: list[Inner]


class Paged(Page, Inner):
    pass


def ids(count):
    return [f"order {number}" for number in range(count)]


def size(result):
    return len(result.model_dump_json(exclude_none=True))


@given(st.integers(0, 500), st.lists(st.integers(0, 500), max_size=30), st.integers(1000, 9000))
def test_any_result_fits_and_says_what_was_cut(few, counts, room):
    result = Outer(few=ids(few), inner=[Inner(ids=ids(count)) for count in counts])
    whole = result.model_copy(deep=True)
    fit(result, room)
    assert size(result) <= room
    assert (result == whole) == (size(whole) <= room)
    lists = [(result, "few", few), (result, "inner", len(counts))]
    lists += [(inner, "ids", count) for inner, count in zip(result.inner, counts, strict=False)]
    for record, name, count in lists:
        shown = len(getattr(record, name))
        assert (f"{shown} of {count} {name}" in " ".join(record.notes)) == (shown < count)


def test_a_short_list_stays_whole_beside_a_long_one():
    result = Outer(few=ids(20), inner=[Inner(ids=ids(5000))])
    fit(result, 5000)
    assert (result.few, result.notes) == (ids(20), [])
    assert size(result) > 4000
    (note,) = result.inner[0].notes
    assert (note.code, note.next) == (LEFT_OUT, Inner.THE_REST)


def test_nothing_is_cut_where_it_could_not_be_said_or_an_offset_would_skip_it():
    silent, page = Silent(ids=ids(200), inner=[Inner(ids=ids(900))]), Paged(total=900, ids=ids(900))
    fit(silent, 4000)
    fit(page, 4000)
    assert (silent.ids, page.ids) == (ids(200), ids(900))
    assert size(silent) <= 4000


@pytest.mark.parametrize(("chars", "whole"), [(2000, False), (None, True)])
def test_only_the_outermost_tool_is_fitted(desk, monkeypatch, chars, whole):
    monkeypatch.setattr(tools, "DECLARED", {})

    @tools.tool("A list")
    def inside(desk) -> Inner:
        return Inner(ids=ids(900))

    @tools.tool("A list")
    def outside(desk) -> Inner:
        found = inside(desk).ids
        assert len(found) == 900
        return Inner(ids=found)

    desk.result_chars = chars
    assert (outside(desk).ids == ids(900)) == whole
