"""Makes calls over several days, and judges each by what the tools show before and after it.

A call is a tool with its arguments, `("clock", {"to": moment})`, or `("phone", report)` with the `date` and
`vehicle_id` of a driver's page. An `event_id` of -1 is the latest event, so that a list of calls still
works with earlier ones left out. Orders are told apart by their notes, such as "Parcel 7", because their
ids repeat.
"""

import csv
import io
import re
from collections import defaultdict
from contextlib import closing
from dataclasses import dataclass, replace
from zoneinfo import ZoneInfo

from dispatch.core.catalog import call
from dispatch.core.errors import DispatchError
from dispatch.records.links import find_link, issue_links
from dispatch.reporting.applying import apply_waiting
from dispatch.reporting.recording import DriverReport, Spool, record_report, take_in
from tests.dispatch.day.checker import FINISHED, State, identity
from tests.dispatch.day.days import Office
from tests.dispatch.day.rules import RULES

ZONE = ZoneInfo("Europe/Amsterdam")
_PARCEL, _DATE = re.compile(r"Parcel \d+"), re.compile(r"\d{4}-\d\d-\d\d")
_BOOKED_DATES = "SELECT DISTINCT date FROM bookings"  # so that no order can hide on a date that nobody named


class BrokenRuleError(Exception):
    """Its argument is the rule's name."""


@dataclass
class Paper:
    rows: list
    driver: str
    returns: bool
    depot: tuple

    def stops(self, *, finished):
        return [row for row in self.rows if (row["status"] in FINISHED) == finished]


class Referee:
    def __init__(self, desk, clock):
        self.office, self.clock = Office(replace(desk, result_chars=None)), clock
        self.calls, self.dates, self.once_over = [], set(), set()
        self.days, self.before, self.figures = {}, {}, {}  # by date
        self.written_off = set()  # the dates whose closing has given up orders
        self.parcels = set()  # that should exist
        self.parcels_of = {}  # by event: those that it added or took away
        self.undoable = []  # events, each with the days before it
        self.offers, self.promised, self.printed = [], set(), {}
        self.chains, self.links = {}, {}  # by order: its bookings, and the key of its customer's link

    @property
    def today(self):
        return self.clock().date().isoformat()

    def is_over(self, day):
        return day.plan.closed or (day.plan.date < self.today and not day.plan.now)

    def play(self, tool, arguments, *, judged=True):
        """The result, or None for a refusal."""
        self.calls.append((tool, arguments))
        self.tool, self.arguments, self.result = tool, arguments, None
        self.named = set(_DATE.findall(str(arguments))) if tool != "clock" else set()
        self.report = None  # the driver's, if the call is about one
        self.dates |= self.named
        self.over = {date for date, day in self.days.items() if self.is_over(day)}
        self.once_over |= self.over
        self.before, self.old_figures, self.old_chains = self.days, self.figures, self.chains
        self.offered = next((eta for offer, eta in self.offers if offer == (tool, arguments)), None)
        try:
            self.result = self.clock.set(arguments["to"]) if tool == "clock" else self.call(tool, arguments)
        except DispatchError as refusal:
            self.refusal = refusal
        except Exception as error:
            raise BrokenRuleError("no_call_crashes") from error
        self.take_note()
        if judged and tool != "evaluate_insertion":
            self.look()
            self.judge()
        return self.result

    def call(self, tool, arguments):
        if arguments.get("event_id", 0) < 0:
            arguments = {"event_id": max(self.parcels_of, default=0) + 1 + arguments["event_id"]}
        if tool == "phone":
            return self.phone(**arguments)
        if tool == "settle_report" and arguments["accept"]:
            conflicts = self.office.list_reports(date=self.today).conflicts
            self.report = next((each for each in conflicts if each.report_id == arguments["report_id"]), None)
        return call(self.office.desk, tool, arguments)

    def phone(self, date, vehicle_id, **report):
        """Take a report as the server of the drivers' pages does. A conflict counts as a refusal."""
        desk = self.office.desk
        key = issue_links(desk, date, [vehicle_id]).routes[vehicle_id].rpartition("/")[2]
        if not (link := find_link(desk, key, also_expired=True)):
            raise DispatchError("The link has expired.")
        with closing(Spool(desk.path)) as spool:
            record_report(desk, spool, link, DriverReport(**report))
            take_in(desk, spool)
        apply_waiting(desk)
        self.report = max(self.office.list_reports(date=date).reports, key=lambda each: each.report_id)
        if self.report.state != "applied":
            assert "failed to apply" not in self.report.cause
            raise DispatchError(self.report.cause)
        return self.report

    def look(self):
        self.days = {date: State.of(self.office, date, ZONE) for date in sorted(self.dates)}
        self.figures = {date: self.office.query_data(metric="km", time_range=date) for date in self.days}
        self.changed = {date: day for date, day in self.days.items() if day != self.before.get(date)}
        self.chains = defaultdict(list)
        for day in self.days.values():
            for order in day.orders.values():
                self.chains[identity(order)].append(order)
        self.links = {
            name: self.links.get(name) or self.link_to(chain[-1])
            for name, chain in self.chains.items()
            if not chain[-1].latest_date  # a link would fix its date
        }

    def link_to(self, order):
        urls = issue_links(self.office.desk, order.date, delivery_ids=[order.id])
        return urls.deliveries[order.id].rpartition("/")[2]

    def judge(self):
        for rule in RULES:
            try:
                rule(self)
            except Exception as error:
                raise BrokenRuleError(rule.__name__) from error

    def take_note(self):
        """Of what the call should have brought about."""
        tool, arguments, result = self.tool, self.arguments, self.result
        self.offers, self.restored = [], None
        if result is None or getattr(result, "dry_run", False):
            return
        if tool == "evaluate_insertion":
            self.offers = offers(arguments, result)
        elif tool == "export_route_sheet":
            self.printed[arguments["route_id"]] = self.paper(arguments["route_id"], result.content)
        elif tool == "close_day":
            self.named.add(result.to_date)
            self.written_off |= {result.date} if result.written_off else set()
        elif tool == "plan_routes":
            self.named |= {day.date for day in result.days or () if day.date >= self.today}
        elif self.report:
            self.named.add(self.report.date)
        self.dates |= self.named | {date for (date,) in self.office.desk.db.execute(_BOOKED_DATES)}
        events = self.office.list_activity(limit=1).events
        if not events or (event := events[0].event_id) in self.parcels_of:
            return
        changed = set(_PARCEL.findall(str(arguments))) - self.parcels
        if tool == "undo":
            self.named |= set(result.undid.dates)
            changed = self.parcels_of.get(result.undid.event_id, set())
            last, days = self.undoable.pop() if self.undoable else (None, None)
            self.restored, self.undoable = (
                (days, self.undoable) if last == result.undid.event_id else ({}, [])
            )
        else:
            self.undoable.append((event, self.before))
        if tool == "commit_insertion":
            self.promised |= changed
        self.parcels_of[event] = changed
        self.parcels ^= changed

    def paper(self, route_id, table=None):
        def preview(format):
            return self.office.export_route_sheet(route_id=route_id, format=format, preview=True).content

        rows = list(csv.DictReader(io.StringIO(table or preview("csv"))))
        route = self.office.get_route_detail(route_id=route_id)
        (depot,) = self.office.list_vehicles(date=route.date, depot_id=route.depot_id).depots
        return Paper(rows, route.driver, "**Back:**" in preview("md"), (depot.lat, depot.lon))

    def pairs(self):
        return [(self.before[date], day) for date, day in self.changed.items() if date in self.before]


def offers(arguments, priced):
    """The call that takes each offer of a what-if, with its ETA."""
    options = [
        (("commit_insertion", arguments | {"route_id": each.route_id, "position": each.position}), each.eta)
        for each in priced.options
        if each.feasible
    ]
    return options + [((each.tool, each.arguments), each.eta) for each in priced.other_windows or ()]
