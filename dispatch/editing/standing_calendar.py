"""When a standing order is due, and how it differs by weekday, as given and laid over what is stored."""

from data.records.orders import ORDER_DECLARATIONS, DeliveryRow
from data.records.standing import FieldValues, StandingRow
from dispatch.core.desk import Desk
from dispatch.core.weekdays import shown_day_choices, shown_weekdays
from dispatch.records.delivery_rows import NO_PICKUP
from dispatch.records.fields.merging import FieldError, faults_under, given_columns
from dispatch.records.identity import refuse_replacement
from dispatch.records.models import DeliveryInput
from dispatch.records.order_edits import edits_of
from dispatch.records.standing import CALENDAR, OF_ONE_DATE, STANDING_DECLARATIONS, StandingOrderInput

_DECLARED = {name: STANDING_DECLARATIONS[name] for name in CALENDAR}
SAME_EVERY_DAY = {*OF_ONE_DATE, *NO_PICKUP, "id", "weekdays", "kind", "customer", "address", "lat", "lon"}


def merged_calendar(given: StandingOrderInput, stored: StandingRow | None) -> StandingRow:
    """Return the row without its order. It lacks the weekdays and the week that are still to be chosen."""
    for name in OF_ONE_DATE:
        if getattr(given, name):
            raise FieldError(name, "is for the order of one date. A standing order has weekdays.")
    refuse_replacement(stored.order if stored else None, given)
    old = stored or StandingRow(DeliveryRow("", ""))
    fields = given_columns(given, _DECLARED, StandingRow._field_defaults)
    fields["skip_dates"] = _skip_dates(given, old.skip_dates)
    row = _with_days(
        old, old._replace(**fields), is_picked="weekdays" in fields and "day_choices" not in fields
    )
    if row.from_date and row.until and row.until < row.from_date:
        raise FieldError("until", f"is {row.until}, before the first date, {row.from_date}.")
    return row._replace(week_of=None) if row.every_weeks == 1 else row


def _with_days(old: StandingRow, row: StandingRow, *, is_picked: bool) -> StandingRow:
    """Weekdays that are one of the choices are a person's choice. Any others replace the choices."""
    if not row.day_choices:
        if not row.weekdays:
            raise FieldError("weekdays", "is required, such as Mon,Wed,Fri, unless it has day_choices.")
        return row._replace(days_chosen=False, kept_weeks=())
    if row.weekdays in row.day_choices:
        is_as_chosen = row.days_chosen and row.day_choices == old.day_choices
        return row._replace(days_chosen=is_picked or is_as_chosen or row.weekdays != old.weekdays)
    if row.weekdays in ((), old.weekdays):
        return row._replace(weekdays=(), days_chosen=False)
    if row.day_choices != old.day_choices:
        choices = shown_day_choices(row.day_choices)
        raise FieldError("weekdays", f"is {shown_weekdays(row.weekdays)}, and the choices are {choices}.")
    return row._replace(day_choices=(), days_chosen=False, kept_weeks=())


def _skip_dates(given: StandingOrderInput, stored: tuple[str, ...]) -> tuple[str, ...]:
    """Return the stored dates with those given, unless the field is cleared, and without the unskipped."""
    cleared = "skip_dates" in given.model_fields_set and given.skip_dates is None
    added, removed = set(given.skip_dates or ()), set(given.unskip_dates or ())
    if both := added & removed:
        raise FieldError("unskip_dates", f"has {min(both)}, which is also given in skip_dates.")
    return () if cleared else tuple(sorted(added.union(stored) - removed))


def with_weekday_fields(
    desk: Desk, given: StandingOrderInput, row: StandingRow, argument: str
) -> StandingRow:
    """Return the row with the `by_weekday` that was given, which replaces the stored one."""
    if "by_weekday" not in given.model_fields_set:
        return row
    by_weekday = []
    for weekday, edit in (given.by_weekday or {}).items():
        if not any(weekday in days for days in (row.weekdays, *row.day_choices)):
            raise FieldError("by_weekday", f"has {weekday.title()}, on which it is never due.")
        if fixed := SAME_EVERY_DAY & edit.model_fields_set:
            raise FieldError(f"by_weekday.{weekday}.{min(fixed)}", "cannot differ by weekday.")
        with faults_under(f"{argument}.by_weekday.{weekday}", instead_of="deliveries.0"):
            by_weekday.append((weekday, _differing(desk, row.order, edit)))
    return row._replace(by_weekday=tuple(pair for pair in by_weekday if pair[1]))


def _differing(desk: Desk, order: DeliveryRow, given: DeliveryInput) -> FieldValues:
    (edit,) = edits_of(desk, [given], [("", order.id)], {("", order.id): order}, [])
    values = ((name, getattr(edit.new, name)) for name in ORDER_DECLARATIONS)
    return tuple(
        (name, value)
        for name, value in values
        if name in given.model_fields_set or value != getattr(order, name)
    )
