"""What is said about standing orders."""

from dispatch.core.messages import Messages, Next

_CANCEL = Next("cancel one", "update_delivery_status", {"status": "cancelled"})


class Say(Messages):
    FIRST_VISITS = "Those that are not due every week begin in the week of these dates: {visits}."
    ADDED = "The date also gets {orders}, on no route yet.", Next("place them", "plan_routes")
    AWAITED = "Not listed: {orders}, which planning adds.", Next("add them", "plan_routes")
    NEVER_ADDED = "Not served and not carried, since planning never added them to {date}: {orders}."
    BROUGHT_ALREADY = "Not added to {date}, which has these standing orders already: {ids}."
    SECOND_ORDER = "These customers have a standing order and another order on {date}: {ids}.", _CANCEL
    CARRIED_BESIDE_STANDING = (
        "These customers also have a standing order on {date}, so they get both: {ids}.",
        _CANCEL,
    )
    ID_TAKEN = "Other orders of {date} keep their ids, so these standing orders have new ones: {ids}."
    LEFT_AS_THEY_ARE = "Left as they are on {date}, having been changed or loaded for that date: {ids}."
    FOLLOWED = "On {date}: {changes}."
    TO_PLACE = "New on {date}, and on no route yet: {ids}.", Next("place them", "plan_routes")
    NOT_LOCATED = "No location yet for {ids}. One that is chosen on any date holds for the later ones."
