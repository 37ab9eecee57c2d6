"""Looking addresses up everywhere: in the address book, on the map, and at a geocoder."""

import time
from collections.abc import Generator, Iterable

from dispatch.core.desk import Desk
from dispatch.core.messages import Message
from dispatch.places.address_book import alike_in_book, look_up, map_matcher
from dispatch.places.candidates import Addressee, Candidate, Match, choices
from dispatch.places.messages import PlaceMessage, for_caller

_LAST_ANSWER_S = 15  # of a host's patience, kept for the geocoder's slowest answer and for the offers


class Search:
    """`matches` has one for each addressee. Offers cost more, so they are made only when asked for."""

    def __init__(self, desk: Desk, addressees: Iterable[Addressee]) -> None:
        self._desk = desk
        self.notes: list[Message] = []
        addressees = list(addressees)
        self.matches = matches = look_up(desk, addressees)
        # A geocoder would give one of the places that share an address, and seem sure of it.
        left = [each for each in addressees if not matches[each].sure and not matches[each].shared]
        answers = self._geocode(list(dict.fromkeys(each.address for each in left if each.address)))
        matches |= {each: answers[each.address] for each in left if each.address in answers}

    def offers(self, addressees: Iterable[Addressee]) -> Generator[list[Candidate], None, None]:
        with map_matcher(self._desk) as matcher:
            for each in addressees:
                on_map = matcher.match(each).offers if matcher else []
                remote = self.matches[each].offers if each in self.matches else []
                yield choices([*alike_in_book(self._desk, each.address), *on_map, *remote])

    def _geocode(self, addresses: list[str]) -> dict[str, Match]:
        desk = self._desk
        if not (server := desk.settings.geocoder_url) or not addresses:
            return {}
        from dispatch.places.geocoder import CREDIT, GeocoderError, geocode

        matches: dict[str, Match] = {}
        for done, address in enumerate(addresses):
            stop = desk.progress(done / len(addresses), f"Asking the geocoder: {done} of {len(addresses)}")
            if stop or time.perf_counter() > desk.answer_by - _LAST_ANSWER_S:
                self.notes.append(PlaceMessage.GEOCODER_UNFINISHED(left=len(addresses) - done))
                break
            try:
                matches[address] = geocode(desk, server, address)
            except GeocoderError as error:
                self.notes.append(for_caller(desk, error.message))
                break
        self.notes += [Message(CREDIT)] if matches else []
        return matches
