"""What a sheet prints of the fields that are declared `on_sheet` and have no place of their own on it."""

from data.day.sheets import FURTHER_OF_ORDER, FURTHER_OF_VEHICLE
from data.records.fleet import VehicleRow
from data.records.orders import DeliveryRow, Details
from dispatch.core.language import _
from dispatch.records.fields.value_types import labelled_texts

_IN_OWN_WORDS = "crew", "sequence", "max_ride_min", "items", "cash"  # see `SheetLine`
_LABELLED = [field for field in FURTHER_OF_ORDER if field.name not in _IN_OWN_WORDS]
PRINTED_LABELS = [field.label for field in (*_LABELLED, *FURTHER_OF_VEHICLE)]  # the catalogues have these too


def details_for_driver(order: DeliveryRow) -> Details:
    """Return those fields of an order under their labels, and then its own details."""
    own = ((label, text) for label, text in order.details if text)
    return (*((_(label), text) for label, text in labelled_texts(_LABELLED, order)), *own)


def remarks_for_driver(vehicle: VehicleRow) -> list[str]:
    return [f"{_(label)}: {text}." for label, text in labelled_texts(FURTHER_OF_VEHICLE, vehicle)]
