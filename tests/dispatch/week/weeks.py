"""A small week that can be checked by hand. It begins on the Monday of the other tests."""

from dispatch.core.clock import dates_from
from tests.dispatch.day.days import order

WEEK = MON, TUE, WED, THU, FRI, SAT, SUN = tuple(dates_from("2026-09-07", "2026-09-13"))
NEXT_MON, NEXT_FRI = "2026-09-14", "2026-09-18"


def flexible(name, east_km, north_km=0, first=MON, last=FRI, **fields):
    return order(name, east_km, north_km, earliest_date=first, latest_date=last, **fields)


def plan_week(office, date=MON, until=FRI, **arguments):
    return office.plan_routes(date=date, until=until, **{"iterations": 300} | arguments)


def booked(office, dates=WEEK):
    """Each order's last date among these."""
    return {each.id: date for date in dates for each in office.list_deliveries(date=date).deliveries}


def codes(result):
    return [note.code for note in result.notes]
