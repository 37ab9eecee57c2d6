"""The text of each message, in the language that is being spoken. Mail, SMS and exported links share it."""

from typing import NamedTuple

from data.messaging.log import Kind
from dispatch.core.language import _, local_day
from dispatch.core.settings import Settings
from dispatch.reporting.customer_view import CustomerView
from dispatch.reporting.customer_words import delay_sentence, in_words, next_step_sentence, visit_sentence


class Wording(NamedTuple):
    subject: str  # only a mail has one
    text: str


def customer_message(
    kind: Kind, view: CustomerView, url: str | None, settings: Settings, *, corrects: bool = False
) -> Wording:
    """Word a message about an order. One that `corrects` an earlier day or range says so."""
    order = view.delivery_id
    if kind == "failure":
        subject = _("We could not collect order {order}.", order=order)
        if not view.collection:
            subject = _("We could not deliver your order {order}.", order=order)
        sentences = [subject, visit_sentence(view), next_step_sentence(view), _expected(view)]
        if settings.office_phone:
            sentences.append(_("You can reach us on {phone}.", phone=settings.office_phone))
    elif kind == "delay" and view.delay:
        subject = _("Your order {order} is delayed.", order=order)
        sentences = [subject, delay_sentence(view), _expected(view) or _("We have no new time yet.")]
    elif kind == "on_its_way":
        subject = _("Your order {order} is on its way.", order=order)
        if view.collection:
            subject = _("The driver is on the way for your collection {order}.", order=order)
        sentences = [subject, delay_sentence(view), _expected(view)]
    else:  # the day, which is also how the end of a delay is told
        subject = _due(view._replace(between=None))
        sentences = [_due(view), _("This replaces our earlier message.") if corrects else ""]
    return _signed(settings, subject, sentences, url)


def retraction(view: CustomerView, url: str | None, settings: Settings) -> Wording:
    """Word the message that takes back one about a failed visit."""
    subject = _("Our message about a failed attempt for order {order} was a mistake.", order=view.delivery_id)
    now = visit_sentence(view) if view.stage == "delivered" else _expected(view)
    return _signed(settings, subject, [subject, now], url)


def driver_message(date: str, vehicle_id: str, url: str, settings: Settings) -> Wording:
    subject = _("Your route on {day}, with {vehicle}.", day=local_day(date), vehicle=vehicle_id)
    return _signed(settings, subject, [subject, _("This link is only for you: {url}", url=url)])


def trial_message(settings: Settings) -> Wording:
    subject = _("This is a test message.")
    return _signed(settings, subject, [subject])


def _signed(settings: Settings, subject: str, sentences: list[str], url: str | None = None) -> Wording:
    if url:  # it comes last, so that no full stop is taken for a part of it
        sentences = [*sentences, _("Follow it at {url}", url=url)]
    name = f"{settings.business_name}: " if settings.business_name else ""
    return Wording(name + subject.removesuffix("."), name + " ".join(filter(None, sentences)))


def _due(view: CustomerView) -> str:
    values = {"order": view.delivery_id, "day": local_day(view.date)}
    if not view.between:
        if view.collection:
            return _("Your collection {order} is due on {day}.", **values)
        return _("Your order {order} is due on {day}.", **values)
    values["start"], values["end"] = map(in_words, view.between)
    if view.collection:
        return _("Your collection {order} is due on {day} between {start} and {end}.", **values)
    return _("Your order {order} is due on {day} between {start} and {end}.", **values)


def _expected(view: CustomerView) -> str:
    if not view.between:
        return ""
    start, end = map(in_words, view.between)
    return _("Expect us between {start} and {end}.", start=start, end=end)
