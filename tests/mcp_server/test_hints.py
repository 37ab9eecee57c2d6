"""On a day that uses every tool, each does as its hints and its dry run say."""

import json
import re
from contextlib import suppress

from benchmarks.days import make_day
from benchmarks.timing.tour import tour
from dispatch.core.catalog import call, catalog
from dispatch.core.errors import DispatchError
from dispatch.files.folders import inbox_folder

DEED = re.compile(r"(Added|Changed|Removed|Moved|Renamed|Now|No longer)\b")


def texts(value, key):
    """Wherever a result has them under that key."""
    if isinstance(value, dict):
        own = value.get(key, [])
        yield from [own] if isinstance(own, str) else own
        value = [inner for name, inner in value.items() if name != "undid"]
    for inner in value if isinstance(value, list) else ():
        yield from texts(inner, key)


def test_readers_dry_runs_and_idempotent_repeats_change_nothing(host_desk):
    tools, day = catalog(), make_day(70, "2026-08-30")

    def run(tool, arguments):
        return json.loads(call(host_desk, tool, arguments).model_dump_json(exclude_none=True))

    def changing_nothing(tool, arguments):
        before = run("list_activity", {})["total"]
        result = run(tool, arguments)
        assert run("list_activity", {})["total"] == before, tool
        return result

    def checked(tool, variant="", /, **arguments):
        if not tools[tool].writes:
            return changing_nothing(tool, arguments)
        if "dry_run" in tools[tool].arguments.model_fields:
            trial = changing_nothing(tool, arguments | {"dry_run": True})
            assert all("would " in each.lower() for each in texts(trial, "summary")), trial
            assert not list(filter(DEED.match, texts(trial, "notes"))), tool
        result = run(tool, arguments)
        if tools[tool].idempotent:
            with suppress(DispatchError):
                changing_nothing(tool, arguments)
        return result

    inbox_folder(host_desk).mkdir()
    day.write_csv(inbox_folder(host_desk) / "day.csv")
    tour(checked, day, "day.csv", engine="savings", time_limit_s=0.2)
