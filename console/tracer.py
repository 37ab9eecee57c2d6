"""The streets of the map's routes, found beside the screen once a map is in view."""

import asyncio
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING

import numpy as np

from console.widgets.braille import Points
from console.widgets.scene import Scene, sides
from dispatch.core.desk import Desk
from dispatch.day.views.route_view import Course

if TYPE_CHECKING:
    from dispatch.drawing.tracing import Trace

_LEAST_REACH_KM = 5
_TOLERANCE_KM = 0.005
_MOST_ROAD_POINTS = 20_000


@dataclass(frozen=True)
class _Found:
    """What was found for the last scene, of which the next will share most. All is in lat and lon."""

    source: object = None
    lines: Mapping[Course, "tuple[Trace, Points]"] = field(default_factory=dict)
    roads: Points = field(default_factory=lambda: sides([]))
    credit: str = ""
    remark: str = ""

    def drawn_in(self, scene: Scene) -> Scene:
        if not self.source:
            return scene
        lines = [
            scene.plane.flat(self.lines[course][1]) if course in self.lines else line
            for course, line in zip(scene.courses, scene.lines, strict=True)
        ]
        roads = scene.plane.flat(self.roads).reshape(-1, 2, 2)
        return replace(scene, lines=lines, roads=roads, credit=self.credit, remark=self.remark)


class Tracer:
    def __init__(self, database: Path) -> None:
        self._database = database
        self._found = _Found()
        self._scenes: tuple[Scene, Scene] | None = None  # as laid out, and with its streets
        self._wanted: Scene | None = None
        self._searching = asyncio.Lock()

    def with_streets(self, scene: Scene) -> Scene:
        """Those that are known so far. It never waits."""
        if not self._scenes or self._scenes[0] is not scene:
            self._scenes = scene, self._found.drawn_in(scene)
        return self._scenes[1]

    def is_due(self, scene: Scene) -> bool:
        return scene is not self._wanted

    async def trace(self, scene: Scene, redraw: Callable[[], None]) -> None:
        """One search at a time, and only for the latest scene, so that no work piles up at a slow server."""
        if not self.is_due(scene):
            return
        self._wanted, cancelled = scene, Event()
        async with self._searching:
            if scene is not self._wanted:
                return
            before = self._found
            try:
                self._found = await asyncio.to_thread(self._find, scene, cancelled)
            finally:
                cancelled.set()
        if before.source or self._found.source:
            self._scenes = None
            redraw()

    def _find(self, scene: Scene, cancelled: Event) -> _Found:
        def check_cancelled() -> None:
            if cancelled.is_set():
                raise asyncio.CancelledError

        with Desk.open(self._database, check_cancelled=check_cancelled) as desk:
            return _find_streets(desk, scene, self._found)


def _find_streets(desk: Desk, scene: Scene, before: _Found) -> _Found:
    from dispatch.places.map_files import road_sources

    if not any(source := road_sources(desk)):
        return _Found()
    from dispatch.drawing.tracing import CREDIT, trace
    from dispatch.places.backdrop import backdrop_of

    known = before.lines if before.source == source else {}
    lines = {each: known[each] for each in scene.courses if each in known and not known[each][0].gaps}
    wanted = [course for course in scene.courses if course not in lines and len(course.points) > 1]
    tracing = trace(desk, wanted)
    lines |= {course: (own, own.line) for course, own in zip(wanted, tracing.traces, strict=True)}
    roads = sides([])
    if backdrop := backdrop_of(desk):
        corners = scene.middle + np.array([[-2], [2]]) * max(scene.span.max(), _LEAST_REACH_KM)
        classes = backdrop.roads_in(scene.plane, corners, _TOLERANCE_KM, _MOST_ROAD_POINTS)
        roads = scene.plane.degrees(sides([line for each in classes for line in each]))
    credited = len(roads) > 0 or any(own.streets for own, _ in lines.values())
    remark = "Straight lines: the roads gave no answer" if tracing.failure else ""
    return _Found(source, lines, roads, CREDIT * credited, remark)
