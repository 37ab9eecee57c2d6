"""A stop's number on the driver's page, which is the one on their paper."""

from collections import defaultdict
from dataclasses import replace

from data.day.sheets import printed
from dispatch.core.desk import Desk
from dispatch.sheets.model import Sheet


def numbered_as_printed(desk: Desk, sheet: Sheet) -> Sheet:
    """Positions shift when a break moves or a stop is done out of turn, but the load was marked by the paper.

    A route with a stop that the paper lacks keeps its own positions, unless that is only its break.
    """
    on_paper: dict[str, list[int]] = defaultdict(list)
    for line in printed(desk.db, str(sheet.date), [sheet.vehicle_id]).get(sheet.vehicle_id, ()):
        on_paper[line.subject].append(line.position)
    numbers = {}
    for line in sheet.instructions:
        if on_paper[line.subject]:
            numbers[line.position] = str(on_paper[line.subject].pop(0))
        elif line.subject == "break":
            numbers[line.position] = "B"
        else:
            return sheet
    lines = (replace(each, printed_as=numbers.get(each.visit.position)) for each in sheet.lines)
    return replace(sheet, lines=tuple(lines))
