"""The learned figures that a stored plan rests on, for those who read it."""

from data.day import forecasts
from data.day.plans import PlanRow
from data.records.orders import DeliveryRow
from dispatch.core.dates import settings_on
from dispatch.core.desk import Desk
from dispatch.core.settings import Settings
from dispatch.learning.estimates import Estimates, read_estimates
from dispatch.learning.words import in_minutes
from dispatch.places.doors import door_at


def kept_estimates(desk: Desk, plan: PlanRow | None) -> Estimates | None:
    """None if it has none, or they no longer hold."""
    if not plan or not (learned := read_estimates(forecasts.get_estimates(desk.db, plan.date))):
        return None
    return learned if learned.holds_for(settings_on(desk, plan.date, plan), plan.distance_source) else None


def minutes_at_door(row: DeliveryRow, estimates: Estimates | None, settings: Settings) -> float:
    """For an order that states none."""
    learned = estimates.service_s(door_at(row.lat, row.lon)) if estimates else None
    return settings.service_min if learned is None else in_minutes(learned)
