"""What a save returns, and what it did to stored plans."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import Self

from data.records.fields import Field
from dispatch.core.arguments import Result
from dispatch.core.desk import Write
from dispatch.core.errors import some
from dispatch.core.messages import Message
from dispatch.core.wording import capped, counted, did
from dispatch.day.views.results import Change
from dispatch.records.fields.differences import Difference, named_differences

_NOTES = 10
_DIFFERENCES = 20


class Saved(Result):
    summary: str
    dry_run: bool
    added: int
    updated: int
    unchanged: int
    new_ids: list[str] | None = None  # given to deliveries that came without one
    differences: list[Difference] | None = None  # the values before and after, in updated records
    more_differences: bool | None = None  # `differences` has only the first
    notes: list[Message]
    affected_plans: list[Change]

    @classmethod
    def of(
        cls,
        write: Write,
        given: int,
        added: Sequence[str],
        updated: Sequence[str],
        plans: list[Change],
        notes: Sequence[str] = (),
    ) -> Self:
        return cls(
            summary=write.summary,
            dry_run=write.dry_run,
            added=len(added),
            updated=len(updated),
            unchanged=given - len(added) - len(updated),
            notes=[Message.of(note) for note in capped(notes, _NOTES)],
            affected_plans=plans,
        )

    def tell_differences(
        self, write: Write, found: Iterable[Difference], fields: Mapping[str, Field]
    ) -> Self:
        """List the first differences, and name them in the summary if they are all of one record.

        Pass a generator, so that a large save works out no others.
        """
        first = list(islice(found, _DIFFERENCES + 1))
        self.differences = first[:_DIFFERENCES] or None
        self.more_differences = len(first) > _DIFFERENCES or None
        if (self.added, self.updated) == (0, 1) and len({each.date for each in first}) == 1:
            self.summary = write.summary = f"{self.summary}: {named_differences(first, fields)}"
        return self


def counted_ids(kind: str, ids: Sequence[str]) -> str:
    """`vehicle V1`, or `12 vehicles (V1, V2, V3 and 9 more)`."""
    return f"{kind} {ids[0]}" if len(ids) == 1 else f"{counted(len(ids), kind)} ({some(ids, 3)})"


def summary_of(kind: str, added: Sequence[str], updated: Sequence[str], dry_run: bool) -> str:
    deeds = ("add", added), ("change", updated)
    parts = [f"{did(verb, dry_run).lower()} {counted_ids(kind, ids)}" for verb, ids in deeds if ids]
    text = ", ".join(parts) or ("nothing would change" if dry_run else "nothing changed")
    return text[0].upper() + text[1:]
