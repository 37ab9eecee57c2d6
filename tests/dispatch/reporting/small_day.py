"""Two vans on a day in progress. RED serves R1 to R6 in that order, and BLUE serves B1 and B2."""

import io

from PIL import Image

from dispatch.core.catalog import call
from dispatch.core.lookup import find_delivery
from dispatch.day.views.read import read_route
from dispatch.records.links import find_link

DATE = "2026-05-04"
RED, BLUE = f"{DATE}-RED", f"{DATE}-BLUE"

_CUSTOMERS = ["Bakkerij Smit", "Hotel Dom", "J. de Vries", "Café Ledig Erf", "Apotheek Oost", "Fietsen Bos"]
ORDERS = [
    {
        "id": f"R{n}",
        "customer": name,
        "address": f"Biltstraat {n}0, Utrecht",
        "lat": 52.09,
        "lon": 5.11 + n / 80,
    }
    | {"weight_kg": 4 * n, "windows": [f"{7 + n:02}:00-{8 + n:02}:00"], "phone": f"+31 (0)30 555 010{n}"}
    | {"pinned_vehicle_id": "RED", "office_details": {"Margin": "thin"}, "email": f"r{n}@example.com"}
    for n, name in enumerate(_CUSTOMERS, 1)
] + [
    {"id": f"B{n}", "customer": f"Blauw {n}", "lat": 52.09 - n / 80, "lon": 5.1, "pinned_vehicle_id": "BLUE"}
    | {"weight_kg": 5, "windows": [f"{7 + n:02}:00-{10 + n}:00"]}
    for n in (1, 2)
]
ORDERS[0] |= {"details": {"COD": "62.80"}, "notes": "Ring twice. Rear door."}


class SmallDay:
    def __init__(self, desk):
        self.desk = desk

    def do(self, tool, **arguments):
        return call(self.desk, tool, arguments)

    def order(self, delivery_id):
        return find_delivery(self.desk, delivery_id, DATE)

    def attempts(self, delivery_id):
        listed = self.do("list_deliveries", date=DATE).deliveries
        return next(each for each in listed if each.id == delivery_id).attempts or []

    def route(self, route_id=RED):
        return read_route(self.desk, route_id)

    def road(self):
        return self.do("list_reports", date=DATE)

    def url(self, name):
        links = self.do("get_links", date=DATE)
        urls = {each.route_id: each.url for each in links.routes}
        return (urls | {each.delivery_id: each.url for each in links.deliveries})[name]

    def link(self, name):
        return find_link(self.desk, self.url(name).rpartition("/")[2])


def planned_day(desk, clock):
    clock.set(f"{DATE} 07:00")
    day, vans = SmallDay(desk), {"RED": "Rosa", "BLUE": "Bram"}
    day.do("update_settings", timezone="Europe/Amsterdam", office_phone="030 555 0100")
    day.do(
        "save_depots", depots=[{"id": "HUB", "name": "Utrecht", "lat": 52.09, "lon": 5.11, "load_min": 15}]
    )
    day.do("save_vehicles", vehicles=[{"id": van, "driver": driver} for van, driver in vans.items()])
    day.do("save_deliveries", date=DATE, deliveries=ORDERS)
    day.do("plan_routes", date=DATE, engine="savings", objective="distance")
    day.do("pin_deliveries", date=DATE, delivery_ids=[order["id"] for order in ORDERS], pinned=False)
    clock.set(f"{DATE} 08:30:45")
    return day


def picture(size=(64, 48), format="JPEG", **options):
    file = io.BytesIO()
    Image.new("RGB", size, "teal").save(file, format, **options)
    return file.getvalue()
