"""What is said about locations, maps, road servers and geocoders, where there is something to do about it."""

from dispatch.core.desk import Desk
from dispatch.core.messages import Message, Messages, Next

OUTSIDE = "outside the area that the map's roads are clipped to, which the dispatcher can widen"
_BUILD_AGAIN = Next("build it again", "build_map")
_BY_NAME = Next("choose your country or state by name", "find_maps")
_NO_ROUTING = (
    "A road graph needs Python 3.12 or later with the extra `roads`. A road server can stand in for it."
)
_CHANGE_GEOCODER = Next("name another geocoder, or none", "update_settings")
_DISPATCHERS_OWN = {"build_map", "update_settings"}  # a host may change neither a map nor a server


class PlaceMessage(Messages):
    SERVER_DOWN = (
        "{cause}. Nothing was stored. Try again once it answers.",
        Next("name another road server, or none", "update_settings"),
    )
    GRAPH_BROKEN = "{cause}. Nothing was stored. The map must be built again or removed.", _BUILD_AGAIN
    GRAPH_UNFINISHED = (
        "The road graph for {users} is still being built, which happens once for a map. Nothing was stored. "
        "Try again in a minute."
    )
    NO_GRAPH = "There are no roads for {users}. {cause}. Nothing was stored."
    OLD_MAP_FOR_CARS = (
        "The map was built by an earlier version and has only a car's roads, so low bridges, weight limits "
        "and bans on trucks are ignored for {ids}.",
        _BUILD_AGAIN,
    )
    OLD_MAP_WITHOUT_PATHS = (
        "The map was built by an earlier version and has no paths for cyclists or walkers, so the legs of "
        "{ids} are estimated from straight lines.",
        _BUILD_AGAIN,
    )
    SIZE_UNKNOWN_TO_SERVER = (
        "The road server gives every motor vehicle the same roads, whatever the height and weight of {ids}.",
        Next("give them their own roads from a map", "build_map"),
    )
    NO_SERVER = (
        "A road server serves one profile, and none is set for that of {ids}, "
        "so those legs are estimated from straight lines.",
        Next("name a server for that profile", "update_settings"),
    )
    MAP_MISSING = (
        "The files of the map {name} are missing from {folder}. It must be built again or removed.",
        _BUILD_AGAIN,
    )
    NO_MAP = "Only the address book was searched, as no map is loaded.", Next("load a map", "build_map")
    NO_ROUTING = (
        _NO_ROUTING,
        Next("index only the addresses", "build_map", {"path": ..., "roads": False}),
    )
    NO_ROUTING_TO_DOWNLOAD = (
        _NO_ROUTING,
        Next("index only the addresses", "download_map", {"region": ..., "roads": False}),
    )
    NOTHING_TO_COVER = "None of your depots and orders has a location yet.", _BY_NAME
    NOTHING_COVERS = "No region covers most of your depots and orders.", _BY_NAME
    OUTSIDE_AREA = (
        "The map's roads are clipped to an area that leaves out {names}.",
        Next("widen that area", "widen_map"),
    )
    OLD_DISTANCES = "Plans made before keep their old distances.", Next("renew them", "plan_routes")
    STILL_UNLOCATED = (
        "Located {located}; {left:,} could not be.",
        Next("choose among the likely places", "locate_deliveries"),
    )
    NO_LOCATION = (
        "No location for {ids}, which cannot be planned without one.",
        Next("look for likely places", "locate_deliveries"),
    )
    NOTHING_TO_ACCEPT = (
        "No match is on offer on {date} for {ids}.",
        Next("give a location", "set_location"),
    )
    STILL_TO_OLD_LOCATION = (
        "{delivery_id} is on its way to the old location.",
        Next("give the new address its location", "set_location", {"delivery_id": ...}),
    )
    GEOCODER_DOWN = "The geocoder cannot be reached ({cause}).", _CHANGE_GEOCODER
    GEOCODER_REFUSED = (
        "The geocoder at {server} answered HTTP {status}. Check its operator's terms, or try later.",
        _CHANGE_GEOCODER,
    )
    GEOCODER_UNKNOWN = "The geocoder does not answer as Nominatim does.", _CHANGE_GEOCODER
    GEOCODER_UNFINISHED = (
        "The geocoder has yet to be asked for {left:,} more.",
        Next("go on", "locate_deliveries"),
    )


def for_caller(desk: Desk, message: Message) -> Message:
    """Without a next action that this caller may not take."""
    if desk.dispatcher or not message.next or message.next.tool not in _DISPATCHERS_OWN:
        return message
    return Message(message.fact, None, message.code, message.values)
