"""The settings, their defaults, and which of them only the dispatcher may change."""

import json
import os
import re
from functools import lru_cache
from typing import TYPE_CHECKING, Annotated, Literal, Self
from zoneinfo import ZoneInfo, available_timezones

from pydantic import AfterValidator, Field
from tzlocal import get_localzone

from data.office.settings import stored_settings
from data.records.fleet import LanguageCode
from data.store.connection import Database
from dispatch.core.arguments import Count, Input, Minutes, Money, Number, Positive, Text, Time
from dispatch.core.errors import suggestion
from dispatch.core.traffic import TrafficByHour
from dispatch.core.weekdays import codes_of, read_weekdays, shown_weekdays

if TYPE_CHECKING:
    from data.day.plans import PlanRow

FURTHER_SERVERS = {profile: f"osrm_{profile}_url" for profile in ("truck", "bicycle", "foot")}
# Where files are read and written, where data is sent, who can reach it, and when it is deleted.
DISPATCHER_ONLY = frozenset(
    {"inbox_folder", "export_folder", "osrm_url", "geocoder_url", "public_url", "listen_on", "proof_days"}
).union(FURTHER_SERVERS.values(), ["map_index_url"])
RATES = ("cost_fixed", "cost_per_km", "cost_per_hour")
# What the times and costs of a stored plan rest on. Once its date has passed, it keeps the values of some.
KEPT_WITH_A_PLAN = (*RATES, "detour_factor", "learning", "service_min", "speed_kmh")
TIMING = frozenset(
    {*KEPT_WITH_A_PLAN, *FURTHER_SERVERS.values(), "osrm_url", "timezone", "margin_min", "traffic_by_hour"}
)


def _zone_name(name: str) -> str:
    known = {each.casefold(): each for each in available_timezones()}
    if name and name.casefold() not in known:
        raise ValueError(f"should be a time zone such as Europe/Zurich. {suggestion(name, known.values())}")
    return known.get(name.casefold(), "")


def _working_days(text: str) -> str:
    return text and shown_weekdays(codes_of(read_weekdays(text)))


def _listen_address(text: str) -> str:
    match = re.fullmatch(r"(?:[\w.-]+|\[[\da-fA-F:]+\]):(\d{1,5})", text, re.ASCII)
    if not match or not 0 < int(match[1]) < 2**16:
        raise ValueError("should be an address and a port, such as 192.168.1.20:8765")
    return text


class Settings(Input):
    service_min: Minutes = Field(
        5, title="Service minutes", description="At a door, unless the delivery says"
    )
    margin_min: Annotated[Minutes, Field(le=240)] = Field(
        10, title="Margin minutes", description="Left in each window when a departure is put off"
    )
    timezone: Annotated[Text, AfterValidator(_zone_name)] | None = Field(
        None, title="Time zone", description="Such as Europe/Zurich; by default the computer's"
    )
    units: Count = Field(1, title="Units", description="Of a new delivery")
    shift_start: Time = Field("08:00", title="Shift start", description="Of a new vehicle")
    shift_end: Time = Field("17:00", title="Shift end", description="Of a new vehicle")
    working_days: Annotated[Text, AfterValidator(_working_days)] | None = Field(
        None, title="Working days", description="Such as Mon-Sat; by default as recent weeks show"
    )
    load_min: Minutes = Field(0, title="Loading minutes", description="Of a new depot")
    detour_factor: Annotated[Number, Field(ge=1, le=5)] = Field(
        1.3, title="Detour factor", description="Without roads: km driven for each straight km"
    )
    speed_kmh: Annotated[Number, Field(ge=1, le=200)] = Field(
        30, title="Speed (km/h)", description="Without roads"
    )
    traffic_by_hour: TrafficByHour = Field(
        {}, title="Traffic by hour", description='Factors on driving time, such as {"8": 1.6, "sat 10": 1.2}'
    )
    learning: bool = Field(
        True, title="Learning", description="Of traffic and door times, from reported times"
    )
    cost_fixed: Money = Field(20, title="Cost of a vehicle", description="For a day, unless the vehicle says")
    cost_per_km: Money = Field(0.4, title="Cost per km", description="Unless the vehicle says")
    cost_per_hour: Money = Field(25, title="Cost per hour", description="Of work, unless the vehicle says")
    currency: Annotated[Text, Field(max_length=10)] | None = Field(
        None, title="Currency", description="Such as CHF"
    )
    paper: Literal["a4", "letter"] = Field("a4", title="Paper", description="Of route sheets")
    navigation: Literal["google", "apple", "waze", "geo"] = Field(
        "google", title="Navigation", description="The app that route sheets' QR codes open"
    )
    theme: Literal["dark", "light"] = Field("dark", title="Theme", description="Of the console")
    inbox_folder: Text | None = Field(None, title="Inbox folder", description="Where hosts may read files")
    export_folder: Text | None = Field(None, title="Export folder", description="Where files are written")
    osrm_url: Text | None = Field(None, title="OSRM server", description="Road distances; OSRM_URL wins")
    osrm_truck_url: Text | None = Field(
        None, title="OSRM for trucks", description="A server with their roads"
    )
    osrm_bicycle_url: Text | None = Field(
        None, title="OSRM for bicycles", description="A server with their paths"
    )
    osrm_foot_url: Text | None = Field(
        None, title="OSRM for walkers", description="A server with their paths"
    )
    geocoder_url: Text | None = Field(None, title="Geocoder", description="A Nominatim-compatible server")
    map_index_url: Text | None = Field(
        None, title="Map downloads", description="A mirror's index-v1.json; by default Geofabrik's"
    )
    business_name: Annotated[Text, Field(max_length=80)] | None = Field(
        None, title="Business name", description="On sheets, pages and messages"
    )
    language: LanguageCode = Field("en", title="Language", description="Of sheets, pages and messages")
    unit_name: Annotated[Text, Field(max_length=30)] | None = Field(
        None, title="Unit name", description="Such as crates"
    )
    office_phone: Annotated[Text, Field(max_length=40)] | None = Field(
        None, title="Office phone", description="On sheets and pages"
    )
    public_url: Text | None = Field(None, title="Public address", description="Where phones reach the pages")
    listen_on: Annotated[Text, AfterValidator(_listen_address)] = Field(
        "127.0.0.1:8765", title="Serve pages on", description="An address and a port"
    )
    proof_days: Annotated[Positive, Field(le=36_500)] = Field(
        180, title="Keep proofs (days)", description="Photos and signatures"
    )

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone) if self.timezone else get_localzone()

    @property
    def units_called(self) -> str:
        """What the desk reads after a number of units."""
        return self.unit_name or "units"

    @property
    def road_server(self) -> str | None:
        return os.environ.get("OSRM_URL") or self.osrm_url

    @property
    def further_servers(self) -> dict[str, str]:
        """The address of each server that is set for one profile, by that profile."""
        return {profile: url for profile, name in FURTHER_SERVERS.items() if (url := getattr(self, name))}

    def as_kept_by(self, plan: "PlanRow") -> Self:
        """Return the settings with the values by which that stored plan was timed and priced."""
        return self.model_copy(update=dict(plan.settings))


def load_settings(db: Database) -> Settings:
    """Callers share the result, so none may change it."""
    return _decoded(stored_settings(db))


@lru_cache(maxsize=8)
def _decoded(stored: tuple[tuple[str, str], ...]) -> Settings:
    return Settings.model_construct(**{name: json.loads(value) for name, value in stored})
