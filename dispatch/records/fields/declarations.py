"""The declarations of fields, for the front ends, which do not reach into `data`."""

from data.records.fields import MAPPING_TYPES, Field, ValueType
from data.records.fleet import DEPOT_DECLARATIONS, VEHICLE_DECLARATIONS
from data.records.orders import ORDER_DECLARATIONS

__all__ = [
    "DEPOT_DECLARATIONS",
    "MAPPING_TYPES",
    "ORDER_DECLARATIONS",
    "VEHICLE_DECLARATIONS",
    "Field",
    "ValueType",
]
