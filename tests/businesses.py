"""Two small businesses, for the stories that run a day through a front end."""

DEPOT = {"id": "HQ", "lat": 47.170, "lon": 9.510}


def _job(number, pickup, door, ready, due):
    return {
        "id": f"J{number}",
        "customer": f"Recipient {number}",
        "pickup_address": f"Shop {number}",
        "pickup_lat": pickup[0],
        "pickup_lon": pickup[1],
        "pickup_windows": [ready],
        "address": f"House {number}",
        "lat": door[0],
        "lon": door[1],
        "windows": [due],
    }


COURIER_VANS = [
    {"id": van, "driver": driver, "capacity_units": 20, "shift_start": "08:00", "shift_end": "18:00"}
    for van, driver in (("C1", "Ida"), ("C2", "Max"))
]
COURIER_JOBS = [
    _job(1, (47.18, 9.52), (47.20, 9.53), "09:00-09:30", "09:00-10:30") | {"pinned_vehicle_id": "C1"},
    _job(2, (47.21, 9.52), (47.14, 9.52), "10:00-10:30", "13:00-16:00") | {"pinned_vehicle_id": "C1"},
    _job(3, (47.12, 9.52), (47.10, 9.53), "09:00-09:30", "14:00-17:00") | {"pinned_vehicle_id": "C2"},
]
NEW_JOB = _job(4, (47.11, 9.53), (47.13, 9.51), "11:00-13:00", "11:00-17:00")

BAKERY_VANS = [
    {"id": "B1", "capacity_units": 12, "shift_start": "06:00", "shift_end": "12:00"}
    | {"cost_fixed": 30, "cost_per_km": 0.6, "cost_per_hour": 28, "start_lat": 47.20, "start_lon": 9.50}
    | {"end_lat": 47.20, "end_lon": 9.50}
]
# The van leaves full, so the hotel's crates fit only once the cafe and the kiosk have had theirs.
BAKERY_ORDERS = [
    {"id": "HOTEL", "address": "Near 1", "lat": 47.165, "lon": 9.51, "units": 2, "collect": {"units": 9}}
    | {"details": {"COD": "62.80"}},
    {"id": "CAFE", "address": "Middle 2", "lat": 47.15, "lon": 9.51, "units": 5},
    {"id": "KIOSK", "address": "Far 3", "lat": 47.13, "lon": 9.51, "units": 5},
    {"id": "TRAYS", "address": "Side 4", "lat": 47.14, "lon": 9.52, "units": 3, "kind": "pickup"},
]
