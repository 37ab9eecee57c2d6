"""Every command and pane of the console on a running day, from a key to the text that it draws."""

from pathlib import Path

from benchmarks.phones import ask, open_orders, report
from benchmarks.timing import files
from benchmarks.timing.setting import Setting, require
from benchmarks.timing.table import HOSTS_CHANGE, OWN_CHANGE
from benchmarks.timing.terminal import Terminal, opened
from console.keys import COMMANDS
from console.screen import TABS
from dispatch.core.desk import Desk
from dispatch.editing.deliveries import save_deliveries

_REPEATS = 3
_CURSOR = "▌"
_PANES = {
    "2": " routes",
    "3": "unassigned |Every ",
    "4": "depot",
    "5": "serve",
    "6": " vehicles",
    "7": "What",
    "8": "By vehicle",
    "9": "ocuments? ",
    "0": "Hosts seen lately",
    "1": "Search",
}
# The commands that are timed until their dialog is there, with some of its text.
_DIALOGS = {
    "new_delivery": "New delivery on",
    "edit_delivery": "Weight",
    "set_status": "Status: ",
    "locate": "Locate ",
    "sheets": "Route sheets of",
    "finish": "Done as planned",
    "learning": "Learned before",
    "standing_orders": "Standing orders \\(",
    "zones": "New zone",
    "settings": "Service minutes",
    "build_map": "Street map",
    "new_vehicle": "New vehicle",
    "new_depot": "New depot",
    "go_to_date": "Go to date",
}


class Dispatcher:
    """Presses keys once the console is at rest, and notes the commands that it has used."""

    def __init__(self, setting: Setting, terminal: Terminal) -> None:
        self.setting, self.terminal, self.used = setting, terminal, set[str]()

    def press(self, *keys: str) -> None:
        for key in keys:
            self.terminal.settle()
            self.terminal.press(key)

    def time(self, row: str, key: str, pattern: str) -> None:
        self.press(key)
        self.see(row, pattern)

    def see(self, row: str, pattern: str) -> None:
        with self.setting.timing(row):
            self.terminal.wait_for(pattern)

    def command(self, name: str, pattern: str, remark: str = "", then: str = "") -> None:
        """`then` is what shows once Enter has agreed to its dialog."""
        self.used.add(name)
        self.time(row := name.replace("_", " ") + f" ({remark})" * bool(remark), COMMANDS[name].key, pattern)
        if then:
            self.time(f"{row}, confirmed", "enter", then)

    def look(self, name: str, pattern: str, remark: str = "") -> None:
        self.command(name, pattern, remark)
        self.press("escape")

    def choose(self, order: str) -> None:
        self.press("escape", "/", order, "enter")


def time_console(setting: Setting) -> None:
    with setting.copy_of(setting.running) as database, Desk.open(database, actor="host") as desk:
        routes = sorted(open_orders(desk, setting.today).items(), key=lambda route: len(route[1]))
        with opened(files.without_a_desktop(database), database.parent) as terminal:
            user = Dispatcher(setting, terminal)
            user.see("first screen", "Customer and")
            _look_around(user)
            _at_a_door(user, desk, routes[-1][1][1])
            _road(user, desk, routes[-2][0], routes[-2][1][0])
            _office(user)
            _tomorrow(user, desk, database.parent)
            _closing(user)
    require("console commands", COMMANDS, user.used)
    require("panes", TABS, _PANES)


def _look_around(user: Dispatcher) -> None:
    user.terminal.wait_for("server ● running")
    for _ in range(_REPEATS):
        user.time("cursor down", "down", _CURSOR)
    user.time("to the end of the list", "end", _CURSOR)
    user.press("home", "/")
    user.time("a letter of a search", "j", r"[\d,]+ of [\d,]+")
    user.press("escape")
    for key, pattern in _PANES.items():
        user.time(f"the pane {TABS[key].TITLE}", key, pattern)
    user.press("4")
    user.time("pan the map", "right", "└─*┘")
    user.press("8", "right", "right")
    user.time("a year's figures", "right", "by month")
    user.press("1")
    for row, key, pattern in (("help", "?", "Help: "), ("find", ":", "Type a command")):
        user.time(row, key, pattern)
        user.press("escape")


def _at_a_door(user: Dispatcher, host: Desk, order: str) -> None:
    user.choose(order)
    for number in range(_REPEATS):
        user.terminal.settle()
        save_deliveries(host, [{"id": order, "notes": f"note {number}"}], user.setting.today)
        user.see(HOSTS_CHANGE, f"note {number}")
        user.time(OWN_CHANGE, COMMANDS["pin"].key, "stop \\d+" if number % 2 else "pinned to")
    for name, pattern in _DIALOGS.items():
        user.look(name, pattern)
    user.command("delay", "Minutes late", then="is delayed by")
    user.command("failed", "Failed: ", then=f"{order} failed")
    user.command("try_again", "New window", then="to be tried again")
    user.command("out_of_service", "Reason", then="Give them to the other")
    user.press("escape")
    user.command("undo_last", "Undid")
    user.command("delivered", f"{order} delivered")
    user.press("escape")


def _road(user: Dispatcher, desk: Desk, path: str, order: str) -> None:
    user.press("0")
    user.command("serve_pages", "pages are served")
    user.time("the pane Road", "P", "conflict")
    port = int(desk.settings.listen_on.rpartition(":")[2])
    assert ask(port, report(path, {"id": "timed", "kind": "delivered", "delivery_id": order}))
    user.see("a driver's report is shown", f"{order} delivered")
    for row, key, pattern in (
        ("save a proof", "s", "Copy the path"),
        ("open a proof", "o", "Copy the path"),
        ("find a proof", "/", "Open a proof"),
        ("copy a link", "c", "Copy a link"),
        ("revoke a link", "r", "Revoke a link"),
        ("export links", "e", "Copy the path"),
    ):
        user.time(row, key, pattern)
        user.press("escape")
    user.look("messages", "Set up messages")
    user.press("enter")
    user.time("settle a report", "enter", "Accepted")


def _office(user: Dispatcher) -> None:
    user.press("6")
    for name, pattern in (
        ("copy_vehicle", "New vehicle"),
        ("edit_vehicle", "Vehicle T"),
        ("vehicle_today", " only"),
    ):
        user.look(name, pattern)
    user.command("delete_vehicles", "has deliveries on|You can undo it")
    user.press("escape", "tab")
    user.look("edit_depot", "Depot HUB")
    user.command("delete_depot", "is the base of")
    user.press("1")
    user.command("export", "geojson", then="Copy the path")
    user.press("escape")
    user.command("locate_all", "✓ Located")
    user.command("clear_sample", "There is no sample data")
    user.command("backup", "Backed up")
    user.command("switch_theme", "Customer and")


def _tomorrow(user: Dispatcher, desk: Desk, folder: Path) -> None:
    day = user.setting.day(1)
    user.command("next_day", "plan with \\d+ standing order")
    user.command("import_table", "What the sheet holds")
    user.press("enter", str(day.write_csv(folder / "tomorrow.csv")))
    user.time("import table, the preview", "enter", "Read as")
    user.time("import table, confirmed", "enter", "✓ Imported")
    user.command("plan", "Search \\(seconds")
    user.press("down", "down", "300", "enter")
    user.terminal.wait_for("Stop and keep(?s:.*)\\d km")
    for key in ("down", "up") * _REPEATS:
        user.time("cursor down, while planning", key, _CURSOR)
    user.time("stop and keep the best", "S", "✓ Planned")
    user.command("day_remedies", "Serve more|No one change|There are none")
    user.choose(order := max(open_orders(desk, day.date).values(), key=len)[1])
    user.press("R")
    user.look("preview_sheet", "Save or print")
    for name in ("earlier", "later", "move"):
        user.look(name, f"Move {order}")
    user.press("1")
    user.look("move_to_another_day", f"Move {order} to another day")
    user.look("delete_deliveries", "You can undo it")
    user.command("unassign", "✓ Unassigned")
    user.command("assign", f"Where {order} fits", then="✓ Inserted")
    user.command("lock", "✓ Locked")
    user.command("dispatch", "✓ Dispatched")
    user.command("call_back", "✓ Freed")
    user.look("dispatch_all", "Dispatch all routes")
    user.command("compare", "Another van like")
    user.press(day.vehicles[0]["id"])
    user.time("compare, until it has begun", "enter", "plans made")
    user.terminal.press("X")
    user.see("cancel a job", "was cancelled")
    user.press("escape", "ctrl+a")
    user.command("pin", "✓ Pinned", "all")
    user.press("escape")


def _closing(user: Dispatcher) -> None:
    user.time("the pane Week", "J", "Week of")
    user.command("next_week", "Week of")
    user.command("previous_week", "Week of")
    user.press("1")
    user.command("previous_day", user.setting.today)
    user.press("ctrl+a")
    user.command("delivered", "more delivered", "all")
    user.press("escape")
    user.command("undo_last", "Undid", "of all")
    user.command("close", "Move them to")
    user.press("right", "right")  # chooses "carry", if it asks what became of routes that reported nothing
    user.time("close, confirmed", "enter", "✓ Closed")
