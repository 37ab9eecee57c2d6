"""An order as it is booked on one date, and the attempts to make it.

An order has one `order_key` for its whole life, and a booking for each date that lists it. The fields in
`BOOKING_FIELDS` say how it stands on that date. The others say what the order is.
"""

from typing import Annotated, Literal, NamedTuple

from data.records.fields import Field, declared_fields
from data.records.weekdays import code_on
from data.store.rows import Amounts

Status = Literal["pending", "assigned", "in_transit", "delivered", "failed", "cancelled"]
BookingStatus = Literal[Status, "moved"]  # `moved`: it was open, and went to another date
Kind = Literal["delivery", "pickup", "shipment"]
Turn = Literal["first", "last"]  # of its trip
Details = tuple[tuple[str, str], ...]  # labelled texts
Outcome = Literal["delivered", "failed", "collected"]  # the last at a shipment's pickup
TimeSource = Literal["reported", "clock", "assumed"]
Window = tuple[int | None, int | None]  # None is an open end. Several are in order, and do not overlap.

BOOKING_FIELDS = (
    *("date", "id", "order_key", "own_id", "status", "attempt", "started_s", "status_note"),
    *("aboard_vehicle_id", "forced", "promised", "not_before_s", "carried_from", "carried_to", "sample"),
    "last_vehicle_id",
)


class AttemptRow(NamedTuple):
    """One reported visit."""

    status: Outcome
    finished_s: int | None = None  # None: entered as finished, on no route
    arrived_s: int | None = None
    time_source: TimeSource = "assumed"
    late_s: int | None = None  # None: not judged, having no window or an assumed time
    vehicle_id: str | None = None
    note: str | None = None
    reporter: str | None = None
    doors_skipped: int = 0  # the open stops that were to come before it, and do again if it is taken back
    claimed_s: int | None = None  # the time that was reported, if it cannot be true and another is assumed
    cash_received: float | None = None  # None: nobody has said, so what was due is assumed
    collected: Amounts = ()  # what really came back, in every dimension; none: as ordered
    returned: Amounts = ()  # what the customer did not take, by product or as `units`
    returned_units: int = 0  # those, in units
    returned_share: float = 0  # those, as a part of the order's weight and revenue
    made_calls: bool = False  # only it showed a load or handover, which is open again if it is taken back


class DeliveryRow(NamedTuple):
    """Windows and `ready_at` are seconds on the wall clock. Times in `_s` have passed since midnight."""

    date: str
    id: str
    # fmt: off
    address: Annotated[str | None, Field(
        "text", "Address", planned=True, on_sheet=True, searched=True, of_customer=True,
    )] = None
    lat: Annotated[float | None, Field(
        "latitude", "Latitude", help="Without lat and lon, the address is looked up", planned=True,
    )] = None
    lon: Annotated[float | None, Field("longitude", "Longitude", planned=True)] = None
    weight_kg: Annotated[float | None, Field(
        "weight", "Weight", unit="kg", help="Of the whole order", hint="unknown", planned=True, on_sheet=True,
    )] = None
    units: Annotated[int, Field(
        "count", "Units", help="Parcels or crates", hint="as in the settings",
        planned=True, on_sheet=True, always_listed=True,
    )] = 1
    windows: Annotated[tuple[Window, ...], Field(
        "windows", "Window", help="If there are several", hint="any time; or 9-12, 14:00-16:30",
        planned=True, on_sheet=True, of_customer=True,
    )] = ()
    service_min: Annotated[float | None, Field(
        "minutes", "Service", unit="min", help="At the door", hint="as in the settings",
        planned=True, of_customer=True,
    )] = None
    priority: Annotated[int, Field(
        "integer", "Priority", help="A higher one is the last to be left out",
        hint="0; a higher one is the last to be left out", planned=True, always_listed=True,
    )] = 0
    skills: Annotated[tuple[str, ...], Field(
        "skills", "Skills", help="That its vehicle must have", hint="that the vehicle needs, such as cold",
        planned=True, on_sheet=True, of_customer=True, always_listed=True,
    )] = ()
    depot_id: Annotated[str | None, Field("id", "From depot", hint="any", planned=True)] = None
    ready_at: Annotated[int | None, Field(
        "time", "Ready at", help="When it can be loaded", hint="the start of the day",
        planned=True, on_sheet=True, reset_when_carried=True,
    )] = None
    customer: Annotated[str | None, Field(
        "text", "Customer", on_sheet=True, searched=True, of_customer=True,
    )] = None
    phone: Annotated[str | None, Field(
        "text", "Phone", on_sheet=True, searched=True, of_customer=True,
    )] = None
    notes: Annotated[str | None, Field(
        "text", "Notes", hint="printed on the route sheet", on_sheet=True, searched=True, of_customer=True,
    )] = None
    account: Annotated[str | None, Field(
        "id", "Account", help="The client whose goods they are", searched=True, of_customer=True,
    )] = None
    kind: Annotated[Kind, Field(
        "choice", "Kind", help="pickup: door to depot. shipment: from pickup_address",
        planned=True, on_sheet=True, always_listed=True,
    )] = "delivery"
    pickup_address: Annotated[str | None, Field(
        "text", "Pickup address", planned=True, on_sheet=True, searched=True,
    )] = None
    pickup_lat: Annotated[float | None, Field("latitude", "Pickup latitude", planned=True)] = None
    pickup_lon: Annotated[float | None, Field("longitude", "Pickup longitude", planned=True)] = None
    pickup_windows: Annotated[tuple[Window, ...], Field(
        "windows", "Pickup window", hint="any time; or 9-12, after 11:00", planned=True, on_sheet=True,
    )] = ()
    pickup_service_min: Annotated[float | None, Field(
        "minutes", "Pickup", unit="min", hint="as in the settings", planned=True,
    )] = None
    amounts: Annotated[Amounts, Field(
        "amounts", "Amount", help='By the names of capacities, such as {"m3": 0.4}', hint="none",
        planned=True, on_sheet=True,
    )] = ()
    collect: Annotated[Amounts, Field(
        "load", "Collect", help='Taken back from the door, such as {"units": 9, "kg": 20}',
        hint="nothing comes back", planned=True, on_sheet=True,
    )] = ()
    details: Annotated[Details, Field(
        "details", "Details", help='For the driver, such as {"Floor": "3"}. Merged; "" removes a key',
        hint="for the driver, such as Floor: 3", on_sheet=True, searched=True,
    )] = ()
    office_details: Annotated[Details, Field(
        "details", "Office details", help="Never on a sheet", searched=True,
    )] = ()
    email: Annotated[str | None, Field("text", "Email", searched=True, of_customer=True)] = None
    pinned_vehicle_id: Annotated[str | None, Field("id", "Only on vehicle", hint="any")] = None
    preferred_vehicle_id: Annotated[str | None, Field(
        "id", "Usual vehicle", hint="none", of_customer=True,
    )] = None
    earliest_date: Annotated[str | None, Field(
        "date", "Earliest date", help="With this or latest_date, planning chooses the date", hint="its date",
    )] = None
    latest_date: Annotated[str | None, Field("date", "Latest date", hint="its date")] = None
    weekdays: Annotated[tuple[str, ...], Field("weekdays", "Weekdays", hint="any, Mon,Wed or Tue-Fri")] = ()
    date_fixed: Annotated[bool, Field(
        "flag", "Date fixed", help="Planning leaves it on its date", reset_when_carried=True,
    )] = False
    max_ride_min: Annotated[float | None, Field(
        "number", "Longest ride", unit="min", help="From loading or pickup to the door", hint="no limit",
        limits=(("gt", 0), ("le", 2880)), planned=True, on_sheet=True, of_customer=True,
    )] = None
    sequence: Annotated[Turn | None, Field(
        "choice", "Sequence", help="Of its trip", hint="anywhere", planned=True, on_sheet=True,
        of_customer=True,
    )] = None
    crew: Annotated[int, Field(
        "positive", "Crew", help="People needed", hint="1", planned=True, on_sheet=True,
    )] = 1
    items: Annotated[Amounts, Field(
        "quantities", "Items", help='By product, such as {"Rye loaf": 12}', hint="none", on_sheet=True,
    )] = ()
    cash: Annotated[float | None, Field(
        "cash", "Cash", help="To collect at the door", hint="nothing to collect at the door", on_sheet=True,
    )] = None
    revenue: Annotated[float | None, Field(
        "cash", "Revenue", help="Never shown to a driver", hint="never shown to a driver",
    )] = None
    # fmt: on

    standing_id: str | None = None  # of the standing order that it is a copy of
    part_of: str | None = None  # the id of the order that was split
    status: BookingStatus = "pending"
    attempt: int = 1  # the number of its first attempt on this date
    started_s: int | None = None
    status_note: str | None = None
    aboard_vehicle_id: str | None = None
    forced: bool = False
    carried_from: str | None = None
    carried_to: str | None = None
    last_vehicle_id: str | None = None  # on whose route it was when it was moved, or its date was closed
    sample: bool = False
    promised: bool = False
    not_before_s: int | None = None
    order_key: str = ""  # given when it is first stored
    own_id: str | None = None  # the id that it has elsewhere, if another order holds that on this date
    attempts: tuple[AttemptRow, ...] = ()  # from their own table

    @property
    def unfinished(self) -> bool:
        return self.status in ("pending", "assigned", "in_transit") and self.carried_to is None

    @property
    def has_range(self) -> bool:
        return bool(self.earliest_date or self.latest_date)

    @property
    def flexible(self) -> bool:
        """Whether planning may choose its date, as far as the order itself tells."""
        return self.has_range and not (self.date_fixed or self.promised)

    @property
    def overdue(self) -> bool:
        return self.latest_date is not None and self.latest_date < self.date and self.unfinished

    def may_go_on(self, date: str) -> bool:
        """Whether its range and its weekdays allow that date."""
        in_range = (self.earliest_date or date) <= date <= (self.latest_date or date)
        return in_range and (not self.weekdays or code_on(date) in self.weekdays)

    @property
    def called_off(self) -> bool:
        """Whether it is no longer among the date's work, being cancelled or moved to another date."""
        return self.status in ("cancelled", "moved")

    @property
    def outcome(self) -> AttemptRow | None:
        """The attempt that made it delivered or failed, unless it is being tried again."""
        return self.attempts[-1] if self.attempts and self.attempts[-1].status == self.status else None

    @property
    def awaits_pickup(self) -> bool:
        """Whether it is a shipment that has yet to be collected."""
        return self.kind == "shipment" and all(each.status != "collected" for each in self.attempts)

    @property
    def located(self) -> bool:
        return self.lat is not None and (self.pickup_lat is not None or not self.awaits_pickup)

    @property
    def note(self) -> str | None:
        return self.outcome.note if self.outcome else self.status_note

    @property
    def next_attempt(self) -> int:
        return self.attempt + sum(each.status == "failed" for each in self.attempts)

    def at(self, stop_kind: str) -> "DeliveryRow":
        """With the place and times that a stop of this kind has, which differ at a shipment's pickup."""
        if stop_kind != "pickup" or self.kind != "shipment":
            return self
        place = self._replace(address=self.pickup_address, lat=self.pickup_lat, lon=self.pickup_lon)
        return place._replace(windows=self.pickup_windows, service_min=self.pickup_service_min, customer=None)

    def is_at(self, attempt: int | None) -> bool:
        """Whether a stop of this attempt, or with None an open stop, shows how it stands."""
        return attempt is None or (attempt == len(self.attempts) and self.outcome is not None)

    def attempted(self, attempt: AttemptRow) -> "DeliveryRow":
        """The only way in which a delivery becomes delivered or failed."""
        attempts = (*self.attempts, attempt)
        if attempt.status == "collected":
            return self._replace(attempts=attempts)
        return self._replace(attempts=attempts, status=attempt.status, status_note=None, forced=False)


ORDER_FIELDS = tuple(name for name in DeliveryRow._fields if name not in (*BOOKING_FIELDS, "attempts"))
ORDER_DECLARATIONS = declared_fields(DeliveryRow)
PLANNED_FIELDS = tuple(name for name, field in ORDER_DECLARATIONS.items() if field.planned)
RESET_WHEN_CARRIED = tuple(name for name, field in ORDER_DECLARATIONS.items() if field.reset_when_carried)
