"""The player's moves that reach across dates, or that happen without the desk hearing of them at once."""

from datetime import UTC, datetime, timedelta

from tests.dispatch.day.business import NothingToChooseError
from tests.dispatch.day.checker import OPEN, ahead
from tests.dispatch.day.referee import ZONE

LEFTOVERS = ["carry", "write_off", "done"]


def days_after(date, days):
    return (datetime.fromisoformat(date) + timedelta(days)).date().isoformat()


class AcrossDays:
    """A part of `Player`. A move names in `aims` what it will have achieved if its last call succeeds."""

    # Drivers who do not report everything

    def on_paper(self, day):
        """On one date in three, the drivers get sheets and report nothing."""
        return (datetime.fromisoformat(day.plan.date) - self.start).days % 3 == self.seed % 3

    def reload(self):
        """A driver reports the stops before a call at the depot, and loads there without a word."""
        day = self.day(begun=True, reporting=True)
        calls = [
            (route, stop)
            for route in day.plan.routes
            for stop in ahead(route)
            if day.plan.now and route.state == "underway" and (stop.kind, stop.status) == ("load", "planned")
        ]
        route, call = self.pick(each for each in calls if day.longest(day.plan.now, each[1].eta) < 180)
        for stop in (stop for stop in ahead(route) if stop.delivery_id and stop.position < call.position):
            self.referee.play(*self.wait_until(day, stop.departure))
            status = "in_transit" if day.picks_up(stop) else "delivered"
            report = {"date": day.plan.date, "delivery_id": stop.delivery_id, "status": status}
            self.referee.play("update_delivery_status", report)
        self.referee.play(*self.wait_until(day, call.departure, 5))
        route = self.referee.days[day.plan.date].routes.get(route.vehicle_id)
        if route and any((stop.kind, stop.status) == ("load", "presumed") for stop in route.stops):
            self.achieved["reload unreported"] += 1
        return self.wait()

    def wait_until(self, day, clock, minutes_more=0):
        then = datetime.fromtimestamp(60 * (day.readings(clock)[1] + minutes_more), UTC)
        self.moment = max(self.moment.astimezone(UTC), then).astimezone(ZONE)
        return "clock", {"to": self.moment.isoformat()}

    # Periods

    def with_range(self, order, date):
        """Return the order with a range from that date on, at times, unless the business is plain."""
        return order | self.unless_plain(
            0.4, earliest_date=date, latest_date=days_after(date, self.pick([1, 2]))
        )

    def plan_period(self):
        if self.plain:
            raise NothingToChooseError
        tool, arguments = self.plan(self.date(self.pick([0, 0, 1])))
        self.aims = ["period"]
        return tool, arguments | {"until": self.date(2)} | self.sometimes(0.3, choose_days=True)

    # Postponing

    def postpone(self):
        day, status = self.day(), self.pick([*OPEN, "in_transit", "failed", "failed"])
        names = [order.id for order in day.orders.values() if order.status == status and not order.carried_to]
        names = self.chance.sample(names, self.pick(range(1, len(names) + 1)))[: self.pick([1, 3])]
        self.aims = [f"postpone {status}", "postpone many" if names[1:] else "postpone one"]
        to_date = max(self.date(), days_after(day.plan.date, self.pick([1, 1, 2])))
        return "move_delivery", {"date": day.plan.date, "delivery_id": names, "to_date": to_date}

    def bring_back(self):
        day = self.day()
        order = self.pick(each for each in day.orders.values() if each.carried_from and each.status in OPEN)
        self.aims = ["bring back"]
        to_date = max(self.date(), order.carried_from)
        return "move_delivery", {"date": day.plan.date, "delivery_id": order.id, "to_date": to_date}

    def postpone_regular(self):
        """Whether planning has added it to its date or not."""
        name, date = self.pick(self.regulars.items())
        to_date = self.pick([self.date(), days_after(date, 1)])
        self.aims = ["postpone a regular"]
        del self.regulars[name]
        return "move_delivery", {"date": date, "delivery_id": name, "to_date": to_date}

    def edit_what_went_on(self):
        """Under the date that it has left."""
        days = self.referee.days.values()
        order = self.pick(
            order for day in days for order in day.orders.values() if order.carried_from or order.carried_to
        )
        date = order.date if order.carried_to else order.carried_from
        if self.sheets[date] and self.chance.random() < 0.5:
            self.aims = ["import what went on"]
            return self.import_sheet(date)
        edit = self.pick([{"weight_kg": 12}, {"phone": "030 555 0101"}, {"service_min": 9}])
        self.aims = ["edit what went on"]
        return "save_deliveries", {"date": order.date, "deliveries": [{"id": order.id, **edit}]}

    # Closing

    def close(self, eagerness=1):
        """Some days are closed days later, and some never. A paper day is tried with each choice."""
        days = [day for day in self.referee.days.values() if day.orders and not day.plan.closed]
        day = self.pick(day for day in days if day.plan.date < self.date())
        if self.chance.random() > eagerness * (0.2 if day.plan.now else 0.6):
            raise NothingToChooseError
        date = {"date": day.plan.date}
        self.aims = ["close days later"] if day.plan.date < self.date(-1) else []
        if not self.on_paper(day) or not any(route.sheet != "not_issued" for route in day.plan.routes):
            return "close_day", date | self.sometimes(0.6, leftovers=self.pick(LEFTOVERS))
        *tried, last = self.chance.sample(LEFTOVERS, 3)
        for choice in tried:
            if self.referee.play("close_day", date | {"leftovers": choice}):
                self.achieved[f"close on paper: {choice}"] += 1
                self.referee.play("undo", {})
        self.aims.append(f"close on paper: {last}")
        return "close_day", date | {"leftovers": last}

    def save_on_closed(self):
        day = self.pick(day for day in self.referee.days.values() if day.plan.closed)
        self.aims = ["save on a closed date"]
        return "save_deliveries", {"date": day.plan.date, "deliveries": [self.urgent_order(day)]}

    # Phones

    def tap(self):
        """A driver reports a stop where the phone has no signal. It is sent later, or after the closing."""
        day = self.day(begun=True, reporting=True)
        route = self.route(day, "underway")
        tapped = {(each["date"], each["delivery_id"]) for _, _, each in self.unsent}
        stops = [stop for stop in ahead(route) if (day.plan.date, stop.delivery_id) not in tapped]
        stop = self.pick([stop for stop in stops if stop.delivery_id and day.plan.now][:1])
        usual = "collected" if stop.kind == "pickup" else "delivered"
        report = {"date": day.plan.date, "vehicle_id": route.vehicle_id, "delivery_id": stop.delivery_id}
        report |= {"id": f"tap-{len(self.referee.calls)}", "kind": self.pick([usual] * 3 + ["failed"])}
        self.unsent.append((self.moment, self.chance.random() < 0.7, report))
        raise NothingToChooseError  # the desk hears nothing

    def send(self):
        days = self.referee.days
        tap = made, _, report = self.pick(
            tap for tap in self.unsent if not tap[1] or days[tap[2]["date"]].plan.closed
        )
        self.unsent.remove(tap)
        self.aims = ["phone after closing" if days[report["date"]].plan.closed else "phone before closing"]
        return "phone", report | {"age_ms": int(1000 * (self.moment.timestamp() - made.timestamp()))}

    def settle(self):
        conflict = self.pick(self.referee.office.list_reports(date=self.date()).conflicts)
        accept = self.chance.random() < 0.8
        self.aims = ["accept a conflict"] if accept else []
        return "settle_report", {"report_id": conflict.report_id, "accept": accept}
