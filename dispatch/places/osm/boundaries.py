"""Which administrative boundaries are those of towns."""

from collections.abc import Iterator, Mapping
from typing import Any

from data.places.gazetteer import Town
from dispatch.places.osm.outline import Outline, edges_of

TOWN_LEVELS = {"7", "8", "9", "10"}
WIDER_LEVELS = {"4", "5", "6"}  # mostly states and counties, but also cities that belong to none


class BoundaryReader:
    def __init__(self) -> None:
        self._settlements: list[tuple[Town, bool]] = []  # and whether it is more than a village
        self._municipalities: list[Town] = []
        self._wider: list[list[Town]] = []

    def note_settlement(self, town: Town, place: str) -> None:
        self._settlements.append((town, place != "village"))

    def towns(self, area: Any, names: Mapping[str, str]) -> list[Town]:
        """A wider boundary is kept for `cities`."""
        level = area.tags.get("admin_level")
        if level not in TOWN_LEVELS | WIDER_LEVELS:
            return []
        if not names or not (edges := edges_of(area)):
            return []
        towns = [Town(key, name, "area", 0, 0, edges) for key, name in names.items()]
        if level in WIDER_LEVELS:
            self._wider.append(towns)
            return []
        if level in ("7", "8"):
            self._municipalities += towns
        return towns

    def cities(self) -> Iterator[Town]:
        """The wider boundaries around a settlement of their own name, and around no other town.

        A county named after its seat has other towns in it, or a municipality with a boundary of its own.
        """
        for towns in self._wider:
            outline = Outline(towns[0].outline or b"")
            inside = [(town, large) for town, large in self._settlements if outline.holds(town.point)]
            own = {town.name for town, _ in inside if town.key in {each.key for each in towns}}
            if not own or any(large and town.name not in own for town, large in inside):
                continue
            keys = {town.key for town, _ in inside}
            namesakes = (Outline(each.outline or b"") for each in self._municipalities if each.key in keys)
            if not any(each.holds(town.point) for each in namesakes for town, _ in inside):
                spellings = {town.key for town, _ in inside if town.name in own} | {
                    each.key for each in towns
                }
                yield from (towns[0]._replace(key=key) for key in spellings)
