"""Columns of orders that name a vehicle, a driver or a depot."""

from dispatch.core.errors import some
from dispatch.importing.columns.column import Layout
from dispatch.places.folding import fold


def find_vehicles(layout: Layout) -> None:
    """Values that all name vehicles are no part of an address, whatever their header."""
    for column in [*layout.inferred("address2", "house_number"), *layout.unused()]:
        named = column.profile.text and column.profile.every(layout.business.vehicle)
        if named and not layout.filled("pinned_vehicle_id", "preferred_vehicle_id"):
            column.adopt("preferred_vehicle_id")


def keep_unknown_names(layout: Layout) -> None:
    """A vehicle, driver or depot that is not known here is kept as text."""
    business = layout.business
    for column in layout.of("pinned_vehicle_id", "preferred_vehicle_id"):
        unknown = [value for value in dict.fromkeys(column.cells) if value and not business.vehicle(value)]
        if layout.is_plan_export and column.header != column.field and not column.settled:
            column.field = None
        elif unknown:
            column.kept = "office_details"
            layout.notes.append(
                f"Column '{column.header}' has unknown vehicles or drivers: {some(unknown, 3)}."
            )
        elif column.filled and column.field == "preferred_vehicle_id" and not column.settled:
            layout.notes.append(
                f"Column '{column.header}' names the vehicle to prefer. Planning may use another."
            )
    for column in layout.inferred("depot_id"):
        if column.filled and not any(fold(value) in business.depots for value in column.profile.values):
            column.keep_as("office_details")
            layout.notes.append(f"Column '{column.header}' names no depot here, and was kept as text.")
