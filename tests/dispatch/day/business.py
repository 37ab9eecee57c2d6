"""Random vans and orders for a game."""

import random

from tests.dispatch.day.days import at, van

WINDOWS = [
    "08:00-10:00",
    "09:00-09:30",
    "10:00-14:00",
    "22:30-23:30",
    "23:00-01:30",
    "01:00-03:30",
    "03:00-05:00",
]


class NothingToChooseError(Exception):
    pass


class Business:
    """One in four has only plain deliveries and vans. Every other has the rules of real rounds."""

    def __init__(self, seed):
        self.chance, self.plain, self.parcels = random.Random(seed), seed % 4 == 0, 0
        self.rule_chance, self.has_rules = random.Random(-seed), seed % 2 == 1

    def pick(self, choices):
        if not (choices := list(choices)):
            raise NothingToChooseError
        return self.chance.choice(choices)

    def sometimes(self, share, **fields):
        return fields if self.chance.random() < share else {}

    def unless_plain(self, share, **fields):
        return {} if self.plain else self.sometimes(share, **fields)

    def with_rules(self, share, **fields):
        return fields if self.has_rules and self.rule_chance.random() < share else {}

    def pick_rule(self, choices):
        return self.rule_chance.choice(choices)

    def point(self, prefix):
        place = at(self.chance.randint(-8, 8), self.pick([-3, 3]))
        return {prefix + axis: round(degrees, 5) for axis, degrees in place.items()}

    def fleet(self):
        def some_van(name):
            return van(name, capacity_kg=self.pick([60, 100, 200]), max_trips=self.pick([1, 2])) | {
                **self.sometimes(0.2, depot_id="FAR"),
                **self.sometimes(0.3, capacity_units=8),
                **self.sometimes(0.5, skills=["cold"]),
                **self.sometimes(0.2, max_work_min=300),
                **self.sometimes(0.2, returns_to_depot=False),
                **self.unless_plain(0.7, capacities={"m3": self.pick([1.5, 4])}),
                **self.unless_plain(0.3, **self.point("start_")),
                **self.unless_plain(0.3, **self.point("end_")),
                **self.unless_plain(0.3, speed_factor=self.pick([0.7, 1.5])),
                **self.unless_plain(0.2, max_stops=5),
                **self.unless_plain(0.2, max_km=50),
                **self.unless_plain(0.4, cost_fixed=self.pick([0, 60]), cost_per_km=self.pick([0.1, 1])),
                **self.unless_plain(0.3, cost_per_hour=self.pick([0, 40])),
                **self.with_rules(0.5, crew=2),
                **self.with_rules(0.3, deliveries_first=True),
                **self.with_rules(0.3, leave_at_shift_start=True),
                **self.with_rules(0.6, break_min=15, break_after_min=self.pick_rule([60, 150, None])),
                **self.with_rules(0.2, end_lat=at(6, 6)["lat"], end_lon=at(6, 6)["lon"]),
            }

        rest = {"break_min": 30, "break_start": "10:00", "break_end": "12:00"}
        return [
            some_van("V1") | self.sometimes(0.6, **rest),
            some_van("V2") | self.sometimes(0.4, shift_end="13:00"),
            some_van("EVE") | {"shift_start": "18:00", "shift_end": "23:45"},
            some_van("OWL") | {"shift_start": "22:00", "shift_end": "06:00"},
        ]

    def new_order(self, name, shop=None):
        """A shop is always at one place, and every fifth is in the same tower."""
        self.parcels += 1
        shop = shop or self.chance.randint(10, 999)
        place = at(3, 3) if shop % 5 == 0 else at(shop * 7 % 23 - 11, shop * 5 % 19 - 9.5)
        opens, closes = self.pick(WINDOWS).split("-")
        order = {
            "id": name,
            "customer": f"Shop {shop}",
            "address": f"{shop} Long Road" if shop % 5 else "The tower",
            **{axis: round(degrees, 5) for axis, degrees in place.items()},
            "notes": f"Parcel {self.parcels}",
            "weight_kg": self.chance.randint(1, 40),
            **self.sometimes(0.7, window_start=opens, window_end=closes),
            **self.sometimes(0.3, service_min=20),
            **self.unless_plain(0.3, amounts={"m3": self.pick([0.25, 0.8])}),
            **self.with_rules(0.3, max_ride_min=self.pick_rule([30, 60, 120])),
            **self.with_rules(0.2, sequence=self.pick_rule(["first", "last"])),
            **self.with_rules(0.1, crew=2),
        }
        if self.plain:
            return order
        shipment = {"kind": "shipment", **self.point("pickup_")} | self.sometimes(0.3, pickup_service_min=12)
        shipment |= self.sometimes(0.3 * ("window_end" in order), pickup_windows=[f"{opens}-{closes}"])
        collect = {"collect": self.pick([{"units": 3, "kg": 35}, {"m3": 0.7}])}
        return order | self.pick(
            [{}, {}, collect, {"kind": "pickup"}, shipment, shipment, shipment | collect]
        )

    def odd_order(self, name):
        order = self.new_order(name) | {"units": self.pick([1, 2, 3]), "priority": self.pick([0, 1])}
        if "window_start" not in order:
            order |= self.sometimes(0.3, windows=["08:30-09:30", "13:00-14:00"])
            order |= self.sometimes(0.3, ready_at="10:00")
        order |= self.unless_plain(0.15, weight_kg=250, units=5)
        return order | self.sometimes(0.15, skills=["cold"]) | self.sometimes(0.15, depot_id="HUB")
