"""What saving any kind of record has in common."""

from dataclasses import dataclass, field

from dispatch.core.desk import Desk
from dispatch.editing.sample import remove_sample
from dispatch.importing.questions import Answers
from dispatch.importing.rows.draft import Draft

NO_PLACE = "is empty: a new order needs a street address or a location"


@dataclass
class Batch:
    """The drafts to save in one write. If saving refuses some rows, the next batch is without them."""

    desk: Desk
    drafts: list[Draft]
    answers: Answers
    sent: list[Draft] = field(default_factory=list)  # those whose positions a refusal names
    notes: list[str] = field(default_factory=list)

    @property
    def wanted(self) -> list[Draft]:
        return [draft for draft in self.drafts if draft.wanted]

    def remove_sample(self) -> None:
        """Before saving, or an imported V1 would inherit the fields of the sample's V1."""
        named = {draft.fields["depot_id"] for draft in self.wanted if draft.fields.get("depot_id")}
        if self.wanted and (removed := remove_sample(self.desk, keep_depots=named)):
            self.notes.append(f"{removed.summary}.")


def reject_repeats(drafts: list[Draft]) -> None:
    lines: dict[tuple[str | None, str], int] = {}
    for draft in sorted(drafts, key=lambda draft: bool(draft.aside)):
        if draft.valid and draft.fields.get("id"):
            first = lines.setdefault((draft.fields.get("date"), draft.fields["id"]), draft.row.line)
            if first != draft.row.line:
                draft.faults["id"] = f"is already the id of line {first}; give each row its own"
