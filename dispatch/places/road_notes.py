"""What is said of vehicles for which the desk's roads are not their own."""

from collections import defaultdict
from collections.abc import Iterable

from data.records.fleet import VehicleRow
from dispatch.core.desk import Desk
from dispatch.core.errors import some
from dispatch.core.messages import Message
from dispatch.places.messages import PlaceMessage, for_caller
from dispatch.places.networks import distance_source
from dispatch.places.profiles import PLAIN, Profile, profile_of
from dispatch.places.travel import network_of


def notes_on_roads(desk: Desk, vehicles: Iterable[VehicleRow]) -> list[Message]:
    """Name those vehicles and the mend. The desk must have a map or a server."""
    lacking: dict[PlaceMessage, list[str]] = defaultdict(list)
    for vehicle in vehicles:
        if message := _shortcoming(desk, profile_of(vehicle)):
            lacking[message].append(vehicle.id)
    return [for_caller(desk, message(ids=some(ids))) for message, ids in lacking.items()]


def _shortcoming(desk: Desk, profile: Profile) -> PlaceMessage | None:
    network = network_of(desk, profile)
    if network.rules or profile.name in desk.settings.further_servers:
        return None
    if network.server:
        return None if profile in PLAIN else PlaceMessage.SIZE_UNKNOWN_TO_SERVER
    if network.map_folder:
        return None if profile == Profile("car") else PlaceMessage.OLD_MAP_FOR_CARS
    return PlaceMessage.OLD_MAP_WITHOUT_PATHS if distance_source(desk) == "map" else PlaceMessage.NO_SERVER
