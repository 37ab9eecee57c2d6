"""What each metric means, and how it follows from a tally."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from data.day.figures import Tally

MetricName = Literal[
    "deliveries", "on_time_rate", "failure_rate", "km", "km_per_stop", "hours", "utilisation", "unassigned",
    "cost", "cost_per_order", "eta_error", "hours_over_plan", "revenue", "cash",
]  # fmt: skip


@dataclass(frozen=True)
class Metric:
    label: str
    unit: str | None  # None: money
    definition: str
    value: Callable[[Tally], float | None]  # None: nothing was recorded from which to compute it

    def unit_in(self, currency: str | None) -> str:
        return (currency or "") if self.unit is None else self.unit


def _ratio(part: float, whole: float, digits: int = 1) -> float | None:
    return round(part / whole, digits) if whole else None


METRICS: dict[MetricName, Metric] = {
    "deliveries": Metric(
        "Deliveries",
        "",
        "Orders for these dates that were not cancelled or moved to another date, whatever became of them. "
        "An order that was tried twice or carried counts once, as it stood on its last date in the period.",
        lambda tally: tally.orders,
    ),
    "on_time_rate": Metric(
        "On time",
        "%",
        "Of the orders with a window that were delivered at a known time, those whose service began in time.",
        lambda tally: _ratio(100 * (tally.timed - tally.late), tally.timed),
    ),
    "failure_rate": Metric(
        "Failed",
        "%",
        "Of the orders reported as delivered or failed, those whose last attempt failed.",
        lambda tally: _ratio(100 * tally.failed, tally.delivered + tally.failed),
    ),
    "km": Metric(
        "Distance",
        "km",
        "The length of the stored routes, finished or not. It is not read from the vehicles.",
        lambda tally: round(tally.metres / 1000, 1) if tally.routes else None,
    ),
    "km_per_stop": Metric(
        "Per stop",
        "km",
        "The length of the stored routes, divided by the orders on them.",
        lambda tally: _ratio(tally.metres / 1000, tally.routed, digits=2),
    ),
    "hours": Metric(
        "Working time",
        "h",
        "From the first loading to the end of each stored route, as reports have moved its times.",
        lambda tally: round(tally.seconds / 3600, 1) if tally.routes else None,
    ),
    "utilisation": Metric(
        "Utilisation",
        "%",
        "A route's greatest load as a share of its vehicle's capacity, in the fullest dimension: "
        "the mean over the routes whose vehicle has a capacity.",
        lambda tally: _ratio(100 * tally.fullness, tally.limited_routes),
    ),
    "unassigned": Metric(
        "Unassigned",
        "",
        "Orders on no route, on dates that have a plan.",
        lambda tally: tally.unassigned if tally.planned else None,
    ),
    "cost": Metric(
        "Cost",
        None,
        "The stored routes at the fixed, per-km and per-hour rates that their vehicles had on the day.",
        lambda tally: round(tally.cost, 2) if tally.routes else None,
    ),
    "cost_per_order": Metric(
        "Per order",
        None,
        "The cost of the stored routes, divided by the orders on them.",
        lambda tally: _ratio(tally.cost, tally.routed, digits=2),
    ),
    "eta_error": Metric(
        "ETA error",
        "min",
        "How far, early or late, service began from the ETA given before the vehicle left: "
        "the mean over the orders delivered at the first try and at a known time.",
        lambda tally: _ratio(tally.eta_error_s / 60, tally.foretold),
    ),
    "hours_over_plan": Metric(
        "Over plan",
        "%",
        "The working time beyond what was planned when the vehicle left, "
        "on routes whose last stop was reported at a known time.",
        lambda tally: _ratio(100 * (tally.worked_s - tally.forecast_s), tally.forecast_s),
    ),
    "revenue": Metric(
        "Revenue",
        None,
        "The revenue of the delivered orders, less the share of what their customers did not take.",
        lambda tally: tally.revenue_cents / 100 if tally.priced else None,
    ),
    "cash": Metric(
        "Cash",
        None,
        "The cash received at the doors. Where nobody has reported an amount, it is the one that was due.",
        lambda tally: tally.cash_cents / 100 if tally.paid else None,
    ),
}
NEED_REPORTED_TIMES = frozenset({"eta_error", "hours_over_plan"})
COSTS = frozenset({"cost", "cost_per_order"})
TAKINGS: tuple[MetricName, ...] = ("revenue", "cash")


def shown(value: float | None, unit: str) -> str:
    if value is None:
        return "–"
    number = f"{value:,.2f}"
    if isinstance(value, int) or unit in ("%", "km", "h", "min"):  # money keeps both decimals
        number = number.rstrip("0").removesuffix(".")
    return number + (unit if unit in ("", "%") else f" {unit}")
