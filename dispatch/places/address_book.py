"""Finding addresses without a network: first among those located before, then on the map.

The book keeps one location for an address. Where several places share one, it keeps one for each name.
"""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from data.places.addresses import (
    BookEntry,
    book_entries,
    book_entries_starting,
    book_keys_holding,
    current_map,
    forget_book_entries,
    put_book_entries,
)
from data.places.gazetteer import open_gazetteer
from data.store.errors import StoreError
from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError
from dispatch.places.candidates import ONE_BUILDING_M, Addressee, Candidate, Match
from dispatch.places.coordinates import Point
from dispatch.places.map_files import GAZETTEER, map_folder
from dispatch.places.plausibility import metres_between
from dispatch.places.spelling import address_key, address_words, firm_key

if TYPE_CHECKING:
    from dispatch.places.matching.matcher import Matcher

_BY_NAME = "|"  # in a key, between the address and the name


def remember(desk: Desk, located: Iterable[tuple[Addressee, Point]]) -> None:
    """Call inside a write. The latest location of an address wins.

    One that is given for different places at once, such as a bare "Zona 10", names no door and is forgotten.
    """
    located = list(located)
    keys = _keys_in_use(desk, {addressee for addressee, _ in located})
    entries: dict[str, BookEntry] = {}
    vague = set()
    for addressee, point in located:
        if key := keys[addressee]:
            if (
                key in entries
                and metres_between(point, (entries[key].lat, entries[key].lon)) > ONE_BUILDING_M
            ):
                vague.add(key)
            entries[key] = BookEntry(key, addressee.address, *point)
    put_book_entries(desk.db, entries.values())
    forget_book_entries(desk.db, vague)


def remember_by_name(desk: Desk, located: Mapping[Addressee, Point]) -> None:
    """For shared addresses. From then on, `remember` keeps these names' locations apart too."""
    entries = (
        BookEntry(book_key(each, by_name=True), each.address, *point) for each, point in located.items()
    )
    put_book_entries(desk.db, entries)


def is_shared(desk: Desk, addressee: Addressee) -> bool:
    """Whether the map has several places with this address. A map that cannot be read is not asked."""
    with suppress(DispatchError, StoreError), map_matcher(desk) as matcher:
        return bool(matcher and matcher.match(addressee, offer=False).shared)
    return False


def book_key(addressee: Addressee, *, by_name: bool) -> str:
    key = address_key(addressee.address)
    return f"{key}{_BY_NAME}{firm_key(address_words(addressee.name or ''))}" if by_name else key


def _keys_in_use(desk: Desk, addressees: set[Addressee]) -> dict[Addressee, str]:
    keys = {each: address_key(each.address) for each in addressees}
    shared = {key.partition(_BY_NAME)[0] for key in book_keys_holding(desk.db, _BY_NAME)}
    named = {each: book_key(each, by_name=True) for each, key in keys.items() if key in shared}
    known = book_entries(desk.db, named.values())
    return keys | {each: key for each, key in named.items() if key in known}


def look_up(desk: Desk, addressees: Iterable[Addressee]) -> dict[Addressee, Match]:
    """What is beyond doubt for each, without offers."""
    keys = _keys_in_use(desk, set(addressees))
    known = book_entries(desk.db, keys.values())
    matches = {each: Match(_from_book(known[key]), []) for each, key in keys.items() if key in known}
    if rest := keys.keys() - matches.keys():
        with map_matcher(desk) as matcher:
            matches |= {
                each: matcher.match(each, offer=False) if matcher else Match(None, []) for each in rest
            }
    return matches


def locate(desk: Desk, addresses: Iterable[str]) -> dict[str, Candidate]:
    """The addresses whose location is beyond doubt."""
    matches = look_up(desk, map(Addressee, addresses))
    return {each.address: match.sure for each, match in matches.items() if match.sure}


def alike_in_book(desk: Desk, address: str) -> list[Candidate]:
    from rapidfuzz import fuzz, process

    key = address_key(address)
    entries = book_entries_starting(desk.db, key[:3]) if key else []
    numbers = [word for word in key.split() if word[0].isdigit()][:1]
    alike = [each for each in entries if _BY_NAME not in each.key and set(numbers) <= set(each.key.split())]
    close = process.extract(
        key, [each.key for each in alike], scorer=fuzz.partial_ratio, score_cutoff=90, limit=2
    )
    return [_from_book(alike[index], "an address like it was located before") for _, _, index in close]


def _from_book(entry: BookEntry, doubt: str | None = None) -> Candidate:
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
