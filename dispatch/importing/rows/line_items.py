"""Rows that are the items of one order."""

from collections.abc import Container

from dispatch.importing.rows.drafts import Draft


def join_items(drafts: list[Draft], summed: Container[str | None]) -> list[Draft]:
    """One draft for each order. A bad item keeps its whole order out, which would otherwise go short."""
    orders: list[Draft] = []
    by_id: dict[str, Draft] = {}
    for draft in drafts:
        first = by_id.get(draft.fields.get("id") or "")
        if first is None or not all(_agree(first, draft, name) for name in ("date", "address")):
            orders.append(draft)
            if draft.fields.get("id"):
                by_id[draft.fields["id"]] = draft
            continue
        first.items.append(draft)
        first.waiting |= draft.waiting
        for name, value in draft.fields.items():
            known = first.fields.get(name)
            if known is None:
                first.fields[name] = value
            elif name in summed and value is not None:
                first.fields[name] = round(known + value, 6)
        if draft.faults and not first.faults:
            first.faults[""] = f"has a bad item on line {draft.row.line}"
    return orders


def _agree(first: Draft, later: Draft, name: str) -> bool:
    return later.fields.get(name) in (None, first.fields.get(name)) or (name == "date" and not later.dated)
