"""How much the product takes. Past a limit it refuses at once, and names the limit."""

from dispatch.core.errors import DispatchError

PLAN_DELIVERIES = 15_000
PLAN_VEHICLES = 1_000
PERIOD_DAYS = 28
PERIOD_ROUTES = 3_000  # the vehicles at work, summed over its days
PERIOD_ORDER_DAYS = 150_000  # the days on which its orders may go, summed over the orders
PERIOD_VISITS = 30_000  # the same, with an order counted once if nothing about it differs from day to day
SAVED_RECORDS = 500_000
IMPORT_BYTES = 50_000_000
DOCUMENT_BYTES = 10_000_000
MESSAGE_BYTES = 16_000_000
LINKED_BYTES = MESSAGE_BYTES * 3 // 4  # of a file that a host reads, in Base64
RESULT_CHARS = 20_000
ANSWER_S = 45  # what a host's call aims at, so as to take under 50 s: hosts give up after about a minute


def check_count(count: int, limit: int, what: str) -> None:
    """`what` is a plural, such as "deliveries in one plan"."""
    if count > limit:
        raise DispatchError(f"The limit is {limit:,} {what}, and this has {count:,}. Split it into parts.")


def check_size(size: int, limit: int, what: str) -> None:
    """`what` begins the sentence, such as "The file orders.csv"."""
    if size > limit:
        raise DispatchError(
            f"{what} has {size / 1e6:,.1f} MB, and the limit is {limit / 1e6:g} MB. Split it into parts."
        )
