"""A row's columns put together as an address and a point."""

import re

from dispatch.importing.columns.column import Layout
from dispatch.importing.columns.fields import ADDRESS_PARTS, PLACE, PREFIXES
from dispatch.importing.rows.draft import Draft


def join_places(layout: Layout, drafts: list[Draft]) -> None:
    for prefix in ("", *PREFIXES):
        if not layout.of(*(prefix + part for part in PLACE)):
            continue
        street = layout.first(f"{prefix}address")
        leading = {
            part
            for part in ("house_number", "street_type")
            if street and (column := layout.first(prefix + part)) and column.position < street.position
        }
        parts = [prefix + part for part in ADDRESS_PARTS]
        addressed = bool(layout.of(*parts))
        for draft in drafts:
            _join_point(draft, prefix)
            if addressed:
                values = [draft.fields.pop(name, None) or "" for name in parts]
                whole = values[0] or not street or draft.point(prefix)  # a town alone is no door
                draft.fields[parts[0]] = _address(values, leading) if whole else None


def _address(parts: list[str], leading: set[str]) -> str | None:
    """`leading` are the parts whose columns stand before the street's."""
    street, number, second, postcode, city, region, kind = parts
    if street and kind and _words(kind) not in _words(street):
        street = f"{kind} {street}" if "street_type" in leading else f"{street} {kind}"
    if not any(parts[1:]):
        return street or None
    head, _, said = street.partition(",")  # a full address may repeat the other columns
    if said:
        second, postcode, city, region = (
            part * (_words(part) not in _words(said)) for part in (second, postcode, city, region)
        )
    if number and not (said and _words(number) in _words(head)):
        after = f"{head} {number}{',' * bool(said)}{said}"
        street = f"{number} {street}" if "house_number" in leading else after
    rest = [city, f"{region} {postcode}"] if region else [f"{postcode} {city}"]
    return ", ".join(filter(None, map(str.strip, [street, second, *rest]))) or None


def _words(text: str) -> str:
    """Between spaces, so that the town Au is not found in "Hinterhaus"."""
    return " ".join(["", *re.findall(r"\w+", text.casefold()), ""])


def _join_point(draft: Draft, prefix: str) -> None:
    fields, names = draft.fields, (f"{prefix}lat", f"{prefix}lon")
    point = fields.pop(f"{prefix}location", None)
    if draft.point(prefix):
        draft.faults.pop(f"{prefix}location", None)
    elif point:
        fields.update(zip(names, point, strict=True))
    elif all(fields.get(name) is None for name in names):  # an empty cell never takes a location away
        for name in names:
            fields.pop(name, None)
    elif draft.faults.keys().isdisjoint((*names, "")):
        lacking = next(name for name in names if fields.get(name) is None)
        draft.faults[lacking] = "is missing: a location needs both latitude and longitude"
