"""What the plan tools return. Times are local `HH:MM`, or `HH:MM+1` on the next day."""

from typing import Any, ClassVar, Literal, Self

from pydantic import computed_field

from data.day.plans import StopKind
from data.records.orders import DeliveryRow
from dispatch.core.arguments import Result
from dispatch.core.messages import Message, Next
from dispatch.core.paging import Page

_PAGES = Next("page through the day", "get_plan")
_HELD = "These routes have left the depot, so their finished stops and loaded parcels were kept in place."

RouteState = Literal["planned", "underway", "finished", "broken_down"]
SheetState = Literal["not_issued", "current", "changed"]
ReasonCode = Literal[
    "no_location",
    "unreachable",
    "too_heavy",
    "too_many_units",
    "too_large",  # in a further dimension
    "unknown_dimension",
    "no_vehicle",
    "missing_skill",
    "outside_zones",
    "window_unreachable",
    "pickup_window_unreachable",
    "outside_shift",
    "max_stops",
    "max_km",
    "fleet_full",
    "crew",
    "max_ride",
    "break",
    "sequence",
    "deliveries_first",
    "no_time_left",
    "not_planned",  # it was added or taken off after the day was planned, or has come to fit since
]
RemedyKind = Literal[
    "insert",
    "later_window",
    "earlier_window",
    "longer_shift",
    "earlier_shift",
    "extra_trip",
    "extra_vehicle",
    "replace",
    "split",
    "allow_late",
    "longer_ride",
    "drop_sequence",
    "larger_crew",
    "plan_again",
    "another_day",
]


class Violation(Result):
    cause: str
    amount: float  # minutes, kg or a count, as the message says
    message: str
    allowed: bool | None = None  # within the plan's max_late_min or max_overtime_min


class Stop(Result):
    """The fields from `trip` on are left out where a whole plan is listed for a host."""

    position: int
    number: int | None = None  # by which its driver knows it, where that is not its position
    kind: StopKind
    delivery_id: str | None = None
    customer: str | None = None
    phone: str | None = None
    depot_id: str | None = None  # of a load
    from_vehicle_id: str | None = None  # of a handover
    arrival: str
    eta: str
    eta_from: str | None = None  # with `eta_to`, it holds four starts in five; absent with too little history
    eta_to: str | None = None
    on_time_chance: float | None = None  # from 0 to 1, of an open stop with a window
    departure: str
    wait_min: int
    cumulative_kg: float  # dropped off so far
    cumulative_units: int
    aboard_kg: float  # on leaving the stop
    aboard_units: int
    status: str  # that of its attempt, or of its open delivery; else `planned`, `presumed` or `done`
    note: str | None = None  # of its attempt, such as why it failed
    cash: float | None = None  # that is due
    cash_received: float | None = None  # only if it was reported, like the next two
    collected: dict[str, float] | None = None
    returned: dict[str, float] | None = None
    violations: list[Violation]
    # A parcel comes aboard at the load or handover of its trip; 1 is the start, 0 neither.
    trip: int | None = None
    address: str | None = None
    window: str | None = None
    lat: float | None = None
    lon: float | None = None
    leg_km: float | None = None


class HandedIn(Result):
    """The cash and the goods that a driver brings back."""

    vehicle_id: str
    cash_due: float | None = None  # at the doors that were served or are still to come
    cash_received: float | None = None
    cash_assumed: float | None = None  # the part of `cash_received` that nobody has reported
    cash_to_come: float | None = None  # the part of `cash_due` that is for open stops
    cash_short: dict[str, float] | None = None  # by order; below 0 if it paid too much
    collected: dict[str, float] | None = None
    returned: dict[str, dict[str, float]] | None = None  # by order, what its customer did not take
    undelivered: list[str] | None = None  # the orders whose whole parcel comes back


class Route(Result):
    route_id: str
    date: str
    vehicle_id: str
    driver: str | None = None
    depot_id: str
    departure: str
    return_time: str
    distance_km: float
    duration_min: int
    cost: float
    deliveries: int
    finished: int
    peak_kg: float
    peak_units: int
    peak_amounts: dict[str, float] | None = None
    start: list[float] | None = None  # lat and lon, if away from the depot, like `end`
    end: list[float] | None = None
    unknown_weights: int
    state: RouteState
    locked: bool
    sheet: SheetState
    violations: list[Violation]  # with those of its open stops, one for each cause
    hand_in: HandedIn | None = None
    stops: list[Stop] | None = None


class RouteDetail(Route, Page):
    revision: int
    distance_source: str
    setbacks: list[str] | None = None  # its reported delays, and the breakdowns that it suffers or helps with


class Remedy(Result):
    kind: RemedyKind
    description: str
    added_km: float
    tool: str
    arguments: dict[str, Any]
    driver_off: bool | None = None  # it calls in a driver who has the day off, so it is listed last


class Unassigned(Result):
    delivery_id: str
    date: str
    customer: str | None = None
    phone: str | None = None
    reason_code: ReasonCode
    reason: str
    remedies: list[Remedy] | None = None  # absent until worked out: see find_remedies

    @classmethod
    def of(cls, delivery: DeliveryRow, reason_code: str, reason: str) -> Self:
        whose = {"delivery_id": delivery.id, "customer": delivery.customer, "phone": delivery.phone}
        return cls.model_validate(
            whose | {"date": delivery.date, "reason_code": reason_code, "reason": reason}
        )


class Risk(Result):
    """An open stop that is expected after its last window has closed, or after its longest ride."""

    delivery_id: str
    route_id: str
    eta: str
    window_end: str
    late_min: int
    pickup: bool | None = None  # it is a shipment's pickup
    ride: bool | None = None  # `window_end` is when its longest ride ends
    customer: str | None = None
    phone: str | None = None
    account: str | None = None
    driver: str | None = None


class Doubt(Result):
    """An open stop that is expected in time, but may well be late."""

    delivery_id: str
    route_id: str
    eta: str
    on_time_chance: float
    customer: str | None = None
    phone: str | None = None


class Totals(Result):
    """For the whole day, finished stops included. A period counts an order once, and a vehicle each day."""

    deliveries: int  # not counting cancelled ones
    assigned: int
    unassigned: int
    delivered: int
    failed: int
    at_risk: int
    vehicles_used: int
    distance_km: float
    duration_min: int
    cost: float
    currency: str | None = None
    default_rates: bool  # the cost rests on rates that the user has not given
    unknown_weights: int
    extra_km: float | None = None  # what `balanced` costs


class Overdue(Result):
    """Open orders on an earlier date, which no plan will serve until they are moved or carried."""

    date: str
    deliveries: int
    delivery_ids: list[str]  # the first few


class DayOfPeriod(Result):
    date: str
    revision: int
    planned: bool
    closed: bool | None = None
    day_off: bool | None = None  # planning brings no order to it
    totals: Totals
    load_kg: float  # with that of the standing orders awaited, like the next
    load_units: int
    flexible: int | None = None  # the open orders that planning may give another date
    standing_orders_awaited: int | None = None


class Plan(Result):
    date: str
    until: str | None = None  # the last date of a period
    revision: int  # of `date`
    planned: bool
    closed: bool
    now: str | None = None  # on the day in progress
    objective: str
    traffic_factor: float
    max_late_min: int | None = None
    max_overtime_min: int | None = None
    engine: str | None = None
    distance_source: str | None = None
    totals: Totals
    days: tuple[DayOfPeriod, ...] | None = None  # a tuple, since a list may be cut for size
    routes: list[Route]
    unassigned: list[Unassigned]
    at_risk: list[Risk]
    doubtful: list[Doubt] | None = None  # the least likely first
    overdue: list[Overdue] | None = None  # the latest dates first
    timed_with: str | None = None  # the stated and learned figures that its times rest on
    remedies: list[Remedy] | None = None  # for several unassigned deliveries at once
    notes: list[Message]  # also what was left out, and how to get it
    THE_REST: ClassVar = _PAGES


class RouteChange(Result):
    route_id: str
    vehicle_id: str
    deliveries: int
    gained: int
    lost: int
    reordered: bool
    added_km: float
    added_min: int
    return_time: str | None = None  # absent if the route is gone


class Change(Result):
    """What a tool did to a day's plan, or with `dry_run` would do."""

    date: str
    revision: int
    dry_run: bool
    summary: str
    distance_source: str
    added_km: float
    added_min: int
    added_cost: float
    changed_routes: list[RouteChange]
    violations: list[Violation]  # new or larger than before
    at_risk: list[Risk]  # on the routes that changed
    reprint: list[str]  # routes whose issued sheet is now out of date
    held: list[str]
    notes: list[Message]
    THE_REST: ClassVar = _PAGES

    @computed_field  # type: ignore[prop-decorator]
    @property
    def held_means(self) -> str | None:
        return _HELD if self.held else None


class NewDate(Result):
    delivery_id: str  # as it is called on `to_date`
    from_date: str
    to_date: str


class Planned(Change, Plan):
    distance_source: str
    moved: list[NewDate] | None = None  # the flexible orders that planning gave another date
    standing_orders_added: int | None = None
    with_usual_driver: int | None = None  # of the next
    repeat_deliveries: int | None = None  # those planned whose door has a usual driver, who is at work


class Committed(Change):
    route: Route


class Placement(Result):
    delivery_id: str
    route_id: str
    vehicle_id: str
    position: int
    eta: str
    customer: str | None = None
    phone: str | None = None


class Handover(Result):
    """A vehicle's call at a stranded one, to take over parcels."""

    route_id: str
    vehicle_id: str
    driver: str | None = None
    from_vehicle_id: str | None
    position: int
    eta: str
    lat: float | None
    lon: float | None
    place: str | None = None  # if that is a depot or a stop
    delivery_ids: list[str]


class Reassigned(Change):
    assigned: list[Placement]
    handovers: list[Handover]
    unassigned: list[Unassigned]
    remedies: list[Remedy] | None = None  # for several unassigned deliveries at once


class Option(Result):
    route_id: str
    vehicle_id: str
    idle: bool
    position: int
    added_km: float  # 0, like the next two, if the vehicle has no road to the order
    added_min: int
    added_cost: float
    eta: str
    pickup_eta: str | None = None  # of a shipment
    feasible: bool
    capacity_ok: bool
    window_ok: bool
    pickup: str | None = None  # where the vehicle must first fetch the parcel
    why_not: str | None = None


class Promise(Result):
    """A window that can be kept, and the call that commits to it."""

    date: str
    window_start: str
    window_end: str
    eta: str
    vehicle_id: str
    added_km: float
    added_min: int
    added_cost: float
    tool: str
    arguments: dict[str, Any]


class Insertions(Result):
    date: str
    delivery_id: str
    revision: int
    distance_source: str
    options: list[Option]
    total: int
    reason_code: ReasonCode | None = None  # when no option is feasible, like the next two
    reason: str | None = None
    other_windows: list[Promise] | None = None
    slots: list[Promise] | None = None  # if they were asked for; the cheapest first
    notes: list[Message] | None = None


class ServiceChange(Result):
    vehicle_id: str
    dry_run: bool
    summary: str
    orphaned_deliveries: dict[str, list[str]]  # by date
    changes: list[Change]


class Carried(Result):
    delivery_id: str
    attempt: int
    new_id: str | None = None  # when the next date already has a delivery with this id
    to_date: str | None = None  # if its own range or weekdays take it to another date than the rest


class Remainder(Result):
    """The part of a delivered order that its customer did not take."""

    delivery_id: str
    new_id: str | None = None  # of the order that it becomes; absent if it is written off, like the next
    to_date: str | None = None
    units: int
    items: dict[str, float] | None = None
    cash: float | None = None  # that is still owed


class Closed(Change):
    to_date: str
    carried: list[Carried]
    written_off: list[str] | None = None
    done: list[str] | None = None  # as planned, at assumed times
    remainders: list[Remainder] | None = None
    hand_ins: list[HandedIn] | None = None
