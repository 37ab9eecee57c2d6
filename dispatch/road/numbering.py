"""A stop's number on the driver's page, which is the one on their paper."""

from collections import defaultdict
from dataclasses import replace

from data.sheets import printed
from dispatch.desk import Desk
from dispatch.sheets.model import Sheet


def numbered_as_printed(desk: Desk, sheet: Sheet) -> Sheet:
    """Positions shift when a break moves or a stop is done out of turn, but the load was marked by the paper.

    A route with a stop that the paper lacks keeps its own positions.
    """
    on_paper: dict[str, list[int]] = defaultdict(list)
    for line in printed(desk.db, str(sheet.date), [sheet.vehicle_id]).get(sheet.vehicle_id, ()):
        on_paper[line.subject].append(line.position)
    numbers = {}
    for line in sheet.instructions:
        if not on_paper[line.subject]:
            return sheet
        numbers[line.position] = on_paper[line.subject].pop(0)
    lines = (replace(each, printed_as=numbers.get(each.position)) for each in sheet.lines)
    return replace(sheet, lines=tuple(lines))
