"""Small days that can be checked by hand: one km on the grid takes two minutes."""

from dispatch.core.catalog import call
from dispatch.core.clock import to_seconds
from dispatch.day.views.read import read_plan, read_route

DATE = "2026-09-07"
NEXT = "2026-09-08"
KM_PER_DEGREE = 111.195


def at(east_km, north_km=0):
    return {"lat": 0.5 + north_km / KM_PER_DEGREE, "lon": 30 + east_km / KM_PER_DEGREE}


def order(name, east_km, north_km=0, **fields):
    return {"id": name, "address": f"{name} Street", "weight_kg": 10, **at(east_km, north_km), **fields}


def line(count, north_km=0, prefix="D", **fields):
    """Orders 1, 2, 3... km east of the depot."""
    return [order(f"{prefix}{km}", km, north_km, **fields) for km in range(1, count + 1)]


def van(name, **fields):
    return {"id": name, "depot_id": "HUB", **fields}


def route_id(vehicle_id):
    return f"{DATE}-{vehicle_id}"


def minute(clock):
    return to_seconds(clock) // 60


def figure(office, metric, time_range=DATE):
    return office.query_data(metric=metric, time_range=time_range)


def report(office, delivery_id, status="delivered", **arguments):
    """With no date, as it comes from the road."""
    return office.update_delivery_status(delivery_id=delivery_id, status=status, **arguments)


def outcomes(office):
    return [(stop.delivery_id, stop.status) for stop in office.route("V1").stops if stop.delivery_id]


class Office:
    """A desk whose tools are its methods, with short ways to set up and read the day."""

    def __init__(self, desk):
        self.desk = desk

    def __getattr__(self, tool):
        return lambda **arguments: call(self.desk, tool, arguments)

    def set_up(self, vehicles, deliveries, depots=(), **hub):
        self.update_settings(detour_factor=1)
        self.save_depots(depots=[{"id": "HUB", **at(0), **hub}, *depots])
        self.save_vehicles(vehicles=vehicles)
        self.save_deliveries(deliveries=deliveries, date=DATE)

    def plan(self, **arguments):
        return self.plan_routes(**{"date": DATE, "engine": "savings"} | arguments)

    def by_hand(self, **routes):
        """Routes in exactly this order, such as V1=["D1", "D2"]."""
        for vehicle_id, ids in routes.items():
            self.move_delivery(delivery_id=list(ids), vehicle_id=vehicle_id, position=1, date=DATE)

    def report(self, delivery_id, status="delivered", **arguments):
        return self.update_delivery_status(delivery_id=delivery_id, status=status, date=DATE, **arguments)

    def issue(self, *route_ids):
        for each in route_ids:
            self.export_route_sheet(route_id=each)

    def apply(self, offer, **arguments):
        return call(self.desk, offer.tool, offer.arguments | arguments)

    def stored(self):
        return read_plan(self.desk, DATE)

    def route(self, vehicle_id):
        return read_route(self.desk, route_id(vehicle_id))

    def steps(self, vehicle_id):
        return [stop.delivery_id or stop.kind for stop in self.route(vehicle_id).stops]

    def etas(self, vehicle_id):
        return {stop.delivery_id or stop.kind: stop.eta for stop in self.route(vehicle_id).stops}

    def record(self, delivery_id, date=DATE):
        return next(each for each in self.list_deliveries(date=date).deliveries if each.id == delivery_id)
