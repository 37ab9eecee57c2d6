"""The lines above the panes: the date, the day at a glance, and the tabs."""

from collections.abc import Mapping
from datetime import date, datetime

from console import wording
from console.background.server import State
from console.day import Day
from console.keys import COMMANDS, action_of
from console.message_wording import messages_in_brief
from console.panes.pane import Pane
from console.themes import ACCENT, BAD, GOOD, KEY, MUTED, STRONG, WARN
from console.typed_dates import NEAR_DAYS
from console.widgets.links import Link
from console.widgets.text import Line
from dispatch.core.wording import counted
from dispatch.day.views.results import Overdue, Route
from dispatch.day.views.wording import FORCEABLE_CAUSES

_RAISED = str.maketrans("0123456789J", "⁰¹²³⁴⁵⁶⁷⁸⁹ᴶ")


def title_links(day: Day, now: datetime, server: State, pages: State) -> list[Link]:
    near = NEAR_DAYS.get((date.fromisoformat(day.date) - now.date()).days)
    links = [
        Link(("routedesk", KEY), spare=3),
        Link(("‹", KEY), action_of("previous_day")),
        Link((wording.long_date(day.date), STRONG), action_of("go_to_date")),
        Link(("›", KEY), action_of("next_day")),
    ]
    if near:
        links.append(Link((near, MUTED), spare=2))
    if day.plan.closed:
        links.append(Link(("closed", WARN)))
    if day.sample:
        links.append(Link((" SAMPLE DATA ", f"bold reverse {WARN}"), action_of("clear_sample")))
    if day.overdue:
        links.append(_overdue_link(day.overdue))
    source = (day.plan.distance_source or "").replace("_", " ")
    return [
        *links,
        *_road_link(day, pages),
        Link((source, MUTED), action_of("settings"), right=True),
        Link(
            [("server ", MUTED), wording.SERVER_STATES[server]],
            "open('Server')",
            spare=4 * (server != "failed"),
            right=True,
        ),
        Link(f"{now:%H:%M}", spare=1, right=True),
    ]


def _overdue_link(overdue: list[Overdue]) -> Link:
    """A click leads to the latest of those dates, and so does the key with Enter."""
    count = sum(each.deliveries for each in overdue)
    text: Line = [(COMMANDS["go_to_date"].key, KEY), (f" {count:,} overdue", f"bold {BAD}")]
    return Link(text, f"go_to('{overdue[0].date}')")


def _road_link(day: Day, pages: State) -> list[Link]:
    """Only for those who use the pages or messages. It says what most needs the dispatcher."""
    if (trouble := messages_in_brief(day.outbox)) and not (day.road and day.road.conflicts):
        return [Link([("P", KEY), (f" {trouble}", f"bold {BAD}")], "open('Road')", right=True)]
    if day.road is None and pages == "off":
        return []
    state = wording.PAGES_STATES[pages]
    if day.road and day.road.conflicts:
        state = counted(len(day.road.conflicts), "conflict"), f"bold {BAD}"
    elif day.road and pages != "failed" and (unseen := list(day.road.pages.values()).count("changed")):
        state = f"{unseen:,} not seen", f"bold {WARN}"
    return [Link([("P", KEY), (" pages ", MUTED), state], "open('Road')", right=True)]


def _figure(value: str, label: str, tone: str = STRONG) -> Line:
    return [(value, tone), (f" {label}", MUTED)]


def _unserved_link(day: Day) -> Link:
    """What a closed day did not serve has been carried on, and is no longer its work."""
    count = day.plan.totals.unassigned
    if day.plan.closed:
        return Link(_figure(f"{count:,}", "not served"))
    return Link(
        _figure(f"{count:,}", "unassigned", f"bold {WARN}" if count else STRONG), "open('Unassigned')"
    )


def glance_links(day: Day) -> list[Link]:
    totals = day.plan.totals
    available = sum(vehicle.active or vehicle.id in day.routes for vehicle in day.vehicles.values())
    if not day.plan.planned:
        unlocated = sum(line.unfinished and not line.located for line in day.lines)
        what = f"{counted(totals.deliveries + day.awaited, 'delivery')}, {counted(available, 'vehicle')}"
        return [
            Link((what, STRONG)),
            Link(
                (f"{unlocated:,} without a location" * bool(unlocated), WARN), "only('No location')", spare=1
            ),
        ]
    links = [
        Link(_figure(f"{totals.assigned:,}/{totals.deliveries:,}", "planned"), "open('Deliveries')"),
        _unserved_link(day),
        Link(
            _figure(f"{len(day.risks):,}", "at risk", f"bold {BAD}" if day.risks else STRONG),
            "only('At risk')",
        ),
        Link(_figure(f"{totals.distance_km:,.0f}", "km"), "open('Routes')", spare=3 if day.has_rates else 0),
        Link(_figure(wording.number(totals.duration_min / 60), "h"), "open('Timeline')", spare=5),
        Link(_figure(f"{totals.vehicles_used:,}/{available:,}", "vans"), "open('Fleet')", spare=4),
    ]
    if day.has_rates:
        price = _figure(wording.money(totals, totals.cost), totals.currency or "cost")
        links.insert(3, Link(price, action_of("settings")))
    if day.doubtful:
        links.insert(
            3, Link(_figure(f"{len(day.doubtful):,}", "doubtful", f"bold {WARN}"), "only('Doubtful')")
        )
    extras = [
        (len(day.allowed_late), "allowed late", f"bold {WARN}", 2),
        (totals.delivered, "done", f"bold {GOOD}", 2),
        (totals.failed, "failed", f"bold {BAD}", 1),
        (sum(route.sheet == "changed" for route in day.plan.routes), "to reprint", f"bold {WARN}", 6),
        (totals.unknown_weights * ("weight_kg" in day.board.used), "of unknown weight", STRONG, 7),
        (totals.extra_km or 0, "km for balance", STRONG, 8),
    ]
    links += [
        Link(_figure(wording.number(n), label, tone), spare=spare) for n, label, tone, spare in extras if n
    ]
    traffic = f", traffic × {day.plan.traffic_factor:g}" * (day.plan.traffic_factor != 1)
    if day.has_rates and totals.default_rates:
        links.append(
            Link((f"{wording.ESTIMATE} partly at default rates", MUTED), action_of("settings"), 9, True)
        )
    return [*links, Link((f"{wording.OBJECTIVES[day.plan.objective]}{traffic}", MUTED), spare=10, right=True)]


def next_step(day: Day, *, in_week: bool) -> Link:
    """What a newcomer would ask."""
    sheets = {route.sheet for route in day.plan.routes if route.state in ("planned", "underway")}
    totals = day.plan.totals
    if day.just_past and not (day.plan.closed or day.sample) and totals.deliveries > totals.delivered:
        return _hint(COMMANDS["close"].key, "close this past day", action_of("close"))
    if not day.plan.closed and any(map(_needs_planning, day.plan.routes)):
        return _hint(COMMANDS["plan"].key, "plan again, as a route breaks a rule", action_of("plan"))
    begun = sheets - {"not_issued"} or day.under_way
    if day.left_out and (not begun or any(each.reason_code == "not_planned" for each in day.plan.unassigned)):
        return _hint("3", f"deal with the {len(day.left_out):,} unassigned", "open('Unassigned')")
    if in_week and not day.deliveries:
        return Link("")
    if day.plans_weeks and day.deliveries and day.vehicles and not (day.plan.planned or day.needs_map):
        if in_week:
            return _hint(COMMANDS["plan"].key, "plan the week", action_of("plan"))
        return _hint("J", "see and plan the week", "open('Week')")
    steps = [
        (day.awaited and day.vehicles, "plan", f"plan with {counted(day.awaited, 'standing order')}"),
        (not day.deliveries, "import_table", "import your deliveries"),
        (day.needs_map, "build_map", "load a street map"),
        (not day.depots, "new_depot", "add a depot, or i to import"),
        (not day.vehicles, "new_vehicle", "add a vehicle, or i to import"),
        (not day.plan.planned, "plan", "plan the day"),
        ("changed" in sheets, "sheets", "print the sheets that have changed"),
        (
            "not_issued" in sheets and not totals.delivered,
            "sheets",
            "save or print the route sheets",
        ),
        (day.sample, "import_table", "import your own deliveries"),
        (not sheets and not day.plan.closed, "close", "close the day"),
    ]
    for due, name, what in steps:
        if due:
            return _hint(COMMANDS[name].key, what, action_of(name))
    return Link("")


def _needs_planning(route: Route) -> bool:
    """Tell whether a route that planning may change has a fault which nobody can have accepted."""
    faults = {each.cause for each in route.violations} - FORCEABLE_CAUSES
    return bool(faults) and route.state == "planned" and not route.locked


def _hint(key: str, what: str, action: str) -> Link:
    return Link([("Next: ", MUTED), (key, KEY), (f" to {what}", MUTED)], action, spare=1, right=True)


def tab_links(tabs: Mapping[str, type[Pane]], shown: str, roomy: bool) -> list[Link]:
    links = []
    for digit, pane in tabs.items():
        key, name = (
            (f" {digit} ", f"{pane.TITLE} ")
            if roomy
            else (digit.translate(_RAISED), pane.SHORT or pane.TITLE)
        )
        text: Line = (key + name, f"bold reverse {ACCENT}") if shown == pane.TITLE else [(key, ACCENT), name]
        gives_way = digit == "0" and shown != pane.TITLE  # the title line leads to the server too
        links.append(Link(text, f"open('{pane.TITLE}')", spare=int(gives_way)))
    return links
