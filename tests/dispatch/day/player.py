"""A dispatcher who does plausible things in no sensible order, while the days go by."""

import csv
import io
from collections import Counter, defaultdict
from datetime import UTC, datetime, timedelta

from tests.dispatch.day.across_days import AcrossDays
from tests.dispatch.day.business import Business, NothingToChooseError
from tests.dispatch.day.checker import OPEN, ahead
from tests.dispatch.day.days import at, minute, van
from tests.dispatch.day.referee import ZONE

BUSY_HOURS = {8, 9, 10, 22, 23, 0, 1, 2}
OBJECTIVES = ["cost", "vehicles", "distance", "time", "balanced"]
SEARCH = {"iterations": 30}
MOVES = {
    "wait": 15, "report": 10, "report_several": 2, "try_again": 3, "set_status": 4, "delay": 1, "dispatch": 3,
    "import_sheet": 2, "save_order": 1, "edit_order": 2, "plan": 3, "what_if": 3, "remedy": 2, "move": 2,
    "pin": 1, "print_sheet": 3, "edit_vehicle": 1.5, "edit_depot": 0.7, "edit_settings": 0.5,
    "break_down": 1.2, "mend": 3, "reassign": 2, "close": 2, "undo": 2, "undo_any": 2, "correct": 3,
    "reload": 4, "postpone": 5, "bring_back": 2, "postpone_regular": 0.7, "edit_what_went_on": 1.5,
    "save_on_closed": 0.5, "tap": 6, "send": 4, "settle": 1.5, "plan_period": 4,
}  # fmt: skip


def in_columns(order):
    columns = {}
    for name, value in order.items():
        if isinstance(value, dict):
            columns |= {f"{name}.{dimension}": amount for dimension, amount in value.items()}
        else:
            columns[name] = value[0] if isinstance(value, list) else value
    return columns


def weekday(date):
    return ["mon", "tue", "wed", "thu", "fri", "sat", "sun"][datetime.fromisoformat(date).weekday()]


RUSH_HOURS = {"2": 2, "8": 1.8, "9": 1.3, "12": 1.5, "fri-sat 16": 2, "23": 1.4}


class Player(Business, AcrossDays):
    """Each move returns a tool and its arguments."""

    def __init__(self, referee, first_date, seed):
        super().__init__(seed)
        self.referee, self.seed, self.start = referee, seed, datetime.fromisoformat(first_date)
        self.moment = datetime.fromisoformat(f"{first_date} 07:00").replace(tzinfo=ZONE)
        self.sheets, self.urgent = defaultdict(list), Counter()
        self.tried, self.succeeded, self.achieved = Counter(), Counter(), Counter()
        self.regulars = {"S1": self.date(1), "S2": self.date(2)}  # each is due once in a game
        self.unsent = []  # reports on phones: when each was made, and whether it waits for the closing
        self.traffic = RUSH_HOURS if seed % 3 == 2 else {}

    def play(self, hours):
        end, play = self.moment + timedelta(hours=hours), self.referee.play
        play("clock", {"to": self.moment.isoformat()})
        settings = {"detour_factor": 1, "timezone": ZONE.key, "traffic_by_hour": self.traffic}
        assert play("update_settings", settings), self.referee.refusal
        hub = {"id": "HUB", **at(0), "load_min": self.pick([0, 10])}
        play("save_depots", {"depots": [hub, {"id": "FAR", **at(6, 6)}]})
        play("save_vehicles", {"vehicles": self.fleet()})
        orders = [
            self.new_order(name) | {"notes": f"Regular {name}", "weekdays": [weekday(date)]}
            for name, date in self.regulars.items()
        ]
        if not self.plain and weekday(self.date(1)) != "sun":  # either day is then its one visit of a week
            choices = [[weekday(self.date(days))] for days in (1, 2)]
            orders.append(self.new_order("S3") | {"notes": "Regular S3", "day_choices": choices})
        assert play("save_standing_orders", {"orders": orders}), self.referee.refusal
        while self.moment < end:
            (move,) = self.chance.choices(list(MOVES), list(MOVES.values()))
            self.make(self.chore) or self.make(getattr(self, move))
            if not self.unsent and not self.tried["phone"]:  # so that every game has a report from a phone
                self.make(self.tap)

    def catch_up(self):
        """After a day away, the dispatcher closes what is open while the last reports come in."""
        self.moment += timedelta(days=1)
        self.referee.play("clock", {"to": self.moment.isoformat()})
        for _ in range(3):
            self.make(lambda: self.close(eagerness=5))
            for move in (self.send, self.send, self.settle, self.save_on_closed):
                self.make(move)

    def make(self, move):
        """Return whether the move came to a call."""
        self.aims = []
        try:
            tool, arguments = move()
        except NothingToChooseError:
            return False
        result = self.referee.play(tool, arguments)
        if tool != "clock":
            self.tried[tool] += 1
            self.succeeded[tool] += result is not None
            self.achieved.update(self.aims if result else ())
        return True

    def chore(self):
        """Sooner or later, today and tomorrow get their orders and a plan, and a paper day its sheets."""
        date = self.date(self.pick([0, 1]))
        if not self.sheets[date]:
            return self.import_sheet(date)
        day = self.referee.days[date]
        if not day.plan.planned and self.chance.random() < 0.3:
            return self.plan(date)
        routes = day.plan.routes if day.plan.now and self.on_paper(day) else ()
        route = self.pick(each for each in routes if (each.state, each.sheet) == ("planned", "not_issued"))
        return "export_route_sheet", {"route_id": route.route_id, "format": "csv"}

    # What there is to choose from

    def date(self, days_on=0):
        return (self.moment.date() + timedelta(days_on)).isoformat()

    def day(self, *, begun=False, reporting=False):
        """Mostly one that is in progress."""
        days = [day for day in self.referee.days.values() if day.orders and not day.plan.closed]
        days = [day for day in days if day.plan.date <= self.date() or not begun]
        days = [day for day in days if not (reporting and self.on_paper(day))]
        return self.pick(days + 4 * [day for day in days if day.plan.now])

    def order(self, day, *statuses):
        return self.pick(order.id for order in day.orders.values() if order.status in statuses)

    def parcels_out(self, day):
        return [order for order in day.orders.values() if order.aboard_vehicle_id]

    def vehicle(self, day):
        return self.pick(vehicle.id for vehicle in day.vehicles.values() if vehicle.active)

    def route(self, day, *states):
        return self.pick(route for route in day.plan.routes if route.state in states)

    def a_while_ago(self):
        moment = self.moment.astimezone(UTC) - timedelta(minutes=self.chance.randint(0, 40))
        return f"{moment.astimezone(ZONE):%H:%M}"

    # The moves

    def wait(self):
        minutes = self.chance.randint(5, 50) if self.moment.hour in BUSY_HOURS else self.pick([60, 120, 180])
        self.moment = (self.moment.astimezone(UTC) + timedelta(minutes=minutes)).astimezone(ZONE)
        return "clock", {"to": self.moment.isoformat()}

    def import_sheet(self, date=None):
        """Every day's sheet counts from 1, and its first rows are for the same shops."""
        date = date or self.date(self.pick([0, 1]))
        rows = self.sheets[date]
        if rows:
            self.pick(rows)["weight_kg"] = self.chance.randint(1, 40)
        for _ in range(self.pick([0, 1]) if rows else self.chance.randint(6, 10)):
            number = len(rows) + 1
            rows.append(self.with_range(self.new_order(str(number), number if number <= 3 else None), date))
        text, rows = io.StringIO(), list(map(in_columns, rows))
        writer = csv.DictWriter(text, list({column: None for row in rows for column in row}))
        writer.writeheader()
        writer.writerows(self.chance.sample(rows, len(rows)))
        return "import_table", {"date": date, "content": text.getvalue(), "answers": {"moved": "new"}}

    def urgent_order(self, day):
        self.urgent[day.plan.date] += 1
        return self.odd_order(f"U{self.urgent[day.plan.date]}")

    def save_order(self):
        """A new one, at times under the id of an order that was carried here."""
        day = self.day()
        carried = [self.odd_order(order.id) for order in day.orders.values() if order.carried_from]
        order = self.pick([self.with_range(self.urgent_order(day), day.plan.date), *carried[:1]])
        return "save_deliveries", {"date": day.plan.date, "deliveries": [order]}

    def edit_order(self):
        day = self.day()
        edits = [{"weight_kg": 70}, at(-9, 4), {"service_min": 45}, {"status": "cancelled"}]
        further = [
            {"kind": self.pick(["delivery", "pickup"])},
            self.point("pickup_"),
            {"collect": self.pick([None, {"kg": 50}])},
            {"amounts": {"m3": 1.2}},
            {"pinned_vehicle_id": self.vehicle(day)},
        ]
        further += [{"max_ride_min": 40}, {"sequence": "last"}, {"crew": 2}] * self.has_rules
        edit = self.pick(edits if self.plain else edits + further)
        statuses = (*OPEN, "delivered") if "collect" in edit else OPEN
        return "save_deliveries", {
            "date": day.plan.date,
            "deliveries": [{"id": self.order(day, *statuses), **edit}],
        }

    def plan(self, date=None):
        some = {} if date else self.sometimes(0.2, vehicle_ids=[self.vehicle(self.day())])
        aims = self.sometimes(0.5, objective=self.pick(OBJECTIVES))
        aims |= self.unless_plain(0.3, max_late_min=self.pick([0, 20, 60]))
        aims |= self.unless_plain(0.2, max_overtime_min=self.pick([0, 45]))
        return "plan_routes", {"date": date or self.day().plan.date, **SEARCH, **aims, **some}

    def dispatch(self):
        day, left = self.day(begun=True), self.chance.random() < 0.85
        route = self.route(day, "planned" if left else "underway")
        return "dispatch_routes", {"date": day.plan.date, "route_ids": [route.route_id], "left": left}

    def due(self):
        """Of a route that should be out: each stop's usual report, its date if needed, and if it is live."""
        day = self.day(begun=True, reporting=True)
        routes = [route for route in day.plan.routes if ahead(route) and route.state != "broken_down"]
        now = day.plan.now
        route = self.pick(route for route in routes if not now or minute(route.departure) <= minute(now))
        stops = [
            (stop.delivery_id, "in_transit" if day.picks_up(stop) else "delivered")
            for stop in ahead(route)
            if stop.delivery_id
        ]
        return stops, self.sometimes(0.3 if now else 1, date=day.plan.date), bool(now)

    def report(self):
        stops, date, live = self.due()
        name, usual = self.pick(stops[:1] * 2 * len(stops) + stops)
        return "update_delivery_status", {
            "delivery_id": name,
            "status": self.pick([usual] * 4 + ["delivered", "failed", "failed", "in_transit"]),
            **self.sometimes(0.3 * live, at=self.a_while_ago()),
            **date,
        }

    def report_several(self):
        stops, date, live = self.due()
        stops = self.chance.sample(stops, self.pick(range(1, len(stops) + 1)))[:3]
        reports = [
            {"delivery_id": name, "status": self.pick([usual, usual, "failed"])}
            | self.sometimes(0.7 * live, at=self.a_while_ago())
            for name, usual in stops
        ]
        together = {"delivery_id": [name for name, _ in stops], "status": "delivered"}
        return "update_delivery_status", self.pick([{"reports": reports}, together]) | date

    def try_again(self):
        day = self.day(begun=True)
        arguments = self.pick([{"status": "delivered"}, {"status": "pending"}, {"status": "pending"}])
        if arguments["status"] == "pending":
            arguments |= self.sometimes(0.5, window_start="12:00", window_end="23:00")
            arguments |= {"date": day.plan.date}
        date = self.sometimes(0.3 if day.plan.now else 1, date=day.plan.date)
        return "update_delivery_status", {"delivery_id": self.order(day, "failed"), **arguments, **date}

    def correct(self):
        day = self.day(begun=True)
        order = self.pick(order for order in day.orders.values() if order.attempts and not order.carried_to)
        status = self.pick(["delivered", "failed", "assigned", "in_transit", "cancelled"])
        time = self.sometimes(0.5 * bool(day.plan.now), at=self.a_while_ago())
        return "update_delivery_status", {
            "date": day.plan.date,
            "delivery_id": order.id,
            "status": status,
            **time,
        }

    def set_status(self):
        """Mostly of a parcel that is in a van."""
        day = self.day()
        orders = [*day.orders.values(), *5 * self.parcels_out(day)]
        order = self.pick(order for order in orders if order.status in (*OPEN, "cancelled"))
        stranded = order.status == "pending" and order.aboard_vehicle_id
        status = (
            "pending"
            if order.status == "cancelled"
            else self.pick(["cancelled", *["failed"] * bool(stranded)])
        )
        return "update_delivery_status", {"date": day.plan.date, "delivery_id": order.id, "status": status}

    def delay(self):
        route = self.route(self.day(), "planned", "underway")
        return "report_delay", {"route_id": route.route_id, "minutes": self.chance.randint(5, 60)}

    def what_if(self):
        day = self.day()
        waiting = [{"delivery_id": order.id} for order in day.orders.values() if order.status == "pending"]
        subject = self.pick([{"new_delivery": self.urgent_order(day)}, *waiting[:1]])
        self.referee.play("evaluate_insertion", {"date": day.plan.date, **subject})
        return self.pick(self.referee.offers)[0]

    def remedy(self):
        plan = self.referee.office.get_plan(date=self.day().plan.date)
        remedy = self.pick(remedy for each in [plan, *plan.unassigned] for remedy in each.remedies or ())
        return remedy.tool, remedy.arguments | (SEARCH if remedy.tool == "plan_routes" else {})

    def move(self):
        day, position = self.day(), {"position": self.chance.randint(1, 3)}
        name = self.order(day, *OPEN)
        elsewhere = [{"vehicle_id": self.vehicle(day)}, {"vehicle_id": self.vehicle(day), **position}]
        targets = {"pending": elsewhere, "assigned": [*elsewhere, position, {"unassign": True}]}
        target = self.pick(targets.get(day.orders[name].status, [position]))
        force = self.chance.random() < 0.7
        return "move_delivery", {"date": day.plan.date, "delivery_id": name, "force": force, **target}

    def pin(self):
        day = self.day()
        pin = {"delivery_ids": [self.order(day, "assigned")]}
        lock = {"route_ids": [self.route(day, "planned", "underway").route_id]}
        what = self.pick([pin, pin | {"vehicle_id": self.vehicle(day)}, lock])
        return "pin_deliveries", {"date": day.plan.date, "pinned": self.chance.random() < 0.6, **what}

    def print_sheet(self):
        route = self.route(self.day(), "planned", "underway")
        return "export_route_sheet", {"route_id": route.route_id, "format": "csv"}

    def edit_vehicle(self):
        day, pick = self.day(), self.pick
        edits = [
            {"capacity_kg": pick([80, 150])},
            {"returns_to_depot": pick([False, True])},
            {"driver": pick(["Ana", "Bo"])},
            {"depot_id": pick(["HUB", "FAR"])},
            {"max_work_min": 240, "date": day.plan.date},
            {"active": False, **self.sometimes(0.7, date=day.plan.date)},
        ]
        further = [
            self.point("start_"),
            self.point("end_"),
            pick([{"speed_factor": 0.7}, {"speed_factor": 1.5, "profile": "bicycle"}]),
            pick([{"max_stops": 3}, {"max_km": 30}, {"capacities": {"m3": 1}}]),
            {"cost_per_km": pick([None, 2])},
        ]
        further += [{"break_min": 20, "break_after_min": 90}, {"deliveries_first": True}] * self.has_rules
        edits += [] if self.plain else further
        early = van("DAWN", shift_start="00:30", shift_end="07:00")
        return "save_vehicles", {"vehicles": [pick([early, *({"id": self.vehicle(day)} | e for e in edits)])]}

    def edit_depot(self):
        return "save_depots", {"depots": [{"id": "HUB", **at(self.pick([-2, 0, 2]), self.pick([-1, 1]))}]}

    def edit_settings(self):
        """Never faster than 30 km/h, which the checker counts on."""
        values = {"speed_kmh": [20, 30], "service_min": [2, 10], "margin_min": [0, 20], "cost_fixed": [5, 50]}
        values |= {"traffic_by_hour": [{}, RUSH_HOURS, {"10": 3}]} if self.traffic else {}
        name = self.pick(values)
        return "update_settings", {name: self.pick(values[name])}

    def break_down(self):
        day = self.day()
        place = self.sometimes(0.4, **at(self.chance.randint(-8, 8), 2))
        dates = self.sometimes(0.3, date=day.plan.date, until=day.plan.date)
        name = self.pick([self.vehicle(day), *{o.aboard_vehicle_id: 0 for o in self.parcels_out(day)}])
        return "mark_vehicle_out_of_service", {"vehicle_id": name, **place, **dates}

    def mend(self):
        day = self.day()
        name = self.pick(vehicle.id for vehicle in day.vehicles.values() if not vehicle.active)
        date = self.sometimes(0.2 if day.plan.now else 1, date=day.plan.date)
        return "return_vehicle_to_service", {"vehicle_id": name, **date}

    def reassign(self):
        day = self.day()
        waiting = [order.id for order in day.orders.values() if order.status == "pending"]
        return "reassign_deliveries", {
            "date": day.plan.date,
            "delivery_ids": waiting or [self.order(day, "assigned")],
        }

    def undo(self):
        return "undo", {}

    def undo_any(self):
        """But for the four that set the business up."""
        events = self.referee.office.list_activity(limit=self.pick([3, 8, 60])).events
        chosen = self.pick(event.event_id for event in events if event.undoable and event.event_id > 4)
        return "undo", {"event_id": chosen - events[0].event_id - 1}
