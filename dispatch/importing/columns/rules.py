"""Which roles in a header make which field.

A line is a field, its forms, and further roles that may be present. A form is the roles that must all be
present, and a property of `Sample` that the values must have (after `?`) or lack (after `?not_`). Of the
forms that fit a column the first counts, and of the columns that fit a field, the one with the earlier form.
`words/en.toml` has the roles.
"""

from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from dispatch.importing.columns.header import Header, Roles, read_header, without_remarks
from dispatch.importing.vocabulary import Kind

Line = tuple[str, str, str]

# Checks that the values under such a header nearly always pass. Without values, they count as passed.
LIKELY = (
    "",
    "text",
    "names",
    "counts",
    "times",
    "codes",
    "marks",
    "tags",
    "priorities",
    "numbers",
    "not_only_times",
    "not_addresses",
)

_OURS = "shipping recipient customer contact order stop location"
_TIMING = "first time window arrival due date day"


def _place(prefix: str, whose: str, may: str) -> list[Line]:
    lines = [
        ("location", "lat lon | point ?points | location ?points", "point address"),
        ("lat", "lat | y ?degrees", "point address"),
        ("lon", "lon | x ?degrees", "point address"),
        ("address", "address city ?addresses | address postcode ?addresses", "street city postcode"),
        ("city", "city", "address name region district"),
        ("region", "region", "address name id"),
        ("postcode", "postcode", "address city region number id"),
        ("house_number", "house ?not_addresses", "address number name"),
        ("house_number", "street number ?house_numbers", "address"),
        ("house_number", "address number ?house_numbers | suffix", "address house number"),
        (
            "address2",
            "address second | street second | address third | flat ?not_units",
            "address number suffix",
        ),
        ("address2", "district | zone ?addresses", "address"),
        ("address", "address first | street first | address", "second street house number postcode city"),
        ("address", "street | house street", "address name house number postcode city"),
        ("address", "location ?addresses", ""),
    ]
    return _owned(prefix, whose, may, lines)


def _party(prefix: str, whose: str, may: str) -> list[Line]:
    lines = [
        ("first_name", "first_name", "address"),
        ("surname", "surname", "address name"),
        ("email", "email", "address"),
        ("phone", "phone | contact ?phones", "number address contact company"),
    ]
    return _owned(prefix, whose, may, lines)


def _times(prefix: str, whose: str, may: str) -> list[Line]:
    lines = [
        ("window_start", "window start | start time ?times | start ?times", _TIMING),
        ("window_end", "window end | window stop ?times | end time ?times | end ?times", _TIMING),
        ("windows", "window | time ?times_or_windows | arrival ?times_or_windows", f"{_TIMING} start end"),
    ]
    return _owned(prefix, whose, may, lines)


def _owned(prefix: str, whose: str, may: str, lines: list[Line]) -> list[Line]:
    return [
        (prefix + field, " | ".join(f"{whose} {form}" for form in forms.split("|")), f"{own} {may}")
        for field, forms, own in lines
    ]


def _numbered(suffix: str, ordinal: str) -> list[Line]:
    return [(field + suffix, forms, may) for field, forms, may in _times("", ordinal, _OURS)]


_NAMING = "id number reference"
_LOADS = "amount total gross each order stop item shipping load parcels quantity"
_STATES: list[Line] = [
    ("payment_status", "payment status | payment ?states", "order"),
    ("item_status", "item status ?states", "fulfilment shipping"),
    ("status", "order status | fulfilment status | stop status | status ?states", "shipping name"),
    ("cancelled", "cancelled ?marks", "order date time"),
    ("fulfilled", "fulfilled ?marks", "order date time"),
]
_IDS: list[Line] = [
    ("id", "own id", ""),
    (
        "id",
        "docket | shipping id | order id | order number | order name ?serials | name ?serials",
        f"{_NAMING} stop",
    ),
    ("id", "id | order ?codes | order reference | tracking | reference id | stop id", f"{_NAMING} name"),
    ("id", "stop number | shipping number ?serials | stop reference | shipping reference ?codes", _NAMING),
    ("id", "stop ?unique | reference ?codes | billing number ?codes | number ?codes", _NAMING),
    ("id", "customer id ?unique | customer number ?unique | account number ?unique", _NAMING),
]
_DELIVERIES: list[Line] = [
    *_STATES,
    ("needs_shipping", "skills shipping ?flags", "item"),
    ("is_wanted", "active ?flags | shipping ?flags_in_words", ""),
    ("on_hold", "held ?marks", "order"),
    ("is_depot", "depot ?flags_in_words | depot ?zero_or_one", ""),
    (
        "method",
        "shipping method | fulfilment method | fulfilment type | fulfilment ?text",
        "name title order",
    ),
    ("method", "carrier | shipping title | shipping description | shipping ?methods", ""),
    (
        "kind",
        "type ?stop_types | method ?pickups | pickup shipping ?stop_types",
        "order stop shipping service",
    ),
    ("kind", "pickup ?flags | service ?pickups | address stop type", "stop"),
    (
        "service_min",
        "service duration | duration | service time ?not_windows",
        "time minutes stop shipping location",
    ),
    (
        "service_min",
        "stop time ?durations | service ?numbers | minutes ?durations | time ?durations",
        "time minutes stop",
    ),
    ("ready_at", "ready ?times", "time start date order"),
    ("date", "shipping date ?not_only_times | due date ?not_only_times", "day time due order shipping"),
    ("date", "fulfilment date | stop date | route date | date ?not_only_times", "day time due order"),
    ("date", "day ?dates | shipping ?written_dates | due ?written_dates", "shipping"),
    ("preferred_vehicle_id", "usual vehicle | usual driver", "id name number"),
    ("pinned_vehicle_id", "assigned | driver", "driver vehicle id name number reference"),
    (
        "preferred_vehicle_id",
        "vehicle ?not_written_times | vehicle plate | route ?not_written_times",
        "id name number reference",
    ),
    *_times("", "", _OURS),
    *_numbered("_2", "second"),
    *_numbered("_3", "third"),
    ("windows", "shipping ?windows | first second ?windows", ""),
    ("date", "end date ?dates | start date ?dates | end ?written_dates", "shipping due order"),
    ("weight_unit", "weight unit ?units", "item"),
    ("collect.kg", "collect weight ?numbers | collect kg ?numbers", "kg end total"),
    ("collect.m3", "collect volume ?numbers", "m3 end total"),
    ("collect.pallets", "collect pallets ?numbers", "quantity count end"),
    (
        "collect.units",
        "collect parcels ?counts | collect quantity ?counts | collect ?several",
        "quantity count end parcels",
    ),
    ("collect.units", "pickup parcels ?counts | pickup quantity ?counts", "quantity count parcels"),
    ("weight_kg", "total weight | weight | kg ?numbers | load ?weights", f"kg {_LOADS}"),
    ("amounts.m3", "volume ?numbers | m3 ?numbers", f"m3 {_LOADS}"),
    ("amounts.pallets", "pallets ?numbers", "quantity count total load"),
    ("amounts.ldm", "ldm ?numbers", "total"),
    ("load", "load ?numbers", "number second third order"),
    ("units", "parcels ?counts | parcels quantity", "amount quantity count total order shipping load"),
    ("units", "quantity shipping ?counts | quantity ?counts | item ?few", "item total order end"),
    ("product", "item name ?text | item ?text | item description ?text | order ?phrases", "title order"),
    ("priority", "priority ?priorities", _OURS),
    ("skills", "skills ?tags", "vehicle driver stop order"),
    (
        "notes",
        "notes | skills ?text | address description | stop description",
        f"{_OURS} driver address description number start second third",
    ),
    ("notes", "reference ?phrases | description ?text", "shipping"),
    ("billing_customer", "buyer", "name"),
    *_party("billing_", "buyer", ""),
    ("customer", "recipient name | shipping name | customer name", "shipping address customer contact"),
    ("customer", "recipient ?not_addresses | customer", "shipping customer"),
    ("customer", "location name | alias | stop name | address name ?not_addresses", "shipping name"),
    ("phone", "customer number ?dialled | recipient number ?dialled", ""),
    *_IDS,
    (
        "customer",
        "name | first_name surname | title ?phrases",
        "shipping customer recipient surname first_name",
    ),
    *_party("", "", _OURS),
    ("customer", "company ?names | contact ?names", f"name address {_OURS}"),
    *_place("", "", _OURS),
    ("address", "shipping ?addresses | company address | company street", ""),
    ("date", "pickup date ?dates", "due"),
    ("status", "status", "shipping"),
    ("depot_id", "depot", "id name"),
    ("account", "account", "id name"),
    ("pickup_service_min", "pickup duration | pickup service", "service time minutes"),
    *_times("pickup_", "pickup", "ready"),
    *_times("pickup_", "collect", "ready"),
    ("pickup_name", "pickup name ?not_addresses", "address location contact company customer"),
    *_place("pickup_", "pickup", "location"),
    ("pickup_address", "pickup ?addresses", ""),
    ("billing_customer", "billing name", "address customer contact"),
    *_party("billing_", "billing", "customer"),
    *_place("billing_", "billing", "customer"),
]
_CARRYING = "capacity max load vehicle total"
_VEHICLES: list[Line] = [
    ("cost_per_km", "cost distance", "each vehicle"),
    ("cost_per_hour", "cost hourly", "each driver vehicle work"),
    ("cost_fixed", "cost fixed | cost day", "each vehicle day"),
    ("max_stops", "max stop | max order | max shipping", "count number quantity each route"),
    ("max_km", "max distance", "each day route"),
    ("max_trips", "trips", "max count number quantity"),
    ("speed_factor", "speed", ""),
    ("break_start", "break start ?written_times", "time window"),
    ("break_end", "break end ?written_times", "time window"),
    ("break", "break ?windows", "time window"),
    ("break_min", "break", "duration time minutes"),
    ("max_work_min", "max work | max duration | max time | max minutes", "time duration minutes shift route"),
    (
        "id",
        "vehicle id | id | vehicle ?not_written_times | vehicle name | vehicle number | vehicle title",
        "",
    ),
    ("returns_to_depot", "return ?flags", "depot home start"),
    ("shift_start", "shift start | start time | start ?times", "time work shift window driver"),
    ("shift_end", "shift end | end time | end ?times", "time work shift window driver"),
    ("shift", "shift | work time | time ?windows | window", "time driver"),
    ("capacity_kg", "weight | kg", f"kg {_CARRYING}"),
    ("capacities.m3", "volume | m3", f"m3 {_CARRYING}"),
    ("capacities.pallets", "pallets", f"count quantity {_CARRYING}"),
    ("capacities.ldm", "ldm", _CARRYING),
    ("capacity_units", "parcels | capacity unit | max item | quantity", f"count quantity {_CARRYING}"),
    ("capacity_kg", "max load | capacity ?weights", _CARRYING),
    ("load", "capacity | load", f"number second third {_CARRYING}"),
    ("active", "active | status ?flags", ""),
    ("driver", "driver", "name"),
    ("skills", "skills", "vehicle driver"),
    ("depot_id", "depot | pickup id", "id name home"),
    ("id", "plate | reference id | name | number | driver id", "vehicle id number"),
    *_place("start_", "start", "home"),
    *_place("start_", "home", ""),
    *_place("end_", "end", ""),
    ("start_address", "start location", ""),
    ("end_address", "end location", ""),
    ("date", "date", ""),
]
_DEPOTS: list[Line] = [
    ("id", "id | depot", "depot pickup number"),
    ("name", "name", "depot pickup location"),
    (
        "load_min",
        "load | pickup time ?durations | pickup ?durations | service | duration",
        "time duration minutes",
    ),
    *_place("", "", "depot pickup"),
]
_RESULTS: list[Line] = [
    ("status", "status | fulfilled ?flags | fulfilled ?states", "shipping order stop fulfilment"),
    ("at", "fulfilled time | fulfilled ?times | time ?times", "time date shipping actual"),
    ("kind", "type ?stop_types", "stop"),
    ("arrived_at", "arrival ?times", "time actual"),
    ("date", "date", "shipping due fulfilled"),
    ("note", "status notes | reason | notes", "driver shipping"),
    *_IDS,
]
_LINES = {"deliveries": _DELIVERIES, "vehicles": _VEHICLES, "depots": _DEPOTS, "results": _RESULTS}


class Rule(NamedTuple):
    rank: int
    field: str
    needs: Roles
    allows: Roles
    check: str


class Fit(NamedTuple):
    rule: Rule
    loose: bool  # the header has unknown words too


@cache
def rules(kind: Kind) -> list[Rule]:
    found: list[Rule] = []
    for field, forms, may in _LINES[kind]:
        for form in forms.split("|"):
            roles, _, check = form.partition("?")
            needs = frozenset(roles.split())
            found.append(Rule(len(found), field, needs, needs | {"neutral", *may.split()}, check.strip()))
    return found


@cache
def fields_of(kind: Kind) -> list[str]:
    """What a column can be read as, with the plain names first."""
    fields = {rule.field for rule in rules(kind)} - {"load"}
    return sorted(fields, key=lambda name: (name.startswith(("billing_", "pickup_")), "_" in name, name))


@lru_cache(maxsize=4096)
def fits(kind: Kind, text: str) -> list[Fit]:
    """The rules that the header allows, before its values are looked at. Those that know every word lead."""
    if "_" in text and text in fields_of(kind):
        return [Fit(next(rule for rule in rules(kind) if rule.field == text)._replace(check=""), False)]
    found = list(_fits(kind, read_header(text)))
    if (bare := without_remarks(text)) != text:
        found += _fits(kind, read_header(bare))
    return sorted(found, key=lambda fit: fit.loose)


def _fits(kind: Kind, header: Header) -> Iterator[Fit]:
    roles, known = header.roles, [word for word in header.words if word]
    for rule in rules(kind):
        if rule.needs <= roles and all(word & rule.allows for word in known) and _apart(rule.needs, known):
            yield Fit(rule, len(known) < len(header.words))


def _apart(needs: Roles, words: list[Roles]) -> bool:
    """Each needed role is played by a word of its own: "From" alone is not the start of a pickup."""
    if not needs:
        return True
    role = min(needs)
    return any(
        role in word and _apart(needs - {role}, words[:at] + words[at + 1 :]) for at, word in enumerate(words)
    )
