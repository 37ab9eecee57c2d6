"""What must hold after every call over several days. Each rule is given the referee."""

import re
from collections import Counter
from datetime import datetime
from itertools import pairwise

import pytest

from dispatch.records.links import LATE_DAYS, find_link
from tests.dispatch.day.checker import (
    FINISHED,
    OPEN,
    State,
    ahead,
    check_costs,
    check_parcels,
    check_routes,
    check_step,
    collected,
    goods,
    identity,
    overtaken,
    past,
    presumed,
)
from tests.dispatch.day.days import Office

_TOLD = "kind", "delivery_id", "customer", "address", "phone", "window", "weight_kg", "units", "lat", "lon"


def record(day):
    """What is stored of a date, without what follows from the clock and from issued sheets."""
    routes = [route.model_dump(exclude={"state", "sheet"}) for route in day.plan.routes]
    orders = {name: order.model_copy(update={"date_fixed": None}) for name, order in day.orders.items()}
    return orders, routes, day.plan.totals, day.plan.closed


def past_record(day):
    """Its record, without where its orders have gone on to: they may move again."""
    orders, *rest = record(day)
    return {
        name: (each.model_dump(exclude={"carried_to"}), not each.carried_to) for name, each in orders.items()
    }, rest


def facts(day):
    """The part of its record that the clock does not change."""
    left_out = {"eta", "pickup_eta", "position", "status", "aboard_vehicle_id", "started_at", "date_fixed"}
    orders = {
        name: (
            order.model_dump(exclude=left_out),
            "assigned" if order.status == "in_transit" else order.status,
        )
        for name, order in day.orders.items()
    }
    steps = [
        [stop.delivery_id or stop.kind for stop in each.stops if stop.kind != "break"]
        for each in day.plan.routes
    ]
    return orders, steps, day.plan.totals.distance_km, day.plan.totals.unassigned, day.plan.closed


def timing(day):
    """What a dispatcher reads off a date to know where everything is, and when it will arrive."""
    orders = {name: order.model_dump(exclude={"phone"}) for name, order in day.orders.items()}
    routes = {
        route.vehicle_id: route.model_dump(exclude={"sheet": True, "stops": {"__all__": {"phone"}}})
        for route in day.plan.routes
    }
    return orders, routes, day.plan.totals


def risks(at_risk):
    return sorted((each.route_id, each.delivery_id, each.eta, each.late_min) for each in at_risk)


def corrected(game):
    """The ids of the orders whose last report the call has corrected. A driver's may put a failure right."""
    if game.report and game.result:
        order = game.before[game.report.date].orders[game.report.delivery_id]
        return {order.id} if order.status in FINISHED else set()
    said = game.result.summary if game.tool == "update_delivery_status" and game.result else ""
    return {part.split()[0] for part in said.split("; ") if " corrected to " in part}


def a_refusal_changes_nothing(game):
    if game.result is None and game.tool == "phone":  # its link gives two visits to one door the same number
        assert all(
            re.sub(r"number=\w+", "", repr(old)) == re.sub(r"number=\w+", "", repr(new))
            for old, new in game.pairs()
        )
    elif game.result is None and game.tool != "clock":
        assert all(old == new for old, new in game.pairs())


def no_order_vanishes_or_doubles(game):
    orders = [order for day in game.days.values() for order in day.orders.values() if not order.carried_to]
    orders = [order for order in orders if (order.details or {}).get("Part", "1 of").startswith("1 of")]
    found, expected = Counter(order.notes for order in orders), Counter(game.parcels)
    booked = [*game.chains, *(game.old_chains if game.tool != "undo" else ())]
    expected.update({notes for notes, _ in booked if notes.startswith("Regular")})
    assert found == expected, f"gone: {list(expected - found)}; too many: {list(found - expected)}"
    for date, day in game.changed.items():
        left = [each for each in day.orders.values() if each.status not in ("delivered", "cancelled")]
        given_up = {"failed"} if date in game.written_off else set()
        assert not day.plan.closed or all(each.carried_to or each.status in given_up for each in left)


def an_order_has_one_identity(game):
    for name, chain in game.chains.items():
        *earlier, last = chain
        for booking, following in pairwise(chain):
            assert booking.date < following.date == booking.carried_to, name
        assert not last.carried_to, name
        assert all(
            booking.status not in (*OPEN, "delivered") or game.days[booking.date].plan.closed
            for booking in earlier
        ), name
        age = datetime.fromisoformat(game.today) - datetime.fromisoformat(last.date)
        if name in game.links and age.days <= LATE_DAYS and chain != game.old_chains.get(name):
            link = find_link(game.office.desk, game.links[name])
            assert link and (link.date, link.delivery_id) == (last.date, last.id), name
    if game.changed:
        period = f"{min(game.days)}..{max(game.days)}"
        figure = game.office.query_data(metric="deliveries", time_range=period)
        ends = Counter(chain[-1].status for chain in game.chains.values())
        assert (figure.value or 0) == ends.total() - ends["cancelled"]
        assert (figure.counts["delivered"], figure.counts["failed"]) == (ends["delivered"], ends["failed"])


def every_open_order_is_in_sight(game):
    """Yesterday counts as to come while its night shift is still at work."""
    for date, day in game.days.items():
        waiting = OPEN if day.plan.closed else (*OPEN, "failed")
        names = [each.id for each in day.orders.values() if each.status in waiting and not each.carried_to]
        if names and game.is_over(day):
            today = game.days.get(game.today)
            plan = today.plan if today else game.office.get_plan(date=game.today)
            assert (date, len(names)) in [(each.date, each.deliveries) for each in plan.overdue or ()], names


def a_read_is_what_a_write_would_store(game):
    """Give one order of each route a phone number, look again, and roll that back."""
    desk = game.office.desk
    for date, day in game.changed.items():
        stops = ([*ahead(route), *past(route)] for route in day.plan.routes)
        doors = ([each.delivery_id for each in route if each.delivery_id] for route in stops)
        names = {name for route in doors for name in route[:1] if not day.orders[name].carried_to}
        if not names or day.plan.closed:
            continue
        with desk.write(dry_run=True):
            edits = [{"id": name, "phone": "030 555 0199"} for name in sorted(names)]
            reply = Office(desk).save_deliveries(date=date, deliveries=edits)
            written = State.of(game.office, date, day.zone)
        assert all(written.orders[name].phone == "030 555 0199" for name in names)
        assert timing(written) == timing(day), date
        for change in reply.affected_plans:
            assert (change.added_km, change.added_min, change.added_cost, change.violations) == (0, 0, 0, [])
            assert set(risks(change.at_risk)) <= set(
                risks(game.office.get_plan(date=date, only="at_risk").at_risk)
            )
            assert set(change.held) <= {each.route_id for each in day.plan.routes if each.state != "planned"}


def a_drivers_report_counts_from_its_own_time(game):
    if game.report and game.result and game.report.kind == "delivered":
        old, new = (
            days[game.report.date].orders[game.report.delivery_id] for days in (game.before, game.days)
        )
        assert (new.status, new.carried_to) == ("delivered", None)
        impossible = new.attempts[-1].time_source == "assumed"
        assert old.status == "delivered" or impossible or new.finished_at[:5] == game.report.at[:5]


def the_parts_of_an_order_add_up(game):
    if game.result and "split_into" in game.arguments:
        for amount in (goods, collected):
            old, new = (
                sum(map(amount, days[game.result.date].orders.values()), Counter())
                for days in (game.before, game.days)
            )
            assert dict(new) == pytest.approx(dict(old), abs=0.02)


def every_parcel_is_somewhere(game):
    for day in game.changed.values():
        check_parcels(day)


def every_route_can_be_driven(game):
    """The tools show only today's depots, so a date that was over once is left out."""
    for date, day in game.changed.items():
        if date not in game.once_over and not game.is_over(day):
            check_routes(day)
            check_costs(day, game.office.desk.settings)


def doubted(old, new):
    """The ids of the orders with a reported time that a later report has shown to be impossible."""
    return {
        name
        for name in old.orders.keys() & new.orders.keys()
        for was, now in zip(old.orders[name].attempts or (), new.orders[name].attempts or (), strict=False)
        if was.time_source != now.time_source == "assumed"
    }


def time_and_parcels_move_forward(game):
    entries = game.arguments.get("reports", [game.arguments])
    timed = any("at" in each for each in entries) or game.report or game.tool == "report_delay"
    for old, new in game.pairs() if game.tool != "undo" else ():
        attempts = (
            each
            for name, order in new.orders.items()
            if order != old.orders.get(name)
            for each in order.attempts or ()
        )
        assumed = game.tool == "update_delivery_status" and any(
            each.time_source == "assumed" for each in attempts
        )
        changed = corrected(game) | doubted(old, new)
        check_step(old, new, news_of_earlier=timed or assumed or changed, corrected=changed)


def past_days_are_unchanged(game):
    """An edit or a late report follows its order to the date on which it is now."""
    chains = [chain for chain in game.old_chains.values() if any(each.date in game.named for each in chain)]
    follows = game.report or game.tool in ("save_deliveries", "import_table")
    reached = {chain[-1].date for chain in chains if follows and chain != game.chains.get(identity(chain[0]))}
    if game.tool == "plan_routes" and game.result:  # it fetches the flexible orders that were left behind
        reached |= {each.from_date for each in game.result.moved or ()}
    for date in game.over - game.named - reached:
        assert past_record(game.days[date]) == past_record(game.before[date]), date
        old, new = game.old_figures[date], game.figures[date]
        assert (new.value, new.counts) == (old.value, old.counts), date


def undo_restores_what_was(game):
    for date, old in (game.restored or {}).items():
        view = record if game.days[date].plan.now == old.plan.now else facts
        assert view(game.days[date]) == view(old), date


def route_order_and_figures_agree(game):
    for date, day in game.days.items():
        statuses = Counter(order.status for order in day.orders.values())
        totals, figure = day.plan.totals, game.figures[date]
        assert totals.deliveries == len(day.orders) - statuses["cancelled"] - statuses["moved"]
        assert totals.unassigned == statuses["pending"]
        assert totals.delivered == figure.counts["delivered"] == statuses["delivered"]
        assert totals.failed == figure.counts["failed"] == statuses["failed"]
        assert (figure.value or 0) == pytest.approx(totals.distance_km, abs=0.06)
        routes_km = sum(route.distance_km for route in day.plan.routes)
        assert routes_km == pytest.approx(totals.distance_km, abs=0.04)
        assert sum(route.cost for route in day.plan.routes) == pytest.approx(totals.cost)
    if hasattr(game.result, "added_km") and game.result.date in game.before:
        dates = priced_dates(game)
        assert game.result.added_km == pytest.approx(
            added(game, dates, "distance_km"), abs=0.016 * len(dates)
        )
        if game.tool != "close_day" or not game.before[game.result.date].plan.now:  # it drops overdue time
            assert game.result.added_cost == pytest.approx(added(game, dates, "cost"), abs=0.011 * len(dates))


def priced_dates(game):
    """Those that the price of a change is about: a period's, or both of a move onto another date's route."""
    if getattr(game.result, "days", None):
        return [day.date for day in game.result.days]
    onto_a_route = "to_date" in game.arguments and "vehicle_id" in game.arguments
    return [game.result.date, *([game.arguments["to_date"]] if onto_a_route else [])]


def added(game, dates, total):
    old, new = (
        sum(getattr(days[date].plan.totals, total) for date in dates if date in days)
        for days in (game.before, game.days)
    )
    return new - old


def all_follows_from_the_attempts(game):
    for date, day in game.days.items():
        stops = [(route, stop) for route in day.plan.routes for stop in past(route) if stop.delivery_id]
        attempts = {name: order.attempts or [] for name, order in day.orders.items()}
        for route, stop in stops:
            late = any(violation.cause in ("late", "late_pickup") for violation in stop.violations)
            made = [(a.status, a.at, a.vehicle_id, bool(a.late_min)) for a in attempts[stop.delivery_id]]
            assert (stop.status, stop.departure, route.vehicle_id, late) in made, stop.delivery_id
        for name, order in day.orders.items():
            delivered = [each for each in attempts[name] if each.status == "delivered"]
            assert len(delivered) == (order.status == "delivered"), name
            if order.status in FINISHED:
                assert (order.status, order.finished_at) in [(a.status, a.at) for a in attempts[name]], name
        timed = [each for made in attempts.values() for each in made if each.time_source != "assumed"]
        late = [each for each in timed if each.status == "delivered" and each.late_min]
        assert game.figures[date].counts["late"] == len(late)


def a_report_without_a_date_is_for_a_day_in_progress(game):
    status, name = game.arguments.get("status"), game.arguments.get("delivery_id")
    if game.result is None or status not in FINISHED or "date" in game.arguments:
        return
    old, new = game.before[game.result.date], game.days[game.result.date]
    assert old.plan.date <= game.today
    if isinstance(name, str):
        assert old.plan.now or not any(day.plan.now and name in day.orders for day in game.before.values())
        assert new.orders[name].status == status
        if corrected(game) and "at" not in game.arguments:
            assert new.orders[name].finished_at == old.orders[name].finished_at
            return
        passed_by = name in old.stops and overtaken(old, old.stops[name][0], old.stops[name][1].departure)
        too_soon = any("No vehicle could" in note for note in game.result.notes)
        if not (passed_by or too_soon or "at" in game.arguments):
            assert old.plan.now in (None, new.orders[name].finished_at)


def the_eta_offered_is_committed(game):
    if game.offered:
        assert game.result, game.refusal
        parcel = game.arguments.get("new_delivery", {}).get("notes")
        orders = game.days[game.result.date].orders
        order = orders.get(game.arguments.get("delivery_id"))
        assert (order or next(each for each in orders.values() if each.notes == parcel)).eta == game.offered


def planning_keeps_what_holds(game):
    """A locked route, the stop being driven to, and what was committed for a date to come."""
    orders = [order for day in game.before.values() for order in day.orders.values()]
    game.promised -= {order.notes for order in orders if order.status == "pending"}
    for old, new in game.pairs() if game.tool == "plan_routes" else ():
        check_kept(game, old, new)


def check_kept(game, old, new):
    for vehicle_id, route in old.routes.items():
        steps, now = (
            [stop.delivery_id for stop in ahead(each) if stop.kind != "break"] if each else []
            for each in (route, new.routes.get(vehicle_id))
        )
        if route.locked and route.state == "finished":  # its last call at the depot may be done by now
            steps, now = ([stop.kind for stop in day.routes[vehicle_id].stops] for day in (old, new))
            assert now == steps
            continue
        assert not route.locked or now == steps
        first = next((stop for stop in ahead(route) if stop.kind != "break"), None)
        has_time = first and old.plan.now and old.longest(old.plan.now, first.eta) >= 30
        assert route.state != "underway" or steps[0] is None or has_time or now[0] == steps[0]
        for name in filter(None, steps) if old.plan.date > game.today and not route.violations else ():
            assert old.orders[name].notes not in game.promised or new.orders[name].status != "pending"


def planning_changes_only_dates_that_nobody_counts_on(game):
    if game.tool != "plan_routes" or not game.result:
        return
    said = {(each.from_date, each.to_date, each.delivery_id) for each in game.result.moved or ()}
    for name, (*_, old) in game.old_chains.items():
        new = game.chains[name][-1]
        if old.date == new.date or name[0].startswith("Regular"):
            continue
        said.remove((old.date, new.date, new.id))
        assert old.earliest_date <= new.date <= old.latest_date, name
        assert not (old.date_fixed or old.aboard_vehicle_id or old.attempts or old.notes in game.promised), (
            name
        )
        route = game.before[old.date].routes.get(old.vehicle_id)
        assert not route or (route.state == "planned" and route.sheet != "current" and not route.locked), name
    assert not said


def planning_leaves_out_nothing_that_fits(game):
    if game.tool == "plan_routes" and game.result and "vehicle_ids" not in game.arguments:
        if any(old.plan.now and not new.plan.now for old, new in game.pairs()):
            return  # the plan has ended a night shift's date, so a what-if no longer meets the same clock
        for each in [each for each in game.result.unassigned if each.date not in game.over][:3]:
            priced = game.office.evaluate_insertion(date=each.date, delivery_id=each.delivery_id)
            assert not any(option.feasible for option in priced.options), each.delivery_id
            assert each.reason_code == priced.reason_code


def a_remedy_serves_its_order(game):
    if game.tool == "apply_remedy" and game.result:
        names, stops = game.arguments["delivery_id"], game.days[game.result.date].stops
        if "split_into" in game.arguments:  # it may serve only some of the parts, and then names the others
            orders, said = game.days[game.result.date].orders, " ".join(game.result.notes)
            parts = {names, *orders.keys() - game.before[game.result.date].orders.keys()}
            names = parts & stops.keys()
            assert names and (names == parts or any(name in said for name in parts - names))
        for _, stop in (
            stops[name]
            for name in ([names, *game.arguments.get("also", ())] if isinstance(names, str) else names)
        ):
            allowed = [each for each in stop.violations if each.allowed and "max_late_min" in game.arguments]
            assert stop.status not in FINISHED and stop.violations == allowed


def a_current_sheet_is_right(game):
    for day in game.changed.values():
        for route in day.plan.routes if not game.is_over(day) else ():
            driving = route.state != "broken_down" and not presumed(day, route, route.return_time)
            now = day.plan.now
            back = route.state != "planned" and now and day.longest(route.return_time, now) >= 0
            if route.sheet == "current" and driving and not back:
                compare_papers(game.printed[route.route_id], game.paper(route.route_id), route)


def compare_papers(printed, now, route):
    def told(rows):
        columns = (*_TOLD, "eta") if route.state == "planned" else _TOLD
        return [[row[column] for column in columns] for row in rows if row["delivery_id"]]

    def outcomes(paper):
        """Count the visits, but not how they ended: correcting that gives the driver nothing else to do."""
        rows = paper.stops(finished=True)
        return Counter((row["delivery_id"], row["kind"]) for row in rows if row["delivery_id"])

    def handovers(paper):
        return Counter(row["customer"] for row in paper.stops(finished=False) if row["kind"] == "handover")

    assert not outcomes(printed) - outcomes(now), f"the sheet of {route.route_id} shows a report that is gone"
    since = outcomes(now) - outcomes(printed)
    failed = {row["delivery_id"] for row in now.rows if row["status"] == "failed" and row["kind"] == "pickup"}
    over = {name for name, kind in since if kind == "delivery" or name in failed}
    left = [
        row
        for row in printed.stops(finished=False)
        if row["delivery_id"] not in over and (row["delivery_id"], row["kind"]) not in since
    ]
    assert told(left) == told(now.stops(finished=False)), route.route_id
    assert not handovers(now) - handovers(printed), route.route_id
    if route.state != "finished":
        assert (printed.driver, printed.returns) == (now.driver, now.returns), route.route_id
        assert printed.depot == now.depot or (route.state == "underway" and not now.returns), route.route_id


RULES = [
    a_refusal_changes_nothing,
    no_order_vanishes_or_doubles,
    an_order_has_one_identity,
    every_open_order_is_in_sight,
    the_parts_of_an_order_add_up,
    every_parcel_is_somewhere,
    every_route_can_be_driven,
    time_and_parcels_move_forward,
    past_days_are_unchanged,
    undo_restores_what_was,
    route_order_and_figures_agree,
    all_follows_from_the_attempts,
    a_report_without_a_date_is_for_a_day_in_progress,
    the_eta_offered_is_committed,
    planning_keeps_what_holds,
    planning_changes_only_dates_that_nobody_counts_on,
    planning_leaves_out_nothing_that_fits,
    a_remedy_serves_its_order,
    a_current_sheet_is_right,
    a_drivers_report_counts_from_its_own_time,
    a_read_is_what_a_write_would_store,
]
