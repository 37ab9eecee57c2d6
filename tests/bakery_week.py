"""A made-up bakery's customer list, and who is to be served on each day of its week."""

WEEK = [f"2099-03-{day}" for day in range(16, 22)]  # Monday to Saturday
NEXT_MONDAY = "2099-03-23"
DEPOT = {"id": "OVEN", "lat": 52.1, "lon": 5.1}
VANS = [
    {"id": name, "depot_id": "OVEN", "driver": driver, "capacity_units": 10, "shift_start": "05:30"}
    for name, driver in (("V1", "Ana"), ("V2", "Ben"))
]
_DAYS = [("Mon-Sat", range(6)), ('"Mon,Wed,Fri"', (0, 2, 4)), ("tue/thu/sat", (1, 3, 5))]
_NAMES = ["Anchor Inn", "Bell Café", "Corner Shop", "Dock Canteen", "Elm School", "Ferry Kiosk"]
_NAMES += [f"New {name}" for name in _NAMES]

CUSTOMER_LIST = "Customer No,Customer,Street,Lat,Lon,Delivery days,Time window,Crates\n" + "".join(
    f"K{n},{name},Mill Lane {n + 1},{52.1 + n % 4 / 200},{5.1 + (n - 5.5) / 100:.3f},"
    f"{_DAYS[n % 3][0]},6-10am,2\n"
    for n, name in enumerate(_NAMES)
)


def due(date):
    weekday = WEEK.index(date) if date in WEEK else 0
    return {f"K{n}" for n in range(len(_NAMES)) if weekday in _DAYS[n % 3][1]}
