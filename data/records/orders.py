"""An order as it is booked on one date, and the attempts to make it.

An order has one `order_key` for its whole life, and a booking for each date that lists it. The fields in
`BOOKING_FIELDS` say how it stands on that date. The others say what the order is.
"""

from typing import Literal, NamedTuple

from data.store.rows import Amounts

Status = Literal["pending", "assigned", "in_transit", "delivered", "failed", "cancelled"]
BookingStatus = Literal[Status, "moved"]  # `moved`: it was open, and went to another date
Kind = Literal["delivery", "pickup", "shipment"]
Details = tuple[tuple[str, str], ...]  # labelled texts
Outcome = Literal["delivered", "failed", "collected"]  # the last at a shipment's pickup
TimeSource = Literal["reported", "clock", "assumed"]
Window = tuple[int | None, int | None]

BOOKING_FIELDS = (
    *("date", "id", "order_key", "own_id", "status", "attempt", "started_s", "status_note"),
    *("aboard_vehicle_id", "forced", "promised", "not_before_s", "carried_from", "carried_to", "sample"),
)


class AttemptRow(NamedTuple):
    """One reported visit. It never changes."""

    status: Outcome
    finished_s: int | None = None  # None: entered as finished, on no route
    arrived_s: int | None = None
    time_source: TimeSource = "assumed"
    late_s: int | None = None  # None: not judged, having no window or an assumed time
    vehicle_id: str | None = None
    note: str | None = None
    reporter: str | None = None


class DeliveryRow(NamedTuple):
    """Windows and `ready_at` are seconds on the wall clock. Times in `_s` have passed since midnight."""

    date: str
    id: str
    address: str | None = None
    lat: float | None = None
    lon: float | None = None
    weight_kg: float | None = None
    units: int = 1
    windows: tuple[Window, ...] = ()  # in order, not overlapping; None is an open end
    service_min: float | None = None  # None: the setting
    priority: int = 0
    skills: tuple[str, ...] = ()
    depot_id: str | None = None
    ready_at: int | None = None
    customer: str | None = None
    phone: str | None = None
    notes: str | None = None
    account: str | None = None
    status: BookingStatus = "pending"
    attempt: int = 1  # the number of its first attempt on this date
    started_s: int | None = None
    status_note: str | None = None
    pinned_vehicle_id: str | None = None
    aboard_vehicle_id: str | None = None
    forced: bool = False
    carried_from: str | None = None
    carried_to: str | None = None
    sample: bool = False
    promised: bool = False
    not_before_s: int | None = None
    kind: Kind = "delivery"
    pickup_address: str | None = None  # of a shipment, like the next four
    pickup_lat: float | None = None
    pickup_lon: float | None = None
    pickup_windows: tuple[Window, ...] = ()
    pickup_service_min: float | None = None
    amounts: Amounts = ()
    collect: Amounts = ()  # with `kg` and `units` among the names
    details: Details = ()
    office_details: Details = ()
    email: str | None = None
    preferred_vehicle_id: str | None = None
    standing_id: str | None = None  # of the standing order that it is a copy of
    part_of: str | None = None  # the id of the order that was split
    order_key: str = ""  # given when it is first stored
    own_id: str | None = None  # the id that it has elsewhere, if another order holds that on this date
    attempts: tuple[AttemptRow, ...] = ()  # from their own table

    @property
    def unfinished(self) -> bool:
        return self.status in ("pending", "assigned", "in_transit") and self.carried_to is None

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
