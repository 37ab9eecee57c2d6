"""A record on its way in."""

from dataclasses import dataclass, field
from typing import Any

from dispatch.importing.files.grid import Row
from dispatch.importing.rows.states import Aside
from dispatch.places.coordinates import Point


@dataclass(slots=True)
class Draft:
    """An empty cell is None; a field that the table lacks is absent."""

    row: Row
    fields: dict[str, Any]
    faults: dict[str, str]  # causes by field; "" is the row as a whole
    waiting: bool = False  # for the answer to a question
    dated: bool = False  # the row gives its own date
    placeless: bool = False  # the table has places, and this row none
    aside: Aside | None = None  # why it is not an open order
    order_id: str | None = None  # what it is stored under, once that is known
    items: list["Draft"] = field(default_factory=list)  # the later rows of the same order

    def point(self, prefix: str = "") -> Point | None:
        lat, lon = self.fields.get(f"{prefix}lat"), self.fields.get(f"{prefix}lon")
        return None if lat is None or lon is None else (lat, lon)

    @property
    def lines(self) -> list["Draft"]:
        return [self, *self.items]

    @property
    def wanted(self) -> bool:
        return self.valid and not self.aside

    @property
    def valid(self) -> bool:
        return not self.faults and not self.waiting

    @property
    def rejected(self) -> bool:
        return bool(self.faults) and not self.aside
