"""A route drawn to scale as SVG, north up, in black and white. It never holds users' text."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from dispatch.core.language import _
from dispatch.drawing.tracing import CREDIT, Trace, straight
from dispatch.places.backdrop import Backdrop
from dispatch.places.plane import Plane, Points, round_length
from dispatch.sheets.model import Sheet
from solver.roads.coordinates import simplify

WIDTH, HEIGHT = 300, 170
_SIZE = np.array([WIDTH, HEIGHT])
_MARGIN = 20
_SHORT_ROUTE = 25
_NUDGES = [(far * math.cos(turn), far * math.sin(turn)) for far in (10, 15) for turn in range(12)]
_SMALLEST_SPAN_KM = 0.2
_SMALLEST_SHARE = 0.45  # of the scale that the stops would have alone, before the depot is put off the map
_TOLERANCE = 0.3  # finer than a printer shows
_ROAD_WIDTHS = 2.6, 1.8, 1
_MOST_ROAD_POINTS = 2500

Spot = tuple[float, float]


@dataclass(frozen=True)
class _Frame:
    plane: Plane
    middle: Points
    scale: float  # units to a km

    @classmethod
    def around(cls, plane: Plane, lines: Sequence[Points]) -> Self:
        flat = plane.flat(np.concatenate(lines))
        low, high = flat.min(axis=0), flat.max(axis=0)
        scale = ((_SIZE - 2 * _MARGIN) / np.maximum(high - low, _SMALLEST_SPAN_KM)).min()
        return cls(plane, (low + high) / 2, float(scale))

    def place(self, points: ArrayLike) -> Points:
        return self.scaled(self.plane.flat(points))

    def scaled(self, flat: Points) -> Points:
        scaled: Points = (flat - self.middle) * self.scale + _SIZE / 2
        return scaled


def sketch(sheet: Sheet) -> str:
    trace = sheet.trace or straight(sheet.course)
    located = {line.label: line.visit.point for line in sheet.lines if line.visit.point}
    frame = _frame(sheet, trace)
    (x, y), *spots = map(_within_frame, frame.place([sheet.depot_point, *located.values()]).tolist())
    roads = _roads(sheet.backdrop, frame) if sheet.backdrop else ""
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" text-anchor="middle" '
        'font-family="Arial,Liberation Sans,DejaVu Sans,Libertinus Serif" font-size="7" '
        'stroke-linejoin="round">'
        + roads
        + _legs(trace, frame, to_an_end=sheet.returns or "E" in located)
        + _markers(zip(located, spots, strict=True), (x, y))
        + f'<rect x="{x - 6:.0f}" y="{y - 6:.0f}" width="12" height="12"/>'
        f'<text x="{x:.0f}" y="{y + 2.5:.1f}" fill="#fff" font-weight="bold">D</text>'
        + _scale_bar(frame.scale)
        + _small_print(_("Straight lines stand in for some streets") * trace.gaps, 4, 8, "start")
        + _small_print(CREDIT * (trace.streets or bool(roads)), WIDTH - 3, HEIGHT - 3, "end")
        + "</svg>"
    )


def _frame(sheet: Sheet, trace: Trace) -> _Frame:
    """Around the whole route, unless a far depot would leave the doors no room."""
    plane = Plane.amid(sheet.course.points)
    whole = _Frame.around(plane, [np.array([sheet.depot_point, *sheet.course.points]), *trace.legs])
    doors = [line.visit.point for line in sheet.lines if line.visit.point and line.delivery_id]
    if len(doors) <= 10:
        return whole
    at_door = list(map(set(doors).__contains__, sheet.course.points))
    between = [leg for number, leg in enumerate(trace.legs) if at_door[number] and at_door[number + 1]]
    close = _Frame.around(plane, [np.array(doors), *between])
    return close if whole.scale < close.scale * _SMALLEST_SHARE else whole


def _roads(backdrop: Backdrop, frame: _Frame) -> str:
    corners = frame.middle + np.array([-_SIZE, _SIZE]) / 2 / frame.scale
    classes = backdrop.roads_in(frame.plane, corners, _TOLERANCE / frame.scale, _MOST_ROAD_POINTS)
    return "".join(
        f'<path d="{_path(map(frame.scaled, lines))}" fill="none" stroke="#d4d4d4" stroke-width="{width}"/>'
        for lines, width in zip(classes, _ROAD_WIDTHS, strict=False)
        if lines
    )


def _legs(trace: Trace, frame: _Frame, *, to_an_end: bool) -> str:
    """The way home is dashed, as is a leg to a far point, which goes straight once it has left the frame."""
    legs: dict[bool, list[Points]] = {True: [], False: []}
    for number, leg in enumerate(map(frame.place, trace.legs), 1):
        inside = ((leg > 0) & (leg < _SIZE)).all(axis=1)
        start, end = map(_within_frame, leg[[0, -1]].tolist())
        dashed = not inside.all() or (to_an_end and number == len(trace.legs))
        legs[dashed].append(np.array([start, *leg[1:-1][inside[1:-1]], end]))
    solid, dashes = (_path(simplify(legs[dashed], _TOLERANCE)) for dashed in (False, True))
    return (
        f'<path d="{solid}" fill="none" stroke="#333" stroke-linecap="round"/>'
        f'<path d="{dashes}" fill="none" stroke="#555" stroke-width=".7" stroke-dasharray="3 2"/>'
    )


def _path(lines: Iterable[Points]) -> str:
    return "".join("M" + " ".join(f"{each:g}" for each in line.round(1).ravel().tolist()) for line in lines)


def _small_print(words: str, x: int, y: int, anchor: str) -> str:
    return (
        words and f'<text x="{x}" y="{y}" text-anchor="{anchor}" font-size="5.5" fill="#555">{words}</text>'
    )


def _within_frame(spot: Spot) -> Spot:
    """A far point goes to the edge, in its true direction."""
    x, y = spot[0] - WIDTH / 2, spot[1] - HEIGHT / 2
    excess = max(1, abs(x) / (WIDTH / 2 - 8), abs(y) / (HEIGHT / 2 - 8))
    return round(WIDTH / 2 + x / excess), round(HEIGHT / 2 + y / excess)


def _markers(stops: Iterable[tuple[str, Spot]], depot: Spot) -> str:
    """A numbered ring on each stop that has room. Others get a dot, and on a short route a ring beside it."""
    ordered = sorted(
        stops, key=lambda stop: (stop[0] not in ("S", "E", "1"), stop[0][-1] != "0", stop[0][-1] != "5")
    )
    short = len(ordered) <= _SHORT_ROUTE
    taken = {"D": depot}

    def free(spot: Spot) -> bool:
        return all(math.dist(spot, other) >= (13 if short else 24) for other in taken.values())

    for label, spot in ordered:
        if free(spot):
            taken[label] = spot
    dots = rings = numbers = ""
    for label, (x, y) in ordered:
        if label not in taken:
            dots += f'<circle cx="{x}" cy="{y}" r="1.6"/>'
            beside = (_within_frame((x + right, y + down)) for right, down in _NUDGES * short)
            if not (room := next(filter(free, beside), None)):
                continue
            taken[label] = room
            dots += f'<path d="M{x} {y} {room[0]} {room[1]}" stroke="#999" stroke-width=".4"/>'
        x, y = taken[label]
        rings += f'<circle cx="{x}" cy="{y}" r="{6 if len(label) < 3 else 7.5}"/>'
        numbers += f'<text x="{x}" y="{y + 2.5}">{label}</text>'
    return f'{dots}<g fill="#fff" stroke="#000" stroke-width=".8">{rings}</g>{numbers}'


def _scale_bar(scale: float) -> str:
    km, label = round_length(50 / scale)
    return (
        f'<path d="M6 {HEIGHT - 8}v3h{km * scale:.1f}v-3M{WIDTH - 9} 24v-11m-2 4 2-4 2 4" '
        'fill="none" stroke="#555" stroke-width=".7"/>'
        f'<g fill="#555"><text x="{6 + km * scale / 2:.0f}" y="{HEIGHT - 8}">{label}</text>'
        f'<text x="{WIDTH - 9}" y="11">N</text></g>'
    )
