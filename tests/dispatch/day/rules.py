"""What must hold after every call over several days. Each rule is given the referee."""

from collections import Counter

import pytest

from tests.dispatch.day.checker import (
    FINISHED,
    ahead,
    check_costs,
    check_parcels,
    check_routes,
    check_step,
    collected,
    goods,
    overtaken,
    past,
    presumed,
)

_TOLD = "kind", "delivery_id", "customer", "address", "phone", "window", "weight_kg", "units", "lat", "lon"


def record(day):
    """What is stored of a date, without what follows from the clock and from issued sheets."""
    routes = [route.model_dump(exclude={"state", "sheet"}) for route in day.plan.routes]
    return day.orders, routes, day.plan.totals, day.plan.closed


def facts(day):
    """The part of its record that the clock does not change."""
    left_out = {"eta", "pickup_eta", "position", "status", "aboard_vehicle_id", "started_at"}
    orders = {name: order.model_dump(exclude=left_out) for name, order in day.orders.items()}
    steps = [
        [stop.delivery_id or stop.kind for stop in each.stops if stop.kind != "break"]
        for each in day.plan.routes
    ]
    return orders, steps, day.plan.totals.distance_km, day.plan.totals.unassigned, day.plan.closed


def corrects_a_report(game):
    return game.tool == "update_delivery_status" and game.result and " corrected to " in game.result.summary


def a_refusal_changes_nothing(game):
    if game.result is None and game.tool != "clock":
        assert all(old == new for old, new in game.pairs())


def no_order_vanishes_or_doubles(game):
    orders = [order for day in game.days.values() for order in day.orders.values() if not order.carried_to]
    orders = [order for order in orders if (order.details or {}).get("Part", "1 of").startswith("1 of")]
    found, expected = Counter(order.notes for order in orders), Counter(game.parcels)
    assert found == expected, f"gone: {list(expected - found)}; too many: {list(found - expected)}"
    for day in game.days.values():
        left = [each.id for each in day.orders.values() if each.status not in ("delivered", "cancelled")]
        assert not day.plan.closed or all(day.orders[name].carried_to for name in left)


def the_parts_of_an_order_add_up(game):
    if game.result and "split_into" in game.arguments:
        for amount in (goods, collected):
            old, new = (
                sum(map(amount, days[game.result.date].orders.values()), Counter())
                for days in (game.before, game.days)
            )
            assert dict(new) == pytest.approx(dict(old), abs=0.02)


def every_parcel_is_somewhere(game):
    for day in game.days.values():
        check_parcels(day)


def every_route_can_be_driven(game):
    """The tools show only today's depots, so a date that was over once is left out."""
    for date, day in game.days.items():
        if date not in game.once_over and not game.is_over(day):
            check_routes(day)
            check_costs(day, game.office.desk.settings)


def time_and_parcels_move_forward(game):
    entries = game.arguments.get("reports", [game.arguments])
    report = any(each.get("status") in (*FINISHED, "in_transit") for each in entries)
    for old, new in game.pairs() if game.tool != "undo" and not corrects_a_report(game) else ():
        check_step(old, new, news_of_earlier=report or game.tool == "report_delay")


def past_days_are_unchanged(game):
    for date in game.over - game.named:
        assert record(game.days[date]) == record(game.before[date]), date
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
        assert totals.deliveries == len(day.orders) - statuses["cancelled"]
        assert totals.unassigned == statuses["pending"]
        assert totals.delivered == figure.counts["delivered"] == statuses["delivered"]
        assert totals.failed == figure.counts["failed"] == statuses["failed"]
        assert (figure.value or 0) == pytest.approx(totals.distance_km, abs=0.06)
        routes_km = sum(route.distance_km for route in day.plan.routes)
        assert routes_km == pytest.approx(totals.distance_km, abs=0.04)
        assert sum(route.cost for route in day.plan.routes) == pytest.approx(totals.cost)
    if hasattr(game.result, "added_km") and game.result.date in game.before:
        old, new = (days[game.result.date].plan.totals for days in (game.before, game.days))
        assert game.result.added_km == pytest.approx(new.distance_km - old.distance_km, abs=0.016)
        if game.tool != "close_day":  # closing starts from what was reported, without any overdue time
            assert game.result.added_cost == pytest.approx(new.cost - old.cost, abs=0.011)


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
    if game.result is None or status not in FINISHED or "date" in game.arguments or corrects_a_report(game):
        return
    old, new = game.before[game.result.date], game.days[game.result.date]
    assert old.plan.date <= game.today
    if isinstance(name, str):
        assert old.plan.now or not any(day.plan.now and name in day.orders for day in game.before.values())
        assert new.orders[name].status == status
        passed_by = name in old.stops and overtaken(old, old.stops[name][0], old.stops[name][1].departure)
        assert passed_by or "at" in game.arguments or old.plan.now in (None, new.orders[name].finished_at)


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
    if game.tool != "plan_routes" or game.result is None or game.result.date not in game.before:
        return
    old, new = game.before[game.result.date], game.days[game.result.date]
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


def planning_leaves_out_nothing_that_fits(game):
    if game.tool == "plan_routes" and game.result and "vehicle_ids" not in game.arguments:
        for each in game.result.unassigned[:3]:
            priced = game.office.evaluate_insertion(date=game.result.date, delivery_id=each.delivery_id)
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
    for day in game.days.values():
        for route in day.plan.routes if not game.is_over(day) else ():
            driving = route.state != "broken_down" and not presumed(day, route, route.return_time)
            now = day.plan.now
            back = route.state == "finished" and now and day.longest(route.return_time, now) >= 0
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
    planning_leaves_out_nothing_that_fits,
    a_remedy_serves_its_order,
    a_current_sheet_is_right,
]
