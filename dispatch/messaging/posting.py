"""Handing drafts over, so that none goes twice.

A message is first claimed in the log, then handed over with no lock held, and then marked. After a kill
between the two, it is of unknown fate. What was not yet claimed is simply still due.
"""

import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager

from data.messaging.log import Channel, MessageLog, MessageRow, State
from data.messaging.senders import signed_on
from data.records.deliveries import bookings_of
from dispatch.core.clock import days_after
from dispatch.core.desk import Desk
from dispatch.core.errors import store_errors
from dispatch.messaging.carrier import Carrier, NotSentError
from dispatch.messaging.drafts import Draft
from dispatch.messaging.setup import Setup
from dispatch.records.links import issue_links

KEPT_DAYS = 90
FRESH_FOR_S = 30.0  # for this long, a draft is taken to be still true


@contextmanager
def open_log(desk: Desk) -> Iterator[MessageLog]:
    with store_errors(), closing(MessageLog(desk.path)) as log:
        yield log


def carrier_of(channel: Channel, setup: Setup, business: str) -> Carrier:
    if channel == "sms" and setup.sms_gateway:
        from dispatch.messaging.sms import Gateway

        return Gateway(setup.sms_gateway)
    from dispatch.messaging.mail import MailServer

    return MailServer(setup, business)


def post(
    desk: Desk,
    setup: Setup,
    log: MessageLog,
    drafts: Sequence[Draft],
    stop: Callable[[int], object],
    *,
    recurring: bool = False,
) -> tuple[Counter[State], list[Draft]]:
    """Send drafts for a while. Return how they ended, and the rest, which must be checked against the day.

    Before each, `stop` is told how many are done. Mail goes first, since SMS is slow. After an outage, the
    others for that server fail without a try, or stay due if the caller is `recurring`.
    """
    outcomes, outages = Counter[State](), dict[Channel, NotSentError]()
    drafts = sorted(drafts, key=lambda draft: draft.row.channel)
    rows, claimed = _with_links(desk, drafts), dict[str, int]()
    log.forget_before(days_after(desk.today(), -KEPT_DAYS))
    with ExitStack() as stack:
        sender, business = stack.enter_context(signed_on(desk.path, "batch")), desk.settings.business_name
        carriers = {
            channel: stack.enter_context(closing(carrier_of(channel, setup, business or "")))
            for channel in {row.channel for row in rows}
        }
        ends = time.monotonic() + FRESH_FOR_S
        for done, (row, draft) in enumerate(zip(rows, drafts, strict=True)):
            if stop(done) or (done and time.monotonic() > ends and row.channel not in outages):
                return outcomes, drafts[done:]
            if recurring and row.channel in outages:
                continue
            at = desk.now().replace(tzinfo=None).isoformat(timespec="seconds")
            claim = row._replace(at=at, sender=sender, follows=claimed.get(row.topic, row.follows))
            if message_id := log.claim(claim, draft.replaces):
                claimed[row.topic] = message_id
                state, cause = _hand_over(carriers[row.channel], row, outages)
                log.finish(message_id, state, cause, outage=row.channel in outages)
                outcomes[state] += 1
    return outcomes, []


def _hand_over(
    carrier: Carrier, row: MessageRow, outages: dict[Channel, NotSentError]
) -> tuple[State, str | None]:
    if outage := outages.get(row.channel):
        return "failed", f"It was not tried, after this happened to another: {outage}"
    try:
        carrier.send(row.recipient, row.subject, row.text)
    except NotSentError as error:
        if error.outage:
            outages[row.channel] = error
        return error.state, str(error)
    return "sent", None


def _with_links(desk: Desk, drafts: Sequence[Draft]) -> list[MessageRow]:
    """Issue the links, and word each draft with its own.

    An order's link is issued for the date on which it now stands, and that fixes the date.
    """
    with desk.read():
        bookings = bookings_of(desk.db, (draft.row.topic for draft in drafts))
    vehicles, orders = defaultdict[str, dict[str, str]](dict), defaultdict[str, dict[str, str]](dict)
    for row in (draft.row for draft in drafts):
        if row.kind == "link":
            vehicles[row.date][row.name] = row.topic
        elif row.topic in bookings:
            orders[bookings[row.topic][-1].date][bookings[row.topic][-1].id] = row.topic
    urls: dict[str, str] = {}
    for date in {*vehicles, *orders}:
        issued = issue_links(desk, date, vehicles[date], orders[date])
        urls |= {vehicles[date][name]: url for name, url in issued.routes.items()}
        urls |= {orders[date][name]: url for name, url in issued.deliveries.items()}
    return [
        draft.worded(url := urls.get(draft.row.topic, ""))._replace(link_key=url.rpartition("/")[2])
        for draft in drafts
    ]
