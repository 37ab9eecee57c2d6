"""The pydantic models that follow from the declarations of fields. `models.py` adds what is not stored.

A type checker cannot see into these, so it reads `derived.pyi` instead. Run
`python tests/dispatch/write_stub.py` to bring that up to date when code comes to use a new field by name.
"""

from pydantic import Field, create_model

from data.records.fleet import DEPOT_DECLARATIONS, VEHICLE_DECLARATIONS
from data.records.orders import ORDER_DECLARATIONS, Status
from dispatch.core.arguments import Date, Id, ListedRecord, Patch, Result, Time
from dispatch.records.fields.value_types import argument_fields, result_fields


def _inserted(fields, **before):
    """Return the fields with further ones, each group in front of the field that its keyword names."""
    merged = {}
    for name, definition in fields.items():
        merged |= before.get(name, {}) | {name: definition}
    return merged


GivenDepot = create_model("GivenDepot", __base__=ListedRecord, id=Id, **argument_fields(DEPOT_DECLARATIONS))
GivenVehicle = create_model("GivenVehicle", __base__=Patch, id=Id, **argument_fields(VEHICLE_DECLARATIONS))
GivenOrder = create_model(
    "GivenOrder",
    __base__=Patch,
    id=(Id | None, Field(None, description="Default: a new one")),
    date=(Date | None, None),
    **_inserted(
        argument_fields(ORDER_DECLARATIONS),
        windows=dict.fromkeys(("window_start", "window_end"), (Time | None, None)),
        kind={"status": (Status | None, Field(None, description="To report, use update_delivery_status"))},
    ),
)

ShownDepot = create_model("ShownDepot", __base__=Result, id=str, **result_fields(DEPOT_DECLARATIONS))
ShownVehicle = create_model("ShownVehicle", __base__=Result, id=str, **result_fields(VEHICLE_DECLARATIONS))
ShownOrder = create_model(
    "ShownOrder",
    __base__=Result,
    id=str,
    date=str,
    **_inserted(
        result_fields(ORDER_DECLARATIONS),
        windows=dict.fromkeys(("window_start", "window_end"), (str | None, None)),
    ),
)
