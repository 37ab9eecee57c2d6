"""Removing the sample data, so that it never mixes with real work."""

from collections.abc import Collection

from pydantic import Field

from data.day.usage import dates_using_depot, dates_using_vehicle
from data.records.fleet import (
    all_depots,
    all_vehicles,
    delete_depots,
    delete_vehicles,
    put_depots,
    put_vehicles,
)
from data.records.sample import delete_sample_documents, sample_dates
from dispatch.core.arguments import Result
from dispatch.core.dates import touch_open_dates
from dispatch.core.desk import Desk
from dispatch.core.errors import some
from dispatch.core.messages import Message
from dispatch.core.tools import tool
from dispatch.core.wording import counted, did
from dispatch.day.following import remove_sample_day


class Removed(Result):
    summary: str
    dry_run: bool
    deliveries: int = 0
    vehicles: int = 0
    depots: int = 0
    zones: int | None = None
    documents: int = 0
    standing_orders: int | None = None
    notes: list[Message] = Field(default_factory=list)


@tool("Clear the sample data", writes=True, idempotent=True, open_world=True)
def clear_sample_data(desk: Desk, dry_run: bool = False) -> Removed:
    """Remove the made-up sample data. What the user has edited, or their own records use, stays."""
    with desk.write(dry_run=dry_run) as change:
        removed = remove_sample(desk) or Removed(summary="There is no sample data", dry_run=dry_run)
        change.summary = removed.summary
        return removed


def remove_sample(desk: Desk, keep_depots: Collection[str] = ()) -> Removed | None:
    """None if there was no sample. `keep_depots` are those to which rows about to be saved refer."""
    with desk.write() as change:
        db = desk.db
        deliveries = sum(remove_sample_day(desk, date) for date in sample_dates(db))

        vehicles = [row for row in all_vehicles(db).values() if row.sample]
        kept_vehicles = [row._replace(sample=False) for row in vehicles if dates_using_vehicle(db, row.id)]
        put_vehicles(db, kept_vehicles)
        delete_vehicles(db, {row.id for row in vehicles} - {row.id for row in kept_vehicles})

        used = {row.depot_id for row in all_vehicles(db).values()} | set(keep_depots)
        depots = [row for row in all_depots(db).values() if row.sample]
        kept_depots = [
            row._replace(sample=False) for row in depots if row.id in used or dates_using_depot(db, row.id)
        ]
        put_depots(db, kept_depots)
        delete_depots(db, {row.id for row in depots} - {row.id for row in kept_depots})

        counts = {
            "delivery": deliveries,
            "vehicle": len(vehicles) - len(kept_vehicles),
            "depot": len(depots) - len(kept_depots),
            "document": delete_sample_documents(db),
        }
        kept = [row.id for row in kept_vehicles] + [row.id for row in kept_depots]
        if not kept and not any(counts.values()):
            return None
        if vehicles:
            touch_open_dates(desk)
        gone = ", ".join(counted(number, kind) for kind, number in counts.items() if number)
        verb = did("remove", change.dry_run)
        change.summary = f"{verb} the sample data: {gone or 'nothing was unused'}"
        if kept:
            change.summary += f"; kept {some(kept)}, which your own records use"
        return Removed(
            summary=change.summary,
            dry_run=change.dry_run,
            deliveries=deliveries,
            vehicles=counts["vehicle"],
            depots=counts["depot"],
            documents=counts["document"],
        )
