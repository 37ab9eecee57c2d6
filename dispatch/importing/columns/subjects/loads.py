"""Columns of loads: those without a unit, pallets, and parcels beside the pieces in them."""

from operator import attrgetter
from statistics import median_high

from dispatch.core.errors import some
from dispatch.importing.columns.column import Column, Layout
from dispatch.importing.values.numbers import KILOGRAMS
from dispatch.places.folding import fold

_OF_ORDERS = {"kg": "weight_kg", "units": "units", "m3": "amounts.m3"}
_OF_VEHICLES = {"kg": "capacity_kg", "units": "capacity_units", "m3": "capacities.m3"}
_LABELS = {
    "kg": "kilograms",
    "g": "grams",
    "lb": "pounds",
    "units": "parcels or other units",
    "m3": "cubic metres",
}


def settle_loads(layout: Layout) -> None:
    for column in layout.inferred("collect.units") if layout.filled("pickup_address", "pickup_lat") else ():
        if not column.words.has("collect"):  # what is picked up there is the shipment itself
            column.field = None if layout.filled("units") else "units"
    loads = sorted(layout.of("load"), key=attrgetter("position"))
    for column in loads:
        column.field = None
    if loads := [column for column in loads if column.filled]:
        _name_loads(layout, loads)
    _find_weight_unit(layout)
    for column in layout.of("weight_kg") if not loads else ():
        _check_grams(layout, column)
    _check_dimensions(layout)
    for column in layout.inferred("amounts.m3", "capacities.m3"):
        if not column.unit and not column.profile.most(
            lambda value: not value[-1].isdigit() or "m3" in value
        ):
            layout.notes.append(f"Column '{column.header}' has no unit and was read as cubic metres.")


def _find_weight_unit(layout: Layout) -> None:
    """A column of nothing but units of weight. Only just after the weight is it that weight's for certain."""
    weight = layout.first("weight_kg")
    if not weight or weight.unit or layout.of("weight_unit"):
        return
    for column in layout.unused():
        if column.profile.every(lambda value: fold(value) in KILOGRAMS):
            if column.position == weight.position + 1:
                column.field = "weight_unit"
                return
            if column.profile.most(lambda value: len(value) > 1 and KILOGRAMS[fold(value)] != 1):
                column.adopt("weight_unit")
                return


def _check_dimensions(layout: Layout) -> None:
    """An order cannot be planned with an amount for which no vehicle has a capacity."""
    known = layout.business.dimensions
    lacking = [
        column
        for column in layout.columns
        if column.filled
        if (field := column.field or "").startswith(("amounts.", "collect."))
        if field.partition(".")[2] not in (*(known or ()), "kg", "units")
    ]
    settled = [column for column in lacking if column.settled or known is None]
    lacking = [column for column in lacking if column not in settled]
    if unplanned := settled + (lacking if layout.given.amounts == "plan" else []):
        headers = some(f"'{column.header}'" for column in unplanned)
        layout.notes.append(
            f"Orders with an amount in {headers} stay unassigned until a vehicle has a capacity for it."
        )
    for column in [each for each in lacking if each.field == "amounts.pallets" and each.profile.whole]:
        if "units" in (known or ()) and not layout.filled("units"):
            column.field, column.doubt = "units", "counts pallets, for which no vehicle has a capacity"
            lacking.remove(column)
    if lacking and not layout.given.amounts:
        headers = some(f"'{column.header}'" for column in lacking)
        options = {
            "text": "keep it as text, and plan without it",
            "plan": "plan with it: I will add the capacities",
        }
        layout.answers.ask(
            "amounts", f"No vehicle has a capacity for {headers}. What is to be done with it?", options
        )
    for column in lacking if layout.given.amounts == "text" else ():
        column.keep_as("details")


def _check_grams(layout: Layout, column: Column) -> None:
    """Many shops weigh in grams and do not say so. Elsewhere, what a vehicle can carry may well be kg."""
    if column.unit or layout.filled("weight_unit"):
        return
    column.answered_unit = layout.given.weight_unit
    if column.answered_unit or not column.profile.whole:
        return
    weight = median_high(float(value.replace(",", ".")) for value in column.profile.values)
    if weight >= (200 if layout.is_shop_export else 2000):
        units = (
            ("kg", "g") if weight <= layout.business.most_kg and not layout.is_shop_export else ("g", "kg")
        )
        question = f"Column '{column.header}' (such as {column.profile.values[0]}) has no unit. Which is it?"
        layout.answers.ask("weight_unit", question, {unit: _LABELS[unit] for unit in (*units, "lb")})


def _name_loads(layout: Layout, loads: list[Column]) -> None:
    """The answer is for the first. A second is then the weight, or else a count."""
    fields = _OF_ORDERS if layout.has_orders else _OF_VEHICLES
    free = [unit for unit, field in fields.items() if not layout.filled(field)]
    first, answer = loads[0], layout.given.load
    counted = len(loads) == 1 and first.profile.whole and "units" in free
    if not answer and counted and (layout.has_orders or "kg" not in free):
        first.field = fields["units"]
        layout.notes.append(f"Column '{first.header}' has no unit and was read as a count, not as kg.")
    elif answer in free:
        for column, unit in zip(loads, [answer, *(unit for unit in free if unit != answer)], strict=False):
            for empty in layout.of(fields[unit]):
                empty.field = None
            column.field = fields[unit]
    elif free and not answer:
        options = {unit: _LABELS[unit] for unit in free}
        for unit in options if loads[1:] and free[1:] else ():
            options[unit] += (
                f", and '{loads[1].header}' {_LABELS[next(each for each in free if each != unit)]}"
            )
        layout.answers.ask("load", f"Column '{first.header}' has no unit. What does it count?", options)
        for column in loads:
            column.settled = True


def pieces_column(layout: Layout) -> Column | None:
    """The quantity of each line's product, whether or not it is the order's load."""
    counts = [*layout.of("units"), *(column for column in layout.columns if column.candidate == "units")]
    return next((column for column in counts if not column.words.has("parcels", "pallets", "load")), None)
