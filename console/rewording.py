"""The tool layer tells a host which tool to call next. A dispatcher is told which key to press instead."""

import re

from console.keys import COMMANDS

_COMMANDS = {
    "dispatch_routes with left=false": "call_back",
    "pin_deliveries(pinned=false)": "lock",
    "commit_insertion or reassign_deliveries": "assign",
    "evaluate_insertion": "assign",
    "move_delivery": "move",
    "pin_deliveries": "pin",
    "plan_routes": "plan",
    "close_day": "close",
    "update_delivery_status": "set_status",
    "mark_vehicle_out_of_service": "out_of_service",
    "return_vehicle_to_service": "out_of_service",
    "save_deliveries": "new_delivery",
    "save_vehicles": "new_vehicle",
    "import_table": "import_table",
    "locate_deliveries": "locate",
    "set_location": "locate",
    "`routedesk map FILE.osm.pbf`": "build_map",
    "`routedesk map`": "build_map",
}
_PHRASES = {
    "save it with active=false": "edit it and set Available to no",
    "undo its close_day (see list_activity)": "undo its closing in Activity (7)",
    "locate_deliveries looks for them; set_location takes a map link": "Locate (l) offers places, "
    "and takes a map link",
    ", or do without it: `routedesk map --remove`": ", or stop using it there",
    "`routedesk map FILE --no-roads` indexes only the addresses": "The addresses can be loaded alone",
    "Look at their plan with get_plan": "Look at their plan",
    "Call find_remedies again": "Choose a remedy again",
    "Repeat with force=true to accept that": "It can be forced",
    "`save_rejected`": "Save bad rows (s)",
    "give a `date` for such rows": "give a date under Options (o)",
    "Name its `encoding`": "Save it as UTF-8 CSV, or as a workbook",
    "Leave `engine` out": "Set Engine to auto",
    "to_date": "date",
    "geocoder_url": "the geocoder in Settings (,)",
    "the osrm_url setting": "the road server in Settings (,)",
    "list_activity": "Activity (7)",
    "list_deliveries": "Deliveries (1)",
    "get_plan": "Routes (2)",
}
_KNOWN = "|".join(map(re.escape, sorted([*_COMMANDS, *_PHRASES], key=len, reverse=True)))
_HOST_WORDS = re.compile(rf"(?<![\w/])(?:{_KNOWN})(?![\w/])")
_CALL = re.compile(rf"\b([Cc])all (?=(?:{'|'.join(map(re.escape, _COMMANDS))}))")


def reworded(message: str) -> str:
    message = _CALL.sub(lambda call: "Use " if call[1] == "C" else "use ", message)
    return _HOST_WORDS.sub(lambda words: _PHRASES.get(words[0]) or _command(_COMMANDS[words[0]]), message)


def _command(name: str) -> str:
    return f"{COMMANDS[name].label} ({COMMANDS[name].key})"
