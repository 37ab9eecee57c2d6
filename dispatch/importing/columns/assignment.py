"""A first field for each column, from its header and its own values."""

from collections.abc import Iterator

from dispatch.importing.columns.column import Column, Layout
from dispatch.importing.columns.corrections import SHARED
from dispatch.importing.columns.fields import WINDOW_FIELDS, split_field
from dispatch.importing.columns.header import is_repeated, plain_words
from dispatch.importing.columns.rules import LIKELY, Fit, fits
from dispatch.importing.vocabulary import Kind

# With an unknown word in its header, a column gets one of these only if its values have that property.
_SURE_IF = {
    "address": "addresses",
    "location": "points",
    "lat": "degrees",
    "lon": "degrees",
    "windows": "windows",
    "status": "closed_states",
    "kind": "pickups",
    "weight_kg": "weights",
    "phone": "phones",
    "email": "emails",
}


def assign_fields(layout: Layout) -> None:
    """Each column takes the first field that fits. One that loses the id takes its next."""
    ids = []
    for column in layout.columns:
        found = [] if column.settled else list(_candidates(layout.kind, column))
        if found and found[0].rule.field == "id" and _ends_an_address(layout, column):
            column.field = "postcode"
        elif found and found[0].rule.field == "id":
            ids.append((_rank(column, found[0]), column.position, found))
        elif found:
            _take(column, found[0])
    for _, position, found in sorted(ids):
        rest = [fit for fit in found if fit.rule.field != "id"] if layout.of("id") else found
        if rest:
            _take(layout.columns[position], rest[0])


def _ends_an_address(layout: Layout, column: Column) -> bool:
    """A "Shipping code" just after the shipping town, where nothing else is its postcode."""
    before = [each.field for each in layout.around(column, 3, 0)]
    coded = plain_words(column.header)[-1:] == ["code"] and column.words.has("shipping")
    return coded and "city" in before and not any(each.words.has("postcode") for each in layout.columns)


def _candidates(kind: Kind, column: Column) -> Iterator[Fit]:
    found = fits(kind, column.header)
    if not column.filled:
        yield from (fit for fit in found if not fit.loose and fit.rule.check in LIKELY)
        return
    for fit in found:
        field = fit.rule.field
        if column.profile.passes(fit.rule.check):
            sure_if = _SURE_IF.get(split_field(field)[1])
            in_kg = field.endswith("_kg") and column.words.has("kg")
            street = field.endswith("address") and column.words.has("street")
            if not fit.loose or in_kg or street or (sure_if and column.profile.passes(sure_if)):
                yield fit
            else:
                column.candidate = column.candidate or field


def _take(column: Column, fit: Fit) -> None:
    column.field, column.candidate, column.rank = fit.rule.field, None, _rank(column, fit)
    column.doubt = "has words that are not known here" if fit.loose else None


def _rank(column: Column, fit: Fit) -> tuple[int, ...]:
    field = fit.rule.field
    no_street = field.endswith("address") and not column.profile.addresses
    no_name = field == "customer" and column.profile.whole
    one_word = len(column.profile.values) == 1 and not any(map(str.isdigit, column.profile.values[0]))
    no_id = field == "id" and (one_word or column.words.has("recipient"))
    shipped = field not in ("id", "units") and column.words.has("shipping")
    return (
        not column.filled,
        no_id or column.profile.zeros,
        fit.loose,
        no_street or no_name,
        not shipped,
        fit.rule.rank,
        len(column.words),
    )


def drop_rivals(layout: Layout) -> None:
    """Most fields have one column. A header that comes twice gives a second window."""
    for field in dict.fromkeys(column.field for column in layout.columns if column.field):
        if split_field(field)[1] in SHARED or field == "load":
            continue
        winner, *rivals = layout.of(field)
        for rival in rivals:
            rival.field, rival.candidate = None, None if winner.settled else field
            if field in WINDOW_FIELDS and is_repeated(rival.header) and not layout.of(f"{field}_2"):
                rival.field, rival.candidate = f"{field}_2", None
