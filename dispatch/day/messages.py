"""What the day's tools say when they refuse, or remark on something, and what can be done about it."""

from dispatch.core.messages import Message, Messages, Next

_PLAN = Next("plan it", "plan_routes")
_UNDO = Next("revert a slip", "undo")
_CALL_BACK = Next("free a route that has not really left", "dispatch_routes", {"left": False})
_REPORT = Next("report finished stops", "update_delivery_status")
_TAKE_BACK = Next("take back a wrong report", "update_delivery_status", {"status": "assigned"})
_ASK_AGAIN = Next("see what would serve it now", "find_remedies")
_ONLY_FORCEABLE = "Only rules about times and the order of stops can be overridden."


class Say(Messages):
    # the date
    CLOSED = "{date} is closed.", Next("find its closing and undo it", "list_activity")
    NO_ROUTES = "{date} has no routes.", _PLAN
    NO_PLAN = "There is no route '{route_id}': {date} has no plan.", _PLAN
    BAD_ROUTE_ID = (
        "There is no route '{route_id}'. A route's id is a date and a vehicle, such as 2026-08-30-V1.",
        Next("list them", "get_plan"),
    )
    NO_DELIVERIES = "{date} has no deliveries.", Next("add some", "import_table")
    OTHER_DISTANCES = (
        "{date} was planned with the distance source {planned}, but here it is {here}. Use the same map or "
        "road server, or plan the day again.",
        _PLAN,
    )
    TIMED_ON_ROADS = "Every route was timed again on roads ({source})."

    # planning
    PLANNED_MEANWHILE = (
        "Someone else planned {date} meanwhile, so nothing was stored.",
        Next("look at their plan", "get_plan"),
    )
    CHANGED_MEANWHILE = "The day changed during the search. Those changes are part of this plan."
    NO_ENGINE = "{cause}", Next("plan all the same", "plan_routes", {"engine": "auto"})
    SEARCHING = "Searching: {km:.1f} km, {unassigned} unassigned"
    DROPPED = "On a route before, and now unassigned: {ids}."
    UNKNOWN_WEIGHTS = "{weights} unknown, {treatment}."
    DEFAULT_RATES = (
        "The cost of {cost:.2f} rests on default rates: {rates}.",
        Next("give your own", "update_settings"),
    )
    ASSUMED_RELOAD = (
        "No loading time is given for {depots}, so each reload there counts as {minutes:g} min.",
        Next("give your own", "save_depots"),
    )
    MISSING_CAPACITY = (
        "No capacity in {dimension} is given for {vehicles}, so orders with {dimension} are kept off {them}.",
        Next("give one", "save_vehicles"),
    )
    PLANNED_WITHOUT = (
        "Out of service on {date}, and so not used: {vehicles}.",
        Next("put one back", "return_vehicle_to_service"),
    )
    SAMPLE_VEHICLES = "This plan uses sample vehicles.", Next("add your own", "save_vehicles")
    PLANNING_SERVES_MORE = (
        "This leaves {left_out} unassigned. Planning again, which may move stops, leaves {fewer}.",
        _PLAN,
    )

    # what-ifs and hand edits
    OUT_OF_SERVICE = (
        "{vehicle_id} is out of service on {date}.",
        Next("put it back", "return_vehicle_to_service"),
    )
    NOT_ON_THE_ROTA = (
        "{vehicle_id} does not work on the weekday of {date}.",
        Next("make it available for that date", "save_vehicles"),
    )
    LOCKED = "Route {route_id} is locked.", Next("unlock it", "pin_deliveries", {"pinned": False})
    ABOARD = (
        "{delivery_id} is aboard {vehicle_id}, which has left, so it stays on that route unless it fails "
        "or is cancelled.",
        _CALL_BACK,
    )
    PINNED = "{delivery_id} is pinned to {vehicle_id}.", Next("change that", "pin_deliveries")
    BEING_DRIVEN_TO = "{vehicle_id} is driving to {delivery_id} now.", Next("redirect it", "move_delivery")
    NO_TAKER = "Give the route or the vehicle that is to take it.", Next("list them", "evaluate_insertion")
    DOES_NOT_FIT = (
        "{delivery_id} does not fit there: {violations}.",
        Next("list the places that work", "evaluate_insertion"),
    )
    SLOTS_UNPRICED = "To answer in time, no slots were sought from {date} on."
    UNPLANNED_COUNTED = "This counts {deliveries} not yet on a route."
    UNPLANNED_DISPLACED = (
        "It does not fit beside the {deliveries} not yet on a route, so another may be left out."
    )
    CAN_BE_FORCED = "Not moved: {violations}.", Next("accept that", "move_delivery", {"force": True})
    CANNOT_BE_FORCED = "Not moved: {violations}. " + _ONLY_FORCEABLE
    WOULD_BE_REFUSED = "This move would be refused. " + _ONLY_FORCEABLE
    WOULD_NEED_FORCE = (
        "This move would be refused.",
        Next("accept what it breaks", "move_delivery", {"force": True}),
    )
    NO_PLACE_FOR_PINNED = (
        "Now unassigned, for lack of a place on {vehicle_id}: {ids}.",
        Next("try to make room", "plan_routes"),
    )
    LEFT_IN_PLACE = "Not moved, since they are aboard, next, forced or on a locked route: {ids}."
    REMEDY_FAILS = "That does not serve {delivery_id}: {violations}.", _ASK_AGAIN
    CREW_HAS_LEFT = "{vehicle_id} has left, so nobody can join its crew.", _CALL_BACK
    CANNOT_BE_SPLIT = "{delivery_id} cannot be split, since a vehicle has set out with it or been there."
    PARTS_LEFT_OUT = "No vehicle has a place for these parts yet: {ids}.", _ASK_AGAIN
    NOT_ON_THAT_ROUTE = "{delivery_id} is not on the route of {vehicle_id}.", _ASK_AGAIN
    NO_ROOM_FOR_THE_REST = "{vehicle_id} has no place for {ids}."
    LOST_LOCATION = "Now unassigned, having no location: {ids}."
    AT_ANOTHER_DEPOT = (
        "Now unassigned, being at a depot where their vehicle does not load: {ids}.",
        Next("put them on a route", "reassign_deliveries"),
    )
    TAKE_BACK_SHEET = "Take back the sheet of {vehicles}: there is no route any more."

    # reports
    LEFT_BY_SHEET = (
        "Counted as left, since the sheet was issued and the departure has passed: {vehicles}.",
        _CALL_BACK,
    )
    PRESUMED_ON_PLAN = "No word from {vehicles}, so the stops that were due count as made on plan.", _REPORT
    OVERDUE = "No word from {vehicles}, so ETAs may be out of date.", _REPORT
    HAS_LEFT = "{vehicle_id} {evidence}, so it has left.", _TAKE_BACK
    OVERTAKEN = (
        "Not reported, though a later stop was, so counted as made on the way: {ids}.",
        _REPORT,
    )
    DATE_TO_COME = "{date} is still to come, so nothing on it can have been done yet."
    REHEARSED = "{date} is still to come, so this can only be a rehearsal.", _UNDO
    CARRIED = "{delivery_id} cannot become {status}: it was carried to {date}. Give that date."
    CARRIED_FROM_THE_ROAD = (
        "{delivery_id} cannot become {status}: it has gone on to {date}.",
        Next("bring it back first", "move_delivery"),
    )
    ALREADY = (
        "{delivery_id} cannot become {status}: it is already {now}.",
        Next("give it another time or note", "update_delivery_status"),
    )
    PENDING_FIRST = (
        "{delivery_id} cannot become {status}: it is already {now}.",
        Next("try it after all", "update_delivery_status", {"status": "pending"}),
    )
    ON_NO_ROUTE = (
        "{delivery_id} cannot become {status}: it is on no route.",
        Next("place it first", "commit_insertion"),
    )
    VEHICLE_HAS_LEFT = "{delivery_id} cannot become {status}: its vehicle has left.", _CALL_BACK
    WRONG_CLOCK = (
        "{time} is hours before the shift of {vehicle_id} ({shift}). Use the 24-hour clock, and HH:MM+1 "
        "for the next day."
    )
    IN_THE_FUTURE = "{time} is in the future: it is {now} now."
    ARRIVED_AFTER = (
        "{delivery_id} cannot have been reached at {arrived}, after it was finished at {finished}."
    )
    BEFORE_ITS_PICKUP = "{delivery_id} cannot have been {status} at {time}, before its pickup at {pickup}."
    FAILED_AT_PICKUP = (
        "Taken to have failed at the pickup, since none was reported: {delivery_id}.",
        _TAKE_BACK,
    )
    BEFORE_THE_SHIFT = (
        "{time} is before the shift of {vehicle_id} starts at {start}, so its route now begins then.",
        Next("give the right time", "update_delivery_status"),
    )
    RODE_TOO_LONG = "{delivery_id} rode {minutes} min longer than the {limit:g} min that it may ride."
    LOAD_LATER = (
        "{vehicle_id} counts as leaving at {departure}, as planned. Do not load {ids} before {loading}, "
        "or the ride may be too long.",
        _CALL_BACK,
    )
    NOTHING_TAKEN = "Everything of {delivery_id} was returned, so it counts as failed."
    OTHER_CASH = "{delivery_id}: {received} was received, and {due} was due."
    WHOLE_CASH_ASSUMED = (
        "A part of {delivery_id} was not taken, and its whole {due} is assumed to be paid.",
        Next("give the cash received", "update_delivery_status"),
    )
    TIMES_IMPOSSIBLE = (
        "No vehicle could have been at these stops so soon after each other, so their times are assumed from "
        "the plan: {ids}. Report them again with their true times, if you know those."
    )
    TIMES_ASSUMED = "Times assumed from the plan, and so not counted as on time or late: {ids}."
    WAITS = "{delivery_id} waits {where}.", Next("put it on a route", "reassign_deliveries")
    STARTS_LATER = "{vehicle_id} has not left, so its shift on this date now starts at {start}."
    STARTS_TOO_LATE = (
        "{vehicle_id} would start after its shift ends.",
        Next("do without it", "mark_vehicle_out_of_service"),
    )

    # breakdowns
    TO_REASSIGN = "{vehicle_id} is out of service. To reassign: {ids}."
    UNPINNED = "No longer pinned to {vehicle_id}: {ids}."
    STILL_ABOARD = (
        "Due before now but not reported, so taken to be still in {vehicle_id}: {ids}. If the driver has "
        "made any of them, undo this, report them, and repeat it."
    )
    TAKEN_TO_STAND = (
        "{vehicle_id} is taken to stand at {place}, where it was last known to be.",
        Next("give its true place as lat and lon", "mark_vehicle_out_of_service"),
    )
    HANDOVER_OFF = "The handover to {rescuers} is called off: {vehicle_id} still has the parcels."


class Would(Messages):
    """How a dry run words the notes that tell of a deed."""

    TIMED_ON_ROADS = "Every route would be timed again on roads ({source})."
    DROPPED = "On a route now, and would be unassigned: {ids}."
    NO_PLACE_FOR_PINNED = "Would be unassigned, for lack of a place on {vehicle_id}: {ids}."
    LOST_LOCATION = "Would be unassigned, having no location: {ids}."
    AT_ANOTHER_DEPOT = "Would be unassigned, being at a depot where their vehicle does not load: {ids}."
    TAKE_BACK_SHEET = "The sheet of {vehicles} would have to be taken back: there would be no route."
    BEFORE_THE_SHIFT = (
        "{time} is before the shift of {vehicle_id} starts at {start}, so its route would begin then."
    )
    WAITS = "{delivery_id} would wait {where}."
    STARTS_LATER = "{vehicle_id} has not left, so its shift on this date would start at {start}."
    TO_REASSIGN = "{vehicle_id} would be out of service. To reassign: {ids}."
    UNPINNED = "Would no longer be pinned to {vehicle_id}: {ids}."
    HANDOVER_OFF = "The handover to {rescuers} would be called off: {vehicle_id} still has the parcels."


def in_dry_run(note: Message) -> Message:
    wording = Would.__members__.get((note.code or "").upper())
    return wording(**note.values) if wording else note
