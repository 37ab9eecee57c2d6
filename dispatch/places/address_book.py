"""Finding addresses without a network: first among those located before, then on the map."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from data.gazetteer import open_gazetteer
from data.places import BookEntry, book_entries, current_map, forget_book_entries, put_book_entries
from dispatch.desk import Desk
from dispatch.places.candidates import ONE_BUILDING_M, Candidate
from dispatch.places.map_files import GAZETTEER, map_folder
from dispatch.places.plausibility import metres_between
from dispatch.places.spelling import address_key

if TYPE_CHECKING:
    from dispatch.places.matching.matcher import Matcher


def remember(desk: Desk, located: Iterable[tuple[str, float, float]]) -> None:
    """Call inside a write, with each address, lat and lon. The latest location of an address wins.

    One that is given for different places at once, such as a bare "Zona 10", names no door and is forgotten.
    """
    entries: dict[str, BookEntry] = {}
    vague = set()
    for address, lat, lon in located:
        if key := address_key(address):
            if (
                key in entries
                and metres_between((lat, lon), (entries[key].lat, entries[key].lon)) > ONE_BUILDING_M
            ):
                vague.add(key)
            entries[key] = BookEntry(key, address, lat, lon)
    put_book_entries(desk.db, entries.values())
    forget_book_entries(desk.db, vague)


def locate(desk: Desk, addresses: Iterable[str]) -> dict[str, Candidate]:
    """The addresses whose location is beyond doubt."""
    keys = {address: address_key(address) for address in set(addresses)}
    known = book_entries(desk.db, keys.values())
    found = {address: from_book(known[key]) for address, key in keys.items() if key in known}
    if len(found) < len(keys):
        with map_matcher(desk) as matcher:
            for address in keys.keys() - found.keys():
                if matcher and (sure := matcher.match(address, offer=False).sure):
                    found[address] = sure
    return found


def from_book(entry: BookEntry, doubt: str | None = None) -> Candidate:
    return Candidate(label=entry.address, lat=entry.lat, lon=entry.lon, source="address_book", doubt=doubt)


@contextmanager
def map_matcher(desk: Desk) -> Iterator["Matcher | None"]:
    loaded = current_map(desk.db)
    if loaded is None:
        yield None
        return
    from dispatch.places.matching.matcher import Matcher

    with open_gazetteer(map_folder(desk, loaded) / GAZETTEER) as gazetteer:
        yield Matcher(gazetteer)
