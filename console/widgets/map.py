"""The map: routes in braille, with zoom and pan."""

from typing import ClassVar

import numpy as np
from numpy.typing import NDArray
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from console.themes import FAINT, MUTED, STRONG, WARN
from console.widgets.braille import Canvas, Points
from console.widgets.scene import MARKS, TONES, Scene, sides
from console.widgets.text import printable, segments
from dispatch.places.plane import round_length

_MARGIN_DOTS = np.array([6, 8])
_ZOOM = 1.5
_LEAST_SPAN_KM = 0.5
_MOST_LABELS = 12


class Map(Widget, can_focus=True):
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(
            "plus,equals_sign", "zoom(1)", "Zoom in", tooltip="Look closer, at the selection if there is one."
        ),
        Binding("minus", "zoom(-1)", "Out", tooltip="Look from further away."),
        Binding("home", "fit", "Fit", tooltip="Show the whole day."),
        Binding("up", "pan(0, -1)", show=False),
        Binding("down", "pan(0, 1)", show=False),
        Binding(
            "left", "pan(-1, 0)", "Pan", show=False, tooltip="The arrow keys move the map, as does dragging."
        ),
        Binding("right", "pan(1, 0)", show=False),
    ]

    class Picked(Message):
        def __init__(self, delivery_id: str) -> None:
            super().__init__()
            self.delivery_id = delivery_id

    def __init__(self) -> None:
        super().__init__()
        self.scene: Scene | None = None
        self.vehicle_id: str | None = None
        self.delivery_id: str | None = None
        self.zoom = 1.0
        self.shift = np.zeros(2)
        """From the middle of the scene to the middle of the view, in km."""
        self._rows: list[Strip] | None = None
        self._dragged = False

    def show(self, scene: Scene, vehicle_id: str | None, delivery_id: str | None) -> None:
        """With a vehicle, its route stands out from the others."""
        if scene is not self.scene or (vehicle_id, delivery_id) != (self.vehicle_id, self.delivery_id):
            self.scene, self.vehicle_id, self.delivery_id = scene, vehicle_id, delivery_id
            if (at := self._selected()) is not None and not self._in_view(at):
                self.shift = at - scene.middle
            self._redraw()

    def close_in(self) -> None:
        """On a day so large that one route would be a speck, show just the selected one."""
        scene = self.scene
        if scene and len(scene.vehicles) > _MOST_LABELS and self.vehicle_id in scene.vehicles:
            low, high = scene.line_bounds[scene.vehicles.index(self.vehicle_id)]
            self.zoom = max(self._fitting(high - low) / self._fitting(scene.span) / 1.2, 1)
            self.shift = (low + high) / 2 - scene.middle
        else:
            self.zoom, self.shift = 1, np.zeros(2)
        self._redraw()

    def _redraw(self) -> None:
        self._rows = None
        self.refresh()

    def on_mount(self) -> None:
        self.app.theme_changed_signal.subscribe(self, lambda _: self.call_after_refresh(self._redraw))

    def on_resize(self) -> None:
        self._redraw()

    @property
    def _dots(self) -> Points:
        return np.array([self.size.width * 2.0, self.size.height * 4.0])

    @property
    def _dots_per_km(self) -> float:
        return self._fitting(self.scene.span if self.scene else np.zeros(2)) * self.zoom

    def _fitting(self, span: Points) -> float:
        """The dots to a km at which so many km just fit."""
        return float((np.maximum(self._dots - _MARGIN_DOTS, 1) / np.maximum(span, _LEAST_SPAN_KM)).min())

    def _project(self, points: Points) -> Points:
        middle = self.scene.middle if self.scene else 0
        return (points - middle - self.shift) * self._dots_per_km + self._dots / 2

    def _in_view(self, point: Points) -> bool:
        at = self._project(point)
        return (self.zoom == 1 and not self.shift.any()) or bool(((at >= 0) & (at < self._dots)).all())

    def _selected(self) -> Points | None:
        return next(iter(self.scene.points_of(self.delivery_id)), None) if self.scene else None

    def action_zoom(self, steps: int) -> None:
        at = self._selected()
        followed = steps > 0 and at is not None and self._in_view(at)
        self.zoom = min(max(self.zoom * _ZOOM**steps, 1), 5000)
        if self.zoom == 1:
            self.shift = np.zeros(2)
        elif followed and self.scene and at is not None:
            self.shift = at - self.scene.middle
        self._redraw()

    def action_pan(self, across: int, down: int) -> None:
        self._move(np.array([across, down]) * self._dots / 6)

    def action_fit(self) -> None:
        self.zoom, self.shift = 1, np.zeros(2)
        self._redraw()

    def _move(self, dots: Points) -> None:
        self.shift = self.shift + dots / self._dots_per_km
        self._redraw()

    def _under(self, event: events.MouseEvent) -> Points:
        x, y = event.get_content_offset_capture(self)
        return np.array([x * 2 + 1.0, y * 4 + 2.0])

    def _zoom_at(self, event: events.MouseEvent, factor: float) -> None:
        factor = min(max(self.zoom * factor, 1), 5000) / self.zoom
        self._move((self._under(event) - self._dots / 2) * (1 - 1 / factor))
        self.zoom *= factor

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self._zoom_at(event, _ZOOM)

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self._zoom_at(event, 1 / _ZOOM)

    def on_mouse_down(self) -> None:
        self._dragged = False

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if event.button and (event.delta_x or event.delta_y):
            self._dragged = True
            self._move(np.array([-2.0 * event.delta_x, -4.0 * event.delta_y]))

    def on_click(self, event: events.Click) -> None:
        if self.scene and self.scene.ids and not self._dragged:
            away = np.linalg.norm(self._project(self.scene.stops) - self._under(event), axis=1)
            if away.min() < 8:
                self.post_message(self.Picked(self.scene.ids[away.argmin()]))

    def render_lines(self, crop: Region) -> list[Strip]:
        if self._rows is None and self.scene and self.size.area:
            style = self.rich_style
            self._rows = [
                Strip(segments(self, list(row), style)) for row in self._draw(self.scene).rows(TONES)
            ]
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        return (
            self._rows[y]
            if self._rows and y < len(self._rows)
            else Strip.blank(self.size.width, self.rich_style)
        )

    def _draw(self, scene: Scene) -> Canvas:
        canvas = Canvas(*self.size)
        if not scene.ids:
            message = "No delivery of this day has a location."
            canvas.write(self._dots / 2 - [len(message), 0], message, TONES.index(MUTED))
            return canvas
        chosen = scene.vehicles.index(self.vehicle_id) if self.vehicle_id in scene.vehicles else None
        stops = self._project(scene.stops)
        crowded = ((stops >= 0) & (stops < self._dots)).all(axis=1).sum() > self.size.area / 6
        corners = self._project(scene.line_bounds)
        in_view = np.flatnonzero(((corners[:, 1] >= 0) & (corners[:, 0] < self._dots)).all(axis=1)).tolist()
        self._draw_sides(canvas, scene.roads, TONES.index(FAINT))
        self._draw_sides(canvas, scene.borders, TONES.index(MUTED))
        if not crowded and chosen is not None:
            others = sides([scene.lines[route] for route in in_view])
            self._draw_sides(canvas, others, TONES.index(MUTED if len(scene.roads) else FAINT))
        near = np.full(len(stops), chosen is None) | (scene.stop_routes == chosen)
        if crowded:  # a mark for each stop would fill every cell
            tones = scene.stop_tones if chosen is None else np.full(len(stops), TONES.index(FAINT))
            canvas.lines(stops, stops, tones)
        if not crowded or chosen is not None:
            lit = in_view if chosen is None else [chosen]
            lines = [scene.lines[route] for route in lit]
            self._draw_sides(
                canvas, sides(lines), scene.route_tones[lit].repeat([len(line) - 1 for line in lines])
            )
        for number, mark in enumerate(MARKS):
            shown = scene.marks == number
            if crowded and mark in "•✓↑":
                shown &= near & (chosen is not None)
            canvas.marks(stops[shown], mark, scene.stop_tones[shown])
        self._label(canvas, scene, chosen)
        self._write_margins(canvas, scene)
        return canvas

    def _draw_sides(self, canvas: Canvas, pieces: Points, tones: NDArray[np.int_] | int) -> None:
        ends = self._project(pieces)
        canvas.lines(ends[:, 0], ends[:, 1], np.broadcast_to(tones, len(ends)))

    def _label(self, canvas: Canvas, scene: Scene, chosen: int | None) -> None:
        strong = TONES.index(STRONG)
        every = range(len(scene.vehicles)) if len(scene.vehicles) <= _MOST_LABELS else ()
        for route in every if chosen is None else [chosen]:
            at = self._project(scene.far_end(route))
            canvas.label(at, printable(scene.vehicles[route]), scene.route_tones[route])
        for name in scene.zones if len(scene.zones) <= _MOST_LABELS else ():
            canvas.label(self._project(scene.middle_of(name)), printable(name), TONES.index(MUTED))
        canvas.marks(self._project(scene.homes), "⌂", strong)
        canvas.marks(self._project(scene.depots), "■", strong)
        selected = self._project(scene.points_of(self.delivery_id))
        canvas.marks(selected, "◉", strong)
        for at, prefix in zip(selected, ("", "↑"), strict=False):
            canvas.label(at, prefix + printable(self.delivery_id or ""), strong)

    def _write_margins(self, canvas: Canvas, scene: Scene) -> None:
        (width, height), muted = self._dots, TONES.index(MUTED)
        km, length = round_length(width / 4 / self._dots_per_km)
        ruler = "└" + "─" * max(round(km * self._dots_per_km / 2) - 2, 0) + "┘"
        canvas.write(np.array([0, height - 1]), f"{ruler} {length}", muted)
        beside = width >= 2 * len(f"{ruler} {length} {scene.credit}")
        canvas.write(
            np.array([width - 2 * len(scene.credit), height - (1 if beside else 5)]), scene.credit, muted
        )
        canvas.write(np.zeros(2), scene.remark, TONES.index(WARN))
