"""The sheet model. Every format shows these records, in the words given here."""

import datetime
from dataclasses import dataclass
from typing import Literal, NamedTuple

from data.sheets import Instruction
from dispatch.wording import counted

Kind = Literal["delivery", "load", "handover", "break"]
Paper = Literal["a4", "letter"]
Navigation = Literal["google", "apple", "waze", "geo"]


@dataclass(frozen=True, slots=True)
class Layout:
    paper: Paper = "a4"
    navigation: Navigation = "google"


class Point(NamedTuple):
    lat: float
    lon: float


@dataclass(frozen=True, slots=True, kw_only=True)
class Line:
    """One stop. `name` is the customer, or where the vehicle takes parcels aboard."""

    position: int
    kind: Kind = "delivery"
    eta: str
    departure: str
    point: Point | None = None
    name: str = ""
    delivery_id: str = ""
    window: str = ""
    address: str = ""
    phone: str = ""
    notes: str = ""
    weight_kg: float | None = None
    units: int = 0
    status: str = ""
    alerts: tuple[str, ...] = ()
    loaded_at: int = 0  # the position of the stop where its parcel comes aboard; 0 is the departure

    @property
    def title(self) -> str:
        return {
            "delivery": self.name,
            "load": f"Load at {self.name}",
            "handover": f"Take over parcels from {self.name}",
            "break": "Break",
        }[self.kind]

    @property
    def outcome(self) -> str:
        """What became of a finished delivery."""
        return self.status.capitalize() if self.delivery_id and self.status in ("delivered", "failed") else ""


class Loading(NamedTuple):
    """The parcels that come aboard in one place, the last to be delivered first."""

    title: str
    parcels: list[Line]


@dataclass(frozen=True, slots=True, kw_only=True)
class Sheet:
    route_id: str
    date: datetime.date
    revision: int
    vehicle_id: str
    driver: str
    depot: str
    depot_point: Point
    departure: str
    end: str
    returns: bool
    distance_km: float
    duration_min: float
    lines: tuple[Line, ...]
    remarks: tuple[str, ...] = ()
    instructions: tuple[Instruction, ...] = ()  # kept once it is issued, to tell when it is out of date

    @property
    def title(self) -> str:
        return " · ".join(filter(None, (self.vehicle_id, self.driver)))

    @property
    def day(self) -> str:
        return f"{self.date:%A} {self.date}"

    @property
    def edition(self) -> str:
        return f"Route {self.route_id} · revision {self.revision}"

    @property
    def deliveries(self) -> list[Line]:
        return [line for line in self.lines if line.kind == "delivery"]

    @property
    def facts(self) -> list[tuple[str, str]]:
        hours, minutes = divmod(round(self.duration_min), 60)
        return [
            ("Depot", self.depot),
            ("Leave", self.departure),
            ("Back" if self.returns else "Finish", self.end),
            ("Deliveries", str(len(self.deliveries))),
            ("Distance", f"{self.distance_km:,.1f} km"),
            ("Work", f"{hours} h {minutes:02} min"),
            ("Load", ", ".join(load_of(self.deliveries))),
        ]

    @property
    def notices(self) -> list[str]:
        unknown = sum(line.weight_kg is None for line in self.deliveries)
        weights = f"Weight unknown for {unknown} of {len(self.deliveries)} deliveries."
        return [*self.remarks, weights] if unknown else list(self.remarks)

    @property
    def loadings(self) -> list[Loading]:
        titles = {0: f"Before leaving {self.depot}"}
        titles |= {line.position: f"Stop {line.position}: {line.title}" for line in self.lines}
        parcels: dict[int, list[Line]] = {}
        for line in reversed(self.deliveries):
            parcels.setdefault(line.loaded_at, []).append(line)
        return [Loading(titles[position], parcels[position]) for position in sorted(parcels)]

    def load_at(self, line: Line) -> list[str]:
        """What leaves the vehicle at a delivery, or comes aboard at any other stop."""
        if line.kind == "delivery":
            return load_of([line])
        return load_of([parcel for parcel in self.deliveries if parcel.loaded_at == line.position])


def load_of(parcels: list[Line]) -> list[str]:
    """Their units and, as far as it is known, their weight."""
    if not parcels:
        return []
    units = sum(parcel.units for parcel in parcels)
    weights = [parcel.weight_kg for parcel in parcels if parcel.weight_kg is not None]
    load = [counted(units, "unit")]
    if weights:
        known = f"{sum(weights):,.3f}".rstrip("0").removesuffix(".")
        load.append(f"{'over ' if len(weights) < len(parcels) else ''}{known} kg")
    return load
