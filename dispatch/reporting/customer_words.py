"""A customer's view in the language that is being spoken. A sentence that does not apply is empty."""

from dispatch.core.clock import DAY, days_after, to_clock, to_seconds
from dispatch.core.language import _, local_day, ngettext
from dispatch.reporting.customer_view import CustomerView


def headline(view: CustomerView) -> str:
    if view.delay:
        return _("Delayed")
    if view.partly:
        return _("Partly delivered")
    return {
        "booked": _("Booked"),
        "planned": _("Planned"),
        "awaiting_pickup": _("Waiting for pickup"),
        "on_its_way": _("The driver is on the way") if view.collection else _("On its way"),
        "unconfirmed": _("Not confirmed yet"),
        "missed": _("Delayed"),
        "delivered": _("Collected") if view.collection else _("Delivered"),
        "failed": _("Could not be collected") if view.collection else _("Could not be delivered"),
        "moved": _("Moved to another day"),
        "cancelled": _("Cancelled"),
    }[view.stage]


def in_words(time: str) -> str:
    """Return `01:30+1` as `01:30 the next day`, and any time of the date itself as it is."""
    days, seconds = divmod(to_seconds(time), DAY)
    return _("{time} the next day", time=to_clock(seconds)) if days else time


def delay_sentence(view: CustomerView) -> str:
    return {
        None: "",
        "late": _("We are sorry: the driver is running late."),
        "no_news": _("We have not heard from the driver for a while, so this time is uncertain."),
        "breakdown": _("We are sorry: the vehicle has broken down."),
    }[view.delay]


def outlook_sentence(view: CustomerView) -> str:
    """Say what is known of an open order's time, beside its range."""
    if view.stage == "unconfirmed":
        return _("That day is over, and we have no news from the driver yet.")
    if view.stage == "missed":
        return _("We are sorry: we could not come on that day. A new date will be shown here.")
    if view.open_dates:
        first, last = map(local_day, view.open_dates)
        return _("We will come on a day from {first} to {last}. It is not fixed yet.", first=first, last=last)
    if view.stage == "booked":
        return _("A new time will be shown here.") if view.delay else _("It has no time yet.")
    if view.overdue:
        return _("That time has passed, and we have no news from the driver yet.")
    if view.stops_before:
        return ngettext("{count} stop before yours.", "{count} stops before yours.", view.stops_before)
    return _("Yours is the next stop.") if view.stops_before == 0 else ""


def visit_sentence(view: CustomerView) -> str:
    """Say when the order was delivered, or when a visit last failed."""
    if not view.visited:
        return ""
    date, time = view.visited
    if not time:
        day = local_day(date)
        if view.stage != "delivered":
            return _("An attempt on {day} did not succeed.", day=day)
        return _("Collected on {day}.", day=day) if view.collection else _("Delivered on {day}.", day=day)
    days, seconds = divmod(to_seconds(time), DAY)
    when = {"day": local_day(days_after(date, days)), "time": to_clock(seconds)}
    if view.stage != "delivered":
        return _("An attempt on {day} at {time} did not succeed.", **when)
    if view.collection:
        return _("Collected on {day} at {time}.", **when)
    return _("Delivered on {day} at {time}.", **when)


def next_step_sentence(view: CustomerView) -> str:
    if view.partly and view.next_date:
        return _("The rest is booked for {day}.", day=local_day(view.next_date))
    if view.partly:
        return _("The driver took a part of the order back.")
    if view.stage == "moved" and view.next_date:
        return _("We will now come on {day}.", day=local_day(view.next_date))
    if view.next_step == "new_date" and view.next_date and not view.open_dates:
        return _("We will try again on {day}.", day=local_day(view.next_date))
    if view.next_step == "same_day":
        return _("The driver will try again today.")
    if view.next_step == "undecided":
        return _("No new attempt is planned yet. Please contact us to arrange one.")
    return ""
