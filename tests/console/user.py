"""Someone at the console, who presses keys and reads the screen."""

import asyncio
from contextlib import asynccontextmanager
from time import monotonic

from textual import events
from textual.keys import _character_to_key, key_to_character

from console.app import Console
from dispatch.core.desk import CONSOLE, Desk
from dispatch.day.views.read import read_plan
from dispatch.editing.listing import list_deliveries

DATE = "2026-08-30"
NARROW, WIDE = (80, 24), (200, 50)
PATIENCE_S = 60
_ROUNDS = 3  # a key starts a command, which calls a tool, after which the day is read again


@asynccontextmanager
async def at_the_console(desk, size=NARROW, *, serve=False):
    with Desk.open(desk.path, actor=CONSOLE, clock=desk.clock, result_chars=None) as own:
        app = Console(own, serve=serve)
        async with app.run_test(size=size, notifications=True) as pilot:
            user = User(app, pilot)
            await user.sees("Help")
            yield user


def stored(desk, delivery_id, date=DATE):
    found = list_deliveries(desk, date, query=delivery_id).deliveries
    return next((delivery for delivery in found if delivery.id == delivery_id), None)


def stops_of(desk, date=DATE):
    """Each vehicle's deliveries, in order."""
    routes = read_plan(desk, date).routes
    return {route.vehicle_id: [s.delivery_id for s in route.stops if s.delivery_id] for route in routes}


class User:
    def __init__(self, app, pilot):
        self.app, self.pilot = app, pilot

    @property
    def lines(self):
        return [strip.text for strip in self.app.screen._compositor.render_strips()]

    @property
    def screen(self):
        return "\n".join(self.lines)

    def line(self, text):
        return next(line for line in self.lines if text in line)

    async def until(self, condition, patience_s=PATIENCE_S):
        deadline = monotonic() + patience_s
        while not condition():
            assert self.app.is_running, self.app._exception
            assert monotonic() < deadline, self.screen
            await asyncio.sleep(0.02)

    async def sees(self, *texts):
        await self.until(lambda: all(map(self.screen.__contains__, texts)))

    async def no_longer_sees(self, text):
        await self.until(lambda: text not in self.screen)

    async def press(self, keys, *then_sees):
        for key in keys.split():
            await self._press(key)
        await self.sees(*then_sees)

    async def _press(self, key):
        """Pilot's own `press` sleeps until the process is idle, which takes several times as long."""
        character = key if len(key) == 1 else None
        name = _character_to_key(key) if character else key
        self.app.post_message(events.Key(name, character or key_to_character(name)))
        await self._settle()

    async def _settle(self):
        """Wait until the widgets, and the threads that read and write for them, have nothing queued."""
        for _ in range(_ROUNDS):
            await self.pilot.pause(0)
            for thread in (self.app.call, self.app.reader):
                await thread(lambda desk: None)

    async def type(self, text, *then_sees):
        """As one paste, which is many times quicker than key by key."""
        self.app.post_message(events.Paste(text))
        await self._settle()
        await self.sees(*then_sees)

    async def fill(self, **values):
        """Type into the open form's fields, by name."""
        form = self.app.screen.form
        for name, text in values.items():
            form.move_to([field.name for field in form.fields].index(name))
            if form.field.choices:
                for letter in text:
                    await self._press(letter)
            else:
                await (self.type(text) if text else self.press("backspace"))

    async def find(self, delivery_id):
        await self.press("ctrl+p", "Type a command")
        await self.type(delivery_id)
        await self.press("enter", f"▌ {delivery_id}")

    async def click(self, text, **how):
        await self.sees(text)
        y = self.lines.index(self.line(text))
        await self.pilot.click(offset=(self.lines[y].index(text), y), **how)
