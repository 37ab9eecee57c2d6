"""Random days played through the tools, with every rule checked after each step."""

import random

import pytest

from dispatch.catalog import call
from dispatch.clock import to_clock
from dispatch.day.views.read import issue_sheets
from dispatch.day.views.results import Change
from dispatch.errors import DispatchError
from tests.contents import contents
from tests.dispatch.day.checker import State, ahead, check, check_step
from tests.dispatch.day.days import DATE, at, order, van

STEPS = 40


class Game:
    """Each move returns a tool and its arguments."""

    def __init__(self, office, clock, seed):
        self.office, self.clock, self.chance = office, clock, random.Random(seed)
        self.live, self.minute = seed % 4 != 0, 7 * 60 + 30
        self.made = 0
        self.history = []
        vehicles = [self.new_vehicle(f"V{number}") for number in range(self.chance.randint(2, 4))]
        orders = [self.new_order() for _ in range(self.chance.randint(6, 16))]
        office.set_up(vehicles, orders, [{"id": "FAR", **at(6, 6)}], load_min=self.chance.choice([0, 10]))
        self.state = State.of(office)

    def sometimes(self, share, **fields):
        return fields if self.chance.random() < share else {}

    def new_vehicle(self, name):
        return van(
            name, capacity_kg=self.chance.choice([60, 100, 200]), max_trips=self.chance.randint(1, 2)
        ) | {
            **self.sometimes(0.2, depot_id="FAR"),
            **self.sometimes(0.3, capacity_units=8),
            **self.sometimes(0.5, skills=["cold"]),
            **self.sometimes(0.4, break_min=30, break_start="10:00", break_end="12:00"),
            **self.sometimes(0.2, max_work_min=300),
            **self.sometimes(0.2, returns_to_depot=False),
            **self.sometimes(0.3, shift_end="13:00"),
        }

    def new_order(self):
        self.made += 1
        chance, opens = self.chance, self.chance.randint(8, 14) * 3600
        window = {
            "window_start": to_clock(opens),
            "window_end": to_clock(opens + chance.choice([1, 4, 8]) * 1800),
        }
        fields = {
            "weight_kg": chance.randint(1, 40),
            "units": chance.randint(1, 3),
            "priority": chance.randint(0, 1),
        }
        return order(f"D{self.made}", chance.uniform(-12, 12), chance.uniform(-12, 12), **fields) | {
            **chance.choice([{}, {}, window, window, {"windows": ["08:30-09:30", "13:00-14:00"]}]),
            **self.sometimes(0.15, address="The tower", **at(3, 3)),
            **self.sometimes(0.1, skills=["cold"]),
            **self.sometimes(0.1, depot_id="HUB"),
            **self.sometimes(0.1, ready_at="10:00"),
            **self.sometimes(0.3, service_min=20),
        }

    def some_order(self, *statuses):
        ids = [row.id for row in self.state.orders.values() if row.status in statuses]
        return self.chance.choice(ids or list(self.state.orders))

    def some_vehicle(self):
        return self.chance.choice(list(self.state.vehicles))

    def some_route(self):
        return f"{DATE}-{self.chance.choice(list(self.state.routes) or ['V0'])}"

    def plan(self):
        objective = self.chance.choice(["distance", "time", "balanced"])
        some = self.sometimes(0.2, vehicle_ids=[self.some_vehicle()])
        return "plan_routes", {"date": DATE, "engine": "savings", "objective": objective, **some}

    def dispatch(self):
        some = self.sometimes(0.7, route_ids=[self.some_route()])
        return "dispatch_routes", {"date": DATE, "left": self.chance.random() < 0.85, **some}

    def deliver(self):
        nexts = [
            [stop.delivery_id for stop in ahead(route) if stop.delivery_id]
            for route in self.state.plan.routes
        ]
        ids = self.chance.choice([ids for ids in nexts if ids] or [list(self.state.orders)])
        arguments = {
            "delivery_id": ids[0] if self.chance.random() < 0.8 else self.chance.choice(ids),
            "status": self.chance.choice(["delivered"] * 4 + ["failed", "in_transit"]),
            **self.sometimes(0.25, at=to_clock((self.minute - self.chance.randint(0, 40)) * 60)),
        }
        return "update_delivery_status", {"date": DATE, **arguments}

    def any_status(self):
        status = self.chance.choice(["cancelled", "cancelled", "pending", "delivered", "failed", "assigned"])
        delivery_id = self.some_order("cancelled") if status == "pending" else self.some_order()
        return "update_delivery_status", {"date": DATE, "delivery_id": delivery_id, "status": status}

    def delay(self):
        return "report_delay", {"route_id": self.some_route(), "minutes": self.chance.randint(5, 60)}

    def insert(self):
        waiting = [each.delivery_id for each in self.state.plan.unassigned]
        subject = {"new_delivery": self.new_order()}
        if waiting and self.chance.random() < 0.4:
            subject = {"delivery_id": self.chance.choice(waiting)}
        priced = self.office.evaluate_insertion(date=DATE, **subject)
        moves = [(promise.tool, promise.arguments) for promise in priced.other_windows or ()]
        for option in priced.options:
            arguments = {"route_id": option.route_id, "position": option.position, **subject}
            if option.feasible:
                moves.append(("commit_insertion", arguments))
        for tool, arguments in moves:
            call(self.office.desk, tool, arguments | {"dry_run": True})
        return self.chance.choice(moves or [("commit_insertion", {"route_id": self.some_route(), **subject})])

    def move(self):
        target = {
            "vehicle_id": self.some_vehicle(),
            **self.sometimes(0.6, position=self.chance.randint(1, 6)),
        }
        target = self.chance.choice(
            [target, target, {"position": self.chance.randint(1, 6)}, {"unassign": True}]
        )
        delivery_id, force = self.some_order("pending", "assigned", "in_transit"), self.chance.random() < 0.5
        return "move_delivery", {"date": DATE, "delivery_id": delivery_id, "force": force, **target}

    def pin(self):
        pin = {"delivery_ids": [self.some_order("pending", "assigned")], "vehicle_id": self.some_vehicle()}
        what = self.chance.choice([pin, pin, {"route_ids": [self.some_route()]}])
        return "pin_deliveries", {"date": DATE, "pinned": self.chance.random() < 0.6, **what}

    def break_down(self):
        place = self.sometimes(0.4, **at(self.chance.uniform(-8, 8), 2))
        return "mark_vehicle_out_of_service", {"vehicle_id": self.some_vehicle(), **place}

    def mend(self):
        out = [vehicle.id for vehicle in self.state.vehicles.values() if not vehicle.active]
        return "return_vehicle_to_service", {"vehicle_id": self.chance.choice(out or ["V0"])}

    def reassign(self):
        waiting = [each.delivery_id for each in self.state.plan.unassigned]
        return "reassign_deliveries", {"date": DATE, "delivery_ids": waiting or [self.some_order("assigned")]}

    def edit_order(self):
        edit = self.chance.choice(
            [{"weight_kg": 70}, at(-9, 4), {"service_min": 45}, {"status": "cancelled"}]
        )
        return "save_deliveries", {"date": DATE, "deliveries": [{"id": self.some_order(), **edit}]}

    def edit_vehicle(self):
        edit = self.chance.choice(
            [{"shift_end": "12:00", "date": DATE}, {"capacity_kg": 80}, {"active": False}]
        )
        return "save_vehicles", {"vehicles": [{"id": self.some_vehicle(), **edit}]}

    def remedy(self):
        remedies = [
            remedy for each in self.office.get_plan(date=DATE).unassigned for remedy in each.remedies or ()
        ]
        for remedy in remedies:
            served = self.office.apply(remedy, dry_run=True).route.stops
            assert remedy.arguments["delivery_id"] in [
                stop.delivery_id for stop in served if not stop.violations
            ]
        return self.chance.choice([(remedy.tool, remedy.arguments) for remedy in remedies] or [self.plan()])

    def print_sheet(self):
        issue_sheets(self.office.desk, [self.some_route()])

    def undo(self):
        if self.history:
            self.office.undo()
            assert contents(self.office.desk) == self.history.pop()
            self.state = State.of(self.office)

    def step(self, move):
        self.minute += self.chance.choice([0, 5, 10, 20])
        if self.live:
            self.clock.set(f"{DATE} {to_clock(self.minute * 60)}")
        if not (chosen := move()):
            return
        desk, before = self.office.desk, contents(self.office.desk)
        try:
            result = call(desk, *chosen)
        except DispatchError:
            assert contents(desk) == before
            return
        if contents(desk) != before:
            self.history.append(before)
        elif self.office.stored().revision != self.state.plan.revision:
            self.history.clear()
        old, self.state = self.state, State.of(self.office)
        check(self.state)
        check_step(old, self.state, self.minute * self.live)
        if isinstance(result, Change):
            added = self.state.plan.totals.distance_km - old.plan.totals.distance_km
            assert result.added_km == pytest.approx(added, abs=0.016)
        if chosen[0] == "plan_routes":
            self.check_new_plan(old, result, whole="vehicle_ids" not in chosen[1])

    def check_new_plan(self, old, result, *, whole):
        for vehicle_id, route in old.routes.items():
            steps, now = (
                [stop.delivery_id for stop in ahead(each) if stop.kind != "break"] if each else []
                for each in (route, self.state.routes.get(vehicle_id))
            )
            assert not route.locked or now == steps
            assert route.state != "underway" or steps[0] is None or now[0] == steps[0]
        for each in result.unassigned if whole else ():
            priced = self.office.evaluate_insertion(date=DATE, delivery_id=each.delivery_id)
            assert not any(option.feasible for option in priced.options)
            assert each.reason_code == priced.reason_code

    def play(self):
        weights = {
            self.deliver: 10,
            self.plan: 3,
            self.dispatch: 2,
            self.insert: 3,
            self.move: 3,
            self.undo: 2,
        }
        weights |= {
            self.reassign: 2,
            self.remedy: 1,
            self.break_down: 1.5,
            self.mend: 1.5,
            self.any_status: 2,
        }
        weights |= dict.fromkeys((self.delay, self.pin, self.edit_order, self.print_sheet), 1) | {
            self.edit_vehicle: 0.5
        }
        for move in [self.plan, *self.chance.choices(list(weights), list(weights.values()), k=STEPS)]:
            self.step(move)


@pytest.mark.parametrize("seed", range(16))
def test_a_random_day_keeps_every_rule_and_closes_with_nothing_lost(office, clock, seed):
    office.desk.db.execute("PRAGMA synchronous = OFF")
    game = Game(office, clock, seed)
    game.play()

    due = {row.id for row in game.state.orders.values() if row.status not in ("delivered", "cancelled")}
    closed = office.close_day(date=DATE)
    assert {each.id for each in office.list_deliveries(date=closed.to_date).deliveries} == due
    check(State.of(office))
