"""What a vehicle and its route cost."""

from data.records.fleet import VehicleRow
from dispatch.core.settings import RATES, Settings
from dispatch.day.model.route import StoredRoute
from solver.model.problem import Rates


def rates_of(vehicle: VehicleRow, settings: Settings) -> Rates:
    fixed, per_km, per_hour = (
        getattr(settings, name) if (own := getattr(vehicle, name)) is None else own for name in RATES
    )
    return Rates(fixed, per_km / 1000, per_hour / 3600)


def at_new_rates(route: StoredRoute, vehicle: VehicleRow, settings: Settings) -> StoredRoute:
    """All else stays as it was driven."""
    driven_by = route.row.vehicle._replace(**{name: getattr(vehicle, name) for name in RATES})
    return priced(StoredRoute(route.row._replace(vehicle=driven_by), route.stops), settings)


def priced(route: StoredRoute, settings: Settings) -> StoredRoute:
    """Return the route with the cost of its present distance and work."""
    vehicle, rates = route.row.vehicle, rates_of(route.row.vehicle, settings)
    cost = rates.cost(route.row.distance_m, route.work_s) if route.exists else 0.0
    untouched = all(getattr(settings, name) == Settings.model_fields[name].default for name in RATES)
    default = untouched and any(getattr(vehicle, name) is None for name in RATES)
    return StoredRoute(route.row._replace(cost=round(cost, 2), default_rates=default), route.stops)
