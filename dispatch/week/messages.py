"""What is said when orders go to another date, and when a date is closed."""

from dispatch.core.messages import Messages, Next

_MOVE = Next("move it", "move_delivery")


class Say(Messages):
    # moving
    NOT_OPEN = "{delivery_id} of {date} is {status}, so it cannot go to another date."
    GONE_ON = "{delivery_id} has gone on from {date} to {to_date}. Give that date."
    ONLY_LATER = "{delivery_id} is on the record of {date}, so it can only go to a later date."
    SAME_DATE = "They are on {date} already."
    DATE_IS_OVER = "{date} is over. Choose today or a later date."
    DATE_IS_CLOSED = "{date} is closed. Choose another date."
    SAMPLES_STAY = "Sample deliveries cannot go to {date}, which has real ones."
    STILL_ABOARD = "Still in {vehicles}, and to be brought back to the depot: {ids}."
    TO_PLACE = (
        "{date} is planned, and these are on no route there yet: {ids}.",
        Next("place them", "reassign_deliveries"),
    )
    NO_WORKING_DAY = "{date} is not one of the working days."
    OUTSIDE_THEIR_DAYS = "{date} is not among the days that these allow: {ids}."
    RENAMED = "Two orders of one date cannot share an id, so on {date} these have other ids: {names}."
    LEAVES_LATER_DATE = "{delivery_id} is delivered, so it is no longer due on {date}."

    # saving
    BOOKED_LATER = "{date} is closed, so these new orders are booked on {to_date}: {ids}."
    EDITED_THERE = "These have gone on to another date, and the edit applies there: {ids}."
    IS_ELSEWHERE = (
        "'{delivery_id}' is on {dates}, and a new order of that id needs an address or a location.",
        _MOVE,
    )
    IS_NOT_DUE = (
        "'{delivery_id}' is a standing order that has no order on {date}, and a new order of that id needs "
        "an address or a location.",
        Next("bring it from another date", "move_delivery"),
    )

    RESCHEDULED = "Booked on the first day that each allows: {ids}."
    ALSO_OPEN = (
        "These are new orders, although an open one for other days has the same id and door: {ids}.",
        Next("cancel one", "update_delivery_status", {"status": "cancelled"}),
    )
    ALREADY_OVERDUE = "The last day of these is over, so no plan will fetch them: {ids}.", _MOVE
    DATE_NOT_CHOSEN = "These stay where planning has them, since their date is not fixed: {ids}.", _MOVE
    FIXED_OUTSIDE = "These keep their date, which is fixed, although they no longer allow it: {ids}.", _MOVE

    # planning
    NO_DAY_TO_PLAN = (
        "There is no open working day from {first} to {last}.",
        Next("change the working days", "update_settings"),
    )
    PUT_OFF = "No room, and so put off to {date}, which they also allow: {ids}."
    NEW_DAYS = "On a route before, and now planned for another day: {ids}."
    REGULARS_MOVED = "These standing orders now have other days, from week to week: {ids}."
    WEEKS_KEPT = "A week that is under way, or that somebody counts on, keeps its days: {ids}."
    FITS_ANOTHER_DAY = "It fits on {day}."

    # closing
    WHAT_HAPPENED = (
        "Nothing was reported of {vehicles}, which went out with {orders}. Say whether those were delivered "
        "as planned, are to be carried, or are written off.",
        Next("count them as delivered", "close_day", {"leftovers": "done"}),
    )
    NEVER_REPORTED = "On a route but never reported, and so not counted as delivered: {ids}."
    REPORTS_UNSETTLED = (
        "Drivers' reports about these are not applied yet, so they may be done after all: {ids}."
    )
    ONLY_CASH = (
        "{date} is closed, so only the cash of a delivered order can be corrected, and nothing else of "
        "{delivery_id}.",
        Next("find its closing and undo it", "list_activity"),
    )
    SAME_CASH = "{delivery_id} is already recorded with that cash."
    REST_OWES = "{rest}, on {date}, now has {owed} to collect. Tell its driver, if its sheet is printed."
    REST_KEEPS_CASH = (
        "{rest}, on {date}, keeps its cash of {cash}, although {delivery_id} now leaves {owed} unpaid."
    )
    SAMPLES_NOT_CARRIED = "Sample deliveries are not carried to {date}, which has real ones."
